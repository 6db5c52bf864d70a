"""The open table's panels: the turn counter, and a battle's odds."""

from typing import Any

from flask import Blueprint

from gm_assist.campaign.view import View
from gm_assist.games.dungeon.console import battle_panel
from gm_assist.games.dungeon.rules.names import STATS
from gm_assist.games.free.game import Free

pages = Blueprint("free", __name__, url_prefix="/c/<name>", template_folder="templates")


def panels(seen: View) -> dict[str, Any]:
    assert isinstance(seen.game, Free)
    duels, question = seen.game.duels, seen.question
    battle = battle_panel(duels.table.scenario, duels.state(question), question) if question else {}
    return {"tools": [], "laid_out": (), "one_off": "dungeon/battle.html", "stat_names": STATS, **battle}
