"""The ジオラマ. A place is a cell, `C4` (row C, column 4), or one of its edges, `C4東`."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from gm_assist.games.satasupe.rules.notation import plain
from gm_assist.messages import UserError

DIRECTIONS = {"北": (-1, 0), "東": (0, 1), "南": (1, 0), "西": (0, -1)}
STRENGTH = {
    "障害物": 1,
    "照明": 2,
    "拠点": 2,
    "ダメージ源": 3,
    "爆発物": 3,
    "壁": 4,
    "銃眼": 4,
    "水場": 5,
    "スリップゾーン": 4,
    "退路": 4,
}
WALLS = ("壁", "銃眼")
ON_EDGES = (*WALLS, "退路")
IN_CELLS = (
    *(kind for kind in STRENGTH if kind not in (*ON_EDGES, "スリップゾーン")),
    *(f"スリップゾーン{side}" for side in DIRECTIONS),
)
LARGEST = 20  # cells a side; more would not fit in a post
HAZARD_POWER = 3
LASTING = -1

_PLACE = re.compile(r"([A-Z])([0-9]{1,2})([北東南西]?)")
_THING = re.compile(rf"({'|'.join(STRENGTH)})([北東南西]?)(?:\+([0-9]{{1,2}}))?(?:\((不壊|急造)\))?")


class Cell(NamedTuple):
    row: int
    column: int

    def __str__(self) -> str:
        return f"{chr(ord('A') + self.row)}{self.column + 1}"

    def beside(self, side: str) -> "Cell":
        down, right = DIRECTIONS[side]
        return Cell(self.row + down, self.column + right)

    def distance(self, other: "Cell") -> int:
        return abs(self.row - other.row) + abs(self.column - other.column)


@cache
def _place(cell: Cell, side: str) -> str:
    if side in ("北", "西") and min(cell.beside(side)) >= 0:
        return f"{cell.beside(side)}{'南' if side == '北' else '東'}"
    return f"{cell}{side}"


@dataclass(frozen=True, slots=True)
class Thing:
    kind: str
    direction: str = ""  # of a スリップゾーン
    power: int = HAZARD_POWER  # of a ダメージ源, added to its 1D6
    fixed: bool = False  # cannot be destroyed

    def __str__(self) -> str:
        power = f"+{self.power}" if self.power != HAZARD_POWER else ""
        unusual = "" if self.fixed == (self.kind in WALLS) else "(不壊)" if self.fixed else "(急造)"
        return self.kind + self.direction + power + unusual


@dataclass(slots=True)
class Diorama:
    width: int = 11
    height: int = 8
    indoors: bool = False
    enemy_owned: bool = False
    dark_rounds: int = 0  # or LASTING
    things: dict[str, list[Thing]] = field(default_factory=dict)

    def __contains__(self, cell: Cell) -> bool:
        return 0 <= cell.row < self.height and 0 <= cell.column < self.width

    def cells(self) -> list[Cell]:
        return [Cell(row, column) for row in range(self.height) for column in range(self.width)]

    def place(self, cell: Cell, side: str = "") -> str:
        """An inner edge has one name: that of the cell to its north or west."""
        return _place(cell, side)

    def locate(self, place: str) -> tuple[Cell, str]:
        found = _PLACE.fullmatch(plain(place).upper())
        if not found or (cell := Cell(ord(found[1]) - ord("A"), int(found[2]) - 1)) not in self:
            raise UserError("satasupe.off_map", place=place, last=str(Cell(self.height - 1, self.width - 1)))
        return cell, found[3]

    def cell(self, place: str) -> Cell:
        return self.locate(place)[0]

    def at(self, cell: Cell, side: str = "") -> list[Thing]:
        return self.things.get(_place(cell, side), [])

    def find(self, kind: str, cell: Cell, side: str = "") -> Thing | None:
        for thing in self.at(cell, side):
            if thing.kind == kind:
                return thing
        return None

    def places_of(self, kind: str) -> list[str]:
        return [place for place, things in self.things.items() if any(each.kind == kind for each in things)]

    def wall(self, cell: Cell, side: str) -> str:
        things = self.at(cell, side)  # an edge holds one at most
        return things[0].kind if things and things[0].kind in WALLS else ""

    def passable(self, cell: Cell, side: str) -> bool:
        return cell.beside(side) in self and not self.wall(cell, side)

    def check_fits(self, thing: Thing, cell: Cell, side: str) -> None:
        if (thing.kind in ON_EDGES) != bool(side):
            raise UserError("satasupe.needs_cell" if side else "satasupe.needs_edge", kind=thing.kind)
        if (thing.kind == "スリップゾーン") != bool(thing.direction):
            raise UserError("satasupe.needs_direction")
        if self.find(thing.kind, cell, side) or (side and self.at(cell, side)):
            raise UserError("satasupe.taken", place=self.place(cell, side))
        if thing.kind == "退路" and cell.beside(side) in self:
            raise UserError("satasupe.exit_inside")
        if thing.kind == "照明" and (not self.indoors or self.places_of("照明")):
            raise UserError("satasupe.one_light")

    def add(self, thing: Thing, cell: Cell, side: str = "") -> None:
        self.things = self.things | {self.place(cell, side): [*self.at(cell, side), thing]}

    def remove(self, kind: str, cell: Cell, side: str = "") -> None:
        left = [thing for thing in self.at(cell, side) if thing.kind != kind]
        self.things = {
            key: each for key, each in (self.things | {self.place(cell, side): left}).items() if each
        }

    def lay(self, place: str, text: str) -> None:
        """Replace what is at a place: `障害物、水場`, `スリップゾーン東`, `爆発物(不壊)` or `なし`."""
        cell, side = self.locate(place)
        others = {key: things for key, things in self.things.items() if key != self.place(cell, side)}
        trial = Diorama(self.width, self.height, self.indoors, things=others)
        for word in [] if plain(text) == "なし" else re.split("[、,]", plain(text)):
            if not (found := _THING.fullmatch(word)):
                raise UserError("satasupe.bad_object", text=word, kinds="、".join(STRENGTH))
            fixed = found[4] == "不壊" or (found[1] in WALLS and not found[4])
            thing = Thing(found[1], found[2], int(found[3] or HAZARD_POWER), fixed)
            trial.check_fits(thing, cell, side)
            trial.add(thing, cell, side)
        self.things = trial.things
