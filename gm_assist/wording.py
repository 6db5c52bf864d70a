"""The sets of templates that come with the product."""

from functools import cache
from pathlib import Path

from gm_assist.thread.words import Template, Words, parse_templates

SETS = ("quiet", "full")  # each later one holds only what it words otherwise
_PACKAGE = Path(__file__).parent


@cache
def shipped(name: str = "quiet") -> dict[str, Template]:
    files = [_PACKAGE / f"thread/wording/{name}.txt", *sorted(_PACKAGE.glob(f"games/*/wording/{name}.txt"))]
    own = {key: t for path in files for key, t in parse_templates(path.read_text(encoding="utf-8")).items()}
    return own if name == SETS[0] else shipped() | own


def shipped_words(name: str = "quiet", odds: bool = False) -> Words:
    return Words(shipped(name), odds)
