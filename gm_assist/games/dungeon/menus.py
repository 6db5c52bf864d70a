"""Each choice and decision: what it is called, its options, and what is suggested."""

from typing import Any

from gm_assist.games.dungeon import orders
from gm_assist.games.dungeon.answers import FOE_KEYS, choices, label, takes_writing
from gm_assist.games.dungeon.rules import sides
from gm_assist.games.dungeon.rules.odds import prospect
from gm_assist.games.dungeon.rules.picks import freshest
from gm_assist.games.dungeon.rules.sanity import condition_at, least_hurt
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.stages import WINDOW_KEYS, Window
from gm_assist.games.dungeon.rules.state import State
from gm_assist.games.dungeon.terms import CHECKS, CONDITIONS, KINDS, WINDOWS, percent
from gm_assist.rules.engine import Choose, Decide, Lookup, Question
from gm_assist.thread.game import Menu
from gm_assist.thread.reading import Option

_SUBJECTS = CHECKS | {
    "event": "イベント表",
    "victim": "正気度を失う人",
    "foe_skills": "敵の使うスキル",
    "lineup": "メインで戦う人",
    "pick": "勝負する能力",
    "answer": "敵の選ぶ能力",
    "third": "三つ目の能力と勝敗",
    "battle": "戦闘の勝敗",
    "defeat": "リトライか逃亡か",
    "payer": "正気度を払う人",
    "doom": "正気度のない死亡",
    "critical": "大成功の効果",
    "fumble": "大失敗の効果",
    **{key: f"{name}のスキル" for key, name in zip(WINDOW_KEYS, WINDOWS, strict=True)},
    **{f"foe_{key}": f"敵の{name}スキル" for key, name in zip(WINDOW_KEYS, WINDOWS, strict=True)},
}
_UNCHANGED = ("そのまま", "このまま", "変更なし", "変更無し", "変えない", "現状維持", "続投", orders.PASS)
_PASS = (
    *("なし", "無し", "ナシ", "温存", "使わない", "使わん", "使わず", "とっておく", "取っておく"),
    *("見送り", "スルー", "そのまま", "このまま", "pass"),
)
_USE = ("使う", "使用", "使え", "使おう", "使って", "発動")
_USE_ALL = ("全部", "すべて", "全て", "両方", "どっちも", "全力", "全ツッパ", "全部使う", "両方使う")


def subject(question: Question) -> str:
    if question.key == "ruling":
        return f"{question.about.name}の効果"
    if question.key == "third" and isinstance(question, Lookup) and not question.rates:
        return "三つ目の能力"
    return _SUBJECTS.get(question.key) or KINDS[question.about]


def _option(scenario: Scenario, state: State, question: Choose | Decide, value: Any) -> Option:
    name, about = label(scenario, question, value), question.about

    def odds(chance: float) -> str:
        return f"{'味方の' if isinstance(question, Decide) else ''}勝率{percent(chance)}％"

    match question.key:
        case "pick":
            aliases = orders.stat_option(scenario, value.stat).aliases
            return Option(name, aliases, odds=odds(about.odds.chances[value.stat]))
        case "answer":
            return Option(name, odds=odds(about.chances[value]))
        case "lineup":
            stays, aliases = value == state.lineup, scenario.character[name].aliases
            chance = prospect(sides.matchup(scenario, state, about.battle, sides.Order(0, value)))
            return Option(name, aliases + _UNCHANGED * stays, "そのまま" * stays, odds=odds(chance))
        case "defeat":
            return orders.FLEE if value.flee else orders.RETRY
        case "payer":
            left = member.sanity - 1 if (member := state.member(name)) and member.sanity else 0
            condition = condition_at(scenario, name, left)
            return Option(
                name, scenario.character[name].aliases, CONDITIONS[condition] + "に" if condition else ""
            )
    if isinstance(about, Window):
        whole = value == question.options[-1]
        aliases = _PASS if not value else () if not whole else _USE_ALL if value[1:] else _USE + _USE_ALL
        return Option(name, aliases, odds=odds(about.chance(value)))
    return Option(name)


def options(scenario: Scenario, state: State, question: Choose | Decide) -> tuple[Option, ...]:
    return tuple(_option(scenario, state, question, value) for value in choices(question))


def menu(scenario: Scenario, state: State, question: Choose | Decide) -> Menu:
    listed = options(scenario, state, question)
    if isinstance(question, Decide):
        free = takes_writing(question) or question.key in ("ruling", *FOE_KEYS)
        return Menu(listed, label(scenario, question, question.suggestion), free)
    return Menu(listed, _suggestion(scenario, state, question) or listed[0].label)


def _suggestion(scenario: Scenario, state: State, question: Choose) -> str | None:
    about = question.about
    match question.key:
        case "pick" if about.battle.staged:
            return str(scenario.stats[about.odds.best])
        case "pick":
            return orders.spell(
                scenario, state, about.battle, sides.best_order(scenario, state, about.battle)[0]
            )
        case "lineup":
            return orders.spell_lineup(state, sides.best_order(scenario, state, about.battle)[0].lineup)
        case "vote":
            return freshest(state, tuple(question.options))
        case "payer":
            return payer.name if (payer := least_hurt(scenario, state)) else None
    return orders.spell_skills(about.advice(scenario, state)) if isinstance(about, Window) else None
