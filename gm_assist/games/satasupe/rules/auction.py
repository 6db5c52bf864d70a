"""A ケチャップ's 競り, run on each piece's order to bid up to a number."""

from dataclasses import replace
from typing import NamedTuple

from gm_assist.games.satasupe.rules.actions import NOTHING, Action
from gm_assist.games.satasupe.rules.facts import Plan
from gm_assist.games.satasupe.rules.rolls import chance, check_effort, plan
from gm_assist.games.satasupe.rules.sheets import Vehicle
from gm_assist.games.satasupe.rules.staging import check_medium, leader
from gm_assist.games.satasupe.rules.state import Character, Piece, State
from gm_assist.messages import UserError
from gm_assist.rules.dice.satasupe import EASIEST

MOVES = ("ススム", "モドス", "ケチラス", "トビウツル")
HIGHEST_BID = 30  # far past certain failure; it keeps the list of bids short
FAIR_CHANCE = 0.5


class Bid(NamedTuple):
    piece: Piece
    number: int  # 0 is a pass


def racing(state: State) -> list[Piece]:
    return [piece for piece in state.pieces if not piece.fate and state.driver(piece)]


def auction(state: State) -> list[Bid]:
    """From the rear, chasers first, then whoever spoke first; round and round. The last number wins."""
    bidders = sorted(racing(state), key=lambda piece: (piece.position, piece.runs, piece.spoke))
    bids: list[Bid] = []
    top = Bid(Piece([], None, False, 0), EASIEST - 1)
    while bidders and bidders[0] is not top.piece:
        piece = bidders.pop(0)
        order = piece.order or Action()
        if order.verb in MOVES and order.number > top.number:
            top = Bid(piece, order.number if order.outright else top.number + 1)
            bids.append(top)
            bidders.append(piece)
        else:
            bids.append(Bid(piece, 0))
    return bids


def winner(bids: list[Bid]) -> Bid | None:
    return next((bid for bid in reversed(bids) if bid.number), None)


def move_plan(state: State, piece: Piece, bid: int, effort: int = 0) -> Plan:
    """ムーブ判定."""
    speeds = [each.vehicle.speed if each.vehicle else -1 for each in racing(state)]
    fastest = piece.vehicle is not None and piece.vehicle.speed == max(speeds) > min(speeds)
    stat = state.scene.stat if state.scene else "精神"
    modifiers = ("スピード", -fastest), ("運転交代", piece.swapped), ("アクシデント", piece.penalty)
    return plan(leader(state, piece), "move", stat, bid, *modifiers, effort=effort)


def check_order(state: State, actor: Character, action: Action) -> None:
    piece = state.piece(actor)
    if not piece or action.verb not in (*MOVES, NOTHING) or action.move:
        raise UserError("satasupe.not_now", verb=action.move or action.verb)
    if action.driver and not (action.driver in piece.riders and state[action.driver].active):
        raise UserError("satasupe.no_such_driver", name=action.driver)
    if action.mount:
        own_vehicle(state, piece, action.mount)
    check_effort(state[action.driver or actor.name], action.effort)
    if action.verb != NOTHING and not EASIEST <= action.number <= HIGHEST_BID:
        raise UserError("satasupe.bad_bid", least=EASIEST, most=HIGHEST_BID)
    if action.verb == "モドス" and piece.runs:
        raise UserError("satasupe.chasers_only")
    if action.verb in ("ケチラス", "トビウツル"):
        other = state.piece(state[action.target])
        if other is None or other is piece:
            raise UserError("satasupe.no_such_target", name=action.target)
        if action.verb == "トビウツル" and other.position != piece.position:
            raise UserError("satasupe.out_of_reach", name=action.target)


def own_vehicle(state: State, piece: Piece, name: str) -> Vehicle:
    for rider in piece.riders:
        for vehicle in state[rider].sheet.vehicles:
            if vehicle.name == name and vehicle.carried and state.scene:
                check_medium(state.scene, vehicle)
                return vehicle
    raise UserError("satasupe.not_carried", who=piece.riders[0], name=name)


def supposing(state: State, piece: Piece, order: Action) -> tuple[State, Piece]:
    """A copy of the state in which the piece has just given this order."""
    changed = replace(piece, order=order, spoke=1 + max(each.spoke for each in state.pieces))
    return replace(state, pieces=[changed if each is piece else each for each in state.pieces]), changed


def usual_order(state: State, piece: Piece) -> Action:
    """Bid while the check is at least an even chance; run, or reel the runners in."""
    bids = [bid for bid in range(EASIEST, 13) if chance(move_plan(state, piece, bid)) >= FAIR_CHANCE]
    limit = max(bids, default=EASIEST)
    runners = [each for each in racing(state) if each.runs]
    if piece.runs:
        return Action("ススム", number=limit)
    for runner in runners:
        if runner.position == piece.position:
            return Action("トビウツル", target=leader(state, runner).name, number=limit)
    return Action("モドス" if piece.position == 0 or not runners else _closing(piece, runners), number=limit)


def _closing(piece: Piece, runners: list[Piece]) -> str:
    return "モドス" if any(runner.position > piece.position for runner in runners) else "ススム"


def sensible_orders(state: State, piece: Piece) -> list[Action]:
    """Outbid the other side, drive its bid up, or stand aside. The best first."""
    usual = usual_order(state, piece)
    rivals = [each for each in racing(state) if each.runs != piece.runs]
    highest = max((each.order.number for each in rivals if each.order), default=0)
    outbid = replace(usual, number=min(max(highest + 1, EASIEST), HIGHEST_BID))
    orders = [outbid]
    if highest > EASIEST and rivals:
        ours = chance(move_plan(state, piece, outbid.number))
        theirs = max(chance(move_plan(state, each, highest)) for each in rivals)
        orders.insert(int(ours + theirs >= FAIR_CHANCE), replace(usual, number=highest - 1, outright=True))
    orders += [replace(outbid, verb="ケチラス", target=leader(state, each).name) for each in rivals[:1]]
    return [*orders, Action()]
