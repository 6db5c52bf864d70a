"""The GM's own asks, dice and sheet, and what the page offers for each."""

import json
import re

import pytest

MENU = "どこへ行く？\n1. 港\n2. 森\n3. 塔\n↓1"


def test_an_ask_is_explained_and_one_click_makes_it_story_or_an_ask_again(free):
    free.write(MENU)
    assert "3 options" in free.shown(".note-ask")[0]
    free.press(".note-ask", "only story")
    assert not free.shown(".note-ask") and free.seen.draft.parts[0].body == MENU
    free.press(".note-dismissed")
    free.submit("approve")
    free.hear("森で")
    assert free.status["answers"][0]["label"] == "森"


def test_one_click_reads_an_ask_another_way(free):
    free.write("運の良さは？ ↓1")
    free.press(".note-ask", "コンマ")
    free.submit("approve")
    free.hear("ほい")
    assert free.status["answers"][0]["value"] == (int(free.posts[-1].stamp[-2:]) or 100)


def test_a_doubt_is_asked_before_anything_is_sent(free):
    free.write("紅茶と珈琲のどちら？ ↓1")
    assert "紅茶" in free.shown("#now strong")[0] and "error" in free.send("approve")
    free.press("#accept-form")
    free.submit("approve")
    assert [option.label for option in free.seen.waiting.ask.options] == ["紅茶", "珈琲"]


@pytest.mark.parametrize(("click", "label"), [("That is right", "好き"), ("only for the nearest", None)])
def test_one_click_says_whether_a_table_is_for_both_anchors(free, click, label):
    free.write("01-50 好き\n51-00 好き\n姉 ↓1コンマ\n妹 ↓2コンマ")
    free.press(".note-doubt", click)
    free.submit("approve")
    free.say("ほい", "a")
    free.hear("そい", "b")
    assert [answer["label"] for answer in free.status["answers"]] == ["好き", label]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("釣果 ↓1コンマ\n01-50 小\n40-00 大", 3),
        ("釣果 ↓1コンマ\n01-30 小\n61-00 大", 3),
        ("話\n名前は >>2 で安価", 2),
    ],
)
def test_a_fault_is_shown_at_its_line_and_stops_the_post(free, text, line):
    posts = free.posts
    free.write(text)
    assert [note["data-line"] for note in free.page().select(".note-problem")] == [str(line)]
    assert "error" in free.send("approve") and (free.posts, free.draft) == (posts, text)


def test_each_of_several_asks_has_its_own_replies_and_buttons(free):
    free.write("行動 ↓1\n成否 ↓2コンマ")
    free.submit("approve")
    assert free.shown(".ask h2 span") == ["行動", "成否"]
    second = free.seen.asks[1].ask.number
    free.press(f"#ask-{second} .impatience", "Call it off")
    free.submit("approve")
    assert free.shown(".ask h2 span") == ["行動"]
    free.hear("走る")
    free.submit("approve")
    assert [answer["value"] for answer in free.status["answers"]] == ["走る"]
    assert free.audit().verdict == "verified"


@pytest.mark.parametrize(
    "first", ["告白 直下コンマ＋12\n01-30 玉砕\n31以上 成就", MENU, "【跳躍】成功率60％ ↓1"]
)
@pytest.mark.parametrize("layout", ["{result}\n{ask}", "{ask}\n{result}"])
def test_an_ask_that_shares_its_post_with_a_result_audits_by_its_labels(free, first, layout):
    free.write(first)
    free.submit("approve")
    free.hear("2")
    ask = "夕飯は？\n①鍋 ②寿司 ③抜き 先に2票"
    free.submit("draft", text=layout.format(result=free.draft, ask=ask))
    free.submit("approve")
    free.reply("鍋", "寿司", "寿司で")
    free.submit("approve")
    assert (free.status["answers"][-1]["label"], free.audit().verdict) == ("寿司", "verified")


def test_the_gm_picks_among_replies(free):
    free.write("船の名前 ↓1～2からGMが選ぶ")
    free.submit("approve")
    number = free.reply("朝凪", "夕凪")
    assert "夕凪" in free.shown("#options button")[1]
    free.submit("decide", option=str(number))
    assert free.status["answers"][0]["value"] == "夕凪"


def test_a_deleted_ask_is_put_again_or_called_off(free):
    free.write(MENU)
    free.submit("approve")
    free.board.delete(free.url, free.posts[-1].number)
    free.hear("あれ？")
    assert free.shown("#options button b") == ["Anchor again", "Call it off"]
    free.press("#options", "Call it off")
    free.submit("approve")
    assert free.seen.phase == "idle"


def test_dice_are_rolled_once_kept_through_edits_and_logged_when_rolled_again(free):
    free.write("機嫌【1D100】")
    free.press(".note-dice")
    first = free.draft
    assert re.fullmatch(r"機嫌【1D100:\d+】", first)
    free.write("朝。")
    assert free.draft == f"朝。\n{first}"
    free.press(".note-rolled")
    assert f"振り直し：{first}" in free.shown("#results span")
    again = free.draft
    free.submit("approve")
    assert free.posts[-1].body == again


def test_a_named_table_is_kept_renamed_and_rolled(free):
    assert free.send("sheet/table", name="天気", rows="1-3 晴れ\n3-6 雨")["field"] == "rows"
    assert free.send("sheet/table", name="天気", rows="")["field"] == "rows"
    free.submit("sheet/table", name="天気", rows="1-3 晴れ\n4-6 雨")
    assert free.send("sheet/table", name="天気表", rows="雪\n霰")["field"] == "name"
    assert free.send("sheet/table", was="天気表", name="天気表", rows="雪")["field"] == "rows"
    free.submit("sheet/table", was="天気表", name="空模様", rows=free.seen.sheet.tables["天気表"])
    assert free.shown("#tables button") == ["空模様表"]
    free.write("今日は【表:空模様】")
    free.submit("approve")
    assert re.search("晴れ|雨", free.posts[-1].body)


def test_a_counter_is_made_from_its_note_stepped_within_its_range_and_printed(free):
    free.write("好感度は{好感度}")
    assert free.shown(".note-problem [data-open=counter]") == ["Make “好感度”"]
    free.submit("sheet/counter", name="好感度", value="９", high="10")
    assert free.send("sheet/counter", name="好感度", value="0")["field"] == "name"
    for _ in range(2):
        free.press("#counters", "＋")
    free.submit("approve")
    assert free.posts[-1].body == "好感度は10"


def test_a_result_goes_into_a_counter(free):
    free.write("腕力 ↓1コンマ")
    free.submit("approve")
    free.hear("ほい")
    value = free.status["answers"][0]["value"]
    assert f'"{value}"' in free.page().select_one("#results [data-open]")["data-fill"]
    free.submit("sheet/set", name="腕力", value=value)
    free.submit("sheet/set", name="腕力", sign="+", value="5")
    assert free.status["counters"] == {"腕力": value + 5}


def test_dice_are_offered_to_a_counter_with_what_was_added_to_them(free):
    free.write("やる気【1D70】+30")
    free.press(".note-dice")
    offered = json.loads(free.page().select_one("#results [data-open]")["data-fill"])
    assert free.draft.endswith(f"＝{offered['value']}")


def test_secrets_and_notes_reach_no_post_or_export(free):
    free.submit("sheet/counter", name="黒幕", value="執事のセバス", secret="1")
    free.submit("sheet/notes", text="犯行はセバス", base="")
    free.write("黒幕は{黒幕}\n{ステータス}")
    free.submit("approve")
    exports = [free.client.get(f"/c/demo/log/{kind}").text for kind in ("html", "status", "wiki", "csv")]
    assert "黒幕は？？？" in free.posts[-1].body and "？？？" in exports[1]
    assert "セバス" not in "".join([*exports, *(post.body for post in free.posts)])


def test_notes_from_two_tabs_are_both_kept(free):
    free.submit("sheet/notes", text="伏線A", base="")
    free.submit("sheet/notes", text="伏線B", base="")
    assert sorted(free.seen.sheet.notes.split()) == ["伏線A", "伏線B"]


def test_a_battle_between_typed_stats_and_a_turn_counter(free):
    assert free.send("battle", ours="1 2", theirs="1 2 3 4 5 6")["field"] == "ours"
    free.press("#one-off-battle", subject="山賊", ours="５３ ４３ ４８ 10 10 10", theirs="20,55,48,10,10,10")
    free.submit("approve")
    assert free.shown("#battle tbody tr:first-child td") == ["53", "43", "48", "10", "10", "10"]
    free.until(lambda seen: seen.phase == "idle")
    free.submit("override", field="制限ターン", value="10")
    free.press("#tracker", "Next turn")
    free.submit("approve")
    assert free.shown("#tracker .figure") == ["1 / 10"] and free.audit().verdict == "verified"


def test_a_dungeon_fights_an_enemy_typed_on_the_spot(table):
    table.to_a_roll()
    table.submit("battle", listed="", subject="野良犬", theirs="6 5 4 3 2 1")
    table.until(lambda seen: seen.phase == "waiting")
    assert table.shown("#battle h2 small") == ["野良犬"]


def test_the_summary_takes_added_replies_and_drops_counted_ones(free):
    free.write(MENU)
    free.submit("approve")
    chatter, counted = free.hear("wktk"), free.hear("森で頼む", "b")
    free.submit("approve")

    def holds():
        page = free.client.get("/c/demo/summary/page").text
        assert page == free.client.get("/c/demo/log/html").text
        return "wktk" in page, "森で頼む" in page

    assert holds() == (False, True)
    for number in (chatter, counted):
        free.press(f"#post-{number}", path="/c/demo/summary")
    assert holds() == (True, False)
