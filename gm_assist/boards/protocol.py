"""What a kind of board must say of itself, and where a thread lives on one."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Cursor, Limits, Sent, Submission, Update
from gm_assist.thread.post import Thread

if TYPE_CHECKING:  # httpx is slow to import, and most commands never need it
    from gm_assist.boards.web import Answer, Web

KEY = r"(?P<key>\d{1,20})(?![\w-])"


@dataclass(frozen=True, slots=True)
class Address:
    speaks: "Protocol"
    root: str  # scheme, host, port and any folder that the board's software is installed in
    board: str  # `news4ssnip`, or `otaku/15956` on したらば
    key: str

    @property
    def protocol(self) -> str:
        return self.speaks.name

    @property
    def url(self) -> str:
        return self.speaks.url_form.format(root=self.root, board=self.board, key=self.key)

    @property
    def family(self) -> str:
        """A guess at how the board makes trips, for want of a pre-flight."""
        return self.speaks.family(self)


@dataclass(frozen=True, slots=True)
class Listing:
    address: Address
    title: str
    count: int


class Protocol:
    """A kind of board. It overrides what it can do; the rest is left to copy and paste."""

    name: ClassVar[str]
    url_form: ClassVar[str]
    paths: ClassVar[tuple[str, ...]] = ()  # of a thread's URL, with the groups `board` and `key`

    encoding: ClassVar[str] = "cp932"  # of its pages, and of a name
    body_encoding: ClassVar[str] = "cp932"  # what a body may hold without references
    other_encodings: ClassVar[tuple[str, ...]] = ()  # that some of its boards want posts in
    line_break: ClassVar[str] = " <br> "  # as it counts against a limit
    limits: ClassVar[Limits] = Limits()

    can_read: ClassVar[bool] = False
    can_post: ClassVar[bool] = False
    poll_interval: ClassVar[float] = 0  # the fewest seconds between polls
    has_gaps: ClassVar[bool] = False  # a number may be missing from a whole thread
    # A board may switch these three off. False is that none has them.
    has_ids: ClassVar[bool] = True
    has_trips: ClassVar[bool] = True
    has_comma: ClassVar[bool] = True
    has_dice: ClassVar[bool] = False  # True is that all have them
    die: ClassVar[str] = "!1d{faces}"  # what a player types to roll

    def __repr__(self) -> str:
        return f"<{self.name}>"

    def locate(self, root: str, path: str) -> Address | None:
        for pattern in self.paths:
            if found := re.search(pattern, path, re.ASCII):
                return Address(self, root + path[: found.start()], found["board"], found["key"])
        return None

    def family(self, address: Address) -> str:
        """Most self-hosted boards descend from ぜろちゃんねる."""
        return "0ch"

    def parse(self, text: str) -> list[Thread]:
        """The threads in a saved file, if it is in a form of this protocol's own."""
        return []

    def fetch(self, web: "Web", address: Address, cursor: Cursor) -> tuple["Answer", Update]:
        raise BoardError("boards.paste_to_read")

    def read_limits(self, web: "Web", address: Address) -> Limits:
        return self.limits

    def threads(self, web: "Web", address: Address) -> list[Listing]:
        return []

    def form(self, address: Address, submission: Submission, now: int) -> tuple[str, dict[str, str]]:
        """Where a post goes, and its fields."""
        raise BoardError("boards.paste_to_post")

    def judge(self, answer: "Answer", submission: Submission) -> Sent:
        """Boards copy each other's result pages, so one reading serves all that we know."""
        from gm_assist.boards.results import judge

        return judge(answer, submission)
