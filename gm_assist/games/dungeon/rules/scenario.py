"""A dungeon, as its file describes it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from gm_assist.games.dungeon.rules.chains import Node, refuse_loops
from gm_assist.games.dungeon.rules.effects import (
    Effects,
    Entry,
    Event,
    Item,
    Npc,
    Row,
    Skill,
    Story,
    Table,
    by_roll,
)
from gm_assist.games.dungeon.rules.house import HouseRules
from gm_assist.games.dungeon.rules.names import (
    MOST_ENTRIES,
    STATS,
    EnemyName,
    Name,
    Names,
    SkillName,
    defines,
    fault,
)
from gm_assist.games.dungeon.rules.rating import BASE_RATES, Move, Part, armed_strength
from gm_assist.rules.play import PlayRules
from gm_assist.rules.written import Written

LARGEST_STAT = 9999
LONGEST_AREA = 200
Stats = Annotated[tuple[Annotated[int, Field(ge=0, le=LARGEST_STAT)], ...], Field(min_length=6, max_length=6)]


class Weapon(Written):
    name: Name = "武器"
    bonus: tuple[Annotated[int, Field(ge=-999, le=999)], ...] = Field(min_length=6, max_length=6)
    """What it adds to each of the six stats."""


class Fighter(Story):
    name: Name
    stats: Stats
    """Six figures, in the order of the scenario's `stats`."""
    weapon: Weapon | None = None
    skills: tuple[SkillName, ...] = Field(default=(), max_length=8)

    @cached_property
    def weapon_bonus(self) -> tuple[int, ...] | None:
        return self.weapon.bonus if self.weapon else None


class Character(Fighter):
    name: Annotated[Name, defines("party")]
    aliases: tuple[Annotated[Name, Field(min_length=1)], ...] = Field(default=(), max_length=8)
    """Other names that players may type."""
    sanity: int | None = Field(default=None, ge=1, le=20)
    """In place of the house rule's figure."""
    reserve: bool = False
    """Not in the party until a `join` effect."""


class Enemy(Fighter):
    name: Annotated[Name, defines("enemies")]
    subs: tuple[EnemyName, ...] = Field(default=(), max_length=2)
    """Enemies that fight beside it."""
    victory: Effects = Field(default_factory=Effects)
    """What follows when it is beaten."""


class Area(Story):
    name: Annotated[Name, defines("areas")]
    length: int = Field(ge=1, le=LONGEST_AREA)
    """The progress that clears it. An unwritten area needs none."""
    check_bonus: int = Field(default=0, ge=-100, le=100)
    """Added to every check here."""
    success: Table | None = None
    """In place of the scenario's table."""
    happenings: Table | None = None
    """In place of the scenario's table."""
    monsters: tuple[EnemyName, ...] = ()
    """Whom `battle = "any"` may bring."""
    boss: EnemyName | None = None
    cleared: Effects = Field(default_factory=Effects)
    """The fixed event, after the boss. Its effects count as happening in the next area."""
    unwritten: bool = False
    """Still to be written: on reaching it, the game waits for the GM to revise the scenario."""

    @model_validator(mode="before")
    @classmethod
    def _needs_no_length(cls, data: Any) -> Any:
        """The longest, so that progress made on the way in is all there when the area is written."""
        unwritten = isinstance(data, dict) and data.get("unwritten") is True
        return {"length": LONGEST_AREA} | data if unwritten else data


class Criticals(Written):
    """What 01 and 00 bring. Where one is left out, the GM decides."""

    check_critical: Effects | None = None
    check_fumble: Effects | None = None
    battle_critical: Effects | None = None
    battle_fumble: Effects | None = None


class Endings(Written):
    cleared: Story = Field(default_factory=Story)
    defeated: Story = Field(default_factory=Story)
    out_of_time: Story = Field(default_factory=Story)


class Group(NamedTuple):
    strength: tuple[int, ...]
    skills: list[tuple[str, ...]]  # each fighter's, the main's first


class Scenario(Story):
    game: Literal["dungeon"] = "dungeon"
    title: str = Field(min_length=1, max_length=60, pattern=r"^[^\r\n]*$")
    stats: tuple[Annotated[Name, defines("stats")], ...] = Field(default=STATS, min_length=6, max_length=6)
    """The names of the six stats."""
    base_rates: tuple[Annotated[int, Field(ge=0, le=100)], ...] = Field(
        default=BASE_RATES, min_length=9, max_length=9
    )
    """The battle table, from three losses to three wins."""
    play: PlayRules = PlayRules.model_validate({})
    rules: HouseRules = Field(default_factory=HouseRules)
    party: tuple[Character, ...] = Field(min_length=1, max_length=10)
    """The first three are the first line-up."""
    areas: tuple[Area, ...] = Field(min_length=1, max_length=50)
    success: Table | None = None
    """The table after a successful search, for areas without their own."""
    happenings: Table | None = None
    """The table after a failed search, for areas without their own."""
    enemies: tuple[Enemy, ...] = Field(default=(), max_length=MOST_ENTRIES)
    skills: tuple[Skill, ...] = Field(default=(), max_length=MOST_ENTRIES)
    items: tuple[Item, ...] = Field(default=(), max_length=MOST_ENTRIES)
    npcs: tuple[Npc, ...] = Field(default=(), max_length=MOST_ENTRIES)
    events: tuple[Event, ...] = Field(default=(), max_length=MOST_ENTRIES)
    criticals: Criticals = Field(default_factory=Criticals)
    endings: Endings = Field(default_factory=Endings)

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> Self:
        return cls.model_validate(data, context=Names(data))

    @field_validator("party")
    @classmethod
    def _someone_sets_out(cls, party: tuple[Character, ...]) -> tuple[Character, ...]:
        if all(character.reserve for character in party):
            raise fault("scenario.all_in_reserve")
        return party

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        refuse_loops(self.effects_of, self.pools)
        written = [area for area in self.areas if not area.unwritten]
        for key in ("success", "happenings"):
            if not getattr(self, key) and (bare := [a.name for a in written if not getattr(a, key)]):
                raise fault("scenario.no_table", table=key, areas=", ".join(bare))
        return self

    @cached_property
    def tables(self) -> list[tuple[tuple[Row, ...], tuple[Row, ...]]]:
        """By area, then by whether the search succeeded, then by roll."""
        return [
            (by_roll(area.happenings or self.happenings or ()), by_roll(area.success or self.success or ()))
            for area in self.areas
        ]

    @cached_property
    def character(self) -> dict[str, Character]:
        return {character.name: character for character in self.party}

    @cached_property
    def enemy(self) -> dict[str, Enemy]:
        return {enemy.name: enemy for enemy in self.enemies}

    @cached_property
    def skill(self) -> dict[str, Skill]:
        return {skill.name: skill for skill in self.skills}

    @cached_property
    def item(self) -> dict[str, Item]:
        return {item.name: item for item in self.items}

    @cached_property
    def entries(self) -> dict[str, Mapping[str, Entry]]:
        """By the effect that brings them."""
        npcs, events = {npc.name: npc for npc in self.npcs}, {event.name: event for event in self.events}
        return {"item": self.item, "npc": npcs, "event": events}

    @cached_property
    def effects_of(self) -> dict[Node, Effects]:
        """What each enemy's defeat, and each other entry, brings."""
        found: dict[Node, Effects] = {("battle", enemy.name): enemy.victory for enemy in self.enemies}
        return found | {(key, name): e for key, each in self.entries.items() for name, e in each.items()}

    @cached_property
    def pools(self) -> list[dict[str, tuple[str, ...]]]:
        """By area, what the GM is offered for each kind of "any"."""

        def offered(area: Area, entries: tuple[Entry, ...]) -> tuple[str, ...]:
            return tuple(each.name for each in entries if each.areas is None or area.name in each.areas)

        sources = {
            "npc": self.npcs,
            "item": self.items,
            "good": tuple(event for event in self.events if event.kind == "good"),
            "bad": tuple(event for event in self.events if event.kind == "bad"),
        }
        return [
            {"battle": tuple(dict.fromkeys(area.monsters))}
            | {kind: offered(area, entries) for kind, entries in sources.items()}
            for area in self.areas
        ]

    @cached_property
    def moves(self) -> dict[bool, dict[str, Move]]:
        """Each battle skill, by whether the party uses it and then by name."""

        def move(skill: Skill, ours: bool) -> Move:
            effect = skill.effects[0] if skill.effects else "text"
            stat = skill.force or skill.stat
            return Move(
                window=("setup", "main", "cleanup").index(skill.timing),
                ours=ours,
                name=skill.name,
                effect=effect,
                amount=skill.boost or skill.weaken or skill.rate or skill.floor,
                stat=self.stats.index(stat) if stat else None,
                when=skill.when,
                uses=skill.uses or 0,
            )

        fighting = [skill for skill in self.skills if skill.timing != "search"]
        return {ours: {skill.name: move(skill, ours) for skill in fighting} for ours in (False, True)}

    @cached_property
    def groups(self) -> dict[str, Group]:
        """Each enemy, together with its subs."""

        def group(foes: list[Enemy]) -> Group:
            armed = tuple((foe.stats, foe.weapon_bonus) for foe in foes)
            strength = armed_strength(armed, self.rules.weapons, self.rules.rounding)
            return Group(strength, [foe.skills for foe in foes])

        return {each.name: group([each, *(self.enemy[sub] for sub in each.subs)]) for each in self.enemies}

    @cached_property
    def search_parts(self) -> dict[str, Part]:
        return {s.name: Part("skill", s.rate, s.name) for s in self.skills if s.timing == "search"}

    @cached_property
    def party_skills(self) -> list[str]:
        """Every skill that the party may come to hold."""
        held = [each.skills for each in self.party] + [item.skills for item in self.items]
        return list(dict.fromkeys(skill for skills in held for skill in skills))

    def with_rules(self, **changes: object) -> Self:
        """Only for house rules on which nothing that is cached here depends."""
        return self.model_copy(update={"rules": self.rules.model_copy(update=changes)})

    def full_sanity(self, name: str) -> int:
        return self.character[name].sanity or self.rules.sanity
