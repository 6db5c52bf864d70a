"""House rules as form fields, drawn from the models that define them."""

from dataclasses import dataclass
from typing import Any, get_args

from pydantic import BaseModel

from gm_assist.console.web import language, t
from gm_assist.i18n import catalogue
from gm_assist.rules.play import PlayRules


@dataclass(frozen=True, slots=True)
class RuleField:
    path: str  # as a setting names it
    label: str
    value: str
    choices: dict[str, str]


def _fields(table: str, rules: BaseModel, labels: dict[str, str]) -> list[RuleField]:
    words = catalogue(language(), "setup") | labels

    def field(name: str, kind: Any, value: object) -> RuleField:
        choices = {str(choice): words.get(f"{name}_{choice}", str(choice)) for choice in get_args(kind)}
        if kind is bool:
            choices, value = {"true": t("setup.yes"), "false": t("setup.no")}, str(value).lower()
        return RuleField(f"{table}.{name}", words.get(name, name), str(value), choices)

    return [
        field(name, info.annotation, value)
        for name, info in type(rules).model_fields.items()
        if isinstance(value := getattr(rules, name), int | str)
    ]


def play_fields(play: PlayRules) -> list[RuleField]:
    anchors = [
        RuleField(f"play.anchors.{kind}", t(f"setup.anchor_{kind}"), play.anchors.get(kind, "↓1"), {})
        for kind in ("roll", "choice")
    ]
    return [*anchors, *_fields("play", play, {})]


def house_fields(game: Any) -> list[RuleField]:
    if not hasattr(game.scenario, "rules"):
        return []
    words = catalogue(language(), "house" if game.name == "dungeon" else game.name)
    return _fields("rules", game.scenario.rules, {key.removeprefix("house_"): words[key] for key in words})
