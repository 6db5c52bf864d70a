"""Menus and tables: runs of marked items, in lines from which the AA is gone."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gm_assist.thread.open_table.art import BULLETS, CIRCLED, is_word

OPEN = 9999  # the far end of `61以上`; its negative is that of `30以下`
MOST_BETWEEN = 4  # lines of description between two items

_KANA = ("イロハニホヘトチリヌ", "いろはにほへとちりぬ", "アイウエオカキクケコ", "あいうえおかきくけこ")
_GASP = r"[あう-こ](?:[、・\s]|\.\.)"  # あ、そうだ
_KANJI = "一二三四五六七八九十壱弐参"
_N = "[0-9]{1,4}(?![0-9])"
_SPAN = rf"{_N} ?(?:[~ー-]|から) ?{_N}|{_N}以上{_N}(?:以下|未満)|{_N}(?:以上|以下|未満|~)|~ ?{_N}"
_NUMBERS = rf"(?:{_SPAN}|{_N})(?:[,、・](?:{_SPAN}|{_N})(?=[,、・\s.:)→でなは]))*|[0-9]{{5,9}}(?=[\s:])"
_COUNTED = "[つ人個回日年月時分秒階匹体本枚度歳円点倍票番名位話章周%]|ターン|レス|[dD][0-9]|乙"
_ITEM = re.compile(
    rf"(?:(?<![^\s/、,。(:?】])|(?<=\sが)|(?=[{CIRCLED}]))(?:[(\[【<](?=\w+(?:[~-]\w+)?[)\]】>]))?"
    r"(?:(?:その|選択肢)(?=[0-9]{1,2}[\s.、):]))?"
    rf"(?:(?P<number>{_NUMBERS})(?:番(?=[\s.、:])|(?!{_COUNTED}))"
    rf"|(?P<circled>[{CIRCLED}])|(?P<letter>[A-Za-z])(?![A-Za-z])"
    rf"|(?!{_GASP})(?P<kana>[{''.join(_KANA)}])(?=[.、):・】\s])"
    rf"|(?P<kanji>[{_KANJI}])(?=[.、):])"
    rf"|(?P<bullet>(?<!\S)[{BULLETS}](?!・)))"
    r"(?P<sign>\s*(?:[.、,):・\]】>]+[→⇒]?|[→⇒=…]+>?|(?<=[0-9]) ?[-/](?! ?[0-9])|なら(?:ば)?、?|の場合は?、?"
    r"|(?<=[0-9上下満])[では](?=[^ぁ-ゖ]))\s*|\s*)(?=\S)"
)
_LABEL_FIRST = re.compile(rf"([^\s0-9:/、,(]+)[\s:(…]+({_SPAN}|{_N})\)?(?:[\s/、,]+|$)")
_QUOTED = re.compile("([「『][^「」『』]+[」』])\\s*(?:$|(?=[(…→]))(.*)")
_NOTE = re.compile(r"\s*　\s*|\s{2,}|\s*(?:…+|→|⇒|--+|:)\s*|\s*(?=\(.*\)$)")


class Item(NamedTuple):
    line: int  # from 0
    start: int
    end: int
    style: str
    sign: str  # between the mark and the text
    mark: str
    spans: tuple[tuple[int, int], ...]
    text: str = ""
    text_start: int = 0

    @property
    def is_range(self) -> bool:
        return len(self.spans) > 1 or self.spans[0][0] != self.spans[0][1]

    @property
    def is_faint(self) -> bool:
        """A bare figure and some strokes: `7 弋` of a picture, or `3 土` after `1 火` and `2 水`."""
        return self.style == "number" and not (self.sign.strip() or self.is_range or is_word(self.text))

    def label_and_note(self) -> tuple[str, str]:
        if quoted := _QUOTED.fullmatch(self.text):
            return quoted[1], quoted[2]
        label, *note = _NOTE.split(self.text, 1)
        return (label, "".join(note)) if label else (self.text, "")


@dataclass(slots=True)
class Listing:
    items: list[Item] = field(default_factory=list)

    @property
    def first(self) -> int:
        return self.items[0].line

    @property
    def last(self) -> int:
        return self.items[-1].line

    @property
    def has_ranges(self) -> bool:
        return any(item.is_range for item in self.items)

    @property
    def is_numbered(self) -> bool:
        return self.items[0].style in ("number", "circled", "kanji")


def find_lists(
    lines: Sequence[str], breaks: Container[int] = (), anchors: Sequence[tuple[int, int]] = ()
) -> list[Listing]:
    """`breaks` are the lines that said something which has been blanked out. `anchors` are in order, each
    a line and a place in it."""
    listings: list[Listing] = []
    taken: set[tuple[tuple[int, int], ...]] = set()
    between = 0
    for number, line in enumerate(lines):
        items = _items(number, line) if line else []
        if items and listings and _describes(items[0], listings[-1], between):
            items = []
        for item in items:
            if item.is_faint and item.spans[0][0] > 1 and not _is_next(item, listings):
                continue
            is_new = not listings or _is_parted(listings[-1].items[-1], item, anchors)
            if is_new or not _continues(listings[-1], item, taken, between):
                listings.append(Listing())
                taken = set()
            if item.style == "bullet":
                item = item._replace(spans=((len(taken) + 1, len(taken) + 1),))
            listings[-1].items.append(item)
            taken.add(item.spans)
            between = 0
        between += (bool(line.strip()) or number in breaks) and not items
    return list(filter(_is_list, map(_by_digit, listings)))


def _by_digit(listing: Listing) -> Listing:
    """`123 晴れ`, `456 曇り` and `7890 雨` share out the ten digits."""
    marks = [item.mark for item in listing.items]
    if len(marks) == 1 or sorted("".join(marks)) != list("0123456789"):
        return listing
    return Listing([item._replace(spans=_spans("number", ",".join(item.mark))) for item in listing.items])


def _is_next(item: Item, listings: list[Listing]) -> bool:
    return bool(listings) and item.spans[0][0] == listings[-1].items[-1].spans[-1][1] + 1


def _describes(item: Item, listing: Listing, between: int) -> bool:
    """A line under an option may itself start with a bullet or a figure."""
    last = listing.items[-1]
    is_weaker = item.style == "bullet" or (not item.sign and not item.is_range and item.style != "circled")
    is_marked = bool(last.sign.strip()) or last.style == "circled"
    return is_weaker and is_marked and last.style != "bullet" and between < MOST_BETWEEN


def _is_parted(last: Item, item: Item, anchors: Sequence[tuple[int, int]]) -> bool:
    """Of several anchors, each has its own rows, and `1.名前 ↓1` over `2.性別 ↓2` is no menu."""

    def has_anchor(start: tuple[int, int], end: tuple[int, int]) -> bool:
        return bisect_left(anchors, start) < bisect_left(anchors, end)

    if len(anchors) < 2 or not has_anchor((last.line, last.start), (item.line, item.start)):
        return False
    return (
        last.is_range
        or item.is_range
        or all(has_anchor((at, 0), (at + 1, 0)) for at in (last.line, item.line))
    )


def _continues(listing: Listing, item: Item, taken: set[tuple[tuple[int, int], ...]], between: int) -> bool:
    first = listing.items[0]
    if item.style != first.style or between > (0 if item.style == "bullet" else MOST_BETWEEN):
        return False
    if item.style == "bullet":
        return True
    last, low = listing.items[-1], item.spans[0][0]
    if last.is_faint and low != last.spans[0][0] + 1:
        return False
    is_other_sort = item.is_range != last.is_range and item.sign.strip() != last.sign.strip()
    if (
        is_other_sort
        and len(listing.items) > 1
        and (low == 1 or (item.is_range and low != last.spans[-1][1] + 1))
    ):
        return False  # a table after a menu, or a menu after a table
    return item.spans not in taken and not (between and item.spans[0][0] <= first.spans[0][0])


def _is_list(listing: Listing) -> bool:
    items = listing.items
    if listing.has_ranges:
        return len(items) > 1 or bool(items[0].sign)
    places = sorted(item.spans[0][0] for item in items)
    if items[0].style != "circled" and not any(item.sign.strip() for item in items):
        is_tight = places[-1] - places[0] < 2 * len(places) + 2  # not `100 ゴールド` over `30 経験値`
        return len(items) > 1 and is_tight and places[0] < 10
    return len(items) > 1


def _items(number: int, line: str) -> list[Item]:
    kept: list[Item] = []
    for found in _ITEM.finditer(line):
        style = next(
            name for name in ("number", "circled", "letter", "kana", "kanji", "bullet") if found[name]
        )
        mark = found[style] if style != "bullet" else ""
        item = Item(number, found.start(), found.end(), style, found["sign"], mark, _spans(style, mark))
        if kept and _outranks(item, kept, line):
            kept = []
        if _is_item(item, kept[-1] if kept else None, line):
            kept.append(item)
    if not kept or line[: kept[0].start].strip():
        backwards = list(_label_first(number, line))
        if backwards and (any(item.is_range for item in backwards) or ":" in line):
            return backwards
    items = []
    for item, end in zip(kept, [*(item.start for item in kept[1:]), len(line)], strict=False):
        text = line[item.end : end].rstrip(" 　/、,。")
        if text.endswith(")") and text.count(")") > text.count("("):
            text = text[:-1]
        if text:
            items.append(item._replace(end=item.end + len(text), text=text, text_start=item.end))
    return items


def _outranks(item: Item, earlier: list[Item], line: str) -> bool:
    """What looked like an item to its left was a piece of the picture: an eye, a hand, a strand of hair."""
    if item.style not in ("number", "circled") or not line.endswith("　　", 0, item.start):
        return False
    is_face = len(earlier) == 1 and earlier[0].style in ("bullet", "kana", "letter")
    is_marked = bool(item.sign.strip()) or item.style == "circled"
    is_drawn = not is_word(line[earlier[0].end : item.start].strip())
    return (is_face and is_marked) or (is_drawn and item.sign != earlier[-1].sign)


def _is_item(item: Item, previous: Item | None, line: str) -> bool:
    if item.style == "letter" and not (item.sign or line[item.end] in "「『"):
        return False
    if previous is None:
        is_plain = bool(item.sign.strip()) or item.is_range or item.style in ("circled", "bullet")
        is_apart = not line[: item.start].strip() or line.endswith("　　　", 0, item.start)
        return is_plain or is_apart or (item.spans[0][0] == 1 and bool(item.sign))
    if item.style != previous.style or item.start == previous.end:
        return False
    if item.is_range or previous.is_range:
        is_note = not previous.is_range and item.sign != previous.sign and "以" in item.mark
        return not is_note and (bool(item.sign) or not previous.sign)  # a note: `1.攻撃　50以上で成功`
    step = item.spans[0][0] - previous.spans[0][0]
    if item.style in ("circled", "bullet"):
        return True
    return item.sign.strip() == previous.sign.strip() and (step == 1 or (step != 0 and bool(item.sign)))


def _label_first(number: int, line: str) -> Iterator[Item]:
    """`失敗：01～30`, if the line holds nothing else."""
    position, found_all = len(line) - len(line.lstrip()), []
    while found := _LABEL_FIRST.match(line, position):
        found_all.append(found)
        position = found.end()
    for found in found_all if position == len(line) else ():
        spans = _spans("number", found[2])
        if spans[0][0] != spans[0][1] or re.search("成功|失敗|クリ|ファン", found[1]):
            yield Item(
                number, found.start(), found.end(2), "number", ":", found[2], spans, found[1], found.start()
            )


def _spans(style: str, mark: str) -> tuple[tuple[int, int], ...]:
    if style == "number":
        return tuple(map(_span, re.split("[,、・]", mark)))
    if style in ("circled", "kanji"):
        place = int(unicodedata.numeric(mark))
    elif style == "kana":
        # イ is in both orders, so both are counted from it, and ア is 0.
        place = next(order.index(mark) - (order[0] in "アあ") for order in _KANA if mark in order) + 1
    else:
        place = ord(mark.upper()) - ord("A") + 1 if mark else 0
    return ((place, place),)


def _span(text: str) -> tuple[int, int]:
    ends = re.findall("[0-9]+", text)
    low, high = int(ends[0]), int(ends[-1]) - text.endswith("未満")
    if len(ends) == 2:  # 91-00 ends at 100, and 8-0 at 10
        return low, 10 ** len(ends[1]) if high == 0 and low else high
    if text.endswith(("以上", "~")):
        return low, OPEN
    return (-OPEN, high) if text.startswith("~") or not text.isdigit() else (low, high)
