"""A game as a thread needs it: its rules at one revision, bound to one scenario, and its wording.

A replay calls only `start`, `step`, `answer`, `amend`, `carry_over` and `battle`, so those may change
only with a new revision. Everything else (wording, menus, `read`, `spell`) may change in any release.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from gm_assist.messages import Message, UserError
from gm_assist.rules.engine import Choose, Decide, Question, Step
from gm_assist.rules.play import PlayRules
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Option, Reading
from gm_assist.thread.words import Words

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
    latest: ClassVar[int]  # of its revisions, which count from 1 and all stay playable
    state_type: type[State]  # a dataclass that pydantic can write as JSON and read back equal
    revision: int
    title: str
    scenario: Any  # the game's own model of its file
    play: PlayRules

    @abstractmethod
    def __init__(self, scenario: Mapping[str, Any], revision: int | None = None) -> None:
        """Takes a scenario file's data, for the latest revision unless told. Raises ValidationError."""

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def step(self, state: State) -> Step[None]:
        """One dungeon turn or one Satasupe action."""

    def is_idle(self, state: State) -> bool:
        """Whether no step can begin until the GM does something, such as writing the next area."""
        return False

    def carry_over(self, state: State, earlier: Self) -> State:
        """A state from the start of a step, under an earlier scenario or revision, as this game holds it.

        Raises UserError, saying what to do, if the state cannot follow. `state` is left as it was.
        """
        return state

    @abstractmethod
    def turn(self, state: State) -> int: ...

    @abstractmethod
    def outcome(self, state: State) -> Literal["cleared", "game_over"] | None: ...

    @abstractmethod
    def answer(self, state: State, question: Choose | Decide, text: str) -> object:
        """The rules' answer for a text in the standard spelling. Raises UserError if it is illegal."""

    @abstractmethod
    def amend(self, state: State, name: str, value: str) -> None:
        """Set a field in place, or raise UserError."""

    def opponents(self) -> list[str]:
        """Whom a one-off battle can be fought against."""
        return []

    def battle(self, state: State, opponent: str, detail: str) -> Step[None]:
        """A one-off battle, which may interrupt a step at any question. Raises UserError for a stranger."""
        raise UserError("play.no_such_option", text=opponent, options="-")

    @abstractmethod
    def menu(self, state: State, question: Choose | Decide) -> Menu: ...

    @abstractmethod
    def read(self, state: State, question: Choose, post: Post) -> Reading:
        """A reply as one short line in the standard spelling: replies that mean the same read the same."""

    def spell(self, state: State, question: Decide, text: str) -> str:
        """What the GM typed for a decision, in the standard spelling. Raises UserError if it is unclear."""
        return text

    @abstractmethod
    def fields(self, state: State) -> list[Field]: ...

    def modifier_targets(self, state: State) -> list[Field]:
        """What takes a labelled modifier, which is set by amending `<name>:<label>`; 0 removes it."""
        return []

    @abstractmethod
    def subject(self, question: Question) -> str:
        """A few words for what is being rolled or decided: 情報収集, 敵の選ぶ能力."""

    @abstractmethod
    def introduce(self, words: Words) -> list[str]:
        """For the opening post: the premise, the party, and the house rules that differ from the usual."""

    @abstractmethod
    def sheet(self, state: State, words: Words) -> list[str]:
        """The status sheet, for a pause, a recap or a new thread."""

    @abstractmethod
    def prompt(self, state: State, question: Question, words: Words) -> list[str]:
        """What players need to see above an ask: the status, both sides' stats, a map."""

    @abstractmethod
    def tell(self, fact: object, words: Words) -> list[str]: ...

    def recap(self, state: State, words: Words) -> list[str]:
        """The story so far: where we are, what was won and lost, and what is next."""
        return self.sheet(state, words)
