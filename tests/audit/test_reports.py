"""What a reader is told."""

import json
import re

from gm_assist.audit.page import report_page
from gm_assist.campaign.doing import actions
from gm_assist.campaign.doing.revising import revise
from gm_assist.campaign.exports import export
from gm_assist.i18n import translate
from gm_assist.scenarios import read_scenario, with_settings
from tests.audit.threads import Record2
from tests.harness import CAVE, codes, explained, table_at


def told(report):
    return f"{translate(report.conclusion, 'en')} {translate(report.checked, 'en')}"


def test_the_headline_says_what_to_conclude(honest):
    post = honest.having(honest.SUM)[1]
    altered = honest.changed(post, body=re.sub(r"#\d\d", "#00", post.body))
    assert "agrees with the thread" in told(honest.audit(honest.posts))
    assert "Do not rely on this copy" in told(honest.audit(altered))
    assert "the GM posted is wrong" in told(honest.audit(honest.cheated(post, r"＝\d+", "＝1")))
    assert "neither a pass nor an accusation" in told(honest.audit(honest.without(post)))


def test_the_post_at_fault_is_named_ahead_of_all_that_its_checkpoint_covers(quick):
    post = quick.gm_posts[2]
    report = quick.audit(quick.changed(post, body=re.sub(r"＝\d+", "＝1", post.body)))
    assert [finding.post for finding in report.grouped[0]] == [post.number]
    assert [finding.post for finding in report.grouped[-1]] == [each.number for each in quick.gm_posts[1:]]
    assert report_page(report, "en").count("is not as the GM signed it") == 1


def test_the_summary_claims_only_the_checks_that_were_made(honest):
    assert "by replaying the scenario" in told(honest.audit(honest.posts))
    assert "Without the scenario" in told(honest.audit(honest.posts, replay=False))
    assert "as far as the replay could go" in told(honest.audit(honest.without(honest.gm_posts[2])))
    assert "Nothing could be checked" in told(honest.audit(honest.without(honest.gm_posts[0])))
    assert "nothing was checked" in told(honest.audit(honest.posts[:1]))


def test_the_page_shows_the_true_state_at_each_turn_whatever_the_status_lines_say(quick):
    lines = [line for post in quick.gm_posts for line in re.findall(r"(?m)^第\d+ターン　.*", post.body)]
    lying = [post._replace(body=post.body.replace("□", "■")) for post in quick.posts]
    report = quick.audit(lying)
    assert report.verdict == "verified"
    assert len(lines) >= 3
    assert [sheet[0] for _, sheet in report.states][: len(lines)] == lines
    assert all(line in report_page(report, "en") for line in lines)


def test_one_export_replays_every_revision(tmp_path, cli):
    with table_at(tmp_path / "gm") as table:
        for rate in ("80", "90"):
            table.until(lambda seen: seen.phase == "waiting")
            table.reply("21")
            table.do(revise, with_settings(read_scenario(CAVE), {"rules.check_rate": rate}), reason=rate)
            table.approve()
        table.finish()
        table.save_threads(tmp_path)
        (tmp_path / "used.toml").write_bytes(export(table.campaign, "scenarios"))
    result = cli("audit", tmp_path / "thread-1.dat", "--dungeon", tmp_path / "used.toml", "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["scope"]) == (0, "replayed")
    assert re.findall(r"改訂します（(\d+)）", " ".join(f["message"] for f in report["findings"])) == [
        "80",
        "90",
    ]
    assert cli("audit", tmp_path / "thread-1.dat", "--dungeon", CAVE).exit_code == 3


def test_a_wall_that_rules_out_a_reply_already_made_is_listed(tmp_path):
    with table_at(tmp_path, scenario="satasupe") as table:
        table.until(lambda seen: seen.phase == "waiting")
        for name, value in (
            ("場面", "裏口から"),
            ("銀次・位置", "A1"),
            ("美緒・位置", "A1"),
            ("鉄心・位置", "A1"),
        ):
            table.do(actions.override, name, value, "")
        table.until(lambda seen: seen.phase == "waiting")
        table.reply("A2へ移動して待機")
        table.until(lambda seen: seen.phase == "waiting")
        honest = Record2.of(table)
    result = honest.after(honest.counted[-1])
    assert "changed_under" not in codes(honest.audit(honest.posts))
    walls = "※【辺・A1東】を【壁】にします\n※【辺・A1南】を【壁】にします"
    report = honest.audit(honest.changed(result, body=walls)[: result.number])
    assert report.verdict == "verified"
    listed = [finding.post for finding in report.findings if finding.code == "changed_under"]
    assert listed == [honest.counted[-1].number], explained(report)
