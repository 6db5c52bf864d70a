"""Ed25519 over a digest, in the record's spelling."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from gm_assist.thread.hashing import decode


def is_signed(digest: bytes, signature: str, public_key: str) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(decode(public_key)).verify(decode(signature), digest)
    except (InvalidSignature, ValueError):
        return False
    return True
