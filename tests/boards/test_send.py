import os
from urllib.parse import parse_qsl

import pytest

from gm_assist.boards.address import parse_address
from gm_assist.boards.client import Client, Submission
from gm_assist.practice.board import PracticeBoard
from gm_assist.thread.trips import trip

KEY = "42kqMzXwPtRbNvHsLdGy"
POST = Submission(f"GM#{KEY}", "sage", '髙い①～〜é😀 <b>&"+%41\n　>>1')
POSTED = (200, {}, "<title>書きこみました。</title>".encode("cp932"))


def answering(host, page, status=200, **headers):
    host.answer = lambda request: (status, headers, page.encode("cp932"))


def form_of(request, encoding="cp932"):
    return dict(parse_qsl(request.form.decode(), encoding=encoding))


def test_a_post_reads_back_as_written(board, url, address, client):
    assert client.send(address, POST).kind == "posted"
    opening, post = board.posts(url)
    assert (post.name, post.mail, post.body, post.id) == ("GM", "sage", POST.body, opening.id)
    assert post.trip == trip(KEY, address.family)
    assert KEY not in repr(POST)


def test_a_japanese_key_gives_its_trip(board, url, address, client):
    client.send(address, Submission("#髙①～", "", "a"))
    assert board.posts(url)[-1].trip == trip("髙①～", address.family)


def test_a_subject_starts_a_thread(board, address, client):
    assert client.send(address, Submission("GM", "", "続き", "城②")).kind == "posted"
    update = client.fetch(parse_address(board.urls()[1]))
    assert (update.title, update.posts[0].body) == ("城②", "続き")


def test_forms_have_each_protocols_fields(host, client):
    host.answer = lambda request: POSTED
    client.send(host.dat, POST)
    client.send(host.shitaraba, POST)
    dat, shitaraba = host.requests
    assert (dat.path, dat.headers["Referer"]) == ("/test/bbs.cgi", host.dat.url)
    assert set(form_of(dat)) == {"bbs", "key", "time", "FROM", "mail", "MESSAGE", "submit"}
    assert shitaraba.path == "/bbs/write.cgi/otaku/1/1700000000/"
    assert set(form_of(shitaraba)) == {"DIR", "BBS", "KEY", "TIME", "NAME", "MAIL", "MESSAGE", "submit"}
    assert form_of(dat)["submit"] == form_of(shitaraba, "euc_jp")["submit"] == "書き込む"


def test_consent_is_asked_once_and_kept(protocol, tmp_path):
    cookies = tmp_path / "設定" / "cookies.txt"
    with PracticeBoard(protocol, consent=True) as board:
        address = parse_address(url := board.create_thread("題", "a"))
        with Client() as client:
            asked = client.send(address, POST)
        assert (asked.kind, len(board.posts(url))) == ("consent", 1)
        assert "責任" in asked.text
        assert KEY not in asked.text
        for consent in (True, False):
            with Client(cookies) as client:
                assert client.send(address, POST, consent).kind == "posted"
        assert [post.body for post in board.posts(url)[1:]] == [POST.body] * 2
    assert os.name == "nt" or cookies.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("action", "path"),
    [("../test/bbs.cgi?guid=ON", "/test/bbs.cgi?guid=ON"), ("//127.0.0.1/x", "/test/bbs.cgi")],
)
def test_a_consent_form_is_resent_once_and_to_the_same_board(host, client, action, path):
    fields = "<input type=hidden name=feature value=confirmed><input type=hidden name=MESSAGE value=cut>"
    answering(host, f'<!-- 2ch_X:cookie --><form action="{action}">{fields}</form>', **{"Set-Cookie": "t=1"})
    assert client.send(host.dat, Submission("GM", "", "whole"), consent=True).kind == "human"
    _, again = host.requests
    assert (again.path, again.headers["Cookie"]) == (path, "t=1")
    assert (form_of(again)["feature"], form_of(again)["MESSAGE"]) == ("confirmed", "whole")


def test_cookies_keep_no_key_and_survive_odd_bytes_and_a_broken_file(host, tmp_path):
    cookies = tmp_path / "cookies.txt"
    cookies.write_bytes(b"\xff broken")
    host.answer = lambda request: (200, {"Set-Cookie": f'NAME="\x82\xa0%23{KEY}"; path=/'}, POSTED[2])
    for _ in range(2):
        with Client(cookies) as client:
            assert client.send(host.dat, POST).kind == "posted"
    assert host.requests[1].headers["Cookie"].startswith("NAME=")
    assert KEY.encode() not in cookies.read_bytes()


def test_a_post_is_reported_when_its_cookies_cannot_be_saved(host, tmp_path):
    (tmp_path / "file").touch()
    host.answer = lambda request: (200, {"Set-Cookie": "t=1"}, POSTED[2])
    with Client(tmp_path / "file" / "cookies.txt") as client:
        assert client.send(host.dat, POST).kind == "posted"


def test_a_stated_wait_is_reported(protocol, client):
    with PracticeBoard(protocol, interval=30, clock=lambda: 1_700_000_000) as board:
        address = parse_address(board.create_thread("題", "a"))
        first, second = client.send(address, POST), client.send(address, POST)
    assert (first.kind, second.kind, second.wait) == ("posted", "wait", 30)
    assert client.send(address, POST).kind == "unreached"


@pytest.mark.parametrize(
    ("fault", "kind", "landed"),
    [
        ("timeout", "unknown", 0),
        ("reset", "unknown", 0),
        ("502", "unknown", 0),
        ("error_page", "unknown", 0),
        ("unanswered", "unknown", 1),
        ("cut", "unknown", 1),
        ("trickle", "unknown", 1),
        ("429", "wait", 0),
        ("challenge", "human", 0),
    ],
)
def test_a_fault_is_never_retried(board, url, address, fault, kind, landed):
    board.fail(fault, on="write")
    with Client(deadline=0.5 if fault in ("timeout", "trickle") else 10) as client:
        assert client.send(address, POST, consent=True).kind == kind
    assert len(board.posts(url)) == 1 + landed


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(host, client, status):
    answering(host, "", status, Location="/test/bbs.cgi")
    assert (client.send(host.dat, POST).kind, len(host.requests)) == ("unknown", 1)


@pytest.mark.parametrize(
    ("status", "page", "kind", "wait"),
    [
        (200, "<!-- 2ch_X:false --><title>注意</title>", "posted", None),
        (200, "<title>ERROR!!</title><b>多重書き込みです。 あと 12秒お待ちください。</b>", "wait", 12),
        (403, "<title>ERROR!</title><b>あと １２ 秒お待ちください。</b>", "wait", 12),
        (200, "<title>ＥＲＲＯＲ！</title>Samba24:Caution 20 秒たたないと書けません。", "wait", 20),
        (200, "<title>ERROR!!</title><b>投稿数 1000 ： スレッドストップです</b>", "closed", None),
        (
            200,
            '<meta name="error_code" content="E">認証コード 123456 を /auth-code に入力',
            "authenticate",
            None,
        ),
        (200, '<!-- 2ch_X:cookie --><form><div class="h-captcha"></div></form>', "human", None),
        (403, "Forbidden", "refused", None),
        (429, "", "wait", 60),
        (500, "<title>Internal Server ERROR</title>", "unknown", None),
        (200, "", "unknown", None),
    ],
)
def test_the_page_decides(host, client, status, page, kind, wait):
    answering(host, page, status)
    sent = client.send(host.dat, POST)
    assert (sent.kind, sent.wait) == (kind, wait)


def test_retry_after_may_be_a_date(host, client):
    answering(host, "", 503, **{"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"})
    assert client.send(host.dat, POST).wait == 86_400


@pytest.mark.parametrize(
    "echo", ["<p>{}</p>", "<blockquote>名前： GM<br>内容：<br>{}</blockquote>", "本文「{}」"]
)
@pytest.mark.parametrize(
    "body",
    [
        "書きこみました。",
        "あと 30秒お待ちください。",
        "認証コード",
        "連続投稿",
        "NGワード",
        "Broken MonaTicket",
        "本文が長すぎます",
        "書き込み確認 2ch_X:true 2ch_X:cookie",
    ],
)
def test_our_own_words_decide_nothing(host, client, echo, body):
    answering(host, f"<title>ERROR!</title><p>だめです</p>{echo.format(body)}")
    sent = client.send(host.dat, Submission("", "", body))
    assert sent.kind == "refused"
    assert "だめです" in sent.text


@pytest.mark.parametrize("marker", ["error", "cookie", ""])
@pytest.mark.parametrize(
    "echo",
    [f"GM#{KEY}", f"FROM=GM%23{KEY}", f"GM＃{KEY[:12]}…", f"GM#<b>{KEY[:9]}</b>{KEY[9:]}", "sage#password"],
)
def test_no_key_comes_back(host, client, marker, echo):
    answering(host, f"<!-- 2ch_X:{marker} --><p>だめです {echo}</p>")
    text = client.send(host.dat, Submission(f"GM#{KEY}", "sage#password", "a")).text
    assert "だめです" in text
    assert KEY[:3] not in text
    assert "password" not in text
