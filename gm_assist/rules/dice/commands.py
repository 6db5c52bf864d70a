"""Each kind of command: how many dice it counts for, how it is rolled, and its odds."""

from collections import deque
from fractions import Fraction
from math import ceil
from typing import NamedTuple, TypeAlias

from gm_assist.rules.dice import satasupe as checks
from gm_assist.rules.dice.expression import Expression, Target, Throw, evaluate, throws
from gm_assist.rules.dice.odds import Odds, chance, pool_odds
from gm_assist.rules.engine import Step, roll

KEY = "roll"

Faces: TypeAlias = tuple[int, ...]


class Total(NamedTuple):
    kind: str  # sum, d66 or calc
    throws: tuple[Faces, ...]
    total: int
    success: bool | None = None


class Pooled(NamedTuple):
    throws: tuple[Faces, ...]
    successes: int | None
    highest: int | None = None  # this and the total, of dice that add their rerolls
    total: int | None = None


class Picked(NamedTuple):
    picked: tuple[str, ...]


Outcome: TypeAlias = Total | Pooled | Picked | checks.CheckResult | checks.TemperResult


class Sum(NamedTuple):
    """`2D6+3>=7`, or without dice `C(1+2)`."""

    expression: Expression
    target: Target | None = None

    def dice(self) -> int:
        return sum(each.number for each in throws(self.expression))

    def roll(self) -> Step[Total]:
        thrown, totals = [], []
        for dice in throws(self.expression):
            thrown.append((yield from roll(KEY, dice.number, dice.sides)))
            totals.append(dice.total(thrown[-1]))
        total = evaluate(self.expression, iter(totals))
        success = self.target.met_by(total) if self.target else None
        return Total("sum" if thrown else "calc", tuple(thrown), total, success)

    def odds(self) -> Odds:
        return {"success": chance(self.expression, self.target)} if self.target else {}


class Pool(NamedTuple):
    """`3B6>=4`, or `3R6[6]>=4`, where each die that meets `again` brings another."""

    throws: tuple[Throw, ...]
    target: Target | None
    again: Target | None = None

    def dice(self) -> int:
        return _expected_dice(self.throws, self.again)

    def roll(self) -> Step[Pooled]:
        thrown: list[Faces] = []
        waiting = deque((dice.number, dice.sides) for dice in self.throws)
        while waiting:
            number, sides = waiting.popleft()
            thrown.append((yield from roll(KEY, number, sides)))
            if self.again and (more := sum(map(self.again.met_by, thrown[-1]))):
                waiting.append((more, sides))
        return Pooled(tuple(thrown), _successes([face for faces in thrown for face in faces], self.target))

    def odds(self) -> Odds:
        return pool_odds(self.throws, self.target) if self.target and not self.again else {}


class OpenEnded(NamedTuple):
    """`2U6[6]+1>=9`: each die is rolled again and added up for as long as it meets `again`."""

    throws: tuple[Throw, ...]
    target: Target | None
    again: Target
    modifier: int

    def dice(self) -> int:
        return _expected_dice(self.throws, self.again)

    def roll(self) -> Step[Pooled]:
        runs: list[Faces] = []
        for sides in (dice.sides for dice in self.throws for _ in range(dice.number)):
            run = list((yield from roll(KEY, 1, sides)))
            while self.again.met_by(run[-1]):
                run += yield from roll(KEY, 1, sides)
            runs.append(tuple(run))
        totals = [sum(run) + self.modifier for run in runs]
        total = sum(map(sum, runs)) + self.modifier
        return Pooled(tuple(runs), _successes(totals, self.target), max(totals), total)

    def odds(self) -> Odds:
        return {}


class D66(NamedTuple):
    order: str  # N as they fell, A ascending, D descending

    def dice(self) -> int:
        return 2

    def roll(self) -> Step[Total]:
        faces = yield from roll(KEY, 2, 6)
        tens, units = faces if self.order == "N" else sorted(faces, reverse=self.order == "D")
        return Total("d66", (faces,), 10 * tens + units)

    def odds(self) -> Odds:
        return {}


class Choice(NamedTuple):
    options: tuple[str, ...]
    picks: int

    def dice(self) -> int:
        return self.picks

    def roll(self) -> Step[Picked]:
        left, picked = list(self.options), []
        for _ in range(self.picks):
            (face,) = yield from roll(KEY, 1, len(left))
            picked.append(left.pop(face - 1))
        return Picked(tuple(picked))

    def odds(self) -> Odds:
        return {}


class Action(NamedTuple):
    """Satasupe's 行為判定."""

    check: checks.Check

    def dice(self) -> int:
        return 2 * self.check.max_rolls

    def roll(self) -> Step[checks.CheckResult]:
        return checks.action_check(self.check, KEY)

    def odds(self) -> Odds:
        odds = checks.check_odds(self.check)
        found: Odds = {"success": odds.at_least(1), "fumble": odds.fumble}
        if self.check.hissatsu is not None:
            found["hissatsu"] = odds.hissatsu
        return found | {level: odds.at_least(level) for level in range(2, len(odds.levels))}


class Temper(NamedTuple):
    """Satasupe's 性業値判定."""

    value: int
    modifier: int

    def dice(self) -> int:
        return 2

    def roll(self) -> Step[checks.TemperResult]:
        return checks.temper_check(self.value, self.modifier, KEY)

    def odds(self) -> Odds:
        return {str(name): odds for name, odds in checks.temper_odds(self.value, self.modifier).items()}


Command: TypeAlias = Sum | Pool | OpenEnded | D66 | Choice | Action | Temper


def _successes(values: list[int], target: Target | None) -> int | None:
    return sum(map(target.met_by, values)) if target else None


def _expected_dice(pool: tuple[Throw, ...], again: Target | None) -> int:
    """Rerolls have no fixed end, so the limit on dice applies to their average."""
    stopping = [dice.sides - (again.faces_meeting(dice.sides) if again else 0) for dice in pool]
    return ceil(
        sum(Fraction(dice.number * dice.sides, ends) for dice, ends in zip(pool, stopping, strict=True))
    )
