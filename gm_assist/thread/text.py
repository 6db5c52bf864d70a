"""Text as it survives a board, which may change spaces, widths, dashes and tildes."""

import re
import unicodedata

from gm_assist.messages import UserError

_SAME = str.maketrans("〜−‖―—", "~-∥--")
_LINK = re.compile(r">>[0-9]+")


def spaced(text: str) -> str:
    """In one width, with one space for any run of white space."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_SAME).split())


def fold(text: str) -> str:
    """Two texts that a board could turn into each other fold to the same string."""
    return spaced(text).replace(" ", "")


def unlinked(text: str) -> str:
    """Folded, and without the links, which some boards rewrite when they renumber."""
    return _LINK.sub("", fold(text))


def without_brackets(text: str) -> str:
    return text.translate(str.maketrans("【】", "〔〕"))


def one_line(text: str, longest: int = 400) -> str:
    """For the record: no line break, no link for a board to rewrite, no numbers parted by spaces alone."""
    if len(text) > longest:
        raise UserError("campaign.too_long", most=longest)
    text = " ".join(text.encode(errors="replace").decode().split())
    return re.sub("[>＞]{2}", "レス", re.sub(r"(?<=\d) (?=\d)", "、", text))
