"""What a table's row, an event, an NPC or an item can do."""

import re
import unicodedata
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from gm_assist.games.dungeon.rules.names import ANY, POOLS, AreaName, Name, SkillName, defines, fault, refers
from gm_assist.rules.written import Written

ROWS = 10
ORDER = (
    *("progress", "clear_area", "next_roll", "next_check", "next_battle", "sanity", "calm", "join"),
    *("check", "death_trap", "battle", "npc", "item", "event"),
)
_SPAN = re.compile(r"([0-9])(?:[-~〜−]([0-9]))?")


class Story(Written):
    text: str = Field(default="", max_length=4000)
    """Narration, which the GM may rewrite before it is posted."""
    aa: str = Field(default="", max_length=20_000)
    """ASCII art, posted above the text."""


class Effects(Story):
    """Effects happen in the order in which they are listed here."""

    progress: int = Field(default=0, ge=-100, le=100)
    """Progress gained or lost."""
    clear_area: bool = False
    """Fills the area's progress."""
    next_roll: int = Field(default=0, ge=-9, le=9)
    """A curse (below 0) or a blessing on the next event roll."""
    next_check: int = Field(default=0, ge=-100, le=100)
    """Added to the rate of the next check."""
    next_battle: int = Field(default=0, ge=-100, le=100)
    """Added to the rate of the next battle."""
    sanity: int = Field(default=0, ge=-20, le=20)
    """Sanity lost (below 0) or restored."""
    who: Literal["one", "main", "all"] = "one"
    """Whose sanity. one: a loss falls at random, and a gain goes to whoever has lost the most."""
    calm: bool = False
    """Lifts 恐慌, 狂気 and 暴走."""
    join: Annotated[Name, refers("party")] | None = None
    """A character in reserve joins the party."""
    check: "Check | None" = None
    """A check, and what follows from it."""
    death_trap: bool = False
    """A check that kills on a failure."""
    battle: Annotated[Name, refers("enemies", ANY)] | None = None
    """An enemy, or `any` of the area's monsters."""
    npc: Annotated[Name, refers("npcs", ANY)] | None = None
    """An NPC, or `any`."""
    item: Annotated[Name, refers("items", ANY)] | None = None
    """An item, or `any`."""
    event: Annotated[Name, refers("events", *POOLS)] | None = None
    """An event, or any `good` or `bad` one."""

    @cached_property
    def steps(self) -> tuple[tuple[str, Any], ...]:
        return tuple((key, value) for key in ORDER if (value := getattr(self, key)))


class Check(Written):
    success: Effects = Field(default_factory=Effects)
    failure: Effects = Field(default_factory=Effects)


class Row(Effects):
    roll: int | str
    """A row, 0–9, or a run of rows such as "2-3"."""

    @field_validator("roll", mode="before")
    @classmethod
    def _is_a_span(cls, roll: object) -> object:
        if not _span(roll):
            raise fault("scenario.bad_roll", roll=str(roll))
        return roll


def _span(roll: object) -> range:
    found = _SPAN.fullmatch("".join(unicodedata.normalize("NFKC", str(roll)).split()))
    return range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)


def by_roll(table: tuple[Row, ...]) -> tuple[Row, ...]:
    return tuple(row for roll in range(ROWS) for row in table if roll in _span(row.roll))


def _whole(table: tuple[Row, ...]) -> tuple[Row, ...]:
    counts = [sum(roll in _span(row.roll) for row in table) for roll in range(ROWS)]
    gaps = ", ".join(str(roll) for roll, count in enumerate(counts) if not count)
    overlaps = ", ".join(str(roll) for roll, count in enumerate(counts) if count > 1)
    if gaps and overlaps:
        raise fault("scenario.gap_and_overlap", gaps=gaps, overlaps=overlaps)
    if gaps:
        raise fault("scenario.gap", gaps=gaps)
    if overlaps:
        raise fault("scenario.overlap", overlaps=overlaps)
    return table


Table = Annotated[tuple[Row, ...], Field(max_length=100), AfterValidator(_whole)]


class Entry(Effects):
    name: Name
    areas: tuple[AreaName, ...] | None = None
    """Where the GM is offered it. Everywhere if left out; with [], it comes only where it is named."""


class Event(Entry):
    name: Annotated[Name, defines("events")]
    kind: Literal["good", "bad", "story"] = "story"
    """A good event also lifts every state. A story event comes only where it is named."""


class Npc(Entry):
    name: Annotated[Name, defines("npcs")]


class Item(Entry):
    """Its effects happen when it is found."""

    name: Annotated[Name, defines("items")]
    skills: tuple[SkillName, ...] = ()
    """Skills that the party has while it holds the item."""


class Skill(Written):
    """A skill has one effect. One with none is text for the GM to rule on."""

    name: Annotated[Name, defines("skills")]
    text: str = Field(default="", max_length=200)
    timing: Literal["search", "setup", "main", "cleanup"] = "main"
    """search adds `rate` to every check. The others are a battle's three windows."""
    uses: int | None = Field(default=None, ge=1, le=99)
    """Without a limit, a skill fires by itself whenever it can."""
    when: Literal["always", "boss", "leading", "shaken", "behind"] = "always"
    """leading: its owner is the main. shaken: the party has a state. behind: its side is below 50%."""
    stat: Annotated[Name, refers("stats")] | None = None
    """What `boost` or `weaken` changes (all, if left out). After set-up, it must be compared to fire."""
    boost: int = Field(default=0, ge=-999, le=999)
    """Added to its own side's strength."""
    weaken: int = Field(default=0, ge=-999, le=999)
    """Taken from the other side's strength."""
    rate: int = Field(default=0, ge=-100, le=100)
    """Added to its own side's rate."""
    floor: int = Field(default=0, ge=0, le=100)
    """Its own side's rate is at least this."""
    reroll: bool = False
    """A roll that its side has lost is made again, once a battle."""
    force: Annotated[Name, refers("stats")] | None = None
    """This is the third stat, unless one side has picked it."""

    @cached_property
    def effects(self) -> list[str]:
        return [key for key in ("boost", "weaken", "rate", "floor", "reroll", "force") if getattr(self, key)]

    @model_validator(mode="after")
    def _fits_its_window(self) -> Self:
        if len(self.effects) > 1:
            raise fault("scenario.skill_effects", effects=", ".join(self.effects))
        conditional = self.uses or self.stat or self.when != "always"
        if self.timing == "search" and (self.effects != ["rate"] or conditional):
            raise fault("scenario.search_skill")
        if self.timing == "cleanup" and (self.boost or self.weaken or self.force):
            raise fault("scenario.late_skill", effect=self.effects[0])
        if self.when == "behind" and (self.timing != "cleanup" or not self.effects):
            raise fault("scenario.behind_skill")
        if self.stat and (self.force or not self.effects):
            raise fault("scenario.idle_stat")
        return self
