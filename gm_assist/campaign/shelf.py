"""The GM's AA, imported from the MLT and AST files that AA editors save."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import PureWindowsPath
from typing import NamedTuple

from gm_assist.campaign.aa_files import read_text, sheets
from gm_assist.campaign.faces import face_key
from gm_assist.campaign.headings import under_headings, without_front
from gm_assist.campaign.home import Home
from gm_assist.messages import UserError
from gm_assist.thread.text import fold

MOST_PAGES = 20_000  # in a file
_LONGEST_TITLE = 60  # characters
_MOST_WORDS = 10
_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, name TEXT, digest TEXT, UNIQUE (name, digest));
CREATE TABLE IF NOT EXISTS pages (file INTEGER, title TEXT, words TEXT, art TEXT);
CREATE INDEX IF NOT EXISTS pages_by_file ON pages (file, words);
CREATE TABLE IF NOT EXISTS faces (folded TEXT PRIMARY KEY, name TEXT, art TEXT);
"""


class Page(NamedTuple):
    title: str
    art: str
    file: str = ""  # as read, the collection's own title


class Found(NamedTuple):
    id: int
    title: str
    art: str
    file: str


class File(NamedTuple):
    id: int
    name: str
    pages: int


def read_collection(data: bytes, name: str) -> list[Page]:
    found = [
        (title, art) for title, text in sheets(read_text(data, name), name, MOST_PAGES) if (art := _art(text))
    ]
    collection, untitled = without_front([art for title, art in found if title is None])
    collection = _title([collection])
    pages = [Page(_title(over) or collection, art, collection) for over, art in under_headings(untitled)]
    return pages + [Page(_title([title]), art) for title, art in found if title is not None]


def _title(headings: list[str]) -> str:
    return " › ".join(heading.strip()[:_LONGEST_TITLE] for heading in headings)


def _art(text: str) -> str:
    """Every space is part of the picture. Only the blank lines around it go."""
    lines = text.split("\n")
    drawn = [number for number, line in enumerate(lines) if line.strip()]
    return "\n".join(lines[drawn[0] : drawn[-1] + 1]) if drawn else ""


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
                rows = (
                    (added.lastrowid, title, _searchable(name + own + title), art)
                    for title, art, own in pages
                )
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


def search(home: Home, query: str, start: int, count: int) -> tuple[list[Found], int]:
    """Some of the pages whose title or file name has every word, and how many there are in all."""
    words = [_searchable(word) for word in query.split()[:_MOST_WORDS]]
    matching = "FROM pages WHERE 1" + " AND instr(words, ?)" * len(words)
    with _opened(home) as db:
        rows = db.execute(
            "SELECT rowid, title, art, (SELECT name FROM files WHERE id = file) "
            f"{matching} ORDER BY rowid LIMIT ?, ?",
            (*words, start, count),
        )
        return [Found(*row) for row in rows], db.execute(f"SELECT count(*) {matching}", words).fetchone()[0]


def name_face(home: Home, page: int, character: str, look: str) -> None:
    """The face is a copy, and outlasts its file. It replaces one of the same name."""
    key = face_key(character, look)
    with _opened(home) as db:
        copy = "INSERT OR REPLACE INTO faces SELECT ?, ?, art FROM pages WHERE rowid = ?"
        if not db.execute(copy, (fold(key), key, page)).rowcount:
            raise UserError("shelf.page_gone")


def forget_face(home: Home, key: str) -> None:
    with _opened(home) as db:
        db.execute("DELETE FROM faces WHERE folded = ?", (fold(key),))


def faces(home: Home) -> dict[str, str]:
    """Each face's picture, by a name such as `やる夫:怒り`."""
    with _opened(home) as db:
        return dict(db.execute("SELECT name, art FROM faces ORDER BY folded"))
