"""Ways across the ジオラマ. Players name only where they go; the way is one with the fewest ダメージ源."""

from collections.abc import Iterable, Iterator, Set
from typing import TypeAlias

from gm_assist.games.satasupe.rules.diorama import DIRECTIONS, Cell, Diorama

Path: TypeAlias = tuple[Cell, ...]  # from the starting cell


def route(
    diorama: Diorama,
    start: Cell,
    goal: Cell,
    budget: int,
    exact: bool = False,
    forced: bool = False,
    melees: Set[Cell] = frozenset(),
) -> Path | None:
    """The path, with any slide at its end. A forced move pays nothing extra for a 障害物.

    Each of `melees` costs one more to leave.
    """
    obstacles = [diorama.cell(place) for place in diorama.places_of("障害物")] if exact else []

    def can_come_out_even(here: Cell, left: int) -> bool:
        """A detour adds two steps, so only a 障害物 or a melee can use up an odd one."""
        return not (exact and (left - here.distance(goal)) % 2) or any(
            here.distance(each) + each.distance(goal) < left for each in (*obstacles, *melees)
        )

    def extend(path: Path, left: int) -> Iterator[Path]:
        here = path[-1]
        if here == goal:
            if left == 0 or not exact:
                yield path + _slide(diorama, path)
        elif can_come_out_even(here, left) and not _slips(diorama, path):
            for side in sorted(DIRECTIONS, key=lambda side: here.beside(side).distance(goal)):
                cell = here.beside(side)
                if cell.distance(goal) < left and cell not in path and diorama.passable(here, side):
                    cost = 1 + bool(diorama.find("障害物", cell) and not forced) + (here in melees)
                    if cost <= left:
                        yield from extend((*path, cell), left - cost)

    best = None
    for path in extend((start,), budget) if budget >= 0 else ():
        if best is None or hazards(diorama, path) < hazards(diorama, best):
            best = path
        if not hazards(diorama, best):
            break
    return best


def routes(
    diorama: Diorama, start: Cell, budget: int, forced: bool = False, melees: Set[Cell] = frozenset()
) -> dict[Cell, Path]:
    """Every cell that can be named as a goal, the start first."""
    near = sorted((cell for cell in diorama.cells() if cell.distance(start) <= budget), key=start.distance)
    return {
        cell: path for cell in near if (path := route(diorama, start, cell, budget, False, forced, melees))
    }


def hazards(diorama: Diorama, path: Path) -> int:
    return sum(diorama.find("ダメージ源", cell) is not None for cell in path[1:])


def walking_distances(diorama: Diorama, goals: Iterable[Cell]) -> dict[Cell, int]:
    steps = dict.fromkeys(goals, 0)
    queue = list(steps)
    for cell in queue:
        for side in DIRECTIONS:
            if diorama.passable(cell, side) and cell.beside(side) not in steps:
                steps[cell.beside(side)] = steps[cell] + 1
                queue.append(cell.beside(side))
    return steps


def _current(diorama: Diorama, cell: Cell) -> str:
    zone = diorama.find("スリップゾーン", cell)
    return zone.direction if zone else ""


def _slips(diorama: Diorama, path: Path) -> bool:
    """The last step entered a スリップゾーン. Walking along the zone that one stood in is not entering it."""
    if len(path) < 2 or not (current := _current(diorama, path[-1])):
        return False
    before, here = path[-2:]
    in_line = before.beside(current) == here or here.beside(current) == before
    return not (in_line and _current(diorama, before) == current)


def _slide(diorama: Diorama, path: Path) -> Path:
    """A zone is straight and a slide stays in one zone, so it cannot loop."""
    slide: Path = ()
    if _slips(diorama, path):
        cell, current = path[-1], _current(diorama, path[-1])
        while diorama.passable(cell, current) and _current(diorama, cell.beside(current)) == current:
            cell = cell.beside(current)
            slide += (cell,)
    return slide
