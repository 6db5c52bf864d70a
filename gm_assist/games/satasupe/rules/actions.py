"""What a character declares, in any scene, and how it is asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from gm_assist.rules.engine import Choose, Decide, Step, ask

T = TypeVar("T")

NOTHING = "何もしない"
DEFAULT = "おまかせ"  # an order to do whatever is suggested when the turn comes
ALIGHT = "降車"


@dataclass(frozen=True, slots=True)
class Action:
    verb: str = NOTHING
    move: str = ""  # 移動, 全力移動 or 突撃
    to: str = ""
    mount: str = ""  # a vehicle, or ALIGHT
    mounts_last: bool = False  # after the move
    target: str = ""
    thing: str = ""  # an object to attack or to place
    place: str = ""  # where it is; or the side or direction to place it
    gear: tuple[str, ...] = ()
    number: int = 0  # how far 待機 lowers 反応力; the highest bid
    outright: bool = False  # bid `number` at once
    driver: str = ""  # who takes the wheel in a chase
    requests: tuple[str, ...] = ()  # of an お願い
    effort: int = 0  # 気合
    kill: bool = False
    text: str = ""  # その他の行動
    stance: tuple[tuple[str, bool | int | str], ...] = ()  # new standing orders


@dataclass(frozen=True, slots=True)
class Ruling:
    who: str
    effects: tuple[str, ...]


class Later(Sequence[T]):
    """Suggestions, worked out when first looked at. A replay never looks, so it scores no moves."""

    def __init__(self, make: Callable[[], Sequence[T]]) -> None:
        self._made = cache(make)

    def __getitem__(self, index: Any) -> Any:
        return self._made()[index]

    def __len__(self) -> int:
        return len(self._made())


class Amended(Exception):
    """The GM changed the state before anything was done, so the step starts again."""


def ask_first(question: Choose | Decide) -> Step[Any]:
    """For a question that opens an action: after an amendment it may be another's turn, or another scene."""
    unasked = [question]

    def build() -> Choose | Decide:
        if not unasked:
            raise Amended
        return unasked.pop()

    return (yield from ask(build))
