"""行為判定 and 性業値判定, and their exact odds. The `roll` command imports this, so it stays light."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple, TypeAlias

from gm_assist.rules.engine import Step, roll

EASIEST, HARDEST = 5, 12
HOPELESS_FUMBLE_RATE = 6
_PAIRS = tuple(product(range(1, 7), repeat=2))

Temper: TypeAlias = Literal["激", "迷", "律"]


class Check(NamedTuple):
    """BCDice's `nR>=x[y,z,c]`, as declared: the limits on difficulty are applied here."""

    max_rolls: int
    difficulty: int
    stop_at: int | None = None
    fumble_rate: int = 1
    hissatsu: int | None = None
    stop_on_hissatsu: bool = False

    @property
    def effective_difficulty(self) -> int:
        return min(max(self.difficulty, EASIEST), HARDEST)

    @property
    def effective_fumble_rate(self) -> int:
        return max(self.fumble_rate, 1) + max(self.difficulty - HARDEST, 0)

    @property
    def auto_fail(self) -> bool:
        return self.effective_fumble_rate >= HOPELESS_FUMBLE_RATE


class CheckResult(NamedTuple):
    rolls: tuple[tuple[int, ...], ...]
    effective_difficulty: int
    effective_fumble_rate: int
    auto_fail: bool
    rolls_made: int
    raw_successes: int
    fumble: bool
    success_level: int
    hissatsu_usable: bool
    target_reached: bool


class CheckOdds(NamedTuple):
    levels: tuple[Fraction, ...]  # by 成功度, from 0, which includes the fumbles
    fumble: Fraction
    hissatsu: Fraction

    def at_least(self, level: int) -> Fraction:
        return sum(self.levels[level:], Fraction(0))


class TemperResult(NamedTuple):
    dice: tuple[int, ...]
    total: int
    result: Temper
    value_change: int


def action_check(check: Check, key: str = "check") -> Step[CheckResult]:
    """行為判定: 2D6 again and again, each total that reaches the difficulty being one 成功度."""
    difficulty, fumble_rate = check.effective_difficulty, check.effective_fumble_rate
    auto_fail = fumble_rate >= HOPELESS_FUMBLE_RATE
    rolls: list[tuple[int, ...]] = []
    successes, fumble, hissatsu = 0, False, False
    for _ in range(0 if auto_fail else check.max_rolls):
        first, second = pair = yield from roll(key, 2, 6)
        rolls.append(pair)
        successes += first + second >= difficulty
        hissatsu = hissatsu or (check.hissatsu is not None and first + second >= check.hissatsu)
        fumble = first == second <= fumble_rate
        if fumble or _stops(check, successes, hissatsu):
            break
    level = 0 if fumble else successes
    return CheckResult(
        tuple(rolls),
        difficulty,
        fumble_rate,
        auto_fail,
        len(rolls),
        successes,
        fumble,
        level,
        hissatsu and level > 0,
        level > 0 and level == check.stop_at,
    )


def _stops(check: Check, successes: int, hissatsu: bool) -> bool:
    return 0 < successes == check.stop_at or (hissatsu and check.stop_on_hissatsu)


@lru_cache(maxsize=4096)
def check_odds(check: Check) -> CheckOdds:
    """Counts the ways out of 36 ** rolls, so the work grows with the square of the rolls."""
    rolls = 0 if check.auto_fail else max(check.max_rolls, 0)
    kinds = Counter(
        (a + b >= check.effective_difficulty, check.hissatsu is not None and a + b >= check.hissatsu)
        for a, b in _PAIRS
        if not a == b <= check.effective_fumble_rate
    )
    rolling = Counter({(0, False): 1})
    ended: Counter[tuple[int, bool]] = Counter()
    for left in reversed(range(rolls)):
        before, rolling = rolling, Counter()
        for ((successes, hissatsu), ways), ((hit, marks), pairs) in product(before.items(), kinds.items()):
            after = successes + hit, hissatsu or marks
            if _stops(check, *after):
                ended[after] += ways * pairs * 36**left
            else:
                rolling[after] += ways * pairs
    ended.update(rolling)
    whole = 36**rolls
    fumbles = whole - ended.total()
    levels = [ended[level, False] + ended[level, True] for level in range(rolls + 1)]
    levels[0] += fumbles
    return CheckOdds(
        tuple(Fraction(ways, whole) for ways in levels),
        Fraction(fumbles, whole),
        Fraction(sum(ended[level, True] for level in range(1, rolls + 1)), whole),
    )


def temper_check(value: int, modifier: int = 0, key: str = "temper") -> Step[TemperResult]:
    """性業値判定. A natural 1-1 raises the value by 1 afterwards, and 6-6 lowers it."""
    dice = yield from roll(key, 2, 6)
    total = sum(dice) + modifier
    return TemperResult(dice, total, _temper(total, value), (dice == (1, 1)) - (dice == (6, 6)))


def temper_odds(value: int, modifier: int = 0) -> dict[Temper, Fraction]:
    ways = Counter(_temper(a + b + modifier, value) for a, b in _PAIRS)
    tempers: tuple[Temper, ...] = ("激", "迷", "律")
    return {temper: Fraction(ways[temper], 36) for temper in tempers}


def _temper(total: int, value: int) -> Temper:
    return "激" if total > value else "律" if total < value else "迷"
