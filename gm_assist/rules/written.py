"""The base of every model that a person writes by hand."""

import unicodedata
from typing import Literal, get_origin

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator
from pydantic_core import PydanticKnownError


class Written(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True)

    @field_validator("*", mode="before")
    @classmethod
    def _as_meant(cls, value: object, info: ValidationInfo) -> object:
        """A keyword may be in any case or width. `true` is not the number 1."""
        if not isinstance(value, bool | str):
            return value
        wanted = cls.model_fields[info.field_name or ""].annotation
        if isinstance(value, bool) and wanted in (int, float, int | None):
            raise PydanticKnownError("int_type")
        if isinstance(value, str) and get_origin(wanted) is Literal:
            return unicodedata.normalize("NFKC", value).strip().lower()
        return value
