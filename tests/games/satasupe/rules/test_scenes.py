import pytest

from gm_assist.games.satasupe.game import Satasupe
from gm_assist.games.satasupe.rules.facts import RowRolled
from gm_assist.games.satasupe.rules.tables import Throw
from gm_assist.messages import UserError
from gm_assist.thread.run import Run
from tests.games.satasupe.rules.table import Table, always, duel, fight, foe, hero


def talks(*offers, **others):
    return Table("交渉", hero(**others), hero("茜"), foe(), choices=list(offers))


@pytest.mark.parametrize("text", ["血戦:葵/賊", "ケチャップ：葵／賊", "ロマンス:葵/賊", "交渉:葵/賊"])
def test_the_gm_opens_any_scene_with_whom_they_choose(text):
    table = Table("イベント", hero(), hero("茜"), foe())
    assert table.state.kind == "イベント"
    table.step().step(text)
    assert table.state.kind == text.replace("：", ":").partition(":")[0]
    assert [each.name for each in table.state.cast()] == ["葵", "賊"]


@pytest.mark.parametrize("text", ["宴会", "血戦:葵/葵", "ケチャップ:葵", "血戦:葵/誰か"])
def test_a_scene_that_cannot_be_opened_is_refused(text):
    with pytest.raises(UserError):
        Table("イベント", hero(), foe()).step().step(text)


def test_one_who_is_elsewhere_is_no_target():
    table = fight(hero(at="A1"), foe(at="A3"), foe("鬼"), absent=["鬼"])
    assert table.refusal("鬼を撃つ") == "no_such_target"


def test_latecomers_roll_at_the_start_of_every_round():
    rows = [
        {"on": [2, 3, 4, 5, 6], "text": "まだ", "effects": []},
        {"on": [7, 8, 9, 10, 11, 12], "text": "来た", "effects": ["登場"]},
    ]
    late = {
        "absent": ["茜", "楓"],
        "latecomers": ["茜"],
        "entrance": "H1",
        "tables": {"登場表": {"rows": rows}},
    }
    table = fight(hero(), hero("茜"), hero("楓"), foe(), dice="12", **late)
    assert table.order == ["葵", "賊"]
    assert table.next_round("66").order == ["葵", "茜", "賊"]
    assert table.cell("茜") == "H1"
    assert table.next_round().order == ["葵", "茜", "賊"]


def test_the_turn_resumes_with_the_participants_spent():
    table = fight(hero(), hero("茜"), foe(), absent=["茜"]).step("亜侠の勝ちで終了")
    assert (table.state.scene, table.state.turn) == (None, 1)
    assert [each.acted for each in table.state.characters.values()] == [True, False, True]
    assert not table.step("ターンを進める")["葵"].acted


def test_negotiation_is_mind_at_nine():
    table = talks(mind=3).step("葵", None, dice="44 45")
    assert table.checks[0][:3] == (3, 9, 1)
    assert "agreed" in table.events


def test_a_failed_attempt_blocks_the_whole_side():
    table = talks().step("葵", dice="12")
    assert "broke_down" in table.events
    assert table.step("交渉:茜/賊").step().events == ["no_talks"]


def test_a_rival_team_has_its_own_attempt():
    cast = hero(groups=["虎"]), hero("茜", groups=["虎"]), hero("楓", groups=["龍"]), foe()
    table = Table("交渉", *cast).step("葵", dice="12").step("場")
    assert [each.label for each in table.question().options] == ["楓", "交渉しない"]


def test_the_gm_may_find_a_passed_offer_unconvincing():
    offer = {"label": "脅す", "who": "葵", "convincing": False, "effects": ["失敗:精神点-1"]}
    table = talks(offer).step("脅す", None, dice="66")
    assert "broke_down" in table.events
    assert table["葵"].mind_points == 9


def test_an_event_is_choices_and_free_checks():
    climb = {"label": "登る", "effects": ["判定:肉体8", "失敗:肉体点-1D6"], "otherwise": "ゲームオーバー"}
    table = Table("イベント", hero(), hero("茜", body=2), choices=[climb, {"label": "待つ"}])
    table.step("登る", dice="12 13 4")
    assert (table["茜"].body_points, table.state.next_scene) == (6, "ゲームオーバー")
    assert table.step("葵:判定:犯罪9、成功:経験点+1", dice="45")["葵"].sheet.experience == 1
    assert table.step(None).state.outcome == "game_over"


def test_a_row_without_effects_goes_to_the_gm():
    pasted = {"rows": [{"on": list(range(2, 13)), "text": "本の文面"}]}
    table = duel(tables={"命中判定ファンブル表": pasted}).act("賊を撃つ", "11 34", answers=["転倒、肉体点-2"])
    assert table["葵"].body_points == 8
    assert table.refusal("C3へ移動") == "prone"
    assert table.act("何もしない").refusal("C3へ移動") is None


def test_a_table_that_leads_to_itself_stops():
    table = Table("イベント", hero(), tables={"輪": always("表:輪", "表:輪")}).step()
    assert len(table.step("葵:表:輪", dice="34" * 40).told(RowRolled)) == 40


def test_a_scene_that_leads_to_itself_waits_for_the_gm():
    table = Table("イベント", hero(), choices=[{"label": "回る", "effects": ["場面:場"]}]).step().step()
    assert (table.question().key, table.question().suggestion) == ("scene", "場")


def test_a_scene_that_names_none_to_follow_suggests_the_next_in_the_file():
    data = {"game": "satasupe", "title": "試し", "characters": [{"name": "葵"}]}
    run = Run(
        Satasupe(data | {"scenes": [{"name": name, "kind": "イベント", "cast": ["葵"]} for name in "甲乙丙"]})
    )
    suggested = []
    while question := run.question:
        suggested.append(question.suggestion)
        run.answer("scene", question.suggestion)
    assert suggested == ["乙", "丙", "クリア"]


@pytest.mark.parametrize(("revision", "points"), [(1, [8, 10]), (2, [10, 8])])
def test_a_ruling_on_the_other_party_lands_on_them(revision, points):
    table = duel(revision=revision).act("その他:大声で脅す", answers=["相手:精神点-2"])
    assert [table[name].mind_points for name in "葵賊"] == points


def test_among_several_the_other_party_must_be_named():
    def crowd():
        return fight(hero(), foe(), foe("鬼"))

    assert crowd().act("その他:鬼を脅す", answers=["相手:精神点-2"])["鬼"].mind_points == 8
    with pytest.raises(UserError) as caught:
        crowd().act("その他:脅す", answers=["相手:精神点-2"])
    advice = caught.value.message.values["example"]
    assert crowd().act("その他:脅す", answers=[advice])["賊"].mind_points == 8


@pytest.mark.parametrize("ruling", ["表:致命表", "乱入:誰か", "場面:宴会", "誰か:精神点-1"])
def test_a_ruling_that_names_what_is_not_there_is_refused(ruling):
    with pytest.raises(UserError):
        duel().act("その他:試す", answers=[ruling])


@pytest.mark.parametrize(
    ("dice", "faces", "total"),
    [("1D6", "4", 4), ("3D6", "126", 9), ("D66", "52", 52), ("D66A", "52", 25), ("D66D", "25", 52)],
)
def test_a_table_is_rolled_with_its_own_dice(dice, faces, total):
    rows = [{"on": [each], "text": f"第{each}", "effects": ["なし"]} for each in Throw.of(dice).totals]
    table = duel(tables={"運命表": {"dice": dice, "rows": rows}}).act(
        "その他:占う", faces, answers=["表:運命表"]
    )
    assert table.told(RowRolled)[0].text == f"第{total}"


def test_the_other_effects():
    table = fight(hero(items=[{"name": "財布"}]), foe(), foe("鬼"), absent=["鬼"])
    effects = "喪失、入手:鍵、武器故障、配置:水場、乱入:鬼、トラウマ+2、性業値判定、律:犯罪+1、激:犯罪+5"
    table.act("その他:試す", "12", answers=[effects])
    ours = table["葵"]
    assert [item.name for item in ours.sheet.items] == ["鍵"]
    assert (ours.broken, ours.mind_points, ours.sheet.crime) == (["拳銃"], 8, 2)
    assert table.things("A1") == ["水場"]
    assert table["鬼"].present
    assert table.refusal("賊を撃つ") == "no_gun"


def test_an_incapacitated_latecomer_stays_away():
    table = fight(hero(), hero("茜", body_points=0), foe(), absent=["茜"], latecomers=["茜"])
    assert table.told(RowRolled) == []


@pytest.mark.parametrize("first", ["葵", "茜"])
def test_one_without_a_team_shares_the_sides_attempt(first):
    table = Table("交渉", hero(groups=["虎"]), hero("茜"), foe()).step(first, dice="12")
    assert table.step("場").step().events == ["no_talks"]


def test_a_spent_negotiation_does_not_bar_an_event_with_the_same_npc():
    table = Table("イベント", hero(), foe(), choices=[{"label": "話す"}, {"label": "去る"}])
    table.state.negotiations.append(("賊", "葵"))
    assert table.question().key == "choice"
