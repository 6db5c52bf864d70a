"""An anchor in plain sentences, for the GM to confirm."""

import math
from collections.abc import Iterator

from gm_assist.messages import Message, message
from gm_assist.thread.anchors.anchor import Anchor, Moment, spell_places


def explain(anchor: Anchor) -> Message:
    return message("anchors.explained", anchor=anchor.text, lines=[*_reading(anchor), *_house_rules(anchor)])


def _reading(anchor: Anchor) -> Iterator[Message]:
    if anchor.opens:
        yield message("anchors.opens", time=_when(anchor.opens))
    if anchor.closes and anchor.rule != "nearest":
        yield message("anchors.closes", time=_when(anchor.closes))
    if anchor.places:
        key = "anchors.at_posts" if anchor.absolute else "anchors.below"
        yield message(key, places=spell_places(anchor.places))
    yield message(f"anchors.source_{anchor.source}")
    if anchor.die:
        yield message("anchors.die", faces=anchor.die)
    if anchor.zero_is_ten:
        yield message("anchors.zero_is_ten")
    if anchor.doubles:
        yield message("anchors.doubles")
    if anchor.rule == "nearest" and anchor.closes:
        yield message("anchors.rule_nearest", time=_when(anchor.closes))
    elif anchor.rule != "one":
        yield message(f"anchors.rule_{anchor.rule}", votes=anchor.votes)
    if anchor.rule in ("mean", "median"):
        yield message(f"anchors.round_{anchor.rounding}")


def _house_rules(anchor: Anchor) -> Iterator[Message]:
    if anchor.timeout:
        yield message("anchors.timeout", minutes=anchor.timeout)
    if anchor.chatter:
        yield message(f"anchors.chatter_{anchor.chatter}")
    if anchor.repeat_after is not None:
        kind = {0: "freely", math.inf: "never"}.get(anchor.repeat_after, "after")
        yield message(f"anchors.repeat_{kind}", minutes=anchor.repeat_after)
    if anchor.winner_sits_out is not None:
        yield message("anchors.winner_sits_out" if anchor.winner_sits_out else "anchors.winner_plays")
    if anchor.tie:
        yield message(f"anchors.tie_{anchor.tie}")


def _when(moment: Moment) -> Message:
    if moment.is_delay:
        return message("anchors.delay", minutes=moment.seconds // 60)
    if moment.twelve_hour:
        return message("anchors.twelve_hour", time=str(Moment(moment.seconds)))
    return message("anchors.time_of_day", time=str(moment))
