"""Every key of a campaign, derived from its one secret, so that any backup recovers them all."""

from collections.abc import Iterator
from string import ascii_letters

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from gm_assist.thread.record.lines import Seal
from gm_assist.thread.record.moves import Ask
from gm_assist.thread.record.signing import public_key, seal

_SPARES = 100  # for one roll, in case a key leaks before its ask is out


class Keys:
    def __init__(self, secret: bytes) -> None:
        self._secret = secret
        self.signer = Ed25519PrivateKey.from_private_bytes(self._derive("signing"))
        self.public = public_key(self.signer)

    def _derive(self, purpose: str) -> bytes:
        return HKDF(SHA256(), 32, salt=None, info=f"gm-assist/1/{purpose}".encode()).derive(self._secret)

    def for_roll(self, roll: int) -> Iterator[str]:
        for spare in range(_SPARES):
            # 256 bits go into a key of 105, so the remainders' bias is beyond measuring.
            entropy, numbers = divmod(int.from_bytes(self._derive(f"roll/{roll}/{spare}")), 10_000)
            letters = "".join(ascii_letters[entropy // 52**place % 52] for place in range(16))
            yield f"{numbers // 100:02}{letters}{numbers % 100:02}"

    def for_ask(self, ask: Ask) -> str | None:
        """The key that an ask is sealed with. No key is ever stored."""
        if (sealed := ask.one(Seal)) is None:
            return None
        return next(
            key
            for key in self.for_roll(sealed.roll)
            if seal(self.public, sealed.roll, ask.terms, key) == sealed.digest
        )
