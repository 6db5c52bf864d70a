"""The evening's prepared pages (書き溜め)."""

import re
from collections.abc import Sequence

from gm_assist.campaign.aa_files import MOST_QUEUED
from gm_assist.campaign.drafting.checking import Checked
from gm_assist.campaign.drafting.paging import Pager
from gm_assist.campaign.drafting.redrafting import redraft
from gm_assist.campaign.storing.models import Draft, Page, as_message
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError

LONGEST_TEXT = 100_000  # characters
_OPTION = re.compile(r"[\[［]選択肢[:：]\s*(.+?)\s*[\]］][ \t　]*(?:\n|$)")


def typed(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise UserError("campaign.too_long", most=LONGEST_TEXT)
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")


def tried(tx: Transaction, page: Page) -> Draft:
    """The page as it would go out now."""
    draft = Draft(text=page.text, corrections=page.corrections)
    checked = Checked(tx, draft)
    checked.find_asks()
    draft.parts = Pager(checked).run()
    draft.remarks = sorted(checked.remarks, key=lambda each: each.first)
    return draft


def _page(text: str) -> Page:
    """A first line `[選択肢:港]` keeps it for that option."""
    found = _OPTION.match(text := typed(text))
    return Page(text=text[found.end() :], option=found[1]) if found else Page(text=text)


def add(tx: Transaction, texts: Sequence[str], strict: bool = False, at: int | None = None) -> None:
    """Last, or with `at` pages ahead of them. With `strict`, one that cannot go out refuses all."""
    if tx.store.count_pages() + len(texts) > MOST_QUEUED:
        raise UserError("queue.full", most=MOST_QUEUED)
    order = [] if at is None else [page.id for page in tx.store.pages()]
    pages = [page for page in map(_page, texts) if page.text.strip()]
    for number, page in enumerate(pages, 1):
        for remark in tried(tx, page).remarked("problem") if strict else ():
            raise UserError("queue.at_page", page=number, line=remark.first, note=as_message(remark.note))
        tx.store.save_page(page)
    if at is not None:
        tx.store.order_pages([*order[:at], *(page.id for page in pages), *order[at:]])
    redraft(tx)


def _free(tx: Transaction, id: int) -> Page:
    if (page := tx.store.page(id)) is None:
        raise UserError("campaign.stale")
    if tx.is_frozen and tx.draft.page == id:
        raise UserError("campaign.in_flight")
    return page


def change(tx: Transaction, id: int, text: str, option: str) -> None:
    """Saving a page that another option passed over puts it in the queue again."""
    page = _free(tx, id)
    if not (text := typed(text)).strip():
        raise UserError("campaign.empty_draft")
    page.text, page.option, page.unused = text, option.strip(), False
    tx.store.save_page(page)
    redraft(tx)


def correct(tx: Transaction, id: int, key: str, reading: str) -> None:
    """Say beforehand what some lines of a page ask. An empty `reading` takes that back."""
    page = _free(tx, id)
    page.corrections = {k: v for k, v in (page.corrections | {key: reading}).items() if v}
    tx.store.save_page(page)
    redraft(tx)


def move(tx: Transaction, id: int, to: int) -> None:
    """`to` counts from 0."""
    _free(tx, id)
    order = [page.id for page in tx.store.pages() if page.id != id]
    order.insert(max(to, 0), id)
    tx.store.order_pages(order)
    redraft(tx)


def drop(tx: Transaction, id: int) -> None:
    """It is kept among the unused pages, until it is dropped from those too."""
    page = _free(tx, id)
    if page.unused:
        tx.store.drop_page(id)
    else:
        tx.store.save_page(page.model_copy(update={"unused": True}))
    redraft(tx)


def pause_run(tx: Transaction, paused: bool) -> None:
    if tx.progress.pace.run:
        tx.progress.pace.run.paused = paused


def stop_run(tx: Transaction) -> None:
    tx.progress.pace.run = None
