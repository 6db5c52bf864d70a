"""A reply to "choose one"."""

import re
from collections.abc import Iterator, Sequence

from gm_assist.messages import message
from gm_assist.thread.reading import Option, Reading
from gm_assist.thread.replies.body import HIRAGANA, KANJI, KATAKANA, normal, words
from gm_assist.thread.replies.numbers import number_mentions
from gm_assist.thread.replies.stance import Stance, is_glued, stance
from gm_assist.thread.replies.verdict import PASS, PROXY, Mention, ambiguous, broken_link, verdict
from gm_assist.thread.replies.vocabulary import Vocabulary, vocabulary

_SAME_PHRASE = re.compile(r"(?:番目?)?(?:から|[のをにへでは.:)/・ (]|の方[にへ]){0,2}[【「]?")
_PARTICLE = re.compile(
    "[でにをはがもとかのやだじしなっよねへ]|です|お[願ね]|あたり|[くぐ]らい|[いす]っ|すぎ|ぞ|ぜ"
)
_SUFFIX = re.compile("一択|希望|勝負|以外|推|選|安定|決定|頼|ゴリ|w+(?![a-z])|ー")
_DESCRIBED = re.compile(
    "(?:一番|いちばん|最も)[^ 、。\n]{1,12}(?:やつ|の|ほう|方|能力)で?$|(?:高い|低い|有利な|安全な|勝てる"
    "|最初の|最後の|真ん中の)(?:やつ|の|ほう|方)で?$"
    "|^(?:前者|後者|両方|全部|どっちも|真ん中|最後|一番[上下])で?$"
)


def read_choice(body: str, options: Sequence[Option]) -> Reading:
    """The value is the option's label."""
    text = words(body)
    if not text:
        return broken_link(body, None) or Reading("none")
    if exact := [option.label for option in options if normal(option.label) == text]:
        return Reading("value", exact[0])
    if text in ("上", "下") and (near := tuple(option.label for option in options if text in option.label)):
        return ambiguous(near, message("replies.unclear"))  # 安価下, or the stairs down
    mentions = list(_phrases(text, _names(text, vocabulary(tuple(options)))))
    reading = verdict(text, mentions)
    if reading.kind == "none" and _DESCRIBED.search(text):
        return ambiguous((), message("replies.described"))
    return reading


def _names(text: str, known: Vocabulary) -> list[Mention]:
    """Every word or number that names an option. Its stance is, so far, only a ceiling."""
    text = PASS.sub(_blank, PROXY.sub(_blank, text)) if "安価" in text else text
    found = [
        Mention(*word.span(), *known.terms[word[0]])
        for word in known.pattern.finditer(text)
        if _is_whole_word(text, *word.span())
    ]
    covered = {index for mention in found for index in range(mention.start, mention.end)}
    for number in number_mentions(text):
        labels = tuple(label for value in number.values for label in known.numbers.get(int(value), ()))
        if labels and number.start not in covered:
            is_prefix = text[number.end : number.end + 1] in ("の", "番") and number.stance == Stance.ASIDE
            found.append(number._replace(values=labels, stance=Stance.FIRM if is_prefix else number.stance))
    return sorted(found)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _is_whole_word(text: str, start: int, end: int) -> bool:
    """Not the 器 of 武器, nor the 知 of 知らん."""
    before, word, after = text[max(start - 2, 0) : start], text[start:end], text[end : end + 8]
    if is_glued(before[-1:], word[0]) and before not in ("安価", "断然", "絶対", "当然", "一応"):
        return False
    if _SUFFIX.match(after):
        return True
    if is_glued(word[-1], after[:1]):
        return False
    if re.fullmatch(f"[{HIRAGANA}]{{1,2}}", word):
        return not re.search(f"[{HIRAGANA}{KANJI}]$", before) and not re.match(f"(?!で)[{HIRAGANA}]", after)
    if re.fullmatch(f"[{KANJI}a-z]", word) and re.match(f"[{HIRAGANA}{KATAKANA}0-9]", after):
        return bool(_PARTICLE.match(after))
    return True


def _phrases(text: str, names: list[Mention]) -> Iterator[Mention]:
    """Neighbouring names are one phrase (4の知, 右の扉を開ける), which is framed as a whole."""
    runs: list[list[Mention]] = []
    for name in names:
        if runs and _SAME_PHRASE.fullmatch(text, runs[-1][-1].end, name.start):
            runs[-1].append(name)
        else:
            runs.append([name])
    for run in runs:
        start, end = run[0].start, run[-1].end
        named = dict.fromkeys(value for name in run for value in name.values)
        agreed = tuple(value for value in named if all(value in name.values for name in run))
        ceiling = max(name.stance for name in run)
        framed = stance(text, start, end, is_number=False)
        yield Mention(start, end, agreed or tuple(named), min(framed, ceiling))
