"""Everything that changes in play."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.diorama import Cell, Diorama
from gm_assist.games.satasupe.rules.house import HouseRules
from gm_assist.games.satasupe.rules.notation import plain
from gm_assist.games.satasupe.rules.scenario import Scenario
from gm_assist.games.satasupe.rules.scene import CLEARED, Scene
from gm_assist.games.satasupe.rules.sheets import FULL_POINTS, Sheet, Side, Vehicle
from gm_assist.games.satasupe.rules.tables import STANDARD_TABLES, Table
from gm_assist.messages import UserError

HALF_POINTS = FULL_POINTS // 2
TURNS_A_DAY = 5


@dataclass(slots=True)
class Footing:
    """What lasts for one scene at most."""

    side: Side
    cell: Cell = Cell(0, 0)  # noqa: RUF009 (a tuple)
    morale: Literal["", "律", "迷"] = ""
    prone: bool = False
    took_part: bool = False
    order: Action | None = None
    in_hand: str = ""  # the weapon whose fumble is being settled
    # These last for one round.
    delay: int = 0
    tiebreak: tuple[int, ...] = ()
    fort: dict[str, int] = field(default_factory=dict)
    sprinted: bool = False
    jumped: bool = False
    countered: bool = False


@dataclass(slots=True)
class Character:
    sheet: Sheet
    footing: Footing
    body_points: int
    mind_points: int
    ready: list[str]
    captives: list[str]
    kept: list[str]  # 常備化
    broken: list[str] = field(default_factory=list)
    present: bool = False
    acted: bool = False
    dying: bool = False
    dead: bool = False
    master: str = ""  # who controls it, after an お願い
    owes_turn: bool = False  # it had already acted when asked
    refused_on: dict[str, int] = field(default_factory=dict)  # the day, by master
    modifiers: dict[str, int] = field(default_factory=dict)  # the GM's, to every difficulty

    @classmethod
    def of(cls, sheet: Sheet) -> "Character":
        carried = [weapon.name for weapon in sheet.weapons if weapon.carried]
        ready = carried[:2] if sheet.ready is None else list(sheet.ready)
        mind = min(sheet.mind_points, FULL_POINTS - sheet.trauma)
        bonds = list(sheet.captives)
        return cls(sheet, Footing(sheet.side), sheet.body_points, mind, ready, bonds, bonds.copy())

    def keep_only_carried(self) -> None:
        """After its weapons have changed: none is ready or broken but those that it has."""
        carried = Counter(weapon.name for weapon in self.sheet.weapons if weapon.carried)
        self.broken = list((Counter(self.broken) & carried).elements())
        self.ready = list((Counter(self.ready) & (carried - Counter(self.broken))).elements())

    def take_stance(self, changes: Iterable[tuple[str, object]]) -> None:
        if given := dict(changes):
            self.sheet = self.sheet.but(stance=self.sheet.stance.but(**given))

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def cell(self) -> Cell:
        return self.footing.cell

    @property
    def able(self) -> bool:
        """Neither dead nor 行動不能."""
        return not self.dead and self.body_points > 0 and self.mind_points > 0

    @property
    def active(self) -> bool:
        """In the scene and not neutralised."""
        return self.present and self.able and self.footing.morale != "迷"

    @property
    def willing(self) -> bool:
        return self.active and not self.footing.morale

    @property
    def wounds(self) -> int:
        """重傷."""
        return (self.body_points <= HALF_POINTS) + (self.mind_points <= HALF_POINTS)


@dataclass(slots=True)
class Ride:
    """A vehicle in a 血戦. The first active rider drives."""

    vehicle: Vehicle
    cell: Cell
    riders: list[str]


@dataclass(slots=True)
class Piece:
    """A participant in a ケチャップ. The first active rider drives."""

    riders: list[str]
    vehicle: Vehicle | None
    runs: bool
    position: int
    penalty: int = 0
    swapped: bool = False
    order: Action | None = None
    spoke: int = 0
    fate: Literal["", "escaped", "caught", "dropped"] = ""


class Played(NamedTuple):
    name: str
    kind: str
    won: bool | None  # None if nothing was decided
    choice: str = ""  # the label of the one that ended it


@dataclass(slots=True)
class State:
    rules: HouseRules
    tables: dict[str, Table]
    characters: dict[str, Character]
    next_scene: str  # the one to suggest
    cut: str = ""  # a scene to open at once
    detour: str = ""  # a scene to suggest at once
    turn: int = 1
    scene: Scene | None = None  # None in the 計画フェイズ
    round: int = 0
    fought_on: int = 0  # the last round in which the GM declined to end the fight
    diorama: Diorama = field(default_factory=Diorama)
    rides: list[Ride] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    interlude: str = ""  # who may try a romance before the chase's next round
    negotiations: list[tuple[str, str]] = field(default_factory=list)  # (NPC, negotiator)
    table_rolls: int = 0  # in this step
    outcome: Literal["cleared", "game_over"] | None = None
    revision: int = 1  # of the rules
    past: list[Played] = field(default_factory=list, compare=False)  # for the story; no rule reads it

    @classmethod
    def of(cls, scenario: Scenario, revision: int) -> "State":
        characters = {sheet.name: Character.of(sheet) for sheet in scenario.characters}
        first = scenario.scenes[0].name if scenario.scenes else ""
        return cls(scenario.rules, dict(scenario.tables), characters, CLEARED, cut=first, revision=revision)

    def __getitem__(self, name: str) -> Character:
        return self.characters[name]

    @property
    def kind(self) -> str:
        return self.scene.kind if self.scene else ""

    @property
    def day(self) -> int:
        return (self.turn - 1) // TURNS_A_DAY + 1

    @property
    def party(self) -> list[Character]:
        return [each for each in self.characters.values() if each.sheet.side == "player"]

    @property
    def bidding(self) -> bool:
        """Actions are bids in a ケチャップ."""
        return self.kind == "ケチャップ" and not self.interlude

    def table(self, name: str) -> Table | None:
        return next((table for key, table in self.tables.items() if plain(key) == plain(name)), None)

    @property
    def table_names(self) -> list[str]:
        return list(dict.fromkeys((*STANDARD_TABLES, *self.tables)))

    def find(self, name: str) -> Character | None:
        wanted = plain(name).upper()
        return next((each for each in self.characters.values() if plain(each.name).upper() == wanted), None)

    def named(self, name: str) -> Character:
        if found := self.find(name):
            return found
        raise UserError("satasupe.not_one_of", text=name, options="、".join(self.characters))

    def cast(self) -> list[Character]:
        """The living who are in the scene."""
        return [each for each in self.characters.values() if each.present and not each.dead]

    def occupants(self, cell: Cell) -> list[Character]:
        return [each for each in self.cast() if each.cell == cell]

    def controller(self, character: Character) -> Character:
        return self[character.master] if character.master else character

    def played(self, character: Character) -> bool:
        """The thread decides for it, and not the GM."""
        return self.controller(character).sheet.side == "player"

    def hostile(self, one: Character, other: Character) -> bool:
        return {self.controller(each).footing.side for each in (one, other)} == {"player", "enemy"}

    def foes(self, character: Character) -> list[Character]:
        return [each for each in self.cast() if self.hostile(character, each)]

    def in_melee(self, character: Character) -> bool:
        """格闘状態."""
        return any(foe.active and foe.cell == character.cell for foe in self.foes(character))

    def ride(self, character: Character) -> Ride | None:
        return next((ride for ride in self.rides if character.name in ride.riders), None)

    def piece(self, character: Character) -> Piece | None:
        return next((each for each in self.pieces if character.name in each.riders and not each.fate), None)

    def driver(self, crew: Ride | Piece) -> Character | None:
        return next((self[name] for name in crew.riders if self[name].active), None)
