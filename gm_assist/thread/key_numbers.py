"""The numbers that a key can be read to hide."""

import re
import unicodedata
from typing import Literal, NamedTuple, TypeAlias

End: TypeAlias = Literal["first", "last"]

_KANJI = "〇一二三四五六七八九"
_DIGITS = re.compile(r"[0-9０-９]+|[①-⑳]|[Ⅰ-Ⅹ]")
_KANJI_NUMBER = re.compile(f"[{_KANJI[2:]}]?十[{_KANJI[1:]}]?|[{_KANJI}]{{1,2}}|百")
_WIDE = str.maketrans("0123456789", "０１２３４５６７８９")


class Number(NamedTuple):
    start: int
    text: str
    value: int


def numbers_in(key: str, end: End | None = None) -> list[Number]:
    """Every reading, or the one at the `end` that the GM named. A long number reads as either end of it."""
    found: list[Number] = []
    # Beside digits, the 一 of 一撃 is no number.
    for run in list(_DIGITS.finditer(key)) or _KANJI_NUMBER.finditer(key):
        text = run[0]
        if len(text) <= 3 and _value(text) <= 100:
            found.append(Number(run.start(), text, _value(text)))
        else:
            found.append(Number(run.start(), text[:2], _value(text[:2])))
            found.append(Number(run.end() - 2, text[-2:], _value(text[-2:])))
    return {"first": found[:1], "last": found[-1:], None: found}[end]


def other_spellings(number: Number) -> list[str]:
    """Other numbers, written in the same manner."""
    first = number.text[0]
    if first.isdecimal():
        padded = [f"{value:0{len(number.text)}}" for value in range(99, -1, -1)]
        spellings = padded + [str(value) for value in range(10)]
        if not first.isascii():
            spellings = [spelling.translate(_WIDE) for spelling in spellings]
    elif first in f"{_KANJI}十百":
        spellings = [number.text[:-1] + digit for digit in _KANJI[1:]]
    else:
        one = ord(first) - number.value + 1
        spellings = [chr(one + offset) for offset in range(10)]
    return [spelling for spelling in spellings if _value(spelling) % 100 != number.value % 100]


def _value(text: str) -> int:
    tens, ten, units = text.partition("十")
    if ten:
        return 10 * _value(tens or "一") + _value(units or "〇")
    return int("".join(str(int(unicodedata.numeric(character))) for character in text))
