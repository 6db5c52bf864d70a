"""How the clear rate moves with a scenario's numbers."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.scenarios import with_settings
from gm_assist.simulate.pool import Job, Simulator
from gm_assist.simulate.tally import Tally

# Every point is played on the same seed, which makes a curve smoother than its intervals suggest.
RUNS_A_POINT = 400
RUNS_A_GUESS = 2000
GUESSES = 7  # enough to halve 0–100 down to one
MOST_AREAS = 8  # as many as a chart has colours


class Point(NamedTuple):
    chart: str  # check_rate, length or sanity
    series: str
    x: int
    settings: dict[str, str]


def sweep(scenario: Scenario) -> list[Point]:
    rules = scenario.rules
    rates = sorted({*range(10, 101, 15), rules.check_rate})
    points = [Point("check_rate", "", rate, {"rules.check_rate": str(rate)}) for rate in rates]
    for index, area in list(enumerate(scenario.areas))[:MOST_AREAS]:
        lengths = sorted({max(1, min(200, round(area.length * scale))) for scale in (0.5, 1, 1.5, 2)})
        points += [Point("length", area.name, n, {f"areas[{index}].length": str(n)}) for n in lengths]
    for sanity in range(max(1, rules.sanity - 2), min(20, rules.sanity + 2) + 1):
        own = {  # a character's own figure moves by as much as the house rule's
            f"party[{index}].sanity": str(max(1, min(20, character.sanity + sanity - rules.sanity)))
            for index, character in enumerate(scenario.party)
            if character.sanity
        }
        points.append(Point("sanity", "", sanity, {"rules.sanity": str(sanity)} | own))
    return points


def at_rate(data: Mapping[str, Any], rate: int) -> dict[str, Any]:
    return with_settings(data, {"rules.check_rate": str(rate)})


def rate_for(simulator: Simulator, job: Job, target: float) -> int:
    """The check rate whose clear rate is nearest the target, taking it that a higher rate never hurts."""
    tried: dict[int, Tally] = {}
    low, high = 0, 100
    while low <= high:
        rate = (low + high) // 2
        (tried[rate],) = simulator.run([Job(at_rate(job.data, rate), min(job.runs, RUNS_A_GUESS), job.style)])
        low, high = (rate + 1, high) if tried[rate].clear_rate < target else (low, rate - 1)
    return min(tried, key=lambda rate: abs(tried[rate].clear_rate - target))
