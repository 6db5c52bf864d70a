"""What the simulator needs of a game: the class `Simulation` in its folder's `simulation.py`."""

from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from random import Random
from typing import Any, Protocol, TypeAlias

from gm_assist.messages import Message, UserError
from gm_assist.rules.engine import Choose
from gm_assist.simulate.tally import Tally
from gm_assist.thread.game import Game

Player: TypeAlias = Callable[[Any, Choose, Random], object]
Point: TypeAlias = tuple[str, str, int, dict[str, str]]  # a chart, a series, x, and the settings that give it


class Part(Protocol):
    usual_runs: int  # as many as take a few seconds
    own_words: Mapping[str, str]  # the keys of its messages that stand in for entries of simulate.toml
    battle_fact: type  # the fact that ends a battle
    places: list[str]  # where a run can end
    enemies: list[str]
    turn_limit: int | None
    check_rate: int | None  # None where there is no one rate to tune

    def player(self, style: Any) -> Player: ...

    def battle(self, state: Any, fact: Any) -> tuple[str, bool] | None:
        """Against whom, and whether it was won; None if the fact is about something else."""

    def ending(self, state: Any) -> str: ...

    def place(self, state: Any) -> int: ...

    def sanity(self, state: Any) -> int: ...

    def sweep(self) -> Iterable[Point]:
        """The points of a report's charts."""

    def now(self) -> dict[str, object]:
        """Where the scenario stands on each chart that has one series."""

    def cautions(self, careful: Tally | None) -> list[Message]: ...


def part_of(game: Game[Any]) -> Part:
    if game.name == "free":
        raise UserError("simulate.no_rules", title=game.title)
    part: Part = import_module(f"gm_assist.games.{game.name}.simulation").Simulation(game)
    return part


def key_of(part: Part, entry: str) -> str:
    return part.own_words.get(entry, f"simulate.{entry}")
