"""The play page, and the next action that it offers."""

import time
from importlib import import_module
from itertools import groupby, islice
from zlib import crc32

from flask import Blueprint, current_app, render_template, request, url_for

from gm_assist.campaign import poller
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.doing import actions, decisions
from gm_assist.campaign.sending import outbox
from gm_assist.campaign.view import View, view, view_of
from gm_assist.console.advice import advice
from gm_assist.console.draft import cautions
from gm_assist.console.forecast import Forecasts
from gm_assist.console.log import milestones
from gm_assist.console.queue import coming
from gm_assist.console.sheet import latest_results
from gm_assist.console.tools import VOTES
from gm_assist.console.web import Answer, beside, home, typed, whole
from gm_assist.messages import UserError
from gm_assist.thread.text import fold

pages = Blueprint("play", __name__, url_prefix="/c/<name>")
_LOOKS, _BETWEEN_LOOKS = 8, 0.25  # a pulse is held for two seconds
_RECENT = 8  # rows of the timeline


def _forecasts() -> Forecasts:
    forecasts: Forecasts = current_app.extensions["forecasts"]
    return forecasts


def _pulse(campaign: Campaign) -> tuple[str, float | None]:
    """A stamp that changes with anything on the page but the time of the last poll, and that time."""
    with campaign.transaction() as tx:
        progress, patience = tx.progress, campaign.setup.play.patience * 60
        own = tx.sheet, tx.store.count_pages(), coming(tx)
    overdue = [tx.now - asked.seen_at > patience for asked in progress.asked]
    stored = progress.model_dump_json(include={"serial", "moving", "offered", "intents", "draft", "notice"})
    board = tx.place.last, progress.polling.trouble, progress.polling.offline, progress.pace.run
    stamp = crc32(repr((stored, board, own, overdue, _forecasts().known(campaign.name))).encode())
    return str(stamp), progress.polling.last


@pages.get("")
def page(name: str) -> str:
    campaign = home().open(name)
    stamp, _ = _pulse(campaign)  # before the view, so that a change between the two is fetched again
    with campaign.transaction() as tx:
        seen = view_of(tx)
        beside_the_view = {
            "recent": list(islice(milestones(tx.store.entries()), _RECENT)),
            "last_post": next((at.post for at in tx.store.ours(1)), None),
            "can_read": tx.address.speaks.can_read,
            "advice": advice(tx),
            "cautions": cautions(tx),
            "coming": coming(tx),
            "results": latest_results(tx),
        }
    if seen.game.name == "dungeon" and not seen.outcome:
        _forecasts().request(seen)
    return render_template(
        "play.html",
        seen=seen,
        stamp=stamp,
        chance=_forecasts().known(name),
        votes=VOTES,
        terms=_terms(seen),
        panels=import_module(f"gm_assist.games.{seen.game.name}.console").panels(seen),
        **beside_the_view,
    )


def _terms(seen: View) -> str:
    """A consent page without its echo of our own post, which would bury what the GM is agreeing to."""
    if not (seen.decision and seen.decision.kind == "consent" and seen.draft):
        return ""
    echoed = set(map(fold, seen.draft.parts[0].body.split("\n")))
    runs = groupby(filter(fold, seen.decision.text.split("\n")), lambda line: fold(line) in echoed)
    return "\n".join("…" if ours else "\n".join(lines) for ours, lines in runs)


@pages.get("/pulse")
def pulse(name: str) -> dict[str, object]:
    """Held until something changes. The page needs no timer, which a browser slows in a hidden tab."""
    campaign = home().open(name)
    for _ in range(_LOOKS):
        stamp, last_poll = _pulse(campaign)
        if stamp != request.args.get("stamp"):
            break
        time.sleep(_BETWEEN_LOOKS)
    return {"stamp": stamp, "lastPoll": last_poll}


@pages.post("/decide")
def decide(name: str) -> Answer:
    campaign = home().open(name)
    with beside("option"):
        if "option" in request.form and not typed("option"):
            raise UserError("console.answer_needed")
        decisions.decide(campaign, whole("serial"), typed("option"))
    outbox.deliver(campaign, patient=False)
    return {}


@pages.post("/recap")
def recap(name: str) -> Answer:
    """After a pause the game resumes first, so that the recap and the next ask go out together."""
    campaign, serial = home().open(name), whole("serial")
    if (decision := view(campaign).decision) and decision.kind == "paused":
        decisions.decide(campaign, serial)
        serial = view(campaign).serial
    actions.recap(campaign, serial)
    return {"go": url_for("play.page", name=name)}


@pages.post("/dismiss")
def dismiss(name: str) -> Answer:
    """Any action of the GM's clears the notice, and this one does nothing else."""
    with home().open(name).as_of(whole("serial")):
        return {}


@pages.post("/poll")
def poll(name: str) -> Answer:
    poller.poll(home().open(name), patient=False)
    return {}
