"""What the words of an attack could mean."""

from collections.abc import Iterator
from dataclasses import replace

from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.arms import RAM, best_weapon, charge_weapon, usable
from gm_assist.games.satasupe.rules.diorama import Cell
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.tactics import nearest
from gm_assist.games.satasupe.words import COMPASS, Words, named_gear, targets
from gm_assist.messages import UserError


def strikes(state: State, actor: Character, words: Words, base: Action, verb: str) -> Iterator[Action]:
    gear = (RAM.name,) if verb == "体当たり" else named_gear(words)
    shoots = {"射撃": True, "格闘": False}.get(verb, False if base.move == "突撃" else None)
    if words.has("pair") and len(gear) < 2:
        in_hand = tuple(sorted(actor.ready)) if len(actor.ready) == 2 else ()
        gear = gear * 2 or in_hand or best_weapon(state, actor, shoots) * 2
    guns = {weapon.name for weapon in usable(actor) if weapon.reach == "射撃"}
    words.doubt |= verb == "格闘" and bool(gear) and set(gear) <= guns  # a gun is no club
    base = replace(base, verb="合体攻撃" if verb == "合体攻撃" else "攻撃")
    for aimed in _aims(state, actor, words, base):
        there = state[aimed.target].cell if aimed.target else state.diorama.cell(aimed.place)
        if aimed.move in ("移動", "全力移動") and not aimed.to:
            shooting = set(gear) <= guns if gear else shoots is not False and bool(guns)
            goal = _goal(state, actor, words, there, shooting)
            aimed = replace(aimed, to=str(goal)) if goal != actor.cell else replace(aimed, move="")
        close = str(there) == (aimed.to or str(actor.cell))
        means = gear or best_weapon(state, actor, shoots if shoots is not None or close else True)
        if aimed.move == "突撃" and not gear and verb not in ("射撃", "格闘"):
            means = charge_weapon(state, actor)
        if not means and shoots:
            raise UserError("satasupe.no_gun", who=actor.name)
        aimed = replace(aimed, gear=means or best_weapon(state, actor))
        yield aimed
        if not (aimed.move or close or set(aimed.gear) <= guns):  # a blow implies getting there
            yield replace(aimed, move="移動", to=str(there))
            yield replace(aimed, move="突撃")


def _goal(state: State, actor: Character, words: Words, target: Cell, shooting: bool) -> Cell:
    """Where a move that names no cell leads. Only 近づいて, or a blow, says which way."""
    if "retreat" in words.kinds or (shooting and "approach" not in words.kinds):
        words.doubt = True
        return actor.cell
    goal = nearest(state, actor, [target], sprinting=False) if shooting else target
    words.doubt |= shooting and goal == target != actor.cell  # a shooter may not want the melee
    return goal


def _aims(state: State, actor: Character, words: Words, base: Action) -> list[Action]:
    diorama, where = state.diorama, words.take("where")
    cell = diorama.cell(where[0].replace("-", "")) if where else None
    thing = words.take("thing")
    if cell and not (thing or words.left["name"] or state.occupants(cell)):
        return [replace(base, thing=each.kind, place=str(cell), kill=False) for each in diorama.at(cell)]
    if thing:
        side = "".join((where or ("",))[1:] or words.take("side") or ()).translate(COMPASS)
        places = diorama.places_of(thing[0])
        if cell or side:
            near = [
                diorama.place(cell or actor.cell, each) for each in ([side] if side else ("", *"北東南西"))
            ]
            places = [place for place in places if place in near]
        if not places:
            raise UserError("satasupe.no_such_object", kind=thing[0], place=str(cell or "-"))
        return [replace(base, thing=thing[0], place=place, kill=False) for place in places]
    named = bool(words.left["name"])
    names = [name for name in targets(state, actor, words) if cell in (None, state[name].cell)]
    return [replace(base, target=name) for name in names if named or state[name].able != base.kill]
