"""What the program has to tell its user, before a language is chosen."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Message:
    """The key `boards.gone` is the entry `gone` of `locale/<language>/boards.toml`."""

    key: str
    values: dict[str, Any]


def message(key: str, /, **values: object) -> Message:
    """A value may be another message, or a list of them, which is shown one to a line."""
    return Message(key, values)


class UserError(Exception):
    """A fault that the user can mend. It is shown as one message, never as a traceback."""

    exit_code = 2

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.message = Message(key, values)
