"""What the commands that play a campaign share."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import click

from gm_assist.campaign.aa_files import LARGEST_FILE, read_text
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.doing.decisions import Decision
from gm_assist.campaign.home import Home
from gm_assist.campaign.storing.models import Part
from gm_assist.campaign.view import Draft, View, Waiting, view
from gm_assist.cli.output import echo, language, say, text
from gm_assist.messages import UserError, message

_FAULTS = ("problem", "broken")
_MOST_LISTED = 10  # replies of a kind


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


def text_of(file: BinaryIO) -> str:
    return read_text(file.read(LARGEST_FILE + 1), str(getattr(file, "name", "-")))


def show(campaign: Campaign) -> None:
    """Where the campaign stands, and the one next thing to do."""
    seen = view(campaign)
    say("cli.heading", name=seen.name, turn=seen.turn, url=seen.places[-1].url)
    for note in filter(None, (seen.trouble, seen.notice)):
        echo(f"! {note[language()]}")
    if seen.behind:
        say("cli.next_behind", name=seen.name)
        return
    for work in (work for work in seen.work if work.why):
        assert work.why
        say("cli.set_aside", what=work.summary or work.intent.kind, why=work.why[language()])
    if seen.draft and seen.phase in ("draft", "sent"):
        _show_draft(seen.draft)
    if seen.decision and seen.phase == "decision":
        _show_decision(seen, seen.decision)
    for waiting in seen.asks if seen.phase == "waiting" else ():
        _show_replies(seen.name, waiting)
    if seen.sheet.counters:
        echo("  ".join(f"{name}={counter.value}" for name, counter in seen.sheet.counters.items()))
    is_faulty = seen.phase == "draft" and not (seen.draft and _is_sound(seen.draft))
    if seen.queued and not is_faulty:
        say("cli.queued", count=seen.queued, name=seen.name)
    step = "mend" if is_faulty else seen.outcome if seen.phase == "finished" else seen.phase
    say(f"cli.next_{step}", name=seen.name)


def _is_sound(draft: Draft) -> bool:
    return bool(draft.parts) and not any(remark.kind in _FAULTS for remark in draft.remarks)


def _show_draft(draft: Draft) -> None:
    show_parts(draft.parts)
    for remark in draft.remarks:
        if remark.note:
            echo(f"{'!' if remark.kind in _FAULTS else '>'} {remark.note[language()]}")
    for warning in draft.warnings:
        echo(f"! {text(warning)}")


def show_parts(parts: list[Part]) -> None:
    for number, part in enumerate(parts, 1):
        say("cli.part", number=number, count=len(parts))
        if part.subject:
            say("cli.new_thread", title=part.subject)
        say("cli.fields", name=part.name, mail=part.mail, body=part.body)


def _show_decision(seen: View, decision: Decision) -> None:
    if decision.kind == "rules" and seen.draft:
        echo(seen.draft.text)
    say(f"decision.{decision.kind}", text=decision.text)
    if decision.why:
        echo(text(decision.why))
    for option in decision.options:
        note = text(message(f"decision.{option.label}")) if decision.is_word(option) else option.note
        echo(f"  {'*' if option.label == decision.suggestion else '-'} {option.label}  {note}".rstrip())


def _show_replies(name: str, waiting: Waiting) -> None:
    say("cli.awaiting", subject=waiting.subject, anchor=waiting.anchor, number=waiting.asked_at)
    skipped = [reply for reply in waiting.replies if reply.value is None]
    counted = [reply for reply in waiting.replies if reply.value is not None]
    for reply in sorted(
        [*counted[-_MOST_LISTED:], *skipped[-_MOST_LISTED:]], key=lambda each: each.post.number
    ):
        echo(f"  {reply.number}: {text(reply.skipped) if reply.skipped else reply.value or ''}")
    if len(skipped) > _MOST_LISTED:
        say("cli.skipped_more", count=len(skipped) - _MOST_LISTED)
    if waiting.tally:
        echo("  " + "  ".join(f"{value}: {votes}" for value, votes in waiting.tally[:_MOST_LISTED]))
    if waiting.overdue:
        say("cli.overdue", name=name)


def passphrase(confirm: bool) -> str:
    """Never an option, which would stay in the shell's history."""
    return os.environ.get("GM_ASSIST_PASSPHRASE") or str(
        click.prompt(text(message("cli.passphrase")), hide_input=True, confirmation_prompt=confirm)
    )
