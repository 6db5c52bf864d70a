"""The pre-flight: one test post, shown first, and sent only by the button beneath it."""

import secrets
from dataclasses import replace

from flask import Blueprint, current_app, render_template

from gm_assist.boards.address import Address, parse_address
from gm_assist.campaign import preflight
from gm_assist.campaign.preflight import PreflightError, Probe
from gm_assist.console.web import Answer, beside, home, shown, typed
from gm_assist.messages import Message, UserError, message

pages = Blueprint("preflight", __name__, url_prefix="/preflight")
# The one test in hand, and the token that may send it once.
pages.record_once(lambda setup: setup.app.extensions.update(probes={}, unsent={}))


@pages.get("")
def page() -> str:
    return render_template("preflight.html")


def _step(probe: Probe, step: str, said: Message | None = None) -> Answer:
    """At the step `look`, the post may be out, and nothing will send it again."""
    token = secrets.token_hex(8)
    current_app.extensions.update(probes={token: probe}, unsent={token: probe} if step != "look" else {})
    return shown("preflight_post.html", probe=probe, token=token, step=step, said=said)


def _prepared(address: Address, encodings: list[str], said: Message | None = None) -> Answer:
    probe = replace(preflight.prepare(home(), address, encodings[0]), untried=tuple(encodings[1:]))
    return _step(probe, "send", said)


def _in_the_next_encoding(probe: Probe) -> Answer:
    said = message("preflight.other_encoding", encoding=probe.untried[0])
    return _prepared(probe.address, [*probe.untried], said)


@pages.post("")
def advance() -> Answer:
    action = typed("do")
    if not action:
        with beside("url"):
            address = parse_address(typed("url"))
            return _prepared(address, preflight.encodings(home(), address))
    is_sending, probes = action in ("send", "agree"), current_app.extensions
    probe = probes["unsent"].pop(typed("token"), None) if is_sending else probes["probes"].get(typed("token"))
    if not probe:
        raise UserError("preflight.stale")
    if is_sending:
        sent = preflight.send(home(), probe, consent=action == "agree")
        if sent.kind == "consent":
            return _step(probe, "agree", message("preflight.consent", text=sent.text))
        if preflight.was_misread(sent) and probe.untried:
            return _in_the_next_encoding(probe)
        if sent.kind not in ("posted", "unknown"):
            return _step(probe, "refused", preflight.advice(sent, "preflight.refused_here"))
    return _look(probe, pasted=action == "pasted")


def _look(probe: Probe, pasted: bool) -> Answer:
    try:
        outcome = preflight.look(home(), probe)
    except UserError as error:
        said = message("preflight.not_yet") if isinstance(error, PreflightError) else error.message
        return _step(probe, "send" if pasted else "look", said)
    if not (outcome.encoding or pasted) and probe.untried:
        return _in_the_next_encoding(probe)
    preflight.remember(home(), probe.address, outcome, pasted)
    findings, is_sound = preflight.findings(outcome, probe.address), outcome.suits(probe.address)
    return shown("preflight_result.html", findings=findings, is_sound=is_sound)
