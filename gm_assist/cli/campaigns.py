"""What the commands that play a campaign share."""

import os
from collections.abc import Iterable
from pathlib import Path

import click

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.decisions import Decision
from gm_assist.campaign.home import Home
from gm_assist.campaign.models import Part
from gm_assist.campaign.view import View, view
from gm_assist.cli.output import echo, language, say, text
from gm_assist.messages import UserError, message


def open_home() -> Home:
    context = click.get_current_context()
    root = context.meta.get("home") or os.environ.get("GM_ASSIST_HOME")
    return context.with_resource(Home(Path(root).expanduser() if root else None, context.meta.get("config")))


def pairs(settings: Iterable[str]) -> dict[str, str]:
    split = [setting.replace("＝", "=").partition("=") for setting in settings]
    for key, equals, _ in split:
        if not equals:
            raise UserError("cli.not_a_pair", text=key)
    return {key.strip(): value.strip() for key, _, value in split}


def show(campaign: Campaign) -> None:
    """Where the campaign stands, and the one next thing to do."""
    seen = view(campaign)
    say("cli.heading", name=seen.name, turn=seen.turn, url=seen.places[-1].url)
    for note in filter(None, (seen.trouble, seen.notice)):
        echo(f"! {note[language()]}")
    if seen.draft and seen.phase in ("draft", "sent"):
        show_parts(seen.draft.parts)
        for warning in seen.draft.warnings:
            echo(f"! {text(warning)}")
    if seen.decision:
        _show_decision(seen, seen.decision)
    elif seen.phase == "waiting" and seen.waiting:
        _show_replies(seen)
    say(f"cli.next_{seen.outcome if seen.phase == 'finished' else seen.phase}", name=seen.name)


def show_parts(parts: list[Part]) -> None:
    for number, part in enumerate(parts, 1):
        say("cli.part", number=number, count=len(parts))
        if part.subject:
            say("cli.new_thread", title=part.subject)
        say("cli.fields", name=part.name, mail=part.mail, body=part.body)


def _show_decision(seen: View, decision: Decision) -> None:
    if decision.kind == "rules" and seen.draft:
        echo("\n".join(block.text for block in seen.draft.blocks if block.lines))
    say(f"decision.{decision.kind}", text=decision.text)
    for option in decision.options:
        note = text(message(f"decision.{option.label}")) if decision.is_word(option) else option.note
        echo(f"  {'*' if option.label == decision.suggestion else '-'} {option.label}  {note}".rstrip())


def _show_replies(seen: View) -> None:
    assert seen.waiting
    say(
        "cli.awaiting", subject=seen.waiting.subject, anchor=seen.waiting.anchor, number=seen.waiting.asked_at
    )
    for reply in seen.waiting.replies:
        echo(f"  {reply.number}: {text(reply.skipped) if reply.skipped else reply.value or ''}")
    if seen.waiting.overdue:
        say("cli.overdue", name=seen.name)


def passphrase(confirm: bool) -> str:
    """Never an option, which would stay in the shell's history."""
    return os.environ.get("GM_ASSIST_PASSPHRASE") or str(
        click.prompt(text(message("cli.passphrase")), hide_input=True, confirmation_prompt=confirm)
    )
