import json
from pathlib import Path

import pytest

from gm_assist.practice.board import PracticeBoard
from tests.harness import CAVE


@pytest.fixture
def board():
    with PracticeBoard("dat") as board:
        board.url = board.create_thread("テスト", "始めます")
        yield board


@pytest.fixture
def status(cli, board):
    cli("new", "a", "--thread", board.url, "--dungeon", "free")
    cli("approve", "a")
    return lambda: json.loads(cli("status", "a", "--json").stdout)


@pytest.mark.parametrize(
    ("changes", "counters"),
    [
        ("HP=10 ＨＰ＋＝３ hp-=1", {"HP": 12}),
        ("好感度=10 好感度ー＝３ 好感度‐=1", {"好感度": 6}),
        ("好感度=ー3", {"好感度": -3}),
        ("パワー=3 パワー=4", {"パワー": 4}),
    ],
)
def test_set_takes_what_a_japanese_keyboard_types(cli, status, changes, counters):
    assert cli("set", "a", *changes.split()).exit_code == 0
    assert status()["counters"] == counters


@pytest.mark.parametrize("change", ["好感度*=2", "好感度／＝２", "好感度==2"])
def test_an_unknown_sign_makes_no_counter(cli, status, change):
    assert cli("set", "a", change).exit_code == 2
    assert status()["counters"] == {}


def test_a_slip_for_a_games_value_is_pointed_out(cli, board):
    cli("new", "b", "--thread", board.url, "--dungeon", CAVE)
    cli("approve", "b")
    assert "new counter" not in cli("set", "b", "進行度=3", "進行度ー=1").stdout
    assert "“進行渡” is a new counter" in cli("set", "b", "進行渡+=1").stdout
    assert "進行度=2" in cli("sheet", "b").stdout.splitlines()


def test_secrets_ranges_tables_and_notes(cli, status):
    Path("weather.txt").write_text("雨\r\n雨\r\n", encoding="cp932")
    cli("set", "a", "疑惑=77777777", "HP=5")
    words = "sheet a --secret 疑惑 --range ＨＰ -3 10 --table 天気 weather.txt --notes -"
    assert "Secret counter: 疑惑=77777777" in cli(*words.split(), stdin="犯人は執事").stdout
    cli("set", "a", "HP-=99")
    cli("write", "a", "-", stdin="{疑惑}と{HP}【表:天気】")
    assert status()["draft"]["body"] in [f"？？？と-3【表:天気:{face} 雨】" for face in (1, 2)]
    cli("approve", "a")
    for kind in ("html", "status", "markdown"):
        page = cli("export", "a", "--format", kind).stdout
        assert "執事" not in page
        assert "77777777" not in page
    shown = cli("sheet", "a", "--reveal", "疑惑", "--drop", "HP", "--drop", "天気").stdout
    assert shown.splitlines()[-2:] == ["Counter: 疑惑=77777777", "犯人は執事"]


def test_a_bad_change_to_the_sheet_changes_nothing(cli, status):
    cli("set", "a", "HP=5")
    assert cli("sheet", "a", "--secret", "HP", "--drop", "MP").exit_code == 2
    assert "Counter: HP=5" in cli("sheet", "a").stdout


def test_the_queue_is_reordered_and_cleared(cli, status, board):
    pages = "\n[SPLIT]\n".join(["朝だ", "昼だ", "夜だ", "夢だ"])
    cli("write", "a", "-", stdin=pages)
    assert cli("queue", "a", "--drop", 5).exit_code == 2
    assert cli("queue", "a", "--move", 3, 1, "--drop", 2).stdout.split()[1::2] == ["夜だ", "朝だ", "夢だ"]
    cli("approve", "a", "--all")
    assert [post.body for post in board.posts(board.url)[2:]] == ["夜だ", "朝だ", "夢だ"]
    cli("write", "a", "-", stdin=pages)
    assert cli("queue", "a", "--clear").stdout == "The queue is empty.\n"
    assert (status()["phase"], status()["queued"]) == ("idle", 0)


def test_an_owner_is_joined_to_a_value_in_either_games_way(cli, board):
    cli("new", "b", "--thread", board.url, "--dungeon", "satasupe")
    cli("approve", "b")
    assert "new counter" not in cli("set", "b", "銀次の肉体点－＝２").stdout
    assert "銀次・肉体点=8" in cli("sheet", "b").stdout.splitlines()


def test_the_advice_for_an_overtaken_anchor_works(cli, status, board):
    cli("write", "a", "-", stdin="1.森 2.港 >>4\n[SPLIT]\n着いた")
    board.post(board.url, "支援")
    said = cli("poll", "a").stdout
    assert "decide a discard" in said
    assert "approve" not in said
    cli("decide", "a", "discard")
    cli("write", "a", "-", stdin="1.森 2.港 >>6")
    assert cli("approve", "a", "--all").exit_code == 0
    assert (status()["phase"], status()["queued"]) == ("waiting", 1)
