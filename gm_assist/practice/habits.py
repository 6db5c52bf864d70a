"""What real boards do on a bad night. Any of these can be on together, and changed during play."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(slots=True)
class Habits:
    in_a_row: tuple[int, int] | None = None  # (5, 7) refuses one who has 5 of the board's last 7 posts
    thread_quota: int = 0  # 5 refuses a thread from one who started any of the last 5
    refused_words: Sequence[str] = ()  # in the name, the key, the title or the body
    masked_words: Sequence[str] = ()  # stored as asterisks; in a key, they change the trip
    ten_character_trips: bool = False
    dice: bool = True
    authentication: bool = False  # a poster's first post gets a code, to be entered at /auth-code
    utf8_forms: bool = False
    eddist: bool = False  # its limits, settings file and wording; fixed when the board is made
