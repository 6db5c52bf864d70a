import pytest

from gm_assist.games.satasupe.rules.facts import Moved, RowRolled, Tempered
from tests.games.satasupe.rules.table import GUN, KNIFE, Table, always, duel, fight, foe, hero

SAVING, JUMPING = {"saves": True}, {"saves": True, "jump_from": 1}


def shot(damage, stance=None, objects=None, **theirs):
    """葵's hit, on a roll of 34, deals this much."""
    rest = {key: theirs.pop(key) for key in ("rules", "tables") if key in theirs}
    ours = {"weapons": [GUN | {"damage": damage - 1}, KNIFE]}
    return duel(ours=ours, theirs={"stance": stance} | theirs, objects=objects, **rest)


def test_every_blow_is_saved_against_with_body():
    table = shot(6, SAVING, body=3).act("賊を撃つ", "34 33 23 66")
    assert table.checks[1][:2] == (3, 6)
    assert table["賊"].body_points == 6
    assert len(table.act("賊を撃つ", "34 66 66 66 66").checks) == 2


def test_a_save_at_its_limits():
    assert shot(2, SAVING, body=5).act("賊を撃つ", "34 13 14 14")["賊"].body_points == 10
    fumbled = shot(4, SAVING, body=2).act("賊を撃つ", "34 66 11")
    assert (fumbled["賊"].body_points, fumbled.told(RowRolled)) == (6, [])
    assert shot(14, SAVING).act("賊を撃つ", "34 33 34").checks[1].effective_fumble_rate == 3
    assert shot(17, SAVING).act("賊を撃つ", "34 34").checks[1].auto_fail
    assert len(shot(4).act("賊を撃つ", "34").checks) == 1


def test_a_jump_cancels_all_damage_once_a_round():
    table = shot(4, JUMPING, body=3).act("賊を撃つ", "34 12 23")
    assert (table.checks[1].fumble_rate, table["賊"].body_points) == (2, 10)
    assert table.act("賊を撃つ", "34 23 12 12")["賊"].body_points == 7
    assert "jumped" in table.next_round().act("賊を撃つ", "34 23").events


def test_a_failed_jump_is_spent_and_a_hopeless_one_is_not_tried():
    table = shot(4, JUMPING).act("賊を撃つ", "34 22")
    assert (table["賊"].body_points, table["賊"].footing.jumped) == (6, True)
    assert not shot(16, JUMPING).act("賊を撃つ", "34 12 34")["賊"].footing.jumped
    table = duel(ours={"stance": JUMPING}, objects={"C3": "ダメージ源"}).act("C3へ移動", "2 66")
    assert (table["葵"].body_points, table.cell()) == (10, "C3")


def test_no_jump_against_a_charge_or_a_counter():
    assert "jumped" not in shot(4, JUMPING).act("賊に突撃", "34 66").events
    table = duel(ours={"stance": JUMPING}, theirs={"stance": {"counters": True}}).act("賊に突撃", "12 66 66")
    assert table["葵"].body_points == 8


def test_the_attacker_moves_a_jumper():
    objects = {"C7": "障害物", "C8": "障害物、ダメージ源"}
    table = shot(4, JUMPING, objects).act("賊を撃つ", "34 66 1 12")
    assert (table.cell("賊"), table["賊"].body_points) == ("C8", 6)
    for out_of_reach in (objects | {"C7東": "壁"}, {"C9": "ダメージ源"}):
        assert shot(4, JUMPING, out_of_reach).act("賊を撃つ", "34 66").cell("賊") == "C6"
    assert shot(4, JUMPING, {"C6": "障害物"}).act("賊を撃つ", "45 66").cell("賊") != "C6"
    assert shot(4, JUMPING, objects).act("賊を撃つ 強制移動しない", "34 66").told(Moved) == []


@pytest.mark.parametrize(("dice", "morale"), [("44", ""), ("24", "律"), ("34", "迷")])
def test_falling_to_half_calls_for_morale(dice, morale):
    assert shot(5).act("賊を撃つ", f"34 {dice}")["賊"].footing.morale == morale
    assert shot(4).act("賊を撃つ", "34").told(Tempered) == []


def test_morale_is_skipped_at_zero_and_its_pool_is_a_house_rule():
    assert shot(10).act("賊を撃つ", "34 34").told(Tempered) == []
    table = shot(5, rules={"morale_pool": "mind"}).act("賊を撃つ", "34")
    assert table.act("その他:怯える", "24", answers=["精神点-5"])["葵"].footing.morale == "律"


def test_morale_is_checked_only_on_crossing_the_line():
    table = shot(2, body_points=5).act("賊を撃つ", "34")
    assert table.told(Tempered) == []
    assert len(table.amend(賊_肉体点=6).act("賊を撃つ", "34 44").told(Tempered)) == 1


def test_lost_nerve_bars_attacks_until_a_retry():
    assert duel().refusal("気合入れ") == "nerve_intact"
    table = duel().amend(葵_モラル="律")
    assert table.refusal("賊を撃つ") == table.refusal("賊に突撃") == "lost_nerve"
    assert table.refusal("C3へ移動してナイフを準備") is None
    assert table.act("気合入れ", "44").refusal("賊を撃つ") is None
    assert table.amend(葵_モラル="律").act("気合入れ", "34")["葵"].footing.morale == "迷"


def test_a_bewildered_character_has_no_turn_and_only_plain_saves_until_the_fight_ends():
    table = shot(4, JUMPING).amend(賊_モラル="迷")
    assert table.order == ["葵"]
    assert table.act("賊を撃つ", "34 66")["賊"].body_points == 7
    assert table.step(None)["賊"].footing.morale == ""


@pytest.mark.parametrize(
    ("effect", "points", "able", "dead"),
    [("気絶", 0, False, False), ("死亡", 0, False, True), ("無傷", 7, True, False)],
)
def test_the_mortal_wound_row_decides(effect, points, able, dead):
    victim = shot(12, body_points=7, tables={"致命傷表": always(effect)}).act("賊を撃つ", "34 34")["賊"]
    assert (victim.body_points, victim.able, victim.dead) == (points, able, dead)


def test_the_dying_die_when_the_turn_passes_untreated():
    def wounded():
        return shot(12, tables={"致命傷表": always("瀕死")}).act("賊を撃つ", "34 34").step(None)

    assert wounded().step("ターンを進める")["賊"].dead
    assert wounded().step("賊:肉体点+1").step("ターンを進める")["賊"].able


def test_the_incapacitated_do_nothing_until_both_pools_recover():
    table = fight(hero(at="C2"), foe(at="C6", stance=JUMPING | {"counters": True})).amend(賊_精神点=0)
    assert table.order == ["葵"]
    assert table.act("賊に突撃").checks == []
    assert table.amend(賊_肉体点=0, 賊_精神点=1).order == []
    assert table.amend(賊_肉体点=1).order == ["賊"]


@pytest.mark.parametrize(("dice", "points"), [("45", 1), ("44", 0)])
def test_a_mortal_wound_row_may_call_for_a_check(dice, points):
    tables = {"致命傷表": always("判定:精神9", "成功:肉体点+1", "失敗:気絶")}
    assert shot(12, tables=tables).act("賊を撃つ", f"34 34 {dice}")["賊"].body_points == points


def test_a_further_table_can_still_undo_the_blow():
    tables = {"致命傷表": always("表:幸運"), "幸運": always("無傷")}
    assert shot(12, body_points=7, tables=tables).act("賊を撃つ", "34 34 34")["賊"].body_points == 7


def test_a_pasted_mortal_wound_row_is_suggested_to_knock_out():
    pasted = {"rows": [{"on": list(range(2, 13)), "text": "本の文面"}]}
    assert (
        "unconscious" in shot(12, tables={"致命傷表": pasted}).act("賊を撃つ", "34 34", answers=[None]).events
    )


def test_outside_a_fight_nobody_jumps_or_checks_morale():
    table = Table("イベント", hero(stance=JUMPING)).step().step("葵:ダメージ7", dice="66")
    assert (table["葵"].body_points, table.told(Tempered)) == (4, [])


def test_a_harmless_hit_needs_no_save():
    assert len(shot(0, SAVING).act("賊を撃つ", "34").checks) == 1


def test_a_jumper_is_pushed_only_by_a_foe_and_into_view():
    friends = fight(hero(at="C2"), hero("茜", "C6", JUMPING), foe(), objects={"C7": "ダメージ源"})
    assert friends.act("茜を撃つ", "34 66").cell("茜") == "C6"
    walled = {"C6": "障害物", "B5東": "壁", "B5南": "壁"}
    assert shot(4, JUMPING, walled).act("賊を撃つ", "45 66").cell("賊") == "C5"


def test_only_body_points_save_the_dying():
    table = shot(12, tables={"致命傷表": always("瀕死")}).act("賊を撃つ", "34 34").step(None)
    assert table.step("賊:精神点+1").step("ターンを進める")["賊"].dead
