"""Satasupe's part of the simulator: see `simulate/parts.py`. The GM always takes the suggestion."""

from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import Any

from gm_assist.games.satasupe.game import Satasupe
from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.facts import Happened
from gm_assist.games.satasupe.rules.rolls import chance
from gm_assist.games.satasupe.rules.scene import Choice
from gm_assist.games.satasupe.rules.state import State
from gm_assist.games.satasupe.rules.talks import doer, first_check
from gm_assist.messages import Message
from gm_assist.rules.engine import Choose

Player = Callable[[State, Choose, Random], object]
_OWN_WORDS = (
    "defeated",
    "figures",
    "turns_note",
    "area_lines",
    "area_line",
    "note_deaths",
    "enemy",
    "endless",
)


def careful(state: State, question: Choose, _: Random) -> object:
    """The likeliest choice, the first action listed, and first aid for one who is down."""
    if question.key == "choice":
        return max(question.options, key=lambda choice: _chance(state, choice))
    aid = (each for each in question.options if question.key == "turn" and _revives(state, each))
    return next(aid, question.options[0])


def _chance(state: State, choice: Choice) -> Fraction:
    actor = state.scene and doer(state, state.scene, choice)
    planned = state.scene and actor and first_check(state.scene, choice, actor)
    return chance(planned) * choice.convincing if planned else Fraction(state.kind != "交渉")


def _revives(state: State, action: Action) -> bool:
    return action.verb == "使用" and bool(action.target) and not state[action.target].able


def sensible(state: State, question: Choose, random: Random) -> object:
    """Any option but the last, which is to pass or walk away; in a fight, any attack listed."""
    options = list(question.options)
    attacks = [each for each in options if question.key == "turn" and each.verb == "攻撃"]
    passes = question.key != "choice" or state.kind == "交渉"
    return random.choice(attacks or options[: len(options) - passes])


def at_random(_: State, question: Choose, random: Random) -> object:
    return random.choice(question.options)


def reckless(_: State, question: Choose, __: Random) -> object:
    """A charge or a ケチラス wherever one is listed, and else the first option."""
    actions = (each for each in question.options if isinstance(each, Action))
    return next(
        (each for each in actions if each.move == "突撃" or each.verb == "ケチラス"), question.options[0]
    )


PLAYERS: dict[str, Player] = {
    "careful": careful,
    "sensible": sensible,
    "random": at_random,
    "reckless": reckless,
}


class Simulation:
    usual_runs = 300
    battle_fact = Happened
    turn_limit = check_rate = None

    def __init__(self, game: Satasupe) -> None:
        scenes = game.scenario.scenes
        self.own_words = {
            entry: f"satasupe.simulate_{entry}"
            for entry in (*_OWN_WORDS, *(f"about_{each}" for each in PLAYERS))
        }
        self.places = [scene.name for scene in scenes] or [game.title]
        fights = [scene.name for scene in scenes if scene.kind == "血戦"]
        self.enemies = list(dict.fromkeys([*fights, "血戦", "トビウツル"]))  # the last two are improvised

    def player(self, style: str) -> Player:
        return PLAYERS[style]

    def battle(self, state: State, fact: Happened) -> tuple[str, bool] | None:
        """A fight is known by its scene."""
        return (
            (state.scene.name, fact.what == "won")
            if state.scene and fact.what in ("won", "defeated")
            else None
        )

    def ending(self, state: State) -> str:
        return "cleared" if state.outcome == "cleared" else "defeated"

    def place(self, state: State) -> int:
        """The last of the scenario's own scenes that was played."""
        return next(
            (self.places.index(each.name) for each in state.past[::-1] if each.name in self.places), 0
        )

    def sanity(self, state: State) -> int:
        return sum(each.mind_points for each in state.party)

    def sweep(self) -> tuple[()]:
        return ()

    def now(self) -> dict[str, object]:
        return {}

    def cautions(self, careful: Any) -> list[Message]:
        return []
