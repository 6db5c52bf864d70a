"""Adding and removing a table's rows so that 0–9 stay covered."""

import re
import unicodedata
from typing import Any

from gm_assist.games.dungeon.rules.effects import ROWS
from gm_assist.messages import UserError


def _rolls(row: object) -> range:
    roll = unicodedata.normalize("NFKC", str(row.get("roll"))) if isinstance(row, dict) else ""
    digits = [int(digit) for digit in re.findall("[0-9]", roll)]
    return range(digits[0], digits[-1] + 1) if digits else range(0)


def _written(first: int, last: int) -> int | str:
    return first if first == last else f"{first}-{last}"


def add_row(table: list[Any]) -> int:
    """It takes the first roll that has no row, or else the last roll of the widest row. Gives its index."""
    spans = [_rolls(row) for row in table]
    roll = next((roll for roll in range(ROWS) if not any(roll in span for span in spans)), None)
    if roll is None:
        if len(widest := max(spans, key=len)) == 1:
            raise UserError("editor.table_full")
        roll = widest[-1]
        table[spans.index(widest)]["roll"] = _written(widest[0], roll - 1)
    index = next((index for index, span in enumerate(spans) if span and span[0] > roll), len(table))
    table.insert(index, {"roll": roll})
    return index


def hand_on(removed: object, table: list[Any]) -> None:
    """The rolls that no row has now go to the row just below them, or else to the one just above."""
    freed, spans = _rolls(removed), [_rolls(row) for row in table]
    if not freed or any(roll in span for span in spans for roll in freed):
        return
    beside = [n for n, span in enumerate(spans) if span and (span.stop == freed[0] or span[0] == freed.stop)]
    if beside:
        both = [*spans[beside[0]], *freed]
        table[beside[0]]["roll"] = _written(min(both), max(both))
