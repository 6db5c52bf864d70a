import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gm_assist.i18n import translate
from gm_assist.messages import UserError
from gm_assist.rules.dice import parse_roll
from gm_assist.thread.dice import tell_roll
from gm_assist.wording import shipped_words

WORDS = shipped_words()


def play(roll, face):
    step, answer = roll.roll(), None
    try:
        while True:
            dice = step.send(answer)
            answer = tuple(face(dice.sides) for _ in range(dice.count))
    except StopIteration as stop:
        return stop.value


def scripted(text, faces, game="dicebot"):
    left = list(faces)
    result = play(parse_roll(text, game), lambda sides: left.pop(0))
    assert left == []
    return result


@pytest.mark.parametrize(
    ("text", "notation", "comment"),
    [
        ("1D100 <= 50", "1D100<=50", ""),
        ("　１ｄ１００ ≦ ５０　目星　二回目\r\n", "1D100<=50", "目星 二回目"),
        ("2D6 + 3 (攻撃)", "2D6+3", "(攻撃)"),
        ("2d6ー1 ダメージ", "2D6-1", "ダメージ"),
        ("( 1D6 + 2 ) × 3 3回目", "(1D6+2)*3", "3回目"),
        ("3R >= 7 [1, 2]", "3R>=7[1,2]", ""),
        ("３ｒ＞＝７「１、２」", "3R>=7[1,2]", ""),
        ("2D6 「いくぞ」", "2D6", "「いくぞ」"),
        ("2D6+5 - 回避", "2D6+5", "- 回避"),
        ("2D6+5 ー 回避", "2D6+5", "ー 回避"),
        ("2D6 - 1 -- dodge - twice", "2D6-1", "-- dodge - twice"),
        ("2D6 -回避", "2D6", "-回避"),
        ("2D6 - D4 毒", "2D6-D4", "毒"),
        ("2D6 攻撃 - 一回目", "2D6", "攻撃 - 一回目"),
        ("choice[剣、盾] どっち", "choice[剣、盾]", "どっち"),
    ],
)
def test_spaces_and_widths_change_nothing(text, notation, comment):
    roll = parse_roll(text)
    assert (roll.notation, roll.comment, roll.command) == (notation, comment, parse_roll(notation).command)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("(3+1)R>=7", "4R>=7"),
        ("5R>=(7+1)", "5R>=8"),
        ("5R >= 7 + 2 - 1", "5R>=8"),
        ("（９／２）Ｒ≧（７＋１）［（１＋１），３－１，（１２－１）Ｓ］", "4R>=8[2,2,11S]"),
    ],
)
def test_a_satasupe_check_takes_arithmetic(text, plain):
    assert parse_roll(text).command == parse_roll(plain).command


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no_dice"),
        ("201D6", "dice_count"),
        ("0D6", "dice_count"),
        ("150D6+51D6", "dice_count"),
        ("x100 3D6", "dice_count"),
        ("101R>=7", "dice_count"),
        ("3U100[2]", "dice_count"),
        ("1D0", "sides"),
        ("1D10001", "sides"),
        ("x101 C1", "repeats"),
        ("1D6/0", "division_by_zero"),
        ("1D6/(1D6-1)", "division_by_zero"),
        ("1D6*999999999", "too_large"),
        ("(" * 21 + "1D6" + ")" * 21, "too_deep"),
        ("1D6" + "+1" * 250, "too_long"),
        ("(1D6", "unfinished"),
        ("1D100 <=", "unfinished"),
        ("1D100 <= 目星", "unreadable"),
        ("1D100 50以下", "unreadable"),
        ("1D 100", "unreadable"),
        ("4D6 KH3", "unreadable"),
        ("2D6 1D4", "unreadable"),
        ("2D6 - 1 -", "unfinished"),
        ("2D6 + 筋力", "unreadable"),
        ("(1-3)R>=7", "negative"),
        ("3R>=1D6", "needs_number"),
        ("3R>=7[1,2,3,4]", "unreadable"),
        ("(100+1)R>=7", "dice_count"),
        ("2D6²", "unreadable"),
        ("2B6+1", "unreadable"),
        ("1D6>=1D6", "needs_number"),
        ("D66+1", "d66_alone"),
        ("2D66", "d66_alone"),
        ("2U6", "needs_threshold"),
        ("2R6>=1", "endless"),
        ("choice[a,b", "choice_form"),
        ("choice[1-999999999999999999999]", "choice_options"),
        ("choice3[a,b]", "choice_picks"),
    ],
)
def test_bad_input_names_its_cause(text, cause):
    with pytest.raises(UserError) as caught:
        parse_roll(text)
    assert caught.value.message.key == f"dice.{cause}"


@pytest.mark.parametrize(
    ("text", "faces", "told"),
    [
        ("4D6DL1+2>12", [1, 4, 3, 4], "4D6DL1+2＞12　[1, 4, 3, 4] → 13　成功"),
        ("1D6/-4R", [2], "1D6/-4R　[2] → -1"),
        ("1D100<=?", [48], "1D100≦?　[48] → 48"),
        ("2R6[6]>=4", [6, 2, 6, 4], "2R6[6]≧4　[6, 2] [6] [4] → 成功数3"),
        ("1R6[2]<=3", [1, 3], "1R6[2]≦3　[1] [3] → 成功数2"),
        ("2U6[6]+1", [6, 2, 3], "2U6[6]+1　[6, 2] [3] → 最大9、合計12"),
        ("choice2[A-C]", [3, 1], "choice2[A-C]　→ C A"),
        ("2R>=7[,1,11]", [5, 6, 1, 2], "2R≧7[,1,11]　難易度7、ファンブル率1 [5, 6] [1, 2] → 成功度1【必殺】"),
        ("2R>=17", [], "2R≧17　難易度12、ファンブル率6 → 自動失敗"),
        ("SSR7+1", [1, 1], "SR7+1　[1, 1] → 3【律】　性業値+1"),
    ],
)
def test_a_roll_is_told_with_every_die(text, faces, told):
    assert tell_roll(scripted(text, faces), WORDS) == [told]


def test_each_repeat_has_a_line():
    assert tell_roll(scripted("x2 1D6 罠", [2, 5]), WORDS) == ["1D6（罠）　1回目 [2] → 2", "2回目 [5] → 5"]


def test_satasupe_reads_d66_from_the_smaller_die():
    assert [scripted("D66", [5, 2], game).outcomes[0].total for game in ("dicebot", "satasupe")] == [52, 25]


def test_wrapping_keeps_every_face_apart():
    faces = random.Random(1).choices(range(1, 10_001), k=200)
    lines = tell_roll(scripted("200B10000", faces), WORDS)
    assert max(map(len, lines)) < 100
    assert re.findall(r"\w+", "\n".join(lines))[1:] == [str(face) for face in faces]


PIECES = [
    *"1260DSCRU+-*/()[],<=?@ ６あßſ²\n【◇",
    *("20", "66", "100", "999999999", "D6", "2D6", "3B6", "2R6", "2U6", "3R>=7", "SR", "x3 ", "choice"),
    *("KH", "DL", "[5]", ">="),
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=12))
def test_whatever_is_accepted_can_be_rolled_and_told(text):
    try:
        roll = parse_roll(text)
    except UserError as error:
        assert translate(error.message, "ja")
        return
    chance = random.Random(0)
    lines = tell_roll(play(roll, lambda sides: chance.randint(1, sides)), WORDS)
    assert lines
    assert all(len(line) < 100 and "\n" not in line for line in lines)


@pytest.mark.parametrize("text", ["1D6" + "+1" * 248, "-" * 497 + "1D6", "choice[" + "長" * 480 + ",b]"])
def test_the_longest_rolls_fit_the_stack_and_a_post(text):
    assert max(map(len, tell_roll(play(parse_roll(text), lambda sides: 1), WORDS))) < 100
