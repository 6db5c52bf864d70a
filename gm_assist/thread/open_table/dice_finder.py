"""The dice in a post, each with the list that it picks from."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from gm_assist.messages import UserError
from gm_assist.rules.dice import parse_roll
from gm_assist.thread.open_table.art import NARROW, words_of
from gm_assist.thread.open_table.counters import PLACEHOLDER
from gm_assist.thread.open_table.lists import CHOSEN, Item, Listing, find_lists
from gm_assist.thread.open_table.tables import reach

_TERM = r"[-+*×](?:[0-9]{1,6}(?![0-9dD])|\{[^{}\n]{1,40}\})"
DIE = re.compile(
    r"【(?:表:(?P<table>[^【】:]+)|(?P<roll>(?:(?:x|rep|repeat)[0-9]+\s)?s?"
    r"(?:(?:[0-9(+*/)-]|\{[^{}]{1,40}\}){0,60}(?:(?<=[0-9)}])[dbru]|d(?=[0-9({]))(?![a-jlnp-zぁ-ヺ一-龥])|choice[0-9]*[\[(\s]"
    r"|c\(|sr[0-9({])[^【】:]*))(?::(?P<result>[^【】]*))?】"
    rf"(?P<terms>(?: ?{_TERM}){{0,9}})(?P<sum>=-?[0-9]+)?",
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
    def expression(self) -> str:
        return (self.found["roll"] or f"表:{self.found['table']}") + self.found["terms"]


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
        for listing in find_lists([line.replace(CHOSEN, "  ") for line in words])
        if listing.is_numbered or listing.items[0].style == "bullet"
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
    if is_asked or listing.items[0].style == "bullet":
        return is_last and fits and (listing.has_ranges or len(spans) == high - low + 1)
    return fits or listing.has_ranges or (is_last and 2 * len(spans) > high - low + 1)
