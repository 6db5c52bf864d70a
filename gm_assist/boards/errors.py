"""A board that could not be read."""

from gm_assist.messages import UserError

# The board is there, and would not serve. Any other fault may well be a wrong address.
_BOARDS_OWN = {"challenge", "forbidden", "busy", "server_error", "timeout", "cut_off", "stale"}


class BoardError(UserError):
    """A `transient` fault may pass by itself. `retry_after` is the wait that the board asked for."""

    def __init__(
        self, key: str, /, *, transient: bool = False, retry_after: float | None = None, **values: object
    ) -> None:
        super().__init__(key, **values)
        self.transient = transient
        self.retry_after = retry_after
        self.exit_code = 1 if key.removeprefix("boards.") in _BOARDS_OWN else 2
