"""A game that never moves by itself. It lends the GM a turn counter, and the dungeon's battle table."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field as Key

from gm_assist.messages import UserError, message
from gm_assist.rules.engine import Choose, Decide, Question, Step
from gm_assist.rules.play import PlayRules
from gm_assist.rules.written import Written
from gm_assist.thread.fields import NONE, Setting, choice, find, integer
from gm_assist.thread.game import Field, Game, Menu
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Reading
from gm_assist.thread.text import fold
from gm_assist.thread.words import Words

if TYPE_CHECKING:
    from gm_assist.games.free.duel import Duels

LAST_TURN = 9999
_ENDINGS = {None: "進行中", "cleared": "クリア", "game_over": "ゲームオーバー"}


class Scenario(Written):
    game: Literal["free"] = "free"
    title: str = Key(min_length=1, max_length=60, pattern=r"^[^\r\n]*$")
    text: str = Key(default="", max_length=4000)
    """For the opening post."""
    play: PlayRules = PlayRules.model_validate({})


@dataclass(slots=True)
class State:
    turn: int = 0  # 0 until the GM starts counting
    limit: int = 0  # 0 for none
    ending: Literal["cleared", "game_over"] | None = None


class Free(Game[State]):
    name = "free"
    latest = 1
    state_type = State
    scenario: Scenario

    def __init__(self, scenario: Mapping[str, Any], revision: int | None = None) -> None:
        self.revision = revision or self.latest
        self.scenario = Scenario.model_validate(scenario)
        self.title, self.play = self.scenario.title, self.scenario.play

    @cached_property
    def duels(self) -> "Duels":
        """Imported on demand: most open tables never fight, and the dungeon's models are slow to build."""
        from gm_assist.games.free.duel import Duels

        return Duels()

    def start(self) -> State:
        return State()

    def step(self, state: State) -> Step[None]:
        raise UserError("free.idle")

    def is_idle(self, state: State) -> bool:
        return True

    def turn(self, state: State) -> int:
        return state.turn

    def outcome(self, state: State) -> Literal["cleared", "game_over"] | None:
        return state.ending

    def battle(self, state: State, opponent: str, detail: str) -> Step[None]:
        """`detail` is what `dungeon.typed.spell_sides` gives."""
        return self.duels.fight(opponent, detail)

    def answer(self, state: State, question: Choose | Decide, text: str) -> object:
        return self.duels.table.answer(self.duels.state(question), question, text)

    def menu(self, state: State, question: Choose | Decide) -> Menu:
        return self.duels.table.menu(self.duels.state(question), question)

    def read(self, state: State, question: Choose, post: Post) -> Reading:
        return self.duels.table.read(self.duels.state(question), question, post)

    def subject(self, question: Question) -> str:
        return self.duels.table.subject(question)

    def prompt(self, state: State, question: Question, words: Words) -> list[str]:
        return self.duels.table.prompt(self.duels.state(question), question, words)

    def tell(self, fact: object, words: Words) -> list[str]:
        return self.duels.table.tell(fact, words)

    def fields(self, state: State) -> list[Field]:
        return [setting.field for setting in _settings(state)]

    def amend(self, state: State, name: str, value: str) -> None:
        if not (setting := find(_settings(state), name)):
            raise UserError(
                "free.no_such_field", name=name, names="、".join(f.name for f in self.fields(state))
            )
        setting.apply(value)

    def introduce(self, words: Words) -> list[str]:
        return self.scenario.text.strip("\r\n").splitlines()

    def sheet(self, state: State, words: Words) -> list[str]:
        if not state.turn:
            return words.lines("フリー/制限", 制限=state.limit) if state.limit else []
        if 0 < state.limit < state.turn:
            return words.lines("フリー/超過", ターン=state.turn, 制限=state.limit)
        left = state.limit - state.turn + 1 if state.limit else ""
        return words.lines("フリー/ターン", ターン=state.turn, 制限=state.limit or "", 残り=left)


def _settings(state: State) -> list[Setting]:
    def counter(name: str, key: str) -> Setting:
        def apply(text: str) -> None:
            setattr(state, key, 0 if fold(text) == NONE else integer(text, name, 0, LAST_TURN))

        return Setting(Field(name, message(f"free.{key}"), str(getattr(state, key))), apply)

    ending = choice("結末", message("free.ending"), state.ending, _ENDINGS, partial(setattr, state, "ending"))
    return [counter("ターン", "turn"), counter("制限ターン", "limit"), ending]
