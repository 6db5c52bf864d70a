"""A reply's own words, without what it links to or quotes."""

import html
import re
import unicodedata

KANJI = "一-龥々〆"
KATAKANA = "ァ-ヺー"
HIRAGANA = "ぁ-ゖ"

_BREAK = re.compile(r"<br ?/?>|<hr ?/?>|\r\n?", re.IGNORECASE)
_TAG = re.compile(r"</?(?:a|b|i|u|s|em|strong|small|span|font|div|img)(?: [^<>]*)?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,8};")
_URL = re.compile(r"(?:h?t?tps?|sssp)://[!-~]+|www\.[a-z][!-~]+")
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060\ufe0e\ufe0f\ufeff\u20e3]")
# A lone > before words is a quotation; before a number that stands apart, a link.
_QUOTE = re.compile(
    r"^[^\S\n]*[>＞](?![>＞]*\d+(?:[-,]\d+)*(?:\s|$|乙|おつ))(?![>＞]+ ?\d|[<＜]).*", re.MULTILINE
)
LINK = re.compile(r"(?:[>＞]{2} ?|[≫》]|(?<![^\s])[>＞])(\d+)(?:(?:[-－~～〜,，]|、(?=\d{3}))\d+)*")
# NFKC would turn the signs left out into plain digits or spaces. It is quadratic in a run of accents.
_FOLDABLE = re.compile("[^²³¹⁰-₉①-⓿❶-➓㉑-㉟㊱-㊿Ⅰ-ⅿ¼-¾´]{1,200}[ﾞﾟ]?")
# Brackets around signs, with no Japanese: (・3・), (0w0), m(_ _)m. A number alone in brackets is no face.
_FACE = re.compile(
    rf"m?\((?=[^()]*(?:[^\w\s()!?.,~%/+-]|[дωε_]|\dw\d))[^()\n{KANJI}{HIRAGANA}ァ-ヺ]{{2,16}}\)[mbv]?"
)
_PLAIN = re.compile(rf"[1-9][0-9]{{0,8}}|[a-z]|[{KANJI}]|[{KANJI}]{{2,4}}|[{KATAKANA}]{{2,8}}")


def unmarked(body: str) -> str:
    """A body as it is shown, if it still holds a dat's markup."""
    text = _TAG.sub("", _BREAK.sub("\n", body))
    return _INVISIBLE.sub("", _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def spoken(body: str) -> str:
    """The body without links, URLs and quoted lines."""
    lines = LINK.sub(" ", _URL.sub(" ", _QUOTE.sub("", unmarked(body)))).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def normal(text: str) -> str:
    """One width, one case, one tilde and one dash. Circled and raised digits stay as they are."""
    folded = _FOLDABLE.sub(lambda part: unicodedata.normalize("NFKC", part[0]), text)
    return folded.lower().replace("〜", "~").replace("−", "-")


def words(body: str) -> str:
    """What the readers search: the spoken text in normal form, with faces such as (・3・) taken out."""
    return _FACE.sub("☺", normal(spoken(body)))


def is_plain(body: str) -> bool:
    """A bare number or a single word, which every revision of the reader reads alike."""
    return bool(_PLAIN.fullmatch(normal(spoken(body))))
