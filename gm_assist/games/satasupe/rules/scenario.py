"""A scenario file."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import Field, model_validator

from gm_assist.games.satasupe.rules.house import HouseRules
from gm_assist.games.satasupe.rules.model import Frozen, Name, Prose, blaming, fault
from gm_assist.games.satasupe.rules.notation import parse_effect, plain
from gm_assist.games.satasupe.rules.scene import CLEARED, GAME_OVER, Scene, once_each
from gm_assist.games.satasupe.rules.sheets import ADULT_AGE, Sheet
from gm_assist.games.satasupe.rules.tables import ENCOUNTERS, Table
from gm_assist.messages import UserError
from gm_assist.rules.play import PlayRules


class Scenario(Frozen):
    game: Literal["satasupe"]
    title: str = Field(min_length=1, max_length=60)
    premise: Prose = ""
    play: PlayRules = PlayRules()
    rules: HouseRules = HouseRules()
    characters: tuple[Sheet, ...] = Field(min_length=1, max_length=100)
    tables: dict[Name, Table] = Field(default_factory=dict)
    """The GM rules on a roll whose table is missing."""
    scenes: tuple[Scene, ...] = Field(default=(), max_length=100)
    """Play starts with the first."""

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        once_each([sheet.name for sheet in self.characters])
        once_each([CLEARED, GAME_OVER, *(scene.name for scene in self.scenes)])
        known = {
            "characters": {sheet.name for sheet in self.characters},
            "vehicles": {each.name for sheet in self.characters for each in sheet.vehicles if each.carried},
            "scenes": {CLEARED, GAME_OVER, *(scene.name for scene in self.scenes)},
            "tables": set(self.tables),
        }
        known |= {f"{section} effect": set(map(plain, names)) for section, names in known.items()}
        for where, section, name in self._references():
            if name and name not in known[section]:
                raise fault("satasupe.undefined", where=where, name=name, section=section.split()[0])
        return self

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        """Checked here and not on a sheet, since weapons change hands in play."""
        for sheet in self.characters:
            _check_weapons(sheet)
        adults = {sheet.name for sheet in self.characters if (sheet.age or 0) >= ADULT_AGE}
        for scene in self.scenes:
            with blaming(f"scenes.{scene.name}.cast"):
                if scene.kind == "ロマンス" and not (
                    scene.cast[0] in adults and adults & set(scene.cast[1:])
                ):
                    raise UserError("satasupe.adults_only")
        return self

    def _references(self) -> Iterator[tuple[str, str, str]]:
        effects = [(f"tables.{name}", row.effects) for name, each in self.tables.items() for row in each.rows]
        for sheet in self.characters:
            where = f"characters.{sheet.name}"
            yield where, "tables", sheet.loot
            yield from ((where, "characters", name) for name in (*sheet.captives, sheet.stance.kiss))
            effects += [(where, item.effects) for item in (*sheet.items, *sheet.talents)]
        for scene in self.scenes:
            where = f"scenes.{scene.name}"
            yield from ((where, "characters", name) for name in (*scene.cast, *scene.latecomers))
            yield from ((where, "vehicles", crew.vehicle) for crew in scene.crews)
            yield from ((where, "vehicles", name) for name in scene.admitted)
            yield where, "tables", "" if scene.encounters == ENCOUNTERS else scene.encounters
            yield from ((where, "scenes", name) for name in scene.exits)
            effects += [(where, choice.effects) for choice in scene.choices]
        sections = {"表": "tables effect", "乱入": "characters effect", "場面": "scenes effect"}
        for where, texts in effects:
            for effect in map(parse_effect, texts or ()):
                if effect.verb in sections:
                    yield where, sections[effect.verb], effect.name


def _check_weapons(sheet: Sheet) -> None:
    if doubled := sheet.doubled_weapon():
        raise fault("satasupe.same_weapon_name", who=sheet.name, name=doubled)
    carried = {weapon.name for weapon in sheet.weapons if weapon.carried}
    for name in sheet.ready or ():
        with blaming(f"characters.{sheet.name}.ready"):
            if name not in carried:
                raise UserError("satasupe.not_carried", who=sheet.name, name=name)
