"""Posts in, findings out. The audit never sees a store."""

from collections.abc import Mapping, Sequence
from typing import Any

from gm_assist.audit.report import Report
from gm_assist.thread.post import Thread


def audit(
    threads: Sequence[Thread],
    urls: Sequence[str | None] = (),
    scenarios: Sequence[Mapping[str, Any]] = (),
    family: str | None = None,
    opening: int | None = None,
) -> Report:
    """`opening` picks one of several opening posts, by its number."""
    from gm_assist.audit.copies import merge_copies
    from gm_assist.audit.finding import find_campaign, has_record
    from gm_assist.audit.walk import Walk

    sources = merge_copies(threads, urls)
    if not has_record(sources):
        from gm_assist.audit.by_hand import audit_by_hand

        sources.sort(key=lambda source: next((post.stamp for post in source.posts if post.time), ""))
        report = audit_by_hand([Thread(source.title, source.posts) for source in sources], family)
        report.urls = [source.url for source in sources]
        report.findings += [
            finding for index, source in enumerate(sources) for finding in source.findings(index)
        ]
        return report
    campaign = find_campaign(sources, opening, family)
    if campaign.ledger.posts:
        Walk(campaign, scenarios, family).run()
    campaign.report.findings.sort(key=lambda finding: (finding.thread, finding.post or 0))
    return campaign.report
