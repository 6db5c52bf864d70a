"""A question's options as labels, and a label or a written line as the rules' answer."""

import re
from typing import Any

from gm_assist.games.satasupe.odds import check_note, note
from gm_assist.games.satasupe.reader import understand
from gm_assist.games.satasupe.rules.actions import DEFAULT, Action, Ruling
from gm_assist.games.satasupe.rules.chase import players_run
from gm_assist.games.satasupe.rules.notation import parse_effect
from gm_assist.games.satasupe.rules.rounds import Ending, Orders
from gm_assist.games.satasupe.rules.scenario import Scenario
from gm_assist.games.satasupe.rules.scene import Choice
from gm_assist.games.satasupe.rules.session import find_scene
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.talks import doer, first_check
from gm_assist.games.satasupe.spelling import spell
from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Decide
from gm_assist.thread.game import Menu
from gm_assist.thread.reading import Option
from gm_assist.thread.text import fold

ACTION_KEYS = ("turn", "bid", "romance")
MOST_EFFECTS = 12


def menu(state: State, question: Choose | Decide) -> Menu:
    options = tuple(
        Option(label(state, question, each), note=_note(state, question, each)) for each in question.options
    )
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
            return "逃げ切りで終了" if won == players_run(state) else "捕まえて終了"
        case Ending(won):
            return "亜侠の勝ちで終了" if won else "亜侠の負けで終了"
        case Choice():
            return option.label
        case tuple():
            return "、".join(option)
    return str(option)


def _note(state: State, question: Choose | Decide, option: Any) -> str:
    if isinstance(option, Action):
        return note(state, state[question.about], option)
    if isinstance(option, Choice) and state.scene and (actor := doer(state, state.scene, option)):
        planned = first_check(state.scene, option, actor)
        return check_note(planned) if planned else ""
    return ""


def answer(state: State, scenario: Scenario, question: Choose | Decide, text: str) -> object:
    labels = [label(state, question, each) for each in question.options]
    for option, each in zip(question.options, labels, strict=True):
        if fold(each) == fold(text):
            return option
    if question.key in ACTION_KEYS:
        return _action(state, state[question.about], text, list(question.options))
    if question.key == "orders":
        return _orders(state, question.options[0], text)
    if question.key == "ruling":
        return effects(text)
    if question.key == "scene":
        name, _, rest = fold(text).partition(":")
        if name in map(fold, state.characters):
            return Ruling(state.named(name).name, effects(rest))
        find_scene(state, scenario, text)
        return text
    raise UserError("satasupe.not_one_of", text=text, options="、".join(labels))


def effects(text: str) -> tuple[str, ...]:
    written = tuple(re.split("[、,]", fold(text)))
    for index, each in enumerate(written):
        try:
            parse_effect(each if index < MOST_EFFECTS else "")
        except ValueError:
            raise UserError("satasupe.bad_effect", text=each) from None
    return written


def _action(state: State, actor: Character, text: str, listed: list[Action]) -> Action:
    meant = understand(state, actor, fold(text), listed)
    if meant.sure and len(meant.actions) == 1:
        return meant.actions[0]
    if meant.fault and not meant.actions:
        raise UserError(meant.fault.key, **meant.fault.values)
    examples = [spell(state, actor, each) for each in meant.actions or listed]
    raise UserError("satasupe.unclear_action", text=text, examples=" / ".join(examples[:4]))


def _orders(state: State, suggested: Orders, text: str) -> Orders:
    """`名前:行動/名前:行動`. Whoever is left out acts by default."""
    usual = dict(suggested.actions)
    given = dict.fromkeys(usual, Action(DEFAULT))
    for part in filter(None, fold(text).split("/")):
        name, _, order = part.partition(":")
        names = {fold(each): each for each in usual}
        if name not in names and len(usual) == 1:
            name, order = next(iter(names)), part
        if name not in names:
            raise UserError("satasupe.bad_orders", text=part, names="、".join(usual))
        if order != DEFAULT:
            given[names[name]] = _action(state, state[names[name]], order, [usual[names[name]]])
    return Orders(tuple(given.items()))
