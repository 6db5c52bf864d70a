"""`--number` and `--choices`, which say how replies are read."""

import re
import unicodedata
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import click

from gm_assist.messages import UserError

if TYPE_CHECKING:
    from gm_assist.thread.post import Post
    from gm_assist.thread.reading import Reading

Command = TypeVar("Command", bound=Callable[..., object])


def reader_options(command: Command) -> Command:
    number = click.option("--number", metavar="LO-HI", help="Read each reply as a number in this range.")
    choices = click.option("--choices", metavar="A,B,…", help="Read each reply as one of these options.")
    return number(choices(command))


def bounds(number: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9}) *[-~〜−–ー] *(\d{1,9})", unicodedata.normalize("NFKC", number).strip())
    if not found or int(found[1]) > int(found[2]):
        raise UserError("replies.bad_range", text=number)
    return int(found[1]), int(found[2])


def reader(number: str | None, choices: str | None) -> "Callable[[Post], Reading] | None":
    from gm_assist.thread.reading import Option
    from gm_assist.thread.replies import read_choice, read_number
    from gm_assist.thread.text import fold

    if number is not None and choices is not None:
        raise UserError("replies.number_or_choices")
    if number is not None:
        lo, hi = bounds(number)
        return lambda post: read_number(post.body, lo, hi, post.number)
    if choices is None:
        return None
    labels = [label.strip() for label in re.split("[,，、､]", choices) if label.strip()]
    if len(labels) < 2 or len({fold(label).lower() for label in labels}) < len(labels):
        raise UserError("replies.bad_choices", text=choices)
    options = tuple(map(Option, labels))
    return lambda post: read_choice(post.body, options)
