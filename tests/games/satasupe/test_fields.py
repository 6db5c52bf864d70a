from copy import deepcopy

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from gm_assist.games.satasupe.additions import additions
from gm_assist.games.satasupe.rules.house import HouseRules
from gm_assist.games.satasupe.rules.sheets import Sheet
from gm_assist.games.satasupe.rules.tables import Table
from gm_assist.i18n import LANGUAGES, translate
from gm_assist.messages import UserError
from gm_assist.thread.text import fold
from tests.games.satasupe.rules.table import GUN, KNIFE, TRUCK, duel


@pytest.mark.parametrize("scene", ["裏口から", "湾岸線"])
def test_every_field_has_labels_and_takes_back_its_own_value(game, opened, scene):
    state = opened(scene).state
    before = deepcopy(state)
    fields = game.fields(state)
    assert all(
        translate(field.label, language)
        for field in fields + game.modifier_targets(state)
        for language in LANGUAGES
    )
    assert sum(field.name.startswith("ルール・") for field in fields) == len(HouseRules.model_fields)
    for field in fields:
        if (
            field.value
            and field.name != "場面"
            and not field.name.startswith(("美緒・", "蓮・", "質屋", "チンピラ"))
        ):
            game.amend(state, fold(field.name), fold(field.value))
    assert state == before


def test_a_map_is_laid_out_one_click_at_a_time(game, opened):
    run = opened("裏口から")
    for name, value in [
        ("マス・Ａ１", "水場、障害物"),
        ("辺・B4西", "壁"),
        ("マス・B7", "なし"),
        ("若頭・位置", "a9"),
    ]:
        run.amend(name, value)
    values = {field.name: field.value for field in game.fields(run.state)}
    assert [values[name] for name in ("マス・A1", "辺・B3東", "マス・B7", "若頭・位置")] == [
        "水場、障害物",
        "壁",
        "なし",
        "A9",
    ]


def test_an_amendment_that_changes_whose_turn_it_is_changes_the_question(opened):
    run = opened("裏口から")
    run.amend("用心棒・位置", "退場")
    run.amend("銀次・肉体点", "0")
    run.answer("orders", "おまかせ")
    assert (run.question.key, run.question.about) == ("turn", "美緒")


def take_in(table, sheets=(), tables=()):
    """As an import does, by way of a board, which folds what it carries. Returns the overrides."""
    changes = [change for each in additions(table.state, sheets, tables) for change in each.overrides]
    for name, value in changes:
        table.game.amend(table.state, fold(name), fold(value))
    return changes


def rows(*texts, dice="2D6", first=2):
    return Table(dice=dice, rows=[{"on": [first + at], "text": text} for at, text in enumerate(texts)])


def test_an_imported_character_is_posted_in_words_and_may_be_an_enemy():
    table, sheet = duel(), Sheet(name="新顔", side="enemy", attack=4, weapons=[GUN])
    assert take_in(table, [sheet]) == [
        (
            "キャラクター",
            "新顔／敵／犯罪1 生活1 恋愛1 教養1 戦闘1 肉体1 精神1 反応力1 攻撃力4 破壊力1 性業値7"
            "／武器：拳銃：射撃、命中7、ダメージ2",
        )
    ]
    assert "新顔・難易度" in [field.name for field in table.game.modifier_targets(table.state)]
    table.amend(**{"新顔_位置": "A1", "新顔_難易度:二日酔い": "+1"})
    assert table.state.hostile(table["葵"], table["新顔"])
    assert table.difficulty("葵を撃つ", by="新顔") == 8


def test_a_whole_sheet_survives_a_board():
    table = duel()
    sheet = Sheet(
        name="ミナ",
        age=24,
        sex="女",
        trip="Abc/123.xy",
        hobbies=["映画", "酒"],
        captives=["賊"],
        body_points=7,
        weapons=[GUN | {"features": ["必殺11"]}, KNIFE | {"carried": False}],
        vehicles=[TRUCK],
        items=[{"name": "包帯", "timing": "支援", "effects": ["相手:肉体点+1D6"], "used_up": True}],
        stance={"jump_from": 0, "reverses": True},
    )
    take_in(table, [sheet])
    assert table["ミナ"].sheet == sheet


def test_a_namesake_is_replaced_only_once_the_gm_agrees():
    table, sheet = duel(), Sheet(name="葵", attack=9)
    with pytest.raises(UserError, match="name_taken"):
        table.amend(キャラクター="葵／攻撃力9")
    assert [each.doubt.key for each in additions(table.state, [sheet], [])] == ["map.replaces"]
    take_in(table, [sheet])
    assert (table["葵"].sheet.attack, table.cell()) == (9, "C2")
    with pytest.raises(UserError, match="twice"):
        additions(table.state, [sheet, sheet], [])


def test_a_mistyped_table_is_not_taken_for_a_new_one():
    table, wounds = duel(), rows(*"あいうえおかきくけこさ")
    with pytest.raises(UserError, match="no_such_table"):
        table.amend(表_致命表="2D6／2-12：倒れる")
    doubts = [each.doubt for each in additions(table.state, [], [("致命表", wounds), ("致命傷表", wounds)])]
    assert (doubts[0].key, doubts[0].values["meant"], doubts[1]) == ("map.mistyped_table", "致命傷表", None)


def test_a_tables_limit_counts_its_text_and_not_its_escapes():
    table, longest = duel(), rows(*["【A】 >>1" * 50] * 10, dice="1D10", first=1)
    assert max(len(value) for _, value in take_in(table, tables=[("長い表", longest)])) <= 1500
    assert table.state.tables["長い表"] == longest
    with pytest.raises(UserError, match="too_long_to_post"):
        take_in(table, tables=[("長い表", rows(*["あ" * 401] * 10, dice="1D10", first=1))])


@given(
    st.text(st.sampled_from("aA1 　\n%_{}/／:：《》【】<>&!！?.…~～ｶﾞか\u3099①Ａ１🈁、,"), max_size=150)
    | st.text()
)
def test_a_rows_prose_reaches_the_rules_as_written(text):
    try:
        written = rows(text, "裏", dice="1D2", first=1)
    except ValueError:  # a control character
        reject()
    table = duel()
    take_in(table, tables=[("硬貨", written)])
    assert table.state.tables["硬貨"] == written


def test_weapons_and_items_can_be_overridden():
    table = duel(ours={"items": [{"name": "包帯", "timing": "支援", "effects": ["肉体点+1"]}]})
    table.amend(葵_武器="ナイフ／長銃：射撃、命中6、ダメージ5", 葵_アイテム="包帯、札束")
    assert [(each.name, each.effects) for each in table["葵"].sheet.items] == [
        ("包帯", ("肉体点+1",)),
        ("札束", None),
    ]
    assert table.refusal("拳銃で賊を撃つ") is not None
    assert table.act("長銃を準備").act("賊を撃つ", "33 66")["賊"].body_points == 4


@pytest.mark.parametrize(
    ("name", "value", "key"),
    [
        ("銀次・肉体点", "11", "fields.bad_number"),
        ("銀次・位置", "Z1", "off_map"),
        ("銀次・方針", "がんばる", "bad_stance"),
        ("銀次・準備", "大砲", "not_carried"),
        ("マス・A1", "水場、壁", "needs_edge"),
        ("マス・A1", "照明", "one_light"),
        ("ジオラマ・幅", "3", "off_map"),
        ("表・致命傷表", '{"rows":[]}', "bad_rows"),
        ("キャラクター", '{"name":"甲","body":-1}', "bad_value"),
        ("キャラクター", "[" * 5000, "bad_value"),
        ("キャラクター", "甲／身長180", "play.no_such_option"),
        ("キャラクター", "甲／かっこいい", "bad_card"),
        ("銀次・武器", "大砲", "bad_gear"),
        ("表・致命傷表", "2D6／2-12：%d800;", "bad_value"),
        ("表・致命傷表", "2D6／倒れる", "bad_table"),
        ("表・致命傷表", "2D6／2-13：倒れる", "bad_rows"),
        ("場面", "宴会", "no_such_scene"),
        ("体重", "1", "no_such_field"),
    ],
)
def test_a_bad_amendment_is_explained_and_changes_nothing(game, opened, name, value, key):
    state = opened("裏口から").state
    before = deepcopy(state)
    with pytest.raises(UserError) as caught:
        game.amend(state, name, value)
    assert (caught.value.message.key.removeprefix("satasupe."), state) == (key, before)
    assert translate(caught.value.message, "ja")
