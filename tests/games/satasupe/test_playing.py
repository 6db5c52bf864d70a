"""Whole games, on listed options and on random words."""

import os
import random
import re
from contextlib import suppress
from itertools import pairwise

import pytest
from pydantic import TypeAdapter

from gm_assist.games.satasupe.rules.diorama import DIRECTIONS, STRENGTH
from gm_assist.games.satasupe.rules.facts import Moved
from gm_assist.games.satasupe.rules.state import State
from gm_assist.i18n import translate
from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Dice
from gm_assist.thread.post import Post
from gm_assist.thread.run import Run
from tests.games.satasupe.rules.table import FULL, QUIET

STORED = TypeAdapter(State)
GAMES = int(os.environ.get("GM_ASSIST_RANDOM_GAMES", 6))
DEEDS = """{cell}へ移動して{name}を撃つ {name}に突撃 {name}を殴る {cell}へ全力移動
{side}に2マス移動 {name}にとどめ
{thing}を撃つ {thing}を配置 {side}に{thing}を配置 気合入れ 退路から離脱 2下げて待機 {name}に救急箱を使う
拳銃を準備 軽トラに乗る 乗物から降りる {name}に体当たり {name}に突撃して体当たり {name}に告白 {name}にお願い
{name}に合体攻撃 {name}とデート {name}と別れる その他:踊る 13でススム 9まで競ってモドス 7で{name}をケチラス
12で{name}にトビウツル {name}に運転を代わって8までススム 二刀流で{name}を斬る"""
ASIDES = ["", "", "、気合2", "、逆転する", "、跳ばない", "、隙あらば{name}にキス", "、成功度2で止める"]


def check_lines(lines):
    for line in lines:
        assert len(line) <= 100
        line.encode("cp932"), line.encode("euc_jp")
        assert not re.search("[《》{}]|^[※▼]|】.*(↓|>>)", line)


def advance(run, text, dice):
    question = run.question
    if isinstance(question, Dice):
        told = run.answer(question.key, [dice.randint(1, question.sides) for _ in range(question.count)])
    else:
        told = run.answer(question.key, text)
    check_lines(line for _, fact in told for words in (QUIET, FULL) for line in run.game.tell(fact, words))
    return [fact for _, fact in told]


@pytest.mark.parametrize("pick", ["suggested", "any", "last"])
@pytest.mark.parametrize("seed", range(max(GAMES // 3, 1)))
def test_the_scenario_ends_within_forty_waits_with_no_wait_for_dice_alone(game, pick, seed):
    run, dice, waits, seeded = Run(game), random.Random(seed), 0, False
    check_lines(game.introduce(QUIET) + game.introduce(FULL))
    while question := run.question:
        text = None
        if isinstance(question, Dice):
            assert seeded
        else:
            menu, seeded = game.menu(run.state, question), isinstance(question, Choose) and question.seeds
            text, labels = menu.suggestion, [option.label for option in menu.options]
            assert len(set(labels)) == len(labels) > 1
            assert not re.search("[【】「」]|>>", "".join(labels))
        if isinstance(question, Choose):
            waits += 1
            for words in (QUIET, FULL):
                check_lines(game.prompt(run.state, question, words) + game.sheet(run.state, words))
                check_lines(game.recap(run.state, words))
            body = {"suggested": text, "any": dice.choice(labels), "last": str(len(labels))}[pick]
            text = game.read(run.state, question, Post(1, "", None, "id", "", body)).value
            assert text in (body, labels[-1])
        advance(run, text, dice)
    assert game.outcome(run.state)
    assert waits <= 40


def meddle(run, dice):
    field = dice.choice([each for each in run.game.fields(run.state) if each.name != "場面"])
    names = list(run.state.characters)
    value = dice.choice([*field.choices, dice.choice(["0", "3", "9", "C4", "退場", "なし", *names])])
    try:
        run.game.amend(run.state, field.name, value)
    except UserError:
        return
    run.amend(field.name, value)


def improvise(run, dice):
    """The first of some random replies that is a legal action."""
    for _ in range(12):
        body = (dice.choice(DEEDS.split()) + dice.choice(ASIDES)).format(
            cell=dice.choice(run.state.diorama.cells()),
            name=dice.choice(list(run.state.characters)),
            side=dice.choice(list(DIRECTIONS)),
            thing=dice.choice(list(STRENGTH)),
        )
        reading = run.game.read(run.state, run.question, Post(1, "", None, "id", "", body))
        assert reading.reason is None or translate(reading.reason, "ja")
        if line := reading.value or next(iter(reading.candidates), None):
            return line
    return None


@pytest.mark.parametrize("seed", range(GAMES))
def test_random_legal_play_with_amendments_ends_and_nobody_passes_a_wall(game, seed):
    run, dice = Run(game), random.Random(seed)
    run.amend("場面", dice.choice(["裏口から", "裏口から", "血戦:銀次、美緒/蓮、若頭", "湾岸線", "下調べ"]))
    run.amend("銀次・トリコ", "美緒、用心棒")
    run.amend("美緒・トリコ", "銀次")
    places = [each for each in game.fields(run.state) if each.name.startswith(("マス", "辺"))]
    for field in dice.sample(places, len(places) // 6):
        with suppress(UserError):
            game.amend(run.state, field.name, dice.choice(field.choices))
    run.amend(*(("乗物・軽トラ", "B3") if places else ("ターン", "1")))
    for _ in range(3000):
        if dice.random() < 0.04:
            meddle(run, dice)
        if not (question := run.question):
            break
        text = None if isinstance(question, Dice) else game.menu(run.state, question).suggestion
        if question.key in ("turn", "bid", "romance") and isinstance(question, Choose):
            text = improvise(run, dice) or text
        diorama = run.state.diorama
        walls = {place for kind in ("壁", "銃眼") for place in diorama.places_of(kind)}
        for move in (fact for fact in advance(run, text, dice) if isinstance(fact, Moved)):
            for here, there in pairwise(() if move.how == "割り込み" else move.path):
                sides = [side for side in DIRECTIONS if here.beside(side) == there]
                assert sides or move.how == "突撃"
                assert not any(
                    diorama.place(here, side) in walls and diorama.wall(here, side) for side in sides
                )
        if isinstance(run.question, Choose):
            assert STORED.validate_json(STORED.dump_json(run.state)) == run.state
    assert game.outcome(run.state)
