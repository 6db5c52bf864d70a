"""Every board's posts become this one type."""

import re
from datetime import datetime, timedelta, timezone
from functools import lru_cache
from typing import NamedTuple

JAPAN = timezone(timedelta(hours=9))
_DATE = re.compile(
    r"(\d{4}|\d\d)[/-](\d\d?)[/-](\d\d?)\D{1,8}(\d\d?):(\d\d)(?::(\d\d)(?:\.(\d{1,3}))?)?", re.ASCII
)


@lru_cache(maxsize=2048)  # an open ask's replies are looked at again on every change
def _time_of(date: str) -> datetime | None:
    if not (found := _DATE.search(date)):
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
    try:
        midnight = datetime(year + 2000 if year < 100 else year, month, day, tzinfo=JAPAN)
        # Added, not passed in, because some boards write the small hours as 24:30.
        return midnight + timedelta(hours=hour, minutes=minute, seconds=second + float(f"0.{found[7] or 0}"))
    except (ValueError, OverflowError):
        return None


class Post(NamedTuple):
    number: int
    name: str
    trip: str | None  # without ◆
    id: str | None  # without `ID:` or `(主)`
    date: str  # as the board wrote it
    body: str  # plain text
    deleted: bool = False
    mail: str = ""

    @property
    def time(self) -> datetime | None:
        return _time_of(self.date)

    @property
    def fraction(self) -> str:
        """The digits after the seconds: none, two or three."""
        found = _DATE.search(self.date)
        return (found and found[7]) or ""

    @property
    def stamp(self) -> str:
        """The time in one spelling, whatever the board's. With the ID, it outlasts a renumbering."""
        if (time := self.time) is None:
            return "-"
        return f"{time:%Y/%m/%d %H:%M:%S}.{self.fraction}".rstrip(".")


class Thread(NamedTuple):
    title: str
    posts: list[Post]
