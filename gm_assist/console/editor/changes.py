"""What the GM does in a form, done to the data. A wrong value is kept as it was typed, to be mended."""

import json
import re
import unicodedata
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from flask import abort

from gm_assist.console.editor import rolls
from gm_assist.console.editor.fresh import fresh
from gm_assist.console.editor.shapes import DUNGEON, SHOWN_WITH, Place, Shape, references, shape_at, value_at
from gm_assist.games.dungeon.rules.names import ANY, POOLS, Names, plain
from gm_assist.messages import UserError
from gm_assist.scenarios.toml import DEEPEST, join_kana

NEW = ":new"  # in a pick-list, where no name can have a colon
_MINUS = str.maketrans(dict.fromkeys("−ー‐–—", "-"))  # an IME gives ー for the minus key
_NUMBER = re.compile(r"[+-]?(?:[0-9]{1,9}|[1-9],[0-9]{3})(?=%?$)")


@dataclass(slots=True)
class Sheet:
    """The data that a form edits: a whole dungeon, or one entry that is to join `scenario`."""

    scenario: dict[str, Any]
    data: dict[str, Any]
    shape: Shape = DUNGEON
    prefix: str = "dungeon"

    @property
    def is_whole(self) -> bool:
        return self.data is self.scenario

    def name(self, place: Place) -> str:
        return ".".join([self.prefix, *(quote(str(step), safe="").replace(".", "%2E") for step in place)])

    def place(self, name: str) -> Place:
        prefix, *steps = name.split(".")
        if prefix != self.prefix or len(steps) > 2 * DEEPEST:  # short of that, saving names the limit
            abort(400)
        place: Place = ()
        for step in steps:
            listed = (holder := shape_at(self.shape, place)) and holder.kind == "list"
            place += (int(step) if listed and re.fullmatch("[0-9]{1,6}", step) else unquote(step),)
        return place

    def shape_at(self, place: Place) -> Shape:
        return shape_at(self.shape, place) or abort(400)

    def usual(self, place: Place) -> Any:
        """What holds while the file says nothing. An item of a list that is left out has the list's."""
        if place and isinstance(place[-1], int) and value_at(self.data, place[:-1]) is None:
            return value_at(self.usual(place[:-1]), place[-1:])
        return self.shape_at(place).default

    def type_in(self, name: str, text: str) -> None:
        place = self.place(name) or abort(400)
        shape, old = self.shape_at(place), value_at(self.data, place)
        if shape.kind in ("group", "list"):  # the form says only that it is there
            self._open(place)
            return
        value = self._new_entry(shape.section) if shape.kind == "reference" and text == NEW else None
        value = value or _read(shape, text)
        if (
            old is None
            and (isinstance(place[-1], int) or place[-1] in SHOWN_WITH)
            and value == self.usual(place)
        ):
            return
        if shape.kind == "text" and shape.section and self.is_whole:
            self._rename(shape.section, value_at(self._holder(place), place[-1:]), value)
        elif isinstance(place[-1], str) and not shape.offered and not shape.required:
            if value == "":
                self._remove(place)
                return
            if old is None and value == (shape.default or False):
                return
        self._put(place, value)

    def act(self, action: str) -> Place:
        """`VERB FIELD`, then any value. Gives the place of what was added or moved."""
        verb, name, text = (*action.split(" ", 2), "", "")[:3]
        place = self.place(name) or abort(400)
        if verb == "remove":
            self._remove(place)
            return place
        if verb == "show":
            self._put(place, fresh(self.shape_at(place), self.scenario))
            return place
        if verb == "add":
            return self._add(place, text)
        items, index = value_at(self.data, place[:-1]), place[-1]
        if not (isinstance(items, list) and isinstance(index, int) and index < len(items)):
            abort(400)
        if verb == "copy" and isinstance(items[index], dict) and self.shape_at(place[:-1]).has_entries:
            other = fresh(self.shape_at((*place, "name")), self.scenario)
            items.insert(index + 1, deepcopy(items[index]) | {"name": other})
            return (*place[:-1], index + 1)
        to = min(len(items) - 1, max(0, index + ({"earlier": -1, "later": 1}.get(verb) or abort(400))))
        items.insert(to, items.pop(index))
        return (*place[:-1], to)

    def _add(self, place: Place, text: str) -> Place:
        shape = self.shape_at(place)
        items = self._open(place) if shape.kind == "list" else abort(400)
        if shape.is_table:
            return (*place, rolls.add_row(items))
        if shape.item.kind == "reference":
            items.append(self._new_entry(shape.item.section) if text == NEW else text)
        else:
            items.append(fresh(shape.item, self.scenario))
        return (*place, len(items) - 1)

    def _new_entry(self, section: str) -> str:
        if not (self.is_whole and DUNGEON.fields[section].has_entries):
            abort(400)
        return str(value_at(self.data, self._add((section,), ""))["name"])

    def _holder(self, place: Place) -> Any:
        return self._open(place[:-1]) if place[:-1] else self.data

    def _open(self, place: Place) -> Any:
        """The table or list at a place, made if it is not there."""
        shape = self.shape_at(place)
        if shape.kind not in ("group", "list"):
            abort(400)
        if not shape.fits(value_at(self.data, place)):
            self._put(place, {} if shape.kind == "group" else deepcopy(shape.default or []))
        return value_at(self.data, place)

    def _put(self, place: Place, value: object) -> None:
        holder, step = self._holder(place), place[-1]
        if isinstance(step, int):
            shape = self.shape_at(place[:-1])
            if step > max(len(holder), (shape.least or 0) - 1):
                abort(400)
            holder += [""] * (step + 1 - len(holder))
        holder[step] = value

    def _remove(self, place: Place) -> None:
        holder, old = value_at(self.data, place[:-1]), value_at(self.data, place)
        if old is None:
            return
        del holder[place[-1]]
        shape = self.shape_at(place[:-1])
        if shape.is_table:
            rolls.hand_on(old, holder)
        if place[-1] == "sanity":
            holder.pop("who", None)
        # An empty list or table that is always in the form means the same as none.
        if not holder and place[:-1] and isinstance(place[-2], str) and not shape.offered:
            self._remove(place[:-1])

    def _rename(self, section: str, old: object, new: str) -> None:
        """Refused where references would be lost or mixed up, as a name half typed could make them."""
        counts, before = Names(self.data).counts[section], plain(old) if isinstance(old, str) else None
        if not plain(new):
            raise UserError("scenario.missing")
        if plain(new) in (ANY, *POOLS):
            raise UserError("scenario.reserved_name", name=new)
        if plain(new) != before and counts[plain(new)]:
            raise UserError("scenario.twice", name=new)
        if before and counts[before] == 1 and before not in (ANY, *POOLS):
            for holder, key in references(DUNGEON, self.data, section):
                if plain(holder[key]) == before:
                    holder[key] = new


def _read(shape: Shape, text: str) -> Any:
    text = join_kana(text.replace("\r\n", "\n"))
    narrow = unicodedata.normalize("NFKC", text).translate(_MINUS).strip()
    if shape.kind == "number" or shape.key == "roll":
        found = _NUMBER.match(narrow)
        return int(found[0].replace(",", "")) if found else narrow if shape.key == "roll" else text.strip()
    if shape.kind == "switch":
        return text == "true"
    if shape.kind == "choice":
        return next((each for each in shape.choices if str(each) == text), text)
    if shape.kind == "other":
        with suppress(ValueError, RecursionError):
            return text if "null" in text else json.loads(text, parse_constant=str)
    return text if is_prose(shape) else text.strip()


def is_prose(shape: Shape) -> bool:
    """Its spaces and line breaks matter."""
    return shape.kind == "text" and (shape.most or 0) >= 200
