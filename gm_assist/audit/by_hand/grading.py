"""From pairs of trips and keys to a report."""

import re
from collections.abc import Sequence

from gm_assist.audit.by_hand.cast import Cast
from gm_assist.audit.by_hand.pairing import Pair, pair_up
from gm_assist.audit.by_hand.sightings import Entry, Sighting, Sightings
from gm_assist.audit.by_hand.sums import Evidence, redo_sum
from gm_assist.audit.by_hand.wording import Customs, Told, read_ask, read_told
from gm_assist.audit.report import AuditedRoll, Finding, Report, Severity
from gm_assist.messages import Message, message
from gm_assist.thread.post import Thread
from gm_assist.thread.trips import FAMILIES, HASHERS
from gm_assist.thread.weak_keys import examine

# Every known board hashes these as they stand, so a key of them cannot have been changed on its way.
_STABLE_KEY = re.compile(r"[0-9A-Za-z０-９Ａ-Ｚａ-ｚぁ-んァ-ヶー一-龥ｦ-ﾟ_.:/@!?*-]+")


def audit_by_hand(threads: Sequence[Thread], family: str | None) -> Report:
    """`threads` are in the order of play. With no `family`, a key may fit any one family of boards."""
    posts = [(number, post) for number, thread in enumerate(threads) for post in thread.posts]
    entries = [
        Entry(at, number, post, read_ask(post) if post.trip else None)
        for at, (number, post) in enumerate(posts)
    ]
    return _Grader(entries, family, Report([thread.title for thread in threads])).run()


class _Grader:
    def __init__(self, entries: list[Entry], family: str | None, report: Report) -> None:
        self._entries, self._family, self._report = entries, family, report
        self._sightings = Sightings(entries, family)
        self._cast = Cast(entries, self._sightings)
        self._pairs = pair_up(entries, self._sightings, self._cast)
        self._asks = {pair.ask.at for pair in self._pairs}
        self._keys: dict[int, list[str]] = {}  # by the entry that reveals them
        for reveal in (pair.reveal for pair in self._pairs if pair.reveal):
            self._keys.setdefault(reveal.entry.at, []).append(reveal.key)
        self._families: dict[int, set[str]] = {}  # by thread, those that fit every key so far

    def run(self) -> Report:
        customs, read = Customs(), 0
        for number, pair in enumerate(self._pairs, 1):
            for entry in filter(self._cast.is_gm, self._entries[read : pair.ask.at + 1]):
                customs = customs.after(entry.post)
            read = pair.ask.at + 1
            self._report.rolls.append(self._grade(number, pair, customs))
        if not self._keys:
            self._report.findings.append(Finding("warning", message("by_hand.no_rolls")))
        else:
            self._report.findings.append(Finding("notice", message("by_hand.run_by_hand")))
        for thread, families in self._families.items():
            if self._family is None and len(families) < len(FAMILIES):
                fitting = message("by_hand.families", families=", ".join(sorted(families)))
                self._report.findings.append(Finding("notice", fitting, None, thread))
        return self._report

    def _grade(self, number: int, pair: Pair, customs: Customs) -> AuditedRoll:
        ask, reveal = pair.ask, pair.reveal
        roll = AuditedRoll(number, ask.post.number, "unrevealed", ask.thread, trip=ask.post.trip)
        roll.rate = ask.ask.rate if ask.ask else None
        if reveal is None:
            is_open = pair is self._pairs[-1] and not self._has_moved_on(ask)
            severity: Severity = "notice" if is_open else "warning"
            self._note(pair, severity, message("by_hand.open" if is_open else "by_hand.unrevealed"), ask)
            return roll
        roll.key, roll.revealed_at, roll.revealed_in = (
            reveal.key,
            reveal.entry.post.number,
            reveal.entry.thread,
        )
        if not reveal.hashers or (self._family and self._family not in reveal.hashers):
            roll.grade = "mismatch"
            self._note(pair, *self._mismatch(pair, reveal), reveal.entry)
            return roll
        examined = examine(reveal.key, reveal.hashers[self._fitting(pair, reveal)], customs.end)
        roll.counted, roll.twin, roll.replied_in = examined.counted, examined.twin, ask.thread
        roll.hidden = examined.readings[0] if len(examined.readings) == 1 else None
        for severity, finding in redo_sum(roll, self._evidence(pair, reveal, examined.readings, customs)):
            self._note(pair, severity, finding, reveal.entry)
        weaknesses = [*examined.warnings, *self._leak(pair, roll)]
        roll.grade = "weak" if weaknesses else "trip_only"
        for weakness in weaknesses:
            self._note(pair, "warning", weakness, ask)
        return roll

    def _note(self, pair: Pair, severity: Severity, finding: Message, entry: Entry) -> None:
        """Anyone can post a bad roll. It fails the audit only if both its posts are the GM's."""
        if severity == "error" and (self._cast.is_stranger(pair.ask) or not self._is_askers(pair, entry)):
            severity, finding = "warning", message("by_hand.maybe_not_the_gm", finding=finding)
        self._report.findings.append(Finding(severity, finding, entry.post.number, entry.thread))

    def _is_askers(self, pair: Pair, entry: Entry) -> bool:
        return self._cast.is_gm(entry) or self._cast.same_hand(pair.ask, entry)

    def _has_moved_on(self, ask: Entry) -> bool:
        later = (entry for entry in self._entries[ask.at + 1 :] if self._cast.is_gm(entry))
        tellings = (read_told(entry.post) for entry in later)
        return any(count >= 2 or told.sums or told.success is not None for count, told in enumerate(tellings))

    def _mismatch(self, pair: Pair, reveal: Sighting) -> tuple[Severity, Message]:
        if reveal.hashers:
            families = ", ".join(reveal.hashers)
            return "warning", message(
                "by_hand.other_family", key=reveal.key, family=self._family, families=families
            )
        shown = pair.ask.post.trip or ""
        trips = [hasher.trip(reveal.key) for hashers in HASHERS.values() for hasher in hashers]
        gives = next((trip for trip in trips if len(trip) == len(shown)), trips[0])
        values = {"key": reveal.key, "gives": gives, "shown": shown, "asked_at": pair.ask.post.number}
        if _STABLE_KEY.fullmatch(reveal.key) and len(shown) in (10, 12):
            return "error", message("by_hand.mismatch", **values)
        return "warning", message("by_hand.maybe_mismatch", **values)

    def _fitting(self, pair: Pair, reveal: Sighting) -> str:
        """The family to judge a key by. One board cannot be of two."""
        so_far = self._families.get(pair.ask.thread, {self._family} if self._family else set(FAMILIES))
        if fitting := [family for family in reveal.hashers if family in so_far]:
            self._families[pair.ask.thread] = set(fitting)
        else:
            self._note(pair, "warning", message("by_hand.mixed_families"), reveal.entry)
        return (fitting or list(reveal.hashers))[0]

    def _leak(self, pair: Pair, roll: AuditedRoll) -> list[Message]:
        seen = pair.first_seen
        if seen and (
            seen.at <= pair.ask.at or (seen.thread == roll.thread and seen.post.number <= (roll.reply or 0))
        ):
            return [message("by_hand.known_early", seen=seen.post.number)]
        return []

    def _evidence(
        self, pair: Pair, reveal: Sighting, readings: tuple[int, ...], customs: Customs
    ) -> Evidence:
        ask = pair.ask
        between = [
            entry for entry in self._entries[ask.at + 1 : reveal.entry.at] if entry.thread == ask.thread
        ]
        by_gm = frozenset(entry.post.number for entry in between if self._is_askers(pair, entry))
        asked = ask.ask or read_ask(ask.post)
        asked = asked._replace(is_plain=asked.is_plain and not pair.asked_again)
        told = self._told(reveal, readings)
        return Evidence(ask.post, asked, [entry.post for entry in between], by_gm, readings, told, customs)

    def _told(self, reveal: Sighting, readings: tuple[int, ...]) -> Told:
        """From the reveal, or the GM's next post. In a list of keys, only a key's own line is about it."""
        post = reveal.entry.post
        is_list = len(self._keys[reveal.entry.at]) > 1
        body = "\n".join(line for line in post.body.split("\n") if not is_list or reveal.key in line)
        number = f"{readings[0]} " if len(readings) == 1 else "key "
        body = body if reveal.key.isdecimal() else body.replace(reveal.key, number)
        told = read_told(post._replace(body=body))
        if told.success is None and not is_list and reveal.entry.at not in self._asks:
            following = self._entries[reveal.entry.at + 1 : reveal.entry.at + 6]
            if (sequel := next(filter(self._cast.is_gm, following), None)) and sequel.at not in self._keys:
                more = read_told(sequel.post)
                return Told(
                    told.sums or more.sums, more.success, told.is_plain and more.is_plain and bool(more.sums)
                )
        return told
