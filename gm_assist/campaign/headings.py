"""An MLT has no titles. By custom, a page of one line of words heads the pages after it."""

import re
from collections.abc import Iterator
from itertools import groupby

from gm_assist.thread.text import fold

_DEEPEST = 4
_LONGEST_FRONT = 200  # characters in a page that holds the title and the date
_DAY = r"\d{2,4}[/.年-]\d\d?[/.月-]\d\d?日?"
_DATE = re.compile(rf"\W*(?:.*(?:更新|作成|[Uu]pdate).*{_DAY}.*|{_DAY}(?:.*更新.*|\W*))")


def without_front(pages: list[str]) -> tuple[str, list[str]]:
    """A collection's title, and its pages less the title and the date that open it."""
    lines: list[str] = []
    for count, page in enumerate(pages[:3], 1):
        lines += filter(str.strip, page.split("\n")) if len(page) <= _LONGEST_FRONT else ["\n"]
        if not all(map(_is_heading, lines)):
            break
        words = [line.strip() for line in lines if not _DATE.fullmatch(fold(line))]
        if len(words) < len(lines) and pages[count:]:
            return " ".join(words), pages[count:]
    return "", pages


def under_headings(pages: list[str]) -> Iterator[tuple[list[str], str]]:
    """Each picture with the headings over it, outermost first."""
    runs = [(heading, list(run)) for heading, run in groupby(pages, _is_heading)]
    tiered = sum(heading and len(run) > 1 for heading, run in runs) > 1
    over: list[str] = []
    for number, (heading, run) in enumerate(runs, 1):
        if not heading:
            yield from ((over, page) for page in run)
        elif number < len(runs):
            over = [*_still_open(over, run, tiered), *map(str.strip, run)][-_DEEPEST:]
        else:  # words that head nothing are pages themselves, unless they are in a heading's brackets
            yield from (([page], page) for page in run if number == 1 or _mark(page) != "【")


def _still_open(over: list[str], run: list[str], tiered: bool) -> list[str]:
    """A heading closes the one with its own mark. In a file of tiers, a lone one closes only the inner."""
    alike = [depth for depth, heading in enumerate(over) if _mark(heading) == _mark(run[0])]
    if not alike:
        return over[: -len(run)]
    return over[: alike[-1] if tiered and len(run) == 1 else alike[0]]


def _mark(heading: str) -> str:
    first = heading.lstrip()[0]
    return "" if first.isalnum() else first


def _is_heading(page: str) -> bool:
    if "\n" in page:
        return False
    words = fold(page).strip("【】[]■□◆◇●○▼★☆")
    return bool(words) and 2 * sum(map(str.isalnum, words)) >= len(words)
