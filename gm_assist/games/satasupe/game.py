"""サタスペ, bound to one scenario."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from gm_assist.games.satasupe import fields, menus, views
from gm_assist.games.satasupe.phrases import PURPOSES
from gm_assist.games.satasupe.reader import helps_the_enemy, understand
from gm_assist.games.satasupe.rules import session
from gm_assist.games.satasupe.rules.scenario import Scenario
from gm_assist.games.satasupe.rules.scene import Choice
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.talks import doer
from gm_assist.games.satasupe.spelling import spell
from gm_assist.games.satasupe.telling import fixed, tell
from gm_assist.messages import message
from gm_assist.rules.engine import Choose, Decide, Question, Step
from gm_assist.thread.game import Field, Game, Menu
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Option, Reading
from gm_assist.thread.replies import read_choice, spoken
from gm_assist.thread.text import fold
from gm_assist.thread.words import Words

MOST_CANDIDATES = 6
_PRIVATE_USE = 0xE000
_SUBJECTS = {
    "turn": "{}の行動",
    "bid": "{}の競り",
    "romance": "{}のロマンス",
    "keep": "{}が常備化するトリコ",
    "offer": "{}との交渉の結果",
    "orders": "敵の行動",
    "ending": "決着",
    "loot": "戦いのあと",
    "choice": "どうする？",
    "scene": "次の場面",
}


class Satasupe(Game[State]):
    name = "satasupe"
    latest = 1
    state_type = State
    scenario: Scenario

    def __init__(self, scenario: Mapping[str, Any], revision: int | None = None) -> None:
        self.revision = revision or self.latest
        self.scenario = Scenario.model_validate(scenario)
        self.title, self.play = self.scenario.title, self.scenario.play

    def start(self) -> State:
        return State.of(self.scenario)

    def step(self, state: State) -> Step[None]:
        return session.step(state, self.scenario)

    def turn(self, state: State) -> int:
        return state.turn

    def outcome(self, state: State) -> Literal["cleared", "game_over"] | None:
        return state.outcome

    def introduce(self, words: Words) -> list[str]:
        return views.introduce(self.scenario)

    def sheet(self, state: State, words: Words) -> list[str]:
        return views.sheet(state)

    def tell(self, fact: object, words: Words) -> list[str]:
        return tell(fact)

    def subject(self, question: Question) -> str:
        if not isinstance(question, Choose | Decide):
            return PURPOSES[question.key]
        if question.key == "ruling":
            return "{}への効果（{}）".format(*question.about)
        return _SUBJECTS[question.key].format(question.about)

    def prompt(self, state: State, question: Question, words: Words) -> list[str]:
        if not isinstance(question, Choose) or question.key not in menus.ACTION_KEYS:
            return []
        actor = state[question.about]
        owner = state.controller(actor)
        points = f"肉体点{actor.body_points} 精神点{actor.mind_points}" * (state.kind != "血戦")
        trip = f"担当【{owner.sheet.trip}】のレスだけ有効" * bool(owner.sheet.trip)
        limit = f"／{state.scene.rounds}" if state.scene and state.scene.rounds >= state.round else ""
        now = f"ラウンド{state.round}{limit}　" * bool(state.round)
        return [*views.scene_view(state), *fixed([f"{now}【{actor.name}】の番です", points, trip])]

    def menu(self, state: State, question: Choose | Decide) -> Menu:
        return menus.menu(state, question)

    def read(self, state: State, question: Choose, post: Post) -> Reading:
        labels = [menus.label(state, question, each) for each in question.options]
        if question.key in menus.ACTION_KEYS:
            reading = _read_action(state, question, post.body, labels)
        else:
            reading = read_choice(post.body, [Option(label) for label in labels])
        owner = _owner(state, question, reading)
        if reading.kind != "none" and owner and owner.sheet.trip not in ("", post.trip):
            return Reading(
                "none", reason=message("satasupe.not_yours", who=owner.name, trip=owner.sheet.trip)
            )
        return reading

    def answer(self, state: State, question: Choose | Decide, text: str) -> object:
        return menus.answer(state, self.scenario, question, text)

    def fields(self, state: State) -> list[Field]:
        return [setting.field for setting in fields.settings(state, self.scenario)]

    def modifier_targets(self, state: State) -> list[Field]:
        return fields.modifier_targets(self.start())

    def amend(self, state: State, name: str, value: str) -> None:
        fields.amend(state, self.scenario, name, value)


def _read_number(body: str, labels: list[str]) -> Reading:
    """Labels are left out, since their cells and bids would be taken for numbers on the list."""
    blanks = {chr(_PRIVATE_USE + index): label for index, label in enumerate(labels)}
    reading = read_choice(body, [Option(blank) for blank in blanks])
    candidates = tuple(blanks[str(each)] for each in reading.candidates)
    return replace(reading, value=blanks.get(str(reading.value)), candidates=candidates)


def _read_action(state: State, question: Choose, body: str, labels: list[str]) -> Reading:
    actor = state[question.about]
    meant = understand(state, actor, spoken(body), question.options)
    if meant.wordless:
        return _read_number(body, labels)
    # An odd name could make the standard spelling read as something else.
    spelt = {spell(state, actor, action): action for action in meant.actions[:MOST_CANDIDATES]}
    lines = tuple(
        line
        for line, action in spelt.items()
        if line in labels or understand(state, actor, fold(line), question.options)[:2] == ([action], True)
    )
    if meant.sure and len(lines) == len(spelt) == 1:
        if lines[0] not in labels and helps_the_enemy(state, actor, spelt[lines[0]]):
            return Reading("ambiguous", candidates=lines, reason=message("satasupe.wrong_side"))
        return Reading("value", lines[0])
    if meant.sure and not spelt:
        return Reading("none", reason=meant.fault)
    return Reading("ambiguous", candidates=lines, reason=message("satasupe.unclear"))


def _owner(state: State, question: Choose, reading: Reading) -> Character | None:
    """Whose player alone may give this answer."""
    if question.about:
        return state.controller(state[question.about])
    for option in question.options:
        if isinstance(option, Choice) and option.label == reading.value and option.who and state.scene:
            return doer(state, state.scene, option)
    return None
