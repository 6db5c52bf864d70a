"""Which pages of a restored queue are already out. They carry no record, so only their text tells."""

from collections.abc import Iterator, Sequence

from gm_assist.campaign.drafting.merging import lines_of
from gm_assist.campaign.reading.recognising import gist
from gm_assist.campaign.storing.models import Page
from gm_assist.campaign.transaction import Transaction
from gm_assist.thread.open_table import unroll
from gm_assist.thread.post import Post
from gm_assist.thread.record.ledger import At


def drop_posted_pages(tx: Transaction, posts: Sequence[Post]) -> Iterator[Post]:
    """A page such as 「……」 is a line of many posts, so out of its turn it must be most of one."""
    free = {index: _as_typed(post) for index, post in enumerate(posts)}
    is_due = True
    for page in tx.store.pages() if posts else ():
        lines = _fixed_lines(page)
        found = _holders(lines, free)
        if found and (is_due or 2 * len(lines) >= sum(len(free[index]) for index in found)):
            is_due = True
            tx.store.drop_page(page.id)
            for index in found:
                del free[index]
                if not tx.store.is_ours(posts[index]):
                    tx.store.add_ours(At(tx.thread, posts[index]))
                yield posts[index]
        elif lines and not page.option:
            is_due = False


def _as_typed(post: Post) -> set[str]:
    text = post.body
    for number, line in enumerate(lines_of(text), 1):
        text = unroll(text, number) if "【" in line else text
    return set(map(gist, lines_of(text))) - {""}


def _fixed_lines(page: Page) -> set[str]:
    """A placeholder's line has changed, and a die's may have. The dice serve where nothing else does."""
    lines = {gist(line) for line in lines_of(page.text) if not set(line) & set("{｛")} - {""}
    return {line for line in lines if "【" not in line} or lines


def _holders(lines: set[str], free: dict[int, set[str]]) -> range:
    """One post, or else several in a row, since a long page is split."""
    found = [_run(lines, free, start) for start in free if not lines.isdisjoint(free[start])]
    return min(filter(None, found), key=len, default=range(0))


def _run(lines: set[str], free: dict[int, set[str]], start: int) -> range:
    stop = start
    while not lines.isdisjoint(free.get(stop, ())):
        lines, stop = lines - free[stop], stop + 1
    return range(0) if lines else range(start, stop)
