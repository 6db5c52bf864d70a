import pytest
from pydantic import ValidationError

from gm_assist.games.satasupe.odds import action_hint
from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.facts import Listed, RowRolled
from gm_assist.games.satasupe.rules.scene import TRACK
from tests.games.satasupe.rules.table import TRUCK, Table, always, foe, hero

BIKE = {"name": "バイク", "speed": 3}
CREW = [{"vehicle": "軽トラ", "riders": ["葵", "茜"]}]


def chase(*cast, runners=("葵",), **others):
    return Table("ケチャップ", *cast or (hero(), foe()), runners=runners, **others)


def driven(**others):
    return chase(
        hero(vehicles=[TRUCK]), hero("茜", mind=2), foe(), runners=["葵", "茜"], crews=CREW, **others
    )


def places(table):
    return [TRACK[piece.position] for piece in table.state.pieces]


def bids(table):
    return [f"{name}{bid or '×'}" for name, bid in table.told(Listed)[0].entries]


def test_the_gm_sets_sides_and_cells():
    assert TRACK == ("0レンジ", "近距離", "中距離", "遠距離", "バイバイ")
    table = chase(hero(at="近距離"), foe(at="遠距離"), runners=["賊"])
    assert (places(table), [piece.runs for piece in table.state.pieces]) == (
        ["近距離", "遠距離"],
        [False, True],
    )


def test_a_vehicle_takes_part_through_its_driver_who_may_swap():
    assert driven().refusal("賊に運転を代わって7でススム") == "no_such_driver"
    table = driven().step("パス", "茜に運転を代わって7でススム", dice="12 12 34")
    assert (bids(table), table.checks[0][:2]) == (["賊×", "茜7"], (2, 7 - 1 + 1))
    assert table.step("パス", "7でススム", dice="33").checks[0][:2] == (2, 6)


def test_a_round():
    table = chase(hero(mind=2), foe()).step("7まで競ってモドス", "9まで競ってススム", dice="16 26")
    assert bids(table) == ["賊5", "葵6", "賊7", "葵8", "賊×"]
    assert [check[:3] for check in table.checks] == [(2, 8, 1)]
    assert (places(table), table.state.round, table["葵"].acted) == (["遠距離", "0レンジ"], 2, False)
    assert table.refusal("4でススム") == "unclear_action"
    assert (table.refusal("4まで競ってススム"), table.refusal("5まで競ってススム")) == ("bad_bid", None)


def test_chasers_bid_first_in_a_cell_then_whoever_spoke_first_and_a_pass_is_final():
    cast = hero("茜", "中距離"), hero(at="中距離"), foe(at="中距離")
    table = chase(*cast, runners=["葵", "茜"])
    table.state.pieces[1].order = Action("ススム", number=6)
    table.step("パス", "7まで競ってススム", dice="66")
    assert bids(table) == ["賊×", "葵5", "茜6", "葵×"]


def test_all_may_pass_and_high_bids_are_warned_of():
    table = chase().step("パス", "パス")
    assert (places(table), table.checks) == (["中距離", "0レンジ"], [])
    notes = [
        action_hint(table.state, table["葵"], table.action(f"{bid}でススム")).note for bid in (12, 13, 17)
    ]
    assert [each.partition("・")[2] for each in notes] == ["", "ファンブル率上昇", "必ず失敗"]


@pytest.mark.parametrize("dice", ["12", "11"])
def test_a_failed_move_is_one_accident(dice):
    on_foot, in_a_truck = (each.step("パス", "7でススム", dice=f"{dice} 34") for each in (chase(), driven()))
    assert [row.table for row in on_foot.told(RowRolled)] == ["汎用アクシデント表"]
    assert [row.table for row in in_a_truck.told(RowRolled)] == ["アクシデント表"]
    assert places(on_foot)[0] == "中距離"


def test_a_side_may_be_emptied_by_accidents():
    tables = {"汎用アクシデント表": always("脱落")}
    assert "got_away" in chase(tables=tables).step("7でモドス", "パス", dice="12 34").events
    assert "run_down" in chase(tables=tables).step("パス", "7でススム", dice="12 34").events


@pytest.mark.parametrize(("allies_too", "ally"), [(True, "0レンジ"), (False, "近距離")])
def test_modosu(allies_too, ally):
    cast = hero(), foe(at="近距離"), foe("鬼", "近距離"), foe("狼")
    table = chase(*cast, rules={"modosu_moves_allies": allies_too})
    assert table.refusal("7でモドス") == "chasers_only"
    table.step("賊:7でモドス/鬼:パス/狼:パス", "パス", dice="34")
    assert places(table) == ["近距離", "近距離", ally, "0レンジ"]


def test_kechirasu_is_two_accidents():
    table = chase(tables={"汎用アクシデント表": always("ムーブ難易度+1")})
    table.step("パス", "7で賊をケチラス", dice="34 34 34")
    assert table.step("7でモドス", "パス", dice="45").checks[0].difficulty == 9


def test_tobiutsuru_starts_a_fight_with_that_character():
    assert chase().refusal("7で賊にトビウツル") == "out_of_reach"
    table = chase(hero(), foe(at="中距離"), foe("鬼")).step("賊:パス/鬼:パス", "7で賊にトビウツル", dice="34")
    assert (table.state.kind, [each.name for each in table.state.cast()]) == ("血戦", ["葵", "賊"])
    assert table.state.in_melee(table["葵"])


def test_one_carried_vehicle_is_declared():
    table = chase(hero(vehicles=[TRUCK, BIKE, BIKE | {"name": "船", "carried": False}]), foe())
    assert table.refusal("船に乗って7でススム") == "not_carried"
    table.step("パス", "軽トラに乗ってパス").step("パス", "バイクに乗ってパス")
    assert table.state.pieces[0].vehicle.name == "バイク"


@pytest.mark.parametrize(
    ("speeds", "difficulty"),
    [((3, 1, 1), 6), ((3, 3, 1), 6), ((3, 3, 3), 7), ((1, 3, 1), 7), ((0, None, None), 6)],
)
def test_the_fastest_has_it_easier(speeds, difficulty):
    names = dict(zip("葵賊鬼", speeds, strict=True))
    cast = [
        (hero if name == "葵" else foe)(name, vehicles=[{"name": f"{name}号", "speed": speed or 0}])
        for name, speed in names.items()
    ]
    crews = [{"vehicle": f"{name}号", "riders": [name]} for name, speed in names.items() if speed is not None]
    table = chase(*cast, crews=crews).step("賊:パス/鬼:パス", "7でススム", dice="66")
    assert table.checks[0].difficulty == difficulty


def test_a_water_chase_needs_a_boat_or_the_gms_leave():
    assert driven(medium="水中").state.scene is None
    assert len(driven(medium="水中", admitted=["軽トラ"]).state.pieces) == 2
    table = chase(hero(vehicles=[TRUCK, BIKE | {"features": ["水中"]}]), foe(), medium="水中")
    assert (table.refusal("軽トラに乗ってパス"), table.refusal("バイクに乗ってパス")) == (
        "wrong_medium",
        None,
    )


def test_another_stat():
    assert (
        chase(hero(crime=4), foe(), stat="犯罪").step("パス", "7でススム", dice="34").checks[0].max_rolls == 4
    )


def test_both_endings_lead_on():
    onward = {"next": "クリア", "otherwise": "ゲームオーバー"}
    away = chase(hero(at="遠距離"), foe(), **onward).step("パス", "7でススム", dice="34")
    caught = chase(hero(at="近距離"), foe(), **onward).step("7でモドス", "パス", dice="34")
    assert (away.question().suggestion, caught.question().suggestion) == ("クリア", "ゲームオーバー")
    assert caught.step("血戦:葵/賊").state.kind == "血戦"
    assert chase(hero(at="0レンジ"), foe(at="近距離")).step("パス", "パス").state.kind == "ケチャップ"


def test_runners_are_settled_one_by_one_and_chasers_stay_short_of_the_end():
    table = chase(hero(at="0レンジ"), foe(at="0レンジ"), foe("鬼", "遠距離"), runners=["賊", "鬼"])
    assert table.state.round == 1
    table.step("賊:パス/鬼:パス", "パス")
    assert ([piece.fate for piece in table.state.pieces], table.state.round) == (["", "caught", ""], 2)
    assert places(table.amend(葵_位置="遠距離").step("パス", "7でススム", dice="34"))[0] == "遠距離"


def test_the_gm_allows_a_romance_between_rounds():
    table = chase(hero(love=3, looks="知的"), foe(likes_looks="知的")).amend(幕間のロマンス="葵")
    table.step("賊に告白", dice="66 66 66")
    assert (table["葵"].captives, table.question().key) == (["賊"], "orders")


def test_the_end_is_offered_when_time_is_up():
    assert "got_away" in chase(rounds=1).step("パス", "パス", None).events


def test_a_vehicle_that_is_not_carried_cannot_start_a_chase():
    with pytest.raises(ValidationError, match="undefined"):
        chase(
            hero(vehicles=[TRUCK | {"carried": False}]), hero("茜"), foe(), runners=["葵", "茜"], crews=CREW
        )
