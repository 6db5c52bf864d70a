import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gm_assist.i18n import LANGUAGES, translate
from gm_assist.thread.reading import Option
from gm_assist.thread.replies import (
    at_named_post,
    is_plain,
    might_answer,
    read_choice,
    read_number,
    read_text,
    spoken,
)

STATS = [Option(label) for label in ["筋", "耐", "器", "知", "運", "魅/恐"]]


def outcome(reading):
    return reading.value if reading.kind == "value" else reading.kind


@pytest.mark.parametrize(
    ("body", "lo", "hi", "expected"),
    [
        ("0", 0, 9, 0),
        ("零で", 0, 9, 0),
        ("10", 0, 9, "none"),
        ("00", 0, 99, 0),
        ("0", 1, 10, "ambiguous"),
        ("5", 1, 4, "none"),
        ("777", 1, 1000, 777),
        ("三百十二", 1, 1000, 312),
    ],
)
def test_other_ranges(body, lo, hi, expected):
    assert outcome(read_number(body, lo, hi)) == expected


@given(
    st.integers(1, 100),
    st.sampled_from(["{}", "じゃあ{}で", ">>3\n{}！", "残り2ターン、{}で"]),
    st.booleans(),
)
def test_every_number_is_read_in_either_width(value, frame, is_wide):
    digits = "".join(chr(ord(digit) + 0xFEE0 * is_wide) for digit in str(value))
    assert read_number(frame.format(digits), 1, 100).value == value


def test_a_link_to_a_later_post_may_hide_an_answer():
    assert read_number(">>435", 1, 100, number=6).kind == "ambiguous"
    assert read_number(">>435", 1, 100, number=440).kind == "none"


@pytest.mark.parametrize(
    ("options", "body", "expected"),
    [
        ([Option("回復薬", aliases=("ポーション",)), Option("煙玉")], "ﾎﾟｰｼｮﾝで", "回復薬"),
        ([Option("進む", mark="X"), Option("戻る", mark="Y")], "ｙ", "戻る"),
        ([Option("3階"), Option("1階")], "1", "ambiguous"),
        ([Option("3階"), Option("1階")], "1階で", "1階"),
        ([Option("3"), Option("1")], "1で", "1"),
        ([Option("-5"), Option("+5")], "+5で", "+5"),
        ([Option("上"), Option("下")], "下", "下"),
        ([Option("上"), Option("下")], "安価下", "none"),
        ([Option("上"), Option("下")], "上に同じ", "ambiguous"),
        ([Option("a.*"), Option("(b")], "abc", "none"),
        ([Option("剣"), Option("剣と盾")], "剣と盾で", "剣と盾"),
        ([Option("アリス"), Option("アリスの兄")], "アリスで", "アリス"),
    ],
)
def test_options_of_other_shapes(options, body, expected):
    assert outcome(read_choice(body, options)) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (">>5\n屋上で昼寝する", "屋上で昼寝する"),
        ("安価なら　ラーメン", "ラーメン"),
        ("加速、当たったら「ポチ」で", "ポチ"),
        ("当たったら痛い技", "当たったら痛い技"),
        ("加速装置", "加速装置"),
        ("素手で", "素手で"),
        ("ksk\nＤｒ．ペッパー", "Ｄｒ．ペッパー"),
        ("支援物資を盗む", "支援物資を盗む"),
        ("あ" * 60, "あ" * 60),
        ("あ" * 61, "ambiguous"),
        ("歌う\n踊る", "ambiguous"),
        *[(body, "ambiguous") for body in ["上に同じ", ">>95", ">>95+>>97", ">>95の妹", "まず>>95を呼ぶ"]],
        *[
            (f"ポチ{end}", "ポチ")
            for end in ["でお願い", "に一票", " 無理なら安価下", "\n連取りなら下で", "（ダメなら↓）"]
        ],
        *[
            (body, "ambiguous")
            for body in ["↑", "これは期待", "安価遠いな", "すまん安価下で", "ワロタ", "ごめん誤爆"]
        ],
        ("期待の新人", "期待の新人"),
        (">>95\nポチ", "ポチ"),
        ("名前って何文字まで？", "ambiguous"),
        *[
            (body, "none")
            for body in ["", "ksk", "安価下", ">>1乙です", "ｗｗｗ", "(´・ω・`)", "④", "8888", "ｷﾀ━━!!"]
        ],
    ],
)
def test_free_text(body, expected):
    assert outcome(read_text(body)) == expected


@pytest.mark.parametrize(
    "body",
    [
        ">>95で",
        "安価なら>>95",
        "＞＞９５でお願いします！",
        ">>95の案で",
        ">>95がいい",
        ">>95 これ",
        "&gt;&gt;95を採用",
    ],
)
def test_an_answer_by_a_link_goes_to_the_gm(body):
    for reading in (read_text(body), read_choice(body, STATS), read_number(body, 1, 100, 103)):
        assert "points to another reply" in translate(reading.reason, "en")


@pytest.mark.parametrize(("body", "age"), [("88歳", 88), ("百歳", 100), ("八十八才で", 88)])
def test_an_age_is_offered_to_the_gm(body, age):
    assert read_number(body, 60, 120).candidates == (age,)


def test_many_lines_of_free_text_go_to_the_gm():
    chant, essay = read_text("ざわ…\n" * 3), read_text("\n".join(f"第{n}案" for n in range(30)))
    assert (chant.kind, chant.candidates) == ("ambiguous", ("ざわ…",))
    assert (essay.kind, essay.candidates) == ("ambiguous", tuple(f"第{n}案" for n in range(10)))


MENU = [Option(label) for label in ["鈴木一郎", "鈴木花子", "引き返す"]]


@pytest.mark.parametrize(
    ("body", "reason", "candidates"),
    [
        ("鈴木さんで", "shared", "鈴木一郎 鈴木花子"),
        ("1か3", "several", "鈴木一郎 引き返す"),
        ("2以外で", "excludes", "鈴木一郎 引き返す"),
        ("全部", "all", "鈴木一郎 鈴木花子 引き返す"),
        ("4 屋根に登る", "off_menu", ""),
        ("帰る", "loose", "引き返す"),
        ("花子でいい？", "question", "鈴木花子"),
        ("3で。やっぱなし", "withdrawn", "引き返す"),
        ("うわ、3", "reaction", "引き返す"),
        ("訂正、3", "amends", "引き返す"),
        ("333", "odd_figure", "引き返す"),
    ],
)
def test_a_doubt_is_explained(body, reason, candidates):
    reading = read_choice(body, MENU)
    assert (reading.kind, reading.reason.key) == ("ambiguous", f"replies.{reason}")
    assert list(reading.candidates) == candidates.split()
    assert len({translate(reading.reason, language) for language in LANGUAGES}) == len(LANGUAGES)


PICTURE = "　 ／二二＼\n　|　7　人|\n　＼＿1＿／"


@pytest.mark.parametrize(
    "body",
    ["緑茶", "7", "あおい", "おんな", "値切る", "ksk\nぬこ", ">>5 銀様", "闇", f"{PICTURE} ＜ おちゃがいい"],
)
def test_a_short_reply_might_answer(body):
    assert might_answer(body)


@pytest.mark.parametrize(
    "body",
    [
        *[
            "",
            "ksk",
            "加速ー",
            ">>1乙です",
            "安価下",
            "安価なら↓",
            ">>5",
            "(´・ω・`)",
            "m9(^Д^)",
            "ｗｗｗ",
            "④",
        ],
        *["ワロタ", "うわあ…", "えっ", "マジかよ", "これはひどい", "敵強すぎだろ", "ｷﾀ━━(ﾟ∀ﾟ)━━!!", "おおおお"],
        PICTURE,
        "長い感想です。" * 20,
    ],
)
def test_bumps_pictures_and_reactions_do_not(body):
    assert not might_answer(body)


@pytest.mark.parametrize(
    ("body", "choice"),
    [
        ("緑茶", "ambiguous"),
        ("64は固い", "ambiguous"),
        ("777777", "ambiguous"),
        ("ksk", "none"),
        ("安価下", "none"),
        ("3", "引き返す"),
    ],
)
def test_at_a_named_post_a_short_reply_is_not_skipped(body, choice):
    assert str(outcome(at_named_post(body, read_choice(body, MENU)))) == choice


def test_an_answer_beside_a_run_of_signs_goes_to_the_gm():
    reading = read_number("1 " * 500 + "\n42で", 1, 100)
    assert reading.kind == "ambiguous"
    assert 42 in reading.candidates


@given(st.lists(st.text(min_size=1), min_size=1, max_size=3, unique=True), st.text(max_size=3), st.text())
def test_any_menu_can_be_read(labels, mark, body):
    reading = read_choice(body, [Option(label, mark=mark) for label in labels])
    assert {reading.value, *reading.candidates} <= {None, *labels}


def test_the_dictionary_is_loaded_only_for_words():
    script = """
import sys
from gm_assist.thread.reading import Option
from gm_assist.thread.replies import read_choice, read_number
menu = [Option("\\u884c\\u304f"), Option("stay")]
read_number("37", 1, 100), read_choice("2", menu), read_choice("stay", menu)
assert "sudachipy" not in sys.modules
assert read_choice("\\u3044\\u304f", menu).value == menu[0].label
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_spoken_drops_links_urls_and_quotations():
    assert spoken("&gt; 筋は53<br> &gt;&gt;12 知で ttp://example.com/1 <br>Ａ＆Ｂ") == "知で\nＡ＆Ｂ"


def test_plain_replies():
    assert all(map(is_plain, ["37", " ３７ ", "筋", "リトライ", "B"]))
    assert not any(map(is_plain, ["", "37で", "④", "00", "30か70", "知らんがな", "37\n38"]))


PIECES = [
    *"0179７十一④²筋知運かでのはと、。 \n>＞<&#;()（・%-.,/?w",
    "いや",
    "安価",
    "<br>",
    "&#",
    "ttp://",
    "さん",
]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join) | st.text())
def test_any_body_has_a_sound_reading(body):
    for reading, legal in [
        (read_number(body, 1, 100, 5), range(1, 101)),
        (read_choice(body, STATS), [option.label for option in STATS]),
    ]:
        assert (reading.kind == "value") == (reading.value in legal)
        assert all(candidate in legal for candidate in reading.candidates)
        assert reading.kind != "ambiguous" or all(translate(reading.reason, each) for each in LANGUAGES)
    assert len(str(read_text(body).value).splitlines()) == 1


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join))
def test_an_answer_after_a_long_run_of_anything_is_never_misread(unit):
    assert outcome(read_number(f"{unit * 60}\n\nじゃあ42で", 1, 100)) in (42, "ambiguous")
