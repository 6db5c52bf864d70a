import pytest

from gm_assist.boards.sources import parse_thread
from gm_assist.campaign.campaign import StaleError
from gm_assist.campaign.creating import Plan, create
from gm_assist.campaign.doing import actions, anchoring, one_offs, writing
from gm_assist.campaign.doing.decisions import decide
from gm_assist.campaign.reading import pasting
from gm_assist.campaign.reading.fetching import read_thread
from gm_assist.campaign.sending import outbox
from gm_assist.messages import UserError
from gm_assist.scenarios import read_scenario
from gm_assist.thread.rolls import KEY
from tests.harness import CAVE, codes

AA = "　 ∧＿∧\n　（ ´∀｀）　 ①～髙😀\n▼　◇"


def type_above(table, text):
    draft = table.seen.draft.text
    writing.edit(table.campaign, f"{text}\n{draft}", draft)


def test_story_and_aa_go_out_exactly_as_typed(sit, protocol):
    table = sit(protocol)
    table.approve()
    table.reply("5")
    type_above(table, AA.replace("\n", "\r\n") + "\n▽　▼\n◇")
    table.do(actions.override, "進行度", "1", "数え間違い")
    before = len(table.posts)
    table.approve()
    assert table.posts[before].body.startswith(AA + "\n▽　▼\n◇")
    table.finish()


def test_a_long_story_is_split_with_the_anchor_last(table):
    table.reply("5")
    type_above(table, "\n".join(f"語りの{n}行目" for n in range(70)))
    parts = table.seen.draft.parts
    assert ["↓1" in part.body for part in parts] == [False] * (len(parts) - 1) + [True]
    assert len(parts) >= 4
    table.finish()


@pytest.mark.parametrize("story", ["あ" * 200, "あいう\n" * 1000])
def test_a_story_that_cannot_be_posted_is_kept_and_named(table, story):
    table.reply("5")
    before = table.status
    with pytest.raises(UserError, match="at_line"):
        writing.write(table.campaign, story)
    assert table.status == before
    type_above(table, story)
    with pytest.raises(UserError, match="at_line"):
        table.approve()
    assert table.seen.draft.text.startswith(story)


def test_a_text_past_the_limit_is_refused(table):
    with pytest.raises(UserError, match="too_long"):
        writing.write(table.campaign, "あ" * 200_000)


def test_a_story_for_a_draft_that_is_out_goes_into_the_next(table):
    table.reply("5")
    old = table.seen.draft.text
    table.approve()
    table.reply("6")
    writing.edit(table.campaign, f"遅れてきた語り\n{old}", old)
    assert "遅れてきた語り" in table.seen.draft.text
    assert old.split("\n")[0] not in table.seen.draft.text
    table.finish()


def test_a_story_post_leaves_the_anchor_open(table):
    writing.write(table.campaign, "その頃、村では50人が眠っていた")
    table.approve()
    assert table.seen.phase == "waiting"
    table.do(anchoring.nudge)
    table.approve()
    number = table.reply("8")
    assert table.status["rolls"][0]["reply"] == number
    table.do(actions.recap)
    table.finish()


def test_an_empty_story_is_not_sent_and_a_story_can_be_discarded(table):
    with pytest.raises(UserError, match="empty_draft"):
        writing.write(table.campaign, " \n")
    writing.write(table.campaign, "やっぱりやめた")
    table.do(writing.discard)
    assert (table.seen.phase, [work.summary for work in table.seen.work]) == ("waiting", ["やっぱりやめた"])


def test_an_override_is_published_with_its_reason(table):
    table.reply_for(30)
    table.do(actions.override, "判定:松明", "+10", ">>3 の案を採用")
    table.do(actions.override, "アキの能力", "50 30 20 20 20 20", "修行")
    assert "成功率80％" in table.draft
    assert "レス3 の案を採用" in table.draft
    assert codes(table.finish(), "notice").count("override") == 2


def test_an_override_of_open_stakes_cancels_the_roll_and_reveals_its_key(table):
    table.do(actions.override, "判定:霧", "-20", "霧が出た")
    assert KEY.search(table.draft)
    assert "【情報収集】成功率50％" in table.draft
    assert table.finish().rolls[0].cancelled


def test_another_event_is_picked_without_rolling_again(table):
    table.reply_for(30)
    roll, row = table.status["rolls"], "9" if table.seen.state.progress == 1 else "0"
    table.do(actions.override, "次のイベント", row, "演出のため", before_result=True)
    assert table.status["rolls"] == roll
    assert table.seen.state.progress == (2 if row == "9" else 1)
    with pytest.raises(UserError, match="would_reroll"):
        table.do(actions.override, "判定:後出し", "30", "ずる", before_result=True)
    table.finish()


def test_undoing_what_is_not_out_leaves_no_trace(table):
    before = table.status
    table.do(actions.override, "判定:霧", "-20", "霧が出た")
    table.do(actions.undo)
    assert table.status == before
    with pytest.raises(UserError, match="nothing_to_undo"):
        table.do(actions.undo)


def test_undoing_what_is_out_is_a_correction_that_keeps_the_dice(sit):
    table = sit()
    table.do(actions.override, "判定:勘違い", "-30", "呪い")
    table.approve()
    table.reply_for(60)
    table.approve()
    assert [(roll["rate"], roll["success"]) for roll in table.status["rolls"]] == [(40, False)]
    table.do(actions.undo, "呪いは解けていました")
    assert "呪いは解けていました" in table.draft
    assert [(roll["total"], roll["rate"], roll["success"]) for roll in table.status["rolls"]] == [
        (60, 70, True)
    ]
    assert table.finish().rolls[0].success


def test_undoing_a_published_decision_asks_it_again(table):
    table.until(lambda seen: seen.decision and seen.decision.kind == "rules")
    options = table.status["decision"]["options"]
    table.decide(options[0])
    table.approve()
    table.reply("50")
    key = table.audit().rolls[-1].number
    table.do(actions.undo, "選び間違い")
    assert table.status["decision"]["options"] == options
    table.decide("2")
    assert f"{key}回目の出目をそのまま" in table.draft
    table.finish()


@pytest.mark.parametrize(
    ("one_off", "answer", "shown"),
    [
        (("判定", "鍵開け", "４５％"), "10", " 45　"),
        (("投票", "夕食", "肉, 魚"), "魚で", "「魚」"),
        (("自由安価", "剣の名前", ""), "星砕き!ninja", "「星砕き！ninja」"),
        (("ダイス", "落石", "2D6 + 1 >= 7"), "3", "落石"),
    ],
)
def test_a_one_off_interrupts_and_the_game_goes_on(table, one_off, answer, shown):
    table.do(one_offs.one_off, *one_off)
    table.approve()
    table.reply(answer)
    assert shown in table.draft
    table.approve()
    assert (table.seen.turn, table.seen.waiting.subject, table.seen.waiting.asked_at) == (1, "情報収集", 2)
    assert table.status["rolls"][1:] == []
    assert not any(roll.cancelled for roll in table.finish().rolls)


def test_a_one_off_battle(table):
    table.do(one_offs.one_off, "戦闘", "洞穴の主")
    assert table.seen.menu
    table.until(lambda seen: seen.subject == "情報収集")
    assert table.seen.turn == 1
    table.finish()


@pytest.mark.parametrize(
    "one_off", [("判定", "x", "101"), ("投票", "x", "一つ"), ("戦闘", "誰か", ""), ("ダイス", "x", "201D6")]
)
def test_a_bad_one_off_changes_nothing(table, one_off):
    before = table.status
    with pytest.raises(UserError):
        table.do(one_offs.one_off, *one_off)
    assert table.status == before


def test_too_few_replies_are_offered_to_the_gm(sit):
    table = sit(settings={"play.anchors.roll": "↓3"})
    table.approve()
    with pytest.raises(UserError, match="no_valid_reply"):
        table.do(anchoring.close_anchor)
    table.reply("11", "22", "ksk")
    assert not table.seen.waiting.overdue
    table.campaign.clock = lambda start=table.campaign.clock: start() + 601
    assert table.seen.waiting.overdue
    table.do(anchoring.close_anchor)
    assert table.status["rolls"][0]["value"] == 22
    table.finish()


def test_anchoring_again_at_a_post_number(table):
    target = table.posts[-1].number + 4
    table.do(anchoring.set_anchor, f">>{target}")
    table.approve()
    table.reply("1", "2", "3", "4")
    assert [(roll["number"], roll["reply"]) for roll in table.status["rolls"]] == [(2, target)]
    assert table.seen.draft.anchor == "↓1"
    table.finish()


@pytest.mark.parametrize(
    ("first", "again"),
    [("↓1～3の合計", "↓1～3の合計"), (">>30-32の最大値", "↓1～3の最大値"), ("23:59以降の↓2", "↓1")],
)
def test_a_question_put_again_keeps_its_anchor(table, first, again):
    table.do(anchoring.set_anchor, first)
    table.approve()
    table.do(anchoring.set_anchor)
    assert table.seen.draft.anchor == again
    table.approve()
    table.do(actions.pause)
    table.approve()
    table.decide("resume")
    table.approve()
    assert table.seen.waiting.anchor == again
    table.do(one_offs.one_off, "投票", "道", "右、左")
    assert table.seen.draft.anchor == "↓1"
    table.finish()


def test_an_anchor_is_read_even_when_no_ask_is_due(table):
    table.do(actions.pause)
    with pytest.raises(UserError, match="anchors"):
        table.do(anchoring.set_anchor, "そのうち")
    table.approve()
    table.decide("resume")
    table.finish()


def test_a_ruling_from_a_stale_tab_does_not_land_on_another_reply(table):
    first = table.reply("30か70", "30か90") - 1
    revision = table.seen.serial
    table.board.delete(table.url, first)
    read_thread(table.campaign, recheck=True)
    with pytest.raises(StaleError):
        decide(table.campaign, revision, "30")
    assert table.seen.decision.text == "30か90"


def test_overruling_a_counted_reply_is_published_with_what_it_passed_over(table):
    first = table.reply("11", "22") - 1
    table.do(anchoring.rule, first, None)
    assert table.status["rolls"][0]["value"] == 22
    ruling = next(finding for finding in table.finish().findings if finding.code == "ruling")
    assert ruling.message.values["others"].values["outcomes"][0].values["gives"].values["value"] == "11"


def test_starting_in_mid_campaign(sit):
    table = sit()
    plan = Plan(table.url, read_scenario(CAVE), state={"ターン": "１２", "進行度": "4", "ハルの正気度": "2"})
    table.campaign = create(table.home, "続きから", plan)
    assert (table.seen.turn, table.seen.state.progress) == (12, 4)
    table.finish()


def test_a_game_goes_on_by_pasting_where_fetching_is_blocked(sit, protocol):
    table = sit(protocol)
    table.board.fail("challenge", times=1000)
    while (seen := table.seen).phase != "finished":
        if seen.phase == "draft":
            table.do(outbox.approve, manual=True)
            for part in table.seen.draft.parts:
                table.say(part.body, who="gm", name=part.name)
        elif seen.phase == "waiting":
            table.answer(seen)
        else:
            table.decide()
            continue
        pasting.paste(table.campaign, copied(parse_thread(table.board.raw(table.url)).posts[-6:]))
    table.finish()


def copied(posts):
    heads = (f"{p.number} ：{p.name}{f' ◆{p.trip}' if p.trip else ''}：{p.date} ID:{p.id}" for p in posts)
    return "\n\n".join(f"{head}\n{post.body}" for head, post in zip(heads, posts, strict=True)).encode()


def test_a_paste_that_skips_a_reply_is_refused(table):
    table.say("11")
    table.say("22", who="b")
    with pytest.raises(UserError, match="paste_gap"):
        pasting.paste(table.campaign, copied(table.posts[-1:]))
