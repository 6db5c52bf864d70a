"""One battle, from set-up to the roll, in two replies. `stages` has the longer way.

Every order is given before the third stat is rolled, so that one reply settles both it and the roll.
Skills then fire in their windows by themselves, the GM's side first.
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import combinations, count
from typing import Any, NamedTuple

from gm_assist.games.dungeon.rules import sides
from gm_assist.games.dungeon.rules.facts import Compared, Fought, LinedUp, SkillsUsed
from gm_assist.games.dungeon.rules.odds import odds
from gm_assist.games.dungeon.rules.rating import SIX, Move, Part, assess, forcing, remaining
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.sides import Battle, Order, Standoff
from gm_assist.games.dungeon.rules.state import State, line_up
from gm_assist.rules.engine import Choose, Decide, Lookup, Percent, Question, Step, ask, passes

PICKS = tuple(Order(stat) for stat in SIX)
RULINGS = (0, 10, 20, -10, -20)


class Answering(NamedTuple):
    """What the GM's pick is about. `chances` are the party's, by the GM's answer."""

    standoff: Standoff
    pick: int
    chances: dict[int, float]


def fight(scenario: Scenario, state: State, battle: Battle) -> Step[Fought]:
    battle = battle._replace(foe_skills=(yield from _foe_orders(scenario, state, battle)))
    bout = Bout(scenario, state, battle)
    pick = yield from bout.players_pick()
    yield from bout.rule_on(bout.matchup.moves)
    answer = yield from bout.gm_picks(pick)
    stats = pick, answer, (yield from bout.third_stat(pick, answer))
    assessment = assess(bout.matchup, stats)
    bout.fired += assessment.fired
    if bout.fired:
        yield bout.used(sorted(bout.fired))
    yield Compared(assessment)
    return (yield from bout.roll(stats))


def _foe_orders(scenario: Scenario, state: State, battle: Battle) -> Step[tuple[str, ...]]:
    def question() -> Decide:
        ready = sides.limited(sides.foe_moves(scenario, state, battle))
        sizes = range(len(ready) + 1) if len(ready) <= 3 else (0, 1, len(ready))
        return Decide("foe_skills", [o for size in sizes for o in combinations(ready, size)], ready, battle)

    if not sides.limited(sides.foe_moves(scenario, state, battle)):
        return ()
    orders: tuple[str, ...] = yield from ask(question)
    return orders


class Bout:
    """The parts of a battle that are the same in both ways of fighting it."""

    def __init__(self, scenario: Scenario, state: State, battle: Battle) -> None:
        self.scenario, self.state, self.battle = scenario, state, battle
        self.order = PICKS[0]
        self.rulings: tuple[Part, ...] = ()
        self.fired: list[Move] = []
        self.muster()

    def muster(self) -> None:
        self.matchup = sides.matchup(self.scenario, self.state, self.battle, self.order, self.rulings)

    def ask(self, build: Callable[[], Question]) -> Step[Any]:
        """Mustering is most of a battle's work, and only a question put again can follow an amendment."""
        times = count()

        def afresh() -> Question:
            if next(times):
                self.muster()
            return build()

        return ask(afresh)

    def players_pick(self) -> Step[int]:
        order: Order = yield from self.ask(lambda: Choose("pick", PICKS, about=self.standoff))
        self.order = Order(order.stat, skills=order.skills)
        if order.skills is not None:
            self.muster()
        yield from self.line_up(order.lineup)
        return order.stat

    def line_up(self, wanted: tuple[str, ...]) -> Step[None]:
        if wanted and (lineup := line_up(self.state, wanted)) != self.state.lineup:
            self.state.lineup = lineup
            self.muster()
            yield LinedUp(lineup, self.matchup.party)

    @property
    def standoff(self) -> Standoff:
        return Standoff(self.battle, self.matchup)

    def rule_on(self, moves: Iterable[Move]) -> Step[None]:
        """What each skill that is only text does to the party's rate."""
        for move in moves:
            if move.effect == "text":
                amount = yield from self.ask(
                    partial(Decide, "ruling", RULINGS, 10 if move.ours else -10, move)
                )
                self.rulings += (Part("skill", amount, move.name),)
                self.muster()

    def gm_picks(self, pick: int) -> Step[int]:
        def question() -> Decide:
            found = odds(self.matchup)
            chances = found.by_answer[pick]
            return Decide(
                "answer", tuple(chances), found.answers[pick], Answering(self.standoff, pick, chances)
            )

        answer: int = yield from self.ask(question)
        return answer

    def third_stat(self, pick: int, answer: int) -> Step[int]:
        def question() -> Lookup:
            rows = tuple([assess(self.matchup, (pick, answer, third)) for third in thirds])
            rates = [row.rate for row in rows] if all(self.is_final(row.stats) for row in rows) else []
            return Lookup("third", len(rows), tuple(rates), rows)

        if (forced := forcing(self.matchup, pick, answer)) and forced.stat is not None:
            self.fired.append(forced)
            return forced.stat
        thirds = remaining(pick, answer)
        row: int = yield from self.ask(question)
        return thirds[row]

    def is_final(self, stats: tuple[int, ...]) -> bool:
        """Whether nobody will have a say between this third stat and the roll."""
        return True

    def roll(self, stats: tuple[int, ...]) -> Step[Fought]:
        assessment = assess(self.matchup, stats)

        def question() -> Percent:
            nonlocal assessment
            assessment = assess(self.matchup, stats)
            return Percent("battle", assessment.rate, assessment)

        total, won = None, assessment.rate == 100
        rolling = 0 < assessment.rate < 100
        while rolling:
            total = yield from self.ask(question)
            won = passes(total, assessment.rate)
            rerolls = [move for move in assessment.rerolls if move.ours != won and move not in self.fired]
            if rolling := bool(rerolls):
                self.fired.append(rerolls[0])
                yield self.used(rerolls[:1])
        self.spend()
        result = Fought(self.battle.enemy, assessment.rate, total, won)
        yield result
        return result

    def used(self, moves: list[Move]) -> SkillsUsed:
        ours, theirs = self.state.spent, self.state.foe_spent.get(self.battle.enemy, {})
        left = [m.uses - (ours if m.ours else theirs).get(m.name, 0) - 1 if m.uses else None for m in moves]
        return SkillsUsed(tuple(moves), tuple(left))

    def spend(self) -> None:
        """Only after the roll: a skill spent sooner would drop out of a question that is put again."""
        state = self.state
        state.next_battle = 0
        for move in self.fired:
            if move.uses:
                spent = state.spent if move.ours else state.foe_spent.setdefault(self.battle.enemy, {})
                spent[move.name] = spent.get(move.name, 0) + 1
