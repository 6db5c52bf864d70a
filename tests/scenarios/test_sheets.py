"""The samples are our own, written from the formats' field names."""

import json
import tomllib
from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gm_assist.games.satasupe.additions import additions
from gm_assist.games.satasupe.rules.sheets import Vehicle, Weapon
from gm_assist.i18n import translate
from gm_assist.messages import UserError
from gm_assist.scenarios.sheets import Imported, as_toml, import_bytes, import_text, summary
from tests.games.satasupe.rules.table import duel

SAMPLES = Path(__file__).parent / "samples"
SERVICE, CCFOLIA, TABLE = (
    (SAMPLES / name).read_text(encoding="utf-8") for name in ("service.json", "ccfolia.json", "table.txt")
)


def shown(imported):
    return "\n".join(translate(line, "en") for line in summary(imported))


def test_a_sheet_from_the_service():
    imported = import_text(SERVICE, "mina")
    (sheet,) = imported.characters
    assert (sheet.name, sheet.age, sheet.likes_looks, sheet.likes_age) == (
        "『早耳』のミナ",
        24,
        "知的",
        "年上",
    )
    assert (sheet.body_points, sheet.mind_points, sheet.trauma, sheet.experience) == (7, 10, 1, 3)
    assert sheet.weapons == (
        Weapon(name="密造拳銃", aim=8, damage=4, reach="射撃", features=("必殺12", "暗器")),
        Weapon(
            name="鉄パイプ",
            aim=6,
            damage=1,
            adds_destroy=True,
            reach="格闘",
            blade=True,
            carried=False,
            features=("白兵",),
        ),
    )
    assert sheet.vehicles == (Vehicle(name="出前バイク", speed=2, frame=1, burden=4),)
    assert [item.name for item in sheet.items + sheet.talents] == ["包帯", "煙玉", "地獄耳"]
    assert "犯罪4 生活2 恋愛3 教養2 戦闘3 肉体3 精神5 反応力4 攻撃力3 破壊力2 性業値8" in shown(imported)
    assert "cond.body.value: 3 was read as points lost" in shown(imported)
    assert "weapons[2].damage: “特殊” cannot be read" in shown(imported)


def test_a_piece_from_ccfolia():
    imported = import_text(CCFOLIA, "tatsu")
    (sheet,) = imported.characters
    assert (sheet.combat, sheet.initiative, sheet.temper, sheet.body_points) == (5, 5, 4, 6)
    assert "set to the default: 恋愛" in shown(imported)
    assert "not read: サイフ" in shown(imported)


def test_tables_may_follow_one_another_and_have_ranges():
    tables = import_text(f"{TABLE}\n登場表\n２ｄ６\n７～12：登場\n2-6\t遅刻", "paste").tables
    assert [tables["路地裏の宝物表"].row(total).text for total in (7, 12)] == [
        "小銭が少し\n数えると120円",
        "金庫の番号 4:19",
    ]
    assert [tables["登場表"].row(total).text for total in (6, 7)] == ["遅刻", "登場"]


D66 = [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]


@pytest.mark.parametrize("header", ["天気表\n{}", "{}:天気表", "# 覚え書き\n{}：天気表"])
@pytest.mark.parametrize(
    ("written", "totals", "dice"),
    [
        ("1d6", range(1, 7), "1D6"),
        ("4D6", range(4, 25), "4D6"),
        ("1D100", range(1, 101), "1D100"),
        ("d66", D66, "D66"),
        ("D66n", D66, "D66"),
        ("d66", [each for each in D66 if each // 10 <= each % 10], "D66A"),
        ("D66s", [each for each in D66 if each // 10 <= each % 10], "D66A"),
        ("D66d", [each for each in D66 if each // 10 >= each % 10], "D66D"),
    ],
)
def test_a_table_on_any_dice_under_either_header(header, written, totals, dice):
    text = "\n".join([header.format(written), *(f"{total}:第{total}" for total in totals)])
    table = import_text(text, "paste").tables["天気表"]
    assert table.dice == dice
    assert [(row.on, row.text) for row in table.rows] == [((total,), f"第{total}") for total in totals]


@pytest.mark.parametrize("sample", [SERVICE, CCFOLIA, TABLE], ids=["service", "ccfolia", "table"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
def test_a_file_as_notepad_saves_it_reads_the_same(sample, encoding):
    assert import_bytes(sample.replace("\n", "\r\n").encode(encoding), "file") == import_text(sample, "file")


def test_kana_that_a_mac_has_decomposed_read_the_same():
    assert import_text(normalize("NFD", SERVICE), "file") == import_text(SERVICE, "file")


@pytest.mark.parametrize("wrapper", ["cb({})", "/**/ jQuery1_2.cb({});\n", "```json\r\n{}```\r\n"])
def test_jsonp_or_a_chats_code_block_reads_as_its_json(wrapper):
    assert import_text(wrapper.format(SERVICE), "file") == import_text(SERVICE, "file")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            SERVICE.replace('"crime": {"value": "4"}', '"crime": {"value": "4(5)"}'),
            "base.abl.crime.value: “4(5)”",
        ),
        (SERVICE.replace('"attack": "3"', '"attack": "99"'), "attack"),
        (SERVICE.replace('"weapons": [', '"weapons": 3, "x": ['), "weapons: a list"),
        (SERVICE.replace("「早耳」のミナ", ""), "base.name: the character has no name"),
        (SERVICE[:200], "broken on line 4"),
        (CCFOLIA.replace('"教養"', '"犯罪"'), "data.params[3] (犯罪): it is given twice"),
        ('{"kind": "character", "data": {"name": "探索者", "initiative": 12}}', "another game"),
        ('{"a":' * 100_000, "is not a character"),
        ("こんにちは", "is not a character"),
        ("x" * 1_000_001, "larger than"),
        (TABLE.replace("6:錆びた鍵\n", ""), "no row for 6"),
        (TABLE.replace("6:", "5:"), "L7: there is already a row for 5"),
        (TABLE + "13:おまけ", "L14: “13:おまけ”"),
        (TABLE.replace("\\n", "\n"), "L9: “数えると120円” is not a row"),
        (TABLE.replace("2D6", "D66"), "L3: “2:空の財布” is not for a total that D66 can give"),
        (TABLE + TABLE, "already a table"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_input_names_the_field(text, cause):
    with pytest.raises(UserError) as caught:
        import_text(text, "file")
    assert cause in translate(caught.value.message, "en")


def test_the_commands_outputs_can_be_pasted_one_after_another(cli):
    pasted = "".join(cli("import", "-", stdin=sample.encode()).stdout for sample in (SERVICE, TABLE, CCFOLIA))
    scenario = Imported.model_validate(tomllib.loads(pasted))
    assert scenario.characters == import_text(SERVICE, "").characters + import_text(CCFOLIA, "").characters
    assert scenario.tables == import_text(TABLE, "").tables
    assert "# - cond.body.value" in pasted


def test_json_has_the_sheet_and_the_notes(cli):
    document = json.loads(cli("import", SAMPLES / "ccfolia.json", "--json").stdout)
    assert (document["characters"][0]["combat"], len(document["notes"])) == (5, 3)


def places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places(inner)


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=25),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "value"]), inner),
    max_leaves=3,
)


def reads_back_or_is_refused(text):
    try:
        imported = import_text(text, "file")
    except UserError as error:
        return bool(translate(error.message, "ja"))
    return Imported.model_validate(tomllib.loads(as_toml(imported))) == imported.but(notes=())


@settings(max_examples=300)
@given(st.sampled_from([SERVICE, CCFOLIA]), st.integers(0, 999), JUNK)
def test_a_sheet_with_junk_in_any_field_is_read_or_refused(sample, index, junk):
    sheet = json.loads(sample)
    every = list(places(sheet))
    holder, key = every[index % len(every)]
    holder[key] = junk
    assert reads_back_or_is_refused(json.dumps(sheet))


@given(st.integers(0, len(TABLE)), st.sampled_from(["\n2D6\n", "\n", ":", "9", "\r"]) | st.text(max_size=5))
def test_a_table_with_junk_anywhere_is_read_or_refused(index, junk):
    assert reads_back_or_is_refused(TABLE[:index] + junk + TABLE[index:])


@pytest.mark.parametrize(("title", "notes"), [("致命表", ["sheets.other_table"]), ("致命傷表", [])])
def test_a_table_titled_almost_as_one_of_the_rules_is_noted(title, notes):
    assert [note.key for note in import_text(f"{title}\n2D6\n2-12:倒れる", "pasted").notes] == notes


def test_bcdices_own_files_import_and_can_be_rolled_on(outside):
    files = sorted((outside / "captures/bcdice-tables").glob("*.txt"))
    assert files
    for file in files:
        _, *lines = file.read_text(encoding="utf-8").splitlines()
        written = dict(line.strip().split(":", 1) for line in lines if line.strip())
        ((name, read),) = import_bytes(file.read_bytes(), file.name).tables.items()
        table = duel()
        for field, value in additions(table.state, [], [(name, read)])[0].overrides:
            table.game.amend(table.state, field, value)
        (taken,) = (each for each in table.state.tables.values() if each == read)
        rolled = {str(total): taken.row(total).text for total in taken.throw.totals}
        assert rolled == {total: text.replace("\\n", "\n") for total, text in written.items()}, file.name


def test_row_numbers_may_be_aligned_and_the_last_line_unended():
    text = "1D12:月の表\n" + "\n".join(f"{month:2}:{month}-1　《朔日》" for month in range(1, 13))
    table = import_text(text, "paste").tables["月の表"]
    assert [table.row(month).text for month in (1, 12)] == ["1-1　《朔日》", "12-1　《朔日》"]
