"""The games, by the name that a scenario's `game` key and the record give them. Each is one folder."""

from importlib import import_module
from typing import Any

from gm_assist.thread.game import Game

GAMES = {
    "dungeon": "Dungeon",
    "satasupe": "Satasupe",
    "free": "Free",
}


def game_type(name: str) -> type[Game[Any]]:
    """Imported on demand: building a game's models is much of a command's start-up time."""
    found: type[Game[Any]] = getattr(import_module(f"gm_assist.games.{name}.game"), GAMES[name])
    return found
