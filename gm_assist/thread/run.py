"""A game in progress: the state at the start of a step, and what has been put into that step since."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeAlias

from pydantic import TypeAdapter

from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Decide, Question, Step
from gm_assist.thread.asides import BATTLE, OneOff
from gm_assist.thread.game import Game

Voice: TypeAlias = Game[Any] | OneOff
Told: TypeAlias = list[tuple[Voice, object]]  # facts, each with who can word it
Input: TypeAlias = tuple[Any, ...]  # a method of Run and its arguments


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class Run:
    """Each input returns the facts that follow from it, and leaves `question` at the next one, or None."""

    def __init__(self, game: Game[Any], start: str | None = None, inputs: Iterable[Input] = ()) -> None:
        self.game = game
        self.state = game.start() if start is None else self.load(start)
        self.question: Question | None = None
        self._steps: list[tuple[Voice, Step[None]]] = []  # the game's step, under any one-offs
        self._begin_step()
        self.first_facts = self._advance(None)
        for method, *arguments in inputs:
            getattr(self, method)(*arguments)

    def load(self, state: str) -> Any:
        return _adapter(self.game.state_type).validate_json(state)

    @property
    def voice(self) -> Voice:
        return self._steps[-1][0] if self._steps else self.game

    @property
    def in_aside(self) -> bool:
        return len(self._steps) > 1

    def answer(self, key: str, value: Any) -> Told:
        """A choice or a decision is given as text, and dice as numbers."""
        question = self.question
        if question is None or question.key != key:
            raise UserError("play.out_of_step", stored=key, asked=question.key if question else "-")
        if isinstance(question, Choose | Decide):
            answer = self.voice.answer(self.state, question, value)
        else:
            answer = value if isinstance(value, int) else tuple(value)
        self.inputs.append(("answer", key, value))
        return self._advance(answer)

    def amend(self, name: str, value: str) -> Told:
        self.game.amend(self.state, name, value)
        self.inputs.append(("amend", name, value))
        return self._advance(None, interrupted=True)

    def interrupt(self, sort: str, subject: str, detail: str) -> Told:
        if sort == BATTLE:
            self._steps.append((self.game, self.game.battle(self.state, subject, detail)))
        else:
            one_off = OneOff(sort, subject, detail, self.game.name)
            self._steps.append((one_off, one_off.step()))
        self.inputs.append(("interrupt", sort, subject, detail))
        return self._advance(None)

    def _begin_step(self) -> None:
        self.start = _adapter(self.game.state_type).dump_json(self.state).decode()
        self.inputs: list[Input] = []
        self._steps = [] if self.game.outcome(self.state) else [(self.game, self.game.step(self.state))]

    def _advance(self, answer: object, interrupted: bool = False) -> Told:
        told: Told = []
        while True:
            if interrupted and self.game.outcome(self.state):
                self._begin_step()
            if not self._steps:
                self.question = None
                return told
            voice, step = self._steps[-1]
            try:
                item = step.send(answer)
            except StopIteration:
                self._steps.pop()
                if not (interrupted := bool(self._steps)):
                    self._begin_step()
            else:
                if isinstance(item, Question):
                    self.question = item
                    return told
                told.append((voice, item))
                interrupted = False
            answer = None
