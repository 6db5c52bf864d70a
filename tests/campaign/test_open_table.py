"""The GM types a post as always, and the campaign runs it."""

import json
import re

import pytest

from gm_assist.campaign.doing import actions, anchoring, one_offs, values, writing
from gm_assist.campaign.exports import FORMATS, export
from gm_assist.messages import UserError
from gm_assist.practice.board import PracticeBoard
from gm_assist.thread import own_asks
from gm_assist.thread.open_table import find_asks
from tests.harness import explained

AA = "　 ∧＿∧\n　（ ´∀｀）\n　（　　　　）\n\n"


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def free(sit):
    table = sit(scenario="free")
    table.approve()
    return table


def post(table, text):
    writing.write(table.campaign, text)
    table.approve()
    return table.posts[-1]


def verified(table):
    report = table.audit()
    assert report.verdict == "verified", explained(report)


def counter(table, name, value, **more):
    with table.campaign.transaction() as tx:
        values.define_counter(tx, name, value, **more)


def test_a_free_campaign_is_idle_once_its_opening_is_out(free):
    assert (free.status["phase"], free.status["answers"], free.status["edition"]["record"]) == ("idle", [], 2)


@pytest.mark.parametrize("split", [False, True])
@pytest.mark.parametrize(
    ("text", "replies", "value", "label"),
    [
        ("どうする？\n1. 進む\n2. 引き返す\n↓1", ["wktk", "引き返すで"], 2, "引き返す"),
        ("どうする？\n0. 進む\n3. 引き返す\n↓1", ["3"], 2, "引き返す"),
        ("行き先\n1. 森\n2. 港\n↓1～3で多数決", ["2", "森", "港"], 2, "港"),
        ("行き先\n1. 森\n2. 港\n>>6", ["1", "1", "2"], 2, "港"),
        ("行き先\n1. 森\n2. 港\n>>6から2票先取", ["1", "1", "2", "2"], 2, "港"),
        ("男「よし、↓1に電話しよう」", ["妹"], "妹", None),
        ("船の名前は ↓1", ["白鯨丸"], "白鯨丸", None),
        ("長老の年齢（60～120） ↓1", ["30", "111"], 111, None),
    ],
)
def test_an_ask_under_aa_is_run_and_audited(sit, text, replies, value, label, split):
    table = sit(scenario="free", gm={"split": split})
    table.approve()
    first = len(table.posts) + 1
    asking = post(table, AA + text.replace(">>6", f">>{first + split + 3}"))
    assert table.posts[first - 1].body.startswith(AA.rstrip())
    table.reply(*replies)
    table.approve()
    (answer,) = table.status["answers"]
    assert (answer["asked_at"], answer["value"], answer["label"]) == (asking.number, value, label)
    assert table.seen.phase == "idle"
    verified(table)


def test_a_check_is_rolled_with_the_trip_and_a_counter(free):
    counter(free, "好感度", "12")
    post(free, "説得　目標60　↓1　補正＋{好感度}")
    free.reply_for(50)
    assert "50＋12＝62" in free.draft
    free.approve()
    assert free.status["answers"][0]["value"] == 62
    assert free.audit().rolls[0].grade == "bound"
    verified(free)


def test_a_comma_table_takes_the_replys_time_and_says_so(free):
    post(free, "釣果　直下コンマ\n01-50 ボウズ\n51-00 大物")
    free.say("えい", seconds=20.07)
    free.poll()
    assert re.search("コンマ0[67]　→ ボウズ", free.draft)
    free.approve()
    verified(free)


@pytest.mark.parametrize("anchor", ["↓1", ">>4", ">>4-6で多数決"])
def test_a_short_reply_at_a_named_post_goes_to_the_gm(free, anchor):
    post(free, f"1.紅茶 2.珈琲\n{anchor}")
    for who, body in zip("abcd", ["緑茶", "1", "1", "1"], strict=True):
        free.say(body, who)
    free.poll()
    assert free.status["phase"] == "decision"


def test_doubles_are_seen_beside_a_table_of_last_digits(sit):
    table = sit(scenario="free", protocol="dat")
    table.approve()
    post(table, "↓1コンマ一桁\n0～4 ミス\n5～9 ヒット\nゾロ目は追撃")
    number = table.say("そい", "a")
    table.poll()
    table.approve()
    tens, units = table.posts[number - 1].fraction[:2]
    label = "追撃" if tens == units else "ヒット" if units >= "5" else "ミス"
    assert [table.status["answers"][0][name] for name in ("value", "label")] == [int(units), label]
    verified(table)


def test_two_questions_in_one_post(free):
    post(free, "行動 ↓1　成否 ↓2コンマ")
    free.reply("殴る", "いけー")
    free.approve()
    assert [answer["subject"] for answer in free.status["answers"]] == ["行動", "成否"]
    verified(free)


def test_each_reply_answers_its_own_ask_of_several(free):
    post(free, "①名前 ↓1\n②年齢（10～20） ↓2\n\n性別は？ ↓3\n1.男\n2.女")
    free.reply("太郎", "17", "女")
    free.approve()
    answers = {answer["subject"]: answer["value"] for answer in free.status["answers"]}
    assert answers == {"名前": "太郎", "年齢": 17, "性別は？": 2}
    verified(free)


def test_the_gms_ask_is_open_beside_the_games(table):
    post(table, "犬の名前\n1. ポチ\n2. タロ\n↓1")
    table.reply("タロ")
    table.approve()
    assert (table.status["answers"][0]["label"], table.status["rolls"]) == ("タロ", [])
    number = table.reply("44")
    assert table.status["rolls"][0]["reply"] == number
    table.finish()


def test_dice_are_rolled_once_and_a_second_try_is_logged(free):
    writing.write(free.campaign, "強さ【1D100】")
    rolled = free.seen.draft.text
    assert re.fullmatch(r"強さ【1D100:\d+】", rolled)
    writing.edit(free.campaign, f"前置き\n{rolled}", rolled)
    free.reopen()
    assert free.seen.draft.text == f"前置き\n{rolled}"
    with free.campaign.transaction() as tx:
        writing.roll_again(tx, 2)
    assert free.seen.sheet.rolled[:2] == [rolled, f"振り直し：{rolled}"]
    again = free.seen.draft.text
    free.approve()
    assert free.posts[-1].body == again


def test_a_named_table_is_rolled_by_name(free):
    with free.campaign.transaction() as tx:
        values.keep_table(tx, "天気", "1-5 晴れ\n6 晴れ")
    assert re.fullmatch(r"【表:天気:\d 晴れ】", post(free, "【表:天気】").body)


def test_a_counter_keeps_to_its_range_and_is_printed(free):
    counter(free, "体力", "8", low="0", high="10")
    free.do(values.set_values, [values.parse_change("体力＋＝５")])
    assert post(free, "残り{体力}\n{ステータス}").body == "残り10\n体力 10／10"


def test_a_counter_takes_a_number_with_separators(free):
    counter(free, "所持金", "１，２００")
    values.set_values(free.campaign, free.seen.serial, [values.parse_change("所持金-=1,000")])
    assert free.status["counters"] == {"所持金": 200}


def test_a_secret_reaches_no_post_and_no_export(free):
    counter(free, "殺意", "7319", secret=True)
    with free.campaign.transaction() as tx:
        values.keep_notes(tx, "犯人は執事")
        values.keep_table(tx, "凶器", "刃物【1D1+{殺意}】\n鈍器【1D1+{殺意}】")
    post(free, "殺意は{殺意}\n{ステータス}\n【1D1+{殺意}】\n【1D1】＋{殺意}\n【表:凶器】")
    assert any(line.endswith("7320") for line in free.seen.sheet.rolled)
    post(free, "目標60　↓1　補正＋{殺意}")
    free.reply_for(1)
    free.do(actions.recap)
    free.approve()
    shown = [each.body for each in free.posts] + [export(free.campaign, kind).decode() for kind in FORMATS]
    assert [text for text in shown if re.search("7319|7320|執事", text)] == []
    verified(free)


def test_a_battle_between_typed_stats(free):
    free.do(one_offs.one_off, "戦闘", "山賊", "味方:50,40,30,20,10,5/敵:30,30,30,30,30,30")
    free.until(lambda seen: seen.phase == "idle")
    assert re.search("山賊に(勝利|敗北)", free.posts[-1].body)
    verified(free)


def test_a_doubt_is_put_to_the_gm_before_anything_is_sent(free):
    writing.write(free.campaign, "紅茶と珈琲のどちら？ ↓1")
    assert (free.status["phase"], free.status["decision"]["kind"]) == ("decision", "doubt")
    with pytest.raises(UserError):
        free.approve()
    free.decide()
    free.approve()
    free.reply("珈琲")
    free.approve()
    assert free.status["answers"][0]["label"] == "珈琲"
    verified(free)


def test_an_ask_that_is_only_story_asks_nothing(free):
    writing.write(free.campaign, "昨日の安価\n1. 森\n2. 港\n↓1")
    with free.campaign.transaction() as tx:
        writing.correct(tx, tx.draft.remarked("ask")[0].key, "story")
    free.approve()
    assert (free.seen.phase, free.posts[-1].body) == ("idle", "昨日の安価\n1. 森\n2. 港\n↓1")


def test_with_no_record_a_post_is_the_gms_text_alone(sit):
    table = sit(scenario="free", settings={"play.record": "none"})
    table.approve()
    text = "どうする？\n1. 進む\n2. 引き返す\n↓1"
    assert post(table, text).body == text
    table.reply("1")
    table.approve()
    assert table.status["answers"][0]["label"] == "進む"
    assert len({each.trip for each in table.posts[1:] if each.name == "GM"}) == 1
    assert "#" not in "".join(each.body for each in table.posts)


@pytest.fixture
def commanded(cli, tmp_path):
    (tmp_path / "config.toml").write_text("[board]\npost_interval = 0\n", encoding="utf-8")
    with PracticeBoard("dat") as board:
        board.url = board.create_thread("【安価】自由", "はじめます")
        assert cli("new", "卓", "--thread", board.url, "--dungeon", "free").exit_code == 0
        assert cli("approve", "卓").exit_code == 0
        yield board


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("前置き\n直下コンマ\n01-50 晴れ\n40-00 雨", 4),
        ("前置き\n直下コンマ\n01-30 晴れ\n51-00 雨", 4),
        ("前置き\n名前は >>2", 2),
        ("前置き\n\n直下コンマ＋{未知}\n01-50 晴れ\n51-00 雨", 3),
    ],
)
def test_write_names_the_line_of_a_fault_and_keeps_nothing(cli, commanded, text, line):
    result = cli("write", "卓", "-", stdin=text.encode())
    assert (result.exit_code, re.search(r"[Ll]ine (\d+)", result.stderr)[1]) == (2, str(line))
    assert json.loads(cli("status", "卓", "--json").stdout)["phase"] == "idle"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_an_evening_by_commands(cli, commanded, encoding):
    pages = "一枚目\r\n[SPLIT]\r\n好感度は{好感度}\r\n1. 森\r\n2. 港\r\n↓1\r\n[SPLIT]\r\n三枚目\r\n"
    assert cli("set", "卓", "好感度=10", "好感度+=2").exit_code == 0
    assert cli("write", "卓", "-", stdin=pages.encode(encoding)).exit_code == 0
    assert cli("approve", "卓", "--all").exit_code == 0
    now = json.loads(cli("status", "卓", "--json").stdout)
    assert (now["phase"], now["queued"], now["counters"]) == ("waiting", 1, {"好感度": 12})
    assert (now["waiting"]["options"], now["waiting"]["topic"]) == (["森", "港"], "vote")
    assert commanded.posts(commanded.url)[-1].body.startswith("好感度は12\n")
    commanded.post(commanded.url, "港")
    for command in ("poll", "approve", "approve"):
        assert cli(command, "卓").exit_code == 0
    assert commanded.posts(commanded.url)[-1].body == "三枚目"
    assert cli("audit", commanded.url).exit_code == 0


@pytest.mark.parametrize("board", ["dat", "shitaraba"])
def test_the_free_demo_audits(cli, board):
    final = json.loads(
        cli("demo", "--auto", "--game", "free", "--board", board, "--out", "out", "--json").stdout
    )
    assert (final["phase"], len(final["answers"])) == ("idle", 3)
    saved = f"out/thread-1.{'dat' if board == 'dat' else 'txt'}"
    assert json.loads(cli("audit", saved, "--json").stdout)["verdict"] == "verified"


def test_the_game_does_not_take_a_reply_that_a_later_ask_has_yet_to_look_at(table):
    post(table, "犬の名前\n1. ポチ\n2. タロ\n↓1")
    table.reply("1か2", "2")
    assert (table.status["decision"]["kind"], table.status["rolls"]) == ("ruling", [])
    table.decide("skip")
    assert (table.status["answers"][0]["label"], table.status["rolls"]) == ("タロ", [])


def test_a_vote_whose_labels_cannot_be_found_again_is_checked_by_its_numbers(free, monkeypatch):
    post(free, "行き先\n1. 森\n2. 港\n↓1～3で多数決")
    free.reply("2", "1", "2")
    free.approve()
    monkeypatch.setattr(own_asks, "find_asks", lambda *_: find_asks(""))
    verified(free)


def test_a_deleted_ask_of_the_gms_own_is_no_accusation(free):
    asking = post(free, "扉　成功率50％　↓1")
    free.board.delete(free.url, asking.number)
    post(free, "窓　成功率50％　↓1")
    free.until(lambda seen: seen.phase == "idle")
    assert free.audit().verdict == "unverifiable"


@pytest.mark.parametrize("split", [False, True])
def test_a_campaign_may_move_before_its_opening(sit, split):
    table = sit(gm={"split": split})
    table.do(actions.move_thread)
    table.finish()
    assert len(table.status["threads"]) == 2


def test_the_summary_keeps_the_story_and_leaves_out_the_signatures(free):
    post(free, "港に着いた。\n※署名をお忘れなく")
    page = export(free.campaign, "html").decode()
    assert "※署名をお忘れなく" in page
    assert ("※公開鍵" in free.posts[1].body, "※公開鍵" in page, "※署名 0" in page) == (True, False, False)


def test_a_vote_from_the_form_keeps_its_labels_beside_a_typed_menu(free):
    free.do(one_offs.one_off, "投票", "道", "右、左")
    post(free, "行き先\n1. 森\n2. 港\n↓1")
    free.reply("2")
    free.approve()
    assert {answer["label"] for answer in free.status["answers"]} == {"左", "港"}
    verified(free)


def test_a_reply_from_two_threads_back_is_named_as_such(free):
    post(free, "行き先\n1. 森\n2. 港\n↓1～2で多数決")
    first = free.reply("1")
    free.do(anchoring.rule, first, None)
    for _ in range(2):
        free.evening.time += 60
        free.do(actions.move_thread)
        free.approve()
    free.reply("2", "2")
    assert f"※前々スレ{first}は無効" in free.draft
    free.approve()
    verified(free)
