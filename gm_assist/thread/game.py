"""A game as a thread needs it: its rules, bound to one scenario, and its wording.

Wording is Japanese, as lists of lines. A line that starts with GAME_MARK is fixed: the GM cannot edit
it, its `text.values` are signed, and the audit compares them with a replay. So whatever matters in one
is a number or a 【term】, and two numbers never stand with only spaces between them. Any other line is
story, which the GM may rewrite. The record's own lines already show the stakes, the options, the
anchor, the reply, the sum of a percentile or table roll and the GM's decision.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar

from gm_assist.messages import Message
from gm_assist.rules.engine import Choose, Decide, Question, Step
from gm_assist.rules.play import PlayRules
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Option, Reading

State = TypeVar("State")


@dataclass(frozen=True, slots=True)
class Menu:
    options: tuple[Option, ...]
    suggestion: str = ""  # the GM's; for the players, what a careful one would type
    free: bool = False  # an answer that is not listed may be written


@dataclass(frozen=True, slots=True)
class Field:
    """A value of the state that the GM may override."""

    name: str  # Japanese, since it is published
    label: Message
    value: str
    choices: tuple[str, ...] = ()


class Game(ABC, Generic[State]):
    """Texts that come back from a board (answers, field names, values) are compared by `text.fold`."""

    name: ClassVar[str]
    revision: ClassVar[int]  # raised by any change to the rules, or to the values of a fixed line
    state_type: type[State]  # a dataclass that pydantic can write as JSON and read back equal
    title: str
    play: PlayRules

    @abstractmethod
    def __init__(self, scenario: Mapping[str, Any]) -> None:
        """Takes a scenario file's data. Raises pydantic's ValidationError, or UserError."""

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def step(self, state: State) -> Step[None]:
        """One dungeon turn or one Satasupe action."""

    @abstractmethod
    def turn(self, state: State) -> int: ...

    @abstractmethod
    def outcome(self, state: State) -> Literal["cleared", "game_over"] | None: ...

    @abstractmethod
    def introduce(self) -> list[str]:
        """For the opening post: the premise, the party, the rules in brief and every house rule."""

    @abstractmethod
    def sheet(self, state: State) -> list[str]:
        """The status sheet, for a pause, a recap or a new thread."""

    @abstractmethod
    def tell(self, fact: object) -> list[str]: ...

    @abstractmethod
    def subject(self, question: Question) -> str:
        """A few words for what is being rolled or decided: 情報収集, 敵の選ぶ能力."""

    @abstractmethod
    def prompt(self, state: State, question: Question) -> list[str]:
        """What players need to see above an ask: the turn's status sheet, both sides' stats, a map."""

    @abstractmethod
    def menu(self, state: State, question: Choose | Decide) -> Menu: ...

    @abstractmethod
    def read(self, state: State, question: Choose, post: Post) -> Reading:
        """A reply as one short line in a standard spelling: replies that mean the same read the same."""

    @abstractmethod
    def answer(self, state: State, question: Choose | Decide, text: str) -> object:
        """The rules' answer for a label, a value from `read` or free text. Raises UserError if illegal."""

    @abstractmethod
    def fields(self, state: State) -> list[Field]: ...

    def modifier_targets(self) -> list[Field]:
        """What takes a labelled modifier, which is set by amending `<name>:<label>`; 0 removes it."""
        return []

    @abstractmethod
    def amend(self, state: State, name: str, value: str) -> None:
        """Set a field in place, or raise UserError."""

    def opponents(self) -> list[str]:
        """Whom a one-off battle can be fought against."""
        return []

    def battle(self, state: State, opponent: str) -> Step[None]:
        """A one-off battle with one of `opponents`. It may interrupt a step at any question."""
        raise NotImplementedError
