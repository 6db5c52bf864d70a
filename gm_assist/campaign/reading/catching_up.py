"""The thread has posts of ours that are not the draft, as after a restore. The thread is what counts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gm_assist.campaign.drafting.closing import answer_of, live_asks, verdict_of
from gm_assist.campaign.drafting.merging import lines_of
from gm_assist.campaign.reading.publishing import Landing, enter
from gm_assist.campaign.reading.recognising import by_key, gist, next_in_record_1
from gm_assist.campaign.storing.models import Chain, Draft, Drafted, Own, Verdict, note
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import message
from gm_assist.scenarios import released
from gm_assist.thread import moves
from gm_assist.thread.hashing import rules_fingerprint
from gm_assist.thread.own_asks import recovered
from gm_assist.thread.post import Post
from gm_assist.thread.record.editions import record_1
from gm_assist.thread.record.ledger import At
from gm_assist.thread.record.v2.chain import items_of, skipped_in
from gm_assist.thread.record.v2.grammar import Checkpoint, Skipped, read_post
from gm_assist.thread.record.v2.signing import signed_form, with_post
from gm_assist.thread.referee import Outcome
from gm_assist.thread.replay import Replay
from gm_assist.thread.text import fold


class CatchUp:
    """`run` raises UserError at a post that it cannot follow. Those before it stand."""

    def __init__(self, tx: Transaction, posts: list[Post], cursor: str | None) -> None:
        self.tx, self.posts, self.cursor = tx, posts, cursor
        self.taken: list[Post] = []
        self._made: list[moves.Move] = []
        self._replay: Replay | None = None

    def run(self) -> None:
        tx = self.tx
        try:
            if tx.progress.earlier and not tx.progress.earlier.frozen:
                self._follow_record_1()
            while found := self._next():
                self._follow(*found)
        finally:
            if self.taken:
                self._clear_draft()

    def _follow_record_1(self) -> None:
        """A move may run over several of its posts."""
        tx, earlier = self.tx, self.tx.progress.earlier
        assert earlier
        posted, link, lines, owners = earlier.posted, earlier.link, [], []
        for thread in range(max(0, tx.thread - 1), tx.thread + 1):
            posts = tx.store.posts(thread)
            while (post := next_in_record_1(tx, link, posts)) and (claim := record_1.tagged(post.body)):
                posted, link = claim.number, claim.link(tx.keys.public)
                lines += claim.lines
                owners += [At(thread, post)] * len(claim.lines)
                self._count(At(thread, post))
        found = [
            (item, [line.text for line in lines[first : last + 1]], Landing(owners[last], None))
            for first, last, item in (record_1.items_in(lines))
        ]
        self._play(found)
        earlier.posted, earlier.link = posted, link

    def _next(self) -> tuple[int, Post, bool] | None:
        """A later post may have disowned the ones before it."""
        due = self.tx.progress.chain.used + 1
        for number, (post, side) in sorted(by_key(self.tx, self.posts).items(), reverse=True):
            if number - skipped_in(items_of(At(0, post))) <= due:
                return number, post, side
        return None

    def _follow(self, number: int, post: Post, side: bool) -> None:
        tx, chain, at = self.tx, self.tx.progress.chain, At(self.tx.thread, post)
        lines, found = post.body.split("\n"), read_post(post.body, at.thread)
        landing = Landing(at, self.cursor, number, side)
        told = [
            (item, lines[first : last + 1], landing)
            for item, first, last in found
            if not isinstance(item, Skipped | Checkpoint)
        ]
        self._play(told, whole=True)
        mark = next((f.item for f in found if isinstance(f.item, Checkpoint)), None)
        tx.progress.chain = Chain(
            used=number,
            covered=mark.signature if mark else with_post(chain.covered, [f.item for f in found]),
            unsigned=0 if mark else chain.unsigned + 1,
        )
        self._count(at)

    def _count(self, at: At) -> None:
        self.taken.append(at.post)
        if not self.tx.store.is_ours(at.post):
            self.tx.store.add_ours(at)

    def _play(self, found: Sequence[tuple[moves.Item, list[str], Landing]], whole: bool = False) -> None:
        """All of them, or none."""
        if not found:
            return
        tx = self.tx
        self._replay = replay = self._replay or Replay(tx.referee_at(tx.published), tx.positions())
        for item, *_ in found:
            if isinstance(item, moves.Revised):
                self._look_for(item.scenario)
        outcomes = [replay.take(item) for item, *_ in found]
        if whole:
            replay.expect_no_more()
        for (item, lines, landing), outcome in zip(found, outcomes, strict=True):
            if (
                isinstance(item, moves.Continued)
                and landing.at.place == (tx.thread, tx.place.first)
                and tx.thread
            ):
                tx.progress.places[-2].last = item.last
            elif outcome and isinstance(item, moves.Move):
                is_own = isinstance(item, moves.Ask) and item.own
                own = (
                    Own(ask=recovered(item, landing.at.post))
                    if is_own and isinstance(item, moves.Ask)
                    else None
                )
                enter(
                    tx,
                    Drafted(move=item, lines=lines, own=own, verdict=self._verdict(item, outcome)),
                    landing,
                )
                self._made.append(item)

    def _look_for(self, scenario: str) -> None:
        campaign = self.tx.campaign
        for data in () if scenario in campaign.library else released():
            if rules_fingerprint(data) == scenario:
                campaign.store.add_scenario(data)
                campaign.load_scenarios()

    def _verdict(self, move: moves.Move, outcome: Outcome) -> Verdict | None:
        if not (isinstance(move, moves.Settle) and outcome.ask):
            return None
        live = next(live for live in live_asks(self.tx) if live.ask.number == outcome.ask.number)
        case = live.case and replace(live.case, rulings=move.rulings)
        if case and case.resolution.state == "settled" and fold(case.settlement().value) == fold(move.value):
            return verdict_of(replace(live, case=case), move, outcome)
        value = int(move.value) if move.value.isdecimal() else move.value
        posts, own = [cite.number for cite in move.taken], live.asked.own
        return Verdict(
            ask=live.ask.number,
            counted=[(cite.thread, cite.number) for cite in move.taken],
            answer=answer_of(own, live.asked.number, [value], outcome, posts) if own else None,
        )

    def _clear_draft(self) -> None:
        """Whatever of it the thread does not hold is set aside."""
        tx, draft = self.tx, self.tx.draft
        made = set(map(signed_form, self._made))
        for intent in tx.intents:
            is_out = bool(intent.moves) and made >= set(map(signed_form, intent.moves))
            if is_out or intent.kind in ("anchor", "recap", "nudge"):
                tx.progress.intents.remove(intent)
            else:
                intent.lapsed = note(message("draft.overtaken"))
        out = {gist(line) for post in self.posts for line in post.body.split("\n")} | set(
            map(gist, draft.written)
        )
        tx.set_aside(
            [line for line in lines_of(draft.text) if not draft.page and gist(line) not in out],
            "draft.overtaken",
        )
        tx.progress.draft, tx.progress.pace.run = Draft(), None
        tx.progress.serial += 1


def drop_posted_pages(tx: Transaction, posts: Sequence[Post]) -> Iterator[Post]:
    """A page is out if one post has all its lines, bar those whose dice or placeholders were filled in."""
    holders: dict[str, set[int]] = {}
    for index, post in enumerate(posts):
        for line in post.body.split("\n"):
            holders.setdefault(gist(line), set()).add(index)
    free = set(range(len(posts)))
    for page in tx.store.pages():
        lines = {gist(line) for line in lines_of(page.text) if not set(line) & set("【{｛")} - {""}
        if lines and (found := free.intersection(*(holders.get(line, ()) for line in lines))):
            free.remove(min(found))
            tx.store.drop_page(page.id)
            yield posts[min(found)]
