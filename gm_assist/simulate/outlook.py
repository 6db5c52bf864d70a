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
_PATIENCE = 2  # seconds for each scenario; a slow game is given fewer runs


def outlook(game: Game[Any], state: Any) -> Message:
    """Run n has the same dice under any scenario, so that a difference is the revision's."""
    tally, deadline = Tally(), time.monotonic() + _PATIENCE
    try:
        choose = part_of(game).player("careful")
        while not tally.runs or (tally.runs < RUNS and time.monotonic() < deadline):
            play(game, deepcopy(state), choose, Random(tally.runs), tally)
    except UserError as error:
        return error.message
    if waits := tally.share(UNFINISHED):
        return message("revise.until_unwritten", rate=waits + tally.clear_rate, runs=tally.runs)
    return message("revise.chance", rate=tally.clear_rate, runs=tally.runs)
