"""A campaign's SQLite file. The journal holds what is published, and only grows."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from pydantic import BaseModel, ValidationError

from gm_assist.campaign.storing.models import Entry, Page
from gm_assist.messages import UserError
from gm_assist.thread.post import Post
from gm_assist.thread.record.ledger import At
from gm_assist.thread.text import unlinked

M = TypeVar("M", bound=BaseModel)
APPLICATION_ID = 0x474D4153  # "GMAS"


def _from_format_1(store: "Store") -> None:
    if store.value("SELECT count(*) FROM documents"):
        from gm_assist.campaign.storing.format_1 import migrate

        migrate(store)


# The steps that bring a file to each format version. Append; never edit.
MIGRATIONS: list[list[str | Callable[["Store"], None]]] = [
    [
        "CREATE TABLE documents (name TEXT PRIMARY KEY, data TEXT NOT NULL)",
        "CREATE TABLE journal (seq INTEGER PRIMARY KEY, state TEXT NOT NULL, data TEXT NOT NULL)",
        "CREATE INDEX journal_by_state ON journal (state, seq)",
        "CREATE TABLE posts (thread INT, number INT, tag INT, data TEXT, PRIMARY KEY (thread, number))",
        "CREATE INDEX posts_by_tag ON posts (tag) WHERE tag IS NOT NULL",
        "CREATE TABLE asks (roll INTEGER, thread INTEGER NOT NULL, number INTEGER NOT NULL)",
    ],
    [
        "CREATE TABLE scenarios (seq INTEGER PRIMARY KEY, data TEXT NOT NULL)",
        "CREATE TABLE ours (seq INTEGER PRIMARY KEY, thread INT NOT NULL, sign INT NOT NULL, data TEXT)",
        "CREATE INDEX ours_by_sign ON ours (sign)",
        "CREATE TABLE pages (id INTEGER PRIMARY KEY AUTOINCREMENT,"
        " place REAL NOT NULL, unused INT, data TEXT)",
        "CREATE INDEX pages_in_order ON pages (unused, place)",
        _from_format_1,
        "DROP INDEX journal_by_state",
        "DROP INDEX posts_by_tag",
    ],
]


def sign_of(post: Post) -> int:
    """Tells a post from any other, whatever its number has become."""
    return crc32(f"{post.stamp} {post.id} {post.trip} {unlinked(post.body)}".encode(errors="replace"))


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._explained():
            self.db = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
        try:
            with self.transaction():
                self._migrate()
        except UserError:
            self.close()
            raise

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def _explained(self, *damage: type[Exception]) -> Iterator[None]:
        faults: tuple[type[Exception], ...] = (sqlite3.DatabaseError, *damage)
        try:
            yield
        except faults as error:
            raise UserError("campaign.storage", path=self.path, cause=str(error).split("\n")[0]) from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._explained(json.JSONDecodeError), self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield

    def value(self, query: str, *values: object) -> Any:
        row = self.db.execute(query, values).fetchone()
        return row and row[0]

    def _migrate(self) -> None:
        version = self.value("PRAGMA user_version")
        if (
            self.value("SELECT count(*) FROM sqlite_master")
            and self.value("PRAGMA application_id") != APPLICATION_ID
        ):
            raise UserError("campaign.not_a_store", path=self.path)
        if version > len(MIGRATIONS):
            raise UserError("campaign.newer_store", path=self.path)
        if self.path.stat().st_size % self.value("PRAGMA page_size"):  # SQLite would read the rest as zeros
            raise sqlite3.DatabaseError("the file is cut short")
        for number, steps in enumerate(MIGRATIONS[version:], version + 1):
            for step in (*steps, f"PRAGMA application_id={APPLICATION_ID}", f"PRAGMA user_version={number}"):
                _ = self.db.execute(step) if isinstance(step, str) else step(self)

    def snapshot(self) -> bytes:
        with self.transaction():
            return self.db.serialize()

    def _parsed(self, model: type[M], data: str) -> M:
        with self._explained(ValidationError):
            return model.model_validate_json(data)

    def load(self, model: type[M]) -> M:
        if not (data := self.value("SELECT data FROM documents WHERE name = ?", model.__name__)):
            raise UserError("campaign.not_a_store", path=self.path)
        return self._parsed(model, data)

    def save(self, document: BaseModel) -> None:
        self.db.execute(
            "INSERT INTO documents VALUES (?, ?) ON CONFLICT DO UPDATE SET data = excluded.data"
            " WHERE data != excluded.data",
            (type(document).__name__, document.model_dump_json()),
        )

    def append(self, entry: Entry) -> None:
        entry.seq = (self.value("SELECT max(seq) FROM journal") or 0) + 1
        self.db.execute(
            "INSERT INTO journal VALUES (?, 'published', ?)", (entry.seq, entry.model_dump_json())
        )

    def entries(self) -> Iterator[Entry]:
        """Newest first, and only as far as they are asked for."""
        seq = 2**62
        query = "SELECT seq, data FROM journal WHERE seq < ? ORDER BY seq DESC LIMIT 1"
        while row := self.db.execute(query, (seq,)).fetchone():
            seq = row[0]
            yield self._parsed(Entry, row[1])

    def scenarios(self, after: int = 0) -> list[dict[str, Any]]:
        rows = self.db.execute("SELECT data FROM scenarios WHERE seq > ? ORDER BY seq", (after,))
        return [json.loads(data) for (data,) in rows]

    def add_scenario(self, data: Mapping[str, Any]) -> None:
        self.db.execute("INSERT INTO scenarios (data) VALUES (?)", (json.dumps(data),))

    def posts(self, thread: int, after: int = 0) -> list[Post]:
        rows = self.db.execute(
            "SELECT data FROM posts WHERE thread = ? AND number > ? ORDER BY number", (thread, after)
        )
        return [Post(*json.loads(data)) for (data,) in rows]

    def replace_posts(self, thread: int, after: int, posts: Iterable[Post]) -> None:
        self.db.execute("DELETE FROM posts WHERE thread = ? AND number > ?", (thread, after))
        rows = ((thread, post.number, json.dumps(post)) for post in posts)
        self.db.executemany("INSERT OR REPLACE INTO posts VALUES (?, ?, NULL, ?)", rows)

    def add_ours(self, at: At) -> None:
        values = at.thread, sign_of(at.post), json.dumps(at.post)
        self.db.execute("INSERT INTO ours (thread, sign, data) VALUES (?, ?, ?)", values)

    def is_ours(self, post: Post) -> bool:
        return bool(self.value("SELECT 1 FROM ours WHERE sign = ?", sign_of(post)))

    def ours(self, most: int = -1) -> list[At]:
        """Our latest posts as they were first seen, oldest first."""
        rows = self.db.execute("SELECT thread, data FROM ours ORDER BY seq DESC LIMIT ?", (most,))
        return [At(thread, Post(*json.loads(data))) for thread, data in rows][::-1]

    def sort_ours(self, after: int) -> None:
        """Put those that came to light together, past the first `after`, in the thread's order."""
        found = self.ours(self.count_ours() - after)
        self.db.execute("DELETE FROM ours WHERE seq > ?", (after,))
        for at in sorted(found, key=lambda at: at.place):
            self.add_ours(at)

    def count_ours(self) -> int:
        return self.value("SELECT max(seq) FROM ours") or 0

    def add_ask(self, roll: int, at: At) -> None:
        self.db.execute("INSERT INTO asks VALUES (?, ?, ?)", (roll or None, *at.place))

    def asks(self) -> list[tuple[int | None, int, int]]:
        """Each wait for the players: its roll, if it had one, and the thread and post that asked."""
        return self.db.execute("SELECT roll, thread, number FROM asks ORDER BY rowid").fetchall()

    def pages(self, most: int = -1, unused: bool = False) -> list[Page]:
        rows = self.db.execute(
            "SELECT id, data FROM pages WHERE unused = ? ORDER BY place LIMIT ?", (unused, most)
        )
        return [self._parsed(Page, data).model_copy(update={"id": id}) for id, data in rows]

    def page(self, id: int) -> Page | None:
        data = self.value("SELECT data FROM pages WHERE id = ?", id)
        return self._parsed(Page, data).model_copy(update={"id": id}) if data else None

    def count_pages(self) -> int:
        return int(self.value("SELECT count(*) FROM pages WHERE NOT unused"))

    def save_page(self, page: Page) -> None:
        """A new one goes last."""
        values = page.unused, page.model_dump_json()
        if page.id:
            self.db.execute("UPDATE pages SET unused = ?, data = ? WHERE id = ?", (*values, page.id))
        else:
            last = self.value("SELECT max(place) FROM pages WHERE unused = 0") or 0
            page.id = (
                self.db.execute("INSERT INTO pages VALUES (NULL, ?, ?, ?)", (last + 1, *values)).lastrowid
                or 0
            )

    def order_pages(self, ids: Iterable[int]) -> None:
        self.db.executemany("UPDATE pages SET place = ? WHERE id = ?", enumerate(ids))

    def drop_page(self, id: int) -> None:
        self.db.execute("DELETE FROM pages WHERE id = ?", (id,))
