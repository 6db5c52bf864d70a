"""The scenario that a form names: a bundled one, a saved one, a campaign's own copy, or an upload."""

from functools import cache
from typing import Any

from flask import request

from gm_assist.campaign.doing.revising import current_scenario
from gm_assist.console.web import beside, home, t, typed, uploads
from gm_assist.messages import UserError
from gm_assist.scenarios import bundled, parse_scenario, read_saved, read_scenario, saved_scenarios

UPLOAD = "upload:"
OF_CAMPAIGN = "campaign:"
SAVED_ONE = "saved:"


@cache
def bundled_titles(*games: str) -> dict[str, str]:
    """The default first."""
    found = {name: read_scenario(name) for name in sorted(bundled(), key=lambda name: name != "castle")}
    return {
        name: data["title"]
        for name, data in found.items()
        if not games or data.get("game", "dungeon") in games
    }


def titles(*games: str) -> dict[str, str]:
    """Of the bundled and the saved scenarios. The one that the page's address names comes first."""
    found = bundled_titles(*games) | {
        SAVED_ONE + each.name: t("editor.saved_one", title=each.title, name=each.name)
        for each in saved_scenarios(home().root)
        if not each.unreadable and (not games or each.game in games)
    }
    return dict(sorted(found.items(), key=lambda pair: pair[0] != request.args.get("scenario")))


def campaign_scenario(name: str) -> dict[str, Any]:
    """As it is now played, with the campaign's settings in it."""
    with home().open(name).transaction() as tx:
        return tx.campaign.library.as_played(current_scenario(tx))


def scenario_field() -> str:
    return "scenario_file" if typed("scenario") == UPLOAD else "scenario"


def chosen_scenario() -> tuple[dict[str, Any], str]:
    """Its data, and what messages call it. A form never names a path."""
    choice = typed("scenario") if request.method == "POST" else request.args.get("scenario", "castle")
    name = choice.partition(":")[2]
    with beside(scenario_field()):
        if choice in bundled():
            return read_scenario(choice), choice
        if choice.startswith(SAVED_ONE):
            return read_saved(home().root, name), f"{name}.toml"
        if choice.startswith(OF_CAMPAIGN):
            return campaign_scenario(name), name
        for file, data in uploads("scenario_file"):
            return parse_scenario(data, file), file
        raise UserError("setup.file_needed")
