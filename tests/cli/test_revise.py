import json
import re
from pathlib import Path

from gm_assist.practice.board import PracticeBoard
from tests.harness import CAVE


def test_it_shows_what_changes_and_a_dry_run_changes_nothing(cli):
    text = Path(CAVE).read_text(encoding="utf-8") + "[[items]]\nname = '松明'\n"
    Path("new.toml").write_text(text.replace("length = 5", "length = 200"), encoding="utf-8")
    with PracticeBoard("dat") as board:
        cli("new", "a", "--thread", board.create_thread("テスト", "始めます"), "--dungeon", CAVE)
        assert cli("approve", "a").exit_code == 0
        before = json.loads(cli("status", "a", "--json").stdout)
        said = cli("revise", "a", "new.toml", "--dry-run").stdout
        assert said.splitlines()[:2] == ["Changed: areas › 洞穴 › length  5 → 200", "Added: items › 松明"]
        assert [int(rate) > 50 for rate in re.findall(r"(\d+)% clear", said)] == [True, False]
        assert json.loads(cli("status", "a", "--json").stdout) == before
        assert "Added: items › 松明" in cli("revise", "a", "new.toml").stdout
        assert json.loads(cli("status", "a", "--json").stdout) != before


def test_a_backup_that_lacks_a_revision_is_told_to_revise_and_not_to_approve(cli, monkeypatch):
    monkeypatch.setenv("GM_ASSIST_PASSPHRASE", "合言葉")
    text = Path(CAVE).read_text(encoding="utf-8")
    Path("new.toml").write_text(text.replace("length = 5", "length = 6"), encoding="utf-8")
    with PracticeBoard("dat") as board:
        url = board.create_thread("テスト", "始めます")
        cli("new", "a", "--thread", url, "--dungeon", CAVE)
        for words in (
            "approve a",
            "backup a old",
            "revise a new.toml",
            "approve a",
            "decide a reanchor",
            "approve a",
        ):
            assert cli(*words.split()).exit_code == 0
        said = cli("restore", "b", "old").stdout
        assert "gm-assist revise b FILE" in said
        assert "approve" not in said
        assert "Waiting for the players" in cli("revise", "b", "new.toml").stdout
