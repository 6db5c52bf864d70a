"""The draft's editor: saving it, acting on what was understood in it, and approving it."""

import re
from typing import NamedTuple

from flask import Blueprint, request

from gm_assist.boards.limits import alterations
from gm_assist.campaign.campaign import StaleError
from gm_assist.campaign.doing import queue, writing
from gm_assist.campaign.sending import outbox
from gm_assist.campaign.transaction import Transaction
from gm_assist.console.queue import pace
from gm_assist.console.web import Answer, beside, home, typed, whole
from gm_assist.messages import Message
from gm_assist.thread.open_table import unroll
from gm_assist.thread.pictures import eaten_spaces

pages = Blueprint("draft", __name__, url_prefix="/c/<name>")
_CALL = re.compile("[{｛]([^{}｛｝:：\\n]{1,40})[}｝]")


class Cautions(NamedTuple):
    """What the editor marks besides the draft's remarks. Lines count from 1."""

    rolled: list[int]
    eaten: list[tuple[int, int, int]]  # line, start and stop
    altered: list[Message]  # in other ways than by eaten spaces
    called_for: list[str]  # names in braces that are no counter's


def cautions(tx: Transaction) -> Cautions:
    text, written = tx.draft.text, set(tx.draft.written)
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line not in written]
    return Cautions(
        [number for number, line in lines if unroll(line, 1) != line],
        [(line + 1, start, stop) for line, start, stop in eaten_spaces(text)],
        alterations(text.replace(" ", "").replace("\t", ""), tx.address.protocol),
        [name for name in dict.fromkeys(_CALL.findall(text)) if name not in tx.sheet.counters],
    )


def _page() -> int | None:
    return whole("page") if typed("page") else None


@pages.post("/draft")
def save(name: str) -> Answer:
    """A run pauses first: its approval was not for half-typed words."""
    campaign = home().open(name)
    with campaign.transaction() as tx:
        queue.pause_run(tx, True)
    with beside("text"):
        writing.edit(campaign, request.form["text"], request.form["base"], _page())
    return {}


@pages.post("/approve")
def approve(name: str) -> Answer:
    """`text` is what the editor showed. It has just been saved, and may have met a change on the way."""
    campaign, serial = home().open(name), whole("serial")
    with campaign.as_of(serial) as tx:
        shown = queue.typed(request.form["text"])
        if (shown if shown.strip() else "", _page()) != (tx.draft.text, tx.draft.page):
            raise StaleError("editing.changed")
    outbox.approve(campaign, serial, manual=bool(typed("manual")), run=pace() if typed("run") else None)
    outbox.deliver(campaign, patient=False)
    return {}


@pages.post("/draft/correct")
def correct(name: str) -> Answer:
    """A key names the ask's own words, so it holds whatever else has changed."""
    with home().open(name).transaction() as tx:
        writing.correct(tx, request.form["key"], typed("reading"))
    return {}


@pages.post("/draft/roll")
def roll(name: str) -> Answer:
    with home().open(name).transaction() as tx:
        writing.roll_dice(tx)
    return {}


@pages.post("/draft/roll-again")
def roll_again(name: str) -> Answer:
    """`was` is the line as the GM saw it: another may have taken its number."""
    with home().open(name).transaction() as tx:
        line = whole("line")
        if tx.draft.text.split("\n")[line - 1 : line] != [request.form["was"]]:
            raise StaleError("campaign.stale")
        writing.roll_again(tx, line)
    return {}


@pages.post("/draft/spaces")
def keep_spaces(name: str) -> Answer:
    with home().open(name).transaction() as tx:
        writing.keep_spaces(tx)
    return {}
