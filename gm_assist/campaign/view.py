"""A campaign as its GM sees it. The only unrevealed key in a view is in its draft's name field."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, TypeAlias

from gm_assist.boards.limits import Limits, alterations, body_size
from gm_assist.campaign.anchoring import closing_entry, live_case
from gm_assist.campaign.blocks import Block, blocks_of
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.decisions import Decision, pending_decision
from gm_assist.campaign.desk import Desk
from gm_assist.campaign.models import Entry, Moving, Note, Part, Place
from gm_assist.messages import Message
from gm_assist.rules.engine import Question
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.game import Game, Menu
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Value

Phase: TypeAlias = Literal["draft", "sent", "waiting", "decision", "finished"]


@dataclass(frozen=True, slots=True)
class Draft:
    blocks: list[Block]
    parts: list[Part]  # those not yet seen; none while a decision is pending
    sizes: list[tuple[int, int]]  # each part's bytes and lines
    limits: Limits
    warnings: list[Message]
    anchor: str | None
    is_story: bool  # it ends in a story post, which can be discarded


@dataclass(frozen=True, slots=True)
class Reply:
    post: Post  # numbered on from the ask's thread, as rulings name it
    number: int  # in its own thread
    value: Value | None = None
    skipped: Message | None = None
    doubtful: bool = False


@dataclass(frozen=True, slots=True)
class Waiting:
    """The ask that readers can see. It stays until its result is out."""

    subject: str
    anchor: str
    asked_at: int
    since: float
    overdue: bool
    replies: list[Reply]
    tally: list[tuple[Value, int]]


@dataclass(frozen=True, slots=True)
class View:
    name: str
    revision: int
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
    waiting: Waiting | None
    decision: Decision | None
    undoable: str | None  # the line of what an undo would take back
    undo_is_public: bool
    places: list[Place]
    moving: Moving | None
    last_poll: float | None
    trouble: Note | None
    notice: Note | None


def view(campaign: Campaign) -> View:
    with campaign.desk() as desk:
        progress, referee, decision = desk.progress, desk.referee, pending_decision(desk)
        run, undone = referee.run, desk.undoable()
        untouched = all(method == "amend" for method, *_ in run.inputs)
        return View(
            name=campaign.name,
            revision=progress.revision,
            phase=_phase(desk, decision),
            game=desk.game,
            state=run.state,
            step_start=run.state if untouched else run.load(run.start),
            result_facts=closing.facts if (closing := closing_entry(desk)) else [],
            state_before_result=desk.referee_before(closing).run.state if closing else run.state,
            turn=desk.game.turn(run.state),
            outcome=desk.game.outcome(run.state),
            question=run.question,
            subject=referee.subject(),
            menu=referee.menu(),
            paused=referee.position.paused,
            draft=_draft(desk),
            waiting=_waiting(desk),
            decision=decision,
            undoable=next(line[1:] for line in undone.lines if line.startswith("▼")) if undone else None,
            undo_is_public=bool(undone) and undone not in desk.drafted,
            places=progress.places,
            moving=progress.moving,
            last_poll=progress.last_poll,
            trouble=progress.trouble,
            notice=progress.notice,
        )


def _phase(desk: Desk, decision: Decision | None) -> Phase:
    if decision:
        return "decision"
    if desk.next_part:
        return "sent" if desk.in_flight else "draft"
    return "waiting" if desk.referee.question else "finished"


def _draft(desk: Desk) -> Draft | None:
    if not (desk.drafted or desk.next_part):
        return None
    protocol, parts = desk.address.protocol, [part for part in desk.progress.parts if part.state != "seen"]
    last = desk.drafted[-1].kind if desk.drafted else None
    ask = desk.referee.open_ask if last == "ask" else None
    return Draft(
        blocks_of(desk),
        parts,
        [(body_size(part.body, protocol), part.body.count("\n") + 1) for part in parts],
        desk.place.limits,
        alterations("\n".join(part.body for part in parts), protocol),
        parse_anchor(ask.anchor).text if ask else None,
        is_story=last == "story",
    )


def _waiting(desk: Desk) -> Waiting | None:
    if (case := live_case(desk)) is None or (asked := desk.progress.asked) is None:
        return None
    resolution, window, patience = case.resolve(), case.window, desk.setup.play.patience
    counted = {post.number: value for post, value in resolution.counted}
    skipped = {post.number: reason for post, reason in resolution.skipped}
    doubtful = resolution.pending and resolution.pending[0].number
    replies = [
        Reply(post, window.origins[n := post.number][1].number, counted.get(n), skipped.get(n), n == doubtful)
        for post in window.posts
    ]
    overdue = resolution.state == "waiting" and bool(patience) and desk.now - asked.seen_at > patience * 60
    return Waiting(
        case.ask.subject,
        parse_anchor(case.ask.anchor).text,
        window.ask.number,
        asked.seen_at,
        overdue,
        replies,
        resolution.tally,
    )


def journal(campaign: Campaign) -> list[Entry]:
    """What readers have seen, oldest first. It holds no unrevealed key."""
    with campaign.desk() as desk:
        return list(desk.store.entries("published"))[::-1]


def status(campaign: Campaign) -> dict[str, Any]:
    """The document of `status --json`."""
    seen = view(campaign)
    with campaign.desk() as desk:
        asks, posts = desk.store.asks(), desk.progress.posted
        results = {result.number: result for entry in list(desk.history())[::-1] for result in entry.results}
    asked_at, menu, decision = dict(asks), seen.menu, seen.decision
    parts = [
        part.model_dump(include={"name", "mail", "body", "subject"})
        for part in (seen.draft.parts if seen.draft else [])
    ]
    waiting: dict[str, Any] | None = None
    if seen.phase == "waiting":
        labels = [option.label for option in menu.options] if menu else []
        waiting = {"kind": "choice", "options": labels} if menu else {"kind": "number", "min": 1, "max": 100}
        waiting |= {"anchor": seen.waiting.anchor, "overdue": seen.waiting.overdue} if seen.waiting else {}
    return {
        "phase": seen.phase,
        "turn": seen.turn,
        "outcome": seen.outcome,
        "draft": {**parts[0], "parts": parts} if parts else None,
        "waiting": waiting,
        "decision": decision
        and {
            "kind": decision.kind,
            "text": decision.text,
            "options": [option.label for option in decision.options],
            "suggestion": decision.suggestion,
        },
        "rolls": [
            asdict(result) | {"asked_at": asked_at.get(number)} for number, result in sorted(results.items())
        ],
        "threads": [place.url for place in seen.places],
        "waits": len(asks),
        "gm_posts": posts,
    }
