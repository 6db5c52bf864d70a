"""The simulator's report as a page."""

from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any

from gm_assist.games.dungeon.cautions import cautions
from gm_assist.games.dungeon.players import STYLES, Style
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.i18n import translate
from gm_assist.messages import Message, message
from gm_assist.scenarios import build_game, with_settings
from gm_assist.simulate.driver import dungeon
from gm_assist.simulate.pool import Job, Simulator
from gm_assist.simulate.summary import ENDINGS, WAITS_PER_EVENING, summarise
from gm_assist.simulate.tally import Tally
from gm_assist.simulate.tuning import RUNS_A_POINT, sweep

TEMPLATE = Path(__file__).parent / "templates" / "simulation.html"
RUNS_A_STYLE = 1000  # for the players that the report is not mainly about


def report_html(data: Mapping[str, Any], name: str, runs: int, seed: int, language: str) -> str:
    scenario, job = dungeon(build_game(data, name)).scenario, Job(data, runs)
    with Simulator(seed) as simulator:
        tallies = simulator.run([job, *report_jobs(scenario, job)])
    return render_report(scenario, job.style, tallies, seed, language)


def report_jobs(scenario: Scenario, job: Job) -> list[Job]:
    """What a report needs beyond `job`: the other players, then each point of its charts."""
    others = [Job(job.data, min(job.runs, RUNS_A_STYLE), style) for style in STYLES if style != job.style]
    runs = min(job.runs, RUNS_A_POINT)
    return others + [
        Job(with_settings(job.data, point.settings), runs, job.style) for point in sweep(scenario)
    ]


def render_report(
    scenario: Scenario,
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

    def word(text: Message) -> str:
        return translate(text, language)

    by_style = dict(zip((style, *(other for other in STYLES if other != style)), tallies, strict=False))
    summaries = {each: summarise(scenario, tally, waits_per_evening) for each, tally in by_style.items()}
    curves: dict[str, dict[str, list[tuple[int, float]]]] = {}
    for point, tally in zip(sweep(scenario), tallies[len(STYLES) :], strict=True):
        curves.setdefault(point.chart, {}).setdefault(point.series, []).append(
            (point.x, 100 * tally.clear_rate)
        )
    curves["turn"] = {
        word(message(f"simulate.{each}")): _cleared_by_turn(tally, scenario.rules.turn_limit)
        for each, tally in by_style.items()
    }
    charts = {
        key: line_chart(series, word(message(f"simulate.axis_{key}")), _ticks(series))
        for key, series in curves.items()
    }
    areas = summaries[style]["areas"]
    charts["deaths"] = bar_chart(
        {
            word(message(f"simulate.{ending}")): [100 * area[ending] for area in areas]
            for ending in ENDINGS[1:]
        },
        [area["name"] if len(areas) <= 6 else str(number) for number, area in enumerate(areas, 1)],
    )
    return render_page(
        TEMPLATE,
        language,
        scenario=scenario,
        style=style,
        seed=seed,
        main=summaries[style],
        summaries=summaries,
        charts=charts,
        runs_a_point=tallies[-1].runs,
        cautions=cautions(scenario, tallies[0] if style == "careful" else None),
    )


def _cleared_by_turn(tally: Tally, limit: int) -> list[tuple[int, float]]:
    counts = accumulate(tally.turns["cleared", turn] for turn in range(limit + 1))
    return [(turn, 100 * count / tally.runs) for turn, count in enumerate(counts)]


def _ticks(series: dict[str, list[tuple[int, float]]]) -> range:
    xs = [x for points in series.values() for x, _ in points]
    step = next(step for step in (1, 2, 5, 10, 20) if (max(xs) - min(xs)) / step <= 10)
    return range(-(-min(xs) // step) * step, max(xs) + 1, step)
