import pytest
from hypothesis import given
from hypothesis import strategies as st

from gm_assist.boards.address import parse_address
from gm_assist.messages import UserError

SHITARABA = "https://jbbs.shitaraba.net/bbs/read.cgi/otaku/12345/1700000000/"
FIVE = "https://egg.5ch.io/test/read.cgi/game/1700000000/"
PASTED = {
    SHITARABA: [
        f"{SHITARABA}l50",
        f"{SHITARABA}120-#bottom",
        f" 「{SHITARABA[1:-1]}」\n",
        "ttp://jbbs.livedoor.jp/bbs/read.cgi/otaku/12345/1700000000/",
        "jbbs.shitaraba.net/bbs/lite/read.cgi/otaku/12345/1700000000/l30",
        "https://jbbs.shitaraba.net/bbs/rawmode.cgi/otaku/12345/1700000000/5-",
        "https://jbbs.shitaraba.net/bbs/read_archive.cgi/otaku/12345/1700000000/",
        "http://jbbs.shitaraba.net/otaku/12345/storage/1700000000.html",
        f"次スレ→{SHITARABA}です",
        SHITARABA.replace("https://", "ｈｔｔｐｓ：／／"),
        f"http://jump.5ch.net/?{SHITARABA}",
        f"http://jump.x0.to/{SHITARABA}",
    ],
    FIVE: [
        "http://egg.2ch.net/test/read.cgi/game/1700000000",
        "HTTPS://EGG.5CH.NET/test/read.cgi/game/1700000000/l50?v=pc",
        "https://itest.5ch.net/egg/test/read.cgi/game/1700000000",
        "https://egg.5ch.net/game/dat/1700000000.dat",
        "https://egg.5ch.io/game/oyster/1700/1700000000.dat",
        "https://egg.5ch.io/game/kako/1700/17000/1700000000.dat.gz",
        "http://egg.2ch.net/test/read.cgi?bbs=game&key=1700000000&ls=50",
    ],
    "http://localhost:8080/~a/test/read.cgi/b/1/": ['"http://localhost:8080/~a/b/dat/1.dat"'],
    "http://[::1]:81/test/read.cgi/b/1/": [],
    "https://bbs.eddibb.cc/test/read.cgi/liveedge/1700000000/": ["https://bbs.eddibb.cc/liveedge/1700000000"],
}


@pytest.mark.parametrize(("url", "pasted"), [(url, one) for url in PASTED for one in [url, *PASTED[url]]])
def test_a_pasted_url_gives_the_canonical_one(url, pasted):
    assert parse_address(pasted).url == url


@pytest.mark.parametrize(
    ("url", "protocol", "family"),
    [
        ("http://example.com/bbs/read.cgi/a/1/2/", "shitaraba", "shitaraba"),
        (FIVE, "dat", "5ch"),
        ("ex14.vip2ch.com/test/read.cgi/news4ssnip/1/", "dat", "vip"),
        ("https://hayabusa.open2ch.net/test/read.cgi/a/1/", "dat", "open2ch"),
        ("https://not5ch.io/test/read.cgi/a/1/", "dat", "0ch"),
    ],
)
def test_the_path_gives_the_protocol_and_the_host_a_family(url, protocol, family):
    address = parse_address(url)
    assert (address.protocol, address.family) == (protocol, family)


@pytest.mark.parametrize(
    "url",
    [
        "",
        "thread.dat",
        "https://jbbs.shitaraba.net/otaku/12345/",
        "https://jbbs.shitaraba.net/bbs/read.cgi/otaku/12345/",
        "https://machi.to/bbs/read.cgi/tokyo/1700000000/50",
        "https://itest.5ch.net/test/read.cgi/game/1700000000",
        "https://example.com/test/read.cgi/game/17000x0000/",
        "ftp://example.com/test/read.cgi/game/1700000000/",
        "http://example.com:99999/test/read.cgi/game/1700000000/",
        "http://me:secret@example.com/test/read.cgi/game/1700000000/",
        "http://a..b/test/read.cgi/game/1700000000/",
    ],
)
def test_what_is_no_thread_is_refused(url):
    with pytest.raises(UserError):
        parse_address(url)


PIECES = ["http://", "ttps://", "a.b", "itest.5ch.net", ":80", "/test/read.cgi", "/bbs/read.cgi", "/a", "/1"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=6).map("".join))
def test_any_text_is_refused_or_round_trips(start):
    try:
        address = parse_address(f"{start}/test/read.cgi/b/1")
    except UserError:
        return
    assert parse_address(address.url) == address
