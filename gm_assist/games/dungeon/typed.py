"""Stats typed on the spot for a one-off battle, spelled `味方:42,36,22,16,18,26/敵:50,40,30,20,10,5`."""

import re
import unicodedata
from collections.abc import Sequence

from gm_assist.games.dungeon.orders import stat_words
from gm_assist.games.dungeon.rules.names import STATS
from gm_assist.games.dungeon.rules.rating import Stats
from gm_assist.messages import UserError, message
from gm_assist.thread.text import fold

OURS, THEIRS = "味方", "敵"
_LONGEST_LINE = 400
_SIX = ",".join(["[0-9]{1,4}"] * 6)
_FIGURE = re.compile(r"([^0-9]*)([0-9]+)")


def spell_sides(party: str | None, enemy: str, names: Sequence[str] = STATS) -> str:
    """A battle's `detail`, from what the GM typed for each side. The dungeon has its own party: give None."""
    lines = {THEIRS: enemy} if party is None else {OURS: party, THEIRS: enemy}
    return "/".join(f"{side}:{','.join(map(str, _read(side, line, names)))}" for side, line in lines.items())


def parse_sides(detail: str, *sides: str) -> list[Stats]:
    found = re.fullmatch("/".join(f"{side}:({_SIX})" for side in sides), fold(detail))
    if not found:
        example = "/".join(f"{side}:50,40,30,20,10,5" for side in sides)
        raise UserError("dungeon.bad_sides", text=detail[:80], example=example)
    return [tuple(map(int, figures.split(","))) for figures in found.groups()]


def _read(side: str, line: str, names: Sequence[str]) -> Stats:
    """Six figures in the usual order, or each after its stat's name, in any order."""
    about = {"side": message("tracker.ours" if side == OURS else "tracker.theirs"), "text": line[:80]}
    text = unicodedata.normalize("NFKC", line[: _LONGEST_LINE + 1])
    pairs = _FIGURE.findall(text) if len(line) <= _LONGEST_LINE and re.search("[0-9]", text) else []
    odd = re.search(r"[0-9]\.[0-9]|[0-9]{5}|(?<![0-9])[-−][0-9]", text)
    if len(pairs) != len(names) or odd:
        raise UserError("dungeon.bad_side", names="・".join(names), **about)
    labels = [re.sub(r"^\W+|\W+$", "", fold(label)) for label, _ in pairs]
    if not any(labels[1:]):  # whatever leads the first figure is the side's name
        return tuple(int(figure) for _, figure in pairs)
    known = {
        fold(word): stat for stat in range(len(names)) for word in (names[stat], *stat_words(names, stat))
    }
    figures: dict[int, int] = {}
    for label, (_, figure) in zip(labels, pairs, strict=True):
        word = max((word for word in known if label.endswith(word)), key=len, default=None)
        if word is None or (word != label and figures) or known[word] in figures:
            raise UserError("dungeon.bad_stat_name", name=label or figure, names="・".join(names), **about)
        figures[known[word]] = int(figure)
    return tuple(figures[stat] for stat in range(len(names)))
