import re
from fractions import Fraction

import pytest

from gm_assist.games.satasupe import picture
from gm_assist.games.satasupe.odds import percent
from gm_assist.games.satasupe.phrases import HAPPENINGS
from gm_assist.games.satasupe.rules.facts import Happened, Narrated
from gm_assist.games.satasupe.rules.house import HouseRules
from gm_assist.games.satasupe.voice import Voice
from gm_assist.i18n import translate
from gm_assist.messages import UserError
from gm_assist.scenarios import build_game, read_scenario
from gm_assist.thread.run import Run
from gm_assist.thread.words import PLACEHOLDER
from tests.games.satasupe.rules.table import FULL, GUN, QUIET, duel


def test_the_map_gives_edges_room_only_where_they_are_used():
    objects = {"A2-B2東": "壁", "B3南": "銃眼", "C1西": "退路", "A4": "障害物", "C3-C4": "スリップゾーン東"}
    table = duel("A1", "B4", objects=objects, layout={"width": 4, "height": 3})
    assert picture.draw(table.state, Voice(QUIET))[:-1] == [
        "＿一二＿三四",
        "＿葵□■□障 A",
        "＿□□■□賊 B",
        "＿＿＿■窓＿",
        "出□□＿→→ C",
    ]


def test_every_sign_of_the_map_passes_through_both_boards_encodings():
    signs = [*picture.SIGNS.values(), *picture.ARROWS.values(), *picture.SPARE_MARKS.values(), picture.DIGITS]
    text = "".join([*signs, picture.FLOOR, picture.GAP, picture.MELEE, picture.CROWD, picture.VEHICLE])
    assert [len(text.encode(codec)) for codec in ("cp932", "euc_jp")] == [2 * len(text)] * 2


def test_the_quiet_set_tells_the_blow_and_the_full_set_every_die_and_modifier():
    table = duel(
        ours={"attack": 3, "body_points": 5}, theirs={"stance": {"saves": True}}, objects={"C6": "障害物"}
    )
    assert table.act("C3へ移動して賊を撃つ", "45 12 34").lines == [
        "葵はC2からC3へ移動。",
        "葵が拳銃で賊を撃つ！",
        "　葵の命中判定　攻撃力3-1(重傷)=2回　難易度7+2(障害物)=9",
        "　[4+5]○[1+2]×　成功度1",
        "　賊へのダメージ　成功度1+2(武器)=3点",
        "　賊のセーブ判定　肉体1回　難易度3→5",
        "　[3+4]○　成功度1",
        "　賊の肉体点　10→8（3-1(セーブ)=2点）",
    ]
    assert [line for fact in table.facts for line in table.game.tell(fact, QUIET)] == [
        "葵はC3へ移動。",
        "葵が拳銃で賊を撃つ！",
        "　葵の命中判定（難易度9）○×　成功度1",
        "　賊に3点のダメージ！",
        "　賊のセーブ判定（難易度5）○　成功度1",
        "　賊の肉体点　10→8",
    ]


@pytest.mark.parametrize("words", [QUIET, FULL], ids=["quiet", "full"])
def test_templates_fill_every_hole_and_keep_clear_of_the_records_signs(game, words):
    ours = {name: each for name, each in words.templates.items() if name.startswith("サタスペ/")}
    for name, template in ours.items():
        assert set(PLACEHOLDER.findall(template.text)) <= template.samples.keys(), name
        assert template.samples.keys() == QUIET.templates[name].samples.keys(), name
        assert not re.search("[《》↓]|>>|^[※▼]", template.text, re.MULTILINE), name
    told = [line for what in HAPPENINGS for line in game.tell(Happened(what, "葵", "賊", "銃", 2), words)]
    assert [line for line in told if PLACEHOLDER.search(line)] == []


def test_prose_cannot_pass_for_a_move(game):
    assert game.tell(Narrated("※注意\n▼《鍵》がある"), QUIET) == ["＊注意", "▽≪鍵≫がある"]


def test_the_opening_gives_only_unusual_house_rules(game):
    assert game.introduce(QUIET)[-1] == "ハウスルール：押し倒す＝なし"
    assert not any("ハウスルール" in line for line in duel().game.introduce(QUIET))


def test_the_recap_tells_how_each_scene_came_out_and_what_is_next(game):
    run = Run(game)
    run.answer("choice", "役所で図面を探す")
    while run.question.key == "check":
        run.answer("check", [1, 2])
    assert run.game.recap(run.state, QUIET)[3:8] == [
        "・下調べ（失敗）　窓口を四つたらい回しにされて、日が暮れた。",
        "次は「質屋の奥」から。",
        "",
        "銀次　肉10 精10",
        "美緒　肉10 精9　所持：救急箱",
    ]


def test_the_recap_names_the_fallen_and_the_spoils():
    table = duel().act("その他:奪う", answers=["入手:札束、相手:気絶"])
    assert table.game.recap(table.state, QUIET)[:3] == [
        "賊を倒した。",
        "葵は札束を手に入れた。",
        "いまは「場」の途中（第1ラウンド）。",
    ]


def test_a_listed_actions_odds_are_apart_from_its_public_note(game, opened):
    run = opened("裏口から")
    # Five rolls at 7: no 1-1, less the ways in which all five miss without one.
    odds = Fraction(35, 36) ** 5 - Fraction(14, 36) ** 5
    option = game.menu(run.state, run.question).options[0]
    assert (option.note, option.odds) == ("", f"命中{round(odds * 100)}%")
    assert [percent(Fraction(n, 1000)) for n in (0, 1, 999, 1000)] == ["0%", "1%", "99%", "100%"]


def test_the_scenario_states_every_house_rule_and_kind_of_scene(game):
    assert set(read_scenario("satasupe")["rules"]) == set(HouseRules.model_fields)
    assert len({scene.kind for scene in game.scenario.scenes}) == 5


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda data: data["scenes"][0].update(next="宴会"), "宴会"),
        (lambda data: data["scenes"][3]["map"]["objects"].update(A1="机"), "map (裏口から): objects.A1"),
        (lambda data: data["scenes"][3]["at"].update(銀次="F1"), "at.銀次"),
        (lambda data: data["scenes"][3]["at"].update(銀次="B3東"), "not on an edge"),
        (lambda data: data["scenes"][3].update(choices=[{"label": "待つ"}]), "has choices"),
        (lambda data: data["scenes"][2].update(encounters="港の遭遇表"), "港の遭遇表"),
        (lambda data: data["scenes"][5].update(runners=["美緒"]), "軽トラ carries both"),
        (lambda data: data["characters"][4].pop("age"), "scenes.バーの止まり木.cast"),
        (lambda data: data["characters"][0].update(ready=["大砲"]), "characters.銀次.ready"),
        (lambda data: data["characters"][0]["weapons"].append(GUN), "two weapons called 拳銃"),
        (lambda data: data["tables"]["登場表"]["rows"][0].update(effects=["入手:\a"]), "effects[0]"),
        (lambda data: data.pop("game"), 'game = "satasupe"'),
        (lambda data: data["tables"]["登場表"]["rows"].pop(), "登場表"),
        (lambda data: data["tables"]["登場表"]["rows"][0].update(effects=["爆笑"]), "爆笑"),
        (lambda data: data["characters"][1].update(name="銀次"), "銀次"),
        (lambda data: data["characters"][1].update(attack=99), "characters[1].attack"),
    ],
)
def test_a_bad_scenario_names_the_fault(spoil, named):
    data = read_scenario("satasupe")
    spoil(data)
    with pytest.raises(UserError) as caught:
        build_game(data, "mine.toml")
    assert named in translate(caught.value.message, "en")


def test_a_trip_and_a_range_may_be_written_as_on_a_board():
    table = duel(ours={"trip": "◆Abc/123.xy"}, objects={"Ｂ３～Ｂ２": "水場"})
    assert (table["葵"].sheet.trip, list(table.state.diorama.things)) == ("Abc/123.xy", ["B2", "B3"])
