"""The standard spelling, read strictly. A replay rests on this, so what it accepts must keep its meaning.

All text here is folded. `spelling.py` writes what this reads.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeAlias

from gm_assist.games.satasupe.rules.actions import ALIGHT, NOTHING, Action
from gm_assist.games.satasupe.rules.arms import FISTS, RAM, best_weapon, charge_weapon
from gm_assist.games.satasupe.rules.bonds import FATAL_REQUEST, REQUESTS
from gm_assist.games.satasupe.rules.diorama import STRENGTH
from gm_assist.games.satasupe.rules.legality import check_action
from gm_assist.games.satasupe.rules.sheets import Gear, Stance
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.turns import support_item
from gm_assist.games.satasupe.spelling import SWITCHES, standing_order
from gm_assist.messages import UserError
from gm_assist.thread.text import fold

Changes: TypeAlias = tuple[tuple[str, bool | int | str], ...]

LONGEST_FREE_TEXT = 30
HIGHEST_STANCE = 20
_PARTS = {
    "cell": "[A-Z][0-9]{1,2}",
    "side": "[北東南西]",
    "thing": f"(?P<thing>{'|'.join(STRENGTH)})",
    "number": "(?P<number>[0-9]{1,3})",
    "text": f"(?P<text>[^【】「」<>/]{{1,{LONGEST_FREE_TEXT}}})",
}
# What comes before the deed, or stands alone: getting on or off, moving, a change of driver.
_MOUNT = "(?:(?P<{0}>{{gear}})に乗[りる]|(?P<{0}_off>乗物から降り)る?)、?"
_LEAD = (
    f"(?:{_MOUNT.format('first')})?"
    "(?:(?P<to>{cell})へ(?P<move>移動|全力移動)(?:して)?"
    f"(?:{_MOUNT.format('last')})?)?"
    "(?:(?P<driver>{names})に運転を代わり、)?"
)
_AIM = "(?:{target}|(?P<place>{cell}{side}?)の{thing})"
_MEANS = "(?:{pair}で)?"
_KILL = r"(?P<kill>\(とどめ\))?"
_BID = "{number}(?:(?P<outright>で)|まで競って)"
_DEEDS = {
    "攻撃": f"{_MEANS}{_AIM}(?P<how>を撃つ|に格闘|に突撃|に体当たり|に突撃して体当たり){_KILL}",
    "合体攻撃": f"{_MEANS}{_AIM}(?P<how>に合体攻撃){_KILL}",
    "ススム": f"{_BID}ススム",
    "モドス": f"{_BID}モドス",
    "ケチラス": _BID + "{target}をケチラス",
    "トビウツル": _BID + "{target}にトビウツル",
    "準備": "{pair}を準備",
    "使用": "(?:(?:(?P<self>自分)|{target})に)?(?P<one>{gear})を使う",
    "配置": "(?:(?P<place>{side})に)?{thing}を配置",
    "お願い": r"{target}にお願い(?:\((?P<wishes>(?:{wishes})(?:・(?:{wishes}))*)\))?",
    "デート": "{target}とデート",
    "告白": "{target}に告白",
    "押し倒す": "{target}を押し倒す",
    "別れ": "{target}と別れる",
    "癒し": "{target}と癒し合う",
    "待機": "{number}下げて待機",
    "気合入れ": "気合入れ",
    "離脱": "退路から離脱",
    "その他": "その他:{text}",
    NOTHING: "(?:何もしない|パス)?",
}
_CUES = {"攻撃": "撃|格闘|体当たり", "使用": "使う", NOTHING: ""}  # so that few patterns are compiled
_WISHES = (*REQUESTS, FATAL_REQUEST)


def parse_action(state: State, actor: Character, text: str) -> Action:
    """Raises UserError unless the text spells a legal action."""
    faults = []
    for action in _readings(
        state, actor, fold(text)
    ):  # several only where a name holds a word of the grammar
        try:
            check_action(state, actor, action)
        except UserError as error:
            faults.append(error)
        else:
            return action
    raise faults[0] if faults else UserError("satasupe.not_standard", text=text[:80])


def parse_stance(state: State, current: Stance, orders: Iterable[str]) -> Changes | None:
    """The standing orders that differ from the current ones; None if one is no standing order."""
    settings: dict[str, Iterable[bool | int | str]] = {
        **dict.fromkeys((*SWITCHES, "dates"), (True, False)),
        **dict.fromkeys(("stop_at", "jump_from"), range(HIGHEST_STANCE + 1)),
        "fort": ("攻撃力", "反応力"),
        "kiss": ("", *state.characters),
    }
    known = {fold(standing_order(key, each)): (key, each) for key, some in settings.items() for each in some}
    if not set(orders := list(orders)) <= known.keys():
        return None
    return changed(current, dict(known[order] for order in orders))


def changed(current: Stance, given: dict[str, bool | int | str]) -> Changes:
    return tuple(
        (key, given[key])
        for key in Stance.model_fields
        if key in given and given[key] != getattr(current, key)
    )


def _readings(state: State, actor: Character, text: str) -> Iterator[Action]:
    for rest, base in _asides(state, actor, text):
        names, gear = _spelt(state.characters, rest), _spelt(_gear_names(state, actor), rest)
        parts = _PARTS | {
            "names": _any(names),
            "target": f"(?P<target>{_any(names)})",
            "gear": _any(gear),
            "pair": f"(?P<one>{_any(gear)})(?:と(?P<other>{_any(gear)}))?",
            "wishes": _any([*_WISHES, *gear]),
        }
        for verb, deed in _DEEDS.items():
            if (
                rest
                and re.search(_CUES.get(verb, verb), rest)
                and (found := re.fullmatch((_LEAD + deed).format(**parts), rest))
            ):
                yield _action(state, actor, replace(base, verb=verb), found.groupdict(""), names, gear)


def _asides(state: State, actor: Character, text: str) -> Iterator[tuple[str, Action]]:
    """The text less its bracket of 気合 and standing orders, which comes last, or first before free text."""
    splits = [
        (text[:at], text[at + 1 : -1]) for at, sign in enumerate(text) if sign == "(" and text[-1] == ")"
    ]
    if "その他:" in text:
        splits = [
            (text[at + 1 :], text[1:at]) for at, sign in enumerate(text) if sign == ")" and text[0] == "("
        ]
    for rest, aside in splits:
        orders = aside.split("、")
        effort = re.fullmatch("気合([0-9]{1,3})", orders[0])
        if (stance := parse_stance(state, actor.sheet.stance, orders[bool(effort) :])) is not None:
            yield rest, Action(effort=int(effort[1]) if effort else 0, stance=stance)
    yield text, Action()


def _gear_names(state: State, actor: Character) -> list[str]:
    """The actor's own last, so that they win where two fold alike."""
    gear: list[Gear] = [FISTS, *(ride.vehicle for ride in state.rides)]
    for sheet in (each.sheet for each in (*state.cast(), actor)):
        gear += (*sheet.weapons, *sheet.vehicles, *sheet.items, *sheet.talents)
    return [each.name for each in gear]


def _spelt(names: Iterable[str], text: str) -> dict[str, str]:
    """Those that occur in the text, by their folded spelling."""
    return {folded: name for name in names if (folded := fold(name)) in text}


def _any(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"


def _action(
    state: State,
    actor: Character,
    base: Action,
    said: dict[str, str],
    names: dict[str, str],
    gear: dict[str, str],
) -> Action:
    moves = said["move"] == "全力移動" or said["to"] not in ("", str(actor.cell))
    wishes = re.findall(f"({_any([*_WISHES, *gear])})(?:・|$)", said.get("wishes", ""))
    things = [said.get("one"), said.get("other"), *(wish for wish in wishes if wish not in _WISHES)]
    action = replace(
        base,
        move=said["move"] * moves,
        to=said["to"] * moves,
        mount=ALIGHT
        if said["first_off"] or said["last_off"]
        else gear.get(said["first"] or said["last"], ""),
        mounts_last=moves and bool(said["last"] or said["last_off"]),
        driver=names.get(said["driver"], ""),
        target=names.get(said.get("target", ""), ""),
        thing=said.get("thing", ""),
        place=said.get("place", ""),
        gear=tuple(sorted(gear[name] for name in things if name)),
        number=int(said.get("number", 0)),
        outright=bool(said.get("outright")),
        requests=tuple(sorted((wish for wish in wishes if wish in _WISHES), key=_WISHES.index)),
        kill=bool(said.get("kill") and said["target"]),
        text=said.get("text", ""),
    )
    if action.verb == "使用":
        if not (action.target or said["self"]) and support_item(actor, action.gear[0]).aimed:
            raise UserError("satasupe.name_patient", name=action.gear[0])
        return replace(action, target="" if action.target == actor.name else action.target)
    return _armed(state, actor, action, said["how"]) if "how" in said else action


def _armed(state: State, actor: Character, action: Action, how: str) -> Action:
    """An attack that names no weapon uses the one that its verb implies."""
    if "突撃" in how:
        if action.move:
            raise UserError("satasupe.charge_after_move")
        action = replace(action, move="突撃")
    if "体当たり" in how:
        return replace(action, gear=(RAM.name,))
    if action.gear:
        return action
    if how == "に突撃":
        return replace(action, gear=charge_weapon(state, actor))
    if how == "に合体攻撃":
        raise UserError("satasupe.name_weapon")
    if not (gear := best_weapon(state, actor, shoots=how == "を撃つ")):
        raise UserError("satasupe.no_gun", who=actor.name)
    return replace(action, gear=gear)
