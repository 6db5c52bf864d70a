"""What one scenario has that another has not. Entries are matched by name, as a running game matches them."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from gm_assist.messages import Message, message
from gm_assist.thread.hashing import PROSE

_LONGEST_VALUE = 80


class Label(str):
    """A step into a list: an entry's name, a row's roll, or failing those its number from 1."""


class Difference(NamedTuple):
    kind: Literal["added", "removed", "changed", "reworded", "reordered", "ignored"]
    place: tuple[str, ...]
    old: Any = None
    new: Any = None

    def said(self, place: str, old: object = None, new: object = None) -> Message:
        """`old` and `new` stand in for the values, where the caller has words for them."""
        return message(
            f"revise.{self.kind}", place=place, old=old or _short(self.old), new=new or _short(self.new)
        )


def differences(old: Any, new: Any, place: tuple[str, ...] = ()) -> Iterator[Difference]:
    if old == new:
        return
    if place == ("play",):  # the opening announced these
        yield Difference("ignored", place)
    elif isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key), new.get(key), (*place, key))
    elif (before := _entries(old)) is not None and (after := _entries(new)) is not None:
        yield from differences(before, after, place)
        if [key for key in before if key in after] != [key for key in after if key in before]:
            yield Difference("reordered", place)
    elif place[-1] in PROSE and isinstance(old or new, str):
        yield Difference("reworded", place)
    elif _is_whole(new if old is None else old if new is None else None):
        yield Difference("added" if old is None else "removed", place)
    else:
        yield Difference("changed", place, old, new)


def touch_rules(found: list[Difference]) -> bool:
    return any(each.kind not in ("reworded", "ignored") for each in found)


def _is_whole(value: Any) -> bool:
    return isinstance(value, dict) or bool(_entries(value))


def _entries(value: Any) -> dict[str, Any] | None:
    if not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        return None
    labels = [_short(each.get("name", each.get("roll", n))) for n, each in enumerate(value, 1)]
    distinct = labels if len(set(labels)) == len(labels) else map(str, range(1, len(value) + 1))
    return dict(zip(map(Label, distinct), value, strict=True))


def _short(value: Any) -> str:
    text = "、".join(map(_short, value)) if isinstance(value, list) else "" if value is None else str(value)
    return text[:_LONGEST_VALUE] + "…" * (len(text) > _LONGEST_VALUE) or "—"
