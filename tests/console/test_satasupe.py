from io import BytesIO
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from gm_assist.campaign.doing import decisions
from gm_assist.games.satasupe import fields
from gm_assist.scenarios.sheets import import_bytes

SAMPLES = Path(__file__).parents[1] / "scenarios" / "samples"


@pytest.fixture
def table(seat):
    return seat("satasupe")


@pytest.mark.parametrize("name", ["service.json", "ccfolia.json", "table.txt"])
def test_an_import_is_shown_before_it_is_applied(table, name):
    data = (SAMPLES / name).read_bytes()
    read, before = import_bytes(data, name), table.seen.serial
    names = [*(sheet.name for sheet in read.characters), *read.tables]
    shown = BeautifulSoup(table.submit("import", file=(BytesIO(data), name), reason="追加")["html"], "lxml")
    assert all(each in shown.text for each in names) and table.seen.serial == before
    digest = shown.input["value"]
    table.submit("import", text=data.decode(), confirmed=digest, agreed=digest, reason="追加")
    state = table.seen.state
    assert all(state[sheet.name].sheet.weapons == sheet.weapons for sheet in read.characters)
    assert read.tables.items() <= state.tables.items()
    assert table.send("import", text="{")["field"] == "text"


def test_a_tables_prose_reaches_the_rules_as_written_and_replays(table):
    prose = "Room 1 2（地下）　ｶｷﾞ～🈁！"
    text = f"鍵の表\n2D6\n2-12:{prose}"
    shown = BeautifulSoup(table.submit("import", text=text, reason="追加")["html"], "lxml")
    digest = shown.input["value"]
    assert table.send("import", text=text, confirmed=digest, reason="追加")["field"] == "agreed"
    table.submit("import", text=text, confirmed=digest, agreed=digest, reason="追加")
    assert [row.text for row in table.seen.state.tables["鍵の表"].rows] == [prose]
    table.until(lambda seen: seen.phase == "waiting")
    report = table.audit()
    assert (report.verdict, report.replayed) == ("verified", True)


def test_several_are_imported_as_enemies_all_together_or_not_at_all(table, monkeypatch):
    def send(**fields):
        files = [(BytesIO((SAMPLES / name).read_bytes()), name) for name in ("service.json", "ccfolia.json")]
        return table.send("import", file=files, side="enemy", reason="増援", **fields)

    before = list(table.seen.state.characters)
    digest = BeautifulSoup(send()["html"], "lxml").input["value"]
    with monkeypatch.context() as room_for_one:
        room_for_one.setattr(fields, "MOST_CHARACTERS", len(before) + 1)
        assert "error" in send(confirmed=digest)
    assert list(table.seen.state.characters) == before
    assert send(confirmed=digest) == {}
    assert [each.sheet.side for each in table.seen.state.characters.values()][len(before) :] == ["enemy"] * 2


def test_the_tracker_shows_items_and_who_is_dying(table):
    table.until(lambda seen: seen.phase == "decision" and seen.question.key == "scene")
    table.do(decisions.decide, "鉄心:瀕死")
    tracker = table.page(language="ja").select_one("#tracker").text
    assert "救急箱" in tracker and "瀕死" in tracker


def test_the_map_is_laid_out_and_bad_places_are_named(table):
    table.until(lambda seen: seen.state.kind == "血戦")

    def lay(brush, place):
        return table.send("map", brush=brush, place=place, reason="配置")

    for brush in ("cell:なし", "cell:水場", "cell:障害物", "cell:水場"):
        assert lay(brush, "ｂ２") == {}
    assert list(map(str, table.seen.state.diorama.things["B2"])) == ["障害物"]
    name = table.seen.state.cast()[0].name
    lay(f"piece:{name}・位置", "B2")
    assert str(table.seen.state[name].cell) == "B2"
    assert lay("cell:水場", "Z9")["field"] == lay("edge:壁", "B2")["field"] == "place"
    assert "from B2" in table.page("/c/demo?from=B2").select_one("#scene h2").text
    assert table.page("/c/demo?from=Z99").select(".map")


@pytest.mark.parametrize(
    ("what", "value"), [("武器", "火炎瓶：射撃、命中8、ダメージ4"), ("アイテム", "札束")]
)
def test_weapons_and_items_are_overridden(table, what, value):
    table.until(lambda seen: seen.phase == "waiting")
    (before,) = table.shown("#tracker")
    option = table.page().select_one(f"#override option[value='美緒・{what}']")
    table.submit("override", field=option["value"], value=value)
    (after,) = table.shown("#tracker")
    old = option["data-value"].partition("：")[0]
    assert old in before and old not in after and value.partition("：")[0] in after
    table.until(lambda seen: seen.phase == "waiting")
    assert table.audit().verdict == "verified"


def test_an_import_under_a_taken_name_needs_consent_and_is_posted_in_words(table):
    def send(**fields):
        return table.send("import", text=(SAMPLES / "service.json").read_text(encoding="utf-8"), **fields)

    name = import_bytes((SAMPLES / "service.json").read_bytes(), "a").characters[0].name
    digest = BeautifulSoup(send()["html"], "lxml").input["value"]
    assert send(confirmed=digest) == {}
    assert name in table.draft and "{" not in table.draft
    assert any(name in option for option in table.shown("#modifier option"))
    digest = BeautifulSoup(send(side="enemy")["html"], "lxml").input["value"]
    assert send(side="enemy", confirmed=digest)["field"] == "agreed"
    assert table.seen.state[name].sheet.side == "player"
