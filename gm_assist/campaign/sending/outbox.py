"""Approving and sending. Nothing is sent without approval, and no approval sends a post twice."""

import time
from contextlib import suppress

from gm_assist.boards.address import parse_address
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Sent, Submission
from gm_assist.campaign.anchoring import review
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.desk import Desk
from gm_assist.campaign.drafting import carry_on, redraft
from gm_assist.campaign.listening import listen
from gm_assist.campaign.models import note
from gm_assist.messages import UserError

_MOST_WAITS = 2  # some boards ban a host that keeps trying
_LONGEST_WAIT = 600  # seconds
_READ_BACKS = (0.5, 1.5, 4)  # seconds between looks, outlasting a five-second cache


class RefusedError(UserError):
    exit_code = 1


def approve(campaign: Campaign, revision: int, manual: bool = False) -> None:
    """Reads the thread first: the draft may be out already, or its reply deleted. Then freezes the draft."""
    with campaign.as_of(revision) as desk:
        _require_draft(desk)
    try:
        listen(campaign, recheck=True)
    except BoardError:
        if not manual or desk.progress.restored:  # by hand, a game goes on even where fetching is blocked
            raise
    with campaign.as_of(revision) as desk:
        _require_draft(desk)
        progress = desk.progress
        if progress.behind:
            raise UserError("campaign.behind", number=progress.posted + 1)
        if progress.moving:
            redraft(desk)  # it names the old thread's last post
        for part in progress.parts:
            part.state = "manual" if manual else "approved"
        progress.signpost = 1 + _MOST_WAITS if progress.moving and not manual else 0
        progress.revision += 1
        progress.next_poll = min(progress.next_poll, desk.now + desk.config.board.poll_interval)


def _require_draft(desk: Desk) -> None:
    if desk.in_flight or not desk.progress.parts:
        raise UserError("campaign.no_draft")
    if "\n" not in desk.progress.parts[0].body:
        raise UserError("campaign.empty_draft")


def withdraw(desk: Desk) -> None:
    """What is not out becomes a draft again."""
    desk.progress.parts = []
    if not review(desk):
        carry_on(desk)


def deliver(campaign: Campaign, patient: bool = True) -> None:
    """Send each approved part and read it back. Unless `patient`, leave to a later call what must wait."""
    while (pause := _pause(campaign)) is not None and (patient or not pause):
        time.sleep(pause)
        with campaign.wire():
            if _pause(campaign) == 0:
                _send_next(campaign, patient)


def _pause(campaign: Campaign) -> float | None:
    """Seconds until the next post may go, or None if there is none to send."""
    with campaign.desk() as desk:
        part, progress = desk.next_part, desk.progress
        if not (
            (part and part.state == "approved")
            or (progress.signpost and not (desk.in_flight or progress.moving))
        ):
            return None
        longest = max(_interval(desk), _LONGEST_WAIT if progress.signpost or (part and part.waits) else 0)
        progress.next_post = min(progress.next_post, desk.now + longest)  # the clock may have been set back
        return max(0, progress.next_post - desk.now)


def _interval(desk: Desk) -> float:
    return max(desk.config.board.post_interval, desk.place.limits.interval or 0)


def _send_next(campaign: Campaign, patient: bool) -> None:
    with campaign.desk() as desk:
        part, moving = desk.next_part, desk.progress.moving
        if part and part.state == "approved":
            part.state, part.sent_at = "sending", desk.now
            address = parse_address(moving.url) if moving and moving.url else desk.address
            desk.progress.next_post = desk.now + _interval(desk)
    if not (part and part.state == "sending"):
        _leave_signpost(campaign)
        return
    sent = campaign.client().send(
        address, Submission(part.name, part.mail, part.body, part.subject), part.agreed
    )
    with campaign.desk() as desk:
        refusal = _judge(desk, sent)
    if refusal:
        raise refusal
    for pause in (0, *(_READ_BACKS if patient else ())) if sent.kind in ("posted", "unknown") else ():
        time.sleep(pause)
        with suppress(BoardError):  # shown as the campaign's trouble; a later poll reads the post back
            listen(campaign)
        with campaign.desk() as desk:
            if all(p.signature != part.signature or p.state == "seen" for p in desk.progress.parts):
                return


def _judge(desk: Desk, sent: Sent) -> UserError | None:
    progress, part = desk.progress, desk.next_part
    if part is None or part.state != "sending":  # a pasted copy of the thread has already shown it
        return None
    _rest_after(desk, sent)
    progress.revision += 1
    if sent.kind in ("posted", "unknown"):
        part.state = sent.kind
    elif sent.kind == "consent":
        part.state, part.page = "consent", sent.text
    elif sent.kind == "wait" and part.waits < _MOST_WAITS and (sent.wait or 0) < _LONGEST_WAIT:
        part.state, part.waits = "approved", part.waits + 1
    else:
        key = {"human": "campaign.needs_a_person", "unreached": "campaign.unreached"}.get(
            sent.kind, "campaign.refused"
        )
        refusal = RefusedError(key, reason=sent.text)
        withdraw(desk)
        progress.notice = note(refusal.message)
        return refusal
    return None


def _leave_signpost(campaign: Campaign) -> None:
    """A courtesy outside the record: never read back, and tried again only after a stated wait."""
    with campaign.desk() as desk:
        tries, places, gm = desk.progress.signpost, desk.progress.places, desk.config.gm
        desk.progress.signpost = 0
        if len(places) < 2 or (old := places[-2]).archived or old.last >= (old.limits.posts or old.last + 1):
            return
        body = f"次スレはこちらです\n{desk.place.title}\n{desk.place.url}"
    sent = campaign.client().send(parse_address(old.url), Submission(gm.signed_name, gm.mail, body))
    with campaign.desk() as desk:
        desk.progress.signpost = tries - 1 if sent.kind == "wait" else 0
        _rest_after(desk, sent)


def _rest_after(desk: Desk, sent: Sent) -> None:
    stated = sent.wait + 1 if sent.wait else 0  # boards round the wait down
    desk.progress.next_post = desk.now + max(_interval(desk), stated)
