"""Entering and leaving the 実行フェイズ: who is in a scene, and where."""

from gm_assist.games.satasupe.rules.diorama import LARGEST, Cell, Diorama
from gm_assist.games.satasupe.rules.facts import Happened, Narrated
from gm_assist.games.satasupe.rules.notation import plain
from gm_assist.games.satasupe.rules.scene import TRACK, Scene
from gm_assist.games.satasupe.rules.sheets import Vehicle
from gm_assist.games.satasupe.rules.state import Character, Footing, Piece, Played, Ride, State
from gm_assist.messages import UserError
from gm_assist.rules.engine import Step

RUNNERS_START = 2


def open_scene(state: State, scene: Scene) -> Step[None]:
    if scene.new_turn:
        yield from next_turn(state)
    state.scene, state.round, state.fought_on = scene, 0, 0
    state.diorama = scene.map.build()
    cast = [state[name] for name in scene.cast if not state[name].dead]
    for each in cast:
        each.present = each.footing.took_part = True
        if scene.foes:
            each.footing.side = "enemy" if each.name in scene.foes else "player"
    yield Happened("opened", other=scene.kind, detail=scene.name)
    yield Narrated(scene.text)
    if scene.kind == "血戦":
        _lay_out(state, scene, cast)
    elif scene.kind == "ケチャップ":
        yield from _line_up(state, scene, cast)


def close_scene(state: State, won: bool | None, following: str = "", choice: str = "") -> None:
    """Back to the interrupted turn of the 計画フェイズ, in which the participants have now acted.

    `won` is None for a scene that is broken off.
    """
    if scene := state.scene:
        state.next_scene = following or (won is False and scene.otherwise) or scene.next or state.next_scene
        at_stake = scene.kind != "イベント" or scene.choices
        state.past.append(Played(scene.name, scene.kind, won if at_stake else None, choice))
    for each in state.characters.values():
        if each.footing.took_part:
            each.acted = True
        if state.round:
            each.master, each.owes_turn = "", False
        each.present, each.footing = False, Footing(each.sheet.side)
    state.scene, state.round, state.rides, state.pieces, state.interlude = None, 0, [], [], ""


def next_turn(state: State) -> Step[None]:
    for each in state.characters.values():
        refresh(each)
        if each.dying:
            each.dead, each.dying = True, False
            if each.sheet.side != "enemy":
                yield Happened("died", each.name)
    state.turn += 1
    yield Happened("turn", other=str(state.day), number=state.turn)


def refresh(character: Character) -> None:
    """未行動 again. A master's control ends, unless it has yet to be used."""
    character.acted = False
    if not character.owes_turn:
        character.master = ""
    character.owes_turn = False


def enter(state: State, who: Character) -> Step[None]:
    if who.present or who.dead or not state.scene:
        return
    who.present = who.footing.took_part = True
    who.acted, where = False, ""
    if state.kind == "血戦":
        door = Diorama(LARGEST, LARGEST).cell(state.scene.entrance)
        who.footing.cell = min(state.diorama.cells(), key=door.distance)  # the GM may have shrunk the map
        where = str(who.cell)
    elif state.kind == "ケチャップ":
        runs = any(state[name].sheet.side == who.sheet.side for name in state.scene.runners)
        state.pieces.append(Piece([who.name], None, runs, int(runs)))
        where = TRACK[runs]
    yield Happened("entered_at" if where else "entered", who.name, detail=where)


def leave(state: State, who: Character) -> None:
    who.present = False
    if ride := state.ride(who):
        ride.riders.remove(who.name)
    if (piece := state.piece(who)) and len(piece.riders) > 1:
        piece.riders.remove(who.name)
    elif piece:
        piece.fate = "dropped"


def shift(state: State, piece: Piece, cells: int) -> Step[None]:
    """Only a runner can enter バイバイ."""
    before = piece.position
    piece.position = min(max(before + cells, 0), len(TRACK) - (1 if piece.runs else 2))
    what = "shifted" if piece.position != before else "stayed"
    yield Happened(what, leader(state, piece).name, TRACK[before], TRACK[piece.position])


def leader(state: State, piece: Piece) -> Character:
    return state.driver(piece) or state[piece.riders[0]]


def check_medium(scene: Scene, vehicle: Vehicle) -> None:
    if scene.medium and scene.medium not in vehicle.features and vehicle.name not in scene.admitted:
        raise UserError("satasupe.wrong_medium", name=vehicle.name, medium=scene.medium)


def _vehicle(state: State, name: str, riders: tuple[str, ...]) -> Vehicle | None:
    owners = [*(state[rider] for rider in riders), *state.characters.values()]
    return next(
        (each for one in owners for each in one.sheet.vehicles if each.name == name and each.carried), None
    )


def _lay_out(state: State, scene: Scene, cast: list[Character]) -> None:
    """Those without a starting cell face each other from the two ends."""
    diorama = state.diorama
    for index, each in enumerate(cast):
        column = 0 if each.footing.side == "player" else diorama.width - 1
        place = scene.at.get(each.name)
        each.footing.cell = diorama.cell(place) if place else Cell(index % diorama.height, column)
    for crew in scene.crews:
        if vehicle := _vehicle(state, crew.vehicle, crew.riders):
            riders = [name for name in crew.riders if state[name].present]
            cell = state[riders[0]].cell if riders else diorama.cell(crew.at or scene.entrance)
            state.rides.append(Ride(vehicle, cell, riders))
            for name in riders:
                state[name].footing.cell = cell


def _line_up(state: State, scene: Scene, cast: list[Character]) -> Step[None]:
    waiting = [each.name for each in cast]
    while waiting:
        crew = next((crew for crew in scene.crews if waiting[0] in crew.riders), None)
        everyone = crew.riders if crew else (waiting[0],)
        riders = [name for name in everyone if name in waiting]
        waiting = [name for name in waiting if name not in riders]
        vehicle = _vehicle(state, crew.vehicle, everyone) if crew else None
        try:
            if vehicle:
                check_medium(scene, vehicle)
        except UserError:
            for name in riders:
                state[name].present = state[name].footing.took_part = False
            yield Happened("excluded", riders[0], detail=scene.medium)
            continue
        runs = everyone[0] in scene.runners
        places = [TRACK.index(plain(scene.at[name])) for name in everyone if name in scene.at]
        state.pieces.append(Piece(riders, vehicle, runs, places[0] if places else RUNNERS_START * runs))
