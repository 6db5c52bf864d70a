"""Honest threads, each spoiled in one small way. None may be verified, and a finding must name the post."""

import re
from random import Random

from tests.audit.threads import assert_caught, renumbered, spoils
from tests.harness import codes


def test_any_field_of_a_gms_post(honest):
    random = Random(1)
    spoiled = [(post, body) for post in honest.gm_posts for body in spoils(post, honest.RECORD, random)]
    last = [entry for entry in spoiled if entry[0] == honest.gm_posts[-1]]
    for post, body in random.sample(spoiled, 50) + last:
        report = honest.audit(honest.changed(post, body=body), replay=False)
        assert report.verdict != "verified", body
        assert_caught(report, post.number, verdicts=["unverifiable"])


def test_any_field_of_a_counted_reply(honest):
    for reply in honest.counted:
        reveal = honest.after(reply)
        other = "2" if re.search("[2２耐逃]", reply.body) is None else "1"
        for body in () if "と読みます" in reveal.body else (other, "ksk"):
            assert_caught(honest.audit(honest.changed(reply, body=body)), reply.number, verdicts=["failed"])
        for change in ({"id": "someone"}, {"date": reply.date.replace("2026", "2025")}, {"deleted": True}):
            report = honest.audit(honest.changed(reply, **change), replay=False)
            assert_caught(report, reply.number, reveal.number)


def test_a_wrong_or_missing_trip_is_only_unverifiable(honest):
    revealed = [post for post in honest.having(honest.ROLL) if post != honest.gm_posts[-1]]
    for post in revealed:
        for trip in (None, "AAAAAAAAAA"):
            report = honest.audit(honest.changed(post, trip=trip))
            assert_caught(report, post.number, verdicts=["unverifiable"])


def test_a_dropped_gm_post_is_only_unverifiable(honest):
    for post, following in zip(honest.gm_posts, [*honest.gm_posts[1:], None], strict=True):
        rest = honest.without(post)
        marked = honest.changed(post, body="あぼーん", deleted=True, trip=None, id=None, date="あぼーん")
        assert_caught(honest.audit(marked), (following or post).number, verdicts=["unverifiable"])
        if following:
            assert_caught(honest.audit(rest), following.number, verdicts=["unverifiable"])
            assert_caught(honest.audit(renumbered(rest)), following.number - 1, verdicts=["unverifiable"])


def test_a_replay_that_stops_at_a_gap_does_not_claim_the_rest(honest):
    rest = honest.without(honest.gm_posts[3])
    assert (honest.audit(honest.posts).scope, honest.audit(rest).scope) == ("replayed", "partly_replayed")


def test_a_moved_gm_post(honest):
    for post in honest.gm_posts[1:-1]:
        rest = honest.without(post)
        assert_caught(honest.audit(renumbered([*rest, post])), len(rest) + 1)
    for reply in honest.counted:
        posts, at = list(honest.posts), honest.posts.index(reply)
        posts[at], posts[at + 1] = posts[at + 1], posts[at]
        assert_caught(honest.audit(renumbered(posts)), reply.number)


def test_a_deletion_before_the_counted_reply_is_only_unverifiable(honest):
    chatter = honest.chatter
    rest, wait = honest.without(chatter), range(chatter.number, honest.after(chatter).number)
    for posts in (honest.changed(chatter, deleted=True), rest, renumbered(rest)):
        assert_caught(honest.audit(posts), *wait, verdicts=["unverifiable"])


def test_a_gm_who_signs_a_wrong_value_fails(honest):
    random = Random(2)
    cheats = [(post, body) for post in honest.gm_posts[1:-1] for body in spoils(post, honest.WORKING, random)]
    for post, body in random.sample(cheats, 40):
        report = honest.audit(honest.resigned(honest.changed(post, body=body)))
        assert report.verdict != "verified", body
        # A wrong mark is all that a reader would see of a reply that was deleted and replaced.
        is_mark = codes(report, "warning") in (["reply_missing"], ["hole"])
        named = range(post.number - 1, honest.after(post).number + 1)
        assert_caught(report, *named, verdicts=["failed", *["unverifiable"] * is_mark])


def test_a_wrong_sum_rate_or_key_fails_even_without_the_scenario(honest):
    post = honest.having(honest.SUM)[0]
    for old, new in ((r"([≦＞]) \d+", r"\1 95"), (r"＝\d+", "＝1"), (r"#\d\d", "#00"), (honest.SUM, "")):
        posts = honest.cheated(post, old, new)
        assert_caught(honest.audit(posts, replay=False), post.number, verdicts=["failed"])


def test_a_gm_who_skips_a_plain_reply_fails(honest):
    for body in ("64", "じゃあ64で", "３７でお願いします", "30か70"):
        report = honest.audit(honest.changed(honest.chatter, body=body), replay=False)
        assert_caught(report, honest.chatter.number, verdicts=["failed"])


def test_declaring_another_reader_is_no_escape(old):
    reply = next(post for post in old.posts if post.body == "27")
    posts = old.cheated(old.having("読み取り1版")[0], "読み取り1版", "読み取り0版")
    assert old.audit(posts).verdict == "verified"
    for post, body in ((reply, "３７でお願いします"), (reply, "ここは３７かなあ"), (old.chatter, "64")):
        report = old.audit([other._replace(body=body) if other == post else other for other in posts])
        assert_caught(report, post.number, verdicts=["failed"])


def test_two_posts_signed_with_one_number_fail(old):
    post = old.having(old.SUM)[0]
    forked, number = old.cheated(post, "＝", "＝1")[post.number - 1], old.posts[-1].number + 1
    assert_caught(old.audit([*old.posts, forked._replace(number=number)]), number, verdicts=["failed"])
