import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gm_assist.campaign.storing.keys import Keys
from gm_assist.messages import UserError
from gm_assist.rules.play import PlayRules
from gm_assist.thread.hashing import digest, encode
from gm_assist.thread.moves import Ask
from gm_assist.thread.record.editions import record_1
from gm_assist.thread.record.v2.keys import LENGTH, key_before, side_key
from gm_assist.thread.record.v2.writing import spell_working
from gm_assist.thread.rolls import KEY, Seed, Stream, hidden_number
from gm_assist.thread.trips import trip

PLAY, KEYS = PlayRules(), Keys("5ec2e7")


def seed(hidden, value, second=0, stamp="2026/01/10 21:00:07.27"):
    return Seed(1, f"{hidden:02}kqMzXwPtRbNvHsLd{second:02}", str(value), ((stamp, "abcd1234"),))


@given(st.integers(1, 100), st.sampled_from(["trip", "trip_comma"]))
def test_a_fixed_reply_meets_each_total_once_across_the_hidden_numbers(value, chance):
    totals = [seed(hidden, value).total(PlayRules(chance=chance))[0] for hidden in range(100)]
    assert sorted(totals) == list(range(1, 101))


@given(st.integers(1, 100), st.sampled_from([4, 10]))
def test_a_fixed_reply_meets_each_row_equally(value, rows):
    assert Counter(seed(0, value, second).row(PLAY, rows).row for second in range(100)) == dict.fromkeys(
        range(rows), 100 // rows
    )


@pytest.mark.parametrize(
    ("hidden", "value", "rate", "shown"),
    [
        (37, 21, 70, "37＋21＝58 ≦ 70 成功"),
        (50, 20, 70, "50＋20＝70 ≦ 70 成功"),
        (50, 21, 70, "50＋21＝71 ＞ 70 失敗"),
        (99, 2, 0, "99＋2＝101→1 ＞ 0 大成功"),
        (0, 100, 100, "0＋100＝100 ≦ 100 大失敗"),
    ],
)
def test_the_sum_as_it_is_posted(hidden, value, rate, shown):
    _, working = seed(hidden, value).percent(PLAY, rate)
    assert f"{spell_working(working)} {working.verdict}" == shown


@pytest.mark.parametrize(("value", "total"), [(44, 1), (100, 1), (45, 45), (10, 10)])
def test_doubles_are_critical(value, total):
    assert seed(37, value).total(PlayRules(chance="comma_doubles"))[0] == total


def test_the_stream_drops_words_that_would_bias_it():
    stream = Stream("test")
    stream._words = iter([2**32 - 1, 2**32 - 4, 2**32 - 5])
    assert stream.below(6) == 5 == (2**32 - 5) % 6


def test_the_stream_depends_on_the_key_the_value_and_the_time():
    seeds = [seed(1, 1), seed(1, 1, second=1), seed(1, 2), seed(1, 1, stamp="2026/01/10 21:00:07.28")]
    assert len({each.stream().below(2**30) for each in seeds}) == 4


def test_keys_are_well_formed_distinct_and_spread():
    keys = [KEYS.key(number, side) for number in range(1000) for side in (False, True)]
    assert all(map(KEY.fullmatch, keys))
    assert len(set(keys)) == len(keys)
    for play in (PLAY, PlayRules(hidden="digest")):
        assert {hidden_number(key, play) for key in keys} == set(range(100))
    assert len(set(re.findall("[A-Za-z]", "".join(keys)))) == 52


@pytest.mark.parametrize("number", [1, 255, 256, 257, LENGTH - 1])
def test_a_key_gives_the_one_before_it_and_its_side_key(number):
    key = KEYS.key(number)
    assert key_before(KEYS.public, key) == KEYS.key(number - 1)
    assert side_key(KEYS.public, key) == KEYS.key(number, side=True)


def test_no_key_is_given_past_the_end_of_the_chain():
    with pytest.raises(UserError, match="keys_spent"):
        KEYS.key(LENGTH)


def test_the_chain_and_the_old_seal_tell_apart_two_keys_with_one_trip():
    one, other = "64WXHAjaBBBBBBBBBB00", "55IVQAdlBBBBBBBBBB00"
    assert trip(one, "shitaraba") == trip(other, "shitaraba")
    assert key_before("campaign", one) != key_before("campaign", other)
    seal = encode(digest("1/seal", "campaign", 1, "terms", one)[:20])
    ask = Ask("情報収集", "↓1", "roll", seal=(seal, "terms"), roll=1)
    assert [record_1.seals(ask, "campaign", key) for key in (one, other)] == [True, False]
