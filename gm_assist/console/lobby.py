"""The list of campaigns, the choice of language, the way into a rehearsal and the way out."""

from collections.abc import Callable
from dataclasses import dataclass

from flask import Blueprint, Response, abort, current_app, jsonify, redirect, render_template
from flask.typing import ResponseReturnValue

from gm_assist.campaign.view import View, view
from gm_assist.console.web import LANGUAGE_COOKIE, Answer, home, shown, typed
from gm_assist.messages import Message, UserError

pages = Blueprint("lobby", __name__)
REHEARSALS = ("free", "tutorial")
_REMEMBERED = 400 * 86400  # seconds; the longest that browsers keep a cookie


@dataclass(frozen=True, slots=True)
class Host:
    """What the program that serves the console can do for it."""

    quit: Callable[[], None] | None = None
    rehearse: Callable[[str], str] | None = None  # starts one of a scenario, and gives its page's address
    real_console: str = ""  # in a rehearsal, the address of the console that started it


def host() -> Host:
    found: Host = current_app.extensions["host"]
    return found


def _campaigns() -> tuple[list[View], dict[str, Message]]:
    """Those that open, and why each other does not."""
    views, unreadable = [], {}
    for name in home().names():
        try:
            views.append(view(home().open(name)))
        except UserError as error:
            unreadable[name] = error.message
    return sorted(views, key=lambda seen: seen.phase == "finished"), unreadable


@pages.get("/")
def campaigns() -> ResponseReturnValue:
    if host().real_console:
        return redirect(host().real_console)
    views, unreadable = _campaigns()
    gm = home().config.gm
    return render_template("lobby.html", views=views, unreadable=unreadable, gm=gm, rehearsals=REHEARSALS)


@pages.post("/language")
def set_language() -> Response:
    response = jsonify(reload=True)
    response.set_cookie(LANGUAGE_COOKIE, typed("language")[:2], _REMEMBERED, httponly=True, samesite="Lax")
    return response


@pages.post("/rehearse")
def rehearse() -> Answer:
    start = host().rehearse or abort(404)
    return {"go": start(typed("scenario")) if typed("scenario") in REHEARSALS else abort(400)}


@pages.get("/quit")
def leaving() -> str:
    return render_template("quit.html", views=[s for s in _campaigns()[0] if s.phase in ("sent", "waiting")])


@pages.post("/quit")
def leave() -> Answer:
    (host().quit or abort(404))()
    return {"go": f"{host().real_console}/?rehearsed"} if host().real_console else shown("quit_done.html")
