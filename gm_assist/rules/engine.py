"""Rules ask questions.

A step is a generator over a working copy of the state. It yields questions, which a driver answers,
and facts (any other object: plain, frozen data on what happened), and changes its copy as it goes.
So a driver can show the state at any question, and the GM can amend it there. The driver then sends
None in place of an answer, and the step must put its question afresh: always ask through `ask`.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
Step: TypeAlias = Generator[object, Any, T]

CRITICAL = 1
FUMBLE = 100


@dataclass(slots=True)
class Percent:
    """A check or a battle at a rate of 0–100. The answer is the total, 1–100."""

    key: str
    rate: int
    about: Any = None


@dataclass(slots=True)
class Lookup:
    """A roll on a table. The answer is the row, from 0.

    Where a percentile roll follows and its rate depends on the row, `rates` announces the rate for
    each row, so that one reply can settle both.
    """

    key: str
    rows: int
    rates: tuple[int, ...] = ()
    about: Any = None


@dataclass(slots=True)
class Dice:
    """Any other dice. The answer is a tuple of faces, from 1."""

    key: str
    count: int
    sides: int
    about: Any = None


@dataclass(slots=True)
class Choose:
    """The players choose. The answer is an option, or whatever else the game lets them write.

    With `seeds`, the reply that chooses also seeds the dice that follow.
    """

    key: str
    options: Sequence[Any]
    seeds: bool = False
    about: Any = None


@dataclass(slots=True)
class Decide:
    """The GM decides. A whole campaign can run on the suggestions."""

    key: str
    options: Sequence[Any]
    suggestion: Any
    about: Any = None


Chance: TypeAlias = Percent | Lookup | Dice
Question: TypeAlias = Chance | Choose | Decide


def ask(build: Callable[[], Question]) -> Step[Any]:
    """Put a question until it is answered, building it from the state as it then stands."""
    while (answer := (yield build())) is None:
        pass
    return answer


def roll(key: str, count: int, sides: int) -> Step[tuple[int, ...]]:
    faces: tuple[int, ...] | None = None
    while faces is None:
        faces = yield Dice(key, count, sides)
    return faces


def passes(total: int, rate: int) -> bool:
    """An equal roll succeeds. Whatever the rate, 01 succeeds and 00 fails."""
    return total == CRITICAL or (total != FUMBLE and total <= rate)
