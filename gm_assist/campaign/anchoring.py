"""The ask that readers can see and answer, and what their replies come to."""

from datetime import timedelta

from gm_assist.campaign.desk import Desk
from gm_assist.campaign.drafting import carry_on
from gm_assist.campaign.models import Entry
from gm_assist.thread.record.forms import Line
from gm_assist.thread.record.lines import NO_TRIP, Cancelled, Cite, Key, Runoff, Seal, fixed_lines
from gm_assist.thread.record.moves import Cancel, Settle, term
from gm_assist.thread.settling import Case, Window

_CACHE_LAG = timedelta(seconds=5)  # a reply made just before a deadline may be served this much later
LEAKED = "キーが先に見えてしまったため"


def is_live(desk: Desk) -> bool:
    published = next(desk.store.entries("published"), None)
    return bool(published and published.position.ask)


def closing_entry(desk: Desk) -> Entry | None:
    """What the draft says of the live ask. Until that is out, a deletion or a ruling can still change it."""
    return next((entry for entry in desk.drafted if entry.kind in ("settle", "cancel", "void")), None)


def live_case(desk: Desk) -> Case | None:
    """None if no ask is live, or its post has been deleted."""
    asked, progress = desk.progress.asked, desk.progress
    if not (asked and is_live(desk)):
        return None
    landed = next((post for _, post in desk.store.ours(asked.tag) if post.stamp == asked.stamp), None)
    if landed is None:
        return None
    threads = [
        (
            index,
            [
                p
                for p in desk.store.posts(index, landed.number if index == asked.thread else 0)
                if p.number <= place.last
            ],
        )
        for index, place in enumerate(progress.places[asked.thread :], asked.thread)
    ]
    closing = closing_entry(desk)
    referee = desk.referee_before(closing) if closing else desk.referee
    ask, host = referee.open_ask, referee.position.host
    assert ask and host
    return Case(
        ask,
        desk.setup.play,
        Window(landed, threads),
        referee.read,
        [line for line in fixed_lines("\n".join(progress.rulings)) if isinstance(line, Cite)],
        desk.keys.for_ask(ask),
        gm_trip=None if host[1] == NO_TRIP else host[1],
        last_winner=referee.position.last_winner,
        now=progress.board_time and progress.board_time - _CACHE_LAG,
    )


def _closing(desk: Desk, case: Case) -> Settle | Cancel | None:
    resolution = case.resolve()
    decided_at = None
    if resolution.state == "settled":
        thread, post = case.window.origins[max(post.number for post, _ in resolution.counted)]
        decided_at = post.number if thread == desk.thread else 1
    if case.key and desk.has_leaked(case.key, before=decided_at):
        return Cancel((*case.opening_lines(), Cancelled(LEAKED)))
    if resolution.state == "runoff":
        return Cancel((*case.opening_lines(), Runoff("".join(term(str(value)) for value in resolution.tied))))
    return case.settlement(resolution) if resolution.state == "settled" else None


def review(desk: Desk, act: bool = True) -> bool:
    """Whether the replies call for another draft than the present one. With `act`, make it."""
    entry = closing_entry(desk)
    if (
        desk.in_flight
        or (entry and (entry.kind == "cancel" or desk.is_out(entry)))
        or not (case := live_case(desk))
    ):
        return False
    move = _closing(desk, case)
    if (move and [line.signed for line in move.lines]) == (entry and entry.move):
        return False
    if act:
        if entry:
            desk.retract(entry)
        if move:
            desk.play(move, "void" if isinstance(move, Cancel) else None)
        carry_on(desk)
    return True


def cancel(desk: Desk, reason: str) -> None:
    """Close the live ask, if it is still open, and reveal its key."""
    if (ask := desk.referee.open_ask) is None:
        return
    case, seal, key = live_case(desk), ask.one(Seal), desk.keys.for_ask(ask)
    lines: list[Line] = case.opening_lines() if case else [Key(seal.roll, key)] if seal and key else []
    desk.play(Cancel((*lines, Cancelled(reason))))
