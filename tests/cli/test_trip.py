import json


def test_json_lists_each_key_with_its_warnings(cli):
    sound, weak = json.loads(cli("trip", "42kqMzXwPtRbNvHsLdGy", "kqmzxwpt07", "--json").stdout)
    assert (sound["trip"], sound["warnings"]) == ("KqRGzlaCmQaO", [])
    assert (weak["trip"], weak["counted"]) == ("1B5j0f4mu6", "kqmzxwpt")
    assert weak["twin"] in weak["warnings"][0]


def test_a_campaigns_own_key_is_read_by_its_first_digits(cli):
    assert json.loads(cli("trip", "42kqMzXwPtRbNvHsLd17", "--json").stdout)[0]["warnings"] == []


def test_the_other_trip_that_a_family_may_show_is_named(cli):
    shown = cli("trip", "42kqMzXwPtRbNvHsLdGy", "--family", "0ch").stdout
    assert "◆KqRGzlaCmQaO" in shown
    assert "◆qAaTAfO4U. instead" in shown


def test_a_pasted_sharp_is_pointed_out(cli):
    assert "part of the key" in cli("trip", "#37").stdout


def test_a_key_past_the_limit_is_refused(cli):
    result = cli("trip", "k" * 257)
    assert (result.exit_code, "256" in result.stderr) == (2, True)
