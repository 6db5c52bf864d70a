"""Find the thread that the campaign has gone on in."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from gm_assist.boards.address import Address, parse_address, pasted_address
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Update
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.drafting.next_thread import may_follow
from gm_assist.campaign.reading.recognising import by_key, find, next_in_record_1
from gm_assist.campaign.storing.models import Place
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError
from gm_assist.thread.post import Post

_MOST_CANDIDATES = 20


class Found(NamedTuple):
    address: Address
    update: Update
    post: Post  # the first of ours there

    @property
    def time(self) -> datetime:
        return self.post.time or datetime.max.replace(tzinfo=UTC)


def arrival(tx: Transaction, posts: list[Post]) -> Post | None:
    """Our next post, if these hold it."""
    posts, part, earlier = [post for post in posts if not post.deleted], tx.next_part, tx.progress.earlier
    found = [
        find(tx, part, posts) if part and part.continues is not None and part.state != "draft" else None,
        next_in_record_1(tx, earlier.link, posts) if earlier else None,
        *(post for post, _ in by_key(tx, posts).values()),
    ]
    return min((post for post in found if post), key=lambda post: post.number, default=None)


def move_in(tx: Transaction, address: Address, first: Post) -> None:
    progress = tx.progress
    title = progress.moving.title if progress.moving else ""
    progress.places.append(Place(url=address.url, title=title, limits=tx.place.limits, first=first.number))
    progress.moving, progress.offered = None, []
    if progress.standing == "unread":  # what was said of the old thread was only half the story
        progress.notice = None
    tx.draft.made_for = ""


def search(campaign: Campaign) -> tuple[Found | None, BoardError | None]:
    """Also gives the error of a thread that could not be read, and may be the one.

    Anyone can copy a post, and its trip too once the key is out, but no copy is older than the original.
    """
    with campaign.transaction() as tx:
        moving, is_restored = tx.progress.moving, tx.progress.standing == "unread"
        if not (moving or is_restored):
            return None, None
        here, last_posts, known = tx.address, tx.recent_posts(), {place.url for place in tx.progress.places}
        titles = [tx.place.title, *([moving.title] if moving else [])]
    given = [pasted_address(moving.url)] if moving and moving.url else []
    candidates = given or list(dict.fromkeys(_candidates(campaign, here, titles, last_posts)))
    found, others, unread = list[Found](), list[str](), dict[str, BoardError]()
    for address in [each for each in candidates if each.url not in known][:_MOST_CANDIDATES]:
        try:
            update = campaign.home.client().fetch(address)
        except BoardError as error:
            if given or error.retry_after:
                raise
            unread |= {address.url: error} if error.transient else {}
            continue
        with campaign.transaction() as tx:
            if post := arrival(tx, update.posts):
                found.append(Found(address, update, post))
            elif not update.closed:
                others.append(address.url)
    found.sort(key=lambda each: each.time)
    is_tied = len(found) > 1 and found[0].time == found[1].time
    in_doubt = is_tied or (is_restored and bool(unread))
    offered = (
        [*(each.address.url for each in found), *unread]
        if in_doubt
        else others * bool(moving and moving.request)
    )
    with campaign.transaction() as tx:
        tx.progress.serial += offered != tx.progress.offered
        tx.progress.offered = offered
    return (found[0], None) if found and not in_doubt else (None, next(iter(unread.values()), None))


def _candidates(
    campaign: Campaign, here: Address, titles: list[str], last_posts: list[Post]
) -> Iterator[Address]:
    """Newer threads of this board only, so that no reader's link can send us elsewhere. Oldest first."""
    found: list[Address] = []
    with suppress(BoardError):  # not every board serves its list
        listings = campaign.home.client().threads(here)
        found += [row.address for row in listings if any(may_follow(row.title, title) for title in titles)]
    for url in re.findall(r"h?ttps?://[!-~]+", "\n".join(post.body for post in last_posts)):
        with suppress(UserError):
            found.append(parse_address(url))
    newer = (a for a in found if (a.root, a.board) == (here.root, here.board) and int(a.key) > int(here.key))
    return iter(sorted(newer, key=lambda address: int(address.key)))
