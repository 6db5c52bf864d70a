"""An anchor's times, as instants on the board's clock."""

from datetime import datetime, timedelta
from typing import NamedTuple

from gm_assist.messages import UserError
from gm_assist.thread.anchors.anchor import Anchor, Moment
from gm_assist.thread.post import Post

DAY = timedelta(days=1)
LATE_ASK = timedelta(hours=1)  # `22:15以降` in a post that landed at 22:16 means tonight, not tomorrow


class Schedule(NamedTuple):
    opens: datetime | None = None
    closes: datetime | None = None
    timeout: datetime | None = None


def schedule(anchor: Anchor, ask: Post) -> Schedule:
    if not (anchor.opens or anchor.closes or anchor.timeout):
        return Schedule()
    if (asked := ask.time) is None:
        raise UserError("anchors.no_clock", post=ask.number)
    opens = _instant(anchor.opens, asked, asked - LATE_ASK) if anchor.opens else None
    start = max(opens or asked, asked)
    earliest = asked - LATE_ASK if anchor.rule == "nearest" else start
    closes = _instant(anchor.closes, asked, earliest) if anchor.closes else None
    return Schedule(opens, closes, start + timedelta(minutes=anchor.timeout) if anchor.timeout else None)


def _instant(moment: Moment, asked: datetime, earliest: datetime) -> datetime:
    if moment.is_delay:
        return asked + timedelta(seconds=moment.seconds)
    midnight = earliest.replace(hour=0, minute=0, second=0, microsecond=0)
    period = DAY / 2 if moment.twelve_hour else DAY
    return earliest + (midnight + timedelta(seconds=moment.seconds) - earliest) % period
