"""The audit and the simulation. Each gives a self-contained page, shown in a frame and offered as a file."""

import re
import secrets
from io import BytesIO
from typing import Any

from flask import Blueprint, Response, abort, current_app, render_template, request, send_file

from gm_assist.boards.address import parse_address
from gm_assist.boards.sources import parse_thread
from gm_assist.campaign.view import view
from gm_assist.console.choosing import OF_CAMPAIGN, chosen_scenario, scenario_field, titles
from gm_assist.console.web import Answer, beside, home, language, shown, typed, uploads, whole
from gm_assist.messages import UserError
from gm_assist.thread.post import Thread
from gm_assist.thread.text import fold
from gm_assist.thread.trips import FAMILIES

pages = Blueprint("reports", __name__)
RUNS = (1000, 10_000)
_KEPT = 8
_MOST_THREADS = 50
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'; frame-ancestors 'self'"


def _present(kind: str, html: str) -> Answer:
    kept, token = current_app.extensions["reports"], f"{kind}-{secrets.token_hex(8)}"
    kept[token] = html
    for old in list(kept)[:-_KEPT]:
        kept.pop(old, None)
    return shown("report.html", token=token)


@pages.get("/reports/<token>")
def report(token: str) -> Response:
    html = current_app.extensions["reports"].get(token) or abort(404)
    name = f"{token.partition('-')[0]}.html"
    response = send_file(BytesIO(html.encode(errors="replace")), "text/html", "save" in request.args, name)
    response.headers["Content-Security-Policy"] = _POLICY
    return response


@pages.get("/audit")
def audit_form() -> str:
    name = request.args.get("campaign")
    urls = [place.url for place in view(home().open(name)).places] if name else []
    return render_template("audit.html", urls=urls, campaign=name, names=home().names(), families=FAMILIES)


@pages.post("/audit")
def run_audit() -> Answer:
    from gm_assist.audit import audit
    from gm_assist.audit.page import report_page

    opening = fold(typed("opening")).removeprefix(">>")
    with beside("opening"):
        if not re.fullmatch("[0-9]{0,6}", opening):
            raise UserError("console.not_a_post_number")
    with beside("urls"):
        if len(typed("urls").split()) > _MOST_THREADS:
            raise UserError("console.too_many_threads", most=_MOST_THREADS)
        addresses = [parse_address(url) for url in typed("urls").split()]
        threads = [Thread(update.title, update.posts) for update in map(home().client().fetch, addresses)]
    with beside("files"):
        threads += [_saved_thread(name, data) for name, data in uploads("files")]
    urls = [address.url for address in addresses] + [None] * (len(threads) - len(addresses))
    scenarios = _scenarios_as_signed() if typed("scenario") else []
    with beside("urls" if addresses or not threads else "files", not_an_opening="opening"):
        if not threads:
            raise UserError("console.thread_needed")
        family = typed("family") if typed("family") in FAMILIES else None
        found = audit(threads, urls, scenarios, family, int(opening) if opening else None)
    return _present("audit", report_page(found, language()))


def _saved_thread(name: str, data: bytes) -> Thread:
    try:
        return parse_thread(data)
    except UserError as error:
        raise UserError("boards.in_file", source=name, problem=error.message) from None


def _scenarios_as_signed() -> list[dict[str, Any]]:
    """Without a campaign's settings, which the audit takes from the thread."""
    if typed("scenario").startswith(OF_CAMPAIGN):
        with home().open(typed("scenario").removeprefix(OF_CAMPAIGN)).transaction() as tx:
            return tx.store.scenarios()
    return [chosen_scenario()[0]]


@pages.get("/simulate")
def simulation_form() -> str:
    campaign = request.args.get("campaign")
    return render_template(
        "simulate.html",
        titles=titles("dungeon", "satasupe"),
        campaign=campaign,
        names=home().names(),
        runs=RUNS,
    )


@pages.post("/simulate")
def run_simulation() -> Answer:
    from gm_assist.simulate import report_html

    with beside(scenario_field()):
        runs = max(1, min(whole("runs"), RUNS[-1]))
        return _present("simulation", report_html(*chosen_scenario(), runs, 0, language()))
