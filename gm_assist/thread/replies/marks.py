"""The marks by which players name options: 0, 3, ②, B, ろ."""

import re
from collections import defaultdict
from functools import lru_cache

from gm_assist.thread.reading import Option
from gm_assist.thread.replies.body import normal
from gm_assist.thread.replies.numerals import figure

_OWN_MARK = re.compile(r"\(?([0-9]{1,3}(?=[.、):・ ]+[^0-9])|[a-z](?=[.):])|[①-⑳⓪])")


@lru_cache(maxsize=64)
def marks(options: tuple[Option, ...]) -> list[str]:
    """Each option's, without its dot or bracket. Labels may bring their own: `0.待つ`, `1.進む`."""
    own = [found[1] for option in options if (found := _OWN_MARK.match(normal(option.label)))]
    given = [normal(option.mark).strip(" .、:・()[]【】") for option in options]
    return own if len(own) == len(options) and not any(given) else given


@lru_cache(maxsize=64)
def numbered(options: tuple[Option, ...]) -> dict[int, tuple[str, ...]]:
    """What each number may mean. Positions count only where the menu shows no numbers of its own."""
    meant: defaultdict[int, dict[str, None]] = defaultdict(dict)
    shown = [figure(mark) for mark in marks(options)]
    for option, number in zip(options, shown, strict=True):
        for each in (number, *map(_bare_number, (option.label, *option.aliases))):
            if each is not None:
                meant[each][option.label] = None
    if set(shown) == {None} and any(_bare_number(option.label) is None for option in options):
        taken = set(meant)
        for position, option in enumerate(options, 1):
            # Among 3階 and 1階, a 1 may be the first or the one that says 1.
            for each in {position, *map(int, re.findall("[0-9]{1,9}", normal(option.label)))} - taken:
                meant[each][option.label] = None
    return {number: tuple(labels) for number, labels in meant.items()}


def _bare_number(word: str) -> int | None:
    return int(normal(word)) if re.fullmatch(r"\d{1,9}", word.strip()) else None
