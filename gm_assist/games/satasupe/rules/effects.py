"""Tables, and what their rows, items and the GM's rulings do."""

from typing import NamedTuple

from gm_assist.games.satasupe.rules import harm, romance
from gm_assist.games.satasupe.rules.arms import usable
from gm_assist.games.satasupe.rules.diorama import Thing
from gm_assist.games.satasupe.rules.facts import Changed, Happened, RowRolled
from gm_assist.games.satasupe.rules.notation import Effect, parse_ruled
from gm_assist.games.satasupe.rules.rolls import change_stat, dice, perform, plan, roll_temper
from gm_assist.games.satasupe.rules.sheets import Item
from gm_assist.games.satasupe.rules.staging import enter, shift
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.tables import (
    ACCIDENTS,
    ACCIDENTS_ON_FOOT,
    ARRIVALS,
    FUMBLES,
    MORTAL_WOUNDS,
    ROMANCE_FUMBLES,
    RollOn,
    Throw,
)
from gm_assist.rules.engine import Decide, Dice, Step, ask

MOST_TABLE_ROLLS = 40  # in one step, since a row may lead to its own table
# What the GM is offered for a row without effects, the suggestion first.
_USUAL_RULINGS = ("なし", "肉体点-1", "精神点-1")
_RULINGS = {
    FUMBLES: ("なし", "武器故障", "転倒", "肉体点-1"),
    MORTAL_WOUNDS: ("気絶", "瀕死", "死亡", "無傷"),
    ARRIVALS: ("登場", "なし"),
    ROMANCE_FUMBLES: ("なし", "精神点-1", "トリコ解消", "逆トリコ", "血戦"),
} | dict.fromkeys((ACCIDENTS, ACCIDENTS_ON_FOOT), ("なし", "後退", "前進", "ムーブ難易度+1", "脱落"))


class Matter(NamedTuple):
    """What the GM is to rule on."""

    who: str
    what: str
    other: str  # whom 相手 means, if anyone


def with_tables(state: State, step: Step[None]) -> Step[None]:
    """The step, with a roll wherever it calls for one on a table."""
    answer = None
    while True:
        try:
            item = step.send(answer)
        except StopIteration:
            return
        if isinstance(item, RollOn):
            yield from with_tables(state, _roll_on(state, item))
            answer = None
        else:
            answer = yield item


def _roll_on(state: State, call: RollOn) -> Step[None]:
    state.table_rolls += 1
    if state.table_rolls > MOST_TABLE_ROLLS:
        yield Happened("endless_table", detail=call.table)
        return

    def throw() -> Throw:
        table = state.table(call.table)
        return table.throw if table else Throw.of("2D6")

    faces = yield from ask(lambda: Dice("table", throw().dice, throw().sides))
    table, total = state.table(call.table), throw().total(faces)
    row = table.row(total) if table else None
    yield RowRolled(call.who, call.table, faces, row.text if row else "", total)
    who, other = state[call.who], state.characters.get(call.other)
    effects = row.effects if row and row.effects is not None else (yield from ruling(who, call.table, other))
    yield from apply(state, effects, who, other, call.unhurt)


def ruling(who: Character, what: str, other: Character | None = None) -> Step[tuple[str, ...]]:
    offered = [(each,) for each in _RULINGS.get(what, _USUAL_RULINGS)]
    matter = Matter(who.name, what, other.name if other else "")
    effects: tuple[str, ...] = yield from ask(lambda: Decide("ruling", offered, offered[0], matter))
    return effects


def apply(
    state: State,
    texts: tuple[str, ...],
    who: Character,
    other: Character | None = None,
    unhurt: int = 0,
    passed: bool = True,
) -> Step[bool]:
    """Returns whether the last 判定 passed."""
    if other is None and state.revision == 1:  # in which 相手, with nobody to mean, fell on the actor
        other = who
    temper = ""
    for effect in map(parse_ruled, texts):
        named = state.named(effect.whom) if effect.whom else other
        subject, partner = (named, who) if effect.other else (who, other)
        if effect.when not in ("", temper, "成功" if passed else "失敗") or not subject or subject.dead:
            continue
        if effect.verb == "判定":
            check = plan(subject, "check", effect.name, effect.number)
            # A 致命傷表 row has yet to decide whether its victim is 行動不能.
            able = subject.able or (subject is who and unhurt > 0 and who.mind_points > 0)
            passed = able and (yield from perform(subject, check)).success_level > 0
        elif effect.verb == "性業値判定":
            if (temper := (yield from roll_temper(subject, "temper")).result) == "激":
                yield from romance.chance_to_kiss(state, subject)
        elif effect.verb == "表":
            yield RollOn(
                effect.name, subject.name, partner.name if partner else "", unhurt * (subject is who)
            )
        elif effect.verb == "無傷":
            yield from harm.change_points(state, subject, "肉体点", max(unhurt - subject.body_points, 0))
        else:
            yield from _befall(state, effect, subject, partner or subject)
    return passed


def _befall(state: State, effect: Effect, who: Character, other: Character) -> Step[None]:
    rolled = (yield from dice("effect", effect.dice, who.name)) if effect.dice else 0
    amount = effect.sign * max(rolled + effect.number, 0)
    match effect.verb:
        case "なし":
            pass
        case "肉体点" | "精神点":
            yield from harm.change_points(state, who, effect.verb, amount)
        case "ダメージ":
            yield from harm.suffer(state, who, (("", amount),))
        case "死亡":
            yield from harm.kill(who)
        case "気絶" | "瀕死":
            who.body_points, who.dying = 0, who.dying or effect.verb == "瀕死"
            yield Happened("dying" if who.dying else "unconscious", who.name)
        case "武器故障" | "転倒" | "配置" | "入手" | "喪失":
            yield from _belongings(state, effect, who)
        case "前進" | "後退" | "脱落" | "ムーブ難易度":
            yield from _on_the_track(state, effect.verb, who, amount)
        case "登場":
            yield from enter(state, who)
        case "乱入":
            if newcomer := state.find(effect.name):
                yield from enter(state, newcomer)
        case "トリコ解消":
            yield from romance.release(who, other)
        case "逆トリコ":
            yield from romance.captivate(other, who)
        case "血戦":
            if state.kind != "血戦" and who is not other:
                first, second = (
                    (other, who) if other.sheet.side == "player" != who.sheet.side else (who, other)
                )
                state.cut = f"血戦:{first.name}/{second.name}"
        case "場面":
            state.detour = effect.name
        case stat:
            yield from change_stat(who, stat, amount)
            if stat == "トラウマ":
                yield from harm.change_points(state, who, "精神点", 0)


def _belongings(state: State, effect: Effect, who: Character) -> Step[None]:
    items = who.sheet.items
    carried = [index for index, item in enumerate(items) if item.carried]
    in_hand = who.footing.in_hand or next(iter(who.ready), "")
    if effect.verb == "武器故障" and any(weapon.name == in_hand for weapon in usable(who)):
        who.broken.append(in_hand)
        if in_hand in who.ready:
            who.ready.remove(in_hand)
        yield Happened("weapon_broken", who.name, detail=in_hand)
    elif effect.verb == "転倒" and state.kind == "血戦":
        who.footing.prone = True
        yield Happened("knocked_down", who.name)
    elif effect.verb == "配置" and state.kind == "血戦" and not state.diorama.find(effect.name, who.cell):
        state.diorama.add(Thing(effect.name), who.cell)
        yield Happened("placed", other=str(who.cell), detail=effect.name)
    elif effect.verb == "入手":
        who.sheet = who.sheet.but(items=(*items, Item(name=effect.name)))
        yield Happened("gained", who.name, detail=effect.name)
    elif effect.verb == "喪失" and carried:
        who.sheet = who.sheet.but(items=items[: carried[-1]] + items[carried[-1] + 1 :])
        yield Happened("lost", who.name, detail=items[carried[-1]].name)


def _on_the_track(state: State, verb: str, who: Character, amount: int) -> Step[None]:
    if not (piece := state.piece(who)):
        return
    if verb == "脱落":
        piece.fate = "caught" if piece.runs else "dropped"
        yield Happened(piece.fate, who.name)
    elif verb == "ムーブ難易度":
        piece.penalty += amount
        yield Changed(who.name, "ムーブ判定の難易度修正", piece.penalty - amount, piece.penalty)
    else:
        yield from shift(state, piece, 1 if verb == "前進" else -1)
