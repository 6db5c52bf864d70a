import gzip
import json
import quopri

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gm_assist.boards.bounds import MOST_BYTES
from gm_assist.boards.sources import parse_thread, parse_threads, read_source
from gm_assist.messages import UserError

D1, D2, D3 = (f"2026/01/01(木) 21:0{minute}:00" for minute in (1, 2, 3))
BODY = "髙い塔①\n　>>2"
MARKUP = '髙い塔①<br>　<a href="../2">&gt;&gt;2</a>'
PADDED = MARKUP.replace("<br>", " <br> ")
GM = "GM </b>◆qAaTAfO4U. <b>"
EXPECTED = [(1, "GM", "qAaTAfO4U.", "aaaa", D1, BODY, False), (2, "774", None, "b+b/", D2, "42", False)]


def page(post):
    posts = [post.format(1, GM, D1, "aaaa", MARKUP), post.format(2, "774", D2, "b+b/", "42")]
    return (
        f"<html><head><title>城</title></head><body><dl>\n{''.join(posts)}</dl><p>最新50</p></body></html>\n"
    )


def copy(header):
    first, second = header.format(1, "GM ◆qAaTAfO4U.", D1, "aaaa"), header.format(2, "774", D2, "b+b/")
    return f"城\n\n{first}\n{BODY}\n\n{second}\n42\n\n1KB\n新着レスの表示\n"


FORMS = {
    "dat": f"{GM}<><>{D1} ID:aaaa<> {PADDED} <>城\n774<>sage<>{D2} ID:b+b/<> 42 <>\n",
    "rawmode": f"1<>{GM}<><>{D1}<>{MARKUP}<>城<>aaaa\n2<>774<>sage<>{D2}<>42<><>b+b/\n",
    "shitaraba": page(
        '<dt id="comment_{0}">\n  <a href="{0}">{0}</a>：\n  <a href="mailto:sage"><b>{1}</b></a>：\n'
        "  {2} ID:{3}\n</dt>\n<dd>\n  {4}<br>\n  <br>\n</dd>\n"
    ),
    "old shitaraba": page("<dt>{0} 名前：<b>{1}</b> 投稿日： {2} [ {3} ]<br><dd> {4} <br><br>\n"),
    "5ch 05": page("<dt>{0} ：<font color=green><b>{1}</b></font>：{2} ID:{3}<dd> {4} <br><br>\n"),
    "5ch 06": page(
        '<div class="post"><div class="number">{0} : </div><div class="name"><b>{1}</b></div>'
        '<div class="date">{2} ID:{3}</div><div class="message"> {4} </div></div>'
    ),
    "5ch 07": page(
        '<div class="post"><div class="meta"><span class="number">{0}</span><span class="name"><b>{1}</b>'
        '</span><span class="date">{2}</span><span class="uid">ID:{3}</span></div>'
        '<div class="message"><span class="escaped"> {4} </span></div></div>'
    ),
    "5ch 07.6": page(
        '<div class="clear post"><div class="post-header"><span class="postid">{0:04}</span>'
        '<span class="postusername"><b>{1}</b></span><span><span class="date">{2}</span>'
        '<span class="uid">ID:{3}</span></span></div><div class="post-content"> {4} </div></div>'
    ),
    "copied したらば": copy("{0} ：{1}：{2} ID:{3}"),
    "copied summary": copy("{0}: {1} {2} ID:{3}\n"),
    "copied 2ch browser": copy("{0} 名前：{1}[sage] 投稿日：{2} ID:{3} [1/2]"),
    "copied 5ch": copy("{0:04}{1}{2}ID:{3}"),
    "copied 5ch 08": copy("{0:04}{1}\n垢版 | 大砲\n{2}ID:{3}"),
    "copied phone": copy("{0}\n{1}\n{2}\nID:{3}"),
}
SAVED = {
    "utf-8": lambda text: text.encode(),
    "cp932": lambda text: text.encode("cp932"),
    "euc-jp": lambda text: text.encode("cp51932"),
    "notepad": lambda text: (text + "\n \n").replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode("cp932")),
}


def bodies(text):
    return {post.number: post.body for post in parse_thread(text.encode()).posts}


def refusal(data):
    with pytest.raises(UserError) as raised:
        parse_thread(data)
    return raised.value.message


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_posts_however_it_is_saved(form, saved):
    thread = parse_thread(SAVED[saved](FORMS[form]))
    assert (thread.title, [post[:7] for post in thread.posts]) == ("城", EXPECTED)


def test_a_page_saved_as_a_single_file():
    top = b'From: <Saved by Blink>\nMIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
    part = b"Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
    data = top + part + quopri.encodestring(FORMS["5ch 07"].encode("cp932")) + b"\n--b--\n"
    assert [post[:7] for post in parse_thread(data).posts] == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "cp51932"])
@pytest.mark.parametrize("stray", [b"\x81", b"\xa4", b"\xff"])
def test_a_stray_byte_spoils_no_other_post(encoding, stray):
    first, second = parse_thread(FORMS["rawmode"].encode(encoding).replace(b"42", b"42" + stray)).posts
    assert (first[:7], second.id, second.body[:2]) == (EXPECTED[0], "b+b/", "42")


def test_a_dat_keeps_its_numbers_past_odd_lines_and_drops_notices():
    text = f"a<><>{D1}<>x\ry\u2028z<>t\nbroken\na<><>{D2}<>3<>\n1001<><>Over 1000 Thread<>終<>\n"
    assert bodies(text) == {1: "x\ry\u2028z", 2: "", 3: "3"}


@pytest.mark.parametrize(("text", "line"), [("メモ\n" + FORMS["dat"], 1), (FORMS["rawmode"][:-10], 2)])
def test_a_note_or_a_cut_is_named(text, line):
    found = refusal(text.encode())
    assert (found.key, found.values) == ("boards.not_a_post", {"line": line})


def test_a_date_and_id_in_a_name_are_only_a_name():
    text = f"<dl><dt>5 ：<b>a：{D1} ID:forged &#9670;qAaTAfO4U.</b>：{D2} ID:real<dd>42</dl>"
    assert parse_thread(text.encode()).posts[0][2:5] == (None, "real", D2)


def test_an_unclosed_body_does_not_swallow_the_next_post():
    text = FORMS["5ch 06"].replace(" </div></div><div", " <div")
    assert bodies(text) == {1: BODY, 2: "42"}


def test_unclosed_tags_leave_headers_and_bodies_apart():
    text = f"<dl><dt>1 ：<b>a：{D1} ID:a<dd><font>{D3} ID:b<dt>2 ：<b>a：{D2}<dd><font>y"
    assert [post[3:6] for post in parse_thread(text.encode()).posts] == [
        ("a", D1, f"{D3} ID:b"),
        (None, D2, "y"),
    ]


@pytest.mark.parametrize(
    "line",
    [
        f"10 ：a：{D1} ID:a",
        "3 ：a：2026/01/01(木) 20:00:00 ID:a",
        "950 ：a：2025/12/01(月) 20:00:00 ID:a",
        "3 集合は2026/01/02 21:00",
        "42 それはNG",
        "1：北へ行く",
        f"42\n{D3}",
    ],
)
def test_a_copied_quotation_or_sentence_stays_in_its_body(line):
    text = f"10 ：a：{D1} ID:a\nx\n11 ：b：{D2} ID:b\n{line}\ny\n12 ：c：{D3} ID:c\nz"
    assert bodies(text) == {10: "x", 11: f"{line}\ny", 12: "z"}


def test_a_summary_site_may_reorder_posts():
    assert bodies(f"1: a {D1} ID:a\nx\n45: c {D3} ID:c\nz\n2: b {D2} ID:b\ny") == {1: "x", 2: "y", 45: "z"}


def test_a_run_of_earlier_posts_is_not_taken_for_quotations():
    found = refusal("".join(f"{number} ：a：{D1} ID:a\nx\n" for number in (50, 1, 2, 3)).encode())
    assert (found.key, found.values) == ("boards.out_of_order", {"line": 7})


def test_a_forged_header_is_not_guessed_at():
    found = refusal(f"1 ：a：{D1} ID:a\n2 ：b：{D2} ID:x\n100\n2 ：b：{D2} ID:b\n42".encode())
    assert (found.key, found.values) == ("boards.number_twice", {"number": 2, "line": 4})


@pytest.mark.parametrize("word", ["あぼーん", "＜削除＞", "削除済み"])
def test_copied_deletions_and_notices_are_no_part_of_the_reply_above(word):
    text = f"998 ：a：{D1} ID:a\n    x\n999 ：{word}：{word}\n{word}\n1001 ：１００１：Over 1000 Thread\n終"
    posts = parse_thread(text.encode()).posts
    assert [(post.number, post.body, post.deleted) for post in posts] == [
        (998, "x", False),
        (999, word, True),
    ]


@pytest.mark.parametrize("data", [b"", b"\n\n", b"<html><div>404</div></html>", bytes(range(256)), b"42"])
def test_what_holds_no_post_is_refused(data):
    assert refusal(data).key == "boards.no_thread"


def test_the_most_posts_are_read_and_more_are_refused():
    line = f"a<><>{D1}<>x<>\n".encode()
    assert len(parse_thread(line * 20_000).posts) == 20_000
    assert refusal(line * 20_001).key == "boards.too_many_posts"
    assert refusal(b"<dt>1<dd>x" * 20_003).key == "boards.too_many_posts"


def test_too_much_is_refused_packed_or_not(tmp_path):
    assert refusal(gzip.compress(bytes(MOST_BYTES + 1), 1)).key == "boards.too_large"
    assert refusal(gzip.compress(FORMS["dat"].encode())[:-9]).key == "boards.broken_gzip"
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(UserError, match="too_large"):
        read_source(str(tmp_path / "huge"))


PIECES = [
    "<>",
    "\n",
    "\r",
    "<dt>",
    "<dd>",
    "<",
    "&#",
    "&#x",
    ";",
    "◆",
    "ID:",
    "：",
    D1,
    "9" * 5000,
    "²",
    "\0",
]


@settings(max_examples=300)
@given(st.sampled_from(list(FORMS.values())), st.lists(st.tuples(st.floats(0, 1), st.sampled_from(PIECES))))
def test_a_damaged_thread_is_read_or_refused(text, insertions):
    for where, piece in insertions:
        index = int(where * len(text))
        text = text[:index] + piece + text[index:]
    try:
        numbers = [post.number for post in parse_thread(text.encode()).posts]
    except UserError:
        return
    assert numbers == sorted(set(numbers))


def test_read_prints_json_from_a_url(cli, board, url):
    for body in ("４２", "乙", "10か20"):
        board.post(url, body)
    document = json.loads(cli("read", f"{url[1:]}l50", "--number", "1-100", "--json").stdout)
    assert document["title"] == "【安価】城①"
    assert [post["reading"] for post in document["posts"]] == ["none", 42, "none", "ambiguous"]
    assert list(document["posts"][0]) == [
        "number",
        "name",
        "trip",
        "id",
        "date",
        "body",
        "deleted",
        "reading",
    ]


def test_read_shows_text_without_control_characters(cli):
    shown = cli(
        "read", "-", "--choices", "42,43", stdin=FORMS["dat"].replace("塔", "\x1b]0;").encode()
    ).stdout
    assert f"2 774 {D2} ID:b+b/\n    42\n→ 42" in shown
    assert "\x1b" not in shown


def test_read_names_a_bad_source(cli, tmp_path):
    (tmp_path / "空.dat").touch()
    for source, cause in (("none.dat", "no file"), ("", "Could not open"), ("空.dat", "No posts")):
        result = cli("read", tmp_path / source)
        assert (result.exit_code, result.stdout) == (2, "")
        assert cause in result.stderr
        assert str(tmp_path / source) in result.stderr


def article(*posts, layout="{}: 名無し 2026/01/01(木) 21:{:02}:00 ID:a\n{}\n"):
    return "".join(layout.format(number, minute, f"本文{minute}") for number, minute in posts).encode()


@pytest.mark.parametrize(
    "threads",
    [
        [[(1, 1), (5, 2), (990, 9)], [(1, 10), (2, 11)]],
        [[(1, 1), (5, 2), (990, 9)], [(1, 8), (7, 11)]],  # the next thread opens before this one fills
        [[(1, 1), (45, 3), (2, 2), (990, 9)], [(12, 20), (45, 22), (13, 21)], [(1, 30)]],
        [[(800, 1), (990, 9)], [(3, 10), (800, 11)]],
        [[(1, 20), (9, 21)], [(1, 1), (2, 2), (3, 3)]],
    ],
)
@pytest.mark.parametrize(
    "layout",
    ["{}: 名 2026/01/01(木) 21:{:02}:00 ID:a\n{}\n", "<dt>{} ：名：2026/01/01(木) 21:{:02}:00<dd>{}</dd>"],
)
def test_an_article_whose_numbers_start_again_is_several_threads(threads, layout):
    data = article(*(post for thread in threads for post in thread), layout=layout)
    found = [[(post.number, post.body) for post in thread.posts] for thread in parse_threads(data)]
    assert found == [[(number, f"本文{minute}") for number, minute in sorted(thread)] for thread in threads]
    assert refusal(data).key == "boards.several_threads"


def test_a_typed_header_starts_no_thread():
    with pytest.raises(UserError, match="number_twice"):
        parse_threads(article((1, 1), (2, 2), (1, 3), (3, 4)))


def test_read_shows_every_thread(cli):
    data = article((1, 1), (9, 2), (1, 3), (2, 4))
    posts = json.loads(cli("read", "-", "--json", stdin=data).stdout)["posts"]
    assert [(post["thread"], post["number"]) for post in posts] == [(0, 1), (0, 9), (1, 1), (1, 2)]
    assert "Thread 2 of 2" in cli("read", "-", stdin=data).stdout


def test_one_copied_post_is_a_thread():
    assert bodies(f"57 ：名無しさん：{D1} ID:a\n42") == {57: "42"}


@pytest.mark.parametrize("encoding", ["cp932", "utf-8-sig"])
def test_the_oldest_dat_has_commas(encoding):
    text = "名無し,sage,2000/05/01(月) 01:59, 1＠｀000円 <br> A&ampB &gt&gt1 ,題＠｀その1\r\n"
    text += ",,2000/05/01(月) 02:00,42,\r\n"
    title, posts = parse_thread(text.encode(encoding))
    assert (title, posts[0].mail) == ("題,その1", "sage")
    assert [(post.number, post.body) for post in posts] == [(1, "1,000円\nA&B >>1"), (2, "42")]


def test_a_spreadsheet_of_posts_is_not_taken_for_the_oldest_dat():
    assert refusal(f"1,名無し,{D1},本文,abc\n".encode()).key == "boards.no_thread"
