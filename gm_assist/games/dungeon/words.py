"""Phrases that several kinds of line share."""

from collections.abc import Iterable

from gm_assist.games.dungeon.rules.effects import Skill, Story
from gm_assist.games.dungeon.rules.odds import Part
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.thread.text import GAME_MARK

CONDITIONS = ("正常", "恐慌", "狂気", "暴走")
KINDS = {
    "good": "グッドイベント",
    "bad": "バッドイベント",
    "story": "イベント",
    "npc": "NPC",
    "item": "アイテム",
    "battle": "モンスター",
}
NEXT = {"next_roll": "次のイベント表の出目", "next_check": "次の判定", "next_battle": "次の戦闘の勝率"}
_SOURCES = {
    "base": "基本",
    "table": "基本",
    "lead": "戦力差",
    "retries": "リトライ",
    "once": "一時補正",
    "curse": "呪い",
    "blessing": "祝福",
    "frenzy": "暴走",
}
_WHEN = {
    "always": "",
    "boss": "ボス戦で",
    "leading": "メイン時に",
    "shaken": "状態異常中に",
    "behind": "劣勢時に",
}


def fixed(text: str) -> str:
    return GAME_MARK + text


def term(name: str) -> str:
    return f"【{name}】"


def terms(names: Iterable[str]) -> str:
    return "".join(map(term, names))


def story(told: Story) -> list[str]:
    """An author's line must not pass for a fixed one."""
    lines = [*told.aa.strip("\r\n").splitlines(), *told.text.strip("\r\n").splitlines()]
    return ["◆" + line[1:] if line.startswith(GAME_MARK) else line for line in lines]


def percent(chance: float) -> str:
    """Only a certainty is shown as 0 or 100."""
    shown = int(chance + 0.5)
    return f"{shown if chance in (0, 100) else max(1, min(99, shown))}％"


def part_name(part: Part) -> str:
    if part.source == "condition":
        return CONDITIONS[-part.amount]
    return term(part.name) if part.name else _SOURCES[part.source]


def modifiers(parts: Iterable[Part]) -> str:
    return "、".join(f"{part_name(part)}{part.amount:+}" for part in parts if part.amount)


def rate_sum(parts: tuple[Part, ...], rate: int) -> str:
    first, *others = parts
    return "、".join(filter(None, (f"{part_name(first)}{first.amount}", modifiers(others)))) + f" → {rate}％"


def stat_line(scenario: Scenario, stats: Iterable[int]) -> str:
    return "　".join(f"{name}{value}" for name, value in zip(scenario.stats, stats, strict=True))


def skill_effect(skill: Skill) -> str:
    stat = skill.stat or "全能力"
    if skill.timing == "search":
        return f"判定{skill.rate:+}％"
    if skill.boost or skill.weaken:
        return f"{stat}{skill.boost:+}" if skill.boost else f"相手の{stat}{-skill.weaken:+}"
    if skill.force:
        return f"三つ目の能力を{skill.force}に固定"
    only = f"{skill.stat}を比べるとき" if skill.stat and skill.timing != "setup" else ""
    if skill.rate or skill.floor:
        return only + (f"勝率{skill.rate:+}％" if skill.rate else f"勝率を最低{skill.floor}％に")
    return f"{only}負けた出目を振り直す" if skill.reroll else "効果はGMが裁定"


def skill_entry(skill: Skill, spent: int = 0) -> str:
    uses = f"・残り{max(0, skill.uses - spent)}回" if skill.uses else ""
    return f"{term(skill.name)}{_WHEN[skill.when]}{skill_effect(skill)}{uses}"
