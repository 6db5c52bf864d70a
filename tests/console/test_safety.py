import pytest

from gm_assist.campaign.exports import FORMATS
from gm_assist.campaign.sending import outbox

PAGES = ["/", "/new", "/shelf", "/audit?campaign=demo", "/simulate", "/c/demo", "/c/demo/log"]
PAGES += ["/c/demo/queue", "/c/demo/summary"]
EXPORTS = [f"/c/demo/log/{kind}" for kind in FORMATS]
MARKUP = '<img src=x onerror=alert(1)></textarea><b id="planted">'


@pytest.mark.parametrize("host", ["evil.example", "127.0.0.1.evil.example:8765"])
def test_another_host_is_refused(table, host):
    response = table.client.get("/c/demo", headers={"Host": host})
    assert response.status_code == 400
    assert "demo" not in response.text


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://evil.example"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_cross_site_write_is_refused(table, headers):
    response = table.client.post("/c/demo/approve", data={"serial": table.seen.serial}, headers=headers)
    assert (response.status_code, len(table.posts), table.seen.phase) == (403, 1, "draft")


def test_every_response_has_a_strict_policy(table):
    for path in [*PAGES, *EXPORTS, "/nowhere", "/c/nobody", "/static/play.js"]:
        with table.client.get(path) as response:
            policy = response.headers["Content-Security-Policy"]
        assert (
            "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        )


def test_posts_names_and_stories_are_text(table):
    table.to_a_roll()
    table.hear(MARKUP, name=MARKUP[:28])
    table.write(MARKUP)
    table.submit("sheet/notes", text=MARKUP, base="")
    page = table.page()
    assert page.select("#planted, main img") == []
    assert page.select_one(".replies .body").text == MARKUP
    assert [box.text.strip() for box in page.select(".synced textarea")] == [MARKUP] * 2


def test_an_unrevealed_key_is_only_in_its_drafts_name_field(table):
    table.until(lambda seen: seen.phase == "draft" and seen.draft.anchor and seen.menu is None)
    key = table.secret_key()

    def sightings():
        return {path: table.client.get(path).text.count(key) for path in [*PAGES, *EXPORTS, "/c/demo/pulse"]}

    assert {path: count for path, count in sightings().items() if count} == {"/c/demo": 1}
    assert table.page().select_one(".sender:has([value*='#" + key + "'])")
    table.submit("approve")
    assert table.seen.phase == "waiting"
    assert not any(sightings().values())


def test_a_crash_shows_and_logs_no_key(table, monkeypatch, caplog):
    key = "37" + "x" * 16 + "21"

    def crash(*_, **__):
        raise ValueError(key)

    monkeypatch.setattr(outbox, "approve", crash)
    answer = table.send("approve")
    assert "Something went wrong" in answer["error"] and "ValueError" in caplog.text
    assert key not in answer["error"] + caplog.text


def test_a_second_click_or_a_stale_tab_changes_nothing(table):
    old = table.seen.serial
    table.submit("approve")
    table.to_a_roll()
    before, posts = table.seen, table.posts
    for action in ("approve", "decide", "override", "undo", "pause", "nudge", "reanchor", "work", "recap"):
        data = {"serial": old, "field": "ターン", "value": "5", "reason": "誤り", "text": "", "intent": 1}
        assert table.client.post(f"/c/demo/{action}", data=data).status_code == 409, action
    assert (table.seen.serial, table.posts) == (before.serial, posts)


@pytest.mark.parametrize("serial", ["", "x", "-1", "9" * 30])
def test_a_form_without_its_serial_is_refused(table, serial):
    assert table.client.post("/c/demo/approve", data={"serial": serial}).status_code == 400


def test_a_form_cannot_name_a_file_on_the_machine(table):
    answer = table.send("/new/preview", scenario="dungeons/castle.toml")
    assert answer == {"error": "Choose a file.", "field": "scenario"}


def test_too_long_a_paste_is_refused(table):
    data = {"posts": "x" * (9 * 2**20)}
    response = table.client.post("/c/demo/paste", data=data, content_type="multipart/form-data")
    assert response.status_code == 413 and "8 MB" in response.json["error"]
