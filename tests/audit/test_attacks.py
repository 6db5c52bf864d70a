"""Record 2 against a cheating GM, an impostor and a moderator."""

import re
from random import Random

import pytest

from gm_assist.audit import audit
from gm_assist.thread.post import Thread
from gm_assist.thread.record.v2.signing import EVERY
from gm_assist.thread.rolls import KEY
from gm_assist.thread.settling import Window
from tests.audit.threads import assert_caught, renumbered, spoils
from tests.harness import codes, explained

ASK = "【情報収集】成功率55％　↓1　1～100"


def assert_verified(report, *notices):
    assert report.verdict == "verified", explained(report)
    assert set(notices) <= set(codes(report, "notice")), explained(report)


def with_result(thread, asked_in, key, under, before="", after=""):
    """The last post answers the roll in `asked_in`, and the GM settles it by `key`."""
    reply = thread.posts[-1]
    mark, total = Window(asked_in, []).mark([reply]), int(key[:2]) + int(reply.body)
    shown = f"{total}→{total - 100}" if total > 100 else total
    verdict = "≦ 55　成功" if total % 100 in range(1, 56) else "＞ 55　失敗"
    line = f">>{reply.number}　{int(key[:2])}＋{reply.body}＝{shown} {verdict}！　#{key} {mark}"
    return thread.then((f"{before}{line}\n{after}", under))


@pytest.fixture(params=["busy", "free"])
def eventful(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def opened(quick):
    """With its first roll open, under key 1."""
    return quick.until(quick.gm_posts[0])


def test_an_honest_thread_is_verified_after_any_post(eventful):
    for post in eventful.gm_posts:
        signed = "署名" in post.body
        for replay in (True, False):
            report = eventful.audit(eventful.posts[: post.number], replay)
            assert_verified(report)
            assert ("not_yet_signed" in codes(report)) != signed


def test_every_intervention_is_listed(busy):
    said = explained(busy.audit(busy.posts))
    for text in (
        "30 would have given",
        "11 would have given",
        "【進行度】を【1】",
        "操作を取り消します",
        "改訂",
    ):
        assert text in said


def test_any_field_of_any_kind_of_line(eventful):
    random = Random(3)
    spoiled = [(p, body) for p in eventful.gm_posts for body in spoils(p, eventful.RECORD, random)]
    for post, body in random.sample(spoiled, 70):
        report = eventful.audit(eventful.changed(post, body=body))
        assert report.verdict == "unverifiable", (body, explained(report))


@pytest.mark.parametrize("name", ["old_satasupe", "satasupe"])
def test_any_field_or_die_of_satasupe(request, name):
    honest, random = request.getfixturevalue(name), Random(5)
    assert_verified(honest.audit(honest.posts))
    spoiled = [(p, body) for p in honest.gm_posts for body in spoils(p, honest.RECORD, random)]
    for post, body in random.sample(spoiled, 25):
        assert honest.audit(honest.changed(post, body=body), replay=False).verdict == "unverifiable", body
    for post in honest.having(die := r"(?<=D6[\[：])\d")[:4]:
        posts = honest.cheated(post, die, lambda face: str(int(face[0]) % 6 + 1))
        assert_caught(honest.audit(posts, replay=False), post.number, verdicts=["failed"])


def test_any_line_of_the_record_left_out(eventful):
    for post in eventful.gm_posts:
        for line in re.findall(r"(?m)^(?:※(?!(?:終幕の)?署名)|.*>>\d|.*は《|【.*】.*↓.*\Z).*", post.body):
            report = eventful.audit(eventful.changed(post, body=post.body.replace(line, "")))
            is_story = line.startswith("【") and "※安価【" in post.body
            assert (report.verdict == "verified") == is_story, line


def test_any_trip_before_the_last_reveal(eventful):
    for post, other in zip(eventful.gm_posts[1:], eventful.gm_posts, strict=False):
        for trip in ("AAAAAAAAAA", other.trip):
            assert_caught(eventful.audit(eventful.changed(post, trip=trip)), post.number)


def test_the_working_is_checked_before_any_checkpoint_covers_it(quick):
    live, random = quick.until(quick.gm_posts[3]), Random(4)
    for post in live.gm_posts[1:]:
        for body in spoils(post, quick.WORKING, random):
            assert live.audit(live.changed(post, body=body)).verdict != "verified", body


def test_a_pick_that_does_not_give_the_rates(quick):
    post = quick.having("は《耐》")[0]
    for pick in ("《知》", "《筋》", "《剣》", ""):
        assert_caught(quick.audit(quick.cheated(post, "《耐》", pick)), post.number, verdicts=["failed"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("「灯台」に決定", "「酒場」に決定"),
        ("「灯台」に決定（.*?）", "「酒場」に決定（「酒場」2票「灯台」1票）"),
        ("「酒場」1票", ""),
        (r"(>>\d+)「タマ」", r"\1「ポチ」"),
        ("「7」", "「8」"),
        (r"(破れるか】>>\d+)「\d+」", r"\1「77」"),
        ("≦ 65　成功|＞ 65　失敗", "≦ 100　成功"),
        ("「40」", "「41」"),
        (r"D6\[\d,\d\]", "D6[6,7]"),
        (r"(D6\[\d),\d\]", r"\1]"),
        (r"　D6\[\d,\d\]", ""),
        ("【点火】>>", "【消火】>>"),
    ],
)
def test_a_gm_who_signs_a_wrong_answer_to_their_own_ask_fails(free, old, new):
    post = free.having(old)[0]
    assert_caught(free.audit(free.cheated(post, old, new)), post.number, verdicts=["failed"])


def test_dice_outside_the_record_are_listed_for_what_they_are(free):
    report, post = free.audit(free.posts), free.having(r"D6\[")[0]
    total = sum(map(int, re.search(r"D6\[(\d),(\d)", post.body).groups())) + 1
    assert "no claim of fairness: 【1D100:" in explained(report)
    assert f"2D6+1, rolled by a reply, come to {total}." in explained(report)


def test_another_key_with_the_same_trip(busy):
    """On this board a trip covers a key's first eight letters, and a table is rolled by its last two."""
    post = busy.having("表 ")[0]
    key, value = KEY.search(post.body)[0], int(re.search(r"＋(\d+)", post.body)[1])
    twin = f"{key[:-2]}{(int(key[-2:]) + 10) % 100:02}"
    assert busy.trip_of(twin) == busy.trip_of(key)
    body = re.sub(r"表 \d+", f"表 {int(twin[-2:])}", post.body.replace(key, twin))
    assert f"＋{value}→" in body
    posts = busy.resigned(busy.changed(post, body=body))
    for report in (busy.audit(posts[: post.number]), busy.audit(posts)):
        assert_caught(report, post.number)
        assert "mismatch" in [roll.grade for roll in report.rolls]
    assert report.verdict == "failed"


def test_a_side_key_is_only_as_good_as_its_trip_until_the_chain_reaches_it(busy):
    post = busy.having("【景気づけ】>>")[0]
    key = KEY.search(post.body)[0]
    assert key == busy.keys.key(2, side=True)
    report = busy.audit(busy.posts[: post.number])
    assert_verified(report, "not_yet_chained")
    assert [roll.grade for roll in report.rolls] == ["unrevealed", "trip_only"]
    assert busy.audit(busy.posts).rolls[1].grade == "bound"
    stranger = busy.cheated(post, key, f"{key[:2]}{'x' * 16}00")
    assert busy.audit(stranger[: post.number]).verdict != "verified"
    assert_caught(
        busy.audit(busy.cheated(post, key, f"{key[:8]}{'x' * 10}00")), post.number, verdicts=["failed"]
    )


def test_a_gm_who_leaves_the_chain(opened):
    first, own = opened.keys.key(1), "42" + "a" * 16 + "42"
    for key, verdict in ((opened.keys.key(2), "verified"), (own, "unverifiable")):
        asked = with_result(opened.then(("20", None)), opened.posts[-1], first, key, after=ASK)
        settled = with_result(asked.then(("30", None)), asked.posts[-1], key, opened.keys.key(3))
        report = opened.audit(settled.posts, replay=False)
        assert report.verdict == verdict, explained(report)


def test_a_reply_made_after_a_later_key_gave_the_open_one_away(opened):
    key = opened.keys.key
    shown = opened.then(
        ("※安価【寄り道】↓1　酉の数字と足します", key(2)),
        (f"※安価【寄り道】を取り消します　#{key(2)}", key(3)),
    )
    settled = with_result(shown.then(("20", None)), opened.posts[-1], key(1), key(4))
    assert codes(opened.audit(settled.posts, replay=False), "warning") == ["leaked"]


@pytest.mark.parametrize("side", [False, True])
def test_two_asks_under_one_key(opened, side):
    key = opened.keys.key
    asked = with_result(opened.then(("20", None)), opened.posts[-1], key(1), key(2), after=ASK)
    again = asked.then(("98", None), (ASK, key(2, side)))
    settled = with_result(again.then(("30", None)), again.posts[-1], key(2, side), key(3))
    report = opened.audit(settled.then((f"※安価を取り消します　#{key(3)}", key(4))).posts, replay=False)
    assert report.verdict == "failed"
    assert [f.post for f in report.findings if f.code == "same_key"] == [again.posts[-1].number]


def test_a_post_that_went_out_twice_is_a_copy(opened):
    key = opened.keys.key
    asked = with_result(opened.then(("20", None)), opened.posts[-1], key(1), key(2), after=ASK)
    twice = asked.then((asked.posts[-1].body, key(2)), ("30", None))
    assert_verified(opened.audit(with_result(twice, asked.posts[-1], key(2), key(3)).posts, False), "copy")


def test_anyone_may_post_under_a_revealed_key_to_no_effect(quick):
    for last in (quick.gm_posts[3], quick.gm_posts[-1]):
        live = quick.until(last)
        forged = live.then(
            (f">>3　1＋1＝2 ≦ 55　成功！　#{quick.keys.key(1)} abcd\n{ASK}", quick.keys.key(2))
        )
        report = quick.audit(forged.posts)
        assert_verified(report, "impostor")
        assert report.rolls == quick.audit(live.posts).rolls


def test_an_impostor_cannot_settle_the_open_roll(opened):
    answered = opened.then(("20", None))
    forged = with_result(answered, opened.posts[-1], "01" + "a" * 16 + "01", "impostor")
    report = opened.audit(forged.changed(forged.posts[-1], id="troll"))
    assert_verified(report, "impostor", "still_open")


def test_a_flood_of_false_keys_does_not_hide_the_real_ones(quick, monkeypatch):
    monkeypatch.setattr("gm_assist.thread.record.v2.chain._MOST_HASHES", 5000)
    flood = " ".join(f"{n:02}{'a' * 16}00" for n in range(50))
    report = quick.audit(quick.changed(quick.chatter, body=flood))
    assert (report.verdict, {roll.grade for roll in report.rolls}) == ("verified", {"bound"})


def test_skipping_a_key_lists_the_reply_that_it_threw_away(opened):
    key = opened.keys.key
    asked = with_result(opened.then(("20", None)), opened.posts[-1], key(1), key(2), after=ASK)
    redone = f"※直前の酉を1つ飛ばします（レス{asked.posts[-1].number}の誤り）\n{asked.posts[-1].body}"
    again = asked.then(("98", None), (redone, key(3)))
    report = opened.audit(with_result(again.then(("30", None)), again.posts[-1], key(3), key(4)).posts, False)
    assert_verified(report, "withdrawn", "override")
    assert f"98 would have given {(int(key(2)[:2]) + 97) % 100 + 1} against" in explained(report)


def test_skipping_a_roll_that_was_played_out_fails(opened):
    key = opened.keys.key
    asked = with_result(opened.then(("20", None)), opened.posts[-1], key(1), key(2), after=ASK)
    played = with_result(asked.then(("98", None)), asked.posts[-1], key(2), key(3))
    again = played.then((f"※直前の酉を2つ飛ばします\n{asked.posts[-1].body}", key(4)))
    report = opened.audit(with_result(again.then(("30", None)), again.posts[-1], key(4), key(5)).posts, False)
    assert codes(report, "error") == ["skipped_roll"]


def test_only_another_opening_withdraws_the_opening(opened):
    key, first = opened.keys.key, opened.posts[-1]
    skip = "※直前の酉を1つ飛ばします\n"
    assert "abandoned" in codes(opened.audit(opened.then((skip + ASK, key(2))).posts))
    (signed,) = opened.resigned([first._replace(body=skip + first.body)])
    again = opened.then((signed.body, key(2)))
    settled = with_result(again.then(("20", None)), again.posts[-1], key(2), key(3))
    assert_verified(opened.audit(settled.changed(first, trip=None), replay=False))


def test_deleting_an_ask_and_skipping_its_key(opened):
    key = opened.keys.key
    settled = with_result(opened.then(("20", None)), opened.posts[-1], key(1), key(2))
    for skip, code in (("※直前の酉を1つ飛ばします\n", "hole_at_skip"), ("", "missing_post")):
        again = settled.then((ASK, key(3)), ("98", None), (skip + ASK, key(4)))
        thread = with_result(again.then(("30", None)), again.posts[-1], key(4), key(5))
        report = opened.audit(thread.changed(again.posts[-3], deleted=True), replay=False)
        assert codes(report, "warning") == [code]


def test_asking_again_without_a_word_fails(opened):
    key = opened.keys.key
    again = opened.then(("98", None), (ASK, key(2)))
    settled = with_result(again.then(("30", None)), again.posts[-1], key(2), key(3))
    assert codes(opened.audit(settled.posts, replay=False), "error") == ["abandoned"]


def test_claiming_a_readers_trip_to_pass_over_their_reply_is_listed(opened):
    key = opened.keys.key
    replied = opened.then(("98", "reader"), ("20", None))
    claim = f"※GMの酉は◆{replied.posts[-2].trip}"
    report = opened.audit(with_result(replied, opened.posts[-1], key(1), key(2), after=claim).posts, False)
    assert claim[1:] in explained(report)


def test_a_checkpoint_that_is_overdue_or_taken_from_elsewhere(opened, busy):
    key = opened.keys.key
    for count, verdict in ((EVERY - 1, "verified"), (EVERY, "unverifiable")):
        notes = [(f"※【進行度】を【{n % 2}】にします", key(n + 2)) for n in range(count)]
        assert opened.audit(opened.then(*notes).posts).verdict == verdict
    first, second = (re.search("※署名 \\S+", post.body)[0] for post in busy.having("※署名"))
    post = busy.having("※署名")[1]
    for line in (first, "", second.replace("※", "※終幕の")):
        assert_caught(busy.audit(busy.changed(post, body=post.body.replace(second, line))), post.number)


def test_one_unrelated_post_deleted_without_trace(quick, busy):
    for honest, body in ((quick, "まもなく始めます"), (busy, "^11$")):
        gone = next(post for post in honest.posts if re.search(body, post.body))
        report = honest.audit(renumbered(honest.without(gone)))
        assert_verified(report, "renumbered")
        assert [(r.total, r.grade) for r in report.rolls] == [
            (r.total, r.grade) for r in honest.audit(honest.posts).rolls
        ]


def test_an_unlucky_reply_deleted_without_trace_after_it_was_passed_over(opened):
    key = opened.keys.key
    settled = with_result(opened.then(("98", None), ("20", None)), opened.posts[-1], key(1), key(2))
    posts = renumbered(settled.without(settled.posts[-3]))
    assert "hole" in codes(opened.audit(posts, replay=False), "warning")


def moved(opened, *there, last=None, says_so=True):
    """The first roll is settled in a second thread, by the reply `20`. `GM` is where the GM arrives."""
    key, count = opened.keys.key, len(opened.posts)
    arrival = f"※前スレのレス{last or count}からの続きです" if says_so else "※【進行度】を【0】にします"
    both = opened.then(*((arrival, key(2)) if body == "GM" else (body, None) for body in there))
    second = renumbered(both.posts[count:])
    reply, ask = next(post for post in second if post.body == "20"), opened.gm_posts[0]
    came = there.index("GM") + 1
    window = Window(ask, [(0, opened.posts[ask.number : last]), (1, second[came - 1 :])])
    mark = window.mark([next((post for post in window.posts if post.body == "20"), reply)])
    result = with_result(both.until(both.posts[count + reply.number - 1]), ask, key(1), key(3)).posts[-1]
    body = re.sub(r">>\d+(.*)....\n", rf">>{reply.number}\1{mark}", result.body)
    second.append(result._replace(number=len(second) + 1, body=body, date="2026/01/11(日) 10:00:00"))
    return audit([Thread("1", opened.posts), Thread("2", second)])


@pytest.mark.parametrize("says_so", [True, False])
def test_a_reply_from_before_the_gm_came_to_the_thread_fails(opened, says_so):
    assert_verified(moved(opened, "98", "GM", "20", says_so=says_so))
    assert codes(moved(opened, "立てた", "20", "GM", says_so=says_so), "error") == ["reply_out_of_place"]


def test_a_reply_that_the_move_left_behind_is_listed(opened):
    report = moved(opened.then(("98", None)), "GM", "20", last=len(opened.posts))
    assert_verified(report, "left_behind")
    assert "98 would have given" in explained(report)
    assert moved(opened.then(("98", None)), "GM", "20").verdict == "failed"


def test_record_1_does_not_verify_such_a_reply_either(old):
    reveal = old.after(old.counted[-1])
    last = old.counted[-1].number - 1
    came = old.cheated(reveal, "^", f"▼前スレのレス{last}からの続きです\n")
    report = audit([Thread("1", came[:last]), Thread("2", came[last:])])
    assert codes(report, "warning") == ["before_arrival"], explained(report)


def test_a_revision_cannot_reach_an_open_or_a_settled_roll(busy):
    revision = busy.having("シナリオを改訂")[0]
    line = re.search("※シナリオを改訂.*", revision.body)[0]
    rest = busy.resigned(busy.changed(revision, body=revision.body.replace(line, "")))
    for post in busy.having(r">>\d+　.* 70　.*表"):
        easier = re.sub(r"([≦＞]) 70", r"\1 80", post.body)
        for body in (f"{line}\n{post.body}", f"{line}\n{easier}", easier.replace("\n", f"\n{line}\n", 1)):
            posts = busy.resigned([other._replace(body=body) if other == post else other for other in rest])
            assert_caught(busy.audit(posts), post.number, verdicts=["failed"])
    assert_caught(busy.audit(rest), revision.number, verdicts=["failed"])


def test_a_revision_is_followed_only_with_its_own_file(busy):
    first, _ = busy.scenarios
    for given in ([first], [first, first | {"rules": {"check_rate": 81}}]):
        report = audit([Thread("試し", busy.posts)], scenarios=given)
        assert (report.verdict, report.scope) == ("unverifiable", "partly_replayed")
