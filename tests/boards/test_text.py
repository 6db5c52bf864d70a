"""Code pages, markup and limits."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gm_assist.boards.charset import encode
from gm_assist.boards.fields import make_post, plain, unpadded
from gm_assist.boards.indexes import parse_settings, stated_limits
from gm_assist.boards.limits import DEFAULT_LIMITS, Limits, alterations, body_size, fits

DATE = "2026/01/01(木) 21:00:00.12"


def test_microsofts_euc_jp_has_the_characters_that_pythons_lacks():
    data = bytes.fromhex("ada1 adea fce2 f9f5 a1c1 a1dd 8eb1")
    assert data.decode("cp51932") == "①㈱髙﨑～－ｱ"
    assert "①㈱髙﨑～－ｱ".encode("cp51932") == data
    assert b"\xa4<>\xa4\xa2".decode("cp51932", "replace") == "\ufffd<>あ"
    with pytest.raises(UnicodeDecodeError):
        "あ".encode("cp932").decode("cp51932")


def test_forms_are_encoded_as_boards_keep_them():
    assert encode("あ①é～", "euc_jp") == b"\xa4\xa2&#9312;&#233;&#65374;"
    assert encode("髙〜😀", "cp932") == b"\xfb\xfc&#12316;&#128512;"


@given(st.text(st.characters(categories=["L", "N", "P", "S"], exclude_characters="<&")))
def test_what_is_sent_reads_back_the_same(text):
    for written, read in (("cp932", "cp932"), ("euc_jp", "cp51932"), ("cp51932", "cp51932")):
        assert plain(encode(text, written).decode(read)) == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<a href="../1">&gt;&gt;1</a><BR>a<hr>b', ">>1\na\nb"),
        ("&gt&gt1", ">>1"),
        ("?a=1&copy=2&gt=3&nothing;", "?a=1&copy=2&gt=3&nothing;"),
        ("&#55357;&#56832; &#x1F600; &#55357; &#9999999;", "😀 😀 \ufffd \ufffd"),
        ("&amp;gt; &lt;br&gt; &hearts;", "&gt; <br> ♥"),
        ("1 < 2", "1 < 2"),
    ],
)
def test_markup_becomes_text(markup, text):
    assert plain(markup) == text


def test_a_boards_padding_goes_and_a_pictures_spaces_stay():
    assert unpadded("  a <br>  b <br>  <br> c ") == " a<br> b<br><br>c"
    assert unpadded("  a <br>  b<br> c") == "  a <br>  b<br> c"


@pytest.mark.parametrize(
    ("markup", "name", "trip"),
    [
        ("GM </b>◆KqRGzlaCmQaO <b>", "GM", "KqRGzlaCmQaO"),
        ("</b> ◆qAaTAfO4U.<b>", "", "qAaTAfO4U."),
        ("GM◆</b>qAaTAfO4U.<b>", "GM", "qAaTAfO4U."),
        ("GM </b>◆qAaTAfO4U. <b></b>(ﾜｯﾁｮｲ 1234-abcd)<b>", "GM (ﾜｯﾁｮｲ 1234-abcd)", "qAaTAfO4U."),
        ("GM &#9670;qAaTAfO4U.", "GM ◇qAaTAfO4U.", None),
    ],
)
def test_only_a_boards_own_mark_makes_a_trip(markup, name, trip):
    assert make_post(1, markup, "", DATE, "a")[1:3] == (name, trip)


@pytest.mark.parametrize(
    ("rest", "poster"),
    [
        (" ID:a+b/c(主)", "a+b/c"),
        (" ID:abc BE:1-2BP(1002)", "abc"),
        (" BE:1-PLT(1)", None),
        (" ID:???", "???"),
    ],
)
def test_the_id_is_parted_from_the_date(rest, poster):
    assert make_post(1, "", "", DATE + rest, "a")[3:5] == (poster, DATE)


def test_only_a_board_can_delete_a_post():
    assert make_post(1, "消しました", "消しました", "消しました", "消しました").deleted
    assert make_post(1, "あぼーん", "あぼーん", "", "あぼーん").deleted
    assert not make_post(1, "あぼーん", "あぼーん", DATE, "あぼーん").deleted
    assert not make_post(1, "名無し", "", "NG NG", "42").deleted


def test_a_body_is_counted_as_it_is_stored():
    assert body_size("あ\n>>1", "shitaraba") == 2 + 4 + 9
    assert body_size("あ\n😀", "dat") == 2 + 6 + 9


@pytest.mark.parametrize(
    ("limit", "most", "body"),
    [("body", 6, "あいう"), ("lines", 3, "a\nb\nc"), ("line_width", 4, "a\nあい"), ("anchors", 2, ">>1>>2")],
)
def test_each_limit_is_exact(limit, most, body):
    assert fits(body, replace(Limits(), **{limit: most}), "dat")
    assert not fits(body, replace(Limits(), **{limit: most - 1}), "dat")
    assert fits(body, replace(Limits(), **{limit: None}), "dat")


def test_settings_replace_only_what_they_state():
    text = "BBS_LINE_NUMBER=16\r\nBBS_RES_MAX=\r\nBBS_MESSAGE_COUNT=4096\r\nBBS_DATMAX=x\r\n"
    assert stated_limits(parse_settings(text), Limits()) == Limits(lines=32, body=4096)
    assert stated_limits(parse_settings("ERROR=no such board"), Limits()) == DEFAULT_LIMITS["dat"]


def test_alterations_name_the_lines_and_characters():
    assert alterations("　a b ①～\nQ&A", "shitaraba") == []
    found = alterations("ok\n a\nb  c\t\n✔&#8201;", "dat")
    assert [(message.key, *message.values.values()) for message in found] == [
        ("boards.leading_space", "2"),
        ("boards.space_run", "3"),
        ("boards.tab", "3"),
        ("boards.outside_code_page", "✔"),
        ("boards.references", "&#8201;"),
    ]
