"""What goes to a board and what comes back, whatever its protocol."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from gm_assist.boards.address import Address
from gm_assist.thread.post import Post


@dataclass(frozen=True, slots=True)
class Update:
    """`posts` replaces every post numbered above `after`."""

    title: str  # may be empty unless `after` is 0
    after: int
    posts: list[Post]
    cursor: str
    now: datetime | None  # the board's clock
    archived: bool
    size: int  # the thread's bytes so far


class Cursor(NamedTuple):
    """How far a thread was read. It is stored, so its text form lasts."""

    last: int = 0  # the highest post number
    size: int = 0
    modified: int = 0  # Last-Modified, in seconds
    overlap: int = 0  # how many of a dat's last bytes must be unchanged: a whole post or more
    overlap_sum: int = 0
    tail_sum: int = 0  # of as much of the overlap as an empty poll reads

    def __str__(self) -> str:
        return ":".join(map(str, self))

    @classmethod
    def parse(cls, text: str | None) -> "Cursor":
        """What cannot be read is the start of the thread, which costs only a longer read."""
        parts = (text or "").split(":")
        return (
            cls(*map(int, parts))
            if len(parts) == len(cls._fields) and all(map(str.isdecimal, parts))
            else cls()
        )


@dataclass(frozen=True, slots=True)
class Listing:
    address: Address
    title: str
    count: int


@dataclass(frozen=True, slots=True)
class Submission:
    name: str = field(repr=False)  # holds the key
    mail: str = field(repr=False)  # may hold a password
    body: str
    subject: str | None = None  # set, it starts a new thread


@dataclass(frozen=True, slots=True)
class Sent:
    """`unreached` certainly never left this machine. `unknown` may be in the thread."""

    kind: Literal["posted", "refused", "wait", "consent", "human", "unreached", "unknown"]
    text: str = ""  # the board's words, without the key
    wait: float | None = None
