"""A field, with the way to set it."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from gm_assist.messages import Message, UserError
from gm_assist.thread.game import Field
from gm_assist.thread.text import fold

NONE = "なし"


class Setting(NamedTuple):
    field: Field
    apply: Callable[[str], None]  # raises UserError before it changes anything


def number(
    name: str, label: Message, now: int, least: int, most: int, store: Callable[[int], None]
) -> Setting:
    def apply(text: str) -> None:
        if not re.fullmatch(r"[+-]?[0-9]{1,4}", fold(text)) or not least <= int(fold(text)) <= most:
            raise UserError("satasupe.bad_number", name=name, least=least, most=most)
        store(int(fold(text)))

    return Setting(Field(name, label, str(now)), apply)


def choice(
    name: str, label: Message, now: object, words: Mapping[Any, str], store: Callable[[Any], None]
) -> Setting:
    def apply(text: str) -> None:
        values = {fold(word): value for value, word in words.items()}
        if fold(text) not in values:
            raise UserError("satasupe.not_one_of", text=text, options="、".join(words.values()))
        store(values[fold(text)])

    return Setting(Field(name, label, words.get(now, NONE), tuple(words.values())), apply)


def switch(name: str, label: Message, owner: object, key: str) -> Setting:
    return choice(
        name, label, getattr(owner, key), {True: "はい", False: "いいえ"}, partial(setattr, owner, key)
    )


def listing(name: str, label: Message, now: list[str], store: Callable[[list[str]], None]) -> Setting:
    def apply(text: str) -> None:
        store([] if fold(text) == NONE else re.findall("[^、,]+", fold(text)))

    return Setting(Field(name, label, "、".join(now) or NONE), apply)
