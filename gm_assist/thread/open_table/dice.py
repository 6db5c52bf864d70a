"""Dice that the GM rolls in their own text: `【1D10】` becomes `【1D10:7】`."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

from gm_assist.messages import UserError
from gm_assist.rules.dice import Roll, parse_roll
from gm_assist.rules.dice.commands import D66, Outcome, Picked, Pooled, Sum, Total
from gm_assist.rules.dice.expression import bounds
from gm_assist.rules.dice.satasupe import CheckResult, TemperResult
from gm_assist.rules.engine import Dice
from gm_assist.thread.open_table.art import NARROW, words_of
from gm_assist.thread.open_table.counters import HIDDEN, PLACEHOLDER, counter_name
from gm_assist.thread.open_table.findings import Problem
from gm_assist.thread.open_table.lists import CHOSEN, OPEN, Item, Listing, find_lists
from gm_assist.thread.open_table.rows import Row, faults, row_at, spell

Roller: TypeAlias = Callable[[int], int]

DEEPEST = 5  # tables that roll on tables
_TERM = r"[-+*×](?:[0-9]{1,6}(?![0-9dD])|\{[^{}\n]{1,40}\})"
_DIE = re.compile(
    r"【(?:表:(?P<table>[^【】:]+)|(?P<roll>(?:(?:x|rep|repeat)[0-9]+\s)?s?"
    r"(?:(?:[0-9(+*/)-]|\{[^{}]{1,40}\}){0,60}(?:(?<=[0-9)}])[dbru]|d(?=[0-9({]))(?![a-jlnp-z])|choice[0-9]*[\[(\s]"
    r"|c\(|sr[0-9({])[^【】:]*))(?::(?P<result>[^【】]*))?】"
    rf"(?P<terms>(?: ?{_TERM}){{0,9}})(?P<sum>=-?[0-9]+)?",
    re.IGNORECASE,
)
_POINTS = re.compile(r"↓|>>[0-9+]|安価|直下|多数決|票")
_ROW = re.compile(r"\s*([0-9]{1,4})(?:[~-]([0-9]{1,4})|(以上|~))?(?:\s*[.:、)・]\s*|\s+)(.+)")
_HEADER = re.compile(r"((?:[0-9]+d[0-9]+|d66[nasd]?))(?::.*)?", re.IGNORECASE)
_NONE: Mapping[str, object] = MappingProxyType({})


@dataclass(frozen=True, slots=True)
class Table:
    dice: str
    rows: tuple[Row, ...]  # ascending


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


class _Die(NamedTuple):
    line: int  # from 0
    found: re.Match[str]
    listing: Listing | None

    @property
    def is_rolled(self) -> bool:
        return bool(self.found["result"])

    @property
    def expression(self) -> str:
        return (self.found["roll"] or f"表:{self.found['table']}") + self.found["terms"]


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
        start = _reach(parse_roll(dice))[0] if dice else 1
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
    _check_rows(rows, parse_roll(dice), is_whole=True)
    return Table(dice, tuple(rows))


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
    dice = _dice(lines)
    chosen = {id(die.listing): _marked(die.listing, lines) for die in dice if die.listing}
    # A list's own die goes first, even from below it, since it decides which row's dice are rolled.
    for die, holder in sorted(_with_holders(dice), key=lambda pair: pair[1] is not None):
        if die.is_rolled or (holder and chosen[id(holder[0])] is not holder[1]):
            continue
        shown, total, row = _throw(die, roll, counters, tables)
        end = die.found.end("terms")
        opening = lines[die.line][die.found.start() : die.found.start("terms") - 1].rstrip(":：")
        written = f"{opening}:{shown}】{lines[die.line][die.found.start('terms') : end]}"
        if total is not None and die.found["terms"]:
            total = _with_terms(total, die.found["terms"], counters)
            names = (counter_name(name, counters) for name in PLACEHOLDER.findall(die.found["terms"]))
            written += f"＝{HIDDEN if any(name in secret_names for name in names) else total}"
        edits.append((die.line, die.found.start(), die.found.end(), written))
        if die.listing and total is not None:
            item = chosen[id(die.listing)] = _item_at(die.listing, total)
            row = lines[item.line][item.end - len(item.text) : item.end] if item.start < item.end else ""
            row = row if row.translate(NARROW) == item.text else item.text
            edits.append((item.line, item.end, item.end, CHOSEN))
        made.append(Rolled(die.line + 1, die.expression, total, row))
    for line, start, end, written in sorted(edits, reverse=True):
        lines[line] = lines[line][:start] + written + lines[line][end:]
    return "\n".join(lines), made


def pending_dice(
    text: str, counters: Mapping[str, object] = _NONE, tables: Mapping[str, Table] = MappingProxyType({})
) -> PendingDice:
    """A die in a row is pending only once its row is chosen, but its faults are found at once."""
    lines, pending = text.split("\n"), PendingDice()
    dice = _dice(lines)
    chosen = {id(die.listing): _marked(die.listing, lines) for die in dice if die.listing}
    for die, holder in _with_holders(dice):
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
    dice = _dice(lines)
    listings = {id(die.listing): die.listing for die in dice if die.line == line - 1 and die.listing}
    edits = [
        (die.line, die.found.start("result") - 1, die.found.end(), die.found.span("terms"))
        for die, holder in _with_holders(dice)
        if die.is_rolled and (die.line == line - 1 or (holder and id(holder[0]) in listings))
    ]
    for at, start, end, terms in reversed(edits):
        lines[at] = f"{lines[at][:start]}】{lines[at][slice(*terms)]}{lines[at][end:]}"
    for listing in listings.values():
        for at in range(listing.first, listing.last + 1):
            lines[at] = lines[at].replace(CHOSEN, "")
    return "\n".join(lines)


def without_dice(lines: Sequence[str], said: Sequence[str]) -> list[str]:
    """`said` with a die's list blanked out, so that it is not taken for a menu."""
    rest = list(said)
    for die in _dice(lines, said):
        for item in die.listing.items if die.listing else ():
            rest[item.line] = _blank(rest[item.line], item.start, item.end)
    return rest


def _blank(line: str, start: int, end: int) -> str:
    return line[:start].ljust(start) + " " * (end - start) + line[end:]


def _dice(lines: Sequence[str], said: Sequence[str] | None = None) -> list[_Die]:
    found = [
        (at, die)
        for at, line in enumerate(lines)
        if "【" in line
        for die in _DIE.finditer(line.translate(NARROW))
    ]
    if not found:
        return []
    words = list(said or map(words_of, lines))
    # A die's own signs must not look like the marks of a list.
    for at, die in found:
        words[at] = words[at][: die.start()].ljust(die.start()) + "】" * len(die[0]) + words[at][die.end() :]
    listings = [
        listing
        for listing in find_lists([line.replace(CHOSEN, "  ") for line in words])
        if listing.is_numbered or listing.items[0].style == "bullet"
    ]
    rows = {item.line: item.start for listing in listings for item in reversed(listing.items)}
    free = {at: die for at, die in found if die["roll"] and die.start() < rows.get(at, len(lines[at]))}
    owned: dict[int, Listing] = {}
    for listing in listings:
        above, below = _spoken(words, listing.first, -1), _spoken(words, listing.last, 1)
        is_asked = any(_POINTS.search(words[at]) for at in (above, listing.last, below) if at is not None)
        for at in (listing.first, above, below):
            if at in free and at not in owned and _owns(free[at], listing, is_asked, lines):
                owned[at] = listing
                break
    return [_Die(at, die, owned.get(at) if free.get(at) is die else None) for at, die in found]


def _spoken(words: Sequence[str], start: int, step: int) -> int | None:
    """The next line that says anything."""
    return next(
        (at for at in range(start + step, len(words) if step > 0 else -1, step) if words[at].strip()), None
    )


def _owns(die: re.Match[str], listing: Listing, is_asked: bool, lines: Sequence[str]) -> bool:
    """Beside an anchor, a list is a menu unless it fits the die exactly: `敵は【1D6】体` over three options."""
    if _marked(listing, lines):
        return True
    try:
        low, high = _reach(parse_roll(PLACEHOLDER.sub("1", die["roll"])))
    except UserError:
        return False
    spans = [span for item in listing.items for span in item.spans]
    fits = min(spans)[0] <= low and max(end for _, end in spans) >= high
    is_last = not die.string[die.end() :].strip(" 　。!?")
    if is_asked or listing.items[0].style == "bullet":
        return is_last and fits and (listing.has_ranges or len(spans) == high - low + 1)
    return fits or listing.has_ranges or (is_last and 2 * len(spans) > high - low + 1)


def _reach(roll: Roll) -> tuple[int, int]:
    if roll.repeats is None and isinstance(roll.command, Sum):
        return bounds(roll.command.expression)
    if roll.repeats is None and isinstance(roll.command, D66):
        return 11, 66
    raise UserError("open_table.no_total", dice=roll.notation)


def _with_holders(dice: Sequence[_Die]) -> Iterator[tuple[_Die, tuple[Listing, Item] | None]]:
    """Each die, and the row of another die's list that it stands in."""
    rows: dict[int, list[tuple[Listing, Item]]] = {}
    for listing in (die.listing for die in dice if die.listing):
        for item in listing.items:
            rows.setdefault(item.line, []).append((listing, item))
    for die in dice:
        inside = (row for row in rows.get(die.line, ()) if row[1].start <= die.found.start() < row[1].end)
        yield die, next(inside, None)


def _marked(listing: Listing, lines: Sequence[str]) -> Item | None:
    return next((item for item in listing.items if lines[item.line].startswith(CHOSEN, item.end)), None)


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


def _row(found: re.Match[str], line: str) -> Row:
    high = OPEN if found[3] else int(found[2] or found[1])
    return Row(int(found[1]), 100 if found[2] == "00" else high, line[found.start(4) :])


def _check_rows(rows: Sequence[Row], roll: Roll, is_whole: bool) -> None:
    low, high = _reach(roll)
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


def _check(die: _Die, counters: Mapping[str, object], tables: Mapping[str, Table], depth: int) -> None:
    _with_terms(1, die.found["terms"], counters)
    if die.found["roll"]:
        roll = parse_roll(_filled(die.found["roll"], counters))
        if die.listing:
            is_plain = not die.found["terms"] and not re.search("[-+{]", die.found["roll"])
            _check_rows(_rows(die.listing), roll, is_whole=is_plain)
        return
    _check_table(die.found["table"], counters, tables, depth)


def _check_table(name: str, counters: Mapping[str, object], tables: Mapping[str, Table], depth: int) -> None:
    if depth == DEEPEST:
        raise UserError("open_table.table_loop", name=name, most=DEEPEST)
    inner = (
        found for row in _table(name, tables).rows for found in _DIE.finditer(row.label.translate(NARROW))
    )
    for found in {found[0]: found for found in inner if not found["result"]}.values():
        _check(_Die(0, found, None), counters, tables, depth + 1)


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


def _with_terms(total: int, terms: str, counters: Mapping[str, object]) -> int:
    if not terms:
        return total
    command = parse_roll(f"C({total}{_filled(terms, counters).replace(' ', '')})").command
    assert isinstance(command, Sum)
    return bounds(command.expression)[0]


def _throw(
    die: _Die, roll: Roller, counters: Mapping[str, object], tables: Mapping[str, Table]
) -> tuple[str, int | None, str | None]:
    """What is written after the colon, the total, and a named table's row."""
    if die.found["roll"]:
        told = [_told(outcome) for outcome in _outcomes(_filled(die.found["roll"], counters), roll)]
        return "、".join(shown for shown, _ in told), told[0][1] if len(told) == 1 else None, None
    table = _table(die.found["table"], tables)
    _, total = _told(_outcomes(table.dice, roll)[0])
    row = row_at(table.rows, total or 0)
    assert row
    label = roll_text(row.label, roll, counters, tables)[0].translate(str.maketrans("【】", "〔〕"))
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
