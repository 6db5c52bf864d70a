import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gm_assist.thread.trips import FAMILIES, possible_trips, trip


def test_every_published_vector(outside):
    vectors = json.loads((outside / "cases" / "trips.json").read_text(encoding="utf-8"))["vectors"]
    assert vectors
    assert [row for row in vectors if trip(row["key"], row["family"]) != row["trip"]] == []


@pytest.mark.parametrize(
    ("family", "trips"),
    [
        ("5ch", {"KqRGzlaCmQaO"}),
        ("0ch", {"KqRGzlaCmQaO", "qAaTAfO4U."}),
        ("shitaraba", {"KqRGzlaCmQaO", "qAaTAfO4U."}),
        ("eddist", {"KqRGzlaCmQaO"}),
    ],
)
def test_a_long_key_is_cut_only_where_the_board_may_lack_long_trips(family, trips):
    assert possible_trips("42kqMzXwPtRbNvHsLdGy", family) == trips


@pytest.mark.parametrize(("family", "shown"), [("0ch10", "qAaTAfO4U."), ("shitaraba12", "KqRGzlaCmQaO")])
def test_a_variant_predicts_the_other_length(family, shown):
    assert trip("42kqMzXwPtRbNvHsLdGy", family) == shown


def test_0ch10_gives_the_trip_that_a_real_server_showed(outside):
    dat = (outside / "captures/ex0ch/thread-ten-character-trips.dat").read_bytes().decode("cp932")
    assert f"◆{trip('ゲームマスターのキー', '0ch10')}" in dat
    assert f"◆{trip('ゲームマスターのキー', 'shitaraba')}" not in dat


def test_5ch_may_or_may_not_stop_at_byte_0x80():
    assert possible_trips("ゲーム07", "5ch") == {"cQJsYa.9gk", trip("ゲーム07", "vip")}
    assert trip("ゲーム07", "vip") != "cQJsYa.9gk"


def test_eddist_salts_short_keys_its_own_way():
    assert trip("ab", "eddist") == trip("#6162000000000000H.") != trip("ab")


@given(st.text(st.characters(), max_size=30), st.sampled_from(FAMILIES))
def test_any_text_is_a_key(key, family):
    assert len(trip(key, family)) in {0, 3, 10, 12, 15}
    assert trip(key, family) in possible_trips(key, family)
