"""Several scenarios in one TOML file. Each comes back with exactly its data, and so with its fingerprint."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import tomli_w

from gm_assist.messages import UserError
from gm_assist.scenarios.settings import plain_data
from gm_assist.scenarios.toml import DEEPEST, parse_toml, within_limit

LARGEST_BUNDLE = 16_000_000  # bytes; some six hundred revisions of the castle
_VERSION = 1
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|#[^\n]*\n)*scenario_bundle\b")
# Reading joins these marks to their kana, unless they are spelled as escapes.
_MARKS = {0x3099: r"\u3099", 0x309A: r"\u309A"}


def write_bundle(scenarios: Sequence[Mapping[str, Any]]) -> bytes:
    text = tomli_w.dumps({"scenario_bundle": _VERSION, "scenarios": list(scenarios)})
    return within_limit(text.translate(_MARKS).encode(), "scenarios.toml", LARGEST_BUNDLE)


def is_bundle(content: bytes) -> bool:
    return bool(_OPENING.match(content[:4096]))


def read_bundle(content: bytes, name: str) -> list[dict[str, Any]]:
    parsed = plain_data(parse_toml(content, name, LARGEST_BUNDLE, DEEPEST + 2))
    found = parsed.get("scenarios")
    if parsed.get("scenario_bundle") != _VERSION or not (
        isinstance(found, list) and found and all(isinstance(each, dict) for each in found)
    ):
        raise UserError("scenario.bad_bundle", name=name)
    return found
