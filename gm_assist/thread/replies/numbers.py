"""A reply to "give me a number"."""

import re
from collections.abc import Iterator

from gm_assist.messages import message
from gm_assist.thread.reading import Reading
from gm_assist.thread.replies.body import HIRAGANA, KANJI, LETTER, words
from gm_assist.thread.replies.frames import OFFER
from gm_assist.thread.replies.numerals import KANA_NUMBER, KANJI_NUMBER, figure, numeral
from gm_assist.thread.replies.stance import REACH, Stance, is_glued, stance
from gm_assist.thread.replies.verdict import Mention, Span, ambiguous, by_link, thinned, verdict

_ORNATE = "²³¹⁰⁴-⁹①-⒛⓪-⓿❶-➓㉑-㉟㊱-㊿ⅰ-ⅻ"
_FIGURE = f"[0-9{_ORNATE}]+"
_NUMBER = re.compile(rf"{_FIGURE}(?:(?:[.,:/~ー-]|から){_FIGURE})*|{KANJI_NUMBER}|{KANA_NUMBER}")
# 3.14, 23:30, 1/2, 1,000
_NO_WHOLE_NUMBER = re.compile(r"[0-9]+(?:[.:][0-9]+)+|[0-9]{1,3}(?:,[0-9]{3})+|(?:[0-9]+/)*1?[0-9]/[0-9]+")
_PART_OF_A_NAME = re.compile(r"(?<!ksk)(?<!kskst)(?<!w)(?<![0-9]or)(?<=[a-z@$¥])$")  # m9, Part3
# 俺がNo.1, the ones of !!!11, and the mouth of (:3
_NO_NUMBER = re.compile(rf"[{LETTER}]no\.? ?[0-9]+$|!!1{{2,}}$|(?:^|[^{LETTER} ])[:;]-?[0-9]$")
_BARELY_A_NUMBER = re.compile(r"no\.? ?[0-9]+$|!!1$")
_WITH_A_UNIT = re.compile(
    rf"([0-9]{{1,9}}|(?:{KANJI_NUMBER})(?=[歳才]))"
    r"(?:[人歳才個本匹枚体回年日階位点つ円]|cm|kg)(?:[くぐ]らい)?(?:で(?:お願いします)?|かな)?\W*"
)
_SIGNED = re.compile(r"(?:(?<![0-9 ])[+-]|マイナス|プラス|(?<![.o])\.)$")
_DOUBTFUL = re.compile("④|0[0-9]{2}|[²³¹⁰⁴-⁹ⅰ-ⅻ]")  # ④ is slang for 支援, and 007 may be a joke
_DIE = re.compile(r"【[0-9]{1,3}d[0-9]{1,4}:([0-9]{1,4})】|dice[0-9]{1,3}d[0-9]{1,4}=([0-9]{1,4})")
_DESCRIBED = re.compile(
    r"^(?:じゃあ|安価なら)?(?:ゾロ目|偶数|奇数|素数|最[大小高低]値?|真ん中|まんなか|半分|コンマ"
    r"|ラッキーセブン|[0-9]+%|[0-9]+(?:前後|以[上下]|台)(?=で(?:お願|\W*$)))(?:で\w{0,6})?[!。]*$"
)
_STROKE = r"|/\\_'`´^‐￣¯;丶ヽ∠"


def read_number(body: str, lo: int, hi: int, number: int | None = None) -> Reading:
    """`number` is the reply's own, which tells a link from a link run together with an answer."""
    text = words(body)
    if link := by_link(body, number):
        return link
    if "d" in text and (die := _DIE.search(text)):
        roll = int(die[1] or die[2])
        return ambiguous((roll,) if lo <= roll <= hi else (), message("replies.board_die"))
    if _DESCRIBED.match(text):
        return ambiguous((), message("replies.described"))
    counted = _WITH_A_UNIT.fullmatch(OFFER.split(text[-REACH:])[-1])
    if counted and (count := numeral(counted[1])) is not None and lo <= count <= hi:
        return ambiguous((count,), message("replies.unit"))
    found, is_crowded = number_mentions(text, in_menu=False)
    reading = verdict(text, [_within(text, mention, lo, hi) for mention in found], is_crowded)
    if reading.kind == "none" and any(mention.stance == Stance.FIRM for mention in found):
        return Reading("none", reason=message("replies.out_of_range", lo=lo, hi=hi))
    return reading


def _within(text: str, mention: Mention, lo: int, hi: int) -> Mention:
    written = text[mention.start : mention.end]
    if written == "00" and hi >= 100:
        return mention._replace(values=(100,) if lo <= 100 else ())
    if mention.values == (0,) and lo == 1:  # on a die, the top face
        return mention._replace(values=(hi,), stance=min(mention.stance, Stance.RIVAL), doubt="zero")
    values = tuple(value for value in mention.values if lo <= int(value) <= hi)
    if (mention.values and not values) or mention.values == (lo, hi):  # or the question's range, repeated
        return mention._replace(stance=Stance.TALK)
    return mention._replace(values=values)


def number_mentions(text: str, *, in_menu: bool) -> tuple[list[Mention], bool]:
    """The numbers, and whether some were left unread."""
    spans, is_crowded = thinned(_spans, text)
    return list(_mentions(text, spans, in_menu)), is_crowded


def _spans(text: str) -> Iterator[Span]:
    """に, ご and さん are numbers only at a reply's start, and too common elsewhere to be counted."""
    for found in _NUMBER.finditer(text):
        if found.start() < 9 or not re.fullmatch("[ぁ-ヶ]{1,2}", found[0]):
            yield found.span()


def _mentions(text: str, spans: list[Span], in_menu: bool) -> Iterator[Mention]:
    for start, end in spans:
        is_word = re.match(f"[{KANJI}〇{HIRAGANA}ァ-ヺ]", text[start])
        values, ceiling = (_spelled if is_word else _figures)(text, start, end)
        if ceiling is None:
            continue
        framed = stance(text, start, end, is_number=True, in_menu=in_menu)
        # Most numerals in words are parts of other words (十分, 一応), so they need a clear frame.
        is_apart = not re.search(f"[{LETTER}]", text[start - 1 : start] + text[end : end + 1])
        if is_word and framed < (
            Stance.ASIDE if is_apart else Stance.RIVAL if end - start > 1 else Stance.FIRM
        ):
            continue
        doubt = "" if ceiling == Stance.FIRM else "several" if len(values) > 1 else "odd_figure"
        yield Mention(start, end, values, min(framed, ceiling), doubt)


def _figures(text: str, start: int, end: int) -> tuple[tuple[int, ...], Stance | None]:
    """What the digits may mean, and the most that they can be trusted: None if they are no number."""
    written, before = text[start:end], text[max(start - 6, 0) : start]
    if _NO_WHOLE_NUMBER.fullmatch(written) or _PART_OF_A_NAME.search(before) or _SIGNED.search(before):
        return (), None
    if _NO_NUMBER.search(before + written[:9]):
        return (), None
    if len(written) == 1 and re.search(f"[{_STROKE}]|^<.$", text[max(start - 1, 0) : end + 1]):
        return (), None
    parts = [figure(part) for part in re.findall(_FIGURE, written)]
    values = tuple(part for part in parts if part is not None)
    if not values and written.isdecimal():
        return (), None
    in_picture = len(written) == 1 and re.search(f"☺.$|[{_STROKE}] +.$", before + written)
    is_odd = _DOUBTFUL.match(written) or _BARELY_A_NUMBER.search(before + written[:9])
    is_clear = len(parts) == len(values) == 1 and not (is_odd or in_picture)
    return values, Stance.FIRM if is_clear else Stance.RIVAL


def _spelled(text: str, start: int, end: int) -> tuple[tuple[int, ...], Stance | None]:
    written, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
    if (value := numeral(written)) is None:
        return (), None
    if re.match(KANJI_NUMBER, written):
        if is_glued(before, written[0]) or (
            not written.strip("一二三") and re.search(f"[☺{_STROKE}]", text[max(start - 3, 0) : end + 3])
        ):
            return (), None
        is_clear = written not in ("参", "〇", "一二三") and written + after != "一番"
        return (value,), Stance.FIRM if is_clear else Stance.ASIDE
    if value >= 10:
        return (value,), Stance.FIRM
    # Alone, さん or に may be a number; in a sentence it is a name's ending or a particle.
    if not re.fullmatch(r"(?:じゃあ|安価なら)? ?", text[: min(start, 9)]) or not re.fullmatch(
        r"で?[!。ー~っ]*", text[end : end + 9]
    ):
        return (), None
    return (value,), Stance.FIRM if written in (
        "なな",
        "ろく",
        "はち",
        "よん",
        "きゅう",
        "ゼロ",
    ) else Stance.ASIDE
