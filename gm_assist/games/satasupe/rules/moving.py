"""移動フェイズ."""

from gm_assist.games.satasupe.rules.actions import ALIGHT, Action
from gm_assist.games.satasupe.rules.diorama import Cell
from gm_assist.games.satasupe.rules.facts import Happened, Moved
from gm_assist.games.satasupe.rules.harm import suffer
from gm_assist.games.satasupe.rules.rolls import dice
from gm_assist.games.satasupe.rules.routes import Path, hazards, route, routes
from gm_assist.games.satasupe.rules.sight import crossed, line_of_fire
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.messages import UserError
from gm_assist.rules.engine import Step

WALK, SPRINT, PUSH = 2, 4, 2
_IN_THE_WAY = ("障害物", "ダメージ源", "爆発物", "スリップゾーン")


def budget(state: State, actor: Character, sprinting: bool = False) -> int:
    ride = state.ride(actor)
    cells = SPRINT + (ride.vehicle.speed if ride else 0) if sprinting else WALK
    return cells - state.in_melee(actor)


def melees(state: State, actor: Character) -> set[Cell]:
    """Where the actor would enter 格闘状態 on the way. In revision 1, passing through cost nothing."""
    return {foe.cell for foe in state.foes(actor) if foe.active and state.revision > 1} - {actor.cell}


def _allowance(state: State, actor: Character, sprinting: bool) -> tuple[int, bool]:
    """The budget, and whether all of it must be spent."""
    return budget(state, actor, sprinting), sprinting and state.ride(actor) is not None


def may_move(state: State, actor: Character) -> bool:
    ride = state.ride(actor)
    return not actor.footing.prone and (ride is None or state.driver(ride) is actor)


def reach(state: State, actor: Character, sprinting: bool = False) -> list[Cell]:
    """Where a move may be aimed, for the console's picture."""
    cells, exact = _allowance(state, actor, sprinting)
    goals = state.diorama.cells() if may_move(state, actor) else []
    held = melees(state, actor)
    return [goal for goal in goals if route(state.diorama, actor.cell, goal, cells, exact, melees=held)]


def path_of(state: State, actor: Character, action: Action) -> Path:
    """Raises UserError if the move is illegal."""
    if not action.move and action.verb != "離脱":
        return (actor.cell,)
    if not may_move(state, actor):
        raise UserError("satasupe.prone" if actor.footing.prone else "satasupe.passenger")
    if action.verb == "離脱":
        return _way_out(state, actor)
    if action.move == "突撃":
        return _charge(state, actor, state[action.target])
    cells, exact = _allowance(state, actor, action.move == "全力移動")
    goal, held = state.diorama.cell(action.to), melees(state, actor)
    if not (path := route(state.diorama, actor.cell, goal, cells, exact, melees=held)):
        key = "satasupe.no_exact_path" if exact else "satasupe.too_far"
        raise UserError(key, start=str(actor.cell), goal=action.to, cells=cells)
    return path


def _charge(state: State, actor: Character, target: Character) -> Path:
    diorama = state.diorama
    if not target.present or target.dead or not state.hostile(actor, target) or target.cell == actor.cell:
        raise UserError("satasupe.cannot_charge", name=target.name)
    if state.in_melee(actor) and not state.rules.charge_from_melee:
        raise UserError("satasupe.charge_from_melee")
    path = tuple(crossed(actor.cell, target.cell))
    in_the_way = any(
        any(thing.kind in _IN_THE_WAY for thing in diorama.at(cell))
        or any(each.able for each in state.occupants(cell))
        for cell in path[1:-1]
    )
    if in_the_way or line_of_fire(diorama, actor.cell, target.cell, loopholes=False) != "clear":
        raise UserError("satasupe.charge_blocked", name=target.name)
    return path


def _way_out(state: State, actor: Character) -> Path:
    diorama, cells = state.diorama, budget(state, actor, sprinting=True) - 1
    doors = [diorama.cell(place) for place in diorama.places_of("退路")]
    held = melees(state, actor)
    ways = {door: route(diorama, actor.cell, door, cells - (door in held), melees=held) for door in doors}
    paths = [path for door, path in ways.items() if path and path[-1] == door]
    if not paths:
        raise UserError("satasupe.no_way_out")
    return min(paths, key=lambda path: hazards(diorama, path))


def mount(state: State, actor: Character, vehicle: str) -> None:
    """Board or leave a vehicle, or raise UserError."""
    riding = state.ride(actor)
    if vehicle == ALIGHT and riding:
        riding.riders.remove(actor.name)
        return
    for ride in [] if riding else state.rides:
        friendly = not any(state[name].active and state.hostile(actor, state[name]) for name in ride.riders)
        if ride.vehicle.name == vehicle and ride.cell == actor.cell and friendly:
            ride.riders.append(actor.name)
            return
    raise UserError("satasupe.cannot_mount")


def party(state: State, actor: Character) -> list[Character]:
    """Who moves when the actor does."""
    ride = state.ride(actor)
    return [state[name] for name in ride.riders] if ride else [actor]


def put(state: State, actor: Character, cell: Cell) -> None:
    if ride := state.ride(actor):
        ride.cell = cell
    for each in party(state, actor):
        if each.cell != cell:
            each.footing.cell, each.footing.fort = cell, {}


def travel(state: State, actor: Character, path: Path, how: str) -> Step[None]:
    """A ダメージ源 strikes on entering. Whoever it stops goes no further."""
    start = 0
    for index, cell in enumerate(path[1:], 1):
        put(state, actor, cell)
        hazard = state.diorama.find("ダメージ源", cell)
        if index == len(path) - 1 or (hazard and how != "突撃"):
            yield Moved(actor.name, how, path[start : index + 1])
            start = index
        for each in party(state, actor) if hazard else ():
            yield Happened("hazard", each.name)
            face = yield from dice("hazard", 1)
            yield from suffer(state, each, (("1D6", face), ("ダメージ源", hazard.power if hazard else 0)))
        if not actor.active:
            return


def push(state: State, attacker: Character, jumper: Character) -> Step[None]:
    """After 跳ぶ: into a ダメージ源 if one is near, or else out of a 障害物."""
    if not (attacker.sheet.stance.pushes and state.hostile(attacker, jumper)):
        return
    diorama = state.diorama

    def exposure(path: Path) -> tuple[bool, bool]:
        in_view = line_of_fire(diorama, attacker.cell, path[-1]) != "blocked"
        return hazards(diorama, path) > 0, in_view and not diorama.find("障害物", path[-1])

    path = max(routes(diorama, jumper.cell, PUSH, forced=True).values(), key=exposure)
    yield from travel(state, jumper, path, "強制移動")
