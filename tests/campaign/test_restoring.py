"""A restored campaign follows its own threads, and nobody else's."""

import re

import pytest

from gm_assist.boards.client import Client
from gm_assist.boards.errors import BoardError
from gm_assist.campaign.doing import actions, writing
from gm_assist.campaign.exports import export
from gm_assist.messages import UserError
from tests.campaign.nights import lose_the_laptop, play_on


def wait_for(table, rolls):
    table.until(lambda seen: seen.phase == "waiting" and len(table.status["rolls"]) >= rolls)


@pytest.fixture
def moved(sit, protocol):
    """Backed up in the first thread, and played on into the second."""
    table = sit(protocol, settings={"areas[0].length": "20"})
    table.approve()
    table.backup = table.campaign.snapshot()
    table.reply("5")
    table.do(actions.move_thread)
    wait_for(table, 3)
    table.before, table.real = table.status, table.url
    return table


def copy_the_thread(table, with_trip=True, seconds=30):
    """Its first key is public by now, so a troll can have the trip too."""
    first = table.board.posts(table.real)[0]
    key = table.audit().rolls[1].key
    table.evening.time += seconds
    return table.board.create_thread(
        "【安価】試しの洞穴 その2", first.body, f"GM#{key}" * with_trip, who="troll"
    )


def play_on_in_the_real_thread(table, troll):
    assert table.status == table.before
    del table.board._forum.threads[troll.split("/")[-2]]
    play_on(table)


@pytest.mark.parametrize("with_trip", [False, True])
@pytest.mark.parametrize("seconds", [0, 30])
def test_a_trolls_copy_of_the_next_thread_is_not_followed(moved, with_trip, seconds):
    troll = copy_the_thread(moved, with_trip, seconds)
    lose_the_laptop(moved, moved.backup)
    moved.poll()
    play_on_in_the_real_thread(moved, troll)


def test_nor_is_one_that_the_troll_started_earlier(sit, protocol):
    table = sit(protocol, settings={"areas[0].length": "20"})
    table.approve()
    snapshot, old = table.campaign.snapshot(), table.url
    table.reply("5")
    troll = table.board.create_thread("【安価】試しの洞穴 その2", "予約", who="troll")
    table.do(actions.move_thread)
    wait_for(table, 3)
    table.before = table.status
    table.evening.time += 30
    table.board.post(troll, table.posts[0].body, f"GM#{table.audit().rolls[1].key}", who="troll")
    table.board.post(old, f"次スレはこちらです\n{troll}", name="GM", who="troll")
    lose_the_laptop(table, snapshot)
    table.poll()
    play_on_in_the_real_thread(table, troll)


@pytest.mark.parametrize("signpost", [False, True])
def test_with_the_real_thread_delisted_a_copy_is_still_not_taken_for_it(moved, signpost):
    troll, old = copy_the_thread(moved), moved.board.urls()[0]
    moved.board.archive(moved.real)
    if not signpost:
        moved.board.delete(old, moved.board.posts(old)[-1].number)
    lose_the_laptop(moved, moved.backup)
    moved.poll()
    if not signpost:
        assert moved.seen.decision.kind == "next_thread"
        assert moved.seen.decision.suggestion != troll
        with pytest.raises(UserError, match="unread"):
            moved.approve()
        moved.decide(moved.real)
        moved.poll()
    assert moved.status["threads"] == moved.before["threads"]
    assert moved.status["rolls"] == moved.before["rolls"]


def test_with_the_real_thread_dropped_the_gm_is_asked(moved):
    troll = copy_the_thread(moved)
    moved.board.drop(moved.real)
    lose_the_laptop(moved, moved.backup)
    moved.poll()
    assert moved.status["threads"] == moved.before["threads"][:1]
    assert moved.seen.decision.suggestion != troll
    moved.board.archive(moved.real)
    moved.decide()
    assert moved.status["rolls"] == moved.before["rolls"]


def test_a_candidate_that_cannot_be_read_is_waited_for(moved, monkeypatch):
    troll, fetch = copy_the_thread(moved), Client.fetch

    def fetch_but_the_real(client, address, *cursor):
        if address.url == moved.real:
            raise BoardError("boards.error_page", transient=True, url=moved.real)
        return fetch(client, address, *cursor)

    lose_the_laptop(moved, moved.backup)
    with monkeypatch.context() as patch:
        patch.setattr(Client, "fetch", fetch_but_the_real)
        moved.poll()
        assert moved.seen.decision.suggestion != troll
    moved.poll()
    play_on_in_the_real_thread(moved, troll)


def test_a_readers_thread_that_the_gm_went_on_in_is_followed(sit, protocol):
    table = sit(protocol, settings={"areas[0].length": "20"})
    table.approve()
    snapshot = table.campaign.snapshot()
    table.reply("5")
    table.do(actions.move_thread, table.board.create_thread("避難所", "立てたよ", who="b"))
    wait_for(table, 2)
    before = table.status
    lose_the_laptop(table, snapshot)
    table.poll()
    assert table.status == before


def test_a_first_thread_that_awaits_its_archive_is_waited_for_only_if_it_is_needed(sit, protocol):
    table = sit(protocol, settings={"areas[0].length": "20"})
    table.approve()
    early = table.campaign.snapshot()
    wait_for(table, 2)
    table.reply("5")
    late, first = table.campaign.snapshot(), table.url
    table.do(actions.move_thread)
    wait_for(table, 4)
    before = table.status
    table.board.drop(first)
    lose_the_laptop(table, late)
    table.poll()
    assert table.status == before
    lose_the_laptop(table, early)
    with pytest.raises(BoardError, match=r"dropped|archive_closed"):
        table.poll()
    table.board.archive(first)
    table.poll()
    assert table.status == before


def test_a_move_on_another_day_that_left_no_link_is_put_to_the_gm(sit):
    table = sit(gm={"trip_key": ""})
    table.approve()
    snapshot = table.campaign.snapshot()
    table.board.stop(table.url)
    table.evening.time += 86400
    table.poll()
    table.approve()
    before = table.status
    lose_the_laptop(table, snapshot)
    table.poll()
    assert "copy" in table.seen.notice["en"]
    table.decide(table.url)
    table.poll()
    assert table.status == before


def test_a_campaign_with_no_record_says_that_it_cannot_catch_up(sit):
    table = sit(settings={"play.record": "none", "areas[0].length": "20"})
    table.approve()
    snapshot = table.campaign.snapshot()
    table.reply("5")
    table.do(actions.override, "進行度", "9", "おまけ")
    wait_for(table, 2)
    lose_the_laptop(table, snapshot)
    table.poll()
    assert "cannot catch up" in table.seen.notice["en"]
    assert "post 4 on" in table.seen.notice["en"]


def test_with_nothing_posted_since_it_has_nothing_to_say(sit):
    table = sit(settings={"play.record": "none"})
    table.approve()
    table.reply("ksk")
    lose_the_laptop(table, table.campaign.snapshot())
    table.poll()
    assert not table.seen.notice


@pytest.mark.parametrize("record", ["chain", "none"])
def test_pages_that_went_out_after_the_backup_are_not_sent_again(sit, record):
    table = sit(scenario="free", settings={"play.record": record})
    pages = [f"第{n}話　むかしむかし" for n in range(9)]
    writing.write(table.campaign, "\n[SPLIT]\n".join(pages))
    snapshot = table.campaign.snapshot()
    for _ in range(3):
        table.approve()
    table.do(actions.move_thread)
    for _ in range(3):
        table.approve()
    lose_the_laptop(table, snapshot)
    table.poll()
    table.until(lambda seen: seen.phase == "idle")
    lines = [line for thread in table.threads() for post in thread.posts for line in post.body.split("\n")]
    assert [line for line in lines if line in pages] == pages
    assert len(table.board.urls()) == 2
    assert re.findall("第.話　むかしむかし", export(table.campaign, "html").decode())[-9:] == pages
