import re
import shutil
import threading
from contextlib import ExitStack

import pytest
from bs4 import BeautifulSoup
from waitress.server import create_server

from gm_assist.campaign import poller
from gm_assist.campaign.home import Home
from gm_assist.campaign.view import view
from gm_assist.cli import rehearsal
from gm_assist.console import create_app, forecast
from gm_assist.practice.board import PracticeBoard
from gm_assist.practice.bots import Bots, Evening


class Table:
    """A campaign on the practice board, with the console's routes in front of it."""

    def __init__(self, stage):
        self.stage, self.board, self.campaign = stage, stage.board, stage.campaign
        self.app = create_app(stage.home)
        self.client = self.app.test_client()

    @property
    def seen(self):
        return view(self.campaign)

    @property
    def posts(self):
        return self.board.posts(self.stage.url)

    @property
    def draft(self):
        return "\n".join(block.text for block in self.seen.draft.blocks)

    def page(self, path="/c/demo", language="en"):
        response = self.client.get(path, headers={"Accept-Language": language})
        assert response.status_code == 200
        return BeautifulSoup(response.text, "lxml")

    def send(self, action, **fields):
        path = action if action.startswith("/") else f"/c/demo/{action}"
        return self.client.post(path, data={"revision": self.seen.revision, **fields}).json

    def do(self, action, **fields):
        answer = self.send(action, **fields)
        assert "error" not in answer
        return answer

    def reply(self, body, who="a", name=""):
        number = self.board.post(self.stage.url, body, name, who)
        poller.poll(self.campaign)
        return number

    def until(self, wanted):
        while not wanted(self.seen):
            assert self.stage.step(), "the campaign ended first"

    def to_a_roll(self):
        self.until(lambda seen: seen.phase == "waiting" and seen.menu is None)

    def secret_key(self):
        with self.campaign.desk() as desk:
            return desk.keys.for_ask(desk.referee.open_ask)


@pytest.fixture(autouse=True)
def few_forecast_runs(monkeypatch):
    monkeypatch.setattr(forecast, "RUNS", 5)


@pytest.fixture
def seat(tmp_path):
    with ExitStack() as stack:

        def table(scenario="castle", protocol="shitaraba", settings=None, **board_options):
            evening = Evening()
            board = stack.enter_context(PracticeBoard(protocol, seed=1, clock=evening, **board_options))
            home = stack.enter_context(Home(tmp_path / "home", rehearsal.CONFIG))
            return Table(
                rehearsal.stage_on(board, Bots(board, 1, evening), home, scenario, 1, settings or {})
            )

        yield table


@pytest.fixture
def table(seat):
    return seat()


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        pytest.skip("no Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=8_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def tab(browser):
    """A script error, or anything that the security policy blocks, fails the test."""
    faults = []
    with browser.new_context(locale="en", permissions=["clipboard-read", "clipboard-write"]) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on(
            "console", lambda said: re.search("Security Policy|TypeError", said.text) and faults.append(said)
        )
        yield page
    assert [str(fault) for fault in faults] == []


@pytest.fixture
def show(seat, tab):
    """Opens a table's console in the browser. Nothing polls, so the test decides when replies arrive."""
    servers = []

    def open_console(table, path="/c/demo"):
        server = create_server(table.app, host="127.0.0.1", port=0)
        servers.append((server, threading.Thread(target=server.run, daemon=True)))
        servers[-1][1].start()
        tab.goto(f"http://127.0.0.1:{server.effective_port}{path}")
        return tab

    yield open_console
    tab.goto("about:blank")
    for server, thread in servers:
        server.task_dispatcher.shutdown(timeout=30)
        server.trigger.pull_trigger(
            lambda server=server: [each.close() for each in list(server._map.values())]
        )
        thread.join(30)
