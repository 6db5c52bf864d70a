"""A state follows its scenario's changes, by name. What play or the GM changed is kept."""

from copy import deepcopy
from typing import TypeVar

from gm_assist.games.satasupe.rules.model import Frozen
from gm_assist.games.satasupe.rules.notation import STATS, plain
from gm_assist.games.satasupe.rules.rolls import HIGHEST_STAT
from gm_assist.games.satasupe.rules.scenario import Scenario
from gm_assist.games.satasupe.rules.scene import CLEARED, GAME_OVER, Scene
from gm_assist.games.satasupe.rules.session import find_scene
from gm_assist.games.satasupe.rules.sheets import FULL_POINTS, SHELVES, Gear, Sheet
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.tables import Table
from gm_assist.messages import UserError

M = TypeVar("M", bound=Frozen)

# What a scene is set up from as it opens, and so cannot change until it closes.
_STAGING = ("kind", "cast", "at", "crews", "map", "foes", "runners", "medium", "admitted")
_COUNTED = dict.fromkeys(STATS.values(), HIGHEST_STAT) | {"experience": 999, "trauma": FULL_POINTS}


def carry_over(state: State, old: Scenario, new: Scenario, revision: int) -> State:
    if state == State.of(old, state.revision):
        return State.of(new, revision)
    state = deepcopy(state)
    state.revision = revision
    state.rules = _merged(state.rules, old.rules, new.rules)
    _carry_tables(state, old.tables, new.tables)
    _carry_scene(state, old, new)
    _carry_characters(state, _by_name(old.characters), _by_name(new.characters))
    if state.cut:
        try:
            find_scene(state, new, state.cut)
        except UserError:
            raise UserError("satasupe.carry_scene_removed", name=state.cut) from None
    return state


def _by_name(sheets: tuple[Sheet, ...]) -> dict[str, Sheet]:
    return {sheet.name: sheet for sheet in sheets}


def _merged(now: M, old: M, new: M) -> M:
    """Each key that the scenario changes."""
    return now.but(**{key: value for key, value in new if value != getattr(old, key)})


def _bare(model: Frozen) -> Frozen:
    """Without its prose, which a replay may not have."""
    if isinstance(model, Table):
        return model.but(rows=tuple(map(_bare, model.rows)))
    return model.but(text="") if "text" in type(model).model_fields else model


def _followed(now: M, old: M, new: M) -> M:
    """The new entry. A change of prose alone never undoes what the GM put in the old one's place."""
    return now if old == new or _bare(old) == _bare(new) != _bare(now) else new


def _carry_tables(state: State, old: dict[str, Table], new: dict[str, Table]) -> None:
    own = {name: table for name, table in state.tables.items() if name not in old}
    replaced = set(map(plain, new))
    state.tables = {
        name: _followed(state.tables[name], old[name], table) if name in old else table
        for name, table in new.items()
    } | {name: table for name, table in own.items() if plain(name) not in replaced}


def _carry_scene(state: State, old: Scenario, new: Scenario) -> None:
    before, after = ({scene.name: scene for scene in each.scenes} for each in (old, new))
    if (scene := state.scene) and scene.name in before and _bare(scene) == _bare(before[scene.name]):
        state.scene = _same_stage(scene, after.get(scene.name))
    elif scene and (gone := set(scene.exits) - {*after, CLEARED, GAME_OVER}):  # an improvised one
        raise UserError("satasupe.carry_scene_removed", name=min(gone))
    if state.next_scene in before.keys() - after.keys():  # only a suggestion: the next that is left
        later = list(before)[list(before).index(state.next_scene) :]
        state.next_scene = next((name for name in later if name in after), CLEARED)


def _same_stage(scene: Scene, revised: Scene | None) -> Scene:
    if revised is None:
        raise UserError("satasupe.carry_scene_removed", name=scene.name)
    if keys := [key for key in _STAGING if getattr(scene, key) != getattr(revised, key)]:
        raise UserError("satasupe.carry_scene_open", name=scene.name, keys=", ".join(keys))
    return revised


def _carry_characters(state: State, old: dict[str, Sheet], new: dict[str, Sheet]) -> None:
    for name in old:
        if name not in new:
            _remove(state, name)
    brought = {name: each for name, each in state.characters.items() if name not in new}
    taken = {plain(name).upper() for name in new}
    for name in brought:
        if plain(name).upper() in taken:
            raise UserError("satasupe.carry_same_name", name=name)
    for name in new.keys() & state.characters.keys():
        _revise(state, state[name], old.get(name, state[name].sheet), new[name])
    # In the scenario's order, which settles who rolls first in a tie.
    state.characters = {name: state.characters.get(name) or Character.of(new[name]) for name in new} | brought


def _remove(state: State, name: str) -> None:
    if (scene := state.scene) and (name in (*scene.cast, *scene.latecomers) or state[name].footing.took_part):
        raise UserError("satasupe.carry_in_scene", name=name, scene=scene.name)
    del state.characters[name]
    state.negotiations = [pair for pair in state.negotiations if name not in pair]
    for each in state.characters.values():
        each.captives, each.kept = (
            [one for one in names if one != name] for names in (each.captives, each.kept)
        )
        each.refused_on.pop(name, None)
        each.master = "" if each.master == name else each.master
        each.take_stance([("kiss", "")] * (each.sheet.stance.kiss == name))


def _revise(state: State, who: Character, old: Sheet, new: Sheet) -> None:
    if old == new:
        return
    now, was, fresh = who.sheet, Character.of(old), Character.of(new)
    who.sheet = _merged(now, old, new).but(
        stance=_merged(now.stance, old.stance, new.stance),
        **{
            key: min(max(getattr(now, key) + getattr(new, key) - getattr(old, key), 0), most)
            for key, most in _COUNTED.items()
        },
        **{shelf: _restocked(*(getattr(each, shelf) for each in (now, old, new))) for shelf in SHELVES},
    )
    for key in ("body_points", "mind_points", "ready"):  # starting values count until play has touched them
        if getattr(who, key) == getattr(was, key):
            setattr(who, key, getattr(fresh, key))
    if who.sheet.trauma != now.trauma:
        who.mind_points = min(who.mind_points, FULL_POINTS - who.sheet.trauma)
    if old.side != new.side:
        who.footing.side = new.side
    if now.weapons != who.sheet.weapons or was.ready != fresh.ready:
        who.keep_only_carried()
    for bonds in (who.captives, who.kept):
        bonds[:] = [name for name in bonds if name in new.captives or name not in old.captives]
        bonds += [name for name in new.captives if name not in (*old.captives, *bonds)]
    revised = {each.name: each for each in new.vehicles if each not in old.vehicles}
    for ride in state.rides:
        ride.vehicle = (
            revised.get(ride.vehicle.name, ride.vehicle) if ride.vehicle in old.vehicles else ride.vehicle
        )
    for piece in state.pieces:
        if piece.vehicle and piece.vehicle in old.vehicles:
            piece.vehicle = revised.get(piece.vehicle.name, piece.vehicle)


def _restocked(now: tuple[Gear, ...], old: tuple[Gear, ...], new: tuple[Gear, ...]) -> tuple[Gear, ...]:
    """What was used up stays used up, and what was found stays found."""
    before, after = _numbered(old), _numbered(new)
    kept = [
        _followed(gear, before[key], after[key]) if key in before else gear
        for key, gear in _numbered(now).items()
        if key in after or key not in before
    ]
    return (*kept, *(gear for key, gear in after.items() if key not in before))


def _numbered(shelf: tuple[Gear, ...]) -> dict[tuple[str, int], Gear]:
    """Two of one name are told apart by their order."""
    names = [gear.name for gear in shelf]
    return {(gear.name, names[:at].count(gear.name)): gear for at, gear in enumerate(shelf)}
