import re
from io import BytesIO
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from gm_assist.campaign.exports import export
from gm_assist.campaign.view import view
from gm_assist.scenarios import read_saved
from gm_assist.scenarios.files import locate
from gm_assist.simulate import outlook
from tests.console.test_editor import Tab, entry
from tests.harness import CAVE

TEXT = Path(CAVE).read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def few_runs(monkeypatch):
    monkeypatch.setattr(outlook, "RUNS", 50)
    monkeypatch.setattr(outlook, "_PATIENCE", 300)


def offer(table, text, to="revise", **fields):
    return table.send(to, scenario="upload:", scenario_file=(BytesIO(text.encode()), "改.toml"), **fields)


def shown(table, text, to="revise"):
    page = BeautifulSoup(offer(table, text, to)["html"], "lxml")
    return page, page.select_one("[name=shown]")["value"]


def test_a_revision_is_shown_with_its_effect_and_only_that_one_is_taken_up(table):
    table.to_a_roll()
    harder = TEXT.replace("check_rate = 70", "check_rate = 70\nturn_limit = 2")
    page, stamp = shown(table, harder)
    assert [li.text for li in page.select("li")] == ["Changed: House rules › Turn limit  20 → 2"]
    before, after = map(int, re.findall(r"(\d+)%", page.select_one("#chances").text))
    assert before > 50 and after == 0
    assert "html" in offer(table, harder.replace("= 2", "= 21"), shown=stamp) and not table.seen.work
    assert "go" in offer(table, harder, shown=stamp, reason="時間がないので")
    assert table.finish() and table.seen.game.scenario.rules.turn_limit == 2
    assert any("時間がないので" in post.body for post in table.posts)


@pytest.mark.parametrize(
    ("old", "new", "said", "button"),
    [
        ("少し進んだ", "少しだけ進んだ", ["Reworded: Success table › 0-4 › Text"], True),
        ("check_rate = 70", "check_rate = 70\nturn_limit = 20", ["It is the same as the scenario"], False),
        ("[rules]", "[play]\ntie = 'dice'\n[rules]", ["Not taken up"], False),
    ],
)
def test_what_changes_no_rule_says_so(table, old, new, said, button):
    page, _ = shown(table, TEXT.replace(old, new))
    assert [li.text[: len(each)] for li, each in zip(page.select("li"), said, strict=True)] == said
    assert not page.select("#chances") and bool(page.select("button")) == button


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (TEXT.replace('name = "洞穴"', 'name = "森"'), "Keep an area"),
        (TEXT.replace("アキ", "フユ"), "Keep a character"),
        (locate("satasupe").read_text(encoding="utf-8"), "another game"),
        (TEXT.replace("length = 5", "length = 0"), "length"),
    ],
    ids=["area", "member", "game", "fault"],
)
def test_a_refusal_says_what_to_do(table, text, said):
    table.to_a_roll()
    answer = offer(table, text)
    assert answer["field"] == "scenario_file" and said in answer["error"]


def test_the_play_pages_chance_follows_a_revision(table):
    def chance():
        table.page()
        table.app.extensions["forecasts"]._worker.submit(int).result()
        return int(table.page().select_one("#chance b").text)

    assert chance() > 0
    offer(table, text := TEXT.replace("length = 5", "length = 200"), shown=shown(table, text)[1])
    assert chance() == 0


def test_satasupe_is_revised_too(seat, monkeypatch):
    monkeypatch.setattr(outlook, "RUNS", 2)
    table, text = seat("satasupe"), locate("satasupe").read_text(encoding="utf-8")
    page, stamp = shown(table, text := re.sub(r"(?m)^body = \d+", "body = 9", text, count=1))
    assert "→ 9" in page.li.text and page.select("#chances")
    assert "go" in offer(table, text, shown=stamp)


def test_a_restored_campaign_takes_the_files_that_it_lacks_as_one(table):
    table.to_a_roll()
    old = table.campaign.snapshot()
    for length in (8, 9):
        text = TEXT.replace("length = 5", f"length = {length}")
        offer(table, text, shown=shown(table, text)[1])
        table.until(
            lambda seen, n=length: seen.game.scenario.areas[0].length == n and seen.phase == "waiting"
        )
    table.submit("/restore", file=(BytesIO(old), "old"))
    assert view(table.home.open("old")).trouble
    bundle = export(table.campaign, "scenarios").decode()
    offer(table, bundle, "/c/old/revise", shown=shown(table, bundle, "/c/old/revise")[1])
    seen = view(table.home.open("old"))
    assert not seen.trouble and seen.state == table.seen.state


def write(table, section, name, **fields):
    return table.submit(
        f"revise/{section}", **entry(table, section).to_dict() | {"entry.name": name} | fields
    )


@pytest.mark.parametrize(
    ("effect", "section", "start"),
    [
        ('battle = "any"', "enemies", {"area": "洞穴"}),
        ('npc = "any"', "npcs", {"entry.progress": "1"}),
        ('item = "any"', "items", {"entry.progress": "1"}),
        ('event = "good"', "events", {"entry.kind": "good", "entry.progress": "1"}),
    ],
)
def test_one_that_is_written_on_the_spot_answers_the_question(seat, tmp_path, effect, section, start):
    text = TEXT.replace("progress = 1,", f"{effect}, progress = 1,").replace(
        "progress = 2,", f"{effect}, progress = 2,"
    )
    more = "stats = [9, 9, 9, 9, 9, 9]" if section == "enemies" else 'kind = "good"' * (section == "events")
    text += "".join(f'[[{section}]]\nname = "{name}"\n{more}\n' for name in "甲乙")
    text = text.replace("length = 5", "length = 5\nmonsters = ['甲', '乙']") if section == "enemies" else text
    (file := tmp_path / "a.toml").write_text(text, encoding="utf-8")
    table = seat(str(file))
    table.until(lambda seen: seen.phase == "decision" and seen.question.key.startswith("any_"))
    link = table.page().select_one("#write-one a")["href"]
    assert link.endswith(section) and table.page(link).select("[name=answer]")
    write(table, section, "新顔", answer="on", **start)
    assert "《新顔》" in table.draft
    table.finish()


def test_edits_on_their_way_outlive_another_visit_and_an_entry_written_meanwhile(table):
    table.to_a_roll()
    tab = Tab(table, table.submit("revise/edit")["go"])
    tab.send({"areas.0.length": "7"})
    write(table, "enemies", "こうもり", area="洞穴")
    tab = Tab(table, table.submit("revise/edit")["go"])
    assert (tab.data["areas"][0]["length"], tab.data["areas"][0]["monsters"]) == (7, ["こうもり"])
    form = table.page(tab.html.select_one("#state a.primary")["href"])
    choice = form.select_one("[name=scenario] [selected]")["value"]
    stamp = BeautifulSoup(table.submit("revise", scenario=choice)["html"], "lxml").input["value"]
    table.submit("revise", scenario=choice, shown=stamp)
    text = TEXT.replace("length = 5", "length = 9")
    offer(table, text, shown=shown(table, text)[1])
    table.submit("revise/edit")
    assert read_saved(table.home.root, tab.path.stem)["areas"][0]["length"] == 9
    table.finish()
