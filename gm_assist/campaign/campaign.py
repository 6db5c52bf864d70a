"""An open campaign, shared by the console's threads and the poller, and safe beside other processes."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from gm_assist.campaign.config import Config
from gm_assist.campaign.drafting.redrafting import made_for, redraft
from gm_assist.campaign.storing.keys import Keys
from gm_assist.campaign.storing.models import Progress, Setup
from gm_assist.campaign.storing.store import Store
from gm_assist.campaign.templates import Templates, pack_templates, templates_path
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError
from gm_assist.scenarios.library import Library
from gm_assist.thread.game import Game
from gm_assist.thread.referee import Position, Referee

if TYPE_CHECKING:
    from gm_assist.campaign.home import Home

_WIRE_WAIT = 90  # seconds; longer than any one exchange with a board


class StaleError(UserError):
    """The action was based on a state that has passed: a double click, or an old tab."""


class Campaign:
    def __init__(self, path: Path, home: "Home", name: str = "") -> None:
        self.name, self.home = name or path.stem, home
        self.clock: Callable[[], float] = time.time
        self.store = Store(path)
        self._lock = threading.RLock()
        self._wire = FileLock(path.with_suffix(".lock"), timeout=_WIRE_WAIT)
        try:
            with self.store.transaction():
                self.setup = self.store.load(Setup)
        except UserError:
            self.store.close()
            raise
        self.keys = Keys(self.setup.secret, self.setup.waypoints)
        self.templates = Templates(home.root, self.name, self.setup.play)
        self._forget_scenarios()

    @property
    def config(self) -> Config:
        return self.home.config

    @property
    def game(self) -> Game[Any]:
        with self.transaction() as tx:
            return tx.referee.game

    def _forget_scenarios(self) -> None:
        self.library = Library(self.setup.scenario, self.setup.settings, self.setup.play, self.name)
        self._scenarios = 0
        self._referees: list[Referee] = []

    def load_scenarios(self) -> None:
        """Those stored since, by this process or another."""
        if scenarios := self.store.scenarios(self._scenarios):
            self.library.add(scenarios)
            self._scenarios, self._referees = self._scenarios + len(scenarios), []

    def looking_at(self, position: Position) -> Referee:
        """Building a referee replays a step, and pages ask for the same two again and again."""
        for referee in self._referees:
            if referee.position == position:
                return referee
        return self.keep_to_look_at(Referee(self.library, self.setup.play, position))

    def keep_to_look_at(self, referee: Referee) -> Referee:
        """It must take no more moves."""
        self._referees = [referee, *self._referees[:2]]
        return referee

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """An error leaves the campaign as it was. No network inside it."""
        with self._lock, self.store.transaction():
            self.load_scenarios()
            tx, known = Transaction(self, self.store.load(Progress), self.clock()), self._scenarios
            try:
                if tx.draft.made_for != made_for(tx):
                    redraft(tx)
                yield tx
            except UserError:
                if self._scenarios != known:
                    self._forget_scenarios()
                raise
            self.store.save(tx.progress)

    @contextmanager
    def as_of(self, serial: int) -> Iterator[Transaction]:
        """A transaction for an action of the GM's, who was looking at the view with this serial number."""
        with self.transaction() as tx:
            if tx.progress.serial != serial:
                raise StaleError("campaign.stale")
            tx.progress.notice = None
            yield tx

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
            pack_templates(self.store, templates_path(self.home.root, self.name))
            return self.store.snapshot()
