"""A post of ours has been seen in the thread, so its moves enter the journal."""

from dataclasses import dataclass

from gm_assist.campaign.drafting.merging import lines_of
from gm_assist.campaign.storing.models import Asked, Draft, Drafted, Entry, Intent, Part
from gm_assist.campaign.storing.store import sign_of
from gm_assist.campaign.transaction import Transaction
from gm_assist.thread import moves
from gm_assist.thread.record.ledger import At


@dataclass(frozen=True, slots=True)
class Landing:
    at: At
    cursor: str | None  # from before it
    key: int = 0
    side: bool = False


def enter(tx: Transaction, entry: Drafted, landing: Landing) -> None:
    """Play one move on the published position."""
    assert entry.move
    progress, at, referee = tx.progress, landing.at, tx.referee_at(tx.published)
    turn, outcome = referee.turn, referee.apply(entry.move, tx.positions())
    tx.published = referee.position
    tx.store.append(
        Entry(
            kind=entry.move.tag,
            turn=turn,
            lines=entry.lines,
            results=outcome.results,
            verdict=entry.verdict,
            thread=at.thread,
            post=at.post.number,
            position=referee.position,
        )
    )
    if isinstance(entry.move, moves.Begin) and entry.move.edition.record != 1:
        progress.earlier = None
    elif outcome.ask and isinstance(entry.move, moves.Ask):
        _open(tx, outcome.ask, entry, landing)
    elif outcome.ask:
        _close(tx, outcome.ask, entry)


def _open(tx: Transaction, ask: moves.Ask, entry: Drafted, landing: Landing) -> None:
    at = landing.at
    tx.store.add_ask(ask.roll, at)
    tx.progress.asked.append(
        Asked(
            ask=ask.number,
            thread=at.thread,
            number=at.post.number,
            sign=sign_of(at.post),
            key=landing.key,
            side=landing.side,
            own=entry.own,
            last_winner=tx.progress.last_winner,
            seen_at=tx.now,
            cursor=landing.cursor,
        )
    )


def _close(tx: Transaction, ask: moves.Ask, entry: Drafted) -> None:
    progress, closed = tx.progress, tx.asked(ask)
    progress.asked.remove(closed)
    progress.intents = [i for i in progress.intents if not (i.kind == "ruling" and i.ask == ask.number)]
    for asked in progress.asked:
        if entry.verdict and asked.ask < ask.number and asked.sign != closed.sign:
            asked.claimed += entry.verdict.claims
    if entry.verdict and isinstance(entry.move, moves.Settle):
        progress.last_winner = entry.verdict.winner


def publish(tx: Transaction, part: Part, at: At, cursor: str | None) -> None:
    progress, draft = tx.progress, tx.draft
    part.become("seen")
    tx.store.add_ours(at)
    progress.serial += 1
    if part.chain:  # the next post has other random text, so it starts with the plain spelling
        progress.chain = part.chain.model_copy(update={"spelling": 0})
    if part.continues is not None:
        progress.places[-2].last = part.continues
    entries = [draft.entries[index] for index in part.entries]
    for entry in (*entries, *part.asks):
        if entry.move:
            enter(tx, entry, Landing(at, cursor, progress.chain.used, part.side))
    _strike_intents(tx, entries)
    if progress.moving and progress.moving.request:
        progress.moving.request = "out"
        return
    _strike_page(tx)
    if tx.next_part is None:
        for intent in tx.intents:
            if (held := draft.held.get(intent.id)) and not held.waits:
                intent.lapsed = held.why
        progress.draft = Draft()
        if progress.earlier:
            progress.earlier.frozen = False


def _strike_intents(tx: Transaction, out: list[Drafted]) -> None:
    """What is left of each must stand alone, in case the rest of the draft is refused and made again."""
    progress, draft = tx.progress, tx.draft
    to_come = [draft.entries[index] for part in draft.parts if part.state != "seen" for index in part.entries]
    for entry in to_come if any(isinstance(entry.move, moves.Cancel) for entry in out) else ():
        is_kept = any(intent.id == entry.intent and intent.own for intent in tx.intents)
        if entry.own and isinstance(entry.move, moves.Ask) and not is_kept:
            progress.intents = [
                i for i in progress.intents if not (i.id == entry.intent and i.kind == "anchor")
            ]
            entry.intent = tx.intend(Intent(kind="one_off", own=entry.own, text=entry.move.dice)).id
    for intent in tx.intents:
        done = [entry.move for entry in out if entry.intent == intent.id]
        intent.moves = intent.moves[sum(move in intent.moves for move in done) :]
        if done and intent.kind == "anchor" and not any(isinstance(move, moves.Ask) for move in done):
            intent.ask = 0  # the old ask is cancelled, and the anchor waits for the new one
        elif done and all(entry.intent != intent.id for entry in to_come):
            progress.intents.remove(intent)


def _strike_page(tx: Transaction) -> None:
    draft = tx.draft
    if not (draft.page and (page := tx.store.page(draft.page))):
        return
    if tx.next_part is None:
        tx.store.drop_page(page.id)
        return
    out = {at for part in draft.parts if part.state == "seen" for at in part.lines}
    page.text = "\n".join(line for at, line in enumerate(lines_of(draft.text)) if at not in out).strip("\n")
    page.option = ""
    tx.store.save_page(page)
