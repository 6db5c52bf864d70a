from collections import Counter
from fractions import Fraction

import pytest

from gm_assist.games.satasupe import picture
from gm_assist.games.satasupe.odds import percent
from gm_assist.games.satasupe.phrases import HAPPENINGS
from gm_assist.games.satasupe.rules.diorama import Cell
from gm_assist.games.satasupe.rules.facts import Changed, Happened, Listed, Moved, Rolled, RowRolled
from gm_assist.games.satasupe.rules.house import HouseRules
from gm_assist.games.satasupe.rules.tables import STANDARD_TABLES
from gm_assist.games.satasupe.views import scene_view
from gm_assist.i18n import translate
from gm_assist.messages import UserError
from gm_assist.scenarios import build_game, read_scenario
from gm_assist.thread.text import GAME_MARK, values
from tests.games.satasupe.rules.table import GUN, duel


def test_the_map_gives_edges_room_only_where_they_are_used():
    objects = {"A2-B2東": "壁", "B3南": "銃眼", "C1西": "退路", "A4": "障害物", "C3-C4": "スリップゾーン東"}
    table = duel("A1", "B4", objects=objects, layout={"width": 4, "height": 3})
    assert picture.draw(table.state)[:-1] == [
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


def test_a_post_shows_every_die_and_modifier():
    table = duel(
        ours={"attack": 3, "body_points": 5}, theirs={"stance": {"saves": True}}, objects={"C6": "障害物"}
    )
    assert table.act("C3へ移動して賊を撃つ", "45 12 34").lines == [
        "◇【葵の移動】【C2→C3】",
        "◇【葵】が【拳銃】で【賊】を【射撃】！",
        "◇【葵の命中判定】攻撃力3-1(重傷)=2回　難易度7+2(障害物)=9　[4+5]○[1+2]×　→成功度1で成功",
        "◇【賊へのダメージ】成功度1+2(武器)=3点",
        "◇【賊のセーブ判定】肉体1回　難易度3→5　[3+4]○　→成功度1で成功",
        "◇【賊の肉体点】10→8（3-1(セーブ)=2点）",
    ]


def signed(lines):
    return tuple(value for line in lines if line.startswith(GAME_MARK) for value in values(line))


def test_no_fact_can_be_reworded_as_another_under_the_same_signature(game):
    facts = [Happened(what, "葵", "1", "銃", 2) for what in HAPPENINGS]
    facts += [Changed("葵", pool, 9, 5) for pool in ("肉体点", "精神点")]
    facts += [Moved("葵", how, (Cell(0, 0), Cell(0, 1))) for how in ("移動", "全力移動")]
    facts += [Listed(what, (("葵", 5),)) for what in ("order", "tie", "bids")]
    facts += [RowRolled("葵", table, (1, 2), "") for table in STANDARD_TABLES]
    facts += [Rolled(purpose, (1, 2), "葵") for purpose in ("reverse", "effect", "hazard", "duck")]
    assert [
        each for each, count in Counter(signed(game.tell(fact)) for fact in facts).items() if count > 1
    ] == []


def test_a_pieces_place_on_the_track_is_signed(opened):
    run = opened("湾岸線")
    before = signed(scene_view(run.state))
    run.amend("美緒・位置", "遠距離")
    assert set(signed(scene_view(run.state))) - set(before) == {"【遠距離:美緒(逃)】"}


def test_listed_actions_carry_their_odds(game, opened):
    run = opened("裏口から")
    # Five rolls at 7: no 1-1, less the ways in which all five miss without one.
    odds = Fraction(35, 36) ** 5 - Fraction(14, 36) ** 5
    assert game.menu(run.state, run.question).options[0].note == f"命中{round(odds * 100)}%"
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
