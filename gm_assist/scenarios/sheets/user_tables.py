"""Tables in BCDice's user-table form: a title line, a dice line, then `number:text` lines."""

import re
import unicodedata
from collections import Counter
from difflib import get_close_matches
from typing import Any, NamedTuple

from gm_assist.games.satasupe.rules.tables import STANDARD_TABLES, TOTALS
from gm_assist.messages import message
from gm_assist.scenarios.sheets.cells import Cell, Remarks

_DICE = re.compile(r"[0-9]*D[0-9]*[NASD]?")
_ROW = re.compile(r"(\d{1,3})(?: ?[-~～〜－] ?(\d{1,3}))?[ 　]*[:：\t](.*)")


class _Line(NamedTuple):
    number: int
    text: str

    @property
    def dice(self) -> str:
        """Its text, if it is a dice line."""
        plain = unicodedata.normalize("NFKC", self.text).upper()
        return plain if _DICE.fullmatch(plain) else ""


def read_tables(text: str, remarks: Remarks) -> dict[str, Any]:
    """Empty where the text has no title and dice line. Several tables may follow one another."""
    numbered = enumerate(re.split(r"\r\n?|\n", text), 1)
    lines = [_Line(number, line.strip()) for number, line in numbered if line.strip()]
    starts = [at for at, below in enumerate(lines[1:]) if below.dice and not lines[at].dice]
    if starts and starts[0]:
        _cell(lines[0], remarks).refuse(message("sheets.before_title"))
    tables: dict[str, Any] = {}
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        title, dice, *rows = lines[start:end]
        if (name := _cell(title, remarks).name()) in tables:
            _cell(title, remarks).refuse(message("sheets.title_twice", name=name))
        if dice.dice not in ("2D6", "2D"):
            _cell(dice, remarks).refuse(message("sheets.want_2d6", dice=dice.dice[:20]))
        else:
            tables[name] = {"rows": _rows(rows, Cell(None, name, remarks))}
    remarks.notes += [
        message("sheets.other_table", name=name, tables="、".join(STANDARD_TABLES))
        for name in tables
        if name not in STANDARD_TABLES and get_close_matches(name, STANDARD_TABLES)
    ]
    return tables


def _rows(lines: list[_Line], table: Cell) -> list[dict[str, Any]]:
    rows, seen = [], Counter[int]()
    for line in lines:
        cell = _cell(line, table.remarks)
        if not (found := _ROW.fullmatch(line.text)):
            cell.refuse(message("sheets.want_row", text=line.text[:40]))
            continue
        totals = range(int(found[1]), int(found[2] or found[1]) + 1)
        if not totals or totals[0] not in TOTALS or totals[-1] not in TOTALS:
            cell.refuse(message("sheets.no_such_total", text=line.text[:40]))
            continue
        seen.update(totals)
        if twice := [total for total in totals if seen[total] > 1]:
            cell.refuse(message("sheets.row_twice", total=twice[0]))
        rows.append({"on": list(totals), "text": found[3].replace("\\n", "\n")})
    if missing := [str(total) for total in TOTALS if not seen[total]]:
        table.refuse(message("sheets.rows_missing", totals=", ".join(missing)))
    return sorted(rows, key=lambda row: row["on"])


def _cell(line: _Line, remarks: Remarks) -> Cell:
    return Cell(line.text, f"L{line.number}", remarks)
