"""Three ways of answering a choice. The GM always takes the suggestion, and so plays the best answer."""

from collections.abc import Callable
from functools import lru_cache
from random import Random
from typing import Literal, TypeAlias

from gm_assist.games.dungeon.rules import sides
from gm_assist.games.dungeon.rules.odds import LINEUP, odds
from gm_assist.games.dungeon.rules.picks import freshest
from gm_assist.games.dungeon.rules.sanity import Payment
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.sides import Battle, Order
from gm_assist.games.dungeon.rules.state import Member, State
from gm_assist.rules.engine import Choose

Style: TypeAlias = Literal["careful", "random", "reckless"]
Player: TypeAlias = Callable[[State, Choose, Random], object]
STYLES: tuple[Style, ...] = ("careful", "random", "reckless")


def player(scenario: Scenario, style: Style) -> Player:
    @lru_cache(maxsize=1024)
    def lineup_against(battle: Battle, roster: tuple[tuple[str, tuple[int, ...]], ...]) -> tuple[str, ...]:
        """Judged for a fresh party, so that one search serves every run and no run depends on another."""
        party = [Member(name, stats, scenario.full_sanity(name)) for name, stats in roster]
        fresh = State(party, tuple([member.name for member in party[:LINEUP]]))
        return sides.best_order(scenario, fresh, battle)[0].lineup

    def careful(state: State, question: Choose, _: Random) -> object:
        """The best line-up and pick; always a retry, paid by whoever it hurts least."""
        if question.key == "vote":
            return freshest(state, tuple(question.options))
        if question.key != "pick":
            return Payment()
        battle, matchup = question.about
        lineup = lineup_against(battle, tuple([(member.name, member.stats) for member in state.party]))
        if lineup != state.lineup:
            matchup = sides.matchup(scenario, state, battle, Order(0, lineup))
        return Order(odds(matchup).best, lineup)

    def at_random(_: State, question: Choose, random: Random) -> object:
        return random.choice(question.options)

    def reckless(state: State, question: Choose, _: Random) -> object:
        """The party's biggest figure whatever the enemy's, every skill at once, and the first option."""
        if question.key != "pick":
            return question.options[0]
        strength = question.about.matchup.party
        return Order(strength.index(max(strength)), skills=tuple(scenario.party_skills))

    players: dict[Style, Player] = {"careful": careful, "random": at_random, "reckless": reckless}
    return players[style]
