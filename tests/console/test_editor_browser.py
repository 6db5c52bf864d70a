from functools import partial

import pytest
from flask import render_template_string, request
from playwright.sync_api import expect

from gm_assist.campaign import shelf
from gm_assist.console import setup
from gm_assist.console.choosing import campaign_scenario
from gm_assist.console.editor import balance, with_entry
from gm_assist.i18n import catalogue
from gm_assist.scenarios import read_saved
from gm_assist.simulate import tuning

ART = "　 ∧＿∧\n（　´∀｀）"


@pytest.fixture(autouse=True)
def few_runs(monkeypatch):
    monkeypatch.setattr(balance, "RUNS", 100)
    monkeypatch.setattr(tuning, "RUNS_A_GUESS", 100)


def settled(tab):
    expect(tab.locator("[inert]")).to_have_count(0)


def press(tab, name, role="button", within="main"):
    tab.locator(within).get_by_role(role, name=name).first.click()
    settled(tab)


def pick(tab, menu, option):
    tab.get_by_label(menu, exact=True).first.select_option(label=option)
    settled(tab)


def shelve(table):
    shelf.shelve(table.home, [("猫.mlt", shelf.read_collection(ART.encode(), "猫.mlt"))])


def campaign_scenario_of(table, name):
    with table.home.open(name).transaction() as tx:
        return tx.store.scenarios()[-1]


def build_from_nothing(tab):
    """From the Scenarios page: 霧の灯台, with two characters, one area, a monster and a boss."""
    tab.get_by_label("Title").fill("霧の灯台")
    press(tab, "Begin")
    press(tab, "Add a character")
    tab.keyboard.type("ミナ")  # over the name that it was given
    tab.get_by_label("器").fill("４５")
    press(tab, "Paste from a spreadsheet")
    tab.get_by_label("Pasted rows").fill("ガロ\t45\t45\t20\t15\t25\t30")
    press(tab, "Add the rows")
    expect(tab.locator("#entries a")).to_have_text(["ミナ", "ガロ"])
    press(tab, "Areas", "link", "#parts")
    press(tab, "Add an area")
    tab.keyboard.type("螺旋階段")
    pick(tab, "Add to Monsters", "＋ Create an enemy")
    pick(tab, "Boss", "＋ Create an enemy")
    press(tab, "Open 敵2", "link")
    tab.get_by_label("Name", exact=True).fill("霧の番人")
    expect(tab.locator("#bosses dt")).to_have_text("霧の番人")


def test_a_dungeon_is_built_from_nothing_and_started(table, tab, show):
    shelve(table)
    build_from_nothing(show(table, "/scenarios"))
    press(tab, "＋ AA")
    press(tab, "Choose from the shelf")
    press(tab, "Insert", within="#art-shelf")
    pick(tab, "Add to When it is beaten", "Sanity change")
    tab.keyboard.type("99")
    expect(tab.locator(".field:has(.wrong) .note")).to_contain_text("at most 20")
    tab.get_by_label("Sanity change", exact=True).fill("2")
    press(tab, "Start a campaign", "link")
    tab.locator("[name=url]").fill(table.board.create_thread("灯台", "始めます"))
    tab.locator("[name=name]").fill("灯台")
    expect(tab.locator("#opening")).to_contain_text("霧の灯台")
    tab.locator(".footer .primary").click()
    expect(tab.locator("#draft-text")).to_contain_text("螺旋階段")
    data = campaign_scenario_of(table, "灯台")
    assert data == read_saved(table.home.root, "霧の灯台")
    assert [each["stats"][2] for each in data["party"]] == [45, 20]
    assert data["areas"] == [{"name": "螺旋階段", "length": 6, "monsters": ["敵1"], "boss": "霧の番人"}]
    assert (data["enemies"][1]["aa"], data["enemies"][1]["victory"]) == (ART, {"sanity": 2})


def test_a_dungeon_from_nothing_grows_in_play_and_audits_as_replayed(table, tab, show, monkeypatch):
    monkeypatch.setattr(setup, "Plan", partial(setup.Plan, secret=bytes(32)))
    build_from_nothing(show(table, "/scenarios"))
    press(tab, "Areas", "link", "#parts")
    press(tab, "Add an area")
    tab.get_by_label("Not written yet").check()
    expect(tab.locator("#balance h2")).to_have_text("Reach the unwritten area")
    press(tab, "Start a campaign", "link")
    tab.locator("[name=url]").fill(table.board.create_thread("灯台", "始めます"))
    press(tab, "Create the campaign")
    tab.wait_for_url("**/c/*")
    table.campaign, play_page = table.home.open("灯台"), tab.url
    table.until(lambda seen: seen.turn == 2 and seen.phase == "waiting")

    press(tab, "Revise", "link")
    press(tab, "Write an ally", "link")
    tab.get_by_label("Name", exact=True).fill("ルゥ")
    press(tab, "Add it to the scenario")
    tab.wait_for_url(play_page)
    table.until(lambda seen: seen.phase == "idle")

    press(tab, "Write this area")
    expect(tab.get_by_label("Not written yet")).to_be_checked()
    tab.get_by_label("Name", exact=True).fill("灯室")
    tab.get_by_label("Not written yet").uncheck()
    press(tab, "Add an area")
    tab.keyboard.type("屋根の上")
    tab.get_by_label("Length").fill("1")
    pick(tab, "Boss", "＋ Create an enemy")
    press(tab, "Open 敵2", "link")
    tab.get_by_label("Name", exact=True).fill("嵐の鳥")
    press(tab, "Take up in 灯台", "link")
    for said in (
        "Added: Areas › 屋根の上",
        "Added: Enemies › 嵐の鳥",
        "reach the unwritten",
        "clear it from here",
    ):
        expect(tab.locator("#changes")).to_contain_text(said)
    press(tab, "Revise")
    tab.wait_for_url(play_page)
    table.finish()

    assert table.seen.outcome == "cleared" and table.seen.state.member("ルゥ")
    assert any("嵐の鳥" in post.body for post in table.posts)
    press(tab, "Audit this campaign", "link")
    press(tab, "Run the audit")
    verdict = tab.frame_locator(".report").locator(".verdict")
    expect(verdict).to_contain_text("Verified")
    expect(verdict).to_contain_text(catalogue("en", "audit")["scope_replayed"])


@pytest.fixture
def tutorial(table, show):
    return show(table, table.submit("/scenarios/copy", scenario="tutorial")["go"])


def test_a_target_changes_the_rate_and_can_be_undone(table, tutorial):
    press(tutorial, "House rules", "link")
    tutorial.get_by_label("Make it").fill("90")
    press(tutorial, "Adjust")
    expect(tutorial.locator("#target")).to_contain_text("is now")
    rate = tutorial.locator("[name='dungeon.rules.check_rate']")
    assert (
        int(rate.input_value()) == read_saved(table.home.root, "パン屋の地下室")["rules"]["check_rate"] < 65
    )
    press(tutorial, "Undo")
    expect(rate).to_have_value("65")


def test_after_a_removal_each_field_shows_its_own_row(tutorial):
    press(tutorial, "Happenings table", "link")
    tutorial.get_by_label("Text").first.fill("消える行")
    press(tutorial, "Remove Row")
    expect(tutorial.get_by_label("Text").first).to_have_value("天井から何かが垂れてくる！")
    press(tutorial, "Undo")
    expect(tutorial.get_by_label("Roll", exact=True).first).to_have_value("0-3")


def test_typing_outlives_a_lost_connection_and_never_overwrites_another_program(table, tutorial):
    path, title = (
        table.home.root / "scenarios" / "パン屋の地下室.toml",
        tutorial.get_by_label("Title", exact=True),
    )
    expect(tutorial.locator("#clear-rate")).to_be_visible()
    tutorial.route("**/edit/*", lambda route: route.abort())
    title.fill("一")
    expect(tutorial.locator("#saved")).to_contain_text("not saved")
    tutorial.unroute("**/edit/*")
    expect(tutorial.locator("h1")).to_have_text("一")
    path.write_bytes(elsewhere := path.read_bytes().replace('"一"'.encode(), '"外"'.encode()))
    title.fill("二")
    expect(tutorial.locator("#stale")).to_be_visible()
    assert (title.input_value(), path.read_bytes()) == ("二", elsewhere)
    tutorial.get_by_role("button", name="Reload").click()
    expect(title).to_have_value("外")


HOST = """{% extends "base.html" %}{% import "editor/parts.html" as editor %}{% block body %}
{{ editor.kit() }}
<form method="post" action="/host">{{ editor.entry("demo", "events", {"kind": "good"}) }}
<button>Write</button></form>
{% endblock %}"""


def test_one_entry_is_written_inside_another_form(table, tab, show):
    written = []

    @table.app.route("/host", methods=["GET", "POST"])
    def host():
        if request.method == "GET":
            return render_template_string(HOST)
        written.append(with_entry(campaign_scenario("demo"), "events", request.form)[0]["events"][-1])
        return {"go": "/scenarios"}

    shelve(table)
    show(table, "/host")
    pick(tab, "Add an effect", "Progress")
    tab.keyboard.type("3")
    pick(tab, "Add an effect", "AA")
    press(tab, "Choose from the shelf")
    press(tab, "Insert", within="#art-shelf")
    press(tab, "Write")
    expect(tab.get_by_label("Name", exact=True)).to_be_focused()
    tab.keyboard.type("追い風")
    press(tab, "Write")
    tab.wait_for_url("**/scenarios")
    assert written == [{"name": "追い風", "kind": "good", "progress": 3, "aa": ART}]
