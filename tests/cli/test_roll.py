import json

import pytest


def rolled(cli, expression, faces):
    return cli("roll", expression, "--dice", ",".join(map(str, faces)), "--json")


def test_bcdices_common_commands(cli, outside):
    cases = json.loads((outside / "cases" / "dice.json").read_text(encoding="utf-8"))["cases"]
    assert cases
    for case in cases:
        result = rolled(cli, case["input"], [die["value"] for die in case["dice"]])
        assert json.loads(result.stdout).items() >= case["expect"].items(), case["input"]
        assert result.exit_code == (2 if case["expect"]["kind"] in ("rejected", "error") else 0)


def test_bcdices_satasupe_commands(cli, outside):
    cases = json.loads((outside / "cases" / "satasupe-checks.json").read_text(encoding="utf-8"))
    assert cases["action_checks"] and cases["seigou_checks"]
    for case in cases["action_checks"] + cases["seigou_checks"]:
        found = json.loads(rolled(cli, case["command"], case["dice"]).stdout)
        assert found.items() >= case["expect"].items(), case["command"]


def test_a_check_is_shown_with_its_exact_odds(cli):
    assert cli("roll", "2D6", ">=", "7", "--dice", "３、４").stdout.splitlines() == [
        "2D6≧7　[3, 4] → 7　成功",
        "  Chance of success: 58.33% (7/12)",
    ]
    assert json.loads(rolled(cli, "-2D6<-7", [3, 5]).stdout)["odds"] == {"success": "5/12"}


def test_a_near_certainty_is_not_rounded_to_one(cli):
    assert "99.99%" in cli("roll", "20D6>20").stdout


def test_unscripted_dice_show_every_face_and_no_other(cli):
    assert set(json.loads(cli("roll", "200B3", "--json").stdout)["faces"]) == {1, 2, 3}


def test_a_roll_stands_when_its_odds_are_too_costly(cli):
    result = cli("roll", "200D10000>=1", "--json")
    assert (result.exit_code, json.loads(result.stdout)["success"]) == (0, True)
    assert "too many cases" in result.stderr


@pytest.mark.parametrize(
    ("faces", "cause"), [("3", "too few"), ("3,4,5", "1 more"), ("3,7", "gives 7"), ("3,x", "whole numbers")]
)
def test_faces_that_do_not_fit_are_refused(cli, faces, cause):
    result = cli("roll", "2D6", "--dice", faces)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
