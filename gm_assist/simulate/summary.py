"""A tally as the figures that `simulate` gives. Rates and shares run from 0 to 1."""

from typing import Any

from gm_assist.simulate.parts import Part
from gm_assist.simulate.tally import UNFINISHED, Tally, mean, percentile

ENDINGS = ("cleared", "defeated", "out_of_time", UNFINISHED)
WAITS_PER_EVENING = 15  # two and a half hours, at ten minutes from one anchor to the next


def summarise(part: Part, tally: Tally, waits_per_evening: int = WAITS_PER_EVENING) -> dict[str, Any]:
    runs, waits = tally.runs, mean(tally.waits)
    fought = {name: tally.battles[name, True] + tally.battles[name, False] for name in part.enemies}
    return {
        "runs": runs,
        "clear_rate": tally.clear_rate,
        "interval": list(tally.interval),
        "mean_turns": tally.mean_turns,
        "mean_waits": waits,
        "waits_p90": percentile(tally.waits, 0.9),
        "evenings": waits / waits_per_evening,
        "waits_per_evening": waits_per_evening,
        "mean_sanity_left": mean(tally.sanity),
        "endings": {ending: tally.share(ending) for ending in ENDINGS},
        "areas": [
            {"name": name} | {ending: tally.endings[ending, index] / runs for ending in ENDINGS[1:]}
            for index, name in enumerate(part.places)
        ],
        "enemies": [
            {"name": name, "battles_per_run": count / runs, "win_rate": tally.battles[name, True] / count}
            for name, count in fought.items()
            if count
        ],
    }
