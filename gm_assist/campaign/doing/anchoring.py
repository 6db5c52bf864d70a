"""What the GM may do about an ask and its replies."""

from dataclasses import replace
from typing import Any

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.doing.intending import changing, intend
from gm_assist.campaign.drafting.checking import lack
from gm_assist.campaign.drafting.closing import Live, live_asks
from gm_assist.campaign.drafting.composing import question_of
from gm_assist.campaign.drafting.redrafting import redraft
from gm_assist.campaign.storing.models import Intent
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError
from gm_assist.rules.engine import Chance, Choose
from gm_assist.thread.anchors import check_anchor, parse_anchor
from gm_assist.thread.asking import anchor_for, kind_of
from gm_assist.thread.moves import Ask, Ruling
from gm_assist.thread.post import Post
from gm_assist.thread.settling import Case
from gm_assist.thread.text import one_line


def unsettled(tx: Transaction) -> list[Live]:
    """The open asks whose replies have not closed them, oldest first."""
    closed = {move.ask for move in tx.draft.closings if hasattr(move, "ask")}
    return [live for live in live_asks(tx) if live.ask.name not in closed]


def _chosen(asks: list[Live], number: int) -> Live:
    """The latest, unless one is named. A sibling that only waits for the others is no choice."""
    named = [live for live in asks if number in (0, live.ask.number)]
    if not named:
        raise UserError("campaign.not_waiting")
    return max(
        named, key=lambda live: (not live.case or live.case.resolution.state != "settled", live.ask.number)
    )


def _case(live: Live) -> Case:
    if live.case is None:
        raise UserError("campaign.not_waiting")
    return live.case


def nudge(campaign: Campaign, serial: int, ask: int = 0) -> None:
    with changing(campaign, serial) as tx:
        live = _chosen(unsettled(tx), ask)
        if not any(intent.kind == "nudge" and intent.ask == live.ask.number for intent in tx.intents):
            intend(tx, Intent(kind="nudge", ask=live.ask.number))


def ruling(case: Case, kind: Any, post: Post, value: str = "") -> Ruling:
    return Ruling(kind, case.window.cite(post, value))


def close_anchor(campaign: Campaign, serial: int, ask: int = 0) -> None:
    """Take the last valid reply, or count the votes that are in. Unclear replies are passed over."""
    with changing(campaign, serial) as tx:
        live = _chosen(unsettled(tx), ask)
        case = _case(live)
        rulings = [ruling(case, "closed", post) for post in case.window.posts[-1:]]
        while pending := (resolution := replace(case, rulings=[*case.rulings, *rulings]).resolution).pending:
            rulings.append(ruling(case, "muted", pending[0]))
        if resolution.state == "waiting":
            raise UserError("campaign.no_valid_reply")
        intend(tx, Intent(kind="ruling", ask=live.ask.number, rulings=rulings))


def rule(campaign: Campaign, serial: int, number: int, value: str | None, ask: int = 0) -> None:
    """Overrule the reading of any reply to an open ask, even one that the draft has counted."""
    with changing(campaign, serial) as tx:
        asks = [live for live in live_asks(tx) if live.case and ask in (0, live.ask.number)]
        if not asks:
            raise UserError("campaign.not_waiting")
        for live in reversed(asks):
            if post := next((post for post in _case(live).window.posts if post.number == number), None):
                rule_on(tx, live, post, None if value is None else one_line(value))
                return
        raise UserError("campaign.no_such_reply", number=number)


def rule_on(tx: Transaction, live: Live, post: Post, value: str | None) -> None:
    """Say what a reply means, or with None that it does not count. The ruling is published."""
    case = _case(live)
    if value is None:
        is_doubt = bool(case.resolution.pending and case.resolution.pending[0] == post)
        made = ruling(case, "muted" if is_doubt and post.id not in (None, "???") else "voided", post)
    elif (reading := case.read(Post(0, "", post.trip, None, "", value))).kind == "value":
        made = ruling(case, "read_as", post, str(reading.value))
    else:
        raise UserError("campaign.not_an_answer", text=value)
    intend(tx, Intent(kind="ruling", ask=live.ask.number, rulings=[made]))


def set_anchor(campaign: Campaign, serial: int, text: str | None = None, ask: int = 0) -> None:
    """Choose the coming ask's anchor. An ask that is out is cancelled, and put again under a new key."""
    with changing(campaign, serial) as tx:
        text, asks = one_line(text or ""), unsettled(tx)
        drafted = {entry.intent for entry in tx.draft.entries if isinstance(entry.move, Ask)}
        one_off = next((i for i in reversed(tx.intents) if i.own and i.id in drafted), None)
        if one_off and one_off.own and not ask:
            own = one_off.own.ask
            one_off.own.ask = replace(own, anchor=_checked(tx, text or own.anchor, own.kind))
            redraft(tx)
        elif ask or any(live.ask in tx.referee.position.open_asks or _again(tx, live) for live in asks):
            ask_again(tx, _chosen(asks, ask), "再安価のため", text)
        elif isinstance(question := tx.referee.question, Chance | Choose):
            asked = question_of(tx.referee)
            tx.progress.intents = [
                i for i in tx.progress.intents if (i.kind, i.question, i.ask) != ("anchor", asked, 0)
            ]
            intend(
                tx, Intent(kind="anchor", text=text and _checked(tx, text, kind_of(question)), question=asked)
            )
        else:
            raise UserError("play.nothing_to_ask")


def _again(tx: Transaction, live: Live) -> list[Intent]:
    return [
        intent for intent in tx.progress.intents if intent.kind == "anchor" and intent.ask == live.ask.number
    ]


def ask_again(tx: Transaction, live: Live, reason: str, anchor: str = "") -> None:
    for earlier in _again(tx, live):
        tx.progress.intents.remove(earlier)
    anchor = anchor and _checked(tx, anchor, live.ask.kind)
    intend(tx, Intent(kind="anchor", ask=live.ask.number, text=anchor, reason=reason))


def _checked(tx: Transaction, text: str, kind: Any) -> str:
    after = 0 if tx.progress.moving else tx.place.last
    if kind == "number":
        check_anchor(parse_anchor(text, after), kind)
    else:
        anchor_for(text, tx.setup.play, kind, after)
    if lacking := lack(tx, text):
        raise UserError(lacking.key)
    return text


def cancel(campaign: Campaign, serial: int, ask: int = 0, reason: str = "") -> None:
    """Call off an ask of the GM's own for good."""
    with changing(campaign, serial) as tx:
        live = _chosen([live for live in unsettled(tx) if live.ask.own], ask)
        intend(tx, Intent(kind="cancel", ask=live.ask.number, reason=one_line(reason) or "GMの都合のため"))
