import json
import re

import httpx
import pytest

from gm_assist.boards.address import parse_address, pasted_address
from gm_assist.boards.client import Submission
from gm_assist.boards.errors import BoardError
from gm_assist.boards.sources import parse_thread
from gm_assist.campaign import preflight
from gm_assist.cli.commands import preflight as command
from gm_assist.thread.post import Post

DATE = "26/07/11(土) 22:27:49"
NAMELESS = "二次元好きの匿名さん"


@pytest.fixture
def protocol():
    return "animanch"


def item(number, body="<p>a</p>", name=NAMELESS, kind=""):
    return (
        f'<li class="list-group-item" id="res{number}">\n<div class="resheader">'
        f'<span class="resnumber">{number}</span><span class="resname">{name}</span>'
        f'<span class="resposted">{DATE}</span><a>報告</a></div>\n'
        f'<div class="resbody {kind}">\n  {body}\n</div></li>'
    )


def page(*items):
    return f'<h1 id="threadTitle">題 &amp; 🎲<a>共有</a></h1><ul id="resList">{"".join(items)}</ul>'.encode()


def copied(*posts):
    text = "".join(f"{lead}{DATE}報告\n{body}\n\n" for lead, body in posts)
    return [(post.number, post.name, post.body) for post in parse_thread(text.encode()).posts]


@pytest.mark.parametrize("start", ["https://", "http://", "ttps://", ""])
@pytest.mark.parametrize("end", ["", "/", "/12", "/#res12", "/?res=12"])
def test_every_link_is_one_address(start, end):
    assert (
        parse_address(f"{start}bbs.animanch.com/board/123{end}").url == "https://bbs.animanch.com/board/123/"
    )


def test_another_sites_board_is_not_taken_for_it():
    assert pasted_address("https://example.com/board/123/").protocol == "paste"


def test_a_page_gives_what_each_author_wrote():
    body = (
        '<p><a class="reslink" href="#res1">&gt;&gt;1</a></p>\n<p>　&lt;b&gt;<br>37</p><p><br></p>'
        '<blockquote><a href="https://a.example/"><p>記事 99</p></a></blockquote>'
        '<p>dice1d100=<b>5 (5)</b></p><a class="thumb"><img></a><div class="reply"><a>&gt;&gt;3</a></div>'
    )
    data = page(item(2, body, "GM◆abcdefghij"), item(3, "<p>削除</p>", kind="disabled"))
    written = ">>1\n　<b>\n37\n\nhttps://a.example/\ndice1d100=5 (5)"
    assert parse_thread(data) == (
        "題 & 🎲",
        [
            Post(2, "GM◇abcdefghij", None, None, DATE, written),
            Post(3, NAMELESS, None, None, DATE, "削除", True),
        ],
    )


@pytest.mark.parametrize(
    "posts",
    [
        [(57, NAMELESS)],
        [(5, "1")],
        [(1, "1"), (2, NAMELESS), (3, "1"), (4, "774")],
        [(11, "1です"), (12, NAMELESS), (13, "20"), (14, "19"), (40, NAMELESS)],
    ],
)
def test_a_copied_number_is_parted_from_a_name_of_digits(posts):
    assert copied(*((f"{number}{name}", "42") for number, name in posts)) == [(*post, "42") for post in posts]


def test_a_copied_list_of_replies_is_dropped_and_an_anchor_is_kept():
    found = copied(("1a", "安価\n>>3"), ("2b", "37\n>>4"), ("3c", "北"), ("4d", ">>2\n乙"))
    assert [body for *_, body in found] == ["安価\n>>3", "37", "北", ">>2\n乙"]


def test_typed_markup_in_copied_text_stays_text():
    typed = item(9).replace("\n", "")
    assert copied(("1a", typed)) == [(1, "a", typed)]


def test_a_thread_is_read_rolled_on_and_archived(board, url, address, client):
    first = client.fetch(address)
    board.post(url, "消す")
    httpx.post(url, data={"text": "🎲\r\n\r\ndice2d6="}, trust_env=False)
    board.delete(url, 2)
    update = client.fetch(address, first.cursor)
    opening, deleted, rolled = update.posts
    assert (update.title, update.closed, opening.trip, opening.id) == ("【安価】城①", False, None, None)
    assert (deleted.deleted, deleted.time is None, rolled.fraction) == (True, False, "")
    one, other, total = map(int, re.fullmatch(r"🎲\n\ndice2d6=(\d) (\d) \((\d+)\)", rolled.body).groups())
    assert one + other == total
    board.archive(url)
    assert client.fetch(address).archived


def test_nothing_is_ever_sent_to_it(host, client):
    assert client.send(parse_address(f"{host.dat.root}/board/1/"), Submission("", "", "a")).kind == "human"
    assert host.requests == []


def test_a_phones_older_pages_are_fetched(host, client):
    pages = {"/board/7/": page(item(1), item(4)), "/board/7/1/": page(item(1), item(2), item(3))}
    host.answer = lambda request: (200, {}, pages[request.path])
    assert [post.number for post in client.fetch(parse_address(f"{host.dat.root}/board/7/")).posts] == [
        1,
        2,
        3,
        4,
    ]


@pytest.mark.parametrize(
    ("answer", "key"),
    [
        ((404, {}, b""), "missing"),
        ((302, {"Location": "/"}, b""), "missing"),
        ((403, {}, b""), "forbidden"),
        ((200, {}, b"<p>busy"), "error_page"),
        ((200, {}, page(item(1), item(3))), "cut_off"),
        ((200, {}, page(item(1, "<p>42</p>")).partition(b"2</p>")[0]), "cut_off"),
    ],
)
def test_what_is_not_the_whole_thread_is_an_error(host, client, answer, key):
    host.answer = lambda request: (200, {}, b"top") if request.path == "/" else answer
    with pytest.raises(BoardError, match=key):
        client.fetch(parse_address(f"{host.dat.root}/board/7/"))


def test_the_preflight_is_pasted_and_finds_the_dice(cli, board, url, monkeypatch):
    probes, prepare = [], preflight.prepare
    monkeypatch.setattr(preflight, "prepare", lambda *given: probes.append(prepare(*given)) or probes[0])
    monkeypatch.setattr(command, "_confirm", lambda key, url: board.post(url, probes[0].submission.body))
    result = cli("preflight", url, "--yes", "--json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["has_dice"], found["has_id"], found["trip"]) == (0, True, False, None)
    assert "#" not in probes[0].submission.name
