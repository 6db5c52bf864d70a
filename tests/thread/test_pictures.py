import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gm_assist.boards.sources import parse_thread
from gm_assist.thread.pictures import eaten_spaces, is_picture_line, mend_spaces, pieces, places, width

FACE = """\
　　　　　＿＿＿_
　　　 ／　　 　 ＼
　　／　 ─　 　─ ＼　　　今日はどこへ行くんだお
　 |　　 （●） （●） |
　　＼　　 （_人_）　／　　　1.森　2.港　↓1
　　 /　　　　　　　ヽ""".splitlines()
CAT = ["　 ∧＿∧", "　（　・ω・）　お茶どうぞ", "　（ つ旦O", "　と＿)＿)"]
BOX = ["┏━━━━━━━━━━┓", "　　門は固く閉じている。", "　　誰かいませんか？", "┗━━━━━━━━━━┛"]
MAPS = [
    ["一二三四五", "□□■□□ A", "壱弐水水□ B", "□□■□甲 C", "■=壁 水=水場"],
    ["　 ＡＢＣＤ", "１ ・・＃・", "２ ・＠＃・", "３ ＃・・・"],
    ["森森森山山", "森森町山山", "海海海海山"],
    ["#####", "#.@.#", "#####"],
]
PROSE = [
    "第2ターン　外郭 ■■■□□　アルマ○○●",
    "第2ターン　外郭 ■■■■□□　アルマ○○● ジン○○○ セレネ○○○ ドルフ○○○",
    "外郭■■■□□",
    "正気度 ●●○",
    ">>4　17＋20＝37 ≦ 65　成功！　表 57＋20→7　#17vPYJReyMfJamAIbU57 k3Zq",
    "【情報収集】成功率65％　↓1　1～100",
    "やる気【1D70:25】+30＝55",
    "1.森　　　　2.港　　　　3.塔",
    "　　①森　　　　　②港　　　　　③塔",
    "　　　　１）扉を開ける",
    "├ 1. 森へ行く",
    "01-30 ボウズ",
    "攻 / 防 / 運",
    "HP 10/20 | MP 3/5 | 所持金 1,200",
    "(3+4)*2/7 = 2",
    "https://example.com/a/b/__c__/?d=1",
    "ありがとう(´・ω・｀)",
    "やったー＼(^o^)／",
    "「…………」",
    "・・・・・・",
    "――――――――――――",
    "朝→昼→夜",
    "━━━　第二章　━━━",
    "　そして朝が来た。",
    "ワロスｗｗｗｗｗ",
    "It's a trap, isn't it?",
]


def cut(lines, fits=None):
    return [lines[start:stop] for start, stop, is_picture in pieces(lines, fits) if is_picture]


@pytest.mark.parametrize("line", PROSE)
def test_game_lines_menus_and_sums_are_prose(line):
    assert not is_picture_line(line)
    assert pieces([line] * 5) == [(0, 5, False)]


@pytest.mark.parametrize("picture", [FACE, CAT, BOX, *MAPS])
@pytest.mark.parametrize("gap", [[], [""], ["　"], ["."]])
def test_a_picture_is_one_piece_with_its_speech(picture, gap):
    assert cut(["朝になった。", *gap, *picture, *gap, "1. 森へ行く", "2. 港へ行く"]) == [picture]


@pytest.mark.parametrize("picture", [FACE, CAT, BOX])
@pytest.mark.parametrize("between", [[""], ["", ""], ["「おはよう」"], ["", "そのころ港では。", ""]])
def test_panels_in_a_row_stay_apart(picture, between):
    assert cut([*picture, *between] * 20, lambda post: post.count("\n") < 30) == [picture] * 20


@pytest.mark.parametrize("at", range(1, len(FACE)))
def test_a_blank_line_inside_a_picture_does_not_cut_it(at):
    picture = [*FACE[:at], "", *FACE[at:]]
    assert cut(["朝。", "", *picture, "", "昼。"]) == [picture]


def test_drawings_close_together_are_one_picture_if_a_post_holds_them():
    scene = [*BOX, "", "", *CAT]
    assert cut(scene, lambda post: True) == [scene]
    assert cut(scene, lambda post: post.count("\n") < 5) == cut(scene) == [BOX, CAT]


@pytest.mark.parametrize("between", [["", ""], ["「おはよう」"], ["", "そのころ港では。", ""]])
def test_panels_part_at_their_widest_gaps(between):
    scene = [*BOX, "", *CAT]
    assert cut([*scene, *between] * 20, lambda post: post.count("\n") < 30) == [scene] * 20


def test_paragraphs_and_blank_lines_are_pieces_of_their_own():
    assert pieces(["朝。", "昼。", "", "", "夜。"]) == [(0, 2, False), (2, 4, False), (4, 5, False)]


@given(st.lists(st.sampled_from([*FACE, *BOX, *PROSE[:4], "", "", "."]) | st.text(max_size=8)), st.booleans())
def test_pieces_cover_every_line_once(lines, limited):
    found = pieces(lines, (lambda post: len(post) < 80) if limited else None)
    assert [at for start, stop, _ in found for at in range(start, stop)] == list(range(len(lines)))
    assert all(start < stop for start, stop, _ in found)


def test_a_real_picture_drawn_in_words_is_whole(outside):
    path = outside / "captures/2ch-stema-2012.dat"
    lines = parse_thread(path.read_bytes()).posts[1].body.split("\n")
    assert cut(lines) == [[line for line in lines if "効いてる" in line]]


def test_real_chatter_is_prose(outside):
    rows = (outside / "cases/chatter.jsonl").read_text(encoding="utf-8").splitlines()
    lines = [line for row in rows for line in json.loads(row).split("\n")]
    assert len(lines) > 500 and [line for line in lines if is_picture_line(line)] == []


def test_eaten_spaces_are_found_where_they_show():
    text = " /　 　|\n　 a b   c\td  \n   \r\n　  x"
    assert eaten_spaces(text) == [(0, 0, 1), (1, 5, 8), (1, 9, 10), (3, 1, 3)]


def test_a_mended_gap_is_as_wide_as_before():
    assert mend_spaces(" " * 11 + "|" + " " * 11 + "|  ") == "　" * 5 + "|" + "　" * 5 + "|  "


@given(st.text(" 　\t|あ\n", max_size=80))
def test_mending_leaves_nothing_to_eat_and_moves_no_stroke_far(text):
    def strokes(line):
        return [width(line[:at]) for at, sign in enumerate(line) if not sign.isspace()]

    mended = mend_spaces(text)
    assert eaten_spaces(mended) == [] and mended.split() == text.split()
    assert (mended == text) == (not eaten_spaces(text))
    for before, after in zip(text.split("\n"), mended.split("\n"), strict=True):
        assert all(abs(a - b) <= 5 for a, b in zip(strokes(before), strokes(after), strict=True))
        assert all(a < b for a, b in pairwise(strokes(after)))


def test_characters_are_placed_as_far_as_their_widths_are_known():
    assert places("　 |\u2009人😀人") == [0, 11, 16, 20, 22, 38]
