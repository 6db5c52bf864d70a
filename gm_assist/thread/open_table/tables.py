"""A table that the GM keeps under a name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gm_assist.messages import UserError
from gm_assist.rules.dice import Roll, parse_roll
from gm_assist.rules.dice.commands import D66, Sum
from gm_assist.rules.dice.expression import bounds
from gm_assist.thread.open_table.art import NARROW
from gm_assist.thread.open_table.lists import OPEN
from gm_assist.thread.open_table.rows import Row, faults, spell

_ROW = re.compile(r"\s*([0-9]{1,4})(?:[~-]([0-9]{1,4})|(以上|~))?(?:\s*[.:、)・]\s*|\s+)(.+)")
_HEADER = re.compile(r"((?:[0-9]+d[0-9]+|d66[nasd]?))(?::.*)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Table:
    dice: str
    rows: tuple[Row, ...]  # ascending


def parse_table(text: str) -> Table:
    """A row to a line: plain, numbered, or with ranges. A line such as `2D6` above them names the dice."""
    lines = [line.strip() for line in text.lstrip("\ufeff").splitlines() if line.strip()]
    dice = ""
    for index, line in enumerate(lines[:2]):  # a title may come first
        if header := _HEADER.fullmatch(line.translate(NARROW)):
            dice, lines = header[1].upper(), lines[index + 1 :]
            break
    if len(lines) < 2:
        raise UserError("open_table.short_table")
    marked = [_ROW.fullmatch(line.translate(NARROW)) for line in lines]
    if sum(map(bool, marked)) * 2 <= len(lines):
        start = reach(parse_roll(dice))[0] if dice else 1
        rows = [Row(at, at, line.lstrip("・")) for at, line in enumerate(lines, start)]
    elif None in marked:
        raise UserError("open_table.unmarked_row", row=lines[marked.index(None)])
    else:
        rows = [_row(found, line) for found, line in zip(marked, lines, strict=True) if found]
        rows.sort(key=lambda row: row.low)
    if not dice:
        low, high = rows[0].low, rows[-1].high
        high = (100 if rows[-1].low > 10 else 10) if high == OPEN else high
        dice = f"{low}D6" if high == 6 * low else f"1D{high - low + 1}" + f"{low - 1:+}" * (low != 1)
    check_rows(rows, parse_roll(dice), is_whole=True)
    return Table(dice, tuple(rows))


def reach(roll: Roll) -> tuple[int, int]:
    if roll.repeats is None and isinstance(roll.command, Sum):
        return bounds(roll.command.expression)
    if roll.repeats is None and isinstance(roll.command, D66):
        return 11, 66
    raise UserError("open_table.no_total", dice=roll.notation)


def check_rows(rows: Sequence[Row], roll: Roll, is_whole: bool) -> None:
    low, high = reach(roll)
    never: frozenset[int] = frozenset()
    if isinstance(roll.command, D66):
        pairs = [(a, b) for a in range(1, 7) for b in range(1, 7)]
        order = roll.command.order
        thrown = {10 * a + b for a, b in pairs if order == "N" or (a <= b if order == "A" else a >= b)}
        never = frozenset(range(11, 67)) - thrown
    for _, fault in faults(rows, never):
        raise UserError(fault.key, **fault.values)
    if is_whole and rows[0].low > low:
        raise UserError("open_table.gap", numbers=spell(low, rows[0].low - 1))
    if is_whole and rows[-1].high < high:
        raise UserError("open_table.gap", numbers=spell(rows[-1].high + 1, high))


def _row(found: re.Match[str], line: str) -> Row:
    high = OPEN if found[3] else int(found[2] or found[1])
    return Row(int(found[1]), 100 if found[2] == "00" else high, line[found.start(4) :])
