"""Find the thread that the campaign has gone on in."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from gm_assist.boards.address import Address, parse_address, pasted_address
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Update
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.drafting.next_thread import likeness
from gm_assist.campaign.reading.read_back import last_of_ours
from gm_assist.campaign.reading.recognising import by_key, find, is_gms, next_by_key, next_in_record_1
from gm_assist.campaign.storing.models import Place
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError, message
from gm_assist.thread.post import Post

_MOST_CANDIDATES = 20
_ALIKE = 0.5  # titles; loose, since it only picks the threads to look in


class Found(NamedTuple):
    address: Address
    update: Update
    post: Post  # the first of ours there
    is_sure: bool  # to be no copy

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
    if tx.progress.standing == "unread" and not tx.recorded:
        found += [post for post in posts if is_gms(tx, post) and tx.place.url in post.body]
    return min((post for post in found if post), key=lambda post: post.number, default=None)


def move_in(tx: Transaction, address: Address, first: Post) -> None:
    progress = tx.progress
    title = progress.moving.title if progress.moving else ""
    progress.places.append(Place(url=address.url, title=title, limits=tx.place.limits, first=first.number))
    progress.moving, progress.offered = None, []
    if progress.standing == "unread":  # what was said of the old thread was only half the story
        progress.notice = None
    tx.draft.made_for = ""


def search(campaign: Campaign, is_lost: bool) -> tuple[Found | None, BoardError | None]:
    """Also gives the error of a thread that could not be read, and may be the one.

    Anyone can copy a post, and its trip too once the key is out. No copy is older than the original, but
    after a restore the original may be out of sight, so only the GM's ID, trip or word settles it.
    `is_lost` says that the present thread cannot be read, and may hold posts that come first.
    """
    with campaign.transaction() as tx:
        moving, is_restored = tx.progress.moving, tx.progress.standing == "unread"
        if not (moving or is_restored):
            return None, None
        here, last_posts, known = tx.address, tx.recent_posts(), {place.url for place in tx.progress.places}
        title = moving.title if moving else tx.place.title
        linking = last_posts if is_restored else tx.store.posts(tx.thread, last_of_ours(tx))
        named = _newer(here, _links([post for post in last_posts if is_gms(tx, post)]))
    given = [pasted_address(moving.url)] if moving and moving.url else []
    candidates = given or [*named, *_listed(campaign, here, title), *_newer(here, _links(linking))]
    found, others, unread = list[Found](), list[str](), dict[str, BoardError]()
    for address in [each for each in dict.fromkeys(candidates) if each.url not in known][:_MOST_CANDIDATES]:
        try:
            update = campaign.home.client().fetch(address)
        except BoardError as error:
            if given or error.retry_after:
                raise
            if error.transient or (is_restored and address in named):
                unread[address.url] = error
            continue
        with campaign.transaction() as tx:
            if post := arrival(tx, update.posts):
                if is_lost and is_restored and by_key(tx, [post]) and not next_by_key(tx, [post]):
                    continue
                is_sure = not is_restored or address in (*given, *named) or is_gms(tx, post)
                found.append(Found(address, update, post, is_sure))
            elif not update.closed:
                others.append(address.url)
    found.sort(key=lambda each: each.time)
    sure = [each for each in found if each.is_sure]
    chosen = sure[0] if sure and (len(sure) == 1 or sure[0].time < sure[1].time) else None
    doubted = [] if chosen else [*(unread if is_restored else ()), *(each.address.url for each in found)]
    with campaign.transaction() as tx:
        offered = doubted or others * bool(moving and moving.request)
        if offered != tx.progress.offered:
            tx.progress.offered, tx.progress.serial = offered, tx.progress.serial + 1
        if doubted:
            tx.tell(message("campaign.maybe_a_copy"))
    return chosen, None if chosen else next(iter(unread.values()), None)


def _listed(campaign: Campaign, here: Address, title: str) -> list[Address]:
    """The likeliest first."""
    titles: dict[Address, str] = {}
    with suppress(BoardError):  # not every board serves its list
        titles = {row.address: row.title for row in campaign.home.client().threads(here)}
    scores = {each: likeness(titles[each], title) + (titles[each] == title) for each in _newer(here, titles)}
    return sorted((each for each in scores if scores[each] >= _ALIKE), key=lambda each: -scores[each])


def _links(posts: list[Post]) -> Iterator[Address]:
    for url in re.findall(r"h?ttps?://[!-~]+", "\n".join(post.body for post in posts)):
        with suppress(UserError):
            yield parse_address(url)


def _newer(here: Address, found: Iterable[Address]) -> list[Address]:
    """Of this board only, so that no reader's link can send us elsewhere. Oldest first."""
    newer = (a for a in found if (a.root, a.board) == (here.root, here.board) and int(a.key) > int(here.key))
    return sorted(newer, key=lambda address: int(address.key))
