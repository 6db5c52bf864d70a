"""One-off rolls, in BCDice's notation."""

from gm_assist.rules.dice.notation import parse_roll
from gm_assist.rules.dice.rolls import Result, Roll

__all__ = ["Result", "Roll", "parse_roll"]
