"""Take posts copied from a browser, where the board cannot be fetched."""

from collections.abc import Iterator

from gm_assist.boards.address import pasted_address
from gm_assist.boards.sources import parse_threads
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.reading.fetching import back_up, mark_read
from gm_assist.campaign.reading.following import arrival, move_in
from gm_assist.campaign.reading.read_back import read_back, take_posts
from gm_assist.campaign.reading.recognising import find, gist
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError, message
from gm_assist.thread.post import Post, Thread


def paste(campaign: Campaign, text: bytes) -> None:
    threads = parse_threads(text)
    with campaign.transaction() as tx:
        tx.progress.notice = None
        for thread in threads[-1 - bool(tx.progress.moving) :]:
            _take(tx, thread)
        mark_read(tx)
    back_up(campaign)


def _take(tx: Transaction, thread: Thread) -> None:
    pasted, moving = thread.posts, tx.progress.moving
    if moving and _conflict(tx, pasted) and (first := arrival(tx, pasted)):
        if not moving.url and tx.address.speaks.can_read:
            raise UserError("campaign.next_url_needed")
        move_in(tx, pasted_address(moving.url or f"{moving.title}（{tx.thread + 2}）"), first)
    elif moving and moving.url and not _overlaps(tx, pasted) and (first := arrival(tx, pasted)):
        move_in(tx, pasted_address(moving.url), first)
    if (differing := _conflict(tx, pasted)) and not _overlaps(tx, pasted, ours=True):
        raise UserError("campaign.other_thread", number=differing)
    after, is_anchored, count = pasted[0].number - 1, _overlaps(tx, pasted), tx.store.count_ours()
    posts = {post.number: post for post in (*_still_good(tx.store.posts(tx.thread, after), pasted), *pasted)}
    _require_no_gap(tx, pasted, set(range(tx.place.last + 1, max(posts))) - set(posts))
    tx.place.title = tx.place.title or thread.title
    take_posts(tx, after, sorted(posts.values(), key=lambda post: post.number), None)
    read_back(tx, pasted)
    tx.place.cursor = None
    if (part := tx.next_part) and part.state == "manual" and not _overlaps(tx, pasted[:1], ours=True):
        tx.tell(message("campaign.not_in_paste"))
    elif tx.draft.closings and not is_anchored and count == tx.store.count_ours():
        tx.tell(message("campaign.unchecked_paste"))


def _still_good(known: list[Post], pasted: list[Post]) -> Iterator[Post]:
    """Up to where another post stands in a known one's place, as after a deletion or a wrong paste."""
    now = {post.number: post for post in pasted if not post.deleted}
    for post in known:
        new = now.get(post.number, post)
        if gist(new.body) != gist(post.body) and (_likeness(new), new.id) != (_likeness(post), post.id):
            return
        yield post


def _likeness(post: Post) -> str:
    """To the minute, since a reader's view may drop the seconds."""
    return post.stamp[:16] if post.time else gist(post.body)


def _overlaps(tx: Transaction, pasted: list[Post], ours: bool = False) -> bool:
    known = [at.post for at in tx.store.ours(1)] if ours else tx.store.posts(tx.thread)
    signs = {(_likeness(post), gist(post.body)) for post in known}
    return any((_likeness(post), gist(post.body)) in signs for post in pasted)


def _conflict(tx: Transaction, pasted: list[Post]) -> int | None:
    """The number of a post that cannot be of the thread that we know."""
    known = {post.number: post for post in tx.store.posts(tx.thread) if not post.deleted}
    shown = [post for post in pasted if not post.deleted]
    both = [(post, known[post.number]) for post in shown if post.number in known]
    differing = [a.number for a, b in both if (_likeness(a), gist(a.body)) != (_likeness(b), gist(b.body))]
    # A deletion renumbers what follows it, and a view may word a post in its own way, but not most of them.
    signs = {(_likeness(post), gist(post.body)) for post in known.values()}
    strangers = [a.number for a, _ in both if (_likeness(a), gist(a.body)) not in signs]
    if (differing and len(strangers) * 2 > len(both)) or (
        1 in strangers and _likeness(both[0][0]) != _likeness(both[0][1])
    ):
        return strangers[0]
    latest = max((time for post in known.values() if (time := post.time)), default=None)
    later = (post for post in shown if post.number > tx.place.last and post.time)
    return next(
        (post.number for post in later if latest and post.time and (latest - post.time).total_seconds() > 60),
        None,
    )


def _require_no_gap(tx: Transaction, pasted: list[Post], missing: set[int]) -> None:
    """Nothing counts before our own post, unless an ask is open. Some boards leave gaps of their own."""
    part = tx.next_part
    ours = part and find(tx, part, pasted)
    if ours and not (tx.progress.asked and len(tx.draft.closings) < len(tx.progress.asked)):
        missing = {number for number in missing if number > ours.number}
    if tx.address.speaks.has_gaps:
        missing = {number for number in missing if number < pasted[0].number}
    if missing and (tx.store.count_ours() or (part and part.state == "manual")):
        raise UserError("campaign.paste_gap", number=min(missing))
