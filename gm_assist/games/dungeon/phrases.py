"""Phrases that several kinds of line share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gm_assist.games.dungeon.rules.effects import Skill, Story
from gm_assist.games.dungeon.rules.rating import Part
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.terms import CONDITIONS
from gm_assist.thread.words import Words

WIDTH = 60  # characters of a list on one line, which leaves room for whatever leads it
SOURCES = {
    "base": "基本",
    "table": "基本",
    "lead": "戦力差",
    "retries": "リトライ",
    "once": "一時",
    "curse": "呪い",
    "blessing": "祝福",
    "frenzy": "暴走",
}
_WHEN = {"boss": "ボス戦", "leading": "メイン", "shaken": "状態異常", "behind": "劣勢"}


def story(told: Story) -> list[str]:
    return [*told.aa.strip("\r\n").splitlines(), *told.text.strip("\r\n").splitlines()]


def signed(amount: int) -> str:
    return f"{amount:+}"


def joined(entries: Iterable[str], gap: str = "　") -> str:
    """A long list goes on in further lines."""
    rows: list[str] = []
    for entry in filter(None, entries):
        if rows and len(rows[-1] + entry) < WIDTH:
            rows[-1] += gap + entry
        else:
            rows.append(entry)
    return f"{gap.strip()}\n　".join(rows)


@dataclass(frozen=True, slots=True)
class Phrases:
    scenario: Scenario
    words: Words

    def __call__(self, name: str, /, **values: object) -> str:
        return self.words(f"ダンジョン/{name}", **values)

    def lines(self, name: str, /, **values: object) -> list[str]:
        return self.words.lines(f"ダンジョン/{name}", **values)

    def names(self, names: Iterable[str]) -> str:
        return joined(names, "、")

    def members(self, names: Sequence[str]) -> str:
        return self("全員") if 2 < len(names) == len(self.scenario.party) else self.names(names)

    def condition(self, condition: int) -> str:
        return self(f"状態・{CONDITIONS[condition]}") if condition else ""

    def sanity(self, name: str, left: int) -> str:
        return self("正気度・残り") * left + self("正気度・喪失") * (self.scenario.full_sanity(name) - left)

    def member(self, name: str, left: int, condition: int, called: str = "") -> str:
        gauge = self.sanity(name, left)
        return self(
            "仲間の様子", 名前=called or name, 正気度=gauge, 残り=left, 状態=self.condition(condition)
        )

    def parts(self, parts: Iterable[Part]) -> str:
        def one(part: Part) -> str:
            if part.source == "condition":
                return self.condition(-part.amount) + signed(part.amount)
            name = part.name or self(f"補正・{SOURCES[part.source]}")
            return name + (str(part.amount) if part.source in ("base", "table") else signed(part.amount))

        return self.names(one(part) for part in parts if part.amount or part.source in ("base", "table"))

    def stats(self, figures: Iterable[int]) -> str:
        pairs = zip(self.scenario.stats, figures, strict=True)
        return joined((self("能力値", 能力=name, 値=figure) for name, figure in pairs), " ")

    def lineup(self, lineup: tuple[str, ...]) -> str:
        return self("編成", メイン=lineup[0], サブ=self.names(lineup[1:]))

    def effect(self, skill: Skill, ours: bool = True) -> str:
        """As the players see it, so an enemy's skill says whose figure it changes."""
        foe, target = ("", self("効果・敵")) if ours else (self("効果・敵"), self("効果・味方"))
        stat = skill.stat or self("効果・全能力")
        only = skill.stat if skill.stat and skill.timing != "setup" else ""
        match skill.effects:
            case _ if skill.timing == "search":
                return self("効果・判定", 補正=signed(skill.rate))
            case ["boost"]:
                return self("効果・強化", 敵=foe, 能力=stat, 補正=signed(skill.boost))
            case ["weaken"]:
                return self("効果・弱体", 相手=target, 能力=stat, 補正=signed(-skill.weaken))
            case ["force"]:
                return self("効果・固定", 能力=skill.force)
            case ["rate"]:
                return self("効果・勝率", 敵=foe, 能力=only, 補正=signed(skill.rate))
            case ["floor"]:
                return self("効果・最低保証", 敵=foe, 能力=only, 勝率=skill.floor)
            case ["reroll"]:
                return self("効果・振り直し", 敵=foe, 能力=only)
        return self("効果・裁定", 説明=" ".join(skill.text.split())[:WIDTH])

    def skill(self, name: str, spent: int = 0, template: str = "スキル", ours: bool = True) -> str:
        skill = self.scenario.skill[name]
        when = self(f"条件・{_WHEN[skill.when]}") if skill.when in _WHEN else ""
        left = max(0, skill.uses - spent) if skill.uses else ""
        return self(template, 名前=name, 条件=when, 効果=self.effect(skill, ours), 回数=left)
