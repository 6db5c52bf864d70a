"""A campaign's SQLite file. The journal only grows: an undo marks entries as retracted."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel

from gm_assist.campaign.models import Entry
from gm_assist.messages import UserError
from gm_assist.thread.post import Post

M = TypeVar("M", bound=BaseModel)
APPLICATION_ID = 0x474D4153  # "GMAS"
OWNER_ONLY = 0o600

# The statements that bring a file to each format version. Append; never edit.
MIGRATIONS = [
    [
        "CREATE TABLE documents (name TEXT PRIMARY KEY, data TEXT NOT NULL)",
        "CREATE TABLE journal (seq INTEGER PRIMARY KEY, state TEXT NOT NULL, data TEXT NOT NULL)",
        "CREATE INDEX journal_by_state ON journal (state, seq)",
        "CREATE TABLE posts (thread INT, number INT, tag INT, data TEXT, PRIMARY KEY (thread, number))",
        "CREATE INDEX posts_by_tag ON posts (tag) WHERE tag IS NOT NULL",
        "CREATE TABLE asks (roll INTEGER, thread INTEGER NOT NULL, number INTEGER NOT NULL)",
    ],
]


class Landed(NamedTuple):
    thread: int
    post: Post


def create_private(path: Path, data: bytes = b"") -> None:
    """Raises FileExistsError rather than replace a file."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, OWNER_ONLY)) as file:
        file.write(data)
        os.fsync(file.fileno())


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._explained():
            self._db = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
        try:
            with self.transaction():
                self._migrate()
        except UserError:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise UserError("campaign.storage", path=self.path, cause=str(error)) from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def _value(self, query: str, *values: object) -> Any:
        row = self._db.execute(query, values).fetchone()
        return row and row[0]

    def _migrate(self) -> None:
        version = self._value("PRAGMA user_version")
        if (
            self._value("SELECT count(*) FROM sqlite_master")
            and self._value("PRAGMA application_id") != APPLICATION_ID
        ):
            raise UserError("campaign.not_a_store", path=self.path)
        if version > len(MIGRATIONS):
            raise UserError("campaign.newer_store", path=self.path)
        for number, statements in enumerate(MIGRATIONS[version:], version + 1):
            for statement in (
                *statements,
                f"PRAGMA application_id={APPLICATION_ID}",
                f"PRAGMA user_version={number}",
            ):
                self._db.execute(statement)

    def snapshot(self) -> bytes:
        with self.transaction():
            return self._db.serialize()

    def load(self, model: type[M]) -> M:
        if not (data := self._value("SELECT data FROM documents WHERE name = ?", model.__name__)):
            raise UserError("campaign.not_a_store", path=self.path)
        return model.model_validate_json(data)

    def save(self, document: BaseModel) -> None:
        self._db.execute(
            "INSERT INTO documents VALUES (?, ?) ON CONFLICT DO UPDATE SET data = excluded.data"
            " WHERE data != excluded.data",
            (type(document).__name__, document.model_dump_json()),
        )

    def append(self, entry: Entry) -> None:
        entry.seq = (self._value("SELECT max(seq) FROM journal") or 0) + 1
        self._db.execute("INSERT INTO journal VALUES (?, 'drafted', ?)", (entry.seq, entry.model_dump_json()))

    def entries(self, state: str) -> Iterator[Entry]:
        """Those `drafted` or `published`, newest first, and only as far as they are asked for."""
        seq = 2**62
        while row := self._db.execute(
            "SELECT seq, data FROM journal WHERE state = ? AND seq < ? ORDER BY seq DESC LIMIT 1",
            (state, seq),
        ).fetchone():
            seq = row[0]
            yield Entry.model_validate_json(row[1])

    def mark(self, entries: Iterable[Entry], state: str) -> None:
        self._db.executemany(
            "UPDATE journal SET state = ? WHERE seq = ?", [(state, entry.seq) for entry in entries]
        )

    def posts(self, thread: int, after: int = 0) -> list[Post]:
        rows = self._db.execute(
            "SELECT data FROM posts WHERE thread = ? AND number > ? ORDER BY number", (thread, after)
        )
        return [Post(*json.loads(data)) for (data,) in rows]

    def drop_posts(self, thread: int, after: int) -> None:
        self._db.execute("DELETE FROM posts WHERE thread = ? AND number > ?", (thread, after))

    def add_posts(self, thread: int, posts: Iterable[tuple[Post, int | None]]) -> None:
        """Each post comes with its number in the record, if it is one of ours."""
        rows = ((thread, post.number, tag, json.dumps(post)) for post, tag in posts)
        self._db.executemany("INSERT OR REPLACE INTO posts VALUES (?, ?, ?, ?)", rows)

    def ours(self, tag: int) -> list[Landed]:
        """The post with this number in the record, then any copies of it."""
        rows = self._db.execute(
            "SELECT thread, data FROM posts WHERE tag = ? ORDER BY thread, number", (tag,)
        )
        return [Landed(thread, Post(*json.loads(data))) for thread, data in rows]

    def last_tag(self) -> int:
        return self._value("SELECT max(tag) FROM posts WHERE tag IS NOT NULL") or 0

    def add_ask(self, roll: int | None, landed: Landed) -> None:
        self._db.execute("INSERT INTO asks VALUES (?, ?, ?)", (roll, landed.thread, landed.post.number))

    def asks(self) -> list[tuple[int | None, int]]:
        """Each wait for the players: its roll, if it had one, and the number of the post that asked."""
        return self._db.execute("SELECT roll, number FROM asks ORDER BY rowid").fetchall()
