from fractions import Fraction
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from gm_assist.games.satasupe.rules.diorama import DIRECTIONS, Cell, Diorama, Thing
from gm_assist.games.satasupe.rules.routes import route
from gm_assist.games.satasupe.rules.sight import line_of_fire

SIZE = 5
cells = st.builds(Cell, st.integers(0, SIZE - 1), st.integers(0, SIZE - 1))
sides = st.sampled_from(list(DIRECTIONS))


@st.composite
def dioramas(draw, walls=("壁", "銃眼")):
    diorama = Diorama(SIZE, SIZE)
    for cell, side, kind in draw(
        st.lists(st.tuples(cells, sides, st.sampled_from(walls)), min_size=4, max_size=14)
    ):
        diorama.lay(f"{cell}{side}", kind)
    for cell, side in draw(st.lists(st.tuples(cells, sides), max_size=6)):
        diorama.lay(str(cell), draw(st.sampled_from(["障害物", "ダメージ源", f"スリップゾーン{side}"])))
    return diorama


@given(dioramas(), cells, cells)
def test_line_of_fire_is_symmetric_except_through_a_loophole(diorama, one, other):
    assert line_of_fire(diorama, one, other, False) == line_of_fire(diorama, other, one, False)
    if not any(diorama.wall(cell, side) == "銃眼" for cell in (one, other) for side in DIRECTIONS):
        assert line_of_fire(diorama, one, other) == line_of_fire(diorama, other, one)


def meets_a_wall(diorama, start, end, nudge):
    """By intersecting segments, with the line moved a hair to one side."""
    down, right = end.row - start.row, end.column - start.column
    origin = (start.row + nudge * right, start.column - nudge * down)
    for place in diorama.places_of("壁"):
        cell, side = diorama.locate(place)
        axis = int(side in "東西")
        if speed := (down, right)[axis]:
            along = (cell[axis] + Fraction(DIRECTIONS[side][axis], 2) - origin[axis]) / speed
            across = origin[1 - axis] + along * (down, right)[1 - axis]
            if 0 < along < 1 and abs(across - cell[1 - axis]) < Fraction(1, 2):
                return True
    return False


@settings(max_examples=40)
@given(dioramas(walls=("壁",)), cells)
def test_a_line_is_blocked_on_both_sides_and_covered_on_one(diorama, start):
    for end in diorama.cells():
        touched = sum(meets_a_wall(diorama, start, end, Fraction(sign, 1000)) for sign in (1, -1))
        sight = line_of_fire(diorama, start, end)
        # Two corners, grazed on opposite sides, leave the line itself open.
        assert sight in (["clear"], ["cover"], ["cover", "blocked"])[touched]


@given(dioramas(), cells, st.integers(1, 6), st.booleans(), st.booleans())
def test_nobody_passes_a_wall(diorama, start, budget, exact, forced):
    for goal in diorama.cells():
        path = route(diorama, start, goal, budget, exact, forced) or (goal,)
        assert goal in path
        for here, there in pairwise(path):
            (side,) = [side for side in DIRECTIONS if here.beside(side) == there]
            assert there in diorama
            assert not any(
                thing in (Thing("壁", fixed=True), Thing("銃眼", fixed=True))
                for thing in diorama.at(here, side)
            )
