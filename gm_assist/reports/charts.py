"""Charts as inline SVG. They carry no colours or script of their own: the page's style sheet dresses them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pygal
from markupsafe import Markup
from pygal.etree import etree

COLOURS = 8  # the page defines .color-0 to .color-7
_CONTROL = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")  # which XML cannot hold
_LAYOUT = {
    "width": 460,
    "height": 280,
    "margin": 12,
    "margin_right": 24,
    "css": (),
    "js": (),
    "show_legend": False,
    "no_data_text": "",
    "truncate_label": -1,
    "style": pygal.style.Style(label_font_size=13, major_label_font_size=13, title_font_size=13),
}


def line_chart(
    series: Mapping[str, Sequence[tuple[float, float]]],
    x_title: str,
    x_ticks: Sequence[int],
    y_top: int = 100,
    y_unit: str = "%",
) -> Markup:
    chart = pygal.XY(
        **_LAYOUT, x_title=_safe(x_title), range=(0, y_top), dots_size=2.5, x_value_formatter="{:g}".format
    )
    chart.x_labels, chart.y_labels = list(x_ticks), [y_top * step / 4 for step in range(5)]
    return _drawn(chart, series, y_unit)


def bar_chart(series: Mapping[str, Sequence[float]], labels: Sequence[str], y_unit: str = "%") -> Markup:
    """The series are stacked. Long labels are cut, since Japanese ones are twice as wide as pygal reckons."""
    chart, room = pygal.StackedBar(**_LAYOUT, min_scale=3, max_scale=6), 30 // max(1, len(labels))
    chart.x_labels = [
        _safe(label if len(label) <= room else label[: max(0, room - 1)] + "…") for label in labels
    ]
    return _drawn(chart, series, y_unit)


def _safe(text: str) -> str:
    return _CONTROL.sub(" ", text)


def _drawn(chart: Any, series: Mapping[str, Sequence[Any]], y_unit: str) -> Markup:
    chart.config.value_formatter = lambda value: f"{round(value, 1):g}{y_unit}"
    for name, values in series.items():
        chart.add(_safe(name), list(values))
    svg = chart.render_tree()
    for parent in list(svg.iter()):
        for child in list(parent):
            if child.tag in ("defs", "desc", "title") or not isinstance(child.tag, str):
                parent.remove(child)
    del svg.attrib["id"]
    keys = (Markup('<li class="color-{}">{}</li>').format(n % COLOURS, name) for n, name in enumerate(series))
    legend = Markup('<ul class="legend">{}</ul>').format(Markup().join(keys)) if len(series) > 1 else Markup()
    return Markup(etree.tostring(svg, encoding="unicode")) + legend
