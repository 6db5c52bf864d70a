"""Runs shared out among the cores."""

import json
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from functools import lru_cache
from math import ceil
from typing import Any, NamedTuple, Self

from gm_assist.games import game_type
from gm_assist.games.dungeon.players import Style
from gm_assist.simulate.driver import play_runs
from gm_assist.simulate.parts import Player, part_of
from gm_assist.simulate.tally import Tally
from gm_assist.thread.game import Game

# As shares of a game's usual number of runs.
BATCH = 0.05
WORTH_A_POOL = 0.3  # starting the workers takes about as long as playing these
MOST_WORKERS = 61  # Windows allows no more


class Job(NamedTuple):
    data: Mapping[str, Any]  # a valid scenario
    runs: int
    style: Style = "careful"


def _game(data: Mapping[str, Any]) -> Game[Any]:
    return game_type(data.get("game", "dungeon"))(data)


@lru_cache(maxsize=2)
def _table(scenario: str, style: Style) -> tuple[Game[Any], Player]:
    game = _game(json.loads(scenario))
    return game, part_of(game).player(style)


def _play_batch(scenario: str, style: Style, seed: int, runs: range) -> Tally:
    return play_runs(*_table(scenario, style), seed, runs)


class Simulator:
    """A context manager, since its workers are kept from one call to the next."""

    def __init__(
        self, seed: int, workers: int | None = None, progress: Callable[[int], object] = bool
    ) -> None:
        self.seed, self._progress = seed, progress
        self._workers = min(workers or os.cpu_count() or 1, MOST_WORKERS)
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def run(self, jobs: Sequence[Job]) -> list[Tally]:
        usual = part_of(_game(jobs[0].data)).usual_runs  # the jobs are all of one game
        if not self._pool and self._workers > 1 and sum(job.runs for job in jobs) >= WORTH_A_POOL * usual:
            # Spawned, because forking a process that has threads, as the console has, is unsafe.
            context, deaf = multiprocessing.get_context("spawn"), (signal.SIGINT, signal.SIG_IGN)
            self._pool = ProcessPoolExecutor(self._workers, context, signal.signal, deaf)
        tallies = [Tally() for _ in jobs]
        for index, batch in self._batches(jobs, ceil(BATCH * usual)):
            tallies[index].add(batch)
            self._progress(batch.runs)
        return tallies

    def _batches(self, jobs: Sequence[Job], size: int) -> Iterator[tuple[int, Tally]]:
        """Only a few are in flight at a time, so that memory does not grow with the runs."""
        flying: deque[tuple[int, Future[Tally]]] = deque()
        for index, job in enumerate(jobs):
            scenario = json.dumps(job.data)
            for first in range(0, job.runs, size):
                batch = scenario, job.style, self.seed, range(first, min(job.runs, first + size))
                if not self._pool:
                    yield index, _play_batch(*batch)
                    continue
                flying.append((index, self._pool.submit(_play_batch, *batch)))
                if len(flying) > 3 * self._workers:
                    owner, future = flying.popleft()
                    yield owner, future.result()
        yield from ((owner, future.result()) for owner, future in flying)
