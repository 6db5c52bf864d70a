"""Hashes that no record changes: the dice, and a scenario's fingerprint."""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

PROSE = ("title", "text", "aa", "premise")


def digest(purpose: str, *fields: object) -> bytes:
    """Fields are folded text, which holds no line break, so the encoding is unambiguous."""
    return sha256("\n".join([f"gm-assist/{purpose}", *map(str, fields)]).encode(errors="replace")).digest()


def encode(data: bytes) -> str:
    return b64encode(data).decode().rstrip("=")


def decode(text: str) -> bytes:
    data = b64decode(text + "=" * (-len(text) % 4), validate=True)
    if encode(data) != text:  # else the last character's spare bits could be changed unseen
        raise ValueError(text)
    return data


def fingerprint(data: Mapping[str, Any]) -> str:
    """Of the data, not of the file, so comments and line endings do not count."""
    return encode(digest("1/scenario", json.dumps(data, sort_keys=True, separators=(",", ":")))[:20])


def rules_fingerprint(scenario: Mapping[str, Any]) -> str:
    """Of what a replay depends on, so that a typo in the prose can be mended without a word."""
    return fingerprint(_without_prose(scenario))


def _without_prose(data: Any) -> Any:
    if isinstance(data, Mapping):
        return {
            key: _without_prose(value)
            for key, value in data.items()
            if not (key in PROSE and isinstance(value, str))
        }
    return [_without_prose(value) for value in data] if isinstance(data, list) else data
