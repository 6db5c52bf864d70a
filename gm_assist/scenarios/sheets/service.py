"""A character from character-sheets.appspot.com/satasupe."""

import re
from typing import Any

from gm_assist.games.satasupe.rules.sheets import FULL_POINTS
from gm_assist.messages import message
from gm_assist.scenarios.sheets.cells import Cell

_SCORES = {
    **{stat: f"base.abl.{stat}.value" for stat in ("crime", "life", "love", "culture", "combat")},
    **{stat: f"base.gift.{stat}.value" for stat in ("body", "mind")},
    **{stat: f"base.power.{stat}" for stat in ("initiative", "attack", "destroy")},
    "temper": "base.emotion",
    "trauma": "cond.trauma.value",
}
_POINTS_LOST = {"body_points": "cond.body.value", "mind_points": "cond.mental.value"}
_DAMAGE = re.compile(
    r"(?P<fixed>[0-9]{1,2})|(?:[〔【]?破(?:壊力?)?[〕】]?|(?=[+±-]))(?:±0|(?P<plus>[+-][0-9]{1,2}))?"
)
_AGES = re.compile("年下|同い年|年上")
_HOBBY = re.compile(r"hobby\.([0-9]{1,2})_([0-9]{1,2})")


def read_service(root: Cell) -> dict[str, Any]:
    base = root.at("base")
    sheet: dict[str, Any] = {key: root.at(path).number() for key, path in _SCORES.items()}
    sheet |= {key: _points_left(root.at(path)) for key, path in _POINTS_LOST.items()}
    sheet |= {
        "name": base.at("name").name(),
        "aliases": [kana] if (kana := base.at("nameKana").name()) else None,
        "groups": [base.at(key).name() for key in ("team", "alliance") if base.at(key).plain()],
        "experience": (base.at("exp.total").number() or 0) - (base.at("exp.waste").number() or 0),
        "sex": base.at("sex").text(8),
        "age": _age(base.at("age")),
        "languages": base.at("langueges").names() or None,  # the service's own spelling
        "hobbies": _hobbies(root.at("learned")),
        **_likes(base.at("favorites")),
        **_gear(root),
        "talents": [
            _item(half)
            for row in root.at("karma").rows()
            for half in _named([row.at("talent"), row.at("price")])
        ],
    }
    if (captives := root.at("cond.prisoner.value")).plain() not in ("", "0"):
        captives.note(message("sheets.unread", value=captives.text(), key="captives"))
    return sheet


def _named(rows: list[Cell]) -> list[Cell]:
    return [row for row in rows if row.at("name").plain()]


def _points_left(cell: Cell) -> int | None:
    if not (lost := cell.number()):
        return None
    cell.note(message("sheets.points_lost", lost=lost, left=FULL_POINTS - lost))
    return FULL_POINTS - lost


def _age(cell: Cell) -> int | None:
    if found := re.fullmatch("([0-9]{1,4}) ?[歳才]?", cell.plain()):
        return int(found[1])
    if cell.plain():
        cell.note(message("sheets.unread", value=cell.text(), key="age"))
    return None


def _hobbies(learned: Cell) -> list[str]:
    ids = (_HOBBY.fullmatch(row.at("id").plain()) for row in learned.rows())
    if hobbies := [f"趣味{found[1]}-{found[2]}" for found in ids if found]:
        learned.note(message("sheets.hobby_numbers"))
    return hobbies


def _likes(cell: Cell) -> dict[str, str]:
    """`ワイルドな年上` is a type and an age."""
    age = _AGES.search(cell.plain())
    looks = re.sub(
        "[なの、,/・ ]+$|^[、,/・ ]+", "", re.sub("が好き。?", "", _AGES.sub("", cell.plain()[:40]))
    )
    return {"likes_age": age[0] if age else "", "likes_looks": Cell(looks, cell.place, cell.remarks).name()}


def _gear(root: Cell) -> dict[str, list[dict[str, Any]]]:
    """A weapon or a vehicle whose figures cannot be read is kept as an item, for the GM to rule on."""
    gear = {"items": [_item(row) | _carried(row) for row in _named(root.at("outfits").rows())]}
    for key, read, labels in (
        ("weapons", _weapon, {"aim": "命中", "damage": "ダメージ", "range": "射程"}),
        ("vehicles", _vehicle, {"speed": "スピード", "frame": "車体", "burden": "荷物"}),
    ):
        gear[key] = []
        for row in _named(root.at(key).rows()):
            common = {"name": row.at("name").name(), **_carried(row)}
            if isinstance(figures := read(row), Cell):
                figures.note(message("sheets.kept_as_item", value=figures.text(), name=common["name"]))
                gear["items"].append(common | {"text": _described(row, labels | {"notes": "特殊機能"})})
            else:
                gear[key].append(common | figures | {"features": row.at("notes").names()})
    return gear


def _weapon(row: Cell) -> dict[str, Any] | Cell:
    """Its figures, or the cell that cannot be read."""
    reach = row.at("range").plain()
    shoots, strikes = "射" in reach, "格" in reach or "白兵" in reach
    if (aim := row.at("aim").whole()) is None:
        return row.at("aim")
    if not (damage := _DAMAGE.fullmatch(row.at("damage").plain().replace(" ", ""))):
        return row.at("damage")
    if shoots == strikes:
        return row.at("range")
    return {
        "aim": aim,
        "damage": int(damage["fixed"] or damage["plus"] or 0),
        "adds_destroy": not damage["fixed"],
        "reach": "射撃" if shoots else "格闘",
        "blade": "白兵" in reach + row.at("notes").plain(),
    }


def _vehicle(row: Cell) -> dict[str, Any] | Cell:
    cells = {key: row.at(key) for key in ("speed", "frame", "burden")}
    for key, cell in cells.items():
        if cell.whole() is None and (cell.plain() or key == "speed"):
            return cell
    return {key: cell.whole() or 0 for key, cell in cells.items()}


def _item(row: Cell) -> dict[str, Any]:
    return {
        "name": row.at("name").name(),
        "timing": row.at("use").text(20),
        "text": _described(row, {"target": "対象", "judge": "判定", "effect": "効果", "notes": "備考"}),
        "features": ["暗視"] if "暗視" in re.split("[ 、。,/・]", row.at("notes").plain()) else [],
    }


def _described(row: Cell, labels: dict[str, str]) -> str:
    parts = (f"{label}：{row.at(key).text()}" for key, label in labels.items() if row.at(key).plain())
    return Cell(" / ".join(parts), row.place, row.remarks).text()


def _carried(row: Cell) -> dict[str, Any]:
    return {"carried": not re.search("乗り?物|アジト", row.at("place").plain())}
