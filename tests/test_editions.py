"""A later release, with other rules, wording and reader, against what has been published."""

import inspect
import re
from dataclasses import replace
from importlib import import_module

import pytest

from gm_assist.audit import audit
from gm_assist.boards.sources import parse_thread
from gm_assist.campaign.doing.actions import upgrade
from gm_assist.games import GAMES, game_type
from gm_assist.rules.engine import Choose, Dice
from gm_assist.thread import replies
from gm_assist.thread.open_table import OwnAsk
from gm_assist.thread.reading import Reading
from gm_assist.thread.text import fold
from gm_assist.wording import SETS, shipped
from tests.audit import test_spoiled
from tests.audit.played import busy, free, old, quick  # noqa: F401
from tests.fixtures.test_frozen import back_on_a_board, each, home, opened, saved  # noqa: F401
from tests.harness import codes, explained, table_at

OMEN = Dice("omen", 1, 20)
KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ"))}
NOTHING = Reading("none")


def swap_games(monkeypatch, subclass):
    for name, title in GAMES.items():
        monkeypatch.setattr(import_module(f"gm_assist.games.{name}.game"), title, subclass(game_type(name)))


def with_omens(game):
    class Later(game):
        """Its new revision begins each step with a D20, so a replay under the wrong rules goes astray."""

        latest = game.latest + 1

        def step(self, state):
            if self.revision == self.latest:
                yield OMEN
            yield from super().step(state)

        def subject(self, question):
            return "前兆" if question == OMEN else super().subject(question)

        def prompt(self, state, question, words):
            return [] if question == OMEN else super().prompt(state, question, words)

    return Later


def crude_choice(body, options):
    found = (o.label for n, o in enumerate(options, 1) if fold(body) in (fold(o.label), o.mark or str(n)))
    return next((Reading("value", label) for label in found), NOTHING)


def crude_number(body, low=1, high=100, *_):
    return Reading("value", int(body)) if body.isdecimal() and low <= int(body) <= high else NOTHING


def reworded(game):
    class Later(game):
        def subject(self, question):
            return f"例の{super().subject(question)}"

        def menu(self, state, question):
            menu = super().menu(state, question)
            return replace(menu, options=menu.options[::-1]) if isinstance(question, Choose) else menu

        def read(self, state, question, post):
            return crude_choice(post.body, self.menu(state, question).options)

    return Later


def become_later(monkeypatch):
    for templates in map(shipped, SETS):
        for name, template in list(templates.items()):
            text = re.sub(r"\{.*?\}|(.)", lambda m: m[0].translate(KATAKANA) if m[1] else m[0], template.text)
            monkeypatch.setitem(templates, name, replace(template, text=text and f"{text}ッス"))
    swap_games(monkeypatch, reworded)
    monkeypatch.setattr(replies, "read_number", crude_number)
    monkeypatch.setattr(replies, "read_choice", crude_choice)
    monkeypatch.setattr(replies, "read_text", lambda body: Reading("value", body.split("\n")[0]))
    monkeypatch.setattr(OwnAsk, "read", lambda ask, post: NOTHING)


@pytest.fixture
def later(monkeypatch):
    become_later(monkeypatch)


def text_of(table):
    return "\n".join(post.body for thread in table.threads() for post in thread.posts)


def settle_one(table):
    table.until(lambda seen: seen.phase == "waiting")
    ask, waits = table.seen.waiting.ask, table.status["waits"]
    table.reply("2")
    table.until(lambda seen: seen.phase in ("waiting", "finished"))
    assert table.status["waits"] > waits
    return ask


@each("*/*-half")
def test_a_campaign_plays_on_under_its_rules_then_moves_up(home, path, monkeypatch):  # noqa: F811
    swap_games(monkeypatch, with_omens)
    with back_on_a_board(home, opened(home, path), path) as table:
        for _ in range(3):
            settle_one(table)
        assert "D20[" not in text_of(table)
        table.do(upgrade)
        report = table.finish()
        assert (report.scope, "版に改めます" in explained(report)) == ("replayed", True)
        assert "D20[" in text_of(table).partition("版に改めます")[2]
        monkeypatch.undo()
        assert codes(table.audit(), "warning") == ["other_rules"]


@each("*/*-*/")
def test_a_frozen_thread_is_verified_by_a_later_release(path, later):
    report = audit([parse_thread(data) for data in saved(path)])
    assert (report.verdict, report.scope) == ("verified", "replayed"), explained(report)


def test_so_are_todays(quick, busy, free, later):  # noqa: F811
    reports = [honest.audit(honest.posts) for honest in (quick, busy, free)]
    assert [(r.verdict, r.scope) for r in reports] == [("verified", "replayed")] * 3, [
        *map(explained, reports)
    ]
    assert "read_otherwise" in codes(reports[0])


@each("*/*-half")
def test_a_frozen_open_ask_settles(home, path, later):  # noqa: F811
    with back_on_a_board(home, opened(home, path), path) as table:
        settle_one(table)
        assert "ッス" in text_of(table)
        assert table.audit().verdict == "verified"


@pytest.mark.parametrize("scenario", ["castle", "satasupe"])
def test_an_open_choice_keeps_the_options_that_readers_saw(tmp_path, monkeypatch, scenario):
    with table_at(tmp_path, scenario=scenario) as table:
        table.until(lambda seen: seen.phase == "waiting" and seen.waiting.ask.options)
        become_later(monkeypatch)
        table.reopen()
        ask = settle_one(table)
        assert f"「{ask.options[1].label}」" in table.posts[-1].body
        assert table.audit().verdict == "verified"


TAMPERINGS = [test for name, test in vars(test_spoiled).items() if name.startswith("test_")]


@pytest.mark.parametrize("test", TAMPERINGS, ids=lambda test: test.__name__.removeprefix("test_"))
def test_a_later_release_catches_every_tampering(old, quick, later, test):  # noqa: F811
    wanted = inspect.signature(test).parameters
    for honest in [old] if "old" in wanted else [old, quick]:
        test(honest)
