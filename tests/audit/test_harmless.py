"""What boards and trolls do must leave the verdict alone."""

import re

import pytest

from gm_assist.audit import audit
from gm_assist.audit.luck import luck_so_far
from gm_assist.audit.page import report_page
from gm_assist.audit.report import AuditedRoll
from gm_assist.campaign.storing.keys import Keys
from gm_assist.messages import UserError
from gm_assist.rules.play import PlayRules
from gm_assist.thread.moves import Begin, Edition
from gm_assist.thread.post import Thread
from gm_assist.thread.record.v2.signing import checkpoint_digest, with_post
from gm_assist.thread.record.v2.writing import spell_begin
from tests.harness import codes, explained

CHANGES = {
    "spaces": lambda body: "\n".join(f" {line.replace('　', '  ')} " for line in body.split("\n")),
    "no spaces": lambda body: body.replace(" ", ""),
    "tildes": lambda body: body.replace("～", "〜").replace("－", "−"),
    "links": lambda body: re.sub(r"(?m)^(▼採用.)>>\d+", r"\1", body),
    "a word filter": lambda body: re.sub("(?<!【)エリア", "エ翌リア", body).replace("進んだ", "[ピーーー]"),
    "a trailer": lambda body: f"{body}\nVIPQ2_EXTDAT: none:none:1000:512:: EXT was configured",
}


@pytest.mark.parametrize("change", CHANGES)
def test_what_a_board_changes(honest, change):
    posts = [
        post._replace(body=CHANGES[change](post.body)) if honest.is_ours(post) else post
        for post in honest.posts
    ]
    report = honest.audit(posts)
    assert report.verdict == "verified", explained(report)


def trolled(honest, body, posts=None):
    """With the troll's post between an ask and its reply, and again at the end."""
    posts, chatter = posts or honest.posts, honest.chatter
    posts = [post._replace(body=body) if post == chatter else post for post in posts]
    return [*posts, chatter._replace(number=posts[-1].number + 1, body=body, date=posts[-1].date)]


def impostors_opening(version=2):
    keys = Keys("00")
    begin = Begin(Edition(2, 1), "dungeon", "5ch", PlayRules(), "x", (), keys.public, "00" + "a" * 16 + "00")
    signature = keys.sign(checkpoint_digest(keys.public, with_post("", [begin]), 0, False))
    return "\n".join([*spell_begin(begin, 0), f"※署名 0.{signature}"]).replace("記録2版", f"記録{version}版")


def test_a_copy_a_forgery_and_a_second_opening_are_only_reported(honest):
    real = honest.gm_posts[0].body
    forged = re.sub(r"#\d\d.", "#00X", honest.gm_posts[-1].body).replace("▼署名　", "▼署名　1")
    live = honest.posts[: honest.after(honest.after(honest.chatter)).number]
    for body, code in ((real, "copy"), (forged, "impostor"), (impostors_opening(), "second_opening")):
        for posts in (honest.posts, live):
            report = honest.audit(trolled(honest, body, posts))
            assert (report.verdict, codes(report).count(code)) == ("verified", 2), explained(report)


def test_another_opening_can_be_picked(honest):
    posts = trolled(honest, impostors_opening())
    assert honest.audit(posts, opening=posts[-1].number).rolls == []
    with pytest.raises(UserError, match="not_an_opening"):
        honest.audit(posts, opening=1)


def test_an_impostors_opening_does_not_stand_in_for_a_deleted_one(honest):
    posts = [post for post in trolled(honest, impostors_opening()) if post != honest.gm_posts[0]]
    assert honest.audit(posts).verdict != "verified"


def test_a_live_thread_is_verified_after_any_post(honest):
    for post in honest.posts[honest.gm_posts[0].number - 1 :]:
        report = honest.audit(honest.posts[: post.number])
        assert report.verdict == "verified", (post.number, explained(report))


def test_without_the_scenario_the_rolls_are_still_checked(quick):
    report = quick.audit(quick.posts, replay=False)
    assert (report.verdict, report.scope, {roll.grade for roll in report.rolls}) == (
        "verified",
        "rolls",
        {"bound"},
    )
    other = audit([Thread("", quick.posts)], scenarios=[quick.scenarios[0] | {"rules": {"check_rate": 1}}])
    assert codes(other, "warning") == ["other_scenario"]


def test_a_chatty_reply_that_was_passed_over_is_listed(honest):
    report = honest.audit(honest.changed(honest.chatter, body="よーし、ここは64でいってみよう"))
    assert (report.verdict, codes(report).count("read_otherwise")) == ("verified", 1), explained(report)
    assert "64でいってみよう" in explained(report)


def test_a_counted_reply_from_the_gms_id_is_listed(honest):
    reply = honest.counted[0]
    posts = [post._replace(id=reply.id) if post == honest.gm_posts[0] else post for post in honest.posts]
    report = honest.audit(posts)
    assert report.verdict == "verified"
    assert reply.number in [finding.post for finding in report.findings if finding.code == "gm_id"]


def test_an_earlier_copy_shows_a_reply_removed_without_trace(honest):
    at = honest.posts.index(honest.chatter)
    earlier = [*honest.posts[:at], honest.posts[at]._replace(body="99", id="unlucky")]
    for copies in ([earlier, honest.posts], [honest.posts, earlier]):
        report = audit([Thread("試し", posts) for posts in copies], scenarios=honest.scenarios)
        assert (report.verdict, codes(report, "warning"), len(report.titles)) == ("unverifiable", ["hole"], 1)
        assert "99" in explained(report)
    assert audit([Thread("試し", honest.posts[:at]), Thread("試し", honest.posts)]).verdict == "verified"


def test_other_campaigns_and_newer_records_are_refused(honest):
    late = honest.posts[-1]._replace(number=1, date="2027/01/01(金) 00:00:00")
    with pytest.raises(UserError, match="different_campaigns"):
        audit([Thread("試し", honest.posts), Thread("別", [late._replace(body=impostors_opening())])])
    with pytest.raises(UserError, match="newer_record"):
        audit([Thread("別", [late._replace(body=impostors_opening(version=3))])])
    assert honest.audit(trolled(honest, impostors_opening(version=3))).verdict == "verified"


@pytest.mark.parametrize("language", ["ja", "en"])
def test_the_page_links_each_roll_and_keeps_text_as_text(honest, language):
    report = audit(
        [Thread("<script>alert(1)</script>", honest.posts)], ["http://127.0.0.1/test/read.cgi/a/1/"]
    )
    page = report_page(report, language)
    assert "<script" not in page
    assert page.count("<svg") == 2
    assert all(f'a/1/{roll.asked_at}"' in page and (roll.key or "") in page for roll in report.rolls)


def test_the_interval_is_the_exact_binomial_one():
    rolls = [AuditedRoll(n, n, "bound", total=1, rate=50, success=n < 60) for n in range(100)]
    assert list(luck_so_far(rolls))[-1] == (100, 60, 50, 40, 60)
