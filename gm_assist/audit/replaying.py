"""The game played again by its rules, beside the walk through the record, where the scenario is at hand."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gm_assist.audit.chain import At, Record
from gm_assist.games import GAMES, game_type
from gm_assist.messages import UserError, message
from gm_assist.rules.play import PlayRules
from gm_assist.scenarios import build_game, released, with_settings
from gm_assist.thread.record import lines as kinds
from gm_assist.thread.record.forms import Line
from gm_assist.thread.record.moves import Begin
from gm_assist.thread.record.signing import fingerprint
from gm_assist.thread.referee import Referee
from gm_assist.thread.replay import DivergenceError, follow


class Replay:
    """`referee` is None where there is no replay, and once it has had to stop."""

    def __init__(self, record: Record, lines: Sequence[Line], owners: Sequence[At]) -> None:
        self._record, self._lines, self._owners = record, lines, owners
        self._moves: Iterator[object] = iter(())
        self.referee: Referee | None = None

    def start(self, begin: Begin, play: PlayRules, given: Mapping[str, Any] | None) -> None:
        opening, at = begin.all(kinds.Opening)[0], self._owners[0]
        digests = [line.digest for line in begin.all(kinds.Fingerprint)]
        candidates = [given] if given else released()
        scenario = next((data for data in candidates if fingerprint(data) in digests), None)
        if scenario is None:
            what = message("audit.other_scenario") if given else message("audit.no_scenario")
            self._record.find("warning" if given else "notice", what, at)
        elif opening.game not in GAMES or game_type(opening.game).latest < opening.rules:
            self._record.find("warning", message("audit.other_rules", revision=opening.rules), at)
        else:
            settings = {line.name: line.value for line in begin.all(kinds.Setting)}
            try:
                self.referee = Referee(
                    build_game(with_settings(scenario, settings), opening.game, opening.rules), play
                )
            except UserError as error:
                self._record.find("error", message("audit.against_rules", why=error.message), at)
                return
            self._moves = follow(self.referee, self._lines)
            self._record.report.replayed = True

    def step(self) -> None:
        """Apply the next move. After the last, check what is left over."""
        try:
            if next(self._moves, None) is None:
                self.referee = None
        except DivergenceError as error:
            self.referee, self._record.report.replay_stopped = None, True
            self._record.find(
                "error", message("audit.against_rules", why=error.why), self._owners[error.index]
            )
