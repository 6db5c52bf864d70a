"""One new entry for a scenario that is being played, through the editor's own fields."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any

from flask import abort, render_template
from werkzeug.datastructures import MultiDict

from gm_assist.console.editor import words
from gm_assist.console.editor.changes import Sheet
from gm_assist.console.editor.faults import faults
from gm_assist.console.editor.fields import Drawer, Field
from gm_assist.console.editor.fresh import fresh
from gm_assist.console.editor.shapes import DUNGEON
from gm_assist.console.web import FieldError
from gm_assist.messages import message

_PREFIX = "entry"


def _sheet(scenario: Mapping[str, Any], section: str, form: "MultiDict[str, str]") -> Sheet:
    if section not in DUNGEON.fields or not DUNGEON.fields[section].has_entries:
        abort(404)
    shape, whole = DUNGEON.fields[section].item, deepcopy(dict(scenario))
    sheet = Sheet(whole, fresh(shape, whole) | {"name": ""}, shape, _PREFIX)
    for name, texts in form.lists():
        if name.startswith(f"{_PREFIX}."):
            sheet.type_in(name, texts[-1])
    return sheet


def _joined(sheet: Sheet, section: str) -> dict[str, Any]:
    return sheet.scenario | {section: [*sheet.scenario.get(section, []), sheet.data]}


def _faults(sheet: Sheet, section: str, form: Field) -> Iterator[tuple[Field, str]]:
    """The scenario had none, so a fault elsewhere, such as a loop, is the new entry's as a whole."""
    own = (section, len(sheet.scenario.get(section, [])))
    placed = [
        (place[2:] if place[:2] == own else (), each) for place, each in faults(_joined(sheet, section))
    ]
    inside = [(place, problem) for place, problem in placed if place]
    for place, problem in inside or placed:
        yield form.nearest(place) or form, words.worded(problem)


def entry_form(scenario: Mapping[str, Any], section: str, form: "MultiDict[str, str]") -> dict[str, str]:
    """The fields as `form` has them, after its action if it has one."""
    sheet = _sheet(scenario, section, form)
    focus = sheet.name(sheet.act(form["do"])) if form.get("do") else ""
    drawn = replace(Drawer(sheet).draw(()), label="")
    for field, text in _faults(sheet, section, drawn):
        if field.place != ("name",) or field.value:  # not before anything has been typed
            field.faults.append(text)
    return {"html": render_template("editor/entry.html", form=drawn), "focus": focus}


def with_entry(
    scenario: Mapping[str, Any], section: str, form: "MultiDict[str, str]"
) -> tuple[dict[str, Any], str]:
    """A copy of the scenario with the form's entry at the end of `section`, and the entry's name."""
    sheet = _sheet(scenario, section, form)
    for field, text in _faults(sheet, section, Drawer(sheet).draw(())):
        control = next((each for each in field.walk() if each.is_control and field.place), field)
        raise FieldError(control.name, message("editor.as_is", text=text))
    return _joined(sheet, section), sheet.data["name"]
