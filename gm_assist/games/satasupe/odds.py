"""The note beside a listed action: its exact odds, rounded to a percentage that never overstates."""

from fractions import Fraction

from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.attacks import bystanders, hit_plan, is_certain
from gm_assist.games.satasupe.rules.auction import auction, move_plan, supposing, winner
from gm_assist.games.satasupe.rules.bonds import request_modifiers
from gm_assist.games.satasupe.rules.facts import Plan, total
from gm_assist.games.satasupe.rules.rolls import chance
from gm_assist.games.satasupe.rules.romance import NEEDS, approach_plan, breakup_plan, is_full
from gm_assist.games.satasupe.rules.staging import leader
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.turns import after_moving
from gm_assist.rules.dice.satasupe import HARDEST, temper_odds


def percent(odds: Fraction) -> str:
    """Only a certainty is 0% or 100%."""
    return f"{min(max(round(odds * 100), odds > 0), 100 - (odds < 1)):d}%"


def check_note(planned: Plan) -> str:
    return (
        f"{planned.who}の{planned.rolls[0][0]}・難易度{total(planned.difficulty)}で{percent(chance(planned))}"
    )


def note(state: State, actor: Character, action: Action) -> str:
    if state.kind == "ケチャップ" and not state.interlude:
        return _bid_note(state, actor, action)
    if action.verb == "攻撃":
        return _attack_note(*after_moving(state, actor, action), action)
    if action.verb == "気合入れ":
        return f"立ち直り{percent(temper_odds(actor.sheet.temper)['激'])}"
    if not action.target:
        return "被弾しにくい" if action.move == "全力移動" else ""
    target = state[action.target]
    if action.verb in NEEDS:
        odds = percent(chance(approach_plan(state, actor, target, action.verb)))
        return f"成功率{odds}" + "・トリコは上限で増えない" * is_full(actor)
    if action.verb == "別れ":
        return f"成功率{percent(chance(breakup_plan(state, actor, target)))}"
    if action.verb == "お願い" and target.sheet.stance.resists:
        refusal = temper_odds(target.sheet.temper, total(request_modifiers(target, action)))["律"]
        return f"成功率{percent(1 - refusal)}"
    return ""


def _attack_note(state: State, actor: Character, action: Action) -> str:
    if is_certain(state, actor, action):
        return "自動命中"
    target = state[action.target]
    risk = (
        "・反撃のおそれ" if action.move == "突撃" and target.willing and target.sheet.stance.counters else ""
    )
    stray = "・誤射のおそれ" * (len(bystanders(state, actor, target)) > 1)
    return f"命中{percent(chance(hit_plan(state, actor, action)))}{risk}{stray}"


def _bid_note(state: State, actor: Character, action: Action) -> str:
    if not (piece := state.piece(actor)):
        return ""
    state, piece = supposing(state, piece, action)
    if not (top := winner(auction(state))):
        return "誰も動かない"
    planned = move_plan(state, top.piece, top.number)
    warning = (
        "・必ず失敗"
        if planned.check.auto_fail
        else "・ファンブル率上昇" * (total(planned.difficulty) > HARDEST)
    )
    odds = f"成功率{percent(chance(planned))}{warning}"
    if top.piece is piece:
        return f"{top.number}で落札・{odds}"
    return f"{leader(state, top.piece).name}に{top.number}で譲る・相手の{odds}"
