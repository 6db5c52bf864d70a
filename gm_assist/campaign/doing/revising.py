"""Take up a changed scenario in mid-campaign."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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
from gm_assist.thread.game import Game
from gm_assist.thread.hashing import rules_fingerprint
from gm_assist.thread.run import load_state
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


@dataclass(frozen=True, slots=True)
class Proposal:
    old: Game[Any]
    new: Game[Any]
    state: Any  # as the present step began
    carried: Any  # the same, under the new game

    @property
    def as_data(self) -> tuple[Any, Any]:
        """With every default filled in, so that writing one out is no change."""
        return self.old.scenario.model_dump(mode="json"), self.new.scenario.model_dump(mode="json")


def _game_of(tx: Transaction, data: Mapping[str, Any], source: str) -> Game[Any]:
    game = build_game(tx.campaign.library.as_played(data), source, tx.referee.position.edition.rules)
    if game.name != tx.setup.game:
        raise UserError("campaign.other_game", source=source)
    game.play = tx.setup.play
    return game


def proposal(campaign: Campaign, data: Mapping[str, Any], source: str) -> Proposal | None:
    """None while the campaign is behind its thread, when a file is taken only to catch up."""
    with campaign.transaction() as tx:
        old, new = tx.referee.game, _game_of(tx, data, source)
        if tx.progress.standing == "behind":
            return None
        state = load_state(old, tx.referee.run.start)
        return Proposal(old, new, state, new.carry_over(state, old))


def revise(
    campaign: Campaign,
    serial: int,
    data: Mapping[str, Any],
    source: str = "scenario",
    reason: str = "",
    earlier: Sequence[Mapping[str, Any]] = (),
) -> Literal["wording", "drafted", "waits", "supplied"]:
    """It replaces any revision that is not out. `supplied` is a file that a restored backup lacked.

    `earlier` came in one bundle with `data`, and may be what it lacks too.
    """
    with changing(campaign, serial) as tx:
        _game_of(tx, data, source)
        for each in (*(earlier if tx.progress.standing == "behind" else ()), data):
            tx.store.add_scenario(each)
        campaign.load_scenarios()
        if tx.progress.standing == "behind":
            read_back(tx)
            return "supplied"
        fingerprint = rules_fingerprint(data)
        for pending in _pending(tx):
            if pending.moves[0].tag == "revised" and pending.moves[0].scenario == fingerprint:
                redraft(tx)
                return "wording"
            tx.progress.intents.remove(pending)
        redraft(tx)
        if fingerprint == rules_fingerprint(_latest(tx, tx.referee.position.scenario)):
            return "wording"
        intend(tx, intent := Intent(kind="revision", moves=[moves.Revised(fingerprint, one_line(reason))]))
        return "waits" if intent.id in tx.draft.held else "drafted"
