"""What happened. Each is a snapshot, with every modifier itemised."""

from typing import NamedTuple

from gm_assist.games.dungeon.rules.effects import Story
from gm_assist.games.dungeon.rules.rating import Assessment, Move, Part
from gm_assist.games.dungeon.rules.state import Ending


class Told(NamedTuple):
    story: Story


class Checked(NamedTuple):
    key: str
    rate: int
    total: int | None  # None if it was too sure to roll
    passed: bool


class Extreme(NamedTuple):
    """A critical or a fumble takes effect."""

    critical: bool


class EventRolled(NamedTuple):
    success: bool
    roll: int
    modifiers: tuple[Part, ...]
    row: int
    forced: bool


class Progressed(NamedTuple):
    amount: int | None  # None if the area was filled
    progress: int
    length: int


class Foretold(NamedTuple):
    """A modifier for the next event roll, check or battle."""

    target: str
    amount: int


class Drawn(NamedTuple):
    """A die picked one of the party."""

    names: tuple[str, ...]
    face: int


class Swing(NamedTuple):
    name: str
    amount: int
    left: int
    condition: int


class SanityChanged(NamedTuple):
    swings: tuple[Swing, ...]


class Calmed(NamedTuple):
    names: tuple[str, ...]


class Joined(NamedTuple):
    name: str
    stats: tuple[int, ...]


class Met(NamedTuple):
    """An NPC, an item or an event: `kind` is npc, item, good, bad, story or ruling."""

    kind: str
    name: str


class NothingCame(NamedTuple):
    """Of an "any" with none to offer, or of a `trap` or `chance` whose outcome is empty."""

    kind: str


class Encountered(NamedTuple):
    enemy: str
    boss: bool


class LinedUp(NamedTuple):
    lineup: tuple[str, ...]
    strength: tuple[int, ...]


class SkillsUsed(NamedTuple):
    moves: tuple[Move, ...]  # in firing order
    left: tuple[int | None, ...]


class Readied(NamedTuple):
    """Skills that a side has chosen in their window, and that fire only if they come to be needed."""

    moves: tuple[Move, ...]


class Weighed(NamedTuple):
    """The three stats side by side, with the skills used so far."""

    assessment: Assessment


class Rated(NamedTuple):
    """The final rate."""

    assessment: Assessment


class Compared(NamedTuple):
    """Weighed and rated at once, in a battle that is not in stages."""

    assessment: Assessment


class Fought(NamedTuple):
    enemy: str
    rate: int
    total: int | None  # None if it was too sure to roll
    won: bool


class Died(NamedTuple):
    """In a death trap."""

    spared: bool = False


class Retried(NamedTuple):
    retries: int
    bonus: int


class Fled(NamedTuple):
    enemy: str


class AreaCleared(NamedTuple):
    area: str
    skills_back: bool
    retries_lost: bool


class Ended(NamedTuple):
    ending: Ending
    turn: int
