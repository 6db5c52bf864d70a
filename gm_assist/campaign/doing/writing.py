"""The GM's own text in the draft."""

import secrets

from gm_assist.campaign.aa_files import is_split, split_pages
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.doing import queue
from gm_assist.campaign.drafting.checking import Checked, record_lines
from gm_assist.campaign.drafting.merging import lines_of, merge
from gm_assist.campaign.drafting.redrafting import redraft
from gm_assist.campaign.storing.models import as_message
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError
from gm_assist.thread.open_table import roll_text, unroll
from gm_assist.thread.open_table.counters import HIDDEN
from gm_assist.thread.pictures import mend_spaces

_LOGGED_ROLLS = 50


def require_sound(tx: Transaction, *kinds: str, skew: int = 0) -> None:
    """`skew` lines of the draft stand above the text that the GM gave."""
    for remark in tx.draft.remarked(*kinds):
        if remark.first:
            raise UserError(
                "open_table.at_line", line=max(1, remark.first - skew), note=as_message(remark.note)
            )
        raise UserError("campaign.noted", **remark.note)


def _require_open(tx: Transaction) -> None:
    if tx.is_frozen:
        raise UserError("campaign.in_flight")


def _set_text(tx: Transaction, lines: list[str]) -> None:
    draft = tx.draft
    draft.text = "\n".join(lines)
    if draft.page and (page := tx.store.page(draft.page)):
        page.text, page.corrections = draft.text, draft.corrections
        tx.store.save_page(page)
        if not draft.text.strip():
            tx.store.drop_page(page.id)
    redraft(tx)


def _add(tx: Transaction, lines: list[str]) -> int:
    """Above the game's ask, and ahead of the queue. Returns how many lines stand above them."""
    draft = tx.draft
    if draft.page:
        draft.page, draft.text, draft.corrections = None, "", {}
    old, asking = lines_of(draft.text), draft.written[len(draft.written) - draft.asking :]
    at = len(old) - len(asking) if asking and old[-len(asking) :] == asking else len(old)
    above = [*old[:at], ""] if at and old[at - 1].strip() else old[:at]
    below = ["", *old[at:]] if old[at:] and old[at].strip() else old[at:]
    _set_text(tx, [*above, *lines, *below])
    return next(
        (n for n, line in enumerate(lines_of(tx.draft.text)) if n >= len(above) and line == lines[0]), 0
    )


def write(campaign: Campaign, text: str) -> None:
    """Add to the draft, and roll the dice in it. Pages between `[SPLIT]` lines are queued."""
    with campaign.transaction() as tx:
        tx.progress.notice, tx.progress.serial = None, tx.progress.serial + 1
        if any(map(is_split, text.splitlines())):
            queue.add(tx, split_pages(text), strict=True)
            return
        if not (text := queue.typed(text).rstrip("\n")).strip():
            raise UserError("campaign.empty_draft")
        if tx.is_frozen:
            queue.add(tx, [text], strict=True, at=bool(tx.draft.page))
            return
        require_sound(tx, "problem", skew=_add(tx, text.split("\n")))
        roll_dice(tx)
        require_sound(tx, "problem")


def edit(campaign: Campaign, text: str, base: str, page: int | None = None) -> None:
    """Save an editor that began from `base`. The draft may have changed or gone out since."""
    with campaign.transaction() as tx:
        text, base, draft = queue.typed(text), queue.typed(base), tx.draft
        if text == base:
            return
        if page and page != draft.page and (kept := tx.store.page(page)):
            tx.store.save_page(kept.model_copy(update={"text": text}))
        elif tx.is_frozen:
            added = merge(lines_of(base), lines_of(text), [])
            tx.set_aside([*added.lines, *added.set_aside], "draft.went_out")
        else:
            if draft.page and draft.page != page:
                draft.page, draft.text, draft.corrections = None, "", {}
            merged = merge(lines_of(base), lines_of(text), lines_of(draft.text), draft.asking)
            tx.set_aside(merged.set_aside)
            _set_text(tx, lines_of(text) if base == draft.text else merged.lines)


def discard(campaign: Campaign, serial: int) -> None:
    """Back to what the product wrote. The GM's lines are set aside."""
    with campaign.as_of(serial) as tx:
        _require_open(tx)
        written = tx.draft.written
        tx.set_aside(
            [line for line in lines_of(tx.draft.text) if line not in written or not line], "draft.discarded"
        )
        tx.progress.serial += 1
        _set_text(tx, written)


def take_up(tx: Transaction, text: str) -> None:
    _require_open(tx)
    _add(tx, text.split("\n"))


def put_back(campaign: Campaign, serial: int) -> None:
    """Restore the lines that the record needs, and leave the GM's other edits."""
    with campaign.as_of(serial) as tx:
        _require_open(tx)
        draft = tx.draft
        needed = {
            line for each in draft.remarked("broken") for line in record_lines(draft.entries[each.entry])
        }
        rest = [line for line in lines_of(draft.text) if line not in needed]
        without = merge(draft.written, rest, [line for line in draft.written if line not in needed])
        tx.set_aside(without.set_aside)
        base = [line for line in draft.written if line not in needed]
        _set_text(tx, merge(base, without.lines, draft.written, draft.asking).lines)


def correct(tx: Transaction, key: str, reading: str) -> None:
    """Say what some lines ask, or that they are only story. An empty `reading` takes that back."""
    _require_open(tx)
    tx.draft.corrections = {k: v for k, v in (tx.draft.corrections | {key: reading}).items() if v}
    tx.progress.serial += 1
    _set_text(tx, lines_of(tx.draft.text))


def roll_dice(tx: Transaction) -> None:
    """These are the GM's alone, and owe nothing to the keys."""
    if tx.is_frozen or not tx.draft.remarked("dice"):
        return
    checked = Checked(tx, tx.draft)
    known, before = checked.placeholders, checked.own_text.split("\n")
    text, rolled = roll_text(
        checked.own_text,
        lambda sides: secrets.randbelow(sides) + 1,
        known.values,
        known.tables,
        known.secrets,
    )
    after = text.split("\n")
    _log(tx, [after[line - 1].strip() for line in dict.fromkeys(roll.line for roll in rolled)])
    _log(tx, [f"{roll.expression} → {roll.total}" for roll in rolled if HIDDEN in after[roll.line - 1]])
    _set_text(
        tx, [new if new != old else line for line, old, new in zip(checked.lines, before, after, strict=True)]
    )


def roll_again(tx: Transaction, line: int) -> None:
    _require_open(tx)
    lines = lines_of(tx.draft.text)
    if not 1 <= line <= len(lines) or (text := unroll(tx.draft.text, line)) == tx.draft.text:
        raise UserError("campaign.no_dice_there", line=line)
    _log(tx, [f"振り直し：{lines[line - 1].strip()}"])
    _set_text(tx, lines_of(text))
    roll_dice(tx)


def _log(tx: Transaction, lines: list[str]) -> None:
    tx.sheet.rolled = [*tx.sheet.rolled, *(line[:200] for line in lines)][-_LOGGED_ROLLS:]
    tx.store.save(tx.sheet)


def keep_spaces(tx: Transaction) -> None:
    _require_open(tx)
    _set_text(tx, lines_of(mend_spaces(tx.draft.text)))
