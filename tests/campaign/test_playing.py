import re

import pytest

from gm_assist.campaign.campaign import StaleError
from gm_assist.campaign.doing import actions, anchoring, one_offs
from gm_assist.campaign.sending import outbox
from gm_assist.messages import UserError
from gm_assist.thread.trips import trip
from tests.harness import codes, config


@pytest.mark.parametrize("pace", ["quick", "classic"])
def test_the_castle_is_played_to_its_end(sit, protocol, pace):
    table = sit(protocol, scenario="castle", settings={"play.pace": pace})
    report = table.finish()
    audited = [(r.number, r.asked_at, r.key, r.reply, r.total, r.success) for r in report.rolls if r.total]
    fields = ("number", "asked_at", "key", "reply", "total", "success")
    assert audited == [tuple(roll[field] for field in fields) for roll in table.status["rolls"]]
    assert audited


def test_a_plain_turn_is_one_wait_and_shows_its_sum(table):
    asked = table.posts[-1]
    assert table.status["waiting"].items() >= {"kind": "number", "min": 1, "max": 100}.items()
    number = table.reply("wktk", "２１で")
    (roll,) = table.status["rolls"]
    assert (roll["asked_at"], roll["reply"], roll["value"]) == (asked.number, number, 21)
    assert roll["hidden"] == int(roll["key"][:2])
    assert roll["total"] == (roll["hidden"] + 20) % 100 + 1
    assert trip(roll["key"]) == asked.trip
    assert f"{roll['hidden']}＋21＝" in table.draft
    assert (table.seen.phase, table.seen.turn) == ("draft", 2)
    assert [bool(reply.skipped) for reply in table.seen.waiting.replies] == [True, False]


def play_with(table, check, battle):
    while (seen := table.seen).phase != "finished":
        if seen.phase == "waiting" and seen.menu is None:
            table.reply_for(check if seen.question.key == "search" else battle)
        else:
            table.step()
    table.finish()
    return table.status


def test_a_clear(table):
    assert play_with(table, check=30, battle=2)["outcome"] == "cleared"


def test_game_over_when_the_last_turn_ends(sit):
    table = sit(settings={"rules.turn_limit": "3"})
    final = play_with(table, check=90, battle=2)
    assert (final["outcome"], len(final["rolls"]), table.seen.state.ending) == ("game_over", 3, "out_of_time")


def test_game_over_by_a_defeat_with_no_sanity_left(sit):
    table = sit(settings={"rules.sanity": "1", "rules.retry_bonus": "0"})
    assert play_with(table, check=30, battle=99)["outcome"] == "game_over"
    assert table.seen.state.ending == "defeated"


def test_closing_and_reopening_changes_nothing(sit):
    table = sit()
    while table.step():
        before = table.status, table.seen.serial, table.seen.state
        table.reopen()
        assert (table.status, table.seen.serial, table.seen.state) == before
    table.finish()


@pytest.mark.parametrize("chance", ["trip_comma", "comma", "comma_reversed", "comma_doubles", "seconds"])
def test_other_sources_of_chance(sit, chance):
    table = sit(settings={"play.chance": chance})
    table.approve()
    table.evening.time += 7.27
    table.reply("40")
    (roll,) = table.status["rolls"]
    due = {"trip_comma": roll["hidden"] + 40 + 27, "comma_reversed": 72, "seconds": 70 + roll["hidden"] % 10}
    assert roll["total"] % 100 == due.get(chance, 27) % 100
    table.finish()


def test_board_dice_are_never_verified(sit):
    report = sit(settings={"play.chance": "board_dice"}).finish("unverifiable")
    assert codes(report, "warning") == ["board_dice"]


@pytest.mark.parametrize("chance", ["comma", "trip_comma", "board_dice"])
def test_a_source_that_the_board_lacks_is_refused(sit, chance):
    with pytest.raises(UserError, match=r"campaign\.no_(comma|dice)"):
        sit("shitaraba", settings={"play.chance": chance})


def test_the_digest_is_offered_where_trips_are_short_and_hides_the_number(sit):
    assert "digest" in sit("shitaraba").seen.notice["en"]
    table = sit("shitaraba", settings={"play.hidden": "digest"})
    assert table.seen.notice is None
    table.finish()
    assert any(roll["hidden"] != int(roll["key"][:2]) for roll in table.status["rolls"])


@pytest.mark.parametrize(
    "anchors",
    [
        {"roll": "↓2", "choice": "↓1～3で多数決"},
        {"roll": "↓1～3の合計", "choice": "↓1～3から抽選"},
        {"roll": "↓1～3の中央値", "choice": "↓1～2からGMが選ぶ"},
        {"roll": "↓1 連取り禁止", "choice": "2票先取"},
        {"roll": "2分後まで、↓1～9の最大値", "choice": "↓1～2で多数決、同数ならダイス"},
    ],
)
def test_a_scenario_chooses_its_anchors(sit, anchors):
    table = sit(settings={f"play.anchors.{kind}": text for kind, text in anchors.items()})
    table.finish()
    assert table.status["waits"] < sum(post.trip is None for post in table.posts)


def test_split_posts_the_story_under_the_gms_trip_and_the_moves_under_the_rolls(sit):
    table = sit(gm={"split": True, "name": "語り部", "mail": "sage saga"})
    table.approve()
    table.reply_for(30)
    table.approve()
    story, moves = table.posts[-2:]
    assert (story.name, story.trip, story.mail) == ("語り部", trip("test-gm"), "sage saga")
    assert "進んだ" in story.body
    assert moves.trip != story.trip
    assert ["≦" in line for line in moves.body.split("\n")] == [True, False]
    table.finish()


def test_a_changed_config_redrafts_and_is_announced(table):
    table.reply("5")
    table.reopen(config(name="二代目", trip_key="another"))
    assert table.seen.draft.parts[0].name.startswith("二代目#")
    assert trip("another") in table.draft
    table.finish()


def test_the_gms_own_chat_is_not_an_answer(table):
    table.say("50", name="GM#test-gm")
    number = table.reply("60")
    assert table.status["rolls"][0]["reply"] == number
    table.finish()


def test_stopping_for_the_night_reveals_without_asking(table):
    table.reply("5")
    table.do(actions.pause)
    table.approve()
    assert table.status["rolls"][0]["key"] in table.posts[-1].body
    assert "↓1" not in table.posts[-1].body
    table.reply("おつ", "77")
    assert table.status["decision"]["options"] == ["resume"]
    table.decide()
    table.approve()
    assert table.seen.phase == "waiting"
    table.finish()


def test_a_stale_action_does_nothing(table):
    table.reply("5")
    revision = table.seen.serial
    table.approve()
    count = len(table.posts)
    with pytest.raises(StaleError):
        outbox.approve(table.campaign, revision)
    assert len(table.posts) == count


def test_no_key_is_stored_or_shown_before_its_reveal_but_in_the_draft(sit):
    table = sit()
    key = table.status["draft"]["parts"][-1]["name"].partition("#")[2]
    assert re.fullmatch(r"\d\d[A-Za-z]{16}\d\d", key)
    table.approve()
    assert key not in repr(table.seen) + repr(table.status) + table.board.raw(table.url).decode("cp932")


def test_an_ambiguous_reply_holds_the_anchor_until_the_gm_rules(table):
    table.reply("30か70", "55")
    assert table.status["rolls"] == []
    assert table.status["decision"]["options"] == ["30", "70", "skip"]
    with pytest.raises(UserError, match="not_an_answer"):
        table.decide("101")
    table.decide("７０")
    assert table.status["rolls"][0]["value"] == 70
    assert re.search("※.*70", table.draft)
    assert "ruling" in codes(table.finish(), "notice")


def test_a_tied_vote_is_run_off(table):
    table.do(one_offs.one_off, "投票", "道", "右、左、戻る")
    table.do(anchoring.set_anchor, "↓1～2で多数決、同数なら決選投票")
    table.approve()
    table.reply("右", "左")
    assert re.search("決選投票.*右.*左", table.draft)
    assert table.seen.draft.anchor == "↓1～2で多数決（同数なら決選投票）"
    table.approve()
    table.reply("戻る", "左", "左")
    assert "「左」" in table.draft
    table.finish()
