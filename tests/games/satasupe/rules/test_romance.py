import pytest

from gm_assist.games.satasupe.odds import action_hint
from gm_assist.games.satasupe.rules.facts import RowRolled, Tempered, total
from gm_assist.games.satasupe.rules.romance import approach_plan, lovers
from tests.games.satasupe.rules.table import GUN, Table, always, duel, fight, foe, hero

SUITOR, ADMIRER = {"love": 5, "looks": "知的"}, {"likes_looks": "知的"}
MASTER = {"love": 3, "captives": ["賊"]}


def romance(ours=None, theirs=None, *more, **others):
    return Table("ロマンス", hero(**ours or {}), foe(**theirs or {}), *more, **others)


def tables(table):
    return [(row.who, row.table) for row in table.told(RowRolled)]


def difficulty(table):
    return total(approach_plan(table.state, table["葵"], table["賊"], "デート").difficulty)


def test_who_may_court_whom():
    assert romance(theirs={"sex": "女性"}).refusal("賊とデート") == "same_sex"
    assert romance(theirs={"sex": "♀"}).refusal("賊とデート") == "same_sex"
    assert romance({"sex": "おんな"}, {"sex": "おとこ"}).refusal("賊とデート") is None
    assert romance(theirs={"languages": ["英語"]}).refusal("賊とデート") == "no_shared_language"
    waived = {"opposite_sexes_only": False, "shared_language_needed": False}
    assert romance(theirs={"sex": "女", "languages": ["英語"]}, rules=waived).refusal("賊とデート") is None
    assert romance(rules={"pinning": False}).refusal("賊を押し倒す") == "switched_off"
    table = romance(MASTER, {"side": "player"}, rules={"control_of_players": False})
    assert table.refusal("賊にお願い") == "switched_off"


@pytest.mark.parametrize("age", [17, None])
def test_only_stated_adults(age):
    assert duel(ours=SUITOR | {"age": age}, theirs=ADMIRER).refusal("賊に告白") == "adults_only"
    assert romance(None, {"age": age}, foe("鬼")).refusal("賊とデート") == "adults_only"


def test_a_date():
    table = romance({"love": 3}, {"love": 2}).step("賊とデート", dice="34 34 33 34")
    assert tables(table) == [("葵", "遭遇表"), ("賊", "遭遇表")]
    assert table.checks[0][:3] == (3, 7, 1)
    assert (table["葵"].captives, table["賊"].acted, table.state.scene) == (["賊"], True, None)


def test_a_date_needs_planning_time_and_consent():
    assert duel().refusal("賊とデート") == "not_now"
    assert romance().amend(賊_行動済み="はい").refusal("賊とデート") == "no_date"
    assert romance().amend(賊_方針="デートに応じない").refusal("賊とデート") == "no_date"


def test_readying_is_free_while_planning():
    table = romance().step("ナイフを準備", "何もしない")
    assert (table["葵"].ready, len(table.asked)) == (["ナイフ"], 2)


def test_a_confession_is_a_support_action_and_needs_three():
    assert duel().refusal("賊に告白") == "not_their_type"
    table = duel(ours=SUITOR, theirs=ADMIRER).act("賊に告白", "66 66 12 12 12")
    assert (table["葵"].captives, tables(table), table["葵"].acted) == ([], [], True)
    assert table.act("C3へ移動して賊に告白", "66 66 66")["葵"].captives == ["賊"]
    assert table.state.kind == "血戦"


def test_a_confession_may_backfire():
    lost = romance(SUITOR, ADMIRER).step("賊に告白", dice="34 12 12 12 12")
    assert (lost["葵"].captives, lost["賊"].captives) == ([], ["葵"])
    assert not lovers(lost["葵"], lost["賊"])
    both = romance(SUITOR, ADMIRER).step("賊に告白", dice="34 66 66")
    assert lovers(both["葵"], both["賊"])


def test_a_kiss_interrupts_on_passion():
    def wounded(dice):
        return duel(ours={"love": 4}, theirs={"body_points": 6}).act(
            "賊を撃つ、隙あらば賊にキス", f"34 {dice}"
        )

    assert wounded("24").cell() == "C2"
    assert wounded("44 66 66 66 12").cell() == "C2"
    table = wounded("44 66 66 66 66")
    assert (table.cell(), table["葵"].captives) == ("C6", ["賊"])


def test_a_kiss_interrupts_an_approach():
    table = romance(SUITOR, ADMIRER | {"love": 4, "stance": {"kiss": "葵"}})
    assert table.step("賊に告白", dice="66" * 4 + "12" * 5)["賊"].captives == ["葵"]


def test_pinning():
    assert romance(SUITOR, None, hero("茜")).refusal("賊を押し倒す") == "onlookers"
    hidden = fight(hero(at="C2"), foe(at="C2"), hero("茜", "C6"), objects={"C4東": "壁"})
    assert hidden.refusal("賊を押し倒す") is None
    for dice in ("66 66 66 66 12 34", "11 34"):
        assert tables(romance(SUITOR).step("賊を押し倒す", dice=dice)) == [("葵", "ロマンスファンブル表")]
    assert romance(SUITOR).step("賊を押し倒す", dice="66" * 5)["賊"].acted


def test_a_fumble_rolls_the_table_which_may_start_a_fight():
    rows = [{"on": list(range(2, 13)), "text": "…", "effects": ["逆トリコ", "血戦"]}]
    table = romance(SUITOR, ADMIRER, tables={"ロマンスファンブル表": {"rows": rows}}).step(
        "賊に告白", dice="11 34"
    )
    assert (table["賊"].captives, table.step().state.kind) == (["葵"], "血戦")


def test_hobbies_and_tastes_help():
    ours, theirs = {"hobbies": ["酒", "猫", "本"]}, {"hobbies": ["猫", "酒"], "love": 5}
    assert difficulty(romance(ours, theirs)) == 8
    assert difficulty(romance(SUITOR, ADMIRER | {"likes_age": "年上", "age": 25, "love": 5})) == 8
    assert difficulty(romance(SUITOR, ADMIRER | {"likes_age": "年下", "age": 25, "love": 5})) == 9


def test_other_bonds_hinder():
    rival = hero("茜", captives=["賊"])
    assert difficulty(romance(None, None, rival)) == 6 + 1
    assert difficulty(romance(None, {"captives": ["茜"]}, rival)) == 6 + 3
    assert (
        difficulty(romance(None, {"captives": ["茜"]}, rival, rules={"lover_penalty_stacks": False})) == 6 + 2
    )
    assert difficulty(romance(MASTER, {"captives": ["葵"]})) == 6


def test_at_the_cap_a_bond_is_warned_of_and_not_recorded():
    table = romance({"captives": ["鬼"]}, None, foe("鬼"))
    assert "上限" in action_hint(table.state, table["葵"], table.action("賊とデート")).note
    assert table.step("賊とデート", dice="34 34 66")["葵"].captives == ["鬼"]


@pytest.mark.parametrize("dice", ["34", "44"])
def test_a_granted_request_hands_over_the_round(dice):
    table = fight(hero(at="C2", **MASTER), foe(at="C6"), foe("鬼", "C9"))
    assert table.refusal("鬼にお願い") == "not_captive"
    assert table.refusal("賊に命がけのお願い") == "fatal_request"
    table.act("賊にお願い", dice)
    assert table.order == ["賊", "鬼"]
    table.step("鬼:何もしない", "鬼に突撃", dice="33")
    assert (table.asked[1].about, table["鬼"].body_points) == ("賊", 8)
    assert (table.state.round, table["賊"].master) == (2, "")


def test_a_request_while_planning_lasts_the_turn_and_needs_a_fresh_master():
    table = romance(MASTER).step("賊にお願い", dice="44")
    assert table.step("ロマンス:葵/賊").step().events == ["has_acted"]
    assert table.state.played(table["賊"])
    assert not table.step("ターンを進める").state.played(table["賊"])


def test_one_who_has_acted_obeys_on_its_next_turn():
    table = duel(ours=MASTER).amend(賊_行動済み="はい").act("賊にお願い", "44")
    assert table.next_round()["賊"].master == "葵"
    assert table.next_round()["賊"].master == ""


def test_a_refusal_holds_for_the_day():
    table = romance(MASTER).step("賊にお願い", dice="12")
    assert (table["賊"].master, table["葵"].captives) == ("", ["賊"])
    assert table.amend(ターン=4).step("ターンを進める").step("場").refusal("賊にお願い") == "refused_today"
    assert table.amend(ターン=6).refusal("賊にお願い") is None
    assert romance(MASTER, {"stance": {"resists": False}}).step("賊にお願い")["賊"].master == "葵"


def test_five_under_frees_the_captive_and_ends_the_pair():
    table = romance(MASTER, {"captives": ["葵"]}).step("賊に秘密のお願い", dice="13")
    assert not lovers(table["葵"], table["賊"])
    table = romance(MASTER, {"temper": 6}).step("賊にお願い", dice="11")
    assert (table["葵"].captives, table["賊"].sheet.temper) == (["賊"], 7)


@pytest.mark.parametrize(
    ("wishes", "modifier"),
    [
        ("攻撃中止", 2),
        ("異能・異能", -2),
        ("秘密", -2),
        ("拳銃", -3),
        ("壺", -8),
        ("攻撃中止・秘密・異能", -1),
    ],
)
def test_what_is_asked_moves_the_roll(wishes, modifier):
    theirs = {"weapons": [GUN | {"price": 3}], "items": [{"name": "壺", "treasure": True}], "temper": 2}
    table = romance(MASTER, theirs).step(f"賊にお願い（{wishes}）", dice="56")
    assert table.told(Tempered)[0].result.total == 11 + modifier
    assert len(table["葵"].sheet.items) == (wishes == "壺")


def test_breaking_up():
    assert duel(ours=MASTER).refusal("賊と別れる") == "not_now"
    assert romance(MASTER, None, foe("鬼"), absent=["賊"]).refusal("賊と別れる") == "no_such_target"
    table = romance(MASTER | SUITOR, ADMIRER | {"love": 3}).step("賊と別れる", dice="44")
    assert (table.checks[0].difficulty, table["葵"].captives, table["葵"].sheet.experience) == (8, [], 1)
    assert romance().amend(葵_トリコ="賊").step("賊と別れる", dice="66")["葵"].sheet.experience == 0
    table = romance(MASTER, rules={"breakup_difficulty": "nine"}).step("賊と別れる", dice="44 44 44")
    assert (table["葵"].captives, tables(table)) == (["賊"], [])


def test_breaking_up_among_several_needs_their_number():
    def parting(dice):
        return romance({"love": 2, "captives": ["賊", "鬼"]}, None, foe("鬼")).step("賊と別れる", dice=dice)

    assert tables(parting("66 12 34")) == [("葵", "ロマンスファンブル表")]
    assert parting("66 66")["葵"].captives == ["鬼"]


def test_at_the_end_only_kept_bonds_stay():
    table = Table("イベント", hero(love=2, experience=1), foe(), foe("鬼")).amend(
        葵_トリコ="賊、鬼", 賊_トリコ="葵"
    )
    table.step().step("クリア", "鬼")
    assert (table["葵"].captives, table["賊"].captives, table["葵"].sheet.experience) == (["鬼"], [], 0)
    assert table["鬼"].sheet.talents[0].name == "葵のトリコ"


def test_comfort():
    assert romance(MASTER).refusal("賊と癒し合う") == "no_lover"
    table = romance(MASTER | {"mind_points": 4}, {"captives": ["葵"], "mind_points": 7, "trauma": 2})
    table.step("賊と癒し合う")
    assert [(table[name].mind_points, table[name].acted) for name in "葵賊"] == [(7, True), (8, True)]


@pytest.mark.parametrize(("dice", "points"), [("34 34 12", 10 - (1 + 1 + 2)), ("12 34 12", 7), ("12 12", 10)])
def test_a_combined_attack(dice, points):
    pair = hero(at="C2", captives=["蒼"]), hero("蒼", "C2", captives=["葵"])
    table = fight(*pair, foe(at="C6", stance={"saves": True}))
    assert table.refusal("賊に合体攻撃") == "no_partner"
    table.act("1下げて待機")
    assert table.refusal("C3へ移動して賊に合体攻撃") == "no_partner"
    assert table.act("賊に合体攻撃", dice)["賊"].body_points == points
    assert table["蒼"].acted


def test_only_a_confession_backfires():
    table = romance({"age": 18}, {"age": 18}).step("賊とデート", dice="34 34 34")
    assert (table["葵"].captives, table["賊"].captives) == (["賊"], [])


def test_a_target_must_be_there_and_still_standing():
    assert romance(None, None, foe("鬼"), absent=["鬼"]).refusal("鬼とデート") == "no_such_target"
    table = romance(None, {"mind_points": 1}, tables={"遭遇表": always("精神点-1")}).step(
        "賊とデート", dice="34 34"
    )
    assert (table.checks, table["葵"].captives) == ([], [])


def test_the_same_age_is_a_taste_of_its_own():
    assert [difficulty(romance(None, {"likes_age": age})) for age in ("年上", "同い年", "年下")] == [6, 5, 6]


def test_a_combined_attack_needs_a_willing_lover_and_another_target():
    pair = hero(at="C2", captives=["蒼"]), hero("蒼", "C2", captives=["葵"])
    table = fight(*pair, foe(at="C6")).act("1下げて待機")
    assert (table.refusal("賊に合体攻撃"), table.refusal("蒼に合体攻撃")) == (None, "no_partner")
    assert table.amend(蒼_行動済み="はい").refusal("賊に合体攻撃") == "no_partner"
    assert table.amend(蒼_行動済み="いいえ", 蒼_モラル="律").refusal("賊に合体攻撃") == "no_partner"


def test_a_confession_needs_no_free_turn_and_does_not_backfire_on_other_totals():
    table = romance(SUITOR, ADMIRER).amend(賊_行動済み="はい").step("賊に告白", dice="66 66 66")
    assert (table["葵"].captives, table["賊"].captives) == (["賊"], [])
