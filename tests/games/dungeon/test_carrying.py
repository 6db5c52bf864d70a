from copy import deepcopy

import pytest

from gm_assist.games.dungeon.game import Dungeon
from gm_assist.messages import UserError
from gm_assist.scenarios import read_scenario, released
from tests.games.dungeon.rules.script import PASS, WORDS, Play, bout, fighter, scenario

GATE, TOWER = scenario()["areas"]
UNWRITTEN = [{"name": "門", "length": 1, "cleared": {"progress": 3}}, {"name": "？", "unwritten": True}]


def revised(play, **changes):
    before, after = deepcopy(play.state), Play(**changes)
    after.state = after.game.carry_over(play.state, play.game)
    assert play.state == before
    return after


def test_the_party_stays_in_its_area_when_another_is_put_ahead_of_it():
    play = Play().amend("エリア", "塔").amend("進行度", "4")
    state = revised(play, areas=[GATE, {"name": "橋", "length": 9}, TOWER | {"length": 3}]).state
    assert (state.area, state.progress) == (2, 3)


def test_what_play_changed_stays_changed():
    play = Play().amend("アンの正気度", "3").amend("アンの能力", "25/20/20/20/20/20").amend("編成", "カイ")
    party = [fighter("カイ"), fighter("ベン"), fighter("アン", 30, sanity=6)]
    state = revised(play, party=party).state
    assert (state.member("アン").stats[:2], state.member("アン").sanity) == ((35, 30), 5)
    assert state.lineup[0] == "カイ"


def test_a_new_character_joins_unless_in_reserve_and_one_who_left_stays_away():
    party = [*scenario()["party"], fighter("ダン"), fighter("エマ", reserve=True)]
    state = revised(Play().amend("仲間", "アン、ベン"), party=party).state
    assert [member.name for member in state.party] == ["アン", "ベン", "ダン"]


def test_names_follow_in_another_width_and_uses_stay_spent():
    def armed(name):
        return {"party": [fighter("アン", skills=[name])], "skills": [{"name": name, "uses": 2, "rate": 5}]}

    play = Play(**armed("ＺＡＰ")).amend("ZAPの残り回数", "1")
    assert revised(play, **armed("Zap")).state.spent == {"Zap": 1}
    assert revised(play, **armed("別の技")).state.spent == {}


def test_a_longer_limit_grants_more_turns():
    play = revised(Play().amend("ターン", "20"), rules={"turn_limit": 21}).search()
    assert (play.state.turn, play.state.ending) == (21, None)


@pytest.mark.parametrize(
    ("changes", "key", "remedy"),
    [
        ({"areas": [TOWER]}, "area_gone", ("エリア", "塔")),
        ({"party": [fighter("アン"), fighter("ベン")]}, "member_gone", ("仲間", "アン、ベン")),
        ({"rules": {"turn_limit": 5}}, "past_the_limit", ("ターン", "5")),
    ],
)
def test_a_change_that_the_state_cannot_follow_is_refused_with_advice_that_works(changes, key, remedy):
    play = Play().amend("ターン", "9")
    with pytest.raises(UserError) as refusal:
        revised(play, **changes)
    assert refusal.value.message.key == f"dungeon.{key}"
    assert revised(play.amend(*remedy), **changes).search().state.progress == 1


def test_an_unwritten_area_waits_for_the_gm_and_then_plays_under_its_real_name():
    play = Play(areas=UNWRITTEN)
    assert not play.game.is_idle(play.state)
    assert play.game.is_idle(play.search().state) and not play.game.outcome(play.state)
    assert "？" in play.game.recap(play.state, WORDS)[-1]
    with pytest.raises(UserError):
        play.turn()
    play = revised(play, areas=[UNWRITTEN[0], {"name": "地下", "length": 4, "boss": "鬼"}])
    assert (play.game.is_idle(play.state), play.state.progress) == (False, 3)
    assert play.game.outcome(play.search(PASS, 5, *bout(PASS)).state) == "cleared"


def test_a_campaign_in_the_old_castle_moves_to_the_new():
    new = Dungeon(read_scenario("castle"))
    (data,) = [d for d in released() if d["title"] == new.title and "stages" not in d["rules"]]
    play = (
        Play(data, revision=1)
        .amend("エリア", "沈んだ書庫")
        .amend("進行度", "2")
        .amend("所持品", "逆さ砂時計")
    )
    assert new.carry_over(play.state, play.game) == play.state
