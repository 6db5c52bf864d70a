"""The table of record versions. Nothing else imports an old one."""

import re
from collections.abc import Callable
from typing import NamedTuple

from gm_assist.thread.post import Post
from gm_assist.thread.record.ledger import At, Ledger
from gm_assist.thread.record.v1 import chain as chain_1
from gm_assist.thread.record.v1 import reading as record_1
from gm_assist.thread.record.v2 import chain as chain_2
from gm_assist.thread.text import fold

__all__ = ["LATEST", "RECORDS", "record_1", "version_opened"]


class Record(NamedTuple):
    opening_key: Callable[[Post], str | None]  # the public key, if the post is a validly signed opening
    looks_ours: Callable[[Post], bool]
    read: Callable[[Ledger, At, str | None], None]  # fills a ledger from an opening on, by a trip family


RECORDS = {
    1: Record(chain_1.opening_key, chain_1.looks_ours, chain_1.read),
    2: Record(chain_2.opening_key, chain_2.looks_ours, chain_2.read),
}
LATEST = max(RECORDS)
_OPENING = re.compile(r"▼開幕記録([0-9]{1,9})版")  # every version keeps this


def version_opened(post: Post) -> int | None:
    found = "開幕" in post.body and _OPENING.search(fold(post.body))
    return int(found[1]) if found else None
