"""Keys in the thread that give a trip in the thread."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from gm_assist.audit.by_hand.spellings import KEY_WORD, Place, places, unmarked_spellings
from gm_assist.audit.by_hand.wording import Ask
from gm_assist.thread.post import Post
from gm_assist.thread.trips import HASHERS, Hasher

# Each guess costs a DES, and AA is full of #. A GM may list a whole night's keys in one post.
MOST_KEYS, MOST_KEYS_OF_A_STRANGER = 60, 5
# A key with no mark is sought only just after its ask.
NEAR_POSTS = 6
MOST_GUESSES = 100


class Entry(NamedTuple):
    at: int  # among the posts of all the threads
    thread: int
    post: Post
    ask: Ask | None  # read only from posts with a trip

    @property
    def text(self) -> str:
        """Some GMs reveal a key in the name or the mail field."""
        return f"{self.post.name}\n{self.post.mail}\n{self.post.body}"


class Sighting(NamedTuple):
    entry: Entry
    key: str
    hashers: dict[str, Hasher]  # by family, those that give the trip


class Sightings:
    def __init__(self, entries: Sequence[Entry], family: str | None) -> None:
        self.by_trip: dict[str, list[Sighting]] = defaultdict(list)
        self.places: dict[int, list[tuple[Place, str | None]]] = {}  # by entry, each with the trip it gives
        self._family = family
        self._trips = {entry.post.trip for entry in entries} - {None, "???"}
        self._known: dict[str, tuple[str, dict[str, Hasher]] | None] = {}
        regulars = {entry.post.id for entry in entries if entry.post.trip or entry.post.number == 1}
        for entry in entries if self._trips else ():
            found = places(entry.text, MOST_KEYS if entry.post.id in regulars else MOST_KEYS_OF_A_STRANGER)
            self.places[entry.at] = [(place, self._try(entry, place.spellings)) for place in found]
        self._seek_unmarked(entries)
        for sightings in self.by_trip.values():
            sightings.sort(key=lambda sighting: sighting.entry.at)

    def _seek_unmarked(self, entries: Sequence[Entry]) -> None:
        waiting: dict[str, tuple[Entry, int]] = {}  # by trip: its first ask, and the posts still to search
        asked = set(self.by_trip)
        for entry in entries:
            post = entry.post
            if waiting and (
                post.trip
                or re.search(KEY_WORD, post.body)
                or post.id in {ask.post.id for ask, _ in waiting.values()}
            ):
                for key in islice(dict.fromkeys(unmarked_spellings(entry.text)), MOST_GUESSES):
                    if (found := self._match(key)) and waiting.pop(found[0], None):
                        self._try(entry, [key])
                waiting = {trip: (ask, left - 1) for trip, (ask, left) in waiting.items() if left > 1}
            if (
                post.trip
                and post.trip not in asked
                and entry.ask
                and (entry.ask.points or entry.ask.speaks_of_a_roll)
            ):
                asked.add(post.trip)
                waiting[post.trip] = entry, NEAR_POSTS

    def _try(self, entry: Entry, spellings: Iterable[str]) -> str | None:
        """Note the likeliest spelling that gives a trip, on the named family if any does."""
        best = None
        for key in spellings:
            if found := self._match(key):
                if self._family is None or self._family in found[1]:
                    best = key, *found
                    break
                best = best or (key, *found)
        if best is None:
            return None
        key, trip, hashers = best
        self.by_trip[trip].append(Sighting(entry, key, hashers))
        return trip

    def _match(self, key: str) -> tuple[str, dict[str, Hasher]] | None:
        if key not in self._known:
            fits: dict[str, dict[str, Hasher]] = defaultdict(dict)
            for family in sorted(HASHERS, key=lambda name: name != self._family):
                for hasher in HASHERS[family]:
                    if (trip := hasher.trip(key)) in self._trips:
                        fits[trip].setdefault(family, hasher)
            self._known[key] = next(iter(fits.items()), None)
        return self._known[key]
