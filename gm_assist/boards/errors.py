"""A board that could not be read."""

from gm_assist.messages import UserError


class BoardError(UserError):
    """A `transient` fault may pass by itself. `retry_after` is the wait that the board asked for."""

    def __init__(
        self, key: str, /, *, transient: bool = False, retry_after: float | None = None, **values: object
    ) -> None:
        super().__init__(key, **values)
        self.transient = transient
        self.retry_after = retry_after
