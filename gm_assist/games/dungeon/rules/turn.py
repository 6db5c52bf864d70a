"""One turn, in the rulebook's order."""

from gm_assist.games.dungeon.rules import sanity
from gm_assist.games.dungeon.rules.checks import check, roll_event
from gm_assist.games.dungeon.rules.events import advance, apply, encounter, end, extreme
from gm_assist.games.dungeon.rules.facts import AreaCleared
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.sides import battle_with
from gm_assist.games.dungeon.rules.state import State
from gm_assist.rules.engine import Step


def play_turn(scenario: Scenario, state: State) -> Step[None]:
    same_turn = scenario.rules.fixed_event == "same_turn"
    exploring = same_turn or not is_through(scenario, state)
    if exploring:
        yield from explore(scenario, state)
    if (same_turn or not exploring) and is_through(scenario, state) and not state.ending:
        yield from fixed_event(scenario, state)
    if state.ending:
        return
    if state.turn >= scenario.rules.turn_limit:
        yield from end(state, "out_of_time")
    else:
        state.turn += 1


def is_through(scenario: Scenario, state: State) -> bool:
    return state.progress >= scenario.areas[state.area].length


def explore(scenario: Scenario, state: State) -> Step[None]:
    """攻略フェイズ, then イベントフェイズ."""
    search = yield from check(scenario, state, "search")
    rolled = yield from roll_event(scenario, state, search)
    state.just_arrived = False
    yield rolled
    yield from apply(scenario, state, scenario.tables[state.area][search.passed][rolled.row])
    # Last, so that a GM's ruling on it never stands between the check and the table's roll.
    yield from extreme(scenario, state, "check", search.total)


def fixed_event(scenario: Scenario, state: State) -> Step[None]:
    """固定イベントフェイズ."""
    rules, boss = scenario.rules, scenario.areas[state.area].boss
    won = not boss or (yield from encounter(scenario, state, battle_with(scenario, boss, boss=True)))
    if not won or state.ending:
        return
    area, last = scenario.areas[state.area], state.area == len(scenario.areas) - 1
    skills_back = rules.skills_return == "area" and bool(state.spent) and not last
    retries_lost = rules.retry_lasts == "area" and bool(state.retries) and not last
    yield AreaCleared(area.name, skills_back, retries_lost)
    if skills_back:
        state.spent.clear()
    if retries_lost:
        state.retries = 0
    excess = 0
    if not last:
        yield from sanity.calm(state)
        excess = state.progress - area.length
        state.area, state.progress, state.just_arrived = state.area + 1, 0, True
    if excess > 0:
        yield from advance(scenario, state, excess)
    yield from apply(scenario, state, area.cleared)
    if last and not state.ending:
        yield from end(state, "cleared")
