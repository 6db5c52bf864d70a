"""The sums and dice that follow a reveal, checked without the scenario."""

from dataclasses import dataclass, field

from gm_assist.audit.report import AuditedRoll
from gm_assist.messages import Message, message
from gm_assist.rules.play import PlayRules
from gm_assist.thread.moves import Die, Row, Sum
from gm_assist.thread.record.v2.writing import spell_in_full, spell_working
from gm_assist.thread.rolls import Seed, Stream


@dataclass(slots=True)
class Arithmetic:
    """One seed's working, in order. Each check returns what is wrong, or None."""

    seed: Seed
    play: PlayRules
    roll: AuditedRoll
    rates: tuple[int, ...] | None  # the stakes; None for dice kept over an undo, which had other stakes
    summed: bool = False
    row: int | None = None
    stream: Stream = field(init=False)

    def __post_init__(self) -> None:
        self.stream = self.seed.stream()

    @property
    def owes_result(self) -> bool:
        return not self.summed and self.rates is not None and len(self.rates) == 1

    def check(self, shown: Sum | Row | Die) -> Message | None:
        if isinstance(shown, Die):
            return _compare(shown, Die(shown.sides, self.stream.below(max(shown.sides, 1)) + 1))
        if self.seed.number is None:
            return message("audit.unexpected_line", line=spell_working(shown))
        return self._check_sum(shown) if isinstance(shown, Sum) else self._check_row(shown)

    def _check_sum(self, shown: Sum) -> Message | None:
        rates, repeated, self.summed = self.rates, self.summed, True
        if rates and len(rates) > 1 and self.row is not None:
            rates = rates[self.row : self.row + 1]
        if repeated or (rates is not None and shown.rate not in (rates or (None,))):
            return message("audit.wrong_rate", rate=shown.rate)
        result, due = self.seed.percent(self.play, shown.rate)
        self.roll.total, self.roll.rate, self.roll.success = result.total, result.rate, result.success
        return _compare(shown, due)

    def _check_row(self, shown: Row) -> Message | None:
        rows = shown.rows
        if self.row is not None or not rows or 100 % rows or len(self.rates or ()) not in (0, 1, rows):
            return message("audit.unexpected_line", line=spell_working(shown))
        due = self.seed.row(self.play, rows)
        self.row = due.row
        return _compare(shown, due)


def _compare(shown: Sum | Row | Die, due: Sum | Row | Die) -> Message | None:
    return (
        None
        if shown == due
        else message("audit.wrong_sum", shown=spell_in_full(shown), due=spell_in_full(due))
    )


def would_give(seed: Seed, play: PlayRules, rates: tuple[int, ...]) -> Message:
    """What a passed-over reply would have rolled."""
    if not rates or seed.number is None:
        stream = seed.stream()
        return message(
            "audit.gives_dice", value=seed.value, dice=",".join(str(stream.below(6) + 1) for _ in range(6))
        )
    result, _ = seed.percent(play, rates[seed.row(play, len(rates)).row])
    verdict = message("audit.success") if result.success else message("audit.failure")
    return message("audit.gives", value=seed.value, total=result.total, rate=result.rate, verdict=verdict)
