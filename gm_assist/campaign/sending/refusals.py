"""What a board said to a post, and the step that follows from it."""

from gm_assist.boards.exchange import Sent
from gm_assist.boards.limits import tightened
from gm_assist.campaign.drafting.next_thread import next_title
from gm_assist.campaign.drafting.redrafting import withdraw
from gm_assist.campaign.reading.read_back import MOST_SKIPS, read_back
from gm_assist.campaign.storing.models import Moving, Part
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError, message

MOST_WAITS = 2  # some boards ban a host that keeps trying
LONGEST_WAIT = 600  # seconds
_SPELLINGS = 2  # after the plain one; the last has a space after every character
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
            cause = _respell(tx, part) if sent.kind == "word" else _EXPLAINED.get(sent.kind, sent.kind)
            refusal = RefusedError(f"campaign.{cause}", reason=sent.text)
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


def _respell(tx: Transaction, part: Part) -> str:
    """First the body's random text is spaced out. The key in the name field can only be replaced."""
    chain = tx.progress.chain
    if not part.chain or chain.spelling >= _SPELLINGS:
        return "word_in_text"
    if chain.spelling and chain.skipped < MOST_SKIPS:
        chain.skip("NGワードを避けるため")
    chain.spelling += 1
    return "word"


def _learn(tx: Transaction, part: Part, sent: Sent) -> None:
    progress, place, moving = tx.progress, tx.place, tx.progress.moving
    if sent.kind == "too_long":
        place.limits = tightened(place.limits, sent, part.body, tx.address.protocol)
    elif sent.kind == "thread_quota" and moving:
        moving.request = "out" if place.archived else "drafted"
    elif sent.kind == "closed" and moving and moving.request:
        moving.request = "out"
    elif sent.kind == "closed":
        progress.moving = Moving(title=next_title(place, tx.address.protocol), by_choice=True)
