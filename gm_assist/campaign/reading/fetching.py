"""Fetch a campaign's thread, and set when to do so again."""

from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Update
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.drafting.redrafting import redraft
from gm_assist.campaign.reading.following import move_in, search
from gm_assist.campaign.reading.read_back import last_of_ours, take_posts
from gm_assist.campaign.reading.recognising import may_be_gms
from gm_assist.campaign.storing.backup import keep_rolling
from gm_assist.campaign.storing.models import note
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError, message

LONGEST_BACKOFF = 300  # seconds
READ_BACK_TIME = 60  # seconds for a post that the board accepted to show, before the GM is asked
_RECHECK_EVERY = 60  # seconds
_POSTS_A_BACKUP = 10  # for a game that has no turns


def read_thread(campaign: Campaign, recheck: bool = False) -> None:
    """With `recheck`, the replies to the open asks are read again, in case one was deleted."""
    with campaign.wire():
        try:
            _read(campaign, recheck)
        except UserError as error:
            with campaign.transaction() as tx:
                tx.progress.polling.failures += 1
                tx.progress.polling.trouble, tx.progress.pace.run = note(error.message), None
                _conclude(tx, (error.retry_after if isinstance(error, BoardError) else None) or 0)
            raise
        back_up(campaign)


def _read(campaign: Campaign, recheck: bool) -> None:
    with campaign.transaction() as tx:
        polling, closings = tx.progress.polling, tx.draft.closings
        recheck = bool(tx.progress.asked) and (
            recheck or not 0 <= tx.now - polling.rechecked < _RECHECK_EVERY
        )
    lost = _fetch(campaign, recheck)
    while True:
        found, unread = search(campaign, is_lost=bool(lost))
        if found is None:
            break
        with campaign.transaction() as tx:
            move_in(tx, found.address, found.post)
            take_update(tx, found.update)
        lost, recheck = None, True
    with campaign.transaction() as tx:
        is_new_result = tx.draft.closings not in ([], closings)
        can_go_on = tx.progress.moving and (tx.progress.standing != "unread" or tx.progress.offered)
    if lost and not can_go_on:
        raise lost
    if is_new_result and not (recheck or lost):
        _fetch(campaign, recheck=True)
    with campaign.transaction() as tx:
        polling, trouble = tx.progress.polling, unread or lost
        polling.failures, polling.trouble = 0, note(trouble.message) if trouble else None
        polling.last = polling.last if unread else tx.now  # so nobody is advised to send again
        polling.offline = False
        if not tx.progress.offered:
            mark_read(tx)
        _conclude(tx)


def mark_read(tx: Transaction) -> None:
    if tx.progress.standing == "unread":
        tx.progress.become("playing")
        redraft(tx)
        later = () if tx.recorded else tx.store.posts(tx.thread, max(last_of_ours(tx), 1))
        if post := next((post for post in later if may_be_gms(tx, post)), None):
            tx.tell(message("campaign.cannot_catch_up", number=post.number))


def _fetch(campaign: Campaign, recheck: bool) -> BoardError | None:
    """Returns the error of a thread that the campaign can leave behind."""
    with campaign.transaction() as tx:
        address, cursor = tx.address, tx.place.cursor
        if recheck and (oldest := next(iter(tx.progress.asked), None)):
            cursor = oldest.cursor if oldest.thread == tx.thread else None
    try:
        update = campaign.home.client().fetch(address, cursor)
    except BoardError as error:
        with campaign.transaction() as tx:
            if error.gone:
                tx.place.archived = True
                redraft(tx)
            if error.gone or (tx.progress.moving and tx.next_part and tx.next_part.state != "draft"):
                return error
        raise
    with campaign.transaction() as tx:
        if recheck or not update.after:
            tx.progress.polling.rechecked = tx.now
        take_update(tx, update)
    return None


def take_update(tx: Transaction, update: Update) -> None:
    place, before = tx.place, tx.place.cursor
    was = place.archived, place.cap, place.size_cap
    place.cursor, place.title, place.size = update.cursor, update.title or place.title, update.size
    place.archived, place.cap, place.size_cap = update.archived or update.closed, update.cap, update.size_cap
    tx.progress.polling.board_time = update.now
    if take_posts(tx, update.after, update.posts, before):
        return
    if tx.progress.asked or was != (place.archived, place.cap, place.size_cap):  # a deadline may have passed
        redraft(tx)


def _conclude(tx: Transaction, asked_to_wait: float = 0) -> None:
    """Give up on a post that has not shown, and set the next poll."""
    progress, part, board = tx.progress, tx.next_part, tx.config.board
    polling = progress.polling
    if part and (
        part.state == "sending" or (part.state == "posted" and abs(tx.now - part.sent_at) > READ_BACK_TIME)
    ):
        part.become("unknown")
        progress.serial, progress.pace.run = progress.serial + 1, None
    is_expecting = tx.in_flight or progress.asked or (progress.moving and progress.moving.request)
    pause = max(board.poll_interval if is_expecting else board.idle_interval, tx.address.speaks.poll_interval)
    backoff = (
        min(board.poll_interval * 2 ** min(polling.failures, 16), LONGEST_BACKOFF) if polling.failures else 0
    )
    polling.tried_at, polling.next = tx.now, tx.now + max(pause, backoff, asked_to_wait)


def back_up(campaign: Campaign) -> None:
    """Once a turn is out, so that it never holds up a draft."""
    with campaign.transaction() as tx:
        entry, posts = next(tx.store.entries(), None), tx.store.count_ours()
        if entry is None or (stage := entry.turn + posts // _POSTS_A_BACKUP) == tx.progress.backed_up:
            return
        tx.progress.backed_up = stage
    try:
        keep_rolling(
            campaign.home.root / "backups" / campaign.name,
            f"{posts:05}-turn{entry.turn}",
            campaign.snapshot(),
        )
    except UserError as error:
        with campaign.transaction() as tx:
            tx.tell(error.message)
