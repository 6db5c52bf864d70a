import codecs
import csv
import io

import pytest

from gm_assist.campaign.status import status

SUBJECT, STORY = "=1+1|<b>[[x]]", "```\n#ref(x)\n　 ∧＿∧"


@pytest.fixture
def played(table):
    table.to_a_roll()
    table.submit("one-off", sort="判定", subject=SUBJECT, detail="60")
    table.write(STORY)
    table.submit("approve")
    table.until(lambda seen: seen.turn > 2 and seen.phase == "waiting")
    return table


def test_the_csv_opens_in_excel_and_holds_every_roll_as_text_or_numbers(played):
    data = played.client.get("/c/demo/log/csv").data
    assert data.startswith(codecs.BOM_UTF8) and data.endswith(b"\r\n")
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))
    rolls = [(roll["number"], roll["total"], roll["rate"]) for roll in status(played.campaign)["rolls"]]
    assert sorted((int(r["判定"]), int(r["出目"]), int(r["成功率"])) for r in rows if r["判定"]) == rolls
    assert f"【{SUBJECT}】" in [row["内容"] for row in rows]
    assert not any(cell.lstrip().startswith(tuple("=+-@＝＋－＠")) for row in rows for cell in row.values())


def test_markdown_and_wiki_text_keep_the_gms_story_and_defuse_markup(played):
    markdown, wiki = (played.client.get(f"/c/demo/log/{kind}").text for kind in ("markdown", "wiki"))
    assert r"| 【=1+1\|\<b\>\[\[x\]\]】 |" in markdown
    assert STORY in markdown.split("````")[1]
    assert "|【&#61;1&#43;1&#124;&#60;b&#62;&#91;&#91;x&#93;&#93;】|" in wiki
    assert "\n ```\n #ref(x)\n 　 ∧＿∧\n" in wiki


def test_the_command_writes_the_same_log_and_never_over_a_file(played, cli, tmp_path):
    out = tmp_path / "ログ.csv"
    assert cli("export", "demo", "--format", "csv", "--out", out).exit_code == 0
    assert cli("export", "demo", "--out", out).exit_code == 2
    assert cli("export", "demo", "--out", tmp_path / "none" / "log.md").exit_code == 2
    assert out.read_bytes() == played.client.get("/c/demo/log/csv").data
    assert cli("export", "demo").stdout_bytes == played.client.get("/c/demo/log/markdown").data
