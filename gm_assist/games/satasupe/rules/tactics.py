"""Sensible turns in a 血戦. The first is what おまかせ does, so it is a rule; the rest are only offered."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.arms import RAM, best_weapon, charge_weapon, mean_damage, wield
from gm_assist.games.satasupe.rules.attacks import bystanders, check_attack, hit_plan
from gm_assist.games.satasupe.rules.diorama import Cell
from gm_assist.games.satasupe.rules.moving import SPRINT, WALK, budget, may_move, melees, path_of
from gm_assist.games.satasupe.rules.routes import Path, hazards, routes, walking_distances
from gm_assist.games.satasupe.rules.sheets import FULL_POINTS
from gm_assist.games.satasupe.rules.sight import line_of_fire
from gm_assist.games.satasupe.rules.state import HALF_POINTS, Character, State
from gm_assist.games.satasupe.rules.turns import after_moving, check_turn, support_items
from gm_assist.messages import UserError

LISTED_ATTACKS = 3
# In hundredths of a point of expected damage.
HAZARD_COST, SHELTER_WORTH, RIPOSTE_COST, STEP_COST = 500, 50, 100, 1


def is_legal(state: State, actor: Character, action: Action) -> bool:
    try:
        check_turn(state, actor, action)
    except UserError:
        return False
    return True


def sensible(state: State, actor: Character) -> list[Action]:
    """Legal actions, the best first."""
    foes = [foe for foe in state.foes(actor) if foe.able]
    threats = [foe for foe in foes if foe.willing] or foes
    scored = _scored(state, actor, threats)
    best: dict[tuple[str, bool], Action] = {}
    for worth, action in sorted(scored, key=lambda pair: -pair[0]):
        if worth > 0:
            best.setdefault((action.target, action.move == "突撃"), action)
    listed = [Action("気合入れ"), *list(best.values())[:LISTED_ATTACKS]]
    if not best and actor.willing:
        listed += _approach(state, actor, threats)
    listed += [action for action in _first_aid(state, actor) if is_legal(state, actor, action)][:1]
    if actor.body_points <= HALF_POINTS:
        listed.append(Action("離脱"))
    return [*(action for action in listed if is_legal(state, actor, action)), Action()]


def allies(state: State, actor: Character) -> list[Character]:
    """The actor among them."""
    side = state.controller(actor).footing.side
    return [each for each in state.cast() if state.controller(each).footing.side == side]


def _first_aid(state: State, actor: Character) -> Iterator[Action]:
    """For the dying first, and then the worst wounded."""
    wounded = [each for each in allies(state, actor) if each.body_points <= HALF_POINTS]
    for patient in sorted(wounded, key=lambda each: (not each.dying, each.body_points)):
        for item in support_items(actor):
            if item.heals and (item.aimed or patient is actor):
                yield Action("使用", gear=(item.name,), target="" if patient is actor else patient.name)


def _attacks(state: State, actor: Character, foes: list[Character]) -> Iterator[tuple[Action, Path]]:
    gun, blade = best_weapon(state, actor, shoots=True), best_weapon(state, actor, shoots=False)
    ram, lance = [(RAM.name,)] if state.ride(actor) else [], charge_weapon(state, actor)
    cells = budget(state, actor) if may_move(state, actor) else 0
    paths = routes(state.diorama, actor.cell, cells, melees=melees(state, actor))
    for foe in foes:
        for goal, path in paths.items():
            move, to = ("", "") if goal == actor.cell else ("移動", str(goal))
            for gear in filter(None, [gun, blade, *ram] if path[-1] == foe.cell else [gun]):
                yield Action("攻撃", move, to, target=foe.name, gear=gear), path
        for gear in (lance, *ram):
            with suppress(UserError):
                charge = Action("攻撃", "突撃", target=foe.name, gear=gear)
                yield charge, path_of(state, actor, charge)


def _scored(state: State, actor: Character, foes: list[Character]) -> Iterator[tuple[Fraction, Action]]:
    """The attacks that would do some good."""
    diorama = state.diorama
    harms: dict[object, Fraction] = {}
    for action, path in _attacks(state, actor, foes):
        target = state[action.target]
        # Where the attacker stands matters only in these ways, so most attacks share their reckoning.
        stand = path[-1] == target.cell, line_of_fire(diorama, path[-1], target.cell)
        if (alike := (action.target, action.gear, action.move, stand)) not in harms:
            harms[alike] = _harm(state, actor, action)
        if harms[alike] > 0:
            cost = (
                HAZARD_COST * hazards(diorama, path)
                + RIPOSTE_COST * (action.move == "突撃" and target.willing)
                + STEP_COST * len(path)
                - SHELTER_WORTH * (diorama.find("障害物", path[-1]) is not None)
            )
            yield harms[alike] - Fraction(cost, 100), action


def _harm(state: State, actor: Character, action: Action) -> Fraction:
    """The expected damage to foes less that to friends, counting more on the wounded. 0 if it is illegal."""
    try:
        state, actor = after_moving(state, actor, action)
        check_attack(state, actor, action)
    except UserError:
        return Fraction(0)
    target = state[action.target]
    damage = mean_damage(hit_plan(state, actor, action).check, wield(state, actor, action.gear))
    exposed = bystanders(state, actor, target)
    share = Fraction(sum(1 if state.hostile(actor, each) else -1 for each in exposed), len(exposed))
    return damage * share * (1 + Fraction(FULL_POINTS - target.body_points, 2 * FULL_POINTS))


def _approach(state: State, actor: Character, foes: list[Character]) -> list[Action]:
    goals = {
        how: nearest(state, actor, [foe.cell for foe in foes], how == "全力移動")
        for how in ("全力移動", "移動")
    }
    return [Action(move=how, to=str(goal)) for how, goal in goals.items() if goal != actor.cell]


def nearest(state: State, actor: Character, cells: list[Cell], sprinting: bool) -> Cell:
    """The goal of a move that ends closest, on foot, to one of the cells."""
    diorama = state.diorama
    distance = walking_distances(diorama, cells)
    if actor.cell not in distance:
        return actor.cell
    steps = max((SPRINT if sprinting else WALK) - state.in_melee(actor), 0)
    paths = routes(diorama, actor.cell, steps, melees=melees(state, actor))
    return min(paths, key=lambda cell: distance[paths[cell][-1]] + 2 * hazards(diorama, paths[cell]))
