from collections import deque
from copy import deepcopy
from fractions import Fraction
from functools import cache

import pytest

from gm_assist.games.dungeon.players import player
from gm_assist.scenarios import build_game, read_scenario
from gm_assist.simulate import clear_chance, pool
from gm_assist.simulate.driver import play
from gm_assist.simulate.pool import Job, Simulator
from gm_assist.simulate.tally import Tally, mean
from tests.games.dungeon.rules.script import fighter, scenario, table

HARMLESS = {f"{roll}_{how}": {"text": "！"} for roll in ("check", "battle") for how in ("critical", "fumble")}


def simulated(data, runs, style="careful", seed=0):
    return Simulator(seed, workers=1).run([Job(data, runs, style)])[0]


def test_the_simulated_rate_agrees_with_the_exact_one():
    data = scenario(
        rules={"turn_limit": 4, "check_rate": 60, "sanity": 1},
        party=[fighter("アン", 40)],
        areas=[{"name": "門", "length": 3, "boss": "鬼"}],
        success=[{"roll": "0-4", "progress": 1}, {"roll": "5-9", "progress": 2}],
        happenings=[{"roll": "0-2", "sanity": -1}, {"roll": "3-9"}],
        criticals=HARMLESS,
    )

    @cache
    def exact(turns, progress, sane):
        if progress >= 3:  # an even boss, and one retry at +10 for whoever can pay
            return Fraction(1, 2) + sane * Fraction(1, 2) * Fraction(6, 10)
        if not turns:
            return 0
        rows = [roll if sane else max(0, roll - 1) for roll in range(10)]
        found = sum(exact(turns - 1, progress + 1 + (row >= 5), sane) for row in rows)
        lost = sum(exact(turns - 1, progress, sane and row > 2) for row in rows)
        return Fraction(6, 100) * found + Fraction(4, 100) * lost

    low, high = simulated(data, 12_000).interval
    assert low < exact(4, 0, True) < high < low + 0.02


class Loaded:
    """Dice that give these shares of their range in turn, and then the middle."""

    def __init__(self, *shares):
        self.shares = deque(shares)

    def random(self):
        return self.shares.popleft() if self.shares else 0.4


@pytest.mark.parametrize(
    ("effects", "quick", "classic"),
    [
        ({}, 1, 2),
        ({"sanity": -1}, 1, 2),
        ({"check": {"success": {"sanity": -1}}}, 2, 3),
        ({"battle": "鬼"}, 3, 5),
        ({"event": "bad"}, 2, 3),
    ],
)
def test_waits_are_counted_as_the_thread_would_have_them(effects, quick, classic):
    events = [{"name": name, "kind": "bad", "sanity": -1} for name in "甲乙"]
    for pace, waits in (("quick", quick), ("classic", classic)):
        data = scenario(success=table(**effects), events=events, rules={"turn_limit": 1}, play={"pace": pace})
        game, tally = build_game(data, "a"), Tally()
        play(game, game.start(), player(game.scenario, "careful"), Loaded(), tally)
        assert tally.waits == {waits: 1}


@pytest.mark.parametrize(("chance", "passing"), [("comma", 1), ("comma_doubles", 11)])
def test_doubles_count_as_01(chance, passing):
    rules, areas = {"turn_limit": 1, "check_rate": 0}, [{"name": "門", "length": 1}]
    game, tally = build_game(scenario(rules=rules, areas=areas, play={"chance": chance}), "a"), Tally()
    for total in range(100):
        play(game, game.start(), player(game.scenario, "careful"), Loaded((total + 0.5) / 100), tally)
    assert tally.endings["cleared", 0] == passing


def test_a_seed_gives_the_same_tally_on_any_number_of_workers(monkeypatch):
    data = read_scenario("derelict")
    alone = simulated(data, 120, seed=7)
    monkeypatch.setattr(pool, "WORTH_A_POOL", 0)
    monkeypatch.setattr(pool, "BATCH", 0.0015)
    with Simulator(7, workers=2) as simulator:
        assert simulator.run([Job(data, 120)]) == [alone] != [simulated(data, 120, seed=8)]


def test_the_castle_is_tuned_and_rewards_care():
    data = read_scenario("castle")
    careful, sensible, random = (simulated(data, 600, style) for style in ("careful", "sensible", "random"))
    assert not {"states", "retry_lasts"} & data["rules"].keys()  # the game as written
    assert 0.55 <= careful.clear_rate <= 0.7 and mean(careful.waits) <= 40
    assert min(careful.share("defeated"), careful.share("out_of_time")) > 0.1
    assert sensible.clear_rate >= 0.4
    assert random.interval[1] < sensible.interval[0] and sensible.interval[1] < careful.interval[0]


def test_the_satasupe_scenario_can_be_lost():
    tally = simulated(read_scenario("satasupe"), 100)
    assert 0.6 <= tally.clear_rate <= 0.85 and max(tally.waits) <= 40
    assert tally.share("defeated") == pytest.approx(1 - tally.clear_rate)


def test_the_chance_from_here_follows_the_state_and_leaves_it_alone():
    game = build_game(scenario(criticals=HARMLESS), "a")
    state = game.start()
    for name, value in (("ターン", "20"), ("エリア", "塔"), ("進行度", "4")):
        game.amend(state, name, value)
    before = deepcopy(state)
    assert clear_chance(game, state, 1000) == pytest.approx(0.5, abs=0.05)
    assert state == before
    game.amend(state, "進行度", "3")
    assert clear_chance(game, state, 50) == 0
