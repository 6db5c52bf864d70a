"""Scenario files: finding, reading and checking them."""

from gm_assist.scenarios.building import build_game
from gm_assist.scenarios.bundle import write_bundle
from gm_assist.scenarios.files import (
    bundled,
    parse_scenario,
    parse_scenarios,
    read_scenario,
    read_scenarios,
    released,
)
from gm_assist.scenarios.saved import read_saved, saved_scenarios
from gm_assist.scenarios.settings import with_settings

__all__ = [
    "build_game",
    "bundled",
    "parse_scenario",
    "parse_scenarios",
    "read_saved",
    "read_scenario",
    "read_scenarios",
    "released",
    "saved_scenarios",
    "with_settings",
    "write_bundle",
]
