"""Whatever the GM did is published, still in the draft, or shown with the reason why it is not."""

import re

import pytest

from gm_assist.cli.rehearsal import as_text

STORY = "松明が揺れた。"
TOOLS = [
    ("override", {"field": "リトライ回数", "value": "2"}, "リトライ回数"),
    ("modifier", {"field": "判定", "label": "濃霧", "value": "-10"}, "濃霧"),
    ("one-off", {"sort": "判定", "subject": "跳躍", "detail": "60"}, "跳躍"),
]


@pytest.fixture
def rolled(table):
    """The draft holds the result of the last post."""
    table.to_a_roll()
    table.reply_for(10)
    return table


@pytest.mark.parametrize(("action", "fields", "mark"), TOOLS)
@pytest.mark.parametrize("upset", ["event", "ruling", "voiding", "deletion"])
def test_a_tools_work_and_the_story_outlast_a_changed_result(rolled, action, fields, mark, upset):
    table, number = rolled, rolled.posts[-1].number
    table.submit(action, **fields)
    table.write(STORY)
    if upset == "event":
        table.submit("override", field="次のイベント", value="9", before_result="1")
    elif upset == "deletion":
        table.board.delete(table.url, number)
        assert "error" in table.send("approve")
    else:
        table.submit("rule", number=number, **({"value": "11"} if upset == "ruling" else {"void": "1"}))
    (listed,) = (row for row in table.page().select("#intents li") if mark in row.text)
    assert STORY in table.draft and (mark in table.draft or listed.small.text)
    table.hear("50", "late")
    table.until(lambda seen: seen.phase == "waiting")
    assert mark in (said := "".join(post.body for post in table.posts)) and said.count(STORY) == 1


@pytest.mark.parametrize("action", ["undo", "pause", "recap"])
def test_the_story_outlasts_another_tool(rolled, action):
    rolled.submit("override", field="リトライ回数", value="2")
    rolled.write(STORY)
    rolled.submit(action)
    assert STORY in rolled.page().select_one("#draft-text textarea").text


def test_two_tabs_that_began_alike_both_keep_their_lines(rolled):
    base = rolled.draft
    rolled.submit("draft", base=base, text=f"一つ目\n{base}")
    rolled.submit("draft", base=base, text=base.replace("\n\n", "\n二つ目\n\n"))
    assert "一つ目" in rolled.draft and "二つ目" in rolled.draft
    assert "error" in rolled.send("approve", text=f"一つ目\n{base}") and rolled.seen.phase == "draft"


def test_a_tab_left_behind_adds_only_its_own_lines_to_the_next_post(rolled):
    rolled.write(STORY)
    base = rolled.draft
    rolled.submit("approve")
    rolled.submit("draft", base=base, text=f"{base}\n追記")
    assert rolled.draft.strip() == "追記"


def test_text_that_is_set_aside_says_why_and_comes_back(rolled):
    rolled.write(STORY)
    rolled.press("#do-discard")
    assert STORY not in rolled.draft and rolled.page().select_one("#intents .aside small").text
    rolled.press("#intents", "Back into the draft")
    assert STORY in rolled.draft and not rolled.shown("#intents")


@pytest.mark.parametrize("spoil", [("≦ 70", "≦ 99"), ("成功率70", "成功率99"), ("↓1", ""), ("#", "")])
def test_a_broken_record_line_is_named_and_put_back(rolled, spoil):
    rolled.write(STORY)
    whole, posts = rolled.draft, rolled.posts
    rolled.submit("draft", text=whole.replace(*spoil))
    needed = next(line for line in whole.split("\n") if spoil[0] in line)
    assert needed in rolled.page().select_one(".fault").text
    assert "error" in rolled.send("approve") and rolled.posts == posts
    rolled.press(".fault", "Put it back")
    assert rolled.draft == whole
    rolled.submit("approve")
    assert rolled.audit().verdict == "verified"


def test_a_drafted_reanchor_gives_way_to_a_valid_reply(table):
    table.to_a_roll()
    table.press(".impatience", "Anchor again")
    table.hear("50")
    assert "＋50＝" in table.draft and "answer" in table.shown("#intents .aside")[0]


def test_a_drafted_nudge_is_not_posted_once_the_answer_has_come(table):
    table.to_a_roll()
    table.press(".impatience", "Nudge the players")
    nudge = table.draft
    table.reply_for(10)
    table.submit("approve")
    assert nudge and nudge not in table.posts[-1].body


def test_undo_takes_back_a_ruling(rolled):
    before = rolled.draft
    rolled.submit("rule", number=rolled.posts[-1].number, void="1")
    assert "≦" not in rolled.draft
    rolled.submit("undo")
    assert rolled.draft == before


def test_a_one_off_in_a_battle_leaves_its_ask_open_and_its_dice_alone(table):
    table.until(lambda seen: seen.phase == "waiting" and seen.question.key == "third")
    table.submit("one-off", sort="判定", subject="跳躍", detail="60")
    table.submit("approve")
    assert len(table.shown(".ask")) == 2 and "跳躍" in table.shown("#now")[0]
    table.hear("50")
    assert "【跳躍】" in table.draft and table.seen.question.key == "third"
    table.finish()


def test_an_undone_vote_takes_its_anchor_along_and_a_one_off_leaves_the_games(rolled):
    rolled.submit("one-off", sort="投票", subject="夕飯", detail="鍋、寿司", anchor="3票先取")
    rolled.submit("undo")
    assert rolled.seen.draft.anchor == "↓1"
    rolled.submit("anchor", anchor="↓3", confirmed="↓3")
    rolled.submit("one-off", sort="判定", subject="跳躍", detail="60")
    assert "↓3" not in next(line for line in rolled.draft.split("\n") if "跳躍" in line)
    assert any("↓3" in row for row in rolled.shown("#intents li"))


def test_a_ruling_card_says_why_and_one_ruling_skips_a_troll(table):
    table.to_a_roll()
    for _ in range(100):
        table.say("30か70", "troll")
    table.poll()
    assert table.shown("#why") == ["It gives more than one answer."]
    assert "Anchor again" in table.shown(".impatience button")
    table.press("#options", "It does not count")
    table.reply_for(10)
    assert len(table.seen.draft.parts) == 1 and table.draft.count("※") == 1


def test_a_reply_from_the_gms_own_id_is_put_to_the_gm(table):
    table.to_a_roll()
    table.hear("50", "gm")
    assert "ID" in table.shown("#why")[0] and not table.draft


def test_a_copied_signature_does_not_make_a_post_the_gms(table):
    table.to_a_roll()
    table.hear(table.posts[-1].body.split("\n")[-1])
    assert "GM" not in table.shown(".replies .verdict")[0]


def test_another_thread_or_one_with_a_gap_is_refused_beside_the_paste(table):
    table.to_a_roll()
    other = table.board.create_thread("別のスレ", "雑談です", who="x")
    for body in ("こんにちは", "50", "60"):
        table.board.post(other, body)
    assert table.send("paste", posts="\n".join(map(as_text, table.board.posts(other))))["field"] == "posts"
    url = table.seen.places[-1].url
    for body in ("10", "20"):
        table.board.post(url, body)
    answer = table.send("paste", posts=as_text(table.board.posts(url)[-1]))
    assert answer["field"] == "posts" and "3" in answer["error"] and table.seen.phase == "waiting"


def test_a_reply_that_was_in_the_next_thread_before_the_gm_does_not_count(table):
    table.to_a_roll()
    url = table.board.create_thread("続き", "立てました", who="x")
    table.board.post(url, "2")
    table.submit("move", url=url)
    table.submit("approve")
    table.poll()
    assert (table.seen.phase, table.seen.places[-1].url) == ("waiting", url)
    assert not table.shown(".replies .counted")


def test_the_recap_is_drafted_once(rolled):
    rolled.submit("recap")
    rolled.submit("recap")
    assert rolled.draft.count("あらすじ") == 1


INTERNAL = re.compile(
    r"(?<!\w)--[a-z]|gm-assist [a-z]+ [A-Z]|\b[a-z]+_[a-z]+\b|\b[a-z]+＝|\bplay\.[a-z]", re.A
)


@pytest.mark.parametrize("language", ["ja", "en"])
@pytest.mark.parametrize("scenario", ["castle", "satasupe", "free"])
def test_no_page_or_refusal_shows_an_internal_name_or_a_command(seat, scenario, language):
    table = seat(scenario, settings={"play.hidden": "digest"})
    table.submit("/language", language=language)
    table.until(lambda seen: seen.phase in ("waiting", "idle"))
    said = [table.page(f"/c/demo{path}").main.text for path in ("", "/queue", "/summary", "/log")]
    junk = dict.fromkeys(
        ["field", "value", "label", "sort", "anchor", "url", "posts", "option", "rows"], "犬"
    )
    for action in ("override", "modifier", "one-off", "anchor", "move", "paste", "decide", "sheet/table"):
        said.append(table.send(action, **junk)["error"])
    assert INTERNAL.findall("\n".join(said)) == []
