"""A scenario's data becomes a game."""

from collections.abc import Mapping
from typing import Any, get_type_hints

from pydantic import ValidationError

from gm_assist.games import GAMES, game_type
from gm_assist.messages import UserError
from gm_assist.scenarios.problems import refusal
from gm_assist.thread.game import Game


def build_game(data: Mapping[str, Any], name: str, revision: int | None = None) -> Game[Any]:
    """`name` is what the user calls the scenario, for messages."""
    if "game" not in data and "areas" not in data and data.keys() & {"characters", "scenes"}:
        raise UserError("scenario.game_missing", name=name)
    kind = data.get("game", "dungeon")
    if not isinstance(kind, str) or kind not in GAMES:
        raise UserError("scenario.unknown_game", name=name, game=str(kind), games=", ".join(GAMES))
    game = game_type(kind)
    try:
        return game(data, revision)
    except ValidationError as error:
        raise refusal(error, get_type_hints(game).get("scenario"), data, name) from None
