"""血戦. One step is one wait: the GM's orders, a player character's turn, then the enemies' turns."""

from itertools import takewhile

from gm_assist.games.satasupe.rules.actions import DEFAULT, Action, Later, ask_first
from gm_assist.games.satasupe.rules.facts import Happened, Listed
from gm_assist.games.satasupe.rules.initiative import count, queue, settle_ties
from gm_assist.games.satasupe.rules.rounds import (
    CARRY_ON,
    ORDERS_AT_ONCE,
    Ending,
    ask_orders,
    begin_round,
    offer_end,
    time_is_up,
)
from gm_assist.games.satasupe.rules.staging import close_scene
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.tables import RollOn
from gm_assist.games.satasupe.rules.tactics import is_legal, sensible
from gm_assist.games.satasupe.rules.turns import take_turn
from gm_assist.rules.engine import Choose, Step, ask

LOOT, LEAVE = "戦利品を漁る", "立ち去る"


def fight(state: State) -> Step[None]:
    if (ending := verdict(state)) and (answer := (yield from ask_first(offer_end(ending)))) != CARRY_ON:
        yield from _end(state, answer)
        return
    if new_round := not (state.round and queue(state)):
        yield from _begin_round(state)
    if ending and not all(_standing(state)):
        state.fought_on = state.round
    if new_round:
        return
    yield from settle_ties(state)
    if not (waiting := queue(state)):
        return
    hero = waiting[0] if state.played(waiting[0]) else None
    while unordered := [each for each in _up_next(state, hero) if not each.footing.order][:ORDERS_AT_ONCE]:
        orders = yield from ask_orders(unordered, lambda each: sensible(state, each)[0])
        if isinstance(orders, Ending):
            yield from _end(state, orders)
            return
        for name, action in orders.actions:
            state[name].footing.order = action
    if hero:
        listed = Later(lambda: _offered(state, hero))
        yield from take_turn(state, hero, (yield from ask_first(Choose("turn", listed, True, hero.name))))
    yield from _enemies_act(state)
    for each in state.characters.values():
        each.footing.order = None


def verdict(state: State) -> Ending | None:
    """The end to offer the GM, once a round: a side has nobody able and willing, or time is up."""
    players, enemies = _standing(state)
    decided = not (players and enemies) and not 0 < state.round <= state.fought_on
    if decided or (time_is_up(state) and not queue(state)):
        return Ending(players > 0 and players >= enemies)
    return None


def _standing(state: State) -> tuple[int, int]:
    """The 肉体点 of those on each side who would fight on."""
    willing = [each for each in state.cast() if each.willing]
    players, enemies = (
        sum(each.body_points for each in willing if each.footing.side == side) for side in ("player", "enemy")
    )
    return players, enemies


def _offered(state: State, hero: Character) -> list[Action]:
    """At least two, even for one who has nothing to do."""
    if len(listed := sensible(state, hero)) > 1:
        return listed
    wait = Action("待機", number=count(state, hero))
    return [*listed, wait if is_legal(state, hero, wait) else Action("その他", text="様子を探る")]


def _begin_round(state: State) -> Step[None]:
    yield from begin_round(state)
    diorama = state.diorama
    if diorama.dark_rounds > 0:
        diorama.dark_rounds -= 1
        if not diorama.dark_rounds:
            yield Happened("light")
    for each in state.cast():
        footing = each.footing
        footing.delay, footing.tiebreak, footing.fort = 0, (), {}
        footing.sprinted = footing.jumped = footing.countered = False
        if each.able and diorama.find("拠点", each.cell):
            stat, bonus = each.sheet.stance.fort, sum(one.able for one in state.occupants(each.cell))
            footing.fort = {stat: bonus}
            yield Happened("fortified", each.name, detail=stat, number=bonus)
    yield from settle_ties(state)
    yield Listed("order", tuple((each.name, count(state, each)) for each in queue(state)))


def _up_next(state: State, hero: Character | None) -> list[Character]:
    """The GM's characters who may act before the thread is next asked, in this round or the next."""
    rest = [each for each in queue(state) if each is not hero]
    enemies = list(takewhile(lambda each: not state.played(each), rest))
    if len(enemies) == len(rest):
        active = [each for each in state.cast() if each.active]
        fastest = max(
            (count(state, each) + each.footing.delay for each in active if state.played(each)), default=0
        )
        early = [each for each in active if count(state, each) + each.footing.delay >= fastest]
        enemies += [each for each in early if not state.played(each) and each not in enemies]
    return enemies


def _enemies_act(state: State) -> Step[None]:
    last_round = state.round + 1
    while not (state.cut or state.detour or verdict(state)):
        yield from settle_ties(state)
        if not (waiting := queue(state)):
            if state.round == last_round:
                return
            yield from _begin_round(state)
            continue
        if state.played(actor := waiting[0]):
            return
        yield Happened("up_next", actor.name)
        action, actor.footing.order = actor.footing.order or Action(DEFAULT), None
        if action.verb == DEFAULT:
            action = sensible(state, actor)[0]
        elif not is_legal(state, actor, action):
            yield Happened("fell_back", actor.name)
            action = sensible(state, actor)[0]
        yield from take_turn(state, actor, action)


def _end(state: State, ending: Ending) -> Step[None]:
    yield Happened("won" if ending.won else "defeated")
    looters = [each for each in state.cast() if each.able and each.footing.side == "player"]
    beaten = [
        each.sheet.loot
        for each in state.characters.values()
        if each.present and each.footing.side == "enemy" and not each.willing and each.sheet.loot
    ]
    if ending.won and looters and beaten:
        choice = yield from ask(lambda: Choose("loot", (LOOT, LEAVE), seeds=True))
        for index, table in enumerate(beaten if choice == LOOT else ()):
            yield RollOn(table, looters[index % len(looters)].name)
    close_scene(state, ending.won)
