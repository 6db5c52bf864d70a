"""An open campaign, shared by the console's threads and the poller, and safe beside other processes."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from gm_assist.campaign.config import Config
from gm_assist.campaign.desk import Desk
from gm_assist.campaign.drafting import carry_on
from gm_assist.campaign.keys import Keys
from gm_assist.campaign.models import Progress, Setup
from gm_assist.campaign.store import Store
from gm_assist.messages import UserError
from gm_assist.scenarios import build_game, with_settings

if TYPE_CHECKING:
    from gm_assist.boards.client import Client

_WIRE_WAIT = 90  # seconds; longer than any one exchange with a board


class StaleError(UserError):
    """The action was based on a state that has passed: a double click, or an old tab."""


class Campaign:
    def __init__(self, path: Path, config: Config, client: Callable[[], "Client"]) -> None:
        self.name = path.stem
        self.config = config
        self.client = client
        self.clock: Callable[[], float] = time.time
        self.store = Store(path)
        self._lock = threading.RLock()
        self._wire = FileLock(path.with_suffix(".lock"), timeout=_WIRE_WAIT)
        with self.store.transaction():
            self.setup = self.store.load(Setup)
        self.keys = Keys(bytes.fromhex(self.setup.secret))
        self.game = build_game(
            with_settings(self.setup.scenario, self.setup.settings), self.name, self.setup.rules
        )
        if self.setup.rules > self.game.latest:
            raise UserError("campaign.other_rules", name=self.name, revision=self.setup.rules)

    @contextmanager
    def desk(self) -> Iterator[Desk]:
        """One transaction: an error leaves the campaign as it was. No network inside it."""
        with self._lock, self.store.transaction():
            desk = Desk(
                self.store,
                self.setup,
                self.game,
                self.keys,
                self.config,
                self.store.load(Progress),
                self.clock(),
            )
            if desk.progress.drafted_for not in ("", self.config.gm.model_dump_json()) and not desk.in_flight:
                carry_on(desk)
            yield desk
            self.store.save(desk.progress)

    @contextmanager
    def as_of(self, revision: int) -> Iterator[Desk]:
        """A transaction for an action of the GM's, who was looking at `revision`."""
        with self.desk() as desk:
            if desk.progress.revision != revision:
                raise StaleError("campaign.stale")
            desk.progress.notice = None
            yield desk

    @contextmanager
    def wire(self) -> Iterator[None]:
        """The right to talk to the board. To its holder, a post left `sending` means that the sender died."""
        try:
            with self._wire:
                yield
        except Timeout:
            raise UserError("campaign.busy", name=self.name) from None

    def snapshot(self) -> bytes:
        with self._lock:
            return self.store.snapshot()
