"""The rules' answer for a text in the standard spelling. A replay runs this, so it never guesses."""

import re
from typing import Any

from gm_assist.games.dungeon import orders
from gm_assist.games.dungeon.rules.names import LONGEST_NAME
from gm_assist.games.dungeon.rules.picks import Handover, Written
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.stages import WINDOW_KEYS
from gm_assist.games.dungeon.rules.state import State
from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Decide, Question
from gm_assist.thread.fields import NONE
from gm_assist.thread.text import fold

VOTE = "安価で決める"
FOE_KEYS = ("foe_skills", *(f"foe_{key}" for key in WINDOW_KEYS))


def choices(question: Choose | Decide) -> list[Any]:
    return [*question.options, Handover.VOTE] if question.key.startswith("any_") else list(question.options)


def label(scenario: Scenario, question: Choose | Decide, value: Any) -> str:
    match question.key, value:
        case "pick", _:
            return str(scenario.stats[value.stat])
        case "answer", int():
            return scenario.stats[value]
        case "lineup", _:
            return str(value[0])
        case key, tuple() if key in WINDOW_KEYS or key in FOE_KEYS:
            return orders.spell_skills(value, NONE if key in FOE_KEYS else orders.PASS)
        case "ruling", _:
            return f"味方の勝率{value:+}％" if value else NONE
        case "defeat", _:
            return (orders.FLEE if value.flee else orders.RETRY).label
        case "payer", _:
            return str(value.payer)
        case "doom", _:
            return "ゲームオーバー" if value else "生き延びる"
        case _, int():
            return f"次の判定{value:+}％" if value else NONE
    return VOTE if value is Handover.VOTE else str(value)


def takes_writing(question: Question) -> bool:
    """A monster needs stats, so it cannot be made up on the spot."""
    return question.key in ("any_npc", "any_item", "any_good", "any_bad", "critical", "fumble")


def answer(scenario: Scenario, state: State, question: Choose | Decide, text: str) -> object:
    options, folded = [(label(scenario, question, value), value) for value in choices(question)], fold(text)
    for spelling, value in options:
        if fold(spelling) == folded:
            return value
    if (unlisted := _unlisted(scenario, state, question, text)) is not None:
        return unlisted
    raise UserError("play.no_such_option", text=text[:80], options="、".join(each for each, _ in options))


def _unlisted(scenario: Scenario, state: State, question: Choose | Decide, text: str) -> object:
    match question.key:
        case "pick" if not question.about.battle.staged:
            return orders.parse_order(scenario, state, question.about.battle, text)
        case "lineup":
            return orders.parse_lineup(state, text)
        case "defeat":
            return orders.parse_payment(scenario, state, text)
        case "ruling":
            found = re.fullmatch(r"(?:味方の)?(?:勝率)?([+-]?(?:100|[0-9]{1,2}))%?", fold(text))
            return found and int(found[1])
        case key if key in WINDOW_KEYS or key in FOE_KEYS:
            return orders.parse_skills(question.options[-1], text)
    return _named_or_written(scenario, question, text) if takes_writing(question) else None


def _named_or_written(scenario: Scenario, question: Question, text: str) -> str | Written:
    """The GM may also name an entry that was not offered here."""
    section = question.about if question.key in ("any_npc", "any_item") else "event"
    for name in scenario.entries[section]:
        if fold(name) == fold(text):
            return name
    # Items are listed with 、 between them.
    return Written(written_name(text.replace("、", "・") if section == "item" else text))


def written_name(text: str) -> str:
    name = " ".join(text.split())
    if not 0 < len(name) <= 2 * LONGEST_NAME or set(name) & set("【】"):
        raise UserError("dungeon.bad_writing", most=2 * LONGEST_NAME)
    return name
