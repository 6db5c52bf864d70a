"""What kind of value goes where in a dungeon, read from its models."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeAlias, Union, get_args, get_origin

from pydantic import AfterValidator, BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from gm_assist.games.dungeon.rules.effects import Effects, Row, Skill
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.rules.play import PlayRules

Kind: TypeAlias = Literal["number", "switch", "text", "choice", "reference", "group", "list", "other"]
Place: TypeAlias = tuple[int | str, ...]

# Most entries use few of these, so each is offered in a menu until it is there. `[play]` is among them
# because a key that is left out there follows the GM's config, and not the model's default.
_OFFERED = {
    BaseModel: {"aa"},
    Effects: set(Effects.model_fields) - {"text"},
    Skill: {"stat", "boost", "weaken", "rate", "floor", "reroll", "force"},
    PlayRules: set(PlayRules.model_fields),
    Scenario: {"base_rates"},
}
SHOWN_WITH = {"who": "sanity"}


@dataclass(frozen=True, slots=True)
class Shape:
    kind: Kind
    key: str = ""
    owner: str = ""  # the model that has this key
    about: str = ""
    required: bool = False
    offered: bool = False
    default: Any = None
    least: int | None = None  # a number's value, or a list's length
    most: int | None = None
    choices: tuple[Any, ...] = ()  # of a reference, the keywords that it takes besides names
    section: str = ""  # where a reference's names come from, or where this name is listed
    model: type[BaseModel] | None = None
    inside: dict[str, "Shape"] = field(default_factory=dict)  # a mapping's keys; a list's item is under ""

    @property
    def fields(self) -> dict[str, "Shape"]:
        return _fields(self.model) if self.model else self.inside

    @property
    def item(self) -> "Shape":
        return self.inside[""]

    @property
    def is_fixed(self) -> bool:
        return self.kind == "list" and self.most is not None and self.least == self.most

    @property
    def is_table(self) -> bool:
        return self.kind == "list" and self.item.model is Row

    @property
    def has_entries(self) -> bool:
        return self.kind == "list" and self.item.kind == "group" and "name" in self.item.fields

    def fits(self, value: object) -> bool:
        wanted = {"group": dict, "list": list, "other": object}.get(self.kind)
        return isinstance(value, wanted) if wanted else not isinstance(value, dict | list)

    def child(self, step: int | str) -> "Shape | None":
        if self.kind == "list":
            return self.item if isinstance(step, int) else None
        return self.fields.get(str(step))


DUNGEON = Shape("group", model=Scenario)


@cache
def _fields(model: type[BaseModel]) -> dict[str, Shape]:
    model.model_rebuild()  # the models put off resolving their annotations
    offered = {key for base, keys in _OFFERED.items() if issubclass(model, base) for key in keys}

    def of(key: str, info: FieldInfo) -> Shape:
        shape = _shape(info.annotation, info.metadata, key, model.__name__)
        default = None if info.is_required() else info.get_default(call_default_factory=True)
        optional_part = default is None and not info.is_required() and shape.kind in ("group", "list")
        return replace(
            shape,
            about=info.description or "",
            required=info.is_required(),
            offered=key in offered or optional_part,
            default={} if isinstance(default, BaseModel) else to_jsonable_python(default),
        )

    return {key: of(key, info) for key, info in model.model_fields.items()}


def _shape(annotation: Any, marks: list[Any], key: str, owner: str) -> Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _shape(arguments[0], [*marks, *arguments[1:]], key, owner)
    if origin in (Union, UnionType):
        options = [each for each in arguments if each is not NoneType]
        if len(options) == 1 or str in options:
            return _shape(str if str in options else options[0], marks, key, owner)
    marks = [each for mark in marks for each in (mark.metadata if isinstance(mark, FieldInfo) else [mark])]

    def bound(*names: str) -> int | None:
        return next((getattr(mark, name) for mark in marks for name in names if hasattr(mark, name)), None)

    shape = Shape("other", key, owner, least=bound("ge", "min_length"), most=bound("le", "max_length"))
    if origin is Literal:
        return replace(shape, kind="choice", choices=arguments)
    if origin is list or (origin is tuple and arguments[-1] is ...):
        return replace(shape, kind="list", inside={"": _shape(arguments[0], [], key, owner)})
    if origin is dict and get_origin(arguments[0]) is Literal:
        values = {name: _shape(arguments[1], [], name, key) for name in get_args(arguments[0])}
        return replace(shape, kind="group", inside={k: replace(v, offered=True) for k, v in values.items()})
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return replace(shape, kind="group", model=annotation)
    if annotation is str:
        return _named(replace(shape, kind="text"), marks)
    return replace(shape, kind="switch" if annotation is bool else "number" if annotation is int else "other")


def _named(shape: Shape, marks: list[Any]) -> Shape:
    """`refers` and `defines` say which section they mean only to the validator that they make."""
    for mark in marks:
        if isinstance(mark, AfterValidator) and inspect.isfunction(mark.func):
            given = inspect.getclosurevars(mark.func).nonlocals
            if "keywords" in given:
                return replace(shape, kind="reference", section=given["section"], choices=given["keywords"])
            shape = replace(shape, section=given.get("section", shape.section))
    return shape


def shape_at(shape: Shape, place: Place) -> Shape | None:
    if not place:
        return shape
    child = shape.child(place[0])
    return shape_at(child, place[1:]) if child else None


def value_at(data: Any, place: Place) -> Any:
    """None where there is nothing, which no TOML value can be."""
    for step in place:
        if isinstance(data, list) and isinstance(step, int):
            data = data[step] if step < len(data) else None
        else:
            data = data.get(step) if isinstance(data, dict) else None
    return data


def references(shape: Shape, value: Any, section: str) -> Iterator[tuple[Any, int | str]]:
    """The table or list, and the key, of each name in `value` that points into `section`."""
    steps = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, each in steps:
        if child := shape.child(step):
            if child.kind == "reference" and child.section == section and isinstance(each, str):
                yield value, step
            yield from references(child, each, section)
