"""What a revision does to the chance of clearing from where the game stands."""

import time
from copy import deepcopy
from random import Random
from typing import Any

from gm_assist.messages import Message, UserError, message
from gm_assist.simulate.driver import play
from gm_assist.simulate.parts import part_of
from gm_assist.simulate.tally import UNFINISHED, Tally
from gm_assist.thread.game import Game

RUNS = 400  # within five points, 19 times in 20
_PATIENCE = 4  # seconds; a slow game is given fewer runs


def outlook(before: tuple[Game[Any], Any], after: tuple[Game[Any], Any]) -> Message:
    """Each is a game and its state. Both play the same runs, so that a difference is the revision's."""
    sides = [(game, state, part_of(game).player("careful"), Tally()) for game, state in (before, after)]
    deadline = time.monotonic() + _PATIENCE
    try:
        for run in range(RUNS):
            for game, state, choose, tally in sides:
                play(game, deepcopy(state), choose, Random(run), tally)
            if time.monotonic() > deadline:
                break
    except UserError as endless:
        return endless.message
    old, new = (_chance(tally) for *_, tally in sides)
    return message("revise.chances", before=old, after=new, runs=run + 1)


def _chance(tally: Tally) -> Message:
    waits = tally.share(UNFINISHED)
    return message("revise.until_unwritten" if waits else "revise.chance", rate=waits + tally.clear_rate)
