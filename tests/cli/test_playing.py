"""A campaign as a script plays it."""

import json
import os
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

from gm_assist.campaign.sending import outbox
from gm_assist.cli import commands
from gm_assist.practice.board import PracticeBoard
from gm_assist.thread.trips import trip
from tests.harness import CAVE


@pytest.fixture(params=["dat", "shitaraba"])
def board(request):
    with PracticeBoard(request.param) as board:
        board.url = board.create_thread("【安価】洞穴", "はじめます")
        board.family = {"dat": "0ch"}.get(request.param, request.param)
        yield board


@pytest.fixture
def status(cli):
    return lambda name="洞穴": json.loads(cli("status", name, "--json").stdout)


@pytest.fixture
def started(cli, board):
    assert cli("new", "洞穴", "--thread", board.url + "l50", "--dungeon", CAVE).exit_code == 0
    assert cli("approve", "洞穴").exit_code == 0
    return board


def test_a_whole_campaign_by_commands(cli, started, status):
    for step in range(300):
        now = status()
        if now["phase"] == "finished":
            break
        if waiting := now["waiting"]:
            started.post(
                started.url, "37で" if waiting["kind"] == "number" else waiting["options"][0], who=str(step)
            )
        command = {"draft": "approve", "decision": "decide", "waiting": "poll"}[now["phase"]]
        assert cli(command, "洞穴").exit_code == 0
    assert now["outcome"] in ("cleared", "game_over")
    posts = {post.number: post for post in started.posts(started.url)}
    for roll in now["rolls"]:
        assert (posts[roll["reply"]].body, roll["hidden"]) == ("37で", int(roll["key"][:2]))
        assert roll["total"] == ((roll["hidden"] + 37) % 100 or 100)
        assert posts[roll["asked_at"]].trip == trip(roll["key"], started.family)
    result = cli("audit", started.url, "--dungeon", CAVE, "--json", "--html", "report.html")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["verdict"], report["scope"]) == (0, "verified", "replayed")
    assert {roll["key"] for roll in now["rolls"]} <= {roll["key"] for roll in report["rolls"]}
    assert now["rolls"][0]["key"] in Path("report.html").read_text(encoding="utf-8")


def test_posting_by_hand(cli, started, status):
    started.post(started.url, "5")
    cli("poll", "洞穴")
    draft = status()["draft"]
    shown = cli("approve", "洞穴", "--manual").stdout
    assert draft["name"] in shown and draft["body"] in shown
    assert (status()["phase"], started.posts(started.url)[-1].body) == ("sent", "5")
    started.post(started.url, draft["body"], name=draft["name"], who="gm")
    cli("poll", "洞穴")
    assert status()["phase"] in ("waiting", "decision")


def test_an_ambiguous_reply_and_the_end_of_a_night(cli, started, status):
    started.post(started.url, "30か70")
    assert "30か70" in cli("poll", "洞穴").stdout
    assert cli("decide", "洞穴", "500").exit_code == 2
    cli("decide", "洞穴", "７０")
    assert status()["rolls"][0]["value"] == 70
    assert cli("approve", "洞穴", "--stop").exit_code == 0
    assert "▼安価" not in started.posts(started.url)[-1].body
    assert status()["decision"]["options"] == ["resume"]


def test_a_backup_is_restored_under_its_passphrase(cli, started, status):
    assert cli("backup", "洞穴", "a.bak", stdin="合言葉\n合言葉\n").exit_code == 0
    assert cli("backup", "洞穴", "a.bak").exit_code == 2
    started.post(started.url, "5")
    cli("poll", "洞穴")
    cli("approve", "洞穴")
    assert "passphrase is wrong" in cli("restore", "写し", "a.bak", stdin="違う\n").stderr
    assert cli("restore", "写し", "a.bak", stdin="合言葉\n").exit_code == 0
    assert status("写し") == status()


@pytest.mark.parametrize(("fault", "said"), [("challenge", "copy and paste"), ("reset", "")])
def test_a_post_that_does_not_go_out_exits_1(cli, started, status, monkeypatch, fault, said):
    monkeypatch.setattr(outbox, "_READ_BACKS", ())
    started.post(started.url, "5")
    cli("poll", "洞穴")
    draft = status()["draft"]
    started.fail(fault, on="write")
    result = cli("approve", "洞穴")
    assert (result.exit_code, said in result.stderr, status()["draft"]) == (1, True, draft)


@pytest.mark.parametrize("fault", ["503", "429", "challenge"])
def test_a_board_that_will_not_serve_exits_1(cli, started, fault):
    started.fail(fault)
    assert cli("poll", "洞穴").exit_code == 1


def test_a_keyword_may_be_in_any_case_or_width(cli, board):
    Path("config.toml").write_bytes('\ufeff[play]\r\npace = "Classic"\r\ntie = "ｄｉｃｅ"\r\n'.encode())
    opening = cli("new", "a", "--thread", board.url).stdout
    assert "表も別の酉と安価で振る" in opening and "同数はダイス" in opening


def test_bad_input_is_one_message_and_creates_nothing(cli, board, tmp_path):
    Path("broken.toml").write_text("title = ", encoding="utf-8")
    Path("bad.toml").write_text("[board]\npost_intervall = 1\n", encoding="utf-8")
    archived = board.create_thread("昔", "昔")
    board.archive(archived)
    for words, said in (
        (["a", "--thread", "こんにちは"], "URL"),
        (["a", "--thread", board.url[:-2] + "99/"], "thread"),
        (["a", "--thread", archived], "archived"),
        (["a", "--thread", board.url, "--dungeon", "broken.toml"], "broken.toml"),
        (["a", "--thread", board.url, "--dungeon", "casle"], "castle"),
        (["a", "--thread", board.url, "--config", "bad.toml"], "post_interval"),
        (["a", "--thread", board.url, "--config", "none.toml"], "none.toml"),
        (["a", "--thread", board.url, "--set", "play.pace"], "KEY=VALUE"),
        (["a", "--thread", board.url, "--state", "謎=1"], "謎"),
        (["../a", "--thread", board.url], "cannot name"),
    ):
        result = cli("new", *words)
        assert (result.exit_code, said in result.stderr) == (2, True), (words, result.output)
    assert not list(tmp_path.glob("**/campaigns/*.sqlite"))
    assert [cli(command, "a").exit_code for command in ("status", "poll", "approve", "decide")] == [2] * 4


@pytest.mark.parametrize(("protocol", "file"), [("dat", "thread-1.dat"), ("shitaraba", "thread-1.txt")])
def test_the_demo_repeats_by_seed_and_its_files_audit(cli, protocol, file):
    words = "demo", "--auto", "--dungeon", "tutorial", "--board", protocol, "--seed", 2, "--out"
    final = json.loads(cli(*words, "a", "--json").stdout)
    assert (final["phase"], final["waits"] >= len(final["rolls"]) > 0) == ("finished", True)
    assert cli(*words, "b").stdout.count("：GM ◆") == final["gm_posts"]
    data = Path("a", file).read_bytes()
    assert data == Path("b", file).read_bytes()
    assert cli("audit", "-", stdin=data).exit_code == 0
    lines = data.splitlines(keepends=True)
    ask = final["rolls"][1]["asked_at"]
    assert cli("audit", "-", stdin=b"".join(lines[: ask - 1] + lines[ask:])).exit_code == 3
    assert cli("audit", "config.toml").exit_code == 2


def program(*words, **environment):
    return subprocess.run(
        [sys.executable, *words], env=os.environ | environment, capture_output=True, check=True
    )


def test_output_survives_a_cp932_console_a_japanese_path_and_any_time_zone():
    words = "-m", "gm_assist", "--lang", "ja"
    awkward = {"PYTHONIOENCODING": "cp932", "PYTHONUTF8": "0", "TZ": "Pacific/Kiritimati"}
    demo = "demo", "--auto", "--dungeon", "tutorial", "--seed", "1", "--out"
    assert "お付き合い" in program(*words, *demo, "表 ソ", **awkward).stdout.decode("cp932")
    program(*words, *demo, "plain", TZ="America/Los_Angeles")
    data = Path("表 ソ/thread-1.txt").read_bytes()
    assert data == Path("plain/thread-1.txt").read_bytes()
    Path("絵文字.txt").write_bytes(data.replace(b"<>GM<>", b"<>&#128512;<>"))
    assert "お付き合い" in program(*words, "read", "絵文字.txt", **awkward).stdout.decode("cp932")
    assert "😀" in program(*words, "read", "絵文字.txt", "--json", **awkward).stdout.decode()
    assert "検証済み" in program(*words, "audit", "絵文字.txt", **awkward).stdout.decode("cp932")


def test_a_post_cannot_drive_the_terminal(cli, started):
    started.post(started.url, "30か70\x07\x08")
    for words in (("poll", "洞穴"), ("read", started.url)):
        shown = cli(*words).stdout
        assert "30か70" in shown and not {"\x07", "\x08"} & set(shown)


def test_help_lists_every_command(cli):
    listed = re.findall(r"^  (\w+)  ", cli("--help").stdout, re.MULTILINE)
    assert sorted(listed) == [module.name for module in pkgutil.iter_modules(commands.__path__)]


def test_help_imports_nothing_heavy():
    imported = program("-X", "importtime", "-m", "gm_assist", "--help").stderr.decode()
    assert " click" in imported
    heavy = "pydantic", "httpx", "flask", "cryptography", "bs4", "passlib", "sqlite3", "apscheduler", "pygal"
    assert [name for name in heavy if f" {name}" in imported] == []


def test_a_contest_of_comma_is_refused_where_stamps_have_none(cli, started):
    result = cli("write", "洞穴", "-", stdin="武器は？\n↓1～3でコンマが一番高いものを採用")
    assert (result.exit_code, "no hundredths" in result.stderr) == (
        (2, True) if started.family == "shitaraba" else (0, False)
    )


@pytest.mark.parametrize("opened", [True, False])
def test_anchor_gives_no_outcome_for_a_roll_with_a_hidden_number(cli, board, opened):
    cli("new", "卓", "--thread", board.url, "--dungeon", "free")
    if opened:
        cli("approve", "卓")
    cli("write", "卓", "-", stdin="成功率70％ ↓1")
    cli("approve", "卓")
    result = cli("anchor", board.url, "--after", board.post(board.url, "55") - 1, "--json")
    found = json.loads(result.stdout)
    assert (found["value"], found["outcome"]) == (55, None)
    assert "hidden in the trip" in result.stderr
