"""The pages of an MLT or AST file, which AA editors save, or of text with `[SPLIT]` lines."""

import re
from typing import NamedTuple

from gm_assist.boards.bounds import check_size
from gm_assist.boards.charset import decode
from gm_assist.boards.fields import REFERENCE, plain
from gm_assist.messages import Message, UserError, message

LARGEST_FILE = 16 * 2**20  # bytes; a character's whole collection is a few megabytes
MOST_QUEUED = 2_000  # pages, which is some 25 evenings
_MARK = re.compile(r"^(?:[ \t　]*[\[［](?i:SPLIT|ＳＰＬＩＴ)[\]］]|\[AA\]\[(.*)\])[ \t　]*$\n?", re.MULTILINE)
_REFERENCES = re.compile(f"(?:{REFERENCE.pattern})+")  # together, since an emoji may take two


class Sheet(NamedTuple):
    title: str | None  # only an AST has them
    text: str


def is_split(line: str) -> bool:
    return bool(_MARK.match(line))


def read_pages(data: bytes, name: str) -> list[str]:
    """A file's pages, to be posted one by one. An AST's titles are no part of them."""
    text = read_text(data, name)
    if (spoiled := text.find("\ufffd")) >= 0:
        raise UserError("shelf.spoiled", name=name, line=text.count("\n", 0, spoiled) + 1)
    return [sheet.text for sheet in sheets(text, name, MOST_QUEUED)]


def split_pages(text: str) -> list[str]:
    """The same, of pasted text."""
    name = message("shelf.pasted")
    check_size(len(text), name, LARGEST_FILE)
    return [sheet.text for sheet in sheets(_unified(text), name, MOST_QUEUED)]


def read_text(data: bytes, name: str) -> str:
    check_size(len(data), name, LARGEST_FILE)
    text = _unified(decode(data))
    if "\0" in text or text.startswith("{\\rtf") or text.count("\ufffd") > max(1, len(text) // 100):
        raise UserError("shelf.not_text", name=name)
    return text


def _unified(text: str) -> str:
    """Line ends of any system. A CRLF that was converted twice is still one."""
    return re.sub(r"\r\r?\n|\r", "\n", text).removeprefix("\ufeff").rstrip("\x1a")


def sheets(text: str, name: str | Message, most: int) -> list[Sheet]:
    """The pages that hold anything. The content tells the formats apart, since files get renamed."""
    marks = 2 * most + 2  # enough for an empty page beside every full one
    parts = [None, *_MARK.split(text, marks)]
    found = [
        Sheet(title and _characters(title), _characters(page).rstrip("\n"))
        for title, page in zip(parts[::2], parts[1::2], strict=True)
        if page and not page.isspace()
    ]
    if len(found) > most or len(parts) > 2 * marks:
        raise UserError("shelf.too_many_pages", name=name, most=most)
    if not found:
        raise UserError("shelf.empty_file", name=name)
    return found


def _characters(text: str) -> str:
    return _REFERENCES.sub(lambda found: plain(found[0]), text)
