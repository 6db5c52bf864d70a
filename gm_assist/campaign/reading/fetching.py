"""Fetch a campaign's thread and act on what is new."""

import re
from collections.abc import Iterator
from contextlib import suppress

from gm_assist.boards.address import Address, parse_address
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Update
from gm_assist.campaign.anchoring import is_live, review
from gm_assist.campaign.backup import keep_rolling_backup
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.desk import Desk
from gm_assist.campaign.drafting import carry_on
from gm_assist.campaign.hearing import tag_of, take_posts
from gm_assist.campaign.models import Place, note
from gm_assist.campaign.next_thread import is_crowded, may_follow
from gm_assist.messages import UserError
from gm_assist.thread.post import Post

LONGEST_BACKOFF = 300  # seconds
READ_BACK_TIME = 60  # seconds for a post that the board accepted to show, before the GM is asked
_RECHECK_EVERY = 60  # seconds
_MOST_CANDIDATES = 5


def listen(campaign: Campaign, recheck: bool = False) -> None:
    """With `recheck`, the replies to the live ask are read again, in case one was deleted."""
    with campaign.wire():
        try:
            _listen(campaign, recheck)
        except UserError as error:
            with campaign.desk() as desk:
                desk.progress.failures += 1
                desk.progress.trouble = note(error.message)
                _conclude(desk, (error.retry_after if isinstance(error, BoardError) else None) or 0)
            raise
        keep_rolling_backup(campaign)


def _listen(campaign: Campaign, recheck: bool) -> None:
    with campaign.desk() as desk:
        progress = desk.progress
        recheck = is_live(desk) and (recheck or not 0 <= desk.now - progress.last_recheck < _RECHECK_EVERY)
    try:
        _fetch(campaign, recheck)
    except BoardError:
        if not (progress.moving and _follow_on(campaign)):  # the old thread may be gone for good
            raise
    while _follow_on(campaign):
        recheck = True
    with campaign.desk() as desk:
        unsettled = not recheck and review(desk, act=False)
    if unsettled:
        _fetch(campaign, recheck=True)
    with campaign.desk() as desk:
        desk.progress.failures, desk.progress.trouble, desk.progress.last_poll = 0, None, desk.now
        act_on_posts(desk)
        _conclude(desk)


def act_on_posts(desk: Desk) -> None:
    progress = desk.progress
    progress.restored = False
    waiting_on_room = not (desk.in_flight or progress.moving) and (progress.parts or is_live(desk))
    if not review(desk) and waiting_on_room and is_crowded(desk):
        carry_on(desk)


def _fetch(campaign: Campaign, recheck: bool) -> None:
    with campaign.desk() as desk:
        asked, address, cursor = desk.progress.asked, desk.address, desk.place.cursor
        if recheck and asked:
            cursor = asked.cursor if asked.thread == desk.thread else None
    update = campaign.client().fetch(address, cursor)
    with campaign.desk() as desk:
        if recheck or not update.after:
            desk.progress.last_recheck = desk.now
        take_update(desk, update)


def take_update(desk: Desk, update: Update) -> None:
    place, before = desk.place, desk.place.cursor
    place.cursor, place.title = update.cursor, update.title or place.title
    place.size, place.archived = update.size, update.archived
    desk.progress.board_time = update.now
    take_posts(desk, update.after, update.posts, before)


def _follow_on(campaign: Campaign) -> bool:
    """Move to the next thread, if there is one that holds our next post."""
    with campaign.desk() as desk:
        progress = desk.progress
        if not (progress.moving or progress.restored):
            return False
        here, last_posts = desk.address, desk.store.posts(desk.thread, desk.place.last - 30)
        titles = [desk.place.title, *([progress.moving.title] if progress.moving else [])]
        known = {place.url for place in progress.places}
    given = [parse_address(progress.moving.url)] if progress.moving and progress.moving.url else []
    unread = None
    for address in (
        given or list(dict.fromkeys(_candidates(campaign, here, titles, last_posts)))[:_MOST_CANDIDATES]
    ):
        if address.url in known:
            continue
        try:
            update = campaign.client().fetch(address)
        except BoardError as error:
            if given or error.retry_after:
                raise
            unread = error if error.transient else unread
            continue
        with campaign.desk() as desk:
            if move_in(desk, address, update.posts):
                take_update(desk, update)
                return True
    if unread:  # it may be the one, so nothing is sent on the strength of this search
        raise unread
    return False


def move_in(desk: Desk, address: Address, posts: list[Post]) -> bool:
    progress = desk.progress
    if not any((tag_of(desk, post) or 0) > progress.posted for post in posts):
        return False
    title = progress.moving.title if progress.moving else ""
    progress.places.append(Place(url=address.url, title=title, limits=desk.place.limits))
    return True


def _candidates(
    campaign: Campaign, here: Address, titles: list[str], last_posts: list[Post]
) -> Iterator[Address]:
    """Newer threads of this board only, so that no reader's link can send us elsewhere."""
    found: list[Address] = []
    with suppress(BoardError):  # not every board serves its list
        listings = sorted(campaign.client().threads(here), key=lambda listing: listing.title != titles[-1])
        found += [row.address for row in listings if any(may_follow(row.title, title) for title in titles)]
    for url in re.findall(r"h?ttps?://[!-~]+", "\n".join(post.body for post in last_posts)):
        with suppress(UserError):
            found.append(parse_address(url))
    return (a for a in found if (a.root, a.board) == (here.root, here.board) and int(a.key) > int(here.key))


def _conclude(desk: Desk, asked_to_wait: float = 0) -> None:
    """Give up on a post that has not shown, and set the next poll."""
    progress, part, board = desk.progress, desk.next_part, desk.config.board
    if part and (
        part.state == "sending" or (part.state == "posted" and abs(desk.now - part.sent_at) > READ_BACK_TIME)
    ):
        part.state = "unknown"
        progress.revision += 1
    pause = board.poll_interval if desk.in_flight or is_live(desk) else board.idle_interval
    backoff = (
        min(board.poll_interval * 2 ** min(progress.failures, 16), LONGEST_BACKOFF)
        if progress.failures
        else 0
    )
    progress.tried_at, progress.next_poll = desk.now, desk.now + max(pause, backoff, asked_to_wait)
