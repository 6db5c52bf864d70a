"""Prose in an override. The rules get it folded, so whatever folding would lose is marked.

Japanese prose has ！？（）～ in full width, so those stand as they are, and the half-width ones are escaped.
Other full-width text goes in braces, a space is `_`, and anything else is `%` and its code point.
"""

import re
from unicodedata import combining

from gm_assist.thread.text import fold

_WIDE = {"!": "！", "?": "？", "(": "（", ")": "）", "~": "～", "...": "…"}
_SHORT = {" ": "_", "\n": "%n", "\u3000": "%s", "―": "%-", "《": "%[", "》": "%]", "/": "%|"}
_BACK = _WIDE | {short: sign for sign, short in _SHORT.items()}
_DIVIDERS = "%_{}/【】《》<>&"  # ours, the record's and a board's
_WIDENING = 0xFEE0
_PLAIN = re.compile("([０-９Ａ-Ｚａ-ｚ＊＋－．：；＝％]+)|.", re.DOTALL)
_ESCAPED = re.compile("|".join([r"\{([!-z]+)\}", "%(10[0-9a-f]{4}|[0-9a-f]{1,5});", *map(re.escape, _BACK)]))


def escape(text: str, also: str = "") -> str:
    """`also` are more signs that the text must not hold."""
    unsafe = _DIVIDERS + also + "." * (".." in text or "…" in text)

    def written(found: re.Match[str]) -> str:
        if found[1]:
            return f"{{{found[1]}}}"
        sign = found[0]
        if sign not in unsafe and unescape(fold(sign)) == sign and sign.isprintable() and not combining(sign):
            return sign
        return _SHORT.get(sign) or f"%{ord(sign):x};"

    return _PLAIN.sub(written, text)


def unescape(folded: str) -> str:
    def meant(found: re.Match[str]) -> str:
        if found[1]:
            return "".join(chr(ord(sign) + _WIDENING) for sign in found[1])
        return chr(int(found[2], 16)) if found[2] else _BACK[found[0]]

    return _ESCAPED.sub(meant, folded)
