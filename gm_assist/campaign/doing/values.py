"""Setting a value: one of the game's, which is published, or a counter of the GM's own, which is not."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.doing.actions import amendment
from gm_assist.campaign.doing.intending import intend
from gm_assist.campaign.doing.queue import typed
from gm_assist.campaign.drafting.redrafting import redraft
from gm_assist.campaign.storing.models import Counter
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError
from gm_assist.thread import moves
from gm_assist.thread.open_table import parse_table
from gm_assist.thread.text import fold, one_line

MOST_COUNTERS = 500
_MINUS = "-－−‐–—―"
_CHANGE = re.compile(rf"([^=＝]*?[^\s=＝*＊×/／÷])\s*([{_MINUS}+＋]?)[=＝](?![=＝])\s*(.*)", re.DOTALL)
_NAME = re.compile(r"[^{}｛｝【】\s][^{}｛｝【】]{0,39}")


class Change(NamedTuple):
    name: str
    sign: int  # 0 sets the value
    value: str


def parse_change(text: str) -> Change:
    if not (found := _CHANGE.fullmatch(text.strip())):
        raise UserError("cli.not_a_pair", text=text)
    return Change(one_line(found[1]), {"": 0, "+": 1, "＋": 1}.get(found[2], -1), found[3].strip())


def as_number(text: str) -> int | None:
    folded = re.sub(f"^[{_MINUS}ー]", "-", fold(text))
    is_whole = re.fullmatch("[+-]?(?:[0-9]{1,9}|[0-9]{1,3}(?:,[0-9]{3}){1,2})", folded)
    return int(folded.replace(",", "")) if is_whole else None


def _changed(change: Change, old: object) -> int | str:
    number = as_number(change.value)
    if not change.sign:
        return one_line(change.value, 1500) if number is None else number
    if number is None or (base := as_number(str(old))) is None:
        raise UserError("sheet.not_a_number", name=change.name, value=change.value if number is None else old)
    return base + change.sign * number


def set_values(campaign: Campaign, serial: int, changes: Sequence[Change], reason: str = "") -> None:
    """All of them, or none. A name that the game does not know is a counter's."""
    with campaign.as_of(serial) as tx:
        referee, overrides = tx.referee, list[tuple[str, str]]()
        fields = {field.name: field.value for field in referee.game.fields(referee.run.state)}
        for typed_change in changes:
            change = _as_meant(typed_change, [*tx.sheet.counters, *fields])
            if change.name in tx.sheet.counters or not (change.name in fields or _is_games(tx, change)):
                _set_counter(tx, change)
                continue
            value = str(_changed(change, fields.get(change.name, 0))) if change.sign else change.value
            fields[change.name] = value
            overrides.append((change.name, value))
        tx.progress.serial += 1
        _save(tx)
        if overrides and tx.is_frozen:
            raise UserError("campaign.in_flight")
        if overrides:
            intend(tx, amendment(overrides, reason))


def _plain(name: str) -> str:
    """One game writes アルマの正気度, and another 銀次・肉体点."""
    return re.sub("[の.]", "・", fold(name).lower())


def _as_meant(change: Change, names: Sequence[str]) -> Change:
    """A name may be in either width, and the minus key of a Japanese keyboard types ー."""
    known, typed_name = {_plain(name): name for name in reversed(names)}, _plain(change.name)
    if change.name in names:
        return change
    if typed_name in known:
        return change._replace(name=known[typed_name])
    if typed_name.endswith("ー") and typed_name[:-1] in known and not change.sign:
        return Change(known[typed_name[:-1]], -1, change.value)
    return change


def _is_games(tx: Transaction, change: Change) -> bool:
    """A game takes more names than it lists, such as a modifier's."""
    try:
        tx.referee_at(tx.referee.position).apply(moves.Amended(change.name, change.value))
    except UserError as error:
        return not error.message.key.endswith(("no_such_field", "out_of_turn"))
    return True


def _set_counter(tx: Transaction, change: Change) -> None:
    old = tx.sheet.counters.get(change.name) or Counter(value=0)
    _keep(tx, change.name, old.model_copy(update={"value": _changed(change, old.value)}))


def _keep(tx: Transaction, name: str, counter: Counter) -> None:
    """A number stops at the ends of its range."""
    if not _NAME.fullmatch(name):
        raise UserError("sheet.bad_name", name=name)
    if name not in tx.sheet.counters and len(tx.sheet.counters) >= MOST_COUNTERS:
        raise UserError("sheet.full", most=MOST_COUNTERS)
    low, high = counter.low, counter.high
    if low is not None and high is not None and low > high:
        raise UserError("sheet.bad_range", name=name)
    if isinstance(value := counter.value, int):
        value = value if low is None else max(low, value)
        counter.value = value if high is None else min(high, value)
    elif (low, high) != (None, None):
        raise UserError("sheet.not_a_number", name=name, value=value)
    tx.sheet.counters[name] = counter


def _save(tx: Transaction) -> None:
    tx.store.save(tx.sheet)
    redraft(tx)


def define_counter(
    tx: Transaction, name: str, value: str, low: str = "", high: str = "", secret: bool = False
) -> None:
    name = one_line(name)
    for end in (low, high):
        if end.strip() and as_number(end) is None:
            raise UserError("sheet.not_a_number", name=name, value=end)
    start = _changed(Change(name, 0, value.strip() or "0"), 0)
    _keep(tx, name, Counter(value=start, low=as_number(low), high=as_number(high), secret=secret))
    _save(tx)


def drop_counter(tx: Transaction, name: str) -> None:
    tx.sheet.counters.pop(name, None)
    _save(tx)


def _existing(tx: Transaction, name: str) -> str:
    if (
        found := _as_meant(Change(one_line(name), 1, ""), list(tx.sheet.counters)).name
    ) not in tx.sheet.counters:
        raise UserError("sheet.unknown", name=name)
    return found


def keep_secret(tx: Transaction, name: str, secret: bool) -> None:
    tx.sheet.counters[_existing(tx, name)].secret = secret
    _save(tx)


def set_range(tx: Transaction, name: str, low: str, high: str) -> None:
    old = tx.sheet.counters[name := _existing(tx, name)]
    define_counter(tx, name, str(old.value), low, high, old.secret)


def table_name(name: str) -> str:
    """A table is rolled by its name, which ends in 表."""
    return one_line(name).removesuffix("表") + "表"


def drop(tx: Transaction, name: str) -> None:
    """A counter, or else a table."""
    if name not in tx.sheet.counters and table_name(name) in tx.sheet.tables:
        keep_table(tx, name, "")
    else:
        drop_counter(tx, _existing(tx, name))


def keep_table(tx: Transaction, name: str, text: str) -> None:
    """An empty text drops it."""
    name, text = table_name(name), typed(text)
    if not _NAME.fullmatch(name) or name == "表":
        raise UserError("sheet.bad_name", name=name)
    if text.strip():
        parse_table(text)
    tx.sheet.tables = {key: value for key, value in (tx.sheet.tables | {name: text}).items() if value.strip()}
    _save(tx)


def keep_notes(tx: Transaction, text: str) -> None:
    tx.sheet.notes = typed(text)
    tx.store.save(tx.sheet)
