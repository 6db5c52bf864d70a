"""The program as a double click starts it, with an empty home. All else is done in the browser."""

import re
from concurrent.futures import ThreadPoolExecutor
from queue import Queue

import click
import pytest
from playwright.sync_api import expect

from gm_assist.campaign.config import Config
from gm_assist.campaign.home import Home
from gm_assist.cli import rehearsal, serving
from gm_assist.practice.board import PracticeBoard
from gm_assist.thread.trips import trip


@pytest.fixture
def started(tab, tmp_path, monkeypatch):
    """Gives the program's end, to wait for."""
    addresses = Queue()
    monkeypatch.setattr(serving.webbrowser, "open", addresses.put)
    monkeypatch.setattr(rehearsal, "_THINKING", 0.3)

    def serve():
        with click.Context(click.Command("serve")), Home(tmp_path, Config()) as home:
            serving.serve(home, 0, browser=True)

    with ThreadPoolExecutor(1) as pool:
        program, address = pool.submit(serve), addresses.get(timeout=60)
        tab.goto(address)
        yield program
        if not program.done():
            tab.request.post(f"{address}quit")


def press(tab, name, role="button"):
    tab.get_by_role(role, name=name).first.click()


def go_on_until(tab, selector):
    """As a GM who approves each draft, and skips any reply that is unclear."""
    for _ in range(30):
        expect(tab.locator(f"{selector}, #approve, #options").first).to_be_visible()
        if tab.locator(selector).count():
            return
        serial = tab.locator("main").get_attribute("data-serial")
        tab.locator("#approve, #options button").last.click()
        expect(tab.locator("main")).not_to_have_attribute("data-serial", serial)
    pytest.fail(f"{selector} never showed")


@pytest.mark.parametrize("button", ["Rehearse an ordinary thread", "Rehearse a short dungeon"])
def test_a_rehearsal_reaches_a_settled_roll(tab, started, tmp_path, button):
    press(tab, button)
    go_on_until(tab, "#recent .chip")
    expect(tab.locator("#recent .sum").first).to_have_text(re.compile(r"\d+ [≦＞] \d+"))
    press(tab, "End the rehearsal")
    expect(tab.get_by_label("Thread URL")).to_be_focused()
    assert Home(tmp_path).names() == []


def test_a_threads_url_leads_to_the_first_post_and_a_roll_and_the_console_quits(tab, started):
    press(tab, "Change the name and trip", "link")
    tab.get_by_label("Name", exact=True).fill("灯台守")
    tab.get_by_label("Your own trip's key").fill("ひみつ")
    tab.get_by_label("Between your posts").fill("0")
    tab.get_by_label("while an ask is open").fill("0.2")
    press(tab, "Save")
    press(tab, "Back to the campaigns", "link")
    with PracticeBoard("shitaraba") as board:
        tab.get_by_label("Thread URL").fill(url := board.create_thread("【安価】灯台", "始めます"))
        press(tab, "Next")
        press(tab, "Create the campaign")
        go_on_until(tab, "main[data-phase=idle]")
        tab.locator("#draft-text textarea").fill("マッチは一本だけ。\n【点火】成功率65％　↓1　1～100")
        go_on_until(tab, "main[data-phase=waiting]")
        board.post(url, "２０で")
        go_on_until(tab, "#recent .chip")
        _, opening, _, _, result = board.posts(url)
    assert opening.name == "灯台守" and trip("ひみつ", "shitaraba") in opening.body
    assert tab.locator("#recent .sum").text_content() in result.body
    press(tab, "Quit", "link")
    press(tab, "Quit now")
    expect(tab.locator("h1")).to_have_text("gm-assist has quit")
    started.result(timeout=60)
