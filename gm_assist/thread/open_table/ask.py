"""A question that the GM put in their own words, and what an answer to it comes to."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from gm_assist.messages import Message, message
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.anchors.anchor import spell_places
from gm_assist.thread.open_table.parts import Part, read_part
from gm_assist.thread.open_table.rows import Row, Special, row_at
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Option, Reading, Value
from gm_assist.thread.replies import read_choice, read_number, read_text

# A number is the player's own or the anchor's source, as it is; a roll adds the trip's hidden number.
Kind: TypeAlias = Literal["choice", "text", "number", "roll"]


class Alternative(NamedTuple):
    """A correction that the GM can click."""

    id: str
    message: Message


class Outcome(NamedTuple):
    value: Value  # the option's position from 1, the number after modifiers, or the text
    label: str | None = None  # the option, the row or the special value's effect
    success: bool | None = None
    margin: int | None = None  # by how much the rate or target was met; negative if it was missed


@dataclass(frozen=True, slots=True)
class OwnAsk:
    key: str
    lines: tuple[int, int]  # the first and the last, from 1
    subject: str
    anchor: str  # an `Anchor.text`
    kind: Kind
    options: tuple[Option, ...] = ()
    bounds: tuple[int, int] = (1, 100)  # of one reply's number, before modifiers
    rate: int | None = None  # succeeds at or under
    target: int | None = None  # succeeds at or over
    modifier: int = 0
    rows: tuple[Row, ...] = ()  # ascending
    specials: tuple[Special, ...] = ()  # by the number before modifiers; the first that fits
    hundred_is_zero: bool = False  # the table runs from 00 to 99
    last_digit: tuple[int, int] | None = None  # 0–9 or 1–10, if only the specials see the whole number
    default: str = ""  # stands in if the target is unusable; a choice's is an option's label
    secret: bool = False  # a secret counter is in the modifier, rate, target or rows
    part: Part | None = None  # set if the same reply answers other questions too
    other_readings: tuple[str, ...] = ()

    @property
    def alternatives(self) -> tuple[Alternative, ...]:
        return alternatives(*self.other_readings, "story")

    def read(self, post: Post) -> Reading:
        """What the body says. A source such as コンマ is read by the anchor instead."""
        if self.kind == "text":
            return read_text(post.body)
        if self.kind != "choice":
            return read_number(post.body, *self.bounds, post.number)
        return read_part(post.body, self.part) if self.part else read_choice(post.body, self.options)

    def face(self, number: int) -> int:
        """What the rows and the check take it for."""
        if self.last_digit:
            return number % 10 or 10 * self.last_digit[0]
        return 0 if self.hundred_is_zero and number == 100 else number

    def outcome(self, value: Value) -> Outcome:
        if self.kind == "text":
            return Outcome(value)
        if self.kind == "choice":
            return Outcome([option.label for option in self.options].index(str(value)) + 1, str(value))
        number = int(value)
        total = self.face(number) + self.modifier
        margin = None if self.target is None else total - self.target
        margin = margin if self.rate is None else self.rate - total
        special = next((special for special in self.specials if number in special.values), None)
        row = special or row_at(self.rows, total)
        label = (row.label or None) if row else None
        success = None if margin is None else margin >= 0
        if label and (said := _verdict(label)) is not None:
            success = said
        return Outcome(total, label, success, margin)

    def explain(self) -> Message:
        """For the GM's eyes: it shows the amounts of secret counters."""
        anchor = parse_anchor(self.anchor)
        if self.kind == "number" and anchor.source != "body":
            said = message(f"open_table.from_{'comma_last_digit' if self.last_digit else anchor.source}")
        else:
            low, high = self.bounds
            said = message(f"open_table.is_{self.kind}", count=len(self.options), low=low, high=high)
        details = {
            "modifier": f"{self.modifier:+}" if self.modifier else None,
            "rate": self.rate,
            "target": self.target,
            "rows": len(self.rows) or None,
            "specials": len(self.specials) or None,
            "default": self.default or None,
            "part": self.part.index + 1 if self.part else None,
        }
        for name, value in details.items():
            if value is not None:
                said = message(
                    "open_table.and", said=said, more=message(f"open_table.with_{name}", value=value)
                )
        if anchor.rule == "one" and not (anchor.opens or anchor.closes):
            place = (">>" if anchor.absolute else "↓") + spell_places(anchor.places)
            return message("open_table.at_reply", said=said, place=place)
        return message("open_table.at_replies", said=said, anchor=self.anchor)


def alternatives(*ids: str) -> tuple[Alternative, ...]:
    return tuple(Alternative(name, message(f"open_table.as_{name}")) for name in dict.fromkeys(ids))


def _verdict(label: str) -> bool | None:
    good = any(word in label for word in ("成功", "クリティカル"))
    bad = any(word in label for word in ("失敗", "ファンブル", "不成功"))
    return None if good == bad else good
