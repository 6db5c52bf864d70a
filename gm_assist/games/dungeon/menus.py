"""Each choice and decision: what it is called, its options, and the answer that a label stands for."""

import re
from typing import Any

from gm_assist.games.dungeon import orders
from gm_assist.games.dungeon.rules.names import LONGEST_NAME
from gm_assist.games.dungeon.rules.picks import Handover, Written, freshest
from gm_assist.games.dungeon.rules.sanity import condition_at, least_hurt
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.sides import best_order
from gm_assist.games.dungeon.rules.state import State
from gm_assist.games.dungeon.telling import CHECKS
from gm_assist.games.dungeon.words import CONDITIONS, KINDS, percent
from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Decide, Question
from gm_assist.thread.game import Menu
from gm_assist.thread.reading import Option
from gm_assist.thread.text import fold

VOTE = "安価で決める"
_SUBJECTS = CHECKS | {
    "event": "イベント表",
    "victim": "正気度を失う人",
    "foe_skills": "敵の使うスキル",
    "pick": "勝負する能力",
    "answer": "敵の選ぶ能力",
    "third": "三つ目の能力と勝敗",
    "battle": "戦闘の勝敗",
    "defeat": "リトライか逃亡か",
    "payer": "正気度を払う人",
    "doom": "正気度のない死亡",
    "critical": "大成功の効果",
    "fumble": "大失敗の効果",
}


def subject(question: Question) -> str:
    if question.key == "ruling":
        return f"{question.about.name}の効果"
    return _SUBJECTS.get(question.key) or KINDS[question.about]


def _option(scenario: Scenario, state: State, question: Choose | Decide, value: Any) -> Option:
    match question.key, value:
        case "pick", _:
            chance = question.about.odds.chances[value.stat]
            stat = orders.stat_option(scenario, value.stat)
            return Option(stat.label, stat.aliases, f"勝率{percent(chance)}")
        case "answer", _:
            return Option(scenario.stats[value], note=f"味方の勝率{percent(question.about.chances[value])}")
        case "foe_skills", _:
            return Option("、".join(value) or orders.NONE)
        case "ruling", _:
            return Option(f"味方の勝率{value:+}％" if value else orders.NONE)
        case "defeat", _:
            return orders.FLEE if value.flee else orders.RETRY
        case "payer", _:
            left = member.sanity - 1 if (member := state.member(value.payer)) and member.sanity else 0
            condition = condition_at(scenario, value.payer, left)
            note = f"残り{left}" + (f"で{CONDITIONS[condition]}" if condition else "")
            return Option(value.payer, scenario.character[value.payer].aliases, note)
        case "doom", _:
            return Option("ゲームオーバー" if value else "生き延びる")
        case _, int():
            return Option(f"次の判定{value:+}％" if value else orders.NONE)
    return Option(value)


def _options(scenario: Scenario, state: State, question: Choose | Decide) -> list[tuple[Option, Any]]:
    options = [(_option(scenario, state, question, value), value) for value in question.options]
    return [*options, (Option(VOTE), Handover.VOTE)] if question.key.startswith("any_") else options


def _takes_writing(question: Question) -> bool:
    """A monster needs stats, so it cannot be made up on the spot."""
    return question.key in ("any_npc", "any_item", "any_good", "any_bad", "critical", "fumble")


def menu(scenario: Scenario, state: State, question: Choose | Decide) -> Menu:
    options = tuple(option for option, _ in _options(scenario, state, question))
    if isinstance(question, Decide):
        suggestion = _option(scenario, state, question, question.suggestion).label
        free = _takes_writing(question) or question.key in ("ruling", "foe_skills")
        return Menu(options, suggestion, free)
    if question.key == "pick":
        battle = question.about.battle
        return Menu(options, orders.spell(scenario, state, battle, best_order(scenario, state, battle)[0]))
    if question.key == "vote":
        return Menu(options, freshest(state, tuple(question.options)))
    payer = least_hurt(scenario, state) if question.key == "payer" else None
    return Menu(options, payer.name if payer else options[0].label)


def answer(scenario: Scenario, state: State, question: Choose | Decide, text: str) -> object:
    options, folded = _options(scenario, state, question), fold(text)
    for option, value in options:
        if fold(option.label) == folded:
            return value
    match question.key:
        case "pick" if order := orders.parse_order(scenario, state, question.about.battle, text):
            return order
        case "defeat" if payment := orders.parse_payment(scenario, state, text):
            return payment
        case "ruling" if found := re.fullmatch(r"(?:味方の)?(?:勝率)?([+-]?(?:100|[0-9]{1,2}))%?", folded):
            return int(found[1])
        case "foe_skills":
            ready = {fold(name): name for name in question.options[-1]}
            if set(named := re.split("[、,]", folded)) <= set(ready):
                return tuple(name for key, name in ready.items() if key in named)
    if _takes_writing(question):
        return _named_or_written(scenario, question, text)
    raise UserError(
        "dungeon.no_such_option", text=text[:80], options="、".join(each.label for each, _ in options)
    )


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
