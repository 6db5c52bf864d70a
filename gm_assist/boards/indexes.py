"""A board's list of threads and its settings, which したらば and dat boards write much alike."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from gm_assist.boards.answers import failure
from gm_assist.boards.bounds import PAGE_BYTES
from gm_assist.boards.charset import decode
from gm_assist.boards.exchange import Limits
from gm_assist.boards.fields import plain
from gm_assist.boards.protocol import Address, Listing

if TYPE_CHECKING:
    from gm_assist.boards.web import Web

_LISTING = re.compile(r"^([0-9]{1,20})\.(?:dat<>|cgi,)(.*)\(([0-9]{1,9})\)[ \r]*$", re.MULTILINE)
_SETTING = re.compile(r"^BBS_(\w+)=(.*)", re.MULTILINE)
_FIGURE = re.compile("[1-9][0-9]{0,8}")
_LIMITS = {
    "MESSAGE_COUNT": ("body", 1),
    "LINE_NUMBER": ("lines", 2),  # boards allow twice what they state
    "COLUMN_NUMBER": ("line_width", 1),
    "RES_MAX": ("posts", 1),
    "THREAD_STOP": ("posts", 1),
    "SUBJECT_COUNT": ("title", 1),
    "NAME_COUNT": ("name", 1),
    "SAMBATIME": ("interval", 1),
    "DATMAX": ("size", 1024),
}


def read_subjects(web: "Web", address: Address) -> list[Listing]:
    answer = web.get(f"{address.root}/{address.board}/subject.txt", limit=PAGE_BYTES)
    listings = {
        key: Listing(replace(address, key=key), plain(title).strip(), int(count))
        for key, title, count in _LISTING.findall(decode(answer.body))
    }
    if answer.status != 200 or (answer.body.strip() and not listings):
        raise failure(answer)
    return list(listings.values())


def read_settings(web: "Web", url: str) -> dict[str, str]:
    """A board that answers with anything else has stated nothing."""
    return parse_settings(web.get(url, limit=PAGE_BYTES).body.decode("ascii", "replace"))


def parse_settings(text: str) -> dict[str, str]:
    return {key: value.strip() for key, value in _SETTING.findall(text)}


def stated_limits(settings: dict[str, str], defaults: Limits) -> Limits:
    """What is left out or blank keeps its default."""
    stated: dict[str, Any] = {
        field: int(settings[key]) * unit
        for key, (field, unit) in _LIMITS.items()
        if _FIGURE.fullmatch(settings.get(key, ""))
    }
    return replace(defaults, **stated)
