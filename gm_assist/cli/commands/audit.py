from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gm_assist.cli.output import echo, json_option, language, print_json, say, text
from gm_assist.messages import UserError, message
from gm_assist.thread.trips import FAMILIES

if TYPE_CHECKING:
    from gm_assist.audit.report import Report

_EXIT_CODES = {"verified": 0, "failed": 1, "unverifiable": 3}


@click.command("audit")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option(
    "--dungeon", multiple=True, metavar="FILE", help="Each scenario that was used and is not bundled."
)
@click.option("--family", type=click.Choice(FAMILIES), help="How the board makes trips.")
@click.option("--opening", type=int, metavar="N", help="Audit the campaign that post N opens.")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Write the report as a page.")
@json_option
def command(
    sources: tuple[str, ...],
    dungeon: tuple[str, ...],
    family: str | None,
    opening: int | None,
    html: Path | None,
    as_json: bool,
) -> None:
    """Check a campaign's rolls from its threads alone."""
    from gm_assist.audit import audit
    from gm_assist.boards.address import parse_address
    from gm_assist.boards.sources import is_url, read_threads
    from gm_assist.scenarios import read_scenarios

    found = [(thread, source) for source in sources for thread in read_threads(source)]
    urls = [parse_address(source).url if is_url(source) else None for _, source in found]
    scenarios = [scenario for file in dungeon for scenario in read_scenarios(file)]
    report = audit([thread for thread, _ in found], urls, scenarios, family, opening)
    if html:
        from gm_assist.audit.page import report_page

        try:
            html.write_text(report_page(report, language()), encoding="utf-8", errors="replace")
        except OSError as error:
            raise UserError("campaign.storage", path=html, cause=error.strerror) from error
    if as_json:
        print_json(_document(report))
    else:
        _summarise(report)
    raise SystemExit(_EXIT_CODES[report.verdict])


def _document(report: "Report") -> dict[str, Any]:
    from dataclasses import asdict

    findings = [
        {
            "severity": f.severity,
            "code": f.code,
            "thread": f.thread,
            "post": f.post,
            "message": text(f.message),
        }
        for f in report.findings
    ]
    rolls = [asdict(roll) for roll in report.rolls]
    return {
        "verdict": report.verdict,
        "scope": report.scope,
        "threads": report.titles,
        "rolls": rolls,
        "findings": findings,
    }


def _summarise(report: "Report") -> None:
    for same in report.grouped:
        several = len(report.titles) > 1
        places = "".join(f" >>{f'{f.thread + 1}-' * several}{f.post}" for f in same if f.post)
        echo(f"[{text(message(f'audit.{same[0].severity}'))}]{places} {text(same[0].message)}")
    verdict = message(f"audit.{report.verdict}")
    say("audit.summary", verdict=verdict, rolls=len(report.rolls), threads=len(report.titles))
    echo(text(report.conclusion))
    echo(text(report.checked))
