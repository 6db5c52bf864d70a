"""Take in what a thread holds. Reading a post of ours back is the only thing that makes it published."""

from collections.abc import Sequence

from gm_assist.campaign.blocks import blocks_of
from gm_assist.campaign.desk import Desk
from gm_assist.campaign.drafting import carry_on
from gm_assist.campaign.models import Asked, Part, note
from gm_assist.campaign.store import Landed
from gm_assist.messages import message
from gm_assist.thread.post import Post
from gm_assist.thread.record.forms import Line, is_fixed
from gm_assist.thread.record.lines import Anchored, Continued, Seal, Tag, fixed_lines
from gm_assist.thread.record.signing import tagged
from gm_assist.thread.replay import DivergenceError, follow
from gm_assist.thread.trips import possible_trips


def tag_of(desk: Desk, post: Post) -> int | None:
    """A post's number in our record. One of the draft is known even if the board has spoiled its tag."""
    if post.deleted:
        return None
    unseen = [part for part in desk.progress.parts if part.state != "seen"]
    for number, part in enumerate(unseen, desk.progress.posted + 1):
        if _carries(post, part):
            return number
    claim = tagged(post.body)
    return claim.tag.number if claim and claim.is_signed_by(desk.keys.public) else None


def _carries(post: Post, part: Part) -> bool:
    return part.signature[:20] in post.body or part.signature[-20:] in post.body


def take_posts(desk: Desk, after: int, posts: Sequence[Post], cursor: str | None) -> None:
    """Replace the present thread's posts above `after`. `cursor` is from before them."""
    known = desk.store.posts(desk.thread, after)
    if known == list(posts):
        return
    present = {(post.stamp, post.id) for post in posts if not post.deleted}
    if gone := [
        str(post.number) for post in known if not post.deleted and (post.stamp, post.id) not in present
    ]:
        desk.progress.notice = note(message("campaign.deleted", numbers=", ".join(gone[:10])))
        if not desk.progress.parts:
            desk.progress.revision += 1  # a ruling on screen may now be about another reply
    tags = _tags(desk, posts)
    desk.store.drop_posts(desk.thread, after)
    desk.store.add_posts(desk.thread, zip(posts, tags, strict=True))
    desk.place.last = posts[-1].number if posts else after
    _read_back(desk, cursor)


def _tags(desk: Desk, posts: Sequence[Post]) -> list[int | None]:
    """An ask that the board spoiled has no valid tag, and must still be found on a second reading."""
    asked = desk.progress.asked
    bodies = {landed.post.body for landed in desk.store.ours(asked.tag)} if asked else set()
    return [asked.tag if asked and post.body in bodies else tag_of(desk, post) for post in posts]


def _read_back(desk: Desk, cursor: str | None) -> None:
    progress, before = desk.progress, desk.progress.posted
    while (part := desk.next_part) and (copies := desk.store.ours(progress.posted + 1)):
        if not _carries(copies[0].post, part):
            break
        _see(desk, part, copies[0], cursor)
    if desk.store.ours(progress.posted + 1):
        _catch_up(desk, cursor)
    progress.behind = desk.store.last_tag() > progress.posted + sum(p.state != "seen" for p in progress.parts)
    if progress.posted > before and not desk.in_flight:
        carry_on(desk)
    elif progress.posted > before:
        progress.revision += 1
    _replace_leaked_key(desk)


def _see(desk: Desk, part: Part, landed: Landed, cursor: str | None) -> None:
    progress, post = desk.progress, landed.post
    _strike_told_story(desk, part)
    claim, key = tagged(post.body), part.name.partition("#")[2]
    if not (claim and claim.is_signed_by(desk.keys.public)):
        progress.notice = note(message("campaign.altered", number=post.number))
    elif key and post.trip not in possible_trips(key, desk.setup.family):
        progress.notice = note(message("campaign.wrong_trip", number=post.number, trip=post.trip or "-"))
    part.state = "seen"
    _count(desk, landed, fixed_lines(part.body), part.link, cursor)
    if desk.next_part is None:
        desk.publish(len(desk.drafted))
        _clear_draft(desk)
        progress.shown = []


def _count(desk: Desk, landed: Landed, lines: Sequence[Line], link: str, cursor: str | None) -> None:
    progress = desk.progress
    progress.posted += 1
    progress.link = link
    for line in lines:
        if isinstance(line, Continued):
            progress.moving = None
            progress.places[max(landed.thread - 1, 0)].last = line.last
        elif not isinstance(line, Tag):
            progress.shown.append(str(line))
        if isinstance(line, Anchored):
            stamp = landed.post.stamp
            progress.asked = Asked(
                thread=landed.thread, tag=progress.posted, stamp=stamp, seen_at=desk.now, cursor=cursor
            )
            progress.rulings, progress.anchor = [], None
            desk.store.add_ask(next((seal.roll for seal in lines if isinstance(seal, Seal)), None), landed)


def _strike_told_story(desk: Desk, part: Part) -> None:
    """So that if a later part is refused and drafted again, readers are not told the same twice."""
    if part is desk.progress.parts[-1]:
        return
    told = set(part.body.split("\n"))
    for block in blocks_of(desk):
        untold = [index for index, line in enumerate(block.safe_lines) if line and line not in told]
        if block.slot:
            desk.progress.stories[block.slot] = "\n".join(block.lines[untold[0] :] if untold else [])
        if untold and not block.slot:
            return


def _clear_draft(desk: Desk) -> None:
    desk.progress.batch += 1
    desk.progress.parts, desk.progress.stories = [], {}


def _catch_up(desk: Desk, cursor: str | None) -> None:
    """The thread has posts of ours that are not the draft, as after a restore. The thread is what counts."""
    progress = desk.progress
    shown, progress.shown = progress.shown, []
    if desk.drafted:
        desk.retract(desk.drafted[0])
    progress.shown = shown
    _clear_draft(desk)
    while (copies := desk.store.ours(progress.posted + 1)) and (claim := tagged(copies[0].post.body)):
        _count(desk, copies[0], claim.lines, claim.link(desk.keys.public), cursor)
    turn = desk.game.turn(desk.referee.run.state)
    try:
        for move, telling in follow(desk.referee, fixed_lines("\n".join(progress.shown)), desk.positions()):
            desk.record(move, telling, turn)
            turn = desk.game.turn(desk.referee.run.state)
    except DivergenceError as error:
        raise error.explained() from error
    while desk.drafted and (count := sum(map(is_fixed, desk.drafted[0].lines))) <= len(progress.shown):
        del progress.shown[:count]
        desk.publish(1)
    progress.notice = note(message("campaign.caught_up", turn=turn))


def _replace_leaked_key(desk: Desk) -> None:
    """The key of an ask that is not out can still be changed, and nobody has answered to it."""
    part = desk.next_part
    if not (part and part.state in ("draft", "manual") and desk.drafted and desk.drafted[-1].kind == "ask"):
        return
    key = desk.referee.open_ask and desk.keys.for_ask(desk.referee.open_ask)
    if key and desk.has_leaked(key):
        # The prompt may be out, but it is drafted the same again.
        shown, desk.progress.shown = desk.progress.shown, []
        desk.withdraw_ask()
        desk.progress.shown = shown
        carry_on(desk)
        desk.progress.notice = note(message("campaign.key_replaced"))
