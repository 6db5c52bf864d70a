from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gm_assist.i18n import LANGUAGES, translate
from gm_assist.messages import UserError
from gm_assist.rules.play import PlayRules
from gm_assist.thread.anchors import parse_anchor, resolve
from gm_assist.thread.post import Post
from gm_assist.thread.replies import read_number

ASK = Post(10, "GM", "trip", "gm", "2026/01/05(月) 22:00:00.00", "数字をどうぞ")


def thread(replies):
    """Replies from post 11 on, ten seconds apart. `body@ID@time` sets more; `-` is a gap; `x` is deleted."""
    posts = []
    for place, reply in enumerate(replies.split(), 1):
        body, poster, time = [*reply.split("@"), "", ""][:3]
        day = "2026/01/06" if time.startswith("0") else "2026/01/05"
        date = f"{day} {time or f'22:{place // 6:02}:{place % 6}0.00'}"
        if body != "-":
            posts.append(Post(10 + place, "", None, poster or f"id{place}", date, body, deleted=body == "x"))
    return posts


def settle(text, replies, rules=None, ask=ASK, **options):
    return resolve(
        parse_anchor(text, ask.number),
        PlayRules(**rules or {}),
        ask,
        thread(replies) if isinstance(replies, str) else replies,
        lambda post: read_number(post.body, 1, 100),
        is_gm=lambda post: post.id == "gm",
        **options,
    )


def numbers(entries):
    return [post.number for post, _ in entries]


def reasons(resolution):
    return [why.key.partition(".")[2].removeprefix("skip_") for _, why in resolution.skipped]


@pytest.mark.parametrize(
    ("text", "replies", "value", "counted"),
    [
        ("↓1", "ksk 37 50", 37, [12]),
        ("↓3", "5 ksk 6 7 8", 7, [14]),
        ("↓2 無効なら安価下", "ksk 6 7", 6, [12]),
        ("↓2 無効なら安価下", "5 ksk 7", 7, [13]),
        ("↓2 無効なら安価下", "- 6 7", 6, [12]),
        (">>13", "5 30か70 7 8", 7, [13]),
        (">>12", "5 x 9@gm - 8", 8, [15]),
        (">>11,13の合計", "5 6 7", 12, [11, 13]),
        (">>11-13の合計", "5 ksk 7 8", 20, [11, 13, 14]),
        (">>11-13で多数決", "5 ksk 7 7", 5, [11, 13]),
        (">>11-13で多数決", "5 - - 7", 5, [11]),
        (">>11-12で多数決", "ksk ksk 7 8", 7, [13]),
        ("↓2～3の合計", "5 6 7 8", 13, [12, 13]),
        ("↓1～2の合計の下二桁", "60 47", 7, [11, 12]),
        ("↓1～2の合計の下二桁", "60 40", 100, [11, 12]),
        ("↓1～3の中央値", "90 10 20", 20, [11, 12, 13]),
        ("↓1～4の中央値", "90 10 20 25", 22, [11, 12, 13, 14]),
        ("↓1～2の平均", "2 3", 2, [11, 12]),
        ("↓1～2の平均 四捨五入", "2 3", 3, [11, 12]),
        ("↓1～3の平均 切り上げ", "2 2 3", 3, [11, 12, 13]),
        ("↓1～3の最大値", "9 80 7", 80, [11, 12, 13]),
        ("↓1～3の最小値", "9 80 7", 7, [11, 12, 13]),
        ("↓1～3で多数決", "5 6 6 5 5", 6, [11, 12, 13]),
        ("↓1～4で多数決", "5 6 6 5", 6, [11, 12, 13, 14]),
        ("↓1～4で多数決 同数なら先に出た方", "5 6 6 5", 5, [11, 12, 13, 14]),
        ("2票先取", "5 6 7 6 5", 6, [11, 12, 13, 14]),
        ("↓1～2 コンマが最大のレス", "5@@22:01:00.99 6@@22:02:00.00", 6, [11, 12]),
        ("↓1～2 コンマが最小のレス", "5@@22:01:00.99 6@@22:02:00.00", 5, [11, 12]),
        ("↓1コンマ", "ほい@@22:01:00.27", 27, [11]),
        ("↓1コンマ", "ほい@@22:01:00 ほい@@22:01:00.004", 100, [12]),
        ("↓1コンマ反転", "ほい@@22:01:00.20", 2, [11]),
        ("↓1コンマ一桁", "ほい@@22:01:00.27", 7, [11]),
        ("↓1 秒数末尾", "ほい@@22:01 ほい@@22:01:30", 0, [12]),
        ("↓1～2の秒数末尾を合計（0は10）", "ほい@@22:01:30 ほい@@22:01:34", 14, [11, 12]),
        ("↓1 板のダイス", "57 【1D10:7】 【1D100:101】 【1D100+50:60】 >【1D100:1】 【1D100:57】", 57, [16]),
        ("↓1 !1d6", "dice1d100=5(5) dice1d6=4(4)", 4, [12]),
        ("22:30までの多数決", "5 6 6@@22:30:00.00 5@@22:30:00.01 5@@22:31:00", 6, [11, 12, 13]),
        ("25時締切", "5@@23:59:00 6@@00:10:00 6@@00:59:00 5@@01:01:00", 6, [11, 12, 13]),
        ("22:15以降の最初の有効レス", "5 6@@22:15:00", 6, [12]),
        ("10時10分まで 最大", "5 6 9@@22:10:01", 6, [11, 12]),
        ("12時まで 最大", "5 6@@23:59:00 9@@00:00:01", 6, [11, 12]),
        ("21:59以降の最初の有効レス", "5", 5, [11]),
        ("相談5分、そのあと↓2 無効なら安価下", "5 ksk@@22:05:00 7@@22:06:00", 7, [13]),
        ("22:15に一番近いレス", "5 6@@22:14:50 7@@22:15:09", 7, [13]),
        ("22:15に一番近いレス", "5 6@@22:14:50 7@@22:15:10", 6, [12]),
        ("22:15に一番近いレス", "6@@22:14:50 30か70@@22:15:11", 6, [11]),
        ("22:15に一番近いレス", "7@@22:40:00", 7, [11]),
        ("↓3（10分で届かなければ手前を採用）", "5 6 7@@22:10:01", 6, [12]),
        ("↓3（10分で届かなければ手前を採用）", "ksk 7@@22:20:00", 7, [12]),
        ("↓2", "5@a 6@a 7@a@22:03:10", 7, [13]),
        ("↓2", "5@??? 6@???", 6, [12]),
        ("↓2 連投可", "5@a 6@a", 6, [12]),
        ("↓2 連投禁止", "5@a 6@a@23:00:00 7@@23:01:00", 7, [13]),
        ("2票先取", "5@a 5@a@22:10:00 6@@22:11:00 6@@22:12:00", 6, [11, 13, 14]),
        ("↓2", "5@a 30か70@a 7", 7, [13]),
    ],
)
def test_settled(text, replies, value, counted):
    resolution = settle(text, replies)
    assert (resolution.state, resolution.value, numbers(resolution.counted)) == ("settled", value, counted)


def test_every_skipped_post_has_its_reason():
    replies = "ksk x 5@gm 777 安価下 9@won 5@a 6@a 8 37 50"
    resolution = settle("↓2 連取り禁止", replies, last_winner="won", rulings={19: None})
    assert (resolution.value, resolution.winner.number) == (37, 20)
    assert reasons(resolution) == [
        "chatter", "deleted", "gm", "out_of_range", "passes", "last_winner", "not_target", "repeat", "ruled",
    ]  # fmt: skip


def test_the_anchor_overrides_the_house_rules():
    rules = {"chatter": "count", "winner_sits_out": True}
    assert settle("↓2", "ksk 5@won 6 7", rules, last_winner="won").value == 6
    assert settle("↓2 雑談は数えない 連取り可", "ksk 4 5@won 6", rules, last_winner="won").value == 5
    assert settle("↓2", "5@a 6@a@23:00:00", {"repeat_after": 0}).state == "waiting"


def test_an_ambiguous_reply_ahead_of_the_target_holds_the_anchor_until_ruled():
    held = settle("↓2", "30か70 5 6", closed=True)
    assert (held.state, held.pending[0].number, held.pending[1].candidates) == ("ambiguous", 11, (30, 70))
    assert settle("↓2", "30か70 5 6", rulings={11: 30}).value == 5
    assert settle("↓2", "30か70 5 6", rulings={11: None}).value == 6


def test_closing_settles_on_what_there_is():
    assert settle("↓3", "5 6 ksk").state == "waiting"
    assert numbers(settle("↓3", "5 6 ksk", closed=True).counted) == [12]
    assert settle(">>20", "5 6", closed=True).value == 6
    assert settle(">>20", "5 30か70", closed=True).state == "ambiguous"
    assert settle("5票先取", "5 6 6", closed=True).tally == [(6, 2), (5, 1)]
    assert settle("↓3", "ksk", closed=True).state == "waiting"


def test_the_clock_ends_a_wait_once_no_post_can_be_stamped_within_it():
    deadline = ASK.time + timedelta(minutes=30)
    assert settle("22:30まで", "5", now=deadline).state == "waiting"
    assert settle("22:30まで", "5", now=deadline + timedelta(seconds=1)).value == 5
    assert settle("22:30に一番近い", "5@@22:29:00", now=deadline + timedelta(seconds=59)).state == "waiting"
    assert settle("22:30に一番近い", "5@@22:29:00", now=deadline + timedelta(seconds=61)).value == 5
    unanswered = settle("22:30まで", "5@@22:31:00")
    assert (unanswered.state, reasons(unanswered)) == ("waiting", ["late"])
    with pytest.raises(UserError):
        settle("22:30まで", "5", ask=ASK._replace(date=""))


def test_ties():
    runoff = settle("↓1～5で多数決", "5 6 7 6 5", {"tie": "runoff"})
    assert (runoff.state, runoff.tied, runoff.value) == ("runoff", [5, 6], None)
    assert settle("↓1～2で多数決", "5 6", {"tie": "dice"}).state == "draw"
    assert settle("↓1～2で多数決", "5 6", {"tie": "dice"}, draw=lambda posts: len(posts) - 1).value == 6


def test_lottery_and_pick():
    assert settle("↓1～3から抽選", "5 6 7").state == "draw"
    assert settle("↓1～3から抽選", "5 6 7 8", draw=lambda posts: len(posts) - 1).winner.number == 13
    assert settle("↓1～3からGMが選ぶ", "5 6 7").state == "pick"
    assert settle("↓1～3からGMが選ぶ", "5 ksk 6 7 8", picked=12).state == "pick"
    picked = settle("↓1～3からGMが選ぶ", "5 6 7", picked=12)
    assert (picked.value, numbers(picked.counted), reasons(picked)) == (6, [12], ["not_picked"])


def test_a_die_of_ten_faces_serves_for_a_digit():
    assert settle("↓1 板のダイス", "【1D10:10】", bounds=(0, 9)).value == 0


ANCHORS = [
    "↓2", ">>13", "↓1～3の合計", ">>12-14で多数決", "↓2,4の最大値 無効なら安価下",
    "2票先取", "22:03まで", "↓1～3から抽選",
    "22:02に一番近い", "↓4（2分で届かなければ手前）", "2分後から↓2", "↓2 コンマ", "22:03まで、↓3",
]  # fmt: skip
REPLIES = st.tuples(
    st.sampled_from(["5", "6", "7", "ksk", "x", "-", "5か6"]),
    st.sampled_from(["", "", "", "a", "gm"]),
    st.integers(0, 70),
)


@settings(max_examples=400)
@given(st.sampled_from(ANCHORS), st.lists(REPLIES, min_size=4, max_size=12), st.integers(0, 12))
def test_a_settled_result_never_changes(text, replies, seen):
    time, written = ASK.time, []
    for body, poster, pause in replies:
        time += timedelta(seconds=pause)
        written.append(f"{body}@{poster}@{time:%H:%M:%S}.50")
    posts = thread(" ".join(written))
    now = posts[seen].time if seen < len(posts) else None
    early = settle(text, posts[:seen], now=now, draw=lambda posts: 1)
    final = settle(text, posts, now=time + timedelta(days=1), draw=lambda posts: 1)
    assert early.state != "settled" or early == final
    assert all(translate(why, language) for _, why in final.skipped for language in LANGUAGES)
    if final.state == "settled":
        accounted = sorted(numbers(final.counted) + numbers(final.skipped))
        assert accounted == [post.number for post in posts if post.number <= final.counted[-1][0].number]
