"""A board that could not be read."""

from gm_assist.messages import UserError

_GONE = {"dropped", "archive_closed"}
# The board is there, and would not serve. Any other fault may well be a wrong address.
_REFUSING = {"challenge", "forbidden", "busy"}
_FAILING = {"server_error", "timeout", "cut_off", "stale", "error_page", "redirect_loop"}


class BoardError(UserError):
    """A `transient` fault may pass by itself. `retry_after` is the wait that the board asked for.

    A thread that is `gone` was on the board, and takes no more posts. Its archive may open later.
    """

    def __init__(
        self, key: str, /, *, transient: bool = False, retry_after: float | None = None, **values: object
    ) -> None:
        super().__init__(key, **values)
        self.transient = transient
        self.retry_after = retry_after
        cause = key.removeprefix("boards.")
        self.gone = cause in _GONE
        self.exit_code = 1 if cause in _GONE | _REFUSING | _FAILING else 2
