"""Whether the reply taken is the one that the anchor picks, and what the GM's rulings passed over."""

from dataclasses import dataclass, replace
from itertools import pairwise

from gm_assist.audit.arithmetic import would_give
from gm_assist.audit.chain import At, Record
from gm_assist.audit.copies import excerpt
from gm_assist.audit.report import Severity
from gm_assist.messages import Message, message
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Value
from gm_assist.thread.record import lines as kinds
from gm_assist.thread.record.moves import Cancel, Settle, without_brackets
from gm_assist.thread.replies import is_plain
from gm_assist.thread.rolls import Seed
from gm_assist.thread.settling import NO_ID, Case, Window
from gm_assist.thread.text import fold

_MOST_WEIGHED = 4  # readings of one passed-over reply


def window_between(record: Record, ask: At, end: At, cuts: dict[int, int]) -> Window:
    """`cuts` has each thread's last post that counts, as the next thread's first post gives it."""

    def counts(thread: int, post: Post) -> bool:
        return ask.place < (thread, post.number) < end.place and post.number <= cuts.get(thread, post.number)

    threads = range(ask.thread, max(ask.thread, end.thread) + 1)
    return Window(
        ask.post, [(t, [post for post in record.sources[t].posts if counts(t, post)]) for t in threads]
    )


@dataclass(slots=True)
class Answers:
    record: Record
    case: Case
    asked: At
    closed: At
    certain: bool  # nothing is known to be missing that the judgement rests on
    same_reader: bool

    def at(self, post: Post) -> At:
        return At(*self.case.window.origins[post.number])

    def check(self, move: Settle) -> list[Post]:
        """Returns the replies taken, as far as they are in the thread."""
        taken = [(cite, self._locate(cite)) for cite in move.all(kinds.Taken)]
        found = [(post, cite.value) for cite, post in taken if post]
        if len(found) == len(taken):
            self._look_for_holes(max(post.number for post, _ in found))
            self._compare(move, found)
        self._weigh_rulings(move, [post for post, _ in found])
        return [post for post, _ in found]

    def _locate(self, cite: kinds.Cite) -> Post | None:
        if post := self.case.window.find(cite):
            real = self.at(post).post.number
            if real < cite.number:
                self.certain = False
                self.record.find("warning", message("audit.renumbered", was=cite.number), self.at(post))
            elif cite.link not in ("", f">>{cite.number}", f">>{real}"):
                self.record.find(
                    "warning", message("audit.wrong_link", link=cite.link, number=real), self.closed
                )
            return post
        thread = self.record.sources[self.asked.thread].posts
        elsewhere = Window(self.asked.post, [(self.asked.thread, thread)]).find(cite)
        if elsewhere and self.certain and elsewhere.number == cite.number:
            self.record.find("error", message("audit.reply_out_of_place", number=cite.number), self.closed)
        else:
            self.record.find("warning", message("audit.reply_missing", number=cite.number), self.closed)
        return None

    def _look_for_holes(self, last: int) -> None:
        window = self.case.window
        posts = [post for post in window.posts if post.number <= last]
        holes = [b for a, b in pairwise([window.ask, *posts]) if b.deleted or b.number > a.number + 1]
        for post in holes:
            self.record.find("warning", message("audit.hole", ask=self.asked.post.number), self.at(post))
        gone = [
            At(thread, post)
            for thread in range(self.asked.thread, self.closed.thread + 1)
            for post in self.record.sources[thread].removed
            if window.ask.stamp <= post.stamp <= posts[-1].stamp
        ]
        for at in gone:
            self.record.find("warning", message("audit.hole", ask=self.asked.post.number), at)
        self.certain &= not (holes or gone)

    def _compare(self, move: Settle, found: list[tuple[Post, str]]) -> None:
        resolution = self.case.resolve()
        due = {(post, _plain(value)) for post, value in resolution.counted}
        differing = {post for post, _ in due ^ {(post, _plain(value)) for post, value in found}}
        if resolution.pending:
            differing.add(resolution.pending[0])
        if resolution.state == "settled" and not differing:
            tally, due_tally = move.one(kinds.Tally), self.case.settlement(resolution).one(kinds.Tally)
            if (tally and tally.signed) != (due_tally and due_tally.signed):
                self.record.find(
                    "error", message("audit.wrong_sum", shown=str(tally), due=str(due_tally)), self.closed
                )
            return
        first = min(differing, key=lambda post: post.number, default=found[-1][0])
        severity: Severity = (
            "error" if self.certain and (self.same_reader or is_plain(first.body)) else "warning"
        )
        what = message("audit.wrong_reply", number=self.at(first).post.number, text=excerpt(first))
        self.record.find(severity, what if differing else message("audit.closed_early"), self.closed)
        if differing:
            self.record.find(
                "notice", message("audit.disputed", number=self.closed.post.number), self.at(first)
            )

    def _weigh_rulings(self, move: Settle | Cancel, taken: list[Post]) -> None:
        for ruling in move.all(kinds.Cite):
            if isinstance(ruling, kinds.Taken) or (post := self._locate(ruling)) is None:
                continue
            others: list[tuple[Post, Value]]
            if isinstance(ruling, kinds.Picked | kinds.Closed):
                unruled = replace(self.case, rulings=[]).resolve()
                others = [(other, value) for other, value in unruled.counted if other not in taken]
            else:
                reading = self.case.read(post)
                values = reading.candidates if reading.value is None else (reading.value,)
                others = [(post, value) for value in values if str(value) != getattr(ruling, "value", None)]
            what = message(
                "audit.ruling", line=str(ruling)[1:], text=excerpt(post), others=self._outcomes(others)
            )
            self.record.find("notice", what, self.closed)

    def check_cancelled(self, move: Cancel) -> None:
        self._weigh_rulings(move, [])
        resolution = self.case.resolve()
        others = list(resolution.counted)
        if resolution.pending:
            others += [(resolution.pending[0], value) for value in resolution.pending[1].candidates]
        what = message("audit.cancelled", line=str(move.lines[-1])[1:], others=self._outcomes(others))
        self.record.find("notice", what, self.closed)

    def _outcomes(self, others: list[tuple[Post, Value]]) -> Message:
        key, stakes = self.case.key, self.case.ask.one(kinds.Stakes)
        outcomes = []
        for post, value in others[:_MOST_WEIGHED]:
            seed = Seed(0, key or "", str(value), ((post.stamp, post.id or NO_ID),))
            gives = would_give(seed, self.case.play, stakes.rates if stakes else ()) if key else str(value)
            outcomes.append(message("audit.reply_gives", number=self.at(post).post.number, gives=gives))
        return (
            message("audit.passed_over", outcomes=outcomes)
            if outcomes
            else message("audit.nothing_passed_over")
        )


def _plain(value: Value) -> str:
    return fold(without_brackets(str(value)))
