from typing import TYPE_CHECKING

import click

from gm_assist.cli.output import echo, json_option, print_json, text
from gm_assist.messages import message

if TYPE_CHECKING:
    from gm_assist.boards.exchange import Sent
    from gm_assist.campaign.home import Home
    from gm_assist.campaign.preflight import Probe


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
                raise preflight.PreflightError(preflight.advice(sent).key, reason=sent.text)
        if (outcome := preflight.look(home, probe)).encoding:
            break
    preflight.remember(home, address, outcome, pasted=manual)
    if as_json:
        print_json(asdict(outcome))
    else:
        for finding in preflight.findings(outcome, address):
            echo(text(finding))
    raise SystemExit(0 if outcome.suits(address) else 1)


def _confirm(key: str, **values: object) -> None:
    click.confirm(text(message(key, **values)), abort=True, err=True)


def _send(home: "Home", probe: "Probe") -> "Sent":
    from gm_assist.campaign import preflight

    def tell(seconds: float) -> None:
        click.echo(text(message("preflight.waiting", seconds=seconds)), err=True)

    sent = preflight.send(home, probe, waiting=tell)
    if sent.kind == "consent":
        _confirm("preflight.consent", text=sent.text)
        sent = preflight.send(home, probe, consent=True, waiting=tell)
    return sent
