import json

import pytest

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


def test_a_later_campaign_uses_what_was_learnt(cli, board, monkeypatch):
    name = forum.stored_name
    monkeypatch.setattr(forum, "stored_name", lambda field, _: name(field[:11], "dat"))  # 10-character trips
    monkeypatch.setattr(forum.Forum, "_rolled", lambda self, body, thread: body)
    assert json.loads(cli("preflight", board.url, "--yes", "--json").stdout)["family"] == "shitaraba"
    assert "roll dice" in cli("new", "a", "--thread", board.url, "--set", "play.chance=board_dice").stderr
    assert "play.hidden=digest" in cli("new", "a", "--thread", board.url).stdout
    assert cli("approve", "a").exit_code == 0
    assert json.loads(cli("audit", board.url, "--json").stdout)["verdict"] == "verified"


def test_a_challenge_offers_copy_and_paste(cli, board):
    board.fail("challenge", on="write")
    result = cli("preflight", board.url, "--yes")
    assert (result.exit_code, "--manual" in result.stderr) == (1, True)
