"""One battle, from set-up to the roll.

Every order is given before the third stat is rolled, so that one reply settles both it and the roll.
Skills then fire in their windows by themselves, the GM's side first.
"""

from itertools import combinations
from typing import NamedTuple

from gm_assist.rules.dungeon import sides
from gm_assist.rules.dungeon.facts import Compared, Fought, LinedUp, SkillUsed
from gm_assist.rules.dungeon.odds import (
    SIX,
    Assessment,
    Matchup,
    Move,
    Part,
    assess,
    forcing,
    odds,
    remaining,
)
from gm_assist.rules.dungeon.scenario import Scenario
from gm_assist.rules.dungeon.sides import Battle, Order, Standoff
from gm_assist.rules.dungeon.state import State, line_up
from gm_assist.rules.engine import Choose, Decide, Lookup, Percent, Step, ask, passes

PICKS = tuple(Order(stat) for stat in SIX)
RULINGS = (0, 10, 20, -10, -20)


class Answering(NamedTuple):
    """What the GM's pick is about. `chances` are the party's, by the GM's answer."""

    standoff: Standoff
    pick: int
    chances: dict[int, float]


def fight(scenario: Scenario, state: State, battle: Battle) -> Step[Fought]:
    battle = battle._replace(foe_skills=(yield from _foe_orders(scenario, state, battle)))
    order: Order = yield from ask(
        lambda: Choose(
            "pick", PICKS, about=Standoff(battle, sides.matchup(scenario, state, battle, PICKS[0]))
        )
    )
    if (lineup := line_up(state, order.lineup)) != state.lineup:
        state.lineup = lineup
        yield LinedUp(lineup, sides.party_strength(scenario, state, lineup))
    order = Order(order.stat, skills=order.skills)
    rulings: tuple[Part, ...] = ()
    # Each question rebuilds it, so after an answer it is the one that the question was put on.
    matchup = sides.matchup(scenario, state, battle, order)

    def afresh() -> Matchup:
        nonlocal matchup
        matchup = sides.matchup(scenario, state, battle, order, rulings)
        return matchup

    def answering() -> Decide:
        standoff = Standoff(battle, afresh())
        found = odds(matchup)
        chances = found.by_answer[order.stat]
        return Decide(
            "answer", tuple(chances), found.answers[order.stat], Answering(standoff, order.stat, chances)
        )

    def third_stat() -> Lookup:
        afresh()
        rows = tuple([assess(matchup, (order.stat, answer, third)) for third in thirds])
        return Lookup("third", len(rows), tuple([row.rate for row in rows]), rows)

    for move in matchup.moves:
        if move.effect == "text" and (amount := (yield from _ruling(move))):
            rulings += (Part("skill", amount, move.name),)
    answer: int = yield from ask(answering)
    if (forced := forcing(matchup, order.stat, answer)) and forced.stat is not None:
        third = forced.stat
    else:
        thirds = remaining(order.stat, answer)
        third = thirds[(yield from ask(third_stat))]
    stats = (order.stat, answer, third)
    assessment = assess(matchup, stats)
    # Spent only after the roll: spending now would change the rate if the question were put afresh.
    fired = sorted([*assessment.fired, forced] if forced else assessment.fired)
    for move in fired:
        yield _used(scenario, state, battle, move)
    yield Compared(assessment)

    def roll() -> Percent:
        nonlocal assessment
        assessment = assess(afresh(), stats)
        return Percent("battle", assessment.rate, assessment)

    total, won = None, assessment.rate == 100
    while 0 < assessment.rate < 100:
        total = yield from ask(roll)
        won = passes(total, assessment.rate)
        if not (reroll := _reroll(assessment, won, fired)):
            break
        fired.append(reroll)
        total, won = None, assessment.rate == 100
        yield _used(scenario, state, battle, reroll)
    _spend(state, battle, fired)
    state.next_battle = 0
    result = Fought(battle.enemy, assessment.rate, total, won)
    yield result
    return result


def _foe_orders(scenario: Scenario, state: State, battle: Battle) -> Step[tuple[str, ...]]:
    def question() -> Decide:
        ready = sides.limited(sides.foe_moves(scenario, state, battle))
        sizes = range(len(ready) + 1) if len(ready) <= 3 else (0, 1, len(ready))
        return Decide("foe_skills", [o for size in sizes for o in combinations(ready, size)], ready, battle)

    if not sides.limited(sides.foe_moves(scenario, state, battle)):
        return ()
    orders: tuple[str, ...] = yield from ask(question)
    return orders


def _ruling(move: Move) -> Step[int]:
    """What a skill that is only text does to the party's rate."""
    amount: int = yield from ask(lambda: Decide("ruling", RULINGS, 10 if move.ours else -10, move))
    return amount


def _reroll(assessment: Assessment, won: bool, fired: list[Move]) -> Move | None:
    return next((move for move in assessment.rerolls if move.ours != won and move not in fired), None)


def _used(scenario: Scenario, state: State, battle: Battle, move: Move) -> SkillUsed:
    spent = state.spent if move.ours else state.foe_spent.get(battle.enemy, {})
    uses = scenario.skill[move.name].uses
    return SkillUsed(move, uses - spent.get(move.name, 0) - 1 if uses else None)


def _spend(state: State, battle: Battle, moves: list[Move]) -> None:
    for move in moves:
        if move.limited:
            spent = state.spent if move.ours else state.foe_spent.setdefault(battle.enemy, {})
            spent[move.name] = spent.get(move.name, 0) + 1
