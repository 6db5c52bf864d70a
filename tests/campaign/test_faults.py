"""A bad night: each fault ends in recovery or a clear message, with nothing lost or doubled."""

import sqlite3
from collections import Counter

import pytest

from gm_assist.boards.client import Client
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Sent
from gm_assist.campaign import poller
from gm_assist.campaign.doing import actions, writing
from gm_assist.campaign.home import Home
from gm_assist.campaign.sending import outbox
from gm_assist.campaign.sending.refusals import RefusedError
from gm_assist.messages import UserError
from tests.harness import config


@pytest.fixture
def drafted(sit, protocol):
    table = sit(protocol)
    table.campaign.clock = table.evening
    table.approve()
    table.reply("5")
    return table


def impatient(table):
    table.home.close()
    table.home._client = Client(deadline=0.5)
    table.campaign = table.home.open("demo")
    table.campaign.clock = table.evening


def finish_with_no_post_doubled(table):
    table.reopen()
    table.finish()
    assert max(Counter(post.body for post in table.posts if post.trip).values()) == 1


@pytest.mark.parametrize(
    "fault", ["timeout", "reset", "503", "429", "error_page", "trickle", "cut", "redirect_loop"]
)
def test_a_failed_read_changes_nothing_and_backs_off(sit, protocol, fault):
    table = sit(protocol)
    table.approve()
    impatient(table)
    before = table.status
    table.say("5")
    table.board.fail(fault)
    with pytest.raises(BoardError):
        table.poll()
    assert table.status == before
    assert table.seen.trouble["ja"]
    table.reopen()
    table.poll()
    assert (table.seen.trouble, table.status["rolls"][0]["value"]) == (None, 5)


@pytest.mark.parametrize("fault", ["stale", "ignore_range"])
def test_an_old_or_whole_copy_of_the_thread_counts_nothing_twice(drafted, fault):
    drafted.approve()
    before = drafted.status
    drafted.board.fail(fault)
    try:
        drafted.poll()
    except BoardError as error:
        assert error.transient
    assert drafted.status == before
    finish_with_no_post_doubled(drafted)


@pytest.mark.parametrize("fault", ["unanswered", "cut", "trickle"])
def test_a_post_that_was_taken_but_not_answered_is_found(drafted, fault):
    drafted.do(outbox.approve)
    impatient(drafted)
    drafted.board.fail(fault, on="write")
    outbox.deliver(drafted.campaign)
    drafted.reopen()
    drafted.poll()
    assert drafted.seen.phase == "waiting"
    finish_with_no_post_doubled(drafted)


@pytest.mark.parametrize("fault", ["reset", "502", "error_page"])
def test_a_lost_post_is_put_to_the_gm_and_never_sent_again_unasked(drafted, fault):
    count = len(drafted.posts)
    drafted.board.fail(fault, on="write")
    drafted.approve()
    assert drafted.status["decision"]["suggestion"] == "look"
    drafted.evening.time += 31
    drafted.decide()
    drafted.poll()
    assert len(drafted.posts) == count
    assert drafted.status["decision"]["suggestion"] == "resend"
    drafted.decide()
    finish_with_no_post_doubled(drafted)


def test_a_post_that_turns_up_late_is_not_sent_again(drafted):
    drafted.board.fail("reset", on="write")
    drafted.approve()
    (part,) = drafted.seen.draft.parts
    drafted.say(part.body, who="gm", name=part.name)
    drafted.decide("resend")
    finish_with_no_post_doubled(drafted)


def test_a_stated_wait_is_honoured(drafted):
    count = len(drafted.posts)
    drafted.board.fail("429", on="write")
    drafted.do(outbox.approve)
    for seconds, posts in ((0, count), (1, count), (1.5, count + 1)):
        drafted.evening.time += seconds
        outbox.deliver(drafted.campaign, patient=False)
        assert len(drafted.posts) == posts


def test_a_challenge_keeps_the_draft_for_copy_and_paste(drafted):
    before = drafted.status
    drafted.board.fail("challenge", on="write")
    with pytest.raises(RefusedError, match="needs_a_person"):
        drafted.approve()
    assert drafted.status == before
    drafted.do(outbox.approve, manual=True)
    outbox.deliver(drafted.campaign)
    assert drafted.seen.phase == "sent"
    drafted.say(before["draft"]["body"], who="gm", name=before["draft"]["name"])
    drafted.poll()
    assert drafted.seen.phase == "waiting"
    finish_with_no_post_doubled(drafted)


def test_a_refused_later_part_is_drafted_again_without_the_earlier(table, monkeypatch):
    table.reply("5")
    writing.write(table.campaign, "\n".join(f"語り{n}番" for n in range(30)) + "\n禁句")
    client, send = table.home.client(), table.home.client().send
    monkeypatch.setattr(
        client, "send", lambda *a: Sent("refused", "NGワード") if "禁句" in a[1].body else send(*a)
    )
    with pytest.raises(RefusedError):
        table.approve()
    assert "NGワード" in table.seen.notice["ja"]
    text = table.seen.draft.text
    writing.edit(table.campaign, text.replace("禁句", "言い換え"), text)
    table.finish()
    lines = Counter(line for post in table.posts for line in post.body.split("\n"))
    assert [lines[f"語り{n}番"] for n in range(30)] == [1] * 30


def test_a_key_typed_without_its_hash_sign_is_replaced_before_anyone_can_use_it(drafted):
    drafted.do(outbox.approve, manual=True)
    (part,) = drafted.seen.draft.parts
    drafted.say(part.body, who="gm", name=part.name.replace("#", " "))
    drafted.reply("50")
    assert "not the one predicted" in drafted.seen.notice["en"]
    assert drafted.status["draft"]["name"] != part.name
    assert len(drafted.status["rolls"]) == 1
    assert part.name.partition("#")[2] not in [roll.key for roll in drafted.finish().rolls]


def test_a_key_that_leaks_before_its_ask_is_replaced(drafted):
    name = drafted.status["draft"]["name"]
    drafted.reply(f"誤爆 {name}")
    assert drafted.status["draft"]["name"] != name
    drafted.finish()


def test_an_earlier_wording_of_the_draft_pasted_by_hand_is_followed(drafted):
    draft = drafted.status["draft"]
    drafted.do(actions.pause)
    drafted.say(draft["body"], who="gm", name=draft["name"])
    with pytest.raises(UserError, match="stale"):
        drafted.approve()
    assert (drafted.seen.phase, drafted.seen.paused) == ("waiting", False)
    finish_with_no_post_doubled(drafted)


def test_a_full_disk_loses_nothing(table):
    before, database = table.status, table.campaign.store.db
    database.execute(f"PRAGMA max_page_count={database.execute('PRAGMA page_count').fetchone()[0]}")
    for _ in range(30):
        table.say("長い雑談" * 25)
    table.say("5")
    with pytest.raises(UserError, match=r"campaign\.storage") as refusal:
        table.poll()
    assert isinstance(refusal.value.__cause__, sqlite3.OperationalError)
    table.reopen()
    assert table.status == before
    table.poll()
    assert table.status["rolls"][0]["value"] == 5
    finish_with_no_post_doubled(table)


@pytest.fixture
def fetches(table, monkeypatch):
    """How many times a tick fetches, after the clock has moved by so many seconds."""
    table.campaign.clock, client, calls = table.evening, table.home.client(), []
    table.poll()
    monkeypatch.setattr(client, "fetch", lambda *a, fetch=client.fetch: calls.append(a) or fetch(*a))

    def after(seconds):
        calls.clear()
        table.evening.time += seconds
        poller.tick(table.home)
        return len(calls)

    return after


def test_polls_are_quick_while_an_anchor_is_open_and_slow_otherwise(table, fetches):
    assert [fetches(seconds) for seconds in (4, 1, 4, 1)] == [0, 1, 0, 1]
    table.do(actions.pause)
    table.approve()
    assert [fetches(seconds) for seconds in (5, 54, 1)] == [0, 0, 1]


def test_polls_back_off_on_errors(table, fetches):
    table.board.fail("503", times=3)
    assert [fetches(seconds) for seconds in (5, 9, 1, 19, 1, 39, 1, 5)] == [1, 0, 1, 0, 1, 0, 1, 1]


@pytest.mark.parametrize("jump", [8 * 3600, -8 * 3600])
def test_sleep_or_a_clock_jump_costs_one_poll(fetches, jump):
    assert [fetches(seconds) for seconds in (jump, 1, 4)] == [1, 0, 1]


def test_midnights_new_ids_change_nothing(drafted):
    drafted.approve()
    drafted.say("6", seconds=4 * 3600)
    drafted.finish()
    assert len({post.id for post in drafted.posts if post.trip}) == 2


def test_a_second_copy_may_not_poll(tmp_path):
    with poller.polling(Home(tmp_path, config())), pytest.raises(UserError, match="already_serving"):
        poller.polling(Home(tmp_path, config())).__enter__()


def test_two_copies_send_one_approval_once(drafted):
    from concurrent.futures import ThreadPoolExecutor

    drafted.do(outbox.approve)
    with Home(drafted.home.root, config()) as other, ThreadPoolExecutor() as pool:
        list(pool.map(outbox.deliver, [drafted.campaign, other.open("demo")] * 2))
    finish_with_no_post_doubled(drafted)
