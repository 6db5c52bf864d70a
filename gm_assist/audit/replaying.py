"""The game played again by its rules, beside the walk through the record, where the scenario is at hand."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from gm_assist.audit.finding import Campaign
from gm_assist.games import GAMES
from gm_assist.messages import UserError, message
from gm_assist.scenarios import released
from gm_assist.scenarios.library import Library
from gm_assist.thread.hashing import fingerprint, rules_fingerprint
from gm_assist.thread.moves import Begin, Item, Revised
from gm_assist.thread.record.ledger import GamePost
from gm_assist.thread.referee import Outcome, Position, Referee
from gm_assist.thread.replay import Replay
from gm_assist.wording import shipped_words


@lru_cache(maxsize=16)
def bundled_as(scenario: str) -> Mapping[str, Any] | None:
    """Reading the bundled scenarios is slow, so it stops at the one that is wanted."""
    return next(
        (data for data in released() if scenario in (rules_fingerprint(data), fingerprint(data))), None
    )


class Replaying:
    """`referee` is None where there is no replay, and once it has had to stop."""

    def __init__(self, campaign: Campaign, begin: Begin, given: Sequence[Mapping[str, Any]]) -> None:
        self._campaign, self._replay = campaign, None
        first = campaign.ledger.posts[0]
        self._library = Library(begin.scenario, dict(begin.settings), begin.play, begin.game)
        self._library.add(given)
        if begin.follows or first.after_gap:  # the game began in posts that are not here
            return
        if not self._has(begin.scenario):
            what = message("audit.other_scenario" if given else "audit.no_scenario")
            campaign.find("warning" if given else "notice", what, first.at)
        elif begin.game not in GAMES:
            campaign.find("warning", message("play.other_rules", revision=begin.edition.rules), first.at)
        else:
            with self._stopping_at(first):
                self._replay = Replay(
                    Referee(self._library, begin.play, Position(begin.edition, begin.scenario))
                )
                campaign.report.replayed = True

    def _has(self, scenario: str) -> bool:
        if scenario not in self._library and (data := bundled_as(scenario)):
            self._library.add([data])
        return scenario in self._library

    @property
    def referee(self) -> Referee | None:
        return self._replay.referee if self._replay else None

    def stop(self) -> None:
        self._campaign.report.replay_stopped |= self._replay is not None
        self._replay = None

    @contextmanager
    def _stopping_at(self, post: GamePost) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.stop()
            if error.message.key in ("play.scenario_missing", "play.other_rules"):
                self._campaign.find("warning", error.message, post.at)
            else:
                self._campaign.blame(message("audit.against_rules", why=error.message), post)

    def take(self, item: Item, post: GamePost) -> Outcome | None:
        if self._replay is None:
            return None
        if isinstance(item, Revised):
            self._has(item.scenario)
        with self._stopping_at(post):
            outcome = self._replay.take(item)
            if outcome and outcome.ask and self._replay.referee.position.ask == outcome.ask:
                self.note_state()
            if (
                outcome and outcome.ask and outcome.ask.dice and outcome.totals
            ):  # its post says so only as story
                what = message(
                    "audit.dice_total", dice=outcome.ask.dice, totals=", ".join(map(str, outcome.totals))
                )
                self._campaign.find("notice", what, post.at)
            return outcome
        return None

    def end_of(self, post: GamePost) -> None:
        """In record 2, a move and its working stand in one post."""
        if self._replay and not post.may_stop_short:
            with self._stopping_at(post):
                self._replay.expect_no_more()

    def note_state(self, final: bool = False) -> None:
        """Status lines are not verified, so the report gives the true state at each turn."""
        states = self._campaign.report.states
        if (referee := self.referee) and (final or not states or states[-1][0] != referee.turn):
            sheet = referee.game.sheet(referee.run.state, shipped_words())
            if sheet and (not states or states[-1][1] != sheet):
                states.append((referee.turn, sheet))
