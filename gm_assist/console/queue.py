"""The page of prepared posts (書き溜め), and the run that sends them."""

from collections.abc import Iterator
from typing import NamedTuple

from flask import Blueprint, render_template, request

from gm_assist.boards.limits import body_size
from gm_assist.campaign.aa_files import read_pages, split_pages
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.doing import queue
from gm_assist.campaign.doing.values import as_number
from gm_assist.campaign.drafting.placeholders import Placeholders
from gm_assist.campaign.storing.models import Page, Remark
from gm_assist.campaign.transaction import Transaction
from gm_assist.console.web import Answer, beside, home, typed, uploads, whole
from gm_assist.messages import UserError
from gm_assist.thread.pictures import eaten_spaces, mend_spaces, pieces

pages = Blueprint("queue", __name__, url_prefix="/c/<name>/queue")
AT_ONCE = 20
_COMING = 3  # pages named on the play page
_SLOWEST = 3600  # seconds between pages


class Tried(NamedTuple):
    """A page, as it would go out now."""

    number: int
    page: Page
    text: str  # with its faces and counters
    remarks: list[Remark]
    sizes: list[tuple[int, int]]  # each post's bytes and lines
    has_eaten_spaces: bool

    @property
    def fits(self) -> bool:
        return all(remark.kind != "problem" for remark in self.remarks)

    @property
    def needs_a_look(self) -> bool:
        doubted = any(remark.kind == "doubt" for remark in self.remarks)
        return not self.fits or doubted or self.has_eaten_spaces or len(self.sizes) > 1

    def stretches(self) -> Iterator[tuple[str, bool]]:
        """Its text, and whether the board would eat each stretch."""
        lines, done = self.text.split("\n"), 0
        starts = [0]
        for line in lines:
            starts.append(starts[-1] + len(line) + 1)
        for line_number, start, stop in eaten_spaces(self.text):
            start, stop = starts[line_number] + start, starts[line_number] + stop
            yield self.text[done:start], False
            yield self.text[start:stop], True
            done = stop
        yield self.text[done:], False


def coming(tx: Transaction) -> list[tuple[str, str]]:
    """The next pages behind the draft: a line of words from each, and its option."""
    behind = [page for page in tx.store.pages(_COMING + 1) if page.id != tx.draft.page]
    return [(_caption(page.text), page.option) for page in behind[:_COMING]]


def _caption(text: str) -> str:
    lines = text.split("\n")[:100]
    prose = (
        line for piece in pieces(lines) if not piece.is_picture for line in lines[piece.start : piece.stop]
    )
    return next((line.strip()[:60] for line in prose if line.strip()), "")


def _counted(field: str, most: int) -> int:
    number = as_number(typed(field))
    with beside(field):
        if number is None or not 1 <= number <= most:
            raise UserError("pages.bad_number", most=most)
    return number


def pace() -> int:
    return _counted("interval", _SLOWEST)


def _tried(campaign: Campaign, number: int, page: Page) -> Tried:
    """In a transaction of its own, so that checking 2,000 pages does not hold up the evening."""
    with campaign.transaction() as tx:
        draft, protocol, limits = queue.tried(tx, page), tx.address.protocol, tx.place.limits
        text = "\n".join(map(Placeholders(tx, page.text).filled, page.text.split("\n")))
    sizes = [(body_size(part.body, protocol, limits), part.body.count("\n") + 1) for part in draft.parts]
    return Tried(number, page, text, draft.remarks, sizes, bool(eaten_spaces(page.text)))


@pages.get("")
def page(name: str) -> str:
    campaign, which = home().open(name), request.args.get("which", "")
    with campaign.transaction() as tx:
        queued, unused = tx.store.pages(), tx.store.pages(unused=True)
    listed = list(enumerate(unused if which == "unused" else queued, 1))
    if which == "faulty":
        listed = [each for each in listed if _tried(campaign, *each).needs_a_look]
    first = min(max(request.args.get("from", 1, type=int), 1), max(len(listed), 1))
    start = (first - 1) // AT_ONCE * AT_ONCE
    return render_template(
        "queue.html",
        name=name,
        which=which,
        shown=[_tried(campaign, *each) for each in listed[start : start + AT_ONCE]],
        start=start,
        step=AT_ONCE,
        total=len(listed),
        queued=len(queued),
        unused=len(unused),
        drafted=tx.draft.page,
        limits=tx.place.limits,
    )


@pages.post("/add")
def add(name: str) -> Answer:
    """Last, or above the page `before`."""
    with beside("files"):
        texts = [text for file, data in uploads("files") for text in read_pages(data, file)]
    with beside("text"), home().open(name).transaction() as tx:
        if typed("text") or not texts:
            texts += split_pages(request.form.get("text", ""))
        queue.pause_run(tx, True)  # its approval was not for these pages
        order = [str(page.id) for page in tx.store.pages()] if typed("before") else []
        at = order.index(typed("before")) if typed("before") in order else 0 if typed("before") else None
        queue.add(tx, texts, at=at)
    return {}


@pages.post("/change")
def change(name: str) -> Answer:
    with beside("text"), home().open(name).transaction() as tx:
        queue.change(tx, whole("page"), request.form["text"], typed("option"))
    return {}


@pages.post("/correct")
def correct(name: str) -> Answer:
    with home().open(name).transaction() as tx:
        queue.correct(tx, whole("page"), request.form["key"], typed("reading"))
    return {}


@pages.post("/move")
def move(name: str) -> Answer:
    with home().open(name).transaction() as tx:
        queue.move(tx, whole("page"), _counted("to", tx.store.count_pages()) - 1)
    return {}


@pages.post("/<any(drop, restore, spaces):action>")
def tend(name: str, action: str) -> Answer:
    with home().open(name).transaction() as tx:
        kept = tx.store.page(whole("page"))
        if kept is None or kept.unused != bool(typed("unused")):  # a second click must not drop it for good
            raise UserError("campaign.stale")
        if action == "drop":
            queue.drop(tx, kept.id)
        else:
            queue.change(
                tx, kept.id, mend_spaces(kept.text) if action == "spaces" else kept.text, kept.option
            )
    return {}


@pages.post("/run")
def run(name: str) -> Answer:
    """No serial number: it rises with every page, and a stop must never be refused."""
    with home().open(name).transaction() as tx:
        if typed("do") == "stop":
            queue.stop_run(tx)
        else:
            queue.pause_run(tx, typed("do") == "pause")
    return {}
