import os
import re
from io import BytesIO
from pathlib import Path

from bs4 import BeautifulSoup
from playwright.sync_api import expect

from gm_assist.campaign.doing.revising import revise
from gm_assist.campaign.exports import export
from gm_assist.console import forecast
from gm_assist.console.web import t
from gm_assist.scenarios import parse_scenario
from gm_assist.simulate import clear_chance
from tests.harness import CAVE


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
    assert "Verified" in honest and "Verified" not in spoiled and "Nothing wrong" not in spoiled


def test_a_revised_campaign_is_replayed_from_its_files_or_their_bundle(table):
    table.to_a_roll()
    revised = Path(CAVE).read_bytes().replace(b"length = 5", b"length = 6")
    table.do(revise, parse_scenario(revised, "b"))
    table.finish()

    def audited(*files):
        sent = [(BytesIO(data), f"{number}.toml") for number, data in enumerate(files)]
        return report(table, table.submit("/audit", urls=table.url, scenario="upload:", scenario_file=sent))

    with table.app.test_request_context():
        replayed = t("audit.scope_replayed")
    assert replayed in audited(revised, Path(CAVE).read_bytes())
    assert replayed in audited(export(table.campaign, "scenarios"))
    assert replayed not in audited(revised)


def test_a_refused_file_takes_the_last_report_away_and_a_mended_one_can_be_sent(table, show, tmp_path):
    table.to_a_roll()
    tab, file, thread = show(table, "/audit"), tmp_path / "スレ.txt", table.board.raw(table.url)

    def send(content=None):
        if content:
            file.write_bytes(content)
            tab.locator("[name=files]").set_input_files(file)
        tab.get_by_role("button", name="Run the audit").click()

    send(thread)
    expect(tab.frame_locator(".report").locator(".verdict")).to_contain_text("Verified")
    file.write_bytes(b"hello")
    os.utime(file, (0, 1e9))
    send()
    expect(tab.locator(".problem")).to_contain_text("saved again")
    expect(tab.locator(".report")).to_have_count(0)
    send(b"hello")
    expect(tab.locator(".problem")).not_to_contain_text("saved again")
    expect(tab.locator(".problem")).to_contain_text("スレ.txt")
    send(thread)
    expect(tab.frame_locator(".report").locator(".verdict")).to_contain_text("Verified")
    expect(tab.locator(".problem")).to_have_count(0)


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
