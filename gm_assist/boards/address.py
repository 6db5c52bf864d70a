"""Where a thread lives. The protocol follows from a URL's path, since many boards are self-hosted."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypeAlias
from urllib.parse import parse_qsl, urlsplit

from gm_assist.messages import UserError

Protocol: TypeAlias = Literal["shitaraba", "dat"]

_LONGEST_URL = 2000
_URL = re.compile(
    r"(?:(?<![a-z])h?t?tp(?P<secure>s?)://|^(?=[\w.-]+(?::\d+)?/))(?P<rest>[!#-;=?-~]+)", re.A | re.I
)
_LINK_START = re.compile(r"(?=https?://)")
_HOST = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}|[0-9a-f:]+", re.ASCII)
_KEY = r"(?P<key>\d{1,20})(?![\w-])"
_SHITARABA_BOARD = r"(?P<board>\w+/\d{1,8})"
_BOARD = r"(?P<board>[\w-]+)"
_PATHS: list[tuple[Protocol, str]] = [
    ("shitaraba", rf"/bbs/(?:lite/)?(?:read|rawmode|read_archive|write)\.cgi/{_SHITARABA_BOARD}/{_KEY}"),
    ("shitaraba", rf"/{_SHITARABA_BOARD}/storage/{_KEY}\.html"),
    ("dat", rf"/test/(?:read\.(?:cgi|php|so|html)|mread\.cgi|r\.(?:cgi|i))/{_BOARD}/{_KEY}"),
    ("dat", rf"/{_BOARD}/(?:dat|oyster/\d+|kako(?:/\d+){{1,2}})/{_KEY}\.(?:dat|html)"),
]
_FAMILIES = {
    "5ch.io": "5ch",
    "bbspink.com": "5ch",
    "vip2ch.com": "vip",
    "open2ch.net": "open2ch",
    "2ch.sc": "2ch.sc",
    "eddibb.cc": "eddist",
}


@dataclass(frozen=True, slots=True)
class Address:
    protocol: Protocol
    root: str  # scheme, host, port and any folder that the board's software is installed in
    board: str  # `news4ssnip`, or `otaku/15956` on したらば
    key: str

    @property
    def url(self) -> str:
        folder = "bbs" if self.protocol == "shitaraba" else "test"
        return f"{self.root}/{folder}/read.cgi/{self.board}/{self.key}/"

    @property
    def family(self) -> str:
        """A guess at how the board makes trips. Most self-hosted boards descend from ぜろちゃんねる."""
        if self.protocol == "shitaraba":
            return "shitaraba"
        host = f".{urlsplit(self.root).hostname}"
        return next((family for domain, family in _FAMILIES.items() if host.endswith(f".{domain}")), "0ch")


def parse_address(url: str) -> Address:
    """Takes a URL as people paste it: with a range, as `ttp://`, in quotes, from a phone or an old host."""
    problem = UserError("boards.bad_url", url=url[:200])
    # A link copied from a post can hold another: the board's own "you are leaving" page.
    for link in _LINK_START.split(unicodedata.normalize("NFKC", url[:_LONGEST_URL])):
        with suppress(ValueError):
            root, path = _modernised(*_split(link.strip()))
            for protocol, pattern in _PATHS:
                if found := re.search(pattern, path, re.ASCII):
                    return Address(protocol, root + path[: found.start()], found["board"], found["key"])
            problem = UserError("boards.not_a_thread_url", url=url[:200])
    raise problem


def _split(url: str) -> tuple[str, str]:
    found = _URL.search(url)
    if not found:
        raise ValueError(url)
    parts = urlsplit(f"//{found['rest']}")
    if not _HOST.fullmatch(parts.hostname or "") or parts.username is not None or parts.port == 0:
        raise ValueError(url)
    query = dict(parse_qsl(parts.query))
    path = f"{parts.path}/{query['bbs']}/{query['key']}" if {"bbs", "key"} <= set(query) else parts.path
    return f"{'http' if found['secure'] == '' else 'https'}://{parts.netloc.lower()}", path


def _modernised(root: str, path: str) -> tuple[str, str]:
    """The big hosts have moved, and their phone sites serve no dat."""
    host = root.partition("://")[2]
    if re.fullmatch(r"jbbs\.(?:shitaraba\.(?:net|com)|livedoor\.(?:jp|com))", host):
        return "https://jbbs.shitaraba.net", path
    if found := re.fullmatch(r"([\w-]+)\.(?:[25]ch\.net|5ch\.io|(bbspink\.com))", host):
        server = found[1]
        if server == "itest":
            _, server, path = path.split("/", 2)
            if server == "test" or not re.fullmatch(r"\w{1,63}", server):  # the link names no server
                raise ValueError(path)
        return f"https://{server}.{found[2] or '5ch.io'}", "/" + path.lstrip("/")
    if host == "bbs.eddibb.cc" and re.match(r"/\w+/\d+", path):
        return root, f"/test/read.cgi{path}"
    return root, path
