from io import BytesIO
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from gm_assist.campaign.view import view
from gm_assist.practice.board import PracticeBoard
from gm_assist.scenarios import bundled
from gm_assist.scenarios.files import locate
from tests.harness import CAVE


def form(table, scenario="castle", **changes):
    """As the browser would send it, with every rule's field."""
    rules = BeautifulSoup(table.submit("/new/preview", scenario=scenario)["html"], "lxml")
    fields = {field["name"]: field.get("value", "") for field in rules.select("input")}
    fields |= {menu["name"]: menu.select_one("[selected]")["value"] for menu in rules.select("select")}
    return (
        fields
        | {"name": "金曜の城", "url": table.board.create_thread("新スレ", "始めます"), "scenario": scenario}
        | changes
    )


@pytest.mark.parametrize("scenario", bundled())
def test_an_untouched_form_changes_no_rule(seat, scenario):
    table = seat(protocol="dat")
    answer = table.submit("/new", **form(table, scenario))
    assert table.home.open("金曜の城").setup.settings == {}
    assert "※公開鍵" in table.page(answer["go"]).select_one("#draft-text textarea").text


def test_rules_and_a_state_reach_the_campaign(table):
    changes = {"rules.check_rate": "６５", "play.winner_sits_out": "true", "play.anchors.roll": "↓2"}
    fields = form(table, **changes, **{"state.ターン": "7", "state.進行度": "2"})
    assert "判定は基本65％" in table.submit("/new/preview", **fields)["html"]
    table.submit("/new", **fields)
    campaign = table.home.open("金曜の城")
    seen = view(campaign)
    assert (seen.turn, seen.state.progress, seen.game.scenario.rules.check_rate) == (7, 2, 65)
    assert campaign.setup.play.winner_sits_out and seen.draft.anchor == "↓2"


def test_rules_typed_for_another_scenario_are_ignored(table):
    table.submit("/new", **form(table, **{"rules.check_rate": "1"}) | {"scenario": "tutorial"})
    assert "rules.check_rate" not in table.home.open("金曜の城").setup.settings


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("name", "demo"),
        ("name", "../x"),
        ("url", "not a thread"),
        ("rules.check_rate", "101"),
        ("play.patience", "soon"),
        ("play.anchors.roll", "↓1以外"),
        ("play.anchors.choice", ">>120"),
        ("play.chance", "comma"),
        ("state.ターン", "0"),
    ],
)
def test_a_bad_value_is_refused_beside_its_field(table, field, value):
    assert table.send("/new", **form(table, **{field: value}))["field"] == field
    assert table.home.names() == ["demo"]


def test_a_scenario_can_be_uploaded(table):
    fields = form(table) | {"scenario": "upload:"}
    refusal = table.send("/new", **fields, scenario_file=(BytesIO("題 = 1".encode()), "城.toml"))
    assert refusal["field"] == "scenario_file" and "城.toml" in refusal["error"]
    table.submit("/new", **fields, scenario_file=(BytesIO(locate("tutorial").read_bytes()), "城.toml"))
    assert table.home.open("金曜の城").game.title != table.campaign.game.title


def files(**named):
    return [(BytesIO(data), name.replace("_", ".")) for name, data in named.items()]


def test_an_upload_brings_its_rosters(table):
    cave = Path(CAVE).read_bytes()
    scenario, roster = b"party_csv = 'Party.csv'\n" + cave, "名前,筋,耐,器,知,運,魅/恐\n髙橋,1,2,3,4,5,6\n"
    fields = form(table) | {"scenario": "upload:"}
    assert "Party.csv" in table.send("/new", **fields, scenario_file=files(a_toml=scenario))["error"]
    assert (
        "one scenario" in table.send("/new", **fields, scenario_file=files(a_toml=cave, b_toml=cave))["error"]
    )
    table.submit("/new", **fields, scenario_file=files(party_csv=roster.encode("cp932"), a_toml_txt=scenario))
    assert "髙橋" in table.home.open("金曜の城").game.scenario.character


@pytest.mark.parametrize(
    ("protocol", "fields", "hidden", "warned"),
    [
        ("shitaraba", {}, "digest", False),
        ("shitaraba", {"play.hidden": "digits"}, "digits", True),
        ("shitaraba", {"family": "5ch"}, "digits", False),
        ("dat", {}, "digits", False),
        ("dat", {"family": "0ch10"}, "digest", False),
    ],
)
def test_the_hidden_number_suits_the_board_unless_the_gm_chooses(seat, protocol, fields, hidden, warned):
    fields = form(table := seat(protocol=protocol), **fields)
    assert ("short-trips" in table.submit("/new/preview", **fields)["html"]) == warned
    table.submit("/new", **fields)
    assert table.home.open("金曜の城").setup.play.hidden == hidden


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("【安価】勇者「旅に出る」", "勇者 旅に出る"),
        ("demo", "demo 2"),
        ("con", "con 2"),
        ("【？】…", "安価スレ"),
    ],
)
def test_a_url_and_nothing_else_starts_the_free_game(table, title, name):
    first = table.page("/new").select_one("[name=scenario] option")["value"]
    table.submit("/new", url=table.board.create_thread(title, "始めます"), scenario=first)
    assert table.home.open(name).game.name == "free"


def test_a_board_with_no_trips_starts_with_no_record_and_refuses_one_in_the_forms_words(table):
    with PracticeBoard("animanch") as board:
        fields = form(table, "free", url=board.create_thread("安価", "始めます"))
        refusal = table.send("/new", **fields | {"play.record": "chain"})
        assert refusal["field"] == "play.record" and "play." not in refusal["error"]
        table.submit("/new", **fields)
    assert table.home.open("金曜の城").setup.play.record == "none"


@pytest.mark.parametrize(
    "url", ["", "https://forum.example/topics/12", "おーぷんの安価スレ", "javascript:alert(1)"]
)
def test_a_campaign_by_paste_takes_any_url_or_none(table, url):
    assert "by hand" in table.send("/new", url=url, scenario="free")["error"]
    page = table.page(table.submit("/new", url=url, scenario="free", offline="on")["go"])
    assert view(table.home.open("安価スレ")).by_paste and not page.select("a[href^=javascript]")


def warned(table, **fields):
    """What is said, and the button that goes on."""
    banner = BeautifulSoup(table.submit("/new", **fields)["html"], "lxml").select_one("#warnings")
    assert table.home.names() == ["demo"]
    return banner.p.text, {banner.button["name"]: banner.button["value"]}


@pytest.mark.parametrize(("is_opened", "said"), [(False, "demo"), (True, "post 2")])
def test_a_second_campaign_on_a_thread_is_made_only_after_a_warning(table, is_opened, said):
    if is_opened:
        table.approve()
    text, despite = warned(table, **(fields := form(table, "free", url=table.url)))
    assert said in text.lower()
    assert "go" in table.submit("/new", **fields, **despite)


def test_a_scenario_that_cannot_be_won_warns_and_no_other_warning_rides_on_that(table):
    text, despite = warned(table, **(fields := form(table, "tutorial", **{"rules.turn_limit": "1"})))
    assert "hardly be won" in text
    assert "demo" in warned(table, **fields | {"url": table.seen.places[-1].url}, **despite)[0]
    assert "go" in table.submit("/new", **fields, **despite)
