"""The trip that each family of boards shows for a key, the text after the name field's first #."""

import re
from base64 import b64encode
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from hashlib import sha1
from string import ascii_lowercase, ascii_uppercase, digits

DES_BYTES = 8
LONG_KEY_BYTES = 12
NO_SUCH_KIND = "???"

_RAW_KEY = re.compile(rb"#([0-9A-Fa-f]{16})([./0-9A-Za-z]{0,2})")
_ENTITIES = {"<": "&lt;", ">": "&gt;", '"': "&quot;"}
_HOLLOW = dict(zip("■▲▼★●◆", "□△▽☆○◇", strict=True))
_SALT = bytes(byte if 0x2E <= byte <= 0x7A else 0x2E for byte in range(256)).translate(
    bytes.maketrans(b":;<=>?@[\\]^_`", b"ABCDEFGabcdef")
)
_KANA = bytes.maketrans(f"{digits}{ascii_uppercase}{ascii_lowercase}.".encode(), bytes(range(0xA1, 0xE0)))


@dataclass(frozen=True, slots=True)
class Hasher:
    """One way in which a board turns keys into trips."""

    twelve: bool = True  # long keys are hashed whole
    raw: bool = True  # long keys that start with # or $ are special
    fifteen: bool = False
    stops_at_0x80: bool = False
    rewrites: dict[str, str] = field(default_factory=dict)
    narrows_first_sharp: bool = False
    splits_at_sharp: bool = False  # the first ＃ becomes " #", even one that straddles two characters
    strips_end: bool = False
    strict: bool = False  # Shift_JIS without Microsoft's additions
    nec_kanji: bool = False
    short_salt: bytes | None = None  # for keys under 3 bytes
    empty: str = "jPpg5.obl6"  # the empty key's trip

    def encode(self, key: str) -> bytes:
        if self.strips_end:
            key = key.rstrip(" ")
        if self.narrows_first_sharp:
            key = key.replace("＃", "#", 1)
        key = key.translate(str.maketrans(self.rewrites))
        if self.strict:
            data = key.encode("shift_jis", "replace")
        elif key.isascii():
            data = key.encode()
        else:
            data = b"".join(_cp932(character, self.nec_kanji) for character in key)
        return data.replace("＃".encode("cp932"), b" #", 1) if self.splits_at_sharp else data

    def des_input(self, data: bytes) -> tuple[bytes, bytes] | None:
        """The bytes that count and the salt, or None where the key makes no 10-character trip."""
        if self.raw and (raw := _RAW_KEY.fullmatch(data)):
            secret, salt = bytes.fromhex(raw[1].decode()), raw[2]
        elif len(data) >= LONG_KEY_BYTES and (self.twelve or self._is_special(data)):
            return None
        elif self.short_salt and len(data) < 3:
            secret, salt = data, self.short_salt
        else:
            secret, salt = data[:DES_BYTES], (data + b"H.")[1:3].translate(_SALT)
        if self.stops_at_0x80:
            secret = secret.partition(b"\x80")[0]
        return secret.partition(b"\0")[0], salt.ljust(2, b".")

    def trip(self, key: str) -> str:
        data = self.encode(key)
        if not data:
            return self.empty
        if des_input := self.des_input(data):
            return _des_trip(*des_input)
        digest = b64encode(sha1(data).digest())
        if not self._is_special(data):
            return digest[:12].replace(b"+", b".").decode()
        if not (self.fifteen and data.startswith(b"$")):
            return NO_SUCH_KIND
        shown = digest[3:18].replace(b"/", b"!").replace(b"+", b".")
        return (shown.translate(_KANA) if 0xA1 <= data[1] <= 0xDF else shown).decode("cp932")

    def _is_special(self, data: bytes) -> bool:
        return self.raw and data.startswith((b"#", b"$"))


_5CH = Hasher(stops_at_0x80=True, rewrites={"＃": "#"})
_0CH = Hasher(stops_at_0x80=True, narrows_first_sharp=True)
_VIP = Hasher(rewrites=_ENTITIES | {"'": "&#39;"})
_SHITARABA = Hasher(
    twelve=False,
    raw=False,
    rewrites=_ENTITIES | {"◆": "◇", "＃": "#", "\t": " "},
    strips_end=True,
    nec_kanji=True,
    empty="",
)

# The usual way first, then any other that a board of the family may have.
HASHERS: dict[str, tuple[Hasher, ...]] = {
    "5ch": (_5CH, replace(_5CH, stops_at_0x80=False)),
    "0ch": (_0CH, replace(_0CH, twelve=False)),
    "0ch10": (replace(_0CH, twelve=False), _0CH),
    "shitaraba": (_SHITARABA, replace(_SHITARABA, twelve=True)),
    "shitaraba12": (replace(_SHITARABA, twelve=True), _SHITARABA),
    "vip": (_VIP,),
    "open2ch": (Hasher(rewrites=_VIP.rewrites | _HOLLOW | {"\t": ""}, strict=True, empty="fnkquv7jY2"),),
    "2ch.sc": (Hasher(fifteen=True, splits_at_sharp=True, empty=""),),
    "eddist": (Hasher(raw=False, short_salt=b"H."),),
}
FAMILIES = tuple(HASHERS)


def trip(key: str, family: str = "5ch") -> str:
    """Without ◆. Empty where the board shows none."""
    return HASHERS[family][0].trip(key)


def possible_trips(key: str, family: str) -> set[str]:
    return {hasher.trip(key) for hasher in HASHERS[family]}


def _cp932(character: str, nec_kanji: bool) -> bytes:
    if not nec_kanji and not character.isascii() and character in _ibm_kanji():
        return _ibm_kanji()[character]
    return character.encode("cp932", "xmlcharrefreplace")


@cache
def _ibm_kanji() -> dict[str, bytes]:
    """cp932 has these twice. Python writes them in the NEC rows, and Windows in the IBM rows."""
    codes = (bytes((lead, trail)) for lead in (0xFA, 0xFB, 0xFC) for trail in range(0x40, 0xFD))
    cells = {code.decode("cp932", "replace"): code for code in codes}
    return {text: code for text, code in cells.items() if text.encode("cp932", "replace")[0] in (0xED, 0xEE)}


@lru_cache(maxsize=256)  # most families hash a key alike, and an audit tries them all
def _des_trip(secret: bytes, salt: bytes) -> str:
    from passlib.hash import des_crypt

    return des_crypt.using(salt=salt.decode()).hash(secret)[-10:]
