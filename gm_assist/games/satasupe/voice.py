"""The game's templates, filled in and cut to lines that a board takes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gm_assist.thread.words import Words

WIDTH = 100  # characters
# A table's prose or a player's words may hold the signs that the record reads. These look much the same.
_INERT = str.maketrans("《》※▼", "≪≫＊▽")
_LAST_BREAK = re.compile(r".{20,}(?:[。！？」、　→＞]|(?=\[))")


@dataclass(frozen=True, slots=True)
class Voice:
    words: Words

    def __call__(self, name: str, /, **values: object) -> list[str]:
        inert = {key: str(value).translate(_INERT) for key, value in values.items()}
        return [part for line in self.words.lines(f"サタスペ/{name}", **inert) for part in _wrapped(line)]

    def phrase(self, name: str, /, **values: object) -> str:
        """A part of a line, to go into another template."""
        return self.words(f"サタスペ/{name}", **values)


def _wrapped(line: str) -> Iterator[str]:
    while len(line) > WIDTH:
        end = found.end() if (found := _LAST_BREAK.match(line[:WIDTH])) else WIDTH
        yield line[:end].rstrip()
        line = line[end:]
    yield line
