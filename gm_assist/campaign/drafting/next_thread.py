"""When a thread is too full to go on in, and what the next one is called."""

import re
import unicodedata
from dataclasses import replace
from difflib import SequenceMatcher

from gm_assist.boards.limits import body_size
from gm_assist.campaign.storing.models import Place
from gm_assist.campaign.transaction import Transaction
from gm_assist.thread.text import fold

_COUNT = re.compile(r"(.*(?:その|[Pp]art\.?|パート|第|[\s★☆])\s?)(\d{1,4})((?:スレ目|目|[^\d\s]?)[】）)]?)")
_TAG = re.compile(r"【[^】]*】|その[0-9]+|[Pp]art\.?[0-9]+")
_ROOM_IN_BYTES = 16 * 1024


def is_crowded(tx: Transaction) -> bool:
    """A draft moves early, to leave room for replies. An open ask stays until no reply can be written."""
    place, parts = tx.place, tx.draft.parts
    limits = replace(
        place.limits, posts=place.cap or place.limits.posts, size=place.size_cap or place.limits.size
    )
    goes_on = bool(parts) and not tx.referee.game.outcome(tx.referee.run.state)
    if place.archived:
        return True
    # A thread far past a limit shows that the limit was a wrong guess.
    if limits.posts and place.last <= limits.posts + 2:
        needed = len(parts) + (max(4, limits.posts // 50) if goes_on else 0)
        if limits.posts - place.last < max(needed, 1):
            return True
    if limits.size and place.size <= limits.size + _ROOM_IN_BYTES:
        return limits.size - place.size < (_ROOM_IN_BYTES if parts else 1)
    return False


def next_title(place: Place, protocol: str) -> str:
    found = _COUNT.fullmatch(place.title.strip())
    if found:
        stem, count = found[1], f"{int(unicodedata.normalize('NFKC', found[2])) + 1}{found[3]}"
    else:
        stem, count = place.title.strip(), " その2"
    while stem and place.limits.title and body_size(stem + count, protocol) > place.limits.title:
        stem = stem[:-5] + stem[-4:] if len(stem) > 4 else stem[:-1]  # the end of the stem names the count
    return stem + count


def likeness(title: str, wanted: str) -> float:
    """From 0 to 1. Counts, and tags such as 【安価】, are left out: half a board's threads have them."""
    one, other = (_TAG.sub("", fold(each)) or fold(each) for each in (title, wanted))
    return SequenceMatcher(None, one, other).ratio()
