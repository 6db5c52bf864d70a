"""The dungeon game, bound to one scenario."""

from collections.abc import Mapping
from typing import Any, Literal

from gm_assist.rules.dungeon.events import encounter
from gm_assist.rules.dungeon.scenario import Scenario
from gm_assist.rules.dungeon.state import State, start
from gm_assist.rules.dungeon.turn import play_turn
from gm_assist.rules.engine import Choose, Decide, Question, Step
from gm_assist.thread.dungeon import fields, menus, reading, sheets, telling
from gm_assist.thread.game import Field, Game, Menu
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Reading
from gm_assist.thread.replies import read_choice


class Dungeon(Game[State]):
    name = "dungeon"
    revision = 1
    state_type = State
    scenario: Scenario

    def __init__(self, scenario: Mapping[str, Any]) -> None:
        self.scenario = Scenario.of(scenario)
        self.title, self.play = self.scenario.title, self.scenario.play

    def start(self) -> State:
        return start(self.scenario)

    def step(self, state: State) -> Step[None]:
        return play_turn(self.scenario, state)

    def turn(self, state: State) -> int:
        return state.turn

    def outcome(self, state: State) -> Literal["cleared", "game_over"] | None:
        if state.ending is None:
            return None
        return "cleared" if state.ending == "cleared" else "game_over"

    def introduce(self) -> list[str]:
        return sheets.introduce(self.scenario)

    def sheet(self, state: State) -> list[str]:
        return sheets.sheet(self.scenario, state)

    def tell(self, fact: object) -> list[str]:
        return telling.tell(self.scenario, fact)

    def subject(self, question: Question) -> str:
        return menus.subject(question)

    def prompt(self, state: State, question: Question) -> list[str]:
        return sheets.prompt(self.scenario, state, question)

    def menu(self, state: State, question: Choose | Decide) -> Menu:
        return menus.menu(self.scenario, state, question)

    def read(self, state: State, question: Choose, post: Post) -> Reading:
        if question.key == "pick":
            return reading.read_order(self.scenario, state, question.about.battle, post.body)
        if question.key == "defeat":
            return reading.read_payment(self.scenario, state, post.body)
        read = reading.read_payer if question.key == "payer" else read_choice
        return read(post.body, self.menu(state, question).options)

    def answer(self, state: State, question: Choose | Decide, text: str) -> object:
        return menus.answer(self.scenario, state, question, text)

    def fields(self, state: State) -> list[Field]:
        return [slot.field for slot in fields.slots(self.scenario, state)]

    def modifier_targets(self) -> list[Field]:
        return fields.modifier_targets()

    def amend(self, state: State, name: str, value: str) -> None:
        fields.amend(self.scenario, state, name, value)

    def opponents(self) -> list[str]:
        return list(self.scenario.enemy)

    def battle(self, state: State, opponent: str) -> Step[None]:
        yield from encounter(self.scenario, state, opponent)
