"""The rules of play, as an opening post announces them."""

import re
from collections.abc import Iterable
from typing import Any

from gm_assist.rules.play import PlayRules
from gm_assist.thread.text import fold

# A rule's usual value, and its phrase for each value; the phrase under None takes any other number.
_RULES: dict[str, tuple[Any, dict[Any, str]]] = {
    "chance": (
        "trip",
        {
            "trip": "出目は酉の数字＋安価の数字の下二桁",
            "trip_comma": "出目は酉の数字＋安価の数字＋コンマの下二桁",
            "comma": "出目は安価のコンマ",
            "comma_reversed": "出目は安価のコンマの反転",
            "comma_doubles": "出目は安価のコンマでゾロ目は01扱い",
            "seconds": "出目は秒の末尾が十の位で酉の数字の末尾が一の位",
            "board_dice": "出目は板のダイス",
        },
    ),
    "hidden": (
        "digits",
        {"digits": "酉の数字はキーの先頭2桁", "digest": "酉の数字はキー全体のハッシュから算出"},
    ),
    "pace": ("quick", {"quick": "表はキーの末尾2桁＋同じ安価で振る", "classic": "表も別の酉と安価で振る"}),
    "chatter": ("skip", {"skip": "雑談は数えない", "count": "雑談も数えて無効なら安価下"}),
    "repeat_after": (3, {0: "同じ安価に1人1回", None: "同じIDは{}分あければ再投稿可"}),
    "winner_sits_out": (False, {False: "連取り可", True: "連取り禁止"}),
    "tie": ("first", {"first": "同数は先に届いた方", "runoff": "同数は決選投票", "dice": "同数はダイス"}),
    "patience": (10, {0: "安価は届くまで待つ", None: "{}分で届かなければ再安価などあり"}),
}


def announce(play: PlayRules) -> str:
    """Only what differs from the usual."""
    return "／".join(
        phrases.get(value) or phrases[None].format(value)
        for name, (usual, phrases) in _RULES.items()
        if (value := getattr(play, name)) != usual
    )


def announced(lines: Iterable[str]) -> PlayRules:
    said = [phrase for line in lines for phrase in fold(line).split("/")]
    rules = {name: usual for name, (usual, _) in _RULES.items()}
    for name, (_, phrases) in _RULES.items():
        for value, phrase in phrases.items():
            pattern = re.escape(fold(phrase)).replace(r"\{\}", "([0-9]{1,4})")
            for found in filter(None, (re.fullmatch(pattern, text) for text in said)):
                rules[name] = min(int(found[1]), 1440) if value is None else value
    return PlayRules.model_validate(rules)
