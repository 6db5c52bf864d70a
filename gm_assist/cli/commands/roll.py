import re
import secrets
import unicodedata
from collections.abc import Iterator
from typing import Any, Literal

import click

from gm_assist.cli.output import json_option, print_json, say, text
from gm_assist.messages import Message, UserError, message
from gm_assist.rules.dice import Result, Roll, parse_roll
from gm_assist.rules.dice.commands import Outcome, Picked, Pooled, Total
from gm_assist.rules.dice.odds import Odds
from gm_assist.rules.dice.satasupe import CheckResult
from gm_assist.rules.engine import Dice
from gm_assist.thread.dice import tell_roll
from gm_assist.wording import shipped_words

SHOWN_LEVELS = 10


# A roll may start with a minus sign.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="EXPR", nargs=-1, required=True)
@click.option("--dice", "given", metavar="3,4,...", help="Use these faces, in the order drawn.")
@click.option(
    "--game", type=click.Choice(["dicebot", "satasupe"]), default="dicebot", help="Sets D66's order."
)
@json_option
def command(
    words: tuple[str, ...], given: str | None, game: Literal["dicebot", "satasupe"], as_json: bool
) -> None:
    """Roll dice in BCDice's notation, Satasupe's included, with the exact odds of a check."""
    try:
        roll = parse_roll(" ".join(words), game)
    except UserError as error:
        if as_json:
            zero = error.message.key == "dice.division_by_zero"
            print_json({"kind": "error", "reason": "division_by_zero"} if zero else {"kind": "rejected"})
        raise
    result = _rolled(roll, None if given is None else _faces(given))
    try:
        odds = roll.odds()
    except UserError as error:
        odds = {}
        click.echo(text(error.message), err=True)
    if as_json:
        fractions = {str(name): str(chance) for name, chance in odds.items()}
        print_json({"notation": roll.notation, **_document(result), "secret": roll.secret, "odds": fractions})
        return
    for line in tell_roll(result, shipped_words()):
        click.echo(line)
    _show_odds(odds)


def _faces(given: str) -> Iterator[int]:
    words = re.findall(r"[^,、\s]+", unicodedata.normalize("NFKC", given))
    if not all(re.fullmatch(r"[0-9]{1,9}", word) for word in words):
        raise UserError("dice.faces_form")
    return map(int, words)


def _rolled(roll: Roll, given: Iterator[int] | None) -> Result:
    step, faces = roll.roll(), None
    try:
        while isinstance(dice := step.send(faces), Dice):
            faces = tuple(_face(dice.sides, given) for _ in range(dice.count))
    except StopIteration as stop:
        result: Result = stop.value
    if given is not None and (unused := len(list(given))):
        raise UserError("dice.faces_unused", unused=unused)
    return result


def _face(sides: int, given: Iterator[int] | None) -> int:
    if given is None:
        return secrets.randbelow(sides) + 1
    if (face := next(given, None)) is None:
        raise UserError("dice.faces_missing")
    if not 1 <= face <= sides:
        raise UserError("dice.no_such_face", face=face, sides=sides)
    return face


def _document(result: Result) -> dict[str, Any]:
    each = [_fields(outcome) for outcome in result.outcomes]
    if result.roll.repeats is None:
        return each[0]
    return {"kind": "repeat", "totals": [fields.get("total") for fields in each], "results": each}


def _fields(outcome: Outcome) -> dict[str, Any]:
    fields = {name: value for name, value in outcome._asdict().items() if value is not None}
    if isinstance(outcome, Total | Pooled):
        return {"kind": "pool", "faces": [face for faces in fields.pop("throws") for face in faces]} | fields
    if isinstance(outcome, Picked):
        return {"kind": "choice"} | fields
    return {"kind": "action_check" if isinstance(outcome, CheckResult) else "temper_check"} | fields


def _show_odds(odds: Odds) -> None:
    for name, chance in odds.items():
        if isinstance(name, str) or (chance and name <= SHOWN_LEVELS):
            # Rounding must not promise a certainty that is not there.
            percent = min(max(float(chance), 0.0001), 0.9999) if 0 < chance < 1 else float(chance)
            exact = f" ({chance})" if chance.denominator < 10**9 else ""
            say("dice.odds", outcome=_label(name), chance=f"{percent:.2%}{exact}")


def _label(name: str | int) -> Message | str:
    if isinstance(name, int):
        return message("dice.at_least", number=name)
    return message(f"dice.{name}") if name.isascii() else name
