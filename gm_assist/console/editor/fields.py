"""A form as a tree of fields, for the template to draw."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from gm_assist.console.editor import words
from gm_assist.console.editor.changes import NEW, Sheet, is_prose
from gm_assist.console.editor.shapes import DUNGEON, SHOWN_WITH, Place, Shape, value_at
from gm_assist.console.web import t
from gm_assist.games.dungeon.rules.names import STATS, Names, plain

_FIRST = ("title", "name", "roll", "text")


@dataclass(slots=True)
class Field:
    widget: str
    place: Place
    name: str
    label: str
    hint: str = ""
    value: str = ""
    placeholder: str = ""
    removable: bool = False
    choices: list[tuple[str, str]] = field(default_factory=list)
    offers: list[tuple[str, str]] = field(default_factory=list)  # what may be added: the action, its label
    children: list["Field"] = field(default_factory=list)
    link: str = ""  # to the entry that it names
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def is_control(self) -> bool:
        return self.widget not in ("group", "cells", "rows", "chips", "stray")

    def walk(self) -> Iterator["Field"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def nearest(self, place: Place) -> "Field | None":
        """The innermost field that holds a place."""
        if place[: len(self.place)] != self.place:
            return None
        return next(filter(None, (child.nearest(place) for child in self.children)), self)


class Drawer:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.names = sheet, Names(sheet.scenario)

    def draw(self, place: Place, keys: Iterable[str] | None = None) -> Field:
        """`keys` limits a table to some of its keys."""
        shape, value = self.sheet.shape_at(place), value_at(self.sheet.data, place)
        if value is not None and not shape.fits(value):
            return self._stray(place, words.label(shape))
        drawn = Field(shape.kind, place, self.sheet.name(place), words.label(shape))
        if place and isinstance(place[-1], str):
            drawn.hint, drawn.removable = words.hint(shape), shape.offered and place[-1] not in SHOWN_WITH
        value = self.sheet.usual(place) if value is None else value
        if shape.kind == "group":
            self._group(drawn, shape, value or {}, keys)
        elif shape.kind == "list":
            self._list(drawn, shape, value or [])
        else:
            self._control(drawn, shape, value)
        return drawn

    def _stray(self, place: Place, label: str) -> Field:
        """A key or a value that a file brought, and that has no place in the form."""
        value = json.dumps(value_at(self.sheet.data, place), ensure_ascii=False)
        return Field("stray", place, self.sheet.name(place), label, value=value[:300], removable=True)

    def _group(self, drawn: Field, shape: Shape, table: dict[str, Any], keys: Iterable[str] | None) -> None:
        def position(key: str) -> tuple[bool, int]:
            offered = key not in shape.fields or shape.fields[key].offered
            return offered, _FIRST.index(key) if key in _FIRST else len(_FIRST)

        for key in sorted(dict.fromkeys([*shape.fields, *table] if keys is None else keys), key=position):
            place, inner = (*drawn.place, key), shape.fields.get(key)
            if not inner:
                drawn.children.append(self._stray(place, key))
            elif not inner.offered or key in table or SHOWN_WITH.get(key, key) in table:
                drawn.children.append(self.draw(place))
            elif key not in SHOWN_WITH:
                drawn.offers.append((f"show {self.sheet.name(place)}", words.label(inner)))
        drawn.offers.sort(key=lambda offer: offer[0].endswith(".aa"))

    def _list(self, drawn: Field, shape: Shape, items: list[Any]) -> None:
        size = max(len(items), shape.least or 0) if shape.is_fixed else len(items)
        drawn.children = [self.draw((*drawn.place, index)) for index in range(size)]
        drawn.widget = "cells" if shape.is_fixed else "rows" if shape.item.kind == "group" else "chips"
        stats = [*self.names.defined["stats"], *STATS[len(self.names.defined["stats"]) :]]
        by_stat = shape.least == len(STATS) and shape.item.kind == "number"
        for index, child in enumerate(drawn.children):
            child.removable |= not shape.is_fixed or index >= (shape.least or 0)
            if shape.is_fixed:
                child.label = (
                    stats[index] if by_stat and index < len(stats) else words.choice(shape, index + 1)
                )
        if shape.is_fixed or (shape.most is not None and size >= shape.most):
            return
        if shape.item.kind == "reference":
            drawn.offers = [(f"add {drawn.name} {value}", text) for value, text in self._picks(shape.item)]
        else:
            drawn.offers = [(f"add {drawn.name}", t("editor.a_row") if shape.is_table else words.noun(shape))]

    def _control(self, drawn: Field, shape: Shape, value: object) -> None:
        drawn.value = "" if value is None else str(value)
        if shape.kind == "switch" or (shape.kind == "other" and not isinstance(value, str | None)):
            drawn.value = json.dumps(value, ensure_ascii=False)
        elif is_prose(shape):
            drawn.widget = "art" if shape.key == "aa" else "prose"
        elif shape.key == "roll":
            drawn.widget = "roll"
        elif shape.kind == "number" and shape.default and isinstance(drawn.place[-1], str):
            drawn.placeholder = str(shape.default)
        elif shape.kind == "choice":
            drawn.choices = [(str(each), words.choice(shape, each)) for each in shape.choices]
        elif shape.kind == "reference":
            drawn.value = self.names.spellings[shape.section].get(plain(drawn.value), drawn.value)
            optional = not (shape.required or shape.offered or isinstance(drawn.place[-1], int))
            drawn.choices = [("", t("editor.none"))] * optional + self._picks(shape)
            drawn.link = self._link(shape.section, drawn.value)
        if shape.kind in ("choice", "reference") and drawn.value not in dict(drawn.choices):
            drawn.choices.insert(0, (drawn.value, drawn.value or t("editor.choose")))

    def _picks(self, shape: Shape) -> list[tuple[str, str]]:
        section = DUNGEON.fields[shape.section]
        picks = [(keyword, words.choice(shape, keyword)) for keyword in shape.choices]
        picks += [(name, name) for name in dict.fromkeys(self.names.defined[shape.section])]
        if self.sheet.is_whole and section.has_entries:
            picks.append((NEW, t("editor.create", noun=words.noun(section))))
        return picks

    def _link(self, section: str, name: str) -> str:
        place = entry_named(self.sheet.data, section, name) if self.sheet.is_whole else ()
        return self.sheet.name(place) if place else ""


def entry_named(data: dict[str, Any], section: str, name: object) -> Place:
    entries = data.get(section)
    found = (
        (section, index)
        for index, entry in enumerate(entries if isinstance(entries, list) else ())
        if value_at(entry, ("name",)) == name
    )
    return next(found, ())
