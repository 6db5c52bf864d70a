"""Answers that the menu does not hold: all of it, a description, or an option that the player made up."""

import re

from gm_assist.messages import message
from gm_assist.thread.reading import Option, Reading
from gm_assist.thread.replies.body import KANJI, KATAKANA, LETTER
from gm_assist.thread.replies.chatter import BUMP, PASS, is_small_talk
from gm_assist.thread.replies.frames import OFFER, SPACED_COUNTER
from gm_assist.thread.replies.marks import marks, numbered
from gm_assist.thread.replies.numerals import figure
from gm_assist.thread.replies.verdict import ambiguous

_LONGEST = 120  # characters; anything longer is talk
_LEAD = re.compile(f"(?:{BUMP}|じゃあ|ここは|あえて|敢えて|いっそ|もう|\\W)*")
_END = "(?:で(?:お願い(?:します)?|いい|[い行]こう)?|に[1一]票|一択|希望)"
_ALL = re.compile(
    f"(?:残り|[{KANJI}]{{2}})?(?:全部|ぜんぶ|全て|すべて|全員|両方|どっちも|どちらも|[2-9二三]つとも|[2-9二三]人とも|ハーレム)"
    f"(?:まとめて|一緒に|同時に)?(?:{_END}|だ|[{KANJI}]?[ぁ-ん]?[るうく]|\\W|w|$)(?![{LETTER}]{{3}})"
)
_DESCRIBED = re.compile(
    "(?:一番|いちばん|最も)[^ 、。\n]{1,12}(?:やつ|の|ほう|方|能力|とこ|ところ)で?$"
    "|(?:高い|低い|有利な|安全な|勝てる"
    "|最初の|最後の|真ん中の|残った|多い|少ない)(?:やつ|の|ほう|方)で?$"
    "|^(?:前者|後者|真ん中|最後|一番[上下]|[上下]から順番?に?|ランダム|どれでも|どっちでも)(?:で|いい)?$"
)
_NOUN = f"(?:[{KANJI}][いきぎしちびみり](?=[{KANJI}]))?[{KANJI}{KATAKANA}0-9a-z]{{1,10}}"
_MADE_UP = re.compile(
    f"(?:(?:{_NOUN}の)?{_NOUN}(?:さん|ちゃん|くん)?|[ぁ-ん]{{2,4}}(?:さん|ちゃん|くん))"
    f"(?:{_END}|がいい"
    f"|[をにへ](?:{_NOUN}[ぁ-ん]{{0,2}}|[ぁ-ん]{{1,3}})(?:(?<![てで])る|[くぐすつぶむ]|(?<!そ)う)(?<![まで]す))\\W*$"
)
_NEW_MARK = re.compile(
    f"([0-9]{{1,2}}|[①-⑳a-z])(?:番? ?[.、:)・ の] ?|(?=[「(]))[「(]?(?![0-9])(?=[{LETTER}])"
)


def off_menu(text: str, read: Reading, options: tuple[Option, ...]) -> Reading | None:
    """`read` is what the options' own words gave."""
    if len(text) > _LONGEST:
        return None
    labels = tuple(option.label for option in options)
    offer = OFFER.search(text)
    said = text[offer.end() :] if offer else text
    said = said[lead.end() :] if (lead := _LEAD.match(said)) else said
    if _is_new_option(said, options):
        near = read.candidates if read.value is None else (read.value,)
        return ambiguous(near, message("replies.off_menu"))
    if read.kind == "value":
        return None
    if _ALL.match(said):
        return ambiguous(labels, message("replies.all"))
    if read.kind == "ambiguous" or PASS.search(text) or is_small_talk(said.rstrip("で!。")):
        return None
    if _DESCRIBED.search(said):
        return ambiguous(labels, message("replies.described"))
    if (repeated := re.fullmatch(r"([1-79])\1{2,}\W*", said)) and (
        meant := numbered(options).get(int(repeated[1]))
    ):
        return ambiguous(meant, message("replies.odd_figure"))
    if (offer and offer[0].startswith("安価")) or _MADE_UP.match(said) or _is_used_up(said, options):
        return ambiguous((), message("replies.off_menu"))
    return None


def _is_used_up(said: str, options: tuple[Option, ...]) -> bool:
    """A 4, under a menu that goes from 3 to 6."""
    found, numbers = re.fullmatch(r"([0-9]{1,2})番?で?\W*", said), numbered(options)
    return bool(found and numbers and min(numbers) < int(found[1]) < max(numbers))


def _is_new_option(said: str, options: tuple[Option, ...]) -> bool:
    """`4 屋根に登る`, under a menu of three."""
    found = _NEW_MARK.match(said)
    if not found or SPACED_COUNTER.match(said, found.end()):
        return False
    if found[1].isalpha():
        last = max(marks(options), default="")
        return len(last) == 1 and last.isalpha() and ord(found[1]) - ord(last) == 1
    number, numbers = figure(found[1]), numbered(options)
    return number is not None and number not in numbers and number <= max(numbers, default=0) + 3
