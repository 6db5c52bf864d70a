"""One pass over the replies, to find those that an anchor takes.

The pass stops where the wait ends and never looks further, so later posts cannot change a result.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta

from gm_assist.messages import Message, message
from gm_assist.rules.play import PlayRules
from gm_assist.thread.anchors.anchor import VOTES, Anchor
from gm_assist.thread.anchors.clock import schedule
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Reading, Value

# These need a value for every place. The others make do with the valid posts inside their range.
_FILL_EVERY_PLACE = ("one", "all", "sum", "sum_last_two", "mean", "median")
# Some boards stamp whole seconds, so a post made just after a deadline may be stamped within it.
_STAMP_LAG = timedelta(microseconds=999_999)


class Entrants:
    """Who may answer. IDs that a board hides (absent, `???`) are not one person."""

    def __init__(self, anchor: Anchor, rules: PlayRules, last_winner: str | None) -> None:
        usual = math.inf if anchor.rule in VOTES else rules.repeat_after or math.inf
        self._minutes = usual if anchor.repeat_after is None else anchor.repeat_after
        sits_out = rules.winner_sits_out if anchor.winner_sits_out is None else anchor.winner_sits_out
        self._sitting_out = last_winner if sits_out else None
        self._latest: dict[str | None, Post] = {}

    def enter(self, post: Post) -> None:
        self._latest[post.id] = post

    def objection(self, post: Post) -> Message | None:
        if not post.id or post.id.startswith("???"):
            return None
        if post.id == self._sitting_out:
            return message("anchors.skip_last_winner")
        if not (earlier := self._latest.get(post.id)) or not self._minutes:
            return None
        then, now = earlier.time, post.time
        if then and now and (now - then).total_seconds() >= self._minutes * 60:
            return None
        return message("anchors.skip_repeat", post=earlier.number)


class Gathering:
    def __init__(
        self,
        anchor: Anchor,
        rules: PlayRules,
        ask: Post,
        read: Callable[[Post], Reading],
        is_gm: Callable[[Post], bool],
        rulings: Mapping[int, Value | None],
        last_winner: str | None,
    ) -> None:
        self.counted: list[tuple[Post, Value]] = []
        self.skipped: dict[int, tuple[Post, Message]] = {}
        self.pending: tuple[Post, Reading] | None = None
        self.times = schedule(anchor, ask)
        self._anchor, self._read, self._is_gm, self._rulings = anchor, read, is_gm, rulings
        self._entrants = Entrants(anchor, rules, last_winner)
        self._counts_chatter = anchor.absolute or (anchor.chatter or rules.chatter) == "count"
        self._is_fenced = self._counts_chatter and anchor.rule not in _FILL_EVERY_PLACE
        self._places = frozenset(anchor.places)
        self._origin = 0 if anchor.absolute else ask.number
        self._valid = 0
        self._votes: Counter[Value] = Counter()
        self._reserve: tuple[Post, Reading] | None = None  # the last reply short of the target
        self._clock = ask.time  # the latest time that the posts so far prove

    def run(self, posts: Sequence[Post], now: datetime | None, closed: bool, picked: int | None) -> bool:
        """Whether the wait is over."""
        for post in posts:
            self._advance(post.time if any(self.times) else None)
            if (self._is_overdue() or self._is_past_fence(post.number - 1)) and self._has_something():
                return self._make_do()
            if reason := self._bar(post):
                self.skipped[post.number] = post, reason
            else:
                self._consider(post)
            if self.pending:
                return False
            if self.counted and (self._is_full(post) or self.counted[-1][0].number == picked):
                return True
        self._advance(now and now - _STAMP_LAG)
        return (closed or self._is_overdue()) and self._has_something() and self._make_do()

    def _advance(self, time: datetime | None) -> None:
        if time and self._clock:
            self._clock = max(self._clock, time)

    def _is_after(self, limit: datetime | None) -> bool:
        return bool(limit and self._clock and self._clock > limit)

    @property
    def has_expired(self) -> bool:
        return self._anchor.rule != "nearest" and self._is_after(self.times.closes)

    def _is_overdue(self) -> bool:
        closes = self.times.closes
        if self._anchor.rule == "nearest" and closes and self.counted:
            closes += max(closes - (self.counted[-1][0].time or closes), -_STAMP_LAG)  # none can be nearer
        return self._is_after(closes) or self._is_after(self.times.timeout)

    def _is_past_fence(self, number: int) -> bool:
        places = self._anchor.places
        return bool(self._is_fenced and self.counted and places and number - self._origin >= places[-1])

    def _is_full(self, post: Post) -> bool:
        if self._anchor.rule == "race" and self._votes[self.counted[-1][1]] == self._anchor.votes:
            return True
        return len(self.counted) == len(self._places) or self._is_past_fence(post.number)

    def _has_something(self) -> bool:
        return bool(self.counted or self._reserve)

    def _make_do(self) -> bool:
        """With no reply at the target, the last one short of it stands in."""
        if not self.counted and self._reserve:
            post, reading = self._reserve
            del self.skipped[post.number]
            if reading.value is None:
                self.pending = self._reserve
            else:
                self.counted.append((post, reading.value))
        return not self.pending

    def _bar(self, post: Post) -> Message | None:
        """Why a post cannot count, whatever it says."""
        if self.times.opens and self._clock and self._clock < self.times.opens:
            self._origin = post.number
            return message("anchors.skip_early")
        if post.deleted:
            return message("anchors.skip_deleted")
        if self._is_gm(post):
            return message("anchors.skip_gm")
        if any(self.times) and post.time is None:
            return message("anchors.skip_no_time")
        if self.has_expired:
            return message("anchors.skip_late")
        if post.number in self._rulings:
            return message("anchors.skip_ruled") if self._rulings[post.number] is None else None
        return self._entrants.objection(post)

    def _consider(self, post: Post) -> None:
        ruled = self._rulings.get(post.number)
        reading = self._read(post) if ruled is None else Reading("value", ruled)
        if reading.kind == "none":
            self.skipped[post.number] = post, reading.reason or message("anchors.skip_chatter")
            return
        self._valid += 1
        is_taken = self._is_target(post.number - self._origin if self._counts_chatter else self._valid)
        if is_taken or not self._counts_chatter:
            if reading.value is None:
                self.pending = post, reading
                return
            self._entrants.enter(post)
        if is_taken and reading.value is not None:
            self.counted.append((post, reading.value))
            self._votes[reading.value] += 1
        else:
            self._reserve = post, reading
            self.skipped[post.number] = post, message("anchors.skip_not_target")

    def _is_target(self, place: int) -> bool:
        places = self._anchor.places
        if not places:
            return True
        if self._is_fenced:
            return place in self._places or place > places[-1]
        return place >= places[len(self.counted)]
