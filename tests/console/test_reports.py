import re
from io import BytesIO

from bs4 import BeautifulSoup

from gm_assist.console import forecast
from gm_assist.simulate import clear_chance


def report(table, answer):
    response = table.client.get(BeautifulSoup(answer["html"], "lxml").iframe["src"])
    assert response.headers["Content-Security-Policy"].startswith(
        "default-src 'none'; style-src 'unsafe-inline';"
    )
    return BeautifulSoup(response.text, "lxml").main.text


def test_a_campaign_is_audited_from_its_urls_and_a_spoiled_copy_fails(table):
    table.until(lambda seen: seen.turn > 2 and seen.phase == "waiting")
    urls = table.page("/audit?campaign=demo").select_one("[name=urls]").text
    honest = report(table, table.submit("/audit", urls=urls, scenario="campaign:demo"))
    copy = re.sub(
        r"　#(\d)", lambda key: f"　#{9 - int(key[1])}", table.board.raw(urls).decode("cp51932"), count=1
    )
    spoiled = report(table, table.submit("/audit", files=(BytesIO(copy.encode()), "thread.txt")))
    assert "Verified" in honest and "Verified" not in spoiled


def test_a_bad_source_is_refused_beside_its_field(table):
    assert table.send("/audit")["field"] == table.send("/audit", urls="C:/thread.dat")["field"] == "urls"
    refusal = table.send("/audit", files=(BytesIO(b"hello"), "memo.txt"))
    assert refusal["field"] == "files" and "memo.txt" in refusal["error"]


def test_an_opening_post_can_be_picked(table):
    table.to_a_roll()
    assert "Verified" in report(table, table.submit("/audit", urls=table.url, opening="＞＞２"))
    for opening in ("1", "二番目", "9" * 5000):
        assert table.send("/audit", urls=table.url, opening=opening)["field"] == "opening"


def test_a_dungeon_is_simulated(table):
    assert table.campaign.game.title in report(
        table, table.submit("/simulate", scenario="campaign:demo", runs=2)
    )
    assert table.send("/simulate", scenario="free", runs=2)["field"] == "scenario"
    assert report(table, table.submit("/simulate", scenario="satasupe", runs=1))


def test_the_chance_of_clearing_follows_the_state(table):
    table.submit("override", field="ターン", value="20", reason="試験")
    table.page()
    table.app.extensions["forecasts"]._worker.submit(int).result()
    assert clear_chance(table.seen.game, table.seen.step_start, forecast.RUNS) == 0
    assert table.page().select_one("#chance b").text == "0"
