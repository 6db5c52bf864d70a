"""How much a board takes in one post and one thread, and what it changes on the way in."""

import re
from dataclasses import dataclass, replace

from gm_assist.boards.charset import BODY_ENCODINGS, ENCODINGS, encode
from gm_assist.boards.fields import REFERENCE, plain
from gm_assist.messages import Message, message


@dataclass(frozen=True, slots=True)
class Limits:
    """Lengths are in bytes, and None is no limit. The defaults are ex0ch's, the tightest that we know."""

    body: int | None = 2048
    lines: int | None = 24
    line_width: int | None = 256
    anchors: int | None = 10
    posts: int | None = 1000
    title: int | None = 48
    name: int | None = 64
    interval: float | None = None  # seconds between posts, only where the board states it
    size: int | None = 512 * 1024


DEFAULT_LIMITS = {
    "dat": Limits(),
    "shitaraba": Limits(body=4096, lines=None, line_width=None, anchors=None, title=64, size=None),
}

_SETTINGS = {
    "BBS_MESSAGE_COUNT": ("body", 1),
    "BBS_LINE_NUMBER": ("lines", 2),  # boards allow twice what they state
    "BBS_COLUMN_NUMBER": ("line_width", 1),
    "BBS_RES_MAX": ("posts", 1),
    "BBS_THREAD_STOP": ("posts", 1),
    "BBS_SUBJECT_COUNT": ("title", 1),
    "BBS_NAME_COUNT": ("name", 1),
    "BBS_SAMBATIME": ("interval", 1),
    "BBS_DATMAX": ("size", 1024),
}
_SETTING = re.compile(r"^(\w+)=([1-9][0-9]{0,8})[ \r]*$", re.MULTILINE)
_ANCHOR = re.compile(r"[>＞]{2}\d")
_BREAKS = {"shitaraba": "<br>", "dat": " <br> "}


def parse_settings(text: str, protocol: str) -> Limits:
    """Reads SETTING.TXT or setting.cgi. What it leaves out or blank keeps the default."""
    stated = [(*_SETTINGS[key], int(value)) for key, value in _SETTING.findall(text) if key in _SETTINGS]
    return replace(DEFAULT_LIMITS[protocol], **{field: value * unit for field, unit, value in stated})


def body_size(body: str, protocol: str) -> int:
    """Its bytes once escaped and stored: the most that any board of the protocol counts."""
    for sign, stored in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ('"', "&quot;")):
        body = body.replace(sign, stored)
    return len(encode(body.replace("\n", _BREAKS[protocol]), BODY_ENCODINGS[protocol]))


def fits(body: str, limits: Limits, protocol: str) -> bool:
    lines = body.split("\n")
    measures = [
        (body_size(body, protocol), limits.body),
        (len(lines), limits.lines),
        (max(body_size(line, protocol) for line in lines), limits.line_width),
        (len(_ANCHOR.findall(body)), limits.anchors),
    ]
    return all(limit is None or measure <= limit for measure, limit in measures)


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
    if foreign := [sign for sign in dict.fromkeys(body) if encode(sign, ENCODINGS[protocol])[:2] == b"&#"]:
        found.append(message("boards.outside_code_page", characters=_some(foreign)))
    if references := [text for text in dict.fromkeys(REFERENCE.findall(body)) if plain(text) != text]:
        found.append(message("boards.references", references=_some(references)))
    return found


def _some(items: list[str]) -> str:
    return ", ".join(items[:10]) + ("…" if len(items) > 10 else "")
