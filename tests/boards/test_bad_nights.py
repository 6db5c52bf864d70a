"""What boards do to stop floods and close threads."""

import re
from dataclasses import replace

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gm_assist.boards.address import parse_address, pasted_address
from gm_assist.boards.client import Client, Sent, Submission
from gm_assist.boards.errors import BoardError
from gm_assist.boards.limits import Limits, body_size, excess, fits, tightened
from gm_assist.practice.board import PracticeBoard
from gm_assist.thread.trips import trip

KEY = "42kqMzXwPtRbNvHsLdGy"
POST = Submission(f"GM#{KEY}", "", "本文")
LINE = "名無し<><>2026/01/01(木) 21:00:00.00 ID:a<>{}<>題\n"
EDDIST = '<html><!-- 2ch_X:error --><meta name="error_code" content="E"><title>ＥＲＲＯＲ</title>エラー！<br>'
ERROR = "<title>ＥＲＲＯＲ！</title>"
dat_only = pytest.mark.parametrize("protocol", ["dat"])


def serve(host, text, status=200, **headers):
    host.answer = lambda request: (status, headers, text if isinstance(text, bytes) else text.encode("cp932"))


def error_of(client, *arguments):
    with pytest.raises(BoardError) as raised:
        client.fetch(*arguments)
    return raised.value


def ending(update):
    return update.closed, update.cap, update.size_cap


@pytest.mark.parametrize(
    ("page", "kind", "wait", "about"),
    [
        (
            EDDIST + "短期間に書き込みすぎです (Lv1は15秒以内に1回書き込むことができます)",
            "wait",
            15,
            "interval",
        ),
        (EDDIST + "書き込みができません (次の投稿まで7秒待つ必要があります)", "wait", 7, "interval"),
        (EDDIST + "短期間にスレ立てすぎです (Lv1は600秒以内に1回スレを立てる…)", "thread_quota", 600, ""),
        (EDDIST + "初回書き込み時にはスレッドを立てることができません", "thread_quota", None, ""),
        (EDDIST + "スレッドストッパーが働いたみたいなので書き込めません", "closed", None, ""),
        (EDDIST + "対象の'スレッド'が見つかりません", "closed", None, ""),
        (EDDIST + "対象の'板'が見つかりません", "refused", None, ""),
        (EDDIST + "認証コード'123456'を用いて、認証を行ってください", "authenticate", None, ""),
        (EDDIST + "与えられた認証トークンが不正です", "cookie", None, "edge-token"),
        (EDDIST + "その認証トークンは無効化されました", "refused", None, ""),
        (EDDIST + "NGワードが含まれています", "word", None, ""),
        (EDDIST + "本文の行数が長すぎます", "too_long", None, "lines"),
        (EDDIST + "本文が長すぎます", "too_long", None, "body"),
        (EDDIST + "名前が長すぎます", "refused", None, ""),
        (ERROR + "長すぎる行があります！", "too_long", None, "line_width"),
        (ERROR + "レスアンカーリンクが多すぎます！", "too_long", None, "anchors"),
        (ERROR + "もうちょっと落ち着いて書きこみしてください。9秒ぐらい。", "wait", 9, "interval"),
        (ERROR + "ＥＲＲＯＲ：サイズオーバー", "closed", None, ""),
        (ERROR + "もうずっと書けませんよ。規制リストに追加されました。", "refused", None, ""),
        (ERROR + "Captcha認証をしてください。", "human", None, ""),
        (ERROR + "ERROR: [Broken MonaTicket]", "cookie", None, "MonaTicket"),
        (ERROR + '<div id="broken_acorn">だめでした</div>', "cookie", None, "acorn"),
        ("<title>おーぷん</title><font>書きこみました。</font>", "posted", None, ""),
        ("<title>おーぷん</title><font>投稿確認</font>", "consent", None, ""),
        ("<title>おーぷん</title><font>ＥＲＲＯＲ：だめです</font>", "refused", None, ""),
        ("<title>おーぷん</title><font>ＥＲＲＯＲ：URLを確認して</font>", "refused", None, ""),
        ("<title>内容確認</title>", "consent", None, ""),
        ("<title>スレッド作成規制中</title>", "thread_quota", None, ""),
    ],
)
def test_each_answer_has_its_cause(host, client, page, kind, wait, about):
    serve(host, page)
    sent = client.send(host.dat, Submission("GM", "", "a"))
    assert (sent.kind, sent.wait, sent.about) == (kind, wait, about)


def test_an_echo_in_the_first_font_is_no_verdict(host, client):
    serve(host, "<title>掲示板</title><font>書きこみました</font>")
    assert client.send(host.dat, Submission("", "", "書きこみました")).kind == "unknown"


def test_a_post_about_floods_is_still_told_of_one(outside, host, client):
    serve(host, (outside / "captures/ex0ch/write-too-many-in-a-row.html").read_bytes())
    assert client.send(host.dat, Submission("", "", "連続投稿\n支援ください")).kind == "in_a_row"


def test_only_the_broken_cookie_is_dropped_and_for_good(host, tmp_path):
    with Client(tmp_path / "cookies") as client:
        for cookie in ("MonaTicket=1", "acorn=2"):
            serve(host, "<title>書きこみました</title>", **{"Set-Cookie": f"{cookie}; path=/"})
            client.send(host.dat, POST)
        serve(host, "<title>書き込み確認</title>", **{"X-Chx-Error": "0000 Confirmation[Broken MonaTicket]"})
        assert client.send(host.dat, POST, consent=True).kind == "cookie"
    with Client(tmp_path / "cookies") as client:
        client.send(host.dat, POST)
    assert [request.headers["Cookie"] for request in host.requests[3:]] == ["acorn=2"]


@pytest.mark.parametrize("name", ["GM🎲", "🎲GM", "G👨‍👩‍👧M", "GéM"])
def test_an_emoji_in_the_name_does_not_start_the_key(board, url, address, client, name):
    client.send(address, Submission(f"{name}#{KEY}", "sage🎲", "a"))
    client.send(address, Submission(name, "", "a"))
    keyed, plain = board.posts(url)[1:]
    assert (keyed.name, keyed.trip, keyed.mail) == ("GM", trip(KEY, address.family), "sage")
    assert (plain.name, plain.trip) == ("GM", None)


def test_a_name_keeps_what_a_board_can_show():
    assert Submission("髙①〜＃🎲key", "", "a").name == "髙①～＃🎲key"


@pytest.mark.parametrize(
    ("name", "posts", "expected"),
    [
        ("thread", 5, (False, None, None)),
        ("thread-full-at-12", 12, (True, 12, 512 * 1024)),
        ("thread-stopped", None, (True, None, None)),
    ],
)
def test_real_endings_are_read_a_line_at_a_time(outside, host, client, name, posts, expected):
    lines, cursor = (outside / f"captures/ex0ch/{name}.dat").read_bytes().splitlines(keepends=True), None
    for count in [*range(1, len(lines) + 1), len(lines)]:
        serve(host, b"".join(lines[:count]))
        update = client.fetch(host.dat, cursor)
        assert ending(update) == (expected[0] and count >= (posts or len(lines)), *expected[1:])
        cursor = update.cursor
    assert ending(client.fetch(host.dat)) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a <hr>VIPQ2_EXTDAT: none:vvvvv:2000:1024:: EXT was configured", (False, 2000, 2**20)),
        ("a <hr>VIPQ2_EXTDAT: none:none:V:512:donguri=1/2: EXT was configured", (False, None, 2**19)),
        ("a<hr><font>VIPQ2_EXTDAT: on:vvv:3:512:HASH(0x1)+: EXT was configured", (False, None, 2**19)),
        ("a<hr><font>※最大50レス</font>", (False, 50, None)),
        ("!stop<hr><font>※スレスト</font>", (True, None, None)),
        (
            "!extend:on:vvv:1:1<br>&lt;hr&gt;VIPQ2_EXTDAT: on:vvv:1:1:: EXT was configured",
            (False, None, None),
        ),
        ("<br>※スレスト<br>停止&lt;&gt;停止&lt;&gt;Over 1 Thread", (False, None, None)),
    ],
)
def test_only_the_boards_answer_to_a_command_counts(host, client, body, expected):
    serve(host, LINE.format(body))
    assert ending(client.fetch(host.dat)) == expected


@dat_only
def test_a_stop_closes_a_thread_and_an_imitation_does_not(board, client):
    address = parse_address(url := board.create_thread("題", "!extend:on:vvv:40:256\nはじめ"))
    cursor = client.fetch(address).cursor
    board.post(url, "<>停止<>停止<>\n<hr>VIPQ2_EXTDAT: a:b:2:1:: EXT was configured", "停止しました。。。")
    update = client.fetch(address, cursor)
    assert ending(update) == (False, 40, 2**18)
    board.delete(url, 1)
    board.stop(url)
    update = client.fetch(address, update.cursor)
    assert (ending(update), len(update.posts)) == ((True, 40, 2**18), 2)
    assert client.send(address, POST).kind == "closed"
    board.delete(url, 3, invisible=True)
    assert not client.fetch(address, update.cursor).closed


def test_a_cursor_from_before_caps_were_kept_learns_them(board, client, protocol):
    address = parse_address(url := board.create_thread("題", "!extend:on:vvv:40:256"))
    earlier = ":".join(client.fetch(address).cursor.split(":")[:6])
    board.post(url, "42")
    update = client.fetch(address, earlier)
    assert board.posts(url)[update.after :] == update.posts
    assert (update.after, update.cap) == ((0, 40) if protocol == "dat" else (1, None))


def test_a_dropped_thread_is_gone_until_its_archive_opens(board, url, address, client):
    board.drop(url)
    error = error_of(client, address)
    assert (error.gone, error.exit_code) == (True, 1)
    assert client.send(address, POST).kind == "closed"
    assert client.send(address, replace(POST, subject="次")).kind == "posted"
    assert [listing.title for listing in client.threads(address)] == ["次"]
    assert not error_of(client, replace(address, key="1")).gone
    board.archive(url)
    assert client.fetch(address).closed


def test_a_thread_that_was_read_is_gone_whatever_its_page_says(host, client):
    serve(host, LINE.format("a"))
    cursor = client.fetch(host.dat).cursor
    serve(host, "", 404)
    with Client() as later:
        assert (error_of(later, host.dat, cursor).gone, error_of(later, host.dat).gone) == (True, False)


def test_a_real_page_says_that_the_archive_is_awaited(outside, host, client):
    page = (outside / "captures/ex0ch/thread-awaiting-archive.html").read_bytes()
    host.answer = lambda request: (200, {}, page) if "read.cgi" in request.path else (404, {}, b"")
    assert error_of(client, host.dat).message.key == "boards.dropped"


@pytest.mark.parametrize(("protocol", "times"), [("dat", 1), ("dat", 2), ("shitaraba", 1)])
def test_a_thread_cut_at_a_lines_end_is_no_deletion(board, url, address, client, times):
    board.post(url, "42")
    latest = client.fetch(address).cursor
    board.fail("cut_at_line", times)
    with Client() as later:
        assert error_of(later, address, None, latest).message.key == "boards.cut_off"
        assert later.fetch(address, None, latest).posts == board.posts(url)


def test_a_range_that_ends_early_is_cut_off(host, client):
    serve(host, data := (LINE.format("a") * 60).encode("cp932"))
    cursor = client.fetch(host.dat).cursor
    serve(host, data[-1536:], 206, **{"Content-Range": f"bytes {len(data) - 1536}-{len(data) + 9}/*"})
    assert error_of(client, host.dat, cursor).message.key == "boards.cut_off"


def test_a_junk_page_exits_1(cli, board, url):
    board.fail("error_page")
    assert cli("read", url).exit_code == 1


def test_the_notices_of_a_full_thread_are_not_counted_as_posts(host, client):
    serve(host, LINE.format("a") * 20_000 + "a<><>Over 20000 Thread<>a<>\n" * 2)
    assert len(client.fetch(host.dat).posts) == 20_000
    serve(host, LINE.format("a") * 20_001)
    assert error_of(client, host.dat).message.key == "boards.too_many_posts"


@pytest.mark.parametrize(("stated", "lines"), [(32, 32), (16, 32), (50, 50)])
def test_eddist_is_known_by_its_settings(host, client, stated, lines):
    serve(host, f"a@a\nBBS_TITLE=板\nBBS_TITLE_ORIG=板\nBBS_LINE_NUMBER={stated}\nBBS_MESSAGE_COUNT=900\n")
    limits = client.limits(host.dat)
    assert (limits.lines, limits.body, limits.line_width, limits.utf8) == (lines, 900, None, True)


@pytest.mark.parametrize(
    "most", ["あ" * 3064, "a\n" * 31 + "a", "🎲" * 1021 + ">>>"], ids=["bytes", "lines", "emoji"]
)
def test_fits_agrees_with_eddist(client, most):
    with PracticeBoard("dat", eddist=True) as board:
        address = parse_address(board.create_thread("題", "a"))
        limits = client.limits(address)
        for body, kind in ((most, "posted"), (most + "\na", "too_long")):
            assert fits(body, limits, "dat") == (kind == "posted")
            assert client.send(address, Submission("", "", body)).kind == kind
    assert body_size("あ\n>", "dat", limits) == 5


@pytest.mark.parametrize(
    ("limits", "key", "values"),
    [
        (Limits(body=20), "body", {"measure": 30, "limit": 20, "over": 10}),
        (Limits(lines=1), "lines", {"measure": 2, "limit": 1, "over": 1}),
        (Limits(line_width=19), "line_width", {"measure": 22, "limit": 19, "over": 3, "line": 2}),
        (Limits(anchors=1), "anchors", {"measure": 2, "limit": 1, "over": 1}),
    ],
)
def test_excess_says_which_limit_and_by_how_much(limits, key, values):
    found = excess("あ\n>>1>>2いう", limits, "dat")
    assert (found.key, found.values) == (f"boards.over_{key}", values)


@given(
    st.text("aあ\n>1", min_size=1),
    st.sampled_from(["body", "lines", "line_width", "anchors", ""]),
    st.booleans(),
)
def test_a_refused_body_never_fits_what_is_learnt_from_it(body, about, utf8):
    limits = Limits(None, None, None, None, utf8=utf8)
    assert not fits(body, tightened(limits, Sent("too_long", about=about), body, "dat"), "dat")


def test_a_story_gets_out_with_every_habit_on_by_following_each_verdict(tmp_path):
    now, met = 1_700_000_000, []
    habits = {"in_a_row": (5, 7), "thread_quota": 5, "refused_words": ["禁句"], "masked_words": ["秘密"]}
    habits |= {"ten_character_trips": True, "dice": False, "authentication": True, "eddist": True}
    with (
        PracticeBoard(
            "dat",
            consent=True,
            interval=15,
            settings=False,
            clock=lambda: now,
            limits=Limits(lines=9),
            **habits,
        ) as board,
        Client(tmp_path / "cookies") as client,
    ):
        address = parse_address(url := board.create_thread("題", "!extend:on:vvv:10:512"))
        limits, agreed, subject = client.limits(address), False, None
        story = [f"{n}行目" for n in range(120)] + ["禁句", "秘密 !1d100"]
        left = list(story)
        while left:
            count = max(n for n in range(1, len(left) + 1) if fits("\n".join(left[:n]), limits, "dat"))
            body = "\n".join(left[:count])
            sent = client.send(address, Submission(f"GM#{KEY}", "", body, subject), agreed)
            met.append(sent.kind)
            assert len(met) < 100
            match sent.kind:
                case "posted":
                    del left[:count]
                    if met.count("posted") == 2:
                        board.break_cookies()
                case "consent":
                    agreed = True
                case "authenticate":
                    code, page = re.search(r"'([0-9]+)'を (\S+)", sent.text).groups()
                    httpx.post(page, data={"code": code}, trust_env=False)
                case "wait":
                    now += sent.wait
                case "too_long":
                    limits = tightened(limits, sent, body, "dat")
                case "in_a_row":
                    board.post(url, "支援")
                case "closed":
                    subject = "題2"
                case "thread_quota":
                    address, subject = (
                        parse_address(url := board.create_thread(subject, "立てた", who="a")),
                        None,
                    )
                case "word":
                    left = [line.replace("禁句", "禁 句") for line in left]
        told = [post for each in board.urls() for post in board.posts(each) if post.trip]
    assert {post.trip for post in told} == {trip(KEY, "0ch10")}
    assert "\n".join(post.body for post in told).split("\n") == [*story[:-2], "禁 句", "** !1d100"]
    assert set(met) == {
        "posted",
        "consent",
        "authenticate",
        "cookie",
        "wait",
        "too_long",
        "in_a_row",
        "closed",
        "thread_quota",
        "word",
    }


@pytest.mark.parametrize(
    ("given_url", "url"),
    [
        ("", ""),
        (" 　", ""),
        (" https://may.2chan.net/b/res/1.htm\n", "https://may.2chan.net/b/res/1.htm"),
        ("第2スレ", "paste:第2スレ"),
        ("javascript:alert(1)", "paste:javascript:alert(1)"),
    ],
)
def test_any_url_or_none_can_be_played_by_paste(client, given_url, url):
    address = pasted_address(given_url)
    assert (address.protocol, address.url, address.speaks.can_read) == ("paste", url, False)
    assert (client.send(address, POST).kind, client.threads(address)) == ("human", [])
    assert error_of(client, address).message.key == "boards.paste_to_read"


@given(
    st.lists(
        st.sampled_from(["http://", "a.b", "/test/read.cgi/a/1", " ", "paste:"]) | st.text(max_size=3)
    ).map("".join)
)
def test_a_pasted_address_comes_back_from_its_url(text):
    assert pasted_address(pasted_address(text).url) == pasted_address(text)


def test_a_known_board_keeps_its_protocol_when_played_by_paste(url, address):
    assert pasted_address(url) == address
