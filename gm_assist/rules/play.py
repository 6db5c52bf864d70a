"""How any game is played on a thread: the `[play]` table of a scenario or of the config."""

from typing import Literal, TypeAlias

from pydantic import Field

from gm_assist.rules.written import Written

ChanceSource: TypeAlias = Literal[
    "trip", "trip_comma", "comma", "comma_reversed", "comma_doubles", "seconds", "board_dice"
]
AnchorKind: TypeAlias = Literal[
    "roll", "choice",
    "search", "event", "trap", "chance", "death_trap", "third", "battle", "pick", "payer", "defeat", "vote",
    "lineup", "setup_skill", "main_skill", "cleanup_skill",
    "turn", "bid", "romance", "loot", "keep",
    "one_off", "free_text",
]  # fmt: skip


def is_doubles(comma: int) -> bool:
    """ゾロ目: 11, 22, … 99, and 00, which counts as 100."""
    return comma % 100 % 11 == 0


class PlayRules(Written):
    record: Literal["chain", "none"] = "chain"
    """none: posts go under the GM's own name, with no key and nothing added."""
    odds: Literal["gm", "public"] = "gm"
    """Whether posts give the odds of each option and the best line-up."""
    templates: Literal["quiet", "full"] = "quiet"
    """The set of wording to start from: quiet, or with all the working shown."""
    pace: Literal["quick", "classic"] = "quick"
    """quick: one reply settles a check and its table roll. classic: each has its own trip and anchor."""
    hidden: Literal["digits", "digest"] = "digits"
    """The hidden number is the key's first two digits, or comes from the whole key's digest."""
    chance: ChanceSource = "trip"
    """Where a percentile roll comes from."""
    anchors: dict[AnchorKind, str] = Field(default_factory=dict)
    """Anchors as a GM writes them, for `roll`, for `choice` or for one question's key. The default is ↓1."""
    chatter: Literal["skip", "count"] = "skip"
    """skip: ↓3 is the third valid reply. count: it is the third post, or the first valid one below."""
    patience: int = Field(default=10, ge=0, le=1440)
    """Minutes until the GM is offered a way to end a wait. 0 waits for ever."""
    repeat_after: int = Field(default=3, ge=0, le=1440)
    """Minutes until one ID may answer the same anchor again. 0 is never."""
    winner_sits_out: bool = False
    """連取り禁止: whoever took the last anchor cannot take this one."""
    tie: Literal["first", "runoff", "dice"] = "first"
    """A tied vote goes to the option that reached its count first, to a second vote, or to the dice."""

    @property
    def needs_long_trips(self) -> bool:
        """From a 10-character trip, a reader can work out the key's first digits."""
        return self.record == "chain" and self.chance.startswith("trip") and self.hidden == "digits"
