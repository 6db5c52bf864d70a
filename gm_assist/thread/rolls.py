"""From a key and a reply to dice: one percentile roll, one table roll, and a stream for the rest."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from struct import unpack

from gm_assist.rules.engine import CRITICAL, FUMBLE, passes
from gm_assist.rules.play import PlayRules
from gm_assist.thread.record.lines import Row, Sum
from gm_assist.thread.record.signing import digest
from gm_assist.thread.text import fold

KEY = re.compile(r"[0-9]{2}[A-Za-z]{16}[0-9]{2}")


class Stream:
    """Fair dice from SHA-256 in counter mode."""

    def __init__(self, purpose: str, *fields: object) -> None:
        self._words: Iterator[int] = (w for n in count() for w in unpack(">8I", digest(purpose, *fields, n)))

    def below(self, bound: int) -> int:
        """Words past the last whole multiple of the bound would favour low results, and are dropped."""
        return next(word for word in self._words if word < 2**32 - 2**32 % bound) % bound


def hidden_number(key: str, play: PlayRules) -> int:
    return int(key[:2]) if play.hidden == "digits" else Stream("hidden", key).below(100)


def reply_fields(replies: Iterable[tuple[str, str]]) -> list[str]:
    return [fold(field) for reply in replies for field in reply]


@dataclass(frozen=True, slots=True)
class Seed:
    """A revealed key and the answer that met it."""

    roll: int
    key: str
    value: str
    replies: tuple[tuple[str, str], ...]  # each one's timestamp and ID
    reply: int = 0  # the number of the last
    aside: bool = False  # rolled for a one-off, so an undo never hands it to the main game

    @property
    def number(self) -> int | None:
        return int(self.value) if re.fullmatch(r"[0-9]{1,9}", self.value) else None

    def stream(self) -> Stream:
        return Stream("dice", self.key, fold(self.value), *reply_fields(self.replies))

    def total(self, play: PlayRules) -> tuple[int, str]:
        """The percentile roll, 1–100, and its working."""
        hidden, value = hidden_number(self.key, play), self.number or 0
        match play.chance:
            case "trip":
                raw, working = hidden + value, f"{hidden}＋{value}＝"
            case "trip_comma":
                comma = int(self.replies[-1][0].partition(".")[2][:2] or 0)
                raw, working = hidden + value + comma, f"{hidden}＋{value}＋コンマ{comma}＝"
            case "seconds":
                raw, working = value * 10 + hidden % 10, f"秒{value}×10＋酉の末尾{hidden % 10}＝"
            case "comma_doubles" if value % 100 % 11 == 0:
                return CRITICAL, f"コンマ{value % 100:02} ゾロ目 → {CRITICAL}"
            case source:
                raw, working = (
                    value,
                    {"board_dice": "ダイス", "comma_reversed": "コンマ反転"}.get(source, "コンマ"),
                )
        total = raw % 100 or FUMBLE
        return total, f"{working}{raw}" + (f" → {total}" if raw != total else "")

    def percent(self, play: PlayRules, rate: int) -> tuple[int, Sum]:
        total, working = self.total(play)
        verdict = ("大" if total in (CRITICAL, FUMBLE) else "") + ("成功" if passes(total, rate) else "失敗")
        return total, Sum(working, "≦" if total <= rate else "＞", rate, verdict)

    def row(self, play: PlayRules, rows: int) -> tuple[int, Row]:
        """Fair only where `rows` divides 100. At the classic pace a table has a trip to itself."""
        secret = hidden_number(self.key, play) if play.pace == "classic" else int(self.key[-2:])
        value = self.number or 0
        row, how = (secret + value) % rows, "下一桁" if rows == 10 else f"{rows}で割った余り"
        return row, Row(f"{secret}＋{value}＝{secret + value} → {how} {row}")


def rows_of(line: Row) -> int:
    found = re.search(r"([0-9]{1,3})で割った", fold(line.working))
    return int(found[1]) if found else 10
