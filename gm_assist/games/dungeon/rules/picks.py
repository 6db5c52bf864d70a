""" "Any" event, NPC, item or monster: the GM picks one, writes one, or puts it to a vote."""

from enum import Enum
from typing import NamedTuple

from gm_assist.games.dungeon.rules.facts import NothingCame
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.state import State
from gm_assist.rules.engine import Choose, Decide, Step, ask


class Written(NamedTuple):
    """The GM's own invention, which has no effects until the GM amends the state."""

    text: str


class Handover(Enum):
    VOTE = "vote"


def offered(scenario: Scenario, state: State, kind: str) -> tuple[str, ...]:
    pool = scenario.pools[state.area][kind]
    return tuple([name for name in pool if name not in state.items]) if kind == "item" else pool


def freshest(state: State, names: tuple[str, ...]) -> str:
    """One not yet met, which varies with the turn; else the one met longest ago."""
    new = [name for name in names if name not in state.met]
    return new[state.turn % len(new)] if new else min(names, key=state.met.index)


def remember(state: State, name: str) -> None:
    if name in state.met:
        state.met.remove(name)
    state.met.append(name)


def pick(scenario: Scenario, state: State, kind: str) -> Step[str | Written | None]:
    """`kind` is battle, npc, item, good or bad. The question's key is `any_<kind>`."""
    first = offered(scenario, state, kind)
    if not first:
        yield NothingCame(kind)
    if len(first) < 2:
        return first[0] if first else None

    def decision() -> Decide:
        names = offered(scenario, state, kind) or first
        return Decide(f"any_{kind}", names, freshest(state, names), kind)

    answer: str | Written | Handover = yield from ask(decision)
    if not isinstance(answer, Handover):
        return answer
    voted: str = yield from ask(lambda: Choose("vote", decision().options, about=kind))
    return voted
