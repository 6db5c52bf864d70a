"""What the editor calls a key, a choice and a problem. A key with no label goes by its own name."""

from gm_assist.console.editor.shapes import DUNGEON, Shape
from gm_assist.console.web import language, say, t
from gm_assist.i18n import catalogue
from gm_assist.messages import Message
from gm_assist.scenarios.differences import Difference, Label

_LABELLED_ELSEWHERE = {"HouseRules": "house", "PlayRules": "setup"}


def _word(shape: Shape, suffix: str) -> str | None:
    """The editor's word for the key in this model, then the new campaign's form's, then for any model."""
    own, key = catalogue(language(), "editor"), shape.key + suffix
    if area := _LABELLED_ELSEWHERE.get(shape.owner):
        return own.get(f"key_{shape.owner}_{key}") or catalogue(language(), area).get(key)
    return own.get(f"key_{shape.owner}_{key}") or own.get(f"key_{key}")


def label(shape: Shape) -> str:
    return _word(shape, "") or shape.key


def hint(shape: Shape) -> str:
    """The model's own description is in English, and is better than nothing for a key with no label."""
    return _word(shape, "__hint") or ("" if _word(shape, "") else shape.about)


def choice(shape: Shape, value: object) -> str:
    return _word(shape, f"_{value}") or str(value)


def noun(shape: Shape) -> str:
    """For one entry of a list."""
    return _word(shape, "__one") or label(shape)


def of_difference(difference: Difference) -> Message:
    shape, trail = DUNGEON, []
    for step in difference.place:
        shape = shape.child(0 if isinstance(step, Label) else step) or Shape("other", step)
        trail.append(step if isinstance(step, Label) else label(shape))

    def value(given: object) -> str | None:
        if isinstance(given, bool):
            return t("setup.yes" if given else "setup.no")
        return choice(shape, given) if given in shape.choices else None

    return difference.said(" › ".join(trail), value(difference.old), value(difference.new))


def worded(problem: Message) -> str:
    """The commands' messages speak of TOML and its keys, which the editor's user never sees."""
    own, values = catalogue(language(), "editor"), dict(problem.values)
    for name in values.keys() & {"section", "table"}:
        values[name] = label(DUNGEON.fields.get(values[name], Shape("other", values[name])))
    for name in values.keys() & {"effect", "effects"}:
        keys = (each.partition(" ")[0] for each in values[name].split(", "))
        values[name] = t("editor.comma").join(label(Shape("other", key)) for key in keys)
    entry = f"fault_{problem.key.partition('.')[2]}"
    text = say(Message(f"editor.{entry}" if entry in own else problem.key, values))
    return text[:1].upper() + text[1:]
