"""Damage, saves and 跳ぶ; morale and 致命傷."""

from gm_assist.games.satasupe.rules import romance
from gm_assist.games.satasupe.rules.facts import Changed, Damage, Happened, Plan, Terms, terms, total
from gm_assist.games.satasupe.rules.rolls import perform, plan, roll_temper
from gm_assist.games.satasupe.rules.sheets import FULL_POINTS
from gm_assist.games.satasupe.rules.state import HALF_POINTS, Character, State
from gm_assist.games.satasupe.rules.tables import MORTAL_WOUNDS, RollOn
from gm_assist.rules.engine import Step


def suffer(state: State, victim: Character, damage: Terms, may_jump: bool = True) -> Step[bool]:
    """ダメージ判定. True if the victim jumped clear."""
    if victim.dead:
        return False
    yield Damage(victim.name, damage)
    if (amount := total(damage)) <= 0:
        return False
    saved = 0
    if may_jump and (jump := _jump(state, victim, amount)):
        victim.footing.jumped = True
        if (yield from perform(victim, jump)).success_level:
            yield Happened("jumped", victim.name)
            return True
    elif victim.able and victim.sheet.stance.saves:
        save = plan(victim, "save", "肉体", amount)._replace(stop_at=amount)
        saved = (yield from perform(victim, save)).success_level
    crew = state.ride(victim) or state.piece(victim)
    frame = crew.vehicle.frame if crew and crew.vehicle else 0
    left = terms(("", amount), ("セーブ", -saved), ("車体", -frame))
    yield from change_points(state, victim, "肉体点", -max(total(left), 0), left if left[1:] else ())
    return False


def _jump(state: State, victim: Character, amount: int) -> Plan | None:
    """跳ぶ, if the standing order calls for it and it can succeed."""
    ordered = 0 < victim.sheet.stance.jump_from <= amount
    if (
        not (ordered and state.kind == "血戦" and victim.active)
        or victim.footing.jumped
        or state.ride(victim)
    ):
        return None
    wading = state.diorama.find("水場", victim.cell) is not None
    jump = plan(victim, "jump", "肉体", amount, ("水場", 3 * wading), risk=("跳ぶ", 1))
    return None if jump.check.auto_fail else jump


def change_points(
    state: State, character: Character, pool: str, amount: int, causes: Terms = ()
) -> Step[None]:
    if character.dead:
        return
    field, most = (
        ("body", FULL_POINTS) if pool == "肉体点" else ("mind", FULL_POINTS - character.sheet.trauma)
    )
    before, was_able = getattr(character, f"{field}_points"), character.able
    after = min(max(before + amount, 0), most)
    setattr(character, f"{field}_points", after)
    yield Changed(character.name, pool, before, after, causes)
    fighting = state.kind == "血戦" and character.present and character.able
    if field == "body" and after:
        character.dying = False
    if field == "body" and amount < 0 and not after:
        yield RollOn(MORTAL_WOUNDS, character.name, unhurt=before)
        return  # the row tells what became of it
    if fighting and field == state.rules.morale_pool and before > HALF_POINTS >= after:
        yield from check_morale(state, character)
    if character.able != was_able and not character.dead:
        yield Happened("recovered" if character.able else "incapacitated", character.name)


def check_morale(state: State, character: Character) -> Step[None]:
    """モラル判定."""
    temper = (yield from roll_temper(character, "morale")).result
    character.footing.morale = "" if temper == "激" else temper
    yield Happened(f"morale_{temper}", character.name)
    if temper == "激":
        yield from romance.chance_to_kiss(state, character)


def kill(character: Character) -> Step[None]:
    character.dead, character.dying, character.body_points = True, False, 0
    yield Happened("died", character.name)
