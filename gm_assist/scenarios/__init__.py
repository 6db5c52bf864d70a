"""Scenario files: finding, reading and checking them."""

from gm_assist.scenarios.building import build_game
from gm_assist.scenarios.files import bundled, parse_scenario, read_scenario, released
from gm_assist.scenarios.settings import with_settings

__all__ = ["build_game", "bundled", "parse_scenario", "read_scenario", "released", "with_settings"]
