"""Full threads, and moderators."""

from random import Random

import pytest

from gm_assist.audit import audit
from gm_assist.boards.client import Client
from gm_assist.boards.errors import BoardError
from gm_assist.boards.limits import Limits
from gm_assist.campaign.creating import Plan, create
from gm_assist.campaign.doing import actions
from gm_assist.campaign.drafting.next_thread import next_title
from gm_assist.campaign.sending import outbox
from gm_assist.campaign.storing.models import Place
from gm_assist.messages import UserError
from gm_assist.scenarios import read_scenario
from tests.harness import CAVE, codes


def test_a_campaign_crosses_threads_past_a_consent_page_and_a_rate_limit(sit, protocol, monkeypatch):
    table = sit(
        protocol, scenario="castle", settings={"play.pace": "classic"}, cap=40, interval=10, consent=True
    )
    table.campaign.clock = table.evening
    monkeypatch.setattr(
        outbox.time, "sleep", lambda pause: setattr(table.evening, "time", table.evening.time + pause)
    )
    table.approve()
    assert table.status["decision"]["kind"] == "consent"
    assert len(table.posts) == 1
    table.decide("agree")
    table.until(lambda seen: seen.phase == "finished" or (seen.decision and seen.decision.kind == "consent"))
    table.finish()
    threads, urls = table.threads(), table.board.urls()
    assert len(threads) >= 3
    assert urls[0] in threads[1].posts[0].body
    assert urls[1] in threads[0].posts[-1].body
    assert audit(threads[::-1]).verdict == "verified"
    for missing in range(len(threads)):
        assert audit(threads[:missing] + threads[missing + 1 :]).verdict == "unverifiable"


def test_an_open_roll_is_carried_into_the_next_thread_with_its_key(sit, protocol):
    table = sit(protocol, cap=20, settings={"play.anchors.roll": "↓2"})
    table.approve()
    table.say("11")
    while table.say("ksk"):
        pass
    table.poll()
    assert table.seen.draft.parts[0].subject == "【安価】試しの洞穴 その2"
    table.approve()
    number = table.reply("22")
    assert [(roll["number"], roll["reply"], roll["value"]) for roll in table.status["rolls"]] == [
        (1, number, 22)
    ]
    table.finish()


def test_going_on_in_a_thread_that_a_reader_made(table):
    old = table.url
    table.board.create_thread("避難所", "立てたよ", who="b")
    table.do(actions.move_thread, table.url)
    table.approve()
    table.board.post(old, "99")
    table.reply("7")
    assert table.status["rolls"][0]["value"] == 7
    table.finish()


@pytest.mark.parametrize("rival_first", [True, False])
def test_an_unreadable_thread_of_the_same_title_does_not_hide_the_next_one(sit, monkeypatch, rival_first):
    table = sit(cap=12)
    table.approve()
    table.reply(*["ksk"] * 5, "5")
    outbox.approve(table.campaign, table.seen.serial, manual=True)
    part, fetch = table.seen.draft.parts[0], Client.fetch
    for ours in (not rival_first, rival_first):
        if ours:
            table.board.create_thread(part.subject, part.body, part.name)
            continue
        rival = table.board.create_thread(part.subject, "重複", who="b")

    def fetch_but_the_rival(client, address, *cursor):
        if address.url == rival:
            raise BoardError("boards.error_page", transient=True, url=rival)
        return fetch(client, address, *cursor)

    monkeypatch.setattr(Client, "fetch", fetch_but_the_rival)
    table.poll()
    assert not table.seen.moving
    assert not table.seen.trouble


def test_an_archived_thread_is_left_for_a_new_one(sit, protocol):
    table = sit(protocol)
    table.approve()
    table.say("7")
    table.board.archive(table.url)
    table.poll()
    assert table.seen.moving
    assert table.status["rolls"][0]["value"] == 7
    table.finish()


def test_the_gm_may_stay_in_a_thread_that_only_seems_full(sit):
    table = sit(cap=12)
    table.approve()
    table.reply(*["ksk"] * 5, "5")
    assert table.seen.moving
    table.do(actions.stay)
    assert table.seen.draft.parts[0].subject is None


@pytest.mark.parametrize(
    ("title", "following"),
    [
        ("城を登る", "城を登る その2"),
        ("城を登る その９", "城を登る その10"),
        ("城 Part.3", "城 Part.4"),
        ("【安価】城【第2スレ目】", "【安価】城【第3スレ目】"),
        ("西暦2199", "西暦2199 その2"),
    ],
)
def test_the_next_title(title, following):
    assert next_title(Place(url="", title=title, limits=Limits()), "dat") == following


@pytest.mark.parametrize("invisible", [False, True])
def test_a_reply_deleted_before_its_result_is_out_does_not_count(sit, protocol, invisible):
    table = sit(protocol)
    table.approve()
    first = table.reply("11", "22") - 1
    table.board.delete(table.url, first, invisible)
    with pytest.raises(UserError, match="stale"):
        table.approve()
    assert table.status["rolls"][0]["value"] == 22
    assert str(first) in table.seen.notice["en"]
    table.finish("verified" if invisible and protocol == "dat" else "unverifiable")


def test_a_published_result_stands_when_its_reply_is_deleted(table):
    number = table.reply("11")
    table.approve()
    table.board.delete(table.url, number)
    table.poll()
    assert table.status["rolls"][0]["value"] == 11
    assert codes(table.finish("unverifiable"), "warning") == ["reply_missing"]


def test_a_deleted_ask_is_put_again(table):
    table.until(lambda seen: seen.phase == "waiting" and table.status["waits"] == 2)
    subject = table.seen.subject
    table.board.delete(table.url, table.posts[-1].number)
    table.reply("11")
    assert table.status["decision"]["kind"] == "ask_deleted"
    table.decide()
    assert f"【{subject}】" in table.draft
    table.finish("unverifiable")


@pytest.mark.parametrize("afresh", [False, True])
def test_after_the_opening_is_deleted_the_gm_plays_on_or_opens_again(table, afresh):
    table.board.delete(table.url, table.posts[-1].number)
    table.reply("11")
    assert "The opening post has been deleted" in table.seen.notice["en"]
    if afresh:
        table.campaign = create(table.home, "again", Plan(table.url, read_scenario(CAVE)))
        table.finish()
    else:
        table.until(lambda seen: seen.phase == "finished")
        assert table.audit().verdict == "unverifiable"


@pytest.mark.parametrize("seed", range(2))
def test_every_roll_is_taken_from_the_right_reply_under_a_busy_moderator(sit, protocol, seed):
    table, random, due = sit(protocol, seed=seed, settings={"areas[0].length": "12"}), Random(seed), []
    while (seen := table.seen).phase != "finished":
        if seen.phase != "waiting" or seen.menu:
            table.step()
            continue
        earlier = [post.number for post in table.posts[1:] if not post.trip and not post.deleted]
        table.reply("ksk")
        spam, answer = random.sample(range(1, 101), 2)
        table.board.delete(table.url, table.say(str(spam), who="spammer"), invisible=random.random() < 0.5)
        if earlier:
            table.board.delete(table.url, random.choice(earlier), invisible=True)
        table.reply(str(answer))
        due.append(answer)
    report = table.finish("unverifiable")
    assert [roll.value for roll in report.rolls] == due
