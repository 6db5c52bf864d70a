"""What the GM may do to the game unasked."""

from collections.abc import Sequence
from dataclasses import replace

from gm_assist.boards.address import pasted_address
from gm_assist.boards.limits import body_size
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.doing import writing
from gm_assist.campaign.doing.intending import changing, drafted_result, intend
from gm_assist.campaign.drafting import redrafting
from gm_assist.campaign.drafting.next_thread import next_title
from gm_assist.campaign.drafting.redrafting import redraft
from gm_assist.campaign.reading.read_back import read_back
from gm_assist.campaign.storing.models import Intent, Moving
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError
from gm_assist.thread import moves
from gm_assist.thread.text import one_line

_LONGEST_VALUE = 1500


def recap(campaign: Campaign, serial: int) -> None:
    with changing(campaign, serial) as tx:
        if all(intent.kind != "recap" for intent in tx.intents):
            intend(tx, Intent(kind="recap"))


def pause(campaign: Campaign, serial: int) -> None:
    """Stop for the night: the draft reveals and does not ask."""
    with changing(campaign, serial) as tx:
        referee = tx.referee
        if not (referee.position.paused or referee.game.outcome(referee.run.state)):
            resumed = next((intent for intent in tx.intents if intent.kind == "resume"), None)
            if resumed and resumed is tx.intents[-1]:
                remove(tx, resumed)
            else:
                intend(tx, Intent(kind="pause", moves=[moves.Paused()]))


def amendment(changes: Sequence[tuple[str, str]], reason: str) -> Intent:
    amended = [
        moves.Amended(one_line(name), one_line(value, _LONGEST_VALUE), one_line(reason))
        for name, value in changes
    ]
    return Intent(kind="override", moves=list(amended))


def override(
    campaign: Campaign, serial: int, name: str, value: str, reason: str, before_result: bool = False
) -> None:
    """With `before_result`, the change goes ahead of the draft's roll, which is then applied again."""
    with changing(campaign, serial) as tx:
        intent = amendment([(name, value)], reason)
        intent.before_result = before_result and bool(drafted_result(tx))
        intend(tx, intent)


def override_all(campaign: Campaign, serial: int, changes: Sequence[tuple[str, str]], reason: str) -> None:
    """All of them, or none."""
    with changing(campaign, serial) as tx:
        if changes:
            intend(tx, amendment(changes, reason))


def upgrade(campaign: Campaign, serial: int) -> None:
    """Go on under the latest revision of the game's rules."""
    with changing(campaign, serial) as tx:
        game = tx.referee.game
        if game.revision == game.latest or any(moves.Upgraded(game.latest) in i.moves for i in tx.intents):
            raise UserError("campaign.latest_rules")
        intend(tx, Intent(kind="revision", moves=[moves.Upgraded(game.latest)]))


def last_drafted(tx: Transaction) -> Intent | None:
    """What an undo would take back with no word in the thread."""
    return next((intent for intent in reversed(tx.intents) if intent.kind != "undo"), None)


def undo(campaign: Campaign, serial: int, reason: str = "") -> None:
    """Take back the last thing that the GM did. If that is out, the thread is told."""
    with changing(campaign, serial) as tx:
        if intent := last_drafted(tx):
            remove(tx, intent)
        elif tx.referee.position.undoable:
            intend(tx, Intent(kind="undo", moves=[moves.Undone(one_line(reason))]))
        else:
            raise UserError("campaign.nothing_to_undo")


def remove(tx: Transaction, intent: Intent) -> None:
    tx.progress.intents.remove(intent)
    redraft(tx)


def remove_intent(campaign: Campaign, serial: int, id: int, take_up: bool = False) -> None:
    """With `take_up`, text that was set aside goes back into the draft."""
    with campaign.as_of(serial) as tx:
        if (intent := next((intent for intent in tx.progress.intents if intent.id == id), None)) is None:
            raise UserError("campaign.stale")
        if tx.is_frozen and not intent.lapsed:
            raise UserError("campaign.in_flight")
        tx.progress.serial += 1
        remove(tx, intent)
        if take_up and intent.kind == "text":
            writing.take_up(tx, intent.text)


def withdraw(campaign: Campaign, serial: int) -> None:
    """Take back an approval whose post has not been sent, or not been pasted."""
    with campaign.as_of(serial) as tx:
        if not (tx.next_part and tx.is_frozen and tx.next_part.state in ("draft", "approved", "manual")):
            raise UserError("campaign.cannot_withdraw")
        take_back(tx)


def take_back(tx: Transaction) -> None:
    redrafting.withdraw(tx)
    read_back(tx)


def move_thread(campaign: Campaign, serial: int, url: str | None = None, title: str | None = None) -> None:
    """Go on in the thread at `url`, or in a new one."""
    with campaign.as_of(serial) as tx:
        move_to(tx, url, title)


def move_to(tx: Transaction, url: str | None, title: str | None = None) -> None:
    progress, place, protocol = tx.progress, tx.place, tx.address.protocol
    address = pasted_address(url) if url else None
    if address and (address.protocol != protocol or address.url in (each.url for each in progress.places)):
        raise UserError("campaign.bad_next_thread")
    title = one_line(title or "") or next_title(place, protocol)
    if place.limits.title and body_size(title, protocol) > place.limits.title:
        raise UserError("campaign.title_too_long", most=place.limits.title)
    says_where_it_went = address and progress.moving and not progress.moving.request
    if tx.is_frozen and not says_where_it_went:
        raise UserError("campaign.in_flight")
    progress.moving = Moving(title=title, url=address.url if address else None, by_choice=True)
    progress.offered, progress.polling.next, progress.serial = [], 0, progress.serial + 1
    redraft(tx)


def stay(campaign: Campaign, serial: int) -> None:
    """Call off a move. If the thread seemed full, the GM knows better than the limits that we learnt."""
    with changing(campaign, serial) as tx:
        if tx.progress.moving and not tx.progress.moving.by_choice:
            tx.place.limits = replace(tx.place.limits, posts=None, size=None)
        tx.progress.moving, tx.progress.offered = None, []
        redraft(tx)
