"""An option's label as words with readings, which takes a dictionary: SudachiPy's smallest."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from sudachipy import Dictionary

LONGEST = 60  # characters; nobody names an option by what comes later


class Word(NamedTuple):
    text: str
    start: int
    sound: str  # in katakana
    other_sounds: tuple[str, ...]  # 玲奈 is れいな, and れな too
    plain: str  # a verb's dictionary form: 黙る for 黙っ
    usual: str  # its usual spelling: 戦う for たたかう
    is_noun: bool
    is_name: bool
    is_joint: bool  # a particle or a sign, which parts phrases

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@cache
def _dictionary() -> "Dictionary":
    from sudachipy import Dictionary  # 50 ms, which most commands need not spend

    return Dictionary(dict="small")


def analysed(label: str) -> list[Word]:
    text = label[:LONGEST].encode(errors="replace").decode()
    words = []
    for each in _dictionary().tokenizer("A").tokenize(text):  # threads cannot share a tokenizer
        kind, subkind, *_ = each.part_of_speech()
        words.append(
            Word(
                each.surface(),
                each.begin(),
                each.reading_form(),
                tuple(entry.reading_form() for entry in _dictionary().lookup(each.surface())),
                each.dictionary_form() if kind == "動詞" and subkind == "一般" else "",
                each.normalized_form() if each.surface() == each.dictionary_form() else each.surface(),
                is_noun=kind in ("名詞", "形状詞") and subkind != "数詞",
                is_name=subkind == "固有名詞",
                is_joint=kind in ("補助記号", "空白")
                or subkind in ("格助詞", "係助詞")
                or each.surface() == "まで",
            )
        )
    return words
