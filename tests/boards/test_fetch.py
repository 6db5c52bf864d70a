import gzip
import ssl
import time
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gm_assist.boards.address import parse_address
from gm_assist.boards.bounds import MOST_BYTES
from gm_assist.boards.client import Client
from gm_assist.boards.errors import BoardError
from gm_assist.boards.limits import DEFAULT_LIMITS
from gm_assist.practice.board import PracticeBoard

LONG = "あ" * 900
DAT = "名無し<><>2026/01/01(木) 21:00:00.00 ID:a<> 42 <>題\n"
RAWMODE = "{}<>名無し<><>2026/01/01(木) 21:00:00<>42<><>a\n"


def error_of(client, address, cursor=None):
    with pytest.raises(BoardError) as raised:
        client.fetch(address, cursor)
    return raised.value


def test_a_post_in_the_same_second_is_seen_and_an_old_cursor_reads_it_again(protocol, client):
    with PracticeBoard(protocol, clock=lambda: 1_700_000_000.0) as board:
        address = parse_address(url := board.create_thread("題", LONG))
        first = client.fetch(address)
        assert (first.title, first.after, first.now.timestamp()) == ("題", 0, 1_700_000_000)
        board.post(url, "42")
        second = client.fetch(address, first.cursor)
        assert (second.after, second.posts, second.size) == (1, board.posts(url)[1:], len(board.raw(url)))
        quiet = client.fetch(address, second.cursor)
        assert (quiet.after, quiet.posts, quiet.cursor) == (2, [], second.cursor)
        board.delete(url, 2)
        assert [post.deleted for post in client.fetch(address, first.cursor).posts] == [True]


@pytest.mark.parametrize("last", ["42", LONG * 3], ids=["short", "long"])
def test_a_poll_with_nothing_new_is_one_small_request(host, client, last):
    data = (DAT * 499 + DAT.replace("42", last)).encode("cp932")
    host.answer = lambda request: (200, {}, data)
    cursor = client.fetch(host.dat).cursor
    host.answer = lambda request: (206, {}, data[int(request.headers["Range"][6:-1]) :])
    assert client.fetch(host.dat, cursor).after == 500
    _, poll = host.requests
    assert len(data) - int(poll.headers["Range"][6:-1]) < 2000
    assert poll.headers["Accept-Encoding"] == "identity"


@settings(max_examples=25)
@example([("long", 0), ("poll", 0), ("long", 0), ("remove", 0)])
@given(st.lists(st.tuples(st.sampled_from(["post", "long", "delete", "remove", "poll"]), st.integers(0, 99))))
def test_polls_add_up_to_the_dat_whatever_a_moderator_does(steps):
    now = iter(range(1_700_000_000, 1_800_000_000))
    with PracticeBoard("dat", clock=lambda: next(now)) as board, Client() as client:
        address = parse_address(url := board.create_thread("題", LONG))
        posts, cursor = [], None
        for step, n in [*steps, ("poll", 0)]:
            count = len(board.posts(url))
            if step == "poll":
                update = client.fetch(address, cursor)
                posts, cursor = posts[: update.after] + update.posts, update.cursor
                assert posts == board.posts(url)
            elif step in ("post", "long") or count == 1:
                board.post(url, f">>{count}" + LONG * (step == "long"))
            else:
                board.delete(url, 2 + n % (count - 1), invisible=step == "remove")


@pytest.mark.parametrize(
    ("fault", "key"),
    [
        ("timeout", "timeout"),
        ("trickle", "timeout"),
        ("reset", "cut_off"),
        ("cut", "cut_off"),
        ("503", "server_error"),
        ("429", "busy"),
        ("error_page", "error_page"),
        ("redirect_loop", "redirect_loop"),
        ("challenge", "challenge"),
    ],
)
def test_a_fault_is_named_and_the_next_poll_loses_nothing(board, url, address, client, fault, key):
    board.post(url, LONG)
    cursor = client.fetch(address).cursor
    board.post(url, "42")
    board.fail(fault)
    with Client(deadline=0.3 if key == "timeout" else 10) as hurried:
        error = error_of(hurried, address, cursor)
    assert (error.message.key, error.transient) == (f"boards.{key}", fault != "challenge")
    assert error.retry_after == (1 if fault == "429" else None)
    assert [post.body for post in client.fetch(address, cursor).posts] == ["42"]


def test_an_ignored_range_gives_only_what_is_new(board, url, address, client):
    board.post(url, LONG)
    cursor = client.fetch(address).cursor
    board.post(url, "42")
    board.fail("ignore_range")
    update = client.fetch(address, cursor)
    assert (update.after, update.posts, update.size) == (2, board.posts(url)[2:], len(board.raw(url)))


def test_a_stale_copy_is_no_deletion_but_a_deletion_is(board, url, address, client):
    cursor = client.fetch(address).cursor
    board.post(url, "42")
    client.fetch(address, cursor)
    board.fail("stale")
    assert error_of(client, address, cursor).message.key == "boards.stale"
    board.delete(url, 2, invisible=True)
    assert client.fetch(address, cursor).posts == []


def test_a_thread_is_followed_into_the_archive(board, url, address, client):
    before = client.fetch(address)
    board.post(url, "髙い①😀 <b>\n　>>1", "名無し#key")
    board.archive(url)
    update = client.fetch(address, before.cursor)
    assert (before.archived, update.archived) == (False, True)
    assert (update.title, update.after, update.posts) == (before.title, 0, board.posts(url))


@pytest.mark.parametrize("path", ["oyster/1700/1700000000.dat", "kako/1700/17000/1700000000.dat.gz"])
@pytest.mark.parametrize("gone", [(404, {}, b""), (302, {"Location": "/sorry"}, b"")])
def test_each_archive_is_tried(host, client, path, gone):
    data = DAT.encode("cp932")
    files = {f"/anka/{path}": gzip.compress(data) if path.endswith("gz") else data, "/sorry": b"<p>sorry"}
    host.answer = lambda request: (200, {}, files[request.path]) if request.path in files else gone
    update = client.fetch(host.dat)
    assert (update.archived, update.posts[0].body) == (True, "42")


def test_a_missing_thread_and_a_closed_board_differ(protocol, client):
    with PracticeBoard(protocol) as board:
        address = replace(parse_address(board.create_thread("題", "a")), key="1")
        missing = error_of(client, address)
    closed = error_of(client, address)
    assert (missing.message.key, missing.transient) == ("boards.missing", False)
    assert (closed.message.key, closed.transient) == ("boards.unreachable", True)


@pytest.mark.parametrize(
    ("headers", "body", "key"),
    [
        ({}, b"", "error_page"),
        ({}, DAT.encode() * 2 + DAT.encode()[:-8], "cut_off"),
        ({"Content-Encoding": "gzip"}, gzip.compress(DAT.encode() * 9)[:-9], "broken_gzip"),
        ({"Content-Length": str(MOST_BYTES + 1)}, b"", "too_large"),
        ({}, DAT.encode() * 20_010, "too_many_posts"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_is_no_thread(host, client, headers, body, key):
    host.answer = lambda request: (200, headers, body)
    assert error_of(client, host.dat).message.key == f"boards.{key}"


def test_a_packed_body_is_held_to_the_limit(host, client):
    host.answer = lambda request: (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2**23)))
    with pytest.raises(BoardError, match="too_large"):
        client.threads(host.dat)


def test_trickling_headers_meet_the_deadline(host):
    def trickle(request):
        with suppress(OSError):
            request.out.write(b"HTTP/1.1 200 OK\r\n")
            for _ in range(400):
                request.out.write(b"a")
                time.sleep(0.05)
            finished.append(request)

    finished, host.answer = [], trickle
    with Client(deadline=0.3) as client:
        assert error_of(client, host.dat).message.key == "boards.timeout"
    assert not finished


@pytest.mark.parametrize("location", ["http://[", "file:///thread.dat", "http://127.0.0.1:x/", "http:"])
def test_a_senseless_redirect_is_an_error(host, client, location):
    host.answer = lambda request: (302, {"Location": location}, b"")
    assert error_of(client, host.dat).transient


def test_an_empty_range_means_that_the_dat_shrank(host, client):
    host.answer = lambda request: (200, {}, DAT.encode() * 99)
    cursor = client.fetch(host.dat).cursor
    host.answer = lambda request: (206, {}, b"") if "Range" in request.headers else (200, {}, DAT.encode())
    update = client.fetch(host.dat, cursor)
    assert (update.after, update.title, len(update.posts)) == (0, "題", 1)


def test_post_one_before_a_range_is_dropped(host, client):
    host.answer = lambda request: (200, {}, "".join(map(RAWMODE.format, (1, 2))).encode("euc_jp"))
    cursor = client.fetch(host.shitaraba).cursor
    host.answer = lambda request: (200, {}, "".join(map(RAWMODE.format, (1, 5))).encode("euc_jp"))
    assert [post.number for post in client.fetch(host.shitaraba, cursor).posts] == [5]
    assert host.requests[-1].path == "/bbs/rawmode.cgi/otaku/1/1700000000/3-"


def test_https_needs_a_trusted_certificate(host, tmp_path, monkeypatch):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=board")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, datetime(2000, 1, 1), datetime(2100, 1, 1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, SHA256())
    )
    secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (pem := tmp_path / "board.pem").write_bytes(secret + certificate.public_bytes(Encoding.PEM))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    host.get_request = lambda: (context.wrap_socket(host.socket.accept()[0], server_side=True), ("", 0))
    host.answer = lambda request: (200, {}, DAT.encode())
    address = parse_address(host.dat.url.replace("http", "https"))
    with Client() as client:
        assert error_of(client, address).message.key == "boards.unreachable"
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    with Client() as client:
        assert client.fetch(address).title == "題"


def test_loopback_bypasses_a_proxy(host, address, monkeypatch):
    monkeypatch.setenv("http_proxy", host.dat.root)
    monkeypatch.setenv("no_proxy", "")
    with Client() as client:
        assert len(client.fetch(address).posts) == 1
    assert host.requests == []


@pytest.mark.parametrize("served", [True, False])
def test_limits_come_from_the_board_or_are_the_defaults(protocol, client, served):
    with PracticeBoard(protocol, cap=40, settings=served) as board:
        limits = client.limits(parse_address(board.create_thread("題", "a")))
    assert limits == replace(DEFAULT_LIMITS[protocol], posts=40 if served else 1000)


def test_threads_are_listed_once_each(board, url, address, client):
    other = board.create_thread("城, その2 (仮) <1>", "a")
    board.post(other, "b")
    listings = [(listing.address.url, listing.title, listing.count) for listing in client.threads(address)]
    assert listings == [(other, "城, その2 (仮) <1>", 2), (url, "【安価】城①", 1)]
    board.fail("error_page")
    with pytest.raises(BoardError):
        client.threads(address)
