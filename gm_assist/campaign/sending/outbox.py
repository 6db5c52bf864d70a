"""Approving and sending. Nothing is sent without approval, and no approval sends a post twice."""

import time
from contextlib import suppress

from gm_assist.boards.address import pasted_address
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Submission
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.doing.writing import require_sound, roll_dice
from gm_assist.campaign.drafting.redrafting import redraft
from gm_assist.campaign.reading.fetching import read_thread
from gm_assist.campaign.sending.refusals import LONGEST_WAIT, MOST_WAITS, interval, judge, rest_after
from gm_assist.campaign.storing.models import Part, Run
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError
from gm_assist.thread import moves

_READ_BACKS = (0.5, 1.5, 4)  # seconds between looks, outlasting a five-second cache
_HELD_FOR = 180  # seconds; posts in the board's other threads may have broken our run by then


def approve(campaign: Campaign, serial: int, manual: bool = False, run: float | None = None) -> None:
    """Reads the thread first: the draft may be out already, or its reply deleted. Then freezes the draft.

    With `run`, the queue's pages follow it, that many seconds apart.
    """
    with campaign.as_of(serial) as tx:
        _require_draft(tx)
        manual = manual or not tx.address.speaks.can_post
        is_pasted = not tx.address.speaks.can_read or (manual and tx.progress.polling.offline)
    try:
        if not is_pasted:
            read_thread(campaign, recheck=True)
    except BoardError:
        if (
            not manual or tx.progress.standing == "unread"
        ):  # by hand, a game goes on even where fetching is blocked
            raise
    with campaign.as_of(serial) as tx:
        tx.progress.pace.run = None if run is None or manual else Run(interval=run)
        _freeze(tx, manual)


def go_on(campaign: Campaign, run: float | None) -> None:
    """Say afresh whether the queue follows a post that is already approved."""
    with campaign.transaction() as tx:
        tx.progress.pace.run = None if run is None or _asks(tx) else Run(interval=run)


def _asks(tx: Transaction) -> bool:
    draft = tx.draft
    return any(part.asks for part in draft.parts) or any(isinstance(e.move, moves.Ask) for e in draft.entries)


def _require_draft(tx: Transaction) -> None:
    if not tx.in_flight:
        require_sound(tx, "problem", "broken", "doubt")
    if tx.in_flight or tx.next_part is None:
        raise UserError("campaign.no_draft")


def _freeze(tx: Transaction, manual: bool) -> None:
    progress = tx.progress
    if progress.standing == "behind":
        raise UserError("campaign.noted", **progress.behind)
    if progress.standing == "unread":
        raise UserError("campaign.unread")
    roll_dice(tx)
    redraft(tx)  # a move names the old thread's last post
    _require_draft(tx)
    parts = [part for part in tx.draft.parts if part.state != "seen"]
    for part in parts:
        part.become("manual" if manual else "approved")
    if _asks(tx):
        progress.pace.run = None
    progress.pace.signpost = 1 + MOST_WAITS if parts[0].continues is not None and not manual else 0
    progress.serial += 1
    progress.polling.next = min(progress.polling.next, tx.now + tx.config.board.poll_interval)


def deliver(campaign: Campaign, patient: bool = True) -> None:
    """Send each approved part and read it back. Unless `patient`, leave to a later call what must wait."""
    while (pause := _pause(campaign)) is not None and (patient or not pause):
        time.sleep(min(pause, 1))  # the GM may stop a run meanwhile
        with campaign.wire():
            if _pause(campaign) == 0:
                _send_next(campaign, patient)


def has_mail(tx: Transaction) -> bool:
    """Whether anything is approved and free to go."""
    part, pace = tx.next_part, tx.progress.pace
    if part and tx.in_flight:
        is_held = part.held_at == tx.place.last and abs(tx.now - part.sent_at) < _HELD_FOR
        return part.state == "approved" and not is_held
    return bool((pace.signpost and not tx.progress.moving) or (pace.run and not pace.run.paused))


def _pause(campaign: Campaign) -> float | None:
    """Seconds until the next post may go, or None if there is none to send."""
    with campaign.transaction() as tx:
        part, pace = tx.next_part, tx.progress.pace
        if pace.run and not (tx.in_flight or (tx.draft.page and part)):
            pace.run = None
        if not has_mail(tx):
            return None
        longest = max(interval(tx), LONGEST_WAIT if pace.signpost or (part and part.waits) else 0)
        pace.next_post = min(pace.next_post, tx.now + longest)  # the clock may have been set back
        return max(0, pace.next_post - tx.now)


def _send_next(campaign: Campaign, patient: bool) -> None:
    with campaign.transaction() as tx:
        is_between = not tx.in_flight
    if is_between and tx.progress.pace.signpost:
        _leave_signpost(campaign)
        return
    if is_between and not _approve_next_page(campaign):
        return
    with campaign.transaction() as tx:
        part, moving = tx.next_part, tx.progress.moving
        if not (part and part.state == "approved"):
            return
        part.become("sending")
        part.sent_at, tx.progress.pace.next_post = tx.now, tx.now + interval(tx)
        address = pasted_address(moving.url) if moving and moving.url else tx.address
    sent = campaign.home.client().send(
        address, Submission(part.name, part.mail, part.body, part.subject), part.agreed
    )
    with campaign.transaction() as tx:
        refusal = judge(tx, sent)
    if refusal:
        raise refusal
    if sent.kind in ("posted", "unknown"):
        _await(campaign, part, _READ_BACKS if patient else ())


def _approve_next_page(campaign: Campaign) -> bool:
    """Only when it is due, and on a fresh reading: a reply may have brought the game's turn round."""
    try:
        read_thread(campaign)
        with campaign.transaction() as tx:
            if tx.draft.page and tx.progress.pace.run and not tx.in_flight:
                _freeze(tx, manual=False)
            return tx.in_flight
    except UserError as error:
        with campaign.transaction() as tx:
            tx.progress.pace.run = None
            tx.tell(error.message)
        raise


def _await(campaign: Campaign, part: Part, pauses: tuple[float, ...]) -> None:
    for pause in (0, *pauses):
        time.sleep(pause)
        with suppress(BoardError):  # shown as the campaign's trouble; a later poll reads the post back
            read_thread(campaign)
        with campaign.transaction() as tx:
            if not (
                tx.next_part and tx.next_part.sent_at == part.sent_at and tx.next_part.state != "approved"
            ):
                return


def _leave_signpost(campaign: Campaign) -> None:
    """A courtesy outside the record: never read back, and tried again only after a stated wait."""
    with campaign.transaction() as tx:
        tries, places, gm = tx.progress.pace.signpost, tx.progress.places, tx.config.gm
        tx.progress.pace.signpost = 0
        if (
            len(places) < 2
            or (old := places[-2]).archived
            or old.last >= (old.cap or old.limits.posts or old.last + 1)
        ):
            return
        body = tx.words("共通/次スレの案内", 題名=tx.place.title, URL=tx.place.url)
    sent = campaign.home.client().send(pasted_address(old.url), Submission(gm.signed_name, gm.mail, body))
    with campaign.transaction() as tx:
        tx.progress.pace.signpost = tries - 1 if sent.kind == "wait" else 0
        rest_after(tx, sent)
