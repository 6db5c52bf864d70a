"""Every key of a campaign, derived from its one secret, so that any backup recovers them all."""

from collections.abc import Sequence
from functools import cached_property
from string import ascii_letters

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from gm_assist.messages import UserError
from gm_assist.thread.hashing import encode
from gm_assist.thread.moves import Ask
from gm_assist.thread.record.editions import record_1
from gm_assist.thread.record.v2.keys import LENGTH, key_before, side_key, spell_key

_STRIDE = 256  # keys from one waypoint to the next
_SPARES = 100  # that record 1 had for each roll


class Keys:
    def __init__(self, secret: str, waypoints: Sequence[str] = ()) -> None:
        self._secret, self._given = bytes.fromhex(secret), list(waypoints)
        self._signer = Ed25519PrivateKey.from_private_bytes(self._derive("1/signing"))
        self._stretches: dict[int, list[str]] = {}
        self.public = encode(self._signer.public_key().public_bytes_raw())

    def _derive(self, purpose: str) -> bytes:
        return HKDF(SHA256(), 32, salt=None, info=f"gm-assist/{purpose}".encode()).derive(self._secret)

    def sign(self, digest: bytes) -> str:
        return encode(self._signer.sign(digest))

    def _down_from(self, key: str, count: int) -> list[str]:
        """In rising order, ending in `key`."""
        keys = [key]
        for _ in range(count):
            keys.append(key_before(self.public, keys[-1]))
        return keys[::-1]

    @cached_property
    def waypoints(self) -> list[str]:
        return self._given or self._down_from(spell_key(self._derive("2/last")), LENGTH)[::_STRIDE]

    def key(self, number: int, side: bool = False) -> str:
        if number >= LENGTH:
            raise UserError("campaign.keys_spent")
        stretch, place = divmod(number, _STRIDE)
        if stretch not in self._stretches:
            self._stretches[stretch] = self._down_from(self.waypoints[stretch + 1], _STRIDE)
        key = self._stretches[stretch][place]
        return side_key(self.public, key) if side else key

    def numbers(self, start: int, count: int) -> dict[str, int]:
        return {self.key(number): number for number in range(start, min(start + count, LENGTH))}

    def sealed_in(self, ask: Ask) -> str:
        """The key of an ask of record 1."""
        spares = (self._spare(ask.roll, spare) for spare in range(_SPARES))
        return next(key for key in spares if record_1.seals(ask, self.public, key))

    def _spare(self, roll: int, spare: int) -> str:
        entropy, numbers = divmod(int.from_bytes(self._derive(f"1/roll/{roll}/{spare}")), 10_000)
        letters = "".join(ascii_letters[entropy // 52**place % 52] for place in range(16))
        return f"{numbers // 100:02}{letters}{numbers % 100:02}"
