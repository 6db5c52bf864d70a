"""Posts with several anchors: what is each one's own, and what they share."""

import pytest

from tests.thread.open_table.test_forms import found, placed, settle

LIKING = "01-50 嫌い\n51-00 好き"


def outcomes(asks, replies):
    return [(ask.subject, *ask.outcome(settle(ask, replies).value)[:2]) for ask in asks]


@placed
@pytest.mark.parametrize(
    ("text", "replies", "expected"),
    [
        (
            "剣 ↓1コンマ 70以下で命中\n盾 ↓2コンマ 40以下で回避",
            [30, 50],
            [("剣", 30, "命中"), ("盾", 50, None)],
        ),
        (
            "索敵 ↓1コンマ\n70以上で発見\n罠 ↓2コンマ\n80以上で解除",
            [90, 75],
            [("索敵", 90, "発見"), ("罠", 75, None)],
        ),
        (
            "天気 ↓1コンマ 01-50 晴れ 51-00 雨\n気温 ↓2コンマ 01-30 暑い 31-50 普通 51-00 寒い",
            [40, 40],
            [("天気", 40, "晴れ"), ("気温", 40, "普通")],
        ),
        ("1.名前 >>101\n2.職業 >>102", ["太郎", "剣士"], [("名前", "太郎", None), ("職業", "剣士", None)]),
        ("①名前 ↓1\n②職業 ↓2", ["太郎", "剣士"], [("名前", "太郎", None), ("職業", "剣士", None)]),
        ("性別 1.男 2.女 ↓1\n職業 3.戦士 4.僧侶 ↓2", ["2", "4"], [("性別", 2, "女"), ("職業", 2, "僧侶")]),
        ("コンマ判定\n↓1 筋力\n↓2 敏捷", [12, 34], [("筋力", 12, None), ("敏捷", 34, None)]),
        ("コンマで決めます\n筋力↓1\n知力↓2", [12, 34], [("筋力", 12, None), ("知力", 34, None)]),
        (
            f"コンマで判定します\n姉 ↓1\n{LIKING}\n\n妹 ↓2\n{LIKING}",
            [12, 60],
            [("姉", 12, "嫌い"), ("妹", 60, "好き")],
        ),
        (
            f"コンマ判定\n{LIKING}\n印象 ↓1\n台詞 ↓2",
            [12, "帰れ"],
            [("印象", 12, "嫌い"), ("台詞", "帰れ", None)],
        ),
        ("1.訓練 2.会話\n行動 ↓1\n相手 ↓2", ["2", "妹"], [("行動", 2, "会話"), ("相手", "妹", None)]),
        ("名前 ↓1\n性別 1.男 2.女 ↓2", ["太郎", "2"], [("名前", "太郎", None), ("性別", 2, "女")]),
        ("名前 ↓1\n性別 1.男 2.女 ↓2", ["ksk", "太郎", "2"], [("名前", "太郎", None), ("性別", 2, "女")]),
        ("性別 1.男 2.女 ↓1\n名前 ↓2", ["ksk", "2", "太郎"], [("性別", 2, "女"), ("名前", "太郎", None)]),
        ("名前 ↓1\n年齢（10～20） ↓2", ["太郎", "17"], [("名前", "太郎", None), ("年齢", 17, None)]),
        ("自由安価↓1　同コンマ50以上で成功", ["殴る"], [("行動", "殴る", None), ("判定", 100, None)]),
        ("自由安価はまた次回。\n運勢 ↓1コンマ", [12], [("運勢", 12, None)]),
        ("↓1 場所　↓2 成否コンマ", ["海辺", 34], [("場所", "海辺", None), ("成否", 34, None)]),
    ],
)
def test_each_anchor_comes_to_its_own_value(place, text, replies, expected):
    findings = found(place(text))
    assert (findings.doubts, findings.problems) == ([], [])
    assert outcomes(findings.asks, replies) == expected


@placed
@pytest.mark.parametrize(
    ("text", "replies", "shared", "nearest"),
    [
        (f"{LIKING}\n姉 ↓1コンマ\n妹 ↓2コンマ", [12, 60], ("妹", 60, "好き"), ("妹", 60, None)),
        (f"姉 ↓1コンマ\n妹 ↓2コンマ\n{LIKING}", [12, 60], ("姉", 12, "嫌い"), ("姉", 12, None)),
        ("補正+10\n姉 ↓1コンマ\n妹 ↓2コンマ", [12, 60], ("妹", 70, None), ("妹", 60, None)),
        ("1.訓練 2.会話\n午前 ↓1\n午後 ↓2", ["1", "会話"], ("午後", 2, "会話"), ("午後", "会話", None)),
        ("コンマで　姉↓1　妹↓2", [12, "元気"], ("妹", 100, None), ("妹", "元気", None)),
        ("↓1 姉　↓2 妹　コンマで", ["元気", 60], ("姉", 100, None), ("姉", "元気", None)),
    ],
)
def test_the_gm_says_whether_a_line_is_for_all(place, text, replies, shared, nearest):
    text = place(text)
    [doubt] = found(text).doubts
    for choice, expected in zip(doubt.choices, (shared, nearest), strict=True):
        findings = found(text, corrections={doubt.key: choice.id})
        assert not findings.doubts
        assert expected in outcomes(findings.asks, replies)


def test_an_anchor_beside_a_menu_does_not_cut_it():
    menu, _ = found("1.森　　　↓1\n2.港\n3.塔\n\n同行者は？ ↓2").asks
    assert [option.label for option in menu.options] == ["森", "港", "塔"]
