"""Take in what a thread holds, and look in it for posts of ours."""

from collections.abc import Sequence

from gm_assist.campaign.drafting.redrafting import redraft, withdraw
from gm_assist.campaign.profiles import family_of
from gm_assist.campaign.reading.catching_up import CatchUp
from gm_assist.campaign.reading.posted_pages import drop_posted_pages
from gm_assist.campaign.reading.publishing import publish
from gm_assist.campaign.reading.recognising import by_key, find, has_its_trip, may_be_gms
from gm_assist.campaign.storing.models import Part, note
from gm_assist.campaign.storing.store import sign_of
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import Message, UserError, message
from gm_assist.thread.post import Post
from gm_assist.thread.record.editions import record_1, version_opened
from gm_assist.thread.record.ledger import At
from gm_assist.thread.record.v2.chain import items_of
from gm_assist.thread.record.v2.grammar import Checkpoint
from gm_assist.thread.record.v2.signing import signed_form
from gm_assist.thread.rolls import KEY
from gm_assist.thread.text import fold
from gm_assist.thread.trips import possible_trips, trip

MOST_SKIPS = 2  # keys spent on one post, before the game goes on with it as it is
_FARTHEST = 2000  # keys that a thread can be ahead by


def take_posts(tx: Transaction, after: int, posts: Sequence[Post], cursor: str | None) -> bool:
    """Replace the thread's posts above `after`, and say whether that was news. `cursor` is from before."""
    known = tx.store.posts(tx.thread, after)
    if known != list(posts):
        _tell_of_deletions(tx, known, posts)
        tx.store.replace_posts(tx.thread, after, posts)
        tx.place.last = posts[-1].number if posts else after
    elif tx.progress.standing != "unread" and not tx.progress.earlier:
        return False
    signs = set(map(sign_of, known))
    read_back(tx, [post for post in posts if sign_of(post) not in signs], cursor)
    return True


def _tell_of_deletions(tx: Transaction, known: Sequence[Post], posts: Sequence[Post]) -> None:
    """Posts missing only from the end are more likely a copy that was cut short."""
    if list(posts) == list(known[: len(posts)]):
        return
    present = {(post.stamp, post.id) for post in posts if not post.deleted}
    if gone := [post for post in known if not post.deleted and (post.stamp, post.id) not in present]:
        tx.tell(message("campaign.deleted", numbers=", ".join(str(post.number) for post in gone[:10])))
        if any(version_opened(post) and tx.store.is_ours(post) for post in gone):
            tx.tell(message("campaign.opening_deleted"))
        tx.progress.serial += not tx.draft.parts  # a ruling on screen may now be about another reply


def last_of_ours(tx: Transaction) -> int:
    return max([tx.place.first - 1, *(at.post.number for at in tx.store.ours(20) if at.thread == tx.thread)])


def read_back(tx: Transaction, new: Sequence[Post] = (), cursor: str | None = None) -> None:
    """A deletion can give a `new` post a number that one of ours once had."""
    last = last_of_ours(tx)
    lower = [post for post in new if tx.place.first <= post.number <= last and not tx.store.is_ours(post)]
    posts = [post for post in (*lower, *tx.store.posts(tx.thread, last)) if not post.deleted]
    unseen = set(map(sign_of, new))
    while True:
        landed = _see_parts(tx, posts, unseen, cursor)
        _catch_up(tx, posts, cursor)
        redraft(tx)
        if not (landed and posts):  # the next draft may be out too
            return


def _see_parts(tx: Transaction, posts: list[Post], new: set[int], cursor: str | None) -> bool:
    landed = False
    while (part := tx.next_part) and not (part.continues is not None and tx.progress.moving):
        post = find(tx, part, [post for post in posts if post.number > part.after or sign_of(post) in new])
        if post is None:
            break
        posts.remove(post)
        at, fault = At(tx.thread, post), _fault(tx, part, post)
        if fault and _can_repair(tx, part, post):
            _disown(tx, part, at, fault)
            break
        if fault:
            tx.tell(fault)
        elif part.chain:
            _learn_family(tx, part, post)
        publish(tx, part, at, cursor)
        landed = True
    return landed


def _moves_in(body: str) -> list[str]:
    items = items_of(At(0, Post(0, "", None, None, "", body)))
    return [repr(item) if isinstance(item, Checkpoint) else signed_form(item) for item in items]


def _fault(tx: Transaction, part: Part, post: Post) -> Message | None:
    if part.chain and _moves_in(post.body) != _moves_in(part.body):
        return message("campaign.altered", number=post.number)
    if part.chain and not has_its_trip(tx, part, post):
        return message("campaign.wrong_trip", number=post.number, trip=post.trip or "-")
    return None


def _learn_family(tx: Transaction, part: Part, post: Post) -> None:
    """Without a pre-flight, the first game post shows whether long trips are switched off."""
    key = part.name.partition("#")[2]
    if trip(key, tx.family) != post.trip:
        tx.progress.family = family_of(key, post.trip, tx.address)
        if len(post.trip or "") == 10 and tx.setup.play.needs_long_trips:
            tx.tell(message("campaign.short_trips"))


def _can_repair(tx: Transaction, part: Part, post: Post) -> bool:
    """Where the board itself made the last trip otherwise too, the next would only be wrong again."""
    chain = tx.progress.chain
    if has_its_trip(tx, part, post) or part.state in ("draft", "manual"):
        return chain.skipped < MOST_SKIPS
    keys = (tx.keys.key(chain.used, side) for side in (False, True))
    trips = {each for key in keys for each in possible_trips(key, tx.setup.family)}
    return not chain.used or any(at.post.trip in trips for at in tx.store.ours())


def _disown(tx: Transaction, part: Part, at: At, fault: Message) -> None:
    """The next game post says so, and carries the same moves under the next key."""
    chain = tx.progress.chain
    chain.skip(f"レス{at.post.number}が正しく書き込めなかったため")
    chain.spelling += 1
    tx.store.add_ours(at)
    tx.tell(message("campaign.repair", fault=fault))
    withdraw(tx)


def _catch_up(tx: Transaction, posts: list[Post], cursor: str | None) -> None:
    progress, catch_up, trouble = tx.progress, CatchUp(tx, posts, cursor), None
    was_drafted = (
        progress.earlier is not None and not progress.draft.entries and progress.standing == "playing"
    )
    known = tx.store.count_ours()
    try:
        catch_up.run()
    except UserError as error:
        trouble = message("campaign.cannot_follow", why=error.message)
    if (catch_up.taken and not was_drafted) or progress.standing == "unread":
        ours = [post for post in posts if post in catch_up.taken or may_be_gms(tx, post)]
        catch_up.taken += drop_posted_pages(tx, ours)
        tx.store.sort_ours(known)
    if catch_up.taken and not was_drafted:
        tx.tell(message("campaign.caught_up", turn=tx.campaign.looking_at(tx.published).turn))
    posts[:] = [post for post in posts if post not in catch_up.taken]
    if trouble := trouble or _gap(tx, posts):
        progress.behind = note(trouble)
        progress.become("behind")
    elif progress.standing == "behind":
        progress.become("playing")


def _gap(tx: Transaction, posts: Sequence[Post]) -> Message | None:
    """Whether the thread shows that we once went further than it lets us follow."""
    progress, parts = tx.progress, [part for part in tx.draft.parts if part.state != "seen"]
    drafted = max([progress.chain.used, *(part.chain.used for part in parts if part.chain)])
    printed = {key for post in posts if post.trip for key in KEY.findall(fold(post.body))}
    later_keys = tx.keys.numbers(drafted + 2, _FARTHEST) if printed and tx.recorded else {}
    if any(number > drafted for number in by_key(tx, posts)) or printed & set(later_keys):
        return message("campaign.behind", number=tx.store.count_ours() + 1)
    if earlier := progress.earlier:
        claims = (claim for post in posts if (claim := record_1.tagged(post.body)))
        if any(
            c.number > earlier.posted + len(parts) * earlier.frozen and c.is_signed_by(tx.keys.public)
            for c in claims
        ):
            return message("campaign.behind", number=earlier.posted + 1)
    return None
