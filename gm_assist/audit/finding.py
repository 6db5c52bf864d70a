"""Finding a campaign in its threads: the opening, the order of the threads, and the posts of each record."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gm_assist.audit.copies import Source
from gm_assist.audit.report import Finding, Report
from gm_assist.messages import Message, UserError, message
from gm_assist.thread.moves import Begin
from gm_assist.thread.post import Post
from gm_assist.thread.record.editions import LATEST, RECORDS, version_opened
from gm_assist.thread.record.ledger import At, GamePost, Ledger, Severity
from gm_assist.thread.text import unlinked

_SIGNPOST = re.compile(r"次スレ.*ttps?://", re.DOTALL)
_TOLD = ("altered", "copy", "forked", "same_key", "too_late")  # findings that already explain a stranger


@dataclass(slots=True)
class Campaign:
    sources: list[Source]  # in the order of play
    ledger: Ledger
    report: Report

    def find(self, severity: Severity, what: Message, at: At | None) -> None:
        finding = Finding(severity, what, at.post.number if at else None, at.thread if at else 0)
        if finding not in self.report.findings[-20:]:
            self.report.findings.append(finding)

    def blame(self, what: Message, post: GamePost) -> None:
        """Anyone can edit a saved file, so only what is proved to be the GM's is held against them."""
        self.find("warning" if post.doubted else "error", what, post.at)


def _looks_ours(post: Post) -> bool:
    return not post.deleted and any(record.looks_ours(post) for record in RECORDS.values())


def has_record(sources: Sequence[Source]) -> bool:
    """One stray key or tag in a thread run by hand does not make it ours."""
    posts = [post for source in sources for post in source.posts]
    return any(map(version_opened, posts)) or sum(map(_looks_ours, posts)) > 1


def _opening_key(post: Post) -> str | None:
    record = RECORDS.get(version_opened(post) or 0)
    return record.opening_key(post) if record else None


def find_campaign(sources: list[Source], number: int | None, family: str | None) -> Campaign:
    """`number` picks one of several opening posts."""
    sources = sorted(sources, key=_start)
    report = Report([source.title for source in sources], [source.url for source in sources], signed=True)
    campaign = Campaign(sources, Ledger([source.posts for source in sources], ""), report)
    for thread, source in enumerate(sources):
        report.findings += source.findings(thread)
    marked = [at for at in campaign.ledger.everything() if _looks_ours(at.post) or version_opened(at.post)]
    openings = [(at, _opening_key(at.post)) for at in marked if version_opened(at.post)]
    if (key := _choose(openings, number)) is None:
        campaign.find("warning", message("audit.opening_missing"), next(iter(marked), None))
        return campaign
    campaign.ledger.public_key = key
    _read_records(campaign, [at for at, signer in openings if signer == key], family)
    ours = {post.at.thread for post in campaign.ledger.posts}
    for at, signer in openings:
        if signer not in (key, None) and at.thread not in ours:
            raise UserError("audit.different_campaigns", title=sources[at.thread].title)
    _check_tail(campaign)
    _report_strangers(campaign, marked, picked=number is not None)
    return campaign


def _start(source: Source) -> tuple[str, bool]:
    """By the time of the first post that may be the GM's. Of two that start together, the opening's first."""
    dated = [post for post in source.posts if post.time]
    first = next((post for post in dated if _looks_ours(post)), dated[0] if dated else None)
    return (first.stamp, not version_opened(first)) if first else ("", True)


def _choose(openings: list[tuple[At, str | None]], number: int | None) -> str | None:
    for at, key in openings:
        if number in (None, at.post.number):
            if key:
                return key
            if (version := version_opened(at.post) or 0) > LATEST:
                raise UserError("audit.newer_record", version=version, number=at.post.number)
    if number is not None:
        raise UserError("audit.not_an_opening", number=number)
    return None


def _read_records(campaign: Campaign, openings: list[At], family: str | None) -> None:
    """A campaign may have moved from one record to the next, each with an opening under the same key."""
    ledger = campaign.ledger
    for version, record in RECORDS.items():
        if (opening := next((at for at in openings if version_opened(at.post) == version), None)) is None:
            continue
        before, link = len(ledger.posts), ledger.link
        # What looked like the earlier record's altered next post is this record's own.
        ledger.findings = [
            f for f in ledger.findings if f[1].key != "audit.altered" or f[2].place < opening.place
        ]
        record.read(ledger, opening, family)
        first = ledger.posts[before]
        if next((item.follows for item in first.items if isinstance(item, Begin)), "") != link:
            first.after_gap = True
            ledger.find("warning", message("audit.earlier_record"), first.at)
    for severity, what, at in ledger.findings:
        campaign.find(severity, what, at)


def _check_tail(campaign: Campaign) -> None:
    """A record that simply stops is a live game, unless something shows that there was more of it."""
    ledger = campaign.ledger
    last = max((post.at for post in ledger.posts), key=lambda at: at.place)
    before = last.post.number
    for post in () if ledger.ended else ledger.threads[last.thread]:
        if post.number <= last.post.number:
            continue
        if post.deleted or post.number > before + 1:
            campaign.find("warning", message("audit.hole_at_end"), At(last.thread, post))
        elif ledger.may_be_gm(post) and _SIGNPOST.search(post.body):
            campaign.find("warning", message("audit.thread_missing"), At(last.thread, post))
        before = post.number


def _report_strangers(campaign: Campaign, marked: list[At], picked: bool) -> None:
    ledger = campaign.ledger
    start, originals = ledger.posts[0].at, {unlinked(post.at.post.body): post.at for post in ledger.posts}
    told = {(f.thread, f.post) for f in campaign.report.findings if f.code in _TOLD}
    told |= {post.at.place for post in (*ledger.posts, *ledger.withdrawn)}
    for at in (at for at in marked if at.place not in told):
        if original := originals.get(unlinked(at.post.body)):
            campaign.find("notice", message("audit.copy", other=original.post.number), at)
        elif _opening_key(at.post):
            campaign.find("notice", message("audit.second_opening", number=at.post.number), at)
        elif at.place < start.place and not picked and at.post.id != start.post.id:
            # The real opening may be the one that is gone, leaving only an impostor's.
            campaign.find("warning", message("audit.before_opening", number=start.post.number), at)
        else:
            campaign.find("notice", message("audit.impostor"), at)
