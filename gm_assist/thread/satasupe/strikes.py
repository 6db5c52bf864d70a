"""What the words of an attack could mean."""

from collections.abc import Iterator
from dataclasses import replace

from gm_assist.messages import UserError
from gm_assist.rules.satasupe.actions import Action
from gm_assist.rules.satasupe.arms import RAM, best_weapon, usable
from gm_assist.rules.satasupe.state import Character, State
from gm_assist.thread.satasupe.words import COMPASS, Words, named_gear, targets


def strikes(state: State, actor: Character, words: Words, base: Action, verb: str) -> Iterator[Action]:
    gear = (RAM.name,) if verb == "体当たり" else named_gear(words)
    shoots = {"射撃": True, "格闘": False}.get(verb, False if base.move == "突撃" else None)
    if words.has("pair") and len(gear) < 2:
        in_hand = tuple(sorted(actor.ready)) if len(actor.ready) == 2 else ()
        gear = gear * 2 or in_hand or best_weapon(state, actor, shoots) * 2
    guns = {weapon.name for weapon in usable(actor) if weapon.reach == "射撃"}
    base = replace(base, verb="合体攻撃" if verb == "合体攻撃" else "攻撃")
    for aimed in _aims(state, actor, words, base):
        there = state[aimed.target].cell if aimed.target else state.diorama.cell(aimed.place)
        if aimed.move in ("移動", "全力移動") and not aimed.to:  # 近づいて
            aimed = replace(aimed, to=str(there)) if there != actor.cell else replace(aimed, move="")
        close = str(there) == (aimed.to or str(actor.cell))
        means = gear or best_weapon(state, actor, shoots if shoots is not None or close else True)
        if not means and shoots:
            raise UserError("satasupe.no_gun", who=actor.name)
        aimed = replace(aimed, gear=means or best_weapon(state, actor))
        yield aimed
        if not (aimed.move or close or set(aimed.gear) <= guns):  # a blow implies getting there
            yield replace(aimed, move="移動", to=str(there))
            yield replace(aimed, move="突撃")


def _aims(state: State, actor: Character, words: Words, base: Action) -> list[Action]:
    diorama, where = state.diorama, words.take("where")
    cell = diorama.cell(where[0].replace("-", "")) if where else None
    if thing := words.take("thing"):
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
