"""Whether the reply taken is the one that the anchor picks, and what the GM's rulings passed over."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from gm_assist.audit.arithmetic import would_give
from gm_assist.audit.copies import excerpt
from gm_assist.audit.finding import Campaign
from gm_assist.audit.leeway import Leeway, same
from gm_assist.messages import Message, message
from gm_assist.thread.moves import Cancel, Cite, Closing, Settle
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Option, Value
from gm_assist.thread.record.ledger import At, GamePost
from gm_assist.thread.record.v2.writing import spell_note, spell_rulings
from gm_assist.thread.rolls import Seed, comma_of
from gm_assist.thread.settling import Case, Window, identity

_MOST_WEIGHED = 4  # readings of one passed-over reply
_MOST_RULINGS_LISTED = 20
_FARTHEST_SHIFT = 30  # posts removed without trace


@dataclass(slots=True)
class Answers:
    campaign: Campaign
    case: Case
    asked: At
    closed: GamePost
    certain: bool  # nothing is known to be missing that the judgement rests on
    excused: Collection[Post]
    named: Sequence[Option] | None
    shift: int = 0  # how far a renumbering has moved the cited replies up

    def at(self, post: Post) -> At:
        return At(*self.case.window.origins[post.number])

    def _fault(self, what: Message) -> None:
        if self.certain:
            self.campaign.blame(what, self.closed)
        else:
            self.campaign.find("warning", what, self.closed.at)

    def _moved(self, cite: Cite, shift: int) -> Cite:
        return cite if cite.stamp else replace(cite, number=cite.number - shift)

    def _shift_rulings(self, move: Closing, shift: int) -> Case:
        rulings = [replace(ruling, reply=self._moved(ruling.reply, shift)) for ruling in move.rulings]
        return replace(self.case, rulings=rulings) if shift else self.case

    def check(self, move: Settle) -> list[Post]:
        """Returns the replies cited, as far as they are in the thread."""
        found = self._by_mark(move) if move.mark else self._by_stamp(move)
        if len(found) == len(move.taken):
            self._look_for_holes(found[-1].number)
            self._compare(replace(move, rulings=tuple(self.case.rulings)), found)
        self._weigh_rulings(found)
        return found

    def _by_stamp(self, move: Settle) -> list[Post]:
        found = []
        for cite in move.taken:
            if (post := self.case.window.find(cite)) is None:
                self._report_missing(cite)
                continue
            found.append(post)
            self.shift = max(self.shift, cite.number - self.at(post).post.number)
            self._check_link(cite, post)
        return found

    def _check_link(self, cite: Cite, post: Post) -> None:
        real = self.at(post).post.number
        if real >= cite.number and cite.link not in (None, cite.number, real):
            self.campaign.find(
                "warning", message("audit.wrong_link", link=cite.link, number=real), self.closed.at
            )

    def _by_mark(self, move: Settle) -> list[Post]:
        """The mark finds the replies again after a renumbering, and shows one that fell inside the wait."""
        for shift in range(_FARTHEST_SHIFT):
            case = self._shift_rulings(move, shift)
            found = [post for cite in move.taken if (post := case.window.find(self._moved(cite, shift)))]
            if len(found) < len(move.taken):
                continue
            counted = found if len(found) == move.count else [post for post, _ in case.resolution.counted]
            if counted[-1:] == found[-1:] and (mark := case.window.mark(counted))[:3] == move.mark[:3]:
                self.case, self.shift = case, shift
                if mark != move.mark:
                    self._report_hole(self.at(found[-1]))
                return found
        last = self.case.window.find(move.taken[-1])
        if last and len(move.taken) < move.count:  # today's reader may count others of the crowd
            return [last]
        self._report_missing(move.taken[-1], move.mark)
        return []

    def _report_missing(self, cite: Cite, mark: str = "") -> None:
        thread = self.asked.thread if cite.stamp else cite.thread
        whole = Window(self.asked.post, [(thread, self.campaign.sources[thread].posts)])
        there = whole.find(cite)
        is_it = there and there.number == cite.number and (not mark or whole.mark([there])[:3] == mark[:3])
        if is_it and self.certain:
            self._fault(message("audit.reply_out_of_place", number=cite.number))
        else:
            self.campaign.find("warning", message("audit.reply_missing", number=cite.number), self.closed.at)

    def _report_hole(self, at: At) -> None:
        self.campaign.find("warning", message("audit.hole", ask=self.asked.post.number), at)
        self.certain = False

    def _look_for_holes(self, last: int) -> None:
        window = self.case.window
        posts = [post for post in window.posts if post.number <= last]
        for before, post in pairwise([window.ask, *posts]):
            if post.deleted or post.number > before.number + 1:
                self._report_hole(self.at(post))
        for thread in range(self.asked.thread, self.closed.at.thread + 1):
            for post in self.campaign.sources[thread].removed:
                if window.ask.stamp <= post.stamp <= posts[-1].stamp:
                    self._report_hole(At(thread, post))

    def _compare(self, move: Settle, found: list[Post]) -> None:
        resolution, is_listed = (
            self.case.resolution,
            len(found) == move.count and all(c.value for c in move.taken),
        )
        taken = {post: cite.value for post, cite in zip(found, move.taken, strict=True)}
        if move.comma not in (None, comma_of(found[-1].stamp)):
            self._fault(message("audit.wrong_sum", shown=move.comma, due=comma_of(found[-1].stamp)))
        due = self.case.settlement() if resolution.state == "settled" else None
        if move.tally and self.case.ask.own and all(o.label == o.mark for o in self.case.ask.options):
            self._compare_counts(move, due)
            return
        counted = dict(resolution.counted)
        differing = [
            post
            for post in (*counted, *taken, *(resolution.pending[:1] if resolution.pending else ()))
            if not (post in counted and post in taken and same(counted[post], taken[post]))
        ]
        if due and _agree(move, due) and (not differing if is_listed else due.mark[:3] == move.mark[:3]):
            return
        first = min(differing if is_listed else (), key=lambda post: post.number, default=found[-1])
        leeway = Leeway(self.case, self.excused, self.named)
        if is_listed:
            allowed = bool(differing) and leeway.allows(move, taken)
        elif due and _agree(move, due):
            self.campaign.find("warning", message("audit.crowd_differs"), self.closed.at)
            return
        else:
            allowed = self._allows_crowd(leeway, move, found[-1])
        if allowed:
            key = "audit.on_trust" if self.named is None else "audit.read_otherwise"
            what = message(key, number=self.at(first).post.number, text=excerpt(first))
            self.campaign.find("notice", what, self.closed.at)
        elif differing or due:
            self._fault(message("audit.wrong_reply", number=self.at(first).post.number, text=excerpt(first)))
            self.campaign.find(
                "notice", message("audit.disputed", number=self.closed.at.post.number), self.at(first)
            )
        else:
            self._fault(message("audit.closed_early"))

    def _compare_counts(self, move: Settle, due: Settle | None) -> None:
        """The menu's labels could not be found in the GM's text, so the votes are known by number alone."""
        marks = [option.mark for option in self.case.ask.options]
        is_alike = (
            due and due.mark[:3] == move.mark[:3] and [n for _, n in due.tally] == [n for _, n in move.tally]
        )
        if not (due and is_alike and (move.value not in marks or same(move.value, due.value))):
            self.campaign.find("warning", message("audit.crowd_differs"), self.closed.at)

    def _allows_crowd(self, leeway: Leeway, move: Settle, last: Post) -> bool:
        if leeway.is_all_plain(last) or (move.tally and not leeway.allows_tally(move, last)):
            return False
        if self.case.key or not move.tally:  # dice hang on just who was counted
            self.campaign.find("warning", message("audit.crowd_differs"), self.closed.at)
        return True

    def _weigh_rulings(self, taken: list[Post]) -> None:
        for ruling in self.case.rulings[:_MOST_RULINGS_LISTED]:
            if (post := self.case.window.find(ruling.reply)) is None:
                self._report_missing(ruling.reply)
                continue
            self._check_link(ruling.reply, post)
            others: list[tuple[Post, Value]]
            if ruling.kind in ("picked", "closed"):
                unruled = replace(self.case, rulings=[]).resolution
                others = [(other, value) for other, value in unruled.counted if other not in taken]
            else:
                reading = self.case.read(post)
                values = reading.candidates if reading.value is None else (reading.value,)
                others = [(post, value) for value in values if not same(value, ruling.reply.value)]
            line = next(spell_rulings([ruling], ruling.reply.thread))[1:]
            what = message("audit.ruling", line=line, text=excerpt(post), others=self._outcomes(others))
            self.campaign.find("notice", what, self.closed.at)
        if (more := len(self.case.rulings) - _MOST_RULINGS_LISTED) > 0:
            self.campaign.find("notice", message("audit.more_rulings", count=more), self.closed.at)

    def check_cancelled(self, move: Cancel) -> None:
        self._weigh_rulings([])
        what = message(
            "audit.cancelled", line=spell_note(replace(move, key=""))[1:], others=self.passed_over()
        )
        self.campaign.find("notice", what, self.closed.at)

    def passed_over(self) -> Message:
        """What each valid reply would have given."""
        resolution = self.case.resolution
        short = (post for post, why in resolution.skipped if why.key == "anchors.skip_not_target")
        others = [(post, value) for post in short if (value := self.case.read(post).value) is not None]
        others += resolution.counted
        if resolution.pending:
            others += [(resolution.pending[0], value) for value in resolution.pending[1].candidates]
        return self._outcomes(others)

    def _outcomes(self, others: list[tuple[Post, Value]]) -> Message:
        case, outcomes = self.case, []
        for post, value in others[:_MOST_WEIGHED]:
            replies = identity(post) if case.ask.seal else (case.window.mark([post])[:3],)
            seed = Seed(0, case.key, str(value), (replies,), comma=comma_of(post.stamp))
            gives = would_give(seed, case.play, case.ask.rates) if case.key else str(value)
            outcomes.append(message("audit.reply_gives", number=self.at(post).post.number, gives=gives))
        return (
            message("audit.passed_over", outcomes=outcomes)
            if outcomes
            else message("audit.nothing_passed_over")
        )


def _agree(shown: Settle, due: Settle) -> bool:
    votes = zip(shown.tally, due.tally, strict=False)  # the records list different numbers of options
    return (
        same(shown.value, due.value)
        and shown.count == due.count
        and (len(shown.tally) >= len(due.tally) or shown.count == 1)
        and all(same(a, b) and m == n for (a, m), (b, n) in votes)
    )
