from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from icepool import d, d6

from gm_assist.rules.dice import parse_roll


@pytest.mark.parametrize(
    ("text", "check"),
    [
        ("1D100<=50", d(100) <= 50),
        ("2D6+1D4*2>=13", 2 @ d6 + d(4) * 2 >= 13),
        ("30D6-2D10>100", 30 @ d6 - 2 @ d(10) > 100),
        ("3D6/1D4=3", 3 @ d6 // d(4) == 3),
        ("3D6/4U<>3", (3 @ d6 + 3) // 4 != 3),
        ("-2D6/4R<-1", -((2 @ d6 + 2) // 4) < -1),
        ("2D6>12", 2 @ d6 > 12),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_sum_has_icepools_odds(text, check):
    assert parse_roll(text).odds() == {"success": check.probability(True)}


@given(
    st.integers(1, 6), st.integers(1, 8), st.integers(0, 6), st.sampled_from(["KH", "KL"]), st.integers(0, 30)
)
def test_kept_dice_have_icepools_odds(number, sides, keep, rule, target):
    kept = (d(sides).highest if rule == "KH" else d(sides).lowest)(number, min(keep, number))
    assert parse_roll(f"{number}D{sides}{rule}{keep}>={target}").odds()["success"] == kept.probability(
        ">=", target
    )


def test_a_pool_has_icepools_odds_for_each_count():
    successes = 3 @ (d6 >= 4) + 2 @ (d(10) >= 4)
    assert parse_roll("3B6+2B10>=4").odds() == {n: successes.probability(">=", n) for n in range(1, 6)}


def test_satasupes_check_has_icepools_odds():
    # A fumble outweighs every success, as it does in the rule.
    level = 4 @ d6.map(lambda a: d6.map(lambda b: -9 if a == b <= 2 else int(a + b >= 8)))
    assert parse_roll("4R>=8[,2]").odds() == {
        "success": level.probability(">=", 1),
        "fumble": level.probability("<", 0),
        **{n: level.probability(">=", n) for n in (2, 3, 4)},
    }


def test_a_temper_check_has_three_outcomes():
    assert parse_roll("SR7+1").odds() == {
        "激": Fraction(21, 36),
        "迷": Fraction(5, 36),
        "律": Fraction(10, 36),
    }


@pytest.mark.parametrize("text", ["2D6", "D66", "3B6", "C(1+2)", "choice[a,b]"])
def test_what_is_no_check_has_no_odds(text):
    assert parse_roll(text).odds() == {}
