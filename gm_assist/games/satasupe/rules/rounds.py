"""What a 血戦 and a ケチャップ share: the start of a round, and the GM's orders."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gm_assist.games.satasupe.rules.actions import DEFAULT, Action, Later, ask_first
from gm_assist.games.satasupe.rules.facts import Happened
from gm_assist.games.satasupe.rules.staging import refresh
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.tables import ARRIVALS, RollOn
from gm_assist.rules.engine import Decide, Step

CARRY_ON = "続行"
ORDERS_AT_ONCE = 3  # more would not fit on a line of a post


@dataclass(frozen=True, slots=True)
class Orders:
    actions: Sequence[tuple[str, Action]]


@dataclass(frozen=True, slots=True)
class Ending:
    won: bool  # by the players


def begin_round(state: State) -> Step[None]:
    state.round += 1
    yield Happened("round", number=state.round)
    for each in state.cast():
        refresh(each)
    for name in state.scene.latecomers if state.scene else ():
        if not state[name].footing.took_part and state[name].able:
            yield RollOn(ARRIVALS, name)


def time_is_up(state: State) -> bool:
    """Asked at the end of a round."""
    return state.scene is not None and 0 < state.scene.rounds <= state.round


def ask_orders(waiting: list[Character], usual: Callable[[Character], Action]) -> Step[Orders | Ending]:
    names = tuple(each.name for each in waiting)
    orders = Orders(Later(lambda: [(each.name, usual(each)) for each in waiting]))
    options = (orders, Orders(tuple((name, Action(DEFAULT)) for name in names)), Ending(True), Ending(False))
    answer: Orders | Ending = yield from ask_first(Decide("orders", options, orders, names))
    return answer


def offer_end(ending: Ending) -> Decide:
    return Decide("ending", (ending, Ending(not ending.won), CARRY_ON), ending)
