"""What goes to a board and what comes back, whatever its protocol."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

from gm_assist.boards.charset import without_references
from gm_assist.thread.post import Post

_FIRST_CURSOR_FIELDS = 6


@dataclass(frozen=True, slots=True)
class Limits:
    """Lengths are in bytes, and None is no limit. The defaults are ex0ch's, the tightest that we know."""

    body: int | None = 2048
    lines: int | None = 24
    line_width: int | None = 256
    anchors: int | None = 10
    posts: int | None = 1000
    title: int | None = 48
    name: int | None = 64
    interval: float | None = None  # seconds between posts, only where the board states it
    size: int | None = 512 * 1024
    utf8: bool = False  # text is counted in UTF-8 as it was sent, and not as it is stored


@dataclass(frozen=True, slots=True)
class Update:
    """`posts` replaces every post numbered above `after`. The rest is of the whole thread."""

    title: str  # may be empty unless `after` is 0
    after: int
    posts: list[Post]
    cursor: str
    now: datetime | None  # the board's clock
    archived: bool
    size: int  # the thread's bytes so far
    closed: bool = False  # stopped, full or archived
    cap: int | None = None  # the thread's own, in place of the board's `Limits.posts`
    size_cap: int | None = None  # and of `Limits.size`


class Cursor(NamedTuple):
    """How far a thread was read. It is stored, so its text form lasts."""

    last: int = 0  # the highest post number
    size: int = 0
    modified: int = 0  # Last-Modified, in seconds
    overlap: int = 0  # how many of a dat's last bytes must be unchanged: a whole post or more
    overlap_sum: int = 0
    tail_sum: int = 0  # of as much of the overlap as an empty poll reads
    cap: int = 0
    size_cap: int = 0
    closed: int = 0

    def __str__(self) -> str:
        return ":".join(str(int(part)) for part in self)

    @classmethod
    def parse(cls, text: str | None) -> "Cursor":
        """What cannot be read is the start of the thread, which costs only a longer read."""
        parts = (text or "").split(":")
        if len(parts) not in (_FIRST_CURSOR_FIELDS, len(cls._fields)) or not all(map(str.isdecimal, parts)):
            return cls()
        # The shorter form knows no caps. Without its overlap, a dat is read whole and shows them.
        return cls(*map(int, parts[:3] if len(parts) == _FIRST_CURSOR_FIELDS else parts))


@dataclass(frozen=True, slots=True)
class Submission:
    name: str = field(repr=False)  # holds the key
    mail: str = field(repr=False)  # may hold a password
    body: str
    subject: str | None = None  # set, it starts a new thread

    def __post_init__(self) -> None:
        """An emoji would go as `&#N;`, from a browser too, and the board would start the key at that `#`."""
        for name in ("name", "mail"):
            shown, *secret = re.split("(?=[#＃])", getattr(self, name), maxsplit=1)
            object.__setattr__(self, name, without_references(shown) + "".join(secret))


Verdict: TypeAlias = Literal[
    "posted",
    "unknown",  # it may be in the thread
    "unreached",  # it certainly never left this machine
    "consent",  # `text` is the page to agree to
    "human",  # a check for a person: post by copy and paste
    "authenticate",  # `text` has a code to enter in a browser; then send again
    "cookie",  # a broken one, which the client has dropped: send again
    "wait",
    "in_a_row",  # others must post first
    "thread_quota",  # someone else must start the thread
    "closed",  # the thread is stopped, full or gone
    "too_long",  # split again, by `limits.tightened`
    "word",  # a word filter
    "refused",  # for any other reason
]


@dataclass(frozen=True, slots=True)
class Sent:
    kind: Verdict
    text: str = ""  # the board's words, without the key
    wait: float | None = None
    about: str = ""  # the field of `Limits` that was not kept, or the name of the broken cookie
