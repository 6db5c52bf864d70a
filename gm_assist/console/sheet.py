"""The GM's own sheet: counters, named tables, private notes and the latest results."""

import re
from collections.abc import Container
from itertools import chain, islice
from typing import NamedTuple

from flask import Blueprint, request

from gm_assist.campaign.doing import queue, values
from gm_assist.campaign.drafting.merging import lines_of, merge
from gm_assist.campaign.storing.models import Drafted, Entry
from gm_assist.campaign.transaction import Transaction
from gm_assist.console.web import Answer, beside, home, regardless, typed, whole
from gm_assist.messages import UserError
from gm_assist.thread.text import one_line

pages = Blueprint("sheet", __name__, url_prefix="/c/<name>/sheet")
_LOOKED_AT, _SHOWN = 30, 3  # the latest moves, and the results among them
_ROLLED = re.compile(r"[:：=＝](-?[0-9]+)】(?:[^【】＝\s]+＝(-?[0-9]+))?")  # the die, and any sum with it


class Outcome(NamedTuple):
    text: str
    value: str  # for a counter; empty where there is none


class Results(NamedTuple):
    """Newest first."""

    answers: list[Outcome]
    dice: list[Outcome]


def latest_results(tx: Transaction) -> Results:
    entries: chain[Drafted | Entry] = chain(tx.draft.entries[::-1], islice(tx.store.entries(), _LOOKED_AT))
    answers = [entry.verdict.answer for entry in entries if entry.verdict and entry.verdict.answer]
    outcomes = []
    for answer in answers[:_SHOWN]:
        value = "、".join(map(str, answer.value)) if isinstance(answer.value, list) else str(answer.value)
        outcomes.append(Outcome(f"{answer.subject} → {value}　{answer.label or ''}".strip(), value))
    return Results(outcomes, [Outcome(line, _last_total(line)) for line in reversed(tx.sheet.rolled)])


def _last_total(line: str) -> str:
    return next((total or die for die, total in reversed(_ROLLED.findall(line))), "")


def _require_free(name: str, names: Container[str]) -> None:
    if one_line(name) in names:
        raise UserError("counters.taken", name=name)


@pages.post("/counter")
def counter(name: str) -> Answer:
    """`was` is the name that it had as the form opened."""
    campaign = home().open(name)
    fields = {"bad_name": "name", "full": "name", "taken": "name", "bad_range": "high"}
    with beside("value", **fields), campaign.transaction() as tx:
        if typed("drop") or typed("was") not in ("", typed("name")):
            values.drop_counter(tx, typed("was"))
        if not typed("drop"):
            if typed("name") != typed("was"):
                _require_free(typed("name"), tx.sheet.counters)
            values.define_counter(
                tx, typed("name"), typed("value"), typed("low"), typed("high"), bool(typed("secret"))
            )
    return {}


@pages.post("/set")
def set_value(name: str) -> Answer:
    """A counter, or one of the game's values."""
    with beside("value", bad_name="name", full="name"):
        change = values.Change(
            one_line(typed("name")), {"+": 1, "-": -1}.get(typed("sign"), 0), typed("value")
        )
        values.set_values(home().open(name), whole("serial"), [change])
    return {}


@pages.post("/step")
def step(name: str) -> Answer:
    """One up or down. It needs no serial number, so that each of several quick clicks counts."""
    change = values.Change(typed("name"), 1 if typed("sign") == "+" else -1, "1")
    regardless(campaign := home().open(name), lambda serial: values.set_values(campaign, serial, [change]))
    return {}


@pages.post("/table")
def table(name: str) -> Answer:
    with beside("rows", bad_name="name", taken="name"), home().open(name).transaction() as tx:
        if typed("was"):
            values.keep_table(tx, typed("was"), "")
        if not typed("drop"):
            _require_free(values.table_name(typed("name")), tx.sheet.tables)
            if not typed("rows"):
                raise UserError("open_table.short_table")
            values.keep_table(tx, typed("name"), typed("rows"))
    return {}


@pages.post("/notes")
def notes(name: str) -> Answer:
    """Another tab may have saved since this one began from `base`. Both keep their lines."""
    with beside("text"), home().open(name).transaction() as tx:
        text, base = (queue.typed(request.form[field]) for field in ("text", "base"))
        if base != tx.sheet.notes:
            merged = merge(lines_of(base), lines_of(text), lines_of(tx.sheet.notes))
            text = "\n".join([*merged.lines, *merged.set_aside])
        values.keep_notes(tx, text)
    return {}
