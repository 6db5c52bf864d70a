"""A check, a vote, a free anchor, dice or a battle, from a form instead of the GM's text."""

from collections.abc import Callable
from typing import NamedTuple

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.doing.intending import changing, intend
from gm_assist.campaign.storing.models import Intent, Own
from gm_assist.messages import UserError
from gm_assist.thread import moves
from gm_assist.thread.asking import default_anchor
from gm_assist.thread.interruptions import BATTLE, labels_in, rate_in, rolling
from gm_assist.thread.open_table import Kind, OwnAsk
from gm_assist.thread.reading import Option
from gm_assist.thread.text import fold, one_line, without_brackets

MOST_OPTIONS = 20


class Terms(NamedTuple):
    kind: Kind
    topic: str
    rate: int | None = None
    options: tuple[Option, ...] = ()
    dice: str = ""


def _vote(detail: str) -> Terms:
    labels = labels_in(detail)
    if not 2 <= len(set(map(fold, labels))) == len(labels) <= MOST_OPTIONS:
        raise UserError("play.bad_options", most=MOST_OPTIONS)
    return Terms(
        "choice", "vote", options=tuple(Option(label, mark=str(n)) for n, label in enumerate(labels, 1))
    )


ASKS: dict[str, Callable[[str], Terms]] = {
    "判定": lambda detail: Terms("roll", "one_off", rate=rate_in(detail)),
    "投票": _vote,
    "自由安価": lambda detail: Terms("text", "free_text"),
    "ダイス": lambda detail: Terms("roll", "one_off", dice=detail),
}


def one_off(campaign: Campaign, serial: int, sort: str, subject: str, detail: str = "") -> None:
    """A battle's subject is the opponent. Any other leaves the game, and its open ask, alone."""
    with changing(campaign, serial) as tx:
        subject, detail = without_brackets(one_line(subject, 60)) or sort, one_line(detail)
        if sort == BATTLE:
            intend(tx, Intent(kind="battle", moves=[moves.Interrupted(sort, subject, detail)]))
            return
        if sort not in ASKS:
            raise UserError("play.unknown_aside", sort=sort)
        terms = ASKS[sort](detail)
        if sort == "ダイス":
            next(rolling(detail, tx.setup.game))  # a bad expression is refused now, and not at the reply
        anchor = default_anchor(tx.setup.play, terms.topic, terms.kind == "roll")
        ask = OwnAsk("", (0, 0), subject, anchor, terms.kind, terms.options, rate=terms.rate)
        intend(tx, Intent(kind="one_off", own=Own(ask=ask, holds_game=True), text=terms.dice))
