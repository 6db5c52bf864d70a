"""Names, and references to them.

They are checked against the raw data, handed over as pydantic's context, so that a wrong name is
reported together with every other fault of the file. An error's type is the key of its message.
"""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import AfterValidator, Field, ValidationInfo
from pydantic_core import PydanticCustomError

MOST_ENTRIES = 300
_MOST_SUGGESTIONS = 50
ANY = "any"
POOLS = ("good", "bad")
STATS = ("筋", "耐", "器", "知", "運", "魅/恐")
SECTIONS = ("party", "enemies", "skills", "items", "npcs", "events", "areas")
# Posts set names in brackets and list them with commas; orders and overrides use the colon.
_FORBIDDEN = "【】、:<>"
_RESERVED = (ANY, *POOLS, "なし")


def fault(key: str, /, **values: object) -> PydanticCustomError:
    return PydanticCustomError(key, key, values)


def plain(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


class Names:
    """Every name that a scenario's raw data defines, by section."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        def entries(section: str, default: object = ()) -> list[Any]:
            found = data.get(section, default)
            return list(found) if isinstance(found, list | tuple) else []

        found = {
            key: [each.get("name") for each in entries(key) if isinstance(each, dict)] for key in SECTIONS
        }
        found["stats"] = entries("stats", STATS)
        self.defined = {
            key: [name for name in names if isinstance(name, str)] for key, names in found.items()
        }
        self.spellings = {key: {plain(name): name for name in names} for key, names in self.defined.items()}
        self.counts = {key: Counter(map(plain, names)) for key, names in self.defined.items()}
        self._suggestions = 0

    def nearest(self, name: str, section: str, keywords: tuple[str, ...]) -> str | None:
        """Bounded, since comparing every wrong name with every right one is quadratic."""
        self._suggestions += 1
        if self._suggestions > _MOST_SUGGESTIONS:
            return None
        known = [*self.defined[section][:MOST_ENTRIES], *keywords]
        return next(iter(get_close_matches(name, known, 1, 0.5)), None)


def defines(section: str) -> AfterValidator:
    def check(name: str, info: ValidationInfo) -> str:
        bare = plain(name)
        unseen = any(unicodedata.category(character) in ("Cc", "Zl", "Zp") for character in name)
        if not bare or name != name.strip() or unseen or set(bare) & set(_FORBIDDEN):
            raise fault("scenario.bad_name", name=name)
        if bare in _RESERVED or bare.isdecimal():
            raise fault("scenario.reserved_name", name=name)
        if info.context and info.context.counts[section][bare] > 1:
            raise fault("scenario.twice", name=name)
        return name

    return AfterValidator(check)


def refers(section: str, *keywords: str) -> AfterValidator:
    """A name in another width or letter case is the same name."""

    def check(name: str, info: ValidationInfo) -> str:
        names: Names | None = info.context
        if not names or name in keywords:
            return name
        if same := names.spellings[section].get(plain(name)):
            return same
        if close := names.nearest(name, section, keywords):
            raise fault("scenario.unknown_name_close", name=name, section=section, close=close)
        raise fault("scenario.unknown_name", name=name, section=section)

    return AfterValidator(check)


LONGEST_NAME = 30
Name = Annotated[str, Field(max_length=LONGEST_NAME)]
AreaName = Annotated[Name, refers("areas")]
EnemyName = Annotated[Name, refers("enemies")]
SkillName = Annotated[Name, refers("skills")]
