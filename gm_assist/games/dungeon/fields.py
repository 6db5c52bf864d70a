"""Every value of the state, as text that the GM can read and override."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from gm_assist.games.dungeon.menus import written_name
from gm_assist.games.dungeon.orders import NONE
from gm_assist.games.dungeon.rules.effects import ROWS
from gm_assist.games.dungeon.rules.names import MOST_ENTRIES
from gm_assist.games.dungeon.rules.odds import LINEUP
from gm_assist.games.dungeon.rules.scenario import LARGEST_STAT, Scenario
from gm_assist.games.dungeon.rules.state import Member, State, line_up, recruit
from gm_assist.games.dungeon.words import CONDITIONS, NEXT
from gm_assist.messages import Message, UserError, message
from gm_assist.thread.game import Field
from gm_assist.thread.text import fold

_ENDINGS = {"進行中": None, "クリア": "cleared", "全滅": "defeated", "時間切れ": "out_of_time"}
_TARGETS = {"判定": "check_modifiers", "イベント表": "roll_modifiers", "戦闘": "battle_modifiers"}


class Slot(NamedTuple):
    field: Field
    set: Callable[[str], None]


def modifier_targets() -> list[Field]:
    return [Field(name, message(f"dungeon.{attribute}"), "0") for name, attribute in _TARGETS.items()]


def amend(scenario: Scenario, state: State, name: str, value: str) -> None:
    known = list(slots(scenario, state))
    for slot in known:
        if fold(slot.field.name) == fold(name):
            return slot.set(value)
    target, *label = re.split("[:：]", name, maxsplit=1)
    if not label or fold(target) not in _TARGETS:
        raise UserError(
            "dungeon.no_such_field", name=name, names="、".join(slot.field.name for slot in known)
        )
    return _modifier(state, fold(target), written_name(label[0])).set(value)


def slots(scenario: Scenario, state: State) -> Iterator[Slot]:
    def set_area(index: int) -> None:
        if index != state.area:
            state.area, state.just_arrived = index, True
            state.progress = min(state.progress, scenario.areas[index].length)

    rules, areas = scenario.rules, {area.name: index for index, area in enumerate(scenario.areas)}
    longest = scenario.areas[state.area].length if rules.excess_progress == "lost" else 999
    rows = {NONE: None} | {str(row): row for row in range(ROWS)}
    yield _number("ターン", message("dungeon.turn"), state, "turn", 1, rules.turn_limit)
    yield _one_of("エリア", message("dungeon.area"), areas, state.area, set_area)
    yield _number("進行度", message("dungeon.progress"), state, "progress", 0, longest)
    for member in state.party:
        yield from _member_slots(scenario, member)
    yield _number("リトライ回数", message("dungeon.retries"), state, "retries", 0, 999)
    for attribute, name in NEXT.items():
        yield _number(name, message(f"dungeon.{attribute}"), state, attribute, -100, 100)
    yield _one_of(
        "次のイベント", message("dungeon.forced_row"), rows, state.forced_row, _setter(state, "forced_row")
    )
    yield from _list_slots(scenario, state)
    yield from _skill_slots(scenario, state)
    for target, attribute in _TARGETS.items():
        yield from (_modifier(state, target, label) for label in getattr(state, attribute))
    arrival = {"する": True, "しない": False}
    yield _one_of(
        "エリアの紹介",
        message("dungeon.arrival"),
        arrival,
        state.just_arrived,
        _setter(state, "just_arrived"),
    )
    yield _one_of("結末", message("dungeon.ending"), _ENDINGS, state.ending, _setter(state, "ending"))


def _member_slots(scenario: Scenario, member: Member) -> Iterator[Slot]:
    def set_stats(text: str) -> None:
        figures = [figure for figure in re.split(r"[\s,，、/／]+", text) if figure]
        if len(figures) != len(member.stats):
            raise UserError("dungeon.six_stats", text=text)
        member.stats = tuple(_integer(figure, f"{name}の能力", 0, LARGEST_STAT) for figure in figures)

    name, conditions = member.name, {word: number for number, word in enumerate(CONDITIONS)}
    yield _number(
        f"{name}の正気度",
        message("dungeon.sanity", name=name),
        member,
        "sanity",
        0,
        scenario.full_sanity(name),
    )
    label = message("dungeon.condition", name=name)
    yield _one_of(f"{name}の状態", label, conditions, member.condition, _setter(member, "condition"))
    yield Slot(
        Field(f"{name}の能力", message("dungeon.stats", name=name), "/".join(map(str, member.stats))),
        set_stats,
    )


def _list_slots(scenario: Scenario, state: State) -> Iterator[Slot]:
    def set_party(text: str) -> None:
        names = _names(text, list(scenario.character), "仲間", 1, len(scenario.party))
        state.party = [state.member(name) or recruit(scenario, name) for name in names]
        state.lineup = line_up(state)

    def set_lineup(text: str) -> None:
        state.lineup = line_up(state, tuple(_names(text, party, "編成", 1, LINEUP)))

    def set_items(text: str) -> None:
        known = {fold(name): name for name in (*state.items, *scenario.item)}
        state.items = list(
            dict.fromkeys(known.get(fold(name)) or written_name(name) for name in _split(text))
        )

    def set_met(text: str) -> None:
        known = [*scenario.enemy, *scenario.entries["npc"], *scenario.entries["event"]]
        state.met = _names(text, known, "登場済み", 0, 3 * MOST_ENTRIES)

    party = [member.name for member in state.party]
    for name, label, names, setter in (
        ("仲間", message("dungeon.party"), party, set_party),
        ("編成", message("dungeon.lineup"), state.lineup, set_lineup),
        ("所持品", message("dungeon.items"), state.items, set_items),
        ("登場済み", message("dungeon.met"), state.met, set_met),
    ):
        yield Slot(Field(name, label, "、".join(names) or NONE), setter)


def _skill_slots(scenario: Scenario, state: State) -> Iterator[Slot]:
    def slot(name: str, skill: str, uses: int, enemy: str | None) -> Slot:
        def set_left(text: str) -> None:
            left = _integer(text, title, 0, uses)
            (state.foe_spent.setdefault(enemy, {}) if enemy else state.spent)[skill] = uses - left

        spent, title = state.foe_spent.get(enemy, {}) if enemy else state.spent, f"{name}の残り回数"
        left = max(0, uses - spent.get(skill, 0))
        return Slot(Field(title, message("dungeon.uses", name=name), str(left)), set_left)

    held = [(skill, None) for skill in scenario.party_skills]
    here = scenario.areas[state.area]
    enemies = [name for name in (*here.monsters, here.boss, *state.foe_spent) if name]
    theirs = [(skill, name) for name in enemies for each in scenario.groups[name].skills for skill in each]
    for skill, enemy in dict.fromkeys([*held, *theirs]):
        if uses := scenario.skill[skill].uses:
            yield slot(f"{enemy}の{skill}" if enemy else skill, skill, uses, enemy)


def _modifier(state: State, target: str, label: str) -> Slot:
    def set_amount(text: str) -> None:
        modifiers[label] = _integer(text, name, -100, 100)
        if not modifiers[label]:
            del modifiers[label]

    modifiers, name = getattr(state, _TARGETS[target]), f"{target}:{label}"
    title = message("dungeon.modifier", target=message(f"dungeon.{_TARGETS[target]}"), label=label)
    return Slot(Field(name, title, str(modifiers.get(label, 0))), set_amount)


def _setter(owner: object, attribute: str) -> Callable[[Any], None]:
    return lambda value: setattr(owner, attribute, value)


def _number(name: str, label: Message, owner: object, attribute: str, low: int, high: int) -> Slot:
    field = Field(name, label, str(getattr(owner, attribute)))
    return Slot(field, lambda text: setattr(owner, attribute, _integer(text, name, low, high)))


def _one_of(
    name: str, label: Message, choices: dict[str, Any], now: Any, setter: Callable[[Any], None]
) -> Slot:
    field = Field(name, label, next(word for word, value in choices.items() if value == now), tuple(choices))
    return Slot(field, lambda text: setter(choices[_among(text, list(choices))]))


def _integer(text: str, name: str, low: int, high: int) -> int:
    if not (
        re.fullmatch(r"[+-]?[0-9]{1,4}", figure := fold(text).removesuffix("%"))
        and low <= int(figure) <= high
    ):
        raise UserError("dungeon.bad_number", name=name, text=text[:80], low=low, high=high)
    return int(figure)


def _among(text: str, choices: Sequence[str]) -> str:
    for choice in choices:
        if fold(choice) == fold(text):
            return choice
    raise UserError("dungeon.no_such_option", text=text[:80], options="、".join(choices))


def _split(text: str) -> list[str]:
    separator = "、" if "、" in text else "[,，]"
    return [] if fold(text) == NONE else [name for name in re.split(separator, text) if name.strip()]


def _names(text: str, known: Sequence[str], field: str, least: int, most: int) -> list[str]:
    names = list(dict.fromkeys(_among(name, known) for name in _split(text)))
    if not least <= len(names) <= most:
        raise UserError("dungeon.bad_count", name=field, low=least, high=most)
    return names
