"""What an anchor comes to, given the posts so far."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from fractions import Fraction
from types import MappingProxyType
from typing import Literal, TypeAlias

from gm_assist.messages import Message, message
from gm_assist.rules.play import PlayRules
from gm_assist.thread.anchors.anchor import ARITHMETIC, VOTES, Anchor
from gm_assist.thread.anchors.gathering import Gathering
from gm_assist.thread.anchors.sources import read_source
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Reading, Value

Entry: TypeAlias = tuple[Post, Value]
Draw: TypeAlias = Callable[[Sequence[Post]], int]


@dataclass(frozen=True, slots=True)
class Resolution:
    state: Literal["settled", "waiting", "ambiguous", "pick", "runoff", "draw"]
    value: Value | None = None
    counted: list[Entry] = field(default_factory=list)  # the replies that decide, or those so far
    skipped: list[tuple[Post, Message]] = field(default_factory=list)
    pending: tuple[Post, Reading] | None = None  # the ambiguous reply that holds the anchor
    tally: list[tuple[Value, int]] = field(default_factory=list)  # of a vote, most votes first
    tied: list[Value] = field(default_factory=list)
    winner: Post | None = None  # the one reply whose value was taken; a vote or a sum has none
    expired: bool = False  # still waiting, with the deadline past: no later reply can count


def resolve(
    anchor: Anchor,
    rules: PlayRules,
    ask: Post,
    posts: Sequence[Post],
    read: Callable[[Post], Reading],
    *,
    bounds: tuple[int, int] = (1, 100),
    is_gm: Callable[[Post], bool] = lambda post: False,
    vet: Callable[[Post, Reading], Reading] = lambda post, reading: reading,
    rulings: Mapping[int, Value | None] = MappingProxyType({}),
    closed: bool = False,
    picked: int | None = None,
    last_winner: str | None = None,
    now: datetime | None = None,
    draw: Draw | None = None,
) -> Resolution:
    """`posts` follow the ask, in order. `closed` ends the wait with them; `now` is the board's clock."""

    def reading(post: Post) -> Reading:
        if anchor.rule.endswith("_comma") and not post.fraction:
            return Reading("none", reason=message("anchors.skip_no_comma"))
        return vet(post, read(post) if anchor.source == "body" else read_source(anchor, post, bounds))

    gathering = Gathering(anchor, rules, ask, reading, is_gm, rulings, last_winner)
    is_over = gathering.run(posts, now, closed, picked if anchor.rule == "pick" else None)
    counted = gathering.counted
    so_far = Resolution(
        "ambiguous" if gathering.pending else "waiting",
        counted=counted,
        skipped=list(gathering.skipped.values()),
        pending=gathering.pending,
        tally=Counter(value for _, value in counted).most_common() if anchor.rule in VOTES else [],
    )
    if not is_over:
        return replace(so_far, expired=gathering.has_expired)
    if anchor.rule in VOTES:
        result = _vote(so_far, anchor.tie or rules.tie, draw)
    elif anchor.rule in ARITHMETIC:
        result = _calculate(so_far, anchor, bounds)
    else:
        result = _select(so_far, anchor, gathering.times.closes, picked, draw)
    last = result.counted[-1][0].number
    return replace(result, skipped=[(post, why) for post, why in result.skipped if post.number < last])


def _vote(so_far: Resolution, tie: str, draw: Draw | None) -> Resolution:
    leaders = [value for value, votes in so_far.tally if votes == so_far.tally[0][1]]  # as first named
    if len(leaders) == 1:
        return replace(so_far, state="settled", value=leaders[0])
    tied = replace(so_far, tied=leaders)
    last_vote = {value: post for post, value in so_far.counted}
    if tie == "runoff":
        return replace(tied, state="runoff")
    if tie == "earliest":
        return replace(tied, state="settled", value=leaders[0])
    if tie == "first":
        return replace(tied, state="settled", value=min(leaders, key=lambda value: last_vote[value].number))
    if draw is None:
        return replace(tied, state="draw")
    return replace(tied, state="settled", value=leaders[draw([last_vote[value] for value in leaders])])


def _calculate(so_far: Resolution, anchor: Anchor, bounds: tuple[int, int]) -> Resolution:
    numbers = [int(value) for _, value in so_far.counted]
    if anchor.rule in ("max", "min"):
        best = max(numbers) if anchor.rule == "max" else min(numbers)
        return _won_by(so_far, so_far.counted[numbers.index(best)])
    if anchor.rule == "median":
        numbers = sorted(numbers)[(len(numbers) - 1) // 2 : len(numbers) // 2 + 1]
    value = sum(numbers)
    if anchor.rule == "sum_last_two":
        value = value % 100 or (100 if bounds[0] else 0)
    elif anchor.rule != "sum":
        mean = Fraction(value, len(numbers)) + (Fraction(1, 2) if anchor.rounding == "half_up" else 0)
        value = math.ceil(mean) if anchor.rounding == "up" else math.floor(mean)
    return replace(so_far, state="settled", value=value)


def _select(
    so_far: Resolution, anchor: Anchor, aim: datetime | None, picked: int | None, draw: Draw | None
) -> Resolution:
    counted = so_far.counted
    match anchor.rule:
        case "all":
            return replace(so_far, state="settled")
        case "pick" if counted[-1][0].number != picked:
            return replace(so_far, state="pick")
        case "pick":
            return _won_alone(so_far, counted[-1], message("anchors.skip_not_picked"))
        case "nearest" if aim:
            nearest = min(counted, key=lambda entry: abs((entry[0].time or aim) - aim))
            return _won_alone(so_far, nearest, message("anchors.skip_not_nearest"))
        case "lottery" if draw is None:
            return replace(so_far, state="draw")
        case "lottery" if draw:
            return _won_by(so_far, counted[draw([post for post, _ in counted])])
        case "highest_comma" | "lowest_comma":
            sign = -1 if anchor.rule == "highest_comma" else 1
            return _won_by(so_far, min(counted, key=lambda entry: sign * (int(entry[0].fraction[:2]) or 100)))
    return _won_by(so_far, counted[0])


def _won_by(so_far: Resolution, entry: Entry) -> Resolution:
    return replace(so_far, state="settled", value=entry[1], winner=entry[0])


def _won_alone(so_far: Resolution, entry: Entry, why_not: Message) -> Resolution:
    losers = [(post, why_not) for post, _ in so_far.counted if post is not entry[0]]
    skipped = sorted(so_far.skipped + losers, key=lambda skip: skip[0].number)
    return _won_by(replace(so_far, counted=[entry], skipped=skipped), entry)
