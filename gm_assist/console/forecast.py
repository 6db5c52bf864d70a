"""The chance of clearing from here, worked out in the background so that no page waits for it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from gm_assist.campaign.view import View

RUNS = 400  # within five points, 19 times in 20


class Forecasts:
    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self._wanted: dict[str, Any] = {}  # by campaign, the game and state last asked about
        self._chances: dict[str, float] = {}

    def known(self, name: str) -> float | None:
        return self._chances.get(name)

    def request(self, seen: View) -> None:
        with self._lock:
            if self._wanted.get(seen.name) != (wanted := (seen.game, seen.step_start)):
                self._wanted[seen.name] = wanted
                self._chances.pop(seen.name, None)
                self._worker.submit(self._work_out, seen)

    def _work_out(self, seen: View) -> None:
        from gm_assist.simulate import clear_chance

        if self._wanted[seen.name][1] is seen.step_start:
            chance = clear_chance(seen.game, seen.step_start, RUNS)
            with self._lock:
                if self._wanted[seen.name][1] is seen.step_start:
                    self._chances[seen.name] = chance
