"""What the GM may do unasked, from the play page."""

from flask import Blueprint, request

from gm_assist.campaign.doing import actions
from gm_assist.campaign.doing.one_offs import BATTLE
from gm_assist.campaign.view import view
from gm_assist.console.web import Answer, beside, home, shown, typed, whole
from gm_assist.messages import UserError
from gm_assist.thread.anchors import explain
from gm_assist.thread.asking import anchor_for
from gm_assist.thread.text import one_line

pages = Blueprint("tools", __name__, url_prefix="/c/<name>")
VOTES = ("↓1～5で多数決", "↓1～3で多数決", "3票先取", "5分間で多数決", "↓1")
_PLAIN = {
    "story": actions.tell_story,
    "discard": actions.discard_story,
    "nudge": actions.nudge,
    "close": actions.close_anchor,
    "reanchor": actions.set_anchor,
    "pause": actions.pause,
    "withdraw": actions.withdraw,
    "stay": actions.stay,
}


@pages.post(f"/<any({', '.join(_PLAIN)}):action>")
def plain(name: str, action: str) -> Answer:
    _PLAIN[action](home().open(name), whole("revision"))
    return {}


def _override(name: str, field: str, value: str, before_result: bool = False) -> Answer:
    with beside("reason"):
        reason = one_line(typed("reason"))
    with beside("value", reason_needed="reason", no_such_field="field"):
        actions.override(home().open(name), whole("revision"), field, value, reason, before_result)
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
    with beside("subject" if sort == BATTLE else "detail"):
        actions.one_off(campaign, whole("revision"), sort, subject, typed("detail"))
    if typed("anchor") in VOTES:
        actions.set_anchor(campaign, view(campaign).revision, typed("anchor"))
    return {}


@pages.post("/undo")
def undo(name: str) -> Answer:
    with beside("reason"):
        actions.undo(home().open(name), whole("revision"), typed("reason"))
    return {}


@pages.post("/rule")
def rule(name: str) -> Answer:
    with beside("value"):
        actions.rule(
            home().open(name), whole("revision"), whole("number"), None if typed("void") else typed("value")
        )
    return {}


@pages.post("/anchor")
def anchor(name: str) -> Answer:
    """Set only once its reading has been shown, which the form then sends back as `confirmed`."""
    campaign, text = home().open(name), typed("anchor")
    with beside("anchor"):
        seen = view(campaign)
        parsed = anchor_for(one_line(text) and text, campaign.setup.play, seen.menu, seen.places[-1].last)
        if typed("confirmed") == text and "show" not in request.args:
            actions.set_anchor(campaign, whole("revision"), text)
            return {}
    return shown("tools/anchor_reading.html", text=text, reading=explain(parsed))


@pages.post("/move")
def move(name: str) -> Answer:
    with beside("url", title_too_long="title", too_long="title"):
        actions.move_thread(home().open(name), whole("revision"), typed("url"), typed("title"))
    return {}


@pages.post("/paste")
def paste(name: str) -> Answer:
    with beside("posts"):
        actions.paste(home().open(name), typed("posts").encode(errors="replace"))
    return {}
