"""The threads here are model-written, in the styles that GMs use."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gm_assist.audit.by_hand import audit_by_hand
from gm_assist.i18n import LANGUAGES, translate
from gm_assist.thread.post import Post, Thread
from gm_assist.thread.trips import trip

KEY, NEXT = "37kqMzXw", "82pVnRtYhGsW"
ASK = "情報収集判定　成功率70％\n↓1　1～100"
OWN = "the GM's own"


def gm(body, key=OWN, id="Gm1", family="5ch", day=1):
    return {"name": "GM", "trip": key and trip(key, family), "id": id, "body": body, "day": day}


def player(body, id="Pl1", key=None, day=1, **more):
    return {"name": "名無しさん", "trip": key and trip(key), "id": id, "body": body, "day": day, **more}


def thread(*posts, opening="迷宮を攻略するスレです"):
    def post(number, day, **fields):
        return Post(number, date=f"2024/05/{day:02}(水) 21:{number % 60:02}:00.{number % 9}9", **fields)

    return Thread("迷宮", [post(number, **fields) for number, fields in enumerate([gm(opening), *posts], 1)])


def audit(*posts, family=None, **options):
    return audit_by_hand([thread(*posts, **options)], family)


def one_roll(reveal, ask=ASK, key=KEY, board="5ch", **options):
    return audit(gm(ask, key, family=board), player("21"), gm(reveal), **options)


def problems(report):
    return [(each.severity, each.code, each.post) for each in report.findings if each.severity != "notice"]


def grades(report):
    return [(roll.asked_at, roll.key, roll.grade) for roll in report.rolls]


REVEALS = [
    "#{}",
    "＃{}",
    "トリップは #{} でした",
    "トリップは#{}です。",
    "答え合わせ：「#{}」",
    "キーは「{}」でした",
    "【酉】#{}（数字は37）",
    "(#{})",
    "酉キー：{}",
    "さっきのキーは{}だよ",
    "というわけで #{}！",
    "正解は…{}でした",
    "トリップの中身は「{}」",
    "第3ターンの結果：#{}",
    "{}",
    "♯{}",
    ">>2 の中身 → # {}",
    "（　＃ﾟДﾟ）　##\n名無し#{}、です",
]


@pytest.mark.parametrize("style", REVEALS)
@pytest.mark.parametrize(
    ("key", "board"), [(KEY, "5ch"), ("37kqMzXwPtRb", "shitaraba"), ("37蒼穹の螺旋階段", "vip")]
)
def test_a_key_is_paired_however_it_is_written(style, key, board):
    report = one_roll(style.format(key) + "\n37＋21＝58 ≦ 70 成功", key=key, board=board)
    assert (grades(report), problems(report)) == ([(2, key, "trip_only")], [])


@pytest.mark.parametrize("style", REVEALS[:13])
def test_a_false_key_fails(style):
    report = one_roll(style.format("12kqMzXw") + "\n12＋21＝33 成功")
    assert (grades(report), problems(report)) == ([(2, "12kqMzXw", "mismatch")], [("error", "mismatch", 4)])


@pytest.mark.parametrize(
    ("board", "keys"),
    [
        ("5ch", ("kqmzxwpt07", "kqmzxwpt93")),
        ("5ch", ("判定値は07", "判定値は93")),
        ("5ch", ("kqmzxwp17", "kqmzxwp19")),
        ("shitaraba", ("今回の判定値は07です", "今回の判定値は93です")),
        ("5ch", ("判定値:３", "判定値:８")),
        ("5ch", ("kqm12ｸｳx", "kqmｱｲ83x")),
        ("0ch", ("ゲーム07", "ゲーム93")),
        ("shitaraba", ("<kqmz07", "<kqmz93")),
        ("open2ch", ("kqm①", "kqm⑨")),
    ],
)
@pytest.mark.parametrize("style", ["#{}", "キーは #{} でした", "トリップは「＃{}」です", "酉は#{}でした。"])
def test_each_key_that_does_not_bind_is_weak_with_a_twin(board, keys, style):
    for key, family in zip(keys, (None, board), strict=True):
        report = audit(gm(ASK, keys[0], family=board), player("21"), gm(style.format(key)), family=family)
        assert (grades(report), report.verdict) == ([(2, key, "weak")], "unverifiable")
        assert trip(report.rolls[0].twin, board) == report.rolls[0].trip


@pytest.mark.parametrize("key", ["37", "判定37", "37kqMzXwPtRb82"])
def test_a_key_that_could_be_looked_up_or_reads_two_ways_is_weak(key):
    report = one_roll(f"#{key}\n37+21=58 成功", key=key)
    assert (grades(report), report.verdict, report.rolls[0].total) == ([(2, key, "weak")], "unverifiable", 58)


def test_an_announced_end_leaves_one_reading():
    key = "37kqMzXwPtRb82"
    report = one_roll(f"#{key}\n37+21=58 成功", key=key, opening="トリップのキーの先頭2桁を使います")
    assert report.verdict == "verified"


ASKS = [
    ASK,
    "成功率：70\n安価↓",
    "【判定】70以下で成功　>>3",
    "勝率は70%です。直下の人、1～100の数字をどうぞ",
    "成功率 50＋20＝70％\n下1",
    "３ターン目　探索（７０％）\n１～１００の数字を　＞＞３",
    "目標値70\n01で大成功、00で大失敗\n↓1 好きな数字をお願いします",
]
RESULTS = [
    "37＋21＝58 ≦ 70 {}",
    "37(トリップ)+21(>>3)=58\n{}です！",
    "トリップ37＋安価21＝58で{}",
    "合計58、判定は{}でした",
    ">>3\n21+37=58\n70＞58 {}",
    "２１＋３７→５８\n\n【{}】\n\nやる夫は前回の失敗を思い出しながら扉を開けた。",
]


@pytest.mark.parametrize("ask", ASKS)
@pytest.mark.parametrize("result", RESULTS)
def test_the_sum_is_redone_and_a_wrong_verdict_fails(ask, result):
    honest = one_roll(f"#{KEY}\n{result.format('成功')}", ask)
    roll = honest.rolls[0]
    assert (roll.hidden, roll.reply, roll.value, roll.total, roll.rate, roll.success) == (
        37,
        3,
        21,
        58,
        70,
        True,
    )
    assert problems(honest) == []
    assert problems(one_roll(f"#{KEY}\n{result.format('失敗')}", ask)) == [("error", "wrong_result", 4)]


@pytest.mark.parametrize(
    ("result", "code"),
    [("37+21=48 成功", "wrong_sum"), ("27+21=48 成功", "wrong_hidden"), ("37+12=49 成功", "other_total")],
)
def test_wrong_figures_fail(result, code):
    assert problems(one_roll(f"#{KEY}\n{result}")) == [("error", code, 4)]


@pytest.mark.parametrize(
    ("ask", "result"),
    [
        ("成功率58% ↓1", "37+21=58 失敗"),
        ("成功率50%（スキルで+10%） ↓1", "37+21=58 成功"),
        ("成功率50% ↓1", "37+21=58 幸運の補正で成功"),
        ("成功率50% ↓1", "37+21-10=48 成功"),
        ("成功率50% ↓1", "37+21+50=108 成功"),
        ("判定 50以上で成功 ↓1", "37+21=58 成功"),
        ("成功率50% ↓1", "37-21=16 成功"),
        ("成功率50% ↓1", "37+39=76 失敗"),  # the reply's コンマ
        ("敵の命中判定 成功率30% ↓1", "37+21=58 回避成功"),
        ("成功率50% ↓1", "37+21=58 成功ならず"),
        ("判定します ↓1", "37+21=58 成功"),
    ],
)
def test_a_house_rule_that_we_cannot_see_is_no_accusation(ask, result):
    assert one_roll(f"#{KEY}\n{result}", ask).verdict == "unverifiable"


def test_the_last_two_digits_are_checked_too():
    verdicts = [
        audit(gm(ASK, KEY), player("90"), gm(f"#{KEY} 37+90=127→{digits} 成功")).verdict
        for digits in (27, 17)
    ]
    assert verdicts == ["verified", "failed"]


def test_without_ids_a_name_alone_cannot_fail_the_audit():
    report = audit(gm(ASK, KEY, id=None), player("21", id=None), gm("#12kqMzXw", None, id=None))
    assert (grades(report), problems(report)) == (
        [(2, "12kqMzXw", "mismatch")],
        [("warning", "maybe_not_the_gm", 4)],
    )


def test_a_laugh_is_not_part_of_the_key():
    assert grades(one_roll(f"#{NEXT}www", key=NEXT)) == [(2, NEXT, "trip_only")]


def test_a_table_roll_takes_the_last_digit():
    assert one_roll(f"#{KEY}\n37+21=8 宝箱を発見", "イベント判定 ↓1").verdict == "verified"


def test_a_reveal_may_ask_the_next_roll_and_the_last_may_be_open():
    report = audit(
        gm(ASK, KEY),
        player("wktk"),
        player("21", id="Pl2"),
        gm(f"#{KEY}\n37+21=58\n成功率70以下なので成功\n\n罠の解除　成功率30%\n↓1", NEXT),
        player("60で"),
        gm(f"キーは#{NEXT}、82+60=142で失敗。次は成功率55% ↓1", "05wHbNqLxTzA"),
    )
    assert [(roll.total, roll.rate, roll.grade) for roll in report.rolls] == [
        (58, 70, "trip_only"),
        (42, 30, "trip_only"),
        (None, 55, "unrevealed"),
    ]
    assert report.verdict == "verified"


def test_a_roll_whose_key_is_withheld_is_unverifiable():
    report = audit(
        gm(ASK, KEY), player("21"), gm("成功です\n#2 地下へ"), gm(ASK, NEXT), player("5"), gm(f"#{NEXT}")
    )
    assert grades(report) == [(2, None, "unrevealed"), (5, NEXT, "trip_only")]
    assert report.verdict == "unverifiable"


@pytest.mark.parametrize(
    "told", ["トリップ37と安価21で58、成功", "成功！（#ﾟДﾟ）", "成功\n例：#12kqMzXw", "成功 #3"]
)
def test_a_post_that_offers_no_key_is_not_a_mismatch(told):
    assert grades(one_roll(told)) == [(2, None, "unrevealed")]


def test_keys_may_be_listed_at_the_end():
    rolls = [gm(ASK, KEY), player("21"), gm(ASK, NEXT), player("5")]
    assert grades(audit(*rolls, gm(f"今日の酉\n#{KEY}\n#{NEXT}"))) == [
        (2, KEY, "trip_only"),
        (4, NEXT, "trip_only"),
    ]
    assert grades(audit(*rolls, gm(f"今日の酉\n#11kqMzXw\n#{NEXT}")))[0] == (2, "11kqMzXw", "mismatch")


def test_peoples_own_trips_are_left_aside():
    report = audit(
        gm("どこへ行く？ ↓1"),
        player("北へ。判定は>>1の通り？", key="a regular"),
        gm("コンマ判定 成功率50% ↓1"),
        gm(ASK, KEY),
        player("21", id="Pl2", key="another regular"),
        gm(f"#{KEY}\n37+21=58 成功", KEY),
        player("酉テスト、合ってる", key=KEY),
        player("俺の酉 #tester 晒しとく", id="Pl3", key="tester"),
    )
    assert (grades(report), problems(report)) == ([(5, KEY, "trip_only")], [])


def test_a_troll_cannot_make_an_audit_fail():
    false_key = audit(gm(ASK, KEY), player("21"), player("キーは #12kqMzXw でした 12+21=33 成功", id="Tr1"))
    assert grades(false_key) == [(2, None, "unrevealed")]
    honest = [gm(ASK, KEY), player("21"), gm(f"#{KEY} 37+21=58 成功")]
    false_roll = audit(*honest, gm(ASK, NEXT, id="Tr1"), player("5"), gm("#12kqMzXw 成功", None, id="Tr1"))
    assert false_roll.verdict == "unverifiable"


def test_a_gm_is_followed_past_midnight():
    report = audit(gm(ASK, KEY, id="Gm2", day=2), player("21", day=2), gm("#12kqMzXw", None, id="Gm2", day=2))
    assert report.verdict == "failed"


def test_a_key_that_was_public_before_the_reply_is_weak():
    roll = [gm(ASK, KEY), player("21"), gm(f"#{KEY}\n37+21=58 成功")]
    assert [grade for *_, grade in grades(audit(*roll, *roll))] == ["trip_only", "weak"]


def test_a_deleted_reply_or_a_later_one_taken_is_unverifiable():
    reveal = gm(f"#{KEY}\n37+21=58 成功")
    deleted = audit(gm(ASK, KEY), player("", deleted=True), player("21"), reveal)
    assert problems(deleted) == [("warning", "gap", 5)]
    passed_over = audit(gm(ASK, KEY), player("50", id="Pl2"), player("21"), reveal)
    assert problems(passed_over) == [("warning", "other_total", 5)]


def test_a_key_may_be_revealed_in_the_next_thread():
    report = audit_by_hand([thread(gm(ASK, KEY), player("21")), thread(gm(f"#{KEY} 37+21=58 成功"))], None)
    assert (report.rolls[0].revealed_in, report.verdict) == (1, "verified")


def test_the_family_is_worked_out_and_a_wrong_one_is_no_accusation():
    options = {"reveal": "#37kqMzXwPtRb 37+21=58 成功", "key": "37kqMzXwPtRb", "board": "shitaraba"}
    assert one_roll(**options).findings[-1].message.values == {
        "families": "0ch, 0ch10, shitaraba, shitaraba12"
    }
    assert problems(one_roll(**options, family="vip")) == [("warning", "other_family", 4)]


def test_a_thread_with_no_rolls_is_not_verified():
    assert problems(audit(player("乙"))) == [("warning", "no_rolls", None)]


PIECES = [
    KEY,
    "12kqMzXw",
    ASK,
    *"#＃「」↓+=%\n 。①十²",
    "37",
    "21",
    "58",
    "9" * 30,
    ">>3",
    "成功",
    "失敗",
    "キーは",
    "合計",
]
BODIES = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
POSTS = st.builds(gm, BODIES, st.sampled_from([KEY, OWN, None]), st.sampled_from(["Gm1", "Pl1", "???", None]))


@settings(max_examples=200)
@given(st.lists(POSTS, max_size=6))
def test_any_thread_gets_a_report_whose_matches_are_real(posts):
    report = audit(*posts, family="5ch")
    assert all(translate(each.message, language) for each in report.findings for language in LANGUAGES)
    assert all(trip(roll.key) == roll.trip for roll in report.rolls if roll.grade in ("trip_only", "weak"))
