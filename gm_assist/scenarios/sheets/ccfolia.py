"""A character from ココフォリア's clipboard, where `status` and `params` are free lists of labels."""

from typing import Any

from gm_assist.games.satasupe.rules.notation import STATS
from gm_assist.messages import message
from gm_assist.scenarios.sheets.cells import Cell

_LABELS = STATS | {
    "肉体点": "body_points",
    "精神点": "mind_points",
    "トラウマ": "trauma",
    "経験点": "experience",
    "年齢": "age",
}


def read_ccfolia(data: Cell) -> dict[str, Any]:
    sheet: dict[str, Any] = {"name": data.at("name").name()}
    unread = []
    for row in (*data.at("status").rows(), *data.at("params").rows()):
        label = row.at("label").plain().replace(" ", "").strip("【】〔〕[]{}")
        cell = Cell(row.at("value").value, f"{row.place} ({label[:20]})", row.remarks)
        if label not in _LABELS:
            unread.append(label)
        elif (number := cell.number()) is not None and sheet.setdefault(_LABELS[label], number) != number:
            cell.refuse(message("sheets.twice", one=sheet[_LABELS[label]], other=number))
    if "initiative" not in sheet:
        sheet["initiative"] = data.at("initiative").number() or None  # 0 is the app's blank
    if labels := ", ".join(filter(None, unread)):
        data.note(message("sheets.unknown_labels", labels=labels))
    data.note(message("sheets.no_gear"))
    return sheet
