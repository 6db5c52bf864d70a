from io import BytesIO

import pytest
from bs4 import BeautifulSoup

from gm_assist.campaign.storing import backup
from gm_assist.campaign.templates import templates_path
from gm_assist.campaign.view import view

PHRASE = " 合言葉 は 山"
OWN = "[共通/判定]\n{式}　{成否}ですわ\n"


def saved(table):
    made = table.submit("backup", passphrase=PHRASE, again=PHRASE)["html"]
    return table.client.get(BeautifulSoup(made, "lxml").a["href"]).data


def test_an_old_backup_comes_back_with_its_wording_and_catches_up(table):
    templates_path(table.home.root, "demo").write_bytes(OWN.encode("cp932"))
    table.to_a_roll()
    data = saved(table)
    table.until(lambda seen: seen.turn > 2 and seen.phase == "waiting")

    def restore(**fields):
        return table.send("/restore", file=(BytesIO(data), "demo.20260110-2100.backup"), **fields)

    assert restore()["field"] == restore(passphrase=PHRASE.strip())["field"] == "passphrase"
    assert restore(passphrase=PHRASE, name="demo")["field"] == "name"
    assert "go" in restore(passphrase=PHRASE)
    seen = view(restored := table.home.open("demo 2"))
    assert (seen.turn, seen.state) == (table.seen.turn, table.seen.state) and "demo" in seen.notice["en"]
    assert restored.templates.words()("共通/判定", 式="1", 成否="成功") == "1　成功ですわ"


def test_wording_that_outlived_its_campaign_is_kept(table):
    templates_path(table.home.root, "demo").write_text(OWN, encoding="utf-8")
    (left := templates_path(table.home.root, "次")).write_text("# 新しい", encoding="utf-8")
    table.home.restore("次", table.campaign.snapshot())
    assert left.read_text("utf-8") == "# 新しい"


def test_a_damaged_campaign_leads_to_its_latest_automatic_backup(table):
    table.until(lambda seen: seen.turn > 2 and seen.phase == "waiting")
    state = table.seen.state
    table.home.close()
    table.home.path("demo").write_bytes(table.home.path("demo").read_bytes()[:-100])
    link = table.page("/").select_one(".card:has(.bad) a")["href"]
    chosen = table.page(link).select_one("[name=automatic] [selected]")["value"]
    assert "go" in table.client.post("/restore", data={"automatic": chosen}).json
    assert view(table.home.open("demo 2")).state == state


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({}, "file"),
        ({"file": b"hello"}, "file"),
        ({"file": b"SQLite format 3\0" + b"x" * 5000}, "file"),
        ({"automatic": "../campaigns/demo"}, "automatic"),
        ({"file": b"hello", "url": "次スレ"}, "url"),
    ],
)
def test_what_cannot_be_restored_says_so_and_leaves_nothing(table, fields, field):
    fields = {key: (BytesIO(value), "a") if key == "file" else value for key, value in fields.items()}
    assert table.send("/restore", **fields)["field"] == field
    assert [path.name for path in table.home.root.glob("campaigns/*") if "demo" not in path.name] == []


def test_a_backup_needs_the_same_passphrase_twice_and_suits_the_command(table):
    assert table.send("backup", passphrase="", again="")["field"] == "passphrase"
    assert table.send("backup", passphrase="a", again="b")["field"] == "again"
    assert table.client.get("/c/demo/backup/file").status_code == 404
    assert backup.decrypt(saved(table), PHRASE) == table.campaign.snapshot()
