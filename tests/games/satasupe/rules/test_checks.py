import json
from fractions import Fraction

import icepool
import pytest

from gm_assist.rules.dice.satasupe import Check, action_check, check_odds, temper_check, temper_odds
from tests.games.satasupe.rules.table import GUN, duel


def rolled(step, dice):
    faces = iter(dice)
    reply = None
    try:
        while True:
            step.send(reply)
            reply = (next(faces), next(faces))
    except StopIteration as stop:
        assert stop.value is not None, "the dice ran out"
        assert list(faces) == []
        return stop.value


def test_every_published_case(outside):
    cases = json.loads((outside / "cases" / "satasupe-checks.json").read_text(encoding="utf-8"))
    steps = [(action_check(Check(**case["params"])), case) for case in cases["action_checks"]]
    steps += [(temper_check(**case["params"]), case) for case in cases["seigou_checks"]]
    assert len(steps) > 100
    for step, case in steps:
        result = rolled(step, case["dice"])._asdict()
        assert {name: result[name] for name in case["expect"]} == case["expect"], case["id"]


@pytest.mark.parametrize(
    ("check", "dice", "level", "fumble", "hissatsu"),
    [
        (Check(3, 7), [3, 4, 1, 5, 6, 6], 2, False, False),
        (Check(3, 7), [6, 6, 1, 1], 0, True, False),
        (Check(3, 7, fumble_rate=2), [2, 2], 0, True, False),
        (Check(2, 2), [1, 3, 1, 4], 1, False, False),
        (Check(2, 14), [6, 6, 3, 3], 0, True, False),
        (Check(2, 17), [], 0, False, False),
        (Check(9, 7, stop_at=1), [1, 2, 3, 4], 1, False, False),
        (Check(2, 7, hissatsu=11), [5, 6, 1, 2], 1, False, True),
        (Check(2, 7, hissatsu=11), [5, 6, 1, 1], 0, True, False),
        (Check(5, 7, hissatsu=11, stop_on_hissatsu=True), [5, 6], 1, False, True),
    ],
)
def test_an_action_check(check, dice, level, fumble, hissatsu):
    result = rolled(action_check(check), dice)
    assert (result.success_level, result.fumble, result.hissatsu_usable) == (level, fumble, hissatsu)


def test_a_temper_check():
    results = [rolled(temper_check(7, 1), dice) for dice in ([6, 6], [2, 4], [1, 1])]
    assert [(each.result, each.value_change) for each in results] == [("激", -1), ("迷", 0), ("律", 1)]
    assert temper_odds(7) == {"激": Fraction(15, 36), "迷": Fraction(6, 36), "律": Fraction(15, 36)}


@pytest.mark.parametrize(
    "check",
    [Check(5, 7), Check(6, 9, 2), Check(4, 14, None, 2), Check(4, 3, 3, 3), Check(5, 9, None, 1, 8, True)],
)
def test_the_odds_equal_icepools(check):
    difficulty = min(max(check.difficulty, 5), 12)
    rate = check.fumble_rate + max(check.difficulty - 12, 0)

    def once_more(level, marked, stopped, first, second):
        if stopped:
            return level, marked, True
        if first == second <= rate:
            return -1, False, True
        level += first + second >= difficulty
        marked |= first + second >= (check.hissatsu or 13)
        return level, marked, level == check.stop_at or (marked and check.stop_on_hissatsu)

    die = icepool.Die([(0, False, False)])
    for _ in range(check.max_rolls):
        die = icepool.map(
            lambda state, a, b: once_more(*state, a, b), die, icepool.d6, icepool.d6, star=False
        )
    levels, odds = die.marginals[0], check_odds(check)
    assert odds.fumble == levels.probability(-1)
    assert list(odds.levels[1:]) == [levels.probability(level) for level in range(1, check.max_rolls + 1)]
    assert odds.hissatsu == die.map(lambda level, marked, _: marked and level > 0, star=True).probability(
        True
    )
    assert sum(odds.levels) == 1


def test_each_serious_wound_costs_a_roll_but_one_is_always_left():
    table = duel(ours={"attack": 4})
    assert (table["葵"].body_points, table["葵"].mind_points) == (10, 10)
    assert table.amend(葵_肉体点=6).aim("賊を撃つ").check.max_rolls == 4
    assert table.amend(葵_肉体点=5).aim("賊を撃つ").check.max_rolls == 3
    assert table.amend(葵_精神点=5).aim("賊を撃つ").check.max_rolls == 2
    assert table.amend(葵_攻撃力=1).aim("賊を撃つ").check.max_rolls == 1


def test_effort_buys_rolls():
    table = duel().act("賊を撃つ 気合2", "66 66 12")
    assert (table["葵"].mind_points, table["賊"].body_points) == (8, 6)
    assert table.refusal("賊を撃つ 気合8") == "too_much_effort"


def test_a_fumble_is_reversed_if_the_price_can_be_paid():
    ours = {"attack": 3, "stance": {"reverses": True}}
    table = duel(ours=ours).act("賊を撃つ", "66 11 4")
    assert (table["葵"].mind_points, table["賊"].body_points) == (6, 7)
    table = duel(ours=ours).amend(葵_精神点=3).act("賊を撃つ", "66 11 4 34")
    assert (table["葵"].mind_points, table["賊"].body_points) == (3, 10)


def test_melee_damage_adds_destruction():
    club = {"name": "棍棒", "aim": 7, "damage": -1, "adds_destroy": True, "reach": "格闘"}
    assert duel("C2", "C2", {"weapons": [club], "destroy": 4}).act("賊を殴る", "34")["賊"].body_points == 6


def test_features_are_shown_and_the_gm_rules_on_a_hissatsu():
    table = duel(ours={"weapons": [GUN | {"features": ["必殺11", "弾数6"]}]})
    table.act("賊を撃つ", "56", answers=["精神点-2"])
    assert "　特殊機能：必殺11・弾数6" in table.lines
    assert (table["賊"].body_points, table["賊"].mind_points) == (7, 8)


def test_the_gms_labelled_modifier_is_itemised_until_removed():
    table = duel()
    table.game.amend(table.state, "葵・難易度:泥酔", "＋2")
    assert table.aim("賊を撃つ").difficulty == (("", 7), ("泥酔", 2))
    table.game.amend(table.state, "葵・難易度:泥酔", "0")
    assert table.difficulty("賊を撃つ") == 7


def test_a_plain_failure_is_not_reversed():
    assert duel(ours={"stance": {"reverses": True}}).act("賊を撃つ", "12")["葵"].mind_points == 10
