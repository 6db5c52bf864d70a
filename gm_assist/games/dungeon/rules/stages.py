"""A battle in stages, as the rulebook orders it: each side chooses in each window, seeing all so far."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from gm_assist.games.dungeon.rules import sides
from gm_assist.games.dungeon.rules.battle import Bout
from gm_assist.games.dungeon.rules.facts import Fought, Rated, Readied, Weighed
from gm_assist.games.dungeon.rules.odds import best_use, prospect
from gm_assist.games.dungeon.rules.rating import (
    CLEANUP,
    MAIN,
    SETUP,
    THREES,
    Assessment,
    Matchup,
    Move,
    assess,
    chance_with,
    compared,
    forcing,
    lineups,
)
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.sides import Battle, Order
from gm_assist.games.dungeon.rules.state import State, line_up
from gm_assist.rules.engine import Choose, Decide, Step

WINDOW_KEYS = ("setup_skill", "main_skill", "cleanup_skill")
# Each doubles the lines of play to look through. With more in hand, a skill is offered unexamined.
MOST_OTHERS = 7


class Window(NamedTuple):
    """What a side's choice of skills is about. The answer is the names of those that it uses."""

    battle: Battle
    matchup: Matchup
    moves: tuple[Move, ...]  # on offer
    stats: tuple[int, ...]  # none yet, in set-up

    @property
    def best(self) -> tuple[str, ...]:
        """A skill of text has no figure to go by, and is taken to be worth using."""
        best = best_use(self.matchup, self.moves, self.stats)
        return tuple([move.name for move in self.moves if move in best or move.effect == "text"])

    def advice(self, scenario: Scenario, state: State) -> tuple[str, ...]:
        """For careful players, who save their skills unless they are in danger or likely to lose."""
        if sides.is_dangerous(scenario, state, self.battle):
            return self.best
        unaided = self.matchup.playing(kept=[move for move in self.matchup.hand if move.ours])
        return self.best if prospect(unaided, self.stats) < 50 else ()

    @property
    def assessment(self) -> Assessment:
        """If nobody uses another skill."""
        return assess(self.matchup, compared(self.matchup, self.stats))

    def chance(self, names: tuple[str, ...]) -> float:
        """The party's, if these are used now and both sides make the best of the later windows."""
        used = [move for move in self.moves if move.name in names]
        return prospect(self.matchup.playing(used, self.moves), self.stats)


def fight_in_stages(scenario: Scenario, state: State, battle: Battle) -> Step[Fought]:
    bout = _StagedBout(scenario, state, battle)
    yield from bout.choose_lineup()
    yield from bout.window(SETUP)

    pick = yield from bout.players_pick()
    answer = yield from bout.gm_picks(pick)
    bout.stats = pick, answer, (yield from bout.third_stat(pick, answer))
    yield from bout.announce(bout.fired)
    yield from bout.weigh()
    yield from bout.window(MAIN)

    yield from bout.window(CLEANUP)
    bout.fired = bout.firing()
    yield from bout.announce(bout.fired)
    stats = compared(bout.matchup, bout.stats)
    yield Rated(assess(bout.matchup, stats))
    return (yield from bout.roll(stats))


@lru_cache(maxsize=4096)
def could_matter(matchup: Matchup, move: Move, stats: tuple[int, ...]) -> bool:
    """Whether a skill in hand betters its side's chance in any line of play that is still open."""
    others = [other for other in matchup.hand if other != move]
    unruled = [m for m in (*matchup.moves, *matchup.hand) if m.effect == "text" and m[:2] >= move[:2]]
    if stats and move.effect != "force" and move.stat not in (None, *stats, *_forcible(matchup)):
        return False
    if unruled or len(others) > MOST_OTHERS:
        return True
    bare, sign = matchup._replace(hand=()), 1 if move.ours else -1
    for size in range(len(others) + 1):
        for used in combinations(others, size):
            without, using = bare.playing(used), bare.playing((*used, move))
            for three in [stats] if stats else THREES:
                if sign * (chance_with(using, three) - chance_with(without, three)) > 0:
                    return True
    return False


def _forcible(matchup: Matchup) -> list[int | None]:
    return [move.stat for move in (*matchup.moves, *matchup.hand) if move.effect == "force"]


class _StagedBout(Bout):
    def __init__(self, scenario: Scenario, state: State, battle: Battle) -> None:
        self.stats: tuple[int, ...] = ()
        self.chosen: list[Move] = []
        self.told: list[Move] = []
        self.closed = SETUP - 1, True  # the last window and side to have had its turn
        self.weighed: tuple[object, ...] = ()
        super().__init__(scenario, state, battle)

    def muster(self) -> None:
        super().muster()
        gone = [move for move in self.matchup.hand if move[:2] <= self.closed]
        self.matchup = self.matchup.playing(self.chosen, gone)

    def choose_lineup(self) -> Step[None]:
        scenario, state = self.scenario, self.state

        def question() -> Choose:
            mains = [line_up(state, (member.name,)) for member in state.party]
            return Choose("lineup", mains, about=self.standoff)

        every = lineups([member.name for member in state.party])
        if any(sides.matchup(scenario, state, self.battle, Order(0, each)) != self.matchup for each in every):
            yield from self.line_up((yield from self.ask(question)))

    def window(self, window: int) -> Step[None]:
        for ours in (False, True):
            turn = window, ours
            chosen = yield from self.choose_skills(turn)
            self.chosen, self.closed = self.chosen + chosen, turn
            self.matchup = self.matchup.playing(chosen, [m for m in self.matchup.hand if m[:2] == turn])
            if not (due := [move for move in self.matchup.moves if move[:2] == turn]):
                continue
            firing = [move for move in self.firing() if move in due]
            yield from self.announce(firing)
            if waiting := tuple([move for move in chosen if move not in firing]):
                yield Readied(waiting)
            yield from self.rule_on(firing)
            if window == MAIN:
                yield from self.weigh()

    def choose_skills(self, turn: tuple[int, bool]) -> Step[list[Move]]:
        """Not through `ask`: after an amendment there may be nothing left to choose."""
        window, ours = turn
        while True:
            held = [move for move in self.matchup.hand if move[:2] == turn]
            if not (moves := tuple([move for move in held if could_matter(self.matchup, move, self.stats)])):
                return []
            idle = [move for move in held if move not in moves]
            about = Window(self.battle, self.matchup.playing(kept=idle), moves, self.stats)
            names = sides.limited(list(moves))
            options = list(dict.fromkeys([(), *[(name,) for name in names], names]))
            key = WINDOW_KEYS[window]
            answer = (
                yield Choose(key, options, about=about)
                if ours
                else Decide(f"foe_{key}", options, about.best, about)
            )
            if answer is not None:
                return [move for move in moves if move.name in answer]
            self.muster()

    def firing(self) -> list[Move]:
        """The skills in play that take effect, as things stand."""
        if not self.stats:
            return [move for move in self.matchup.moves if move.effect not in ("floor", "reroll", "force")]
        forced = forcing(self.matchup, *self.stats[:2])
        fired = assess(self.matchup, compared(self.matchup, self.stats)).fired
        return sorted([*fired, forced] if forced else fired)

    def announce(self, moves: list[Move]) -> Step[None]:
        if new := [move for move in moves if move not in self.told]:
            self.told += new
            yield self.used(new)

    def weigh(self) -> Step[None]:
        """Compare the stats, and again whenever a skill has changed the figures."""
        moves = tuple([move for move in self.matchup.moves if move[:2] <= self.closed])
        assessment = assess(self.matchup._replace(moves=moves), compared(self.matchup, self.stats))
        if assessment[:3] != self.weighed:
            self.weighed = assessment[:3]
            yield Weighed(assessment)

    def is_final(self, stats: tuple[int, ...]) -> bool:
        if any(move.effect == "text" and move.window > SETUP for move in self.matchup.moves):
            return False
        return not any(could_matter(self.matchup, move, stats) for move in self.matchup.hand)
