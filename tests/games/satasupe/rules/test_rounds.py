from gm_assist.games.satasupe.rules.facts import Moved
from gm_assist.rules.engine import Choose
from tests.games.satasupe.rules.table import always, duel, fight, foe, hero


def test_the_gm_lays_out_the_map():
    table = duel("H11", "H11", objects={"B2": "障害物"})
    assert (table.state.diorama.width, table.state.diorama.height) == (11, 8)
    assert (table.cell(), table.cell("賊"), table.things("B2")) == ("H11", "H11", ["障害物"])
    assert duel("A1", "B15", layout={"width": 15, "height": 2}).cell("賊") == "B15"


def test_everyone_acts_once_by_initiative_and_then_a_round_begins():
    table = fight(hero(initiative=5), foe(initiative=4), hero("茜", initiative=6))
    assert table.order == ["茜", "葵", "賊"]
    assert table.step("何もしない").order == ["葵", "賊"]
    assert table.state.round == 1
    table.step("賊:何もしない", "何もしない")
    assert (table.state.round, table.order) == (2, ["茜", "葵", "賊"])


def test_ties_roll_off_again_while_equal_and_afresh_each_round():
    table = fight(hero(initiative=5), hero("茜", initiative=5), foe(initiative=5), dice="336 25")
    assert table.order == ["賊", "茜", "葵"]
    assert table.next_round("531").order == ["葵", "茜", "賊"]


def test_waiting_lowers_initiative_once_for_one_round():
    table = duel()
    assert table.refusal("10下げて待機") == table.refusal("C3へ移動して2下げて待機") == "cannot_wait"
    assert table.refusal("0下げて待機") == "cannot_wait"
    assert table.act("9下げて待機").order == ["賊", "葵"]
    assert duel().act("1下げて待機").refusal("1下げて待機") == "cannot_wait"
    assert table.next_round().order == ["葵", "賊"]


def test_a_turn_is_a_move_and_then_one_action():
    table = duel().act("C3へ移動して賊を撃つ", "34")
    assert isinstance(table.facts[0], Moved)
    assert table["賊"].body_points == 7
    assert table.refusal("賊を撃ってからC4へ移動") == "move_first"
    assert table.refusal("賊を撃ってナイフを準備") == "unclear_action"


def test_the_gm_confirms_the_end_once_a_side_has_nobody_willing():
    table = duel().amend(賊_モラル="律")
    table.step("続行", "賊:何もしない", "何もしない")
    assert table.state.kind == "血戦"
    assert table.step(None).events == ["won"]
    assert table.state.scene is None


def test_the_end_is_offered_when_time_is_up():
    table = duel(rounds=1).step("賊:何もしない", "何もしない")
    assert table.question().key == "ending"
    assert table.step("続行").state.round == 2


def test_the_winners_may_loot_the_beaten():
    def won():
        return duel(theirs={"loot": "宝"}, tables={"宝": always("入手:指輪")}).amend(賊_肉体点=0)

    assert won().step(None, "戦利品を漁る", dice="34")["葵"].sheet.items[0].name == "指輪"
    assert won().step(None, "立ち去る")["葵"].sheet.items == ()


def test_a_turn_costs_one_wait_and_a_void_order_falls_back():
    table = fight(hero(at="C2"), foe(at="C3"), foe("鬼", "C9"))
    table.step("賊:C2へ移動して葵に格闘/鬼:何もしない", "A2へ移動", dice="34")
    assert [(each.key, isinstance(each, Choose)) for each in table.asked] == [
        ("orders", False),
        ("turn", True),
    ]
    assert "fell_back" in table.events
    assert table["葵"].body_points == 7


def test_orders_cover_enemies_who_open_the_next_round():
    table = fight(foe(at="A1"), hero(at="H11")).step("賊:何もしない")
    assert table.step("賊:A2へ移動", "何もしない").cell("賊") == "A2"
    assert table.order == ["葵"]


def test_only_beaten_enemies_are_looted_and_only_by_the_party():
    fallen = {"loot": "宝", "body_points": 0}
    cast = foe("鬼", loot="宝"), hero(), hero("茜", **fallen), foe(**fallen)
    table = fight(*cast, tables={"宝": always("入手:指輪")}).step(
        "亜侠の勝ちで終了", "戦利品を漁る", dice="34"
    )
    assert [each.name for each in table.state.characters.values() if each.sheet.items] == ["葵"]


def test_a_party_with_nobody_willing_is_offered_defeat():
    assert duel().amend(葵_モラル="律").step(None).events == ["defeated"]
    assert duel().amend(葵_モラル="律", 賊_モラル="律").step(None).events == ["defeated"]


def test_the_fallen_do_not_loot_and_the_fled_are_not_looted():
    cast = hero("茜", body_points=0), hero(), foe(loot="宝", body_points=0), foe("鬼", loot="宝")
    table = fight(*cast, tables={"宝": always("入手:指輪")}).amend(鬼_位置="退場")
    assert len(table.step(None, "戦利品を漁る", dice="34")["葵"].sheet.items) == 1


def test_an_end_that_was_declined_is_not_offered_again_that_round():
    table = fight(hero(), hero("茜"), foe()).amend(賊_モラル="律").step("続行", "何もしない")
    assert table.question().key == "orders"
