import time
from functools import partial
from typing import TYPE_CHECKING

import click

from gm_assist.cli.output import json_option, print_json, say, text
from gm_assist.messages import message

if TYPE_CHECKING:
    from gm_assist.boards.address import Address
    from gm_assist.boards.exchange import Sent
    from gm_assist.campaign.home import Home
    from gm_assist.campaign.preflight import Outcome, Probe

_LOOKS = (0, 1, 2, 4)  # seconds before each, outlasting a five-second cache
_LONGEST_WAIT = 120
_ADVICE = {kind: f"preflight.{kind}" for kind in ("unreached", "authenticate", "cookie", "in_a_row", "word")}


@click.command("preflight")
@click.argument("url")
@click.option("--yes", is_flag=True, help="Approve the test post without being asked.")
@click.option("--manual", is_flag=True, help="Paste the test post yourself.")
@json_option
def command(url: str, yes: bool, manual: bool, as_json: bool) -> None:
    """Try a board with one post on your test thread."""
    from dataclasses import asdict

    from gm_assist.boards.address import parse_address
    from gm_assist.campaign import preflight
    from gm_assist.cli.campaigns import open_home

    home, address = open_home(), parse_address(url)
    manual = manual or not address.speaks.can_post
    encodings = preflight.encodings(home, address)[: 1 if manual else None]
    for encoding in encodings:
        if encoding != encodings[0]:
            click.echo(text(message("preflight.other_encoding", encoding=encoding)), err=True)
        probe = preflight.prepare(home, address, encoding)
        post = probe.submission
        click.echo(text(message("cli.fields", name=post.name, mail=post.mail, body=post.body)), err=True)
        if manual or not yes:
            _confirm("preflight.pasted" if manual else "preflight.send", url=address.url)
        if not manual:
            sent = _send(home, probe)
            if preflight.was_misread(sent) and encoding != encodings[-1]:
                continue
            if sent.kind not in ("posted", "unknown"):
                raise preflight.PreflightError(_ADVICE.get(sent.kind, "preflight.refused"), reason=sent.text)
        if (outcome := _look(home, probe)).encoding:
            break
    preflight.remember(home, address, outcome, pasted=manual)
    if as_json:
        print_json(asdict(outcome))
    else:
        _report(outcome, address)
    raise SystemExit(0 if (outcome.family or not address.speaks.has_trips) and outcome.tag_survived else 1)


def _confirm(key: str, **values: object) -> None:
    click.confirm(text(message(key, **values)), abort=True, err=True)


def _send(home: "Home", probe: "Probe") -> "Sent":
    send = partial(home.client().send, probe.address, probe.submission, encoding=probe.encoding)
    sent = send()
    if sent.kind == "wait" and (wait := (sent.wait or 0) + 1) <= _LONGEST_WAIT:  # boards round it down
        click.echo(text(message("preflight.waiting", seconds=wait)), err=True)
        time.sleep(wait)
        sent = send()
    if sent.kind == "consent":
        _confirm("preflight.consent", text=sent.text)
        sent = send(consent=True)
    return sent


def _look(home: "Home", probe: "Probe") -> "Outcome":
    from gm_assist.campaign import preflight

    for pause in _LOOKS:
        time.sleep(pause)
        if outcome := preflight.read_back(home, probe):
            return outcome
    raise preflight.PreflightError("preflight.not_seen")


def _report(outcome: "Outcome", address: "Address") -> None:
    say("preflight.seen", number=outcome.post)
    if outcome.family:
        say("preflight.family", trip=outcome.trip, family=outcome.family)
    else:
        say("preflight.no_family" if outcome.trip else "preflight.no_trips", trip=outcome.trip)
    if outcome.encoding != address.speaks.encoding:
        say("preflight.encoding" if outcome.encoding else "preflight.garbled", encoding=outcome.encoding)
    die = address.speaks.die.format(faces=100)
    for check in ("tag_survived", "aa_survived", "has_id", "has_comma", "has_dice"):
        say(f"preflight.{check}" if getattr(outcome, check) else f"preflight.not_{check}", die=die)
    limits = {name: getattr(outcome.limits, name) or "-" for name in ("body", "lines", "posts", "interval")}
    say("preflight.limits", **limits)
