from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gm_assist.cli.output import json_option, language, print_json, say
from gm_assist.messages import UserError, message

if TYPE_CHECKING:
    from gm_assist.games.dungeon.players import Style
    from gm_assist.simulate.parts import Part

MOST_RUNS = 10_000_000
STYLES = ("careful", "sensible", "random", "reckless")  # named here, so that --help loads no game
NEAR = 0.05  # a target missed by more than this, and outside the interval, was out of reach


@click.command()
@click.argument("source", metavar="FILE_OR_NAME")
@click.option("--runs", type=click.IntRange(1, MOST_RUNS), help="Campaigns to play (5000; 300 of Satasupe).")
@click.option("--seed", type=int, default=0, help="The same seed gives the same figures.")
@click.option("--players", "style", type=click.Choice(STYLES), default="careful")
@click.option("--set", "changes", metavar="KEY=VALUE", multiple=True, help="Such as areas[0].length=6.")
@click.option("--target", type=click.IntRange(1, 99), help="Find the check rate that gives this clear rate.")
@click.option("--html", type=Path, help="Also write a report with plots to this file.")
@click.option("--waits-per-evening", "pace", type=click.IntRange(1, 1000), default=15, help="The pace (15).")
@click.option("--workers", type=click.IntRange(min=1), help="Processes to use (one for each core).")
@json_option
def command(
    source: str,
    runs: int | None,
    seed: int,
    style: "Style",
    changes: tuple[str, ...],
    target: int | None,
    html: Path | None,
    pace: int,
    workers: int | None,
    as_json: bool,
) -> None:
    """Play a scenario many times with no board, to see whether it is a good game."""
    from tqdm import tqdm

    from gm_assist.scenarios import build_game, read_scenario, with_settings
    from gm_assist.simulate import report, tuning
    from gm_assist.simulate.parts import part_of
    from gm_assist.simulate.pool import Job, Simulator
    from gm_assist.simulate.summary import summarise

    data = with_settings(read_scenario(source), dict(map(_setting, changes)))
    part = part_of(game := build_game(data, source))
    job = Job(data, runs := runs or part.usual_runs, style)
    if target and part.check_rate is None:
        raise UserError("simulate.no_check_rate", title=game.title)
    if html:
        _check_destination(html)
    guesses = tuning.GUESSES * min(runs, tuning.RUNS_A_GUESS) if target else 0
    with (
        tqdm(total=guesses + runs, unit="run", leave=False, disable=None) as bar,
        Simulator(seed, workers, bar.update) as simulator,
    ):
        if target:
            job = job._replace(data=tuning.at_rate(data, tuning.rate_for(simulator, job, target / 100)))
            part = part_of(game := build_game(job.data, source))
        jobs = [job, *(report.report_jobs(part, job) if html else ())]
        bar.total = bar.n + sum(each.runs for each in jobs)
        tallies = simulator.run(jobs)
    found = {"players": style, "seed": seed, "check_rate": part.check_rate}
    found |= summarise(part, tallies[0], pace)
    if target:
        low, high = tallies[0].interval
        found["target_met"] = abs(tallies[0].clear_rate - target / 100) <= NEAR or low <= target / 100 <= high
    if html:
        _write(html, report.render_report(game, style, tallies, seed, language(), pace))
    if as_json:
        print_json(found)
    else:
        _show(game.title, part, found, target, html)
    if found.get("target_met") is False:
        click.get_current_context().exit(1)


def _setting(change: str) -> tuple[str, str]:
    key, equals, value = change.replace("＝", "=", 1).partition("=")
    if not equals:
        raise UserError("scenario.bad_path", path=change)
    return key, value


def _check_destination(path: Path) -> None:
    """Before the runs, which take a while; and a slip must not overwrite the scenario."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise UserError("simulate.not_html", path=str(path))
    if not path.parent.is_dir():
        raise UserError("simulate.no_folder", path=str(path.parent))


def _write(path: Path, page: str) -> None:
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise UserError("scenario.unwritable", name=str(path), cause=error.strerror) from None


def _show(title: str, part: "Part", found: dict[str, Any], target: int | None, html: Path | None) -> None:
    from gm_assist.simulate.parts import key_of

    click.echo(title)
    say(
        "simulate.basis",
        runs=found["runs"],
        players=message(f"simulate.{found['players']}"),
        seed=found["seed"],
    )
    if target:
        say("simulate.target" if found["target_met"] else "simulate.target_missed", target=target, **found)
    low, high = found["interval"]
    say(key_of(part, "figures"), low=low, high=high, **found, **found["endings"])
    if found["endings"]["unfinished"]:
        say("simulate.unfinished_line", **found["endings"])
    if lost := [area for area in found["areas"] if area["defeated"] or area["out_of_time"]]:
        say(key_of(part, "area_lines"), lines=[message(key_of(part, "area_line"), **area) for area in lost])
    if found["enemies"]:
        say(
            "simulate.enemy_lines",
            lines=[message("simulate.enemy_line", **each) for each in found["enemies"]],
        )
    if html:
        say("simulate.written", path=str(html))
