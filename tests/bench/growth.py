"""Whether any parser turns quadratic on text that repeats itself, which is where parsers do."""

from functools import partial

from tests.bench.reading import fastest, ratio
from tests.harness.parsers import PARSERS, pumps

EACH, SHORT, LONG = 60, 500, 5000
NOISE = 1  # ms; below it a ratio says nothing


def timed(pumped, rounds):
    short, long = fastest(partial(pumped, SHORT), partial(pumped, LONG), rounds=rounds)
    return long / max(short, NOISE), long, max(short, NOISE)


def measure() -> list[tuple[str, str, str, bool]]:
    cases = [(name, pumped) for name in PARSERS for pumped in pumps(name, EACH)]
    suspects = sorted(cases, key=lambda case: timed(case[1], 1))[-20:]
    _, long, short, name = max((*timed(pumped, 5), name) for name, pumped in suspects)
    work = f"ten times the text, at worst of {len(cases):,} damaged inputs ({name}); quadratic would be 100×"
    return [ratio(work, long, short, "ms", 20)]
