"""Bytes from real boards."""

import pytest

from gm_assist.boards.client import Submission
from gm_assist.boards.limits import Limits
from gm_assist.boards.sources import read_source


@pytest.fixture
def captures(outside):
    return outside / "captures"


@pytest.mark.parametrize(
    ("name", "numbers", "deleted", "trips"),
    [
        ("2ch-stema-2012.dat", range(1, 11), [], []),
        ("5ch-1675428467-oekaki-2023.dat", range(1, 62), [], []),
        ("sssokuho-test-2016.dat", range(1, 5), [], [4]),
        ("shitaraba-rawmode-yaruo-heroine-2016.txt", [1, 2, 3], [], [2, 3]),
        ("shitaraba-rawmode-deleted-2011.utf8.txt", [1, 2, 3, 4, 7, 8], [3], []),
        ("ex0ch/thread.dat", range(1, 6), [], [1, 3]),
        ("ex0ch/thread-after-abone.dat", range(1, 6), [2], [1, 3]),
        ("ex0ch/thread-after-delete.dat", range(1, 5), [], [1, 2]),
        ("5ch-fragments-article-2024.txt", [1, 2, 5, 22, 68, 71, 183], [], []),
        ("5ch-fragments-divpost-2018.txt", [2, 4, 90, 141, 142], [], []),
        ("5ch-fragments-dl-v05.txt", [3, 5, 245], [], []),
    ],
)
def test_threads(captures, name, numbers, deleted, trips):
    posts = read_source(str(captures / name)).posts
    assert [post.number for post in posts] == list(numbers)
    assert [post.number for post in posts if post.deleted] == deleted
    assert [post.number for post in posts if post.trip] == trips
    assert all(post.time and post.body for post in posts if not post.deleted)
    assert not any(rest in post.body for post in posts for rest in ("\ufffd", "<br", "<a", "&gt", "&#"))


def test_notes_between_fragments_are_no_part_of_a_body(captures):
    posts = read_source(str(captures / "5ch-fragments-dl-v05.txt")).posts
    assert [post.body.count("\n") for post in posts] == [1, 0, 0]


def test_a_page_gives_the_posts_of_its_dat(captures):
    assert read_source(str(captures / "ex0ch/thread.html")) == read_source(str(captures / "ex0ch/thread.dat"))


@pytest.mark.parametrize(
    ("name", "threads", "key", "count"),
    [
        ("shitaraba-subject-yaruo-heroine-2016.txt", 10, "1461511701", 374),
        ("sssokuho-subject-2016.txt", 10, "1474008092", 506),
        ("ex0ch/subject.txt", 1, "1798218761", 1),
    ],
)
def test_subject_lists(captures, host, client, name, threads, key, count):
    host.answer = lambda request: (200, {}, (captures / name).read_bytes())
    listings = client.threads(host.dat)
    assert (len(listings), listings[0].address.key, listings[0].count) == (threads, key, count)
    assert not any("\ufffd" in listing.title for listing in listings)


def test_settings(captures, host, client):
    host.answer = lambda request: (200, {}, (captures / "ex0ch/SETTING.TXT").read_bytes())
    assert client.limits(host.dat) == Limits(2048, 24, 256, 10, 1000, 48, 128, 2, 512 * 1024)


@pytest.mark.parametrize(
    ("name", "kind", "words", "wait"),
    [
        ("ok", "posted", "", None),
        ("consent", "consent", "投稿確認", None),
        ("too-long", "too_long", "長すぎ", None),
        ("too-many-lines", "too_long", "多すぎ", None),
        ("too-many-in-a-row", "in_a_row", "連続投稿", None),
        ("too-many-threads", "thread_quota", "立てすぎ", None),
        ("thread-full", "closed", "もう書けない", None),
        ("thread-stopped", "closed", "停止", None),
        ("too-soon", "wait", "593", 2),
    ],
)
def test_result_pages(captures, host, client, name, kind, words, wait):
    host.answer = lambda request: (200, {}, (captures / f"ex0ch/write-{name}.html").read_bytes())
    sent = client.send(host.dat, Submission("GM#istrip", "", "a"))
    assert (sent.kind, sent.wait) == (kind, wait)
    assert words in sent.text
    assert "istrip" not in sent.text


def test_polling_notices_both_real_deletions(captures, host, client):
    cursor = None
    for name in ("thread", "thread-after-abone", "thread-after-delete"):
        path = captures / f"ex0ch/{name}.dat"
        host.answer = lambda request, path=path: (200, {}, path.read_bytes())
        update = client.fetch(host.dat, cursor)
        assert (update.after, update.posts) == (0, read_source(str(path)).posts)
        cursor = update.cursor
