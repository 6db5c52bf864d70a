"""A post's body as HTML: prose that wraps, and pictures that shrink to fit.

A phone has no AA font, and none may be bundled. So a picture is SVG text, with each character put where
ＭＳ Ｐゴシック would put it: it keeps its shape in any font, and stays text.
"""

import re
from collections.abc import Container, Sequence
from html import escape
from itertools import groupby

from markupsafe import Markup

from gm_assist.thread.pictures import pieces, places, width

_LINE, _BASELINE = 18, 15  # pixels
_LINK = re.compile(r"(?:&gt;|＞){2}(\d{1,5})(?!\d)(?:-\d+)?")  # in escaped text
_TALLEST = 80  # lines of drawings that shrink as one


def body_html(body: str, prefix: str, numbers: Container[int]) -> Markup:
    """`>>N` links to the id `prefix` + N, where N is among `numbers`."""

    def link(found: re.Match[str]) -> str:
        number = int(found[1])
        return f'<a href="#{prefix}{number}">{found[0]}</a>' if number in numbers else found[0]

    lines, parts = body.split("\n"), []
    found = pieces(lines, lambda picture: picture.count("\n") < _TALLEST)
    for is_picture, run in groupby(found, lambda piece: piece.is_picture):
        own = [line for start, stop, _ in run for line in lines[start:stop]]
        marked = [_LINK.sub(link, escape(line, quote=False)) for line in own]
        if is_picture:
            parts.append(_picture([line.rstrip() for line in own], marked))
        elif prose := "\n".join(marked).strip("\n"):
            parts.append(f"<p>{prose}</p>")
    return Markup("\n".join(parts))


def _picture(lines: Sequence[str], marked: Sequence[str]) -> str:
    across, down = max(map(width, lines)) + 8, _LINE * len(lines) + 2  # with room for a stroke's overhang
    rows = "\n".join(
        f'<text y="{_BASELINE + _LINE * row}" x="{" ".join(map(str, places(line)))}">{text}</text>'
        for row, (line, text) in enumerate(zip(lines, marked, strict=True))
    )
    return f'<svg class="aa" width="{across}" height="{down}" viewBox="0 0 {across} {down}">{rows}</svg>'
