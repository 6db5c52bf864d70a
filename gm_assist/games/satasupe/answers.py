"""A published answer as the rules' value. Nothing here looks at a suggestion, or guesses."""

import re
from collections.abc import Callable
from functools import partial

from gm_assist.games.satasupe.menus import ACTION_KEYS, ENDINGS, label
from gm_assist.games.satasupe.parsing import parse_action
from gm_assist.games.satasupe.rules.actions import DEFAULT, Action, Ruling
from gm_assist.games.satasupe.rules.notation import Effect, parse_ruled
from gm_assist.games.satasupe.rules.rounds import Orders
from gm_assist.games.satasupe.rules.scenario import Scenario
from gm_assist.games.satasupe.rules.scene import CLEARED, GAME_OVER
from gm_assist.games.satasupe.rules.session import find_scene
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Decide
from gm_assist.thread.fields import among
from gm_assist.thread.text import fold

MOST_EFFECTS = 12


def answer(
    state: State,
    scenario: Scenario,
    question: Choose | Decide,
    text: str,
    parse: Callable[[State, Character, str], Action] = parse_action,
) -> object:
    """`parse` reads each action that the text holds."""
    text = fold(text)
    if question.key in ACTION_KEYS:
        return parse(state, state[question.about], text)
    if question.key == "orders" and text not in ENDINGS:
        return _orders(state, question.about, text, partial(parse, state))
    if question.key == "ruling":
        return _effects(state, scenario, text, has_other=bool(question.about.other))
    if question.key == "scene":
        return _scene(state, scenario, text)
    fixed = {label(state, question, each): each for each in question.options if not isinstance(each, Orders)}
    return fixed[among(text, fixed)]


def _orders(
    state: State, names: tuple[str, ...], text: str, parse: Callable[[Character, str], Action]
) -> Orders:
    """`名前:行動/名前:行動`. Whoever is left out acts by default, and the only one waiting needs no name."""
    given, known = dict.fromkeys(names, Action(DEFAULT)), {fold(name): name for name in names}
    for part in filter(None, [] if text == DEFAULT else text.split("/")):
        name, _, order = part.partition(":")
        if name not in known and len(names) == 1:
            name, order = fold(names[0]), part
        if name not in known:
            raise UserError("satasupe.bad_orders", text=part, names="、".join(names))
        if order != DEFAULT:
            given[known[name]] = parse(state[known[name]], order)
    return Orders(tuple(given.items()))


def _scene(state: State, scenario: Scenario, text: str) -> Ruling | str:
    name, colon, rest = text.partition(":")
    if colon and name in map(fold, state.characters):
        return Ruling(state.named(name).name, _effects(state, scenario, rest, has_other=False))
    name = next((each.name for each in scenario.scenes if fold(each.name) == text), text)
    find_scene(state, scenario, name)
    return name


def _effects(state: State, scenario: Scenario, text: str, has_other: bool) -> tuple[str, ...]:
    written = tuple(re.split("[、,]", text))
    for index, each in enumerate(written):
        try:
            effect = parse_ruled(each if index < MOST_EFFECTS else "")
        except ValueError:
            raise UserError("satasupe.bad_effect", text=each) from None
        if effect.whom:
            state.named(effect.whom)
        if state.revision == 1:  # which took a ruling that could not do what it said
            continue
        if effect.other and not (effect.whom or has_other):
            likely = [one for one in state.cast() or state.characters.values() if not state.played(one)]
            example = each.replace("相手", likely[0].name if likely else next(iter(state.characters)), 1)
            raise UserError("satasupe.no_other", example=example)
        _check_name(state, scenario, effect)
    return written


def _check_name(state: State, scenario: Scenario, effect: Effect) -> None:
    if effect.verb == "表":
        among(effect.name, state.table_names)
    elif effect.verb == "乱入":
        state.named(effect.name)
    elif effect.verb == "場面":
        among(effect.name, (*(scene.name for scene in scenario.scenes), CLEARED, GAME_OVER))
