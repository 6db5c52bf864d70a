"""Which posts are the GM's in record 2, and whether they are all there, in order and as they were signed.

Game post n is the earliest post under the trip of key n, or of its side key, that is not later than that
key's reveal. The posts after the last revealed key cannot be told by their trips yet. They are taken on
their ID, and doubted until a checkpoint covers them.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from gm_assist.messages import message
from gm_assist.thread import moves
from gm_assist.thread.post import Post
from gm_assist.thread.record.ledger import At, GamePost, Ledger
from gm_assist.thread.record.signatures import is_signed
from gm_assist.thread.record.v2.grammar import Checkpoint, Item, Skipped, read_post
from gm_assist.thread.record.v2.keys import key_before, side_key
from gm_assist.thread.record.v2.signing import EVERY, checkpoint_digest, signed_form, with_post
from gm_assist.thread.record.v2.writing import spell_note
from gm_assist.thread.rolls import KEY
from gm_assist.thread.text import fold
from gm_assist.thread.trips import FAMILIES, possible_trips

_FARTHEST = 2000  # keys from one reveal to the next, which allows for a thread that is not given
_MOST_HASHES = 1_000_000  # spent on keys that lead nowhere
_NEAR, _FEW = 100, 8  # once those are spent: how far a key is followed, and how many keys of a post
_OURS = re.compile(r"#(?:[0-9]{2}[A-Za-z]{16}[0-9]{2})[A-Za-z]{4}|※(?:終幕の)?署名[0-9]|▼開幕記録2版")


def items_of(at: At) -> list[Item]:
    return [found.item for found in read_post(at.post.body, at.thread)]


def opening_key(post: Post) -> str | None:
    items = items_of(At(0, post))
    begin = next((item for item in items if isinstance(item, moves.Begin)), None)
    return begin.public_key if begin and _is_covered(begin.public_key, with_post("", items), items) else None


def looks_ours(post: Post) -> bool:
    return any(sign in post.body for sign in "#※▼") and bool(_OURS.search(fold(post.body)))


def _place(at: At) -> tuple[int, int]:
    return at.place


def _forms(at: At) -> list[str]:
    return [signed_form(item) for item in items_of(at) if not isinstance(item, Checkpoint)]


def _checkpoint(items: list[Item]) -> Checkpoint | None:
    return next((item for item in items if isinstance(item, Checkpoint)), None)


def _is_covered(public_key: str, covered: str, items: list[Item]) -> bool:
    mark = _checkpoint(items)
    return mark is not None and is_signed(
        checkpoint_digest(public_key, covered, mark.counter, mark.final), mark.signature, public_key
    )


def skipped_in(items: list[Item]) -> int:
    return sum(item.count for item in items if isinstance(item, Skipped))


def read(ledger: Ledger, opening: At, family: str | None) -> None:
    """An opening that went out under a wrong trip is withdrawn by the same one, with its key skipped."""
    signed = (at for at in ledger.everything() if "開幕" in at.post.body and opening_key(at.post))
    same = [at for at in signed if _begin_in(at) == _begin_in(opening)]
    _Chain(ledger, max(same, key=lambda at: skipped_in(items_of(at))), family).read()


def _begin_in(opening: At) -> moves.Begin:
    return next(item for item in items_of(opening) if isinstance(item, moves.Begin))


class _Chain:
    def __init__(self, ledger: Ledger, opening: At, family: str | None) -> None:
        self.ledger, self.opening = ledger, opening
        begin = _begin_in(opening)
        self.family = family or (begin.family if begin.family in FAMILIES else FAMILIES[0])
        self.posts = ledger.everything()
        self.items = cache(items_of)
        self.keys = [begin.first_key]
        self.shown_at: dict[str, At] = {}  # where each key could first be seen
        self.trips: dict[str | None, str] = {}  # the key of each
        self.late: dict[int, list[At]] = {}  # under a key's trip once anyone could have used it
        self.seconds: dict[int, list[At]] = {}  # under a key's trip while it was secret, after the first

    def read(self) -> None:
        self._gather_keys()
        numbered = self._by_trip()
        first = skipped_in(self.items(self.opening)) + 1
        if first < len(self.keys) and numbered.get(first) != self.opening:
            trip = self.opening.post.trip or "-"
            self.ledger.find("warning", message("audit.not_its_trip", trip=trip), self.opening)
        numbered[first] = self.opening
        sure = len(self.keys) - 1
        self._add_tail(numbered)
        self._lay_out({number: (at, self.items(at)) for number, at in sorted(numbered.items())}, sure)

    def _gather_keys(self) -> None:
        known, budget = {self.keys[0]}, _MOST_HASHES
        for at in self.posts:
            post = at.post
            shown = KEY.findall(fold(f"{post.name}|{post.mail}|{post.body}"))
            for key in shown if budget > 0 else shown[:_FEW]:
                if self.shown_at.setdefault(key, at) is not at or key in known:
                    continue
                path = [key]
                while path[-1] != self.keys[-1] and len(path) <= (_FARTHEST if budget > 0 else _NEAR):
                    path.append(key_before(self.ledger.public_key, path[-1]))
                if path[-1] != self.keys[-1]:
                    budget -= len(path)
                    continue
                for earlier in reversed(path[:-1]):
                    self.keys.append(earlier)
                    known.add(earlier)
                    self.shown_at.setdefault(earlier, at)

    def _pair(self, number: int) -> tuple[str, str]:
        return self.keys[number], side_key(self.ledger.public_key, self.keys[number])

    def _by_trip(self) -> dict[int, At]:
        under: dict[str | None, list[At]] = {}
        for at in self.posts:
            under.setdefault(at.post.trip, []).append(at)
        numbered = {}
        for number in range(1, len(self.keys)):
            public, in_time = self.shown_at[self.keys[number]], list[At]()
            for key in self._pair(number):
                self.shown_at[key] = limit = min(public, self.shown_at.get(key, public), key=_place)
                for trip in possible_trips(key, self.family):
                    self.trips[trip] = key
                    for at in under.get(trip, ()):
                        (in_time if at.place <= limit.place else self.late.setdefault(number, [])).append(at)
            if in_time:
                numbered[number], *self.seconds[number] = sorted(in_time, key=_place)
        return numbered

    def _add_tail(self, numbered: dict[int, At]) -> None:
        last = numbered[max(numbered)]
        revealer = self.shown_at.get(self.keys[-1], last) if len(self.keys) > 1 else last
        hosts = (
            item.trip for at in numbered.values() for item in self.items(at) if isinstance(item, moves.Host)
        )
        used = {None, self.ledger.gm_trip(), *hosts, *self.trips, *(at.post.trip for at in numbered.values())}
        number = max(*numbered, len(self.keys) - 1)
        self.revealer = revealer
        for at in self.posts:
            same_person = at is revealer or at.post.id in (last.post.id, revealer.post.id)
            if (
                at.place > last.place
                and same_person
                and at.post.trip not in used
                and (items := self.items(at))
            ):
                used |= {at.post.trip, *(item.trip for item in items if isinstance(item, moves.Host))}
                # Which keys a skip passed over cannot be seen yet, but it names the posts that it withdraws.
                reasons = " ".join(item.reason for item in items if isinstance(item, Skipped))
                redone = numbered[number].post.number if number in numbered else None
                is_counted = redone is None or str(redone) in re.findall("[0-9]+", reasons)
                number += 1 + max(0, skipped_in(items) - is_counted)
                numbered[number] = at

    def _lay_out(self, numbered: dict[int, tuple[At, list[Item]]], sure: int) -> None:
        ledger, skipped = self.ledger, set[int]()
        for number, (at, items) in reversed(numbered.items()):
            if at == self.opening:  # only another opening withdraws it
                skipped.discard(number)
            if number not in skipped and (count := skipped_in(items)):
                skipped.update(range(number - count, number))
                self._report_skip(numbered, number, count)
        counted = {number: entry for number, entry in numbered.items() if number not in skipped}
        posts: list[tuple[GamePost, list[Item]]] = []
        before = 0
        for number, (at, items) in counted.items():
            post = GamePost(at, [item for item in items if not isinstance(item, Skipped | Checkpoint)])
            if number <= sure:
                key = self.trips.get(at.post.trip)
                post.keys = self._pair(number) if key is None else (key,)
                post.exposed = self.shown_at[post.keys[0]]
                self._report_seconds(at, self.seconds.get(number, ()))
            is_known = at == self.opening or (at == self.revealer and not self._may_follow_a_gap(posts, at))
            post.doubted = number > sure and not is_known
            if posts and (missing := [n for n in range(before + 1, number) if n not in skipped]):
                post.after_gap = True
                self._report_gap(posts[-1][0].at, at, missing)
            posts.append((post, items))
            before = number
        for (earlier, _), (later, _) in pairwise(posts):
            ledger.check_order(earlier.at, later.at)
        ledger.posts += [post for post, _ in posts]
        self._check_checkpoints(posts)
        self._check_rest(posts[-1][0].at, {at.place for at, _ in numbered.values()})

    def _may_follow_a_gap(self, posts: list[tuple[GamePost, list[Item]]], at: At) -> bool:
        """Past the last revealed key, only a hole in the thread hints at a deleted game post."""
        last_sure = next((post.at for post, _ in reversed(posts) if post.keys), self.opening)
        return any(self._holes(last_sure, at))

    def _report_seconds(self, first: At, seconds: Iterable[At]) -> None:
        """A fork is no error, since a trip in a saved file proves nothing."""
        for at in seconds:
            if _forms(at) == _forms(first):
                self.ledger.find("notice", message("audit.copy", other=first.post.number), at)
            elif _forms(at):
                self.ledger.find("warning", message("audit.same_key", other=first.post.number), at)

    def _report_gap(self, before: At, after: At, missing: list[int]) -> None:
        between = (at for at in self.posts if before.place < at.place < after.place and self.items(at))
        self.ledger.report_gap(before, after, missing[0], missing[-1], between)
        for at in (at for number in missing for at in self.late.get(number, ())):
            self.ledger.find("warning", message("audit.too_late"), at)

    def _report_skip(self, numbered: dict[int, tuple[At, list[Item]]], number: int, count: int) -> None:
        """A skip withdraws a spoiled post. It must not take a roll that was played out with it."""
        at, items = numbered[number]
        line = next(spell_note(item) for item in items if isinstance(item, Skipped))
        self.ledger.find("notice", message("audit.override", line=line[1:]), at)
        gone = [n for n in range(number - count, number) if n in numbered]
        trips = {numbered[n][0].post.trip for n in gone}
        for earlier, held in (numbered[n] for n in gone):
            asks: list[moves.Item] = [item for item in held if isinstance(item, moves.Ask)]
            self.ledger.withdrawn.append(GamePost(earlier, asks, (self.trips.get(earlier.post.trip, ""),)))
            for item in held:
                if isinstance(item, moves.Settle) and trips & set(possible_trips(item.key, self.family)):
                    self.ledger.find("error", message("audit.skipped_roll", number=earlier.post.number), at)
        start = max((numbered[n][0] for n in numbered if n < number - count), key=_place, default=at)
        if len(gone) < count and any(self._holes(start, at)):
            self.ledger.find("warning", message("audit.hole_at_skip"), at)

    def _holes(self, start: At, end: At) -> Iterator[bool]:
        for thread in range(start.thread, end.thread + 1):
            for before, post in pairwise(self.ledger.threads[thread]):
                if start.place < (thread, post.number) <= end.place:
                    yield post.deleted or post.number > before.number + 1

    def _check_checkpoints(self, posts: list[tuple[GamePost, list[Item]]]) -> None:
        covered, span = "", list[GamePost]()
        for post, items in posts:
            covered = with_post(covered, items)
            span.append(post)
            if not (mark := _checkpoint(items)):
                if len(span) == EVERY:
                    self.ledger.find("warning", message("audit.checkpoint_missing"), post.at)
                continue
            holds = _is_covered(self.ledger.public_key, covered, items)
            holds &= not mark.key or mark.key in (post.keys or ())
            for each in span:
                each.doubted = not holds
            if not holds and not any(each.after_gap for each in span):
                for each in span:
                    self.ledger.find(
                        "warning", message("audit.not_as_signed", number=post.at.post.number), each.at
                    )
            self.ledger.ended = holds and mark.final
            covered, span = mark.signature, []
        if span:
            self.ledger.find("notice", message("audit.not_yet_signed", count=len(span)), span[0].at)

    def _check_rest(self, last: At, ours: set[tuple[int, int]]) -> None:
        """A post after the last game post may be the GM's next, altered or under a wrong trip."""
        for at in () if self.ledger.ended else self.posts:
            if at.place > last.place and at.place not in ours and looks_ours(at.post):
                is_news = any(self.shown_at.get(key) is at for key in KEY.findall(fold(at.post.body)))
                if at is self.revealer or (
                    self.ledger.may_be_gm(at.post) and (is_news or "署名" in at.post.body)
                ):
                    self.ledger.find("warning", message("audit.altered"), at)
