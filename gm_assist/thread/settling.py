"""Which replies settle an ask. The live campaign and the audit both judge by this."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypeVar

from gm_assist.rules.play import PlayRules
from gm_assist.thread.anchors import Resolution, parse_anchor, resolve
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Reading, Value
from gm_assist.thread.record import lines as kinds
from gm_assist.thread.record.forms import Line
from gm_assist.thread.record.moves import Ask, Settle, term
from gm_assist.thread.record.signing import tagged
from gm_assist.thread.rolls import Seed, Stream, reply_fields
from gm_assist.thread.text import fold

C = TypeVar("C", bound=kinds.Cite)
NO_ID = "-"
_MOST_LINKS = 3  # boards cap the links in a post, often at 10
_MOST_TALLIED = 12


class Window:
    """The posts after an ask. Those of a later thread are numbered on from the thread before."""

    def __init__(self, ask: Post, threads: Iterable[tuple[int, Sequence[Post]]]) -> None:
        self.ask = ask
        self.posts: list[Post] = []
        self.origins: dict[int, tuple[int, Post]] = {}  # by number here: its thread, and the post there
        offset = 0
        for self.last_thread, posts in threads:
            for post in posts:
                self.posts.append(post._replace(number=post.number + offset) if offset else post)
                self.origins[post.number + offset] = self.last_thread, post
            offset = self.posts[-1].number if self.posts else ask.number

    def cite(self, kind: type[C], post: Post, /, linked: bool = True, **fields: str) -> C:
        thread, real = self.origins[post.number]
        link = f">>{real.number}" if linked and thread == self.last_thread else ""
        return kind(link=link, number=real.number, stamp=real.stamp, id=real.id or NO_ID, **fields)

    def find(self, cite: kinds.Cite) -> Post | None:
        """One person can post twice in a second, and then the number tells which."""
        same = [
            post
            for post in self.posts
            if fold(post.id or NO_ID) == fold(cite.id) and post.stamp == cite.stamp
        ]
        return min(
            same, key=lambda post: abs(self.origins[post.number][1].number - cite.number), default=None
        )


@dataclass(frozen=True, slots=True)
class Case:
    """All that bears on an ask's answer."""

    ask: Ask
    play: PlayRules
    window: Window
    read: Callable[[Post], Reading]
    rulings: Sequence[kinds.Cite]
    key: str | None
    gm_trip: str | None
    last_winner: str | None
    now: datetime | None

    def is_gm(self, post: Post) -> bool:
        """By trip or tag, never by ID: a household, or a whole mobile network, can share one."""
        return (post.trip is not None and post.trip == self.gm_trip) or tagged(post.body) is not None

    def resolve(self) -> Resolution:
        values: dict[int, Value | None] = {}
        picked = closed = None
        for ruling in self.rulings:
            if (post := self.window.find(ruling)) is None:
                continue
            if isinstance(ruling, kinds.Picked):
                picked = post.number
            elif isinstance(ruling, kinds.Closed):
                closed = post.number
            else:
                values[post.number] = self._value(ruling.value) if isinstance(ruling, kinds.ReadAs) else None
        return resolve(
            parse_anchor(self.ask.anchor),
            self.play,
            self.window.ask,
            [post for post in self.window.posts if closed is None or post.number <= closed],
            self.read,
            is_gm=self.is_gm,
            rulings=values,
            closed=closed is not None,
            picked=picked,
            last_winner=self.last_winner,
            now=self.now,
            draw=self._draw if self.key else None,
        )

    def _value(self, text: str) -> Value:
        return int(text) if self.ask.one(kinds.Stakes) and text.isdecimal() else text

    def _draw(self, candidates: Sequence[Post]) -> int:
        replies = ((post.stamp, post.id or NO_ID) for post in candidates)
        return Stream("draw", self.key, *reply_fields(replies)).below(len(candidates))

    def opening_lines(self) -> list[Line]:
        """How any end of the ask begins: with the key, and each ruling under its post's present number."""
        seal = self.ask.one(kinds.Seal)
        lines: list[Line] = [kinds.Key(seal.roll, self.key)] if seal and self.key else []
        for ruling in self.rulings:
            post = self.window.find(ruling)
            now = self.window.cite(kinds.Cite, post) if post else replace(ruling, link="")
            lines.append(replace(ruling, link=now.link, number=now.number))
        return lines

    def settlement(self, resolution: Resolution) -> Settle:
        counted, lines = resolution.counted, self.opening_lines()
        for post, value in counted:
            lines.append(self.window.cite(kinds.Taken, post, len(counted) <= _MOST_LINKS, value=str(value)))
        if len(counted) > 1 or counted[0][1] != resolution.value:
            votes = (f"{term(str(value))}{count}票" for value, count in resolution.tally[:_MOST_TALLIED])
            lines.append(kinds.Tally(str(resolution.value), "／".join(votes)))
        return Settle(tuple(lines))


def seed_of(move: Settle, aside: bool = False) -> Seed | None:
    key, taken = move.one(kinds.Key), move.all(kinds.Taken)
    replies = tuple((reply.stamp, reply.id) for reply in taken)
    return Seed(key.roll, key.key, move.value, replies, taken[-1].number, aside) if key else None
