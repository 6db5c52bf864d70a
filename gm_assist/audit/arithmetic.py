"""The sums and dice that follow a reveal, checked without the scenario."""

from dataclasses import dataclass, field

from gm_assist.audit.report import AuditedRoll
from gm_assist.messages import Message, message
from gm_assist.rules.engine import passes
from gm_assist.rules.play import PlayRules
from gm_assist.thread.record.lines import Faces, Row, Sum
from gm_assist.thread.rolls import Seed, Stream, rows_of


@dataclass(slots=True)
class Arithmetic:
    """One seed's lines, in order. Each check returns what is wrong, or None."""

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

    def check(self, line: Sum | Row | Faces) -> Message | None:
        if isinstance(line, Faces):
            count = line.faces.count(",") + 1
            faces = ",".join(str(self.stream.below(max(line.sides, 1)) + 1) for _ in range(count))
            return _compare(line, Faces(line.sides, faces))
        if self.seed.number is None:
            return message("audit.unexpected_line", line=str(line))
        return self._check_sum(line) if isinstance(line, Sum) else self._check_row(line)

    def _check_sum(self, line: Sum) -> Message | None:
        rates, repeated, self.summed = self.rates, self.summed, True
        if rates and len(rates) > 1 and self.row is not None:
            rates = rates[self.row : self.row + 1]
        if repeated or (rates is not None and line.rate not in rates):
            return message("audit.wrong_rate", rate=line.rate)
        total, due = self.seed.percent(self.play, line.rate)
        self.roll.total, self.roll.rate, self.roll.success = total, line.rate, passes(total, line.rate)
        return _compare(line, due)

    def _check_row(self, line: Row) -> Message | None:
        rows = rows_of(line)
        if self.row is not None or not rows or 100 % rows or len(self.rates or ()) not in (0, 1, rows):
            return message("audit.unexpected_line", line=str(line))
        self.row, due = self.seed.row(self.play, rows)
        return _compare(line, due)


def _compare(shown: Sum | Row | Faces, due: Sum | Row | Faces) -> Message | None:
    return None if shown.signed == due.signed else message("audit.wrong_sum", shown=str(shown), due=str(due))


def would_give(seed: Seed, play: PlayRules, rates: tuple[int, ...]) -> Message:
    """What a passed-over reply would have rolled."""
    if not rates or seed.number is None:
        stream = seed.stream()
        return message(
            "audit.gives_dice", value=seed.value, dice=",".join(str(stream.below(6) + 1) for _ in range(6))
        )
    total, _ = seed.total(play)
    rate = rates[seed.row(play, len(rates))[0]]
    verdict = message("audit.success") if passes(total, rate) else message("audit.failure")
    return message("audit.gives", value=seed.value, total=total, rate=rate, verdict=verdict)
