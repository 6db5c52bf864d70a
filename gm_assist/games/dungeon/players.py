"""Four ways of answering a choice. The GM always takes the suggestion, and so plays the best answer."""

from collections.abc import Callable
from functools import lru_cache
from random import Random
from typing import Literal, TypeAlias

from gm_assist.games.dungeon.rules import sides
from gm_assist.games.dungeon.rules.odds import odds
from gm_assist.games.dungeon.rules.picks import freshest
from gm_assist.games.dungeon.rules.rating import LINEUP, SETUP, SIX, boosted
from gm_assist.games.dungeon.rules.sanity import Payment
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.sides import Battle, Order
from gm_assist.games.dungeon.rules.stages import WINDOW_KEYS
from gm_assist.games.dungeon.rules.state import Member, State
from gm_assist.rules.engine import Choose

Style: TypeAlias = Literal["careful", "sensible", "random", "reckless"]
Player: TypeAlias = Callable[[State, Choose, Random], object]
STYLES: tuple[Style, ...] = ("careful", "sensible", "random", "reckless")


def player(scenario: Scenario, style: Style) -> Player:
    @lru_cache(maxsize=1024)
    def lineup_against(battle: Battle, roster: tuple[tuple[str, tuple[int, ...]], ...]) -> tuple[str, ...]:
        """Judged for a fresh party, so that one search serves every run and no run depends on another."""
        party = [Member(name, stats, scenario.full_sanity(name)) for name, stats in roster]
        fresh = State(party, tuple([member.name for member in party[:LINEUP]]))
        return sides.best_order(scenario, fresh, battle)[0].lineup

    def careful(state: State, question: Choose, _: Random) -> object:
        """The best line-up, pick and use of skills; always a retry, paid by whoever it hurts least."""
        if question.key == "vote":
            return freshest(state, tuple(question.options))
        if question.key in WINDOW_KEYS:
            return question.about.advice(scenario, state)
        if question.key not in ("lineup", "pick"):
            return Payment()
        battle, matchup = question.about
        if question.key == "pick" and battle.staged:
            return Order(odds(matchup).best)
        lineup = lineup_against(battle, tuple([(member.name, member.stats) for member in state.party]))
        if question.key == "lineup":
            return lineup
        if lineup != state.lineup:
            matchup = sides.matchup(scenario, state, battle, Order(0, lineup))
        return Order(odds(matchup).best, lineup)

    def sensible(state: State, question: Choose, random: Random) -> object:
        """The stat with the biggest lead, and always a retry. It names no skill, and lets anyone pay."""
        if question.key == "pick":
            battle, matchup = question.about
            shown = tuple([move for move in matchup.moves if battle.staged and move.window == SETUP])
            party, foe = boosted(matchup.party, matchup.foe, shown)
            return Order(max(SIX, key=lambda stat: party[stat] - foe[stat]))
        return (
            question.options[0]
            if question.key in ("defeat", *WINDOW_KEYS)
            else at_random(state, question, random)
        )

    def at_random(state: State, question: Choose, random: Random) -> object:
        return state.lineup if question.key == "lineup" else random.choice(question.options)

    def reckless(state: State, question: Choose, _: Random) -> object:
        """The party's biggest figure whatever the enemy's, every skill at once, and the first option."""
        if question.key == "lineup":
            return state.lineup
        if question.key != "pick":
            return question.options[-1 if question.key in WINDOW_KEYS else 0]
        battle, matchup = question.about
        skills = None if battle.staged else tuple(scenario.party_skills)
        return Order(matchup.party.index(max(matchup.party)), skills=skills)

    players: dict[Style, Player] = {
        "careful": careful,
        "sensible": sensible,
        "random": at_random,
        "reckless": reckless,
    }
    return players[style]
