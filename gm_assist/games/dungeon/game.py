"""The dungeon game, bound to one scenario.

Revision 2 added battles in stages, and made an override of sanity set the state too.
"""

from collections.abc import Mapping
from typing import Any, Literal, Self

from gm_assist.games.dungeon import answers, fields, menus, opening, prompts, reading, sheets, telling, typed
from gm_assist.games.dungeon.phrases import Phrases
from gm_assist.games.dungeon.rules.carrying import carry_over
from gm_assist.games.dungeon.rules.events import encounter
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.sides import battle_with
from gm_assist.games.dungeon.rules.stages import WINDOW_KEYS
from gm_assist.games.dungeon.rules.state import State, start
from gm_assist.games.dungeon.rules.turn import play_turn
from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Decide, Question, Step
from gm_assist.thread.fields import Setting, among
from gm_assist.thread.game import Field, Game, Menu
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Reading
from gm_assist.thread.replies import read_choice
from gm_assist.thread.text import fold
from gm_assist.thread.words import Words


class Dungeon(Game[State]):
    name = "dungeon"
    latest = 2
    state_type = State
    scenario: Scenario

    def __init__(self, scenario: Mapping[str, Any], revision: int | None = None) -> None:
        self.revision = revision or self.latest
        self.scenario = Scenario.of(scenario)
        self.title, self.play = self.scenario.title, self.scenario.play
        self._by_stages = {self.scenario.rules.stages: self.scenario}

    @property
    def in_force(self) -> Scenario:
        """The scenario, with its battles as the revision and the pace have them. The pace may be set late."""
        stages = "always" if self.play.pace == "classic" else self.scenario.rules.stages
        if self.revision == 1:
            stages = "never"
        if stages not in self._by_stages:
            self._by_stages[stages] = self.scenario.with_rules(stages=stages)
        return self._by_stages[stages]

    def start(self) -> State:
        return start(self.scenario)

    def step(self, state: State) -> Step[None]:
        if self.is_idle(state):
            raise UserError("dungeon.unwritten", name=self.scenario.areas[state.area].name)
        return play_turn(self.in_force, state)

    def is_idle(self, state: State) -> bool:
        return self.scenario.areas[state.area].unwritten and not state.ending

    def carry_over(self, state: State, earlier: Self) -> State:
        return carry_over(state, earlier.scenario, self.scenario)

    def turn(self, state: State) -> int:
        return state.turn

    def outcome(self, state: State) -> Literal["cleared", "game_over"] | None:
        if state.ending is None:
            return None
        return "cleared" if state.ending == "cleared" else "game_over"

    def answer(self, state: State, question: Choose | Decide, text: str) -> object:
        return answers.answer(self.scenario, state, question, text)

    def amend(self, state: State, name: str, value: str) -> None:
        fields.amend(self._settings(state), state, name, value)

    def opponents(self) -> list[str]:
        return list(self.scenario.enemy)

    def battle(self, state: State, opponent: str, detail: str = "") -> Step[None]:
        """With a `detail` from `typed.spell_sides`, the enemy may have any name, and has just those stats."""
        scenario = self.in_force
        # In revision 1, a detail beside one of the scenario's enemies meant nothing.
        if not fold(detail) or (self.revision == 1 and fold(opponent) in map(fold, scenario.enemy)):
            battle = battle_with(scenario, among(opponent, scenario.enemy))
        else:
            (stats,) = typed.parse_sides(detail, typed.THEIRS)
            battle = battle_with(scenario, answers.written_name(opponent), typed=stats)
        yield from encounter(scenario, state, battle)

    def menu(self, state: State, question: Choose | Decide) -> Menu:
        return menus.menu(self.scenario, state, question)

    def read(self, state: State, question: Choose, post: Post) -> Reading:
        scenario, body = self.scenario, post.body
        if question.key == "pick":
            battle = question.about.battle
            return (reading.read_stat if battle.staged else reading.read_order)(scenario, state, battle, body)
        if question.key == "defeat":
            return reading.read_payment(scenario, state, body)
        options = menus.options(scenario, state, question)
        if question.key == "lineup":
            return reading.read_lineup(scenario, state, options, body)
        if question.key in WINDOW_KEYS:
            return reading.read_skills(question.options[-1], options, body)
        return (reading.read_payer if question.key == "payer" else read_choice)(body, options)

    def fields(self, state: State) -> list[Field]:
        return [setting.field for setting in self._settings(state)]

    def modifier_targets(self, state: State) -> list[Field]:
        return fields.modifier_targets()

    def _settings(self, state: State) -> list[Setting]:
        return list(fields.settings(self.scenario, state, self.revision))

    def subject(self, question: Question) -> str:
        return menus.subject(question)

    def introduce(self, words: Words) -> list[str]:
        return opening.introduce(Phrases(self.in_force, words))

    def sheet(self, state: State, words: Words) -> list[str]:
        return sheets.sheet(Phrases(self.scenario, words), state)

    def recap(self, state: State, words: Words) -> list[str]:
        return sheets.recap(Phrases(self.scenario, words), state)

    def prompt(self, state: State, question: Question, words: Words) -> list[str]:
        return prompts.prompt(Phrases(self.scenario, words), state, question)

    def tell(self, fact: object, words: Words) -> list[str]:
        return telling.tell(Phrases(self.scenario, words), fact)
