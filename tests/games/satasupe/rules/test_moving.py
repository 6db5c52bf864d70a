import pytest

from gm_assist.games.satasupe.rules.facts import Moved
from gm_assist.games.satasupe.rules.moving import reach
from tests.games.satasupe.rules.table import GUN, TRUCK, duel, fight, foe, hero


def driving(*others, riders=("葵",), speed=1, **rest):
    driver = hero(at="C2", vehicles=[TRUCK | {"speed": speed}], **rest.pop("ours", {}))
    return fight(driver, *others or [foe(at="C6")], crews=[{"vehicle": "軽トラ", "riders": riders}], **rest)


def test_a_move_is_two_orthogonal_steps():
    table = duel()
    assert sorted(map(str, reach(table.state, table["葵"]))) == [
        "A2",
        "B1",
        "B2",
        "B3",
        "C1",
        "C2",
        "C3",
        "C4",
        "D1",
        "D2",
        "D3",
        "E2",
    ]
    assert table.refusal("E4へ移動") == table.refusal("C5へ移動") == "too_far"
    assert table.act("D3へ移動").cell() == "D3"


@pytest.mark.parametrize("wall", ["壁", "銃眼"])
def test_walls_are_walked_round(wall):
    table = duel(objects={"C2東": wall})
    assert table.refusal("C3へ移動") == "too_far"
    assert table.act("C3へ全力移動").cell() == "C3"


def test_a_sprint_is_up_to_four_and_hard_to_hit_for_the_round():
    table = duel(there="H2")
    assert table.refusal("C7へ全力移動") == "too_far"
    assert table.refusal("C6へ全力移動") is None
    assert table.refusal("C5へ全力移動して賊を撃つ") == "sprint_only"
    assert table.difficulty("葵を撃つ", by="賊") == 7
    assert table.act("C5へ全力移動").difficulty("葵を撃つ", by="賊") == 10
    assert table["葵"].acted
    assert table.next_round().difficulty("葵を撃つ", by="賊") == 7


def test_a_charge_crosses_any_distance_and_attacks():
    table = fight(hero(at="A1"), hero("茜", "H1"), foe(at="H11"))
    assert table.refusal("茜に突撃") == "cannot_charge"
    assert table.refusal("賊に突撃してナイフを準備") == "unclear_action"
    assert (table.act("賊に突撃", "33").cell(), table["賊"].body_points) == ("H11", 8)


def test_a_charge_is_made_with_a_gun_only_for_want_of_a_blade():
    assert duel().action("賊に突撃").gear == ("ナイフ",)
    assert duel(ours={"weapons": [GUN]}).action("賊に突撃").gear == ("拳銃",)


@pytest.mark.parametrize(
    "objects",
    [
        {"C4": "障害物"},
        {"C4": "ダメージ源"},
        {"C4": "爆発物"},
        {"C4": "スリップゾーン北"},
        {"C4東": "壁"},
        {"C2東": "銃眼"},
    ],
)
def test_objects_on_the_line_bar_a_charge(objects):
    assert duel(objects=objects).refusal("賊に突撃") == "charge_blocked"


def test_what_else_bars_a_charge_and_what_does_not():
    table = fight(hero(at="C2"), hero("茜", "C4"), foe(at="C6"))
    assert table.refusal("賊に突撃") == "charge_blocked"
    assert table.amend(茜_肉体点=0).refusal("賊に突撃") is None
    assert duel("A1", "C3", objects={"A1東": "壁"}).refusal("賊に突撃") == "charge_blocked"
    assert duel("A1", "C3", objects={"A2": "障害物", "B2": "水場"}).refusal("賊に突撃") is None
    assert duel("C2", "C2").refusal("賊に突撃") == "cannot_charge"
    assert duel(objects={"C6": "ダメージ源"}).act("賊に突撃", "1 12")["葵"].body_points == 6


def test_obstacles_at_the_ends_only_make_a_charge_harder():
    assert duel(objects={"C2": "障害物", "C6": "障害物"}).difficulty("賊に突撃") == 7 + 2 - 1


def test_leaving_a_melee_costs_one_cell_in_all():
    def melee(**others):
        return fight(hero(at="C2"), foe(at="C2"), foe("鬼", "C2"), foe("狼", "C3"), **others)

    table = melee()
    assert (table.refusal("C1へ移動"), table.refusal("A2へ移動")) == (None, "too_far")
    assert table.refusal("狼に突撃") == "charge_from_melee"
    assert melee(rules={"charge_from_melee": True}).refusal("狼に突撃") is None
    assert table.amend(賊_肉体点=0, 鬼_モラル="律").refusal("A2へ移動") == "too_far"
    assert table.amend(鬼_モラル="迷").act("A2へ移動").cell() == "A2"


@pytest.mark.parametrize(("revision", "refusal"), [(1, None), (2, "too_far")])
def test_passing_through_an_enemy_costs_a_cell(revision, refusal):
    table = duel("A1", "A2", layout={"height": 1}, revision=revision)
    assert (table.refusal("A5へ全力移動"), table.refusal("A3へ移動")) == (refusal, refusal)
    assert (table.refusal("A4へ全力移動"), table.refusal("A2へ移動")) == (None, None)
    assert table.amend(賊_肉体点=0).refusal("A5へ全力移動") is None


def test_a_move_goes_round_an_enemy_where_that_is_as_short():
    (move,) = duel("A1", "A2").act("B2へ移動").told(Moved)
    assert list(map(str, move.path)) == ["A1", "B1", "B2"]


def test_a_rider_is_two_slower_but_at_least_one():
    assert driving(foe(at="C6", initiative=8)).order == ["賊", "葵"]
    assert driving(foe(at="C6", initiative=0), ours={"initiative": 1}).order == ["葵", "賊"]


def test_only_the_driver_moves_the_vehicle_and_riders_act_on_their_own():
    table = driving(hero("茜"), foe(at="C9", initiative=1), riders=("葵", "茜"))
    assert table.refusal("C3へ移動", by="茜") == "passenger"
    assert table.refusal("C5へ移動") == "too_far"
    assert table.act("C4へ移動").cell("茜") == "C4"
    assert table.act("賊を撃つ", "34", by="茜")["賊"].body_points == 7


def test_a_vehicles_sprint_has_an_exact_length_and_never_doubles_back():
    table = driving(hero("茜"), foe(at="H9", initiative=1), riders=("葵", "茜"))
    assert table.refusal("C6へ全力移動") == table.refusal("C8へ全力移動") == "no_exact_path"
    assert table.act("C7へ全力移動").difficulty("茜を撃つ", by="賊") == 10
    assert not table["茜"].acted
    assert driving(objects={"C4": "障害物"}).refusal("C6へ全力移動") is None
    corridor = driving(objects={"B1-B11南": "壁", "C1-C11南": "壁"})
    assert corridor.refusal("C5へ全力移動") == "no_exact_path"


def test_ramming():
    table = driving(ours={"attack": 2}, speed=2).act("賊に突撃して体当たり", "66 45 11")
    assert (table.checks[0].difficulty, table.cell(), table["賊"].body_points) == (9, "C6", 6)
    assert str(table.state.rides[0].cell) == "C6"
    assert table.act("賊に体当たり", "45 12 66")["賊"].body_points == 3
    assert duel("C2", "C2").refusal("賊に体当たり") == "cannot_ram"


@pytest.mark.parametrize(("allowed", "refusal"), [(True, None), (False, "cannot_ram")])
def test_whether_passengers_ram_is_a_house_rule(allowed, refusal):
    table = driving(
        hero("茜"), foe(at="C2", initiative=1), riders=("葵", "茜"), rules={"passengers_ram": allowed}
    )
    assert table.refusal("賊に体当たり", by="茜") == refusal


def test_the_driver_aims_worse():
    table = driving(hero("茜"), foe(at="C6", initiative=1), riders=("葵", "茜"))
    assert (table.difficulty("賊を撃つ"), table.difficulty("賊を撃つ", by="茜")) == (8, 7)


def test_a_rider_cannot_jump_but_the_frame_shields_after_the_save():
    table = driving(ours={"stance": {"jump_from": 1, "saves": True}, "body": 2})
    assert table.act("葵を撃つ", "34 66 66", by="賊")["葵"].body_points == 10
    assert table.checks[1] == (2, 3, 3, 1, None, False)
    assert table.act("葵を撃つ", "34 12 12", by="賊")["葵"].body_points == 9


def test_boarding_and_leaving_go_with_the_move():
    table = fight(hero(at="C2", vehicles=[TRUCK]), foe(at="C9"), crews=[{"vehicle": "軽トラ", "at": "C3"}])
    assert table.refusal("軽トラに乗る") == table.refusal("乗物から降りる") == "cannot_mount"
    assert table.act("C3へ移動して軽トラに乗り、賊を撃つ", "12").state.rides[0].riders == ["葵"]
    assert (table.events[0], table.refusal("軽トラに乗る")) == ("boarded", "cannot_mount")
    table.act("軽トラから降りてC5へ移動")
    assert (table.cell(), str(table.state.rides[0].cell)) == ("C5", "C3")
