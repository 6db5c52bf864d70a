"""The simulator's report as a page."""

from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any

from gm_assist.games.dungeon.players import STYLES, Style
from gm_assist.i18n import translate
from gm_assist.messages import message
from gm_assist.scenarios import build_game, with_settings
from gm_assist.simulate.parts import Part, key_of, part_of
from gm_assist.simulate.pool import Job, Simulator
from gm_assist.simulate.summary import ENDINGS, WAITS_PER_EVENING, summarise
from gm_assist.simulate.tally import Tally
from gm_assist.simulate.tuning import RUNS_A_POINT
from gm_assist.thread.game import Game

TEMPLATE = Path(__file__).parent / "templates" / "simulation.html"
RUNS_A_STYLE = 1000  # for the players that the report is not mainly about


def report_html(data: Mapping[str, Any], name: str, runs: int, seed: int, language: str) -> str:
    """For someone who is waiting, so with at most twice the game's usual runs."""
    part = part_of(game := build_game(data, name))
    job = Job(data, min(runs, 2 * part.usual_runs))
    with Simulator(seed) as simulator:
        tallies = simulator.run([job, *report_jobs(part, job)])
    return render_report(game, job.style, tallies, seed, language)


def report_jobs(part: Part, job: Job) -> list[Job]:
    """What a report needs beyond `job`: the other players, then each point of its charts."""
    runs = min(job.runs, RUNS_A_STYLE, part.usual_runs)
    others = [Job(job.data, runs, style) for style in STYLES if style != job.style]
    points = [with_settings(job.data, settings) for *_, settings in part.sweep()]
    return others + [Job(data, min(job.runs, RUNS_A_POINT), job.style) for data in points]


def render_report(
    game: Game[Any],
    style: Style,
    tallies: list[Tally],
    seed: int,
    language: str,
    waits_per_evening: int = WAITS_PER_EVENING,
) -> str:
    """`tallies` are the main job's, then those of `report_jobs`."""
    # Imported here, so that a worker process does not load the chart and template libraries.
    from gm_assist.reports import render_page
    from gm_assist.reports.charts import bar_chart, line_chart

    part = part_of(game)

    def word(entry: str, **values: object) -> str:
        return translate(message(key_of(part, entry), **values), language)

    by_style = dict(zip((style, *(other for other in STYLES if other != style)), tallies, strict=False))
    summaries = {each: summarise(part, tally, waits_per_evening) for each, tally in by_style.items()}
    curves: dict[str, dict[str, list[tuple[int, float]]]] = {}
    for (chart, series, x, _), tally in zip(part.sweep(), tallies[len(STYLES) :], strict=True):
        curves.setdefault(chart, {}).setdefault(series, []).append((x, 100 * tally.clear_rate))
    swept = list(curves)
    if limit := part.turn_limit:
        curves["turn"] = {word(each): _cleared_by_turn(tally, limit) for each, tally in by_style.items()}
    charts = {key: line_chart(series, word(f"axis_{key}"), _ticks(series)) for key, series in curves.items()}
    endings = [
        *ENDINGS[:2],
        *(each for each in ENDINGS[2:] if any(one.share(each) for one in by_style.values())),
    ]
    areas = summaries[style]["areas"]
    charts["deaths"] = bar_chart(
        {word(ending): [100 * area[ending] for area in areas] for ending in endings[1:]},
        [area["name"] if len(areas) <= 6 else str(number) for number, area in enumerate(areas, 1)],
    )
    return render_page(
        TEMPLATE,
        language,
        game=game,
        part=part,
        word=word,
        style=style,
        seed=seed,
        main=summaries[style],
        summaries=summaries,
        endings=endings,
        charts=charts,
        swept=swept,
        runs_a_point=tallies[-1].runs,
        cautions=part.cautions(tallies[0] if style == "careful" else None),
    )


def _cleared_by_turn(tally: Tally, limit: int) -> list[tuple[int, float]]:
    counts = accumulate(tally.turns["cleared", turn] for turn in range(limit + 1))
    return [(turn, 100 * count / tally.runs) for turn, count in enumerate(counts)]


def _ticks(series: dict[str, list[tuple[int, float]]]) -> range:
    xs = [x for points in series.values() for x, _ in points]
    step = next(step for step in (1, 2, 5, 10, 20) if (max(xs) - min(xs)) / step <= 10)
    return range(-(-min(xs) // step) * step, max(xs) + 1, step)
