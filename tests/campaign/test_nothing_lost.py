"""What the GM did is kept or shown, and stays with its own question, whatever else happens meanwhile."""

import pytest

from gm_assist.campaign.doing import actions, anchoring, one_offs, writing
from gm_assist.campaign.exports import export
from gm_assist.campaign.reading.fetching import read_thread
from gm_assist.messages import UserError
from tests.harness import codes

DRAFTED = {
    "override": lambda table: table.do(actions.override, "ハルの正気度", "3", "だいじな用"),
    "modifier": lambda table: table.do(actions.override, "判定:松明", "+10", "だいじな用"),
    "one-off": lambda table: table.do(one_offs.one_off, "判定", "だいじな用", "50"),
    "story": lambda table: writing.write(table.campaign, "だいじな用"),
}


def delete(table, number):
    table.board.delete(table.url, number)
    read_thread(table.campaign, recheck=True)


UPSETS = {
    "another event": lambda table, _: table.do(actions.override, "次のイベント", "9", "", before_result=True),
    "a ruling": lambda table, counted: table.do(anchoring.rule, counted, None),
    "a deletion": delete,
}


@pytest.mark.parametrize("upset", UPSETS)
@pytest.mark.parametrize("drafted", DRAFTED)
def test_what_is_drafted_outlasts_a_change_of_the_result(table, drafted, upset):
    counted = table.reply_for(30)
    DRAFTED[drafted](table)
    UPSETS[upset](table, counted)
    if not table.status["rolls"]:
        assert "だいじな用" in str([work.intent for work in table.seen.work if work.why] or table.seen.draft)
        table.reply_for(31)
    assert "だいじな用" in table.draft
    table.approve()
    assert any("だいじな用" in post.body for post in table.posts)


def test_undo_leaves_the_story(table):
    table.reply("5")
    DRAFTED["story"](table)
    table.do(actions.override, "進行度", "1", "")
    table.do(actions.undo)
    assert "だいじな用" in table.draft


def test_a_valid_reply_that_beats_a_new_anchor_counts(table):
    table.do(anchoring.set_anchor)
    number = table.reply("40")
    assert table.status["rolls"][0]["reply"] == number
    assert [bool(work.why) for work in table.seen.work] == [True]
    assert not table.finish().rolls[0].cancelled


def test_a_one_off_in_mid_battle_keeps_its_dice_to_itself(table):
    table.until(lambda seen: seen.phase == "waiting" and seen.subject.startswith("三つ目"))
    asked_at, rolls = table.seen.waiting.asked_at, len(table.status["rolls"])
    table.do(one_offs.one_off, "判定", "よそ見", "50")
    table.approve()
    table.reply("10")
    table.approve()
    assert [roll["subject"] for roll in table.status["rolls"][rolls:]] == ["よそ見"]
    assert (table.seen.waiting.asked_at, table.seen.subject[:3]) == (asked_at, "三つ目")
    table.finish()


def test_an_undone_vote_takes_its_anchor_with_it(table):
    table.reply("5")
    table.do(one_offs.one_off, "投票", "道", "右、左")
    table.do(anchoring.set_anchor, "↓1～5で多数決")
    assert table.seen.draft.anchor == "↓1～5で多数決"
    table.do(actions.undo)
    assert table.seen.draft.anchor == "↓1"


def test_an_anchor_set_for_the_game_waits_for_the_game(table):
    table.reply_for(30)
    table.do(anchoring.set_anchor, "↓3")
    table.do(one_offs.one_off, "判定", "鍵開け", "50")
    assert table.seen.draft.anchor == "↓1"
    table.approve()
    table.reply("10")
    assert table.seen.draft.anchor == "↓3"


def test_a_nudge_is_dropped_once_the_answer_has_come(table):
    table.do(anchoring.nudge)
    assert "募集中" in table.draft
    table.say("40")
    with pytest.raises(UserError, match="stale"):
        table.approve()
    table.approve()
    assert not any("募集中" in post.body for post in table.posts)


def test_undo_takes_back_a_ruling(table):
    table.reply("30か70")
    table.decide("30")
    table.do(actions.undo)
    assert table.status["decision"]["kind"] == "ruling"


def test_one_ruling_skips_all_of_a_trolls_unclear_replies(table):
    for _ in range(100):
        table.say("30か70", who="troll")
    number = table.reply("40")
    table.decide("skip")
    assert table.status["rolls"][0]["reply"] == number
    assert (len(table.seen.draft.parts), table.draft.count("※")) == (1, 1)
    table.finish()


@pytest.mark.parametrize("way_out", [anchoring.close_anchor, anchoring.set_anchor, actions.pause])
def test_every_way_of_ending_an_ask_stays_open_under_a_troll(sit, way_out):
    table = sit(settings={"play.anchors.roll": "↓3"})
    table.approve()
    table.reply("40", *["30か70"] * 5)
    assert table.seen.phase == "decision"
    table.do(way_out)
    table.approve()
    assert table.audit().verdict == "verified"


def test_two_hundred_rulings_give_a_short_result(table):
    table.reply(*["30か70"] * 200, "40")
    while table.seen.phase == "decision" and table.seen.decision.kind == "ruling":
        table.decide("skip")
    assert len(table.seen.draft.parts) == 1
    table.approve()
    assert table.audit().verdict == "verified"


def test_a_crowd_gives_a_short_result(table):
    table.do(anchoring.set_anchor, "10分間の合計")
    table.approve()
    for number in range(450):
        table.say(str(number % 100 + 1), who=f"crowd{number}", seconds=1)
    table.say("乙", seconds=600)
    table.poll()
    assert (len(table.seen.draft.parts), table.status["rolls"][0]["value"] > 0) == (1, True)
    table.approve()
    report = table.audit()
    assert (report.verdict, codes(report, "warning")) == ("verified", [])


def test_a_fumble_is_one_in_every_export(table):
    table.reply_for(100)
    table.until(lambda seen: seen.phase == "waiting")
    key = table.status["rolls"][0]["key"]
    for kind in ("markdown", "wiki", "csv"):
        row = next(
            line
            for line in export(table.campaign, kind).decode().split("\n")
            if "【情報収集】" in line and key in line
        )
        assert "大失敗" in row


def test_the_recap_is_drafted_once(table):
    table.do(actions.recap)
    table.do(actions.recap)
    assert table.draft.count("あらすじ") == 1


def test_overriding_sanity_changes_the_state_with_it(table):
    table.do(actions.override, "アキの正気度", "1", "")
    seen = table.seen
    assert {field.name: field.value for field in seen.game.fields(seen.state)}["アキの状態"] != "正常"


@pytest.mark.parametrize("lost", [1, 100, 5000])
def test_a_file_that_has_lost_its_end_gets_the_advice_to_restore(table, cli, lost):
    table.home.close()
    path = table.home.root / "campaigns/demo.sqlite"
    path.write_bytes(path.read_bytes()[:-lost])
    result = cli("status", "demo", "--home", table.home.root)
    assert (result.exit_code, "backup" in result.stderr) == (2, True)


def test_a_flood_is_summed_up_in_a_few_lines(table, cli):
    table.reply(*["wktk"] * 900)
    assert len(cli("status", "demo", "--home", table.home.root).stdout.splitlines()) < 20
