"""A whole evening in Chromium, against the real `serve` in a process of its own."""

import re
import signal
import socket
import sys

import pytest
from playwright.sync_api import expect

from gm_assist.audit import audit
from gm_assist.practice.board import PracticeBoard
from gm_assist.thread.post import Thread
from tests.harness import CAVE
from tests.harness.program import Program

STORY = "　 ∧＿∧\n（　´∀｀）＜ 行くぞ"


@pytest.fixture
def program(tmp_path):
    program = Program(tmp_path)
    program.start()
    yield program
    program.kill()


class Evening:
    def __init__(self, tab, board, url):
        self.tab, self.board, self.url, self.main = tab, board, url, tab.locator("main")
        self.editor = tab.locator("#draft-text textarea")
        self.players = iter(range(1000))

    def phase(self):
        return self.main.get_attribute("data-phase")

    def moving_on(self, act):
        serial = self.main.get_attribute("data-serial")
        act()
        expect(self.main).not_to_have_attribute("data-serial", serial)
        expect(self.tab.locator("main [aria-busy], main[data-phase=sent]")).to_have_count(0)

    def key(self):
        self.moving_on(lambda: self.tab.keyboard.press("Control+Enter"))

    def reply(self, body):
        self.board.post(self.url, body, who=f"player {next(self.players)}")
        expect(self.main).not_to_have_attribute("data-phase", "waiting")

    def to_the_next_wait(self):
        while self.phase() != "waiting":
            self.key()

    def tool(self, name):
        self.tab.locator("#toolbox").get_by_role("button", name=name, exact=True).click()
        return self.tab.get_by_role("dialog")

    def write(self, text):
        """Above whatever the draft holds."""
        self.editor.press("Control+Home")
        self.tab.keyboard.insert_text(f"{text}\n")

    def said(self):
        return "\n".join(post.body for post in self.board.posts(self.url))


def test_an_evening(tab, program):
    with PracticeBoard("shitaraba") as board:
        evening = Evening(tab, board, url := board.create_thread("【安価】城", "はじめます"))
        tab.goto(program.url)
        tab.get_by_role("link", name="New campaign").click()
        tab.get_by_label("Thread URL").fill(url)
        tab.get_by_label("Campaign name").fill("金曜の城")
        tab.get_by_label("Scenario", exact=True).select_option("upload:")
        tab.get_by_label("Scenario file").set_input_files(CAVE)
        expect(tab.locator("#opening")).to_contain_text("洞穴の奥の宝")
        tab.get_by_text("House rules").click()
        tab.get_by_label("Base rate of checks").fill("200")
        tab.get_by_role("button", name="Create the campaign").click()
        expect(tab.get_by_label("Base rate of checks")).to_have_accessible_description(re.compile("100"))
        tab.get_by_label("Base rate of checks").fill("65")
        tab.keyboard.press("Tab")
        expect(tab.locator("#opening")).to_contain_text("判定は基本65％")
        tab.get_by_role("button", name="Create the campaign").click()

        # An edited draft.
        evening.write(STORY)
        expect(tab.locator("#preview")).to_contain_text("行くぞ")
        evening.key()
        assert evening.phase() == "waiting" and STORY in evening.said()

        # An ambiguous reply.
        evening.reply("12か34")
        expect(tab.locator(".replies")).to_contain_text("Unclear")
        expect(evening.main).not_to_contain_text("≦")
        evening.moving_on(tab.get_by_role("button", name="34", exact=True).click)
        evening.to_the_next_wait()
        assert "「34」と読みます" in evening.said()

        # An override, with a bad value first, and its public undo.
        turn = tab.locator("#turn").inner_text()
        dialog = evening.tool("Override a value")
        dialog.get_by_label("New value").fill("99")
        dialog.get_by_label("Reason").fill("時間が飛んだ")
        tab.keyboard.press("Enter")
        expect(dialog.get_by_label("New value")).to_have_accessible_description(re.compile("1 to 20"))
        expect(dialog.get_by_label("Reason")).to_have_value("時間が飛んだ")
        dialog.get_by_label("New value").fill("９")
        evening.key()
        expect(tab.locator("#turn")).to_have_text("9")
        evening.to_the_next_wait()
        evening.tool("Undo").get_by_label("Reason").fill("勘違いでした")
        evening.key()
        expect(tab.locator("#turn")).to_have_text(turn)

        # A restart, with a story half typed.
        evening.write("失礼しました")
        program.kill()
        expect(tab.locator("#toast")).to_contain_text("not answering")
        program.start()
        expect(tab.locator("#toast")).to_be_hidden()

        # A pasted post.
        tab.keyboard.press("Control+Shift+Enter")
        copied = {}
        for field in ("name", "body"):
            tab.get_by_role("button", name=f"Copy {field}").click()
            expect(tab.get_by_role("button", name=f"Copy {field}")).to_have_attribute("data-done", "Copied")
            copied[field] = tab.evaluate("navigator.clipboard.readText()").replace("\r\n", "\n")
        assert "失礼しました" in copied["body"] and "勘違いでした" in copied["body"]
        evening.moving_on(lambda: board.post(url, **copied, who="gm"))
        assert evening.phase() == "waiting"

        # A battle.
        dialog = evening.tool("One-off")
        dialog.get_by_text("Battle", exact=True).click()
        evening.moving_on(dialog.get_by_role("button", name="Add to the draft").click)
        evening.to_the_next_wait()
        expect(tab.locator("#battle .odds td")).to_have_count(6)
        evening.reply(tab.locator("#battle thead .suggested").inner_text())
        expect(tab.locator("#now")).to_contain_text("敵の選ぶ能力")
        evening.to_the_next_wait()
        evening.reply("50")
        expect(evening.editor).to_have_value(re.compile("＋50＝"))
        evening.to_the_next_wait()
        expect(tab.locator("#intents")).to_be_hidden()

        assert audit([Thread("城", board.posts(url))]).verdict == "verified"


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot press Ctrl+C in one process only")
def test_ctrl_c_ends_it_quietly(program):
    program.process.send_signal(signal.SIGINT)
    assert (program.process.stdout.read(), program.process.wait()) == ("", 0)


def test_a_taken_port_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--no-browser", "--port", taken.getsockname()[1])
        assert result.exit_code == 2 and f"Port {taken.getsockname()[1]} is in use" in result.output
