"""An anchor, and its one spelling.

`Anchor.text` is signed into the public record, so a released spelling never changes. It must parse
back to the same anchor with its spaces removed, which is why no two numbers in it are neighbours.
"""

import math
import re
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from gm_assist.messages import UserError
from gm_assist.rules.play import PlayRules

Source: TypeAlias = Literal["body", "comma", "comma_reversed", "comma_last_digit", "seconds", "board_dice"]
Rule: TypeAlias = Literal[
    "one", "all", "nearest", "majority", "race", "pick", "lottery", "highest_comma", "lowest_comma",
    "sum", "sum_last_two", "median", "mean", "max", "min",
]  # fmt: skip

VOTES = ("majority", "race")
ARITHMETIC = ("sum", "sum_last_two", "median", "mean", "max", "min")

_RULES = {
    "majority": "で多数決",
    "race": "で{votes}票先取",
    "nearest": "に一番近いレス",
    "pick": "からGMが選ぶ",
    "lottery": "から抽選",
    "highest_comma": "でコンマが最大のレス",
    "lowest_comma": "でコンマが最小のレス",
    "sum": "の合計",
    "sum_last_two": "の合計の下二桁",
    "median": "の中央値",
    "mean": "の平均",
    "max": "の最大値",
    "min": "の最小値",
}
_SOURCES = {
    "body": "",
    "comma": "コンマ",
    "comma_reversed": "コンマ反転",
    "comma_last_digit": "コンマ一桁",
    "seconds": "秒数末尾",
    "board_dice": "板のダイス",
}
_ROUNDING = {"down": "", "up": "切り上げ", "half_up": "四捨五入"}
_CHATTER = {None: "", "skip": "雑談は数えない", "count": "無効なら安価下"}
_WINNER = {None: "", True: "連取り禁止", False: "連取り可"}
_TIES = {
    None: "",
    "first": "同数なら先に達した方",
    "earliest": "同数なら先に出た方",
    "runoff": "同数なら決選投票",
    "dice": "同数ならダイス",
}

_MOMENT = r"[0-9]{1,4}(?:分後|時(?:[0-9]{1,2}分)?(?:[0-9]{1,2}秒)?|:[0-9]{2}(?::[0-9]{2})?)"
_PLACES = r"(?:↓|レス)[0-9]{1,5}(?:[~,][0-9]{1,5})*"
_TARGET = f"{_MOMENT}(?:以降|まで(?:の回答)?)|{_PLACES}"
_ANY_RULE = "|".join(sorted(_RULES.values(), key=len, reverse=True)).format(votes="[0-9]{1,4}")
_ANY_SOURCE = "|".join(sorted(filter(None, _SOURCES.values()), key=len, reverse=True))
# Any `Anchor.text`, in one width.
SPELLING = re.compile(
    f"(?<![0-9])(?:(?:{_TARGET})(?:、(?:{_TARGET}))*(?:{_ANY_RULE})?|{_MOMENT}{_RULES['nearest']}|[0-9]{{1,4}}票先取)"
    rf"(?: ?(?:{_ANY_SOURCE})(?:1D[0-9]{{1,4}})?)?(?:\([^()]{{1,120}}\))?"
)


class Moment(NamedTuple):
    """A time of day on the board's clock, or a delay from the GM's post."""

    seconds: int
    is_delay: bool = False
    twelve_hour: bool = False  # `10時`, which in the evening is 22:00

    def __str__(self) -> str:
        minutes, seconds = divmod(self.seconds, 60)
        if self.is_delay:
            return f"{minutes}分後"
        if self.twelve_hour:
            rest = f"{minutes % 60}分" * bool(self.seconds % 3600) + f"{seconds}秒" * bool(seconds)
            return f"{minutes // 60}時{rest}"
        return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")


@dataclass(frozen=True, slots=True)
class Anchor:
    places: tuple[int, ...] = (1,)  # ascending; empty when a count of votes or the clock ends the wait
    absolute: bool = False  # places are post numbers, not distances from the GM's post
    rule: Rule = "one"
    votes: int = 0  # that win a race
    opens: Moment | None = None
    closes: Moment | None = None  # for `nearest`, the time aimed at
    source: Source = "body"
    zero_is_ten: bool = False
    die: int | None = None  # the faces of the board's die; None is the question's range
    doubles: bool = False  # ゾロ目 is announced as special
    rounding: Literal["down", "up", "half_up"] = "down"
    timeout: int | None = None  # minutes after which the replies so far decide
    # House rules; None leaves each to PlayRules.
    chatter: Literal["skip", "count"] | None = None
    repeat_after: float | None = None  # minutes; infinity is never
    winner_sits_out: bool | None = None
    tie: Literal["first", "earliest", "runoff", "dice"] | None = None

    def __post_init__(self) -> None:
        # A change of source drops the old source's details, or the text would not parse back.
        if self.source not in ("seconds", "comma_last_digit"):
            object.__setattr__(self, "zero_is_ten", False)
        if self.source not in ("comma", "comma_reversed"):
            object.__setattr__(self, "doubles", False)
        if self.source != "board_dice":
            object.__setattr__(self, "die", None)

    @property
    def needs_comma(self) -> bool:
        return "comma" in self.source or "comma" in self.rule

    @property
    def named_posts(self) -> tuple[int, ...]:
        """Those whose numbers the GM gave. A long range is only a stretch of the thread."""
        return self.places if self.absolute and len(self.places) <= 10 else ()

    def needs_dice(self, rules: PlayRules) -> bool:
        return self.rule == "lottery" or (self.rule in VOTES and (self.tie or rules.tie) == "dice")

    def repeated(self) -> "Anchor | None":
        """The same anchor for a later post. None if it names a time of day, which may have passed."""
        if any(moment and not moment.is_delay for moment in (self.opens, self.closes)):
            return None
        places = tuple(range(1, len(self.places) + 1)) if self.absolute else self.places
        return replace(self, places=places, absolute=False)

    @property
    def text(self) -> str:
        rule = _RULES.get(self.rule, "").format(votes=self.votes)
        target = self._target()
        source = _SOURCES[self.source] + (f"1D{self.die}" if self.die else "")
        notes = "、".join(filter(None, self._notes()))
        return f"{target}{rule if target else rule[1:]} {source}".strip() + (f"（{notes}）" if notes else "")

    def _target(self) -> str:
        if self.rule == "nearest":
            return str(self.closes)
        parts = []
        if self.opens:
            parts.append(f"{self.opens}以降")
        if self.closes:
            parts.append(f"{self.closes}まで" + ("" if self.places else "の回答"))
        if self.places:
            parts.append(("レス" if self.absolute else "↓") + spell_places(self.places))
        return "、".join(parts)

    def _notes(self) -> list[str]:
        repeats = {None: "", 0: "連投可", math.inf: "連投禁止"}
        return [
            "0は10" if self.zero_is_ten else "",
            "ゾロ目は特別" if self.doubles else "",
            _ROUNDING[self.rounding],
            f"{self.timeout}分で届かなければ手前を採用" if self.timeout else "",
            _CHATTER[self.chatter],
            repeats.get(self.repeat_after, f"{self.repeat_after}分あければ連投可"),
            _WINNER[self.winner_sits_out],
            _TIES[self.tie],
        ]


def spell_places(places: tuple[int, ...]) -> str:
    """(1, 2, 3, 7) is `1～3,7`."""
    runs = [[place for _, place in run] for _, run in groupby(enumerate(places), lambda p: p[1] - p[0])]
    return ",".join(f"{run[0]}～{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def check_anchor(anchor: Anchor, kind: Literal["number", "choice", "text"]) -> None:
    """Refuse an anchor that does not give exactly one value for this kind of question."""
    if anchor.rule == "all":
        raise UserError("anchors.no_rule", anchor=anchor.text)
    if kind != "number" and (anchor.rule in ARITHMETIC or anchor.source != "body"):
        raise UserError("anchors.numbers_only", anchor=anchor.text)
    if anchor.doubles:
        raise UserError("anchors.doubles_is_a_setting", anchor=anchor.text)
