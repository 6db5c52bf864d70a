"""The Japanese and English catalogues."""

import locale
import os
import tomllib
from functools import cache
from pathlib import Path

from gm_assist.messages import Message

LANGUAGES = ("ja", "en")
PACKAGE = Path(__file__).parent
CATALOGUES = (PACKAGE / "locale", *PACKAGE.glob("games/*/locale"))


@cache
def catalogue(language: str, area: str) -> dict[str, str]:
    path = next(path for folder in CATALOGUES if (path := folder / language / f"{area}.toml").is_file())
    return tomllib.loads(path.read_text(encoding="utf-8"))


def translate(message: Message, language: str) -> str:
    area, _, entry = message.key.partition(".")
    values = {name: _shown(value, language) for name, value in message.values.items()}
    return catalogue(language, area)[entry].format_map(values)


def _shown(value: object, language: str) -> object:
    if isinstance(value, Message):
        return translate(value, language)
    if isinstance(value, list):
        return "\n".join(str(_shown(item, language)) for item in value)
    return value


def system_language() -> str:
    """Windows calls the locale `Japanese_Japan`, the others `ja_JP`."""
    name = os.environ.get("GM_ASSIST_LANG") or os.environ.get("LANG") or locale.getlocale()[0] or ""
    return "ja" if name.lower().startswith("ja") else "en"
