"""A parsed roll, and what came of it."""

from typing import NamedTuple

from gm_assist.rules.dice.commands import Command, Outcome
from gm_assist.rules.dice.odds import Odds
from gm_assist.rules.engine import Step


class Roll(NamedTuple):
    notation: str  # of one repeat, in half-width, without S
    command: Command
    comment: str = ""
    secret: bool = False
    repeats: int | None = None

    def roll(self) -> Step["Result"]:
        outcomes: list[Outcome] = []
        for _ in range(self.repeats or 1):
            outcomes.append((yield from self.command.roll()))
        return Result(self, tuple(outcomes))

    def odds(self) -> Odds:
        """Of one repeat. Empty unless it is a check; a UserError if counting would take too long."""
        return self.command.odds()


class Result(NamedTuple):
    roll: Roll
    outcomes: tuple[Outcome, ...]
