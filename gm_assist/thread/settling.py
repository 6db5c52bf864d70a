"""Which replies settle an ask. The live campaign and the audit both judge by this."""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from string import ascii_letters

from gm_assist.messages import message
from gm_assist.rules.play import PlayRules
from gm_assist.thread.anchors import Anchor, Resolution, parse_anchor, resolve
from gm_assist.thread.anchors.anchor import VOTES
from gm_assist.thread.answering import Reader
from gm_assist.thread.hashing import digest
from gm_assist.thread.moves import NO_ID, Ask, Cite, Ruling, Settle
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Reading, Value
from gm_assist.thread.record.v2.writing import quotable
from gm_assist.thread.rolls import Stream, comma_of, reply_fields
from gm_assist.thread.text import fold, one_line

MOST_CITED = 5  # boards cap the links in a post, often at 10
MOST_TALLIED = 8
_LONGEST_TEXT, _LONGEST_VALUE = 120, 650  # characters of one answer, and of all that a result quotes


def identity(post: Post) -> tuple[str, str]:
    """What outlasts a renumbering."""
    return post.stamp, post.id or NO_ID


class Window:
    """The posts after an ask. Those of a later thread are numbered on from the thread before."""

    def __init__(self, ask: Post, threads: Iterable[tuple[int, Sequence[Post]]]) -> None:
        self.ask = ask
        self.posts: list[Post] = []
        self.origins: dict[int, tuple[int, Post]] = {}  # by number here: its thread, and the post there
        offset = 0
        for index, (thread, posts) in enumerate(threads):
            if index and posts:  # the campaign may have arrived in the middle of that thread
                offset -= posts[0].number - 1
            for post in posts:
                self.posts.append(post._replace(number=post.number + offset) if offset else post)
                self.origins[post.number + offset] = thread, post
            offset = self.posts[-1].number if self.posts else ask.number

    def cite(self, post: Post, value: Value = "") -> Cite:
        thread, real = self.origins[post.number]
        return Cite(real.number, thread, str(value), *identity(real))

    @cached_property
    def _index(self) -> dict[object, list[Post]]:
        index: dict[object, list[Post]] = {}
        for post in self.posts:
            for key in (self.origins[post.number][1].number, tuple(map(fold, identity(post)))):
                index.setdefault(key, []).append(post)
        return index

    def find(self, cite: Cite) -> Post | None:
        """By stamp and ID where the cite has them. One person can post twice in a second."""

        def distance(post: Post) -> tuple[int, int]:
            thread, real = self.origins[post.number]
            return abs(real.number - cite.number), abs(thread - cite.thread)

        key = (fold(cite.stamp), fold(cite.id)) if cite.stamp else cite.number
        return min(self._index.get(key, ()), key=distance, default=None)

    def mark(self, counted: Sequence[Post]) -> str:
        """Three letters say who answered and when. The fourth says how far below the ask the last stood."""
        hashed = digest("2/mark", *reply_fields(map(identity, counted)))
        return "".join(ascii_letters[n % 52] for n in (*hashed[:3], counted[-1].number - self.ask.number))


@dataclass(frozen=True)
class Case:
    """All that bears on an ask's answer."""

    ask: Ask
    play: PlayRules
    window: Window
    read: Reader
    is_gm: Callable[[Post], bool]
    rulings: Sequence[Ruling] = ()
    key: str = ""
    last_winner: str | None = None
    now: datetime | None = None
    claimed: Container[tuple[str, str]] = ()  # replies that a later ask has taken
    rivals: Container[int] = ()  # the other asking posts, which a reply may link to
    doubt: Callable[[Post, Reading], Reading] = field(default=lambda post, reading: reading)

    @cached_property
    def anchor(self) -> Anchor:
        return parse_anchor(self.ask.anchor)

    @cached_property
    def resolution(self) -> Resolution:
        values: dict[int, Value | None] = {}
        muted: set[str | None] = set()
        picked = closed = None
        for ruling in self.rulings:
            if (post := self.window.find(ruling.reply)) is None:
                continue
            if ruling.kind == "picked":
                picked = post.number
            elif ruling.kind == "closed":
                closed = post.number
            else:
                values[post.number] = self.typed(ruling.reply.value) if ruling.kind == "read_as" else None
                muted |= {post.id} if ruling.kind == "muted" else set()
        return resolve(
            replace(self.anchor, chatter="count") if self.ask.default else self.anchor,
            self.play,
            self.window.ask,
            [post for post in self.window.posts if closed is None or post.number <= closed],
            self.read,
            bounds=self.ask.bounds,
            is_gm=self.is_gm,
            vet=lambda post, reading: self._vet(post, reading, muted),
            rulings=values,
            closed=closed is not None,
            picked=picked,
            last_winner=self.last_winner,
            now=self.now,
            draw=self._draw if self.key else None,
        )

    def _vet(self, post: Post, reading: Reading, muted: Container[str | None]) -> Reading:
        links = [int(number) for number in re.findall(r"[>＞]{2}(\d{1,5})", post.body)]
        is_named = self.window.ask.number in links or (
            self.anchor.absolute and post.number in self.anchor.places
        )
        if not is_named and (identity(post) in self.claimed or any(link in self.rivals for link in links)):
            return Reading("none", reason=message("anchors.skip_other_ask"))
        reading = self.doubt(post, reading)
        if reading.kind == "ambiguous" and post.id in muted:
            return Reading("none", reason=message("anchors.skip_muted"))
        if self.ask.kind == "text" and reading.kind == "value":
            return Reading("value", quotable(one_line(str(reading.value)[:_LONGEST_TEXT])))
        return (
            Reading("value", self.typed(self.ask.default))
            if reading.kind == "none" and self.ask.default
            else reading
        )

    def typed(self, text: str) -> Value:
        return int(text) if self.ask.kind in ("roll", "number") and re.fullmatch("[0-9]{1,9}", text) else text

    def _draw(self, candidates: Sequence[Post]) -> int:
        return Stream("draw", self.key, *reply_fields(map(identity, candidates))).below(len(candidates))

    def claims(self) -> set[tuple[str, str]]:
        """The replies that are this ask's, and so no earlier ask's."""
        resolution = self.resolution
        filling = (post for post, why in resolution.skipped if why.key == "anchors.skip_not_target")
        held = resolution.pending[:1] if resolution.pending else ()
        return set(map(identity, (*(post for post, _ in resolution.counted), *filling, *held)))

    def standing_rulings(self) -> tuple[Ruling, ...]:
        """The last word on each reply, under that reply's present number."""
        latest = {
            (post.number, ruling.kind in ("picked", "closed") and ruling.kind): Ruling(
                ruling.kind, self.window.cite(post, ruling.reply.value)
            )
            for ruling in self.rulings
            if (post := self.window.find(ruling.reply))
        }
        return tuple(
            sorted(latest.values(), key=lambda r: (r.kind, r.reply.value, r.reply.thread, r.reply.number))
        )

    def settlement(self) -> Settle:
        resolution = self.resolution
        counted, last = resolution.counted, resolution.counted[-1][0]
        listed = self.anchor.rule not in VOTES and len(counted) <= MOST_CITED
        value = (
            "、".join(str(value) for _, value in counted) if resolution.value is None else resolution.value
        )
        return Settle(
            quotable(str(value)[:_LONGEST_VALUE]),
            tuple(self.window.cite(*entry) for entry in counted) if listed else (self.window.cite(last),),
            len(counted),
            tuple((str(value), votes) for value, votes in resolution.tally[:MOST_TALLIED]),
            self.standing_rulings(),
            self.key,
            self.window.mark([post for post, _ in counted]),
            comma_of(last.stamp) if self.ask.kind == "roll" and self.play.chance == "trip_comma" else None,
            self.ask.name,
        )
