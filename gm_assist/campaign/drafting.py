"""From the journal to the posts that the GM approves."""

from gm_assist.boards.limits import fits
from gm_assist.campaign.blocks import Block, blocks_of
from gm_assist.campaign.desk import Desk
from gm_assist.campaign.models import Moving, Part
from gm_assist.campaign.next_thread import is_crowded, next_title
from gm_assist.rules.engine import Chance, Decide
from gm_assist.thread import layout, replies
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.asking import default_anchor
from gm_assist.thread.record.forms import Line
from gm_assist.thread.record.lines import NO_TRIP, Host, Stakes, Tag
from gm_assist.thread.record.moves import without_brackets
from gm_assist.thread.record.signing import seal, sign
from gm_assist.thread.text import fold
from gm_assist.thread.trips import trip

MOST_PARTS = 20
_LONGEST_TAG = Tag(99999, "x" * 16, "x" * 86)


def carry_on(desk: Desk) -> None:
    """Put the next question to the players, if it is theirs, and draft what there is to post."""
    referee, progress = desk.referee, desk.progress
    if not progress.shown and referee.position.host != (host := _host(desk)):
        desk.withdraw_ask()
        desk.play(Host(*host))
        referee = desk.referee
    question, position = referee.question, referee.position
    if question and not (isinstance(question, Decide) or position.ask or position.paused):

        def sealer(roll: int, terms: list[Line]) -> str:
            key = next(key for key in desk.keys.for_roll(roll) if not desk.has_leaked(key))
            return seal(desk.keys.public, roll, terms, key)

        anchor = progress.anchor or _anchor_as_before(desk) or default_anchor(desk.setup.play, question)
        desk.play(referee.pose(anchor, sealer, desk.place.last))
    redraft(desk)
    progress.finished = question is None and not progress.parts
    progress.revision += 1


def _anchor_as_before(desk: Desk) -> str | None:
    """A question that is put again, after a tie, a pause or a cancellation, keeps its anchor."""
    last = next((entry for entry in desk.history() if entry.kind in ("ask", "settle")), None)
    ask, referee = last and last.position.open_ask, desk.referee
    if (
        not ask
        or ask.subject != fold(without_brackets(referee.subject()))
        or bool(ask.one(Stakes)) != isinstance(referee.question, Chance)
    ):
        return None
    anchor = parse_anchor(ask.anchor).repeated()
    return anchor.text if anchor else None


def _host(desk: Desk) -> tuple[int, str]:
    key = desk.config.gm.own_key
    return replies.REVISION, (key and trip(key, desk.setup.family)) or NO_TRIP


def redraft(desk: Desk) -> None:
    progress = desk.progress
    progress.drafted_for = desk.config.gm.model_dump_json()
    if progress.moving and not progress.moving.by_choice:
        progress.moving = None
    progress.parts = _parts(desk) if _is_ready(desk) or progress.moving else []
    if not progress.moving and (progress.parts or desk.referee.position.ask) and is_crowded(desk):
        progress.moving = Moving(title=next_title(desk.place, desk.address.protocol))
        progress.parts = _parts(desk)


def _is_ready(desk: Desk) -> bool:
    """A result waits for the GM's pending decision, so that the two go out as one post."""
    if not isinstance(desk.referee.question, Decide) or desk.referee.position.paused:
        return bool(desk.drafted)
    return any(entry.kind in ("begin", "story") or desk.is_out(entry) for entry in desk.drafted)


def _parts(desk: Desk) -> list[Part]:
    gm, progress = desk.config.gm, desk.progress
    ask = desk.referee.open_ask if desk.drafted and desk.drafted[-1].kind == "ask" else None
    key = ask and desk.keys.for_ask(ask)
    bodies = _bodies(desk, blocks_of(desk), apart=bool(key and gm.split)) or [""]
    parts, link = [], progress.link
    for number, body in enumerate(bodies, progress.posted + 1):
        signed = sign(desk.keys.signer, number, link, body)
        link = signed.link(desk.keys.public)
        body = f"{body}\n{signed.tag}".lstrip("\n")
        parts.append(
            Part(name=gm.signed_name, mail=gm.mail, body=body, signature=signed.tag.signature, link=link)
        )
    if key:
        parts[-1].name = f"{gm.name}#{key}"
    if progress.moving and not progress.moving.url:
        parts[0].subject = progress.moving.title
    return parts


def _bodies(desk: Desk, blocks: list[Block], apart: bool) -> list[str]:
    limits, protocol = desk.place.limits, desk.address.protocol
    telling: list[layout.Block] = [block.safe_lines for block in blocks if not block.asking]
    asking: list[layout.Block] = [block.safe_lines for block in blocks if block.asking]
    if any(block.asking and block.lines[0] for block in blocks[len(telling) :][:1] if block.lines):
        telling.append("")  # a gap between the result and the ask, unless the game left one
    sections: list[layout.Block] = [[*telling, asking[:-1]], asking[-1]] if apart else [[*telling, asking]]
    return [
        body
        for section in sections
        for body in layout.paginate(
            section, lambda text: fits(f"{text}\n{_LONGEST_TAG}", limits, protocol), MOST_PARTS
        )
    ]
