"""A reply to "choose one"."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gm_assist.messages import message
from gm_assist.thread.reading import Option, Reading
from gm_assist.thread.replies import frames
from gm_assist.thread.replies.body import HIRAGANA, KANJI, LETTER, normal, words
from gm_assist.thread.replies.chatter import PASS
from gm_assist.thread.replies.marks import marks, numbered
from gm_assist.thread.replies.numbers import number_mentions
from gm_assist.thread.replies.off_menu import off_menu
from gm_assist.thread.replies.stance import REACH, Stance, is_glued, is_led_in, stance
from gm_assist.thread.replies.verdict import PROXY, Mention, ambiguous, by_link, thinned, verdict
from gm_assist.thread.replies.vocabulary import Rank, Term, vocabulary

_SHORT = 12  # characters: a phrase, and no sentence

_SAME_PHRASE = re.compile(r"(?:番目?)?(?:から|[のをにへでは.:)/・ (]|の方[にへ]){0,2}[【「]?")
_PARTICLE = re.compile(
    "[でにをはがもとかのやだじしなねへぞぜ]|より|よ(?!く)|っ[すし]|って[^たるな]|お[願ね]|[くぐ]らい"
)
_SUFFIX = re.compile(
    "一択|[1一]票|希望|勝負|対決|比べ|以外|推|選|安定|安価|決定|頼|ゴリ|w+(?![a-z])|ー|or|[ァィゥェォッ]+(?![ァ-ヺ])"
    "|[行逝]|キボン|重視|優先|大事"
)
# What is added to a name and leaves it the same name.
_TITLE = re.compile(
    "(?:の?(?:お?[兄姉嬢](?:さん|ちゃん|様|貴|御)|旦那)|さん|ちゃん|ちゃま|くん|きゅん|さま|たん|そん|どの|っち|っ[娘子]|[君様殿氏嬢姫卿]"
    "|サン|チャン|クン|ニキ|ネキ|先生|先輩|パイセン|師匠|博士|教授|[隊団会部社艦店]長|陛下|殿下|閣下|将軍|王[子女]"
    f"|属性|モード|ルート|コース|エンド|タイプ|[案編派側系√])(?![{KANJI}](?<![一1推希安]))"
)
_SHORT_KANA = re.compile(f"[{HIRAGANA}]{{1,2}}")
_MARKS_ALONE = re.compile(r"[0-9\W]*(?:で\W*)?")
_MEANS = re.compile("で(?:殴|戦|挑|攻め|押)")
_EXCEPT = re.compile("(?:番目?)?以外(?:で|なら|の|\\W|$)")


def read_choice(body: str, options: Sequence[Option]) -> Reading:
    """The value is the option's label."""
    text, options = words(body), tuple(options)
    if link := by_link(body, None):
        return link
    labels = tuple(option.label for option in options)
    if (exact := [label for label in labels if normal(label) == text]) and text not in marks(options):
        return Reading("value", exact[0])
    if text in ("上", "下") and (near := tuple(label for label in labels if text in label)):
        return ambiguous(near, message("replies.up_or_down"))
    said = PASS.sub(_blank, PROXY.sub(_blank, text)) if "安価" in text else text
    numbers = numbered(options)
    names, is_crowded = _names(said, options, numbers)
    mentions = list(_phrases(text, names))
    reading = verdict(text, mentions, is_crowded)
    if reading.kind == "ambiguous" and len(mentions) == 1 and _EXCEPT.match(text, mentions[0].end):
        others = tuple(label for label in labels if label not in mentions[0].values)
        return ambiguous(others, message("replies.excludes"))
    return off_menu(text, reading, options) or reading


def _names(
    text: str, options: Sequence[Option], numbers: dict[int, tuple[str, ...]]
) -> tuple[list[Mention], bool]:
    """Every word or number that names an option, and whether some were left unread.

    A name's stance is, so far, only a ceiling.
    """
    is_plain = _MARKS_ALONE.fullmatch(text) and all(option.label[:1].isalpha() for option in options)
    found, many_words = ([], False) if is_plain and "→" not in text else _words(text, options)
    figures, many_figures = number_mentions(text, in_menu=True)
    covered = {index for mention in found for index in range(mention.start, mention.end)}
    for number in figures:
        labels = tuple(label for value in number.values for label in numbers.get(int(value), ()))
        if any(name.start == number.end and name.values == labels for name in found):
            number = number._replace(stance=Stance.FIRM)  # the 話 of 2話しかける is no counter
        if labels and number.start not in covered:
            found.append(number._replace(values=labels))
    return sorted(found), many_words or many_figures


def _words(text: str, options: Sequence[Option]) -> tuple[list[Mention], bool]:
    known = vocabulary(tuple(options))
    spans, is_crowded = thinned(known.spans, text)
    # Two names may touch, as in 薬使う, but AA is not two As.
    joints = {
        middle
        for (start, middle), (other, end) in pairwise(spans)
        if middle == other and _may_touch(text[start:middle], text[other:end])
    }
    found: list[Mention] = []
    for start, end in spans:
        if found and start < found[-1].end:
            continue
        term, title = known.terms[text[start:end]], _TITLE.match(text, end)
        if title and any(
            other == end and known.terms[text[other:last]].rank < Rank.HINT for other, last in spans
        ):
            title = None  # it is itself in the menu, as in 王女 or 王子
        if (start in joints or _starts_word(text, start, end)) and (
            title or end in joints or _ends_word(text, start, end)
        ):
            is_loose = term.rank == Rank.HINT and not (end == 1 and _is_initial(text, term))
            is_loose = is_loose or _is_misused(text, start, end, term)
            ceiling, doubt = (Stance.ASIDE, "loose") if is_loose else (Stance.FIRM, "")
            found.append(Mention(start, title.end() if title else end, term.labels, ceiling, doubt))
        elif len(text) <= _SHORT and _is_own_word(text[start:end], term):
            found.append(Mention(start, end, term.labels, Stance.ASIDE, "loose"))
    return found, is_crowded


def _is_initial(text: str, term: Term) -> bool:
    """翠で, for 翠星石: a word's first kanji is enough if the reply says no more; with a title, any is."""
    if not (said := re.fullmatch(f"[{KANJI}]({_TITLE.pattern})?(?:で|かな|一択|に[1一]票)?[!。]*", text)):
        return False
    kanji = text[0] if said[1] else f"(?<![{KANJI}]){text[0]}[{KANJI}]"
    return all(re.search(kanji, label) for label in term.labels)


def _is_misused(text: str, start: int, end: int, term: Term) -> bool:
    """扉で殴ろう does something else with the 扉 of 扉を開ける."""
    is_object = any(f"{text[start:end]}を" in label for label in term.labels)
    return is_object and bool(_MEANS.match(text, end))


def _is_own_word(word: str, term: Term) -> bool:
    """Even inside a longer word (ハーフエルフ, 鎧買おう), a label's own word is likely to be about it."""
    is_word = term.rank < Rank.HINT and not (word.isascii() or _SHORT_KANA.fullmatch(word))
    return is_word and any(word in label and len(label) > 1 and "/" not in label for label in term.labels)


def _may_touch(left: str, right: str) -> bool:
    return left != right and not (
        left.isascii() or _SHORT_KANA.fullmatch(left) or _SHORT_KANA.fullmatch(right)
    )


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _starts_word(text: str, start: int, end: int) -> bool:
    """Not the 器 of 武器."""
    before = text[max(start - 8, 0) : start]
    if re.fullmatch(f"[{HIRAGANA}]+", word := text[start:end]):  # not the みたい of 夢みたい
        is_apart = not re.search(f"[{LETTER}ー]$", before) or (len(word) > 1 and re.search("[はを]$", before))
        is_after_particle = len(word) > 2 and re.search("[でにへのてと]$", before)
        return bool(is_apart or is_after_particle or is_led_in(before)) and not before.endswith(word)
    return not is_glued(before[-1:], text[start]) or before.endswith("的") or is_led_in(before)


def _ends_word(text: str, start: int, end: int) -> bool:
    """Not the 知 of 知らん, nor the 運 of 運営."""
    word, after = text[start:end], text[end : end + REACH]
    if _SHORT_KANA.fullmatch(word):
        closing = frames.CLOSING.match(after)
        is_closed = closing and (closing["verb"] or (len(word) > 1 and closing[0]))
        goes_on = f"(?!で|て$)[{LETTER}]" if len(word) > 1 else f"[{LETTER}ー~]"
        return bool(is_closed or not re.match(goes_on, after))
    if _SUFFIX.match(after):
        return True
    if word.isascii() and word.islower() and re.match(" (?!or|w)[a-z]{2}", after):
        return False  # a lot, no idea
    if re.fullmatch(f"[{KANJI}a-z]", word) and re.match(f"[{LETTER}]", after):
        return bool(_PARTICLE.match(after))
    return not is_glued(word[-1], after[:1])


def _phrases(text: str, names: list[Mention]) -> Iterator[Mention]:
    """Neighbouring names are one phrase (4の知, 右の扉を開ける), which is framed as a whole."""
    runs: list[list[Mention]] = []
    for name in names:
        closing = runs and frames.CLOSING.match(text, runs[-1][-1].end, name.end + REACH)
        if name.stance == Stance.TALK or (
            closing and closing.end() >= name.end and name.stance < Stance.FIRM
        ):
            continue  # the latter is the 行く of 洞窟に行く, though another option says 行く too
        if runs and _continues(text, runs[-1][-1], name):
            runs[-1].append(name)
        else:
            runs.append([name])
    for run in runs:
        start, end = run[0].start, run[-1].end
        named = dict.fromkeys(value for name in run for value in name.values)
        agreed = tuple(value for value in named if all(value in name.values for name in run))
        best = max(run, key=lambda name: name.stance)
        framed = stance(text, start, end, is_number=False, in_menu=True)
        if agreed and run[0].stance == Stance.FIRM and _is_headed(text, run):
            framed = max(framed, stance(text, start, run[0].end, is_number=False, in_menu=True))
        if best.doubt == "loose" and framed <= Stance.ASIDE and len(text) > 2 * _SHORT:
            continue  # a mere resemblance, in the middle of talk
        doubt = "shared" if len(agreed) > 1 else best.doubt if agreed else "several"
        yield Mention(start, end, agreed or tuple(named), min(framed, best.stance), doubt)


def _continues(text: str, last: Mention, name: Mention) -> bool:
    """In `2 森は危険`, the comment speaks of another option."""
    is_other = text[last.end : name.start] == " " and not set(last.values) & set(name.values)
    is_comment = is_other and not frames.CLOSING.match(text[name.end : name.end + REACH])
    return not is_comment and bool(_SAME_PHRASE.fullmatch(text, last.end, name.start))


def _is_headed(text: str, run: list[Mention]) -> bool:
    """`2 海の幸が食べたい`: a mark, and a comment that happens to begin with the option's own word."""
    return len(run) > 1 and bool(
        re.fullmatch("[0-9a-z①-⑳]{1,2}(?:で ?| )", text[run[0].start : run[1].start])
    )
