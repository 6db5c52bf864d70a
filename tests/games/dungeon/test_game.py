from copy import deepcopy
from dataclasses import fields
from random import Random

import pytest
from pydantic import TypeAdapter

from gm_assist.games.dungeon.rules.house import HouseRules
from gm_assist.games.dungeon.rules.state import State
from gm_assist.i18n import LANGUAGES, catalogue, translate
from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Decide
from gm_assist.scenarios import read_scenario
from tests.games.dungeon.rules.script import WORDS, Play
from tests.games.dungeon.table import DUNGEONS, any_answer, questions


@pytest.mark.parametrize("name", DUNGEONS)
def test_a_rate_that_was_announced_with_the_third_stat_is_the_one_rolled_at(name):
    kept = []
    for seed in range(6):
        play = Play(read_scenario(name))
        for question in questions(play, Random(seed)):
            if question.key == "battle" and play.asked[-1].key == "third" and play.asked[-1].rates:
                kept.append(question.rate in play.asked[-1].rates)
    assert kept and all(kept)


def test_a_state_survives_json_and_being_typed_in():
    adapter, play = TypeAdapter(State), Play(read_scenario("castle"))
    for _ in questions(play.amend("戦闘:加護", "5"), Random(4)):
        assert adapter.validate_json(adapter.dump_json(play.state)) == play.state
        typed = play.game.start()
        for field in play.game.fields(play.state):
            play.game.amend(typed, field.name, field.value)
        assert play.game.fields(typed) == play.game.fields(play.state)


def test_fields_cover_every_value_of_the_state():
    play = Play(read_scenario("castle"))
    before = deepcopy(play.state)
    changes = {
        "ターン": "１２", "エリア": "沈んだ書庫", "進行度": "3", "仲間": "ジン、ドルフ", "リトライ回数": "2",
        "次のイベント表の出目": "－1", "次の判定": "+10%", "次の戦闘の勝率": "5", "次のイベント": "8",
        "所持品": "逆さ砂時計、謎の鍵", "登場済み": "まどろみ", "いかさまの残り回数": "0", "結末": "全滅",
        "司書長ミュリエの沈黙の掟の残り回数": "0", "エリアの紹介": "しない",
    }  # fmt: skip
    for name, value in (
        changes | {f"{each.name}:霧": "-5" for each in play.game.modifier_targets(play.state)}
    ).items():
        play.amend(name, value)
    assert [f.name for f in fields(State) if getattr(play.state, f.name) == getattr(before, f.name)] == []
    assert all(translate(f.label, language) for f in play.game.fields(play.state) for language in LANGUAGES)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ターン", "21"),
        ("ターン", "三"),
        ("進行度", "-1"),
        ("エリア", "月"),
        ("アンの正気度", "5"),
        ("仲間", "なし"),
        ("編成", "誰か"),
        ("アンの能力", "1/2/3"),
        ("アンの能力", "1/2/3/4/5/x"),
        ("天気", "雨"),
        ("判定:", "5"),
        ("判定:雨", "強い"),
        ("所持品", "【鍵】"),
        ("次のイベント", "10"),
    ],
)
def test_a_bad_override_changes_nothing(name, value):
    play = Play()
    with pytest.raises(UserError):
        play.amend(name, value)
    assert play.state == play.game.start()


@pytest.mark.parametrize("name", DUNGEONS)
def test_any_override_at_any_question_leaves_a_game_that_can_go_on(name):
    for seed in range(4):
        play, random = Play(read_scenario(name)), Random(seed)
        while not play.state.ending:
            play.turn()
            while question := play.question:
                field = random.choice(
                    [f for f in play.game.fields(play.state) if f.name not in ("結末", "ターン")]
                )
                names = field.value.split("、")
                value = random.choice(
                    field.choices or ["0" if field.value.isdigit() else random.choice(names)]
                )
                assert play.amend(field.name, value).question.key == question.key
                play.game.prompt(play.state, play.question, WORDS)
                menu = isinstance(question, Choose | Decide) and play.menu
                play.then((question.key, menu.suggestion if menu else any_answer(play, random)))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_house_rule_has_a_label(language):
    assert HouseRules.model_fields.keys() <= catalogue(language, "house").keys()
