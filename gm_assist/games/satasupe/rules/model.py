"""What the scenario's models share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Self, TypeAlias

from pydantic import StringConstraints
from pydantic_core import PydanticCustomError

from gm_assist.messages import UserError
from gm_assist.rules.written import Written

# A name stands in labels, orders and effects, so it holds none of the signs that divide those.
Name: TypeAlias = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=20, pattern=r"^[^【】「」<>＜＞:：/／、,，\p{C}]+$"
    ),
]
Prose: TypeAlias = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)]


def fault(key: str, /, **values: object) -> PydanticCustomError:
    """A validation error whose type is the key of its message."""
    return PydanticCustomError(key, key, values)


@contextmanager
def blaming(where: str) -> Iterator[None]:
    """A rule's refusal as a validation error that names its field."""
    try:
        yield
    except UserError as error:
        raise fault("satasupe.at", where=where, problem=error.message) from None


class Frozen(Written):
    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        return self

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)
