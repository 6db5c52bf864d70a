"""A campaign as its GM sees it. The only unrevealed keys in a view are in its draft."""

from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, TypeAlias

from gm_assist.boards.limits import Limits, alterations, body_size
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.doing.actions import last_drafted
from gm_assist.campaign.doing.decisions import Decision, open_decision, pending_decision
from gm_assist.campaign.drafting.closing import Live, live_asks
from gm_assist.campaign.drafting.redrafting import is_ready
from gm_assist.campaign.storing.models import (
    Entry,
    Intent,
    Moving,
    Note,
    Part,
    Place,
    Remark,
    Run,
    Sheet,
    note,
)
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import Message, message
from gm_assist.rules.engine import Question
from gm_assist.thread import moves
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.game import Game, Menu
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Value
from gm_assist.thread.run import Fact, load_state

Phase: TypeAlias = Literal["draft", "sent", "waiting", "decision", "idle", "finished"]


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    page: int | None
    remarks: list[Remark]
    parts: list[Part]  # those not yet seen; none while a decision is pending, or the text has a fault
    sizes: list[tuple[int, int]]  # each part's bytes and lines
    limits: Limits
    warnings: list[Message]
    anchor: str | None
    is_edited: bool


@dataclass(frozen=True, slots=True)
class Reply:
    post: Post  # numbered on from the ask's thread, as rulings name it
    number: int  # in its own thread
    value: Value | None = None
    skipped: Message | None = None
    doubtful: bool = False


@dataclass(frozen=True, slots=True)
class Waiting:
    """An ask that readers can see. It stays until its result is out."""

    ask: moves.Ask
    anchor: str
    asked_at: int
    since: float
    overdue: bool
    is_settled: bool
    replies: list[Reply]
    tally: list[tuple[Value, int]]

    @property
    def subject(self) -> str:
        return self.ask.subject


@dataclass(frozen=True, slots=True)
class Work:
    """An intent, and why it is not in the draft, if it is not."""

    intent: Intent
    summary: str
    why: Note | None


@dataclass(frozen=True, slots=True)
class View:
    name: str
    serial: int
    phase: Phase
    game: Game[Any]
    state: Any  # as it stands, in mid-turn if need be
    step_start: Any  # as the present turn began, with any overrides made before its first roll
    result_facts: list[Any]  # of the draft's result, if it has one
    state_before_result: Any
    turn: int
    outcome: str | None
    question: Question | None
    subject: str
    menu: Menu | None
    paused: bool
    draft: Draft | None
    asks: list[Waiting]  # oldest first
    decision: Decision | None  # the phase is another where the draft can go out without it
    work: list[Work]
    undoable: str | None  # what an undo would take back
    undo_is_public: bool
    places: list[Place]
    moving: Moving | None
    queued: int  # behind the draft
    run: Run | None
    sheet: Sheet
    by_hand: bool  # the board takes no post from us
    by_paste: bool
    last_poll: float | None
    behind: bool  # the thread, so nothing can be posted
    trouble: Note | None
    notice: Note | None

    @property
    def waiting(self) -> Waiting | None:
        """The latest that still wants replies."""
        return max(self.asks, key=lambda each: (not each.is_settled, each.ask.number), default=None)


def view(campaign: Campaign) -> View:
    with campaign.transaction() as tx:
        return view_of(tx)


def view_of(tx: Transaction) -> View:
    progress, referee, decision = tx.progress, tx.referee, pending_decision(tx)
    run, (facts, before), undone = referee.run, _result(tx), last_drafted(tx)
    return View(
        name=tx.campaign.name,
        serial=progress.serial,
        phase=_phase(tx, decision),
        game=referee.game,
        state=run.state,
        step_start=run.state if run.is_fresh else load_state(referee.game, run.start),
        result_facts=facts,
        state_before_result=before,
        turn=referee.turn,
        outcome=referee.game.outcome(run.state),
        question=run.question,
        subject=referee.subject(),
        menu=referee.menu(),
        paused=referee.position.paused,
        draft=_draft(tx),
        asks=[waiting for live in live_asks(tx) if (waiting := _waiting(tx, live))],
        decision=decision or (open_decision(tx) if tx.next_part else None),
        work=[_work(tx, intent) for intent in progress.intents],
        undoable=_work(tx, undone).summary if undone else _last_act(tx),
        undo_is_public=not undone,
        places=progress.places,
        moving=progress.moving,
        queued=tx.store.count_pages() - bool(tx.draft.page),
        run=progress.pace.run,
        sheet=tx.sheet,
        by_hand=not tx.address.speaks.can_post,
        by_paste=progress.polling.offline,
        last_poll=progress.polling.last,
        behind=progress.standing == "behind",
        trouble=progress.behind if progress.standing == "behind" else progress.polling.trouble,
        notice=progress.notice or _why_held(tx),
    )


def _why_held(tx: Transaction) -> Note | None:
    part = tx.next_part
    is_held = part and part.state == "approved" and part.held_at is not None
    return note(message("campaign.in_a_row", reason="")) if is_held else None


def _phase(tx: Transaction, decision: Decision | None) -> Phase:
    referee = tx.referee
    if decision:
        return "decision"
    if tx.next_part or is_ready(tx):
        return "sent" if tx.in_flight else "draft"
    if tx.progress.asked:
        return "waiting"
    return "finished" if referee.game.outcome(referee.run.state) else "idle"


def _result(tx: Transaction) -> tuple[list[Any], Any]:
    """The facts of the game's drafted result, and the state before it."""
    settles = (e.move for e in tx.draft.entries if isinstance(e.move, moves.Settle) and not e.move.ask)
    if not (tx.draft.before_result and (move := next(settles, None))):
        return [], tx.referee.run.state
    events = tx.referee_at(tx.draft.before_result).apply(move).events
    before = tx.campaign.looking_at(tx.draft.before_result).run.state
    return [event.fact for event in events if isinstance(event, Fact)], before


def _draft(tx: Transaction) -> Draft | None:
    draft = tx.draft
    if not (draft.text or draft.entries or tx.next_part):
        return None
    protocol, limits = tx.address.protocol, tx.place.limits
    parts = [part for part in draft.parts if part.state != "seen"]
    asks = [entry.move for entry in draft.entries if isinstance(entry.move, moves.Ask)]
    return Draft(
        draft.text,
        draft.page,
        draft.remarks,
        parts,
        [(body_size(part.body, protocol, limits), part.body.count("\n") + 1) for part in parts],
        limits,
        alterations(draft.text, protocol),
        parse_anchor(asks[-1].anchor).text if asks else None,
        draft.text.split("\n") != draft.written,
    )


def _waiting(tx: Transaction, live: Live) -> Waiting | None:
    if (case := live.case) is None:
        return None
    resolution, window, patience = case.resolution, case.window, tx.setup.play.patience
    counted = {post.number: value for post, value in resolution.counted}
    skipped = {post.number: reason for post, reason in resolution.skipped}
    doubtful = resolution.pending and resolution.pending[0].number
    replies = [
        Reply(post, window.origins[n := post.number][1].number, counted.get(n), skipped.get(n), n == doubtful)
        for post in window.posts
    ]
    since, is_settled = live.asked.seen_at, resolution.state == "settled"
    overdue = resolution.state == "waiting" and bool(patience) and tx.now - since > patience * 60
    return Waiting(
        case.ask, case.anchor.text, window.ask.number, since, overdue, is_settled, replies, resolution.tally
    )


def _work(tx: Transaction, intent: Intent) -> Work:
    held = tx.draft.held.get(intent.id)
    replies = [f">>{ruling.reply.number} {ruling.reply.value}".strip() for ruling in intent.rulings[:3]]
    said = [intent.own.ask.subject if intent.own else "", *map(_terms, intent.moves), *replies, intent.text]
    return Work(intent, "　".join(filter(None, said)), intent.lapsed or (held.why if held else None))


def _terms(move: moves.Move) -> str:
    match move:
        case moves.Decided():
            return move.answer
        case moves.Amended():
            return f"{move.name}＝{move.value[:60]}"
        case moves.Interrupted():
            return move.subject
    return getattr(move, "reason", "")


def _last_act(tx: Transaction) -> str | None:
    """The published line that an undo would take back."""
    number, act = tx.referee.position.undoable, None
    for entry in tx.store.entries() if number else ():
        if entry.position.acts < number:
            break
        act = entry
    return (
        next((line.lstrip("▼※") for line in act.lines if (line[:1] in "▼※" and line) or "《" in line), "")
        if act
        else None
    )


def journal(campaign: Campaign, most: int | None = None) -> list[Entry]:
    """What readers have seen, oldest first. It holds no unrevealed key."""
    with campaign.transaction() as tx:
        return list(islice(tx.store.entries(), most))[::-1]
