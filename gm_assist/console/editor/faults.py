"""What `check` would say of a dungeon, each with the place that it is about."""

from typing import Any

from pydantic import ValidationError

from gm_assist.console.editor.fields import entry_named
from gm_assist.console.editor.shapes import Place, value_at
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.messages import Message, UserError, message
from gm_assist.scenarios.problems import located
from gm_assist.thread.anchors import parse_anchor

Fault = tuple[Place, Message]
_FIELD = {"check.too_long": ("rules", "turn_limit"), "check.mostly_out_of_time": ("rules", "turn_limit")}


def faults(data: dict[str, Any]) -> list[Fault]:
    found: list[Fault] = []
    try:
        Scenario.of(data)
    except ValidationError as error:
        found = [_as_seen(data, *each) for each in located(error, Scenario)[0]]
    anchors = value_at(data, ("play", "anchors"))
    for key, anchor in anchors.items() if isinstance(anchors, dict) else ():
        try:
            parse_anchor(str(anchor), 0)
        except UserError as error:
            found.append((("play", "anchors", key), error.message))
    return found


def _as_seen(data: dict[str, Any], place: Place, problem: Message) -> Fault:
    if place in (("party",), ("areas",)) and not value_at(data, place):
        return place, message(f"editor.no_{place[0]}")
    if value_at(data, place) == "":
        return place, message("scenario.missing")
    return place or place_of(data, problem), problem


def place_of(data: dict[str, Any], problem: Message) -> Place:
    """Of a message about the whole dungeon, going by what it names."""
    values = problem.values
    if "table" in values:
        return (values["table"],)
    if "boss" in values:
        return entry_named(data, "enemies", values["boss"])
    if "area" in values and (area := entry_named(data, "areas", values["area"])):
        return (*area, "monsters") if values.get("effect", "").startswith("battle") else area
    if problem.key in _FIELD:
        return _FIELD[problem.key]
    name = values.get("name") or values.get("names", "").partition(" → ")[0]
    sections = [values["section"]] if "section" in values else ["events", "enemies", "npcs", "items"]
    return next(filter(None, (entry_named(data, section, name) for section in sections)), ())
