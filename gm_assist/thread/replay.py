"""Follow a thread's record through the referee, checking that it shows the working that the rules give."""

from collections import deque
from collections.abc import Iterable

from gm_assist.messages import UserError, message
from gm_assist.rules.engine import Decide
from gm_assist.thread.moves import Begin, Decided, Die, Item, Move, Working
from gm_assist.thread.record.v2.writing import spell_in_full
from gm_assist.thread.referee import Outcome, Position, Referee


class Replay:
    """Each method raises UserError where the record parts from the rules."""

    def __init__(self, referee: Referee, history: Iterable[Position] = ()) -> None:
        self.referee = referee
        self._positions = list(history)[::-1]
        # A post gathers its dice in one place, so they keep their order only among themselves.
        self._dice: deque[Working] = deque()
        self._others: deque[Working] = deque()

    def take(self, item: Item) -> Outcome | None:
        """The outcome, if the item is a move."""
        if isinstance(item, Working):
            queue = self._dice if isinstance(item, Die) else self._others
            if item != (due := queue.popleft() if queue else None):
                raise UserError(
                    "play.differs", shown=spell_in_full(item), due=spell_in_full(due) if due else "-"
                )
        if not isinstance(item, Move) or self._is_story(item):
            return None
        if not isinstance(item, Begin):  # the earlier record may stop in the middle of a result
            self.expect_no_more()
        outcome = self.referee.apply(item, reversed(self._positions))
        self._positions.append(self.referee.position)
        self._dice = deque(each for each in outcome.workings if isinstance(each, Die))
        self._others = deque(each for each in outcome.workings if not isinstance(each, Die))
        return outcome

    def _is_story(self, move: Move) -> bool:
        """《》 is a pick only where the GM has one to make."""
        is_pick = isinstance(move, Decided) and self.referee.position.edition.record != 1
        return is_pick and not isinstance(self.referee.question, Decide)

    def expect_no_more(self) -> None:
        for due in (*self._others, *self._dice):
            raise UserError("play.differs", shown=message("play.nothing_shown"), due=spell_in_full(due))
