import json
import tomllib

import pytest
from bs4 import BeautifulSoup

from gm_assist.simulate import report_html
from tests.games.dungeon.rules.script import fighter, scenario, table


def document(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture
def starter(cli, tmp_path):
    assert cli("init", tmp_path / "洞窟").exit_code == 0
    return tmp_path / "洞窟.toml"


def test_init_writes_a_sound_dungeon_and_its_schema_and_overwrites_nothing(cli, starter):
    assert document(cli("check", starter, "--json")) == {"kind": "dungeon", "warnings": []}
    schema = json.loads(starter.with_name("dungeon.schema.json").read_text(encoding="utf-8"))
    assert tomllib.loads(starter.read_text(encoding="utf-8")).keys() <= schema["properties"].keys()
    starter.write_text("mine", encoding="utf-8")
    assert (cli("init", starter).exit_code, starter.read_text(encoding="utf-8")) == (2, "mine")


def test_check_warns_of_a_dungeon_that_is_possible_but_hopeless(cli, starter):
    starter.write_bytes(
        starter.read_bytes().replace(b"turn_limit = 10", b"turn_limit = 4").replace(b"= 65", b"= 20")
    )
    assert [each["code"] for each in document(cli("check", starter, "--json"))["warnings"]] == [
        "mostly_out_of_time"
    ]


@pytest.mark.parametrize(
    ("content", "code", "said"),
    [
        ("[board]\npost_interval = 3", 0, "a config file"),
        ("[bord]\npost_interval = 3", 2, "Did you mean board"),
        ("[play.anchors]\nroll = 'そのへん'", 2, "play.anchors.roll"),
        ("title = 'x'", 2, "party: this is required"),
    ],
)
def test_check_tells_a_config_from_a_scenario(cli, tmp_path, content, code, said):
    (tmp_path / "a.toml").write_text(content, encoding="utf-8")
    result = cli("check", tmp_path / "a.toml")
    assert result.exit_code == code and said in result.output


def test_simulate_reports_and_takes_settings(cli):
    found = document(cli("simulate", "derelict", "--runs", 200, "--json"))
    assert found["runs"] == 200 and found["interval"][0] < found["clear_rate"] < found["interval"][1]
    assert sum(found["endings"].values()) == pytest.approx(1)
    short = cli("simulate", "tutorial", "--runs", 50, "--set", "rules.turn_limit=1")
    assert "Out of time  100.0%" in short.stdout


@pytest.mark.parametrize("style", ["careful", "sensible", "random", "reckless"])
def test_simulate_plays_satasupe(cli, style):
    found = document(cli("simulate", "satasupe", "--runs", 3, "--players", style, "--json"))
    assert found["endings"]["cleared"] + found["endings"]["defeated"] == pytest.approx(1)
    assert sum(each["battles_per_run"] for each in found["enemies"]) >= 1 - 1e-9


@pytest.mark.parametrize("language", ["ja", "en"])
def test_satasupe_has_a_report_but_no_check_rate_to_tune(cli, tmp_path, language):
    arguments = "--lang", language, "simulate", "satasupe", "--runs", 2
    assert cli(*arguments, "--html", tmp_path / "a.html").exit_code == 0
    assert "裏口から" in (tmp_path / "a.html").read_text(encoding="utf-8")
    assert cli(*arguments, "--target", 60).exit_code == 2


def test_target_finds_the_check_rate_or_says_that_none_will_do(cli):
    arguments = "simulate", "tutorial", "--runs", 200, "--target", 60, "--json", "--set"
    found = document(cli(*arguments, "rules.turn_limit=5"))
    again = "--set", "rules.turn_limit=5", "--set", f"rules.check_rate={found['check_rate']}"
    assert document(cli(*arguments[:4], *again, "--json"))["clear_rate"] == pytest.approx(0.6, abs=0.03)
    assert cli(*arguments, "rules.turn_limit=1").exit_code == 1


@pytest.mark.parametrize(
    "extra", [("--set", "rules.sanity"), ("--set", "rules.sanit=3"), ("--html", "a.toml")]
)
def test_simulate_refuses_bad_input(cli, extra):
    assert cli("simulate", "tutorial", "--runs", 1, *extra).exit_code == 2


@pytest.mark.parametrize("language", ["ja", "en"])
def test_the_report_stands_alone_and_keeps_text_as_text(language):
    areas = [{"name": "A&B\uffff", "length": 2}, {"name": "塔", "length": 1}]
    data = scenario(
        title="<script>x</script>", areas=areas, happenings=table(battle="鬼"), enemies=[fighter("鬼")]
    )
    page = BeautifulSoup(report_html(data, "a", 5, 0, language), "lxml")
    assert (page.h1.text, len(page.select("svg"))) == ("<script>x</script>", 5)
    assert not page.select("script, link, [src], [href]")


def test_html_is_written_in_the_users_language(cli, tmp_path):
    assert (
        cli("--lang", "ja", "simulate", "tutorial", "--runs", 5, "--html", tmp_path / "a.html").exit_code == 0
    )
    assert "クリア率" in (tmp_path / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("party", "bonus", "rate"), [("53,43,48", 0, 71), ("５３、４３、４８", -10, 61), ("53 43 48", 50, 100)]
)
def test_odds_of_three_stats(cli, party, bonus, rate):
    assert (
        document(cli("odds", "--party", party, "--enemy", "20,55,48", "--bonus", bonus, "--json"))["rate"]
        == rate
    )


def test_odds_of_six_stats_and_the_best_line_up(cli):
    party = [
        f"--party={each}"
        for each in ("弱=0,0,0,0,0,0", "中=9,9,9,9,9,9", "並=9,9,9,9,9,9", "強=36,31,31,31,31,31")
    ]
    found = document(cli("odds", *party, "--enemy", "40,40,40,40,40,40", "--json"))
    assert found["lineups"][0] == {"main": "強", "subs": ["中", "並"], "best": "筋", "rate": 65}
    assert [pick["rate"] for pick in found["picks"]] == [65] + [53.75] * 5
    assert "Best pick" in cli("odds", "--dungeon", "castle", "--enemy", "眠らずの王").stdout


@pytest.mark.parametrize(
    "arguments",
    [
        "--party 1,2 --enemy 1,2",
        "--party 1,2,3 --enemy 1,2,3,4,5,6",
        "--party a,b,c --enemy 1,2,3",
        "--enemy 1,2,3",
    ],
)
def test_odds_refuses_bad_input(cli, arguments):
    assert cli("odds", *arguments.split()).exit_code == 2
