"""The percentile check, and the roll on an event table."""

from typing import NamedTuple

from gm_assist.games.dungeon.rules.effects import ROWS
from gm_assist.games.dungeon.rules.facts import Checked, EventRolled
from gm_assist.games.dungeon.rules.rating import Part
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.state import State
from gm_assist.rules.engine import Lookup, Percent, Step, ask, passes


class EventRoll(NamedTuple):
    """What an event's Lookup is about."""

    search: Checked
    modifiers: tuple[Part, ...]


def labelled(modifiers: dict[str, int]) -> list[Part]:
    return [Part("modifier", amount, label) for label, amount in modifiers.items()] if modifiers else []


def item_skills(scenario: Scenario, state: State) -> list[str]:
    known = scenario.item
    return [skill for name in state.items if name in known for skill in known[name].skills]


def party_skills(scenario: Scenario, state: State) -> list[str]:
    """A side has a skill once, however many hold it."""
    characters = scenario.character
    own = [skill for member in state.party for skill in characters[member.name].skills]
    return list(dict.fromkeys(own + item_skills(scenario, state)))


def check_parts(scenario: Scenario, state: State) -> tuple[Part, ...]:
    rules, area, searching = scenario.rules, scenario.areas[state.area], scenario.search_parts
    parts = [Part("base", rules.check_rate)]
    parts += [searching[name] for name in party_skills(scenario, state) if name in searching]
    if area.check_bonus:
        parts.append(Part("area", area.check_bonus, area.name))
    if state.retries and rules.retry_bonus:
        parts.append(Part("retries", state.retries * rules.retry_bonus))
    if state.next_check:
        parts.append(Part("once", state.next_check))
    return (*parts, *labelled(state.check_modifiers))


def rate_of(parts: tuple[Part, ...]) -> int:
    return max(0, min(100, sum([part.amount for part in parts])))


def check(scenario: Scenario, state: State, key: str) -> Step[Checked]:
    """The question is about the parts of its rate."""
    rate = 0

    def question() -> Percent:
        nonlocal rate
        parts = check_parts(scenario, state)
        rate = rate_of(parts)
        return Percent(key, rate, parts)

    if scenario.rules.roll_sure_checks or 0 < question().rate < 100:
        total = yield from ask(question)
        result = Checked(key, rate, total, passes(total, rate))
    else:
        result = Checked(key, rate, None, rate == 100)
    state.next_check = 0
    yield result
    return result


def conditions(scenario: Scenario, state: State) -> list[int]:
    """The states that count: each once, however many are in it."""
    found = sorted({member.condition for member in state.party if member.condition})
    return found if scenario.rules.states == "add" else found[-1:]


def roll_parts(scenario: Scenario, state: State) -> tuple[Part, ...]:
    parts = [Part("condition", -condition) for condition in conditions(scenario, state)]
    if state.next_roll:
        parts.append(Part("blessing" if state.next_roll > 0 else "curse", state.next_roll))
    return (*parts, *labelled(state.roll_modifiers))


def roll_event(scenario: Scenario, state: State, search: Checked) -> Step[EventRolled]:
    modifiers: tuple[Part, ...] = ()

    def question() -> Lookup:
        nonlocal modifiers
        modifiers = roll_parts(scenario, state)
        return Lookup("event", ROWS, about=EventRoll(search, modifiers))

    roll = yield from ask(question)
    row = roll + sum([part.amount for part in modifiers])
    row = max(0, min(ROWS - 1, row)) if scenario.rules.event_overflow == "clamp" else row % ROWS
    forced, state.forced_row, state.next_roll = state.forced_row, None, 0
    return EventRolled(search.passed, roll, modifiers, row if forced is None else forced, forced is not None)
