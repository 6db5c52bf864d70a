"""Romance as a declared action, in any scene; and お願い."""

from gm_assist.games.satasupe.rules import romance
from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.facts import Happened, Terms, terms
from gm_assist.games.satasupe.rules.harm import change_points
from gm_assist.games.satasupe.rules.rolls import roll_temper
from gm_assist.games.satasupe.rules.sheets import Gear
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.messages import UserError
from gm_assist.rules.engine import Step

ANY_TIME = ("告白", "押し倒す", "お願い")
PLANNING_ONLY = ("デート", "別れ", "癒し")
REQUESTS = {"攻撃中止": 2, "異能": -1, "秘密": -2}
FATAL_REQUEST = "命がけ"
TREASURE_PRICE = 8
FREEING_MARGIN = 5
HEALING = 3
_SHELVES = ("weapons", "vehicles", "items")


def check_romance(state: State, actor: Character, action: Action) -> None:
    if action.verb not in (ANY_TIME + PLANNING_ONLY if state.kind == "ロマンス" else ANY_TIME):
        raise UserError("satasupe.not_now", verb=action.verb)
    target = state[action.target]
    if action.verb in romance.NEEDS:
        romance.check_approach(state, actor, target, action.verb)
    elif target.name not in actor.captives:
        raise UserError("satasupe.not_captive", name=target.name)
    elif not target.present or target.dead:
        raise UserError("satasupe.no_such_target", name=target.name)
    elif action.verb == "癒し" and not (romance.lovers(actor, target) and target.able and not target.acted):
        raise UserError("satasupe.no_lover")
    elif action.verb == "お願い":
        _check_request(state, actor, target, action)


def _check_request(state: State, master: Character, captive: Character, action: Action) -> None:
    if not captive.active:
        raise UserError("satasupe.no_such_target", name=captive.name)
    if FATAL_REQUEST in action.requests:
        raise UserError("satasupe.fatal_request")
    if captive.refused_on.get(master.name) == state.day:
        raise UserError("satasupe.refused_today", name=captive.name)
    if captive.sheet.side == "player" and not state.rules.control_of_players:
        raise UserError("satasupe.switched_off")
    for name in action.gear:
        _shelf(captive, name)


def do_romance(state: State, actor: Character, action: Action) -> Step[bool]:
    target = state[action.target]
    if action.verb in romance.NEEDS:
        return (yield from romance.court(state, actor, target, action.verb, action.effort))
    if action.verb == "別れ":
        return (yield from romance.break_up(state, actor, action))
    if action.verb == "お願い":
        return (yield from _request(state, actor, target, action))
    yield from _comfort(state, actor, target)
    return True


def _comfort(state: State, one: Character, other: Character) -> Step[None]:
    """癒し."""
    yield Happened("comforted", one.name, other.name)
    for each in (one, other):
        each.acted = True
        yield from change_points(state, each, "精神点", HEALING)


def request_modifiers(captive: Character, action: Action) -> Terms:
    gifts = [_shelf(captive, name)[1] for name in action.gear]
    return terms(
        ("", 0),
        *((kind, amount * action.requests.count(kind)) for kind, amount in REQUESTS.items()),
        *((gift.name, -(TREASURE_PRICE if gift.treasure else gift.price)) for gift in gifts),
    )[1:]


def _request(state: State, master: Character, captive: Character, action: Action) -> Step[bool]:
    yield Happened("requested", master.name, captive.name)
    master.acted = True
    if captive.sheet.stance.resists:
        value = captive.sheet.temper
        rebellion = yield from roll_temper(captive, "resist", request_modifiers(captive, action))
        if rebellion.result == "律":
            captive.refused_on[master.name] = state.day
            yield Happened("refused", master.name, captive.name)
            if rebellion.total <= value - FREEING_MARGIN:
                yield from romance.release(master, captive)
            return False
        if rebellion.result == "激":
            yield from romance.chance_to_kiss(state, captive)
    captive.master, captive.owes_turn = master.name, captive.acted
    yield Happened("obeys", master.name, captive.name)
    for name in action.gear:
        if any(each.name == name for shelf in _SHELVES for each in getattr(captive.sheet, shelf)):
            yield from _hand_over(captive, master, name)
    return True


def _shelf(owner: Character, name: str) -> tuple[str, Gear]:
    for shelf in _SHELVES:
        for gear in getattr(owner.sheet, shelf):
            if gear.name == name:
                return shelf, gear
    raise UserError("satasupe.not_carried", who=owner.name, name=name)


def _hand_over(giver: Character, taker: Character, name: str) -> Step[None]:
    shelf, gear = _shelf(giver, name)
    giver.sheet = giver.sheet.without(shelf, gear)
    taker.sheet = taker.sheet.but(**{shelf: (*getattr(taker.sheet, shelf), gear)})
    if name in giver.ready:
        giver.ready.remove(name)
    yield Happened("gained", taker.name, detail=name)
