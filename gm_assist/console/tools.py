"""What the GM may do unasked, from the play page."""

from collections.abc import Callable

from flask import Blueprint, request

from gm_assist.campaign.doing import actions, anchoring, one_offs, writing
from gm_assist.campaign.reading import pasting
from gm_assist.campaign.view import view
from gm_assist.console.web import Answer, beside, home, shown, typed, whole
from gm_assist.messages import UserError
from gm_assist.thread.anchors import explain, parse_anchor
from gm_assist.thread.text import one_line

pages = Blueprint("tools", __name__, url_prefix="/c/<name>")
VOTES = ("↓1～5で多数決", "↓1～3で多数決", "3票先取", "5分間で多数決", "↓1")
_PLAIN = {
    "discard": writing.discard,
    "put-back": writing.put_back,
    "pause": actions.pause,
    "withdraw": actions.withdraw,
    "stay": actions.stay,
    "upgrade": actions.upgrade,
}


@pages.post(f"/<any({', '.join(map(repr, _PLAIN))}):action>")
def plain(name: str, action: str) -> Answer:
    _PLAIN[action](home().open(name), whole("serial"))
    return {}


def _ask() -> int:
    """The open ask that a form is about, or 0 for the latest."""
    return whole("ask") if typed("ask") else 0


_ABOUT_AN_ASK: dict[str, Callable[..., None]] = {
    "nudge": anchoring.nudge,
    "close": anchoring.close_anchor,
    "reanchor": anchoring.set_anchor,
    "cancel": anchoring.cancel,
}


@pages.post(f"/<any({', '.join(_ABOUT_AN_ASK)}):action>")
def about_an_ask(name: str, action: str) -> Answer:
    _ABOUT_AN_ASK[action](home().open(name), whole("serial"), ask=_ask())
    return {}


@pages.post("/work")
def remove_work(name: str) -> Answer:
    actions.remove_intent(home().open(name), whole("serial"), whole("intent"), bool(typed("take_up")))
    return {}


def _override(name: str, field: str, value: str, before_result: bool = False) -> Answer:
    with beside("reason"):
        reason = one_line(typed("reason"))
    with beside("value", no_such_field="field"):
        actions.override(home().open(name), whole("serial"), field, value, reason, before_result)
    return {}


@pages.post("/override")
def override(name: str) -> Answer:
    return _override(name, typed("field"), typed("value"), bool(typed("before_result")))


@pages.post("/modifier")
def modifier(name: str) -> Answer:
    with beside("label"):
        if not one_line(typed("label"), 30) or set(typed("label")) & set("【】"):
            raise UserError("dungeon.bad_writing", most=30)
    return _override(name, f"{typed('field')}:{typed('label')}", typed("value"))


@pages.post("/one-off")
def one_off(name: str) -> Answer:
    campaign, sort = home().open(name), typed("sort")
    with beside("subject"):
        subject = one_line(typed("subject"), 60)
    with beside("detail"):
        one_offs.one_off(campaign, whole("serial"), sort, subject, typed("detail"))
    if typed("anchor") in VOTES:
        anchoring.set_anchor(campaign, view(campaign).serial, typed("anchor"))
    return {}


@pages.post("/undo")
def undo(name: str) -> Answer:
    with beside("reason"):
        actions.undo(home().open(name), whole("serial"), typed("reason"))
    return {}


@pages.post("/rule")
def rule(name: str) -> Answer:
    value = None if typed("void") else typed("value")
    with beside("value"):
        anchoring.rule(home().open(name), whole("serial"), whole("number"), value, _ask())
    return {}


@pages.post("/anchor")
def anchor(name: str) -> Answer:
    """Set only once its reading has been shown, which the form then sends back as `confirmed`."""
    campaign, text = home().open(name), typed("anchor")
    with beside("anchor"):
        parsed = parse_anchor(one_line(text), view(campaign).places[-1].last)
        if typed("confirmed") == text and "show" not in request.args:
            anchoring.set_anchor(campaign, whole("serial"), text, _ask())
            return {}
    return shown("tools/anchor_reading.html", text=text, reading=explain(parsed))


@pages.post("/move")
def move(name: str) -> Answer:
    with beside("url", title_too_long="title", too_long="title"):
        actions.move_thread(home().open(name), whole("serial"), typed("url"), typed("title"))
    return {}


@pages.post("/paste")
def paste(name: str) -> Answer:
    with beside("posts"):
        pasting.paste(home().open(name), typed("posts").encode(errors="replace"))
    return {}
