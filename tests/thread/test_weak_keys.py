import pytest
from hypothesis import given
from hypothesis import strategies as st

from gm_assist.thread.key_numbers import numbers_in
from gm_assist.thread.trips import FAMILIES, HASHERS, trip
from gm_assist.thread.weak_keys import examine

PAIRS = [
    ("5ch", "kqmzxwpt07", "kqmzxwpt93"),
    ("5ch", "判定値は07", "判定値は93"),
    ("5ch", "kqmzxwp17", "kqmzxwp19"),
    ("shitaraba", "今回の判定値は07です", "今回の判定値は93です"),
    ("5ch", "判定値:３", "判定値:８"),
    ("5ch", "kqm12ｸｳx", "kqmｱｲ83x"),
    ("0ch", "ゲーム07", "ゲーム93"),
    ("shitaraba", "<kqmz07", "<kqmz93"),
    ("open2ch", "kqm①", "kqm⑨"),
    ("vip", "kqmzxwp4", "kqmzxwp47"),
    ("shitaraba", "kqmzxwpt三十七", "kqmzxwpt三十九"),
]


def codes(key, family="5ch", end=None):
    return [each.key.removeprefix("trips.") for each in examine(key, HASHERS[family][0], end).warnings]


@pytest.mark.parametrize(("family", "one", "another"), PAIRS)
def test_both_keys_of_a_pair_get_a_real_twin(family, one, another):
    assert trip(one, family) == trip(another, family)
    for key in (one, another):
        twin = examine(key, HASHERS[family][0]).twin
        assert trip(twin, family) == trip(key, family)
        assert numbers_in(twin)[0].value != numbers_in(key)[0].value


@pytest.mark.parametrize(
    "key", ["7", "37", "100", "a37", "37ab", "判定37", "dice42", "42aaaaaaaaaaaa", "３７"]
)
def test_a_short_or_stock_key_could_be_looked_up(key):
    assert codes(key) == ["guessable"]


@pytest.mark.parametrize(
    ("key", "family"),
    [
        ("42kqMzXwPtRbNvHsLdGy", "5ch"),
        ("42kqMzXwPtRbNvHsLdGy", "shitaraba"),
        ("42kqmzxw", "0ch"),
        ("kqmzxw42", "vip"),
        ("kqmzxwptrbnv100", "5ch"),
        ("今回の判定値は07です", "5ch"),
        ("一撃必殺の夜明け07", "5ch"),
    ],
)
def test_a_sound_key_has_no_warning(key, family):
    assert codes(key, family) == []


@pytest.mark.parametrize("key", ["12kqMzXwPtRbNv87", "kqMzXwPtRbNv1287"])
def test_two_numbers_read_two_ways_unless_the_end_was_announced(key):
    assert codes(key) == ["two_ways"]
    assert examine(key, HASHERS["5ch"][0], "last").readings == (87,)
    assert codes(key, end="first") == []


def test_what_counted_is_shown_as_the_board_saw_it():
    assert examine("<kqmz07", HASHERS["shitaraba"][0]).counted == "&lt;kqmz"
    assert examine("ゲーム07", HASHERS["0ch"][0]).hashed == b"\x83\x51\x81\x5b\x83"
    assert examine("42kqmzxw", HASHERS["0ch"][0]).counted is None


def test_a_key_without_a_number_is_warned_of_only_when_cut():
    assert codes("魔王は西の塔にいる", "shitaraba") == ["cut"]
    assert codes("魔王は西の塔にいる") == []


@given(st.text("0179ｱｸｰ７①Ⅲ三十百〇ムk<#$ 髙😀", max_size=14), st.sampled_from(FAMILIES))
def test_every_twin_is_real(key, family):
    examined = examine(key, HASHERS[family][0])
    assert examined.trip == trip(key, family)
    assert examined.twin is None or (examined.twin != key and trip(examined.twin, family) == examined.trip)
