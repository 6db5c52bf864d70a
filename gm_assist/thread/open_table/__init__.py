"""The open table: the asks, dice and counters in a post that the GM typed as they always have."""

from gm_assist.thread.open_table.ask import Alternative, Kind, Outcome, OwnAsk
from gm_assist.thread.open_table.counters import fill_counters, unknown_counters
from gm_assist.thread.open_table.dice import (
    PendingDice,
    Rolled,
    pending_dice,
    roll_text,
    unroll,
)
from gm_assist.thread.open_table.finder import find_asks
from gm_assist.thread.open_table.findings import Doubt, Findings, Problem
from gm_assist.thread.open_table.rows import Row, Special
from gm_assist.thread.open_table.tables import Table, parse_table

__all__ = [
    "Alternative",
    "Doubt",
    "Findings",
    "Kind",
    "Outcome",
    "OwnAsk",
    "PendingDice",
    "Problem",
    "Rolled",
    "Row",
    "Special",
    "Table",
    "fill_counters",
    "find_asks",
    "parse_table",
    "pending_dice",
    "roll_text",
    "unknown_counters",
    "unroll",
]
