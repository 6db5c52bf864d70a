"""The timeline of turns and rolls, the exports, and the choice of replies for the まとめ."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import NamedTuple

from flask import Blueprint, Response, render_template, request, send_file

from gm_assist.campaign import summary
from gm_assist.campaign.exports import FORMATS, export
from gm_assist.campaign.storing.models import Entry
from gm_assist.campaign.storing.store import sign_of
from gm_assist.campaign.view import journal, view
from gm_assist.console.web import Answer, home, typed, whole
from gm_assist.thread.rolls import Result

pages = Blueprint("log", __name__, url_prefix="/c/<name>")
_POSTS_AT_ONCE = 100
_SUMMARY_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox"


class Milestone(NamedTuple):
    turn: int
    rolls: list[Result]
    headline: str
    lines: list[str]
    by_gm: bool


def milestones(entries: Iterable[Entry]) -> Iterator[Milestone]:
    """What happened, without the asks that led to it."""
    for entry in entries:
        lines = [line.strip() for line in entry.lines if line.strip()]
        if lines and entry.kind not in ("begin", "host", "ask"):
            yield Milestone(entry.turn, entry.results, _headline(entry, lines), lines, entry.kind != "settle")


def _headline(entry: Entry, lines: list[str]) -> str:
    """What an ask came to, or the GM's move, without the key."""
    if answer := entry.verdict and entry.verdict.answer:
        value = "、".join(map(str, answer.value)) if isinstance(answer.value, list) else answer.value
        return f"{answer.subject} → {answer.label or value}"
    line = next((line for line in lines if line.startswith(("※", "▼", ">>")) or "《" in line), lines[0])
    return re.sub(r"\s#.*", "", line).lstrip("※▼")


@pages.get("/log")
def timeline(name: str) -> str:
    campaign = home().open(name)
    return render_template("log.html", seen=view(campaign), milestones=milestones(journal(campaign)))


@pages.get(f"/log/<any({', '.join(FORMATS)}):kind>")
def download(name: str, kind: str) -> Response:
    log, form = BytesIO(export(home().open(name), kind)), FORMATS[kind]
    stem = f"{name}-{kind}" if kind in ("status", "scenarios") else name
    return send_file(log, form.mimetype, as_attachment=True, download_name=f"{stem}.{form.suffix}")


@pages.get("/summary/page")
def summary_as_read(name: str) -> Response:
    page = export(home().open(name), "html")
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": _SUMMARY_POLICY})


@pages.get("/summary")
def summary_picks(name: str) -> str:
    with home().open(name).transaction() as tx:
        thread = min(max(request.args.get("thread", tx.thread, type=int), 0), tx.thread)
        posts, counted = tx.store.posts(thread), summary.counted_replies(tx)
        ours, picks = {sign_of(at.post) for at in tx.store.ours()}, tx.sheet.picks
    start = min(max(request.args.get("from", 1, type=int), 1), max(len(posts), 1)) - 1
    rows = []
    for post in posts[start : start + _POSTS_AT_ONCE]:
        role = "gm" if sign_of(post) in ours else "counted" if (thread, post.number) in counted else ""
        rows.append((post, role, picks.get(f"{thread}-{post.number}", bool(role))))
    return render_template(
        "log_summary.html",
        name=name,
        places=tx.progress.places,
        thread=thread,
        rows=rows,
        start=start,
        step=_POSTS_AT_ONCE,
        total=len(posts),
    )


@pages.post("/summary")
def pick(name: str) -> Answer:
    with home().open(name).transaction() as tx:
        summary.pick(tx, whole("thread"), whole("number"), bool(typed("shown")))
    return {}
