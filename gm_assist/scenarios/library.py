"""The scenarios that one campaign has been played under, by the fingerprints that its record gives."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from gm_assist.messages import UserError
from gm_assist.rules.play import PlayRules
from gm_assist.scenarios.building import build_game
from gm_assist.scenarios.settings import value_at, with_settings
from gm_assist.thread.game import Game
from gm_assist.thread.hashing import fingerprint, rules_fingerprint


class Library:
    """Calling it gives a game, as a referee asks for one. `opening` is the first scenario's fingerprint."""

    def __init__(self, opening: str, settings: Mapping[str, str], play: PlayRules, name: str) -> None:
        self._opening, self._settings, self._play, self._name = opening, settings, play, name
        self._scenarios: dict[str, tuple[str, Mapping[str, Any]]] = {}
        self._games: dict[tuple[str, int], Game[Any]] = {}

    def add(self, scenarios: Iterable[Mapping[str, Any]]) -> None:
        """One that differs from an earlier only in its prose takes that one's place."""
        for data in scenarios:
            rules = rules_fingerprint(data)
            # Record 1 took the fingerprint of the prose too.
            self._scenarios[rules] = self._scenarios[fingerprint(data)] = rules, data
            self._games = {key: game for key, game in self._games.items() if key[0] != rules}

    def __contains__(self, scenario: str) -> bool:
        return scenario in self._scenarios

    def data(self, scenario: str) -> Mapping[str, Any]:
        if scenario not in self._scenarios:
            raise UserError("play.scenario_missing", fingerprint=scenario)
        return self._scenarios[scenario][1]

    def as_played(self, data: Mapping[str, Any]) -> dict[str, Any]:
        """With the campaign's settings, but for those whose value the file has itself changed since."""
        first, played = self.data(self._opening), dict(data)
        for path, text in self._settings.items():
            if value_at(data, path) == value_at(first, path):
                with suppress(UserError):  # the place that it named is gone
                    played = with_settings(played, {path: text})
        return played

    def __call__(self, scenario: str, rules: int) -> Game[Any]:
        data = self.data(scenario)
        if (key := (self._scenarios[scenario][0], rules)) not in self._games:
            game = build_game(self.as_played(data), self._name, rules)
            if not 1 <= rules <= game.latest:
                raise UserError("play.other_rules", revision=rules)
            game.play = self._play
            self._games[key] = game
        return self._games[key]
