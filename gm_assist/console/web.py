"""What every view shares.

A form is sent by the page's script and answered in JSON, so a refusal leaves the typing where it is. The
answer is `{}` for done, `go` or `reload` for a page, `html` to show in the form, or `error` with its `field`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeAlias

from flask import abort, current_app, render_template, request

from gm_assist.campaign.campaign import Campaign, StaleError
from gm_assist.campaign.home import Home
from gm_assist.i18n import LANGUAGES, translate
from gm_assist.messages import Message, UserError

Answer: TypeAlias = dict[str, str]
LANGUAGE_COOKIE = "gm_assist_language"


def home() -> Home:
    found: Home = current_app.extensions["home"]
    return found


def language() -> str:
    chosen = (request.cookies.get(LANGUAGE_COOKIE), home().config.console.language)
    wanted = (tag[:2].lower() for tag in request.accept_languages.values())
    return next((code for code in (*chosen, *wanted) if code in LANGUAGES), "en")


def say(message: Message) -> str:
    return translate(message, language())


def t(key: str, /, **values: object) -> str:
    return say(Message(key, values))


def typed(name: str) -> str:
    return request.form.get(name, "").strip()


def whole(name: str) -> int:
    """A number that the page itself wrote into the form."""
    number = request.values.get(name, type=int)
    return number if number is not None and 0 <= number < 2**62 else abort(400)


def uploads(name: str) -> Iterator[tuple[str, bytes]]:
    return ((file.filename, file.read()) for file in request.files.getlist(name) if file.filename)


def shown(template: str, /, **values: object) -> Answer:
    return {"html": render_template(template, **values)}


def regardless(campaign: Campaign, action: Callable[[int], None]) -> None:
    """For a click that means the same whatever has landed since the page was drawn."""
    while True:
        with campaign.transaction() as tx:
            serial = tx.progress.serial
        with suppress(StaleError):
            return action(serial)


class FieldError(UserError):
    def __init__(self, field: str, message: Message) -> None:
        super().__init__(message.key, **message.values)
        self.field = field


@contextmanager
def beside(field: str, /, **others: str) -> Iterator[None]:
    """Show a refusal beside `field`. `others` name the field for a message's entry: `bad_rate="detail"`."""
    try:
        yield
    except (StaleError, FieldError):
        raise
    except UserError as error:
        raise FieldError(others.get(error.message.key.partition(".")[2], field), error.message) from error
