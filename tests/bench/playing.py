"""What a GM waits for: a draft, a command's start, the demo and an audit. And what an idle console costs."""

import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from gm_assist.campaign.reading.fetching import take_update
from gm_assist.cli.rehearsal import staged
from tests.bench.reading import fastest, ratio
from tests.harness import table_at
from tests.harness.program import Program

CAMPAIGNS = 12
IDLE_SECONDS = 30


def command(*words):
    return partial(subprocess.run, [sys.executable, *map(str, words)], check=True, stdout=subprocess.DEVNULL)


def times_to_draft(folder, scenario, seed):
    """For each reply: its turn, and the ms from having fetched it to having committed the draft."""
    with table_at(folder / f"{scenario}{seed}", "shitaraba", seed, scenario) as table:
        while (seen := table.seen).phase != "finished":
            if seen.phase == "waiting":
                table.answer(seen)
                with table.campaign.transaction() as tx:
                    address, cursor = tx.address, tx.place.cursor
                update, start = table.home.client().fetch(address, cursor), time.perf_counter()
                with table.campaign.transaction() as tx:
                    take_update(tx, update)
                yield seen.turn, (time.perf_counter() - start) * 1000
                if table.seen.phase == "waiting":
                    continue
            table.step()


def drafting_row(work, times):
    spans = [ms for _, ms in times]
    slow = statistics.quantiles(spans, n=100)[-1]
    figure = f"median {statistics.median(spans):.0f} ms, 99% within {slow:.0f} ms, of {len(spans)}"
    return work, figure, "≤ 50 ms", slow <= 50


def drafting_rows(folder):
    castle, satasupe = (
        [timed for seed in range(CAMPAIGNS) for timed in times_to_draft(folder, scenario, seed)]
        for scenario in ("castle", "satasupe")
    )
    early, late = (
        statistics.median(ms for turn, ms in castle if turn in turns) for turns in ((1, 2), (19, 20))
    )
    return [
        drafting_row("from a fetched reply to a stored draft", castle),
        ratio("the same on turns 19–20, against turns 1–2", late, early, "ms", 1.25),
        drafting_row("the same in Satasupe", satasupe),
    ]


def twenty_turns(folder):
    """The saved threads of the first castle campaign that lasts 20 turns, and its seed."""
    for seed in range(100):
        with staged("castle", "shitaraba", seed, {}, in_real_time=False) as stage:
            if any("第20ターン" in post.body for post in list(stage.play_out())):
                stage.save_threads(folder / "threads")
                return sorted((folder / "threads").iterdir()), seed
    raise AssertionError("no campaign lasted 20 turns")


def command_rows(folder):
    run = partial(command, "-m", "gm_assist")
    threads, seed = twenty_turns(folder)
    lines = threads[0].read_bytes().splitlines(keepends=True)
    (folder / "opening.txt").write_bytes(b"".join(lines[:3]))
    audits = fastest(run("audit", *threads), run("audit", folder / "opening.txt"), rounds=5)
    demos = [
        fastest(run("demo", "--auto", "--seed", seed, "--board", b), rounds=1)[0]
        for b in ("shitaraba", "dat")
    ]
    return [
        ratio(
            "--help, against importing click", *fastest(run("--help"), command("-c", "import click")), "ms", 2
        ),
        ratio("audit of 20 turns, against its opening post alone", *audits, "ms", 2),
        ("demo --auto, the slower protocol", f"{max(demos) / 1000:.1f} s", "< 15 s", max(demos) < 15_000),
    ]


def idle_row(folder):
    """With a campaign whose anchor is open, so polled every five seconds."""
    with table_at(folder / "idle", "shitaraba", 1, "castle") as table:
        table.approve()
        program = Program(table.home.root, '[gm]\ntrip_key = "test-gm"\n')
        program.start()
        try:
            process = psutil.Process(program.process.pid)
            time.sleep(7)  # past its first poll
            share, megabytes = process.cpu_percent(IDLE_SECONDS), process.memory_info().rss / 2**20
        finally:
            program.kill()
    figure = f"{share:.1f}% of a core, {megabytes:.0f} MB"
    return "serve, waiting for a reply", figure, "≤ 1%, ≤ 120 MB", share <= 1 and megabytes <= 120


def measure() -> list[tuple[str, str, str, bool]]:
    with TemporaryDirectory() as name:
        return [*drafting_rows(Path(name)), *command_rows(Path(name)), idle_row(Path(name))]
