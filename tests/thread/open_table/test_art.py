"""AA is never an ask, and never changes the ask beside it."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gm_assist.boards.sources import parse_thread
from gm_assist.thread.open_table import Findings, PendingDice, find_asks, pending_dice

STROKES = [
    *"　　　　　　      ::..,､'´｀¨|｜l!i/／＼ヽ_＿￣-‐=ニ二三一七",
    *"ィイｲノﾉハﾊ人从乂ミ彡下工ｒrｖVY17＞><＜(){}⌒●・ωﾄ斧弋",
    ">>",
    "::::",
]
# The captures that hold AA. Those of ex0ch are our own posts, which do ask.
CAPTURES = ["shitaraba-rawmode-yaruo-heroine-2016.txt", "2ch-stema-2012.dat", "sssokuho-test-2016.dat",
            "5ch-1675428467-oekaki-2023.dat", "5ch-fragments-article-2024.txt",
            "5ch-fragments-divpost-2018.txt", "5ch-fragments-dl-v05.txt"]  # fmt: skip
MENUS = [["1.森へ行く", "2.港へ行く", "3.塔に登る"], ["１　森へ行く", "２　港へ行く", "３　塔に登る"]]


def picture(seed, height):
    """Strokes at random, except that none spell a link."""
    chance = random.Random(seed)
    lines = ("".join(chance.choices(STROKES, k=40)) for _ in range(height))
    return [line.replace(">1", "> 1").replace(">7", "> 7") for line in lines]


def options(lines):
    return [[option.label for option in ask.options] for ask in find_asks("\n".join(lines), 100).asks]


@pytest.mark.parametrize("name", CAPTURES)
def test_no_captured_post_asks(outside, name):
    posts = parse_thread((outside / "captures" / name).read_bytes()).posts
    assert posts
    for post in posts:
        assert find_asks(post.body, post.number) == find_asks(post.body) == Findings()
        assert pending_dice(post.body) == PendingDice()


def test_captured_aa_is_no_menu_for_an_anchor(outside):
    for post in parse_thread((outside / "captures" / CAPTURES[0]).read_bytes()).posts:
        assert options([post.body, "船の名前は？ ↓2"]) == [[]]


def test_strokes_ask_nothing():
    assert [seed for seed in range(200) if find_asks("\n".join(picture(seed, 20)), 100) != Findings()] == []


def test_strokes_are_no_menu_for_an_anchor():
    assert [seed for seed in range(200) if options([*picture(seed, 20), "船の名前は？ ↓2"]) != [[]]] == []


@pytest.mark.parametrize("menu", MENUS)
def test_strokes_leave_a_menu_as_it_is(menu):
    said = ["", "", "どうする？", *menu, "", "↓2", ""]
    spoiled = [
        seed
        for seed in range(200)
        if options(f"{art}　　　　{words}" for art, words in zip(picture(seed, 9), said, strict=True))
        != [["森へ行く", "港へ行く", "塔に登る"]]
    ]
    assert spoiled == []


PIECES = [*"↓下>0159～-+,.:、 　\n\n{}【】()①A・森%", ">>105", "コンマ", "以上", "成功", "多数決",
          "ゾロ目は", "まで",
          "{好感度}", "【1D6】", "01-50 ", "目標", "無効なら", "安価", "どちら", "22:30"]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_findings_inside_it(text):
    found, height = find_asks(text, 100, {"好感度": 3}), text.count("\n") + 1
    assert all(1 <= ask.lines[0] <= ask.lines[1] <= height for ask in found.asks)
    assert all(
        1 <= note.line <= height for note in (*found.problems, *found.doubts, *pending_dice(text).problems)
    )
    assert len({ask.key for ask in found.asks}) == len(found.asks)
