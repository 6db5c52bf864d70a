"""Values that come from the board, not from what a player wrote."""

import re

from gm_assist.messages import Message, message
from gm_assist.thread.anchors.anchor import Anchor
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Reading
from gm_assist.thread.replies import spoken
from gm_assist.thread.text import fold

_ROLLS = re.compile(
    r"【([0-9]{1,4}d[^【】:]{1,20}):([0-9]{1,6})[^【】]{0,80}】|dice([0-9]{1,4}d[0-9+-]{1,20})=([0-9]{1,6})"
)


def read_source(anchor: Anchor, post: Post, bounds: tuple[int, int]) -> Reading:
    if anchor.source == "board_dice":
        return _board_die(post, *((1, anchor.die) if anchor.die else bounds))
    if anchor.source == "seconds":
        if post.time is None or post.date.count(":") < 2:
            return _nothing(message("anchors.skip_no_seconds"))
        return _digit(anchor, post.time.second % 10)
    hundredths = post.fraction[:2]
    if len(hundredths) < 2:
        return _nothing(message("anchors.skip_no_comma"))
    if anchor.source == "comma_last_digit":
        return _digit(anchor, int(hundredths[1]))
    return Reading("value", int(hundredths[::-1] if anchor.source == "comma_reversed" else hundredths) or 100)


def _digit(anchor: Anchor, digit: int) -> Reading:
    return Reading("value", 10 if anchor.zero_is_ten and digit == 0 else digit)


def _board_die(post: Post, lo: int, hi: int) -> Reading:
    faces = hi - lo + 1
    rolls = [(a or c, int(b or d)) for a, b, c, d in _ROLLS.findall(fold(spoken(post.body)).lower())]
    if not rolls:
        return _nothing(message("anchors.skip_no_die", faces=faces))
    # The top face stands for 0 in a range such as 0–9.
    fair = [(roll - lo) % faces + lo for die, roll in rolls if die == f"1d{faces}" and 1 <= roll <= faces]
    if not fair:
        return _nothing(message("anchors.skip_wrong_die", faces=faces))
    if len(fair) > 1:
        return Reading("ambiguous", candidates=tuple(dict.fromkeys(fair)), reason=message("replies.several"))
    return Reading("value", fair[0])


def _nothing(reason: Message) -> Reading:
    return Reading("none", reason=reason)
