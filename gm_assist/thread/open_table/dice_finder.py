"""The dice in a post, each with the list that it picks from."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from gm_assist.messages import UserError
from gm_assist.rules.dice import parse_roll
from gm_assist.thread.open_table.art import CHOSEN, NARROW, words_of
from gm_assist.thread.open_table.counters import PLACEHOLDER
from gm_assist.thread.open_table.lists import Item, Listing, find_lists
from gm_assist.thread.open_table.tables import reach

_OPERAND = r"(?:(?<![0-9])[0-9]{1,6}(?![0-9dD])|\{[^{}\n]{1,40}\})"
_TERM = f"[-+*×÷]{_OPERAND}"
DIE = re.compile(
    rf"(?:(?P<first>{_OPERAND})?(?P<sign>[-+*×]))?"
    r"【(?:表:(?P<table>[^【】:]+)|(?P<roll>(?:(?:x|rep|repeat)[0-9]+\s)?s?"
    r"(?:(?:[0-9(+*/)-]|\{[^{}]{1,40}\}){0,60}(?:(?<=[0-9)}])[dbru]|d(?=[0-9({]))(?![a-jlnp-zぁ-ヺ一-龥])|choice[0-9]*[\[(\s]"
    r"|c\(|sr[0-9({])[^【】:]*))(?::(?P<result>[^【】]*))?】"
    rf"(?P<terms>(?: ?{_TERM}){{0,9}})(?P<sum>=(?:-?[0-9]+|\?{{3}})?)?",
    re.IGNORECASE,
)
_POINTS = re.compile(r"↓|>>[0-9+]|安価|直下|多数決|票")


class Die(NamedTuple):
    line: int  # from 0
    found: re.Match[str]
    listing: Listing | None

    @property
    def is_rolled(self) -> bool:
        return bool(self.found["result"])

    @property
    def lead(self) -> str:
        """The `30+` of `30+【1D70】`."""
        return self.found["first"] + self.found["sign"] if self.found["first"] else ""

    @property
    def expression(self) -> str:
        return self.lead + (self.found["roll"] or f"表:{self.found['table']}") + self.found["terms"]

    @property
    def end(self) -> int:
        """After its total, if it has one. The `=1` of `【1D2:2】=1なら雨` is the GM's own."""
        return self.found.end() if self.found["sign"] or self.found["terms"] else self.found.end("terms")

    def follows(self, other: "Die") -> bool:
        """`【1D6】+【1D8】` is one sum."""
        is_next = (other.line, other.found.end("terms")) == (self.line, self.found.start("sign"))
        return is_next and bool(self.found["roll"] and other.found["roll"])


def find_dice(lines: Sequence[str], said: Sequence[str] | None = None) -> list[Die]:
    found = [
        (at, die)
        for at, line in enumerate(lines)
        if "【" in line
        for die in DIE.finditer(line.translate(NARROW))
    ]
    if not found:
        return []
    words = list(said or map(words_of, lines))
    # A die's own signs must not look like the marks of a list.
    for at, dice in groupby(found, itemgetter(0)):
        masked = list(words[at].ljust(len(lines[at])))
        for _, die in dice:
            masked[die.start() : die.end()] = "】" * len(die[0])
        words[at] = "".join(masked).rstrip(" ")
    listings = [
        listing
        for listing in find_lists(words)
        if len(listing.items) > 1 and listing.items[0].style != "kana"
    ]
    rows = {item.line: item.start for listing in listings for item in reversed(listing.items)}
    free = {at: die for at, die in found if die["roll"] and die.start() < rows.get(at, len(lines[at]))}
    owned: dict[int, Listing] = {}
    for listing in listings:
        above, below = _spoken(words, listing.first, -1), _spoken(words, listing.last, 1)
        is_asked = any(_POINTS.search(words[at]) for at in (above, listing.last, below) if at is not None)
        for near in (listing.first, above, below):
            if near in free and near not in owned and _owns(free[near], listing, is_asked, lines):
                owned[near] = listing
                break
    return [Die(at, die, owned.get(at) if free.get(at) is die else None) for at, die in found]


def without_dice(lines: Sequence[str], said: Sequence[str]) -> list[str]:
    """`said` with a die's list blanked out, so that it is not taken for a menu."""
    rest = list(said)
    for die in find_dice(lines, said):
        for item in die.listing.items if die.listing else ():
            rest[item.line] = _blank(rest[item.line], item.start, item.end)
    return rest


def with_holders(dice: Sequence[Die]) -> Iterator[tuple[Die, tuple[Listing, Item] | None]]:
    """Each die, and the row of another die's list that it stands in."""
    rows: dict[int, list[tuple[Listing, Item]]] = {}
    for listing in (die.listing for die in dice if die.listing):
        for item in listing.items:
            rows.setdefault(item.line, []).append((listing, item))
    for die in dice:
        inside = (row for row in rows.get(die.line, ()) if row[1].start <= die.found.start() < row[1].end)
        yield die, next(inside, None)


def marked_row(listing: Listing, lines: Sequence[str]) -> Item | None:
    return next((item for item in listing.items if lines[item.line].startswith(CHOSEN, item.end)), None)


def _blank(line: str, start: int, end: int) -> str:
    return line[:start].ljust(start) + " " * (end - start) + line[end:]


def _spoken(words: Sequence[str], start: int, step: int) -> int | None:
    """The next line that says anything."""
    return next(
        (at for at in range(start + step, len(words) if step > 0 else -1, step) if words[at].strip()), None
    )


def _owns(die: re.Match[str], listing: Listing, is_asked: bool, lines: Sequence[str]) -> bool:
    """Beside an anchor, a list is a menu unless it fits the die: `敵は【1D6】体` over three options."""
    if marked_row(listing, lines):
        return True
    try:
        low, high = reach(parse_roll(PLACEHOLDER.sub("1", die["roll"])))
    except UserError:
        return False
    spans = [span for item in listing.items for span in item.spans]
    fits = min(spans)[0] <= low and max(end for _, end in spans) >= high
    is_last = not die.string[die.end() :].strip(" 　。!?")
    if is_asked or not listing.is_numbered:
        return is_last and fits and (listing.has_ranges or len(spans) == high - low + 1)
    return fits or listing.has_ranges or (is_last and 2 * len(spans) > high - low + 1)
