"""The GM's name, trip, pace and limits, saved in the settings file that is in effect."""

import re
import unicodedata
from typing import Any

from flask import Blueprint, render_template, request
from pydantic import BaseModel, ValidationError

from gm_assist.campaign.config import Gm, save_config
from gm_assist.console.web import Answer, FieldError, home, shown, typed
from gm_assist.messages import message
from gm_assist.scenarios.problems import located
from gm_assist.thread.trips import trip

pages = Blueprint("settings", __name__, url_prefix="/settings")
_PACE = ("post_interval", "poll_interval", "idle_interval")
_LIMITS = ("body", "lines", "line_width", "posts")
_SECONDS = re.compile(r"([0-9]{1,6}(?:\.[0-9]{1,3})?)\s*(?:秒|s)?")


def _seconds(name: str) -> float:
    if not (found := _SECONDS.fullmatch(unicodedata.normalize("NFKC", typed(name)))):
        raise FieldError(name, message("settings.want_seconds"))
    return float(found[1]) if "." in found[1] else int(found[1])


def _limits() -> dict[str, int]:
    """Those that are left empty are the board's own."""
    given = {name: unicodedata.normalize("NFKC", text) for name in _LIMITS if (text := typed(name))}
    for name, text in given.items():
        if not re.fullmatch("[1-9][0-9]{1,8}", text.replace(",", "")):
            raise FieldError(name, message("settings.want_limit"))
    return {name: int(text.replace(",", "")) for name, text in given.items()}


def _key() -> str:
    """Spaces are part of a key. The name field's own # is not, in either width."""
    key = request.form.get("trip_key", "")
    return f"#{key[1:]}" if key.startswith("＃") else key


def _trips(gm: Gm) -> dict[str, str]:
    return {family: trip(gm.own_key, family) for family in ("shitaraba", "5ch")} if gm.own_key else {}


def _checked(old: BaseModel, values: dict[str, Any]) -> Any:
    try:
        return type(old).model_validate(old.model_dump(exclude_unset=True) | values)
    except ValidationError as error:
        (field, *_), problem = located(error, type(old))[0][0]
        is_signed = field == "name" and set(values["name"]) & set("#＃")
        raise FieldError(str(field), message("settings.key_in_name") if is_signed else problem) from None


@pages.get("")
def page() -> str:
    config = home().config
    pace = {name: getattr(config.board, name) for name in _PACE}
    limits = dict.fromkeys(_LIMITS, "") | config.board.limits
    return render_template(
        "settings.html", config_now=config, pace=pace, limits=limits, trips=_trips(config.gm), path=_path()
    )


def _path() -> str:
    return str(home().config_path.absolute())


@pages.post("")
def save() -> Answer:
    gm = {"name": typed("name"), "trip_key": _key(), "mail": typed("mail"), "split": bool(typed("split"))}
    board = {name: _seconds(name) for name in _PACE} | {"limits": _limits()}
    old = home().config
    new = old.model_copy(update={"gm": _checked(old.gm, gm), "board": _checked(old.board, board)})
    home().folder()
    save_config(home().config_path, {"gm": gm, "board": board})
    home().config = new
    return shown("settings_saved.html", gm=new.gm, trips=_trips(new.gm), saved=True)
