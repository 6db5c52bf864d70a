from typing import TYPE_CHECKING, Any

import click

from gm_assist.cli.output import json_option, print_json, say, text
from gm_assist.messages import Message, UserError, message

if TYPE_CHECKING:
    from gm_assist.rules.play import PlayRules
    from gm_assist.thread.game import Game

TRIAL_RUNS = 300
# Only a scenario has any of these, so a file with none is a config, even one with a misspelt table.
SCENARIO_KEYS = {"title", "game", "rules", "party", "areas", "enemies", "success", "happenings"}


@click.command()
@click.argument("source", metavar="FILE")
@json_option
def command(source: str, as_json: bool) -> None:
    """Check a scenario or a config file, and report every problem at once."""
    from gm_assist.scenarios import build_game, read_scenario
    from gm_assist.scenarios.files import locate

    data = read_scenario(source)
    if SCENARIO_KEYS & data.keys():
        game = build_game(data, source)
        _check_anchors(game.play, source)
        kind, warnings = game.name, _warnings(game)
    else:
        from gm_assist.campaign.config import read_config

        _check_anchors(read_config(locate(source)).play, source)
        kind, warnings = "config", []
    if as_json:
        listed = [{"code": each.key.partition(".")[2], "message": text(each)} for each in warnings]
        print_json({"kind": kind, "warnings": listed})
    elif warnings:
        say(
            "check.playable", name=source, warnings=[message("scenario.problem", problem=w) for w in warnings]
        )
    else:
        say("check.fine_config" if kind == "config" else "check.fine", name=source)


def _check_anchors(play: "PlayRules", name: str) -> None:
    from gm_assist.thread.anchors import parse_anchor

    problems = []
    for key, anchor in play.anchors.items():
        try:
            parse_anchor(anchor, 0)
        except UserError as error:
            problems.append(
                message("scenario.problem_at", place=f"play.anchors.{key}", problem=error.message)
            )
    if problems:
        raise UserError("scenario.problems", name=name, problems=problems)


def _warnings(game: "Game[Any]") -> list[Message]:
    from gm_assist.games.dungeon.cautions import cautions
    from gm_assist.games.dungeon.game import Dungeon
    from gm_assist.games.dungeon.players import player
    from gm_assist.simulate.driver import play_runs

    if not isinstance(game, Dungeon):
        return []
    if any(area.unwritten for area in game.scenario.areas):  # no trial could reach the end
        return cautions(game.scenario)
    return cautions(game.scenario, play_runs(game, player(game.scenario, "careful"), 0, range(TRIAL_RUNS)))
