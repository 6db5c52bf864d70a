"""The words by which players name each option."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gm_assist.thread.reading import Option
from gm_assist.thread.replies.body import HIRAGANA, KANJI, KATAKANA, normal
from gm_assist.thread.replies.stance import Stance

# Each group means one thing. After the bar are words that only hint at it.
_SYNONYMS = [
    "筋 筋力 str | 筋肉 パワー 力 腕力 きん 脳筋",
    "耐 耐久 耐久力 vit | 体力 耐性 タフ たい con",
    "器 器用 器用さ 器用度 dex | きよう 技",
    "知 知力 知性 知能 知恵 int | 知識 賢さ 頭脳 ち",
    "運 幸運 luk luck | 運勢 ラック うん",
    "魅 魅力 cha | 魅了 カリスマ app",
    "恐 恐怖 | 威圧",
    "敏 敏捷 敏捷性 素早さ agi",
    "リトライ りとらい 再挑戦 再戦 retry "
    "| もう一回 もう1回 もう一度 もう1度 もっかい リベンジ コンティニュー やり直す 戦う",
    "逃亡 逃走 逃げる にげる 逃げ 撤退 退却 | 退く 引く ずらかる",
    "はい yes イエス | うん ok y おk",
    "いいえ no ノー | n",
    "戦う たたかう 戦闘 | 攻撃 バトル",
    "休む 休憩 休息",
    "引き返す 戻る | 帰る",
    "右 みぎ | →",
    "左 ひだり | ←",
    "下りる 降りる おりる",
    "上る 登る のぼる",
]
_GROUPS = [(sure.split(), hints.split()) for sure, _, hints in (row.partition("|") for row in _SYNONYMS)]
_PARTICLE = re.compile(f"(?<=[^{HIRAGANA}])(?:から|[のをにへでとがは])(?=[^{HIRAGANA}])|を| ")
_LIGHT_VERBS = ("行く", "いく", "やる", "見る", "みる")  # 行くぞー is a cheer, not a vote for 森へ行く
_NEGATIVE = re.compile("(?:ない|ず|ません|なし|無し|やめる|以外)")
_ROWS = {"う": "わいえお", "く": "かきけこ", "ぐ": "がぎげご", "す": "さしせそ",
         "つ": "たちてと", "ぬ": "なにねの", "ぶ": "ばびべぼ", "む": "まみめも",
         "る": "らりれろ"}  # fmt: skip


class Term(NamedTuple):
    labels: tuple[str, ...]
    ceiling: Stance  # the most that the word can be trusted


class Vocabulary(NamedTuple):
    pattern: re.Pattern[str]
    terms: dict[str, Term]
    numbers: dict[int, tuple[str, ...]]


@lru_cache(maxsize=64)
def vocabulary(options: tuple[Option, ...]) -> Vocabulary:
    """A word that an option is given outranks one derived from another option."""
    ranks: list[defaultdict[str, dict[str, None]]] = [defaultdict(dict) for _ in range(4)]
    for position, option in enumerate(options):
        for rank, word in _names(option, position):
            if word:
                ranks[rank][word][option.label] = None
    for word, labels in ranks[2].items():
        labels |= ranks[3].get(word, {})
    terms = {
        word: Term(tuple(labels), Stance.FIRM if rank < 3 else Stance.ASIDE)
        for rank in (3, 2, 1, 0)
        for word, labels in ranks[rank].items()
    }
    numbers = {int(word): terms.pop(word).labels for word in list(terms) if re.fullmatch("[0-9]{1,9}", word)}
    pattern = "|".join(map(re.escape, sorted(terms, key=len, reverse=True))) or "(?!)"
    return Vocabulary(re.compile(pattern), terms, numbers or _positions(options))


def _positions(options: tuple[Option, ...]) -> dict[int, tuple[str, ...]]:
    """Among 3階 and 1階, a 1 may be the first or the one that says 1."""
    numbers = {position: {option.label: None} for position, option in enumerate(options, 1)}
    for option in options:
        for written in re.findall("[0-9]{1,9}", normal(option.label)):
            numbers.setdefault(int(written), {})[option.label] = None
    return {number: tuple(labels) for number, labels in numbers.items()}


def _names(option: Option, position: int) -> Iterator[tuple[int, str]]:
    """Ranked: 0 the label, 1 given, 2 derived, 3 a hint."""
    label = normal(option.label).strip()
    yield 0, label
    yield 1, normal(option.mark)
    yield from ((1, normal(alias)) for alias in option.aliases)
    if not option.mark and position < 5:
        yield 3, "abcde"[position]
    for half in re.split("[/・()、:]", label):
        is_negative = _NEGATIVE.search(half)
        for part in [half, *_PARTICLE.split(half)]:
            if is_negative and not _NEGATIVE.search(part):
                yield 3, part  # 薬 alone is hardly a vote for 薬を使わない
            elif part != half and part in _LIGHT_VERBS:
                yield from ((3, form) for form in _forms(part))
            elif not part.isdecimal() and not re.fullmatch(f"[{HIRAGANA}]|する|しない", part):
                yield from _variants(part)


def _variants(word: str) -> Iterator[tuple[int, str]]:
    stem = word.removesuffix("する")
    sure, hints = next((group for group in _GROUPS if stem in group[0]), ([stem], []))
    yield from ((2, form) for name in sure for form in _forms(name))
    yield from ((3, form) for name in hints for form in _forms(name))
    # A verb's stem catches the forms that do not simply urge: 逃げない, 引き返して.
    yield from ((3, name[:-1]) for name in sure if name[-1:] in _ROWS and len(name) > 2)


def _forms(word: str) -> Iterator[str]:
    """A word, and its forms that urge: 逃げよう, 逃げろ, 戦え, リトライしよう."""
    yield word
    stem, ending = word[:-1], word[-1:]
    if re.fullmatch(f"[{KANJI}{KATAKANA}]{{2,}}", word):
        yield from (
            word + form for form in ("する", "しよう", "します", "しろ", "しましょう", "したい", "しとこう")
        )
    elif ending in _ROWS and stem:
        i, e, o = tuple(_ROWS[ending])[1:]
        yield from (stem + form for form in (f"{i}ます", f"{i}ましょう", f"{i}たい", e, f"{o}う"))
        if ending == "る":
            yield from (
                stem + form
                for form in ("ます", "ましょう", "たい", "ろ", "よう", "とこう", "てみる", "てみよう")
            )
