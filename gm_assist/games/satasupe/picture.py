"""The map in characters that all have the same width in ＭＳ Ｐゴシック.

Full-width letters and digits are narrower, so columns are numbered in kanji and a row's letter ends its
line. Edges get a row or a column only where something stands on one.
"""

from gm_assist.games.satasupe.rules.diorama import Cell, Diorama
from gm_assist.games.satasupe.rules.state import State
from gm_assist.games.satasupe.voice import Voice

FLOOR, GAP, MELEE, CROWD, VEHICLE = "□", "＿", "乱", "群", "車"
SIGNS = {
    "爆発物": "爆",
    "ダメージ源": "危",
    "拠点": "拠",
    "障害物": "障",
    "照明": "灯",
    "水場": "水",
    "壁": "■",
    "銃眼": "窓",
    "退路": "出",
}
ARROWS = dict(zip("北東南西", "↑→↓←", strict=True))
DIGITS = "十一二三四五六七八九"  # a column's last digit
# Not 乙 or 酉: on a board they mean "thanks" and "trip", and a mark is also a name in a reply.
SPARE_MARKS = {"player": "壱弐参肆伍陸漆捌玖拾", "other": "甲丙丁戊己庚辛壬癸丑寅卯辰巳午未申戌亥"}
_RESERVED = {MELEE, CROWD, VEHICLE, *SIGNS.values(), *DIGITS, *"北東南西上下左右乙酉草"}


def marks(state: State) -> dict[str, str]:
    """A kanji of each name that no other name has, or else a spare. Stable while the characters are."""
    names, taken = list(state.characters), set(_RESERVED)
    found = {}
    for name, each in state.characters.items():
        own = [sign for sign in name if _is_common_kanji(sign) and sum(sign in other for other in names) == 1]
        spare = SPARE_MARKS["player" if each.sheet.side == "player" else "other"]
        found[name] = next((sign for sign in (*own, *spare) if sign not in taken), "他")
        taken.add(found[name])
    return found


def _is_common_kanji(sign: str) -> bool:
    """In JIS X 0208, so every board can carry it."""
    return "一" <= sign <= "龠" and len(sign.encode("shift_jis", "ignore")) == 2


def draw(state: State, say: Voice) -> list[str]:
    diorama, drawn = state.diorama, marks(state)
    # Odd positions are cells, and even ones the edges between them.
    edges = {
        _position(diorama, place): SIGNS[things[0].kind]
        for place, things in diorama.things.items()
        if place[-1] in ARROWS
    }
    rows = sorted({*range(1, 2 * diorama.height, 2), *(y for y, _ in edges)})
    columns = sorted({*range(1, 2 * diorama.width, 2), *(x for _, x in edges)})

    def sign(y: int, x: int) -> str:
        if y % 2 and x % 2:
            return _cell_sign(state, drawn, Cell(y // 2, x // 2))
        around = [edges.get(spot) for spot in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1))]
        joint = not (y % 2 or x % 2) and sum(each in ("■", "窓") for each in around) > 1
        return edges.get((y, x), "■" if joint else GAP)

    heading = "".join(DIGITS[(x // 2 + 1) % 10] if x % 2 else GAP for x in columns)
    lines = [
        "".join(sign(y, x) for x in columns) + (f" {chr(ord('A') + y // 2)}" if y % 2 else "") for y in rows
    ]
    return [
        heading + (say.phrase("列数", 列数=diorama.width) if diorama.width > 10 else ""),
        *lines,
        *_legend("".join(lines), say),
    ]


def _position(diorama: Diorama, place: str) -> tuple[int, int]:
    cell, side = diorama.locate(place)
    beyond = cell.beside(side)
    return cell.row + beyond.row + 1, cell.column + beyond.column + 1


def _cell_sign(state: State, drawn: dict[str, str], cell: Cell) -> str:
    there = state.occupants(cell)
    standing = [each for each in there if each.able] or there
    if len(standing) > 1:
        return MELEE if any(each.active and state.in_melee(each) for each in standing) else CROWD
    if standing:
        return drawn[standing[0].name]
    if any(ride.cell == cell for ride in state.rides):
        return VEHICLE
    signs = [ARROWS.get(thing.direction) or SIGNS[thing.kind] for thing in state.diorama.at(cell)]
    return min(signs, key=[*ARROWS.values(), *SIGNS.values()].index, default=FLOOR)


def _legend(drawing: str, say: Voice) -> list[str]:
    names = {sign: kind for kind, sign in SIGNS.items()} | dict.fromkeys(ARROWS.values(), "滑る床")
    names |= {MELEE: "格闘中", CROWD: "複数", VEHICLE: "乗物"}
    entries = [f"{sign}={name}" for sign, name in names.items() if sign in drawing]
    return say("凡例", 凡例=" ".join(entries)) if entries else []
