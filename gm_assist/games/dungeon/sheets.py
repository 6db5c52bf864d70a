"""Where the game stands: the status line, the status sheet and the story so far."""

from gm_assist.games.dungeon.phrases import Phrases, joined, signed
from gm_assist.games.dungeon.rules.checks import check_parts, party_skills, rate_of, roll_parts
from gm_assist.games.dungeon.rules.state import State
from gm_assist.games.dungeon.terms import ENDINGS

LONGEST_GAUGE = 12
LAST_TURNS = 5
RECALLED = 8  # meetings in a recap


def party(say: Phrases, state: State) -> str:
    first, looks = (
        state.party[0],
        {(say.sanity(each.name, each.sanity), each.condition) for each in state.party},
    )
    if len(looks) == 1 and len(state.party) > 2:
        return say.member(first.name, first.sanity, first.condition, called=say("全員"))
    return joined((say.member(each.name, each.sanity, each.condition) for each in state.party), " ")


def _gauge(say: Phrases, state: State) -> str:
    area = say.scenario.areas[state.area]
    if area.unwritten:
        return ""
    if area.length > LONGEST_GAUGE:
        return say("ゲージ・数字", 進行度=state.progress, 長さ=area.length)
    done = min(state.progress, area.length)
    return say("ゲージ・済") * done + say("ゲージ・未") * (area.length - done)


def status(say: Phrases, state: State) -> list[str]:
    scenario, check = say.scenario, check_parts(say.scenario, state)
    left = scenario.rules.turn_limit - state.turn + 1
    return say.lines(
        "状況",
        ターン=state.turn,
        制限=scenario.rules.turn_limit,
        残りわずか=left if left <= LAST_TURNS and not state.ending else "",
        エリア=scenario.areas[state.area].name,
        エリア番号=state.area + 1,
        エリア数=len(scenario.areas),
        ゲージ=_gauge(say, state),
        仲間=party(say, state),
        状態=joined(map(say.condition, sorted({member.condition for member in state.party})), "・"),
        成功率=rate_of(check),
        判定の内訳=say.parts(check),
        表の補正=say.parts(roll_parts(scenario, state)),
    )


def sheet(say: Phrases, state: State) -> list[str]:
    scenario = say.scenario
    limited = [name for name in party_skills(scenario, state) if scenario.skill[name].uses]
    return status(say, state) + say.lines(
        "シート",
        編成=say.lineup(state.lineup),
        所持品=say.names(state.items),
        スキル=joined(say.skill(name, state.spent.get(name, 0)) for name in limited),
        表の補正=say.parts(roll_parts(scenario, state)),
        戦闘の補正=signed(state.next_battle) if state.next_battle else "",
        リトライ=state.retries or "",
    )


def recap(say: Phrases, state: State) -> list[str]:
    scenario, area = say.scenario, say.scenario.areas[state.area]
    lines = say.lines("あらすじ・始まり", 題名=scenario.title, 仲間=say.names(m.name for m in state.party))
    for passed in scenario.areas[: state.area + (state.ending == "cleared")]:
        boss = passed.boss if passed.boss in state.met else ""
        lines += say.lines("あらすじ・踏破", エリア=passed.name, ボス=boss)
    met = [name for name in state.met if name in scenario.entries["npc"]][-RECALLED:]
    shaken = [member.name for member in state.party if member.sanity < scenario.full_sanity(member.name)]
    for template, values in (("出会い", met), ("収穫", state.items), ("消耗", shaken)):
        lines += say.lines(f"あらすじ・{template}", 名前=say.names(values)) if values else []
    lines += say.lines("あらすじ・リトライ", 回数=state.retries) if state.retries else []
    if state.ending:
        name = ENDINGS[state.ending]
    else:
        name = "ボス" if area.boss and state.progress >= area.length else "現在地"
    left = scenario.rules.turn_limit - state.turn + 1
    lines += say.lines(
        f"あらすじ・{name}", エリア=area.name, ボス=area.boss or "", ターン=state.turn, 残り=left
    )
    return lines + status(say, state)
