"""How a fixed line is written, read back and reduced to its signed values.

A line is read from its folded text, so that nothing a board does to spaces or widths can change it.
"""

import re
from dataclasses import dataclass
from string import Formatter
from typing import Any, ClassVar, dataclass_transform

from gm_assist.thread.text import GAME_MARK, fold, values

RECORD_MARK = "▼"
WRAP_MARK = "▽"  # carries on the fixed line above it
MARKS = (RECORD_MARK, WRAP_MARK, GAME_MARK)
LONGEST_LINE = 2000  # keeps matching cheap; no board's post holds a longer one

_PATTERNS = {
    "int": r"[0-9]{1,9}",
    "word": r"[!-~]*?",
    "stamp": r"[0-9/:.-]+",
    "sign": r"[≦>]",
    "text": r".*?",
    "prose": r".*?",  # only its `values` are signed
    "link": r"(?:>>[0-9]{1,9})?",  # not signed: some boards rewrite it
}


@dataclass_transform(frozen_default=True)
class Line:
    """A subclass gives its form as a template, each field with one of the kinds in _PATTERNS."""

    kind: ClassVar[str]
    _pieces: ClassVar[list[tuple[str, str, str]]]
    _pattern: ClassVar[re.Pattern[str]]

    def __init_subclass__(cls, kind: str, form: str) -> None:
        dataclass(frozen=True)(cls)
        cls.kind = kind
        cls._pieces = [(text, name or "", spec or "") for text, name, spec, _ in Formatter().parse(form)]
        cls._pattern = re.compile(
            "".join(
                re.escape(fold(text)) + (f"(?P<{name}>{_PATTERNS[spec]})" if name else "")
                for text, name, spec in cls._pieces
            )
        )

    def __str__(self) -> str:
        return "".join(
            f"{text}{getattr(self, name) if name else ''}" for text, name, _ in self._pieces
        ).rstrip()

    @property
    def signed(self) -> str:
        fields = [
            (str(getattr(self, name)), spec) for _, name, spec in self._pieces if name and spec != "link"
        ]
        return "\t".join(
            [self.kind, *(" ".join(values(v)) if spec == "prose" else fold(v) for v, spec in fields)]
        )

    @classmethod
    def read(cls, folded: str) -> "Line | None":
        if len(folded) > LONGEST_LINE or not (found := cls._pattern.fullmatch(folded)):
            return None
        return cls(**{name: _field(found[name], spec) for _, name, spec in cls._pieces if name})


def _field(text: str, spec: str) -> Any:
    if spec == "stamp":
        return f"{text[:10]} {text[10:]}".strip()
    return int(text) if spec == "int" else text


def is_fixed(line: str) -> bool:
    return line.lstrip().startswith(MARKS)


def as_story(line: str) -> str:
    """Story that starts like a fixed line gets a leading dot, as AA artists use to hold a line's indent."""
    return f".{line}" if fold(line).startswith(MARKS) else line
