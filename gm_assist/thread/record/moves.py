"""A move is what someone did, as one or several fixed lines. All other lines follow from the moves."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from gm_assist.thread.record import lines as kinds
from gm_assist.thread.record.forms import Line
from gm_assist.thread.text import fold

L = TypeVar("L", bound=Line)
_TERM = re.compile(r"【([^【】]*)】")


@dataclass(frozen=True, slots=True)
class Group:
    lines: tuple[Line, ...]

    def all(self, kind: type[L]) -> list[L]:
        return [line for line in self.lines if isinstance(line, kind)]

    def one(self, kind: type[L]) -> L | None:
        return next(iter(self.all(kind)), None)


class Begin(Group):
    """The opening's lines."""


class Ask(Group):
    """Stakes or a Topic, any Options, the anchor, and a Seal if a key is committed."""

    @property
    def terms(self) -> list[Line]:
        return [line for line in self.lines if not isinstance(line, kinds.Seal)]

    @property
    def anchor(self) -> str:
        return self.all(kinds.Anchored)[0].anchor

    @property
    def subject(self) -> str:
        head = self.one(kinds.Stakes) or self.one(kinds.Topic)
        return head.subject if head else ""

    @property
    def labels(self) -> list[str]:
        return [label for line in self.all(kinds.Options) for label in terms_in(line.listing)]


class Settle(Group):
    """The Key if one was committed, the GM's rulings, the replies Taken, and a Tally of several."""

    @property
    def rulings(self) -> list[kinds.Cite]:
        return [line for line in self.all(kinds.Cite) if not isinstance(line, kinds.Taken)]

    @property
    def value(self) -> str:
        return (self.one(kinds.Tally) or self.all(kinds.Taken)[0]).value

    @property
    def winner(self) -> str | None:
        """The ID that took the anchor. A vote has none."""
        tally = self.one(kinds.Tally)
        takers = (reply.id for reply in self.all(kinds.Taken) if fold(reply.value) == fold(self.value))
        return None if tally and tally.detail else next(takers, None)


class Cancel(Group):
    """The Key if one was committed, any rulings, and Cancelled or Runoff."""


Act: TypeAlias = kinds.Decided | kinds.Amended | kinds.Aside
Single: TypeAlias = Act | kinds.Undone | kinds.Paused | kinds.Resumed | kinds.Host
Move: TypeAlias = Begin | Ask | Settle | Cancel | Single

# One letter a line, so that the grammar of the record is a regular expression.
_LETTERS: dict[type[Line], str] = {
    kinds.Opening: "O",
    **dict.fromkeys([kinds.PublicKey, kinds.Fingerprint, kinds.Setting, kinds.HouseRules], "o"),
    kinds.Stakes: "Q",
    kinds.Topic: "q",
    kinds.Options: "c",
    kinds.Anchored: "a",
    kinds.Seal: "s",
    kinds.Key: "k",
    **dict.fromkeys([kinds.ReadAs, kinds.Voided, kinds.Picked, kinds.Closed], "r"),
    kinds.Taken: "t",
    kinds.Tally: "y",
    **dict.fromkeys([kinds.Cancelled, kinds.Runoff], "x"),
}
_GRAMMAR = re.compile(r"(Oo*)|(Qas|qc*as?)|(k?r*+t+y?)|(k?r*+x)|r++|(1)")


def moves_in(lines: Sequence[Line]) -> Iterator[tuple[int, Move]]:
    """Each whole move, with the index of its first line."""
    letters = "".join("1" if isinstance(line, Single) else _LETTERS.get(type(line), "-") for line in lines)
    for found in _GRAMMAR.finditer(letters):
        first = lines[found.start()]
        if isinstance(first, Single):
            yield found.start(), first
        elif found.lastindex:
            group = (Begin, Ask, Settle, Cancel)[found.lastindex - 1]
            yield found.start(), group(tuple(lines[found.start() : found.end()]))


def term(text: str) -> str:
    return f"【{without_brackets(text)}】"


def without_brackets(text: str) -> str:
    return text.translate(str.maketrans("【】", "〔〕"))


def terms_in(text: str) -> list[str]:
    return _TERM.findall(text)
