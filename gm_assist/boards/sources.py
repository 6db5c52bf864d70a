"""Whole threads from a URL, a saved file or standard input."""

import os
import re
import sys
from pathlib import Path

from gm_assist.boards.address import parse_address
from gm_assist.boards.bounds import GZIP, MOST_BYTES, check_size, inflate
from gm_assist.boards.charset import decode
from gm_assist.boards.copied import parse_copied
from gm_assist.boards.protocols import PROTOCOLS
from gm_assist.messages import UserError, message
from gm_assist.thread.post import Thread

_GIVEN = message("boards.given")
_URL = re.compile(r"(?:tps?|TPS?|ｔｐｓ?)[:：][/／]{2}|^[\w.-]+\.\w+/(?:.*\.cgi|\w+/\d+)(?:/|$)")
_POST_MARKUP = re.compile(r"<(?:dt|div|article)[ >]", re.IGNORECASE)
_WEB_ARCHIVE = re.compile(rb"From: <Saved by |MIME-Version:")


def is_url(source: str) -> bool:
    return bool(_URL.search(source[:500])) and not os.path.isfile(source)  # noqa: PTH113 (Path's raises if long)


def read_source(source: str) -> Thread:
    return _only(read_threads(source))


def read_threads(source: str) -> list[Thread]:
    if source == "-":
        return parse_threads(sys.stdin.buffer.read(MOST_BYTES + 1))
    if is_url(source):
        from gm_assist.boards.client import Client

        with Client() as client:
            update = client.fetch(parse_address(source))
        return [Thread(update.title, update.posts)]
    try:
        # Windows' "Copy as path" adds quotes.
        with Path(source.strip('"')).open("rb") as file:
            check_size(os.fstat(file.fileno()).st_size, source)
            data = file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise UserError("boards.no_file", source=source) from None
    except (OSError, ValueError) as error:
        raise UserError(
            "boards.unreadable", source=source, reason=getattr(error, "strerror", error)
        ) from None
    try:
        return parse_threads(data)
    except UserError as error:
        raise UserError("boards.in_file", source=source, problem=error.message) from None


def parse_thread(data: bytes) -> Thread:
    return _only(parse_threads(data))


def parse_threads(data: bytes) -> list[Thread]:
    """Takes a dat, rawmode, a saved page or copied text, in any encoding that they are saved in.

    There is one thread, or several where a summary site's numbers start again.
    """
    check_size(len(data), _GIVEN)
    if data.startswith(GZIP):
        data = inflate(data, _GIVEN)
    if _WEB_ARCHIVE.match(data):
        data = _page_in_archive(data)
    text = decode(data)
    if "\n" not in text:  # only then can a CR be the end of a line
        text = text.replace("\r", "\n")
    for parse in (*(protocol.parse for protocol in PROTOCOLS.values()), _parse_page, parse_copied):
        if threads := [thread for thread in parse(text) if thread.posts]:
            return threads
    raise UserError("boards.no_thread")


def _only(threads: list[Thread]) -> Thread:
    if len(threads) > 1:
        raise UserError(
            "boards.several_threads", last=threads[0].posts[-1].number, first=threads[1].posts[0].number
        )
    return threads[0]


def _parse_page(text: str) -> list[Thread]:
    if not _POST_MARKUP.search(text):
        return []
    from gm_assist.boards.pages import parse_page

    return parse_page(text)


def _page_in_archive(data: bytes) -> bytes:
    """What Chrome and Edge save as a "single file"."""
    from email import message_from_bytes

    pages = (part for part in message_from_bytes(data).walk() if part.get_content_type() == "text/html")
    return next((page for part in pages if isinstance(page := part.get_payload(decode=True), bytes)), b"")
