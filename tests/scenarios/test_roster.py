import pytest

from gm_assist.i18n import translate
from gm_assist.messages import UserError
from gm_assist.scenarios import read_scenario

CLEAN = """\
名前,筋,耐,器,知,運,魅/恐,武器,武器補正,スキル,控え
ミナ,30,25,45,35,30,25,,,早撃ち、二連射,
髙橋,45,45,20,15,25,30,銛,筋+10 器-5,,○
"""
PARTY = [
    {"name": "ミナ", "stats": [30, 25, 45, 35, 30, 25], "skills": ["早撃ち", "二連射"]},
    {
        "name": "髙橋",
        "stats": [45, 45, 20, 15, 25, 30],
        "weapon": {"name": "銛", "bonus": [10, 0, -5, 0, 0, 0]},
        "reserve": True,
    },
]


@pytest.fixture
def read(tmp_path):
    def party(content):
        (tmp_path / "名簿.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        (tmp_path / "a.toml").write_text('party_csv = "名簿.csv"', encoding="utf-8")
        return read_scenario(str(tmp_path / "a.toml"))

    return party


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("cp932"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.translate(str.maketrans("0123456789+-/", "０１２３４５６７８９＋－／")),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", " , "),
        "パーティ一覧,,\n\n" + CLEAN.replace("\n", ",,\n,,,\n"),
        CLEAN.replace("名前", "Name").replace("魅/恐", "魅").replace("武器補正", "Weapon Bonus"),
        f"```csv\n{CLEAN}```\n",
    ],
    ids=["clean", "excel", "bom", "utf-16", "wide", "semicolons", "spaces", "title", "headings", "chat"],
)
def test_a_roster_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == {"party": PARTY}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (CLEAN.replace("30,25,45", "30,,4.5"), ["Row 2, 耐", "Row 2, 器"]),
        (
            CLEAN.replace("スキル", "スキルル").replace("運", "メモ"),
            ["Did you mean: スキル", "“運” is missing"],
        ),
        (CLEAN.replace("筋+10", "力+10").replace("ミナ", ""), ["Row 2 has no name", "Row 3: write a weapon"]),
        (CLEAN.replace("○", "○,余り"), ["Row 3 has a value under no heading"]),
        (CLEAN.replace("武器,", "筋,"), ["twice"]),
        (CLEAN.replace("銛", '"銛'), ["quotation mark"]),
        (b"PK\x03\x04\x00\xff", ["save it as CSV"]),
        (b"", ["no header"]),
        (CLEAN + "合計,75,70,65,50,55,55", ["Row 4 (合計)"]),
    ],
    ids=["cells", "columns", "name", "stray", "twice", "quote", "workbook", "empty", "totals"],
)
def test_every_fault_of_a_roster_is_placed(read, content, said):
    with pytest.raises(UserError) as caught:
        read(content)
    assert [part for part in said if part not in translate(caught.value.message, "en")] == []
