import pytest

from gm_assist.cli.rehearsal import as_text
from gm_assist.console.tools import VOTES
from gm_assist.games.dungeon.rules.odds import odds
from gm_assist.thread.anchors import parse_anchor


def words(node):
    return " ".join(node.text.split())


@pytest.mark.parametrize("scenario", ["tutorial", "satasupe"])
def test_the_page_shows_each_question_of_a_campaign_and_its_one_action_moves_on(seat, scenario):
    table, met = seat(scenario), set()
    while (seen := table.seen).phase != "finished":
        if (sort := (seen.phase, seen.question and seen.question.key)) not in met:
            met.add(sort)
            page = table.page(language="ja" if len(met) % 2 else "en")
            assert page.main["data-phase"] == seen.phase
            assert len(page.select("#now .primary")) <= 1
        if seen.phase == "waiting":
            table.step()
        else:
            table.submit("approve" if seen.phase == "draft" else "decide")
    assert table.page().select_one("#now a.primary")["href"] == "/audit?campaign=demo"
    assert len(table.page("/c/demo/log").select(".log li")) > 3


@pytest.mark.parametrize(
    ("header", "expected"), [("ja", "ja"), ("en-GB,ja;q=0.8", "en"), ("fr,ja-JP;q=0.5", "ja"), ("fr", "en")]
)
def test_the_language_follows_the_browser_unless_set(table, header, expected):
    assert table.page("/", header).html["lang"] == expected
    table.submit("/language", language="ja")
    assert table.page("/", header).html["lang"] == "ja"


@pytest.mark.parametrize("scenario", ["castle", "satasupe"])
def test_every_control_has_a_label(seat, scenario):
    table = seat(scenario)
    table.until(
        lambda seen: seen.waiting and seen.waiting.replies and getattr(seen.state, "kind", "血戦") == "血戦"
    )
    for path in ("/", "/new", "/shelf", "/audit", "/simulate", "/c/demo"):
        for control in table.page(path).select(
            "input:not([type=hidden], [hidden]), select, textarea, button"
        ):
            label = control if control.name == "button" else control.find_parent("label")
            assert control.get("aria-label") or (label and label.text.strip()), control


def test_a_story_goes_out_exactly_as_typed(table):
    table.write("　 ∧＿∧\r\n▼（　´∀｀）◇\r\n▽")
    table.submit("approve")
    assert "　 ∧＿∧\n▼（　´∀｀）◇\n▽" in table.posts[1].body


def test_replies_are_marked_and_an_unclear_one_hides_the_outcome(table):
    table.to_a_roll()
    table.hear("wktk")
    table.hear("12か34", "b")
    page = table.page()
    assert [words(chip) for chip in page.select(".replies .chip")] == ["Skipped", "Unclear"]
    assert [button["value"] for button in page.select("#options button")] == ["12", "34", "skip"]
    assert "≦" not in page.text and not page.select("#accept")
    assert table.send("decide", option="")["field"] == table.send("decide", option="犬")["field"] == "option"
    table.submit("decide", option="34")
    assert "「34」と読みます" in table.draft


def test_a_counted_reply_can_be_overruled(table):
    table.to_a_roll()
    number = table.hear("50")
    assert table.send("rule", number=number, value="")["field"] == "value"
    table.submit("rule", number=number, void="1")
    assert table.seen.phase == "waiting"


def test_an_anchor_is_shown_back_before_it_is_set_and_a_vote_is_tallied(table):
    table.to_a_roll()
    table.submit("one-off", sort="投票", subject="夕飯", detail="鍋、寿司")
    assert table.send("anchor", anchor="なんとか")["field"] == "anchor"
    assert "most votes" in table.submit("anchor", anchor="↓1～5で多数決", confirmed="↓2")["html"]
    assert table.seen.draft.anchor == "↓1"
    table.submit("anchor", anchor="↓1～5で多数決", confirmed="↓1～5で多数決")
    table.submit("approve")
    for who, vote in zip("abc", ["鍋", "寿司", "鍋"], strict=True):
        table.hear(vote, who)
    assert [words(row) for row in table.page().select(".tally li")] == ["鍋Votes: 2", "寿司Votes: 1"]
    table.submit("close")
    assert table.status["answers"][-1]["label"] == "鍋"


@pytest.mark.parametrize(
    ("action", "fields", "at"),
    [
        ("override", {"field": "ターン", "value": "999", "reason": "誤り"}, "value"),
        ("override", {"field": "ターン", "value": "2", "reason": "長" * 500}, "reason"),
        ("override", {"field": "体重", "value": "2", "reason": "誤り"}, "field"),
        ("modifier", {"field": "判定", "label": "", "value": "5", "reason": "霧"}, "label"),
        ("modifier", {"field": "判定", "label": "霧", "value": "濃い", "reason": "霧"}, "value"),
        ("one-off", {"sort": "判定", "subject": "跳躍", "detail": "120"}, "detail"),
        ("one-off", {"sort": "ダイス", "subject": "運", "detail": "1D6/0"}, "detail"),
        ("battle", {"listed": "猫"}, "listed"),
        ("battle", {"subject": "猫", "theirs": "1 2 3"}, "theirs"),
        ("move", {"url": "どこか"}, "url"),
        ("move", {"title": "長" * 100}, "title"),
        ("paste", {"posts": "スレではない"}, "posts"),
    ],
)
def test_a_bad_value_is_refused_beside_its_field(table, action, fields, at):
    table.to_a_roll()
    before = table.seen.serial
    assert table.send(action, **fields)["field"] == at
    assert table.page().select(f"form[action='/c/demo/{action}'] [name={at}]")
    assert table.seen.serial == before


def test_a_modifier_shows_in_the_tracker_and_is_undone_in_public(table):
    table.submit("modifier", field="判定", label="濃霧", value="－１０", reason="天候")
    assert "濃霧 -10" in words(table.page().select_one("#tracker"))
    table.to_a_roll()
    assert table.send("undo", reason="長" * 500)["field"] == "reason"
    table.submit("undo", reason="晴れました")
    assert "晴れました" in table.draft and "濃霧" not in table.page().select_one("#tracker").text


def test_another_event_replaces_the_one_rolled(table):
    table.to_a_roll()
    table.hear("50")
    form = table.page().select_one("#event form")
    hidden = {field["name"]: field["value"] for field in form.select("[type=hidden]")}
    other = form.select_one("[type=radio]:not([checked])")["value"]
    table.submit("override", **hidden, value=other, reason="演出")
    assert table.page().select_one("#event [checked]")["value"] == other


def test_a_battle_shows_the_exact_odds_of_each_pick(table):
    table.until(lambda seen: seen.question.key == "pick")
    chances, page = odds(table.seen.question.about.matchup).chances, table.page()
    assert [float(cell.text[:-1]) for cell in page.select(".odds td")] == pytest.approx(chances, abs=0.005)
    assert float(page.select_one(".odds .suggested").text[:-1]) == pytest.approx(max(chances), abs=0.005)
    assert page.select(".itemised .rate")


def test_an_unknown_send_is_put_to_the_gm(table):
    table.board.fail("reset", on="write")
    table.submit("approve")
    assert "Did the post arrive?" in table.page().select_one("#now").text
    table.submit("decide", option="resend")
    assert sum("▼開幕" in post.body for post in table.posts) == 1


def test_consent_is_shown_and_given(seat):
    table = seat(protocol="dat", consent=True)
    table.submit("approve")
    shown = table.page().select_one("#decision blockquote").text.split("\n")
    page, post = (text.split("\n") for text in (table.seen.decision.text, table.seen.draft.parts[0].body))
    assert set(page) - set(post) <= set(shown) and "▼開幕" not in "".join(shown)
    table.submit("decide")
    assert "▼開幕" in table.posts[1].body


@pytest.mark.parametrize("anchor", VOTES)
def test_a_vote_goes_out_under_the_anchor_chosen_for_it(table, anchor):
    table.to_a_roll()
    table.submit("one-off", sort="投票", subject="夕飯", detail="鍋、寿司", anchor=anchor)
    table.submit("approve")
    assert f"【夕飯】{parse_anchor(anchor, 0).text}" in table.posts[-1].body


def test_an_anchor_that_cannot_be_read_is_refused_even_while_no_ask_is_due(table):
    table.to_a_roll()
    table.submit("pause")
    table.submit("approve")
    assert table.send("anchor", anchor="犬", confirmed="犬")["field"] == "anchor"
    table.submit("decide")
    assert table.seen.draft.anchor == "↓1"


def test_an_expired_anchor_is_explained_and_can_be_asked_another_way(table):
    table.to_a_roll()
    table.submit("one-off", sort="投票", subject="夕飯", detail="鍋、寿司", anchor="5分間で多数決")
    table.submit("approve")
    table.say("鍋", seconds=600)
    table.poll()
    page = table.page()
    assert "ran out of time" in page.select_one("#now").text and page.select("#decision [data-open=anchor]")
    table.submit("anchor", anchor="3票先取", confirmed="3票先取")
    assert table.seen.phase == "draft" and "【夕飯】3票先取" in table.draft


def test_a_wait_shows_the_post_that_readers_are_answering_and_the_latest_moves_first(table):
    table.to_a_roll()
    table.reply_for(10)
    table.submit("one-off", sort="自由安価", subject="合言葉")
    table.submit("approve")
    table.hear("開けゴマ")
    table.submit("approve")
    page = table.page()
    assert page.select_one("#last-post .aa").text == table.posts[-1].body
    rows = [list(map(words, row.select("span"))) for row in page.select(".timeline li")]
    assert rows[0] == ["2", "合言葉 → 開けゴマ"]
    assert rows[-1] == ["1", "情報収集", "10 ≦ 70", "Success"]


def test_trouble_is_told_and_pasted_replies_go_on(table):
    table.to_a_roll()
    table.board.post(table.url, "42")
    table.board.fail("challenge")
    problem = table.send("poll")["error"]
    assert problem in table.page().select_one("#trouble").text
    table.submit("paste", posts="\r\n".join(map(as_text, table.posts[-2:])))
    assert "＋42＝" in table.draft


def test_moving_says_that_it_leaves_a_link_and_can_be_called_off(table):
    table.to_a_roll()
    table.submit("move", title="城 その2")
    assert "leaves a link" in table.page().select_one("#moving").text
    table.submit("stay")
    assert not table.page().select("#moving")
    table.submit("move")
    table.submit("approve")
    assert len(table.seen.places) == 2


def test_a_night_ends_and_the_next_starts_with_a_recap(table):
    table.until(lambda seen: seen.turn > 1 and seen.phase == "waiting")
    table.submit("pause")
    table.submit("approve")
    assert "Paused" in table.page("/").select_one(".campaign").text
    assert table.submit("recap") == {"go": "/c/demo"}
    assert table.draft.index("あらすじ") < table.draft.index("※再開") < table.draft.index("↓1")


def test_the_pulse_changes_with_a_reply_and_not_with_an_empty_poll(table, monkeypatch):
    monkeypatch.setattr("gm_assist.console.play._BETWEEN_LOOKS", 0)
    table.to_a_roll()
    stamp = table.client.get("/c/demo/pulse").json["stamp"]
    table.submit("poll")
    assert table.client.get(f"/c/demo/pulse?stamp={stamp}").json["stamp"] == stamp
    table.hear("wktk")
    assert table.client.get(f"/c/demo/pulse?stamp={stamp}").json["stamp"] != stamp


def test_a_damaged_campaign_does_not_hide_the_others(table):
    table.home.path("broken").write_bytes(b"not a database" * 100)
    assert [words(name).split()[0] for name in table.page("/").select("main h2")] == ["demo", "broken"]
