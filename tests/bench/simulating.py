"""Castle campaigns through the real rules: their speed on two workers, and their memory."""

import os
import time
import tracemalloc

from gm_assist.scenarios import read_scenario
from gm_assist.simulate.pool import Job, Simulator

RUNS, ALONE = 10_000, 2000
TARGET_SECONDS = 12  # "about 10 s"
FEW, MANY = 500, 5000


def timed(data, runs, workers):
    """Wall time, and the CPU time of this process and its workers (which Windows does not report)."""
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    with Simulator(0, workers) as simulator:
        simulator.run([Job(data, runs)])
    return time.perf_counter() - wall, sum(os.times()[:4]) - cpu


def peak_bytes(data, runs):
    tracemalloc.start()
    Simulator(0, workers=1).run([Job(data, runs)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measure() -> list[tuple[str, str, str, bool]]:
    castle, tutorial = read_scenario("castle"), read_scenario("tutorial")
    wall, cpu = timed(castle, RUNS, 2)
    alone = timed(castle, ALONE, 1)[0] * RUNS / ALONE
    timed(tutorial, MANY, 1)  # fills the odds caches, which have a fixed size
    few, many = peak_bytes(tutorial, FEW), peak_bytes(tutorial, MANY)
    return [
        (
            f"{RUNS:,} castle campaigns on two workers",
            f"{wall:.1f} s ({cpu:.1f} s of CPU); one worker {alone:.1f} s, from {ALONE:,} runs",
            f"about 10 s (at most {TARGET_SECONDS})",
            wall <= TARGET_SECONDS,
        ),
        (
            f"Peak allocation of {MANY:,} simulated campaigns",
            f"{many / 1000:.0f} kB; {FEW:,} campaigns {few / 1000:.0f} kB",
            "no growth (under 1.5 times)",
            many < 1.5 * few,
        ),
    ]
