"""A state follows its campaign into a changed scenario. Everything goes by name, in any width or case."""

from collections.abc import Iterable, Mapping
from copy import deepcopy

from gm_assist.games.dungeon.rules.names import plain
from gm_assist.games.dungeon.rules.scenario import LARGEST_STAT, Scenario
from gm_assist.games.dungeon.rules.state import Member, State, line_up, recruit
from gm_assist.messages import UserError


class _Spellings:
    def __init__(self, names: Iterable[str]) -> None:
        self._exact = dict.fromkeys(names)
        self._known = {plain(name): name for name in self._exact}

    def __call__(self, name: str) -> str | None:
        return name if name in self._exact else self._known.get(plain(name))

    def counts(self, counts: Mapping[str, int]) -> dict[str, int]:
        return {now: count for name, count in counts.items() if (now := self(name))}


def carry_over(state: State, old: Scenario, new: Scenario) -> State:
    if state.turn > new.rules.turn_limit:
        raise UserError("dungeon.past_the_limit", turn=state.turn, limit=new.rules.turn_limit)
    state = deepcopy(state)
    state.area = _area(state.area, old, new)
    if new.rules.excess_progress == "lost":
        state.progress = min(state.progress, new.areas[state.area].length)
    _party(state, old, new)
    item, skill, enemy = _Spellings(new.item), _Spellings(new.skill), _Spellings(new.enemy)
    # An item that the scenario does not know is still held, like one that the GM made up.
    if new.item.keys() != old.item.keys():
        state.items = list(dict.fromkeys(item(name) or name for name in state.items))
    state.spent = skill.counts(state.spent)
    state.foe_spent = {
        now: skill.counts(spent) for name, spent in state.foe_spent.items() if (now := enemy(name))
    }
    met = _Spellings([*new.enemy, *new.entries["npc"], *new.entries["event"]])
    state.met = list(dict.fromkeys(now for name in state.met if (now := met(name))))
    return state


def _area(index: int, old: Scenario, new: Scenario) -> int:
    """An unwritten area may take its real name as it is written: it is then the new one in its place."""
    before, now = ([plain(area.name) for area in scenario.areas] for scenario in (old, new))
    if before[index] in now:
        return now.index(before[index])
    place = 1 + max((now.index(name) for name in before[:index] if name in now), default=-1)
    if old.areas[index].unwritten and place < len(now) and now[place] not in before:
        return place
    raise UserError("dungeon.area_gone", name=old.areas[index].name)


def _party(state: State, old: Scenario, new: Scenario) -> None:
    character = _Spellings(new.character)
    state.party = [_member(member, character(member.name), old, new) for member in state.party]
    state.lineup = tuple([character(name) or name for name in state.lineup])
    set_out = _Spellings(each.name for each in old.party if not each.reserve)
    for each in new.party:
        if not (each.reserve or set_out(each.name) or state.member(each.name)):
            state.party.append(recruit(new, each.name))
    state.lineup = line_up(state)


def _member(member: Member, name: str | None, old: Scenario, new: Scenario) -> Member:
    """What play has changed stays changed: sanity lost, and whatever the GM added to a stat."""
    if name is None:
        raise UserError("dungeon.member_gone", name=member.name)
    figures = zip(member.stats, old.character[member.name].stats, new.character[name].stats, strict=True)
    stats = tuple([max(0, min(LARGEST_STAT, own + now - before)) for own, before, now in figures])
    lost = old.full_sanity(member.name) - member.sanity
    return Member(name, stats, max(0, new.full_sanity(name) - lost), member.condition)
