"""What happened."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.diorama import Cell
from gm_assist.rules.dice.satasupe import Check, CheckResult, TemperResult

Terms: TypeAlias = tuple[tuple[str, int], ...]  # a sum, itemised; the first term is its base


def terms(base: tuple[str, int], *modifiers: tuple[str, int]) -> Terms:
    return (base, *((label, int(amount)) for label, amount in modifiers if amount))


def total(parts: Terms) -> int:
    return sum(amount for _, amount in parts)


class Plan(NamedTuple):
    """A character's 行為判定, before it is rolled."""

    who: str
    purpose: str
    rolls: Terms
    difficulty: Terms
    fumble_rate: Terms
    needs: int = 1
    stop_at: int | None = None
    hissatsu: int | None = None
    effort: int = 0

    @property
    def check(self) -> Check:
        rolls = max(total(self.rolls), 1)
        return Check(rolls, total(self.difficulty), self.stop_at, total(self.fumble_rate), self.hissatsu)


@dataclass(frozen=True, slots=True)
class Checked:
    plan: Plan
    result: CheckResult


@dataclass(frozen=True, slots=True)
class Tempered:
    who: str
    purpose: str
    value: int
    modifiers: Terms
    result: TemperResult


@dataclass(frozen=True, slots=True)
class Rolled:
    """Dice that are no check."""

    purpose: str
    faces: tuple[int, ...]
    who: str = ""


@dataclass(frozen=True, slots=True)
class RowRolled:
    who: str
    table: str
    faces: tuple[int, ...]
    text: str
    total: int = 0  # 0 in older journals, where it is the sum


@dataclass(frozen=True, slots=True)
class Moved:
    who: str
    how: str
    path: tuple[Cell, ...]


@dataclass(frozen=True, slots=True)
class Damage:
    who: str
    amount: Terms


@dataclass(frozen=True, slots=True)
class Changed:
    who: str
    what: str
    before: int
    after: int
    causes: Terms = ()


@dataclass(frozen=True, slots=True)
class Listed:
    """Names with numbers: the order of a round, a roll-off, the bids of an auction."""

    what: str
    entries: Terms
    number: int = 0


@dataclass(frozen=True, slots=True)
class NewOrders:
    who: str
    action: Action


@dataclass(frozen=True, slots=True)
class Narrated:
    text: str


@dataclass(frozen=True, slots=True)
class Happened:
    what: str
    who: str = ""
    other: str = ""
    detail: str = ""
    number: int = 0
