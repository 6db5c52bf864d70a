"""Whether an action is legal, in whatever scene is open."""

from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.auction import check_order
from gm_assist.games.satasupe.rules.courtship import check_free_action
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.turns import check_turn


def check_action(state: State, actor: Character, action: Action) -> None:
    if state.kind == "血戦":
        check_turn(state, actor, action)
    elif state.bidding:
        check_order(state, actor, action)
    else:
        check_free_action(state, actor, action)
