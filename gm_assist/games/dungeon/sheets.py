"""What readers are shown to decide by: the opening, the status sheet and the lines above an ask."""

from typing import Any

from gm_assist.games.dungeon.rules import sides
from gm_assist.games.dungeon.rules.checks import check_parts, party_skills, rate_of, roll_parts
from gm_assist.games.dungeon.rules.house import HouseRules
from gm_assist.games.dungeon.rules.odds import Assessment, Move
from gm_assist.games.dungeon.rules.scenario import Character, Scenario
from gm_assist.games.dungeon.rules.state import State
from gm_assist.games.dungeon.telling import lineup_text
from gm_assist.games.dungeon.words import (
    CONDITIONS,
    fixed,
    modifiers,
    percent,
    rate_sum,
    skill_entry,
    stat_line,
    story,
    term,
    terms,
)
from gm_assist.rules.engine import Question

# A line of the opening post for each group. A rule has a pattern for its number, or a phrase for each value.
HOUSE_RULES: dict[str, dict[str, Any]] = {
    "探索": {
        "turn_limit": "{}ターン以内",
        "check_rate": "判定は基本{}％",
        "roll_sure_checks": {True: "0％や100％でも【振る】", False: "0％と100％は【振らない】"},
        "event_overflow": {"clamp": "表の出目は【端で止まる】", "wrap": "表の出目は【端で一周】"},
    },
    "進行": {
        "excess_progress": {"lost": "余った進行度は【切り捨て】", "carried": "余った進行度は【持ち越し】"},
        "fixed_event": {"same_turn": "ボス戦は【そのターン】", "next_turn": "ボス戦は【次のターン】"},
        "skills_return": {"never": "スキル回数は【使い切り】", "area": "スキル回数は【エリアごと】"},
    },
    "戦闘": {
        "rounding": {"up": "サブの半分は【切り上げ】", "down": "サブの半分は【切り捨て】"},
        "weapons": {"main": "武器は【メインのみ】", "all": "武器は【全員】", "none": "武器は【無効】"},
        "auto_skills": {
            "danger": "回数制スキルは指定がなければ【ボス戦・再戦・後がない時】に使用",
            "always": "回数制スキルは指定がなければ【毎回】使用",
            "never": "回数制スキルは【指定した時だけ】使用",
        },
    },
    "正気度": {
        "sanity": "基本{}点",
        "panic_at": "{}点失うと恐慌",
        "madness_at": "{}点で狂気",
        "frenzy_at": "{}点で暴走",
        "states": {"add": "違う状態は【重なる】", "worst": "状態は【最も重いものだけ】"},
    },
    "死亡": {
        "payer": {"players": "払う人は【安価】", "auto": "払う人は【自動】", "random": "払う人は【ダイス】"},
        "retry_bonus": "リトライごとに+{}％",
        "retry_lasts": {"campaign": "補正は【最後まで】", "area": "補正は【エリア内】"},
        "sanity_gone": {
            "party": "【全員】の正気度が0で負けると終了",
            "anyone": "【誰か】の正気度が0で負けると終了",
        },
    },
}
_HOW_TO_PLAY = (
    "毎ターン情報収集の判定を行い、成功なら成功イベント表、失敗ならハプニング表を振ります。",
    "進行度が溜まればエリアの最奥へ。最後のエリアを越えればクリアです。",
    "戦闘は能力を3つ比べて勝率を出します。1つは安価、1つはGM、残りはダイスで決めます。",
    "戦力はメイン＋サブ2人の合計の半分。選択肢の勝率は、GMが最善手で応じた場合のものです。",
    "正気度が減ると、恐慌・狂気・暴走で表の出目が-1・-2・-3（暴走は勝率+10％）。",
    "死んでも正気度を1払えばリトライでき、ボスからは逃亡もできます。",
)


def introduce(scenario: Scenario) -> list[str]:
    party = [line for each in scenario.party if not each.reserve for line in _character(scenario, each)]
    return [
        *story(scenario),
        "",
        "■パーティ",
        *party,
        "",
        "■遊び方",
        *_HOW_TO_PLAY,
        *_house_rules(scenario.rules),
    ]


def _character(scenario: Scenario, character: Character) -> list[str]:
    sanity = scenario.full_sanity(character.name)
    gear = [skill_entry(scenario.skill[name]) for name in character.skills]
    if (weapon := character.weapon) and scenario.rules.weapons != "none":
        bonuses = (f"{stat}{n:+}" for stat, n in zip(scenario.stats, weapon.bonus, strict=True) if n)
        gear.insert(0, term(weapon.name) + "・".join(bonuses))
    head = fixed(f"{term(character.name)}{stat_line(scenario, character.stats)}　正気度{sanity}")
    return [head, *([fixed("　" + "　".join(gear))] if gear else []), *story(character)]


def _house_rules(rules: HouseRules) -> list[str]:
    def phrase(key: str, wording: Any) -> str:
        value = getattr(rules, key)
        return str(wording.format(value) if isinstance(wording, str) else wording[value])

    return [
        fixed(f"{title}：" + "／".join(phrase(*rule) for rule in group.items()))
        for title, group in HOUSE_RULES.items()
    ]


def _sanity(state: State) -> str:
    members = (
        term(member.name + f"・{CONDITIONS[member.condition]}" * bool(member.condition)) + str(member.sanity)
        for member in state.party
    )
    return fixed("正気度" + "".join(members))


def status(scenario: Scenario, state: State) -> list[str]:
    area, check = scenario.areas[state.area], check_parts(scenario, state)
    place = (
        f"エリア{state.area + 1}／{len(scenario.areas)}{term(area.name)}進行度{state.progress}／{area.length}"
    )
    lines = [fixed(f"第{state.turn}ターン（残り{max(0, scenario.rules.turn_limit - state.turn)}）　{place}")]
    lines.append(_sanity(state))
    if len(check) > 1:
        lines.append(fixed(f"判定　{rate_sum(check, rate_of(check))}"))
    pending = [f"表の出目　{modifiers(roll)}"] if (roll := roll_parts(scenario, state)) else []
    pending += [f"次の戦闘{state.next_battle:+}％"] if state.next_battle else []
    pending += [f"所持品{terms(state.items)}"] if state.items else []
    return lines + ([fixed("／".join(pending))] if pending else [])


def sheet(scenario: Scenario, state: State) -> list[str]:
    held = [scenario.skill[name] for name in party_skills(scenario, state)]
    uses = (f"{term(each.name)}{each.uses - state.spent.get(each.name, 0)}" for each in held if each.uses)
    lines = [*status(scenario, state), fixed(f"編成　{lineup_text(state.lineup)}")]
    return lines + ([fixed("スキルの残り回数" + text)] if (text := "".join(uses)) else [])


def prompt(scenario: Scenario, state: State, question: Question) -> list[str]:
    match question.key:
        case "search":
            return _turn_heading(scenario, state)
        case "event" if question.about.search.total is None:
            return _turn_heading(scenario, state)
        case "pick":
            return _standoff(scenario, state, question.about)
        case "third":
            return [_thirds(scenario, question.about)]
        case "payer":
            return [_sanity(state), "正気度を1払ってリトライします。誰が払いますか？"]
        case "defeat":
            example = "（例：リトライ {}が払う）".format(next((m.name for m in state.party if m.sanity), ""))
            chosen = scenario.rules.payer == "players" and sum(bool(m.sanity) for m in state.party) > 1
            return [_sanity(state), "どちらも正気度を1払います。" + f"払う人も指定できます{example}" * chosen]
    return []


def _turn_heading(scenario: Scenario, state: State) -> list[str]:
    arrival = story(scenario.areas[state.area]) if state.just_arrived else []
    return ["", *arrival, *status(scenario, state)]


def _thirds(scenario: Scenario, rows: tuple[Assessment, ...]) -> str:
    picked = terms(scenario.stats[stat] for stat in rows[0].stats[:2])
    entries = (f"{row}{term(scenario.stats[each.stats[2]])}" for row, each in enumerate(rows))
    return fixed(f"{picked}で勝負。三つ目は表の出目（4で割った余り）で　{'　'.join(entries)}")


def _standoff(scenario: Scenario, state: State, standoff: sides.Standoff) -> list[str]:
    def entries(moves: list[Move], spent: dict[str, int]) -> str:
        return "　".join(skill_entry(scenario.skill[move.name], spent.get(move.name, 0)) for move in moves)

    battle, matchup = standoff
    subs = scenario.enemy[battle.enemy].subs
    foes = (battle.enemy, *subs)
    lines = [
        fixed(
            f"敵　{stat_line(scenario, matchup.foe)}（{lineup_text(foes) if subs else term(battle.enemy)}）"
        )
    ]
    if theirs := [move for move in matchup.moves if not move.ours]:
        lines.append(fixed("　" + entries(theirs, state.foe_spent.get(battle.enemy, {}))))
    lines.append(fixed(f"味方　{stat_line(scenario, matchup.party)}（{lineup_text(state.lineup)}）"))
    ours = sides.party_moves(scenario, state, battle, state.lineup)
    if passive := [move for move in ours if not move.uses]:
        lines.append(fixed("　" + entries(passive, state.spent)))
    if spendable := [move for move in ours if move.uses]:
        default = "使用" if sides.goes_all_out(scenario, state, battle) else "温存"
        lines.append(fixed(f"　指定がなければ{default}：{entries(spendable, state.spent)}"))
    if bonuses := modifiers(matchup.bonuses):
        lines.append(fixed(f"勝率の補正　{bonuses}"))
    return lines + _advice(scenario, state, standoff, [move.name for move in spendable])


def _advice(scenario: Scenario, state: State, standoff: sides.Standoff, skills: list[str]) -> list[str]:
    """How to name a line-up and skills. Where a better line-up exists, it is the example."""
    order, chance = sides.best_order(scenario, state, standoff.battle)
    stat = scenario.stats[order.stat]
    if order.lineup != state.lineup:
        example = f"{stat} メイン:{order.lineup[0]} サブ:{'、'.join(order.lineup[1:])}"
        return [f"編成やスキルも一緒に書けます。例「{example}」なら勝率{percent(chance)}"]
    extras = [f"メイン:{member.name}" for member in state.party if member.name != state.lineup[0]][:1]
    extras += [f"スキル:{name}" for name in skills[:1]]
    return [f"編成やスキルも一緒に書けます。例「{stat} {' '.join(extras)}」"] if extras else []
