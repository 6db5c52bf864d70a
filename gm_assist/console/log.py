"""The timeline of turns and rolls, and the log's exports."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import NamedTuple

from flask import Blueprint, Response, render_template, send_file

from gm_assist.campaign.exports import FORMATS, export
from gm_assist.campaign.storing.models import Entry
from gm_assist.campaign.view import journal, view
from gm_assist.console.web import home
from gm_assist.thread.rolls import Result

pages = Blueprint("log", __name__, url_prefix="/c/<name>")


class Milestone(NamedTuple):
    turn: int
    rolls: list[Result]
    headline: str
    lines: list[str]
    by_gm: bool


def milestones(entries: Iterable[Entry]) -> Iterator[Milestone]:
    """What happened, without the asks that led to it."""
    for entry in entries:
        lines = [line.lstrip() for line in entry.lines if is_fixed(line)]
        if lines and entry.kind not in ("begin", "host", "ask"):
            yield Milestone(entry.turn, entry.results, _headline(entry, lines), lines, entry.kind != "settle")


def _headline(entry: Entry, lines: list[str]) -> str:
    """The one reply that was taken, or what came of a closed anchor, or the GM's move without its number."""
    moves = [line for line in lines if line.startswith("▼")]
    taken = [line for line in moves if line.startswith("▼採用")]
    closes = entry.kind in ("settle", "cancel", "void")
    line = taken[0] if len(taken) == 1 else lines[-1] if closes else (moves or lines)[0]
    return re.sub(r"^GMの決定\d+（(.*?)）(?=【)", r"\1", line[1:].partition("（レス")[0])


@pages.get("/log")
def timeline(name: str) -> str:
    campaign = home().open(name)
    return render_template("log.html", seen=view(campaign), milestones=milestones(journal(campaign)))


@pages.get(f"/log/<any({', '.join(FORMATS)}):kind>")
def download(name: str, kind: str) -> Response:
    log, form = BytesIO(export(home().open(name), kind)), FORMATS[kind]
    return send_file(log, form.mimetype, as_attachment=True, download_name=f"{name}.{form.suffix}")
