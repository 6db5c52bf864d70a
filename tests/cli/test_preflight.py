import json
import re
from types import SimpleNamespace

import pytest

from gm_assist.boards.address import parse_address
from gm_assist.boards.client import Client, Submission
from gm_assist.campaign.profiles import profile_for, read_profile
from gm_assist.practice import forum
from gm_assist.practice.board import PracticeBoard


@pytest.fixture
def board():
    with PracticeBoard("dat") as board:
        board.url = board.create_thread("テスト", "試し書き")
        yield board


@pytest.mark.parametrize(
    ("protocol", "family", "extras"), [("dat", "0ch", True), ("shitaraba", "shitaraba", False)]
)
def test_it_reports_what_came_back_of_one_post(cli, protocol, family, extras):
    with PracticeBoard(protocol, cap=40) as board:
        url = board.create_thread("テスト", "試し書き")
        result = cli("preflight", url, "--yes", "--json")
        _, post = board.posts(url)
    found = json.loads(result.stdout)
    assert (result.exit_code, found["post"], found["trip"], found["family"]) == (0, 2, post.trip, family)
    assert found["tag_survived"] and found["aa_survived"]
    assert (found["has_dice"], found["has_comma"]) == (extras, extras)


def test_nothing_is_sent_without_approval(cli, board):
    assert cli("preflight", board.url, stdin="n\n").exit_code == 1
    assert len(board.posts(board.url)) == 1


def test_consent_is_asked_for_even_with_yes(cli):
    with PracticeBoard("dat", consent=True) as board:
        url = board.create_thread("テスト", "試し書き")
        assert cli("preflight", url, "--yes", stdin="n\n").exit_code == 1
        assert len(board.posts(url)) == 1
        assert "as predicted" in cli("preflight", url, "--yes", stdin="y\n").stdout


def test_a_word_filter_and_changed_aa_are_reported(cli, board, monkeypatch):
    stored = forum.stored_text
    monkeypatch.setattr(forum, "stored_text", lambda text, *a: stored(text.replace("敗北", "敗☆北"), *a))
    result = cli("preflight", board.url, "--yes")
    assert (result.exit_code, "word filter" in result.stdout, "AA: intact" in result.stdout) == (
        1,
        True,
        True,
    )
    monkeypatch.setattr(forum, "stored_text", lambda text, *a: stored(text.replace("　 ", "　"), *a))
    result = cli("preflight", board.url, "--yes")
    assert (result.exit_code, "! AA" in result.stdout) == (0, True)


def test_a_later_campaign_uses_what_was_learnt(cli, board):
    board.habits.ten_character_trips, board.habits.dice = True, False
    assert json.loads(cli("preflight", board.url, "--yes", "--json").stdout)["family"] == "0ch10"
    assert "roll dice" in cli("new", "a", "--thread", board.url, "--set", "play.chance=board_dice").stderr
    assert "10-character trips" in cli("new", "a", "--thread", board.url).stdout
    assert cli("approve", "a").exit_code == 0
    assert json.loads(cli("audit", board.url, "--json").stdout)["verdict"] == "verified"


def test_a_challenge_offers_copy_and_paste(cli, board):
    board.fail("challenge", on="write")
    result = cli("preflight", board.url, "--yes")
    assert (result.exit_code, "--manual" in result.stderr) == (1, True)


@pytest.fixture
def profiles(tmp_path):
    """Stands for the home that `cli` used."""
    return lambda: SimpleNamespace(root=next(tmp_path.rglob("boards.json")).parent)


def test_a_board_that_wants_utf8_is_found_out_and_then_written_to_in_it(cli, board, profiles):
    board.habits.utf8_forms = True
    found = json.loads(cli("preflight", board.url, "--yes", "--json").stdout)
    assert (found["post"], found["encoding"], found["tag_survived"]) == (3, "utf-8", True)
    assert json.loads(cli("preflight", board.url, "--yes", "--json").stdout)["post"] == 4
    with Client(encoding_of=lambda address: read_profile(profiles(), address).encoding) as client:
        client.send(parse_address(board.url), Submission("進行役", "", "髙い塔"))
    assert board.posts(board.url)[-1][1::4] == ("進行役", "髙い塔")


def test_the_second_post_needs_approval_too(cli, board):
    board.habits.utf8_forms = True
    assert cli("preflight", board.url, stdin="y\nn\n").exit_code == 1
    assert len(board.posts(board.url)) == 2


def test_a_refusal_is_sent_in_no_other_encoding_and_has_its_own_advice(cli, board):
    board.habits.in_a_row = (1, 1)
    result = cli("preflight", board.url, "--yes")
    assert (result.exit_code, "others have posted" in result.stderr, "utf-8" in result.stderr) == (
        1,
        True,
        False,
    )


def test_the_advice_for_a_code_works(cli, board):
    board.habits.authentication = True
    refused = cli("preflight", board.url, "--yes")
    assert (refused.exit_code, "in a browser" in refused.stderr) == (1, True)
    assert board.authenticate(re.search("認証コード'([0-9]+)'", refused.stderr)[1])
    assert cli("preflight", board.url, "--yes").exit_code == 0


def test_a_stopped_thread_is_not_tried(cli, board):
    board.stop(board.url)
    result = cli("preflight", board.url, "--yes")
    assert (result.exit_code, "takes no more posts" in result.stderr) == (2, True)


def test_an_untried_board_has_no_dice_and_an_earlier_profile_opens(tmp_path):
    home, address = SimpleNamespace(root=tmp_path), parse_address("https://a.example/test/read.cgi/b/1/")
    assert dict(profile_for(home, address)) == {
        "family": "0ch",
        "trip_length": 12,
        "has_dice": False,
        "encoding": None,
    }
    (tmp_path / "boards.json").write_text(
        '{"https://a.example/b": {"family": "vip", "trip_length": 12, "has_dice": true}}', "utf-8"
    )
    assert dict(profile_for(home, address)) == {
        "family": "vip",
        "trip_length": 12,
        "has_dice": True,
        "encoding": None,
    }
