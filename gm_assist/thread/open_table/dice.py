"""Dice that the GM rolls in their own text: `【1D10】` becomes `【1D10:7】`."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

from gm_assist.messages import UserError
from gm_assist.rules.dice import parse_roll
from gm_assist.rules.dice.commands import Outcome, Picked, Pooled, Sum, Total
from gm_assist.rules.dice.expression import bounds
from gm_assist.rules.dice.satasupe import CheckResult, TemperResult
from gm_assist.rules.engine import Dice
from gm_assist.thread.open_table.art import CHOSEN, NARROW
from gm_assist.thread.open_table.counters import HIDDEN, PLACEHOLDER, counter_name
from gm_assist.thread.open_table.dice_finder import DIE, Die, find_dice, marked_row, with_holders
from gm_assist.thread.open_table.findings import Problem
from gm_assist.thread.open_table.lists import Item, Listing
from gm_assist.thread.open_table.rows import Row, row_at
from gm_assist.thread.open_table.tables import Table, check_rows

Roller: TypeAlias = Callable[[int], int]
DEEPEST = 5  # tables that roll on tables
_NONE: Mapping[str, object] = MappingProxyType({})


class Rolled(NamedTuple):
    line: int  # from 1
    expression: str  # as the GM typed it
    total: int | None  # with what follows the brackets; None for a choice or a repeat
    row: str | None


class Pending(NamedTuple):
    line: int
    expression: str


@dataclass(frozen=True, slots=True)
class PendingDice:
    dice: list[Pending] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


class _Sum(NamedTuple):
    """Dice, and the figures around them."""

    text: str = ""  # with each die's total in its place
    typed: str = ""  # all that goes into it, which a die's target does not

    def plus(self, die: Die, total: int) -> "_Sum":
        lead, terms = die.found["sign"] if self.text else die.lead, die.found["terms"]
        return _Sum(f"{self.text}{lead}({total}){terms}", f"{self.typed}{lead}{_added(die)}{terms}")


def roll_text(
    text: str,
    roll: Roller,
    counters: Mapping[str, object] = _NONE,
    tables: Mapping[str, Table] = MappingProxyType({}),
    secret_names: Collection[str] = (),
) -> tuple[str, list[Rolled]]:
    """`roll(sides)` gives a face from 1. If any die cannot be rolled, none is."""
    if problems := pending_dice(text, counters, tables).problems:
        raise UserError("open_table.at_line", line=problems[0].line, note=problems[0].message)
    lines = text.split("\n")
    edits: list[tuple[int, int, int, str]] = []
    made = []
    dice = find_dice(lines)
    chosen = {id(die.listing): marked_row(die.listing, lines) for die in dice if die.listing}
    following = {id(die): after for die, after in pairwise(dice) if after.follows(die)}
    sums: dict[int, _Sum] = {}  # so far, by the die that goes on with each
    # A list's own die goes first, even from below it, since it decides which row's dice are rolled.
    for die, holder in sorted(with_holders(dice), key=lambda pair: pair[1] is not None):
        if holder and chosen[id(holder[0])] is not holder[1]:
            continue
        found, line = die.found, lines[die.line]
        shown, total, row = _kept(die) if die.is_rolled else _throw(die, roll, counters, tables, secret_names)
        worked = None if total is None else sums.get(id(die), _Sum()).plus(die, total)
        if worked and id(die) in following:
            sums[id(following[id(die)])] = worked
        if die.is_rolled:
            continue
        opening = line[found.start() : found.start("terms") - 1].rstrip(":：")
        written, end = f"{opening}:{shown}】{line[slice(*found.span('terms'))]}", found.end("terms")
        if worked and worked.text != f"({total})" and id(die) not in following:
            total = _value(worked.text, counters)
            written += f"＝{HIDDEN if _has_secret(worked.typed, counters, secret_names) else total}"
            end += found["sum"] == "="
        edits.append((die.line, found.start(), end, written))
        if die.listing and total is not None:
            item = chosen[id(die.listing)] = _item_at(die.listing, total)
            row = lines[item.line][item.text_start : item.text_start + len(item.text)]
            edits.append((item.line, item.end, item.end, CHOSEN))
        made.append(Rolled(die.line + 1, die.expression, total, row))
    for at, start, end, written in sorted(edits, reverse=True):
        lines[at] = lines[at][:start] + written + lines[at][end:]
    return "\n".join(lines), made


def pending_dice(
    text: str, counters: Mapping[str, object] = _NONE, tables: Mapping[str, Table] = MappingProxyType({})
) -> PendingDice:
    """A die in a row is pending only once its row is chosen, but its faults are found at once."""
    lines, pending = text.split("\n"), PendingDice()
    dice = find_dice(lines)
    chosen = {id(die.listing): marked_row(die.listing, lines) for die in dice if die.listing}
    for die, holder in with_holders(dice):
        is_live = not holder or chosen[id(holder[0])] is holder[1]
        if die.is_rolled:
            continue
        try:
            _check(die, counters, tables, 0)
        except UserError as error:
            pending.problems.append(Problem(die.line + 1, error.message))
        else:
            pending.dice.extend([Pending(die.line + 1, die.expression)] * is_live)
    return pending


def unroll(text: str, line: int) -> str:
    """Takes back the rolls of a line, with their rows' marks and rolls."""
    lines = text.split("\n")
    dice = find_dice(lines)
    listings = {id(die.listing): die.listing for die in dice if die.line == line - 1 and die.listing}
    edits = [
        (die.line, die.found.start("result") - 1, die.end, die.found.span("terms"))
        for die, holder in with_holders(dice)
        if die.is_rolled and (die.line == line - 1 or (holder and id(holder[0]) in listings))
    ]
    for at, start, end, terms in reversed(edits):
        lines[at] = f"{lines[at][:start]}】{lines[at][slice(*terms)]}{lines[at][end:]}"
    for listing in listings.values():
        for at in range(listing.first, listing.last + 1):
            lines[at] = lines[at].replace(CHOSEN, "")
    return "\n".join(lines)


def _rows(listing: Listing) -> list[Row]:
    """Each row's label is its item's index."""
    rows = [Row(*span, str(index)) for index, item in enumerate(listing.items) for span in item.spans]
    if rows[-1].high == 0 and len(rows) > 1 and rows[-2].high in (9, 99):  # 0 after 9 is 10
        rows[-1] = Row(rows[-2].high + 1, rows[-2].high + 1, rows[-1].label)
    return sorted(rows, key=lambda row: row.low)


def _item_at(listing: Listing, total: int) -> Item:
    row = row_at(_rows(listing), total)
    assert row
    return listing.items[int(row.label)]


def _check(die: Die, counters: Mapping[str, object], tables: Mapping[str, Table], depth: int) -> None:
    if die.lead or die.found["terms"]:
        _value(_Sum().plus(die, 1).text, counters)
    if die.found["roll"]:
        roll = parse_roll(_filled(die.found["roll"], counters))
        if die.listing:
            is_plain = not (die.found["sign"] or die.found["terms"] or re.search("[-+{]", die.found["roll"]))
            check_rows(_rows(die.listing), roll, is_whole=is_plain)
        return
    _check_table(die.found["table"], counters, tables, depth)


def _check_table(name: str, counters: Mapping[str, object], tables: Mapping[str, Table], depth: int) -> None:
    if depth == DEEPEST:
        raise UserError("open_table.table_loop", name=name, most=DEEPEST)
    inner = (
        found for row in _table(name, tables).rows for found in DIE.finditer(row.label.translate(NARROW))
    )
    for found in {found[0]: found for found in inner if not found["result"]}.values():
        _check(Die(0, found, None), counters, tables, depth + 1)


def _table(written: str, tables: Mapping[str, Table]) -> Table:
    if (name := counter_name(written, tables)) is None:
        raise UserError("open_table.unknown_table", name=written)
    return tables[name]


def _filled(expression: str, counters: Mapping[str, object]) -> str:
    def value(found: re.Match[str]) -> str:
        if (name := counter_name(found[1], counters)) is None:
            raise UserError("open_table.unknown_counter", name=found[1])
        if not isinstance(amount := counters[name], int):
            raise UserError("open_table.not_a_number", name=name)
        return f"({amount:d})" if amount < 0 else f"{amount:d}"

    return PLACEHOLDER.sub(value, expression)


def _value(sum_text: str, counters: Mapping[str, object]) -> int:
    command = parse_roll(f"C({_filled(sum_text, counters).replace(' ', '').replace('÷', '/')})").command
    assert isinstance(command, Sum)
    return bounds(command.expression)[0]


def _kept(die: Die) -> tuple[str, int | None, None]:
    result = die.found["result"]
    return result, int(result) if re.fullmatch("-?[0-9]{1,9}", result) else None, None


def _added(die: Die) -> str:
    """All that goes into the total, which a target does not."""
    return re.split("[<>=≦≧]", die.found["roll"] or "")[0]


def _has_secret(text: str, counters: Mapping[str, object], secret_names: Collection[str]) -> bool:
    return any(counter_name(name, counters) in secret_names for name in PLACEHOLDER.findall(text))


def _throw(
    die: Die,
    roll: Roller,
    counters: Mapping[str, object],
    tables: Mapping[str, Table],
    secret_names: Collection[str],
) -> tuple[str, int | None, str | None]:
    """What is written after the colon, the total, and a named table's row."""
    if die.found["roll"]:
        told = [_told(outcome) for outcome in _outcomes(_filled(die.found["roll"], counters), roll)]
        shown = "、".join(shown for shown, _ in told)
        if _has_secret(_added(die), counters, secret_names):
            shown = re.sub("-?[0-9]+", HIDDEN, shown)
        return shown, told[0][1] if len(told) == 1 else None, None
    table = _table(die.found["table"], tables)
    _, total = _told(_outcomes(table.dice, roll)[0])
    row = row_at(table.rows, total or 0)
    assert row
    label = roll_text(row.label, roll, counters, tables, secret_names)[0].translate(
        str.maketrans("【】", "〔〕")
    )
    return f"{total} {label}", total, label


def _outcomes(expression: str, roll: Roller) -> tuple[Outcome, ...]:
    step, faces = parse_roll(expression).roll(), None
    try:
        while True:
            dice = step.send(faces)
            assert isinstance(dice, Dice)
            faces = tuple(roll(dice.sides) for _ in range(dice.count))
    except StopIteration as stop:
        return tuple(stop.value.outcomes)


def _told(outcome: Outcome) -> tuple[str, int | None]:
    match outcome:
        case Total():
            return str(outcome.total) + {None: "", True: " 成功", False: " 失敗"}[
                outcome.success
            ], outcome.total
        case Pooled():
            faces = ",".join(str(face) for throw in outcome.throws for face in throw)
            if outcome.successes is not None:
                return f"{faces} 成功数{outcome.successes}", outcome.successes
            return faces + ("" if outcome.total is None else f" 合計{outcome.total}"), outcome.total
        case Picked():
            return "、".join(outcome.picked), None
        case CheckResult():
            mark = " ファンブル" if outcome.fumble else " 必殺" if outcome.hissatsu_usable else ""
            return f"成功度{outcome.success_level}{mark}", outcome.success_level
        case TemperResult():
            return f"{outcome.total} {outcome.result}", outcome.total
