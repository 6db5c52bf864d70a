"""How the clear rate moves with a scenario's numbers."""

from collections.abc import Mapping
from typing import Any

from gm_assist.scenarios import with_settings
from gm_assist.simulate.pool import Job, Simulator
from gm_assist.simulate.tally import Tally

# Every point is played on the same seed, which makes a curve smoother than its intervals suggest.
RUNS_A_POINT = 400
RUNS_A_GUESS = 2000
GUESSES = 7  # enough to halve 0–100 down to one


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
