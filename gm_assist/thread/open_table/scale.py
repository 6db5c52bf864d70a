"""From a table, a check and their clauses to the numbers of an ask."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import prod

from gm_assist.messages import Message, message
from gm_assist.thread.anchors import Anchor
from gm_assist.thread.open_table.ask import OwnAsk
from gm_assist.thread.open_table.clauses import Clause
from gm_assist.thread.open_table.counters import counter_name
from gm_assist.thread.open_table.lists import OPEN, Item
from gm_assist.thread.open_table.rows import Row, Special, faults, spell

_OPERAND = re.compile(r"([-+×*]?) ?(?:([0-9]+)|\{([^{}]+)\})")
_DIGITS = ("comma_last_digit", "seconds")


@dataclass(slots=True)
class Scale:
    """Works out one ask, and keeps what there is to say of it."""

    counters: Mapping[str, object]
    secret_names: Collection[str]
    problems: list[tuple[int, Message]] = field(default_factory=list)  # lines from 0
    doubts: list[Message] = field(default_factory=list)
    is_secret: bool = False

    def measure(
        self, ask: OwnAsk, anchor: Anchor, items: Sequence[Item], clauses: Sequence[Clause]
    ) -> OwnAsk:
        said = {clause.name: clause for clause in clauses}
        items = _with_top(items)
        if [item.mark for item in items[:2]] == ["1-1", "1-2"]:
            self.problems.append((items[0].line, message("open_table.nested")))
        rows = {Row(*span, " ".join(item.text.split())): item.line for item in items for span in item.spans}
        numbers = [end for row in rows for end in (row.low, row.high) if abs(end) != OPEN]
        modifier = sum(self._amount(clause) for clause in clauses if clause.name == "modifier")
        rate, target = (self._amount(said[name]) if name in said else None for name in ("rate", "target"))
        if (
            rate is not None and target is not None
        ):  # 50以上で成功、49以下で失敗 gives two targets, never this
            self.problems.append((said["target"].line, message("open_table.rate_and_target")))
        if (
            len({self._amount(clause) for clause in clauses if clause.name in ("rate", "target")}) > 1
            and not rows
        ):
            self.doubts.append(message("open_table.doubt_checks", value=target if rate is None else rate))
        is_small = len(rows) > 1 and max(numbers) <= 10 and anchor.rule not in ("sum", "sum_last_two")
        if is_small and anchor.source == "comma":
            anchor = replace(anchor, source="comma_last_digit")
            self.doubts.append(message("open_table.doubt_digit"))
        if anchor.source in _DIGITS and 10 in numbers and 0 not in numbers and not modifier:
            anchor = replace(anchor, zero_is_ten=True)
        is_zero_last = len(items) > 1 and items[-1].spans[-1] == (0, 0)
        if anchor.source in _DIGITS and is_zero_last and "modifier" in said:
            anchor = replace(anchor, zero_is_ten=True)
        if anchor.source in _DIGITS:
            bounds = (1, 10) if anchor.zero_is_ten else (0, 9)
        elif anchor.source != "body":
            bounds = (1, anchor.die or 100)
        elif "bounds" in said:
            low, high = sorted(map(int, re.findall("[0-9]+", said["bounds"].what)))
            bounds = (low, high)
        elif numbers and OPEN not in (row.high for row in rows) and max(numbers) < 50 and not modifier:
            bounds = (min(min(numbers), 1), max(numbers))
        else:
            bounds = (1, 100)
        is_from_zero = any(row.low == 0 < row.high for row in rows) or (0 in numbers and not is_zero_last)
        hundred_is_zero = bounds == (1, 100) and is_from_zero and 100 not in numbers
        if bounds[0] == 1 and not hundred_is_zero:
            rows = {
                (Row(bounds[1], bounds[1], r.label) if r.high == 0 == r.low else r): at
                for r, at in rows.items()
            }
        specials = [_special(clause, bounds) for clause in clauses if clause.name == "special"]
        specials.sort(key=lambda special: len(special.values))
        rest = said["rest"].effect if "rest" in said else None
        is_open = {-OPEN, OPEN} <= {end for row in rows for end in (row.low, row.high)}
        if rest is None and is_open and (rate, target) != (None, None):
            rest = ""  # between `5以下で大成功` and `96以上で大失敗`, the check decides
        table = self._table(
            rows, specials, rest, bounds, is_shifted="modifier" in said or anchor.rule == "sum"
        )
        if not table and (rate, target) == (None, None) and [each.label for each in specials] == ["成功"]:
            table = [Row(-OPEN, OPEN, rest or "失敗")]  # 偶数で成功
        is_chance = bool(table or specials) or rate is not None or target is not None
        is_roll = ask.kind == "roll" or (is_chance and anchor.source == "body" and bounds == (1, 100))
        ask = replace(
            ask,
            anchor=anchor.text,
            kind="roll" if is_roll and anchor.rule != "sum" else "number",
            bounds=bounds,
            rate=rate,
            target=target,
            modifier=modifier,
            rows=tuple(table),
            specials=tuple(specials),
            hundred_is_zero=hundred_is_zero,
            secret=self.is_secret,
        )
        doubles = [clause for clause in clauses if (clause.name, clause.what) == ("special", "ゾロ目")]
        return (
            _on_both_digits(ask, anchor, doubles) if doubles and anchor.source == "comma_last_digit" else ask
        )

    def _table(
        self,
        lines: dict[Row, int],
        specials: list[Special],
        rest: str | None,
        bounds: tuple[int, int],
        is_shifted: bool,
    ) -> list[Row]:
        """Adds to `specials` each single number that stands inside a wider row."""
        wide = [row for row in lines if row.low < row.high]
        rows = []
        for row in lines:
            if row.low == row.high and any(other.low <= row.low <= other.high for other in wide):
                specials.insert(0, Special((row.low,), row.label))
            else:
                rows.append(row)
        rows = _ladder(sorted(rows, key=lambda row: (row.low, row.high)))
        if not rows:
            return []
        if rest is not None:
            edges = zip(
                [-OPEN - 1, *(row.high for row in rows)], [*(row.low for row in rows), OPEN + 1], strict=True
            )
            rows += [Row(end + 1, start - 1, rest) for end, start in edges if end + 1 < start]
            rows.sort(key=lambda row: row.low)
        # `50以上で遭遇` says that less is not, where a closed table only says no more.
        if rows[-1].high == OPEN and rows[0].low > bounds[0] and all(row.high == OPEN for row in lines):
            rows.insert(0, Row(-OPEN, rows[0].low - 1, "失敗" if "成功" in rows[0].label else ""))
        if rows[0].low == -OPEN and rows[-1].high < bounds[1] and all(row.low == -OPEN for row in lines):
            rows.append(Row(rows[-1].high + 1, OPEN, "失敗" if "成功" in rows[-1].label else ""))
        excused = frozenset(value for special in specials for value in special.values)
        by_label = {row.label: line for row, line in lines.items()}
        for row, fault in faults(rows, excused):
            self.problems.append((lines.get(row, by_label.get(row.label, min(lines.values()))), fault))
        top = bounds[1] - (rows[0].low == 0 and bounds[0] == 1)
        for low, high in () if is_shifted else ((bounds[0], rows[0].low - 1), (rows[-1].high + 1, top)):
            if not excused.issuperset(range(low, high + 1)):
                self.doubts.append(message("open_table.doubt_ends", numbers=spell(low, high)))
        return rows

    def _amount(self, clause: Clause) -> int:
        products: list[list[int]] = []
        for sign, digits, written in _OPERAND.findall(clause.what):
            value = int(digits) if digits else self._counter(written, clause.line)
            if sign in ("×", "*"):
                products[-1].append(value)
            else:
                products.append([-value if sign == "-" else value])
        return sum(map(prod, products))

    def _counter(self, written: str, line: int) -> int:
        if (name := counter_name(written, self.counters)) is None:
            self.problems.append((line, message("open_table.unknown_counter", name=written)))
        elif isinstance(value := self.counters[name], int):
            self.is_secret |= name in self.secret_names
            return int(value)
        else:
            self.problems.append((line, message("open_table.not_a_number", name=name)))
        return 0


def _with_top(items: Sequence[Item]) -> Sequence[Item]:
    """Under `～50` and `～90`, `～00` ends at 100."""
    ends = [item.spans[-1] for item in items]
    if len(ends) < 2 or ends[-1] != (-OPEN, 0) or ends[-2][0] != -OPEN or ends[0][1] > ends[-2][1]:
        return items
    return [*items[:-1], items[-1]._replace(spans=((-OPEN, 10 if ends[-2][1] < 10 else 100),))]


def _on_both_digits(ask: OwnAsk, anchor: Anchor, doubles: Sequence[Clause]) -> OwnAsk:
    """The rows go by the last digit, but ゾロ目 shows only in the two."""
    ask = replace(ask, last_digit=ask.bounds, bounds=(1, 100))
    by_digit = [
        Special(tuple(n for n in range(1, 101) if ask.face(n) in each.values), each.label)
        for each in ask.specials
        if each.values
    ]
    return replace(
        ask,
        anchor=replace(anchor, source="comma", zero_is_ten=False).text,
        specials=(*(_special(clause, ask.bounds) for clause in doubles), *by_digit),
    )


def _ladder(rows: list[Row]) -> list[Row]:
    """Under `30以上` and `60以上`, the first ends at 59. Likewise for `以下`."""
    steps = list(rows)
    for index, (row, following) in enumerate(pairwise(rows)):
        if row.high == following.high == OPEN and row.low < following.low:
            steps[index] = replace(row, high=following.low - 1)
        elif row.low == following.low == -OPEN and row.high < following.high:
            steps[index + 1] = replace(following, low=row.high + 1)
    return steps


def _special(clause: Clause, bounds: tuple[int, int]) -> Special:
    numbers = range(bounds[0], min(bounds[1], OPEN) + 1)
    if clause.what == "ゾロ目":
        values = [n for n in numbers if n == 100 or (n > 10 and len(set(str(n))) == 1)]
    elif clause.what in ("偶数", "奇数"):
        values = [n for n in numbers if n % 2 == (clause.what == "奇数")]
    elif found := re.fullmatch("([0-9]+)の倍数|末尾が?([0-9])", clause.what):
        values = [n for n in numbers if n % int(found[1] or 10) == int(found[2] or 0)]
    else:
        values = [int(n) or (bounds[1] if bounds[0] else 0) for n in re.findall("[0-9]+", clause.what)]
    return Special(tuple(values), clause.effect)
