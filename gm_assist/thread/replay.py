"""Follow a thread's record through the referee, checking that it says what the rules give."""

from collections.abc import Iterable, Iterator, Sequence

from gm_assist.messages import Message, UserError, message
from gm_assist.thread.record.forms import Line
from gm_assist.thread.record.lines import fixed_lines
from gm_assist.thread.record.moves import Move, moves_in
from gm_assist.thread.referee import Position, Referee
from gm_assist.thread.telling import Telling
from gm_assist.wording import shipped_words

_DERIVED = ("game", "sum", "row", "faces", "reused", "ended", "unknown")


class DivergenceError(Exception):
    def __init__(self, index: int, why: Message) -> None:
        self.index, self.why = index, why

    def explained(self) -> UserError:
        return UserError("play.diverged", why=self.why)


def follow(
    referee: Referee, lines: Sequence[Line], history: Iterable[Position] = ()
) -> Iterator[tuple[Move, Telling]]:
    """Apply each whole move of `lines`, which may stop short: a draft's later parts may be on their way."""
    positions, at = list(history)[::-1], 0
    judged = [line for line in lines if line.kind not in ("game", "options")]
    for index, move in moves_in(lines):
        try:
            telling = referee.apply(move, reversed(positions))
        except UserError as error:
            raise DivergenceError(index, error.message) from error
        dues = [
            line for line in fixed_lines("\n".join(telling.lines)) if line.kind not in ("game", "options")
        ]
        for due, shown in zip(dues, judged[at : at + len(dues)], strict=False):
            if due.signed != shown.signed and due.kind not in ("topic", "anchor"):
                raise DivergenceError(at, message("play.differs", shown=str(shown), due=str(due)))
            at += 1
        positions.append(referee.position)
        yield move, telling


def _check_rest(referee: Referee, lines: Sequence[Line], at: int) -> None:
    """Lines after the last whole move can only be the start of the next."""
    run = referee.run
    prompt = (
        run.voice.prompt(run.state, run.question, shipped_words())
        if run.question and not referee.position.ask
        else []
    )
    rest = [line.signed for line in lines[at:] if line.kind in _DERIVED]
    starts = (
        [line.signed for line in fixed_lines("\n".join(text))]
        for text in (prompt, run.game.sheet(run.state, shipped_words()))
    )
    if not any(start[: len(rest)] == rest for start in starts):
        raise DivergenceError(at, message("play.differs", shown=str(lines[at]), due="-"))
