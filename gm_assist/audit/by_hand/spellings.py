"""Where a post may spell out a key. Nothing marks a key's end, so each place has several spellings."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

LONGEST_KEY = 64  # what a name field holds

KEY_WORD = "トリップ|トリ(?![ァ-ー])|[酉鳥鍵]|キー(?![ァ-ー])|(?i:key|trip)|答え合わせ|種明かし"
ANSWER_WORD = "正解|答え|中身|仕込(?:み|んだの)"
_CLOSERS = dict(zip("「『【（(［[〈《“\"'`", "」』】）)］]〉》”\"'`", strict=True))
_URL = re.compile(r"t?tps?://[!-~]+")
_PLACE = re.compile(
    rf"(?<![#＃♯&])[#＃♯]|(?:{KEY_WORD}|{ANSWER_WORD})(?:公開|開示)?(?:[ 　]?[はが:：=＝→…、])*+"
    r"[ 　]?(?:[「『【（(“\"](?![#＃♯])|(?=[0-9A-Za-z０-９]))"
)
_NEXT_KEY = re.compile(r"\s[#＃]")
_TOKEN = re.compile(r"[^\s、。，（(「」『』【】）)\]→⇒+＋=＝！…]*")
_PLAIN_HEAD = re.compile(r"[!-~]{2,}(?=[ぁ-ゖ][^0-9０-９]*$)")
_SENTENCE_END = re.compile(r"(?:でした|だった|なので|となります).*|[.,!?]+$")
_COPULA = re.compile(r"(?:です|だ)[よねぞ]?$")
# Never inside a word, which would let #abc93 pass for the key abc, but for a laugh (www) at its end.
_EDGE = re.compile(r"(?=[ぁ-ゖ\W])|(?<=[!-~])(?=[^!-~\d])|(?<=\d)(?=[一-龥])|(?=[wｗ]+\b)|$")
_WORD = re.compile(r"[^\s:：、。「」『』【】（）()]+")


class Place(NamedTuple):
    line: str
    spellings: tuple[str, ...]  # the likeliest first
    is_marked: bool  # by a # or by brackets

    @property
    def key(self) -> str:
        return self.spellings[0]


def places(text: str, most: int) -> list[Place]:
    """After each #, and after a word for "key"."""
    lines = _URL.sub("", text).split("\n")
    found = (_place(line, mark.end()) for line in lines for mark in _PLACE.finditer(line))
    return [place for place in islice(found, most) if place.spellings]


def unmarked_spellings(text: str) -> Iterator[str]:
    """Whatever else could be a key: each word with a number in it, and its parts."""
    for word in _WORD.findall(_URL.sub("", text)):
        if len(word) <= LONGEST_KEY and any(map(str.isnumeric, word)):
            yield from re.findall(r"[0-9A-Za-z]{4,}", word)
            starts = [0, *(particle.end() for particle in re.finditer("[はがも…→=＝]", word))]
            yield from (key for start in starts for key in _place(word, start).spellings if len(key) > 3)


def _place(line: str, start: int) -> Place:
    before, rest = line[max(start - 4, 0) : start].rstrip("#＃♯"), line[start : start + LONGEST_KEY]
    rest = _NEXT_KEY.split(rest)[0]
    inside, closed, _ = rest.partition(_CLOSERS.get(before[-1:], "\n"))
    likeliest = (
        inside if closed else _token(rest.lstrip(" 　"), before.rstrip(" 　、…").endswith(("は", "が")))
    )
    spellings = [likeliest, *(rest[: edge.start()] for edge in islice(_EDGE.finditer(rest), 24))]
    spellings += [unicodedata.normalize("NFKC", spelling) for spelling in spellings]
    distinct = tuple(key for key in dict.fromkeys(spellings) if any(map(str.isalnum, key)))
    return Place(line, distinct, bool(closed) or line.endswith(("#", "＃", "♯"), 0, start))


def _token(rest: str, in_sentence: bool) -> str:
    token = _TOKEN.findall(rest)[0]
    if plain := _PLAIN_HEAD.match(token):
        return plain[0]
    bare = _SENTENCE_END.sub("", token)
    # A key may itself end in です, so that is dropped only where nothing else ends the sentence.
    is_ended = "でした" in token or rest[len(token) :].startswith((" ", "　"))
    return _COPULA.sub("", bare) if in_sentence and not is_ended else bare
