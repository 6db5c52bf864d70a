"""Characters or enemies from a CSV as a spreadsheet saves it, or from rows pasted out of one."""

import csv
import io
import re
import unicodedata
from difflib import get_close_matches
from typing import Any

from bs4 import UnicodeDammit

from gm_assist.games.dungeon.rules.names import STATS, plain
from gm_assist.messages import Message, UserError, message
from gm_assist.scenarios.problems import MOST_SHOWN
from gm_assist.scenarios.toml import within_limit

_SHARED = {
    "name": ("名前", "名称", "氏名", "キャラ名", "キャラクター名"),
    "weapon": ("武器",),
    "weapon_bonus": ("武器補正",),
    "skills": ("スキル",),
    "text": ("説明", "紹介"),
    "aa": (),
    "memo": ("メモ", "備考", "コメント", "番号", "合計", "no", "no.", "note", "notes", "remarks", "total"),
}
COLUMNS = {
    "party": _SHARED | {"aliases": ("別名",), "sanity": ("正気度",), "reserve": ("控え",)},
    "enemies": _SHARED | {"subs": ("サブ",)},
}
_MARKS = dict.fromkeys(("○", "〇", "◯", "はい", "true", "yes", "1"), True) | dict.fromkeys(
    ("×", "-", "いいえ", "false", "no", "0"), False
)
_NUMBER = re.compile(r"([+-]?(?:[0-9]{1,9}|[1-9],[0-9]{3}))(?:\.0{1,2})?")
_SUMS = ("合計", "総計", "小計", "計", "平均", "total", "sum", "average")


def _bare(heading: str) -> str:
    return plain(heading).replace("_", "").replace("-", "").strip("【】")


def read_rows(content: bytes, name: str, section: str, stats: object) -> list[dict[str, Any]]:
    """`name` is what the user calls the file, for messages."""
    names = [str(stat) for stat in stats] if isinstance(stats, list) else list(STATS)
    columns: dict[str, str | int] = {
        _bare(word): key for key, words in COLUMNS[section].items() for word in (key, *words)
    }
    columns |= {_bare(half): index for index, stat in enumerate(names) for half in re.split("[/／]", stat)}
    columns |= {_bare(stat): index for index, stat in enumerate(names)}
    problems: list[Message] = []
    (_, header), *rows = _rows(within_limit(content, name), name, columns)
    keys = [columns.get(_bare(heading)) for heading in header]
    for heading, key in zip(header, keys, strict=True):
        if key is None and heading.strip():
            known = [*names, *(words[0] if words else key for key, words in COLUMNS[section].items())]
            close = get_close_matches(heading, [*known, *COLUMNS[section]], 1, 0.5) or known
            problems.append(message("scenario.csv_unknown_column", column=heading, columns=", ".join(close)))
        elif key not in (None, "memo") and keys.count(key) > 1:
            problems.append(message("scenario.csv_column_twice", column=heading))
    problems += [
        message("scenario.csv_no_column", column=stat) for n, stat in enumerate(names) if n not in keys
    ]
    entries = []
    for number, row in rows if not problems else ():
        cells = {key: cell for key, cell in zip(keys, row, strict=False) if cell.strip()}
        if None in cells or any(cell.strip() for cell in row[len(keys) :]):
            problems.append(message("scenario.csv_stray_cell", row=number))
        elif plain(cells.get("name", "")) in _SUMS:
            problems.append(message("scenario.csv_sum_row", row=number, name=cells["name"]))
        elif cells.keys() - {"memo"}:
            entries.append(_entry(cells, names, number, problems))
    if problems:
        raise UserError("scenario.problems", name=name, problems=problems[:MOST_SHOWN])
    return entries


def _rows(content: bytes, name: str, columns: dict[str, str | int]) -> list[tuple[int, list[str]]]:
    """From the header on, with the spreadsheet's row numbers. Any title above the header is passed over."""

    def is_header(row: list[str]) -> bool:
        keys = {columns.get(_bare(cell)) for cell in row} - {None}
        return "name" in keys and len(keys) > 1

    text = UnicodeDammit(content, user_encodings=["utf-8", "cp932"]).unicode_markup or ""
    for separator in ",\t;|":
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        rows: list[tuple[int, list[str]]] = []
        try:
            for number, row in enumerate(reader, 1):
                if (rows or is_header(row)) and row != ["```"]:  # the end of a chat's code block
                    rows.append((number, row))
        except csv.Error:
            if rows:
                raise UserError("scenario.csv_quote", name=name, row=rows[-1][0] + 1) from None
        if rows:
            return rows
    raise UserError("scenario.csv_no_header", name=name)


def _entry(cells: dict[Any, str], stats: list[str], row: int, problems: list[Message]) -> dict[str, Any]:
    def number(key: str | int, column: str) -> int:
        cell = cells.get(key, "")
        if found := _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell).strip()):
            return int(found[1].replace(",", ""))
        problems.append(message("scenario.csv_want_integer", row=row, column=column, value=cell[:40]))
        return 0

    if "name" not in cells:
        problems.append(message("scenario.csv_no_name", row=row))
    entry: dict[str, Any] = {key: cells[key].strip() for key in ("name", "text") if key in cells}
    entry["stats"] = [number(index, name) for index, name in enumerate(stats)]
    for key in ("skills", "aliases", "subs"):
        if key in cells:
            entry[key] = [name.strip() for name in re.split("[、,，;；\r\n]", cells[key]) if name.strip()]
    if "aa" in cells:
        entry["aa"] = cells["aa"]
    if "sanity" in cells:
        entry["sanity"] = number("sanity", "正気度")
    if "reserve" in cells:
        entry["reserve"] = _MARKS.get(plain(cells["reserve"]), cells["reserve"])
    if "weapon" in cells or "weapon_bonus" in cells:
        bonus = _weapon_bonus(cells.get("weapon_bonus", ""), stats)
        if bonus is None:
            problems.append(
                message("scenario.csv_weapon", row=row, value=cells["weapon_bonus"][:40], stat=stats[0])
            )
        entry["weapon"] = {"bonus": bonus} | ({"name": cells["weapon"].strip()} if "weapon" in cells else {})
    return {
        key: "\n".join(value.splitlines()) if isinstance(value, str) else value
        for key, value in entry.items()
    }


def _weapon_bonus(cell: str, stats: list[str]) -> list[int] | None:
    """`筋+10 器+5`, or None if it is anything else."""
    index = {plain(word): n for n, name in enumerate(stats) for word in (*re.split("[/／]", name), name)}
    item = re.compile(f"({'|'.join(map(re.escape, index))})([+-]?[0-9]{{1,4}})[、,・;]?")
    bonus, text = [0] * len(stats), plain(cell).replace("−", "-")
    for name, amount in item.findall(text):
        bonus[index[name]] += int(amount)
    return None if item.sub("", text) else bonus
