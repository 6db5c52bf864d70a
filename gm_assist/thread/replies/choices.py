"""A reply to "choose one"."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gm_assist.messages import message
from gm_assist.thread.reading import Option, Reading
from gm_assist.thread.replies.body import HIRAGANA, KANJI, normal, words
from gm_assist.thread.replies.frames import CLOSING, LEAD_IN, LETTER
from gm_assist.thread.replies.numbers import number_mentions
from gm_assist.thread.replies.stance import REACH, Stance, is_glued, stance
from gm_assist.thread.replies.verdict import PASS, PROXY, Mention, ambiguous, broken_link, verdict
from gm_assist.thread.replies.vocabulary import Vocabulary, vocabulary

_SAME_PHRASE = re.compile(r"(?:番目?)?(?:から|[のをにへでは.:)/・ (]|の方[にへ]){0,2}[【「]?")
_PARTICLE = re.compile(
    "[でにをはがもとかのやだじしなねへぞぜ]|より|よ(?!く)|っ[すし]|って[^たるな]|お[願ね]|[くぐ]らい"
)
_SUFFIX = re.compile(
    "一択|希望|勝負|対決|比べ|以外|推|選|安定|安価|決定|頼|ゴリ|案|ルート|コース|w+(?![a-z])|ー|or"
)
_SHORT_KANA = re.compile(f"[{HIRAGANA}]{{1,2}}")
_DESCRIBED = re.compile(
    "(?:一番|いちばん|最も)[^ 、。\n]{1,12}(?:やつ|の|ほう|方|能力)で?$|(?:高い|低い|有利な|安全な|勝てる"
    "|最初の|最後の|真ん中の)(?:やつ|の|ほう|方)で?$"
    "|^(?:前者|後者|両方|全部|どっちも|真ん中|最後|一番[上下])で?$"
)


def read_choice(body: str, options: Sequence[Option]) -> Reading:
    """The value is the option's label."""
    text = words(body)
    if link := broken_link(body, None):
        return link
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
    matches = list(known.pattern.finditer(text))
    # Two names may touch, as in 薬使う, but AA is not two As.
    joints = {
        a.end() for a, b in pairwise(matches) if a.end() == b.start() and a[0] != b[0] and not a[0].isascii()
    }
    found = [
        Mention(*word.span(), *known.terms[word[0]])
        for word in matches
        if (word.start() in joints or _starts_word(text, *word.span()))
        and (word.end() in joints or _ends_word(text, *word.span()))
    ]
    covered = {index for mention in found for index in range(mention.start, mention.end)}
    for number in number_mentions(text):
        labels = tuple(label for value in number.values for label in known.numbers.get(int(value), ()))
        if labels and number.start not in covered:
            found.append(number._replace(values=labels))
    return sorted(found)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _starts_word(text: str, start: int, end: int) -> bool:
    """Not the 器 of 武器."""
    before = text[max(start - 3, 0) : start]
    if _SHORT_KANA.fullmatch(text, start, end):
        return not re.search(f"[{HIRAGANA}{KANJI}]$", before) or before.endswith(("なら", "じゃあ", "は"))
    return not is_glued(before[-1:], text[start]) or before.endswith("的") or bool(LEAD_IN.search(before))


def _ends_word(text: str, start: int, end: int) -> bool:
    """Not the 知 of 知らん, nor the 運 of 運営."""
    word, after = text[start:end], text[end : end + 8]
    if _SUFFIX.match(after):
        return True
    if _SHORT_KANA.fullmatch(word):
        return not re.match(f"(?!で|て$)[{HIRAGANA}]", after)
    if word.isascii() and word.islower() and re.match(" (?!or|w)[a-z]{2}", after):
        return False  # a lot, no idea
    if re.fullmatch(f"[{KANJI}a-z]", word) and re.match(f"[{LETTER}]", after):
        return bool(_PARTICLE.match(after))
    return not is_glued(word[-1], after[:1])


def _phrases(text: str, names: list[Mention]) -> Iterator[Mention]:
    """Neighbouring names are one phrase (4の知, 右の扉を開ける), which is framed as a whole."""
    runs: list[list[Mention]] = []
    for name in names:
        closing = runs and CLOSING.match(text, runs[-1][-1].end, name.end + REACH)
        if name.stance == Stance.TALK or (
            closing and closing.end() >= name.end and name.stance < Stance.FIRM
        ):
            continue  # the latter is the 行く of 洞窟に行く, though another option says 行く too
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
