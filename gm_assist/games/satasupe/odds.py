"""What stands beside a listed action: a warning, and its exact odds as a whole percentage."""

from fractions import Fraction
from typing import NamedTuple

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


class Hint(NamedTuple):
    note: str = ""
    odds: str = ""


def percent(odds: Fraction) -> str:
    """Only a certainty is 0% or 100%."""
    return f"{min(max(round(odds * 100), odds > 0), 100 - (odds < 1)):d}%"


def check_hint(planned: Plan) -> Hint:
    return Hint(f"{planned.who}の{planned.rolls[0][0]}・難易度{total(planned.difficulty)}", _odds(planned))


def action_hint(state: State, actor: Character, action: Action) -> Hint:
    if state.bidding:
        return _bid_hint(state, actor, action)
    if action.verb == "攻撃":
        return _attack_hint(*after_moving(state, actor, action), action)
    if action.verb == "気合入れ":
        return Hint(odds=f"立ち直り{percent(temper_odds(actor.sheet.temper)['激'])}")
    if not action.target:
        return Hint("被弾しにくい" * (action.move == "全力移動"))
    target = state[action.target]
    if action.verb in NEEDS:
        return Hint(
            "トリコは上限で増えない" * is_full(actor), _odds(approach_plan(state, actor, target, action.verb))
        )
    if action.verb == "別れ":
        return Hint(odds=_odds(breakup_plan(state, actor, target)))
    if action.verb == "お願い" and target.sheet.stance.resists:
        refusal = temper_odds(target.sheet.temper, total(request_modifiers(target, action)))["律"]
        return Hint(odds=f"成功率{percent(1 - refusal)}")
    return Hint()


def _odds(planned: Plan) -> str:
    return f"成功率{percent(chance(planned))}"


def _joined(*notes: str) -> str:
    return "・".join(filter(None, notes))


def _attack_hint(state: State, actor: Character, action: Action) -> Hint:
    if is_certain(state, actor, action):
        return Hint("自動命中")
    target = state[action.target]
    countered = action.move == "突撃" and target.willing and target.sheet.stance.counters
    note = _joined("反撃のおそれ" * countered, "誤射のおそれ" * (len(bystanders(state, actor, target)) > 1))
    return Hint(note, f"命中{percent(chance(hit_plan(state, actor, action)))}")


def _bid_hint(state: State, actor: Character, action: Action) -> Hint:
    if not (piece := state.piece(actor)):
        return Hint()
    state, piece = supposing(state, piece, action)
    if not (top := winner(auction(state))):
        return Hint("誰も動かない")
    planned = move_plan(state, top.piece, top.number)
    warning = (
        "必ず失敗" if planned.check.auto_fail else "ファンブル率上昇" * (total(planned.difficulty) > HARDEST)
    )
    if top.piece is piece:
        return Hint(_joined(f"難易度{top.number}で落札", warning), _odds(planned))
    note = f"{leader(state, top.piece).name}に難易度{top.number}で譲る"
    return Hint(_joined(note, warning), f"相手の{_odds(planned)}")
