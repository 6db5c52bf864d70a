"""The draft is worked out afresh whenever anything changes, and the GM's edits are carried over."""

import re
from textwrap import wrap

from gm_assist.boards.limits import body_size
from gm_assist.campaign.drafting.checking import Checked, record_lines, remark
from gm_assist.campaign.drafting.closing import Live, has_leaked, live_asks
from gm_assist.campaign.drafting.composing import Composer
from gm_assist.campaign.drafting.merging import lines_of, merge
from gm_assist.campaign.drafting.next_thread import is_crowded, next_title
from gm_assist.campaign.drafting.paging import Pager
from gm_assist.campaign.storing.models import Draft, Drafted, Moving, Page, Part
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError, message
from gm_assist.rules.engine import Decide
from gm_assist.thread import moves
from gm_assist.thread.text import fold


def made_for(tx: Transaction) -> str:
    return tx.config.gm.model_dump_json() + tx.campaign.templates.stamp()


def redraft(tx: Transaction) -> None:
    progress, old = tx.progress, tx.draft
    if tx.is_frozen:
        return
    if any(part.state == "seen" for part in old.parts):
        _keep_remainder(old)
    _skip_leaked_keys(tx)
    moving, asks = progress.moving, live_asks(tx)
    if moving and not (moving.by_choice or moving.request):
        progress.moving = None
    set_aside = _draft(tx, old, asks)
    if not progress.moving and (tx.draft.parts or asks) and is_crowded(tx):
        progress.moving = moving or Moving(title=next_title(tx.place, tx.address.protocol))
        set_aside = _draft(tx, old, asks)
    tx.set_aside(set_aside)
    draft, referee = tx.draft, tx.referee
    if (draft.written, draft.page, draft.closings) != (old.written, old.page, old.closings):
        progress.serial += 1
    if progress.earlier and progress.earlier.posted and draft.parts and not old.parts:
        tx.tell(message("campaign.moving_over"))
    if progress.standing in ("playing", "finished"):
        is_over = referee.game.outcome(referee.run.state) and not (draft.text or asks)
        progress.become("finished" if is_over else "playing")


def _keep_remainder(draft: Draft) -> None:
    """Of a draft that is partly out. What was told of a published move is now the GM's own text."""
    out = [part for part in draft.parts if part.state == "seen"]
    lines, entries = ({at for part in out for at in getattr(part, name)} for name in ("lines", "entries"))
    draft.text = "\n".join(line for at, line in enumerate(lines_of(draft.text)) if at not in lines).strip(
        "\n"
    )
    draft.entries = [entry for at, entry in enumerate(draft.entries) if at not in entries]
    draft.parts = []


def _skip_leaked_keys(tx: Transaction) -> None:
    """The key of a post that is not out can still be changed, and nobody has answered to it."""
    chain = tx.progress.chain
    while (
        tx.recorded
        and tx.progress.standing != "behind"
        and has_leaked(tx, [tx.keys.key(chain.used + 1, side) for side in (False, True)])
    ):
        chain.skip("キーが見えてしまったため")
        tx.tell(message("campaign.key_replaced"))


def _draft(tx: Transaction, old: Draft, asks: list[Live]) -> list[str]:
    """Makes `tx.draft`, and returns the lines of the GM's that have lost their place."""
    base, edited = ([], []) if old.page else (old.written, lines_of(old.text))
    page = _next_page(tx, asks)
    draft = Composer(tx, asks).compose(
        has_text=bool(page or set(map(str.strip, edited)) - {"", *map(str.strip, base)})
    )
    for entry in draft.entries:
        entry.lines = _narrowed(tx, entry)
    lines, set_aside = merge(base, edited, draft.written, draft.asking)
    draft.text = "\n".join(lines) if any(map(str.strip, lines)) else ""
    draft.corrections = old.corrections if draft.text and not old.page else {}
    if page and not (draft.text or draft.entries):
        draft.page, draft.text, draft.corrections = page.id, page.text, page.corrections
    draft.made_for, tx.progress.draft = made_for(tx), draft
    _lay_out(tx, draft)
    return set_aside


def _narrowed(tx: Transaction, entry: Drafted) -> list[str]:
    """A scenario's long line is wrapped for the board. The GM's own lines never are."""
    most, protocol = tx.place.limits.line_width, tx.address.protocol
    lines = [line for text in entry.lines for line in text.split("\n")]
    wide = {line for line in lines if most and body_size(line, protocol, tx.place.limits) > most}
    if not (most and wide):
        return lines
    wide -= set(record_lines(entry))

    def rows(line: str) -> list[str]:
        width = max(8, len(line) * most // body_size(line, protocol, tx.place.limits) * 4 // 5)
        words = re.sub("(?<=[。、！？　])", "\t", line.replace(" ", "\0"))
        return [
            row.replace("\t", "").replace("\0", " ")
            for row in wrap(words, width, expand_tabs=False, replace_whitespace=False)
        ]

    return [row for line in lines for row in (rows(line) if line in wide else [line])]


def _next_page(tx: Transaction, asks: list[Live]) -> Page | None:
    """The queue waits for the GM's own asks, and for any decision."""
    referee = tx.campaign.looking_at(tx.published)
    is_doubted = any(
        not live.case or live.case.resolution.state != "waiting" or live.case.resolution.expired
        for live in asks
    )
    if is_doubted or tx.published.own or tx.published.paused or isinstance(referee.question, Decide):
        return None
    while pages := tx.store.pages(1):
        if not pages[0].option or fold(pages[0].option) in _last_answer(tx):
            return pages[0]
        tx.store.save_page(pages[0].model_copy(update={"unused": True}))
    return None


def _last_answer(tx: Transaction) -> list[str]:
    """By its label, or else by its number."""
    verdicts = (entry.verdict for entry in tx.store.entries())
    answer = next((verdict.answer for verdict in verdicts if verdict and verdict.answer), None)
    return [fold(str(each)) for each in (answer.label, answer.value)] if answer else []


def _lay_out(tx: Transaction, draft: Draft) -> None:
    if not (draft.text or draft.entries):
        return
    checked, moving = Checked(tx, draft), tx.progress.moving
    checked.find_asks()
    try:
        tx.campaign.templates.words()
    except UserError as error:
        checked.remarks.append(remark("problem", range(-1, 0), error.message))
    if moving and moving.request:
        draft.parts = [_request(tx, moving)] if moving.request == "drafted" else []
    elif is_ready(tx) and not any(each.kind == "broken" for each in checked.remarks):
        draft.parts = Pager(checked).run()
    draft.remarks = sorted(checked.remarks, key=lambda each: each.first)


def is_ready(tx: Transaction) -> bool:
    """A result waits for the GM's pending decision, so that the two go out as one post."""
    entries = tx.draft.entries
    if not isinstance(tx.referee.question, Decide) or tx.referee.position.paused:
        return bool(entries or tx.draft.text)
    if any(
        entry.own or (isinstance(entry.move, moves.Begin) and not entry.move.follows) for entry in entries
    ):
        return True
    acts = (entry.move for entry in entries if not isinstance(entry.move, moves.Begin | moves.Host))
    return bool(tx.draft.text) and not any(acts)


def _request(tx: Transaction, moving: Moving) -> Part:
    gm = tx.config.gm
    body = tx.words("共通/スレ立ての依頼", 題名=moving.title)
    return Part(name=gm.signed_name, mail=gm.mail, body=body, after=tx.place.last)


def withdraw(tx: Transaction) -> None:
    """What is not out becomes a draft again."""
    for part in tx.draft.parts:
        part.become("seen" if part.state == "seen" else "draft")
    if tx.progress.earlier:
        tx.progress.earlier.frozen = False
    tx.progress.pace.run = None
    tx.progress.serial += 1
