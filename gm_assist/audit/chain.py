"""Which posts are the GM's, and whether they are all there and in order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from gm_assist.audit.copies import Source
from gm_assist.audit.report import Finding, Report, Severity
from gm_assist.messages import Message, UserError, message
from gm_assist.thread.post import Post
from gm_assist.thread.record import VERSION
from gm_assist.thread.record.forms import RECORD_MARK
from gm_assist.thread.record.lines import Opening, PublicKey
from gm_assist.thread.record.signing import FIRST_LINK, Tagged, tagged
from gm_assist.thread.text import fold

_ANY_OPENING = re.compile(r"▼開幕記録([0-9]{1,9})版")  # every later version of the record keeps this


class At(NamedTuple):
    thread: int
    post: Post

    @property
    def place(self) -> tuple[int, int]:
        return self.thread, self.post.number


class Signed(NamedTuple):
    at: At
    claim: Tagged


@dataclass(slots=True)
class Record:
    sources: list[Source]  # in the order of play
    report: Report
    key: str = ""
    posts: list[Signed] = field(default_factory=list)  # by their numbers in the record
    strangers: list[At] = field(default_factory=list)  # posts that look like the record's, and are not signed
    in_order: bool = True

    def find(self, severity: Severity, what: Message, at: At | None) -> None:
        self.report.findings.append(
            Finding(severity, what, at.post.number if at else None, at.thread if at else 0)
        )


def _marked(source: Source) -> list[tuple[Post, Tagged | None]]:
    return [
        (post, tagged(post.body)) for post in source.posts if RECORD_MARK in post.body and not post.deleted
    ]


def is_signed(sources: Sequence[Source]) -> bool:
    """One stray tag in a thread run by hand does not make it ours."""
    marked = [entry for source in sources for entry in _marked(source)]
    tags = sum(claim is not None for _, claim in marked)
    return tags > 1 or any(_ANY_OPENING.search(fold(post.body)) for post, _ in marked)


def _opening_key(claim: Tagged | None) -> str | None:
    match claim and claim.lines[:2]:
        case [Opening(version=version), PublicKey(key=key)] if version == VERSION and claim:
            is_first = (claim.tag.number, claim.tag.previous) == (1, FIRST_LINK)
            return key if is_first and claim.is_signed_by(key) else None
    return None


def read_record(sources: list[Source], opening: int | None) -> Record:
    marked = [_marked(source) for source in sources]
    by_time = sorted(
        (entry for entries in marked for entry in entries), key=lambda e: (e[0].stamp, e[0].number)
    )
    key = _choose_opening(by_time, opening)
    valid = [
        [(post, claim) for post, claim in entries if claim and key and claim.is_signed_by(key)]
        for entries in marked
    ]
    for source, own in zip(sources, valid, strict=True):
        if key and not own and is_signed([source]):
            raise UserError("audit.different_campaigns", title=source.title)
    order = sorted(range(len(sources)), key=lambda index: _sort_key(sources[index], valid[index]))
    ordered = [sources[index] for index in order]
    record = Record(
        ordered, Report([s.title for s in ordered], [s.url for s in ordered], signed=True), key or ""
    )
    signed: list[Signed] = []
    for thread, index in enumerate(order):
        record.report.findings += sources[index].findings(thread)
        numbers = {post.number for post, _ in valid[index]}
        signed += [Signed(At(thread, post), claim) for post, claim in valid[index]]
        record.strangers += [
            At(thread, p) for p, claim in marked[index] if p.number not in numbers and _looks_ours(p, claim)
        ]
    if not key:
        record.find("warning", message("audit.opening_missing"), next(iter(record.strangers), None))
        return record
    _link_up(record, signed)
    _report_strangers(record, picked=opening is not None)
    return record


def _looks_ours(post: Post, claim: Tagged | None) -> bool:
    return claim is not None or bool(re.search("▼(?:署名|開幕|判定[0-9]|出目|採用)", fold(post.body)))


def _choose_opening(by_time: list[tuple[Post, Tagged | None]], number: int | None) -> str | None:
    for post, claim in by_time:
        if number in (None, post.number):
            if key := _opening_key(claim):
                return key
            if (found := _ANY_OPENING.search(fold(post.body))) and int(found[1]) > VERSION:
                raise UserError("audit.newer_record", version=found[1], number=post.number)
    if number is not None:
        raise UserError("audit.not_an_opening", number=number)
    return None


def _sort_key(source: Source, valid: Sequence[tuple[Post, Tagged]]) -> tuple[str, int]:
    """By the time of the GM's first post in it, so that a copied post cannot move a thread."""
    first = valid[0][0] if valid else next((post for post in source.posts if post.time), None)
    return first.stamp if first else "", max((claim.tag.number for _, claim in valid), default=0)


def _link_up(record: Record, signed: list[Signed]) -> None:
    earliest: dict[int, Signed] = {}
    for entry in signed:
        first = earliest.setdefault(number := entry.claim.tag.number, entry)
        if first.claim.link(record.key) != entry.claim.link(record.key):
            record.find("error", message("audit.forked", number=number, other=first.at.post.number), entry.at)
        elif first is not entry:
            record.find("notice", message("audit.copy", other=first.at.post.number), entry.at)
    record.posts = [earliest[number] for number in sorted(earliest)]
    for before, after in pairwise(record.posts):
        if after.claim.tag.number > before.claim.tag.number + 1:
            _report_gap(record, before, after)
        elif after.claim.tag.previous != before.claim.link(record.key):
            record.find("error", message("audit.broken_chain", other=before.at.post.number), after.at)
        if after.at.place < before.at.place:
            # Not an error: with the real post deleted, a reader's copy further down would look the same.
            record.in_order = False
            record.find("warning", message("audit.out_of_order", other=after.at.post.number), before.at)
            record.find("warning", message("audit.out_of_order", other=before.at.post.number), after.at)


def _report_gap(record: Record, before: Signed, after: Signed) -> None:
    first, last = before.claim.tag.number + 1, after.claim.tag.number - 1
    span = str(first) if first == last else f"{first}–{last}"
    record.find("warning", message("audit.missing_post", numbers=span), after.at)
    for at in record.strangers:
        if before.at.place < at.place < after.at.place:
            record.find("warning", message("audit.altered"), at)


def _report_strangers(record: Record, picked: bool) -> None:
    start, told = record.posts[0].at, {(finding.thread, finding.post) for finding in record.report.findings}
    for at in record.strangers:
        if _opening_key(tagged(at.post.body)):
            record.find("notice", message("audit.second_opening", number=at.post.number), at)
        elif at.place < start.place and not picked:
            # The real opening may be the one that is gone, leaving only an impostor's.
            record.find("warning", message("audit.before_opening", number=start.post.number), at)
        elif at.place not in told:
            record.find("notice", message("audit.impostor"), at)
