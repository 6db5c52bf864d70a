"""Exact odds, counted in whole numbers of equally likely cases."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate
from math import comb
from typing import TypeAlias

from gm_assist.messages import UserError
from gm_assist.rules.dice.expression import OPERATORS, Expression, Operation, Target, Throw, bounds

# By the outcome's name. A number is the outcome "at least so many successes".
Odds: TypeAlias = dict[str | int, Fraction]

MOST_WORK = 5_000_000  # inner steps: a second or two


def chance(expression: Expression, target: Target) -> Fraction:
    if _work(expression) > MOST_WORK:
        raise UserError("dice.odds_too_costly")
    cases = _cases(expression)
    return Fraction(sum(count for total, count in cases.items() if target.met_by(total)), cases.total())


def pool_odds(throws: Iterable[Throw], target: Target) -> Odds:
    cases = [1]  # by the number of successes
    for dice in throws:
        hits = target.faces_meeting(dice.sides)
        for _ in range(dice.number):
            pairs = zip([*cases, 0], [0, *cases], strict=True)
            cases = [same * (dice.sides - hits) + fewer * hits for same, fewer in pairs]
    at_least = list(accumulate(reversed(cases)))[::-1]
    return {level: Fraction(count, at_least[0]) for level, count in enumerate(at_least) if level}


def _cases(expression: Expression) -> Counter[int]:
    if isinstance(expression, int):
        return Counter([expression])
    if isinstance(expression, Throw):
        return _summed(expression) if expression.keep == expression.number else _kept(expression)
    apply, right = OPERATORS[expression.operator], _cases(expression.right).items()
    cases: Counter[int] = Counter()
    for one, ways in _cases(expression.left).items():
        for other, other_ways in right:
            cases[apply(one, other)] += ways * other_ways
    return cases


def _summed(dice: Throw) -> Counter[int]:
    cases = [1]
    for _ in range(dice.number):
        running = list(accumulate(cases + [0] * (dice.sides - 1)))
        cases = [upto - before for upto, before in zip(running, [0] * dice.sides + running, strict=False)]
    return Counter(dict(enumerate(cases, dice.number)))


def _kept(dice: Throw) -> Counter[int]:
    """Deal the faces out from the best down, until the kept places are full."""
    done: Counter[int] = Counter()
    dealt = Counter([(0, 0)])  # by places filled and their total
    for worse in range(dice.sides - 1, -1, -1):
        face = worse + 1 if dice.highest else dice.sides - worse
        following: Counter[tuple[int, int]] = Counter()
        for (filled, total), ways in dealt.items():
            left, places = dice.number - filled, dice.keep - filled
            filling = (worse + 1) ** left
            for showing in range(places):
                following[filled + showing, total + showing * face] += ways * comb(left, showing)
                filling -= comb(left, showing) * worse ** (left - showing)
            done[total + places * face] += ways * filling
        dealt = following
    return done


def _work(expression: Expression) -> int:
    if isinstance(expression, Operation):
        left, right = expression.left, expression.right
        return _work(left) + _work(right) + _totals(left) * _totals(right)
    if isinstance(expression, int):
        return 0
    if expression.keep == expression.number:
        return expression.number * _totals(expression)
    return expression.sides * (1 + (expression.keep - 1) * expression.keep * _totals(expression))


def _totals(expression: Expression) -> int:
    """No fewer than the different totals that it can have."""
    low, high = bounds(expression)
    if isinstance(expression, Operation):
        return min(high - low + 1, _totals(expression.left) * _totals(expression.right))
    return high - low + 1
