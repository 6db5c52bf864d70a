"""From a key and a reply to dice: one percentile roll, one table roll, and a stream for the rest."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from struct import unpack

from gm_assist.rules.engine import CRITICAL, FUMBLE, passes
from gm_assist.rules.play import PlayRules, is_doubles
from gm_assist.thread.hashing import digest
from gm_assist.thread.moves import Row, Settle, Sum
from gm_assist.thread.text import fold

KEY = re.compile(r"[0-9]{2}[A-Za-z]{16}[0-9]{2}")
SOURCES = {"trip": "body", "trip_comma": "body", "comma_doubles": "comma"}  # the rest go by their own names


def source_of(play: PlayRules) -> str:
    """What an anchor reads from a reply, for a roll."""
    return SOURCES.get(play.chance, play.chance)


class Stream:
    """Fair dice from SHA-256 in counter mode."""

    def __init__(self, purpose: str, *fields: object) -> None:
        blocks = (digest(f"1/{purpose}", *fields, n) for n in count())
        self._words: Iterator[int] = (word for block in blocks for word in unpack(">8I", block))

    def below(self, bound: int) -> int:
        """Words past the last whole multiple of the bound would favour low results, and are dropped."""
        return next(word for word in self._words if word < 2**32 - 2**32 % bound) % bound


def hidden_number(key: str, play: PlayRules) -> int:
    return int(key[:2]) if play.hidden == "digits" else Stream("hidden", key).below(100)


def reply_fields(replies: Iterable[tuple[str, ...]]) -> list[str]:
    return [fold(field) for reply in replies for field in reply]


def comma_of(stamp: str) -> int:
    return int(stamp.partition(".")[2][:2] or 0)


@dataclass(frozen=True, slots=True)
class Result:
    """A settled percentile roll. One of the GM's own may have no rate."""

    number: int
    subject: str
    key: str
    hidden: int
    reply: int
    value: int
    total: int
    rate: int | None
    success: bool | None

    @property
    def verdict(self) -> str:
        return "" if self.rate is None else verdict(self.total, self.rate)


def verdict(total: int, rate: int) -> str:
    return ("大" if total in (CRITICAL, FUMBLE) else "") + ("成功" if passes(total, rate) else "失敗")


@dataclass(frozen=True, slots=True)
class Seed:
    """A revealed key and the answer that met it."""

    roll: int
    key: str
    value: str
    replies: tuple[tuple[str, ...], ...]  # their mark's hash; in record 1, each one's stamp and ID
    reply: int = 0  # the number of the last
    aside: bool = False  # rolled for an interruption, so an undo never hands it to the main game
    comma: int | None = None

    @classmethod
    def of(cls, move: Settle, roll: int, aside: bool = False) -> "Seed":
        replies = ((move.mark[:3],),) if move.mark else tuple((cite.stamp, cite.id) for cite in move.taken)
        return cls(roll, move.key, move.value, replies, move.taken[-1].number, aside, move.comma)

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
                raw, working = hidden + value, f"{hidden}+{value}="
            case "trip_comma":
                comma = comma_of(self.replies[-1][0]) if self.comma is None else self.comma
                raw, working = hidden + value + comma, f"{hidden}+{value}+コンマ{comma}="
            case "seconds":
                raw, working = value * 10 + hidden % 10, f"秒{value}×10+酉の末尾{hidden % 10}="
            case "comma_doubles" if is_doubles(value):
                return CRITICAL, f"コンマ{value % 100:02}ゾロ目→{CRITICAL}"
            case source:
                names = {"board_dice": "ダイス", "comma_reversed": "コンマ反転"}
                raw, working = value, names.get(source, "コンマ")
        total = raw % 100 or FUMBLE
        return total, f"{working}{raw}" + (f"→{total}" if raw != total else "")

    def percent(self, play: PlayRules, rate: int | None, subject: str = "") -> tuple[Result, Sum]:
        total, working = self.total(play)
        known = self.roll, subject, self.key, hidden_number(self.key, play), self.reply, self.number or 0
        if rate is None:
            return Result(*known, total, None, None), Sum(working)
        shown = Sum(working, "≦" if total <= rate else ">", rate, verdict(total, rate))
        return Result(*known, total, rate, passes(total, rate)), shown

    def row(self, play: PlayRules, rows: int) -> Row:
        """Fair only where `rows` divides 100. At the classic pace a table has a trip to itself."""
        secret = hidden_number(self.key, play) if play.pace == "classic" else int(self.key[-2:])
        value = self.number or 0
        return Row(secret, value, rows, (secret + value) % rows)
