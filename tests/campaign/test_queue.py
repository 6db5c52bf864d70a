"""The evening's prepared pages: each goes out once, in order and unchanged."""

import re
from itertools import pairwise

import pytest

from gm_assist.boards.limits import Limits
from gm_assist.campaign import poller
from gm_assist.campaign.campaign import StaleError
from gm_assist.campaign.config import Board
from gm_assist.campaign.doing import queue, writing
from gm_assist.campaign.sending import outbox
from gm_assist.campaign.sending.refusals import RefusedError
from gm_assist.messages import UserError
from tests.campaign.nights import assert_posted_once, load, lose_the_laptop, panel, play_on

FORK = "どちらへ行く？\n1. 港\n2. 山\n↓1"


@pytest.fixture
def stage(sit, hurry):
    """Its opening is out."""
    table = hurry(sit(scenario="free"))
    load(table, ["前口上"])
    table.until(lambda seen: seen.phase == "idle")
    return table


def run(table, interval=0, patient=True):
    table.do(outbox.approve, run=interval)
    outbox.deliver(table.campaign, patient)


def out(table):
    return [
        int(n) for t in table.threads() for post in t.posts for n in re.findall("第([0-9]+)場", post.body)
    ]


def test_one_approval_sends_one_page_and_a_run_keeps_its_pace(stage):
    load(stage, pages := [panel(n) for n in range(5)])
    stage.approve()
    assert out(stage) == [0]
    run(stage, 40)
    assert_posted_once(stage, pages)
    times = [post.time.timestamp() for post in stage.posts[-4:]]
    assert [round(b - a) for a, b in pairwise(times)] == [40] * 3
    assert (stage.seen.phase, stage.seen.run) == ("idle", None)


def test_a_run_is_paused_resumed_and_stopped(stage):
    def later(*acts):
        with stage.campaign.transaction() as tx:
            for act in acts:
                act(tx)
        stage.evening.time += 41
        poller.tick(stage.home)
        return out(stage)

    load(stage, [panel(n) for n in range(5)])
    run(stage, 40, patient=False)
    assert later() == [0, 1]
    assert later(lambda tx: queue.pause_run(tx, True)) == [0, 1]
    assert later(lambda tx: queue.pause_run(tx, False)) == [0, 1, 2]
    assert later(queue.stop_run) == later() == [0, 1, 2]


@pytest.mark.parametrize(("reply", "shown"), [("1", [0, 1, 2, 5]), ("山で", [0, 3, 4, 5])])
def test_a_run_stops_at_an_ask_and_the_chosen_options_pages_come_next(stage, reply, shown):
    kept = [f"[選択肢:{option}]\n{panel(n)}" for n, option in enumerate(["港", "港", "山", "2"], 1)]
    load(stage, [panel(0), FORK, *kept, panel(5)])
    run(stage)
    assert (out(stage), stage.seen.phase, stage.seen.run) == ([0], "waiting", None)
    stage.reply(reply)
    assert out(stage) == [0]
    while stage.seen.phase == "draft":
        run(stage)
    assert out(stage) == shown
    assert len(stage.campaign.store.pages(unused=True)) == 2
    assert stage.audit().verdict == "verified"


def test_a_reply_deleted_before_its_result_is_out_costs_no_options_pages(stage):
    load(stage, [FORK, f"[選択肢:港]\n{panel(1)}", f"[選択肢:山]\n{panel(2)}"])
    stage.approve()
    stage.board.delete(stage.url, stage.reply("2"))
    stage.reply("1")
    stage.until(lambda seen: seen.phase == "idle")
    assert out(stage) == [1]


@pytest.mark.parametrize(
    ("fault", "on"), [("503", "read"), ("challenge", "write"), ("reset", "write"), ("unanswered", "write")]
)
def test_a_run_stops_on_trouble_and_nothing_is_doubled(stage, fault, on):
    load(stage, pages := [panel(n) for n in range(5)])
    run(stage, 40, patient=False)
    stage.board.fail(fault, on=on)
    for _ in range(5):
        stage.evening.time += 41
        poller.tick(stage.home)
    assert stage.seen.run is None
    assert out(stage) == [0, 1][: 1 + (fault == "unanswered")]
    stage.until(lambda seen: seen.phase == "idle")
    assert_posted_once(stage, pages)


def test_a_run_stops_at_a_page_that_cannot_go_out_and_says_why(stage):
    load(stage, [panel(0), "\n".join(["　　|　 （●）（●）　|　／￣￣＼"] * 40), panel(2)])
    run(stage)
    assert (out(stage), stage.seen.run) == ([0], None)
    assert "over the board's limit" in stage.seen.draft.remarks[0].note["en"]


def test_the_gm_can_raise_a_limit_that_the_board_does_not_state_and_a_refusal_lowers_it(sit):
    table = sit(scenario="free", settings={"play.record": "none"}, limits=Limits(4096, 40))
    with table.campaign.transaction() as tx:
        tx.place.limits = Limits()
    picture, story = "\n".join([panel(0)] * 8), [f"語り{n}番" for n in range(50)]
    load(table, [picture, "\n".join(story)])
    table.until(lambda seen: seen.draft.page)
    assert "limits in the console's Settings" in table.seen.draft.remarks[0].note["en"]
    board = Board(post_interval=0, limits={"lines": 60, "body": 4096})
    table.reopen(table.home.config.model_copy(update={"board": board}))
    table.approve()
    assert table.posts[-1].body == picture
    with pytest.raises(RefusedError, match="too_long"):
        table.approve()
    table.approve()
    assert "\n".join(post.body for post in table.posts[-2:]).split("\n") == story


def test_a_run_gives_way_to_the_games_result(sit, hurry):
    table = hurry(sit())
    table.approve()
    load(table, pages := [panel(n) for n in range(4)])
    run(table, 40, patient=False)
    table.say("5", seconds=41)
    poller.tick(table.home)
    assert (out(table), table.seen.run, table.seen.draft.page) == ([0], None, None)
    play_on(table)
    assert_posted_once(table, pages)


@pytest.mark.parametrize("record", ["chain", "none"])
def test_pages_that_are_alike_all_go_out(sit, record):
    table = sit(scenario="free", settings={"play.record": record})
    pages = [panel(1), panel(1), panel(2), panel(1), "……", "……"]
    load(table, pages)
    run(table)
    assert_posted_once(table, pages)


def test_a_reader_who_guesses_the_next_page_does_not_take_its_place(stage):
    load(stage, [panel(0), "続く"])
    stage.approve()
    stage.reply("続く")
    stage.approve()
    assert [post.body for post in stage.posts[-2:]] == ["続く", "続く"]


def test_pages_are_moved_changed_inserted_and_dropped(stage):
    load(stage, [panel(n) for n in range(4)])
    with stage.campaign.transaction() as tx:
        first, second, _, last = (page.id for page in tx.store.pages())
        queue.move(tx, last, 0)
        queue.change(tx, second, panel(7), "")
        queue.drop(tx, first)
        queue.add(tx, [panel(8)], at=1)
    run(stage)
    assert out(stage) == [3, 8, 7, 2]


def test_the_queue_is_in_the_backup_and_an_earlier_page_is_not_taken_for_a_later(stage):
    load(stage, pages := [panel(0), panel(1), panel(2), panel(1), panel(3)])
    stage.approve()
    stage.approve()
    snapshot = stage.campaign.snapshot()
    stage.approve()
    lose_the_laptop(stage, snapshot)
    stage.poll()
    run(stage)
    assert_posted_once(stage, pages)


def test_a_restore_passes_the_pages_that_are_out_whatever_was_filled_in(stage):
    table_roll = "出てきたのは【1D3】\n1. 猫\n2. 犬\n3. 鳥"
    load(stage, [panel(0), "【1D100】", "つづく", table_roll, "つづく", panel(2)])
    snapshot = stage.campaign.snapshot()
    for _ in range(4):
        stage.approve()
    lose_the_laptop(stage, snapshot)
    stage.poll()
    count = len(stage.posts)
    run(stage)
    assert [post.body for post in stage.posts[count:]] == ["つづく", panel(2)]


def test_a_restore_passes_a_page_that_went_out_as_two_posts(stage):
    load(stage, [panel(0), "\n".join(f"語り{n}番" for n in range(40)), panel(1)])
    snapshot = stage.campaign.snapshot()
    stage.approve()
    stage.approve()
    lose_the_laptop(stage, snapshot)
    stage.poll()
    assert stage.draft == panel(1)


def test_a_restore_keeps_a_later_page_that_is_one_line_of_another_post(stage):
    load(stage, [panel(0), "……"])
    snapshot = stage.campaign.snapshot()
    writing.write(stage.campaign, "少し離席します\n……\n戻りました")
    stage.approve()
    lose_the_laptop(stage, snapshot)
    stage.poll()
    assert (stage.draft, stage.status["queued"]) == (panel(0), 1)


def test_the_queue_holds_2000_pages_and_no_more(stage):
    load(stage, [panel(n) for n in range(2000)])
    with pytest.raises(UserError, match=r"queue\.full"):
        load(stage, ["もう一枚"])
    stage.approve()
    lose_the_laptop(stage, stage.campaign.snapshot())
    stage.poll()
    stage.approve()
    assert (out(stage), stage.status["queued"]) == ([0, 1], 1997)


def follow_the_advice(table, refusal):
    """Each refusal's notice names the step, and nothing else is done."""
    advice = table.seen.notice["en"]
    if "enter its code" in advice:
        assert table.board.authenticate(re.search("'([0-9]+)'", advice)[1])
    elif "ask your readers for 支援" in advice:
        table.say("支援")
    elif "reword that" in advice:
        text = table.seen.draft.text
        writing.edit(table.campaign, text.replace("禁句", "別の語"), text, table.seen.draft.page)
    else:
        assert re.search("approve it|Ask a reader to start it", advice), refusal.message


def test_a_campaign_with_a_queue_finishes_with_every_habit_on(sit, hurry):
    table = hurry(
        sit(
            settings={"areas[0].length": "8"}, gm={"name": "🎲GM"}, cap=45, interval=15, consent=True,
            eddist=True, authentication=True, in_a_row=(5, 7), thread_quota=5, ten_character_trips=True,
            dice=False, masked_words=["殺"], refused_words=["禁句"],
        )
    )  # fmt: skip
    pages = [panel(n) for n in range(14)]
    load(table, [*pages[:6], "禁句を口にして、見張りを殺しかけた。", *pages[6:]])
    met, mishaps = set(), {3: table.board.break_cookies, 12: lambda: table.board.stop(table.url)}
    while (seen := table.seen).phase != "finished":
        mishaps.pop(min(mishaps), None)() if mishaps and len(out(table)) >= min(mishaps) else None
        try:
            if seen.phase == "draft":
                run(table, 40)
            elif seen.decision and seen.decision.suggestion == "look":
                table.board.create_thread(seen.decision.text, "代行です", who="b")
                table.poll()
            elif seen.phase == "sent" and "支援" in (seen.notice or {}).get("en", ""):
                table.reply("支援")
            else:
                table.step()
        except RefusedError as refusal:
            met.add(refusal.message.key.removeprefix("campaign."))
            follow_the_advice(table, refusal)
        except StaleError:
            continue
        assert next(table.steps) < 500, table.status
    assert met >= {"authenticate", "in_a_row", "word_in_text", "thread_quota"}
    assert_posted_once(table, [*pages[:6], "別の語を口にして、見張りを*しかけた。", *pages[6:]])
    table.finish()
