"""The simulator's driver: the real rules, with dice in place of a thread."""

from copy import deepcopy
from random import Random
from typing import Any

from gm_assist.games.dungeon.game import Dungeon
from gm_assist.games.dungeon.players import Style
from gm_assist.messages import UserError
from gm_assist.rules.allowance import Allowance, allowance
from gm_assist.rules.engine import CRITICAL, FUMBLE, Choose, Decide, Dice, Lookup, Percent
from gm_assist.simulate.parts import Player, key_of, part_of
from gm_assist.simulate.tally import UNFINISHED, Tally
from gm_assist.thread.game import Game

_QUESTIONS = frozenset((Percent, Lookup, Dice, Choose, Decide))
# Retries that effects keep paying for need never end, nor need scenes in a circle.
MOST_WAITS = 5000


def dungeon(game: Game[Any]) -> Dungeon:
    if not isinstance(game, Dungeon):
        raise UserError("simulate.only_dungeons", title=game.title)
    return game


def play(game: Game[Any], state: Any, choose: Player, random: Random, tally: Tally) -> None:
    """Play `state` as far as it goes, counting a wait wherever the live game would post an anchor."""
    classic, doubles = game.play.pace == "classic", game.play.chance == "comma_doubles"
    part, uniform = part_of(game), random.random
    share: Allowance | None = None
    waits = decisions = 0
    while not (game.outcome(state) or game.is_idle(state)):
        send, answer = game.step(state).send, None
        while True:
            try:
                item: Any = send(answer)
            except StopIteration:
                break
            kind, answer = type(item), None
            if kind not in _QUESTIONS:
                if kind is part.battle_fact and (battle := part.battle(state, item)):
                    tally.battles[battle] += 1
                continue
            if kind is Decide:
                share, answer = None, item.suggestion
                decisions += 1
            elif kind is Choose:
                share, answer = allowance(item, classic) if item.seeds else None, choose(state, item, random)
                waits += 1
            else:
                if not (share and share.spend(item)):
                    share = allowance(item, classic)
                    share.spend(item)
                    waits += 1
                if kind is Percent:
                    answer = int(uniform() * 100) + 1
                    if doubles and (answer % 11 == 0 or answer == FUMBLE):
                        answer = CRITICAL
                elif kind is Lookup:
                    answer = int(uniform() * item.rows)
                else:
                    answer = tuple([int(uniform() * item.sides) + 1 for _ in range(item.count)])
            if waits > MOST_WAITS or decisions > waits + MOST_WAITS:
                raise UserError(key_of(part, "endless"), title=game.title, most=MOST_WAITS)
    ending = part.ending(state) if game.outcome(state) else UNFINISHED
    tally.endings[ending, part.place(state)] += 1
    tally.turns[ending, game.turn(state)] += 1
    tally.waits[waits] += 1
    tally.sanity[part.sanity(state)] += 1


def play_runs(game: Game[Any], choose: Player, seed: int, runs: range) -> Tally:
    """Each run has dice of its own, so the result does not depend on how runs are shared out."""
    tally = Tally()
    for run in runs:
        play(game, game.start(), choose, Random(f"{seed}/{run}"), tally)
    return tally


def clear_chance(game: Game[Any], state: Any, runs: int, style: Style = "careful") -> float:
    """From the start of the step that `state` stands at, as a share of 1. Repeatable."""
    choose, tally = part_of(game).player(style), Tally()
    for run in range(runs):
        play(game, deepcopy(state), choose, Random(run), tally)
    return tally.clear_rate
