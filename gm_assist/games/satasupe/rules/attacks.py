"""射撃, 格闘, 突撃攻撃 and 反応攻撃."""

from typing import NamedTuple

from gm_assist.games.satasupe.rules import effects
from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.arms import Arms, best_weapon, wield
from gm_assist.games.satasupe.rules.diorama import STRENGTH, Cell
from gm_assist.games.satasupe.rules.facts import Damage, Happened, Listed, Plan, Terms, terms, total
from gm_assist.games.satasupe.rules.harm import kill, suffer
from gm_assist.games.satasupe.rules.initiative import count
from gm_assist.games.satasupe.rules.moving import push
from gm_assist.games.satasupe.rules.objects import TOUGHNESS, destroy
from gm_assist.games.satasupe.rules.rolls import dice, perform, plan
from gm_assist.games.satasupe.rules.romance import lovers
from gm_assist.games.satasupe.rules.sight import Sight, line_of_fire
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.tables import FUMBLES, RollOn
from gm_assist.messages import UserError
from gm_assist.rules.engine import Step, roll


class Blow(NamedTuple):
    by: Character
    arms: Arms
    level: int
    hissatsu: bool = False


def check_attack(state: State, actor: Character, action: Action) -> None:
    """The actor stands where the move ends."""
    if actor.footing.morale:
        raise UserError("satasupe.lost_nerve")
    arms = wield(state, actor, action.gear)
    if action.thing:
        thing = state.diorama.find(action.thing, *state.diorama.locate(action.place))
        if not thing or thing.fixed:
            raise UserError("satasupe.no_such_object", kind=action.thing, place=action.place)
    else:
        target = state[action.target]
        if target is actor or not target.present or target.dead:
            raise UserError("satasupe.no_such_target", name=target.name)
        if action.kill and target.able:
            raise UserError("satasupe.still_standing", name=target.name)
    name = action.target or action.thing
    if not arms.shoots and actor.cell not in _cells(state, action):
        raise UserError("satasupe.out_of_reach", name=name)
    if _sight(state, actor, action) == "blocked":
        raise UserError("satasupe.no_line_of_fire", name=name, start=str(actor.cell))
    if action.verb == "合体攻撃":
        lover = partner(state, actor, action)
        check_attack(state, lover, _second(state, lover, action))


def partner(state: State, actor: Character, action: Action) -> Character:
    for each in state.occupants(actor.cell):
        in_step = not each.acted and count(state, each) == count(state, actor)
        if lovers(actor, each) and each.willing and in_step and action.target not in ("", each.name):
            return each
    raise UserError("satasupe.no_partner")


def _second(state: State, lover: Character, action: Action) -> Action:
    shoots = None if state[action.target].cell == lover.cell else True
    return Action("攻撃", target=action.target, gear=best_weapon(state, lover, shoots))


def _cells(state: State, action: Action) -> list[Cell]:
    """An edge is reached from either side."""
    if not action.thing:
        return [state[action.target].cell]
    cell, side = state.diorama.locate(action.place)
    return [cell, cell.beside(side)] if side and cell.beside(side) in state.diorama else [cell]


def _sight(state: State, actor: Character, action: Action) -> Sight:
    sights = (line_of_fire(state.diorama, actor.cell, cell) for cell in _cells(state, action))
    return min(sights, key=("clear", "cover", "blocked").index)


def hit_plan(state: State, actor: Character, action: Action, countering: bool = False) -> Plan:
    """命中判定."""
    arms, charging = wield(state, actor, action.gear), action.move == "突撃"
    target, ride = state.characters.get(action.target), state.ride(actor)
    goggles = any(
        item.carried and ("暗視" in item.features or "ゴーグル" in item.name) for item in actor.sheet.items
    )
    covers = (_sight(state, actor, action) == "cover") + (bool(state.diorama.dark_rounds) and not goggles)
    sheltered = target is not None and state.diorama.find("障害物", target.cell) is not None
    two_handed = len(arms.names) == 2
    planned = plan(
        actor,
        "counter" if countering else "hit",
        "攻撃力",
        arms.aim,
        ("遮蔽", 2 * (covers if state.rules.cover_stacks else min(covers, 1))),
        ("障害物", 2 * (sheltered and (arms.shoots or charging))),
        ("全力移動", 3 * (target is not None and target.footing.sprinted)),
        ("抜き撃ち", arms.unready),
        ("運転中", ride is not None and state.driver(ride) is actor and not arms.rams),
        ("白兵", -(arms.blade and (charging or countering))),
        ("両手", -two_handed),
        effort=min(action.effort, actor.mind_points - 1),
        risk=("両手", two_handed),
    )
    # Further successes add nothing to a 体当たり, unless they are compared with a 反応攻撃.
    stop_at = 1 if arms.rams and not charging else actor.sheet.stance.stop_at or None
    return planned._replace(stop_at=stop_at, hissatsu=arms.features.get("必殺"))


def is_certain(state: State, actor: Character, action: Action) -> bool:
    target = state.characters.get(action.target)
    return target is not None and not target.able and target.cell == actor.cell


def bystanders(state: State, actor: Character, target: Character) -> list[Character]:
    """Who may be hit by a shot at the target."""
    there = state.occupants(target.cell)
    melee = any(each.active and state.in_melee(each) for each in there)
    return there if melee and target.cell != actor.cell else [target]


def attack(state: State, actor: Character, action: Action) -> Step[None]:
    lover = partner(state, actor, action) if action.verb == "合体攻撃" else None
    blow = yield from _swing(state, actor, action)
    if action.thing:
        yield from _strike_object(state, blow, action)
        return
    target, charging = state[action.target], action.move == "突撃"
    joined: Terms = ()
    if lover and lover.willing and not target.dead:
        lover.acted = True
        second = yield from _swing(state, lover, _second(state, lover, action))
        blow, helper = sorted((blow, second), key=lambda each: (not each.level, -each.arms.damage))
        joined = (("合体攻撃", helper.level),)
    if charging and not actor.dead and _may_counter(state, target):
        target.footing.countered = True
        target.acted = target.acted or state.rules.counters == "action"
        riposte = Action("攻撃", target=actor.name, gear=best_weapon(state, target))
        counter = yield from _swing(state, target, riposte, countering=True)
        if counter.level == blow.level > 0:
            yield Happened("parried", actor.name, target.name)
            return
        if counter.level > blow.level:
            yield from _land(state, counter, actor, (yield from _damage(state, counter)), may_jump=False)
            return
    if not blow.level:
        return
    victim = yield from _stray(bystanders(state, blow.by, target) or [target])
    if action.kill and victim is target:
        yield from kill(victim)
    else:
        damage = yield from _damage(state, blow, charging)
        yield from _land(state, blow, victim, terms(*damage, *joined), may_jump=not charging)


def _may_counter(state: State, target: Character) -> bool:
    spent = {"free": False, "once": target.footing.countered, "action": target.acted}[state.rules.counters]
    return target.willing and target.sheet.stance.counters and not spent


def _swing(state: State, actor: Character, action: Action, countering: bool = False) -> Step[Blow]:
    arms = wield(state, actor, action.gear)
    manner = "countered" if countering else "shot" if arms.shoots else "struck"
    yield Happened(
        manner, actor.name, action.target or f"{action.place}の{action.thing}", "＋".join(arms.names)
    )
    if tags := [f"{name}{figure or ''}" for name, figure in arms.features.items()]:
        yield Happened("features", detail="・".join(tags))
    if is_certain(state, actor, action):
        yield Happened("certain")
        return Blow(actor, arms, 1)
    result = yield from perform(actor, hit_plan(state, actor, action, countering))
    if result.fumble:
        actor.footing.in_hand = arms.names[0]
        yield RollOn(FUMBLES, actor.name, action.target)
        actor.footing.in_hand = ""
    return Blow(actor, arms, result.success_level, result.hissatsu_usable)


def _stray(candidates: list[Character]) -> Step[Character]:
    if len(candidates) == 1:
        return candidates[0]
    (face,) = yield from roll("stray", 1, len(candidates))
    yield Listed("stray", tuple((each.name, number) for number, each in enumerate(candidates, 1)), face)
    return candidates[face - 1]


def _damage(state: State, blow: Blow, charging: bool = False) -> Step[Terms]:
    if not blow.arms.rams:
        return terms(("成功度", blow.level), ("武器", blow.arms.damage))
    ride = state.ride(blow.by)
    speed = ride.vehicle.speed if ride and charging else 0
    return terms(("2D6", (yield from dice("ram", 2))), ("スピード", speed))


def _land(state: State, blow: Blow, victim: Character, damage: Terms, may_jump: bool) -> Step[None]:
    if (yield from suffer(state, victim, damage, may_jump)):
        yield from push(state, blow.by, victim)
    elif blow.hissatsu and not victim.dead:
        yield from effects.apply(state, (yield from effects.ruling(victim, "必殺")), victim, blow.by)


def _strike_object(state: State, blow: Blow, action: Action) -> Step[None]:
    if blow.level:
        damage = yield from _damage(state, blow)
        yield Damage(action.thing, damage)
        if total(damage) >= (needed := TOUGHNESS + STRENGTH[action.thing]):
            yield from destroy(state, action.thing, action.place)
        else:
            yield Happened("withstood", detail=action.thing, number=needed)
