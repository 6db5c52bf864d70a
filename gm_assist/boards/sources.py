"""A whole thread from a URL, a saved file or standard input."""

import os
import re
import sys
from pathlib import Path

from gm_assist.boards.address import parse_address
from gm_assist.boards.bounds import GZIP, MOST_BYTES, check_count, check_size, inflate
from gm_assist.boards.charset import decode
from gm_assist.boards.copied import parse_copied
from gm_assist.boards.lines import is_dat, is_rawmode, parse_dat, parse_rawmode
from gm_assist.messages import UserError, message
from gm_assist.thread.post import Thread

_GIVEN = message("boards.given")
_URL = re.compile(r"(?:tps?|TPS?|ｔｐｓ?)[:：][/／]{2}|^[\w.-]+\.\w+/.*\.cgi/")
_DATE_FIELD = re.compile(r"<>[0-9]{2,4}/[0-9]{1,2}/[0-9]")
_POST_MARKUP = re.compile(r"<(?:dt|div|article)[ >]", re.IGNORECASE)
_WEB_ARCHIVE = re.compile(rb"From: <Saved by |MIME-Version:")


def is_url(source: str) -> bool:
    return bool(_URL.search(source[:500])) and not os.path.isfile(source)  # noqa: PTH113 (Path's raises if long)


def read_source(source: str) -> Thread:
    if source == "-":
        return parse_thread(sys.stdin.buffer.read(MOST_BYTES + 1))
    if is_url(source):
        from gm_assist.boards.client import Client

        with Client() as client:
            update = client.fetch(parse_address(source))
        return Thread(update.title, update.posts)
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
        return parse_thread(data)
    except UserError as error:
        raise UserError("boards.in_file", source=source, problem=error.message) from None


def parse_thread(data: bytes) -> Thread:
    """Takes a dat, rawmode, a saved page or copied text, in any encoding that they are saved in."""
    check_size(len(data), _GIVEN)
    if data.startswith(GZIP):
        data = inflate(data, _GIVEN)
    if _WEB_ARCHIVE.match(data):
        data = _page_in_archive(data)
    text = decode(data)
    if "\n" not in text:  # only then can a CR be the end of a line
        text = text.replace("\r", "\n")
    if _DATE_FIELD.search(text, 0, 65536) or is_dat(text[:65536].partition("\n")[0]):
        thread = _parse_lines(text)
    elif _POST_MARKUP.search(text):
        from gm_assist.boards.pages import parse_page

        thread = parse_page(text)
        thread = thread if thread.posts else parse_copied(text)
    else:
        thread = parse_copied(text)
    if not thread.posts:
        raise UserError("boards.no_thread")
    return thread


def _parse_lines(text: str) -> Thread:
    """A blank line is an editor's. Any other at the top or the end would misnumber or lose a post."""
    check_count(text.count("<>") // 6)
    numbered = [
        (number, line) for number, line in enumerate(text.split("\n"), 1) if line and not line.isspace()
    ]
    lines = [line for _, line in numbered]
    is_post, parse = (is_rawmode, parse_rawmode) if any(map(is_rawmode, lines[:3])) else (is_dat, parse_dat)
    for number, line in (numbered[0], numbered[-1]):
        if not is_post(line):
            raise UserError("boards.not_a_post", line=number)
    return parse(lines)


def _page_in_archive(data: bytes) -> bytes:
    """What Chrome and Edge save as a "single file"."""
    from email import message_from_bytes

    pages = (part for part in message_from_bytes(data).walk() if part.get_content_type() == "text/html")
    return next((page for part in pages if isinstance(page := part.get_payload(decode=True), bytes)), b"")
