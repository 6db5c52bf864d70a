"""A question's options as they are listed."""

from typing import Any

from gm_assist.games.satasupe.odds import Hint, action_hint, check_hint
from gm_assist.games.satasupe.rules.actions import DEFAULT, Action, Ruling
from gm_assist.games.satasupe.rules.chase import players_run
from gm_assist.games.satasupe.rules.rounds import Ending, Orders
from gm_assist.games.satasupe.rules.scene import Choice
from gm_assist.games.satasupe.rules.state import State
from gm_assist.games.satasupe.rules.talks import doer, first_check
from gm_assist.games.satasupe.spelling import spell
from gm_assist.rules.engine import Choose, Decide
from gm_assist.thread.game import Menu
from gm_assist.thread.reading import Option

ACTION_KEYS = ("turn", "bid", "romance")
ENDINGS = _ESCAPED, _CAUGHT, _WON, _LOST = (
    "逃げ切りで終了",
    "捕まえて終了",
    "亜侠の勝ちで終了",
    "亜侠の負けで終了",
)


def menu(state: State, question: Choose | Decide) -> Menu:
    options = tuple(_option(state, question, each) for each in question.options)
    suggestion = (
        label(state, question, question.suggestion) if isinstance(question, Decide) else options[0].label
    )
    return Menu(options, suggestion, free=question.key in (*ACTION_KEYS, "orders", "ruling", "scene"))


def label(state: State, question: Choose | Decide, option: Any) -> str:
    match option:
        case Action():
            return spell(state, state[question.about], option)
        case Orders(actions):
            if all(action.verb == DEFAULT for _, action in actions):
                return DEFAULT
            return "／".join(f"{name}：{spell(state, state[name], action)}" for name, action in actions)
        case Ending(won) if state.kind == "ケチャップ":
            return _ESCAPED if won == players_run(state) else _CAUGHT
        case Ending(won):
            return _WON if won else _LOST
        case Ruling(who, effects):
            return f"{who}：{'、'.join(effects)}"
        case Choice():
            return option.label
        case tuple():
            return "、".join(option)
    return str(option)


def _option(state: State, question: Choose | Decide, option: Any) -> Option:
    hint = Hint()
    if isinstance(option, Action):
        hint = action_hint(state, state[question.about], option)
    elif isinstance(option, Choice) and state.scene and (actor := doer(state, state.scene, option)):
        planned = first_check(state.scene, option, actor)
        hint = check_hint(planned) if planned else hint
    return Option(label(state, question, option), note=hint.note, odds=hint.odds)
