"""Whether a body is within a board's limits, and what the board changes on the way in."""

import re
from dataclasses import replace
from typing import Any

from gm_assist.boards.charset import encode
from gm_assist.boards.exchange import Limits, Sent
from gm_assist.boards.fields import REFERENCE, plain
from gm_assist.boards.protocols import PROTOCOLS
from gm_assist.messages import Message, message

__all__ = ["DEFAULT_LIMITS", "Limits", "alterations", "body_size", "excess", "fits", "tightened"]

DEFAULT_LIMITS = {name: protocol.limits for name, protocol in PROTOCOLS.items()}
_ANCHOR = re.compile(r"[>＞]{2}\d")


def body_size(body: str, protocol: str, limits: Limits | None = None) -> int:
    """Its bytes once escaped and stored, the most that a board counts, unless `limits` know better."""
    speaks = PROTOCOLS[protocol]
    if limits and limits.utf8:
        return len(encode(body, speaks.body_encoding).decode(speaks.encoding).encode())
    for sign, stored in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ('"', "&quot;")):
        body = body.replace(sign, stored)
    return len(encode(body.replace("\n", speaks.line_break), speaks.body_encoding))


def _measures(body: str, limits: Limits, protocol: str) -> dict[str, int]:
    """By field of `Limits`. A wide line comes first, since no splitting mends it."""
    lines = body.split("\n")
    return {
        "line_width": max(body_size(line, protocol, limits) for line in lines),
        "body": body_size(body, protocol, limits),
        "lines": len(lines),
        "anchors": len(_ANCHOR.findall(body)),
    }


def excess(body: str, limits: Limits, protocol: str) -> Message | None:
    """Which limit the body passes, and by how much."""
    for field, measure in _measures(body, limits, protocol).items():
        if (limit := getattr(limits, field)) is not None and measure > limit:
            values = {"measure": measure, "limit": limit, "over": measure - limit}
            if field == "line_width":
                widths = [body_size(line, protocol, limits) for line in body.split("\n")]
                values["line"] = widths.index(measure) + 1
            return message(f"boards.over_{field}", **values)
    return None


def fits(body: str, limits: Limits, protocol: str) -> bool:
    return excess(body, limits, protocol) is None


def tightened(limits: Limits, sent: Sent, body: str, protocol: str) -> Limits:
    """Limits that the body, refused as too long, does not fit.

    A refusal says only that the true limit is lower. A quarter off finds it in few tries, and boards
    punish many.
    """
    measures = _measures(body, limits, protocol)
    field = sent.about if measures.get(sent.about, 0) > 1 else "body"
    lower, known = measures[field] * 3 // 4, getattr(limits, field)
    learnt: dict[str, Any] = {field: lower if known is None else min(lower, known)}
    return replace(limits, **learnt)


def alterations(body: str, protocol: str) -> list[Message]:
    """Why readers may see something other than what the GM wrote. It matters most to AA."""
    found = []
    for key, pattern in (
        ("boards.leading_space", r"^ +[^ ]"),
        ("boards.space_run", r"[^ ]  +[^ ]"),
        ("boards.tab", "\t"),
    ):
        numbers = [str(n) for n, line in enumerate(body.split("\n"), 1) if re.search(pattern, line)]
        if numbers:
            found.append(message(key, lines=_some(numbers)))
    encoding = PROTOCOLS[protocol].encoding
    if foreign := [sign for sign in dict.fromkeys(body) if encode(sign, encoding)[:2] == b"&#"]:
        found.append(message("boards.outside_code_page", characters=_some(foreign)))
    if references := [text for text in dict.fromkeys(REFERENCE.findall(body)) if plain(text) != text]:
        found.append(message("boards.references", references=_some(references)))
    return found


def _some(items: list[str]) -> str:
    return ", ".join(items[:10]) + ("…" if len(items) > 10 else "")
