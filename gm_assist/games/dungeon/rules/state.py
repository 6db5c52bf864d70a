"""Everything that changes in a campaign."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from gm_assist.games.dungeon.rules.rating import LINEUP
from gm_assist.games.dungeon.rules.scenario import Scenario

Ending: TypeAlias = Literal["cleared", "defeated", "out_of_time"]
CALM, PANIC, MADNESS, FRENZY = range(4)  # a state's number is also what it takes from an event roll


@dataclass(slots=True)
class Member:
    name: str
    stats: tuple[int, ...]
    sanity: int
    condition: int = CALM


@dataclass(slots=True)
class State:
    party: list[Member]
    lineup: tuple[str, ...]  # the main, then the subs
    turn: int = 1
    area: int = 0
    progress: int = 0
    just_arrived: bool = True
    retries: int = 0
    next_roll: int = 0
    next_check: int = 0
    next_battle: int = 0
    forced_row: int | None = None
    items: list[str] = field(default_factory=list)
    spent: dict[str, int] = field(default_factory=dict)  # by skill
    foe_spent: dict[str, dict[str, int]] = field(default_factory=dict)  # by enemy, then by skill
    met: list[str] = field(default_factory=list)  # the longest ago first
    check_modifiers: dict[str, int] = field(default_factory=dict)
    roll_modifiers: dict[str, int] = field(default_factory=dict)
    battle_modifiers: dict[str, int] = field(default_factory=dict)
    ending: Ending | None = None

    def member(self, name: str) -> Member | None:
        for member in self.party:
            if member.name == name:
                return member
        return None


def recruit(scenario: Scenario, name: str) -> Member:
    return Member(name, scenario.character[name].stats, scenario.full_sanity(name))


def line_up(state: State, wanted: tuple[str, ...] = ()) -> tuple[str, ...]:
    """Those wanted, with the empty places filled from the last line-up: fewer fighters never helps."""
    present = [member.name for member in state.party]
    main, *others = dict.fromkeys([name for name in (*wanted, *state.lineup, *present) if name in present])
    return (main, *sorted(others[: LINEUP - 1], key=present.index))


def start(scenario: Scenario) -> State:
    party = [recruit(scenario, character.name) for character in scenario.party if not character.reserve]
    return State(party, tuple([member.name for member in party[:LINEUP]]))
