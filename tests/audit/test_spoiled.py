"""Honest threads, each spoiled in one small way. None may be verified, and a finding must name the post."""

import re
from random import Random

from gm_assist.thread.record.lines import Taken, fixed_lines

from tests.harness import explained

FIELD = re.compile(r"[0-9A-Za-z+][0-9A-Za-z+/]*|成功|失敗|≦|＞|(?<=【)[^】]+")
SWAPS = {"成功": "失敗", "失敗": "成功", "≦": "＞", "＞": "≦"}


def spoil(field, random):
    if field in SWAPS:
        return SWAPS[field]
    at = random.randrange(len(field))
    old = field[at]
    new = str((int(old) + 1) % 10) if old.isdecimal() else "X" if old != "X" else "Y"
    return field[:at] + new + field[at + 1 :]


def field_spoils(post, random, marks="▼◇"):
    """The post's body with each field of its fixed lines changed in turn."""
    for line in re.finditer(rf"^[{marks}].*$", post.body, re.MULTILINE):
        for field in FIELD.finditer(post.body, line.start(), line.end()):
            yield post.body[: field.start()] + spoil(field[0], random) + post.body[field.end() :]


def assert_caught(report, *numbers, verdicts=("failed", "unverifiable")):
    assert report.verdict in verdicts, explained(report)
    assert {finding.post for finding in report.findings} & set(numbers), (numbers, explained(report))


def counted_replies(honest):
    numbers = [
        line.number for post in honest.gm_posts for line in fixed_lines(post.body) if isinstance(line, Taken)
    ]
    return [post for post in honest.posts if post.number in numbers]


def test_any_field_of_a_gms_post(honest):
    random = Random(1)
    spoiled = [(post, body) for post in honest.gm_posts for body in field_spoils(post, random)]
    last = [entry for entry in spoiled if entry[0] == honest.gm_posts[-1]]
    for post, body in random.sample(spoiled, 200) + last:
        assert_caught(honest.audit(honest.changed(post, body=body)), post.number)


def test_any_field_of_a_counted_reply(honest):
    for reply in counted_replies(honest):
        reveal = next(post for post in honest.gm_posts if post.number > reply.number)
        other = "2" if re.search("[2２耐]", reply.body) is None else "5"
        for change in ({"body": other}, {"body": "ksk"}):
            if "▼裁定" not in reveal.body:
                assert_caught(
                    honest.audit(honest.changed(reply, **change)), reply.number, verdicts=["failed"]
                )
        for change in ({"id": "someone"}, {"date": reply.date.replace("2026", "2025")}, {"deleted": True}):
            assert_caught(honest.audit(honest.changed(reply, **change)), reply.number, reveal.number)


def test_a_wrong_or_missing_trip_is_only_unverifiable(honest):
    for post in honest.having("▼封印"):
        for trip in (None, "AAAAAAAAAA"):
            report = honest.audit(honest.changed(post, trip=trip))
            assert_caught(report, post.number, verdicts=["unverifiable"])


def renumbered(posts):
    return [post._replace(number=number) for number, post in enumerate(posts, 1)]


def test_a_dropped_gm_post_is_only_unverifiable(honest):
    for post, following in zip(honest.gm_posts, [*honest.gm_posts[1:], None], strict=True):
        rest = [other for other in honest.posts if other != post]
        marked = honest.changed(post, body="あぼーん", deleted=True, trip=None, id=None, date="あぼーん")
        assert_caught(honest.audit(marked), (following or post).number, verdicts=["unverifiable"])
        if following:
            assert_caught(honest.audit(rest), following.number, verdicts=["unverifiable"])
            assert_caught(honest.audit(renumbered(rest)), following.number - 1, verdicts=["unverifiable"])


def test_a_replay_that_stops_at_a_gap_does_not_claim_the_rest(honest):
    rest = [post for post in honest.posts if post != honest.gm_posts[3]]
    assert (honest.audit(honest.posts).scope, honest.audit(rest).scope) == ("replayed", "partly_replayed")


def test_a_moved_gm_post(honest):
    for post in honest.gm_posts[1:-1]:
        rest = [other for other in honest.posts if other != post]
        assert_caught(honest.audit(renumbered([*rest, post])), len(rest) + 1)
    for reply in counted_replies(honest):
        posts, at = list(honest.posts), honest.posts.index(reply)
        posts[at], posts[at + 1] = posts[at + 1], posts[at]
        assert_caught(honest.audit(renumbered(posts)), reply.number)


def test_a_deletion_before_the_counted_reply_is_only_unverifiable(honest):
    chatter = next(post for post in honest.posts if post.body == "おお")
    rest = [post for post in honest.posts if post != chatter]
    for posts in (honest.changed(chatter, deleted=True), rest, renumbered(rest)):
        assert_caught(honest.audit(posts), chatter.number, chatter.number + 1, verdicts=["unverifiable"])


def test_a_gm_who_signs_a_wrong_value_fails(honest):
    random = Random(2)
    lines = re.compile(r"^(?:▼(?:出目|表の出目|ダイス|判定|封印)|◇).*$", re.MULTILINE)
    cheats = [
        (post, post.body[: field.start()] + spoil(field[0], random) + post.body[field.end() :])
        for post in honest.gm_posts[1:-1]
        for line in lines.finditer(post.body)
        for field in FIELD.finditer(post.body, line.start(), line.end())
    ]
    for post, body in random.sample(cheats, 80):
        report = honest.audit(honest.resigned(honest.changed(post, body=body)))
        following = next(other for other in honest.gm_posts if other.number > post.number)
        assert_caught(report, post.number, following.number, verdicts=["failed"])


def test_a_wrong_sum_rate_or_key_fails_even_without_the_scenario(honest):
    post = honest.having("▼出目")[0]
    for pattern, cheat in (
        (r"(▼出目.*) 55 ", r"\1 95 "),
        (r"＝\d+", "＝1"),
        (r"#\d\d", "#00"),
        (r"\n▼出目.*", ""),
    ):
        posts = honest.resigned(honest.changed(post, body=re.sub(pattern, cheat, post.body, count=1)))
        assert_caught(honest.audit(posts, replay=False), post.number, verdicts=["failed"])


def test_a_gm_who_skips_a_readable_reply_fails(honest):
    chatter = next(post for post in honest.posts if post.body == "おお")
    for body in ("64", "じゃあ64で", "30か70"):
        report = honest.audit(honest.changed(chatter, body=body), replay=False)
        assert_caught(report, chatter.number, verdicts=["failed"])


def test_under_another_reader_only_a_plain_reply_can_fail(honest):
    host, chatter = (
        honest.having("読み取り1版")[0],
        next(post for post in honest.posts if post.body == "おお"),
    )
    older = honest.resigned(honest.changed(host, body=host.body.replace("読み取り1版", "読み取り0版")))
    for body, verdict in (("じゃあ64でお願い", "unverifiable"), ("64", "failed"), ("おお", "verified")):
        assert honest.audit([p._replace(body=body) if p == chatter else p for p in older]).verdict == verdict


def test_two_posts_signed_with_one_number_fail(honest):
    post = honest.having("▼出目")[0]
    forked = honest.resigned(honest.changed(post, body=post.body.replace("＝", "＝1", 1)))[post.number - 1]
    number = honest.posts[-1].number + 1
    assert_caught(honest.audit([*honest.posts, forked._replace(number=number)]), number, verdicts=["failed"])
