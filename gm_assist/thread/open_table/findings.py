"""What was found in a post. Lines count from 1."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gm_assist.messages import Message
from gm_assist.thread.open_table.ask import Alternative, OwnAsk


class Problem(NamedTuple):
    """It has to be mended before the post is sent."""

    line: int
    message: Message
    key: str = ""  # of the ask that it spoils, which a correction can still make story


class Doubt(NamedTuple):
    line: int
    message: Message
    key: str  # the same as its ask's, so any correction of the ask settles it
    choices: tuple[Alternative, ...]  # the likeliest first


@dataclass(frozen=True, slots=True)
class Findings:
    asks: list[OwnAsk] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    dismissed: list[OwnAsk] = field(default_factory=list)  # corrected to story; drop the key to undo that
