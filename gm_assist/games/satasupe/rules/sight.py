"""射線, from centre to centre, in whole numbers."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, TypeAlias

from gm_assist.games.satasupe.rules.diorama import Cell, Diorama

Sight: TypeAlias = Literal["clear", "cover", "blocked"]


def crossed(start: Cell, end: Cell) -> Iterator[Cell]:
    """The cells whose interior the line crosses, both ends included. A diagonal step is a corner."""
    rows, columns = abs(end.row - start.row), abs(end.column - start.column)
    vertical, horizontal = _sides(start, end)
    cell, down, across = start, 0, 0
    yield cell
    while cell != end:
        # The next row begins at (2·down + 1) / 2·rows of the way, and the next column likewise.
        lead = (2 * down + 1) * columns - (2 * across + 1) * rows
        if lead <= 0:
            cell, down = cell.beside(vertical), down + 1
        if lead >= 0:
            cell, across = cell.beside(horizontal), across + 1
        yield cell


def line_of_fire(diorama: Diorama, shooter: Cell, target: Cell, loopholes: bool = True) -> Sight:
    """A corner with walls on one side of the line is 遮蔽; with walls on both sides it is a joint."""
    vertical, horizontal = _sides(shooter, target)

    def stops(cell: Cell, side: str) -> bool:
        wall = diorama.wall(cell, side)
        return bool(wall) and not (wall == "銃眼" and loopholes and shooter in (cell, cell.beside(side)))

    sight: Sight = "clear"
    for cell, following in pairwise(crossed(shooter, target)):
        if cell.distance(following) == 1:
            if stops(cell, vertical if cell.column == following.column else horizontal):
                return "blocked"
            continue
        left = stops(cell, vertical) or stops(cell.beside(vertical), horizontal)
        right = stops(cell, horizontal) or stops(cell.beside(horizontal), vertical)
        if left and right:
            return "blocked"
        if left or right:
            sight = "cover"
    return sight


def _sides(start: Cell, end: Cell) -> tuple[str, str]:
    return "南" if end.row > start.row else "北", "東" if end.column > start.column else "西"
