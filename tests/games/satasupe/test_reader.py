"""The replies here are model-written, and so are their labels."""

import pytest

from gm_assist.games.satasupe.spelling import spell
from gm_assist.thread.post import Post

FIGHT, CHASE, ROMANCE = "裏口から", "湾岸線", "バーの止まり木"


def read(run, body, trip=None):
    return run.game.read(run.state, run.question, Post(1, "", trip, "id", "", body))


@pytest.mark.parametrize(
    ("scene", "line", "bodies"),
    [
        (
            FIGHT,
            "C3へ移動してチンピラAを撃つ",
            [
                "Ｃ３へ移動してチンピラＡを撃つ",
                "c3に移動、ちんぴらaを撃て！",
                "C3からAを狙撃",
                "下に1マス動いて甲を撃つ",
            ],
        ),
        (
            FIGHT,
            "用心棒を撃つ",
            [
                "3",
                "③",
                "３番でお願いします",
                "3 用心棒を撃つ",
                ">>12 よし、用心棒を撃とうぜｗｗ",
                "銀次、拳銃で用心棒に攻撃",
                "あいつ邪魔だな\n用心棒を撃つ\nがんばれー",
                "安価ならB8を撃つ",
            ],
        ),
        (FIGHT, "B5へ移動", ["用心棒に近づく", "B五へ移動", "B3からB5へ"]),
        (FIGHT, "B5へ移動して用心棒を撃つ", ["近づいて用心棒を撃つ", "右に2マス進んで用心棒を撃ってみる"]),
        (FIGHT, "チンピラBを撃つ", ["C6に射撃", "C6へ向けて撃つ", "動かずにB撃っとこう"]),
        (FIGHT, "E8の爆発物を撃つ", ["爆発物を撃て", "爆弾撃とうぜ", "E8を撃つ"]),
        (FIGHT, "退路から離脱", ["逃げる", "C1から逃げる"]),
        (FIGHT, "チンピラBに突撃（気合2、跳ばない）", ["気合2でチンピラ B に突っ込め　跳ばない　反撃する"]),
        (FIGHT, "4下げて待機", ["反応力3まで待機"]),
        (FIGHT, "その他:大声で脅す", ["その他：【大声】で 脅す"]),
        (CHASE, "9まで競ってススム", ["９まで　すすむ", "9 ススム", "上限9でススム", "9以下でススム"]),
        (CHASE, "10まで競って若頭をケチラス", ["ケチラス", "10までで若頭を蹴散らせ"]),
        (CHASE, "銀次に運転を代わり、9でススム", ["銀次が運転交代して9で進む"]),
        (CHASE, "パス", ["降りる", "競りは降りる", "4"]),
        (ROMANCE, "蓮とデート", ["デート", "蓮をデートに誘う"]),
    ],
)
def test_replies_that_mean_the_same_read_as_one_line_that_survives_a_board(opened, scene, line, bodies):
    run = opened(scene)
    assert {body: read(run, body).value for body in (line, *bodies)} == dict.fromkeys((line, *bodies), line)
    widened = "".join(chr(ord(sign) + 0xFEE0) if sign.isascii() else sign for sign in line)
    action = run.game.answer(run.state, run.question, f" {widened}")
    assert spell(run.state, run.state[run.question.about], action) == line


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("1で、跳ばない", "チンピラAを撃つ（跳ばない）"),
        ("1 気合2", "チンピラAを撃つ（気合2）"),
        ("気合２で３", "用心棒を撃つ（気合2）"),
        ("②、気合1、セーブしない", "チンピラBを撃つ（気合1、セーブしない）"),
    ],
)
def test_a_number_takes_an_order_with_it(opened, body, line):
    assert read(opened(FIGHT), body).value == line


def test_chatter_has_no_value(opened):
    run = opened(FIGHT)
    bodies = [
        "乙",
        "ksk",
        "よろしくお願いします",
        "パスタ食べたい",
        "用心棒つええ",
        "用心棒の射撃やばい",
        "チンピラA撃たれすぎｗ",
        "さっきの射撃すごかったな",
        "チンピラAが突撃してくるぞ",
        "チンピラAを撃つな",
        "チンピラAは撃たないで",
        "C3の方が安全",
        "飯なので離脱します",
        "＞用心棒を撃つ",
    ]
    assert [body for body in bodies if read(run, body).kind != "none"] == []


@pytest.mark.parametrize(
    ("body", "candidates"),
    [
        ("チンピラを撃つ", ("チンピラAを撃つ", "チンピラBを撃つ")),
        ("チンピラAじゃなくて用心棒を撃つ", ("チンピラAを撃つ", "用心棒を撃つ")),
        ("1 チンピラBを撃つ", ("チンピラBを撃つ", "チンピラAを撃つ")),
        ("待機", ("何もしない", "7下げて待機")),
        ("チンピラBを殴る", ("素手でチンピラBに突撃",)),
        ("用心棒を撃つ？", ("用心棒を撃つ",)),
        ("危なくなったら、用心棒を撃つ", ("用心棒を撃つ",)),
        ("用心棒を撃つ\nやっぱなし", ("用心棒を撃つ",)),
        ("用心棒を撃つ、これは愚策", ("用心棒を撃つ",)),
        ("用心棒を撃って草", ("用心棒を撃つ",)),
        ("用心棒を蜂の巣にしろ", ("用心棒を撃つ",)),
        ("下がって用心棒を撃つ", ("用心棒を撃つ",)),
        ("移動して用心棒を撃つ", ("用心棒を撃つ",)),
        ("用心棒から離れる", ("用心棒を撃つ",)),
        ("B4から離れる", ()),
        ("A3に逃げる", ("A3へ移動", "退路から離脱")),
        ("逃げてー！", ("退路から離脱",)),
        ("鉄心を狙え", ("鉄心を撃つ",)),
        ("用心棒で撃つ", ("用心棒を撃つ",)),
        ("拳銃でチンピラBを殴る", ("チンピラBを撃つ",)),
        ("気合入れて用心棒を撃つ", ("用心棒を撃つ",)),
        ("用心棒ぶっ殺せ", ("用心棒を撃つ",)),
        ("物陰から颯爽と撃つ", ("チンピラAを撃つ", "チンピラBを撃つ", "用心棒を撃つ")),
        ("用心棒を撃つ" + "ｗ" * 400 + "嘘", ("用心棒を撃つ",)),
    ],
)
def test_an_unclear_action_goes_to_the_gm(opened, body, candidates):
    reading = read(opened(FIGHT), body)
    assert (reading.kind, reading.candidates) == ("ambiguous", candidates)


@pytest.mark.parametrize(
    ("scene", "body", "reason"),
    [
        (FIGHT, "E9へ移動", "too_far"),
        (FIGHT, "Z9へ移動", "off_map"),
        (FIGHT, "美緒がチンピラAを撃つ", "not_their_turn"),
        (FIGHT, "ナイフでチンピラAを刺す", "not_carried"),
        (FIGHT, "跳ばない", "no_action"),
        (FIGHT, "用心棒を撃って下がる", "move_first"),
        (CHASE, "若頭を撃つ", "not_now"),
        (ROMANCE, "押し倒す", "switched_off"),
    ],
)
def test_an_illegal_action_is_skipped_with_its_reason(opened, scene, body, reason):
    reading = read(opened(scene), body)
    assert (reading.kind, reading.reason.key) == ("none", f"satasupe.{reason}")


def test_a_remedy_goes_to_whoever_is_hurt_and_is_listed(opened):
    run = opened(FIGHT)
    for name, value in [("美緒・反応力", "9"), ("鉄心・肉体点", "3")]:
        run.amend(name, value)
    while run.question.key == "orders":
        run.answer("orders", "おまかせ")
    line = "鉄心に救急箱を使う"
    assert line in [option.label for option in run.game.menu(run.state, run.question).options]
    assert {read(run, body).value for body in ("救急箱を使う", "鉄心を回復", "鉄心に救急箱")} == {line}
    assert read(run, "用心棒に救急箱を使う").reason.key == "satasupe.wrong_side"
    run.amend("美緒・肉体点", "8")
    assert read(run, "救急箱を使う").candidates == ("自分に救急箱を使う", line)


def test_getting_out_of_the_car_is_not_taken_for_a_pass(opened):
    assert read(opened(CHASE), "車から降りる").kind == "ambiguous"


@pytest.mark.parametrize("scene", [FIGHT, "下調べ"])
def test_a_bound_character_heeds_only_its_trip(opened, scene):
    run = opened(scene)
    run.amend("銀次・トリップ", "◆Abc/123.xy")
    assert read(run, "1").reason.key == read(run, "1", "other").reason.key == "satasupe.not_yours"
    assert read(run, "1", "Abc/123.xy").kind == "value"
