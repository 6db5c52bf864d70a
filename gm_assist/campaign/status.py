"""The document of `status --json`."""

from dataclasses import asdict
from typing import Any

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.storing.models import Drafted, Entry
from gm_assist.campaign.view import View, view_of

_OWN_TOPICS = {"roll": "one_off", "number": "one_off", "choice": "vote", "text": "free_text"}


def status(campaign: Campaign) -> dict[str, Any]:
    with campaign.transaction() as tx:
        seen, asks, posts, edition = (
            view_of(tx),
            tx.store.asks(),
            tx.store.count_ours(),
            tx.referee.position.edition,
        )
        entries: list[Entry | Drafted] = [*list(tx.store.entries())[::-1], *tx.draft.entries]
    results = {result.number: result for entry in entries for result in entry.results}
    asked_at, decision = {roll: number for roll, _, number in asks}, seen.decision
    shown = (
        seen.draft.parts
        if seen.draft and not (seen.phase == "decision" and decision and decision.kind == "doubt")
        else []
    )
    parts = [part.model_dump(include={"name", "mail", "body", "subject"}) for part in shown]
    return {
        "phase": seen.phase,
        "turn": seen.turn,
        "outcome": seen.outcome,
        "draft": {**parts[0], "parts": parts} if parts else None,
        "waiting": _waiting(seen) if seen.phase == "waiting" else None,
        "decision": {
            "kind": decision.kind,
            "text": decision.text,
            "options": [option.label for option in decision.options],
            "suggestion": decision.suggestion,
        }
        if decision and seen.phase == "decision"
        else None,
        "rolls": [
            asdict(result) | {"asked_at": asked_at.get(number)} for number, result in sorted(results.items())
        ],
        "threads": [place.url for place in seen.places],
        "waits": len(asks),
        "gm_posts": posts,
        "edition": asdict(edition),
        "queued": seen.queued,
        "counters": {name: counter.value for name, counter in seen.sheet.counters.items()},
        "answers": [
            entry.verdict.answer.model_dump() for entry in entries if entry.verdict and entry.verdict.answer
        ],
    }


def _waiting(seen: View) -> dict[str, Any] | None:
    if (waiting := seen.waiting) is None:
        return None
    ask = waiting.ask
    options = ask.options if ask.own or not seen.menu else seen.menu.options
    wanted: dict[str, Any] = {"kind": "choice", "options": [option.label for option in options]}
    if ask.kind in ("roll", "number"):
        wanted = {"kind": "number", "min": ask.bounds[0], "max": ask.bounds[1]}
    topic = _OWN_TOPICS[ask.kind] if ask.own else seen.question and seen.question.key
    return wanted | {"anchor": waiting.anchor, "overdue": waiting.overdue, "topic": topic}
