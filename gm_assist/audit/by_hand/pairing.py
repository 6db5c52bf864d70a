"""Which trips are rolls, and which key was given for each."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gm_assist.audit.by_hand.cast import Cast, has_id
from gm_assist.audit.by_hand.sightings import Entry, Sighting, Sightings
from gm_assist.audit.by_hand.spellings import ANSWER_WORD, KEY_WORD, Place
from gm_assist.audit.by_hand.wording import read_told
from gm_assist.thread.post import Post
from gm_assist.thread.replies.body import LINK

# A name field keeps its key until it is changed, so a roll's trip may stand on a few posts.
MOST_ASKS = 2
MOST_POSTS = 3


@dataclass(slots=True)
class Pair:
    ask: Entry
    reveal: Sighting | None = None  # with no hashers, if its key does not give the trip
    first_seen: Entry | None = None  # where the key first stands, which may be too early
    asked_again: bool = False


def pair_up(entries: Sequence[Entry], sightings: Sightings, cast: Cast) -> list[Pair]:
    uses: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.post.trip and entry.post.trip != "???":
            uses[entry.post.trip].append(entry)
    gm_trips = [entry for entry in entries if entry.post.trip and cast.is_gm(entry)]
    pairs: list[Pair] = []
    for trip, posts in uses.items():
        if seen := sightings.by_trip.get(trip):
            pairs += _revealed(posts, seen, cast)
        elif _is_one_off(posts, gm_trips, cast):
            pairs.append(Pair(posts[0]))
    pairs.sort(key=lambda pair: pair.ask.at)
    _add_false_keys(pairs, entries, sightings, cast)
    return pairs


def _revealed(posts: list[Entry], seen: list[Sighting], cast: Cast) -> Iterator[Pair]:
    reveal = _reveal(posts[0], seen, cast)
    before = [entry for entry in posts if not reveal or entry.at < reveal.entry.at]
    asks = [entry for entry in before if entry.ask and entry.ask.points]
    if len(asks) > MOST_ASKS or (len(before) > MOST_POSTS and (not asks or before[0].post.number == 1)):
        return  # somebody's own trip, whose key got out
    ask = next(filter(_asks_for_a_roll, asks), (asks or before)[0])
    if _asks_for_a_roll(ask) or (reveal and (asks or not cast.is_stranger(ask))):
        yield Pair(ask, reveal or seen[-1], seen[0].entry, len(asks) > 1)
    for again in posts[len(before) :]:
        if _asks_for_a_roll(again) and cast.is_gm(again) and (reveal := _reveal(again, seen, cast)):
            yield Pair(again, reveal, seen[0].entry)


def _reveal(ask: Entry, seen: list[Sighting], cast: Cast) -> Sighting | None:
    """The GM's own, unless only a reader gave the key."""
    later = range(bisect_left(seen, ask.at + 1, key=lambda sighting: sighting.entry.at), len(seen))
    by_gm = (seen[at] for at in later if cast.is_gm(seen[at].entry) or cast.same_hand(ask, seen[at].entry))
    return next(by_gm, seen[later[0]] if later else None)


def _asks_for_a_roll(entry: Entry) -> bool:
    return bool(entry.ask and entry.ask.points and entry.ask.speaks_of_a_roll)


def _is_one_off(posts: list[Entry], gm_trips: list[Entry], cast: Cast) -> bool:
    """Whether a trip whose key never appears was a roll's, and not somebody's own."""
    first, ask = posts[0], posts[0].ask
    if ask is None:
        return False
    if first.post.number == 1:  # an opening post speaks of rolls in its rules
        return len(posts) == 1 and ask.anchor is not None and ask.rate is not None
    if len(posts) == 1:
        return _asks_for_a_roll(first) or (cast.is_gm(first) and (ask.points or ask.speaks_of_a_roll))
    start = bisect_left(gm_trips, first.at, key=lambda entry: entry.at)
    is_unbroken = gm_trips[start : start + len(posts)] == posts and len(gm_trips) > len(posts)
    asks_once = _asks_for_a_roll(first) and sum(map(_asks_for_a_roll, posts)) == 1
    return is_unbroken and asks_once and ask.rate is not None and len(posts) <= MOST_POSTS


def _add_false_keys(pairs: list[Pair], entries: Sequence[Entry], sightings: Sightings, cast: Cast) -> None:
    """Give each roll that has no key the one that the GM offered for it, which does not give its trip."""
    trips = {pair.ask.post.trip for pair in pairs}
    by_ask = {pair.ask.at: pair for pair in pairs}
    keyless: dict[tuple[int, int], Pair] = {}
    latest = None
    for entry in entries:
        found = sightings.places.get(entry.at, [])
        if keyless and found and latest and _may_be_the_askers(entry, latest.ask, cast):
            told = read_told(entry.post)
            is_reveal = bool(told.sums or told.success is not None or re.search(KEY_WORD, entry.post.body))
            offered = {
                place.key: place
                for place, trip in found
                if trip not in trips and _is_offered(place, entry.post, is_reveal)
            }
            is_list = len(offered) + len({trip for _, trip in found} & trips) > 1
            for place in offered.values():
                if pair := _meant(place, entry, keyless, latest, is_list):
                    pair.reveal = Sighting(entry, place.key, {})
                    del keyless[pair.ask.thread, pair.ask.post.number]
        if pair := by_ask.get(entry.at):
            latest = pair
            if pair.reveal is None:
                keyless[entry.thread, entry.post.number] = pair


def _is_offered(place: Place, post: Post, is_reveal: bool) -> bool:
    """As a key, and not as an example, an episode's number, a colour or part of a drawing."""
    key, line = place.key, place.line.strip()
    if re.search("例|たとえば|色|第.{1,3}[話章]", line.replace(key, "")):
        return False
    if not place.is_marked and not (key.isascii() and len(key) > 5 and not key.isdecimal()):
        return False
    is_named = bool(re.search(f"(?:{KEY_WORD}|{ANSWER_WORD}).{{0,4}}[#＃♯]{re.escape(key)}", line))
    is_alone = line.lstrip("#＃♯") == key
    if key.isdecimal():
        return is_named or (is_alone and len(key) > 1 and (is_reveal or line == post.body.strip()))
    if not re.search(r"\d", key):
        return is_named
    return len(key) > 3 and (
        is_named or is_alone or is_reveal or bool(re.search(f"{ANSWER_WORD}|でした|公開", line))
    )


def _may_be_the_askers(entry: Entry, ask: Entry, cast: Cast) -> bool:
    """On a board without IDs there may be only the name to go by, and grading knows how little that is."""
    has_their_name = not has_id(entry) and entry.post.name == ask.post.name
    return cast.is_gm(entry) or cast.same_hand(entry, ask) or has_their_name


def _meant(
    place: Place, entry: Entry, keyless: dict[tuple[int, int], Pair], latest: Pair, is_list: bool
) -> Pair | None:
    for link in LINK.finditer(place.line):
        if len(link[1]) < 6 and (linked := keyless.get((entry.thread, int(link[1])))):
            return linked
    if len(keyless) == 1 and is_list and (latest.reveal is None or latest.reveal.entry is entry):
        return next(iter(keyless.values()))
    return latest if latest.reveal is None and not is_list else None
