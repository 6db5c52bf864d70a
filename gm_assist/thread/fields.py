"""Values that the GM may override, each with the way to set it. A game lists its own as `Setting`s.

A replay sets them too, so what a setting accepts may grow, but must never shrink or change meaning.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from gm_assist.messages import Message, UserError
from gm_assist.thread.game import Field
from gm_assist.thread.text import fold

NONE = "なし"


class Setting(NamedTuple):
    field: Field
    apply: Callable[[str], None]  # raises UserError before it changes anything


def find(settings: Iterable[Setting], name: str) -> Setting | None:
    wanted = fold(name)
    return next((setting for setting in settings if fold(setting.field.name) == wanted), None)


def integer(text: str, name: str, least: int, most: int) -> int:
    figure = fold(text).removesuffix("%")
    if not re.fullmatch(r"[+-]?[0-9]{1,4}", figure) or not least <= int(figure) <= most:
        raise UserError("fields.bad_number", name=name, text=text[:80], least=least, most=most)
    return int(figure)


def among(text: str, words: Iterable[str]) -> str:
    """The word that `text` spells, however a board has changed its widths and spaces."""
    words, wanted = list(words), fold(text)
    for word in words:
        if fold(word) == wanted:
            return word
    raise UserError("play.no_such_option", text=text[:80], options="、".join(words))


def number(
    name: str, label: Message, now: int, least: int, most: int, store: Callable[[int], None]
) -> Setting:
    return Setting(Field(name, label, str(now)), lambda text: store(integer(text, name, least, most)))


def choice(
    name: str, label: Message, now: object, words: Mapping[Any, str], store: Callable[[Any], None]
) -> Setting:
    """`words` gives the word for each value."""
    values = {word: value for value, word in words.items()}
    field = Field(name, label, words.get(now, NONE), tuple(values))
    return Setting(field, lambda text: store(values[among(text, values)]))


def switch(name: str, label: Message, owner: object, key: str) -> Setting:
    words = {True: "はい", False: "いいえ"}
    return choice(name, label, getattr(owner, key), words, partial(setattr, owner, key))


def _folded_names(text: str) -> list[str]:
    return re.findall("[^、,]+", fold(text))


def listing(
    name: str,
    label: Message,
    now: Iterable[str],
    store: Callable[[list[str]], None],
    split: Callable[[str], list[str]] = _folded_names,
) -> Setting:
    field = Field(name, label, "、".join(now) or NONE)
    return Setting(field, lambda text: store([] if fold(text) == NONE else split(text)))


def modifier(name: str, label: Message, modifiers: dict[str, int], key: str, most: int) -> Setting:
    """One entry of a set of labelled modifiers, from -`most` to `most`. 0 removes it."""

    def store(amount: int) -> None:
        if amount:
            modifiers[key] = amount
        else:
            modifiers.pop(key, None)

    return number(name, label, modifiers.get(key, 0), -most, most, store)
