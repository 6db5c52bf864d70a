"""What `{…}` in a draft calls up: a counter, a value of the game's, the status, or a face."""

import re
from functools import cached_property

from gm_assist.campaign.faces import insert_faces
from gm_assist.campaign.templates import STATUS
from gm_assist.campaign.transaction import Transaction
from gm_assist.thread.open_table import Table, fill_counters, parse_table
from gm_assist.thread.open_table.counters import HIDDEN
from gm_assist.thread.referee import Referee


def status_lines(tx: Transaction, referee: Referee) -> list[str]:
    """The game's sheet, and the GM's counters."""
    words = tx.words
    counters = [
        words(
            "共通/カウンター",
            名前=name,
            値=HIDDEN if c.secret else c.value,
            上限="" if c.secret else c.high or "",
        )
        for name, c in tx.sheet.counters.items()
    ]
    rows = ("　".join(counters[at : at + 4]) for at in range(0, len(counters), 4))
    return [*referee.game.sheet(referee.run.state, words), *rows]


class Placeholders:
    """Loads only what `text` may call for."""

    def __init__(self, tx: Transaction, text: str) -> None:
        self._tx, self._text = tx, text
        self._is_used = "{" in text or "｛" in text

    @cached_property
    def _faces(self) -> dict[str, str]:
        return self._tx.campaign.home.faces() if re.search("[{｛][^{}\n]+[:：]", self._text) else {}

    @cached_property
    def values(self) -> dict[str, object]:
        if not self._is_used:
            return {}
        tx, referee = self._tx, self._tx.referee
        fields = {field.name: field.value for field in referee.game.fields(referee.run.state)}
        numbers = {name: int(value) for name, value in fields.items() if re.fullmatch("-?[0-9]{1,9}", value)}
        counters = {name: counter.value for name, counter in tx.sheet.counters.items()}
        return {**fields, **numbers, **self._faces, STATUS: "\n".join(status_lines(tx, referee)), **counters}

    @cached_property
    def secrets(self) -> list[str]:
        return [name for name, counter in self._tx.sheet.counters.items() if counter.secret] * self._is_used

    @cached_property
    def tables(self) -> dict[str, Table]:
        """天気表 is also rolled as 【表:天気】."""
        kept = self._tx.sheet.tables if "表" in self._text else {}
        tables = {name: parse_table(text) for name, text in kept.items()}
        return {name.removesuffix("表"): table for name, table in tables.items()} | tables

    def filled(self, line: str) -> str:
        if "{" not in line and "｛" not in line:
            return line
        return fill_counters(insert_faces(line, self._faces).text, self.values, self.secrets)
