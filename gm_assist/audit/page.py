"""The audit as one HTML file that a GM can publish."""

import math
from pathlib import Path

from markupsafe import Markup

from gm_assist.audit.luck import ENOUGH, Luck, luck_so_far
from gm_assist.audit.report import Report
from gm_assist.i18n import translate
from gm_assist.messages import message
from gm_assist.reports import render_page
from gm_assist.reports.charts import bar_chart, line_chart


def report_page(report: Report, language: str) -> str:
    def link(thread: int, number: int | None) -> Markup:
        if number is None:
            return Markup("–")
        label = f"{thread + 1}-{number}" if len(report.titles) > 1 else str(number)
        url = report.urls[thread] if thread < len(report.urls) else None
        return (
            Markup('<a href="{}{}" rel="noreferrer">{}</a>').format(url, number, label)
            if url
            else Markup.escape(label)
        )

    so_far = list(luck_so_far(report.rolls))
    charts = _charts(report, so_far, language) if so_far[-1].rolls else None
    template = Path(__file__).with_name("report.html")
    return render_page(
        template, language, report=report, link=link, charts=charts, luck=so_far[-1], enough=ENOUGH
    )


def _charts(report: Report, so_far: list[Luck], language: str) -> tuple[Markup, Markup]:
    def t(key: str) -> str:
        return translate(message(key), language)

    rolls = [roll for roll in report.rolls if roll.total is not None]
    tens = {
        name: [
            sum(((r.total or 1) - 1) // 10 == ten and r.success == won for r in rolls) for ten in range(10)
        ]
        for name, won in ((t("audit.success"), True), (t("audit.failure"), False))
    }
    series: dict[str, list[tuple[float, float]]] = {
        t("audit.observed"): [(luck.rolls, luck.successes) for luck in so_far],
        t("audit.expected"): [(luck.rolls, luck.expected) for luck in so_far],
        t("audit.low"): [(luck.rolls, luck.low) for luck in so_far],
        t("audit.high"): [(luck.rolls, luck.high) for luck in so_far],
    }
    ticks = range(0, len(rolls) + 1, math.ceil(len(rolls) / 10))
    return (
        bar_chart(tens, [f"{ten * 10 + 1}–" for ten in range(10)], y_unit=""),
        line_chart(series, t("audit.rolls_made"), ticks, y_top=4 * math.ceil(len(rolls) / 4), y_unit=""),
    )
