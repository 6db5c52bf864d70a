import re
import shutil
import socket
import threading
from contextlib import ExitStack, suppress

import pytest
from bs4 import BeautifulSoup

from gm_assist.console import create_app, forecast
from gm_assist.console.server import serve_until
from tests import harness


def words(node):
    return " ".join(node.text.split())


class Table(harness.Table):
    """The harness's table, with the console's routes in front of it."""

    def __init__(self, seated):
        vars(self).update(vars(seated))
        self.app = create_app(self.home)
        self.client = self.app.test_client()

    @property
    def draft(self):
        """As the editor has it, which it does while a decision is pending too."""
        return self.seen.draft.text if self.seen.draft else ""

    def page(self, path="/c/demo", language="en"):
        response = self.client.get(path, headers={"Accept-Language": language})
        assert response.status_code == 200
        return BeautifulSoup(response.text, "lxml")

    def send(self, action, **fields):
        path = action if action.startswith("/") else f"/c/demo/{action}"
        return self.client.post(path, data={"serial": self.seen.serial, **self.editor(action), **fields}).json

    def editor(self, action):
        """What the page's script adds to a form."""
        draft = self.seen.draft
        shown = {"base" if action == "draft" else "text": self.draft, "page": (draft and draft.page) or ""}
        return shown if action in ("draft", "approve") else {}

    def write(self, text):
        """Above whatever the draft holds."""
        self.submit("draft", text=f"{text}\n{self.draft}" if self.draft else text)

    def submit(self, action, **fields):
        answer = self.send(action, **fields)
        assert "error" not in answer
        return answer

    def press(self, selector, label=None, path="/c/demo", **typed):
        """Send a form as the page has it, by the button that `selector` and `label` find."""
        page = self.page(path)
        button = next(b for b in page.select(f"{selector} button") if label in (None, words(b)))
        form = page.find(id=button["form"]) if button.has_attr("form") else button.find_parent("form")
        controls = [*form.select("input[name]:not([type=checkbox], [type=file])"), button]
        fields = {each["name"]: each.get("value", "") for each in controls if each.has_attr("name")}
        fields |= self.editor(form["action"].rpartition("/")[2])
        return self.client.post(form["action"], data=fields | typed).json

    def shown(self, selector, path="/c/demo"):
        return [words(node) for node in self.page(path).select(selector)]

    def hear(self, body, who="a", name=""):
        number = self.say(body, who, name)
        self.poll()
        return number

    def to_a_roll(self):
        self.until(lambda seen: seen.phase == "waiting" and seen.menu is None)

    def secret_key(self):
        with self.campaign.transaction() as tx:
            return tx.draft.parts[-1].name.partition("#")[2]


@pytest.fixture(autouse=True)
def few_forecast_runs(monkeypatch):
    monkeypatch.setattr(forecast, "RUNS", 5)


@pytest.fixture
def seat(tmp_path):
    with ExitStack() as stack:

        def table(scenario=harness.CAVE, protocol="shitaraba", **options):
            seated = harness.table_at(tmp_path / "home", protocol, scenario=scenario, **options)
            return Table(stack.enter_context(seated))

        yield table


@pytest.fixture
def table(seat):
    return seat()


@pytest.fixture
def free(seat):
    """An open table whose opening is out."""
    table = seat("free", "dat")
    table.submit("approve")
    return table


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        pytest.skip("no Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        # With scroll bars that take room, as they do on Windows.
        yield playwright.chromium.launch(executable_path=path, ignore_default_args=["--hide-scrollbars"])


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
    stop, servers = threading.Event(), []

    def open_console(table, path="/c/demo", wait_until="load"):
        listener = socket.create_server(("127.0.0.1", 0))
        address = listener.getsockname()
        servers.append(
            (address, threading.Thread(target=serve_until, args=[stop, table.app, listener], daemon=True))
        )
        servers[-1][1].start()
        tab.goto(f"http://127.0.0.1:{address[1]}{path}", wait_until=wait_until)
        return tab

    yield open_console
    tab.goto("about:blank")
    stop.set()
    for address, thread in servers:
        with suppress(OSError):  # wakes its loop, unless that has ended
            socket.create_connection(address).close()
        thread.join()
