"""One character's action outside a fight: a ロマンス scene, or a romance between a chase's rounds."""

from gm_assist.games.satasupe.rules.actions import NOTHING, Action, ask_first
from gm_assist.games.satasupe.rules.arms import check_held
from gm_assist.games.satasupe.rules.bonds import check_romance, do_romance
from gm_assist.games.satasupe.rules.facts import Happened
from gm_assist.games.satasupe.rules.rolls import check_effort
from gm_assist.games.satasupe.rules.staging import close_scene
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.turns import adopt_stance, ready
from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Decide, Step

LISTED = 6
# 押し倒す can be written, but is never put forward.
_OFFERED = ("癒し", "デート", "告白", "お願い", "別れ")


def check_free_action(state: State, actor: Character, action: Action) -> None:
    check_effort(actor, action.effort)
    if action.move or action.mount or action.driver:
        raise UserError("satasupe.not_now", verb=action.move or "乗り降り")
    if action.verb == "準備" and state.kind == "ロマンス":
        check_held(actor, action.gear)
    elif action.verb != NOTHING:
        check_romance(state, actor, action)


def free_actions(state: State, actor: Character) -> list[Action]:
    legal = []
    for action in (Action(verb, target=each.name) for verb in _OFFERED for each in state.cast()):
        try:
            check_free_action(state, actor, action)
        except UserError:
            continue
        legal.append(action)
    return [*legal[:LISTED], Action()]


def free_action(state: State, actor: Character) -> Step[bool]:
    """Whether it came off. Readying weapons is a free declaration, after which the actor is asked again."""
    while actor.active and not actor.acted and len(options := free_actions(state, actor)) > 1:
        if state.played(actor):
            action = yield from ask_first(Choose("romance", options, True, actor.name))
        else:
            action = yield from ask_first(Decide("romance", options, options[0], actor.name))
        yield from adopt_stance(actor, action)
        if action.verb == NOTHING:
            break
        if action.verb != "準備":
            return (yield from do_romance(state, actor, action))
        yield from ready(actor, action.gear)
    yield Happened("has_acted" if actor.acted else "idled", actor.name)
    return False


def romance_scene(state: State) -> Step[None]:
    """Only the actor spends the turn: whether the other does depends on the approach."""
    actor = state[state.scene.cast[0]] if state.scene else None
    won = actor is not None and (yield from free_action(state, actor))
    for each in state.cast():
        each.footing.took_part = each is actor
    close_scene(state, won)
