"""サタスペ, bound to one scenario.

Revision 2 makes a move pay for each 格闘状態 that it passes through, never turns 相手 on the actor,
and refuses rulings and overrides that name what is not there or would silently replace a character.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any, Literal, Self

from gm_assist.games.satasupe import answers, fields, menus, replies, telling, views
from gm_assist.games.satasupe.phrases import PURPOSES, SUBJECTS
from gm_assist.games.satasupe.rules import session
from gm_assist.games.satasupe.rules.carrying import carry_over
from gm_assist.games.satasupe.rules.scenario import Scenario
from gm_assist.games.satasupe.rules.state import State
from gm_assist.games.satasupe.voice import Voice
from gm_assist.rules.engine import Choose, Decide, Question, Step
from gm_assist.thread.game import Field, Game, Menu
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Reading
from gm_assist.thread.words import Words


class Satasupe(Game[State]):
    name = "satasupe"
    latest = 2
    state_type = State
    scenario: Scenario

    def __init__(self, scenario: Mapping[str, Any], revision: int | None = None) -> None:
        self.revision = revision or self.latest
        self.scenario = Scenario.model_validate(scenario)
        self.title, self.play = self.scenario.title, self.scenario.play

    def start(self) -> State:
        return State.of(self.scenario, self.revision)

    def step(self, state: State) -> Step[None]:
        return session.step(state, self.scenario)

    def carry_over(self, state: State, earlier: Self) -> State:
        return carry_over(state, earlier.scenario, self.scenario, self.revision)

    def turn(self, state: State) -> int:
        return state.turn

    def outcome(self, state: State) -> Literal["cleared", "game_over"] | None:
        return state.outcome

    def answer(self, state: State, question: Choose | Decide, text: str) -> object:
        if self.revision == 1 and isinstance(question, Decide):
            # The first release published the GM's orders as typed. So here alone, an action that is
            # not in the standard spelling falls back on the reader.
            return self._as_typed(state, question, text)
        return answers.answer(state, self.scenario, question, text)

    def amend(self, state: State, name: str, value: str) -> None:
        fields.amend(state, self.scenario, name, value)

    def menu(self, state: State, question: Choose | Decide) -> Menu:
        return menus.menu(state, question)

    def read(self, state: State, question: Choose, post: Post) -> Reading:
        return replies.read(state, question, post)

    def spell(self, state: State, question: Decide, text: str) -> str:
        meant = self._as_typed(state, question, text)
        return menus.label(state, question, meant)

    def _as_typed(self, state: State, question: Decide, text: str) -> object:
        return answers.answer(state, self.scenario, question, text, partial(replies.typed_action, question))

    def fields(self, state: State) -> list[Field]:
        return [setting.field for setting in fields.settings(state, self.scenario)]

    def modifier_targets(self, state: State) -> list[Field]:
        return fields.modifier_targets(state)

    def subject(self, question: Question) -> str:
        if not isinstance(question, Choose | Decide):
            return PURPOSES[question.key]
        return SUBJECTS[question.key].format(question.about)

    def introduce(self, words: Words) -> list[str]:
        return views.introduce(self.scenario, Voice(words))

    def sheet(self, state: State, words: Words) -> list[str]:
        return views.sheet(state, Voice(words))

    def prompt(self, state: State, question: Question, words: Words) -> list[str]:
        if isinstance(question, Choose) and question.key in menus.ACTION_KEYS:
            return views.prompt(state, state[question.about], Voice(words))
        return []

    def tell(self, fact: object, words: Words) -> list[str]:
        return telling.tell(fact, Voice(words))

    def recap(self, state: State, words: Words) -> list[str]:
        return views.recap(state, self.scenario, Voice(words))
