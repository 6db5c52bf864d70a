"""Every tool of the GM's, in any order, among replies, deletions, refusals and restarts."""

from collections import Counter
from contextlib import ExitStack, suppress
from copy import deepcopy
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from gm_assist.campaign.doing import actions, anchoring, one_offs, queue, revising, values, writing
from gm_assist.campaign.reading.fetching import read_thread
from gm_assist.campaign.sending import outbox
from gm_assist.campaign.view import journal
from gm_assist.messages import UserError
from tests.harness import CAVE, explained, table_at

STEPS_A_RUN = 40
OVERRIDES = {
    CAVE: [
        ("進行度", "1"),
        ("判定:霧", "-10"),
        ("アキの正気度", "2"),
        ("次のイベント", "9"),
        ("ターン", "3"),
    ],
    "satasupe": [("ターン", "2"), ("場面", "血戦"), ("ルール・押し倒す", "あり")],
    "free": [("ターン", "2"), ("制限ターン", "9")],
}
ONE_OFFS = [("判定", "50"), ("投票", "右、左"), ("自由安価", ""), ("ダイス", "2D6"), ("戦闘", "")]
TEXTS = [
    "{}",
    "{}\n1. 森\n2. 港\n↓1",
    "{}\n1. 森\n2. 港\n↓1～3で多数決",
    "{}\n成功率60％　↓1",
    "{}\n直下コンマ\n01-50 晴れ\n51-00 雨",
    "{}【1D10】",
    "{}\n犬の名前は ↓1",
]
REPLIES = ["37", "1", "2", "30か70", "wktk", "筋", "パス"]
UNASKED = [
    actions.pause,
    actions.recap,
    anchoring.nudge,
    anchoring.close_anchor,
    anchoring.cancel,
    actions.stay,
]
tally = Counter()


class Evening(RuleBasedStateMachine):
    """Each thing that the GM does carries a word of its own, which must stay in sight."""

    table = None

    @initialize(protocol=st.sampled_from(["dat", "shitaraba"]), seed=st.integers(0, 99), split=st.booleans())
    def sit(self, protocol, seed, split):
        self.stack = ExitStack()
        folder = Path(self.stack.enter_context(TemporaryDirectory()))
        self.table = self.stack.enter_context(
            table_at(folder, protocol, seed, self.scenario, gm={"split": split}, cap=60)
        )
        self.words, self.overruled, self.numbers, self.has_gaps = set(), set(), count(1), False

    def attempt(self, action, *arguments, **named):
        """A refusal is an answer too, as long as it is a message."""
        self.table.evening.time += 10
        try:
            action(*arguments, **named)
        except UserError:
            tally["refused"] += 1
            return False
        return True

    def worded(self, action):
        word = "ことば" + "".join("あいうえおかきくけこ"[int(digit)] for digit in f"{next(self.numbers):03}")
        if self.attempt(action, word):
            self.words.add(word)

    def in_transaction(self, action, *arguments):
        with self.table.campaign.transaction() as tx:
            action(tx, *arguments)

    # The GM

    @rule(which=st.integers(0, 4), before_result=st.booleans())
    def override(self, which, before_result):
        name, value = OVERRIDES[self.scenario][which % len(OVERRIDES[self.scenario])]
        self.worded(lambda word: self.table.do(actions.override, name, value, word, before_result))

    @rule(terms=st.sampled_from(ONE_OFFS))
    def one_off(self, terms):
        sort, detail = terms
        if sort == "戦闘":
            sides = "味方:40,30,20,20,20,20/敵:30,30,30,20,20,20" if self.scenario == "free" else ""
            self.attempt(self.table.do, one_offs.one_off, sort, "洞穴の主", sides)
        else:
            self.worded(lambda word: self.table.do(one_offs.one_off, sort, word, detail))

    @rule(text=st.sampled_from(TEXTS))
    def write(self, text):
        self.worded(lambda word: writing.write(self.table.campaign, text.format(word)))

    @rule(first=st.sampled_from(TEXTS), second=st.sampled_from(TEXTS))
    def prepare_pages(self, first, second):
        self.worded(
            lambda w: writing.write(self.table.campaign, f"{first}\n[SPLIT]\n{second}".format("幕間", w))
        )

    @rule(at=st.integers(0, 12), stale=st.booleans())
    def edit(self, at, stale):
        """A stale editor saves after the game has gone a step on."""
        draft = self.table.seen.draft
        base, page = (draft.text, draft.page) if draft else ("", None)
        lines = base.split("\n")
        if stale:
            self.play()
        self.worded(
            lambda word: writing.edit(
                self.table.campaign, "\n".join([*lines[:at], word, *lines[at:]]), base, page
            )
        )

    @precondition(lambda self: self.table.seen.phase == "draft")
    @rule()
    def break_the_record(self):
        draft = self.table.seen.draft
        record = {remark.first - 1 for remark in draft.remarks if remark.kind == "record"}
        kept = [
            line for at, line in enumerate(draft.text.split("\n")) if at not in record or "ことば" in line
        ]
        writing.edit(self.table.campaign, "\n".join(kept), draft.text, draft.page)

    @rule(action=st.sampled_from([*UNASKED, writing.discard]))
    def use_a_tool(self, action):
        self.attempt(self.table.do, action)

    @rule(anchor=st.sampled_from(["", "↓2", "↓1～3で多数決", "↓1～2の合計"]))
    def anchor_again(self, anchor):
        self.attempt(self.table.do, anchoring.set_anchor, anchor)

    @rule(back=st.integers(0, 2), value=st.sampled_from([None, "1", "50"]))
    def overrule(self, back, value):
        number = self.table.posts[-1].number - back
        if self.attempt(self.table.do, anchoring.rule, number, value):
            self.overruled.add((len(self.table.seen.places) - 1, number))

    @rule()
    def undo(self):
        seen = self.table.seen
        if self.attempt(self.table.do, actions.undo) and not seen.undo_is_public:
            last = next(w for w in reversed(seen.work) if not w.intent.lapsed and w.intent.kind != "undo")
            self.words -= {word for word in self.words if word in last.intent.model_dump_json()}

    @rule(amount=st.integers(-3, 3))
    def count_something(self, amount):
        before = self.table.status["counters"].get("好感度", 0)
        self.table.do(values.set_values, [values.Change("好感度", 1, str(amount))])
        assert self.table.status["counters"]["好感度"] == before + amount

    @precondition(lambda self: self.scenario == CAVE)
    @rule(rate=st.sampled_from([60, 70, 80]))
    def revise(self, rate):
        with self.table.campaign.transaction() as tx:
            data = deepcopy(dict(revising.current_scenario(tx)))
        data["rules"]["check_rate"] = rate
        self.attempt(self.table.do, revising.revise, data)

    @rule()
    def move_thread(self):
        self.attempt(self.table.do, actions.move_thread)

    @rule()
    def approve_and_think_again(self):
        if self.attempt(self.table.do, outbox.approve):
            self.attempt(self.table.do, actions.withdraw)

    @rule()
    def send_the_queue(self):
        if self.attempt(self.table.do, outbox.approve, run=0):
            self.attempt(outbox.deliver, self.table.campaign)
            self.in_transaction(queue.stop_run)

    @precondition(lambda self: self.table.seen.decision)
    @rule(which=st.integers(0, 5))
    def decide(self, which):
        decision = self.table.seen.decision
        if decision.options:
            self.attempt(self.table.decide, decision.options[which % len(decision.options)].label)

    @rule(steps=st.integers(1, 4))
    def play_on(self, steps):
        for _ in range(steps):
            self.play()

    @rule()
    def play(self):
        """Follow the product's advice for one step."""
        table, seen = self.table, self.table.seen
        table.evening.time += 10
        faults = {remark.kind for remark in seen.draft.remarks} if seen.draft else set()
        with suppress(UserError):
            if seen.phase == "draft" and "broken" in faults:
                table.do(writing.put_back)
            elif seen.phase == "draft" and "problem" in faults:
                table.do(writing.discard)
            elif seen.decision and seen.decision.kind == "unknown":
                table.decide("resend")
            else:
                table.step()

    # The readers and the board

    @rule(bodies=st.lists(st.sampled_from(REPLIES), min_size=1, max_size=3), polled=st.booleans())
    def reply(self, bodies, polled):
        for body in bodies:
            self.table.say(body, who=f"reader{next(self.numbers) % 5}")
        if polled:
            self.attempt(self.table.poll)

    @precondition(lambda self: self.table.seen.asks and self.table.seen.phase != "sent")
    @rule(the_ask=st.booleans())
    def delete(self, the_ask):
        """A reply whose result is not out, or a post that asks."""
        table, last = self.table, self.table.posts[-1]
        if len(table.seen.places) != len(table.board.urls()):
            return
        if last.name != "GM" or (the_ask and last.number > 4):
            self.has_gaps = True
            self.words -= {word for word in self.words if word in last.body}
            table.board.delete(table.url, last.number)
            self.attempt(read_thread, table.campaign, recheck=True)

    @precondition(lambda self: self.table.seen.phase == "draft")
    @rule(fault=st.sampled_from(["503", "unanswered", "error_page", "challenge"]))
    def approve_on_a_bad_night(self, fault):
        self.table.board.fail(fault, on="write")
        self.attempt(self.table.approve)

    @rule()
    def restart(self):
        before = self.table.status
        self.table.reopen()
        assert self.table.status == before

    # What always holds

    @invariant()
    def nothing_vanishes_or_goes_out_twice(self):
        tally["steps"] += 1
        table, seen = self.table, self.table.seen
        with table.campaign.transaction() as tx:
            pages = [page.text for page in tx.store.pages()]
        posted = [post.body for url in table.board.urls() for post in table.board.posts(url)]
        work = [each.intent.model_dump_json() for each in seen.work if each.why]
        in_sight = "\n".join([*posted, *pages, *work, seen.draft.text if seen.draft else ""])
        assert {word for word in self.words if word not in in_sight} == set()
        lines = Counter(line for body in posted for line in body.split("\n"))
        assert [word for word in self.words if lines[word] > 1] == []

    @invariant()
    def a_reply_answers_one_ask_above_it(self):
        asked, counted = {}, {}
        for entry in journal(self.table.campaign):
            asked |= {
                ask.number: (entry.thread, entry.post)
                for ask in entry.position.open_asks
                if ask.number not in asked
            }
            for reply in entry.verdict.counted if entry.verdict else ():
                assert reply > (asking := asked[entry.verdict.ask])
                assert counted.setdefault(reply, asking) == asking or reply in self.overruled

    def go_on_to_the_audit(self):
        """Until nothing is left to post, and the game has asked something new."""
        table, waits = self.table, self.table.status["waits"]
        for _ in range(150):
            seen = table.seen
            is_at_rest = seen.phase == "waiting" and not seen.queued and table.status["waits"] > waits
            if is_at_rest or seen.phase in ("idle", "finished"):
                break
            self.play()
        else:
            raise AssertionError(f"there is no way on: {table.status} {seen.notice} {seen.trouble}")
        self.nothing_vanishes_or_goes_out_twice()
        report = table.audit()  # a deletion below an ask might hide a second try, and the audit says so
        assert report.verdict == "verified" or (self.has_gaps and report.verdict != "failed"), explained(
            report
        )

    def teardown(self):
        if self.table:
            with self.stack:
                self.go_on_to_the_audit()


@pytest.mark.timeout(0)
@pytest.mark.parametrize("scenario", OVERRIDES, ids=["dungeon", "satasupe", "free"])
def test_whatever_happens_nothing_is_lost_and_the_game_goes_on(scenario, request, monkeypatch):
    monkeypatch.setattr(outbox, "_READ_BACKS", (0,))
    runs = request.config.getoption("--steps") // STEPS_A_RUN // len(OVERRIDES)
    brief = settings(
        max_examples=runs,
        stateful_step_count=STEPS_A_RUN,
        phases=[Phase.generate],  # a step is too slow to shrink by
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(type("Evening", (Evening,), {"scenario": scenario}), settings=brief)
    print(dict(tally))
