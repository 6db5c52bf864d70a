"""Numbers as Japanese writes them: in digits, kanji or kana."""

import re
import unicodedata

from gm_assist.thread.replies.body import katakana

_KANJI_DIGITS = str.maketrans("〇零一壱二弐三参四五伍六七八九拾", "001122334556789十")
_COUNTED = re.compile("(?:([1-9]?)(千))?(?:([1-9]?)(百))?(?:([1-9]?)(十))?([1-9]?)")
_SOUNDS = {
    "ひゃく": "百", "じゅう": "十", "じゅー": "十", "きゅう": "九", "きゅー": "九", "いち": "一", "に": "二",
    "さん": "三", "よん": "四", "ご": "五", "ろく": "六", "なな": "七", "しち": "七", "はち": "八",
    "ぜろ": "零",
}  # fmt: skip
_SOUNDS |= {katakana(sound): kanji for sound, kanji in _SOUNDS.items()}
_SOUND = re.compile("|".join(_SOUNDS))

KANJI_NUMBER = "[〇零一壱二弐三参四五伍六七八九十拾百千]+"
KANA_NUMBER = f"(?:{_SOUND.pattern})+"
LONGEST = 9  # characters; anything longer is no answer


def figure(written: str) -> int | None:
    """A numeral, or one ornate sign such as ②."""
    if len(written) == 1 and written.isnumeric():
        return int(unicodedata.numeric(written))
    return numeral(written) if len(written) > 1 else None


def numeral(text: str) -> int | None:
    """42, 四十二, 四二 or よんじゅうに."""
    if len(text) > 3 * LONGEST:  # a digit takes up to three kana
        return None
    spelled = _SOUND.sub(lambda sound: _SOUNDS[sound[0]], text)
    digits = spelled.translate(_KANJI_DIGITS)
    if not 0 < len(digits) <= LONGEST:
        return None
    if digits.isdecimal():
        return int(digits) if spelled == text or len(digits) == 1 else None  # さんきゅー is thanks
    if not (found := _COUNTED.fullmatch(digits)):
        return None
    places = zip(found.groups()[0:6:2], found.groups()[1:6:2], (1000, 100, 10), strict=True)
    return sum(int(count or 1) * size for count, unit, size in places if unit) + int(found[7] or 0)
