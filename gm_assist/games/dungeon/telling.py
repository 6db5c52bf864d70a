"""Facts as lines of a post."""

from itertools import groupby

from gm_assist.games.dungeon.rules import facts
from gm_assist.games.dungeon.rules.odds import Assessment, Move
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.words import (
    CONDITIONS,
    KINDS,
    NEXT,
    fixed,
    modifiers,
    rate_sum,
    skill_effect,
    skill_entry,
    stat_line,
    story,
    term,
    terms,
)

CHECKS = {"search": "情報収集", "trap": "罠の回避", "chance": "探索", "death_trap": "デストラップの回避"}
_WINDOWS = ("セットアップ", "メイン", "クリンナップ")
_NOTHING = {
    "trap": "どうにか無事に切り抜けた。",
    "chance": "……残念、うまくいかなかった。",
    "item": "目ぼしい物はもう残っていなかった。",
    "npc": "人の気配がしたが、もう誰もいなかった。",
    "battle": "何かの気配は、そのまま遠ざかっていった。",
}
_ENDINGS = {
    "cleared": "第{}ターン、最後のエリアを踏破！",
    "defeated": "第{}ターン、正気度が尽きて再起不能",
    "out_of_time": "第{}ターン終了、時間切れ",
}


def tell(scenario: Scenario, fact: object) -> list[str]:
    match fact:
        case facts.Told(told):
            return story(told)
        case facts.Checked(key, rate, None, passed):
            return [fixed(f"{term(CHECKS[key])}は{rate}％なので振らずに{'成功' if passed else '失敗'}")]
        case facts.Checked("death_trap", _, _, True):
            return ["間一髪、死の罠をかわした！"]
        case facts.Checked():
            return []
        case facts.Extreme(critical):
            return [fixed("大成功のボーナス！" if critical else "大失敗のペナルティ！")]
        case facts.EventRolled():
            return [_event_roll(fact)]
        case facts.Progressed(amount, progress, length):
            change = "進行度が一気に最大に" if amount is None else f"進行度{amount:+}"
            return [fixed(f"{change}（{progress}／{length}）")]
        case facts.Foretold("next_roll", amount):
            return [fixed(f"{'祝福' if amount > 0 else '呪い'}　{NEXT['next_roll']}{amount:+}")]
        case facts.Foretold(target, amount):
            return [fixed(f"{NEXT[target]}{amount:+}％")]
        case facts.Drawn(names, face):
            return [fixed(f"対象は{terms(names)}のうち{face}人目")]
        case facts.SanityChanged(swings):
            return [fixed("正気度　" + "　".join(map(_swing, swings)))]
        case facts.Calmed(names):
            return [fixed(f"{terms(names)}は落ち着きを取り戻した（状態解除）")]
        case facts.Joined(name, stats):
            character = scenario.character[name]
            skills = [fixed("　" + skill_entry(scenario.skill[skill])) for skill in character.skills]
            return [fixed(f"{term(name)}が仲間になった！　{stat_line(scenario, stats)}"), *skills]
        case facts.Met(kind, name):
            return [_meeting(scenario, kind, name)]
        case facts.NothingCame(kind):
            return [_NOTHING.get(kind, "……が、何も起こらなかった。")]
        case facts.Died(spared):
            return [fixed("九死に一生を得た" if spared else "デストラップにかかり【死亡】")]
        case facts.Retried(retries, bonus):
            return [fixed(f"【リトライ】{retries}回目" + (f"　判定と戦闘に{bonus:+}％" if bonus else ""))]
        case facts.AreaCleared(area, skills_back, retries_lost):
            notes = ["スキルの回数が回復"] * skills_back + ["リトライの補正は終了"] * retries_lost
            return [fixed(f"{term(area)}クリア！" + (f"（{'、'.join(notes)}）" if notes else ""))]
        case facts.Ended(ending, turn):
            return [fixed(_ENDINGS[ending].format(turn)), *story(getattr(scenario.endings, ending))]
    return _tell_battle(scenario, fact)


def _tell_battle(scenario: Scenario, fact: object) -> list[str]:
    match fact:
        case facts.Encountered(enemy, boss):
            heading = f"エリアボス{term(enemy)}との戦闘！" if boss else f"{term(enemy)}との戦闘！"
            return [*[""] * boss, *story(scenario.enemy[enemy]), fixed(heading)]
        case facts.LinedUp(lineup, strength):
            return [
                fixed(f"編成変更　{lineup_text(lineup)}"),
                fixed(f"味方　{stat_line(scenario, strength)}"),
            ]
        case facts.SkillsUsed(moves, left):
            windows = groupby(zip(moves, left, strict=True), key=lambda use: use[0].window)
            return [
                fixed("　".join([_WINDOWS[window], *(_use(scenario, *use) for use in uses)]))
                for window, uses in windows
            ]
        case facts.Compared(assessment):
            return [
                _comparison(scenario, assessment),
                fixed(f"勝率　{rate_sum(assessment.parts, assessment.rate)}"),
            ]
        case facts.Fought(enemy, _, total, won):
            verdict = f"{term(enemy)}に勝利！" if won else f"{term(enemy)}に敗北……"
            return [fixed(verdict if total else f"振るまでもなく{verdict}")]
        case facts.Fled(enemy):
            return [fixed(f"{term(enemy)}から【逃亡】した。決着は次のターンに持ち越し")]
    raise TypeError(f"not a fact of the dungeon game: {fact!r}")


def lineup_text(lineup: tuple[str, ...]) -> str:
    return f"メイン{term(lineup[0])}" + (f"サブ{terms(lineup[1:])}" if lineup[1:] else "")


def _swing(swing: facts.Swing) -> str:
    state = f"で{term(CONDITIONS[swing.condition])}" if swing.condition else ""
    return f"{term(swing.name)}{swing.amount:+}（残り{swing.left}{state}）"


def _use(scenario: Scenario, move: Move, left: int | None) -> str:
    uses = "" if left is None else f"（残り{left}回）"
    return f"{'' if move.ours else '敵の'}{term(move.name)}{skill_effect(scenario.skill[move.name])}{uses}"


def _event_roll(rolled: facts.EventRolled) -> str:
    table = "成功イベント表" if rolled.success else "ハプニング表"
    if rolled.forced:
        return fixed(f"{table}の{rolled.row}番（GMの指定）")
    working = f"（出目{rolled.roll}、{modifiers(rolled.modifiers)}）" if rolled.modifiers else ""
    return fixed(f"{table}の{rolled.row}番{working}")


def _meeting(scenario: Scenario, kind: str, name: str) -> str:
    if kind == "item":
        skills = scenario.item[name].skills if name in scenario.item else ()
        entries = (skill_entry(scenario.skill[skill]).removeprefix(term(name)) for skill in skills)
        return fixed(f"{term(name)}を手に入れた！" + (f"（{'／'.join(entries)}）" if skills else ""))
    if kind == "npc":
        return fixed(f"{term(name)}と出会った")
    return fixed(KINDS.get(kind, "GMの裁定") + term(name))


def _comparison(scenario: Scenario, assessment: Assessment) -> str:
    def compared(stat: int, ours: int, theirs: int) -> str:
        verdict = "優位" if ours > theirs else "劣位" if ours < theirs else "引分"
        return f"{term(scenario.stats[stat])}{ours}対{theirs}で{verdict}"

    return fixed("　".join(map(compared, assessment.stats, assessment.party, assessment.foe)))
