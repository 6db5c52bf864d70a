"""The Flask application: its guards, its errors and what every template may use."""

import logging
import mimetypes
import traceback
from importlib import import_module

from flask import Flask, Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException, SecurityError

from gm_assist.boards.bounds import MOST_BYTES
from gm_assist.campaign.campaign import StaleError
from gm_assist.campaign.home import Home
from gm_assist.console import (
    backups,
    draft,
    editor,
    lobby,
    log,
    play,
    preflight,
    queue,
    reports,
    revising,
    settings,
    setup,
    sheet,
    shelf,
    tools,
    wording,
)
from gm_assist.console.forecast import Forecasts
from gm_assist.console.lobby import Host, host
from gm_assist.console.web import FieldError, language, say, t
from gm_assist.games import GAMES
from gm_assist.messages import UserError

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_LONGEST_FIELD = 8 * 2**20  # bytes; a whole thread, pasted


def create_app(home: Home, served_by: Host | None = None) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise
    mimetypes.add_type("text/css", ".css")
    app = Flask(__name__)
    app.config.update(
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
        MAX_CONTENT_LENGTH=MOST_BYTES,
        MAX_FORM_MEMORY_SIZE=_LONGEST_FIELD,
    )
    app.extensions.update(home=home, host=served_by or Host(), forecasts=Forecasts(), reports={})
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(t=t, say=say, language=language, host=host)
    of_the_home = lobby, setup, settings, preflight, backups, wording, shelf, editor, reports
    of_a_campaign = play, draft, tools, sheet, queue, log, revising
    games = [import_module(f"gm_assist.games.{name}.console") for name in GAMES]
    for module in (*of_the_home, *of_a_campaign, *games):
        app.register_blueprint(module.pages)
    app.before_request(_refuse_other_sites)
    app.after_request(_harden)
    app.register_error_handler(Exception, _explain)
    return app


def _refuse_other_sites() -> None:
    """Browsers say where a request comes from. Another port of this machine is another site too."""
    own = request.host_url.rstrip("/")
    ours = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
    if request.method not in ("GET", "HEAD") and not (ours and (request.origin or own) == own):
        abort(403)


def _harden(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    response.headers.setdefault("Cache-Control", "no-store")  # a page may hold the draft's key
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    return response


def _explain(error: Exception) -> ResponseReturnValue:
    if isinstance(error, SecurityError):
        return Response("This console answers only at 127.0.0.1.", 400, mimetype="text/plain")
    if isinstance(error, UserError):
        text, status = say(error.message), 409 if isinstance(error, StaleError) else 422
        if error.message.key == "campaign.missing":  # whose own advice is for the command line
            text, status = t("console.no_such_campaign", **error.message.values), 404
    elif isinstance(error, HTTPException):
        status = error.code or 400
        text = t(f"console.error_{status if status in (403, 404, 413) else 400}")
    else:
        # Without the exception's own words, which may quote a draft and its key.
        frames = "".join(traceback.format_tb(error.__traceback__))
        logging.getLogger(__name__).error("%s in %s\n%s", type(error).__name__, request.endpoint, frames)
        text, status = t("console.error_500"), 500
    if request.method == "POST":
        return {"error": text, "field": error.field if isinstance(error, FieldError) else None}, status
    return render_template("error.html", text=text), status
