"""The manual's examples are run, and its lists are held against the code."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path
from textwrap import dedent

import click
import pytest

from gm_assist.campaign.config import Config, read_config
from gm_assist.cli import main
from gm_assist.practice.board import PracticeBoard

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}
COMMAND = re.compile(r"^(?:    |\$ )(?:gm-assist|python3 run\.py) (?!test|bench)(?!.*\[)(.*)", re.MULTILINE)


def text(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)\n```", text(page), re.MULTILINE | re.DOTALL)


@pytest.fixture
def desk(cli, tmp_path, monkeypatch):
    """A folder with the files and the campaign that the examples name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GM_ASSIST_PASSPHRASE", "合言葉")
    Path("config.toml").write_text("[board]\npost_interval = 0\n", encoding="utf-8")
    Path("story.txt").write_text("風が止んだ。", encoding="utf-8")
    shutil.copy(ROOT / "tests/scenarios/samples/service.json", "mina.json")
    for number, path in enumerate(sorted(ROOT.glob("tests/fixtures/v1/dungeon-finished/thread-*")), 1):
        shutil.copy(path, f"thread-{number}.dat")
    with PracticeBoard("dat") as board:
        url = board.create_thread("【安価】城", "はじめます")
        for number in range(420):
            board.post(url, "筋 37", who=str(number))
        Path("thread.dat").write_bytes(board.raw(url))
        cli("new", "NAME", "--thread", url)
        yield board.create_thread("【安価】城", "はじめます")


@pytest.mark.parametrize("page", [page for page in PAGES if COMMAND.search(text(page))])
def test_each_command_runs(cli, desk, page):
    for line in COMMAND.findall(text(page)):
        words = [desk if word == "URL" else word for word in shlex.split(line, comments=True)]
        if words[0] == "serve" or (words[0] == "demo" and "--auto" not in words):
            words.append("--help")  # they run until stopped, and the browser tests run them
        result = cli(*words, *["--runs", "20"] * (words[0] == "simulate"), stdin="y\n")
        assert result.exit_code == 0, (line, result.output)


def test_the_output_shown_is_the_output_given(cli):
    shown = [block.partition("\n") for page in PAGES for block in blocks(page, "console") if "\n" in block]
    assert shown
    for command, _, output in shown:
        assert cli(*shlex.split(command)[2:]).stdout.rstrip() == output


def test_the_readmes_excerpt_is_the_demos(cli):
    words, excerpt = re.search(r"From `(demo .*?)`.*?\n\n(.*?)\n\n## ", text("README.md"), re.DOTALL).groups()
    assert dedent(excerpt) in cli(*words.split()).stdout


def test_the_example_dungeon_is_sound(cli, tmp_path):
    (tmp_path / "a.toml").write_text(blocks("scenarios.md", "toml")[0], encoding="utf-8")
    assert "no problems" in cli("check", tmp_path / "a.toml").stdout


@pytest.mark.parametrize("page", PAGES)
def test_each_link_leads_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text(page)):
        target = PAGES[page].parent / file if file else PAGES[page]
        assert target.exists(), file
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [each.lower().replace(" ", "-") for each in headings], (file, heading)


def test_every_option_is_listed():
    context = click.Context(main)
    for name in main.list_commands(context):
        row = re.search(rf"^\| `{name}\b.*", text("commands.md"), re.MULTILINE)[0]
        options = {p.opts[0] for p in main.get_command(context, name).params if isinstance(p, click.Option)}
        shared = {"--home", "--config", "--lang"}
        assert set(re.findall(r"--[a-z-]+", row)) == options - shared, name


def test_the_sample_config_has_every_setting_at_its_default():
    sample = re.sub("# (?=record |hidden |chance )", "", (ROOT / "config.toml").read_text(encoding="utf-8"))
    assert tomllib.loads(sample) == Config().model_dump()
    assert read_config(ROOT / "config.toml").model_dump() == Config().model_dump()
    settings = [key for table in Config().model_dump().values() for key in table]
    assert [key for key in settings if f"`{key}`" not in text("commands.md")] == []
