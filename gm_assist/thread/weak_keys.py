"""Where a trip fails as a commitment: it may not hide its number, or not bind the GM to it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import log2

from gm_assist.messages import Message, message
from gm_assist.thread.key_numbers import End, Number, numbers_in, other_spellings
from gm_assist.thread.trips import DES_BYTES, NO_SUCH_KIND, Hasher

# A graphics card tries this many keys in seconds, while the anchor is still open.
GUESSABLE_BITS = 32

_STOCK_WORDS = re.compile(
    "password|pass|secret|hidden|number|answer|battle|check|dice|roll|trip|test|turn|hantei|anka|qwerty|asdf|key"
    "|トリップ|イベント|ダイス|コンマ|テスト|ターン|ロール|ナンバー|キー|はんてい|ひみつ|です"
    "|判定|今回|成功|失敗|数字|数値|乱数|安価|戦闘|探索|攻略|情報|収集|秘密|正解|出目|結果|答え|隠し|値"
)
_WORD_BITS = 6
# DES drops the high bit, which is all that tells these half-width kana from digits.
_DIGIT_KANA = dict(zip("0123456789", "ｰｱｲｳｴｵｶｷｸｹ", strict=True))
_OTHER_HALF = _DIGIT_KANA | {kana: digit for digit, kana in _DIGIT_KANA.items()}


@dataclass(frozen=True, slots=True)
class Examined:
    trip: str
    hashed: bytes  # the bytes that counted
    counted: str | None  # the same as text, where that is not the key
    readings: tuple[int, ...]
    twin: str | None  # another key with the same trip and another number
    warnings: tuple[Message, ...]


def examine(key: str, hasher: Hasher, end: End | None = None) -> Examined:
    """`end` is where the number stands in the key, if that was announced beforehand."""
    trip = hasher.trip(key)
    if trip in ("", NO_SUCH_KIND):
        return Examined(trip, b"", None, (), None, (message("trips.no_trip"),))
    hashed = _hashed(key, hasher)
    counted = hashed.decode("cp932", "ignore")
    numbers = numbers_in(key, end)
    readings = tuple({number.value % 100: number.value for number in numbers}.values())
    twin = next((other for other in _twins(key, numbers, hasher, end) if hasher.trip(other) == trip), None)
    warnings = []
    if (bits := search_bits(counted)) < GUESSABLE_BITS:
        warnings.append(message("trips.guessable", counted=counted, bits=round(bits)))
    if twin is not None:
        other = next(number.value for number in numbers_in(twin, end) if number.value not in readings)
        warnings.append(message("trips.twin", counted=counted, twin=twin, number=other))
    elif not numbers and len(hashed) < len(hasher.encode(key)):
        warnings.append(message("trips.cut", counted=counted))
    if len(readings) > 1:
        warnings.append(message("trips.two_ways", readings=" / ".join(map(str, readings))))
    return Examined(trip, hashed, None if counted == key else counted, readings, twin, tuple(warnings))


def search_bits(text: str) -> float:
    """An estimate of the search that finds this text, by one who tries stock words and patterns first."""
    rest, words = _STOCK_WORDS.subn("", unicodedata.normalize("NFKC", text).lower())
    mixed_case = text not in (text.lower(), text.upper(), text.capitalize())
    bits = float(words * _WORD_BITS)
    for previous, character in zip(f"\0{rest}", rest, strict=False):
        if character.isdecimal():
            bits += log2(10)
        elif ord(character) - ord(previous) in (0, 1):  # aaaa, abcd
            bits += 1
        elif character.isascii():
            bits += log2(52 if mixed_case else 26)
        else:
            bits += log2(80 if "ぁ" <= character <= "ー" else 1000)
    return bits


def _hashed(key: str, hasher: Hasher) -> bytes:
    data = hasher.encode(key)
    des_input = hasher.des_input(data)
    # A raw key spells its bytes in hex, and all of the spelling counts.
    return des_input[0] if des_input and data.startswith(des_input[0]) else data


def _twins(key: str, numbers: list[Number], hasher: Hasher, end: End | None) -> Iterator[str]:
    """Keys that feed the hash the same bits and show a number which this key does not."""
    shown = {number.value % 100 for number in numbers}
    fingerprint = _fingerprint(key, hasher)
    for other in (*_renumbered(key, numbers), *_swapped(key)):
        if _fingerprint(other, hasher) == fingerprint:
            theirs = {number.value % 100 for number in numbers_in(other, end)}
            if theirs - shown and len(theirs) <= len(shown):
                yield other


def _renumbered(key: str, numbers: list[Number]) -> Iterator[str]:
    for number in numbers[:1] + numbers[1:][-1:]:
        before, after = key[: number.start], key[number.start + len(number.text) :]
        yield from (before + spelling + after for spelling in other_spellings(number))


def _swapped(key: str) -> Iterator[str]:
    """Only where kana turn into digits: the reverse alone would make every short key weak."""
    head, tail = key[:DES_BYTES], key[DES_BYTES:]
    ways = [(_OTHER_HALF[each], each) if each in _OTHER_HALF else (each,) for each in head]
    for other in product(*ways):
        if any(new.isdecimal() and new != old for new, old in zip(other, head, strict=True)):
            yield "".join(other) + tail


def _fingerprint(key: str, hasher: Hasher) -> object:
    """Equal for keys with one trip, and far cheaper than DES."""
    data = hasher.encode(key)
    if des_input := hasher.des_input(data):
        return bytes(byte & 0x7F for byte in des_input[0]).rstrip(b"\0"), des_input[1]
    return data
