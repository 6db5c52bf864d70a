"""A battle's arithmetic: strength, and the itemised rate of three compared stats."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

Stats: TypeAlias = tuple[int, ...]
Armed: TypeAlias = tuple[Stats, Stats | None]  # a fighter's stats, and its weapon's bonus

BASE_RATES = (0, 20, 30, 40, 50, 60, 70, 80, 100)
_COLUMN = {  # by wins and losses
    (0, 3): 0, (0, 2): 1, (1, 2): 2, (0, 1): 3, (0, 0): 4,
    (1, 1): 4, (1, 0): 5, (2, 1): 6, (2, 0): 7, (3, 0): 8,
}  # fmt: skip
SETUP, MAIN, CLEANUP = range(3)
SIX = range(6)
LINEUP = 3


class Part(NamedTuple):
    """One item of a sum. `name` is the skill, area or label, where `source` has one."""

    source: str
    amount: int
    name: str = ""


class Move(NamedTuple):
    """A skill in play. Moves sort into firing order: by window, and the GM's side first."""

    window: int
    ours: bool
    name: str
    effect: str
    amount: int
    stat: int | None
    when: str
    uses: int  # 0 if there is no limit


class Matchup(NamedTuple):
    party: Stats
    foe: Stats
    moves: tuple[Move, ...] = ()
    bonuses: tuple[Part, ...] = ()
    final_bonus: int = 0
    base_rates: tuple[int, ...] = BASE_RATES
    staged: bool = False
    hand: tuple[Move, ...] = ()  # in stages: the limited skills whose window is still to come

    def playing(self, used: Sequence[Move] = (), kept: Sequence[Move] = ()) -> "Matchup":
        if not (used or kept):
            return self
        hand = tuple([move for move in self.hand if move not in used and move not in kept])
        return self._replace(moves=tuple(sorted((*self.moves, *used))), hand=hand)


class Assessment(NamedTuple):
    """Three stats compared. `parts` add up to the rate before it is clamped."""

    stats: tuple[int, ...]
    party: Stats
    foe: Stats
    parts: tuple[Part, ...]
    rate: int
    fired: tuple[Move, ...]
    rerolls: tuple[Move, ...]


def lineups(names: list[str]) -> list[tuple[str, ...]]:
    subs = min(LINEUP, len(names)) - 1
    return [(main, *rest) for main in names for rest in combinations([n for n in names if n != main], subs)]


def strength(main: Stats, subs: Sequence[Stats], round_up: bool = True) -> Stats:
    return tuple((sum(others) + round_up) // 2 + own for own, *others in zip(main, *subs, strict=True))


@lru_cache(maxsize=1024)
def armed_strength(fighters: tuple[Armed, ...], weapons: str, rounding: str) -> Stats:
    """The main first. `weapons` and `rounding` are the house rules."""

    def armed(fighter: Armed, counts: bool) -> Stats:
        stats, bonus = fighter
        return tuple(map(sum, zip(stats, bonus, strict=True))) if bonus and counts else stats

    subs = [armed(sub, weapons == "all") for sub in fighters[1:]]
    return strength(armed(fighters[0], weapons != "none"), subs, rounding == "up")


@lru_cache(maxsize=1024)
def boosted(party: Stats, foe: Stats, moves: tuple[Move, ...]) -> tuple[Stats, Stats]:
    sides = [list(foe), list(party)]
    for move in moves:
        if move.effect in ("boost", "weaken"):
            own = move.effect == "boost"
            for stat in SIX if move.stat is None else (move.stat,):
                sides[move.ours == own][stat] += move.amount if own else -move.amount
    return tuple(sides[True]), tuple(sides[False])


@lru_cache(maxsize=16_384)
def assess(matchup: Matchup, stats: tuple[int, ...]) -> Assessment:
    party, foe = boosted(matchup.party, matchup.foe, matchup.moves)
    a, b, c = stats
    ours, theirs = (party[a], party[b], party[c]), (foe[a], foe[b], foe[c])
    x, y, z = party[a] - foe[a], party[b] - foe[b], party[c] - foe[c]
    base = matchup.base_rates[_COLUMN[(x > 0) + (y > 0) + (z > 0), (x < 0) + (y < 0) + (z < 0)]]
    parts = [Part("table", base), Part("lead", x + y + z), *matchup.bonuses]
    rate = sum([part.amount for part in parts])
    fired, floors, rerolls = [], [], []
    for move in matchup.moves:
        if move.effect == "force" or not (move.stat is None or move.window == SETUP or move.stat in stats):
            continue
        own_rate = rate if move.ours else 100 - rate
        if move.when == "behind" and own_rate >= 50:
            continue
        if move.effect == "floor":
            floors.append(move)
        elif move.effect == "reroll":
            rerolls.append(move)
        elif move.effect != "rate":
            fired.append(move)
        # One that was ordered blind is not spent on a battle that is already won.
        elif matchup.staged or not (move.uses and move.window == CLEANUP and own_rate >= 100):
            fired.append(move)
            parts.append(Part("skill", move.amount if move.ours else -move.amount, move.name))
            rate += parts[-1].amount
    for move in sorted(floors, key=lambda move: move.ours):
        bound = max(rate, move.amount) if move.ours else min(rate, 100 - move.amount)
        if bound != rate:
            fired.append(move)
            parts.append(Part("skill", bound - rate, move.name))
            rate = bound
    if matchup.final_bonus:
        parts.append(Part("frenzy", matchup.final_bonus))
    rate = max(0, min(100, rate + matchup.final_bonus))
    return Assessment(stats, ours, theirs, tuple(parts), rate, tuple(fired), tuple(rerolls))


def forcing(matchup: Matchup, pick: int, answer: int) -> Move | None:
    """The skill that sets the third stat. The last to fire has its way."""
    for move in reversed(matchup.moves):
        if move.effect == "force" and move.stat not in (pick, answer):
            return move
    return None


def compared(matchup: Matchup, stats: tuple[int, ...]) -> tuple[int, ...]:
    """The two picks, and the third stat as the die gave it unless a skill sets another."""
    forced = forcing(matchup, *stats[:2])
    return (*stats[:2], forced.stat) if forced and forced.stat is not None else stats


def remaining(pick: int, answer: int) -> tuple[int, ...]:
    return tuple([stat for stat in SIX if stat != pick and stat != answer])


def win_chance(rate: float, ours: int = 0, theirs: int = 0) -> float:
    """In percent, with so many rerolls in hand on each side."""
    after_win = win_chance(rate, ours, theirs - 1) if theirs else 100
    after_loss = win_chance(rate, ours - 1, theirs) if ours else 0
    return (rate * after_win + (100 - rate) * after_loss) / 100


def chance_of(assessment: Assessment) -> float:
    if not assessment.rerolls:
        return assessment.rate
    ours = sum(move.ours for move in assessment.rerolls)
    return win_chance(assessment.rate, ours, len(assessment.rerolls) - ours)


def chance_with(matchup: Matchup, stats: tuple[int, ...]) -> float:
    """If nobody uses another skill."""
    return chance_of(assess(matchup, compared(matchup, stats)))


# Every way that the stats can fall: a pair of picks, in either order, and then each third.
THREES: list[tuple[int, ...]] = [(a, b, c) for a, b in combinations(SIX, 2) for c in remaining(a, b)]
