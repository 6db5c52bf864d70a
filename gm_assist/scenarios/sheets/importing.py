"""Telling the formats apart, and showing what was read."""

import json
import re
import unicodedata
from typing import Any

import tomli_w
from bs4 import UnicodeDammit
from pydantic import Field

from gm_assist.games.satasupe.rules.model import Frozen, Name
from gm_assist.games.satasupe.rules.notation import STATS
from gm_assist.games.satasupe.rules.sheets import Sheet
from gm_assist.games.satasupe.rules.tables import Table
from gm_assist.messages import Message, UserError, message
from gm_assist.scenarios.problems import MOST_SHOWN, validated
from gm_assist.scenarios.sheets.ccfolia import read_ccfolia
from gm_assist.scenarios.sheets.cells import Cell, Remarks
from gm_assist.scenarios.sheets.service import read_service
from gm_assist.scenarios.sheets.user_tables import read_tables
from gm_assist.scenarios.toml import LARGEST_FILE, within_limit

_CODE_FENCE = re.compile(r"^```[a-z]*|```(?=\r?$)", re.MULTILINE)  # from a chat
_JSONP = re.compile(r"(?:/\*\*/ ?)?[A-Za-z0-9_$.]*\((?=\s*\{)(.*)\);?", re.DOTALL)


class Imported(Frozen):
    """`characters` and `tables` are as in a scenario."""

    characters: tuple[Sheet, ...] = ()
    tables: dict[Name, Table] = Field(default_factory=dict)
    notes: tuple[Message, ...] = ()
    """Each guess that was made, and whatever was left out."""


def import_bytes(data: bytes, name: str) -> Imported:
    """`name` is what the user calls the file, for messages."""
    return import_text(
        UnicodeDammit(within_limit(data, name), user_encodings=["utf-8", "cp932"]).unicode_markup or "", name
    )


def import_text(text: str, name: str) -> Imported:
    if len(text) > LARGEST_FILE:
        raise UserError("scenario.too_large", name=name, most=LARGEST_FILE)
    remarks = Remarks()
    text = _CODE_FENCE.sub("", unicodedata.normalize("NFC", text.removeprefix("\ufeff")))
    document = found[1] if (found := _JSONP.fullmatch(text.strip())) else text
    data: dict[str, Any]
    if document.lstrip().startswith("{"):
        data = {"characters": [_character(Cell(_json(document, name), "", remarks), name)]}
    else:
        data = {"tables": read_tables(text, remarks)}
    if remarks.problems:
        raise UserError("sheets.problems", name=name, problems=_distinct(remarks.problems)[:MOST_SHOWN])
    if data == {"tables": {}}:
        raise UserError("sheets.unknown_format", name=name)
    return validated(Imported, data, name).but(notes=tuple(_distinct(remarks.notes)))


def summary(imported: Imported) -> list[Message]:
    """What was read, for the GM to compare with the original."""
    lines = [
        message(
            "sheets.read_character",
            name=sheet.name,
            stats=" ".join(f"{label}{getattr(sheet, key)}" for label, key in STATS.items()),
            body=sheet.body_points,
            mind=sheet.mind_points,
            weapons=len(sheet.weapons),
            vehicles=len(sheet.vehicles),
            items=len(sheet.items),
            talents=len(sheet.talents),
        )
        for sheet in imported.characters
    ]
    lines += [
        message("sheets.read_table", name=name, dice=table.dice, rows=len(table.rows))
        for name, table in imported.tables.items()
    ]
    return [*lines, *imported.notes]


def as_toml(imported: Imported) -> str:
    """To paste at the end of a scenario, so each part has a header of its own."""
    parts = []
    for sheet in imported.characters:
        fields = {"name": sheet.name, **{key: getattr(sheet, key) for key in STATS.values()}}
        fields |= sheet.model_dump(mode="json", exclude_defaults=True)
        parts.append(_section("characters", fields))
    for name, table in imported.tables.items():
        parts.append(tomli_w.dumps({"tables": {name: table.model_dump(mode="json", exclude_defaults=True)}}))
    return "\n".join(parts)


def _section(key: str, fields: dict[str, Any]) -> str:
    # tomli_w writes short tables inline, and `characters = [...]` could not be added to a scenario's own.
    return tomli_w.dumps({key: fields}).replace(f"[{key}]", f"[[{key}]]", 1)


def _json(document: str, name: str) -> object:
    try:
        return json.loads(document, strict=False)
    except json.JSONDecodeError as error:
        near = " ".join(document[max(error.pos - 20, 0) : error.pos + 20].split())
        raise UserError("sheets.bad_json", name=name, line=error.lineno, near=near) from None
    except (RecursionError, ValueError):  # brackets within brackets, or an integer of thousands of digits
        raise UserError("sheets.unknown_format", name=name) from None


def _character(root: Cell, name: str) -> dict[str, Any]:
    if root.at("data").value is not None:
        sheet, name_cell = read_ccfolia(root.at("data")), root.at("data.name")
    elif root.at("base").value is not None:
        sheet, name_cell = read_service(root), root.at("base.name")
    else:
        raise UserError("sheets.unknown_format", name=name)
    if not sheet["name"]:
        name_cell.refuse(message("sheets.no_name"))
    blank = [label for label, key in STATS.items() if sheet.get(key) is None]
    # Every game's pieces have an initiative, so that alone does not make a sheet Satasupe's.
    if set(STATS) - set(blank) <= {"反応力"}:
        root.remarks.problems.append(message("sheets.no_stats"))
    elif blank:
        root.remarks.notes.append(message("sheets.blank_stats", stats=" ".join(blank)))
    return {key: value for key, value in sheet.items() if value is not None}


def _distinct(remarks: list[Message]) -> list[Message]:
    return list({repr(remark): remark for remark in remarks}.values())
