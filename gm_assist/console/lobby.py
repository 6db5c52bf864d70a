"""The list of campaigns, and the choice of language."""

from flask import Blueprint, Response, jsonify, render_template

from gm_assist.campaign.view import View, view
from gm_assist.console.web import LANGUAGE_COOKIE, home, typed
from gm_assist.messages import Message, UserError

pages = Blueprint("lobby", __name__)
_REMEMBERED = 400 * 86400  # seconds; the longest that browsers keep a cookie


@pages.get("/")
def campaigns() -> str:
    views: list[View] = []
    unreadable: dict[str, Message] = {}
    for name in home().names():
        try:
            views.append(view(home().open(name)))
        except UserError as error:
            unreadable[name] = error.message
    views.sort(key=lambda seen: seen.phase == "finished")
    return render_template("lobby.html", views=views, unreadable=unreadable)


@pages.post("/language")
def set_language() -> Response:
    response = jsonify(reload=True)
    response.set_cookie(LANGUAGE_COOKIE, typed("language")[:2], _REMEMBERED, httponly=True, samesite="Lax")
    return response
