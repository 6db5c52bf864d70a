"""A URL, as people paste it, becomes an address. Its path names the protocol: many boards are self-hosted."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

from gm_assist.boards.protocol import Address
from gm_assist.boards.protocols import PROTOCOLS
from gm_assist.messages import UserError
from gm_assist.thread.post import Post

__all__ = ["Address", "parse_address", "pasted_address"]

_LONGEST_URL = 2000
_URL = re.compile(
    r"(?:(?<![a-z])h?t?tp(?P<secure>s?)://|^(?=[\w.-]+(?::\d+)?/))(?P<rest>[!#-;=?-~]+)", re.A | re.I
)
_LINK_START = re.compile(r"(?=https?://)")
_HOST = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}|[0-9a-f:]+", re.ASCII)


def parse_address(url: str) -> Address:
    """Takes a URL with a range, as `ttp://`, in quotes, from a phone or an old host."""
    problem = UserError("boards.bad_url", url=url[:200])
    # A link copied from a post can hold another: the board's own "you are leaving" page.
    for link in _LINK_START.split(unicodedata.normalize("NFKC", url[:_LONGEST_URL])):
        with suppress(ValueError):
            root, path = _split(link.strip())
            for protocol in PROTOCOLS.values():
                if address := protocol.locate(root, path):
                    return address
            problem = UserError("boards.not_a_thread_url", url=url[:200])
    raise problem


def pasted_address(url: str) -> Address:
    """Any URL, any name for a thread, or nothing. A board that we know keeps its own protocol."""
    if len(url.removeprefix("paste:")) > _LONGEST_URL:
        raise UserError("boards.bad_url", url=url[:200])
    with suppress(UserError):
        return parse_address(url)
    url = " ".join(url.encode(errors="replace").decode().split())
    # The result may be shown as a link, so it has no scheme that a browser would run.
    if url and not url.startswith(("http://", "https://", "paste:")):
        url = f"paste:{url}"
    return Address(PROTOCOLS["paste"], url, "", "")


def has_comma(address: Address, posts: Sequence[Post]) -> bool:
    """Whether stamps show hundredths: by the latest post, or with none by the kind of board."""
    dated = [post for post in posts if post.time]
    return bool(dated[-1].fraction) if dated else address.speaks.has_comma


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
