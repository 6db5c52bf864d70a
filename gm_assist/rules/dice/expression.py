"""Arithmetic over dice. Whatever is built here can be evaluated for any faces."""

import operator
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from gm_assist.messages import UserError

MOST_DICE = 200  # BCDice's limit on one throw, and about what a post can show
MOST_SIDES = 10_000
LARGEST = 999_999_999


def _nearest(left: int, right: int) -> int:
    size = (2 * abs(left) + abs(right)) // (2 * abs(right))
    return size if (left < 0) == (right < 0) else -size


OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "/F": operator.floordiv,
    "/C": lambda left, right: -(-left // right),
    "/U": lambda left, right: -(-left // right),
    "/R": _nearest,
}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<=": operator.le,
    "=<": operator.le,
    ">=": operator.ge,
    "=>": operator.ge,
    "<>": operator.ne,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}


class Target(NamedTuple):
    comparison: str
    value: int

    def met_by(self, total: int) -> bool:
        return COMPARISONS[self.comparison](total, self.value)

    def faces_meeting(self, sides: int) -> int:
        return sum(map(self.met_by, range(1, sides + 1)))


class Throw(NamedTuple):
    """`4D6KH3`: so many dice, of which the highest or lowest few count."""

    number: int
    sides: int
    keep: int
    highest: bool = True

    def total(self, faces: tuple[int, ...]) -> int:
        return sum(sorted(faces, reverse=self.highest)[: self.keep])


class Operation(NamedTuple):
    operator: str
    left: "Expression"
    right: "Expression"
    low: int
    high: int


Expression: TypeAlias = int | Throw | Operation


def throw(number: int, sides: int) -> Throw:
    if not 1 <= number <= MOST_DICE:
        raise UserError("dice.dice_count", number=number, limit=MOST_DICE)
    if not 1 <= sides <= MOST_SIDES:
        raise UserError("dice.sides", sides=sides, limit=MOST_SIDES)
    if sides == 66:  # BCDice reads two dice as digits even here, which few would expect
        raise UserError("dice.d66_alone")
    return Throw(number, sides, number)


def combine(symbol: str, left: Expression, right: Expression) -> Expression:
    """A divisor that could be zero is refused now, so that no roll fails after its dice are public."""
    lowest, highest = bounds(right)
    if symbol.startswith("/") and lowest <= 0 <= highest:
        raise UserError("dice.division_by_zero")
    corners = [OPERATORS[symbol](one, other) for one in bounds(left) for other in (lowest, highest)]
    if max(map(abs, corners)) > LARGEST:
        raise UserError("dice.too_large", limit=LARGEST)
    if isinstance(left, int) and isinstance(right, int):
        return corners[0]
    return Operation(symbol, left, right, min(corners), max(corners))


def bounds(expression: Expression) -> tuple[int, int]:
    if isinstance(expression, int):
        return expression, expression
    if isinstance(expression, Throw):
        return expression.keep, expression.keep * expression.sides
    return expression.low, expression.high


def throws(expression: Expression) -> list[Throw]:
    """In the order written, which is the order rolled."""
    if isinstance(expression, Operation):
        return throws(expression.left) + throws(expression.right)
    return [expression] if isinstance(expression, Throw) else []


def evaluate(expression: Expression, totals: Iterator[int]) -> int:
    """`totals` has one for each of the expression's throws."""
    if isinstance(expression, Operation):
        left = evaluate(expression.left, totals)
        return OPERATORS[expression.operator](left, evaluate(expression.right, totals))
    return next(totals) if isinstance(expression, Throw) else expression
