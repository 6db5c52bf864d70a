"""The dungeon game, bound to one scenario."""

from collections.abc import Mapping
from typing import Any, Literal

from gm_assist.games.dungeon import fields, menus, reading, sheets, telling
from gm_assist.games.dungeon.rules.events import encounter
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.state import State, start
from gm_assist.games.dungeon.rules.turn import play_turn
from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Decide, Question, Step
from gm_assist.thread.game import Field, Game, Menu
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Reading
from gm_assist.thread.replies import read_choice
from gm_assist.thread.text import fold
from gm_assist.thread.words import Words


class Dungeon(Game[State]):
    name = "dungeon"
    latest = 1
    state_type = State
    scenario: Scenario

    def __init__(self, scenario: Mapping[str, Any], revision: int | None = None) -> None:
        self.revision = revision or self.latest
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

    def introduce(self, words: Words) -> list[str]:
        return sheets.introduce(self.scenario)

    def sheet(self, state: State, words: Words) -> list[str]:
        return sheets.sheet(self.scenario, state)

    def tell(self, fact: object, words: Words) -> list[str]:
        return telling.tell(self.scenario, fact)

    def subject(self, question: Question) -> str:
        return menus.subject(question)

    def prompt(self, state: State, question: Question, words: Words) -> list[str]:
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

    def modifier_targets(self, state: State) -> list[Field]:
        return fields.modifier_targets()

    def amend(self, state: State, name: str, value: str) -> None:
        fields.amend(self.scenario, state, name, value)

    def opponents(self) -> list[str]:
        return list(self.scenario.enemy)

    def battle(self, state: State, opponent: str, detail: str) -> Step[None]:
        known = {fold(name): name for name in self.opponents()}
        if fold(opponent) not in known:
            raise UserError("play.no_such_option", text=opponent, options="、".join(known.values()))
        yield from encounter(self.scenario, state, known[fold(opponent)])
