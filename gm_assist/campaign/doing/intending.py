"""An action of the GM's becomes an intent, and the draft is made again."""

from collections.abc import Iterator
from contextlib import contextmanager

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.drafting.redrafting import redraft
from gm_assist.campaign.storing.models import Intent
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError
from gm_assist.thread.moves import Settle


@contextmanager
def changing(campaign: Campaign, serial: int) -> Iterator[Transaction]:
    with campaign.as_of(serial) as tx:
        if tx.is_frozen:
            raise UserError("campaign.in_flight" if tx.in_flight else "campaign.partly_out")
        yield tx
        tx.progress.serial += 1


def drafted_result(tx: Transaction) -> int:
    """The number of the game's ask, if the draft settles it."""
    settles = any(isinstance(entry.move, Settle) and not entry.move.ask for entry in tx.draft.entries)
    return tx.published.ask.number if settles and tx.published.ask else 0


def intend(tx: Transaction, intent: Intent) -> None:
    """One that cannot apply even now is refused, so the GM hears of it at once."""
    if intent.moves and intent.kind not in ("pause", "revision") and not intent.before_result:
        intent.after = drafted_result(tx)
    tx.intend(intent)
    redraft(tx)
    if (held := tx.draft.held.get(intent.id)) and not held.waits:
        raise tx.refusals.get(intent.id) or UserError("campaign.noted", **held.why)
