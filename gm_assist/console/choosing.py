"""The scenario that a form names: a bundled one, a campaign's own copy, or an upload."""

from functools import cache
from typing import Any

from gm_assist.console.web import beside, home, typed, uploads
from gm_assist.messages import UserError
from gm_assist.scenarios import bundled, parse_scenario, read_scenario, with_settings

UPLOAD = "upload:"
OF_CAMPAIGN = "campaign:"


@cache
def titles(game: str | None = None) -> dict[str, str]:
    """Of the bundled scenarios, the default first."""
    found = {name: read_scenario(name) for name in sorted(bundled(), key=lambda name: name != "castle")}
    return {
        name: data["title"] for name, data in found.items() if game in (None, data.get("game", "dungeon"))
    }


def scenario_field() -> str:
    return "scenario_file" if typed("scenario") == UPLOAD else "scenario"


def chosen_scenario() -> tuple[dict[str, Any], str]:
    """Its data, and what messages call it. A form never names a path."""
    choice = typed("scenario")
    with beside(scenario_field()):
        if choice in bundled():
            return read_scenario(choice), choice
        if choice.startswith(OF_CAMPAIGN):
            campaign = home().open(choice.removeprefix(OF_CAMPAIGN))
            return with_settings(campaign.setup.scenario, campaign.setup.settings), campaign.name
        for name, data in uploads("scenario_file"):
            return parse_scenario(data, name), name
        raise UserError("setup.file_needed")
