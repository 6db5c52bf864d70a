"""The buttons that carry out a notice's advice."""

import re
from typing import NamedTuple

from gm_assist.campaign.transaction import Transaction

_REFUSALS = {
    "campaign.refused": ("again", "by_hand"),
    "campaign.needs_a_person": ("by_hand",),
    "campaign.unreached": ("again",),
    "campaign.authenticate": ("visit", "again"),
    "campaign.too_long_for_board": ("again",),
    "campaign.word": ("again",),
    "campaign.closed": ("again", "move"),
    "campaign.thread_quota": ("move",),
}
_OTHERS = {"campaign.not_in_paste": ("paste",)}
_ADDRESS = re.compile(r"https?://[!#-&(-;=?-~]+")


class Advice(NamedTuple):
    is_refusal: bool
    steps: tuple[str, ...]
    address: str  # that the board's own words point to


def advice(tx: Transaction) -> Advice:
    notice = tx.progress.notice
    told = tx.progress.told if notice else ""
    addresses = _ADDRESS.findall(notice["en"]) if notice else []
    return Advice(told in _REFUSALS, (_REFUSALS | _OTHERS).get(told, ()), "".join(addresses[-1:]))
