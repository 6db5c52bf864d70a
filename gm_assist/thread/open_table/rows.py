"""Rows of a table, which a number picks from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gm_assist.messages import Message, message


@dataclass(frozen=True, slots=True)
class Row:
    low: int
    high: int
    label: str


@dataclass(frozen=True, slots=True)
class Special:
    """ゾロ目は大成功"""

    values: tuple[int, ...]
    label: str


def row_at(rows: Sequence[Row], number: int) -> Row | None:
    """`rows` ascend. Past an end, the end's row."""
    return next((row for row in rows if number <= row.high), rows[-1] if rows else None)


def faults(rows: Sequence[Row], excused: frozenset[int] = frozenset()) -> Iterator[tuple[Row, Message]]:
    """Each of the ascending rows that overlaps an earlier one, or leaves a gap before it."""
    reached = rows[0].low - 1
    for row in rows:
        if row.low > row.high:
            yield row, message("open_table.backwards", numbers=f"{row.low}～{row.high}")
        elif row.low <= reached:
            yield row, message("open_table.overlap", numbers=spell(row.low, min(reached, row.high)))
        elif not excused.issuperset(range(reached + 1, row.low)):
            yield row, message("open_table.gap", numbers=spell(reached + 1, row.low - 1))
        reached = max(reached, row.low, row.high)


def spell(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}～{high}"
