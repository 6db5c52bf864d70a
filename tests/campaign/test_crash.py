"""The real program is killed at random moments, while a GM plays through its console."""

import threading
import time
from collections import Counter
from contextlib import suppress
from itertools import count, cycle, product
from random import Random

import httpx
import pytest

from gm_assist.campaign.reading.recognising import gist
from gm_assist.practice.forum import Forum
from gm_assist.thread.moves import Settle
from gm_assist.thread.record.ledger import At
from gm_assist.thread.record.v2.chain import items_of
from tests.campaign.nights import assert_posted_once, load, panel
from tests.harness import CAVE, table_at
from tests.harness.program import CONFIG, Program

LONGEST_LIFE = 0.5  # seconds of play between kills
OVER = ("finished", "idle")


class Night:
    """`table` only watches and answers as the players. The program does all the polling and sending."""

    def __init__(self, table, random, tally):
        self.table, self.random, self.tally = table, random, tally
        self.program = Program(table.home.root, f'{CONFIG}[gm]\ntrip_key = "test-gm"\n')
        self.approved, self.trap = set(), None

    def live(self, mortal, is_due=lambda seen: True):
        """Half the deaths are by the clock. The rest come as the board takes a post, or just before."""
        self.program.port = 0
        self.program.start()
        self.trap = None
        timer = threading.Timer(self.random.uniform(0, LONGEST_LIFE), self.program.process.kill)
        try:
            with httpx.Client(base_url=f"{self.program.url}c/demo/", trust_env=False, timeout=60) as console:
                while (seen := self.table.seen).phase not in OVER and self.program.process.poll() is None:
                    if mortal and is_due(seen):
                        mortal, self.trap = False, self.random.choice([None, None, "before", "after"])
                        if not self.trap:
                            timer.start()
                    with suppress(httpx.TransportError):
                        self.act(console, seen)
                    assert next(self.table.steps) < 5000, f"the campaign is stuck: {self.table.status}"
        finally:
            timer.cancel()
            output = self.program.kill()
        assert output == ""
        if seen.phase not in OVER:
            self.tally["kills"] += 1
        return seen.phase not in OVER

    def act(self, console, seen):
        form = {"serial": seen.serial}
        if seen.phase == "draft":
            self.approved.update(gist(part.body) for part in seen.draft.parts)
            form |= {"text": seen.draft.text, "page": seen.draft.page or ""}
            if 0 < seen.queued < 6:  # a run takes a second a page
                form |= {"run": "on", "interval": 1}
            answer = console.post("approve", data=form)
        elif seen.phase == "decision":
            if seen.decision.kind == "unknown":  # the most impatient GM there can be
                form["option"] = "resend"
                self.tally["unknown sends"] += 1
            answer = console.post("decide", data=form)
        else:
            if seen.phase == "waiting":
                self.table.answer(seen)
            time.sleep(0.01)
            answer = console.post("poll")
        assert answer.status_code in (200, 409), answer.text

    def take(self, add, forum, thread, *post):
        """Stands between the board and each post."""
        trap = self.trap if post[-1] == "gm" and self.random.random() < 0.5 else None
        if trap:
            self.program.process.kill()
        if trap != "before":
            return add(forum, thread, *post)
        if not thread.count:  # a thread whose first post never came was never made
            del forum.threads[thread.address.key]
        return None

    def check(self):
        report = self.table.finish()
        ours = [
            At(index, post)
            for index, thread in enumerate(self.table.threads())
            for post in thread.posts
            if post.trip and not post.body.startswith("次スレ")
        ]
        assert len(ours) == self.table.status["gm_posts"]
        assert {gist(at.post.body) for at in ours} <= self.approved
        results = [item for at in ours for item in items_of(at) if isinstance(item, Settle)]
        keys = [result.key for result in results if result.key]
        replies = [(cite.thread, cite.number) for result in results for cite in result.taken]
        assert len(set(keys)) == len(keys) == len(report.rolls)
        assert len(set(replies)) == len(replies)
        assert all(roll.grade == "bound" and not roll.cancelled for roll in report.rolls)
        self.tally.update({"campaigns": 1, "posts": len(ours), "rolls": len(keys)})


@pytest.mark.timeout(7200)
def test_nothing_is_lost_or_doubled_however_often_it_is_killed(tmp_path, monkeypatch, pytestconfig):
    kills, tally, add = pytestconfig.getoption("kills"), Counter(), Forum.add
    games = cycle(product([CAVE, "castle", "satasupe"], ["dat", "shitaraba"]))
    for seed in count():
        scenario, protocol = next(games)
        monkeypatch.undo()
        with table_at(tmp_path / str(seed), protocol, seed, scenario, cap=60) as table:
            night = Night(table, Random(seed), tally)
            monkeypatch.setattr(Forum, "add", lambda *post, night=night: night.take(add, *post))
            while night.live(mortal=tally["kills"] < kills):
                pass
            night.check()
        if tally["kills"] >= kills:
            break
    print(dict(tally))


@pytest.mark.timeout(7200)
def test_an_evening_of_80_pages_arrives_whole_across_threads_and_kills(
    tmp_path, monkeypatch, pytestconfig, protocol
):
    pages, tally, add = [panel(n) for n in range(80)], Counter(), Forum.add
    for at, ask in ((15, "1. 港\n2. 山\n↓1"), (40, "【潜入】成功率65％　↓1　1～100"), (70, "名前は？　↓2")):
        pages[at] += f"\n\n{ask}"
    with table_at(tmp_path, protocol, scenario="free", cap=70) as table:
        load(table, pages)
        night = Night(table, Random(protocol), tally)
        monkeypatch.setattr(Forum, "add", lambda *post: night.take(add, *post))
        kills = min(pytestconfig.getoption("kills") // 6, 40)  # a life may send a page or two
        while night.live(True, lambda seen: 80 - seen.queued > 78 * (tally["kills"] + 1) / kills):
            pass
        assert tally["kills"] >= kills - 1
        assert_posted_once(table, pages)
        assert (len(table.board.urls()), len(table.status["answers"])) == (2, 3)
        assert table.audit().verdict == "verified"
    print(dict(tally))
