"""How hard a dungeon is. All of the editor's calls on the simulator are here."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from gm_assist.games.dungeon.game import Dungeon
from gm_assist.games.dungeon.rules import sides
from gm_assist.messages import Message, UserError
from gm_assist.scenarios import build_game
from gm_assist.simulate import tuning
from gm_assist.simulate.pool import Job, Simulator
from gm_assist.simulate.tally import Tally

RUNS = 1000  # within about three points, 19 times in 20
_QUICK_RUNS = 200  # the fewest whose interval can fall below "hopeless" despite a few clears
_PATIENCE = 4  # seconds; a very long dungeon is given fewer runs
_NEAR = 0.05
_FATAL = (
    *("check.too_long", "check.no_progress", "check.unbeatable"),
    *("check.mostly_out_of_time", "check.mostly_defeated"),
)


@dataclass(frozen=True, slots=True)
class Balance:
    tally: Tally | None  # of careful players; None if a run would not end
    bosses: dict[str, float]  # the odds, from 0 to 100, for the party as it sets out
    warnings: list[Message]


def figures(data: Mapping[str, Any]) -> str:
    """All that the balance depends on, so that writing prose does not start the simulator again."""

    def bare(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: bare(each) for key, each in value.items() if key not in ("text", "aa")}
        return [bare(each) for each in value] if isinstance(value, list) else value

    return json.dumps(bare(dict(data)))


@lru_cache(maxsize=32)
def balance(of_figures: str, runs: int) -> Balance:
    """Of a dungeon with no faults."""
    from gm_assist.games.dungeon.cautions import cautions
    from gm_assist.games.dungeon.players import player
    from gm_assist.simulate.driver import play_runs

    game = Dungeon(json.loads(of_figures))
    scenario, tally, deadline = game.scenario, Tally(), time.monotonic() + _PATIENCE
    bosses = {
        boss: sides.best_order(scenario, game.start(), sides.Battle(boss, True, False, (*scenario.skill,)))[1]
        for boss in dict.fromkeys(area.boss for area in scenario.areas if area.boss)
    }
    careful = player(scenario, "careful")
    try:
        while not tally.runs or (tally.runs < runs and time.monotonic() < deadline):
            tally.add(play_runs(game, careful, 0, range(tally.runs, min(runs, tally.runs + 10))))
    except UserError as endless:
        return Balance(None, bosses, [endless.message, *cautions(scenario)])
    is_whole = not any(area.unwritten for area in scenario.areas)  # or no run could clear it
    return Balance(tally, bosses, cautions(scenario, tally if is_whole else None))


def unwinnable(scenario: Mapping[str, Any]) -> Message | None:
    """Why a dungeon can hardly be won, if so. None for any other game."""
    if not isinstance(build_game(scenario, str(scenario.get("title"))), Dungeon):
        return None
    warnings = balance(figures(scenario), _QUICK_RUNS).warnings
    return next((warning for warning in warnings if warning.key in _FATAL), None)


def check_rate_for(data: Mapping[str, Any], target: int) -> int:
    """As `simulate --target` finds it."""
    with Simulator(0) as simulator:
        rate = tuning.rate_for(simulator, Job(data, tuning.RUNS_A_GUESS), target / 100)
    tally = balance(figures(tuning.at_rate(data, rate)), RUNS).tally
    if tally and abs(tally.clear_rate - target / 100) > _NEAR:
        low, high = tally.interval
        if not low <= target / 100 <= high:
            raise UserError("editor.out_of_reach", target=target, check_rate=rate, rate=tally.clear_rate)
    return rate
