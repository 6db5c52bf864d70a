"""Tables, on any nDm or D66."""

import re
from collections import Counter
from typing import NamedTuple, Self

from pydantic import Field, model_validator

from gm_assist.games.satasupe.rules.model import Frozen, Prose, fault
from gm_assist.games.satasupe.rules.notation import Effects

FUMBLES = "命中判定ファンブル表"
MORTAL_WOUNDS = "致命傷表"
ACCIDENTS = "アクシデント表"
ACCIDENTS_ON_FOOT = "汎用アクシデント表"
ROMANCE_FUMBLES = "ロマンスファンブル表"
ARRIVALS = "登場表"
ENCOUNTERS = "遭遇表"
STANDARD_TABLES = (
    FUMBLES,
    MORTAL_WOUNDS,
    ACCIDENTS,
    ACCIDENTS_ON_FOOT,
    ROMANCE_FUMBLES,
    ARRIVALS,
    ENCOUNTERS,
)
MOST_DICE, MOST_SIDES, MOST_TOTALS = 20, 100, 100  # more rows would not fit in a post
_SUMMED = re.compile("([1-9][0-9]?)D([1-9][0-9]{0,2})")
_D66 = ("D66", "D66A", "D66D")  # as rolled, the lower die first, the higher first


class Throw(NamedTuple):
    """A table's dice."""

    name: str
    dice: int
    sides: int

    @classmethod
    def of(cls, name: str) -> Self:
        if name in _D66:
            return cls(name, 2, 6)
        if found := _SUMMED.fullmatch(name):
            throw = cls(name, int(found[1]), int(found[2]))
            if throw.dice <= MOST_DICE and 1 < throw.sides <= MOST_SIDES and len(throw.totals) <= MOST_TOTALS:
                return throw
        raise fault("satasupe.bad_dice", dice=name[:20], most=MOST_TOTALS)

    def total(self, faces: tuple[int, ...]) -> int:
        if self.name not in _D66:
            return sum(faces)
        tens, units = faces if self.name == "D66" else sorted(faces, reverse=self.name == "D66D")
        return 10 * tens + units

    @property
    def totals(self) -> list[int]:
        if self.name in _D66:
            return sorted({self.total((one, other)) for one in range(1, 7) for other in range(1, 7)})
        return list(range(self.dice, self.dice * self.sides + 1))


class Row(Frozen):
    on: tuple[int, ...] = Field(min_length=1)
    """The totals that give this row."""
    text: Prose = ""
    effects: Effects | None = None
    """Without them, the GM rules on the row."""


class Table(Frozen):
    """Its name is its key in the scenario's `tables`."""

    dice: str = "2D6"
    """Any nDm; or D66, D66A (the lower die first) or D66D (the higher first)."""
    rows: tuple[Row, ...]

    @model_validator(mode="after")
    def _each_total_once(self) -> Self:
        given, needed = Counter(total for row in self.rows for total in row.on), self.throw.totals
        for total in sorted({*given, *needed}):
            if given[total] != (total in needed):
                raise fault("satasupe.bad_rows", total=total, rows=given[total], dice=self.dice)
        return self

    @property
    def throw(self) -> Throw:
        return Throw.of(self.dice)

    def row(self, total: int) -> Row:
        return next(row for row in self.rows if total in row.on)


class RollOn(NamedTuple):
    """A rule's call for a roll on a table, which `effects.with_tables` answers.

    A row's effects may lead to any rule, so the rules cannot call the tables without importing themselves.
    """

    table: str
    who: str
    other: str = ""
    unhurt: int = 0  # the 肉体点 that 無傷 restores
