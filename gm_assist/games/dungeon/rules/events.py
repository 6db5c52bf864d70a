"""Carrying out effects, with the battles, traps and deaths that they bring."""

from collections.abc import Callable
from typing import Any

from gm_assist.games.dungeon.rules import facts, sanity
from gm_assist.games.dungeon.rules.battle import fight
from gm_assist.games.dungeon.rules.checks import check
from gm_assist.games.dungeon.rules.effects import Check, Effects, Event
from gm_assist.games.dungeon.rules.names import ANY, POOLS
from gm_assist.games.dungeon.rules.picks import Written, offered, pick, remember
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.sides import Battle, battle_with
from gm_assist.games.dungeon.rules.stages import fight_in_stages
from gm_assist.games.dungeon.rules.state import Ending, State, line_up, recruit
from gm_assist.rules.engine import CRITICAL, FUMBLE, Decide, Step, ask

EXTREME_BONUS = 10


def apply(scenario: Scenario, state: State, effects: Effects) -> Step[None]:
    if state.ending:
        return
    if effects.text or effects.aa:
        yield facts.Told(effects)
    for key, value in effects.steps:
        if key == "sanity":
            yield from sanity.affect(scenario, state, value, effects.who)
        elif key in ("next_roll", "next_check", "next_battle"):
            setattr(state, key, getattr(state, key) + value)
            yield facts.Foretold(key, value)
        else:
            yield from _EFFECTS[key](scenario, state, value)
        if state.ending:
            return


def end(state: State, ending: Ending) -> Step[None]:
    state.ending = ending
    yield facts.Ended(ending, state.turn)


def extreme(scenario: Scenario, state: State, roll: str, total: int | None) -> Step[None]:
    """The bonus for 01 or the penalty for 00, in a `check` or a `battle`."""
    if total not in (CRITICAL, FUMBLE) or state.ending:
        return
    critical = total == CRITICAL
    key, kind = ("critical", "good") if critical else ("fumble", "bad")
    yield facts.Extreme(critical)
    if effects := getattr(scenario.criticals, f"{roll}_{key}"):
        return (yield from apply(scenario, state, effects))
    bonus = EXTREME_BONUS if critical else -EXTREME_BONUS
    answer = yield from ask(lambda: Decide(key, (bonus, 0, *offered(scenario, state, kind)), bonus))
    if isinstance(answer, Written):
        yield facts.Met("ruling", answer.text)
    elif isinstance(answer, str):
        yield from _event(scenario, state, answer)
    elif answer:
        state.next_check += answer
        yield facts.Foretold("next_check", answer)


def encounter(scenario: Scenario, state: State, battle: Battle) -> Step[bool]:
    """Fight until it is won, fled or fatal. Returns whether it was won."""
    enemy, boss = battle.enemy, battle.boss
    if not battle.typed:
        remember(state, enemy)
    yield facts.Encountered(enemy, boss)
    while True:
        result = yield from (fight_in_stages if battle.staged else fight)(scenario, state, battle)
        if result.won and not battle.typed:
            state.foe_spent.pop(enemy, None)
        yield from extreme(scenario, state, "battle", result.total)
        if result.won:
            if not battle.typed:
                yield from apply(scenario, state, scenario.enemy[enemy].victory)
            return True
        if not state.ending and sanity.is_last_stand(scenario, state):
            yield from end(state, "defeated")
        if state.ending:
            return False
        if (yield from sanity.pay(scenario, state, may_flee=boss)):
            yield facts.Fled(enemy)
            return False
        battle = battle._replace(rematch=True)


def advance(scenario: Scenario, state: State, amount: int) -> Step[None]:
    length = scenario.areas[state.area].length
    state.progress = max(0, state.progress + amount)
    if scenario.rules.excess_progress == "lost":
        state.progress = min(length, state.progress)
    yield facts.Progressed(amount, state.progress, length)


def _clear_area(scenario: Scenario, state: State, _: bool) -> Step[None]:
    length = scenario.areas[state.area].length
    state.progress = max(length, state.progress)
    yield facts.Progressed(None, state.progress, length)


def _join(scenario: Scenario, state: State, name: str) -> Step[None]:
    if not state.member(name):
        state.party.append(recruit(scenario, name))
        state.lineup = line_up(state)
        yield facts.Joined(name, state.party[-1].stats)


def _check(scenario: Scenario, state: State, outcomes: Check) -> Step[None]:
    result = yield from check(scenario, state, "trap" if outcomes.failure.steps else "chance")
    outcome = outcomes.success if result.passed else outcomes.failure
    if not (outcome.steps or outcome.text or outcome.aa):
        yield facts.NothingCame("trap" if result.passed else "chance")
    yield from apply(scenario, state, outcome)
    yield from extreme(scenario, state, "check", result.total)


def _death_trap(scenario: Scenario, state: State, _: bool) -> Step[None]:
    while True:
        result = yield from check(scenario, state, "death_trap")
        yield from extreme(scenario, state, "check", result.total)
        if result.passed or state.ending:
            return
        yield facts.Died()
        if not sanity.sane(state):
            fatal = yield from ask(lambda: Decide("doom", (True, False), True))
            if fatal:
                yield from end(state, "defeated")
            else:
                yield facts.Died(spared=True)
            return
        yield from sanity.pay(scenario, state, may_flee=False)


def _battle(scenario: Scenario, state: State, name: str) -> Step[None]:
    enemy = (yield from pick(scenario, state, "battle")) if name == ANY else name
    if isinstance(enemy, str):
        yield from encounter(scenario, state, battle_with(scenario, enemy))


def _meet(scenario: Scenario, state: State, section: str, name: str) -> Step[None]:
    kind = name if name in POOLS else section
    found = (yield from pick(scenario, state, kind)) if name == ANY or name in POOLS else name
    if found is None:
        return
    entry = scenario.entries[section][found] if isinstance(found, str) else None
    name = found if isinstance(found, str) else found.text
    if section == "item":
        if name in state.items:
            yield facts.NothingCame(kind)
            return
        state.items.append(name)
    elif entry:
        remember(state, name)
    kind = entry.kind if isinstance(entry, Event) else kind
    yield facts.Met(kind, name)
    if entry:
        yield from apply(scenario, state, entry)
    if kind == "good" and not state.ending:
        yield from sanity.calm(state)


def _event(scenario: Scenario, state: State, name: str) -> Step[None]:
    return _meet(scenario, state, "event", name)


_EFFECTS: dict[str, Callable[[Scenario, State, Any], Step[None]]] = {
    "progress": advance,
    "clear_area": _clear_area,
    "calm": lambda scenario, state, _: sanity.calm(state),
    "join": _join,
    "check": _check,
    "death_trap": _death_trap,
    "battle": _battle,
    "npc": lambda scenario, state, name: _meet(scenario, state, "npc", name),
    "item": lambda scenario, state, name: _meet(scenario, state, "item", name),
    "event": _event,
}
