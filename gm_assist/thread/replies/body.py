"""A reply's own words, without what it links to or quotes."""

import html
import re
import unicodedata
from functools import lru_cache
from itertools import islice

KANJI = "一-龥々〆"
KATAKANA = "ァ-ヺー"
HIRAGANA = "ぁ-ゖ"
LETTER = f"0-9a-z{KANJI}{HIRAGANA}ァ-ヺ"

_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_TO_HIRAGANA = {code: other for other, code in _TO_KATAKANA.items()}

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
_STROKES = r"|｜/／\\＼_＿￣´｀`'ヽヾ丶ゝ∧∨∠⌒─-╋≡彡;；‐¨ﾞ"
_DRAWN_LINE = re.compile(rf"^(?:[^{_STROKES}\n]*+[{_STROKES}]){{2}}", re.MULTILINE)
# Up to a line's last stroke, short of any hiragana but those that are drawn with.
_DRAWING = re.compile(rf"^(?:[^{HIRAGANA}\n]++|[くしつっのへこいじぅ])*+", re.MULTILINE)
_LAST_STROKE = re.compile(f".*[{_STROKES}]")
_RUN = re.compile(r"(..|^[^\n]*+\n)\1{20,}+", re.DOTALL | re.MULTILINE)  # a longer run says no more
_PLAIN = re.compile(rf"[1-9][0-9]{{0,8}}|[a-z]|[{KANJI}]|[{KANJI}]{{2,4}}|[{KATAKANA}]{{2,8}}")


def unmarked(body: str) -> str:
    """A body as it is shown, if it still holds a dat's markup."""
    text = _TAG.sub("", _BREAK.sub("\n", body)) if "<" in body or "\r" in body else body
    return _INVISIBLE.sub("", _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


@lru_cache(maxsize=1)  # each step of one reading asks for it
def spoken(body: str) -> str:
    """The body without links, URLs and quoted lines."""
    text = unmarked(body)
    points = any(mark in text for mark in ">＞≫》")  # searching costs more than all the rest
    text = _QUOTE.sub("", text) if points else text
    text = _URL.sub(" ", text) if "://" in text or "www." in text else text
    lines = (LINK.sub(" ", text) if points else text).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def normal(text: str) -> str:
    """One width, one case, one tilde and one dash. Circled and raised digits stay as they are."""
    folded = _FOLDABLE.sub(lambda part: unicodedata.normalize("NFKC", part[0]), text)
    return folded.lower().replace("〜", "~").replace("−", "-")


def katakana(text: str) -> str:
    return text.translate(_TO_KATAKANA)


def hiragana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


def is_picture(said: str) -> bool:
    """AA: three lines or more with strokes in them."""
    return len(list(islice(_DRAWN_LINE.finditer(said), 3))) == 3


@lru_cache(maxsize=1)
def words(body: str) -> str:
    """What the readers search: the spoken text in normal form. A face is ☺, and a line of AA one stroke."""
    said = spoken(_RUN.sub(lambda run: run[1] * 20, body))
    if is_picture(said):
        said = _DRAWING.sub(_undrawn, said)
    text = normal(said)
    return _FACE.sub("☺", text) if ")" in text else text


def _undrawn(line: re.Match[str]) -> str:
    drawn = _LAST_STROKE.match(line[0])
    return f"|{line[0][drawn.end() :]}" if drawn else line[0]


def is_plain(body: str) -> bool:
    """A bare number or a single word, which leaves no room for another reading."""
    return bool(_PLAIN.fullmatch(normal(spoken(body))))
