"""A campaign's record as it is found in its threads, whatever its version."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from gm_assist.messages import Message, message
from gm_assist.thread.moves import Host, Item
from gm_assist.thread.post import Post

Severity: TypeAlias = Literal["error", "warning", "notice"]


class At(NamedTuple):
    thread: int
    post: Post

    @property
    def place(self) -> tuple[int, int]:
        return self.thread, self.post.number


@dataclass(slots=True)
class GamePost:
    at: At
    items: list[Item]
    keys: tuple[str, ...] | None = None  # that its trip may be of; None while they are secret
    exposed: At | None = None  # the post from which anyone could work out its key
    after_gap: bool = False  # the one before it is missing
    doubted: bool = False  # nothing proves that it reads as the GM wrote it, so no fault in it is the GM's
    may_stop_short: bool = False  # its last move may go on in a post that is still to come


@dataclass(slots=True)
class Ledger:
    threads: Sequence[Sequence[Post]]  # in the order of play
    public_key: str
    posts: list[GamePost] = field(default_factory=list)
    findings: list[tuple[Severity, Message, At]] = field(default_factory=list)
    withdrawn: list[GamePost] = field(default_factory=list)  # under keys that the GM skipped
    in_order: bool = True
    link: str = ""  # what a later record must call the last post
    ended: bool = False

    def find(self, severity: Severity, what: Message, at: At) -> None:
        self.findings.append((severity, what, at))

    def everything(self) -> list[At]:
        return [
            At(index, post) for index, posts in enumerate(self.threads) for post in posts if not post.deleted
        ]

    def may_be_gm(self, post: Post) -> bool:
        """By the GM's own trip, or the ID of the latest game post. Only ever a reason for doubt."""
        return (post.trip is not None and post.trip == self.gm_trip()) or (
            post.id == self.posts[-1].at.post.id not in (None, "???")
        )

    def gm_trip(self) -> str | None:
        hosts = (item for post in reversed(self.posts) for item in post.items if isinstance(item, Host))
        return next((host.trip for host in hosts), None)

    def report_gap(self, before: At, after: At, first: int, last: int, strangers: Iterable[At]) -> None:
        span = str(first) if first == last else f"{first}–{last}"
        self.find("warning", message("audit.missing_post", numbers=span), after)
        for at in strangers:
            if before.place < at.place < after.place:
                self.find("warning", message("audit.altered"), at)

    def check_order(self, before: At, after: At) -> None:
        """Not an error: with the real post deleted, a reader's copy further down would look the same."""
        if after.place < before.place:
            self.in_order = False
            self.find("warning", message("audit.out_of_order", other=after.post.number), before)
            self.find("warning", message("audit.out_of_order", other=before.post.number), after)
