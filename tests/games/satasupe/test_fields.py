from copy import deepcopy

import pytest

from gm_assist.games.satasupe.rules.house import HouseRules
from gm_assist.games.satasupe.rules.sheets import Sheet
from gm_assist.games.satasupe.rules.tables import Table
from gm_assist.i18n import LANGUAGES, translate
from gm_assist.messages import UserError
from gm_assist.thread.text import fold


@pytest.mark.parametrize("scene", ["裏口から", "湾岸線"])
def test_every_field_has_labels_and_takes_back_its_own_value(game, opened, scene):
    state = opened(scene).state
    before = deepcopy(state)
    fields = game.fields(state)
    assert all(
        translate(field.label, language)
        for field in fields + game.modifier_targets()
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


def test_a_sheet_and_a_table_are_each_one_line(opened):
    run = opened("裏口から")
    table = Table(rows=[{"on": range(2, 13), "text": "「一行目」\n>>1 【二行目】"}])
    assert not set(table.line()) & set("【】「」>\n")
    run.amend("表・致命傷表", table.line())
    run.amend("キャラクター", Sheet(name="新顔", attack=4).line())
    run.amend("キャラクター", Sheet(name="銀次", attack=9, initiative=7).line())
    state = run.state
    assert state.tables["致命傷表"] == table
    assert (state["新顔"].present, state["銀次"].sheet.attack, str(state["銀次"].cell)) == (False, 9, "B3")


@pytest.mark.parametrize(
    ("name", "value", "key"),
    [
        ("銀次・肉体点", "11", "bad_number"),
        ("銀次・位置", "Z1", "off_map"),
        ("銀次・方針", "がんばる", "bad_stance"),
        ("銀次・準備", "大砲", "not_carried"),
        ("マス・A1", "水場、壁", "needs_edge"),
        ("マス・A1", "照明", "one_light"),
        ("ジオラマ・幅", "3", "off_map"),
        ("表・致命傷表", '{"rows":[]}', "bad_rows"),
        ("キャラクター", '{"name":"甲","body":-1}', "bad_value"),
        ("キャラクター", "[" * 5000, "bad_value"),
        ("場面", "宴会", "no_such_scene"),
        ("体重", "1", "no_such_field"),
    ],
)
def test_a_bad_amendment_is_explained_and_changes_nothing(game, opened, name, value, key):
    state = opened("裏口から").state
    before = deepcopy(state)
    with pytest.raises(UserError) as caught:
        game.amend(state, name, value)
    assert (caught.value.message.key, state) == (f"satasupe.{key}", before)
    assert translate(caught.value.message, "ja")
