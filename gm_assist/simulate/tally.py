"""What many runs add up to. Only counts are kept, so its size does not depend on their number."""

from collections import Counter
from dataclasses import dataclass, field, fields
from math import sqrt

UNFINISHED = "unfinished"  # the ending of a run that came to wait for the GM
_Z = 1.96


@dataclass(slots=True)
class Tally:
    endings: Counter[tuple[str, int]] = field(default_factory=Counter)  # by ending and place
    turns: Counter[tuple[str, int]] = field(default_factory=Counter)  # by ending and last turn
    waits: Counter[int] = field(default_factory=Counter)
    sanity: Counter[int] = field(default_factory=Counter)  # by the party's points left at the end
    battles: Counter[tuple[str, bool]] = field(default_factory=Counter)  # by enemy and whether it was won

    def add(self, other: "Tally") -> None:
        for each in fields(self):
            getattr(self, each.name).update(getattr(other, each.name))

    @property
    def runs(self) -> int:
        return self.waits.total()

    def share(self, ending: str) -> float:
        return sum(count for (how, _), count in self.endings.items() if how == ending) / self.runs

    @property
    def clear_rate(self) -> float:
        return self.share("cleared")

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest at 0 and 1."""
        rate, runs = self.clear_rate, self.runs
        centre, scale = rate + _Z**2 / (2 * runs), 1 + _Z**2 / runs
        spread = _Z * sqrt(rate * (1 - rate) / runs + _Z**2 / (4 * runs**2))
        return max(0.0, min(rate, (centre - spread) / scale)), min(1.0, max(rate, (centre + spread) / scale))

    @property
    def mean_turns(self) -> float:
        return sum(turn * count for (_, turn), count in self.turns.items()) / self.runs


def mean(counts: Counter[int]) -> float:
    return sum(value * count for value, count in counts.items()) / counts.total()


def percentile(counts: Counter[int], share: float) -> int:
    remaining = share * counts.total()
    for value in sorted(counts):
        if (remaining := remaining - counts[value]) <= 0:
            break
    return value
