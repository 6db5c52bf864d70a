"""The exact odds of a battle, with both sides making the best of each pick and of each skill in hand.

These only advise: nothing that a replay checks depends on them.
"""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from gm_assist.games.dungeon.rules.rating import (
    SETUP,
    SIX,
    THREES,
    Matchup,
    Move,
    assess,
    chance_of,
    chance_with,
    compared,
)

# Each doubles the work. Beyond these, a skill is taken to be used unless its own figure is a penalty.
MOST_DILEMMAS = 6
_TRIPLES = list(combinations(SIX, 3))
_PLACES = {three: _TRIPLES.index(tuple(sorted(three))) for three in THREES}  # type: ignore[arg-type]


class Odds(NamedTuple):
    """By the players' pick: the chance of winning, 0–100, against the GM's best answer, and that answer."""

    chances: tuple[float, ...]
    answers: tuple[int, ...]
    by_answer: tuple[dict[int, float], ...]

    @property
    def best(self) -> int:
        return self.chances.index(max(self.chances))


@lru_cache(maxsize=4096)
def odds(matchup: Matchup) -> Odds:
    """If set-up skills are still in hand, the odds after each side has made the best of them."""
    if early := tuple([move for move in matchup.hand if move.window == SETUP]):
        return odds(matchup.playing(best_use(matchup, early), early))
    chances = _by_third(_narrowed(matchup))
    table: tuple[dict[int, float], ...] = tuple({} for _ in SIX)
    for place in range(0, len(THREES), 4):
        a, b, _ = THREES[place]
        table[a][b] = table[b][a] = sum(chances[place : place + 4]) / 4
    answers = tuple([min(row, key=row.__getitem__) for row in table])
    return Odds(tuple([row[answer] for row, answer in zip(table, answers, strict=True)]), answers, table)


def prospect(matchup: Matchup, stats: tuple[int, ...] = ()) -> float:
    """The party's chance, before the pick or once the three `stats` are known."""
    matchup = _narrowed(matchup)
    if matchup.hand and (stats or matchup.hand[0].window == SETUP):
        move = matchup.hand[:1]
        either = prospect(matchup.playing(move), stats), prospect(matchup.playing(kept=move), stats)
        return max(either) if move[0].ours else min(either)
    return chance_with(matchup, stats) if stats else max(odds(matchup).chances)


@lru_cache(maxsize=8192)
def best_use(matchup: Matchup, moves: tuple[Move, ...], stats: tuple[int, ...] = ()) -> tuple[Move, ...]:
    """Which of the next `moves` in hand their sides do best to use. One that gains nothing is kept."""
    best = []
    for move in moves:
        used, kept = matchup.playing([move]), matchup.playing(kept=[move])
        gain = (prospect(used, stats) - prospect(kept, stats)) * (1 if move.ours else -1)
        matchup = used if gain > 0 else kept
        if gain > 0:
            best.append(move)
    return tuple(best)


@lru_cache(maxsize=2048)
def _narrowed(matchup: Matchup) -> Matchup:
    """With every skill that cannot backfire already used, since holding it back is never better."""
    if not matchup.hand:
        return matchup
    comebacks = [move for move in (*matchup.moves, *matchup.hand) if move.when == "behind"]
    rising = sorted(matchup.base_rates) == list(matchup.base_rates)

    def may_backfire(move: Move) -> bool:
        if move.effect in ("floor", "reroll", "text"):
            return False
        return move.effect == "force" or move.amount < 0 or not rising or any(move < c for c in comebacks)

    dilemmas = [move for move in matchup.hand if may_backfire(move)][:MOST_DILEMMAS]
    others = [move for move in matchup.hand if move not in dilemmas]
    return matchup.playing([move for move in others if move.amount >= 0], others)


@lru_cache(maxsize=1024)
def _by_third(matchup: Matchup) -> list[float]:
    """The chance for each of THREES."""
    if move := matchup.hand[:1]:
        used, kept = _by_third(matchup.playing(move)), _by_third(matchup.playing(kept=move))
        return list(map(max if move[0].ours else min, used, kept))
    chances = [chance_of(assess.__wrapped__(matchup, triple)) for triple in _TRIPLES]
    if any(each.effect == "force" for each in matchup.moves):
        return [chances[_PLACES[compared(matchup, three)]] for three in THREES]
    return [chances[place] for place in _PLACES.values()]
