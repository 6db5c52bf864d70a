"""The chain of keys. Each is spelt from the hash of the next, so one that is revealed gives all before it."""

from hashlib import sha256
from string import ascii_letters

from gm_assist.thread.hashing import digest

LENGTH = 65_536
_LETTERS = bytes(ord(ascii_letters[byte % 52]) for byte in range(256))


def spell_key(hashed: bytes) -> str:
    numbers = int.from_bytes(hashed[16:]) % 10_000
    return f"{numbers // 100:02}{hashed[:16].translate(_LETTERS).decode()}{numbers % 100:02}"


def key_before(public_key: str, key: str) -> str:
    """As `digest("2/chain", …)`, written out because making a chain calls it 65,536 times."""
    return spell_key(sha256(f"gm-assist/2/chain\n{public_key}\n{key}".encode()).digest())


def side_key(public_key: str, key: str) -> str:
    """For a roll that is asked while another is open. It can be revealed first, since it gives no other."""
    return spell_key(digest("2/side", public_key, key))
