"""Imported characters and tables, as the overrides that bring them into a running game."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from gm_assist.games.satasupe.cards import spell_sheet, spell_table
from gm_assist.games.satasupe.fields import NEW_TABLE
from gm_assist.games.satasupe.rules.notation import plain
from gm_assist.games.satasupe.rules.scene import repeated
from gm_assist.games.satasupe.rules.sheets import Sheet
from gm_assist.games.satasupe.rules.state import State
from gm_assist.games.satasupe.rules.tables import Table
from gm_assist.messages import Message, UserError, message

LONGEST_LINE = 1400  # characters; an override holds 1500
LONGEST_TABLE = 4000  # characters of its rows' text, which fill two or three posts


class Addition(NamedTuple):
    overrides: list[tuple[str, str]]
    doubt: Message | None = None  # what the GM must agree to first


def additions(state: State, sheets: Sequence[Sheet], tables: Sequence[tuple[str, Table]]) -> list[Addition]:
    for names in ([sheet.name for sheet in sheets], [name for name, _ in tables]):
        if twice := repeated(names):
            raise UserError("satasupe.twice", name=twice)
    return [*(_character(state, sheet) for sheet in sheets), *(_table(state, *each) for each in tables)]


def _character(state: State, sheet: Sheet) -> Addition:
    if len(line := spell_sheet(sheet)) > LONGEST_LINE:
        raise UserError("satasupe.too_long_to_post", name=sheet.name, length=len(line), most=LONGEST_LINE)
    if old := state.find(sheet.name):
        return Addition([(f"{old.name}・シート", line)], message("map.replaces", name=old.name))
    return Addition([("キャラクター", line)])


def _table(state: State, name: str, table: Table) -> Addition:
    if (length := sum(len(row.text) for row in table.rows)) > LONGEST_TABLE:
        raise UserError("satasupe.too_long_to_post", name=name, length=length, most=LONGEST_TABLE)
    first, *more = spell_table(table, LONGEST_LINE)
    rest = [(f"表・{name}", line) for line in more]
    if plain(name) in map(plain, state.table_names):
        return Addition([(f"表・{name}", first), *rest])
    near = get_close_matches(name, state.table_names, 1)
    doubt = (
        message("map.mistyped_table", name=name, meant=near[0])
        if near
        else message("map.new_table", name=name)
    )
    return Addition([(f"{NEW_TABLE}・{name}", first), *rest], doubt)
