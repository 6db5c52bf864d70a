"""Which of a thread's posts are ours."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from gm_assist.campaign.storing.models import Part
from gm_assist.campaign.transaction import Transaction
from gm_assist.thread.post import Post
from gm_assist.thread.record.editions import record_1
from gm_assist.thread.record.ledger import At
from gm_assist.thread.record.v2.chain import items_of, skipped_in
from gm_assist.thread.text import fold, unlinked
from gm_assist.thread.trips import possible_trips

LOOK_AHEAD = 12  # keys; more than are ever skipped in a row


def gist(text: str) -> str:
    """What no board changes in a body."""
    return fold(unlinked(text))


def is_gms(tx: Transaction, post: Post) -> bool:
    ids = {at.post.id for at in tx.store.ours(5)} - {None, "???"}
    return post.id in ids or (post.trip is not None and post.trip == tx.gm_trip)


def may_be_gms(tx: Transaction, post: Post) -> bool:
    """A GM with no trip of their own could be anyone, once their ID has changed."""
    return is_gms(tx, post) or not (tx.gm_trip and tx.address.speaks.has_trips)


def has_its_trip(tx: Transaction, part: Part, post: Post) -> bool:
    return post.trip in possible_trips(part.name.partition("#")[2], tx.setup.family)


def find(tx: Transaction, part: Part, posts: Sequence[Post]) -> Post | None:
    """A game post is known by its trip. Any other, or one whose trip went wrong, is known by its text."""
    was_sent = part.state not in ("draft", "approved", "consent")
    body = gist(part.body)
    if part.chain and (post := next((post for post in posts if has_its_trip(tx, part, post)), None)):
        return post if was_sent or gist(post.body) == body else None
    is_signed = part.chain or (tx.progress.earlier and tx.progress.earlier.frozen)
    for post in posts:
        if gist(post.body) == body and (was_sent or is_signed or is_gms(tx, post)):
            return post
    for post in posts if was_sent else ():
        by_gm = part.state == "manual" or post.name == part.name.partition("#")[0] or is_gms(tx, post)
        if by_gm and _is_much_like(body, gist(post.body)):
            return post
    return None


def _is_much_like(sent: str, shown: str) -> bool:
    """A board may mask a word, roll its dice, or add a trailer."""
    if not len(sent) * 0.8 <= len(shown) <= len(sent) * 1.5 + 100:
        return False
    blocks = SequenceMatcher(None, sent, shown, autojunk=len(sent) > 1000).get_matching_blocks()
    return sum(block.size for block in blocks if block.size > 1) >= len(sent) * 0.85


def by_key(tx: Transaction, posts: Sequence[Post]) -> dict[int, tuple[Post, bool]]:
    """The earliest post under each of the next keys, and whether that was its side key."""
    first: dict[str | None, Post] = {}
    for post in reversed(posts):
        first[post.trip] = post
    known = (None, tx.gm_trip, tx.published.gm_trip)
    if not tx.recorded or not any(
        trip not in known and items_of(At(0, post)) for trip, post in first.items()
    ):
        return {}
    used = tx.progress.chain.used
    return {
        number: (first[trip], side)
        for number in range(used + 1, used + 1 + LOOK_AHEAD)
        for side in (True, False)
        for trip in possible_trips(tx.keys.key(number, side), tx.setup.family)
        if trip in first
    }


def next_by_key(tx: Transaction, posts: Sequence[Post]) -> tuple[int, Post, bool] | None:
    """The game post that follows our last. A later one may have disowned those before it."""
    for number, (post, side) in sorted(by_key(tx, posts).items(), reverse=True):
        if number - skipped_in(items_of(At(0, post))) <= tx.progress.chain.used + 1:
            return number, post, side
    return None


def next_in_record_1(tx: Transaction, link: str, posts: Sequence[Post]) -> Post | None:
    for post in posts:
        claim = record_1.tagged(post.body) if link in post.body else None
        if claim and claim.previous == link and claim.is_signed_by(tx.keys.public):
            return post
    return None
