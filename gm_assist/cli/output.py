"""What every command prints with."""

import json
import re

import click

from gm_assist.messages import Message

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")


def language() -> str:
    from gm_assist.i18n import system_language

    return click.get_current_context().meta.get("lang") or system_language()


def text(message: Message) -> str:
    from gm_assist.i18n import translate

    return translate(message, language())


def echo(shown: str, err: bool = False) -> None:
    """Without control characters: a post must not drive the terminal."""
    click.echo(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", shown), err=err)


def say(key: str, /, **values: object) -> None:
    echo(text(Message(key, values)))


def print_json(document: object) -> None:
    """As bytes, so that it is UTF-8 whatever the console's code page."""
    click.echo(json.dumps(document, ensure_ascii=False, indent=2).encode(errors="replace"))
