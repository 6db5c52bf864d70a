import pytest

from gm_assist.campaign.doing import actions
from gm_assist.games.satasupe.cards import spell_sheet, spell_table
from gm_assist.games.satasupe.rules.sheets import Sheet, Weapon
from gm_assist.games.satasupe.rules.tables import Table
from tests.harness import table_at


@pytest.mark.parametrize("protocol", ["dat", "shitaraba"])
def test_written_actions_and_whole_sheets_and_tables_audit_as_verified(tmp_path, protocol):
    wounds = Table(rows=[{"on": range(2, 13), "text": "「う～ん」 >>1 & 倒れた"}])
    gun = Weapon(name="長銃", aim=6, damage=5, reach="射撃")
    helper = Sheet(name="助っ人 Ｘ", initiative=9, attack=6, weapons=[gun])
    overrides = {
        "場面": "裏口から",
        "表・致命傷表": spell_table(wounds, 1400)[0],
        "キャラクター": spell_sheet(helper),
        "助っ人 Ｘ・位置": "A1",
        "マス・A2": "拠点、水場",
        "助っ人 Ｘ・難易度:二日酔い": "+1",
    }
    with table_at(tmp_path, protocol, scenario="satasupe") as table:
        table.until(lambda seen: seen.phase == "waiting")
        for name, value in overrides.items():
            table.do(actions.override, name, value, "途中参加")
        table.until(lambda seen: seen.phase == "waiting")
        table.reply("ａ２へ行ってチンピラＢを撃て　気合１")
        table.finish()
        thread = "\n".join(post.body for each in table.threads() for post in each.posts)
    assert "A2へ移動してチンピラBを撃つ（気合1）" in thread
    assert "二日酔い" in thread and "{" not in thread
