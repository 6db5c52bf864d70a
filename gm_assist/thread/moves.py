"""What someone did, and the working that follows, as values. A record spells them; a store keeps them.

Each class names itself in `tag`. That is what is stored, so a class may be renamed and its tag may not.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from gm_assist.rules.play import PlayRules
from gm_assist.thread.reading import Option

NO_ID = "-"


@dataclass(frozen=True, slots=True)
class Edition:
    record: int | None  # None: posts carry no record
    rules: int


@dataclass(frozen=True, slots=True)
class Begin:
    """The opening, or with `follows` the move to a later record."""

    edition: Edition
    game: str
    family: str
    play: PlayRules
    scenario: str  # its fingerprint
    settings: tuple[tuple[str, str], ...] = ()
    public_key: str = ""
    first_key: str = ""
    follows: str = ""  # what the earlier record calls its last post
    tag: Literal["begin"] = "begin"


@dataclass(frozen=True, slots=True)
class Ask:
    """A roll takes a number and a key. A number, a choice or a text is taken as it is given."""

    subject: str
    anchor: str
    kind: Literal["roll", "number", "choice", "text"]
    rates: tuple[int, ...] = ()
    options: tuple[Option, ...] = ()
    own: bool = False  # the GM's, beside the game
    bounds: tuple[int, int] = (1, 100)
    default: str = ""  # taken if the reply at the anchor is unusable
    dice: str = ""  # an expression that the reply seeds
    seal: tuple[str, ...] = ()  # in record 1: its digest, then the terms that it covers
    # The referee fills these in.
    number: int = 0  # among the campaign's asks
    roll: int = 0  # among those that commit to a key
    topic: str = ""  # the key of the game's question
    tag: Literal["ask"] = "ask"

    @property
    def name(self) -> str:
        """What its closing calls it. The game has one ask open at a time, which needs none."""
        return self.subject if self.own else ""


@dataclass(frozen=True, slots=True)
class Cite:
    """A reply, and what it was taken to mean. Record 2 gives no stamp or ID, but a mark of them."""

    number: int
    thread: int = 0
    value: str = ""
    stamp: str = ""
    id: str = ""
    link: int | None = None  # in record 1, where a link stands beside the signed number


@dataclass(frozen=True, slots=True)
class Ruling:
    """`muted` voids a reply, and with it the later unclear ones from its ID."""

    kind: Literal["read_as", "voided", "muted", "picked", "closed"]
    reply: Cite


@dataclass(frozen=True, slots=True)
class Settle:
    value: str
    taken: tuple[Cite, ...]  # of a vote or a crowd, only the last
    count: int = 1  # of the replies that counted
    tally: tuple[tuple[str, int], ...] = ()
    rulings: tuple[Ruling, ...] = ()
    key: str = ""
    mark: str = ""
    comma: int | None = None  # of the last reply, where the roll adds it
    ask: str = ""
    tag: Literal["settle"] = "settle"


@dataclass(frozen=True, slots=True)
class Cancel:
    reason: str = ""
    tied: tuple[str, ...] = ()  # the options of a run-off
    rulings: tuple[Ruling, ...] = ()
    key: str = ""
    ask: str = ""
    tag: Literal["cancel"] = "cancel"


@dataclass(frozen=True, slots=True)
class Decided:
    answer: str
    tag: Literal["decided"] = "decided"


@dataclass(frozen=True, slots=True)
class Amended:
    name: str
    value: str
    reason: str = ""
    tag: Literal["amended"] = "amended"


@dataclass(frozen=True, slots=True)
class Interrupted:
    sort: str
    subject: str
    detail: str = ""
    tag: Literal["interrupted"] = "interrupted"


@dataclass(frozen=True, slots=True)
class Revised:
    """The game goes on under another scenario."""

    scenario: str
    reason: str = ""
    tag: Literal["revised"] = "revised"


@dataclass(frozen=True, slots=True)
class Upgraded:
    """The game goes on under a later revision of its rules."""

    rules: int
    tag: Literal["upgraded"] = "upgraded"


@dataclass(frozen=True, slots=True)
class Undone:
    """Takes back the GM's last act that is still in force."""

    reason: str = ""
    tag: Literal["undone"] = "undone"


@dataclass(frozen=True, slots=True)
class Paused:
    tag: Literal["paused"] = "paused"


@dataclass(frozen=True, slots=True)
class Resumed:
    tag: Literal["resumed"] = "resumed"


@dataclass(frozen=True, slots=True)
class Host:
    trip: str | None  # the GM's own
    tag: Literal["host"] = "host"


Act: TypeAlias = Decided | Amended | Interrupted | Revised | Upgraded
Closing: TypeAlias = Settle | Cancel
Move: TypeAlias = Begin | Ask | Closing | Act | Undone | Paused | Resumed | Host


@dataclass(frozen=True, slots=True)
class Sum:
    """A percentile roll. The working is folded text in the record's own notation: `17+20=37`."""

    working: str
    sign: str = ""
    rate: int | None = None
    verdict: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    secret: int
    value: int
    rows: int
    row: int


@dataclass(frozen=True, slots=True)
class Die:
    sides: int
    face: int


@dataclass(frozen=True, slots=True)
class Reused:
    """After an undo, an earlier roll's dice start again from the top."""

    roll: int


Working: TypeAlias = Sum | Row | Die | Reused


@dataclass(frozen=True, slots=True)
class Continued:
    """Opens a new thread, and names the last post of the old one that counts."""

    last: int


@dataclass(frozen=True, slots=True)
class Stray:
    """A signed line that has no place where it stands."""

    text: str


Item: TypeAlias = Move | Working | Continued | Stray
