"""What the GM is asked: by the rules, by a doubtful reply, or by a post that may or may not be out."""

from dataclasses import dataclass
from typing import Literal

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.doing import actions, anchoring, writing
from gm_assist.campaign.doing.intending import intend
from gm_assist.campaign.drafting.closing import Live
from gm_assist.campaign.drafting.composing import question_of
from gm_assist.campaign.reading.fetching import mark_read, read_thread
from gm_assist.campaign.storing.models import Intent, as_message
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import Message, UserError
from gm_assist.rules.engine import Decide
from gm_assist.thread import moves
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Option
from gm_assist.thread.text import fold, one_line

SKIP = "skip"
_WORDS = {SKIP, "resume", "agree", "withdraw", "look", "resend", "reanchor", "cancel", "stay", "retry"}
_WHY_AGAIN = {"ask_deleted": "安価のレスが削除されたため", "expired": "締切までに回答がなかったため"}
_SURELY_LOST = 30  # seconds after a send, past any cache or slow answer


@dataclass(frozen=True, slots=True)
class Decision:
    kind: Literal[
        "rules",
        "ruling",
        "pick",
        "paused",
        "consent",
        "unknown",
        "ask_deleted",
        "expired",
        "doubt",
        "next_thread",
    ]
    options: tuple[Option, ...]
    suggestion: str
    free: bool = False
    text: str = ""  # the subject, the doubtful reply or line, or the consent page
    post: Post | None = None
    why: Message | None = None
    live: Live | None = None

    def is_word(self, option: Option) -> bool:
        """The catalogues explain a word as `decision.<word>`. Other options are the game's, or values."""
        return (
            option.label == SKIP if self.kind == "ruling" else self.kind != "rules" and option.label in _WORDS
        )


def _words(*words: str) -> tuple[Option, ...]:
    return tuple(map(Option, words))


def pending_decision(tx: Transaction) -> Decision | None:
    progress, part = tx.progress, tx.next_part
    if progress.offered or (progress.moving and progress.moving.request == "out"):
        is_restored = progress.standing == "unread"  # what is offered may be a copy, so it is not suggested
        options = _words(
            *(["look", *progress.offered, "stay"] if is_restored else [*progress.offered, "look", "retry"])
        )
        title = progress.moving.title if progress.moving else tx.place.title
        if not (part and part.state in ("consent", "approved", "sending")):
            options += _words("resend", "withdraw") * tx.in_flight
            return Decision("next_thread", options, options[0].label, free=True, text=title)
    if part and part.state == "consent":
        return Decision("consent", _words("agree", "withdraw"), "agree", text=part.page)
    if part and part.state == "unknown":
        lost = (progress.polling.last or 0) > part.sent_at + _SURELY_LOST
        return Decision("unknown", _words("look", "resend", "withdraw"), "resend" if lost else "look")
    if tx.is_frozen:
        return None
    for doubt in tx.draft.remarked("doubt"):
        line = tx.draft.text.split("\n")[doubt.first - 1]
        return Decision(
            "doubt", _words(*doubt.choices), doubt.choices[0], text=line, why=as_message(doubt.note)
        )
    return None if part else asked_by_game(tx) or over_replies(tx)


def asked_by_game(tx: Transaction) -> Decision | None:
    referee = tx.referee
    if referee.position.paused and tx.published.paused and not referee.game.outcome(referee.run.state):
        return Decision("paused", _words("resume"), "resume")
    if isinstance(referee.question, Decide) and not referee.position.paused and (menu := referee.menu()):
        return Decision("rules", menu.options, menu.suggestion, menu.free, referee.subject())
    return None


def over_replies(tx: Transaction) -> Decision | None:
    """Nothing here hints at the outcome, so the suggestion for a doubtful reply is always to skip it."""
    for live in reversed(anchoring.unsettled(tx)):
        if live.ask not in tx.referee.position.open_asks:
            continue
        again = _words("reanchor", *["cancel"] * live.ask.own)
        if (case := live.case) is None:
            return Decision("ask_deleted", again, "reanchor", live=live)
        resolution = case.resolution
        if resolution.state == "ambiguous" and resolution.pending:
            post, reading = resolution.pending
            labels = (
                map(str, reading.candidates) if reading.candidates else (o.label for o in case.ask.options)
            )
            return Decision(
                "ruling", _words(*labels, SKIP), SKIP, True, post.body, post, reading.reason, live
            )
        if resolution.expired:
            return Decision("expired", again, "reanchor", live=live)
        if resolution.state == "pick":
            options = tuple(Option(str(post.number), note=str(value)) for post, value in resolution.counted)
            return Decision("pick", options, options[0].label, live=live)
    return None


def open_decision(tx: Transaction) -> Decision | None:
    """Also one that a draft with something else to post does not wait for."""
    return pending_decision(tx) or (None if tx.is_frozen else asked_by_game(tx) or over_replies(tx))


def decide(campaign: Campaign, serial: int, option: str | None = None) -> None:
    """Without `option`, take the suggestion. Call `deliver` after it, since a post may now be ready to go."""
    with campaign.as_of(serial) as tx:
        if (decision := open_decision(tx)) is None:
            raise UserError("campaign.no_decision")
        answer = _chosen(decision, option)
        if decision.kind not in ("unknown", "next_thread") or answer not in ("look", "resend", "withdraw"):
            _apply(tx, decision, answer)
            return
    read_thread(campaign)
    with campaign.transaction() as tx:
        if tx.progress.serial == serial and answer != "look":  # else it has turned up after all
            _send_or_withdraw(tx, answer)


def _chosen(decision: Decision, option: str | None) -> str:
    text = one_line(option or "") or decision.suggestion
    for listed in decision.options:
        if fold(text).lower() in (fold(name).lower() for name in (listed.label, *listed.aliases)):
            return listed.label
    if decision.kind == "rules" and fold(text) in map(str, range(1, len(decision.options) + 1)):
        return decision.options[int(text) - 1].label
    if not decision.free:
        raise UserError(
            "play.no_such_option", text=text, options="、".join(o.label for o in decision.options)
        )
    return text


def _send_or_withdraw(tx: Transaction, answer: str) -> None:
    tx.progress.offered = []
    if answer == "withdraw":
        actions.take_back(tx)
    elif part := tx.next_part:
        part.agreed = part.state == "consent"
        part.become("approved")
        tx.progress.serial += 1


def _apply(tx: Transaction, decision: Decision, answer: str) -> None:
    tx.progress.serial += 1
    referee, live = tx.referee, decision.live
    if decision.kind == "consent":
        _send_or_withdraw(tx, answer)
    elif decision.kind == "next_thread" and answer == "stay":
        tx.progress.offered = []
        mark_read(tx)
    elif decision.kind == "next_thread":
        actions.move_to(tx, None if answer == "retry" else answer, decision.text)
    elif decision.kind == "doubt":
        writing.correct(tx, tx.draft.remarked("doubt")[0].key, answer)
    elif decision.kind == "paused":
        intend(tx, Intent(kind="resume", moves=[moves.Resumed()]))
    elif isinstance(referee.question, Decide) and not live:
        game, state = referee.game, referee.run.state
        pick = moves.Decided(game.spell(state, referee.question, answer))
        intend(tx, Intent(kind="decision", moves=[pick], question=question_of(referee)))
    elif live:
        _about_replies(tx, decision, live, answer)


def _about_replies(tx: Transaction, decision: Decision, live: Live, answer: str) -> None:
    if decision.post:
        anchoring.rule_on(tx, live, decision.post, None if answer == SKIP else answer)
    elif decision.kind == "pick" and live.case:
        post = next(post for post, _ in live.case.resolution.counted if post.number == int(answer))
        intend(
            tx,
            Intent(kind="ruling", ask=live.ask.number, rulings=[anchoring.ruling(live.case, "picked", post)]),
        )
    elif answer == "cancel":
        intend(tx, Intent(kind="cancel", ask=live.ask.number, reason=_WHY_AGAIN[decision.kind]))
    else:
        anchoring.ask_again(tx, live, _WHY_AGAIN[decision.kind])
