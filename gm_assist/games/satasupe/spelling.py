"""An action's one standard spelling, which `parsing.py` reads back as the same action."""

from gm_assist.games.satasupe.rules.actions import ALIGHT, NOTHING, Action
from gm_assist.games.satasupe.rules.arms import RAM, best_weapon, charge_weapon, wield
from gm_assist.games.satasupe.rules.auction import MOVES
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.turns import support_item

SWITCHES = {
    "saves": "セーブ",
    "counters": "反撃",
    "reverses": "逆転",
    "pushes": "強制移動",
    "resists": "反抗",
}
_PLAIN = {
    "気合入れ": "気合入れ",
    "離脱": "退路から離脱",
    "デート": "{target}とデート",
    "告白": "{target}に告白",
    "押し倒す": "{target}を押し倒す",
    "別れ": "{target}と別れる",
    "癒し": "{target}と癒し合う",
    "待機": "{number}下げて待機",
    "その他": "その他:{text}",
    "おまかせ": "おまかせ",
}


def spell(state: State, actor: Character, action: Action) -> str:
    mount = "" if not action.mount else "乗物から降り" if action.mount == ALIGHT else f"{action.mount}に乗り"
    move = f"{action.to}へ{action.move}し" if action.to else ""
    wheel = f"{action.driver}に運転を代わり" if action.driver else ""
    clauses = [each for each in ((move, mount) if action.mounts_last else (mount, move, wheel)) if each]
    deed = _deed(state, actor, action)
    if clauses and action.verb == NOTHING and state.kind == "血戦":
        last = clauses.pop()
        deed = last[:-1] if last == move else f"{last}る" if action.mount == ALIGHT else f"{last[:-1]}る"
    lead = "".join(f"{each}て" if each == move else f"{each}、" for each in clauses)
    extras = [f"気合{action.effort}"] * bool(action.effort) + [
        standing_order(*each) for each in action.stance
    ]
    aside = f"（{'、'.join(extras)}）" if extras else ""
    # Free text runs to the end of the line.
    return aside + lead + deed if action.text else lead + deed + aside


def standing_order(name: str, value: bool | int | str) -> str:
    if name in SWITCHES:
        return SWITCHES[name] + ("する" if value else "しない")
    given, withdrawn = {
        "stop_at": (f"成功度{value}で止める", "振り切る"),
        "jump_from": (f"{value}点以上で跳ぶ", "跳ばない"),
        "fort": (f"拠点は{value}", ""),
        "dates": ("デートに応じる", "デートに応じない"),
        "kiss": (f"隙あらば{value}にキス", "キスしない"),
    }[name]
    return given if value else withdrawn


def _deed(state: State, actor: Character, action: Action) -> str:
    target, gear = action.target, "と".join(action.gear)
    if action.verb in ("攻撃", "合体攻撃"):
        return _attack(state, actor, action)
    if action.verb in MOVES:
        bid = f"{action.number}で" if action.outright else f"{action.number}まで競って"
        return (
            bid + (f"{target}{'を' if action.verb == 'ケチラス' else 'に'}" if target else "") + action.verb
        )
    if action.verb == "準備":
        return f"{gear}を準備"
    if action.verb == "使用":
        patient = target or "自分" * support_item(actor, gear).aimed
        return f"{patient}に{gear}を使う" if patient else f"{gear}を使う"
    if action.verb == "配置":
        return f"{action.place}に{action.thing}を配置" if action.place else f"{action.thing}を配置"
    if action.verb == "お願い":
        wishes = "・".join((*action.requests, *action.gear))
        return f"{target}にお願い" + (f"（{wishes}）" if wishes else "")
    if action.verb == NOTHING:
        return "パス" if state.bidding else NOTHING
    return _PLAIN[action.verb].format(target=target, number=action.number, text=action.text)


def _attack(state: State, actor: Character, action: Action) -> str:
    """The weapon is named only where it is not the one that the verb implies."""
    target = action.target or f"{action.place}の{action.thing}"
    charging, rams = action.move == "突撃", action.gear == (RAM.name,)
    if rams:
        return f"{target}に{'突撃して' * charging}体当たり"
    shoots = wield(state, actor, action.gear).shoots
    usual = charge_weapon(state, actor) if charging else best_weapon(state, actor, shoots)
    implied = action.verb == "攻撃" and action.gear == usual
    means = "" if implied else f"{'と'.join(action.gear)}で"
    if charging or action.verb == "合体攻撃":
        deed = f"{target}に{'突撃' if charging else '合体攻撃'}"
    else:
        deed = f"{target}を撃つ" if shoots else f"{target}に格闘"
    return means + deed + "（とどめ）" * action.kill
