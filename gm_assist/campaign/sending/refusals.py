"""What a board said to a post, and the step that follows from it."""

from gm_assist.boards.exchange import Sent
from gm_assist.boards.limits import tightened
from gm_assist.campaign.drafting.next_thread import next_title
from gm_assist.campaign.drafting.redrafting import withdraw
from gm_assist.campaign.reading.read_back import read_back
from gm_assist.campaign.storing.models import Moving, Part
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError, message

MOST_WAITS = 2  # some boards ban a host that keeps trying
LONGEST_WAIT = 600  # seconds
_EXPLAINED = {
    "human": "needs_a_person",
    "wait": "refused",
    "cookie": "refused",
    "too_long": "too_long_for_board",
}


class RefusedError(UserError):
    exit_code = 1


def interval(tx: Transaction) -> float:
    run = tx.progress.pace.run
    return max(tx.config.board.post_interval, tx.place.limits.interval or 0, run.interval if run else 0)


def rest_after(tx: Transaction, sent: Sent) -> None:
    stated = sent.wait + 1 if sent.wait else 0  # boards round the wait down
    tx.progress.pace.next_post = tx.now + max(interval(tx), stated)


def judge(tx: Transaction, sent: Sent) -> UserError | None:
    part = tx.next_part
    if part is None or part.state != "sending":  # a pasted copy of the thread has already shown it
        return None
    rest_after(tx, sent)
    tx.progress.serial += 1
    may_retry = part.waits < MOST_WAITS and (sent.wait or 0) < LONGEST_WAIT
    match sent.kind:
        case "posted" | "unknown":
            part.become(sent.kind)
        case "consent":
            part.become("consent")
            part.page = sent.text
        case "wait" | "cookie" if may_retry:
            part.become("approved")
            part.waits += 1
            if sent.kind == "cookie":
                tx.tell(message("campaign.cookie", name=sent.about))
        case "in_a_row":
            return _hold(tx, part, sent)
        case _:
            refusal = RefusedError(f"campaign.{_EXPLAINED.get(sent.kind, sent.kind)}", reason=sent.text)
            _learn(tx, part, sent)
            withdraw(tx)
            read_back(tx)
            tx.tell(refusal.message)
            return refusal
    return None


def _hold(tx: Transaction, part: Part, sent: Sent) -> UserError | None:
    """It stays approved, and is tried again when someone else has posted."""
    is_news, part.held_at = part.held_at is None, tx.place.last
    part.become("approved")
    return RefusedError("campaign.in_a_row", reason=sent.text) if is_news else None


def _learn(tx: Transaction, part: Part, sent: Sent) -> None:
    progress, place, moving = tx.progress, tx.place, tx.progress.moving
    if sent.kind == "too_long":
        place.limits = tightened(place.limits, sent, part.body, tx.address.protocol)
    elif sent.kind == "word":
        progress.chain.spelling += 1
    elif sent.kind == "thread_quota" and moving:
        moving.request = "out" if place.archived else "drafted"
    elif sent.kind == "closed" and moving and moving.request:
        moving.request = "out"
    elif sent.kind == "closed":
        progress.moving = Moving(title=next_title(place, tx.address.protocol), by_choice=True)
