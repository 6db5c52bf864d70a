"""The まとめ: a campaign as one page, for readers who come late."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from markupsafe import Markup

from gm_assist.reports.bodies import body_html
from gm_assist.reports.page import render_page
from gm_assist.thread.post import Post

_TEMPLATE = Path(__file__).parent / "templates" / "summary.html"
_NIGHT = timedelta(hours=4)  # a silence of the GM's that ends an evening; longer than a meal and a bath


@dataclass(frozen=True)
class Check:
    """A settled roll. What a roll of its kind lacks is None, and is left out."""

    subject: str
    key: str  # revealed, without #
    trip: str  # without ◆
    hidden: int | None
    reply: int | None
    total: int | None
    rate: int | None
    verdict: str
    success: bool | None = None


@dataclass(frozen=True)
class Entry:
    post: Post
    role: Literal["gm", "counted", "added"]
    turn: int | None = None
    checks: Sequence[Check] = ()


@dataclass(frozen=True)
class SummaryThread:
    title: str
    entries: Sequence[Entry]
    url: str = ""


@dataclass(frozen=True)
class Summary:
    title: str
    threads: Sequence[SummaryThread]
    status: Sequence[str] = ()
    language: str = "ja"


class _Shown(NamedTuple):
    id: str
    entry: Entry
    body: Markup
    opens_thread: SummaryThread | None
    opens_turn: bool


@dataclass
class _Evening:
    start: datetime | None = None
    posts: list[_Shown] = field(default_factory=list)


def summary_page(summary: Summary) -> str:
    entries = [entry for thread in summary.threads for entry in thread.entries]
    return render_page(
        _TEMPLATE,
        summary.language,
        summary=summary,
        evenings=[evening for evening in _evenings(summary.threads) if evening.posts],
        posts=len(entries),
        rolls=sum(len(entry.checks) for entry in entries),
        status=body_html("\n".join(summary.status), "", ()),
        is_web=re.compile("https?://").match,
    )


def _evenings(threads: Sequence[SummaryThread]) -> Iterator[_Evening]:
    """Only the GM opens one, so a reply that comes the next morning stays with its question."""
    evening, last_spoke, turn = _Evening(), None, None
    for count, thread in enumerate(threads, 1):
        prefix, numbers = f"t{count}-", {entry.post.number for entry in thread.entries}
        for place, entry in enumerate(thread.entries):
            if entry.role == "gm" and (time := entry.post.time):
                if last_spoke and time - last_spoke >= _NIGHT:
                    yield evening
                    evening, turn = _Evening(), None
                evening.start, last_spoke = evening.start or time, time
            opens_turn = bool(entry.turn) and entry.turn != turn
            turn = entry.turn or turn
            body = body_html(entry.post.body, prefix, numbers)
            opened = None if place else thread
            evening.posts.append(_Shown(f"{prefix}{entry.post.number}", entry, body, opened, opens_turn))
    yield evening
