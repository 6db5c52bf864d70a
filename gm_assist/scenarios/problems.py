"""Pydantic's complaints as one message: every problem, each with its place."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from gm_assist.messages import Message, UserError, message

M = TypeVar("M", bound=BaseModel)
Location = tuple[int | str, ...]

MOST_SHOWN = 50
_KINDS = {  # by the first word of the error's type
    "int": "scenario.want_integer",
    "float": "scenario.want_number",
    "finite": "scenario.want_number",
    "bool": "scenario.want_boolean",
    "string": "scenario.want_text",
    "path": "scenario.want_text",
    "list": "scenario.want_list",
    "tuple": "scenario.want_list",
    "dict": "scenario.want_table",
    "model": "scenario.want_table",
    "dataclass": "scenario.want_table",
}
_BOUNDS = {
    "greater_than_equal": ("scenario.at_least", "ge"),
    "less_than_equal": ("scenario.at_most", "le"),
    "greater_than": ("scenario.above", "gt"),
    "less_than": ("scenario.below", "lt"),
    "too_short": ("scenario.too_few", "min_length"),
    "too_long": ("scenario.too_many", "max_length"),
    "string_too_short": ("scenario.too_short", "min_length"),
    "string_too_long": ("scenario.too_long", "max_length"),
}


def validated(model: type[M], data: Mapping[str, Any], name: str) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise refusal(error, model, data, name) from None


def refusal(error: ValidationError, model: object, data: Mapping[str, Any], name: str) -> UserError:
    found, more = located(error, model)
    problems = [_placed(location, problem, data) for location, problem in found]
    if more:
        problems.append(message("scenario.more", count=more))
    return UserError("scenario.problems", name=name, problems=problems)


def located(error: ValidationError, model: object) -> tuple[list[tuple[Location, Message]], int]:
    """The first problems, each with its place, and how many more there are."""
    errors = error.errors(include_url=False)
    # A list whose entries were refused is also called too short, which would only mislead.
    parents = {each["loc"][:depth] for each in errors for depth in range(len(each["loc"]))}
    errors = [each for each in errors if each["type"] != "too_short" or each["loc"] not in parents]
    return [(each["loc"], _problem(each, model)) for each in errors[:MOST_SHOWN]], len(errors[MOST_SHOWN:])


def _placed(location: Location, problem: Message, data: object) -> Message:
    if not location:
        return message("scenario.problem", problem=problem)
    return message("scenario.problem_at", place=_place(location, data), problem=problem)


def _place(location: Location, data: Any) -> str:
    """`areas[2].boss (城門)`: counting entries is tedious, so the nearest name goes with it."""
    path, name = "", ""
    for step in location:
        path += f"[{step}]" if isinstance(step, int) else f".{step}"
        try:
            data = data[step]
            name = data.get("name", name) if isinstance(data, dict) else name
        except (LookupError, TypeError):
            data = None
    return path.removeprefix(".") + (f" ({str(name)[:40]})" if name else "")


def _problem(error: ErrorDetails, model: object) -> Message:
    """An error whose type has a dot in it is one of ours: the type is the key of its message."""
    kind, context, value = error["type"], error.get("ctx", {}), _shown(error["input"])
    if "." in kind:
        return Message(kind, context)
    if kind == "missing":
        return message("scenario.missing")
    if kind == "extra_forbidden":
        return _unknown_key(model, error["loc"][:-1], str(error["loc"][-1]))
    if kind in ("literal_error", "enum"):
        choices = context["expected"].replace(" or ", ", ").replace("'", '"')
        return message("scenario.want_one_of", choices=choices, value=value)
    if kind in _BOUNDS:
        key, bound = _BOUNDS[kind]
        return Message(key, {"bound": context[bound], "value": context.get("actual_length", value)})
    if kind == "string_pattern_mismatch":
        return message("scenario.wrong_form", value=value)
    if wanted := _KINDS.get(kind.partition("_")[0]):
        return Message(wanted, {"value": value})
    return message("scenario.other", complaint=str(context.get("error", error["msg"])))


def _unknown_key(model: object, table: Location, key: str) -> Message:
    """A setting that is right but in the wrong table is likelier than a misspelling of another."""
    for home in ("rules", "play"):
        if home in _keys(model, ()) and key in _keys(model, (home,)) and table in ((), ("rules",), ("play",)):
            return message("scenario.misplaced_setting", home=home, setting=key)
    keys = _keys(model, table)
    if close := get_close_matches(key.lower(), keys, 1):
        return message("scenario.unknown_key_close", close=close[0])
    if table and key.removesuffix("_csv") in _keys(model, ()):
        return message("scenario.misplaced_key")
    return message("scenario.unknown_key", keys=", ".join(keys))


def _shown(value: object) -> str:
    text = (
        f'"{value}"'
        if isinstance(value, str)
        else str(value).lower()
        if value in (True, False)
        else str(value)
    )
    return text if len(text) <= 40 else text[:40] + "…"


def _models(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models(argument)


def _keys(model: object, location: Location) -> list[str]:
    """The keys that the table at a place may have. An index or a mapping's key leaves the model as it is."""
    models = list(_models(model))
    for step in location:
        fields = [
            each.model_fields[step] for each in models if isinstance(step, str) and step in each.model_fields
        ]
        models = [inner for field in fields for inner in _models(field.annotation)] or models
    return list(
        dict.fromkeys(field.alias or key for each in models for key, field in each.model_fields.items())
    )
