"""What the GM already has: a scenario's files, and rows from a spreadsheet."""

import unicodedata
from pathlib import PureWindowsPath
from typing import Any

from gm_assist.console.editor.documents import dungeon_in, holding
from gm_assist.games.dungeon.rules.names import Names, plain
from gm_assist.messages import UserError
from gm_assist.scenarios.rows import read_rows


def _file_name(path: str) -> str:
    """A browser sends no folder, and a Mac spells kana in its own way."""
    return unicodedata.normalize("NFC", PureWindowsPath(path).name).casefold()


def uploaded(files: list[tuple[str, bytes]]) -> tuple[str, bytes]:
    """A name, and one file that has the rows of its CSV rosters in it."""
    scenarios = [file for file in files if file[0].lower().endswith((".toml", ".toml.txt"))]
    if len(scenarios) != 1:
        raise UserError("editor.one_toml")
    ((name, content),) = scenarios
    others = {_file_name(other): data for other, data in files if other != name}
    unused = set(others)

    def roster(path: str) -> bytes:
        if _file_name(path) not in others:
            raise UserError("editor.csv_missing", name=name, csv=path)
        unused.discard(_file_name(path))
        return others[_file_name(path)]

    data = dungeon_in(content, name, roster)
    if unused:
        raise UserError("editor.csv_unused", name=name, csv=min(unused))
    return PureWindowsPath(name).stem, holding(content, data, name)


def add_rows(data: dict[str, Any], section: str, content: bytes, name: str) -> None:
    """A row with an entry's name changes that entry, and leaves it whatever the row does not give."""
    entries = data.setdefault(section, [])
    if not (rows := _rows(content, name, section, Names(data).defined["stats"])):
        raise UserError("editor.no_rows")
    if not isinstance(entries, list):
        raise UserError("scenario.want_list", value=section)
    known = {plain(str(entry.get("name"))): entry for entry in entries if isinstance(entry, dict)}
    for row in rows:
        if entry := known.pop(plain(row["name"]), None):
            entry.update(row, name=entry["name"])
        else:
            entries.append(row)


def _rows(content: bytes, name: str, section: str, stats: list[str]) -> list[dict[str, Any]]:
    try:
        return read_rows(content, name, section, stats)
    except UserError as error:
        if error.message.key != "scenario.csv_no_header" or b"\t" not in content or b"\0" in content:
            raise
    # People copy the rows without their headings. Headings in ASCII suit the rows' encoding, whichever it is.
    columns = [f"#{number}" for number in range(1, len(stats) + 1)]
    try:
        return read_rows("\t".join(["name", *columns]).encode() + b"\n" + content, name, section, columns)
    except UserError:
        raise UserError("editor.no_headings", stats=" ".join(stats)) from None
