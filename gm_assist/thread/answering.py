"""What a reply says to an ask.

A plain answer has one meaning in every release, and the audit holds the GM to it. Anything else is read by
today's reader, which may change.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeAlias

from gm_assist.messages import message
from gm_assist.rules.engine import Choose
from gm_assist.thread import replies
from gm_assist.thread.moves import Ask
from gm_assist.thread.open_table import OwnAsk
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Option, Reading
from gm_assist.thread.referee import Referee
from gm_assist.thread.text import fold, without_brackets

Reader: TypeAlias = Callable[[Post], Reading]

# Part of the record: see docs/record.md.
_PLAIN = re.compile(r"(?:じゃあ|安価なら)?(.+?)(?:で|でお願いします)?[!！。]?")
_NUMBER = "[1-9１-９][0-9０-９]{0,2}"
_EITHER = re.compile(f"({_NUMBER})か({_NUMBER})")
_LONGEST = 200  # characters


def plain_reading(ask: Ask, post: Post) -> Reading | None:
    """None unless the reply is a bare number, mark or label, or a choice of two numbers."""
    body = post.body.strip()
    if ask.kind == "text" or len(body) > _LONGEST or not (found := _PLAIN.fullmatch(body)):
        return None
    if ask.kind == "choice":
        return _plain_choice(ask.options, body, found[1])
    low, high = ask.bounds
    if re.fullmatch(_NUMBER, found[1]) and low <= int(found[1]) <= high:
        return Reading("value", int(found[1]))
    either = _EITHER.fullmatch(body)
    numbers = tuple(map(int, either.groups())) if either else ()
    if len(set(numbers)) == 2 and all(low <= number <= high for number in numbers):
        return Reading("ambiguous", candidates=numbers, reason=message("replies.several"))
    return None


def _plain_choice(options: Iterable[Option], body: str, core: str) -> Reading | None:
    mark = str(int(core)) if re.fullmatch(_NUMBER, core) else None
    meant = {o.label for o in options if o.mark == mark or fold(o.label) in (fold(core), fold(body))}
    return Reading("value", meant.pop()) if len(meant) == 1 else None


def general_reader(ask: Ask) -> Reader:
    """From what the ask itself says, without the game."""

    def read(post: Post) -> Reading:
        if ask.kind == "text":
            return replies.read_text(post.body)
        if ask.kind == "choice":
            return plain_reading(ask, post) or replies.read_choice(post.body, ask.options)
        return plain_reading(ask, post) or replies.read_number(post.body, *ask.bounds, post.number)

    return read


def own_reader(ask: Ask, own: OwnAsk) -> Reader:
    """Where one reply answers several questions, no bare mark is a whole answer."""
    return lambda post: (None if own.part else plain_reading(ask, post)) or own.read(post)


def game_reader(referee: Referee, ask: Ask) -> Reader:
    """For the game's open ask. Its options are the published ones, whatever the game would list now."""
    question, run, tied = referee.question, referee.run, referee.position.runoff
    if not isinstance(question, Choose) or ask.kind != "choice":
        return general_reader(ask)

    @cache
    def is_as_listed() -> bool:
        listed = run.voice.menu(run.state, question).options
        return [fold(without_brackets(o.label)) for o in listed] == [fold(o.label) for o in ask.options]

    def read(post: Post) -> Reading:
        listed = plain_reading(ask, post)
        if listed is None and re.search(r"\d", post.body) and not is_as_listed():
            listed = replies.read_choice(post.body, ask.options)
        if listed is None or listed.kind != "value":
            return within(tied, run.voice.read(run.state, question, post))
        # The game may still refuse it, as from a player whose character it is not.
        reading = run.voice.read(run.state, question, post._replace(body=str(listed.value)))
        return within(
            tied,
            reading if reading.kind == "value" or (reading.kind == "none" and reading.reason) else listed,
        )

    return read


def within(tied: Iterable[str], reading: Reading) -> Reading:
    """A run-off takes only the options that were tied."""
    allowed = set(map(fold, tied))
    if allowed and reading.kind == "value" and fold(str(reading.value)) not in allowed:
        return Reading("none", reason=message("play.not_in_runoff"))
    return reading
