"""A roster that is no file of its own: an upload, or rows pasted from a spreadsheet."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gm_assist.messages import UserError
from gm_assist.scenarios.roster import read_roster


def read_rows(content: bytes, name: str, section: str, stats: object) -> list[dict[str, Any]]:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "rows.csv")).write_bytes(content)
        try:
            return read_roster(path, section, stats)
        except UserError as error:
            raise UserError(error.message.key, **error.message.values | {"name": name}) from None
