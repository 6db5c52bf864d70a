"""A campaign as it stands within one transaction: the journal, and the referee at its end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, takewhile
from typing import Any

from pydantic_core import to_jsonable_python

from gm_assist.boards.address import Address, parse_address
from gm_assist.campaign.config import Config
from gm_assist.campaign.keys import Keys
from gm_assist.campaign.models import Entry, Part, Place, Progress, Setup
from gm_assist.campaign.store import Store
from gm_assist.messages import UserError
from gm_assist.thread.game import Game
from gm_assist.thread.record.forms import is_fixed
from gm_assist.thread.record.moves import Group, Move
from gm_assist.thread.referee import Position, Referee
from gm_assist.thread.telling import Telling

_RECENT = 100  # posts searched for a leaked key


@dataclass
class Desk:
    store: Store
    setup: Setup
    game: Game[Any]
    keys: Keys
    config: Config
    progress: Progress
    now: float

    @cached_property
    def drafted(self) -> list[Entry]:
        """The entries that are not yet published, oldest first."""
        return list(self.store.entries("drafted"))[::-1]

    def history(self) -> Iterator[Entry]:
        """Newest first."""
        return chain(reversed(self.drafted), self.store.entries("published"))

    def positions(self) -> Iterator[Position]:
        return (entry.position for entry in self.history())

    @cached_property
    def referee(self) -> Referee:
        return Referee(self.game, self.setup.play, next(self.positions(), None))

    def referee_before(self, entry: Entry) -> Referee:
        position = next((earlier.position for earlier in self.history() if earlier.seq < entry.seq), None)
        return Referee(self.game, self.setup.play, position)

    @property
    def thread(self) -> int:
        return len(self.progress.places) - 1

    @property
    def place(self) -> Place:
        return self.progress.places[-1]

    @property
    def address(self) -> Address:
        return parse_address(self.place.url)

    @property
    def next_part(self) -> Part | None:
        return next((part for part in self.progress.parts if part.state != "seen"), None)

    @property
    def in_flight(self) -> bool:
        """An approved draft is frozen: any part of it may reach the board at any moment."""
        return self.next_part is not None and self.next_part.state != "draft"

    def has_leaked(self, key: str, before: int | None = None) -> bool:
        """The start of a key is enough, since the hidden number leads it."""
        posts = self.store.posts(self.thread, self.place.last - _RECENT)
        return any(
            key[:8] in post.name + post.mail + post.body
            for post in posts
            if not before or post.number < before
        )

    def play(self, move: Move, kind: str | None = None) -> None:
        turn = self.game.turn(self.referee.run.state)
        self.record(move, self.referee.apply(move, self.positions()), turn, kind)

    def record(self, move: Move, telling: Telling, turn: int, kind: str | None = None) -> None:
        facts = [
            {type(fact).__name__: to_jsonable_python(fact, serialize_unknown=True)} for fact in telling.facts
        ]
        self._append(
            kind=kind or type(move).__name__.lower(),
            turn=turn,
            move=[line.signed for line in (move.lines if isinstance(move, Group) else [move])],
            lines=telling.lines,
            facts=facts,
            results=telling.results,
            position=self.referee.position,
        )

    def add_story(self, lines: Sequence[str]) -> None:
        turn = self.game.turn(self.referee.run.state)
        self._append(kind="story", turn=turn, move=[], lines=lines, position=self.referee.position)

    def _append(self, **fields: Any) -> None:
        drafted, entry = self.drafted, Entry(action=self.progress.revision, **fields)
        self.store.append(entry)
        drafted.append(entry)

    def is_out(self, entry: Entry) -> bool:
        """Whether readers have seen any of a drafted entry, as they have after a later part is refused."""
        before = (line for earlier in self.drafted if earlier.seq < entry.seq for line in earlier.lines)
        return sum(map(is_fixed, before)) < len(self.progress.shown)

    def retract(self, first: Entry) -> None:
        """Take back a drafted entry and all after it."""
        if self.is_out(first):
            raise UserError("campaign.partly_out")
        self.store.mark((entry for entry in self.drafted if entry.seq >= first.seq), "retracted")
        self.drafted = [entry for entry in self.drafted if entry.seq < first.seq]
        vars(self).pop("referee", None)

    def publish(self, count: int) -> None:
        self.store.mark(self.drafted[:count], "published")
        self.drafted = self.drafted[count:]

    def undoable(self) -> Entry | None:
        """A pause that is not out, or else the GM's last decision, override or one-off still in force."""
        if self.drafted and self.drafted[-1].kind == "paused":
            return self.drafted[-1]
        if not (number := self.referee.position.undoable):
            return None
        return list(takewhile(lambda entry: entry.position.acts >= number, self.history()))[-1]

    def withdraw_ask(self) -> None:
        if self.drafted and self.drafted[-1].kind == "ask":
            self.retract(self.drafted[-1])
