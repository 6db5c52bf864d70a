"""Who the GM is. A name proves nothing, so posts are tied together by their IDs and trips."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from gm_assist.audit.by_hand.sightings import Entry, Sightings


class Cast:
    def __init__(self, entries: Sequence[Entry], sightings: Sightings) -> None:
        self._parents: dict[object, object] = {}
        for entry in entries:
            post = entry.post
            if has_id(entry):
                self._join(entry.at, ("id", post.id))
            # Once its key is out, a trip is anyone's: readers post under it to check it.
            seen = sightings.by_trip.get(post.trip or "")
            if post.trip and post.trip != "???" and not (seen and seen[0].entry.at < entry.at):
                self._join(entry.at, ("trip", post.trip))
        asks = [entry for entry in entries if entry.ask and entry.ask.points and entry.ask.speaks_of_a_roll]
        hands = [self._hand(entry.at) for entry in entries if entry.post.number == 1 or entry.at == 0]
        hands += [hand for hand, _ in Counter(self._hand(entry.at) for entry in asks).most_common(1)]
        self._hands = set(hands)
        self._days = {_day(entry) for entry in entries if has_id(entry) and self.is_gm(entry)}
        # IDs change at midnight, and nothing ties a GM with no trip of their own to the day before.
        self._hands |= {
            self._hand(entry.at) for entry in asks if has_id(entry) and not self.is_stranger(entry)
        }

    def is_gm(self, entry: Entry) -> bool:
        return self._hand(entry.at) in self._hands

    def is_stranger(self, entry: Entry) -> bool:
        """The GM is known to have had another ID that day."""
        return has_id(entry) and not self.is_gm(entry) and _day(entry) in self._days

    def same_hand(self, one: Entry, other: Entry) -> bool:
        return self._hand(one.at) == self._hand(other.at)

    def _hand(self, node: object) -> object:
        while (parent := self._parents.get(node, node)) != node:
            self._parents[node] = self._parents.get(parent, parent)  # halves the path
            node = parent
        return node

    def _join(self, one: object, other: object) -> None:
        self._parents[self._hand(one)] = self._hand(other)


def has_id(entry: Entry) -> bool:
    return bool(entry.post.id) and not str(entry.post.id).startswith("???")


def _day(entry: Entry) -> date | None:
    return time.date() if (time := entry.post.time) else None
