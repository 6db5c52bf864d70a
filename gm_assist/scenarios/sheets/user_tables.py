"""BCDice's tables: `number:text` lines, under a title line and a dice line, or under `dice:title`."""

import re
import unicodedata
from collections import Counter
from difflib import get_close_matches
from typing import Any, NamedTuple

from gm_assist.games.satasupe.rules.tables import MOST_TOTALS, STANDARD_TABLES, Throw
from gm_assist.messages import message
from gm_assist.scenarios.sheets.cells import Cell, Remarks

_DICE = re.compile(r"([0-9]*)D([0-9]*)([NASD]?)")
_D66 = {"": "D66", "N": "D66", "A": "D66A", "S": "D66A", "D": "D66D"}
_ROW = re.compile(r"(\d{1,4})(?:\s?[-~～〜－]\s?(\d{1,4}))?[ 　]*[:：\t](.*)")


class _Line(NamedTuple):
    number: int
    text: str


class _Written(NamedTuple):
    title: _Line
    dice: str
    rows: list[_Line]


def read_tables(text: str, remarks: Remarks) -> dict[str, Any]:
    """Empty where the text has no header. Several tables may follow one another."""
    numbered = enumerate(re.split(r"\r\n?|\n", text), 1)
    tables: dict[str, Any] = {}
    for title, dice, rows in _divided(
        [_Line(at, line.strip()) for at, line in numbered if line.strip()], remarks
    ):
        cell = _cell(title, remarks)
        if (name := cell.name()) in tables:
            cell.refuse(message("sheets.title_twice", name=name))
        try:
            throw = Throw.of(dice)
        except ValueError:
            cell.refuse(message("satasupe.bad_dice", dice=dice[:20], most=MOST_TOTALS))
        else:
            tables[name] = _table(throw, rows, Cell(None, name, remarks))
    remarks.notes += [
        message("sheets.other_table", name=name, tables="、".join(STANDARD_TABLES))
        for name in tables
        if name not in STANDARD_TABLES and get_close_matches(name, STANDARD_TABLES)
    ]
    return tables


def _dice(text: str) -> str:
    """As a scenario spells them; empty if the text is no dice."""
    if not (found := _DICE.fullmatch(unicodedata.normalize("NFKC", text).strip().upper())) or found[0] == "D":
        return ""
    count, sides, order = found.groups()
    return _D66[order] if (count, sides) == ("", "66") else f"{count or 1}D{sides or 6}{order}"


def _divided(lines: list[_Line], remarks: Remarks) -> list[_Written]:
    tables: list[_Written] = []
    strays: list[_Line] = []
    left = lines[::-1]
    while left:
        line = left.pop()
        head, *title = re.split("[:：]", line.text, maxsplit=1)
        if left and (dice := _dice(left[-1].text)):
            tables.append(_Written(line, dice, []))
            left.pop()
        elif title and title[0] and (dice := _dice(head)):
            tables.append(_Written(line._replace(text=title[0]), dice, []))
        elif not line.text.startswith("#"):
            (tables[-1].rows if tables else strays).append(line)
    if tables and strays:
        _cell(strays[0], remarks).refuse(message("sheets.before_title"))
    return tables


def _table(throw: Throw, lines: list[_Line], table: Cell) -> dict[str, Any]:
    rows, seen, possible = [], Counter[int](), throw.totals
    for line in lines:
        cell = _cell(line, table.remarks)
        if not (found := _ROW.fullmatch(line.text)):
            cell.refuse(message("sheets.want_row", text=line.text[:40]))
            continue
        first, last = int(found[1]), int(found[2] or found[1])
        if first > last or first not in possible or last not in possible:
            cell.refuse(message("sheets.no_such_total", text=line.text[:40], dice=throw.name))
            continue
        seen.update(totals := [total for total in possible if first <= total <= last])
        if twice := [total for total in totals if seen[total] > 1]:
            cell.refuse(message("sheets.row_twice", total=twice[0]))
        rows.append((totals, found[3].replace("\\n", "\n")))
    if throw.name == "D66":  # the older files leave the order of the dice to the game
        throw = next(
            (each for each in map(Throw.of, ("D66A", "D66D")) if set(seen) == set(each.totals)), throw
        )
    if missing := [str(total) for total in throw.totals if not seen[total]]:
        table.refuse(message("sheets.rows_missing", totals=", ".join(missing), dice=throw.name))
    return {"dice": throw.name, "rows": [{"on": on, "text": text} for on, text in sorted(rows)]}


def _cell(line: _Line, remarks: Remarks) -> Cell:
    return Cell(line.text, f"L{line.number}", remarks)
