"""The dungeon's part of the simulator: see `simulate/parts.py`."""

from collections.abc import Iterator
from typing import Any

from gm_assist.games.dungeon.cautions import cautions
from gm_assist.games.dungeon.game import Dungeon
from gm_assist.games.dungeon.players import Player, Style, player
from gm_assist.games.dungeon.rules.facts import Fought
from gm_assist.games.dungeon.rules.state import State
from gm_assist.messages import Message

MOST_AREAS = 8  # as many as a chart has colours


class Simulation:
    usual_runs = 5000
    battle_fact = Fought

    def __init__(self, game: Dungeon) -> None:
        self._scenario = scenario = game.scenario
        self.own_words: dict[str, str] = {}
        self.places, self.enemies = [area.name for area in scenario.areas], list(scenario.enemy)
        self.turn_limit, self.check_rate = scenario.rules.turn_limit, scenario.rules.check_rate

    def player(self, style: Style) -> Player:
        return player(self._scenario, style)

    def battle(self, state: State, fact: Fought) -> tuple[str, bool]:
        return fact.enemy, fact.won

    def ending(self, state: State) -> str:
        return state.ending or ""

    def place(self, state: State) -> int:
        return state.area

    def sanity(self, state: State) -> int:
        return sum([member.sanity for member in state.party])

    def sweep(self) -> Iterator[tuple[str, str, int, dict[str, str]]]:
        scenario, rules = self._scenario, self._scenario.rules
        for rate in sorted({*range(10, 101, 15), rules.check_rate}):
            yield "check_rate", "", rate, {"rules.check_rate": str(rate)}
        for sanity in range(max(1, rules.sanity - 2), min(20, rules.sanity + 2) + 1):
            own = {  # a character's own figure moves by as much as the house rule's
                f"party[{index}].sanity": str(max(1, min(20, character.sanity + sanity - rules.sanity)))
                for index, character in enumerate(scenario.party)
                if character.sanity
            }
            yield "sanity", "", sanity, {"rules.sanity": str(sanity)} | own
        for index, area in list(enumerate(scenario.areas))[:MOST_AREAS]:
            for length in sorted(
                {max(1, min(200, round(area.length * scale))) for scale in (0.5, 1, 1.5, 2)}
            ):
                yield "length", area.name, length, {f"areas[{index}].length": str(length)}

    def now(self) -> dict[str, object]:
        return {"check_rate": f"{self.check_rate}%", "sanity": self._scenario.rules.sanity}

    def cautions(self, careful: Any) -> list[Message]:
        return cautions(self._scenario, careful)
