"""What the GM may override. A field's name is `<owner>・<property>`, or a bare word for the whole game.

To lay a map out by clicking, make one amendment a click:

    マス・C4       障害物、水場 / スリップゾーン東 / ダメージ源+2 / 爆発物(不壊) / なし
    辺・C4東       壁 / 銃眼 / 退路 / 壁(急造) / なし   (`Diorama.place(cell, side)` gives an edge's name)
    ジン・位置     C4 / 退場   (a cell also brings an absent character in)
    乗物・軽トラ   C4 / なし

`キャラクター`, `<name>・シート`, `表・<name>` and `新しい表・<name>` take the spellings of `cards.py`.
`場面` opens a scene at once.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from gm_assist.games.satasupe.cards import parse_sheet, parse_table, validated
from gm_assist.games.satasupe.character_fields import character_settings, newcomer, replace_sheet
from gm_assist.games.satasupe.phrases import HOUSE_RULES
from gm_assist.games.satasupe.rules.diorama import DIRECTIONS, IN_CELLS, LARGEST, LASTING, ON_EDGES
from gm_assist.games.satasupe.rules.model import Name
from gm_assist.games.satasupe.rules.scenario import Scenario
from gm_assist.games.satasupe.rules.scene import CLEARED, GAME_OVER
from gm_assist.games.satasupe.rules.session import BACK_TO_PLANNING, find_scene
from gm_assist.games.satasupe.rules.sheets import Vehicle
from gm_assist.games.satasupe.rules.state import Ride, State
from gm_assist.messages import Message, UserError, message
from gm_assist.thread.fields import NONE, Setting, choice, find, modifier, number, switch
from gm_assist.thread.game import Field
from gm_assist.thread.text import fold

MOST_CHARACTERS = 100
MOST_MODIFIER = 20
NEW_TABLE = "新しい表"


def settings(state: State, scenario: Scenario) -> Iterator[Setting]:
    scenes = (*(scene.name for scene in scenario.scenes), BACK_TO_PLANNING, CLEARED, GAME_OVER)
    now = state.scene.name if state.scene else BACK_TO_PLANNING
    yield Setting(Field("場面", message("satasupe.field_scene"), now, scenes), partial(_cut, state, scenario))
    yield number(
        "ターン", message("satasupe.field_turn"), state.turn, 1, 9999, partial(setattr, state, "turn")
    )
    yield Setting(
        Field("キャラクター", message("satasupe.field_character"), ""), partial(_add_character, state)
    )
    for name in state.table_names:
        yield Setting(
            Field(f"表・{name}", message("satasupe.field_table", name=name), ""),
            partial(_set_table, state, name),
        )
    for key, (name, words) in HOUSE_RULES.items():
        label = Message(f"satasupe.house_{key}", {})
        yield choice(
            f"ルール・{name}", label, getattr(state.rules, key), words, partial(_set_rule, state, key)
        )
    for each in state.characters.values():
        yield from character_settings(state, each)
    if state.kind == "ケチャップ":
        who = {"": NONE} | {each.name: each.name for each in state.cast()}
        label = message("satasupe.field_interlude")
        yield choice("幕間のロマンス", label, state.interlude, {**who}, partial(setattr, state, "interlude"))
    if state.kind == "血戦":
        yield from _map_settings(state)


def modifier_targets(state: State) -> list[Field]:
    return [
        Field(f"{name}・難易度", message("satasupe.field_difficulty", who=name), "")
        for name in state.characters
    ]


def amend(state: State, scenario: Scenario, name: str, value: str) -> None:
    owner, _, rest = fold(name).partition("・")
    if setting := find(settings(state, scenario), name):
        setting.apply(value)
    elif owner == NEW_TABLE or (
        owner == "表" and state.revision == 1
    ):  # which took a mistyped name for a new one
        known = (each for each in state.table_names if fold(each) == rest)
        _set_table(state, next(known, None) or validated(Name, rest), value)
    elif owner == "表":
        raise UserError("satasupe.no_such_table", name=rest, tables="、".join(state.table_names))
    elif owner == "辺" and state.kind == "血戦":  # an inner edge by its other name
        state.diorama.lay(rest, value)
    elif found := re.fullmatch(r"(.+)・難易度:(.+)", fold(name)):
        who, label = state.named(found[1]), message("satasupe.field_difficulty", who=found[1])
        modifier(name, label, who.modifiers, validated(Name, found[2]), MOST_MODIFIER).apply(value)
    else:
        raise UserError("satasupe.no_such_field", name=name)


def _cut(state: State, scenario: Scenario, text: str) -> None:
    find_scene(state, scenario, text)
    state.cut = text


def _set_rule(state: State, key: str, value: object) -> None:
    state.rules = state.rules.but(**{key: value})


def _set_table(state: State, name: str, line: str) -> None:
    state.tables[name] = parse_table(line, state.tables.get(name))


def _add_character(state: State, line: str) -> None:
    sheet = parse_sheet(state, line)
    if not (old := state.find(sheet.name)):
        if len(state.characters) >= MOST_CHARACTERS:
            raise UserError("satasupe.too_many_characters", most=MOST_CHARACTERS)
        state.characters[sheet.name] = newcomer(state, sheet)
    elif state.revision == 1:  # which replaced a namesake without a word
        replace_sheet(state, old, sheet)
    else:
        raise UserError("satasupe.name_taken", name=old.name)


def _map_settings(state: State) -> Iterator[Setting]:
    diorama = state.diorama
    for name, label, key in (
        ("幅", message("satasupe.field_width"), "width"),
        ("高さ", message("satasupe.field_height"), "height"),
    ):
        yield number(
            f"ジオラマ・{name}", label, getattr(diorama, key), 1, LARGEST, partial(_resize, state, key)
        )
    yield switch("ジオラマ・屋内", message("satasupe.field_indoors"), diorama, "indoors")
    yield switch("ジオラマ・敵の建物", message("satasupe.field_enemy_owned"), diorama, "enemy_owned")
    darken = partial(setattr, diorama, "dark_rounds")
    yield number(
        "ジオラマ・暗闇", message("satasupe.field_darkness"), diorama.dark_rounds, LASTING, 99, darken
    )
    owned = [vehicle for each in state.characters.values() for vehicle in each.sheet.vehicles]
    for name, vehicle in {
        each.name: each for each in (*owned, *(ride.vehicle for ride in state.rides))
    }.items():
        at = next((str(ride.cell) for ride in state.rides if ride.vehicle.name == name), NONE)
        yield Setting(
            Field(f"乗物・{name}", message("satasupe.field_vehicle", name=name), at),
            partial(_park, state, vehicle),
        )
    for place in dict.fromkeys(
        diorama.place(cell, side) for side in ("", *DIRECTIONS) for cell in diorama.cells()
    ):
        value = "、".join(map(str, diorama.things.get(place, []))) or NONE
        if place[-1] in DIRECTIONS:
            field = Field(
                f"辺・{place}", message("satasupe.field_edge", place=place), value, (NONE, *ON_EDGES)
            )
        else:
            field = Field(
                f"マス・{place}", message("satasupe.field_cell", place=place), value, (NONE, *IN_CELLS)
            )
        yield Setting(field, partial(diorama.lay, place))


def _resize(state: State, key: str, size: int) -> None:
    """Nothing may be left outside, nor an exit inside."""
    trial = replace(state.diorama, things={})
    setattr(trial, key, size)
    for cell in (
        *(each.cell for each in state.characters.values() if each.present),
        *(ride.cell for ride in state.rides),
    ):
        trial.locate(str(cell))
    for place, things in state.diorama.things.items():
        trial.lay(place, "、".join(map(str, things)))
    setattr(state.diorama, key, size)


def _park(state: State, vehicle: Vehicle, place: str) -> None:
    ride = next((each for each in state.rides if each.vehicle.name == vehicle.name), None)
    if fold(place) == NONE:
        state.rides = [each for each in state.rides if each is not ride]
    elif not ride:
        state.rides.append(Ride(vehicle, state.diorama.cell(place), []))
    else:
        ride.cell = state.diorama.cell(place)
        for name in ride.riders:
            state[name].footing.cell = ride.cell
