import re
import tomllib
from io import BytesIO
from random import Random
from typing import Literal

import pytest
from bs4 import BeautifulSoup
from werkzeug.datastructures import MultiDict

from gm_assist.console.editor import balance, unwinnable, with_entry, words
from gm_assist.console.editor.changes import Sheet
from gm_assist.console.editor.fields import Drawer
from gm_assist.console.editor.shapes import DUNGEON, Shape
from gm_assist.console.web import FieldError, say
from gm_assist.i18n import LANGUAGES
from gm_assist.rules.written import Written
from gm_assist.scenarios import build_game, read_saved, read_scenario, with_settings
from gm_assist.scenarios.files import locate
from gm_assist.simulate import tuning

DUNGEONS = ("castle", "derelict", "tutorial")
ROWS = "名前\t筋\t耐\t器\t知\t運\t魅/恐\n髙橋\t1\t2\t3\t4\t5\t６\n"
TAKAHASHI = {"name": "髙橋", "stats": [1, 2, 3, 4, 5, 6]}


class Tab:
    """The editor's page, as its script drives it."""

    def __init__(self, table, url):
        self.table, self.url = table, url.partition("?")[0]
        self.html = table.page(url)
        self.path = table.home.root / "scenarios" / self.html.select_one("#state [lang] + p span").text

    @property
    def data(self):
        return read_saved(self.table.home.root, self.path.stem)

    def send(self, fields=None, to="", **more):
        state = self.html.select_one("#state")
        form = {"version": state["data-version"], "at": state["data-place"], **more}
        form |= {f"dungeon.{name}": text for name, text in (fields or {}).items()}
        answer = self.table.client.post(self.url + to, data=form).json
        if "html" in answer:
            self.html = BeautifulSoup(answer["html"], "lxml")
        return answer

    def beside(self, name):
        return " ".join(note.text for note in self.html.find(id=f"dungeon.{name}:field").select(".note"))

    def controls(self):
        return values(self.html.select_one(".derived"))

    def work_out(self):
        assert self.send(to="/balance") == {}
        self.send()


def values(fields):
    """As a browser would send them."""
    sent = MultiDict()
    for control in fields.select("[name]") if fields else ():
        if control.name == "select":
            sent.add(control["name"], (control.select_one("[selected]") or control.option)["value"])
        elif control.name == "textarea":
            sent.add(control["name"], control.text.removeprefix("\n").replace("\n", "\r\n"))
        elif control.get("type") != "checkbox" or control.has_attr("checked"):
            sent.add(control["name"], control.get("value", ""))
    return sent


@pytest.fixture(autouse=True)
def few_runs(monkeypatch):
    monkeypatch.setattr(balance, "RUNS", 100)
    monkeypatch.setattr(balance, "_PATIENCE", 300)
    monkeypatch.setattr(tuning, "RUNS_A_GUESS", 100)


def copy_of(table, name="tutorial"):
    return Tab(table, table.submit("/scenarios/copy", scenario=name)["go"])


def upload(table, **files):
    sent = [(BytesIO(data), name.replace("_", ".")) for name, data in files.items()]
    return table.send("/scenarios/upload", files=sent)


@pytest.mark.parametrize("name", DUNGEONS)
def test_opening_and_saving_every_field_changes_no_byte(table, name):
    tab, saved = copy_of(table, name), 0
    for part in [link["data-at"] for link in tab.html.select("#parts a")]:
        tab.send(at=part)
        for at in [link["data-at"] for link in tab.html.select("#entries a")] or [part]:
            tab.send(at=at)
            fields = {field: texts[-1] for field, texts in tab.controls().lists()}
            assert tab.send(**fields)["refused"] == []
            saved += len(fields)
    assert saved > 150
    assert table.client.get(f"{tab.url}/file").data == locate(name).read_bytes()


@pytest.mark.parametrize("name", DUNGEONS)
def test_whatever_is_pressed_the_file_keeps_its_comments_in_place(table, name):
    tab, random = copy_of(table, name), Random(name)
    original = tab.path.read_text(encoding="utf-8")
    for _ in range(40):
        tab.send(at=random.choice(tab.html.select("#parts a, #entries a"))["data-at"])
        offered = [
            each.get("data-do") or each["value"] for each in tab.html.select("#part [data-do], .adder option")
        ]
        answer = tab.send(do=random.choice([*filter(None, offered), ""]))
        assert "error" not in answer or "0–9" in answer["error"]
        if typeable := tab.html.select(".derived :is(input[autocomplete], textarea)"):
            typed = random.choice(["", "7", "－３", "'\"\\", "a\nb", "<b>"])
            assert "error" not in tab.send(**{random.choice(typeable)["name"]: typed})
    text = tab.path.read_text(encoding="utf-8")
    assert text != original and text.splitlines()[1].startswith(("title", "text"))
    assert re.findall("(?m)^# ─.*", text) == re.findall("(?m)^# ─.*", original)


def test_two_presses_make_a_blank_dungeon_playable(table):
    tab = Tab(table, table.submit("/scenarios/blank", title="con")["go"])
    assert [link.text for link in tab.html.select("#faults a")] == ["Party", "Areas"]
    assert "needs mending" in table.send("/new/preview", scenario="saved:dungeon")["error"]
    tab.send(do="add dungeon.party")
    tab.send(do="add dungeon.areas")
    assert build_game(tab.data, "a").title == "con" and unwinnable(tab.data) is None
    assert (
        table.page("/new?scenario=saved:dungeon").select_one("[name=scenario] option")["value"]
        == "saved:dungeon"
    )
    assert table.page("/simulate").select("[value='saved:dungeon']")
    assert "report" in table.submit("/simulate", scenario="saved:dungeon", runs=1)["html"]


@pytest.mark.parametrize(
    ("typed", "kept"), [("１２", 12), ("ー５", -5), ("+10％", 10), (" 3 ", 3), ("1 2", "1 2")]
)
def test_a_number_is_read_as_it_was_meant(table, typed, kept):
    tab = copy_of(table)
    tab.send({"areas.0.check_bonus": typed}, at="dungeon.areas.0")
    assert tab.data["areas"][0]["check_bonus"] == kept
    assert ("whole number" in tab.beside("areas.0.check_bonus")) == isinstance(kept, str)


def test_problems_and_warnings_stand_beside_their_fields(table):
    tab = copy_of(table)
    tab.send({"party.1.stats.2": "-1"}, at="dungeon.party.1")
    assert "器: It must be at least 0" in tab.beside("party.1.stats")
    tab.send(do="undo")
    tab.send({"play.anchors.roll": "そのうち"}, at="dungeon.play")
    assert "そのうち" in tab.beside("play.anchors.roll")
    tab.send(do="undo")
    tab.send({"rules.turn_limit": "1"}, at="dungeon.rules")
    tab.work_out()
    assert "cannot be finished in time" in tab.beside("rules.turn_limit")
    assert tab.html.select_one("#clear-rate").text == "0%"


def test_the_odds_are_the_commands_and_prose_does_not_outdate_them(table, cli):
    tab = copy_of(table)
    tab.work_out()
    rate = re.search(
        r'"rate": ([\d.]+)', cli("odds", "--dungeon", "tutorial", "--enemy", "百年パン種", "--json").stdout
    )
    assert tab.html.select_one("#bosses dd").text == f"{float(rate[1]):.0f}%"
    tab.send({"areas.0.text": "別の文章"})
    assert not tab.html.select("[data-behind]")
    tab.send({"areas.0.length": "9"})
    assert tab.html.select("[data-behind]")


def test_a_target_gives_the_rate_that_the_command_finds(table, cli):
    tab = copy_of(table)
    said = cli("simulate", "tutorial", "--target", "90", "--runs", "100", "--json").stdout
    assert f'"check_rate": {tab.send(to="/target", target="９０％")["check_rate"]},' in said
    assert "1 to 99" in tab.send(to="/target", target="100")["error"]
    tab.send({"rules.turn_limit": "1"})
    assert "nothing was changed" in tab.send(to="/target", target="60")["error"]


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({"rules.turn_limit": "1"}, "check.too_long"),
        ({"enemies[1].stats": str([999] * 6)}, "check.unbeatable"),
        (
            {"areas[0].length": "30", "rules.check_rate": "0", "rules.turn_limit": "4"},
            "check.mostly_out_of_time",
        ),
    ],
)
def test_a_dungeon_that_cannot_be_won_says_why(settings, key):
    assert unwinnable(with_settings(read_scenario("tutorial"), settings)).key == key


@pytest.mark.parametrize("name", [*DUNGEONS, "satasupe"])
def test_no_bundled_scenario_is_called_unwinnable(name):
    assert unwinnable(read_scenario(name)) is None


def test_renaming_everything_keeps_every_reference(table):
    tab = copy_of(table, "castle")
    sections = [key for key, shape in DUNGEON.fields.items() if shape.has_entries]
    names = {f"{key}.{n}.name": f"{key}の{n}" for key in sections for n in range(len(tab.data[key]))}
    assert tab.send(names | {f"stats.{n}": f"力{n}" for n in range(6)})["refused"] == []
    before, after = (build_game(data, "a").scenario for data in (read_scenario("castle"), tab.data))
    assert after.areas[0].boss == f"enemiesの{list(before.enemy).index(before.areas[0].boss)}"
    assert [group.strength for group in after.groups.values()] == [g.strength for g in before.groups.values()]


@pytest.mark.parametrize("halfway", ["", "大ねずみ", "ＡＮＹ"])
def test_a_half_typed_name_never_mixes_references_up(table, halfway):
    tab = copy_of(table)
    assert tab.send({"enemies.1.name": halfway}, at="dungeon.enemies.1")["refused"] == [
        "dungeon.enemies.1.name"
    ]
    assert tab.beside("enemies.1.name")
    tab.send({"enemies.1.name": "大ねずみの王"})
    assert (tab.data["areas"][1]["monsters"], tab.data["areas"][1]["boss"]) == (["大ねずみ"], "大ねずみの王")


def test_a_table_stays_whole_as_rows_come_and_go(table):
    tab = copy_of(table)
    tab.send(do="add dungeon.happenings")
    assert [row["roll"] for row in tab.data["happenings"]] == ["0-2", 3, "4-5", "6-7", "8-9"]
    tab.send(do="remove dungeon.happenings.0")
    tab.send(do="remove dungeon.happenings.3")
    assert [row["roll"] for row in tab.data["happenings"]] == ["0-3", "4-5", "6-9"]


def test_an_old_tab_overwrites_nothing(table):
    first = copy_of(table)
    second = Tab(table, first.url)
    first.send({"title": "一"})
    assert second.send({"title": "二"})["stale"] and second.send(do="undo")["stale"]
    assert "another tab" in second.send(to="/rows", section="party", rows=ROWS)["error"]
    assert first.data == read_scenario("tutorial") | {"title": "一"}


def test_undo_brings_back_the_bytes_and_a_discarded_file_is_kept(table):
    tab = copy_of(table)
    for title in ("あ", "あい"):
        tab.send({"title": title})
    tab.send(do="remove dungeon.enemies.0")
    assert "大ねずみ" in tab.html.select_one("#faults").text
    tab.send(do="undo")
    tab.send(do="undo")
    table.submit("/scenarios/discard", name=tab.path.stem)
    assert (tab.path.parent / "trash" / tab.path.name).read_bytes() == locate("tutorial").read_bytes()
    assert not table.page("/scenarios").select(".campaign")


def test_a_change_that_could_not_be_opened_again_is_refused(table):
    tab = copy_of(table)
    assert "limit" in tab.send({"text": "あ" * 400_000})["error"]
    assert "too deeply" in tab.send({"success.0" + ".check.success" * 15 + ".check": ""})["error"]
    assert tab.data == read_scenario("tutorial")


def test_an_upload_takes_in_its_roster(table):
    scenario = "# 私の城\ntitle = '城'\nparty_csv = 'C:\\名簿\\Party.csv'\n".encode()
    roster = ROWS.replace("\t", ",").encode("cp932")
    tab = Tab(table, upload(table, a_toml=scenario, party_csv=roster)["go"])
    text = tab.path.read_text(encoding="utf-8")
    assert text.startswith("# 私の城") and tomllib.loads(text) == {"title": "城", "party": [TAKAHASHI]}
    assert "Party.csv" in upload(table, a_toml=scenario)["error"]
    assert "does not use" in upload(table, a_toml=scenario, party_csv=roster, b_csv=roster)["error"]
    assert upload(table, party_csv=roster)["field"] == "files"
    assert "not a dungeon" in upload(table, a_toml=locate("satasupe").read_bytes())["error"]


@pytest.mark.parametrize(
    "odd",
    [
        '"a.b c" = 1',
        "rules = 3",
        "stats = 'x'",
        "enemies = { name = 'x' }",
        "enemies = [1]",
        "[[enemies]]\nname = 'x'\nstats = [1, 1, 1, 1, 1, 1]\nskills = [[]]\nvictory = { text = [] }\n0 = 1",
    ],
)
def test_whatever_a_file_brings_can_be_seen_and_removed(table, odd):
    tab = Tab(table, upload(table, a_toml=f"title = '城'\n{odd}".encode())["go"])
    for _ in range(5):
        for fault in tab.html.select("#faults a"):
            tab.send(at=fault["data-at"])
            if remove := tab.html.select_one(".is-stray [data-do], .chips .remove"):
                tab.send(do=remove["data-do"])
                break
    assert [link.text for link in tab.html.select("#faults a")] == ["Party", "Areas"]


@pytest.mark.parametrize("rows", [ROWS, ROWS.partition("\n")[2], ROWS.replace("\n", "\r\n") + "\t\t\r\n"])
def test_pasted_rows_are_added_once(table, rows):
    tab = copy_of(table)
    for _ in range(2):
        assert tab.send(to="/rows", section="enemies", rows=rows) == {}
        tab.send()
    assert tab.data["enemies"][2:] == [TAKAHASHI]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (ROWS.replace("６", "多"), "Pasted rows .*\n.*Row 2"),
        ("甲\t1\t2", "seven columns"),
        (ROWS[:16], "no rows"),
    ],
)
def test_rows_that_cannot_be_read_say_why(table, rows, said):
    answer = copy_of(table).send(to="/rows", section="party", rows=rows)
    assert answer["field"] == "rows" and re.search(said, answer["error"])


def every_shape(shape, seen):
    for inner in [shape.item] if shape.kind == "list" else shape.fields.values():
        if (inner.owner, inner.key, inner.kind) not in seen and inner.key != "game":
            seen.add((inner.owner, inner.key, inner.kind))
            yield inner
            yield from every_shape(inner, seen)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_key_and_choice_has_its_words(table, language):
    with table.app.test_request_context(headers={"Accept-Language": language}):
        shapes = list(every_shape(DUNGEON, set()))
        assert [each.key for each in shapes if words.label(each) == each.key] == []
        assert [c for each in shapes for c in each.choices if words.choice(each, c) == c] == []
    assert {each.key for each in shapes if each.kind == "reference"} >= {"boss", "subs", "join", "force"}


def test_a_key_with_no_label_gets_a_working_field(table):
    class Later(Written):
        haste: int = 2
        """How fast."""
        mood: Literal["calm", "wild"] = "calm"
        unlit: bool = False
        weight: float = 1.0
        tags: tuple[str, ...] = ()

    sheet = Sheet({}, {}, Shape("group", model=Later), "entry")
    typed = {"haste": "３", "mood": "wild", "unlit": "true", "weight": "1.5", "tags.0": "甲"}
    for name, text in typed.items():
        sheet.type_in(f"entry.{name}", text)
    assert sheet.data == {"haste": 3, "mood": "wild", "unlit": True, "weight": 1.5, "tags": ["甲"]}
    with table.app.test_request_context():
        fields = Drawer(sheet).draw(()).children
    assert [each.widget for each in fields] == ["number", "choice", "switch", "other", "chips"]
    assert (fields[0].label, fields[0].hint) == ("haste", "How fast.")


def entry(table, section, *actions):
    form = MultiDict()
    for action in ("", *actions):
        form["do"] = action
        html = table.client.post(f"/scenarios/entry/demo/{section}", data=form).json["html"]
        form = values(BeautifulSoup(html, "lxml"))
    return form


@pytest.mark.parametrize("section", ["enemies", "npcs", "items", "events", "party", "areas", "skills"])
def test_one_entry_needs_only_a_name(table, section):
    scenario, form = read_scenario("tutorial"), entry(table, section)
    form["entry.name"] = " 新顔 "
    with table.app.test_request_context():
        data, name = with_entry(scenario, section, form)
    assert name == getattr(build_game(data, "a").scenario, section)[-1].name == "新顔"
    assert scenario == read_scenario("tutorial")


def test_one_entry_has_effects_and_its_refusal_names_the_field(table):
    form = entry(table, "events", "show entry.check", "show entry.check.failure.sanity", "show entry.areas")

    def written(**typed):
        sent = MultiDict(form.to_dict() | {f"entry.{k.replace('_', '.')}": v for k, v in typed.items()})
        with table.app.test_request_context():
            try:
                return with_entry(read_scenario("castle"), "events", sent)[0]["events"][-1]
            except FieldError as error:
                return error.field, say(error.message)

    assert written(name="罠") == {
        "name": "罠",
        "check": {"failure": {"sanity": -1}},
        "areas": [],
    }
    assert written() == ("entry.name", "Fill this in.")
    assert written(name="鏡の中の晩餐")[0] == "entry.name"
    assert written(name="罠", check_failure_sanity="-99")[0] == "entry.check.failure.sanity"
    assert "loop" in written(name="罠", event="罠")[1]
