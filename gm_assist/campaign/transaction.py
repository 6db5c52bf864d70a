"""A campaign as it stands within one transaction of its store."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from gm_assist.boards.address import Address, pasted_address
from gm_assist.campaign.storing.models import Asked, Draft, Intent, Part, Place, Progress, Sheet, note
from gm_assist.messages import Message, UserError, message
from gm_assist.thread.moves import Ask, Edition
from gm_assist.thread.post import Post
from gm_assist.thread.posting import Wording
from gm_assist.thread.record.editions import LATEST
from gm_assist.thread.referee import Position, Referee
from gm_assist.thread.trips import trip
from gm_assist.thread.words import Words

if TYPE_CHECKING:
    from gm_assist.campaign.campaign import Campaign


@dataclass
class Transaction:
    campaign: "Campaign"
    progress: Progress
    now: float

    def __post_init__(self) -> None:
        campaign = self.campaign
        self.store, self.setup, self.keys, self.config = (
            campaign.store,
            campaign.setup,
            campaign.keys,
            campaign.config,
        )
        self.refusals: dict[int, UserError] = {}  # why the last draft left an intent out
        self.recorded = self.setup.play.record == "chain"

    @cached_property
    def sheet(self) -> Sheet:
        return self.store.load(Sheet)

    @cached_property
    def published(self) -> Position:
        """Where the game stands for its readers."""
        edition = Edition(LATEST if self.recorded else None, self.setup.rules)
        return next(self.positions(), Position(edition, self.setup.scenario))

    def positions(self) -> Iterator[Position]:
        """After each published move, newest first."""
        return (entry.position for entry in self.store.entries())

    def referee_at(self, position: Position) -> Referee:
        return Referee(self.campaign.library, self.setup.play, position)

    @property
    def referee(self) -> Referee:
        """As the game will stand once the draft is out. It is for looking at, not for moves."""
        return self.campaign.looking_at(self.draft.position or self.published)

    @property
    def draft(self) -> Draft:
        return self.progress.draft

    @property
    def thread(self) -> int:
        return len(self.progress.places) - 1

    @property
    def place(self) -> Place:
        return self.progress.places[-1]

    @property
    def address(self) -> Address:
        return pasted_address(self.place.url)

    @property
    def family(self) -> str:
        return self.progress.family or self.setup.family

    @property
    def gm_trip(self) -> str | None:
        key = self.config.gm.own_key
        return (key and trip(key, self.family)) or None

    @property
    def next_part(self) -> Part | None:
        return next((part for part in self.draft.parts if part.state != "seen"), None)

    @property
    def in_flight(self) -> bool:
        """An approved draft is frozen: any part of it may reach the board at any moment."""
        return self.next_part is not None and self.next_part.state != "draft"

    @property
    def is_frozen(self) -> bool:
        return self.in_flight or bool(self.progress.earlier and self.progress.earlier.frozen)

    @property
    def intents(self) -> list[Intent]:
        """Those that have not lapsed."""
        return [intent for intent in self.progress.intents if not intent.lapsed]

    def intend(self, intent: Intent) -> Intent:
        intent.id = self.progress.intended = 1 + max(
            [self.progress.intended, *(i.id for i in self.progress.intents)]
        )
        self.progress.intents.append(intent)
        return intent

    def set_aside(self, lines: list[str], why: str = "draft.line_changed") -> None:
        if any(map(str.strip, lines)):
            self.intend(Intent(kind="text", text="\n".join(lines), lapsed=note(message(why))))

    def asked(self, ask: Ask) -> Asked:
        return next(asked for asked in self.progress.asked if asked.ask == ask.number)

    def recent_posts(self, count: int = 100) -> list[Post]:
        return self.store.posts(self.thread, self.place.last - count)

    def wording(self) -> Wording:
        thread = self.thread + bool(self.progress.moving)
        return Wording(self.words, self.recorded, thread, self.progress.chain.spelling)

    @property
    def words(self) -> Words:
        """The usual ones, while the GM's have a fault. The draft names it, and does not go out."""
        try:
            return self.campaign.templates.words()
        except UserError:
            return self.campaign.templates.usual()

    def key_of(self, ask: Ask, asked: Asked) -> str:
        """With no record, a key only seeds the dice, and is never shown."""
        if not ask.roll:
            return ""
        if ask.seal:
            return self.keys.sealed_in(ask)
        return self.keys.key(asked.key, asked.side) if self.recorded else self.keys.key(ask.roll)

    def tell(self, said: Message) -> None:
        """A notice for the GM, below any that they have not yet acted on."""
        old, new = self.progress.notice or {}, note(said)
        self.progress.told = said.key
        if new["en"] not in old.get("en", ""):
            self.progress.notice = {
                k: "\n".join([*old.get(k, "").splitlines()[-3:], v]) for k, v in new.items()
            }
