import pytest
from bs4 import BeautifulSoup

from gm_assist.boards.address import parse_address
from gm_assist.campaign import preflight
from gm_assist.campaign.profiles import read_profile


class Page:
    def __init__(self, table):
        self.table, self.url = table, table.board.create_thread("テスト", "試し書き")
        self.html = None
        self.press()

    def press(self, action=""):
        form = {"url": self.url, "do": action}
        if action:
            assert self.html.select(f"button[value={action}]")
            form["token"] = self.html.select_one("[name=token]")["value"]
        self.html = BeautifulSoup(self.table.submit("/preflight", **form)["html"], "lxml")
        return form

    @property
    def posts(self):
        return self.table.board.posts(self.url)[1:]

    @property
    def learnt(self):
        return read_profile(self.table.home, parse_address(self.url))


@pytest.fixture(autouse=True)
def one_look(monkeypatch):
    monkeypatch.setattr(preflight, "_LOOKS", (0,))


def test_the_post_is_shown_first_and_sent_once(table):
    page = Page(table)
    shown = page.html.select_one(".aa").text
    assert (
        page.posts == [] and "untried" in table.submit("/new/preview", scenario="free", url=page.url)["html"]
    )
    assert "has been sent" in table.send("/preflight", **page.press("send"))["error"]
    assert [post.body.split("\n")[:4] for post in page.posts] == [shown.split("\n")[:4]]
    assert page.html.select(".banner.good") and page.learnt.trip_length == 10
    assert "untried" not in table.submit("/new/preview", scenario="free", url=page.url)["html"]


def test_consent_is_the_gms_to_give(seat):
    page = Page(seat(protocol="dat", consent=True))
    page.press("send")
    assert page.posts == []
    page.press("agree")
    assert len(page.posts) == 1 and page.html.select("#result")


def test_a_check_for_a_person_leads_to_posting_by_hand(table):
    page = Page(table)
    table.board.fail("challenge", on="write")
    page.press("send")
    assert "from your browser" in page.html.text and not page.html.select("[value=send]")
    name, body = page.html.select_one("[readonly]")["value"], page.html.select_one(".aa").text
    table.board.post(page.url, body, name)
    page.press("pasted")
    assert page.learnt.family == "shitaraba"


def test_a_post_that_may_be_out_is_only_looked_for(table):
    page = Page(table)
    table.board.fail("reset", on="write")
    form = page.press("send")
    assert not page.html.select("[value=send]")
    form["token"] = page.html.select_one("[name=token]")["value"]
    assert "has been sent" in table.send("/preflight", **form)["error"] and page.posts == []


def test_another_encoding_is_another_post_to_approve(seat):
    page = Page(seat(protocol="dat", utf8_forms=True))
    page.press("send")
    assert not page.html.select("#result")
    page.press("send")
    assert page.learnt.encoding == "utf-8"
