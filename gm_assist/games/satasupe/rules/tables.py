"""The 2D6 tables."""

from typing import Self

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
TOTALS = range(2, 13)


class Row(Frozen):
    on: tuple[int, ...] = Field(min_length=1)
    """The totals of 2D6 that give this row."""
    text: Prose
    effects: Effects | None = None
    """Without them, the GM rules on the row."""


class Table(Frozen):
    """Its name is its key in the scenario's `tables`."""

    rows: tuple[Row, ...]

    @model_validator(mode="after")
    def _each_total_once(self) -> Self:
        totals = [total for row in self.rows for total in row.on]
        for total in sorted({*totals, *TOTALS}):
            if totals.count(total) != (total in TOTALS):
                raise fault("satasupe.bad_rows", total=total, rows=totals.count(total))
        return self

    def row(self, total: int) -> Row:
        return next(row for row in self.rows if total in row.on)
