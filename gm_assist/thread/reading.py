"""What a reply was taken to say."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from gm_assist.messages import Message

Value: TypeAlias = int | str


@dataclass(frozen=True, slots=True)
class Reading:
    kind: Literal["value", "none", "ambiguous"]
    value: Value | None = None
    candidates: tuple[Value, ...] = ()  # what an ambiguous reply may mean, for the GM's ruling
    reason: Message | None = None  # why it has no value, where there is more to say than "chatter"


@dataclass(frozen=True, slots=True)
class Option:
    """Players answer with its label, an alias, its position from 1, or its mark (A, B…) if it has one."""

    label: str
    aliases: tuple[str, ...] = ()
    note: str = ""  # shown beside the label: a cost, a warning
    mark: str = ""
    odds: str = ""  # for the GM's eyes, unless a setting publishes them
