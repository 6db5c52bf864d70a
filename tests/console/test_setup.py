from io import BytesIO

import pytest
from bs4 import BeautifulSoup

from gm_assist.campaign.view import view
from gm_assist.scenarios import bundled
from gm_assist.scenarios.files import locate


def form(table, scenario="castle", **changes):
    """As the browser would send it, with every rule's field."""
    rules = BeautifulSoup(table.submit("/new/preview", scenario=scenario)["html"], "lxml")
    fields = {field["name"]: field.get("value", "") for field in rules.select("input")}
    fields |= {menu["name"]: menu.select_one("[selected]")["value"] for menu in rules.select("select")}
    return fields | {"name": "金曜の城", "url": table.url, "scenario": scenario} | changes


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
    assert table.home.open("金曜の城").setup.settings == {}


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("name", "demo"),
        ("name", "../x"),
        ("name", ""),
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


def test_the_digest_is_offered_where_trips_are_short(table):
    assert "short-trips" in table.submit("/new/preview", **form(table))["html"]
    assert (
        "short-trips" not in table.submit("/new/preview", **form(table, **{"play.hidden": "digest"}))["html"]
    )
    assert "short-trips" not in table.submit("/new/preview", **form(table, family="5ch"))["html"]
