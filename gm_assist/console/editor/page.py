"""The editor's page: its parts, the one that is open, and all that there is to say about the dungeon."""

from typing import Any, NamedTuple

from gm_assist.console.editor import words
from gm_assist.console.editor.balance import figures
from gm_assist.console.editor.changes import Sheet
from gm_assist.console.editor.documents import Document, version_of
from gm_assist.console.editor.faults import Fault, faults, place_of
from gm_assist.console.editor.fields import Drawer, Field
from gm_assist.console.editor.shapes import DUNGEON, Place, shape_at, value_at
from gm_assist.console.web import t
from gm_assist.scenarios.files import CSV_KEYS

_ORDER = (
    *("party", "areas", "enemies", "success", "happenings", "skills", "items", "npcs", "events"),
    *("criticals", "endings", "rules", "play"),
)


class Link(NamedTuple):
    name: str  # of the field that it leads to
    label: str
    note: str = ""
    tone: str = ""
    current: bool = False


def _parts() -> list[str]:
    """The keys that have a part of their own. The rest are in the overview."""
    own = [
        k
        for k, shape in DUNGEON.fields.items()
        if shape.kind == "group" or shape.has_entries or shape.is_table
    ]
    return [key for key in dict.fromkeys([*_ORDER, *own]) if key in own]


def _part_of(place: Place) -> Place:
    return place[:1] if place[:1] and place[0] in _parts() else ()


class Page:
    def __init__(self, document: Document, content: bytes, data: dict[str, Any], at: str) -> None:
        self.name, self.title = document.path.stem, str(data.get("title") or document.path.stem)
        self.version, self.can_undo = version_of(content), document.can_undo(content)
        self._sheet = sheet = Sheet(data, data)
        self._faults = faults(data)
        latest = None if self._faults else document.balance
        self.balance = latest[1] if latest else None
        self.is_behind = not self._faults and not (latest and latest[0] == figures(data))
        self._warnings = [(place_of(data, w), w) for w in self.balance.warnings] if self.balance else []

        place = sheet.place(at or sheet.prefix)
        self._part = part = _part_of(place)
        shape, value = sheet.shape_at(part), value_at(data, part)
        self.heading, self.about = self._label(part), words.hint(shape) if part else ""
        self.part, self.noun = sheet.name(part), words.noun(shape)
        self.has_entries = shape.has_entries and isinstance(value, list | None)
        self.roster = part[0] if self.has_entries and part[0] in CSV_KEYS.values() else ""
        self._count = len(value or ()) if self.has_entries else 0
        self.is_full = self._count >= (shape.most or self._count + 1)
        index = place[1] if place[1:] and isinstance(place[1], int) else 0
        self._open: Place = (*part, min(index, self._count - 1)) if self._count else part
        self.at = sheet.name(self._open)
        self.form = None if self.has_entries and not self._count else self._form()

    def _form(self) -> Field:
        overview = [key for key in (*DUNGEON.fields, *self._sheet.data) if key not in (*_parts(), "game")]
        form = Drawer(self._sheet).draw(self._open, None if self._part else overview)
        for kind, found in (("faults", self._faults), ("warnings", self._warnings)):
            for place, problem in found:
                field = form if place == self._part else form.nearest(place)
                if field and place and _part_of(place) == self._part:
                    getattr(field, kind).append(words.worded(problem))
        return form

    def _label(self, place: Place) -> str:
        if not place:
            return t("editor.overview")
        value, shape = value_at(self._sheet.data, place), shape_at(DUNGEON, place)
        if isinstance(place[-1], int):
            return str(value_at(value, ("name",)) or value_at(value, ("roll",)) or place[-1] + 1)[:40]
        return words.label(shape) if shape else place[-1]

    def _tone(self, place: Place) -> str:
        def holds(found: list[Fault]) -> bool:
            return any(at and (at[: len(place)] if place else _part_of(at)) == place for at, _ in found)

        return "bad" if holds(self._faults) else "warn" if holds(self._warnings) else ""

    def _link(self, place: Place, current: bool) -> Link:
        value = value_at(self._sheet.data, place)
        count = str(len(value)) if isinstance(value, list) and self._sheet.shape_at(place).has_entries else ""
        return Link(self._sheet.name(place), self._label(place), count, self._tone(place), current)

    @property
    def parts(self) -> list[Link]:
        places: list[Place] = [(), *((key,) for key in _parts())]
        return [self._link(place, place == self._part) for place in places]

    @property
    def entries(self) -> list[Link]:
        places = [(*self._part, index) for index in range(self._count)]
        return [self._link(place, place == self._open) for place in places]

    def _listed(self, found: list[Fault]) -> list[Link]:
        def trail(place: Place) -> str:
            return " › ".join(self._label(place[: depth + 1]) for depth in range(len(place)))

        return [Link(self._sheet.name(place), trail(place), words.worded(each)) for place, each in found]

    @property
    def faults(self) -> list[Link]:
        return self._listed(self._faults)

    @property
    def warnings(self) -> list[Link]:
        return self._listed(self._warnings)
