"""The simulator's driver: the real rules, with dice in place of a thread."""

from copy import deepcopy
from random import Random
from typing import Any

from gm_assist.games.dungeon.game import Dungeon
from gm_assist.games.dungeon.players import Player, Style, player
from gm_assist.games.dungeon.rules.facts import Fought
from gm_assist.games.dungeon.rules.state import State
from gm_assist.messages import UserError
from gm_assist.rules.allowance import Allowance, allowance
from gm_assist.rules.engine import CRITICAL, FUMBLE, Choose, Decide, Dice, Lookup, Percent
from gm_assist.simulate.tally import Tally
from gm_assist.thread.game import Game

_QUESTIONS = frozenset((Percent, Lookup, Dice, Choose, Decide))
# Retries that a scenario's effects keep paying for need never end; no thread would sit through these.
MOST_WAITS = 5000


def dungeon(game: Game[Any]) -> Dungeon:
    if not isinstance(game, Dungeon):
        raise UserError("simulate.only_dungeons", title=game.title)
    return game


def play(game: Dungeon, state: State, choose: Player, random: Random, tally: Tally) -> None:
    """Play `state` to its end, counting a wait wherever the live game would post an anchor."""
    classic, doubles = game.play.pace == "classic", game.play.chance == "comma_doubles"
    share: Allowance | None = None
    waits, uniform = 0, random.random
    while not state.ending:
        send, answer = game.step(state).send, None
        while True:
            try:
                item: Any = send(answer)
            except StopIteration:
                break
            kind, answer = type(item), None
            if kind not in _QUESTIONS:
                if kind is Fought:
                    tally.battles[item.enemy, item.won] += 1
            elif kind is Decide:
                share, answer = None, item.suggestion
            elif kind is Choose:
                share, answer = None, choose(state, item, random)
                waits += 1
            else:
                if not (share and share.spend(item)):
                    share = allowance(item, classic)
                    share.spend(item)
                    if (waits := waits + 1) > MOST_WAITS:
                        raise UserError("simulate.endless", title=game.title, most=MOST_WAITS)
                if kind is Percent:
                    answer = int(uniform() * 100) + 1
                    if doubles and (answer % 11 == 0 or answer == FUMBLE):
                        answer = CRITICAL
                elif kind is Lookup:
                    answer = int(uniform() * item.rows)
                else:
                    answer = tuple([int(uniform() * item.sides) + 1 for _ in range(item.count)])
    tally.endings[state.ending, state.area] += 1
    tally.turns[state.ending, state.turn] += 1
    tally.waits[waits] += 1
    tally.sanity[sum([member.sanity for member in state.party])] += 1


def play_runs(game: Dungeon, choose: Player, seed: int, runs: range) -> Tally:
    """Each run has dice of its own, so the result does not depend on how runs are shared out."""
    tally = Tally()
    for run in runs:
        play(game, game.start(), choose, Random(f"{seed}/{run}"), tally)
    return tally


def clear_chance(game: Game[Any], state: State, runs: int, style: Style = "careful") -> float:
    """From the start of the turn that `state` stands at, as a share of 1. Repeatable."""
    game, tally = dungeon(game), Tally()
    choose = player(game.scenario, style)
    for run in range(runs):
        play(game, deepcopy(state), choose, Random(run), tally)
    return tally.clear_rate
