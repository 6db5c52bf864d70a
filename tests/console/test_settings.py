import tomllib
from pathlib import Path

import pytest

from gm_assist.campaign.home import Home
from gm_assist.console import create_app
from gm_assist.thread.trips import trip

SHIPPED = Path(__file__).parents[2] / "config.toml"
FORM = {"name": "語り部", "trip_key": "", "mail": "sage"}
FORM |= {"post_interval": "0", "poll_interval": "5", "idle_interval": "60"}


@pytest.mark.parametrize("typed", ["ひみつ の鍵", "#ひみつ の鍵", "＃ひみつ の鍵"])
def test_a_name_and_trip_are_used_at_once_and_after_a_restart(table, typed, monkeypatch):
    expected = trip("ひみつ の鍵", "shitaraba")
    assert expected in table.submit("/settings", **FORM | {"trip_key": typed})["html"]
    table.until(lambda seen: seen.phase == "waiting")
    table.write("ひと休み")
    table.approve()
    assert (table.posts[-1].name, table.posts[-1].trip) == ("語り部", expected)
    monkeypatch.chdir(table.home.root / "campaigns")
    assert Home(table.home.root).config.gm == table.home.config.gm
    table.finish()


def test_the_file_in_effect_is_the_one_saved_and_keeps_its_comments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = SHIPPED.read_text("utf-8").replace("port = 8765", "port = 9000")
    (file := Path("config.toml")).write_text(before, "utf-8")
    client = create_app(Home(tmp_path / "home")).test_client()
    assert "error" not in client.post("/settings", data=FORM | {"post_interval": "３０秒"}).json
    changed = set(file.read_text("utf-8").splitlines()) - set(before.splitlines())
    assert sorted(line.split()[0] for line in changed) == ["name", "post_interval"]
    assert all("#" in line for line in changed)
    assert Home(tmp_path / "home").config.board.post_interval == 30


def test_a_key_is_saved_in_the_home_and_not_in_a_checkouts_sample(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (sample := Path("config.toml")).write_bytes(SHIPPED.read_bytes())
    client = create_app(Home(tmp_path / "home")).test_client()
    assert "error" not in client.post("/settings", data=FORM | {"trip_key": "ひみつ"}).json
    assert sample.read_bytes() == SHIPPED.read_bytes()
    assert Home(tmp_path / "home").config.gm.trip_key == "ひみつ"
    sample.unlink()
    assert Home(tmp_path / "home").config.gm.trip_key == "ひみつ"


def test_a_picture_that_is_refused_for_a_wrong_limit_goes_out_once_the_limit_is_given(free):
    picture = "\n".join(["　 ∧＿∧　　 |￣￣|"] * 70)
    free.write(picture)
    assert "Settings" in free.send("approve")["error"]
    free.submit("/settings", **FORM | {"lines": "８０", "body": "4,096"})
    (part,) = free.seen.draft.parts
    assert picture in part.body
    assert free.page("/settings").select_one("[name=body]")["value"] == "4096"
    free.submit("/settings", **FORM)
    assert Home(config=free.home.config_path).config.board.limits == {}


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("name", "GM#key"),
        ("name", "あ" * 21),
        ("trip_key", "k" * 41),
        ("post_interval", "すぐ"),
        ("post_interval", "nan"),
        ("poll_interval", "0"),
        ("idle_interval", "999999"),
        ("lines", "9"),
        ("body", "たくさん"),
    ],
)
def test_a_bad_value_is_refused_beside_its_field_and_nothing_changes(table, field, value):
    before = table.home.config
    assert table.send("/settings", **FORM | {field: value})["field"] == field
    assert table.home.config == before and not table.home.config_path.exists()


def test_a_file_that_was_spoiled_meanwhile_is_not_overwritten(table):
    table.home.config_path.write_text("[gm\nname = '大事'", encoding="utf-8")
    assert "line 1" in table.send("/settings", **FORM)["error"]
    with pytest.raises(tomllib.TOMLDecodeError):
        tomllib.loads(table.home.config_path.read_text("utf-8"))
