"""Playing by copy and paste, and the replies that must not count."""

import pytest

from gm_assist.audit import audit
from gm_assist.boards.client import Client
from gm_assist.campaign import poller
from gm_assist.campaign.creating import Plan, create
from gm_assist.campaign.doing import actions, writing
from gm_assist.campaign.reading.pasting import paste
from gm_assist.campaign.sending import outbox
from gm_assist.cli.rehearsal import as_text
from gm_assist.messages import UserError
from gm_assist.scenarios import read_scenario
from tests.campaign.nights import lose_the_laptop, play_on
from tests.harness import CAVE, explained


def copied(posts):
    return "\n".join(map(as_text, posts)).encode()


def as_on_animanch(posts):
    return "\n".join(f"{post.number}{post.name}{post.date}報告\n{post.body}\n" for post in posts).encode()


def begin(table, url, scenario=CAVE, offline=True, **settings):
    table.home.close()
    table.home.path("demo").unlink()
    plan = Plan(url, read_scenario(scenario), settings=settings, offline=offline, secret=b"paste")
    table.campaign = create(table.home, "demo", plan)
    return table


def post_by_hand(table):
    table.do(outbox.approve, manual=True)
    for part in table.seen.draft.parts:
        if part.subject:
            table.evening.time += 20
            table.board.create_thread(part.subject, part.body, part.name)
        else:
            table.say(part.body, who="gm", name=part.name)


def play_by_hand(table, bring, answer="37", rolls=3):
    """`bring` gets the thread to the campaign."""
    for _ in range(40):
        seen = table.seen
        if seen.phase == "finished" or (seen.phase == "waiting" and len(table.status["rolls"]) >= rolls):
            return
        if seen.phase == "decision":
            table.decide()
            continue
        if seen.phase == "draft":
            post_by_hand(table)
        else:
            table.say(seen.menu.suggestion if seen.menu else answer)
        bring()
    pytest.fail(f"stuck: {table.status}")


@pytest.fixture
def offline(sit, monkeypatch):
    """Waits for its first reply, and cannot fetch."""
    table = sit()
    begin(table, table.url)
    monkeypatch.setattr(Client, "fetch", lambda *_: pytest.fail("a campaign by paste has fetched"))
    post_by_hand(table)
    paste(table.campaign, copied(table.posts))
    assert table.seen.phase == "waiting"
    return table


@pytest.mark.parametrize("url", ["", "https://may.2chan.net/b/res/123.htm", "いつものスレ", None])
@pytest.mark.parametrize("last", [2, 1000])
def test_a_campaign_is_played_by_paste_under_any_url_or_none(sit, monkeypatch, url, last):
    table = sit()
    begin(table, table.url if url is None else url)
    monkeypatch.setattr(Client, "fetch", lambda *_: pytest.fail("a campaign by paste has fetched"))

    def bring():
        poller.tick(table.home)
        paste(table.campaign, copied(table.posts[-last:]))

    play_by_hand(table, bring)
    assert {roll["value"] for roll in table.status["rolls"]} == {37}
    assert table.audit().verdict == "verified"


@pytest.mark.parametrize("url", ["", None])
def test_a_campaign_by_paste_goes_on_in_a_new_thread(sit, url):
    table = sit()
    begin(table, table.url if url is None else url, **{"areas[0].length": "20"})
    play_by_hand(table, lambda: paste(table.campaign, copied(table.posts)), rolls=1)
    table.do(actions.move_thread)
    post_by_hand(table)
    if url is None:
        with pytest.raises(UserError, match="next_url_needed"):
            paste(table.campaign, copied(table.posts))
        table.do(actions.move_thread, table.url)
    paste(table.campaign, copied(table.posts))
    play_by_hand(table, lambda: paste(table.campaign, copied(table.posts)))
    assert len(table.status["threads"]) == 2
    assert table.audit().verdict == "verified", explained(table.audit())


@pytest.mark.parametrize(("start", "is_older"), [(0, True), (0, False), (1, True), (1, False), (2, True)])
def test_another_threads_posts_decide_nothing(offline, start, is_older):
    before = offline.status
    offline.evening.time += -3600 if is_older else 60
    other = offline.board.create_thread("別のスレ", "こちらは別の話", who="b")
    for body in ("支援", "99", "98"):
        offline.board.post(other, body)
    with pytest.raises(UserError, match="other_thread"):
        paste(offline.campaign, copied(offline.board.posts(other)[start:]))
    assert offline.status == before


def test_posts_that_share_none_with_the_known_thread_are_taken_with_a_caution(offline):
    """Their numbers and times follow on, so nothing in them tells whose thread they are."""
    url, other = offline.url, offline.board.create_thread("別のスレ", "こちらは別の話", who="b")
    for body in ("支援", "99", "98"):
        offline.board.post(other, body)
    paste(offline.campaign, copied(offline.board.posts(other)[2:]))
    assert "could not be checked" in offline.seen.notice["en"]
    offline.board.post(url, "ksk", who="c")
    paste(offline.campaign, copied(offline.board.posts(url)[1:]))
    assert (offline.seen.phase, offline.status["rolls"]) == ("waiting", [])


def test_a_paste_with_a_gap_is_refused_and_the_rest_is_taken(offline):
    first = offline.say("11")
    offline.say("22")
    for posts in (offline.posts[-1:], [*offline.posts[:2], offline.posts[-1]]):
        with pytest.raises(UserError, match="paste_gap") as refusal:
            paste(offline.campaign, copied(posts))
        assert refusal.value.message.values["number"] == first
    paste(offline.campaign, copied(offline.posts[first - 1 :]))
    assert offline.status["rolls"][0]["value"] == 11


@pytest.mark.parametrize("with_ours", [False, True])
def test_a_gap_is_refused_while_a_post_by_hand_is_awaited(offline, with_ours):
    offline.say("11")
    paste(offline.campaign, copied(offline.posts))
    post_by_hand(offline)
    offline.say("22")
    offline.say("33")
    ours, _, later = offline.posts[-3:]
    with pytest.raises(UserError, match="paste_gap"):
        paste(offline.campaign, copied([ours, later] if with_ours else [later]))
    paste(offline.campaign, copied(offline.posts[-3:]))
    assert [roll["value"] for roll in offline.status["rolls"]] == [11, 22]


def test_the_reply_alone_is_no_invitation_to_post_again(offline):
    offline.say("11")
    paste(offline.campaign, copied(offline.posts))
    post_by_hand(offline)
    offline.say("22")
    with pytest.raises(UserError, match="paste_gap") as refusal:
        paste(offline.campaign, copied(offline.posts[-1:]))
    assert offline.seen.phase == "sent"
    paste(offline.campaign, copied(offline.posts[refusal.value.message.values["number"] - 1 :]))
    assert [roll["value"] for roll in offline.status["rolls"]] == [11, 22]


def test_a_paste_after_a_deletion_without_trace_is_of_the_same_thread(offline):
    offline.say("ksk")
    offline.say("宣伝です", who="spam")
    offline.say("wktk")
    paste(offline.campaign, copied(offline.posts))
    offline.board.delete(offline.url, 3, invisible=True)
    offline.board.delete(offline.url, 3, invisible=True)
    number = offline.say("11")
    paste(offline.campaign, copied(offline.posts))
    assert [(roll["reply"], roll["value"]) for roll in offline.status["rolls"]] == [(number, 11)]


def test_a_restored_campaign_catches_up_by_paste(offline):
    snapshot = offline.campaign.snapshot()
    play_by_hand(offline, lambda: paste(offline.campaign, copied(offline.posts)))
    before = offline.status
    lose_the_laptop(offline, snapshot)
    paste(offline.campaign, copied(offline.posts))
    assert offline.status == before


@pytest.mark.parametrize("source", ["url", "page", "text"])
def test_animanch_is_played_on_its_dice_with_no_record(sit, source):
    table = sit("animanch")
    begin(table, table.url, offline=source != "url")
    assert "no IDs or trips" in table.seen.notice["en"]
    assert "#" not in table.seen.draft.parts[0].name
    bring = {
        "url": table.poll,
        "page": lambda: paste(table.campaign, table.board.raw(table.url)),
        "text": lambda: paste(table.campaign, as_on_animanch(table.posts)),
    }
    play_by_hand(table, bring[source], answer="dice1d100=")
    rolls = table.status["rolls"]
    assert rolls
    for roll in rolls:
        assert table.posts[roll["reply"] - 1].body == f"dice1d100={roll['value']} ({roll['value']})"
    assert audit(table.threads()).verdict != "failed"


def test_on_animanch_the_gms_own_dice_are_rolled_by_the_board_and_decide_nothing(sit):
    table = sit("animanch", scenario="free")
    writing.write(table.campaign, "天気 dice1d100=\n\n運試し　↓1 dice1d100=")
    post_by_hand(table)
    table.poll()
    assert (table.seen.phase, table.status["answers"]) == ("waiting", [])
    number = table.reply("dice1d100=")
    assert table.status["answers"][0]["posts"] == [number]


def test_a_reply_from_before_the_gm_arrived_does_not_count(table):
    url = table.board.create_thread("避難所", "立てたよ", who="b")
    table.board.post(url, "2", who="c")
    table.do(actions.move_thread, url)
    table.approve()
    assert (table.seen.phase, table.status["rolls"]) == ("waiting", [])
    table.reply("7")
    assert play_on(table).rolls[0].value == 7


@pytest.mark.parametrize(("ruling", "value"), [("skip", 22), ("11", 11)])
def test_a_reply_with_no_trip_from_the_askers_id_is_put_to_the_gm(table, ruling, value):
    table.say("11", who="gm")
    table.reply("22")
    assert (table.seen.decision.kind, table.seen.decision.suggestion) == ("ruling", "skip")
    table.decide(ruling)
    assert play_on(table).rolls[0].value == value


@pytest.mark.parametrize("lines", [1, 100])
def test_a_copied_signature_does_not_make_a_post_the_gms(table, lines):
    opening = table.posts[-1].body.split("\n")
    number = table.say("\n".join(["ｗｗｗ", *opening[-lines:]]), who="troll")
    table.poll()
    assert table.status["gm_posts"] == 1
    (reply,) = table.seen.asks[0].replies
    assert reply.number == number
    assert not reply.skipped or "gm" not in reply.skipped.key
    play_on(table)


@pytest.mark.parametrize(("opened", "warning"), [(True, "already opens"), (False, "already on this thread")])
def test_a_second_campaign_on_a_thread_is_warned_of(sit, opened, warning):
    table = sit()
    if opened:
        table.approve()
    table.campaign = create(table.home, "second", Plan(table.url, read_scenario(CAVE)))
    assert warning in table.seen.notice["en"]
