import re
from datetime import datetime

import httpx
import pytest
from bs4 import BeautifulSoup

from gm_assist.boards.address import parse_address
from gm_assist.boards.client import Client, Submission
from gm_assist.boards.limits import DEFAULT_LIMITS, fits
from gm_assist.boards.sources import parse_thread
from gm_assist.practice.board import PracticeBoard
from gm_assist.thread.post import JAPAN

NOW = datetime(2026, 1, 1, 23, 59, 58, 250_000, JAPAN).timestamp()
KEY = "42kqMzXwPtRbNvHsLdGy"
both = pytest.mark.parametrize("protocol", ["dat", "shitaraba"])


@pytest.fixture(scope="module")
def http():
    with httpx.Client(trust_env=False) as client:
        yield client


@pytest.mark.parametrize(
    ("protocol", "encoding", "line"),
    [
        ("dat", "cp932", "◇☆ </b>◆KqRGzlaCmQaO <b><><>{date}.25 ID:{id}(主)<>～<br>&gt;&gt;3<>題\n"),
        (
            "shitaraba",
            "euc_jp",
            "1<>◇☆</b> ◆qAaTAfO4U.<b><><>{date}<>&#65374;<br>"
            '<a href="/bbs/read.cgi/otaku/1/1767279598/3" target="_blank">&gt;&gt;3</a><>題<>{id}\n',
        ),
    ],
)
def test_a_post_is_stored_as_a_real_board_stores_it(protocol, encoding, line):
    with PracticeBoard(protocol, clock=lambda: NOW) as board:
        url = board.create_thread("題", "～\n>>3", f"◆★#{KEY}")
        expected = line.format(date="2026/01/01(木) 23:59:58", id=board.posts(url)[0].id)
        assert board.raw(url) == expected.encode(encoding)


@both
def test_an_id_lasts_until_midnight_in_japan(protocol):
    now = NOW
    with PracticeBoard(protocol, clock=lambda: now) as board:
        url = board.create_thread("題", "a", who="a")
        board.post(url, "a")
        board.post(url, "b", who="b")
        now += 2
        board.post(url, "a")
        first, same, other, tomorrow = (post.id for post in board.posts(url))
    assert first == same
    assert len({first, other, tomorrow}) == 3


@both
def test_a_full_thread_takes_no_more(protocol):
    with PracticeBoard(protocol, cap=3) as board, Client() as client:
        url = board.create_thread("題", "a")
        assert [board.post(url, "a") for _ in range(3)] == [2, 3, None]
        assert client.send(parse_address(url), Submission("", "", "a")).kind == "closed"
        assert len(board.posts(url)) == 3
        assert (b"Over 3 Thread" in board.raw(url)) == (protocol == "dat")


@pytest.mark.parametrize(
    ("protocol", "left"),
    [
        ("dat", {1: ">>4", 2: "あぼーん", 3: ">>1 >>3", 4: "e"}),
        ("shitaraba", {1: ">>4", 2: "＜削除＞", 4: ">>1 >>4", 5: "e"}),
    ],
)
def test_deletions(protocol, left):
    with PracticeBoard(protocol) as board:
        url = board.create_thread("題", ">>4")
        for body in ("b", "c", ">>1 >>4"):
            board.post(url, body)
        board.delete(url, 2)
        board.delete(url, 3, invisible=True)
        board.post(url, "e")
        assert {post.number: post.body for post in board.posts(url)} == left


def test_dice_follow_the_seed():
    def rolls(seed):
        with PracticeBoard("dat", seed=seed) as board:
            url = board.create_thread("題", "!1d100")
            for _ in range(9):
                board.post(url, "!1d100")
            return [int(re.fullmatch(r"【1D100:(\d+)】", post.body)[1]) for post in board.posts(url)]

    assert rolls(1) == rolls(1) != rolls(2)
    assert len(set(rolls(1))) > 5


@pytest.mark.parametrize(
    ("protocol", "unit", "count"),
    [
        ("dat", "a\n", 23),
        ("dat", ">>1 ", 10),
        ("dat", "あ", 127),
        ("dat", "あ" * 120 + "\n", 8),
        ("shitaraba", "あ", 2047),
    ],
    ids=["lines", "anchors", "width", "body", "shitaraba"],
)
def test_the_board_refuses_what_does_not_fit(protocol, unit, count):
    with PracticeBoard(protocol) as board, Client() as client:
        address = parse_address(board.create_thread("題", "a"))
        for body, kind in ((unit * count + "a", "posted"), (unit * (count + 1) + "a", "too_long")):
            assert fits(body, DEFAULT_LIMITS[protocol], protocol) == (kind == "posted")
            assert client.send(address, Submission("", "", body)).kind == kind


def test_a_dat_is_served_by_range(http):
    with PracticeBoard("dat") as board:
        address = parse_address(url := board.create_thread("題", "a"))
        dat, data = f"{address.root}/anka/dat/{address.key}.dat", board.raw(url)
        part = http.get(dat, headers={"Range": "bytes=5-"})
        assert (part.status_code, part.content) == (206, data[5:])
        assert part.headers["Content-Range"] == f"bytes 5-{len(data) - 1}/{len(data)}"
        assert http.get(dat, headers={"Range": f"bytes={len(data)}-"}).status_code == 416
        assert http.get(dat, headers={"If-Modified-Since": part.headers["Last-Modified"]}).status_code == 304


@pytest.mark.parametrize(
    ("wanted", "numbers"), [("3-", [3, 4]), ("-2", [1, 2]), ("2", [2]), ("l1", [4]), ("5-", [])]
)
def test_rawmode_is_served_by_number(http, wanted, numbers):
    with PracticeBoard("shitaraba") as board:
        url = board.create_thread("題", "a")
        for _ in range(3):
            board.post(url, "a")
        lines = http.get(url.replace("read.cgi", "rawmode.cgi") + wanted).content.splitlines()
    assert [int(line.partition(b"<>")[0]) for line in lines] == numbers


@both
def test_a_person_can_read_the_page_and_reply(http, protocol):
    with PracticeBoard(protocol) as board:
        url = board.create_thread("<script>", "</dd><script>1</script>\n　①", "<script>#key")
        page = BeautifulSoup(
            http.get(url).content.decode("cp932" if protocol == "dat" else "cp51932"), "lxml"
        )
        assert page.script is None
        form = {field["name"]: field["value"] for field in page.select("input[type=hidden]")}
        form |= {"MESSAGE": "42\r\n43", "who": page.option["value"]}
        http.post(parse_address(url).root + page.form["action"], data=form, headers={"Referer": url})
        opening, reply = board.posts(url)
        assert (reply.body, reply.id == opening.id) == ("42\n43", False)
        assert parse_thread(http.get(url).content) == ("<script>", [opening, reply])


def test_an_unknown_fault_is_refused():
    with PracticeBoard("dat") as board, pytest.raises(ValueError, match="redirect_loop"):
        board.fail("unanswered")
