"""A record that simply stops is a live game, unless something shows that there was more of it."""

import re

from gm_assist.audit.chain import At, Record
from gm_assist.messages import message
from gm_assist.thread.record.lines import Seal
from gm_assist.thread.record.moves import Ask
from gm_assist.thread.record.signing import seal, tagged
from gm_assist.thread.rolls import KEY

_SIGNPOST = re.compile(r"次スレ.*ttps?://", re.DOTALL)


def check_tail(record: Record, open_ask: Ask | None) -> None:
    last = max((signed.at for signed in record.posts), key=lambda at: at.place)
    strangers, before = {at.place for at in record.strangers}, last.post.number
    for post in record.sources[last.thread].posts:
        if post.number <= last.post.number:
            continue
        at, claim = At(last.thread, post), tagged(post.body)
        by_gm = _is_gm(record, at) or _opens(record, open_ask, at)
        is_next = (
            not claim or claim.tag.number > record.posts[-1].claim.tag.number or _opens(record, open_ask, at)
        )
        if post.deleted or post.number > before + 1:
            record.find("warning", message("audit.hole_at_end"), at)
        elif by_gm and is_next and at.place in strangers:
            record.find("warning", message("audit.altered"), at)
        elif by_gm and _SIGNPOST.search(post.body):
            record.find("warning", message("audit.thread_missing"), at)
        before = post.number


def _is_gm(record: Record, at: At) -> bool:
    """By the trip of the opening post, or the ID of the latest. Only ever a reason for doubt."""
    opening, latest = record.posts[0].at.post, record.posts[-1].at.post
    return (at.post.trip is not None and at.post.trip == opening.trip) or (
        at.post.id == latest.id not in (None, "???")
    )


def _opens(record: Record, ask: Ask | None, at: At) -> bool:
    """Only the GM knows the open roll's key."""
    sealed = ask.one(Seal) if ask else None
    keys = KEY.findall(at.post.body)
    return bool(
        ask and sealed and any(seal(record.key, sealed.roll, ask.terms, key) == sealed.digest for key in keys)
    )
