import time

import pytest

from gm_assist.campaign import poller
from gm_assist.campaign.config import Board
from gm_assist.campaign.sending import outbox
from tests.harness import table_at


def eventually(is_so):
    deadline = time.monotonic() + 60  # far short of the hour that the clock is set back
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setattr(poller, "TICK", 0.01)
    with table_at(tmp_path) as table:
        table.until(lambda seen: seen.phase == "waiting")
        table.home.config = table.home.config.model_copy(
            update={"board": Board(post_interval=0.2, poll_interval=0.1)}
        )
        yield table


@pytest.mark.parametrize("shift", [-3600, -86400 * 400, 86400])
def test_background_reading_and_posting_go_on_after_the_clock_is_set(table, monkeypatch, shift):
    real = time.time
    with poller.polling(table.home):
        last = table.seen.last_poll
        eventually(lambda: table.seen.last_poll != last)
        monkeypatch.setattr(time, "time", lambda: real() + shift)
        table.campaign.clock = time.time
        table.say("50")
        eventually(lambda: table.seen.phase == "draft")
        posts = len(table.posts)
        table.do(outbox.approve)
        eventually(lambda: len(table.posts) > posts and table.seen.phase != "sent")


def test_a_fault_in_one_campaign_stops_no_other(table, monkeypatch, caplog):
    table.home.restore("a-first", table.campaign.snapshot()).clock = lambda: 1 / 0
    table.say("50")
    with poller.polling(table.home):
        eventually(lambda: table.seen.phase == "draft")
    assert "ZeroDivisionError" in caplog.text
