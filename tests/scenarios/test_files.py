import json
import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gm_assist.games.dungeon.rules.effects import Effects, Skill
from gm_assist.games.dungeon.rules.house import HouseRules
from gm_assist.i18n import translate
from gm_assist.messages import UserError
from gm_assist.scenarios import (
    build_game,
    bundled,
    parse_scenario,
    parse_scenarios,
    read_saved,
    read_scenario,
    read_scenarios,
    saved_scenarios,
    with_settings,
    write_bundle,
)
from gm_assist.scenarios.rewriting import rewritten
from gm_assist.scenarios.starter import STARTER
from gm_assist.scenarios.toml import DEEPEST, LARGEST_FILE, parse_toml
from gm_assist.thread.hashing import fingerprint
from tests.games.dungeon.rules.script import fighter, scenario, table

MANUAL = (Path(__file__).parents[2] / "docs" / "scenarios.md").read_text(encoding="utf-8")


def refusal(action, *arguments):
    with pytest.raises(UserError) as caught:
        action(*arguments)
    assert translate(caught.value.message, "ja")
    return translate(caught.value.message, "en")


@pytest.mark.parametrize("name", bundled())
def test_a_bundled_scenario_is_plain_data_that_builds(name):
    data = read_scenario(name)
    assert build_game(json.loads(json.dumps(data)), name).title == data["title"]


def test_every_problem_is_reported_at_once_with_its_place():
    data = scenario(
        rules={"check_rat": 60, "payer": "gm", "sanity": 0},
        party=[fighter("アン") | {"stats": [1, 2, 3]}, fighter("ベン", weapon={"bonsu": []})],
        areas=[
            {"name": "門", "lenght": 5, "boss": "赤鬼", "happenings": [{"roll": "0-6"}, {"roll": "8～9"}]}
        ],
        success=[{"roll": "0-5"}, {"roll": "5-9"}],
        happenings=table(check={"failure": {"sanity": "多め"}}),
    )
    assert refusal(build_game, data, "a.toml").splitlines() == [
        "a.toml needs mending:",
        "- rules.sanity: it must be at least 1, not 0.",
        '- rules.payer: choose from "players", "auto", "random", not "gm".',
        "- rules.check_rat: there is no such key. Did you mean check_rate?",
        "- party[0].stats (アン): it has 3 entries, and needs at least 6.",
        "- party[1].weapon.bonus (ベン): this is required.",
        "- party[1].weapon.bonsu (ベン): there is no such key. Did you mean bonus?",
        "- areas[0].length (門): this is required.",
        "- areas[0].happenings (門): the table has no row 7; rows 0–9 are all needed.",
        "- areas[0].boss (門): “赤鬼” is not among the enemies. Did you mean “鬼”?",
        "- areas[0].lenght (門): there is no such key. Did you mean length?",
        "- success: the table gives row 5 more than once.",
        '- happenings[0].check.failure.sanity: a whole number in half-width digits is needed, not "多め".',
    ]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"events": [{"name": "甲", "event": "乙"}, {"name": "乙", "event": "甲"}]}, "loop: . → . → ."),
        ({"events": [{"name": "凶", "kind": "bad", "check": {"failure": {"event": "bad"}}}]}, "loop: .*凶"),
        ({"enemies": [fighter("鬼", victory={"battle": "any"})]}, "loop: .*鬼"),
        (
            {"events": [{"name": f"e{n}", "event": f"e{n + 1}"} for n in range(99)] + [{"name": "e99"}]},
            "chain",
        ),
        ({"party": [fighter("ＡＢ"), fighter("ab")]}, "more than one"),
        ({"party": [fighter("【アン】")]}, "cannot be a name"),
        ({"party": [fighter("アン", reserve=True)]}, "someone must set out"),
        ({"party": {"name": "アン"}}, "a list is needed"),
        ({"success": None}, "門, 塔 has no success table"),
        ({"success": [{"roll": "9-0"}]}, "neither a row"),
        ({"success": table(check={"failure": {"sanit": 1}})}, "Did you mean sanity"),
        ({"rules": {"success": table()}}, "above the first"),
        ({"check_rate": 60}, r"under \[rules\]. After --set, write rules.check_rate"),
        ({"rules": {"chance": "comma"}}, r"under \[play\]"),
        ({"rules": {"check_rate": True}}, "whole number"),
        ({"skills": [{"name": "技", "rate": 1, "floor": 1}]}, "one effect"),
        ({"skills": [{"name": "技", "boost": 1, "timing": "cleanup"}]}, "by clean-up"),
        ({"skills": [{"name": "技", "boost": 1, "stat": "力"}]}, "not among the stats"),
        ({"play": {"chanse": "comma"}}, "Did you mean chance"),
        ({"game": ["x"]}, "no game"),
    ],
)
def test_a_fault_is_named(changes, said):
    assert re.search(said, refusal(build_game, scenario(**changes), "a.toml"))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ('title = "城"\n名前 = "x"'.encode(), 'line 2: .*"名前"'),
        ("weapon = { 筋 = 10 }".encode(), '"筋"'),
        ("[[敵]]".encode(), '"敵"'),
        ('title　= "城　門"'.encode(), "full-width space"),
        ('\n　title = "城"'.encode(), "line 2: .*full-width space"),
        ("length = ５".encode(), "full-width ５"),
        ("title ＝ 'x'".encode(), "full-width ＝"),
        ("title = “城”".encode(), "full-width “"),
        ("stats = [1、2]".encode(), "full-width 、"),
        ("title = 城".encode(), "goes in quotes"),
        (b'party_csv = "C:\\Users\\a.csv"', "backslash"),
        (b'title = "a\ntext = "b"', "not closed"),
        (b"[rules]\n[rules]", "twice"),
        (b'```toml\ntitle = "a"\n```', "from a chat"),
        ('title = "城"'.encode("cp932"), "not saved as UTF-8"),
        ('title = "城"'.encode("utf-16"), "not saved as UTF-8"),
        (b"a = " + b"[" * 5000, "too deeply"),
        (b'party_csv = "../secret.csv"', "upload"),
        (b"#" * (LARGEST_FILE + 1), "larger than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_toml_forbids_gets_a_way_out(content, said):
    assert re.search(said, refusal(parse_scenario, content, "a.toml"))


def test_a_name_may_be_referred_to_in_another_width():
    data = scenario(enemies=[fighter("ゴブリンA")], areas=[{"name": "門", "length": 1, "boss": "ｺﾞﾌﾞﾘﾝａ"}])
    assert build_game(data, "a").scenario.areas[0].boss == "ゴブリンA"


def test_split_voicing_marks_are_joined_and_kanji_are_kept():
    assert parse_scenario('title = "イヘ\u3099ント\ufa19"'.encode(), "a.toml") == {"title": "イベント\ufa19"}


def test_a_bom_and_crlf_change_nothing():
    clean = STARTER.read_bytes()
    assert parse_scenario(b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n"), "a") == parse_scenario(clean, "a")


def test_a_missing_file_lists_the_bundled_ones(tmp_path):
    assert "castle" in refusal(read_scenario, "castel")
    assert "cannot be read" in refusal(read_scenario, str(tmp_path))


def test_settings_change_a_copy():
    data = scenario()
    settings = {
        "rules.check_rate": "６０",
        "areas[塔].length": "6",
        "party[0].stats[1]": "9",
        "title": "1984",
    }
    changed = with_settings(data, settings | {"rules.states": "worst", "rules.roll_sure_checks": "False"})
    assert changed["rules"] == {"check_rate": 60, "states": "worst", "roll_sure_checks": False}
    assert (changed["areas"][1]["length"], changed["party"][0]["stats"][:2], changed["title"]) == (
        6,
        [20, 9],
        "1984",
    )
    assert data == scenario()


@pytest.mark.parametrize("path", ["areas[2].length", "areas[-1].length", "title.x", "rules..x", ""])
def test_a_setting_with_no_place_is_refused(path):
    assert path in refusal(with_settings, scenario(), {path: "1"})


def test_the_manuals_example_plays_and_every_key_is_listed(tmp_path, cli):
    path = tmp_path / "example.toml"
    path.write_text(re.search(r"```toml\n(.*?)```", MANUAL, re.S)[1], encoding="utf-8")
    assert "no problems" in cli("check", path).stdout
    assert [key for key in (*Effects.model_fields, *Skill.model_fields) if f"`{key}" not in MANUAL] == []
    for key, field in HouseRules.model_fields.items():
        assert f"| `{key}` | `{json.dumps(field.default)}` |" in MANUAL


@pytest.mark.parametrize(
    "content",
    [
        "a." * 40_000 + "a = 1",
        "[" + "a." * 40_000 + "a]",
        "[[" + "'a' . " * 40_000 + "a]]",
        "a = {" + '"a".' * 40_000 + "a = 1}",
        "a = " + "{a.a.a = " * 20 + "1" + "}" * 20,
        "a = " + "[\n" * 100 + "]" * 100,
        'text = """\n\\"""\n"""\n' + "a." * 40_000 + "a = 1",
    ],
    ids=lambda content: content[:12],
)
def test_deep_nesting_is_refused_before_it_is_parsed(content, monkeypatch):
    monkeypatch.delattr(tomllib, "loads")
    assert re.search(rf"line \d+: .*{DEEPEST} levels", refusal(parse_toml, content.encode(), "a.toml"))


def test_the_limit_on_nesting_is_as_stated():
    def nested(levels):
        return f"[{'.'.join('a' * 20)}]\n{'.'.join('a' * (levels - 19))} = 1.5".encode()

    assert parse_toml(nested(DEEPEST), "a")
    assert f"{DEEPEST} levels" in refusal(parse_toml, nested(DEEPEST + 1), "a")


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_dots_and_brackets_in_text_are_no_nesting(quote):
    art = ".[{" * 100
    assert parse_toml(f"# {art}\naa = {quote}{art}{quote}".encode(), "a") == {"aa": art}


TEXT = st.text(st.sampled_from("aか\u3099\ufa19'\"\\\n\r\t\x00\x1b\x7f\u2028\ufeff#[]. ="), max_size=8)
DATA = st.dictionaries(
    TEXT,
    st.recursive(
        TEXT | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
        max_leaves=8,
    ),
    max_size=4,
)


@given(st.lists(DATA, min_size=1, max_size=3))
def test_a_bundle_gives_back_exactly_what_went_in(scenarios):
    back = parse_scenarios(write_bundle(scenarios), "a")
    assert list(map(fingerprint, back)) == list(map(fingerprint, scenarios))


def test_a_bundle_may_outgrow_a_scenario_and_its_latest_is_the_scenario(tmp_path):
    every = [read_scenario(name) | {"aa": "あ" * 100_000} for name in bundled()]
    (path := tmp_path / "all.toml").write_bytes(b"\xef\xbb\xbf" + write_bundle(every).replace(b"\n", b"\r\n"))
    assert path.stat().st_size > LARGEST_FILE
    assert (read_scenarios(str(path)), read_scenario(str(path))) == (every, every[-1])
    assert read_scenarios("castle") == [read_scenario("castle")]


@pytest.mark.parametrize("rest", ["1", "1\nscenarios = []", "1\nscenarios = [1]", "2\nscenarios = [{}]"])
def test_a_damaged_or_newer_bundle_is_refused(rest):
    assert "bundle" in refusal(parse_scenarios, f"scenario_bundle = {rest}".encode(), "a")


def test_saved_scenarios_are_listed_and_a_name_is_never_a_path(tmp_path):
    assert saved_scenarios(tmp_path) == []
    (tmp_path / "scenarios").mkdir()
    for name, text in {"scenarios/a": 'title = "城"', "scenarios/b": "title =", "config": ""}.items():
        (tmp_path / f"{name}.toml").write_text(text, encoding="utf-8")
    assert [(each.name, each.title, bool(each.unreadable)) for each in saved_scenarios(tmp_path)] == [
        ("a", "城", False),
        ("b", "b", True),
    ]
    assert read_saved(tmp_path, "a") == {"title": "城"}
    assert "no such file" in refusal(read_saved, tmp_path, "../config")


LAID_OUT = """\
title = "城"  # 仮題
success = [
  { roll = "0-4" },  # 前半
  { roll = "5-9" },  # 後半
]

# ── 敵

# 弱い
[[enemies]]
name = "鬼"
aa = '''
[[enemies]]
# 顔'''

[[areas]]
name = "門"

# 強い
[[enemies]]
name = "竜"

[enemies.victory]
progress = 1  # おまけ
"""


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        (lambda data: data.update(title="塔"), '"城"', '"塔"'),
        (lambda data: data.update(aa="a\\\nb"), "後半\n]\n", "後半\n]\naa = '''\na\\\nb'''\n"),
        (lambda data: data["success"].pop(0), '  { roll = "0-4" },  # 前半\n', ""),
        (lambda data: data["success"][1].update(calm=True), '"5-9" }', '"5-9", calm = true }'),
        (lambda data: data["areas"][0].update(length=3), '"門"\n', '"門"\nlength = 3\n'),
        (lambda data: data["areas"].append({"name": "塔"}), '"門"\n', '"門"\n\n[[areas]]\nname = "塔"\n'),
        (lambda data: data.pop("areas"), '[[areas]]\nname = "門"\n\n', ""),
        (lambda data: data["enemies"][1]["victory"].update(progress=True), "= 1 ", "= true "),
        (lambda data: data.update(rules={"sanity": 2}), "おまけ\n", "おまけ\n\n[rules]\nsanity = 2\n"),
    ],
)
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_rewriting_touches_only_what_changed(change, old, new, mark, newline):
    change(data := tomllib.loads(LAID_OUT))
    before, after = ((mark + text).replace("\n", newline) for text in (LAID_OUT, LAID_OUT.replace(old, new)))
    assert rewritten(before.encode(), data).decode() == after


def test_a_moved_entry_takes_its_comment_and_a_removed_one_leaves_it():
    data = tomllib.loads(LAID_OUT)
    data["enemies"].reverse()
    moved = rewritten(LAID_OUT.encode(), data).decode()
    assert (
        '# ── 敵\n\n# 強い\n[[enemies]]\nname = "竜"' in moved and '# 弱い\n[[enemies]]\nname = "鬼"' in moved
    )
    data["enemies"].pop()
    assert "# 弱い" in rewritten(LAID_OUT.encode(), data).decode()


@given(DATA, DATA)
def test_any_data_can_be_written_over_any_other(first, second):
    content = b"# mine\n"
    for data in (first, first | second, second):
        data = json.loads(json.dumps(data).replace(r"\u3099", ""))  # which reading would join to its kana
        content = rewritten(content, data)
        assert fingerprint(parse_toml(content, "a")) == fingerprint(data) and b"# mine" in content
