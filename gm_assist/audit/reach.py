"""Which posts can answer an ask, as a campaign moves from thread to thread."""

from itertools import pairwise

from gm_assist.thread.moves import Continued
from gm_assist.thread.post import Post
from gm_assist.thread.record.ledger import At, GamePost, Ledger
from gm_assist.thread.settling import Window


class Reach:
    def __init__(self, ledger: Ledger) -> None:
        self._threads = ledger.threads
        self._arrivals: dict[int, GamePost] = {post.at.thread: post for post in reversed(ledger.posts)}
        # For a thread that was left: its last post that counts, and when the GM said so.
        self._cuts = {
            before.at.thread: (item.last, post.at.post.stamp)
            for before, post in pairwise(ledger.posts)
            for item in post.items
            if isinstance(item, Continued) and before.at.thread != post.at.thread
        }

    def is_early(self, at: At) -> bool:
        """Whether it stood in its thread before the GM came."""
        return at.thread in self._arrivals and at.place < self._arrivals[at.thread].at.place

    def is_cut_off(self, at: At) -> bool:
        return at.thread in self._cuts and at.post.number > self._cuts[at.thread][0]

    def window(self, asked: At, end: At, uncut: bool = False) -> Window:
        """`uncut` takes in the replies that were cut off although they came before the move."""

        def counts(thread: int, post: Post) -> bool:
            at = At(thread, post)
            if not asked.place < at.place < end.place:
                return False
            if self.is_cut_off(at):
                return uncut and post.stamp <= self._cuts[thread][1]
            # Record 1 counted an early reply, so its threads are read in that way, and warned of.
            return not self.is_early(at) or self._arrivals[thread].may_stop_short

        later = (thread for thread in sorted(self._arrivals) if asked.thread < thread <= end.thread)
        return Window(
            asked.post,
            [(t, [post for post in self._threads[t] if counts(t, post)]) for t in (asked.thread, *later)],
        )
