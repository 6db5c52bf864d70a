"""Satasupe's panels: the map with its ranges and lines of fire, laying it out, and importing sheets."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, get_args

from flask import Blueprint, request

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.doing import actions
from gm_assist.campaign.view import View, view
from gm_assist.console.web import Answer, beside, home, regardless, shown, t, typed, uploads, whole
from gm_assist.games.satasupe.rules.diorama import IN_CELLS, ON_EDGES, Cell, Thing
from gm_assist.games.satasupe.rules.scene import TRACK
from gm_assist.games.satasupe.rules.sheets import Side
from gm_assist.games.satasupe.rules.sight import Sight, line_of_fire
from gm_assist.games.satasupe.rules.state import State
from gm_assist.messages import UserError

pages = Blueprint("satasupe", __name__, url_prefix="/c/<name>", template_folder="templates")


@dataclass(frozen=True, slots=True)
class Outlook:
    """The map from one cell, and how far whoever stands there can go."""

    origin: Cell
    sights: dict[Cell, Sight]
    walk: list[Cell]
    sprint: list[Cell]


def panels(seen: View) -> dict[str, Any]:
    from gm_assist.games.satasupe.picture import ARROWS, SIGNS, marks

    state, about = seen.state, seen.question and seen.question.about
    fighting = state.kind == "血戦"
    actor = about if isinstance(about, str) and about in state.characters else None
    things = [thing for cell in state.diorama.cells() for thing in state.diorama.at(cell)] if fighting else []

    def sign(thing: Thing) -> str:
        return ARROWS.get(thing.direction) or SIGNS[thing.kind]

    return {
        "tools": [("import", t("map.import"))],
        "laid_out": ("マス・", "辺・", "表・", "キャラクター"),  # by other tools than the override
        "actor": actor,
        "outlook": _outlook(state, actor) if fighting else None,
        "marks": marks(state),
        "sign": sign,
        "key": sorted({(sign(thing), thing.kind) for thing in things}),
        "in_cells": IN_CELLS,
        "on_edges": ON_EDGES,
        "track": TRACK,
    }


def _outlook(state: State, actor: str | None) -> Outlook | None:
    from gm_assist.games.satasupe.rules.moving import reach

    origin = state[actor].cell if actor else None
    with suppress(UserError):  # the map may have shrunk since the cell was picked
        origin = state.diorama.cell(request.args.get("from", ""))
    if origin is None:
        return None
    sights = {cell: line_of_fire(state.diorama, origin, cell) for cell in state.diorama.cells()}
    there = sorted(
        (each for each in state.occupants(origin) if each.able), key=lambda each: each.name != actor
    )
    walk, sprint = (reach(state, there[0], sprinting) if there else [] for sprinting in (False, True))
    return Outlook(origin, sights, walk, sprint)


@pages.post("/map")
def lay(name: str) -> Answer:
    """`brush` is what the form offers: `cell:<thing>`, `edge:<thing>` or `piece:<field>`."""
    campaign, (sort, _, what) = home().open(name), typed("brush").partition(":")
    with beside("place", too_long="reason"):
        diorama = _state(campaign).diorama
        cell, side = diorama.locate(typed("place"))
        if sort == "edge" and not side:
            raise UserError("satasupe.needs_edge", kind=what)
        if sort == "piece":
            field, value = what, str(cell)
        elif sort == "edge":
            field, value = f"辺・{diorama.place(cell, side)}", what
        else:  # a cell may hold several things, so a second click takes this one away again
            there = [str(thing) for thing in diorama.at(cell)]
            things = [each for each in there if each != what] if what in there else [*there, what]
            field, value = f"マス・{cell}", "、".join(things) if things and what != "なし" else "なし"
        regardless(campaign, lambda serial: actions.override(campaign, serial, field, value, typed("reason")))
    return {}


@pages.post("/import")
def take_in(name: str) -> Answer:
    """Applied only once what was read has been shown, which the form then sends back as `confirmed`."""
    from gm_assist.games.satasupe.additions import additions
    from gm_assist.scenarios.sheets import import_bytes, import_text, summary
    from gm_assist.thread.hashing import fingerprint

    campaign, files = home().open(name), list(uploads("file"))
    with beside("file" if files else "text"):
        state = _state(campaign)
        read = [import_bytes(data, file) for file, data in files]
        if typed("text") or not files:
            read.append(import_text(typed("text"), t("map.pasted")))
        side = typed("side") if typed("side") in get_args(Side) else "player"
        sheets = [sheet.but(side=side) for each in read for sheet in each.characters]
        added = additions(state, sheets, [table for each in read for table in each.tables.items()])
    changes = [change for each in added for change in each.overrides]
    doubts, digest = [each.doubt for each in added if each.doubt], fingerprint({"changes": changes})
    if typed("confirmed") != digest or "show" in request.args:
        lines = [line for each in read for line in summary(each)]
        return shown("satasupe/imported.html", digest=digest, summary=lines, doubts=doubts)
    with beside("text", too_long="reason", agree_first="agreed"):
        if doubts and typed("agreed") != digest:
            raise UserError("map.agree_first")
        actions.override_all(campaign, whole("serial"), changes, typed("reason"))
    return {}


def _state(campaign: Campaign) -> State:
    if not isinstance(state := view(campaign).state, State):
        raise UserError("play.out_of_turn")
    return state
