"""`choice[a,b]`, `choice2(a,b,c)`, `choice a b` and `choice[1-5]`."""

import re
import unicodedata

from gm_assist.messages import UserError
from gm_assist.rules.dice.commands import Choice

MOST_OPTIONS = 100

_CHOICE = re.compile(
    r"choice([0-9]*)(?: ?\[([^\]]*)\]| ?\(([^)]*)\)| (?![\[(])(.*))", re.IGNORECASE | re.ASCII
)
_RANGE = re.compile(r"[0-9]+-[0-9]+|[a-z]-[a-z]|[A-Z]-[A-Z]")


def parse_choice(text: str) -> tuple[Choice, str]:
    """The command, and the comment after it."""
    if not (found := _CHOICE.match(text)):
        raise UserError("dice.choice_form")
    if (listed := found[2] or found[3]) is None:
        words = (found[4] or "").split()
    else:
        words = listed.split("," if "," in listed else "、")
    options = [unicodedata.normalize("NFKC", word).strip() for word in words if word.strip()]
    if len(options) == 1 and _RANGE.fullmatch(options[0]):
        options = _spread(*options[0].split("-"))
    picks = int(found[1] or 1)
    if not 2 <= len(options) <= MOST_OPTIONS:
        raise UserError("dice.choice_options", limit=MOST_OPTIONS)
    if not 1 <= picks <= len(options):
        raise UserError("dice.choice_picks", picks=picks, options=len(options))
    return Choice(tuple(options), picks), text[found.end() :].strip()


def _spread(first: str, last: str) -> list[str]:
    if first.isdigit():
        return [str(number) for number in range(int(first), int(last) + 1)[: MOST_OPTIONS + 1]]
    return [chr(code) for code in range(ord(first), ord(last) + 1)]
