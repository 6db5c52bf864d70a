"""Hashes and signatures: the chain of tags, a roll's seal and a scenario's fingerprint."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from gm_assist.thread.record import VERSION
from gm_assist.thread.record.forms import RECORD_MARK, Line
from gm_assist.thread.record.lines import Tag, fixed_lines

FIRST_LINK = "0"


def digest(purpose: str, *fields: object) -> bytes:
    """Fields are folded text, which holds no line break, so the encoding is unambiguous."""
    return sha256(
        "\n".join([f"gm-assist/{VERSION}/{purpose}", *map(str, fields)]).encode(errors="replace")
    ).digest()


def encode(data: bytes) -> str:
    return b64encode(data).decode().rstrip("=")


def _decode(text: str) -> bytes:
    data = b64decode(text + "=" * (-len(text) % 4), validate=True)
    if encode(data) != text:  # else the last character's spare bits could be changed unseen
        raise ValueError(text)
    return data


def seal(public_key: str, roll: int, terms: Iterable[Line], key: str) -> str:
    return encode(digest("seal", public_key, roll, *(line.signed for line in terms), key)[:20])


def fingerprint(scenario: Mapping[str, Any]) -> str:
    """Of the data, not of the file, so comments and line endings do not count."""
    return encode(digest("scenario", json.dumps(scenario, sort_keys=True, separators=(",", ":")))[:20])


def public_key(signer: Ed25519PrivateKey) -> str:
    return encode(signer.public_key().public_bytes_raw())


@dataclass(frozen=True, slots=True)
class Tagged:
    """A post that claims a place in the record."""

    lines: Sequence[Line]
    tag: Tag

    def _digest(self, key: str) -> bytes:
        return digest("post", key, self.tag.number, self.tag.previous, *(line.signed for line in self.lines))

    def link(self, key: str) -> str:
        """What the next post's tag calls this one."""
        return encode(self._digest(key)[:12])

    def is_signed_by(self, key: str) -> bool:
        try:
            Ed25519PublicKey.from_public_bytes(_decode(key)).verify(
                _decode(self.tag.signature), self._digest(key)
            )
        except (InvalidSignature, ValueError):
            return False
        return True


def sign(signer: Ed25519PrivateKey, number: int, previous: str, body: str) -> Tagged:
    lines = fixed_lines(body)
    signature = signer.sign(Tagged(lines, Tag(number, previous, ""))._digest(public_key(signer)))
    return Tagged(lines, Tag(number, previous, encode(signature)))


def tagged(body: str) -> Tagged | None:
    """A board may add a trailer after the tag, but no fixed line."""
    lines = fixed_lines(body) if RECORD_MARK in body else []
    return Tagged(lines[:-1], lines[-1]) if lines and isinstance(lines[-1], Tag) else None
