"""Whatever a board refuses, the GM is told the cause, and the step that is offered works."""

import re
from dataclasses import replace

import pytest

from gm_assist.boards.errors import BoardError
from gm_assist.campaign.creating import Plan, create
from gm_assist.campaign.doing import actions, anchoring, writing
from gm_assist.campaign.sending import outbox
from gm_assist.campaign.sending.refusals import RefusedError
from gm_assist.i18n import translate
from gm_assist.messages import UserError
from gm_assist.practice import forum
from gm_assist.scenarios import read_scenario
from tests.campaign.nights import play_on
from tests.harness import CAVE

STORY = [f"語り{n}番" for n in range(60)]


def refused(table, cause, act=None):
    with pytest.raises(RefusedError, match=cause):
        (act or table.approve)()
    return table.seen.notice


def told(table):
    return [
        line for t in table.threads() for post in t.posts for line in post.body.split("\n") if line in STORY
    ]


def test_a_draft_left_half_out_by_the_flood_rule_goes_on_when_others_post(sit):
    table = sit(in_a_row=(3, 4))
    table.approve()
    table.reply("5")
    writing.write(table.campaign, "\n".join(STORY))
    assert "支援" in refused(table, "in_a_row")["ja"]
    count = len(table.posts)
    table.poll()
    assert (len(table.posts), table.seen.phase) == (count, "sent")
    while table.seen.phase == "sent":
        assert "支援" in table.seen.notice["ja"]
        table.say("支援")
        try:
            table.poll()
        except RefusedError:
            continue
    assert not table.seen.notice
    table.board.habits.in_a_row = None
    play_on(table)
    assert told(table) == STORY


def test_a_held_post_is_tried_again_after_a_while_since_other_threads_count_too(sit, hurry):
    table = hurry(sit(in_a_row=(1, 1)))
    refused(table, "in_a_row")
    url = table.url
    table.board.create_thread("雑談", "どうぞ", who="b")
    table.evening.time += 181
    table.poll()
    assert (len(table.board.posts(url)), table.seen.phase) == (2, "waiting")


def at_the_quota(sit, protocol):
    table = sit(protocol, cap=12, thread_quota=5)
    table.approve()
    table.reply(*["ksk"] * 5, "5")
    assert "立てすぎ" in refused(table, "thread_quota")["ja"]
    return table, table.seen.moving.title


@pytest.mark.parametrize("title", ["{}", "{}（代行）", "避難所"])
def test_a_reader_is_asked_to_start_the_next_thread_and_theirs_is_offered(sit, protocol, title):
    table, wanted = at_the_quota(sit, protocol)
    old = table.url
    table.approve()
    assert wanted in table.posts[-1].body
    assert table.seen.decision.kind == "next_thread"
    url = table.board.create_thread(title.format(wanted), "代行です", who="b")
    if title == "避難所":
        table.board.post(old, f"立てた {url[1:]}", who="b")
    table.poll()
    assert table.seen.decision.suggestion == url
    table.decide()
    table.board._forum.limits = replace(table.board._forum.limits, posts=1000)
    table.approve()
    assert table.status["threads"] == [old, url]
    assert table.status["rolls"][0]["value"] == 5
    table.board.habits.thread_quota = 0
    play_on(table)


def test_a_readers_thread_is_offered_before_the_request_is_out(sit):
    table, wanted = at_the_quota(sit, "dat")
    url = table.board.create_thread(wanted, "立てといた", who="b")
    table.poll()
    table.decide(url)
    table.approve()
    assert table.status["threads"][-1] == url


def test_the_gm_may_try_again_when_the_quota_is_over(sit):
    table, _ = at_the_quota(sit, "dat")
    table.approve()
    table.board.habits.thread_quota = 0
    table.decide("retry")
    play_on(table)


@pytest.mark.parametrize("ending", ["stop", "drop", "archive"])
def test_with_the_thread_gone_and_the_quota_spent_a_readers_thread_still_serves(sit, protocol, ending):
    table = sit(protocol, thread_quota=5)
    table.approve()
    getattr(table.board, ending)(table.url)
    table.poll()
    if not table.seen.moving:  # したらば shows no sign of a stop
        table.do(actions.move_thread)
    refused(table, "thread_quota")
    if table.seen.phase == "draft":
        refused(table, "closed")
    url = table.board.create_thread(table.seen.decision.text, "代行", who="b")
    table.poll()
    table.decide()
    table.approve()
    assert table.status["threads"][-1] == url
    table.board.archive(table.board.urls()[0])
    play_on(table)


@pytest.mark.parametrize("ending", ["stop", "drop"])
@pytest.mark.parametrize("answered", [False, True])
def test_a_thread_that_is_stopped_or_dropped_is_left_for_a_new_one(sit, protocol, ending, answered):
    table = sit(protocol)
    table.approve()
    old = table.url
    if answered:
        table.reply("5")
    getattr(table.board, ending)(old)
    table.poll()
    if (protocol, ending) == ("shitaraba", "stop"):  # only a post finds it out
        if not answered:
            table.do(anchoring.nudge)
        refused(table, "closed")
    assert table.seen.draft.parts[0].subject == "【安価】試しの洞穴 その2"
    table.approve()
    assert (len(table.status["threads"]), table.seen.phase, table.seen.trouble) == (2, "waiting", None)
    table.board.archive(old)
    play_on(table)


def test_a_cap_lowered_by_extend_is_seen_coming(sit):
    table = sit()
    url = table.board.create_thread("短いスレ", "!extend:on:vvv:14:512\nはじめます")
    table.campaign = create(table.home, "short", Plan(url, read_scenario(CAVE)))
    table.until(lambda seen: len(seen.places) == 2)
    assert table.url in table.board.posts(url)[-1].body
    play_on(table)


def test_a_thread_that_fills_at_an_unstated_cap_is_left(sit):
    table = sit(cap=9, settings={"play.anchors.roll": "↓1"})
    with table.campaign.transaction() as tx:
        tx.place.limits = replace(tx.place.limits, posts=1000)
    table.approve()
    while table.say("ksk"):
        pass
    table.poll()
    assert table.seen.draft.parts[0].subject
    play_on(table)


def test_eddist_takes_the_opening_after_its_code_and_its_waits(sit, hurry):
    table = hurry(sit(scenario="castle", eddist=True, interval=15, authentication=True))
    notice = refused(table, "authenticate")["ja"]
    assert "コピペ" not in notice
    assert table.board.authenticate(re.search("'([0-9]+)'", notice)[1])
    table.until(lambda seen: seen.turn == 2)
    writing.write(table.campaign, "\n".join(STORY))
    table.approve()
    assert told(table) == STORY
    assert table.audit().verdict == "verified"


@pytest.mark.parametrize("limit", [{"lines": 14}, {"body": 900}, {"line_width": 125}])
def test_a_limit_lower_than_stated_is_learnt_from_the_refusals(sit, limit):
    table, refusals = sit(scenario="castle"), 0
    table.board._forum.limits = replace(table.board._forum.limits, **limit)
    while table.seen.turn < 3:
        try:
            table.step()
        except RefusedError as refusal:
            assert refusal.message.key == "campaign.too_long_for_board"
            refusals += 1
    assert 1 <= refusals <= 4
    assert table.audit().verdict == "verified"


def test_a_broken_cookie_is_dropped_and_the_post_goes_once(sit):
    table = sit(consent=True)
    table.approve()
    table.decide("agree")
    table.reply("5")
    table.board.break_cookies()
    table.approve()
    assert "MonaTicket" in table.seen.notice["ja"]
    table.decide("agree")
    assert table.seen.phase == "waiting"
    play_on(table)


def random_runs(part):
    """A stretch of each piece of random text in a post."""
    return [run[3:8] for run in re.findall("[A-Za-z0-9+/_-]{12,}", part.body)]


def until_it_passes(table, most):
    for _ in range(most):
        try:
            return table.approve()
        except RefusedError as refusal:
            assert refusal.message.key == "campaign.word"
    pytest.fail(f"still refused: {table.seen.notice['en']}")


@pytest.mark.parametrize("turn", [0, 1])
def test_a_refused_word_in_our_random_text_is_spelled_another_way(sit, protocol, turn):
    table = sit(protocol)
    if turn:
        table.approve()
        table.reply("5")
    table.board.habits.refused_words = random_runs(table.seen.draft.parts[-1])
    assert "NGワード" in refused(table, "word")["ja"]
    table.approve()
    play_on(table)
    assert re.search("#[0-9A-Za-z]{20}", table.posts[-1].body)


@pytest.mark.parametrize("turn", [0, 1])
def test_a_refused_word_in_the_key_of_the_name_field_costs_one_key(sit, turn):
    table = sit()
    if turn:
        table.approve()
        table.reply("5")
    table.board.habits.refused_words = [table.seen.draft.parts[0].name[8:13]]
    until_it_passes(table, 3)
    play_on(table)


def test_a_refused_word_in_the_gms_text_is_blamed_on_it_however_often_it_is_tried(sit):
    table = sit(refused_words=["禁句"])
    table.approve()
    table.reply("5")
    writing.write(table.campaign, "禁句を言う")
    notices = [refused(table, "word")["en"] for _ in range(5)]
    assert "your text" in notices[-1]
    text = table.seen.draft.text
    writing.edit(table.campaign, text.replace("禁句", "別の語"), text)
    play_on(table)


def test_a_refused_word_in_a_story_post_leaves_the_record_as_it_was(sit):
    table = sit(refused_words=["禁句"])
    table.approve()
    writing.write(table.campaign, "禁句を言う")
    assert "your text" in refused(table, "word")["en"]
    table.do(writing.discard)
    table.reply("5")
    assert re.search("#[0-9A-Za-z]{20}", table.draft)


@pytest.mark.parametrize("turn", [0, 1])
@pytest.mark.parametrize("place", ["body", "name"])
def test_a_masked_word_in_our_random_text_is_repaired(sit, protocol, turn, place):
    table = sit(protocol)
    if turn:
        table.approve()
        table.reply("5")
    part = table.seen.draft.parts[-1]
    table.board.habits.masked_words = random_runs(part)[:1] if place == "body" else [part.name[5:9]]
    table.approve()
    assert "A post that replaces it is drafted" in table.seen.notice["en"]
    report = play_on(table)
    assert not turn or report.rolls[0].value == 5


def test_a_masked_word_in_the_story_is_let_be(sit, protocol):
    table = sit(protocol, masked_words=["殺"])
    table.approve()
    for reply in ([], ["5"]):
        writing.write(table.campaign, "見張りを殺さずに通り抜けたい。")
        if reply:
            table.reply(*reply)
        table.approve()
        assert table.seen.phase == "waiting"
    play_on(table)
    assert sum("見張りを*さず" in post.body for post in table.posts) == 2


@pytest.mark.parametrize("name", ["🎲GM", "G🎲M", "🎲"])
def test_an_emoji_in_the_name_spoils_no_trip(sit, protocol, name):
    table = sit(protocol, gm={"name": name})
    table.approve()
    writing.write(table.campaign, "雑談です")
    table.approve()
    assert not table.seen.notice
    play_on(table)


def test_a_board_with_short_trips_and_no_preflight_still_gives_a_game_that_verifies(sit):
    table = sit(ten_character_trips=True, gm={"trip_key": "a key of more than twelve bytes"})
    table.approve()
    assert "10-character" in table.seen.notice["en"]
    play_on(table)
    writing.write(table.campaign, "雑談です")
    table.approve()
    with table.campaign.transaction() as tx:
        assert tx.published.gm_trip == table.posts[-1].trip


def test_an_opening_pasted_without_its_key_is_replaced(sit, protocol):
    table = sit(protocol)
    table.do(outbox.approve, manual=True)
    table.say(table.draft, who="gm", name="GM")
    table.reply("99")
    assert "A post that replaces it is drafted" in table.seen.notice["en"]
    assert play_on(table).rolls[0].value != 99


def test_a_board_whose_trips_cannot_be_predicted_costs_one_repair_in_all(sit, monkeypatch):
    table, stored = sit(), forum.stored_name
    monkeypatch.setattr(forum, "stored_name", lambda name, *more: stored(name.replace("#", "#x"), *more))
    table.until(lambda seen: seen.turn == 3)
    assert sum("正しく書き込めなかった" in post.body for post in table.posts) == 1


def test_the_games_anchor_cannot_be_set_to_what_the_board_lacks(sit):
    table = sit("shitaraba")
    for anchor, lacking in (("↓1 板のダイス", "no_dice"), ("↓1のコンマ", "no_comma")):
        with pytest.raises(UserError, match=lacking):
            table.do(anchoring.set_anchor, anchor)


@pytest.mark.parametrize("dice", [False, True])
def test_the_gms_ask_for_the_boards_dice_needs_a_board_that_has_them(sit, dice):
    table = sit(scenario="free", dice=dice)
    ask = "運試し\n↓1 !1d100"
    if dice:
        writing.write(table.campaign, ask)
        table.approve()
        table.reply("!1d100")
        assert len(table.status["answers"]) == 1
    else:
        with pytest.raises(UserError) as refusal:
            writing.write(table.campaign, ask)
        assert "pre-flight" in translate(refusal.value.message, "en")


def test_a_dat_cut_at_a_lines_end_is_no_deletion(table):
    table.reply("ksk", "5")
    before = table.status
    table.board.fail("cut_at_line")
    with pytest.raises(BoardError, match="cut_off"):
        table.do(outbox.approve)
    table.poll()
    assert (table.status, table.seen.notice, table.seen.trouble) == (before, None, None)
