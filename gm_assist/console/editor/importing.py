"""What the GM already has: a scenario's files, and rows from a spreadsheet."""

from pathlib import PureWindowsPath
from typing import Any

from gm_assist.console.choosing import Upload
from gm_assist.console.editor.documents import as_dungeon, holding
from gm_assist.games.dungeon.rules.names import Names, plain
from gm_assist.messages import UserError
from gm_assist.scenarios.rows import read_rows


def imported(upload: Upload) -> tuple[str, bytes]:
    """A name, and one file that has the rows of its CSV rosters in it."""
    data = as_dungeon(upload.scenarios[-1], upload.name)
    return PureWindowsPath(upload.name).stem, holding(upload.content, data, upload.name)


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
