"""Values as a person would write them in a scenario file."""

import json
import re
from collections.abc import Mapping
from typing import Any

# What cannot stand between three single quotes.
_NOT_LITERAL = re.compile(r"'''|'\Z|[\x00-\x08\x0b-\x1f\x7f]")


def spelled(value: Any) -> str:
    """After a key: AA keeps its shape, and a table has a line for each row."""
    if isinstance(value, str) and "\n" in value and not _NOT_LITERAL.search(value):
        return f"'''\n{value}'''"
    if are_tables(value):
        return "[\n" + "".join(f"  {inline(row)},\n" for row in value) + "]"
    return inline(value)


def inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {inline(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    # JSON's escapes are all TOML 1.0's too, which tomlkit's are not.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def headed(key: str, table: Mapping[str, Any], listed: bool) -> str:
    heading = f"[[{_key(key)}]]\n" if listed else f"[{_key(key)}]\n"
    return heading + "".join(f"{_key(name)} = {spelled(value)}\n" for name, value in table.items())


def are_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else inline(key)
