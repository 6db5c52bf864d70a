"""Text as it survives a board, which may change spaces, widths, dashes and tildes."""

import re
import unicodedata

from gm_assist.messages import UserError

GAME_MARK = "◇"

_SAME = str.maketrans("〜−‖―—", "~-∥--")
_LINK = re.compile(r">>[0-9]+")
_VALUE = re.compile(r"【[^【】]*】|[+-]?[0-9]+|大?成功|大?失敗|勝利|敗北")


def fold(text: str) -> str:
    """Two texts that a board could turn into each other fold to the same string."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_SAME).split())


def one_line(text: str, longest: int = 400) -> str:
    """For a line of the record: no break, no link for a board to rewrite, no numbers parted by spaces alone."""
    if len(text) > longest:
        raise UserError("campaign.too_long", most=longest)
    text = " ".join(text.encode(errors="replace").decode().split())
    return re.sub("[>＞]{2}", "レス", re.sub(r"(?<=\d) (?=\d)", "、", text))


def values(line: str) -> list[str]:
    """What is signed of a game's line: its numbers, 【terms】 and verdicts. The prose between is free."""
    return _VALUE.findall(_LINK.sub("", fold(line)))
