"""How the asks of one post count their replies.

`↓2` is the second valid reply. Under `名前 ↓1`, a menu at `↓2` would skip the name as chatter and miss
its own answer, so an ask behind one of another sort counts every post.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import nsmallest

from gm_assist.thread.anchors import Anchor, parse_anchor
from gm_assist.thread.open_table.ask import OwnAsk


def counting_in_turn(asks: Sequence[OwnAsk]) -> Iterator[OwnAsk]:
    anchors = [parse_anchor(ask.anchor) for ask in asks]
    nearest: dict[object, int] = {}
    for ask, anchor in zip(asks, anchors, strict=True):
        if distance := _distance(anchor):
            sort = _sort(ask, anchor)
            nearest[sort] = min(distance, nearest.get(sort, distance))
    leaders = nsmallest(2, nearest.items(), key=lambda each: each[1])  # at most one is of an ask's own sort
    for ask, anchor in zip(asks, anchors, strict=True):
        distance = _distance(anchor)
        if ask.kind == "text":  # any answer in words is valid text
            is_behind = nearest.get(None, distance) < distance
        else:
            is_behind = any(at < distance and sort != _sort(ask, anchor) for sort, at in leaders)
        if is_behind and anchor.source == "body" and not anchor.chatter:
            yield replace(ask, anchor=replace(anchor, chatter="count").text)
        else:
            yield ask


def _sort(ask: OwnAsk, anchor: Anchor) -> object:
    """What a valid reply says. For コンマ and the like, it need say nothing."""
    return (ask.kind, ask.options, ask.bounds) if anchor.source == "body" else None


def _distance(anchor: Anchor) -> int:
    return anchor.places[0] if anchor.places and not anchor.absolute else 0
