"""Facts as lines of a post."""

from gm_assist.games.dungeon.phrases import Phrases, joined, signed, story
from gm_assist.games.dungeon.rules import facts
from gm_assist.games.dungeon.rules.rating import Assessment, Move
from gm_assist.games.dungeon.terms import CHECKS, ENDINGS, WINDOWS

_MEETINGS = {"npc": "出会い", "good": "グッドイベント", "bad": "バッドイベント", "story": "イベント"}
_NOTHING = {"trap": "罠", "chance": "探索", "item": "アイテム", "npc": "NPC", "battle": "モンスター"}


def tell(say: Phrases, fact: object) -> list[str]:
    match fact:
        case facts.Told(told):
            return story(told)
        case facts.Checked(key, rate, None, passed):
            return say.lines("自動成功" if passed else "自動失敗", 判定=CHECKS[key], 成功率=rate)
        case facts.Checked(key, _, _, passed):
            return say.lines("デストラップ回避") if key == "death_trap" and passed else []
        case facts.Extreme(critical):
            return say.lines("大成功" if critical else "大失敗")
        case facts.EventRolled():
            return _event_roll(say, fact)
        case facts.Progressed(None, progress, length):
            return say.lines("進行度・最大", 進行度=progress, 長さ=length)
        case facts.Progressed(int(amount), progress, length):
            return say.lines("進行度", 増分=signed(amount), 進行度=progress, 長さ=length)
        case facts.Foretold("next_roll", amount):
            return say.lines("祝福" if amount > 0 else "呪い", 補正=signed(amount))
        case facts.Foretold(target, amount):
            return say.lines("次の判定" if target == "next_check" else "次の戦闘", 補正=signed(amount))
        case facts.Drawn(names, face):
            return say.lines("抽選", 候補=say.names(names), 出目=face, 名前=names[face - 1])
        case facts.SanityChanged(swings):
            return _swings(say, swings)
        case facts.Calmed(names):
            return say.lines("状態解除", 名前=say.members(names))
        case facts.Joined(name, stats):
            skills = joined(map(say.skill, say.scenario.character[name].skills))
            return say.lines("加入", 名前=name, 能力=say.stats(stats), スキル=skills)
        case facts.Met("item", name):
            return _found(say, name)
        case facts.Met(kind, name):
            return say.lines(_MEETINGS.get(kind, "裁定"), 名前=name)
        case facts.NothingCame(kind):
            return say.lines(f"空振り・{_NOTHING.get(kind, 'イベント')}")
        case facts.Died(spared):
            return say.lines("命拾い" if spared else "死亡")
        case facts.Retried(retries, bonus):
            return say.lines("リトライ", 回数=retries, 補正=signed(bonus) if bonus else "")
        case facts.AreaCleared(area, skills_back, retries_lost):
            notes = ["スキル回復"] * skills_back + ["リトライ補正終了"] * retries_lost
            return say.lines("エリアクリア", エリア=area, 備考=say.names(map(say, notes)))
        case facts.Ended(ending, turn):
            return say.lines(f"結末・{ENDINGS[ending]}", ターン=turn) + story(
                getattr(say.scenario.endings, ending)
            )
    return _tell_battle(say, fact)


def _tell_battle(say: Phrases, fact: object) -> list[str]:
    match fact:
        case facts.Encountered(enemy, boss):
            known = say.scenario.enemy.get(enemy)
            entrance = story(known) if known else []
            return [*[""] * boss, *entrance, *say.lines("ボス戦" if boss else "戦闘", 名前=enemy)]
        case facts.LinedUp(lineup, strength):
            return say.lines("編成変更", 編成=say.lineup(lineup), 能力=say.stats(strength))
        case facts.SkillsUsed(moves, left):
            return [line for move, n in zip(moves, left, strict=True) for line in _use(say, move, n)]
        case facts.Readied(moves):
            return [line for move in moves for line in _use(say, move, None, "スキル準備")]
        case facts.Weighed(assessment):
            return _comparison(say, assessment)
        case facts.Rated(assessment):
            return say.lines("勝率", 内訳=say.parts(assessment.parts), 勝率=assessment.rate)
        case facts.Compared(assessment):
            return _comparison(say, assessment) + _tell_battle(say, facts.Rated(assessment))
        case facts.Fought(enemy, _, total, won):
            name = ("勝利" if won else "敗北") + ("" if total else "・確定")
            return say.lines(name, 名前=enemy)
        case facts.Fled(enemy):
            return say.lines("逃亡", 名前=enemy)
    raise TypeError(f"not a fact of the dungeon game: {fact!r}")


def _swings(say: Phrases, swings: tuple[facts.Swing, ...]) -> list[str]:
    """Those of whom the template would say the same share a line."""

    def told(swing: facts.Swing, names: list[str]) -> list[str]:
        return say.lines(
            "正気度の減少" if swing.amount < 0 else "正気度の回復",
            名前=say.members(names),
            増分=signed(swing.amount),
            残り=swing.left,
            正気度=say.sanity(swing.name, swing.left),
            状態=say.condition(swing.condition),
        )

    alike: dict[tuple[str, ...], list[facts.Swing]] = {}
    for swing in swings:
        alike.setdefault(tuple(told(swing, [])), []).append(swing)
    return [line for group in alike.values() for line in told(group[0], [each.name for each in group])]


def _use(say: Phrases, move: Move, left: int | None, template: str = "スキル発動") -> list[str]:
    return say.lines(
        template if move.ours else f"敵の{template}",
        名前=move.name,
        効果=say.effect(say.scenario.skill[move.name], move.ours),
        タイミング=WINDOWS[move.window],
        残り="" if left is None else left,
    )


def _event_roll(say: Phrases, rolled: facts.EventRolled) -> list[str]:
    table = say("成功イベント表" if rolled.success else "ハプニング表")
    if rolled.forced:
        return say.lines("表・指定", 表=table, 番号=rolled.row)
    if rolled.modifiers:
        return say.lines(
            "表・補正", 表=table, 出目=rolled.roll, 補正=say.parts(rolled.modifiers), 番号=rolled.row
        )
    return say.lines("表", 表=table, 番号=rolled.row)


def _found(say: Phrases, name: str) -> list[str]:
    skills = say.scenario.item[name].skills if name in say.scenario.item else ()
    entries = (say.skill(skill, template="アイテムの効果" if skill == name else "スキル") for skill in skills)
    return say.lines("アイテム", 名前=name, 効果=say.names(entries))


def _comparison(say: Phrases, assessment: Assessment) -> list[str]:
    def one(stat: int, ours: int, theirs: int) -> str:
        verdict = "優位" if ours > theirs else "劣位" if ours < theirs else "引分"
        return say(f"比較・{verdict}", 能力=say.scenario.stats[stat], 味方=ours, 敵=theirs)

    return say.lines("比較", 結果=joined(map(one, assessment.stats, assessment.party, assessment.foe)))
