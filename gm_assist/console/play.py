"""The play page, and the next action that it offers."""

import time
from importlib import import_module
from itertools import groupby, islice
from zlib import crc32

from flask import Blueprint, current_app, render_template, request, url_for

from gm_assist.campaign import poller
from gm_assist.campaign.campaign import Campaign, StaleError
from gm_assist.campaign.doing import actions, decisions
from gm_assist.campaign.sending import outbox
from gm_assist.campaign.view import View, view
from gm_assist.console.forecast import Forecasts
from gm_assist.console.log import milestones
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
    with campaign.desk() as desk:
        progress, patience = desk.progress, campaign.setup.play.patience * 60
    overdue = progress.asked and desk.now - progress.asked.seen_at > patience
    signs = progress.revision, progress.places[-1].last, progress.moving, progress.trouble, progress.notice
    states = [part.state for part in progress.parts]
    stamp = crc32(repr((signs, states, overdue, _forecasts().known(campaign.name))).encode())
    return str(stamp), progress.last_poll


@pages.get("")
def page(name: str) -> str:
    campaign = home().open(name)
    stamp, _ = _pulse(campaign)  # before the view, so that a change between the two is fetched again
    seen = view(campaign)
    if seen.game.name == "dungeon" and not seen.outcome:
        _forecasts().request(seen)
    with campaign.desk() as desk:
        recent = list(islice(milestones(desk.store.entries("published")), _RECENT))
        landed = desk.store.ours(desk.progress.posted)
    return render_template(
        "play.html",
        seen=seen,
        stamp=stamp,
        chance=_forecasts().known(name),
        recent=recent,
        last_post=landed[0].post if landed else None,
        votes=VOTES,
        terms=_terms(seen),
        panels=import_module(f"gm_assist.games.{seen.game.name}.console").panels(seen),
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


def _save_stories(campaign: Campaign) -> None:
    stories = {
        key.removeprefix("story."): text for key, text in request.form.items() if key.startswith("story.")
    }
    if stories:
        with beside("story"):
            actions.write_stories(campaign, stories)


@pages.post("/stories")
def stories(name: str) -> Answer:
    _save_stories(home().open(name))
    return {}


@pages.post("/approve")
def approve(name: str) -> Answer:
    campaign, revision = home().open(name), whole("revision")
    if (seen := view(campaign)).revision != revision:
        raise StaleError("campaign.stale")
    _save_stories(campaign)
    if view(campaign).moving != seen.moving:  # the story has grown past what the thread can take
        raise StaleError("campaign.stale")
    outbox.approve(campaign, revision, manual=bool(typed("manual")))
    outbox.deliver(campaign, patient=False)
    return {}


@pages.post("/decide")
def decide(name: str) -> Answer:
    campaign = home().open(name)
    with beside("option"):
        if "option" in request.form and not typed("option"):
            raise UserError("console.answer_needed")
        decisions.decide(campaign, whole("revision"), typed("option"))
    outbox.deliver(campaign, patient=False)
    return {}


@pages.post("/recap")
def recap(name: str) -> Answer:
    """After a pause the game resumes first, so that the recap and the next ask go out together."""
    campaign, revision = home().open(name), whole("revision")
    if (decision := view(campaign).decision) and decision.kind == "paused":
        decisions.decide(campaign, revision)
        revision = view(campaign).revision
    actions.recap(campaign, revision)
    return {"go": url_for("play.page", name=name)}


@pages.post("/poll")
def poll(name: str) -> Answer:
    poller.poll(home().open(name), patient=False)
    return {}
