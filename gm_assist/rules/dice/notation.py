"""From what a GM types to a Roll."""

import re
from typing import Literal

from gm_assist.messages import UserError
from gm_assist.rules.dice.choices import parse_choice
from gm_assist.rules.dice.commands import D66, Action, Command, OpenEnded, Pool, Sum, Temper
from gm_assist.rules.dice.expression import COMPARISONS, MOST_DICE, Target, Throw, throw
from gm_assist.rules.dice.parser import Parser
from gm_assist.rules.dice.rolls import Roll
from gm_assist.rules.dice.satasupe import HARDEST, Check

LONGEST = 500
MOST_REPEATS = 100

# Not NFKC, which would turn 2D6² into 2D62.
_NARROW = {code: code - 0xFEE0 for code in range(ord("！"), ord("～") + 1)}
_SIGNS = str.maketrans(
    {"≦": "<=", "≤": "<=", "≧": ">=", "≥": ">=", "≠": "<>", "×": "*", "÷": "/", "、": ","}
    | {"「": "[", "」": "]"}
    | dict.fromkeys("−ー‐–—―ｰ", "-")
)
_PREFIX = re.compile(r"(S(?=X|REP))?(?:(?:X|×|REPEAT|REP)([0-9]+) )?(S(?!R))?", re.IGNORECASE | re.ASCII)
# A space ends the command, unless a sign stands beside it.
_COMMAND = re.compile(r"(?:[^ ]|(?<=[-+*/<>=(\[,]) | (?=[-+*/<>=)\],]|!=|\[ ?[0-9,<>=]))*")
_STRAY = re.compile(
    r"(?:[0-9]+(?:以[上下]|未満)?|[0-9]*[DB][0-9]*|[KD][HL][0-9]*)(?![^-+*/<>= ])", re.IGNORECASE
)
_DASHED_COMMENT = re.compile(r" -+ ?(?![-+0-9(]|D[0-9(])(?=[^ ])", re.IGNORECASE)  # 2D6+5 - 回避
# A pool has its sides after the R, and a Satasupe check has none.
_ACTION = re.compile(r"([0-9]+|\([^DB]*\))R>=([^\[\]]+)(?:\[([^,]*)(?:,([^,]*)(?:,(?:(.+?)(S?))?)?)?\])?")
_D66 = re.compile(r"1?D66([NASD]?)")
_POOL = re.compile(r"(?:[0-9]+|\([^DB]*?\))([BRU])[0-9(]")


def parse_roll(text: str, game: Literal["dicebot", "satasupe"] = "dicebot") -> Roll:
    """Satasupe's commands are read in either game, which decides only the order of a plain D66."""
    if len(text) > LONGEST:
        raise UserError("dice.too_long", limit=LONGEST)
    text = " ".join((text if text.isascii() else text.translate(_NARROW)).split())
    prefix = _PREFIX.match(text)
    assert prefix  # every part of it is optional
    text, repeats = text[prefix.end() :], int(prefix[2]) if prefix[2] else None
    if repeats is not None and not 1 <= repeats <= MOST_REPEATS:
        raise UserError("dice.repeats", limit=MOST_REPEATS)
    command: Command
    if text[:6].lower() == "choice":
        command, comment = parse_choice(text)
        notation = text.removesuffix(comment).strip()
    else:
        notation, comment = _split(text)
        command = _command(notation, game)
    if (dice := command.dice() * (repeats or 1)) > MOST_DICE:
        raise UserError("dice.dice_count", number=dice, limit=MOST_DICE)
    return Roll(notation, command, comment, bool(prefix[1] or prefix[3]), repeats)


def _split(text: str) -> tuple[str, str]:
    """The command and the comment. Nothing that looks like part of a roll is passed off as comment."""
    signed = text if text.isascii() else text.translate(_SIGNS)
    if " " not in text:
        return signed.upper(), ""
    dash = _DASHED_COMMENT.search(signed)
    found = _COMMAND.match(signed, 0, dash.start() if dash else len(signed))
    assert found
    comment = " ".join(text.split(" ")[found[0].count(" ") + 1 :])
    if _STRAY.match(signed, found.end() + 1):
        raise UserError("dice.unreadable", command=text, rest=comment)
    return found[0].replace(" ", "").upper(), comment


def _command(notation: str, game: str) -> Command:
    if found := _ACTION.fullmatch(notation):
        return _action(found)
    if found := _D66.fullmatch(notation):
        return D66(found[1].replace("S", "A") or ("A" if game == "satasupe" else "N"))
    command: Command
    if notation.startswith("SR"):
        parser = Parser(notation, 2)
        value = parser.operand()
        command = Temper(value, parser.modifier())
    elif notation.startswith("C"):
        parser = Parser(notation, 1)
        command = Sum(parser.constant())
    elif "D" not in notation and (found := _POOL.match(notation)):
        parser = Parser(notation)
        command = _pool(parser, found[1])
    elif "D" in notation:
        parser = Parser(notation)
        command = Sum(parser.sum(), parser.target())
    else:
        raise UserError("dice.no_dice", command=notation)
    parser.finish()
    return command


def _constant(notation: str, start: int, end: int) -> int:
    """One figure of a Satasupe check, which may be arithmetic, or left out."""
    if not (part := notation[start:end]):
        return 0
    if len(part) < 10 and part.isascii() and part.isdecimal():
        return int(part)
    parser = Parser(notation[:end], start)
    value = parser.constant()
    parser.finish()
    if value < 0:
        raise UserError("dice.negative", part=part)
    return value


def _action(found: re.Match[str]) -> Action:
    rolls, difficulty, stop_at, fumble_rate, hissatsu = (
        _constant(found.string, *found.span(group)) for group in range(1, 6)
    )
    marks = hissatsu if 0 < hissatsu <= HARDEST else None
    return Action(Check(rolls, difficulty, stop_at or None, fumble_rate or 1, marks, bool(found[6])))


def _pool(parser: Parser, letter: str) -> Pool | OpenEnded:
    pool = [_pool_throw(parser, letter)]
    while parser.has_ahead(letter) and parser.take("+"):
        pool.append(_pool_throw(parser, letter))
    if letter == "B":
        return Pool(tuple(pool), parser.target())
    again = None
    if parser.take("["):
        again = _threshold(parser)
        parser.expect("]")
    modifier = parser.modifier() if letter == "U" else 0
    target = parser.target()
    if not again and parser.take("@"):
        again = _threshold(parser)
    usual = target if letter == "R" else None  # what R's threshold leaves out is the target's
    if not (again := again or usual):
        raise UserError("dice.needs_threshold")
    again = Target(again.comparison or (usual.comparison if usual else ">="), again.value)
    if any(again.faces_meeting(dice.sides) == dice.sides for dice in pool):
        raise UserError("dice.endless")
    if letter == "U":
        return OpenEnded(tuple(pool), target, again, modifier)
    return Pool(tuple(pool), target, again)


def _pool_throw(parser: Parser, letter: str) -> Throw:
    number = parser.operand()
    parser.expect(letter)
    return throw(number, parser.operand())


def _threshold(parser: Parser) -> Target:
    return Target(parser.take(*COMPARISONS), parser.constant())
