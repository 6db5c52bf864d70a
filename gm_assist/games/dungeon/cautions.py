"""What is legal in a dungeon, but probably not what its author meant."""

from collections.abc import Iterator
from functools import cache
from math import ceil, inf
from typing import Protocol

from gm_assist.games.dungeon.rules import sides
from gm_assist.games.dungeon.rules.chains import Node, calls, candidates
from gm_assist.games.dungeon.rules.effects import Effects
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.state import State, line_up, recruit
from gm_assist.messages import Message, message

HOPELESS = 0.05
_SECTIONS = {"battle": "enemies", "npc": "npcs", "item": "items", "event": "events"}


class Trial(Protocol):
    """What the simulator found."""

    @property
    def runs(self) -> int: ...
    @property
    def clear_rate(self) -> float: ...
    @property
    def interval(self) -> tuple[float, float]: ...
    def share(self, ending: str) -> float: ...


def cautions(scenario: Scenario, careful: Trial | None = None) -> list[Message]:
    """`careful` is a tally of careful players, if there is one to go by."""
    found = [*_too_long(scenario), *_unbeatable(scenario)]
    if careful and not found and careful.interval[1] < HOPELESS:
        ending = max(("defeated", "out_of_time"), key=careful.share)
        found.append(message(f"check.mostly_{ending}", rate=careful.clear_rate, runs=careful.runs))
    found += [message("check.unwritten", area=area.name) for area in scenario.areas if area.unwritten]
    return found + list(_unused(scenario))


def _extremes(scenario: Scenario) -> list[Effects]:
    """What 01 and 00 may bring. Where the GM decides, that is any good or bad event."""
    return [
        effects or Effects(event="good" if key.endswith("critical") else "bad")
        for key, effects in scenario.criticals
    ]


def _too_long(scenario: Scenario) -> Iterator[Message]:
    """With the best row of a table in every turn. Criticals are left out: nobody can plan on them."""
    entries = scenario.effects_of

    @cache
    def gain_of(node: Node, area: int) -> float:
        return max(
            (gain(entries[each], area) for each in candidates(node, scenario.pools[area]) if each in entries),
            default=0,
        )

    def gain(effects: Effects, area: int) -> float:
        brought = sum(gain_of(step, area) for step in effects.steps if step[0] in _SECTIONS)
        outcomes = (effects.check.success, effects.check.failure) if effects.check else ()
        checked = max((gain(outcome, area) for outcome in outcomes), default=0)
        return inf if effects.clear_area else max(0, effects.progress) + brought + checked

    turns, head_start, last = 0, 0.0, len(scenario.areas) - 1
    for index, area in enumerate(scenario.areas):
        if area.unwritten:  # it takes a turn at least, and may hand on any amount of progress
            turns, head_start = turns + 1, inf if scenario.rules.excess_progress == "carried" else 0
            continue
        best = max(gain(row, index) for table in scenario.tables[index] for row in table)
        if not best and head_start < area.length:
            yield message("check.no_progress", area=area.name)
            return
        exploring = 0 if head_start >= area.length else max(1, ceil((area.length - head_start) / best))
        turns += exploring + 1 if scenario.rules.fixed_event == "next_turn" else max(1, exploring)
        excess = head_start + max(1, exploring) * best - area.length
        excess += gain_of(("battle", area.boss), index) if area.boss else 0
        head_start = excess if scenario.rules.excess_progress == "carried" else 0
        head_start += gain(area.cleared, min(last, index + 1))
    if turns > scenario.rules.turn_limit:
        yield message("check.too_long", turns=turns, limit=scenario.rules.turn_limit)


def _unbeatable(scenario: Scenario) -> Iterator[Message]:
    """For everyone who may ever join, with every item and skill, after all the retries they can pay for."""
    scenario = scenario.with_rules(auto_skills="always")
    state = State([recruit(scenario, name) for name in scenario.character], (), items=list(scenario.item))
    state.lineup, state.retries = line_up(state), sum(member.sanity for member in state.party)
    for boss in dict.fromkeys(area.boss for area in scenario.areas if area.boss):
        if not sides.best_order(scenario, state, sides.Battle(boss, boss=True))[1]:
            yield message("check.unbeatable", boss=boss, retries=state.retries)


def _unused(scenario: Scenario) -> Iterator[Message]:
    entries, reached = scenario.effects_of, set[Node]()
    for index, area in enumerate(scenario.areas):
        rows = [row for table in scenario.tables[index] for row in table]
        before = [scenario.areas[index - 1].cleared] if index else []
        roots = [*rows, *before, *([area.cleared] if index == len(scenario.areas) - 1 else [])]
        waiting = [node for effects in roots for node in calls(effects)]
        for node in dict.fromkeys(waiting):
            if not (area.unwritten or candidates(node, scenario.pools[index])):
                yield message("check.empty_pool", area=area.name, effect=f'{node[0]} = "{node[1]}"')
        waiting += [node for effects in _extremes(scenario) for node in calls(effects)]
        waiting += [("battle", area.boss)] if area.boss else []
        here = set[Node]()
        while waiting:
            for node in set(candidates(waiting.pop(), scenario.pools[index])) - here:
                here.add(node)
                waiting += calls(entries[node]) if node in entries else ()
        reached |= here
    reached |= {
        ("battle", sub) for key, name in reached if key == "battle" for sub in scenario.enemy[name].subs
    }
    idle = [(_SECTIONS[key], name) for key, name in entries if (key, name) not in reached]
    idle += [
        ("party", each.name) for each in scenario.party if each.reserve and ("join", each.name) not in reached
    ]
    held = {*scenario.party_skills, *(skill for enemy in scenario.enemies for skill in enemy.skills)}
    idle += [("skills", name) for name in scenario.skill if name not in held]
    yield from (message("check.unused", section=section, name=name) for section, name in idle)
