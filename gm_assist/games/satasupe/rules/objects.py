"""Placing and destroying objects."""

from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.diorama import (
    DIRECTIONS,
    HAZARD_POWER,
    LASTING,
    ON_EDGES,
    STRENGTH,
    Cell,
    Thing,
)
from gm_assist.games.satasupe.rules.facts import Happened, Plan, terms
from gm_assist.games.satasupe.rules.harm import suffer
from gm_assist.games.satasupe.rules.rolls import dice, perform, plan
from gm_assist.games.satasupe.rules.sight import line_of_fire
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.messages import UserError
from gm_assist.rules.engine import Step

TOUGHNESS = 5
_BUILT_FROM_OBSTACLES = ("拠点", "壁", "銃眼")
_GROWING = ("ダメージ源", "スリップゾーン")


def _design(action: Action, level: int = HAZARD_POWER) -> tuple[Thing, str]:
    if action.thing in ON_EDGES:
        return Thing(action.thing), action.place
    return Thing(action.thing, action.place, level if action.thing == "ダメージ源" else HAZARD_POWER), ""


def check_placing(state: State, actor: Character, action: Action) -> None:
    thing, side = _design(action)
    state.diorama.check_fits(thing, actor.cell, side)
    if thing.kind in _BUILT_FROM_OBSTACLES and not state.diorama.find("障害物", actor.cell):
        raise UserError("satasupe.needs_obstacle", kind=thing.kind)


def placing_plan(actor: Character, action: Action) -> Plan:
    stat = "犯罪" if actor.sheet.crime >= actor.sheet.culture else "教養"
    planned = plan(actor, "place", stat, 9, needs=STRENGTH[action.thing], effort=action.effort)
    if action.thing in _GROWING:
        limit = actor.sheet.stance.stop_at
        return planned._replace(stop_at=max(limit, planned.needs) if limit else None)
    return planned


def place(state: State, actor: Character, action: Action) -> Step[None]:
    yield Happened("building", actor.name, detail=action.thing)
    planned, diorama, cell = placing_plan(actor, action), state.diorama, actor.cell
    if (level := (yield from perform(actor, planned)).success_level) < planned.needs:
        return
    thing, side = _design(action, level)
    if thing.kind in _BUILT_FROM_OBSTACLES:
        diorama.remove("障害物", cell)
    if thing.kind == "照明":
        diorama.dark_rounds = 0
    diorama.add(thing, cell, side)
    where = diorama.place(cell, side)
    for _ in range(level - 1 if thing.direction else 0):
        if not diorama.passable(cell, thing.direction) or diorama.find(
            thing.kind, cell.beside(thing.direction)
        ):
            break
        cell = cell.beside(thing.direction)
        diorama.add(thing, cell)
        where = f"{actor.cell}-{cell}"
    yield Happened("placed", other=where, detail=str(thing))


def destroy(state: State, first: str, at: str) -> Step[None]:
    """Explosives set each other off, so the blasts queue up. Each is removed first, and goes off once."""
    diorama = state.diorama
    doomed = [(first, at)]
    for kind, where in doomed:
        cell, side = diorama.locate(where)
        if not diorama.find(kind, cell, side):
            continue
        diorama.remove(kind, cell, side)
        yield Happened("destroyed", other=where, detail=kind)
        if kind == "照明":
            diorama.dark_rounds = (yield from dice("darkness", 1)) if diorama.enemy_owned else LASTING
            yield Happened("dark_for" if diorama.enemy_owned else "dark", number=diorama.dark_rounds)
        elif kind == "爆発物":
            doomed += yield from _explode(state, cell)


def _explode(state: State, centre: Cell) -> Step[list[tuple[str, str]]]:
    diorama = state.diorama
    block = [Cell(centre.row + down, centre.column + right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
    swept = [
        cell for cell in block if cell in diorama and line_of_fire(diorama, centre, cell, False) != "blocked"
    ]
    blast = yield from dice("blast", 4)
    for victim in [each for each in state.cast() if each.cell in swept]:
        level = (yield from perform(victim, _duck(victim))).success_level if victim.able else 0
        ducked = (yield from dice("duck", level, victim.name)) if level else 0
        yield from suffer(state, victim, terms(("爆発", blast), ("回避", -ducked)))
    return [
        (thing.kind, diorama.place(cell, side))
        for cell in swept
        for side in ("", *DIRECTIONS)
        for thing in diorama.at(cell, side)
        if not thing.fixed and blast >= TOUGHNESS + STRENGTH[thing.kind]
    ]


def _duck(victim: Character) -> Plan:
    return plan(victim, "duck", "肉体", 9)._replace(stop_at=None)
