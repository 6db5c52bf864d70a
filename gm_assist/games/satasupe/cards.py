"""A sheet, a shelf of gear or a table on one line, as an override gives it and a post shows it.

    葵／敵／犯罪3 生活2 攻撃力5／年齢30／趣味：映画、酒／武器：拳銃：射撃、命中7、ダメージ4、機能：必殺11
    2D6／2-6：何もない／7-12：小銭を拾った

A replay reads these, folded, so their meaning must not change.
The first release wrote JSON, which is still read.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from gm_assist.games.satasupe.escapes import escape, unescape
from gm_assist.games.satasupe.parsing import parse_stance
from gm_assist.games.satasupe.rules.notation import STATS
from gm_assist.games.satasupe.rules.sheets import Gear, Item, Sheet, Stance, Vehicle, Weapon
from gm_assist.games.satasupe.rules.state import State
from gm_assist.games.satasupe.rules.tables import Row, Table, Throw
from gm_assist.games.satasupe.spelling import standing_order
from gm_assist.messages import UserError
from gm_assist.thread.fields import NONE, among
from gm_assist.thread.text import fold

T = TypeVar("T")

SIDES = {"player": "味方", "enemy": "敵", "neutral": "中立"}
SHELVES: dict[str, tuple[str, type[Gear]]] = {
    "武器": ("weapons", Weapon),
    "乗物": ("vehicles", Vehicle),
    "アイテム": ("items", Item),
    "異能": ("talents", Item),
}
MORE = "続き"  # in place of a table's dice: these rows add to the table
# Of a row. Escaped, it still fits on a line; and it ends in no space, which a row would lose.
_PIECE = re.compile(r"\s*.{0,100}\S", re.DOTALL)

_FIGURES = STATS | {
    "肉体点": "body_points",
    "精神点": "mind_points",
    "トラウマ": "trauma",
    "経験点": "experience",
    "年齢": "age",
}
_FREE = {"性別": "sex", "トリップ": "trip"}
_WORDS = {"タイプ": "looks", "好み": "likes_looks", "好みの年齢": "likes_age", "宝物表": "loot"}
_LISTS = {
    "別名": "aliases",
    "所属": "groups",
    "言語": "languages",
    "趣味": "hobbies",
    "トリコ": "captives",
    "準備": "ready",
}
_GEAR_FIGURES = {
    "命中": "aim",
    "ダメージ": "damage",
    "スピード": "speed",
    "車体": "frame",
    "荷物": "burden",
    "価格": "price",
}
_GEAR_MARKS: dict[str, tuple[str, object]] = {
    "射撃": ("reach", "射撃"),
    "格闘": ("reach", "格闘"),
    "白兵": ("blade", True),
    "破壊力を足す": ("adds_destroy", True),
    "おたから": ("treasure", True),
    "消耗品": ("used_up", True),
    "未携帯": ("carried", False),
}
_GEAR_LISTS = {"機能": "features", "効果": "effects"}
_FIGURE = "([^0-9:+-]+)([+-]?[0-9]{1,4})"
_TOTALS = re.compile("([0-9]{1,4})(?:-([0-9]{1,4}))?")


def validated(kind: type[T], value: object, json: bool = False) -> T:
    adapter = TypeAdapter(kind)
    try:
        return adapter.validate_json(str(value)) if json else adapter.validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"].startswith("satasupe."):
            raise UserError(first["type"], **first.get("ctx", {})) from None
        labels = {key: word for word, key in (_FIGURES | _FREE | _WORDS | _LISTS | _GEAR_FIGURES).items()}
        where = ".".join(labels.get(str(key), str(key)) for key in first["loc"]) or str(value)[:30]
        raise UserError("satasupe.bad_value", where=where, problem=first["msg"]) from None


def spell_sheet(sheet: Sheet) -> str:
    """Without its items' descriptions, which no rule reads."""
    given = sheet.model_dump(exclude_defaults=True)
    figures = [
        f"{word}{getattr(sheet, key)}" for word, key in _FIGURES.items() if key in given or word in STATS
    ]
    parts = [sheet.name, SIDES[sheet.side], " ".join(figures)]
    parts += [f"{word}：{escape(given[key])}" for word, key in _FREE.items() if key in given]
    parts += [f"{word}：{given[key]}" for word, key in _WORDS.items() if key in given]
    parts += [f"{word}：{'、'.join(given[key])}" for word, key in _LISTS.items() if key in given]
    for word, (shelf, _) in SHELVES.items():
        parts += [f"{word}：{_spell_gear(gear)}" for gear in getattr(sheet, shelf)]
    if orders := given.get("stance"):
        parts.append(f"方針：{'、'.join(standing_order(*each) for each in orders.items())}")
    return "／".join(parts)


def parse_sheet(state: State, text: str) -> Sheet:
    if text.startswith("{") and "/" not in text.partition(":")[0]:
        return validated(Sheet, text, json=True)
    name, *parts = fold(text).split("/")
    sides = {word: side for side, word in SIDES.items()}
    data: dict[str, Any] = {"name": name}
    for part in filter(None, parts):
        word, _, value = part.partition(":")
        if part in sides:
            data["side"] = sides[part]
        elif re.fullmatch(f"(?:{_FIGURE})+", part):
            data |= {
                _FIGURES[among(label, _FIGURES)]: int(figure) for label, figure in re.findall(_FIGURE, part)
            }
        elif word in SHELVES:
            data.setdefault(SHELVES[word][0], []).append(_parse_gear(value))
        elif word in _LISTS:
            data[_LISTS[word]] = re.findall("[^、,]+", value)
        elif word in _FREE or word in _WORDS:
            data[(_FREE | _WORDS)[word]] = unescape(value) if word in _FREE else value
        elif word == "方針" and (changes := parse_stance(state, Stance(), value.split("、"))) is not None:
            data["stance"] = dict(changes)
        else:
            raise UserError("satasupe.bad_card", text=part[:40])
    return validated(Sheet, data)


def spell_shelf(shelf: Iterable[Gear]) -> str:
    return "／".join(map(_spell_gear, shelf)) or NONE


def parse_shelf(kind: type[Gear], text: str, held: Iterable[Gear]) -> tuple[Gear, ...]:
    """Bare names may be parted by 、 too. One that is `held` keeps what is known of it."""
    known = {fold(gear.name): gear for gear in reversed(list(held))}
    parts = [] if fold(text) == NONE else fold(text).split("/")
    shelf = []
    for entry in (
        each for part in parts for each in ([part] if ":" in part else re.findall("[^、,]+", part))
    ):
        data = _parse_gear(entry)
        if old := known.get(data["name"]):
            data |= old.model_dump(include={"name", "text"} if ":" in entry else None)
        elif ":" not in entry and kind is not Item:
            raise UserError("satasupe.bad_gear", text=entry[:40])
        shelf.append(validated(kind, data))
    return tuple(shelf)


def _spell_gear(gear: Gear) -> str:
    given = gear.model_dump(exclude_defaults=True)
    traits = [word for word, (key, value) in _GEAR_MARKS.items() if given.get(key) == value]
    traits += [f"{word}{given[key]}" for word, key in _GEAR_FIGURES.items() if key in given]
    traits += [f"使用：{escape(given['timing'], '、,')}"] if "timing" in given else []
    traits += [
        f"{word}：{each}"
        for word, key in _GEAR_LISTS.items()
        if key in given
        for each in given[key] or [NONE]
    ]
    return f"{gear.name}：{'、'.join(traits)}" if traits else gear.name


def _parse_gear(text: str) -> dict[str, Any]:
    name, _, traits = text.partition(":")
    data: dict[str, Any] = {"name": name}
    for trait in re.findall("[^、,]+", traits):
        word, _, value = trait.partition(":")
        if trait in _GEAR_MARKS:
            data.update([_GEAR_MARKS[trait]])
        elif (found := re.fullmatch(_FIGURE, trait)) and found[1] in _GEAR_FIGURES:
            data[_GEAR_FIGURES[found[1]]] = int(found[2])
        elif word in _GEAR_LISTS:
            data.setdefault(_GEAR_LISTS[word], []).append(value)
        elif word == "使用":
            data["timing"] = unescape(value)
        else:
            raise UserError("satasupe.bad_gear", text=trait[:40])
    return data


def spell_table(table: Table, longest: int) -> list[str]:
    """One line, and as many more, each starting 続き, as a long table needs. Effects are the GM's to rule."""
    lines = [table.dice]
    for entry in (each for row in table.rows for each in _spell_row(row)):
        if len(lines[-1]) + len(entry) >= longest:
            lines.append(MORE)
        lines[-1] += f"／{entry}"
    return lines


def _spell_row(row: Row) -> Iterator[str]:
    runs = [
        [total for _, total in run] for _, run in groupby(enumerate(row.on), lambda pair: pair[1] - pair[0])
    ]
    totals = "、".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    for piece in _PIECE.findall(row.text) or [""]:
        yield f"{totals}：{escape(piece)}"


def parse_table(text: str, so_far: Table | None) -> Table:
    """Totals that are given again add to their row's text. A total that is not given has an empty row."""
    if text.startswith("{"):
        return validated(Table, text, json=True)
    dice, *entries = fold(text).split("/")
    rows: dict[tuple[int, ...], str] = {}
    if dice == MORE and so_far:
        dice, rows = so_far.dice, {row.on: row.text for row in so_far.rows if row.text}
    for entry in entries:
        totals, colon, prose = entry.partition(":")
        spans = [_TOTALS.fullmatch(span) for span in re.split("[、,]", totals)]
        if not (colon and all(spans)):
            raise UserError("satasupe.bad_table", text=entry[:40])
        on = tuple(n for span in spans if span for n in range(int(span[1]), int(span[2] or span[1]) + 1))
        rows[on] = rows.get(on, "") + unescape(prose)
    try:
        missing = set(Throw.of(dice.upper()).totals).difference(*rows)
    except ValueError:
        raise UserError("satasupe.bad_table", text=dice[:40]) from None
    listed = [{"on": on, "text": prose} for on, prose in sorted((rows | {(n,): "" for n in missing}).items())]
    return validated(Table, {"dice": dice.upper(), "rows": listed})
