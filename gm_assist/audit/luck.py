"""Successes against expectation."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from gm_assist.audit.report import AuditedRoll

ENOUGH = 30  # rolls; with fewer, the interval is too wide for anything but gross cheating to leave it
_TAIL = 0.025


class Luck(NamedTuple):
    rolls: int
    successes: int
    expected: float
    low: int  # with `high`, the exact central 95% of fair campaigns at these rates
    high: int


def luck_so_far(rolls: Iterable[AuditedRoll]) -> Iterator[Luck]:
    """Before the first percentile roll, and after each."""
    chances, successes, expected = [1.0], 0, 0.0  # of each number of successes
    yield Luck(0, 0, 0, 0, 0)
    for roll in rolls:
        if roll.total is None or roll.rate is None:
            continue
        chance = min(max(roll.rate, 1), 99) / 100  # 01 always succeeds, and 00 always fails
        chances = [a * (1 - chance) + b * chance for a, b in zip([*chances, 0], [0, *chances], strict=True)]
        successes, expected, up_to = (
            successes + bool(roll.success),
            expected + chance,
            list(accumulate(chances)),
        )
        low, high = (sum(share < bound for share in up_to) for bound in (_TAIL, 1 - _TAIL))
        yield Luck(len(chances) - 1, successes, expected, low, high)
