import pytest

from gm_assist.messages import UserError
from tests.games.satasupe.rules.table import GUN, TRUCK, duel, fight, foe, hero

INDOORS = {"indoors": True}
BUILDER = {"crime": 6}


def dealing(damage):
    return {"weapons": [GUN | {"damage": damage - 1}]}


@pytest.mark.parametrize(
    ("thing", "strength", "place"),
    [
        ("照明", 2, "C1"),
        ("拠点", 2, "C1"),
        ("ダメージ源", 3, "C1"),
        ("爆発物", 3, "C1"),
        ("東に壁", 4, "C1東"),
        ("北に銃眼", 4, "B1南"),
        ("水場", 5, "C1"),
        ("南にスリップゾーン", 4, "C1"),
        ("西に退路", 4, "C1西"),
    ],
)
def test_placing_needs_the_objects_strength(thing, strength, place):
    def placed(successes):
        table = duel("C1", ours={"crime": strength}, objects={"C1": "障害物"}, layout=INDOORS)
        table.act(f"{thing}を配置", "45" * successes + "44" * (strength - successes))
        return any(each.startswith(thing.rpartition("に")[2]) for each in table.things(place))

    assert (placed(strength - 1), placed(strength)) == (False, True)


def test_placing_uses_the_better_of_crime_and_culture():
    table = duel(ours={"culture": 3}).act("障害物を置く", "12 45")
    assert (table.checks[0][:3], table.things("C2")) == ((3, 9, 1), ["障害物"])


@pytest.mark.parametrize(
    ("thing", "dice"), [("拠点", "66" * 2), ("東に壁", "66" * 4), ("東に銃眼", "66" * 4)]
)
def test_some_are_built_from_an_obstacle(thing, dice):
    assert duel().refusal(f"{thing}を配置") == "needs_obstacle"
    table = duel(ours=BUILDER, objects={"C2": "障害物、水場"}).act(f"{thing}を配置", dice)
    assert "障害物" not in table.things("C2")
    assert "水場" in table.things("C2")
    assert table.refusal("壁を配置") == "needs_edge"


def test_an_obstacle_slows_and_shelters():
    table = duel(objects={"C3": "障害物", "C6": "障害物"})
    assert (table.refusal("C3へ移動"), table.refusal("C4へ移動")) == (None, "too_far")
    assert table.difficulty("賊を撃つ") == 9
    assert table.amend(葵_位置="C6").difficulty("賊に格闘") == 7


def test_one_light_and_only_indoors():
    assert duel().refusal("照明を配置") == "one_light"
    assert duel(objects={"A1": "照明"}, layout=INDOORS).refusal("照明を配置") == "one_light"


def test_darkness_is_cover_for_all_without_goggles():
    table = duel(
        ours=dealing(7), theirs={"items": [{"name": "ゴーグル"}]}, objects={"A1": "照明"}, layout=INDOORS
    )
    table.act("照明を撃つ", "34").next_round().next_round()
    assert (table.difficulty("賊を撃つ"), table.difficulty("葵を撃つ", by="賊")) == (9, 7)


def test_the_enemy_restores_its_own_lights():
    table = duel(ours=dealing(7), objects={"A1": "照明"}, layout=INDOORS | {"enemy_owned": True})
    assert table.act("照明を撃つ", "34 2").next_round().difficulty("賊を撃つ") == 9
    assert table.next_round().difficulty("賊を撃つ") == 7


def test_a_fort_raises_a_stat_by_its_able_occupants():
    quick = hero("茜", "C2", {"fort": "反応力"}, initiative=8)
    table = fight(hero(at="C2"), quick, hero("楓", "C2", body_points=0), foe(at="C6"), objects={"C2": "拠点"})
    assert (table.order[:2], table["楓"].footing.fort) == (["茜", "葵"], {})
    assert table.next_round().aim("賊を撃つ").check.max_rolls == 3
    assert table.aim("C3へ移動して賊を撃つ").check.max_rolls == 1


def test_a_hazard_strikes_only_on_entering():
    table = duel(objects={"C3": "ダメージ源"})
    assert table.act("D3へ移動")["葵"].body_points == 10
    assert table.act("C3へ移動", "1")["葵"].body_points == 6
    assert table.act("何もしない").act("C4へ移動")["葵"].body_points == 6


def test_one_felled_on_the_way_goes_no_further():
    table = duel(ours={"body_points": 4}, objects={"C3": "ダメージ源"}).act("C4へ移動して賊を撃つ", "1 34")
    assert (table.cell(), table.checks) == ("C3", [])


def test_a_placed_hazard_adds_its_level():
    table = duel(there="C3", ours={"crime": 4}, theirs={"temper": 2}).act("ダメージ源を配置", "66" * 4)
    assert table.act("C2へ移動", "2 44", by="賊")["賊"].body_points == 10 - (2 + 4)


def test_a_blast():
    victims = foe(at="B5", stance={"saves": True}, body=2), foe("鬼", "D7"), foe("狼", "C8"), foe("蛇", "C7")
    table = fight(hero(at="C2", **dealing(8)), *victims, objects={"C6": "爆発物", "C6東": "壁"})
    table.act("爆発物を撃つ", "34 1122 45 12 3 66 12 45 2")
    assert [table[name].body_points for name in "賊鬼狼蛇"] == [10 - (6 - 3 - 1), 10 - (6 - 2), 10, 10]


def test_blasts_chain_once_each_and_the_frame_comes_last():
    objects = {"C5": "爆発物", "C6": "爆発物", "B5": "障害物", "B6": "水場"}
    crews = [{"vehicle": "軽トラ", "riders": ["賊"]}]
    table = duel(there="C7", ours=dealing(8), theirs={"vehicles": [TRUCK]}, objects=objects, crews=crews)
    table.act("C5の爆発物を撃つ", "34 2222 1111 12")
    assert list(table.state.diorama.things) == ["B6"]
    assert table["賊"].body_points == 8


def test_the_gms_walls_and_marked_objects_stand():
    table = duel(ours=dealing(9), objects={"C4東": "壁", "C3南": "壁(急造)", "A2": "水場(不壊)"})
    assert table.refusal("C4東の壁を撃つ") == table.refusal("水場を撃つ") == "no_such_object"
    assert table.act("C3南の壁を撃つ", "34").things("C3南") == []


def test_a_loophole_serves_only_its_two_cells():
    table = duel(objects={"C2東": "銃眼"})
    assert table.difficulty("賊を撃つ") == 7
    assert table.refusal("葵を撃つ", by="賊") == "no_line_of_fire"
    assert table.amend(賊_位置="C3").refusal("葵を撃つ", by="賊") is None


def test_water_hampers_a_jump():
    table = duel(theirs={"stance": {"jump_from": 1}}, objects={"C6": "水場"}).act("賊を撃つ", "34 23")
    assert (table.checks[1].difficulty, table["賊"].body_points) == (3 + 3, 7)


def test_a_slip_zone_carries_whoever_enters():
    belt = {"C3-F3": "スリップゾーン南"}
    assert duel(objects=belt).act("C3へ移動").cell() == "F3"
    assert duel(objects=belt).refusal("C4へ移動") == "too_far"
    assert duel(objects=belt | {"D3南": "壁"}).act("C3へ移動").cell() == "D3"
    assert duel("C3", objects=belt).act("何もしない").act("D3へ移動").cell() == "D3"
    assert duel(objects={"C3": "スリップゾーン東", "C4": "スリップゾーン西"}).act("C3へ移動").cell() == "C3"


def test_a_placed_slip_zone_is_as_long_as_its_level():
    table = duel(ours={"crime": 5}).act("南にスリップゾーンを配置", "66" * 5)
    assert list(table.state.diorama.things) == ["C2", "D2", "E2", "F2", "G2"]


def test_an_exit_costs_a_step_and_ends_ones_fight():
    exits = {"C1西": "退路"}
    assert not duel("C4", objects=exits).act("退路から離脱")["葵"].present
    assert duel("C5", objects=exits).refusal("退路から離脱") == "no_way_out"
    assert duel().refusal("東に退路を配置") == "exit_inside"
    with pytest.raises(UserError):
        duel().amend(辺_C4東="退路")


def test_an_object_breaks_only_to_one_big_enough_hit():
    table = (
        duel(ours=dealing(5), objects={"C4": "障害物"}).act("障害物を撃つ", "34").act("障害物を撃つ", "34")
    )
    assert table.things("C4") == ["障害物"]
    table = duel(ours=dealing(6), objects={"C4": "障害物"})
    assert table.act("障害物を撃つ", "12").things("C4") == ["障害物"]
    assert table.act("障害物を撃つ", "34").things("C4") == []
