"""What the GM may do unasked. Each action names the revision that it was based on."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from gm_assist.boards.address import parse_address
from gm_assist.boards.limits import body_size
from gm_assist.boards.sources import parse_thread
from gm_assist.campaign import decisions, outbox
from gm_assist.campaign.anchoring import cancel, closing_entry, live_case, review
from gm_assist.campaign.blocks import blocks_of, unmarked
from gm_assist.campaign.campaign import Campaign, StaleError
from gm_assist.campaign.decisions import one_line
from gm_assist.campaign.desk import Desk
from gm_assist.campaign.drafting import carry_on, redraft
from gm_assist.campaign.hearing import take_posts
from gm_assist.campaign.listening import act_on_posts, move_in
from gm_assist.campaign.models import Moving
from gm_assist.campaign.next_thread import next_title
from gm_assist.messages import UserError
from gm_assist.rules.engine import Chance, Choose
from gm_assist.thread.asking import anchor_for
from gm_assist.thread.record import lines as kinds
from gm_assist.thread.record.forms import as_story
from gm_assist.thread.record.moves import without_brackets
from gm_assist.wording import shipped_words

_LONGEST_STORY = 100_000  # characters
_LONGEST_VALUE = 1500
_RECAPPED = 5  # rolls


@contextmanager
def _changing(campaign: Campaign, revision: int) -> Iterator[Desk]:
    """The draft's ask is taken back, and put afresh after the change."""
    with campaign.as_of(revision) as desk:
        if desk.in_flight:
            raise UserError("campaign.in_flight")
        desk.withdraw_ask()
        yield desk
        if not review(desk):
            carry_on(desk)


def _reason(text: str) -> str:
    if not (reason := one_line(text)):
        raise UserError("campaign.reason_needed")
    return reason


def _story(text: str) -> str:
    if len(text) > _LONGEST_STORY:
        raise UserError("campaign.too_long", most=_LONGEST_STORY)
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")


def write_stories(campaign: Campaign, stories: Mapping[str, str]) -> None:
    """Save the GM's text by slot. No revision is needed or changed: a slot belongs to one draft only."""
    with campaign.desk() as desk:
        if desk.in_flight or not all(slot.startswith(f"{desk.progress.batch}-") for slot in stories):
            raise StaleError("campaign.stale")
        slots = {block.slot for block in blocks_of(desk)}
        desk.progress.stories |= {slot: _story(text) for slot, text in stories.items() if slot in slots}
        redraft(desk)


def tell_story(campaign: Campaign, revision: int, text: str = "") -> None:
    """Draft a post with no roll. An open ask stays open."""
    with _changing(campaign, revision) as desk:
        desk.add_story([as_story(line) for line in _story(text).split("\n")])


def discard_story(campaign: Campaign, revision: int) -> None:
    with _changing(campaign, revision) as desk:
        if not (desk.drafted and desk.drafted[-1].kind == "story"):
            raise UserError("campaign.no_draft")
        desk.retract(desk.drafted[-1])


def recap(campaign: Campaign, revision: int) -> None:
    with _changing(campaign, revision) as desk:
        rolls = [
            (entry.turn, result)
            for entry in desk.store.entries("published")
            for result in entry.results[::-1]
        ]
        lines = [
            f"第{turn}ターン　{roll.subject}は{'成功' if roll.success else '失敗'}"
            for turn, roll in rolls[:_RECAPPED]
        ]
        sheet = desk.game.sheet(desk.referee.run.state, shipped_words())
        desk.add_story(unmarked([f"【前回までのあらすじ】{desk.game.title}", *lines[::-1], *sheet]))


def nudge(campaign: Campaign, revision: int) -> None:
    with _changing(campaign, revision) as desk:
        if (case := live_case(desk)) is None or closing_entry(desk):
            raise UserError("campaign.not_waiting")
        asked = desk.progress.asked
        link = f">>{case.window.ask.number} " if asked and asked.thread == desk.thread else "前スレ"
        desk.add_story([f"{link}の安価（{case.ask.subject}）、まだまだ募集中です。どなたでもどうぞ"])


def close_anchor(campaign: Campaign, revision: int) -> None:
    """Take the last valid reply, or count the votes that are in."""
    with campaign.as_of(revision) as desk:
        if (case := live_case(desk)) and case.window.posts:
            decisions.add_ruling(desk, kinds.Closed, case.window.posts[-1].number)
        if not (case := live_case(desk)) or case.resolve().state == "waiting":
            raise UserError("campaign.no_valid_reply")


def rule(campaign: Campaign, revision: int, number: int, value: str | None) -> None:
    """Overrule the reading of any reply to the live ask, even one that the draft has counted."""
    with campaign.as_of(revision) as desk:
        decisions.rule_on(desk, number, None if value is None else one_line(value))


def set_anchor(campaign: Campaign, revision: int, text: str | None = None) -> None:
    """Choose the coming ask's anchor. An ask that is out is cancelled, and put again under a new key."""
    with _changing(campaign, revision) as desk:
        if not isinstance(desk.referee.question, Chance | Choose):
            raise UserError("play.nothing_to_ask")
        if text:
            anchor_for(text, desk.setup.play, desk.referee.menu(), desk.place.last)
        cancel(desk, "再安価のため")
        desk.progress.anchor = text or None


def pause(campaign: Campaign, revision: int) -> None:
    """Stop for the night: the draft reveals and does not ask."""
    with _changing(campaign, revision) as desk:
        if desk.referee.question and not desk.referee.position.paused:
            cancel(desk, "中断のため")
            desk.play(kinds.Paused())


def override(
    campaign: Campaign, revision: int, name: str, value: str, reason: str, before_result: bool = False
) -> None:
    """With `before_result`, the change goes ahead of the draft's roll, which is then applied again."""
    with _changing(campaign, revision) as desk:
        entry = closing_entry(desk) if before_result else None
        if entry and entry.kind == "settle":
            desk.retract(entry)
        desk.play(kinds.Amended(0, one_line(name), one_line(value, _LONGEST_VALUE), _reason(reason)))
        if not desk.referee.ask_stands():
            if entry:
                raise UserError("campaign.would_reroll")
            cancel(desk, "条件が変わったため")


def override_all(campaign: Campaign, revision: int, changes: Sequence[tuple[str, str]], reason: str) -> None:
    """All of them, or none."""
    with _changing(campaign, revision) as desk:
        for name, value in changes:
            desk.play(kinds.Amended(0, one_line(name), one_line(value, _LONGEST_VALUE), _reason(reason)))
        if not desk.referee.ask_stands():
            cancel(desk, "条件が変わったため")


def one_off(campaign: Campaign, revision: int, sort: str, subject: str, detail: str = "") -> None:
    """`sort` is one of `asides.SORTS`. A battle's subject is the opponent."""
    with _changing(campaign, revision) as desk:
        cancel(desk, f"臨時の{sort}を挟むため")
        desk.play(kinds.Aside(0, sort, without_brackets(one_line(subject, 60)) or sort, one_line(detail)))


def undo(campaign: Campaign, revision: int, reason: str = "") -> None:
    """Take back the GM's last decision, override or one-off, or a pause that is not out."""
    with _changing(campaign, revision) as desk:
        if (made := desk.undoable()) is None:
            raise UserError("campaign.nothing_to_undo")
        if made in desk.drafted and not desk.is_out(made):
            desk.retract(next(entry for entry in desk.drafted if entry.action == made.action))
        else:
            cancel(desk, "訂正のため")
            desk.play(kinds.Undone(made.position.acts, _reason(reason)))


def withdraw(campaign: Campaign, revision: int) -> None:
    """Take back an approval whose post has not been sent, or not been pasted."""
    with campaign.as_of(revision) as desk:
        if not (desk.next_part and desk.next_part.state in ("approved", "manual")):
            raise UserError("campaign.cannot_withdraw")
        outbox.withdraw(desk)


def move_thread(campaign: Campaign, revision: int, url: str | None = None, title: str | None = None) -> None:
    """Go on in the thread at `url`, or in a new one."""
    with campaign.as_of(revision) as desk:
        place, protocol = desk.place, desk.address.protocol
        address = parse_address(url) if url else None
        if address and (address.protocol != protocol or address.url in (p.url for p in desk.progress.places)):
            raise UserError("campaign.bad_next_thread")
        title = one_line(title or "") or next_title(place, protocol)
        if place.limits.title and body_size(title, protocol) > place.limits.title:
            raise UserError("campaign.title_too_long", most=place.limits.title)
        says_where_it_went = address and desk.progress.moving  # of a first post that was pasted by hand
        if desk.in_flight and not says_where_it_went:
            raise UserError("campaign.in_flight")
        desk.progress.moving = Moving(title=title, url=address.url if address else None, by_choice=True)
        if not desk.in_flight:
            carry_on(desk)


def stay(campaign: Campaign, revision: int) -> None:
    """Call off a move. If the thread seemed full, the GM knows better than the limits that we learnt."""
    with _changing(campaign, revision) as desk:
        if desk.progress.moving and not desk.progress.moving.by_choice:
            desk.place.limits = replace(desk.place.limits, posts=None, size=None)
        desk.progress.moving = None


def paste(campaign: Campaign, text: bytes) -> None:
    """Take posts copied from a browser, where the board cannot be fetched."""
    pasted = parse_thread(text).posts
    with campaign.desk() as desk:
        moving = desk.progress.moving
        if moving and moving.url:
            move_in(desk, parse_address(moving.url), pasted)
        elif moving and pasted[0].number == 1 and desk.in_flight:
            raise UserError("campaign.next_url_needed")
        after = pasted[0].number - 1
        posts = {post.number: post for post in (*desk.store.posts(desk.thread, after), *pasted)}
        missing = set(range(desk.place.last + 1, max(posts))) - set(posts)
        # Before our own post nothing counts, and only したらば leaves gaps.
        if (
            missing
            and not desk.in_flight
            and (desk.address.protocol == "dat" or min(missing) < pasted[0].number)
        ):
            raise UserError("campaign.paste_gap", number=min(missing))
        take_posts(desk, after, sorted(posts.values(), key=lambda post: post.number), None)
        desk.place.cursor = None
        act_on_posts(desk)
