"""Take up a changed scenario in mid-campaign."""

from collections.abc import Mapping
from typing import Any, Literal

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.doing.intending import changing, intend
from gm_assist.campaign.drafting.redrafting import redraft
from gm_assist.campaign.reading.read_back import read_back
from gm_assist.campaign.storing.models import Intent
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError
from gm_assist.scenarios import build_game
from gm_assist.thread import moves
from gm_assist.thread.hashing import rules_fingerprint
from gm_assist.thread.text import one_line


def _pending(tx: Transaction) -> list[Intent]:
    return [intent for intent in tx.intents if any(isinstance(move, moves.Revised) for move in intent.moves)]


def _latest(tx: Transaction, fingerprint: str) -> Mapping[str, Any]:
    """With its prose as last mended."""
    library = tx.campaign.library
    return library.data(rules_fingerprint(library.data(fingerprint)))


def current_scenario(tx: Transaction) -> Mapping[str, Any]:
    """With any revision that is not out yet."""
    revised = [move.scenario for i in _pending(tx) for move in i.moves if isinstance(move, moves.Revised)]
    return _latest(tx, revised[-1] if revised else tx.referee.position.scenario)


def revise(
    campaign: Campaign, serial: int, data: Mapping[str, Any], source: str = "scenario", reason: str = ""
) -> Literal["wording", "drafted", "waits", "supplied"]:
    """It replaces any revision that is not out. `supplied` is a file that a restored backup lacked."""
    with changing(campaign, serial) as tx:
        if build_game(campaign.library.as_played(data), source).name != tx.setup.game:
            raise UserError("campaign.other_game", source=source)
        tx.store.add_scenario(data)
        campaign.load_scenarios()
        if tx.progress.standing == "behind":
            read_back(tx)
            return "supplied"
        fingerprint = rules_fingerprint(data)
        for earlier in _pending(tx):
            if earlier.moves[0].tag == "revised" and earlier.moves[0].scenario == fingerprint:
                redraft(tx)
                return "wording"
            tx.progress.intents.remove(earlier)
        redraft(tx)
        if fingerprint == rules_fingerprint(_latest(tx, tx.referee.position.scenario)):
            return "wording"
        intend(tx, intent := Intent(kind="revision", moves=[moves.Revised(fingerprint, one_line(reason))]))
        return "waits" if intent.id in tx.draft.held else "drafted"
