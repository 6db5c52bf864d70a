"""The GM's AA, imported from the MLT and AST files that AA editors save."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import PureWindowsPath
from typing import NamedTuple

from gm_assist.boards.bounds import check_size
from gm_assist.boards.charset import decode
from gm_assist.boards.fields import REFERENCE, plain
from gm_assist.campaign.home import Home
from gm_assist.messages import UserError
from gm_assist.thread.text import fold

LARGEST_FILE = 16 * 2**20  # bytes; a character's whole collection is a few megabytes
MOST_PAGES = 20_000  # in a file
_LONGEST_TITLE = 60  # characters
_MOST_WORDS = 10
_SPLIT = re.compile(r"^\[SPLIT\][ \t　]*$\n?", re.MULTILINE)
_AST_HEAD = re.compile(r"^\[AA\]\[(.*)\][ \t　]*$\n?", re.MULTILINE)
_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, name TEXT, digest TEXT, UNIQUE (name, digest));
CREATE TABLE IF NOT EXISTS pages (file INTEGER, title TEXT, words TEXT, art TEXT);
CREATE INDEX IF NOT EXISTS pages_by_file ON pages (file, words);
"""


class Page(NamedTuple):
    title: str
    art: str
    file: str = ""


class File(NamedTuple):
    id: int
    name: str
    pages: int


def read_pages(data: bytes, name: str) -> list[Page]:
    """The content tells the two formats apart, since files get renamed."""
    check_size(len(data), name, LARGEST_FILE)
    text = re.sub(r"\r+\n?", "\n", decode(data, ("utf-8", "cp932"))).rstrip("\x1a")
    if "\0" in text or text.count("\ufffd") > max(1, len(text) // 100):
        raise UserError("shelf.not_text", name=name)
    if text.count("[SPLIT]") + text.count("[AA][") > MOST_PAGES:
        raise UserError("shelf.too_many_pages", name=name, most=MOST_PAGES)
    untitled, *titled = _AST_HEAD.split(text)
    pages = list(_under_headings([art for piece in _SPLIT.split(untitled) if (art := _art(piece))]))
    pages += [Page(_art(title), _art(art)) for title, art in zip(titled[::2], titled[1::2], strict=True)]
    if not (pages := [Page(title.strip()[:_LONGEST_TITLE], art) for title, art, _ in pages if art]):
        raise UserError("shelf.empty_file", name=name)
    return pages


def _art(text: str) -> str:
    """Every space is part of the picture. Only the blank lines around it go."""
    lines = re.sub(f"(?:{REFERENCE.pattern})+", lambda found: plain(found[0]), text).split("\n")
    drawn = [number for number, line in enumerate(lines) if line.strip()]
    return "\n".join(lines[drawn[0] : drawn[-1] + 1]) if drawn else ""


def _under_headings(arts: list[str]) -> Iterator[Page]:
    """An MLT has no titles. By custom, a page of one line of words heads the pages after it."""
    heading = ""
    for art, following in zip(arts, [*arts[1:], ""], strict=False):
        if "\n" in art or 2 * sum(map(str.isalnum, art)) < len(fold(art).strip("【】[]")):
            yield Page(heading, art)
            continue
        heading = art
        if "\n" not in following:
            yield Page(heading, art)


def _searchable(text: str) -> str:
    """Whatever its width or case, and in either kana."""
    return fold(text).lower().translate({code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)})


@contextmanager
def _opened(home: Home) -> Iterator[sqlite3.Connection]:
    path = home.folder() / "shelf.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=30)) as db, db:
            db.executescript(_SCHEMA)
            yield db
    except sqlite3.DatabaseError as error:
        raise UserError("campaign.storage", path=path, cause=str(error)) from error


def shelve(home: Home, uploads: list[tuple[str, list[Page]]]) -> None:
    """A file already there is not added twice, and another of the same name replaces nothing."""
    with _opened(home) as db:
        for filename, pages in uploads:
            name, digest = PureWindowsPath(filename).stem, sha256(repr(pages).encode()).hexdigest()
            added = db.execute("INSERT OR IGNORE INTO files (name, digest) VALUES (?, ?)", (name, digest))
            if added.rowcount:
                rows = ((added.lastrowid, title, _searchable(name + title), art) for title, art, _ in pages)
                db.executemany("INSERT INTO pages VALUES (?, ?, ?, ?)", rows)


def remove(home: Home, file: int) -> None:
    with _opened(home) as db:
        db.execute("DELETE FROM pages WHERE file = ?", (file,))
        db.execute("DELETE FROM files WHERE id = ?", (file,))


def files(home: Home) -> list[File]:
    with _opened(home) as db:
        rows = db.execute(
            "SELECT id, name, (SELECT count(*) FROM pages WHERE file = id) FROM files ORDER BY 2"
        )
        return [File(*row) for row in rows]


def search(home: Home, query: str, start: int, count: int) -> tuple[list[Page], int]:
    """Some of the pages whose title or file name has every word, and how many there are in all."""
    words = [_searchable(word) for word in query.split()[:_MOST_WORDS]]
    matching = "FROM pages WHERE 1" + " AND instr(words, ?)" * len(words)
    with _opened(home) as db:
        rows = db.execute(
            "SELECT title, art, (SELECT name FROM files WHERE id = file) "
            f"{matching} ORDER BY rowid LIMIT ?, ?",
            (*words, start, count),
        )
        return [Page(*row) for row in rows], db.execute(f"SELECT count(*) {matching}", words).fetchone()[0]
