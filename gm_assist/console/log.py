"""The timeline of turns and rolls, and the log's exports."""

from io import BytesIO
from typing import NamedTuple

from flask import Blueprint, Response, render_template, send_file

from gm_assist.campaign.export import FORMATS, export
from gm_assist.campaign.models import Entry
from gm_assist.campaign.view import journal, view
from gm_assist.console.web import home
from gm_assist.thread.record.forms import is_fixed
from gm_assist.thread.telling import Result

pages = Blueprint("log", __name__, url_prefix="/c/<name>")


class Milestone(NamedTuple):
    turn: int
    rolls: list[Result]
    headline: str
    lines: list[str]
    by_gm: bool


def milestones(entries: list[Entry]) -> list[Milestone]:
    """What happened, without the asks that led to it."""
    found = []
    for entry in entries:
        lines = [line.lstrip() for line in entry.lines if is_fixed(line)]
        if lines and entry.kind not in ("begin", "host", "ask"):
            headline = _headline(entry, lines)[1:].partition("（レス")[0]
            found.append(Milestone(entry.turn, entry.results, headline, lines, entry.kind != "settle"))
    return found


def _headline(entry: Entry, lines: list[str]) -> str:
    """A closed anchor starts with its key and replies, and ends with what came of them."""
    return lines[-1] if entry.kind in ("settle", "cancel", "void") else lines[0]


@pages.get("/log")
def timeline(name: str) -> str:
    campaign = home().open(name)
    return render_template("log.html", seen=view(campaign), milestones=milestones(journal(campaign)))


@pages.get(f"/log/<any({', '.join(FORMATS)}):kind>")
def download(name: str, kind: str) -> Response:
    log, form = BytesIO(export(home().open(name), kind)), FORMATS[kind]
    return send_file(log, form.mimetype, as_attachment=True, download_name=f"{name}.{form.suffix}")
