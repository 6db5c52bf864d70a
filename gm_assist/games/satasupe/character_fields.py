"""What the GM may override of one character."""

import re
from collections.abc import Iterator
from functools import partial

from gm_assist.games.satasupe.cards import SHELVES, SIDES, parse_sheet, parse_shelf, spell_shelf
from gm_assist.games.satasupe.lexicon import tokens
from gm_assist.games.satasupe.parsing import parse_stance
from gm_assist.games.satasupe.rules.arms import check_held
from gm_assist.games.satasupe.rules.notation import STATS
from gm_assist.games.satasupe.rules.rolls import HIGHEST_STAT
from gm_assist.games.satasupe.rules.scene import TRACK
from gm_assist.games.satasupe.rules.sheets import FULL_POINTS, Gear, Sheet, Side, Stance
from gm_assist.games.satasupe.rules.staging import enter, leave
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.spelling import standing_order
from gm_assist.games.satasupe.words import Words, joined_names, read_stance
from gm_assist.messages import Message, UserError
from gm_assist.thread.fields import NONE, Setting, choice, listing, number, switch
from gm_assist.thread.game import Field
from gm_assist.thread.text import fold

ABSENT, PRESENT = "退場", "登場"


def character_settings(state: State, who: Character) -> Iterator[Setting]:
    def named(word: str, key: str) -> tuple[str, Message]:
        return f"{who.name}・{word}", Message(f"satasupe.field_{key}", {"who": who.name})

    def on_sheet(key: str, value: object) -> None:
        who.sheet = who.sheet.but(**{key: value})

    if state.scene:
        choices = {"ケチャップ": (*TRACK, ABSENT), "血戦": ()}.get(state.kind, (PRESENT, ABSENT))
        yield Setting(
            Field(*named("位置", "position"), _position(state, who), choices), partial(_move, state, who)
        )
    yield number(*named("肉体点", "body_points"), who.body_points, 0, FULL_POINTS, partial(_set_body, who))
    yield number(
        *named("精神点", "mind_points"), who.mind_points, 0, FULL_POINTS, partial(setattr, who, "mind_points")
    )
    for word, key in STATS.items():
        yield number(*named(word, key), getattr(who.sheet, key), 0, HIGHEST_STAT, partial(on_sheet, key))
    yield number(
        *named("経験点", "experience"), who.sheet.experience, 0, 999, partial(on_sheet, "experience")
    )
    yield switch(*named("死亡", "dead"), who, "dead")
    yield switch(*named("行動済み", "acted"), who, "acted")
    if state.kind == "血戦":
        morales = {"": NONE, "律": "律", "迷": "迷"}
        yield choice(
            *named("モラル", "morale"), who.footing.morale, morales, partial(setattr, who.footing, "morale")
        )
        yield choice(*named("陣営", "side"), who.footing.side, SIDES, partial(setattr, who.footing, "side"))
        yield switch(*named("転倒", "prone"), who.footing, "prone")
    yield choice(*named("立場", "allegiance"), who.sheet.side, SIDES, partial(_set_side, who))
    for word, (shelf, kind) in SHELVES.items():
        field = Field(*named(word, shelf), spell_shelf(getattr(who.sheet, shelf)))
        yield Setting(field, partial(_set_shelf, who, shelf, kind))
    yield listing(*named("準備", "ready"), who.ready, partial(_set_ready, who))
    yield listing(*named("使用不能", "broken"), who.broken, partial(_set_broken, who))
    yield listing(*named("トリコ", "captives"), who.captives, partial(_set_captives, state, who))
    orders = "、".join(standing_order(key, getattr(who.sheet.stance, key)) for key in Stance.model_fields)
    yield Setting(Field(*named("方針", "stance"), orders), partial(_set_stance, state, who))
    yield Setting(Field(*named("トリップ", "trip"), who.sheet.trip or NONE), partial(_set_trip, who))
    yield Setting(
        Field(*named("シート", "sheet"), ""), lambda line: replace_sheet(state, who, parse_sheet(state, line))
    )


def newcomer(state: State, sheet: Sheet) -> Character:
    return Character.of(
        sheet.but(captives=tuple(name for name in sheet.captives if name in state.characters))
    )


def replace_sheet(state: State, who: Character, sheet: Sheet) -> None:
    """It keeps its name, its place in the scene and its bonds, and takes the new sheet's points."""
    new = newcomer(state, sheet.but(name=who.name))
    who.sheet, who.ready, who.broken = new.sheet, new.ready, []
    who.body_points, who.mind_points, who.dead, who.dying = new.body_points, new.mind_points, False, False
    who.footing.side = sheet.side
    who.captives, who.kept = (list(dict.fromkeys([*names, *new.kept])) for names in (who.captives, who.kept))


def _set_side(who: Character, side: Side) -> None:
    who.sheet, who.footing.side = who.sheet.but(side=side), side


def _set_shelf(who: Character, shelf: str, kind: type[Gear], text: str) -> None:
    sheet = who.sheet.but(**{shelf: parse_shelf(kind, text, getattr(who.sheet, shelf))})
    if name := sheet.doubled_weapon():
        raise UserError("satasupe.same_weapon_name", who=who.name, name=name)
    who.sheet = sheet
    who.keep_only_carried()


def _position(state: State, who: Character) -> str:
    if not who.present:
        return ABSENT
    piece = state.piece(who)
    return str(who.cell) if state.kind == "血戦" else TRACK[piece.position] if piece else PRESENT


def _move(state: State, who: Character, text: str) -> None:
    text = fold(text)
    if text == ABSENT:
        leave(state, who)
        return
    cell = state.diorama.cell(text) if state.kind == "血戦" else who.cell
    allowed = (*TRACK, PRESENT) if state.kind == "ケチャップ" else (PRESENT,)
    if state.kind != "血戦" and text not in allowed:
        raise UserError("satasupe.not_one_of", text=text, options="、".join((*allowed, ABSENT)))
    for _ in enter(state, who):  # the amendment itself is what is published
        pass
    if (ride := state.ride(who)) and ride.cell != cell:
        ride.riders.remove(who.name)
    who.footing.cell = cell
    if (piece := state.piece(who)) and text in TRACK:
        piece.position = min(TRACK.index(text), len(TRACK) - (1 if piece.runs else 2))


def _set_body(who: Character, points: int) -> None:
    who.body_points, who.dying = points, who.dying and not points


def _weapons(who: Character, names: list[str]) -> list[str]:
    known = {fold(weapon.name): weapon.name for weapon in who.sheet.weapons}
    for name in names:
        if name not in known:
            raise UserError("satasupe.not_carried", who=who.name, name=name)
    return [known[name] for name in names]


def _set_ready(who: Character, names: list[str]) -> None:
    check_held(who, tuple(weapons := _weapons(who, names)))
    who.ready = weapons


def _set_broken(who: Character, names: list[str]) -> None:
    who.broken = _weapons(who, names)
    who.ready = [name for name in who.ready if name not in who.broken]


def _set_captives(state: State, who: Character, names: list[str]) -> None:
    who.captives = [
        name for name in dict.fromkeys(state.named(each).name for each in names) if name != who.name
    ]
    who.kept = [name for name in who.kept if name in who.captives]


def _set_stance(state: State, who: Character, text: str) -> None:
    changes = parse_stance(state, who.sheet.stance, re.split("[、,]", fold(text)))
    if changes is None and state.revision == 1:  # the first release published these as typed, too
        words = Words(
            joined_names([each for each in tokens(state, fold(text)) if each.kind not in ("filler", "break")])
        )
        loosely = read_stance(who, words)
        changes = None if words.unused else loosely
    if changes is None:
        raise UserError("satasupe.bad_stance", text=text)
    who.take_stance(changes)


def _set_trip(who: Character, text: str) -> None:
    trip = "" if fold(text) == NONE else fold(text).removeprefix("◆")
    if not re.fullmatch("[!-~]{0,16}", trip):
        raise UserError("satasupe.bad_trip", text=text)
    who.sheet = who.sheet.but(trip=trip)
