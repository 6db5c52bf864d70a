"""What a new dungeon, entry or key starts as: something that can already be played."""

from copy import deepcopy
from itertools import count
from pathlib import Path
from typing import Any

from gm_assist.console.editor.shapes import Shape
from gm_assist.games.dungeon.rules.names import Names, plain
from gm_assist.scenarios.rewriting import rewritten
from gm_assist.scenarios.toml import parse_toml

_BLANK = Path(__file__).with_name("blank.toml")
# Names reach the thread, so they are Japanese whatever the interface's language.
_NAMES = {
    "party": "仲間", "areas": "エリア", "enemies": "敵", "skills": "スキル",
    "items": "アイテム", "npcs": "NPC", "events": "イベント",
}  # fmt: skip
_STARTS: dict[str, Any] = {
    "Character.stats": [30] * 6,
    "Enemy.stats": [35] * 6,
    "Area.length": 6,
    "sanity": -1,
    **dict.fromkeys(("next_check", "next_battle", "boost", "weaken", "rate"), 10),
    "floor": 30,
}


def blank_dungeon(title: str) -> bytes:
    content = _BLANK.read_bytes()
    return rewritten(content, parse_toml(content, _BLANK.name) | {"title": title})


def fresh(shape: Shape, scenario: dict[str, Any]) -> Any:
    if (start := _STARTS.get(f"{shape.owner}.{shape.key}", _STARTS.get(shape.key))) and shape.fits(start):
        return deepcopy(start)
    if shape.is_table:
        shared = scenario.get(shape.key) or parse_toml(_BLANK.read_bytes(), _BLANK.name).get(shape.key)
        return deepcopy(shared) if isinstance(shared, list) else [{"roll": "0-9"}]
    if shape.default:
        return deepcopy(shape.default)
    match shape.kind:
        case "group":
            return {key: fresh(each, scenario) for key, each in shape.fields.items() if each.required}
        case "list" if shape.is_fixed:
            return [0 if shape.item.kind == "number" else "" for _ in range(shape.least or 0)]
        case "list":
            return [""] if shape.item.kind == "text" else []
        case "number":
            return max(1, shape.least or 0)
        case "switch":
            return True
        case "choice" | "reference":
            return next(iter([*shape.choices, *names(scenario, shape)]), "")
        case "text" if shape.section:
            taken = Names(scenario).spellings.get(shape.section, {})
            numbered = (f"{_NAMES.get(shape.section, shape.section)}{number}" for number in count(1))
            return next(name for name in numbered if plain(name) not in taken)
    return "↓1" if shape.owner == "anchors" else ""


def names(scenario: dict[str, Any], shape: Shape) -> list[str]:
    return list(dict.fromkeys(Names(scenario).defined.get(shape.section, ())))
