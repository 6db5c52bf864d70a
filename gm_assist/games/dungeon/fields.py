"""Every value of the state, as text that the GM can read and override."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from gm_assist.games.dungeon.answers import written_name
from gm_assist.games.dungeon.rules.effects import ROWS
from gm_assist.games.dungeon.rules.names import MOST_ENTRIES
from gm_assist.games.dungeon.rules.rating import LINEUP
from gm_assist.games.dungeon.rules.sanity import set_sanity
from gm_assist.games.dungeon.rules.scenario import LARGEST_STAT, Scenario
from gm_assist.games.dungeon.rules.state import Member, State, line_up, recruit
from gm_assist.games.dungeon.terms import CONDITIONS, ENDINGS, NEXT
from gm_assist.messages import UserError, message
from gm_assist.thread.fields import NONE, Setting, among, choice, find, integer, listing, modifier, number
from gm_assist.thread.game import Field
from gm_assist.thread.text import fold

_TARGETS = {"判定": "check_modifiers", "イベント表": "roll_modifiers", "戦闘": "battle_modifiers"}


def modifier_targets() -> list[Field]:
    return [Field(name, message(f"dungeon.{attribute}"), "0") for name, attribute in _TARGETS.items()]


def amend(known: list[Setting], state: State, name: str, value: str) -> None:
    if setting := find(known, name):
        return setting.apply(value)
    target, *label = re.split("[:：]", name, maxsplit=1)
    if not label or fold(target) not in _TARGETS:
        raise UserError(
            "dungeon.no_such_field", name=name, names="、".join(each.field.name for each in known)
        )
    return _modifier(state, fold(target), written_name(label[0])).apply(value)


def settings(scenario: Scenario, state: State, revision: int) -> Iterator[Setting]:
    def figure(name: str, key: str, least: int, most: int) -> Setting:
        store = partial(setattr, state, key)
        return number(name, message(f"dungeon.{key}"), getattr(state, key), least, most, store)

    def set_area(index: int) -> None:
        if index != state.area:
            state.area, state.just_arrived = index, True
            state.progress = min(state.progress, scenario.areas[index].length)

    rules = scenario.rules
    # A turn that is under way could not go on in an unwritten area.
    areas = {n: area.name for n, area in enumerate(scenario.areas) if not area.unwritten or n == state.area}
    longest = scenario.areas[state.area].length if rules.excess_progress == "lost" else 999
    yield figure("ターン", "turn", 1, rules.turn_limit)
    yield choice("エリア", message("dungeon.area"), state.area, areas, set_area)
    yield figure("進行度", "progress", 0, longest)
    for member in state.party:
        yield from _member_settings(scenario, member, revision)
    yield figure("リトライ回数", "retries", 0, 999)
    yield from (figure(name, key, -100, 100) for key, name in NEXT.items())

    def one_of(name: str, key: str, words: dict[object, str]) -> Setting:
        return choice(
            name, message(f"dungeon.{key}"), getattr(state, key), words, partial(setattr, state, key)
        )

    yield one_of("次のイベント", "forced_row", {None: NONE, **{row: str(row) for row in range(ROWS)}})
    yield from _list_settings(scenario, state)
    yield from _skill_settings(scenario, state)
    for target, attribute in _TARGETS.items():
        yield from (_modifier(state, target, label) for label in getattr(state, attribute))
    yield one_of("エリアの紹介", "just_arrived", {True: "する", False: "しない"})
    yield one_of("結末", "ending", {None: "進行中", **dict(ENDINGS.items())})


def _member_settings(scenario: Scenario, member: Member, revision: int) -> Iterator[Setting]:
    def set_stats(text: str) -> None:
        figures = [figure for figure in re.split(r"[\s,，、/／]+", text) if figure]
        if len(figures) != len(member.stats):
            raise UserError("dungeon.six_stats", text=text)
        member.stats = tuple(integer(figure, f"{name}の能力", 0, LARGEST_STAT) for figure in figures)

    name = member.name
    # In revision 1, the points changed and the state stayed as it was.
    store = partial(set_sanity, scenario, member) if revision > 1 else partial(setattr, member, "sanity")
    label = message("dungeon.sanity", name=name)
    yield number(f"{name}の正気度", label, member.sanity, 0, scenario.full_sanity(name), store)
    label, store = message("dungeon.condition", name=name), partial(setattr, member, "condition")
    yield choice(f"{name}の状態", label, member.condition, dict(enumerate(CONDITIONS)), store)
    label = message("dungeon.stats", name=name)
    yield Setting(Field(f"{name}の能力", label, "/".join(map(str, member.stats))), set_stats)


def _list_settings(scenario: Scenario, state: State) -> Iterator[Setting]:
    def set_party(typed: list[str]) -> None:
        names = _known(typed, list(scenario.character), "仲間", 1, len(scenario.party))
        state.party = [state.member(name) or recruit(scenario, name) for name in names]
        state.lineup = line_up(state)

    def set_lineup(typed: list[str]) -> None:
        state.lineup = line_up(state, tuple(_known(typed, party, "編成", 1, LINEUP)))

    def set_items(typed: list[str]) -> None:
        known = {fold(name): name for name in (*state.items, *scenario.item)}
        state.items = list(dict.fromkeys(known.get(fold(name)) or written_name(name) for name in typed))

    def set_met(typed: list[str]) -> None:
        known = [*scenario.enemy, *scenario.entries["npc"], *scenario.entries["event"]]
        state.met = _known(typed, known, "登場済み", 0, 3 * MOST_ENTRIES)

    party = [member.name for member in state.party]
    yield listing("仲間", message("dungeon.party"), party, set_party, _split)
    yield listing("編成", message("dungeon.lineup"), state.lineup, set_lineup, _split)
    yield listing("所持品", message("dungeon.items"), state.items, set_items, _split)
    yield listing("登場済み", message("dungeon.met"), state.met, set_met, _split)


def _skill_settings(scenario: Scenario, state: State) -> Iterator[Setting]:
    def uses_left(name: str, skill: str, uses: int, enemy: str | None) -> Setting:
        def store(left: int) -> None:
            (state.foe_spent.setdefault(enemy, {}) if enemy else state.spent)[skill] = uses - left

        spent = state.foe_spent.get(enemy, {}) if enemy else state.spent
        left = max(0, uses - spent.get(skill, 0))
        return number(f"{name}の残り回数", message("dungeon.uses", name=name), left, 0, uses, store)

    held = [(skill, None) for skill in scenario.party_skills]
    here = scenario.areas[state.area]
    enemies = [name for name in (*here.monsters, here.boss, *state.foe_spent) if name]
    theirs = [(skill, name) for name in enemies for each in scenario.groups[name].skills for skill in each]
    for skill, enemy in dict.fromkeys([*held, *theirs]):
        if uses := scenario.skill[skill].uses:
            yield uses_left(f"{enemy}の{skill}" if enemy else skill, skill, uses, enemy)


def _modifier(state: State, target: str, label: str) -> Setting:
    title = message("dungeon.modifier", target=message(f"dungeon.{_TARGETS[target]}"), label=label)
    return modifier(f"{target}:{label}", title, getattr(state, _TARGETS[target]), label, 100)


def _split(text: str) -> list[str]:
    """A name may have a comma of its own."""
    return [name for name in re.split("、" if "、" in text else "[,，]", text) if name.strip()]


def _known(typed: list[str], known: Sequence[str], field: str, least: int, most: int) -> list[str]:
    names = list(dict.fromkeys(among(name, known) for name in typed))
    if not least <= len(names) <= most:
        raise UserError("dungeon.bad_count", name=field, low=least, high=most)
    return names
