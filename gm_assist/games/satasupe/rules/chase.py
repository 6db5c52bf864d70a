"""ケチャップ. One step is one round and one wait: the GM's orders, one reply, the auction and the move."""

from dataclasses import replace

from gm_assist.games.satasupe.rules.actions import DEFAULT, Action, Later, ask_first
from gm_assist.games.satasupe.rules.auction import (
    auction,
    check_order,
    move_plan,
    own_vehicle,
    racing,
    sensible_orders,
    usual_order,
    winner,
)
from gm_assist.games.satasupe.rules.courtship import free_action
from gm_assist.games.satasupe.rules.facts import Happened, Listed
from gm_assist.games.satasupe.rules.rolls import perform
from gm_assist.games.satasupe.rules.rounds import (
    CARRY_ON,
    ORDERS_AT_ONCE,
    Ending,
    ask_orders,
    begin_round,
    offer_end,
    time_is_up,
)
from gm_assist.games.satasupe.rules.scene import TRACK, Scene
from gm_assist.games.satasupe.rules.staging import close_scene, leader, open_scene, shift
from gm_assist.games.satasupe.rules.state import Character, Piece, State
from gm_assist.games.satasupe.rules.tables import ACCIDENTS, ACCIDENTS_ON_FOOT, RollOn
from gm_assist.games.satasupe.rules.turns import adopt_stance
from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Step, ask


def chase(state: State) -> Step[None]:
    if state.interlude:
        yield from free_action(state, state[state.interlude])
        state.interlude = ""
        return
    if not state.round or len({piece.runs for piece in racing(state)}) < 2:
        yield from _end_round(state)
        return
    theirs = [piece for piece in racing(state) if not state.played(leader(state, piece))]
    pieces = {name: piece for piece in theirs for name in piece.riders}
    while unordered := [piece for piece in theirs if not piece.order][:ORDERS_AT_ONCE]:
        orders = yield from ask_orders(
            [leader(state, each) for each in unordered], lambda who: usual_order(state, pieces[who.name])
        )
        if isinstance(orders, Ending):
            yield from _end(state, orders.won)
            return
        for piece, (_, order) in zip(unordered, orders.actions, strict=True):
            yield from _declare(state, piece, usual_order(state, piece) if order.verb == DEFAULT else order)
    if ours := [piece for piece in racing(state) if state.played(leader(state, piece))]:
        piece = ours[(state.round - 1) % len(ours)]
        for other in ours:
            other.order = other.order if other.order and _holds(state, other) else usual_order(state, other)
        question = Choose(
            "bid", Later(lambda: sensible_orders(state, piece)), True, leader(state, piece).name
        )
        yield from _declare(state, piece, (yield from ask_first(question)))
    yield from _bid_and_move(state)
    for piece in theirs:
        piece.order = None
    if state.kind == "ケチャップ":
        yield from _end_round(state)


def players_run(state: State) -> bool:
    runners = state.scene.runners if state.scene else ()
    return any(state[name].sheet.side == "player" for name in runners)


def _declare(state: State, piece: Piece, order: Action) -> Step[None]:
    actor = leader(state, piece)
    yield from adopt_stance(actor, order)
    if order.mount:
        piece.vehicle = own_vehicle(state, piece, order.mount)
        yield Happened("boarded", actor.name, detail=order.mount)
    if order.driver not in ("", actor.name):
        piece.riders.sort(key=lambda name: name != order.driver)
        piece.swapped = True
        yield Happened("swapped", order.driver, actor.name)
    piece.order = replace(order, mount="", driver="", stance=())
    piece.spoke = 1 + max(each.spoke for each in state.pieces)


def _holds(state: State, piece: Piece) -> bool:
    try:
        check_order(state, leader(state, piece), piece.order or Action())
    except UserError:
        return False
    return True


def _bid_and_move(state: State) -> Step[None]:
    for piece in racing(state):
        if not _holds(state, piece):
            piece.order = usual_order(state, piece)
            yield Happened("fell_back", leader(state, piece).name)
    bids = auction(state)
    yield Listed("bids", tuple((leader(state, bid.piece).name, bid.number) for bid in bids))
    if not (top := winner(bids)) or not (order := top.piece.order):
        return
    piece, driver = top.piece, leader(state, top.piece)
    yield Happened("bought", driver.name, detail=order.verb, number=top.number)
    driver.acted, piece.order = True, replace(order, effort=0)
    if not (yield from perform(driver, move_plan(state, piece, top.number, order.effort))).success_level:
        yield from _accident(state, driver)
    elif order.verb == "ススム":
        yield from shift(state, piece, 1)
    elif order.verb == "モドス":
        for other in racing(state):
            if other is not piece and (other.runs or state.rules.modosu_moves_allies):
                yield from shift(state, other, -1)
    elif order.verb == "ケチラス":
        for _ in range(2):
            yield from _accident(state, state[order.target])
    else:
        yield from _board(state, driver, state[order.target])


def _accident(state: State, victim: Character) -> Step[None]:
    piece = next((piece for piece in state.pieces if victim.name in piece.riders), None)
    yield RollOn(ACCIDENTS if piece and piece.vehicle else ACCIDENTS_ON_FOOT, victim.name)


def _board(state: State, jumper: Character, target: Character) -> Step[None]:
    """トビウツル: a 血戦 between the two, in one cell. It ends as the chase would have."""
    chased = state.scene
    pair = (jumper.name, target.name)
    foe = jumper if target.sheet.side == "player" != jumper.sheet.side else target
    scene = Scene(name="トビウツル", kind="血戦", cast=pair, at=dict.fromkeys(pair, "D6"), foes=(foe.name,))
    if chased:
        scene = scene.but(next=chased.next, otherwise=chased.otherwise, rounds=chased.rounds)
    yield Happened("boarded_rival", *pair)
    close_scene(state, None)
    yield from open_scene(state, scene)


def _end_round(state: State) -> Step[None]:
    """Each runner escapes or is caught separately. The chase ends when none is left."""
    for piece in state.pieces:
        piece.swapped = False
        if not piece.fate and not state.driver(piece):
            piece.fate = "caught" if piece.runs else "dropped"
            yield Happened(piece.fate, piece.riders[0])
    chasers = [piece.position for piece in racing(state) if not piece.runs]
    for piece in racing(state):
        if piece.runs and (not chasers or (state.round and piece.position == len(TRACK) - 1)):
            piece.fate = "escaped"
        elif piece.runs and state.round and piece.position == 0 and 0 in chasers:
            piece.fate = "caught"
        if piece.fate:
            yield Happened(piece.fate, leader(state, piece).name)
    if not any(piece.runs for piece in racing(state)):
        fates = {piece.fate for piece in state.pieces if piece.runs} - {"dropped"}
        yield from _end(state, fates == {"escaped" if players_run(state) else "caught"})
        return
    answer = (
        (yield from ask(lambda: offer_end(Ending(players_run(state))))) if time_is_up(state) else CARRY_ON
    )
    yield from _end(state, answer.won) if isinstance(answer, Ending) else begin_round(state)


def _end(state: State, won: bool) -> Step[None]:
    yield Happened("got_away" if won == players_run(state) else "run_down")
    close_scene(state, won)
