import pytest

from gm_assist.games.satasupe.rules.arms import wield
from gm_assist.games.satasupe.rules.facts import RowRolled
from gm_assist.games.satasupe.rules.tactics import sensible
from tests.games.satasupe.rules.table import GUN, KNIFE, always, duel, fight, foe, hero

RIFLE = {"name": "小銃", "aim": 9, "damage": 4, "reach": "射撃"}
COUNTERING = {"stance": {"counters": True}, "attack": 2, "weapons": [KNIFE]}


def test_only_guns_reach_other_cells_and_at_any_range():
    table = fight(hero(at="A1"), hero("茜", "A5"), foe(at="A11"), objects={"A7": "障害物"})
    assert table.difficulty("賊を撃つ") == 7
    assert table.refusal("ナイフで賊を攻撃") == "out_of_reach"
    assert duel("C2", "C2").act("賊を撃つ", "34")["賊"].body_points == 7


def test_a_wall_across_the_line_blocks_it():
    assert duel(objects={"C4東": "壁"}).refusal("賊を撃つ") == "no_line_of_fire"
    assert duel("C2", "D6", objects={"C4南": "壁"}).refusal("賊を撃つ") == "no_line_of_fire"
    assert duel("C2", "D6", objects={"C3南": "壁", "C4東": "壁"}).difficulty("賊を撃つ") == 7


def test_a_corner_is_cover_and_a_joint_is_a_wall():
    assert duel("A1", "C3", objects={"A1東": "壁"}).difficulty("賊を撃つ") == 9
    assert duel("A1", "C3", objects={"A1東": "壁", "A2南": "壁"}).difficulty("賊を撃つ") == 9
    assert duel("A1", "C3", objects={"A1-B1東": "壁"}).refusal("賊を撃つ") == "no_line_of_fire"
    assert duel("A1", "C3", objects={"A1東": "壁", "A1南": "壁"}).refusal("賊を撃つ") == "no_line_of_fire"


@pytest.mark.parametrize(("stacks", "difficulty"), [(False, 11), (True, 13)])
def test_corner_and_darkness_count_once_by_default(stacks, difficulty):
    table = duel("A1", "C3", objects={"A1東": "壁", "C3": "障害物"}, rules={"cover_stacks": stacks})
    assert table.amend(ジオラマ_暗闇=-1).difficulty("賊を撃つ") == difficulty


def test_a_shot_into_a_melee_hits_anyone_there():
    table = fight(hero(at="C2"), hero("茜", "C6"), foe(at="C6"))
    table["茜"].footing.sprinted = True
    table.act("賊を撃つ", "34 1").act("賊を撃つ", "34 2")
    assert (table["茜"].body_points, table["賊"].body_points) == (7, 7)
    assert fight(hero(at="C2"), foe(at="C6"), foe("鬼", "C6")).act("鬼を撃つ", "34")["鬼"].body_points == 7


def test_a_hit_deals_its_level_plus_the_weapon():
    table = duel("C2", "C2", {"attack": 3}).act("賊に格闘", "34 12 66")
    assert table.checks[0][:2] == (3, 7)
    assert table["賊"].body_points == 10 - (2 + 1)
    assert table.act("賊に格闘", "12 12 12")["賊"].body_points == 7


def test_an_attack_stops_where_the_standing_order_says():
    table = duel(ours={"attack": 5}).act("賊を撃つ、成功度2で止める", "34 34")
    assert table.aim("賊を撃つ").stop_at == 2


@pytest.mark.parametrize(
    ("dice", "points"),
    [("33 33 33 12", (10, 7)), ("33 12 33 33", (7, 10)), ("33 12 33 12", (10, 10)), ("11 34 33 12", (8, 10))],
)
def test_a_charge_and_its_counter_compare_levels(dice, points):
    table = duel(ours={"attack": 2}, theirs=COUNTERING).act("賊に突撃", dice)
    assert [check.difficulty for check in table.checks] == [6, 6]
    assert (table["葵"].body_points, table["賊"].body_points) == points


@pytest.mark.parametrize(("rule", "counters"), [("free", 2), ("once", 1), ("action", 1)])
def test_how_often_one_counters_is_a_house_rule(rule, counters):
    table = duel(theirs=COUNTERING, rules={"counters": rule}).act("賊に突撃", "12 12 12")
    assert table["賊"].acted == (rule == "action")
    table.amend(葵_位置="C2").act("賊に突撃", "12" + " 12 12" * (counters - 1))
    assert len(table.checks) == counters


def test_nobody_counters_under_lost_nerve():
    assert len(duel(theirs=COUNTERING).amend(賊_モラル="律").act("賊に突撃", "12").checks) == 1


def test_readying():
    weapons = [GUN, KNIFE, RIFLE, GUN | {"name": "予備", "carried": False}]
    table = duel(ours={"weapons": weapons})
    assert table.aim("小銃で賊を撃つ").difficulty == (("", 9), ("抜き撃ち", 1))
    assert table.act("小銃で賊を撃つ", "12")["葵"].ready == ["拳銃", "ナイフ"]
    assert table.refusal("予備で賊を撃つ") == "not_carried"
    assert table.refusal("拳銃とナイフと小銃を準備") == "two_weapons"
    table.act("小銃を準備")
    assert (table.difficulty("小銃で賊を撃つ"), table.difficulty("拳銃で賊を撃つ")) == (9, 8)
    assert table.difficulty("小銃を抜き打ちで賊を撃つ") == table.difficulty("抜き撃ちで小銃で賊を撃つ") == 9


def test_using_one_support_item_or_talent():
    kit = {"name": "薬", "timing": "支援", "effects": ["相手:肉体点+2"], "used_up": True}
    talents = [{"name": "眼力", "timing": "支援"}, {"name": "鉄腕", "timing": "常駐"}]
    table = duel(ours={"items": [kit], "talents": talents, "body_points": 6})
    assert table.refusal("鉄腕を使う") == "not_support"
    assert table.act("薬を使う")["葵"].body_points == 8
    assert table["葵"].sheet.items == ()
    assert table.act("賊に眼力を使う", answers=["相手:精神点-1"])["賊"].mind_points == 9


def test_any_other_action_is_ruled_by_the_gm():
    table = duel().act("その他：大声で脅す", answers=["精神点-1"])
    assert table.asked[0].about == ("葵", "大声で脅す", "賊")
    assert table["葵"].mind_points == 9


def test_the_helpless_are_hit_without_a_roll_only_in_the_same_cell():
    assert duel().refusal("賊にとどめ") == "still_standing"
    assert duel("C2", "C2").amend(賊_精神点=0).act("賊にとどめ")["賊"].dead
    assert duel("C2", "C2").amend(賊_精神点=0).act("賊に格闘")["賊"].body_points == 8
    table = duel(theirs={"stance": {"saves": True}}).amend(賊_精神点=0)
    assert not table.act("賊を撃つ（とどめ）", "12")["賊"].dead
    assert table.act("賊を撃つ（とどめ）", "34")["賊"].dead


def test_a_fumble_rolls_its_table():
    table = duel("C2", "C2", tables={"命中判定ファンブル表": always("武器故障")}).act("賊に格闘", "11 34")
    assert table.told(RowRolled)[0].table == "命中判定ファンブル表"
    assert table["葵"].broken == ["ナイフ"]


@pytest.mark.parametrize(("means", "broken"), [("小銃", ["小銃"]), ("素手", [])])
def test_only_the_weapon_that_fumbled_breaks(means, broken):
    tables = {"命中判定ファンブル表": always("武器故障")}
    table = duel("C2", "C2", {"weapons": [GUN, KNIFE, RIFLE]}, tables=tables).act(
        f"{means}で賊を攻撃", "11 34"
    )
    assert (table["葵"].broken, table["葵"].ready) == (broken, ["拳銃", "ナイフ"])


def test_a_harmful_item_is_neither_listed_nor_turned_on_its_user():
    table = duel(
        ours={"items": [{"name": "火炎瓶", "timing": "支援", "effects": ["相手:肉体点-3"]}], "body_points": 4}
    )
    assert [each for each in sensible(table.state, table["葵"]) if each.verb == "使用"] == []
    assert table.refusal("火炎瓶を使う") == "unclear_action"
    assert table.act("賊に火炎瓶を使う")["賊"].body_points == 7


def test_two_weapons_are_easier_and_riskier():
    check = duel(ours={"weapons": [GUN, GUN]}).aim("二丁拳銃で賊を撃つ").check
    assert (check.difficulty, check.fumble_rate) == (6, 2)
    assert duel(ours={"weapons": [GUN, GUN], "ready": []}).difficulty("二丁拳銃で賊を撃つ") == 7
    assert duel(ours={"weapons": [GUN, GUN], "ready": ["拳銃"]}).difficulty("二丁拳銃で賊を撃つ") == 7
    assert duel(ours={"weapons": [GUN]}).refusal("二丁拳銃で賊を撃つ") == "only_one"


def test_a_mixed_pair_takes_the_worse_of_each():
    club = KNIFE | {"name": "棍棒", "damage": 0, "adds_destroy": True}
    table = duel(ours={"weapons": [GUN, RIFLE, club], "destroy": 5}, there="C11", objects={"C5": "障害物"})
    assert wield(table.state, table["葵"], ("小銃", "拳銃"))[1:3] == (9, 2)
    assert wield(table.state, table["葵"], ("小銃", "棍棒")).damage == 4
    assert table.refusal("拳銃と棍棒で賊を撃つ") == "out_of_reach"


def test_a_pairs_features():
    one = GUN | {"features": ["必殺10", "爆発3", "隠密", "サタスペ", "強制"]}
    other = RIFLE | {"features": ["必殺１２", "爆発2", "両手"]}
    table = duel(ours={"weapons": [one, other]})
    features = wield(table.state, table["葵"], ("小銃", "拳銃")).features
    assert features == {"必殺": 12, "爆発": 2, "サタスペ": None, "両手": None, "強制": None}


def test_a_feature_of_either_weapon_alone_is_lost():
    table = duel(ours={"weapons": [GUN | {"features": ["隠密"]}, RIFLE | {"features": ["必殺9"]}]})
    assert wield(table.state, table["葵"], ("小銃", "拳銃")).features == {}


def test_a_fallen_ally_makes_no_melee_of_the_targets_cell():
    table = fight(hero(at="C2"), hero("茜", "C6", body_points=0), foe(at="C6"))
    assert table.act("賊を撃つ", "34")["賊"].body_points == 7


def test_a_charger_killed_by_its_own_fumble_is_not_countered():
    table = duel(theirs=COUNTERING, tables={"命中判定ファンブル表": always("死亡")})
    assert len(table.act("賊に突撃", "11 34").checks) == 1


def test_only_a_charge_is_countered():
    assert len(duel("C2", "C2", theirs=COUNTERING).act("賊に格闘", "12").checks) == 1


def test_a_stray_finishing_shot_only_wounds():
    table = fight(hero(at="C2"), hero("茜", "C6"), foe(at="C6", body_points=0), foe("鬼", "C6"))
    assert (table.act("賊を撃つ（とどめ）", "34 1")["茜"].body_points, table["賊"].dead) == (7, False)


def test_what_was_left_behind_is_of_no_use():
    items = [{"name": "ゴーグル", "carried": False}, {"name": "薬", "timing": "支援", "carried": False}]
    table = duel(ours={"items": items}).amend(ジオラマ_暗闇=-1)
    assert (table.difficulty("賊を撃つ"), table.refusal("薬を使う")) == (9, "not_support")
