import time
from typing import TYPE_CHECKING

import click

from gm_assist.cli.output import json_option, print_json, say, text
from gm_assist.messages import message

if TYPE_CHECKING:
    from gm_assist.campaign.home import Home
    from gm_assist.campaign.preflight import Outcome, Probe

_LOOKS = (0, 1, 2, 4)  # seconds before each, outlasting a five-second cache


@click.command("preflight")
@click.argument("url")
@click.option("--yes", is_flag=True, help="Approve the test post without being asked.")
@click.option("--manual", is_flag=True, help="Paste the test post yourself.")
@json_option
def command(url: str, yes: bool, manual: bool, as_json: bool) -> None:
    """Try a board with one post on your test thread."""
    from dataclasses import asdict

    from gm_assist.campaign import preflight
    from gm_assist.campaign.outbox import RefusedError
    from gm_assist.cli.campaigns import open_home

    home = open_home()
    probe = preflight.prepare(home, url)
    post = probe.submission
    click.echo(text(message("cli.fields", name=post.name, mail=post.mail, body=post.body)), err=True)
    if manual:
        _confirm("preflight.pasted", url=probe.address.url)
    else:
        if not yes:
            _confirm("preflight.send", url=probe.address.url)
        _send(home, probe)
    for pause in _LOOKS:
        time.sleep(pause)
        if outcome := preflight.read_back(home, probe):
            break
    else:
        raise RefusedError("preflight.not_seen")
    if as_json:
        print_json(asdict(outcome))
    else:
        _report(outcome)
    raise SystemExit(0 if outcome.family and outcome.tag_survived else 1)


def _confirm(key: str, **values: object) -> None:
    click.confirm(text(message(key, **values)), abort=True, err=True)


def _send(home: "Home", probe: "Probe") -> None:
    from gm_assist.campaign.outbox import RefusedError

    sent = home.client().send(probe.address, probe.submission)
    if sent.kind == "consent":
        _confirm("preflight.consent", text=sent.text)
        sent = home.client().send(probe.address, probe.submission, consent=True)
    if sent.kind not in ("posted", "unknown"):
        raise RefusedError(
            "preflight.unreached" if sent.kind == "unreached" else "preflight.refused", reason=sent.text
        )


def _report(outcome: "Outcome") -> None:
    say("preflight.seen", number=outcome.post)
    say(
        "preflight.family" if outcome.family else "preflight.no_family",
        trip=outcome.trip or "-",
        family=outcome.family,
    )
    for check in ("tag_survived", "aa_survived", "has_id", "has_comma", "has_dice"):
        say(f"preflight.{check}" if getattr(outcome, check) else f"preflight.not_{check}")
    limits = {name: getattr(outcome.limits, name) or "-" for name in ("body", "lines", "posts", "interval")}
    say("preflight.limits", **limits)
