"""`{好感度}` in the GM's text."""

import re
import unicodedata
from collections.abc import Collection, Mapping

from gm_assist.messages import message
from gm_assist.thread.open_table.art import is_word
from gm_assist.thread.open_table.findings import Problem

HIDDEN = "？？？"
PLACEHOLDER = re.compile(r"[{｛]([^{}｛｝\n]{1,40})[}｝]")
_NAME = re.compile(r"[^\W\d_][\w・.:]*")


def counter_name(written: str, counters: Collection[str]) -> str | None:
    """The counter that is meant, in whichever width it was typed."""
    if written in counters:
        return written
    return next((name for name in counters if _same(name) == _same(written)), None)


def fill_counters(text: str, counters: Mapping[str, object], secret_names: Collection[str] = ()) -> str:
    """Braces around anything but a counter's name stay as they are."""

    def fill(found: re.Match[str]) -> str:
        if (name := counter_name(found[1], counters)) is None:
            return found[0]
        return HIDDEN if name in secret_names else str(counters[name])

    return PLACEHOLDER.sub(fill, text)


def unknown_counters(text: str, counters: Collection[str]) -> list[Problem]:
    return [
        Problem(number, message("open_table.unknown_counter", name=name))
        for number, line in enumerate(text.split("\n"), 1)
        for name in dict.fromkeys(PLACEHOLDER.findall(line))
        if _NAME.fullmatch(_same(name)) and is_word(name) and counter_name(name, counters) is None
    ]


def _same(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().lower()
