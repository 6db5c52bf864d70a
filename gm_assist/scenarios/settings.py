"""`--set KEY=VALUE`: a change to a scenario's data, without editing the file."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from gm_assist.messages import UserError

_PATH = re.compile(r"[^.\[\]]+(?:\.[^.\[\]]+|\[[^\[\]]+\])*")
_STEP = re.compile(r"\[([^\]]+)\]|([^.\[]+)")
_TEXT_KEYS = ("title", "name", "text", "aa")


def with_settings(data: Mapping[str, Any], settings: Mapping[str, str]) -> dict[str, Any]:
    """A path goes into a list by position or by name: `areas[0].length`, `areas[城門].length`."""
    changed = deepcopy(dict(data))
    for path, text in settings.items():
        if not _PATH.fullmatch(path.strip()):
            raise UserError("scenario.bad_path", path=path)
        *steps, last = (bracketed or dotted for bracketed, dotted in _STEP.findall(path.strip()))
        holder: Any = changed
        for step in steps:
            key = _key(holder, step, path)
            holder = holder.setdefault(key, {}) if isinstance(holder, dict) else holder[key]
        holder[_key(holder, last, path)] = text if last in _TEXT_KEYS else _value(text)
    plain: dict[str, Any] = plain_data(changed)
    return plain


def value_at(data: Any, path: str) -> object:
    """None if there is no such place."""
    try:
        for bracketed, dotted in _STEP.findall(path.strip()):
            data = data[_key(data, bracketed or dotted, path)]
    except (KeyError, UserError):
        return None
    return data


def plain_data(data: Any) -> Any:
    """As JSON can hold it: TOML's dates and infinities become text, for validation to refuse by place."""
    if isinstance(data, dict):
        return {key: plain_data(value) for key, value in data.items()}
    if isinstance(data, list):
        return [plain_data(value) for value in data]
    finite = isinstance(data, float) and data - data == 0
    return data if finite or data is None or isinstance(data, str | int) else str(data)


def _key(holder: object, step: str, path: str) -> int | str:
    if isinstance(holder, dict):
        return step
    for index, entry in enumerate(holder if isinstance(holder, list) else ()):
        if step == str(index) or (isinstance(entry, dict) and entry.get("name") == step):
            return index
    raise UserError("scenario.no_such_place", path=path, step=step)


def _value(text: str) -> object:
    """A TOML value, or else the text as it stands, so that a word needs no quotes."""
    for spelling in (text, unicodedata.normalize("NFKC", text).lower()):
        try:
            return tomllib.loads(f"value = {spelling}")["value"]
        except (ValueError, RecursionError):
            continue
    return text.strip()
