"""ロマンス: the approaches, and what masters, トリコ and 恋人 can do."""

import re

from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.facts import Happened, Moved, Plan
from gm_assist.games.satasupe.rules.notation import plain
from gm_assist.games.satasupe.rules.rolls import change_stat, perform, plan
from gm_assist.games.satasupe.rules.sheets import ADULT_AGE
from gm_assist.games.satasupe.rules.sight import line_of_fire
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.tables import ENCOUNTERS, ROMANCE_FUMBLES, RollOn
from gm_assist.messages import UserError
from gm_assist.rules.engine import Step

NEEDS = {"デート": 1, "告白": 3, "キス": 4, "押し倒す": 5}
_SEXES = {"女": "女|♀|おんな|オンナ|f|woman", "男": "男|♂|おとこ|オトコ|m"}  # as sheets begin them


def lovers(one: Character, other: Character) -> bool:
    return one.name in other.captives and other.name in one.captives


def tastes_met(suitor: Character, target: Character) -> int:
    """好み: a type and an age."""
    gap = (suitor.sheet.age or 0) - (target.sheet.age or 0)
    age = "年上" if gap > 0 else "年下" if gap < 0 else "同い年"
    return ("" != target.sheet.likes_looks == suitor.sheet.looks) + (target.sheet.likes_age == age)


def is_full(master: Character) -> bool:
    return len(master.captives) >= master.sheet.love


def check_approach(state: State, suitor: Character, target: Character, approach: str) -> None:
    one, other, rules = suitor.sheet, target.sheet, state.rules
    if min(one.age or 0, other.age or 0) < ADULT_AGE:
        raise UserError("satasupe.adults_only")
    if target is suitor or not (target.present and target.able):
        raise UserError("satasupe.no_such_target", name=target.name)
    if rules.opposite_sexes_only and "" != _sex(suitor) == _sex(target):
        raise UserError("satasupe.same_sex")
    if rules.shared_language_needed and not set(one.languages) & set(other.languages):
        raise UserError("satasupe.no_shared_language")
    if approach == "デート" and (target.acted or not other.stance.dates):
        raise UserError("satasupe.no_date", name=target.name)
    if approach == "告白" and not tastes_met(suitor, target):
        raise UserError("satasupe.not_their_type", name=target.name)
    if approach == "押し倒す" and not rules.pinning:
        raise UserError("satasupe.switched_off")
    if approach == "押し倒す" and any(
        _sees(state, suitor, each) for each in state.cast() if each is not target
    ):
        raise UserError("satasupe.onlookers")


def _sex(who: Character) -> str:
    """Empty unless the sheet states one of the two."""
    return next((sex for sex, words in _SEXES.items() if re.match(words, plain(who.sheet.sex).lower())), "")


def _sees(state: State, viewer: Character, other: Character) -> bool:
    hidden = state.kind == "血戦" and line_of_fire(state.diorama, viewer.cell, other.cell) == "blocked"
    return other is not viewer and not hidden


def approach_plan(state: State, suitor: Character, target: Character, approach: str, effort: int = 0) -> Plan:
    rivals = [
        each for each in state.characters.values() if each is not suitor and target.name in each.captives
    ]
    attached = any(lovers(target, rival) for rival in rivals)
    captive = bool(rivals) and (state.rules.lover_penalty_stacks or not attached)
    return plan(
        suitor,
        "romance",
        "恋愛",
        target.sheet.love + 5,
        ("趣味", -len(set(suitor.sheet.hobbies) & set(target.sheet.hobbies))),
        ("好み", -tastes_met(suitor, target)),
        ("トリコ", captive),
        ("恋人", 2 * attached),
        needs=NEEDS[approach],
        effort=effort,
    )


def court(state: State, suitor: Character, target: Character, approach: str, effort: int = 0) -> Step[bool]:
    """ロマンス判定."""
    yield Happened("approached", suitor.name, target.name, approach)
    if target.sheet.stance.kiss == suitor.name:
        yield from _kiss(state, target, suitor)
    if approach == "デート":
        target.acted = True
        for one, other in ((suitor, target), (target, suitor)):
            yield RollOn(state.scene.encounters if state.scene else ENCOUNTERS, one.name, other.name)
    if not (suitor.able and target.able):
        yield Happened("thwarted", suitor.name)
        return False
    effort = min(effort, suitor.mind_points - 1)
    result = yield from perform(suitor, approach_plan(state, suitor, target, approach, effort))
    if won := result.success_level >= NEEDS[approach]:
        yield from captivate(suitor, target)
        if approach == "押し倒す":
            target.acted = True
            yield Happened("spent", target.name)
        if approach == "キス" and state.kind == "血戦" and suitor.cell != target.cell:
            yield Moved(suitor.name, "割り込み", (suitor.cell, target.cell))
            suitor.footing.cell, suitor.footing.fort = target.cell, {}
            if ride := state.ride(suitor):
                ride.riders.remove(suitor.name)
    if approach == "告白" and suitor.sheet.temper in map(sum, result.rolls):
        yield Happened("smitten", suitor.name, number=suitor.sheet.temper)
        yield from captivate(target, suitor)
    if result.fumble or (approach == "押し倒す" and not won):
        yield RollOn(ROMANCE_FUMBLES, suitor.name, target.name)
    return won


def chance_to_kiss(state: State, target: Character) -> Step[None]:
    """The target has just rolled 激."""
    for suitor in state.cast():
        if suitor.sheet.stance.kiss == target.name:
            yield from _kiss(state, suitor, target)


def _kiss(state: State, suitor: Character, target: Character) -> Step[None]:
    try:
        check_approach(state, suitor, target, "キス")
    except UserError:
        return
    if suitor.active:
        suitor.take_stance([("kiss", "")])
        yield from court(state, suitor, target, "キス")


def captivate(master: Character, captive: Character) -> Step[None]:
    adults = min(master.sheet.age or 0, captive.sheet.age or 0) >= ADULT_AGE
    if captive is master or captive.name in master.captives or not adults:
        return
    if is_full(master):
        yield Happened("full", master.name, captive.name)
        return
    master.captives.append(captive.name)
    yield Happened("lovers" if lovers(master, captive) else "captivated", master.name, captive.name)


def release(master: Character, captive: Character) -> Step[None]:
    if captive.name in master.captives:
        master.captives.remove(captive.name)
        master.kept = [name for name in master.kept if name != captive.name]
        if captive.master == master.name:
            captive.master = ""
        yield Happened("released", master.name, captive.name)


def breakup_plan(state: State, master: Character, captive: Character, effort: int = 0) -> Plan:
    difficulty = captive.sheet.love + 5 if state.rules.breakup_difficulty == "love" else 9
    return plan(master, "breakup", "恋愛", difficulty, needs=len(master.captives), effort=effort)


def break_up(state: State, master: Character, action: Action) -> Step[bool]:
    """別れ."""
    captive = state[action.target]
    planned = breakup_plan(state, master, captive, action.effort)
    result = yield from perform(master, planned)
    if parted := result.success_level >= planned.needs:
        was_kept = captive.name in master.kept
        yield from release(master, captive)
        if was_kept:
            yield from change_stat(master, "経験点", 1)
    elif result.fumble or planned.needs > 1:
        yield RollOn(ROMANCE_FUMBLES, master.name, captive.name)
    return parted
