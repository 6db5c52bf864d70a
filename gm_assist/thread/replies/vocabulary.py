"""The words by which players name each option."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from gm_assist.thread.reading import Option
from gm_assist.thread.replies.body import HIRAGANA, KANJI, KATAKANA, hiragana, katakana, normal
from gm_assist.thread.replies.chatter import is_small_talk
from gm_assist.thread.replies.labels import Word, analysed
from gm_assist.thread.replies.marks import marks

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
    "逃亡 逃走 逃げる にげる 逃げ 撤退 退却 逃げ出す | 退く 引く ずらかる",
    "はい yes イエス | うん ok y おk",
    "いいえ no ノー | n 断る",
    "戦う たたかう 戦闘 | 攻撃 バトル",
    "休む 休憩 休息",
    "続ける 続行 継続",
    "引き返す 戻る | 帰る",
    "帰る 帰宅 帰還",
    "右 みぎ | →",
    "左 ひだり | ←",
    "真ん中 中央 まんなか",
    "男 男性 男の子 男子 ♂",
    "女 女性 女の子 女子 ♀",
    "下りる 降りる おりる",
    "上る 登る のぼる",
]
_GROUPS = {
    word: (sure.split(), hints.split())
    for sure, _, hints in (row.partition("|") for row in _SYNONYMS)
    for word in sure.split()
}
# 行くぞー is a cheer, not a vote for 森へ行く.
_LIGHT_WORDS = ("行く", "いく", "やる", "見る", "みる", "今", "今日", "次", "後", "何", "俺", "私", "自分")
_NEGATIVE = re.compile("ない|ず|ません|なし|無し|やめ|以外")
_DRAWN_OUT = re.compile("(?<=[こごそぞとどのほぼもょよろゅ])う(?!$)|(?<=[ょゅ])う|(?<=[けせてねめれ])い$")
_AUXILIARY = re.compile("[てで](?:いる|おく|みる|あげる|やる)")
_ROWS = {"う": "いえおっ", "く": "きけこい", "ぐ": "ぎげごい", "す": "しせそし", "つ": "ちてとっ",
         "ぬ": "にねのん", "ぶ": "びべぼん", "む": "みめもん", "る": "りれろっ"}  # fmt: skip
_DENIALS = dict(zip(_ROWS, "わかがさたなばまら", strict=True))  # the ら of 謝らない
_AFTER_STEM = ("ます", "ましょう", "ましょ", "たい", "します")
_AFTER_TE = ("みる", "みよう", "みたい", "おく", "おこう", "あげる", "あげて", "あげよう", "やれ",
             "やろう", "くれ", "ください", "ほしい", "欲しい")  # fmt: skip


class Rank(IntEnum):
    LABEL = 0
    GIVEN = 1  # a mark or an alias
    DERIVED = 2  # a part, a reading, a synonym or an inflection
    HINT = 3  # never a value by itself


class Term(NamedTuple):
    labels: tuple[str, ...]
    rank: Rank


class Vocabulary(NamedTuple):
    terms: dict[str, Term]
    lengths: dict[str, list[int]]  # of the terms that start with each character, longest first
    initials: re.Pattern[str]

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """The longest term at each place."""
        end = 0
        for initial in self.initials.finditer(text):
            if (start := initial.start()) < end or not (length := self._longest(text, start)):
                continue
            # ここはいいえ holds はい only by chance.
            if not (text[start] in "はでにを" and self._longest(text, start + 1) > length):
                yield start, (end := start + length)

    def _longest(self, text: str, start: int) -> int:
        lengths = self.lengths.get(text[start : start + 1], ())
        return next((len(word) for n in lengths if (word := text[start : start + n]) in self.terms), 0)


@lru_cache(maxsize=64)
def vocabulary(options: tuple[Option, ...]) -> Vocabulary:
    """A word that an option is given outranks one derived from another option."""
    ranks: dict[Rank, defaultdict[str, dict[str, None]]] = {rank: defaultdict(dict) for rank in Rank}
    for position, (option, mark) in enumerate(zip(options, marks(options), strict=True)):
        label = normal(option.label).strip()
        given = [*map(normal, option.aliases), mark, hiragana(mark), katakana(mark)]
        for rank, word in [
            (Rank.LABEL, label),
            *((Rank.GIVEN, word) for word in given),
            *_derived(label),
            *_by_place(position, len(options), is_marked=bool(mark)),
        ]:
            if word and not word.isdecimal():
                ranks[rank][word][option.label] = None
    for word, labels in ranks[Rank.DERIVED].items():
        labels |= ranks[Rank.HINT].get(word, {})
    terms = {
        word: Term(tuple(labels), rank) for rank in reversed(Rank) for word, labels in ranks[rank].items()
    }
    lengths: defaultdict[str, set[int]] = defaultdict(set)
    for word in terms:
        lengths[word[0]].add(len(word))
    return Vocabulary(
        terms,
        {initial: sorted(each, reverse=True) for initial, each in lengths.items()},
        re.compile(f"[{re.escape(''.join(lengths))}]" if terms else "(?!)"),
    )


def _by_place(position: int, count: int, is_marked: bool) -> Iterator[tuple[Rank, str]]:
    if not is_marked and position < 5:
        yield Rank.HINT, "abcde"[position]
    if count == 2:
        yield Rank.DERIVED, ("前者", "後者")[position]


@lru_cache(maxsize=1024)
def _derived(label: str) -> tuple[tuple[Rank, str], ...]:
    found: list[tuple[Rank, str]] = []
    for half in filter(None, re.split("[/・()、:=]", label)):
        words = analysed(half)
        for part in _parts(words):
            text = "".join(word.text for word in part)
            is_whole = len(part) == len(words)
            # 薬 alone is hardly a vote for 薬を使わない.
            is_weak = not is_whole and bool(text in _LIGHT_WORDS or _NEGATIVE.search(half, part[-1].end))
            if is_whole or not re.fullmatch(f"[{HIRAGANA}]{{1,2}}|しない|[0-9]+", text):
                names = [*_spellings(text, part), *_shortened(text)]
                found += [(Rank.HINT if is_weak else rank, name) for rank, name in names]
        # The dictionary cuts a given name in kana into particles: 八神はやて.
        if words and words[0].is_name and re.fullmatch(f"[{HIRAGANA}]{{3,4}}", name := half[words[0].end :]):
            found += [(Rank.DERIVED, name), (Rank.DERIVED, katakana(name))]
        if re.fullmatch(f"[{KANJI}]{{3,4}}", half):  # 銀様, for 水銀燈
            found += [(Rank.HINT, kanji) for kanji in half if not is_small_talk(kanji)]
        if not _NEGATIVE.search(half):
            found += [(Rank.DERIVED, form) for verb in _main_verbs(half, words) for form in _forms(verb)]
    return tuple(dict.fromkeys(found))


def _main_verbs(text: str, words: Sequence[Word]) -> list[str]:
    """黙る, of 黙っている or 黙っておく."""
    return [word.plain for word in words if word.plain and _AUXILIARY.fullmatch(text, word.end)]


def _parts(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """The whole, each phrase and its endings, and each noun: 佐藤, 健太, ない夫, 開ける."""
    yield words
    for is_joint, run in groupby(words, lambda word: word.is_joint):
        phrase = [] if is_joint else list(run)
        for index, word in enumerate(phrase):
            if index == 0 or (len(phrase) - index > 1 and not phrase[-1].text.isascii()):
                is_inflection = index > 0 and re.fullmatch(f"[{HIRAGANA}]+", word.text + phrase[-1].text)
                yield from () if is_inflection else [phrase[index:]]
            if word.is_noun and (len(word.text) > 1 or word.is_name or index == len(phrase) - 1):
                yield [word]


def _spellings(text: str, part: Sequence[Word]) -> Iterator[tuple[Rank, str]]:
    stem = text.removesuffix("する") or text
    sure, hints = _GROUPS.get(stem, ([], []))
    usual = normal("".join(word.usual for word in part))
    sound = "".join(word.sound for word in part)
    is_verb = not part[-1].is_noun and text[-1] in _ROWS
    yield from ((Rank.HINT, form) for name in hints for form in _forms(name))
    yield from ((Rank.DERIVED, form) for name in sure for form in _forms(name))
    names = [
        stem,
        stem.replace("ておく", "とく"),
        text.replace("を", ""),
        re.sub("(?<=[かがさたまらわ])ない$", "ん", stem),
    ]
    if not text.isascii() and re.fullmatch(f"[{KATAKANA}]{{2,}}", sound):
        names += [hiragana(sound).removesuffix("する")] if len(sound) > 4 and stem != text else []
        names += [usual, sound, hiragana(sound), _DRAWN_OUT.sub("ー", hiragana(sound))]
    for name in dict.fromkeys(names):
        rank = Rank.HINT if name in hints or (name not in sure and is_small_talk(name)) else Rank.DERIVED
        is_inflected = is_verb or not re.search(f"[{HIRAGANA}]$", name)
        yield from ((rank, form) for form in (_forms(name) if is_inflected else [name]))
    if len(part) == 1 and part[0].is_name:  # ヒナ, for 雛苺
        yield from ((Rank.HINT, sound[:length]) for length in (2, 3) if not is_small_talk(sound[:length]))
    if len(part) == 1 and part[0].is_noun and re.fullmatch(f"[{KANJI}]+", text):
        for other in map(hiragana, part[0].other_sounds):
            if len(other) > 1 and not is_small_talk(other):
                yield Rank.DERIVED if len(text) > 1 else Rank.HINT, other
    if len(part) > 1 and len(sound) > 4:  # the dictionary's guess is なんもしない, for 何もしない
        for other in part[0].other_sounds:
            yield Rank.DERIVED, hiragana(other + sound[len(part[0].sound) :])
    # A verb's stem catches the forms that do not simply urge: 逃げない, 引き返して.
    for name in [*sure, *([text] if is_verb else [])]:
        if name[-1] in _ROWS and (len(name) > 2 or name in ("見る", "寝る")):
            yield Rank.HINT, name[:-1]
        elif name[-1] in _ROWS:
            endings = _ROWS[name[-1]] + _DENIALS[name[-1]]
            yield from ((Rank.HINT, name[:-1] + ending) for ending in endings)


def _shortened(text: str) -> Iterator[tuple[Rank, str]]:
    """アレク for アレクサンドラ. One kanji, or a name's end, says less."""
    if head := re.match(f"[{KANJI}]+|[{KATAKANA}]+", text):
        for length in range(1, len(head[0]) + 1):
            short = text[:length]
            if length > 1 and not is_small_talk(short):
                yield Rank.DERIVED, short
            elif re.fullmatch(f"[{KANJI}]", short) and len(head[0]) > 1 and not is_small_talk(short):
                yield Rank.HINT, short
    if counted := re.match(f"[0-9]+[{KANJI}]", text):
        yield Rank.DERIVED, counted[0]
    if re.fullmatch(f"[{KATAKANA}]+", text):
        yield from ((Rank.HINT, text[start:]) for start in range(1, len(text) - 2))


def _forms(word: str) -> Iterator[str]:
    """A word, and its forms that urge: 逃げよう, 逃げろ, 戦え, 待ってみる, リトライしよう."""
    yield word
    stem, ending = word[:-1], word[-1]
    if re.fullmatch(f"[{KANJI}{KATAKANA}]{{2,}}", word):
        yield from (word + form for form in ("する", "しよう", "しろ", "せよ", *_joined("し", "し")))
    elif word.endswith("する"):
        yield from (word[:-2] + form for form in ("しよう", "しろ", *_joined("し", "し")))
    elif ending in _ROWS and stem:
        i, e, o, te = tuple(_ROWS[ending])
        te = "っ" if word.endswith(("行く", "いく")) else te
        yield from (stem + form for form in (e, f"{o}う", *_joined(i, te, is_voiced=ending in "ぐぬぶむ")))
        if ending == "る":
            yield from (stem + form for form in ("ろ", "よう", *_joined("", "")))


def _joined(i: str, te: str, is_voiced: bool = False) -> Iterator[str]:
    """The forms made on a verb's stem and on its て form."""
    yield from (i + form for form in _AFTER_STEM)
    full, to, cha = ("で", "ど", "じゃ") if is_voiced else ("て", "と", "ちゃ")
    yield from (te + full + form for form in _AFTER_TE)
    yield from (te + form for form in (f"{to}く", f"{to}こう", f"{to}け", f"{cha}え", f"{cha}おう"))
