"""What fairness costs a reader. Run with -s for the figures."""

import re
from statistics import mean, median

import pytest

from gm_assist.scenarios import read_scenario

RANDOM = re.compile(r"[A-Za-z0-9+/.=]{12,}")


def prose(data):
    """Every line of text or AA that the scenario's author wrote."""
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        if isinstance(value, dict | list):
            yield from prose(value)
        elif isinstance(value, str) and (len(value) > 8 or key == "text"):
            yield from filter(str.strip, value.split("\n"))


def weigh(table, scenario):
    """The mean of a GM post's random characters, and the median of its bytes besides the prose."""
    table.finish()
    written = sorted(prose(read_scenario(scenario)), key=len, reverse=True)
    bodies = [post.body for thread in table.threads() for post in thread.posts if post.trip]
    bare = [re.sub("|".join(map(re.escape, written)), "", body) for body in bodies]
    random = mean(sum(map(len, RANDOM.findall(body))) for body in bodies)
    size = median(len(body.encode("cp932", "replace")) for body in bare)
    print(f"{scenario}: {len(bodies)} posts, {random:.0f} random characters, {size:.0f} bytes")
    return random, size


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_castle_reads_like_a_game(sit, seed):
    random, size = weigh(sit("shitaraba", seed, "castle"), "castle")
    assert random <= 45
    assert size <= 260


def test_satasupe_shows_as_little_of_the_record(sit):
    assert weigh(sit("shitaraba", 1, "satasupe"), "satasupe")[0] <= 45
