"""A game in progress: the state at the start of a step, and what has been put into that step since."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from pydantic import TypeAdapter

from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Decide, Question, Step
from gm_assist.thread.game import Game
from gm_assist.thread.interruptions import INTERRUPTIONS, Voice

# Stores hold these three names, each with its arguments.
ANSWER, AMEND, INTERRUPT = "answer", "amend", "interrupt"
Input: TypeAlias = tuple[Any, ...]

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class Fact(NamedTuple):
    voice: Voice  # who can word it
    fact: object


def load_state(game: Game[Any], text: str) -> Any:
    return _adapter(game.state_type).validate_json(text)


def dump_state(game: Game[Any], state: object) -> str:
    return _adapter(game.state_type).dump_json(state).decode()


class Run:
    """Each input returns the facts that follow from it, and leaves `question` at the next one.

    That is None once the game is over, and while it is idle, waiting on the GM.
    """

    def __init__(self, game: Game[Any], start: str | None = None, inputs: Iterable[Input] = ()) -> None:
        self.game = game
        self.state = game.start() if start is None else load_state(game, start)
        self.question: Question | None = None
        self._begin_step()
        self.first_facts = self._advance(None)
        takers: dict[str, Callable[..., object]] = {
            ANSWER: self.answer,
            AMEND: self.amend,
            INTERRUPT: self.interrupt,
        }
        for name, *arguments in inputs:
            takers[name](*arguments)

    @property
    def voice(self) -> Voice:
        return self._interruptions[-1][0] if self._interruptions else self.game

    @property
    def depth(self) -> int:
        """How many interruptions stand over the game's own step."""
        return len(self._interruptions)

    @property
    def is_fresh(self) -> bool:
        """Whether nothing but overrides has gone into this step."""
        return all(name == AMEND for name, *_ in self.inputs)

    def answer(self, key: str, value: Any) -> list[Fact]:
        """A choice or a decision is given as text, and dice as numbers."""
        question = self.question
        if question is None or question.key != key:
            raise UserError("play.out_of_step", stored=key, asked=question.key if question else "-")
        if isinstance(question, Choose | Decide):
            answer = self.voice.answer(self.state, question, value)
        else:
            answer = value if isinstance(value, int) else tuple(value)
        self.inputs.append((ANSWER, key, value))
        self.answers += not self._interruptions
        return self._advance(answer)

    def amend(self, name: str, value: str) -> list[Fact]:
        self.game.amend(self.state, name, value)
        self.inputs.append((AMEND, name, value))
        return self._advance(None, disturbed=True)

    def interrupt(self, sort: str, subject: str, detail: str) -> list[Fact]:
        if sort not in INTERRUPTIONS:
            raise UserError("play.unknown_aside", sort=sort)
        self._interruptions.append(INTERRUPTIONS[sort](self.game, self.state, subject, detail))
        self.inputs.append((INTERRUPT, sort, subject, detail))
        return self._advance(None)

    def _begin_step(self) -> None:
        self.start = dump_state(self.game, self.state)
        self.inputs: list[Input] = []
        self.answers = 0  # to the step's own questions
        self._interruptions: list[tuple[Voice, Step[None]]] = []
        stands_still = self.game.outcome(self.state) or self.game.is_idle(self.state)
        self._step = None if stands_still else self.game.step(self.state)

    def _advance(self, answer: object, disturbed: bool = False) -> list[Fact]:
        """A game that was `disturbed` from outside its step may have ended, or have stopped being idle."""
        facts: list[Fact] = []
        while True:
            if disturbed and (self.game.outcome(self.state) or not (self._step or self._interruptions)):
                self._begin_step()
            step = self._interruptions[-1][1] if self._interruptions else self._step
            if step is None:
                self.question = None
                return facts
            try:
                item = step.send(answer)
            except StopIteration:
                if disturbed := bool(self._interruptions):
                    self._interruptions.pop()
                else:
                    self._begin_step()
            else:
                if isinstance(item, Question):
                    self.question = item
                    return facts
                facts.append(Fact(self.voice, item))
                disturbed = False
            answer = None
