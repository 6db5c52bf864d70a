"""One character's turn in a 血戦: whether it is legal, and what it does."""

from copy import copy
from dataclasses import replace

from gm_assist.games.satasupe.rules import effects
from gm_assist.games.satasupe.rules.actions import ALIGHT, NOTHING, Action
from gm_assist.games.satasupe.rules.arms import check_held
from gm_assist.games.satasupe.rules.attacks import attack, check_attack
from gm_assist.games.satasupe.rules.bonds import ANY_TIME, check_romance, do_romance
from gm_assist.games.satasupe.rules.facts import Happened, NewOrders
from gm_assist.games.satasupe.rules.harm import check_morale
from gm_assist.games.satasupe.rules.initiative import count
from gm_assist.games.satasupe.rules.moving import mount, party, path_of, put, travel
from gm_assist.games.satasupe.rules.notation import plain
from gm_assist.games.satasupe.rules.objects import check_placing, place
from gm_assist.games.satasupe.rules.rolls import check_effort
from gm_assist.games.satasupe.rules.sheets import Item
from gm_assist.games.satasupe.rules.sight import line_of_fire
from gm_assist.games.satasupe.rules.staging import leave
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.messages import UserError
from gm_assist.rules.engine import Step

ATTACKS = ("攻撃", "合体攻撃")


def adopt_stance(actor: Character, action: Action) -> Step[None]:
    if action.stance:
        actor.take_stance(action.stance)
        yield NewOrders(actor.name, action)


def after_moving(state: State, actor: Character, action: Action) -> tuple[State, Character]:
    """A copy of the state, as the 移動フェイズ would leave it. Raises UserError if the move is illegal."""
    rides = [replace(ride, riders=ride.riders.copy()) for ride in state.rides]
    movers = {actor.name, *(name for ride in rides for name in ride.riders)}
    copies = {name: replace(state[name], footing=copy(state[name].footing)) for name in movers}
    state = replace(state, characters=state.characters | copies, rides=rides)
    actor = state[actor.name]
    actor.take_stance(action.stance)
    if action.mount and not action.mounts_last:
        mount(state, actor, action.mount)
    for cell in path_of(state, actor, action):
        put(state, actor, cell)
    if action.mount and action.mounts_last:
        mount(state, actor, action.mount)
    return state, actor


def check_turn(state: State, actor: Character, action: Action) -> None:
    check_effort(actor, action.effort)
    if action.driver:
        raise UserError("satasupe.not_now", verb="運転交代")
    if action.verb == "待機":
        if action.move or action.mount or actor.footing.delay or not 0 < action.number <= count(state, actor):
            raise UserError("satasupe.cannot_wait", count=count(state, actor))
        return
    if action.move == "全力移動" and action.verb != NOTHING:
        raise UserError("satasupe.sprint_only")
    if action.move == "突撃" and (action.verb != "攻撃" or action.thing):
        raise UserError("satasupe.must_attack")
    _check_deed(*after_moving(state, actor, action), action)


def _check_deed(state: State, actor: Character, action: Action) -> None:
    if action.verb in ATTACKS:
        check_attack(state, actor, action)
    elif action.verb in ANY_TIME:
        check_romance(state, actor, action)
    elif action.verb == "準備":
        check_held(actor, action.gear)
    elif action.verb == "配置":
        check_placing(state, actor, action)
    elif action.verb == "使用":
        support_item(actor, action.gear[0])
        target = state[action.target or actor.name]
        if (
            not target.present
            or target.dead
            or line_of_fire(state.diorama, actor.cell, target.cell) == "blocked"
        ):
            raise UserError("satasupe.no_line_of_fire", name=target.name, start=str(actor.cell))
    elif action.verb == "気合入れ":
        if actor.footing.morale != "律":
            raise UserError("satasupe.nerve_intact")
    elif action.verb not in (NOTHING, "離脱", "その他"):
        raise UserError("satasupe.not_now", verb=action.verb)


def take_turn(state: State, actor: Character, action: Action) -> Step[None]:
    yield from adopt_stance(actor, action)
    if action.verb == "待機":
        actor.footing.delay, actor.footing.tiebreak = action.number, ()
        yield Happened("waited", actor.name, number=count(state, actor))
        return
    yield from _move_phase(state, actor, action)
    try:  # the move may have hurt the actor, and the GM may amend anything while dice are awaited
        check_effort(actor, action.effort)
        _check_deed(state, actor, action)
        if actor.active:
            yield from _attack_phase(state, actor, action)
    except UserError:
        yield Happened("thwarted", actor.name)
    actor.acted = True


def _move_phase(state: State, actor: Character, action: Action) -> Step[None]:
    if action.mount and not action.mounts_last:
        yield from _mount(state, actor, action.mount)
    path = path_of(state, actor, action)
    if actor.footing.prone:
        actor.footing.prone = False
        yield Happened("stood_up", actor.name)
    for each in party(state, actor) if action.move == "全力移動" else ():
        each.footing.sprinted = True
    yield from travel(state, actor, path, action.move or "移動")
    if action.mount and action.mounts_last and actor.active:
        yield from _mount(state, actor, action.mount)


def _mount(state: State, actor: Character, vehicle: str) -> Step[None]:
    try:
        mount(state, actor, vehicle)
    except UserError:
        yield Happened("thwarted", actor.name)
    else:
        yield Happened("alighted" if vehicle == ALIGHT else "boarded", actor.name, detail=vehicle)


def _attack_phase(state: State, actor: Character, action: Action) -> Step[None]:
    if action.verb in ATTACKS:
        yield from attack(state, actor, action)
    elif action.verb in ANY_TIME:
        yield from do_romance(state, actor, action)
    elif action.verb == "準備":
        yield from ready(actor, action.gear)
    elif action.verb == "配置":
        yield from place(state, actor, action)
    elif action.verb == "使用":
        yield from _use(state, actor, action)
    elif action.verb == "気合入れ":
        yield Happened("rallied", actor.name)
        yield from check_morale(state, actor)
    elif action.verb == "その他":
        yield Happened("improvised", actor.name, detail=action.text)
        other = _addressed(state, actor, action.text)
        yield from effects.apply(state, (yield from effects.ruling(actor, action.text, other)), actor, other)
    elif action.verb == "離脱":
        ride, leaving = state.ride(actor), party(state, actor)
        state.rides = [each for each in state.rides if each is not ride]
        for each in leaving:
            leave(state, each)
            yield Happened("fled", each.name)
    elif not (action.move or action.mount):
        yield Happened("idled", actor.name)


def _addressed(state: State, actor: Character, text: str) -> Character | None:
    """The other party of その他の行動: the one whom it names, or else the only foe standing."""
    named = [each for each in state.cast() if each is not actor and plain(each.name) in plain(text)]
    likely = named or [foe for foe in state.foes(actor) if foe.able]
    return likely[0] if len(likely) == 1 and state.revision > 1 else None


def ready(actor: Character, weapons: tuple[str, ...]) -> Step[None]:
    actor.ready = list(weapons)
    yield Happened("readied", actor.name, detail="＋".join(weapons))


def support_items(actor: Character) -> list[Item]:
    return [
        item for item in (*actor.sheet.talents, *actor.sheet.items) if item.carried and "支援" in item.timing
    ]


def support_item(actor: Character, name: str) -> Item:
    for item in support_items(actor):
        if item.name == name:
            return item
    raise UserError("satasupe.not_support", name=name)


def _use(state: State, actor: Character, action: Action) -> Step[None]:
    item = support_item(actor, action.gear[0])
    yield Happened("used_on" if action.target else "used", actor.name, action.target, item.name)
    if item.used_up:
        actor.sheet = actor.sheet.without("talents" if item in actor.sheet.talents else "items", item)
    target = state.characters.get(action.target)
    texts = (yield from effects.ruling(actor, item.name, target)) if item.effects is None else item.effects
    yield from effects.apply(state, texts, actor, target or actor)
