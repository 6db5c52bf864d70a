import pytest

from gm_assist.i18n import translate
from gm_assist.messages import UserError
from gm_assist.thread.open_table import fill_counters, find_asks, parse_table, pending_dice, roll_text, unroll

COUNTERS = {"好感度": 12, "疲労": -3, "称号": "勇者", "HP": 7}
TABLES = {"天気": parse_table("晴れ\n雨\n雪【1D100】センチ"), "輪": parse_table("【表:輪】\n終わり")}
WEATHER = "天気は【1D10】\n1.晴れ\n2.晴れ\n3.晴れ\n4.曇り\n5.曇り\n6.雨\n7.雨\n8.霧\n9.雷\n10.雪【1D6】センチ"


def rolled(text, *throws, secrets=()):
    """`throws` are the (sides, face) of each die that may be asked for."""
    left = list(throws)

    def roll(sides):
        expected, face = left.pop(0)
        assert sides == expected
        return face

    written, _ = roll_text(text, roll, COUNTERS, TABLES, secrets)
    assert not left
    return written


ROLLS = [
    ("やる気【1D70】+30", [(70, 25)], "やる気【1D70:25】+30＝55"),
    ("【2D6+3】", [(6, 2), (6, 5)], "【2D6+3:10】"),
    ("【１ｄ１００】と【1D6】", [(100, 57), (6, 1)], "【１ｄ１００:57】と【1D6:1】"),
    ("【1D100<=60】", [(100, 61)], "【1D100<=60:61 失敗】"),
    ("【D66】", [(6, 3), (6, 5)], "【D66:35】"),
    ("【3B6>=4】", [(6, 1), (6, 4), (6, 6)], "【3B6>=4:1,4,6 成功数2】"),
    ("【choice[赤,青]】", [(2, 2)], "【choice[赤,青]:青】"),
    ("【1D6+{疲労}】", [(6, 5)], "【1D6+{疲労}:2】"),
    ("【1D6】＋{好感度}", [(6, 5)], "【1D6:5】＋{好感度}＝17"),
    ("【表:天気】", [(3, 2)], "【表:天気:2 雨】"),
    ("【表：天気】", [(3, 3), (100, 40)], "【表：天気:3 雪〔1D100:40〕センチ】"),
    (WEATHER, [(10, 4)], WEATHER.replace("D10】", "D10:4】").replace("4.曇り", "4.曇り　←")),
    (WEATHER, [(10, 10), (6, 2)], WEATHER.replace("D10】", "D10:10】").replace("D6】", "D6:2】") + "　←"),
    ("【1D6】+3\n1-3 小\n4-6 大", [(6, 6)], "【1D6:6】+3＝9\n1-3 小\n4-6 大　←"),
    ("30＋【1D70】\n～50 小\n51～ 大", [(70, 25)], "30＋【1D70:25】＝55\n～50 小\n51～ 大　←"),
    ("残り100-【1D100】", [(100, 25)], "残り100-【1D100:25】＝75"),
    ("{好感度}×【1D6】+1", [(6, 2)], "{好感度}×【1D6:2】+1＝25"),
    ("【1D6】+2+【1D8】×3", [(6, 1), (8, 4)], "【1D6:1】+2+【1D8:4】×3＝15"),
    ("【1D6】+【1D6】\n2-6 小\n7-12 大", [(6, 5), (6, 3)], "【1D6:5】+【1D6:3】＝8\n2-6 小\n7-12 大　←"),
    ("【1D100】÷2", [(100, 7)], "【1D100:7】÷2＝3"),
    ("HP+【1D6】", [(6, 2)], "HP+【1D6:2】"),
    ("【1D2】=1なら雨", [(2, 2)], "【1D2:2】=1なら雨"),
    ("【1D100】（50以上で成功）", [(100, 7)], "【1D100:7】（50以上で成功）"),
    ("【1D3】\n1 剣\n2 〃\n3 ↑", [(3, 2)], "【1D3:2】\n1 剣\n2 〃　←\n3 ↑"),
    ("【1D2】\nA.剣\nB.槍", [(2, 2)], "【1D2:2】\nA.剣\nB.槍　←"),
]


@pytest.mark.parametrize(("text", "throws", "written"), ROLLS)
def test_a_roll_is_written_in_once_and_can_be_taken_back(text, throws, written):
    assert pending_dice(text, COUNTERS, TABLES).dice
    assert rolled(text, *throws) == written
    assert rolled(f"前置き\n{written}\n続き") == f"前置き\n{written}\n続き"
    assert unroll(written, 1) == text


@pytest.mark.parametrize("text", ["【安価】", "【第2話】", "【4月2週】", "【Day1】", "【3Dプリンタ】", "1D6"])
def test_other_brackets_are_story(text):
    assert rolled(text) == text


def test_a_die_in_a_row_waits_for_its_row():
    assert pending_dice(WEATHER).dice == [(1, "1D10")]


def test_a_dies_list_is_no_menu_and_a_menu_is_no_dies_list():
    assert [ask.kind for ask in find_asks(f"{WEATHER}\n\n何をする？ ↓1").asks] == ["text"]
    text = "敵は【1D6】体だ\n1.戦う\n2.逃げる\n3.隠れる\n↓1"
    assert rolled(text, (6, 2)) == text.replace("D6", "D6:2")
    assert [ask.kind for ask in find_asks(text).asks] == ["choice"]


def test_a_sum_goes_after_the_gms_own_equals_sign_and_takes_in_a_die_rolled_before():
    assert rolled("【1D70】+30＝", (70, 5)) == "【1D70:5】+30＝35"
    assert rolled("【1D6:4】+【1D6】", (6, 5)) == "【1D6:4】+【1D6:5】＝9"


@pytest.mark.parametrize("text", ["{好感度}+【1D6】", "【1D6】+{好感度}+【1D6】"])
def test_a_secret_anywhere_in_a_sum_hides_its_total(text):
    written = rolled(text, *[(6, 5)] * text.count("【"), secrets=["好感度"])
    assert written.endswith("＝？？？") and unroll(written, 1) == text


def test_a_sum_does_not_give_a_secret_away():
    written = rolled("【1D6】+{好感度}", (6, 5), secrets=["好感度"])
    assert fill_counters(written, COUNTERS, ["好感度"]) == "【1D6:5】+？？？＝？？？"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("【1D6+{筋力}】", "no counter “筋力”"),
        ("【1D6】+{称号}", "does not hold a number"),
        ("【表:遭遇】", "no table “遭遇”"),
        ("【表:輪】", "more than 5 deep"),
        ("【1D10】\n1-4 小\n6-10 大", "No row has 5"),
        ("【1D10】\n1-5 小\n5-10 大", "Two rows have 5"),
        ("【1D10】\n1-5 小\n6-9 大", "No row has 10"),
        ("【1D0】", "0"),
    ],
)
def test_one_bad_die_stops_them_all(text, words):
    with pytest.raises(UserError) as caught:
        rolled(f"【1D6】回目\n{text}")
    said = translate(caught.value.message, "en")
    assert said.startswith("Line 2: ")
    assert words in said


@pytest.mark.parametrize(
    ("text", "dice", "rows"),
    [
        ("晴れ\n雨", "1D2", [(1, 1), (2, 2)]),
        ("1-70 晴れ\n71-00 雨", "1D100", [(1, 70), (71, 100)]),
        ("2-6 小\n7-12 大", "2D6", [(2, 6), (7, 12)]),
        ("天気表\n2D2\n晴れ\n曇り\n雨", "2D2", [(2, 2), (3, 3), (4, 4)]),
    ],
)
def test_a_table_finds_its_dice(text, dice, rows):
    table = parse_table(text)
    assert (table.dice, [(row.low, row.high) for row in table.rows]) == (dice, rows)


@pytest.mark.parametrize(
    ("text", "key"), [("晴れ", "short_table"), ("1 晴れ\n2 雨\n雪", "unmarked_row"), ("1D6\n晴れ\n雨", "gap")]
)
def test_a_bad_table_is_refused(text, key):
    with pytest.raises(UserError) as caught:
        parse_table(text)
    assert caught.value.message.key == f"open_table.{key}"


def test_counters_are_filled_in_either_width_and_other_braces_stay():
    assert fill_counters("{称号}の｛ｈｐ｝ {ﾆ} {好感度}", COUNTERS, ["好感度"]) == "勇者の7 {ﾆ} ？？？"
