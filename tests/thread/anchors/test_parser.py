import json
from dataclasses import replace
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gm_assist.i18n import LANGUAGES, translate
from gm_assist.messages import UserError
from gm_assist.rules.play import PlayRules
from gm_assist.thread.anchors import check_anchor, explain, parse_anchor
from gm_assist.thread.anchors.anchor import Source
from gm_assist.thread.text import fold

PHRASINGS = json.loads((Path(__file__).parent / "phrasings.json").read_text(encoding="utf-8"))["anchors"]
DECLINED = {"a009", "a029", "a058", "a060", "a066", "a067"}
RULES = {
    "all": "all", "sum": "sum", "sum_first_3": "sum", "sum_mod100": "sum_last_two", "median": "median",
    "max": "max", "min": "min", "mean_floor": "mean", "majority": "majority",
    "majority_tie_first": "majority",
    "first_to_3": "race", "first_to_2": "race", "gm_picks": "pick", "lottery": "lottery",
    "highest_comma": "highest_comma",
}  # fmt: skip


def refusal(text, after=500):
    with pytest.raises(UserError) as caught:
        parse_anchor(text, after)
    assert all(translate(caught.value.message, language) for language in LANGUAGES)
    return caught.value.message.key.removeprefix("anchors.")


@pytest.mark.parametrize("case", PHRASINGS, ids=lambda case: case["id"])
def test_listed_phrasings(case):
    target = case["target"]
    if target is None or case["id"] in DECLINED:
        assert refusal(case["text"])
        return
    anchor = parse_anchor(case["text"], 500)
    assert anchor.rule == ("nearest" if "nearest" in target else RULES.get(case["rule"], "one"))
    source = case["read"].replace("seconds_last_digit", "seconds")
    assert anchor.source == (source if source in get_args(Source) else "body")
    assert anchor.absolute == (target["kind"] in ("absolute", "list"))
    if "from" in target:
        assert anchor.places == tuple(range(target["from"], target["to"] + 1))
    assert bool(anchor.opens) == ("after" in target)
    assert bool(anchor.closes) == ("until" in target or "nearest" in target)


# The spellings on the right are signed into public records: they never change.
SPELLINGS = {
    "安価下": "↓1",
    "↓ ２": "↓2",
    "下１０": "↓10",
    "どうする？ ↓2": "↓2",
    "主人公の名前 ↓3": "↓3",
    "行動安価↓2": "↓2",
    "次の行動は？\n安価↓2": "↓2",
    "↓ 1-100": "↓1",
    "10時半まで多数決": "10時30分までの回答で多数決",
    "3つ下": "↓3",
    "↓1 (1～100)": "↓1",
    "↓1と↓3の合計": "↓1,3の合計",
    "↓1から↓3まで 合計": "↓1～3の合計",
    "下1ー3で多数決": "↓1～3で多数決",
    "↓5レスで多数決": "↓1～5で多数決",
    "↓1〜5 一番多かったもの": "↓1～5で多数決",
    "先着3票": "3票先取",
    "5票集まったら多数決": "↓1～5で多数決（連投禁止）",
    "合計5票で締め切り": "↓1～5で多数決（連投禁止）",
    "5レス分で多数決": "↓1～5で多数決",
    "↓5まで募集して多数決": "↓1～5で多数決",
    "最初の3レスの合計": "↓1～3の合計",
    "一番早いレス": "↓1",
    "ふたつ下": "↓2",
    "＋３レス": "↓3",
    "日付が変わるまで多数決": "0:00までの回答で多数決",
    "先着5票で多数決": "↓1～5で多数決（連投禁止）",
    ">>505まで多数決": "レス501～505で多数決",
    ">>502->>504の平均、四捨五入": "レス502～504の平均（四捨五入）",
    ">>502,504-506の最小値": "レス502,504～506の最小値",
    "↓ 2票先取": "2票先取",
    "↓1から先に3票入ったもの": "3票先取",
    "↓1～7で先に3票取った方": "↓1～7で3票先取",
    "↓1～5多数決 同票なら決選投票": "↓1～5で多数決（同数なら決選投票）",
    "↓1～5多数決（同数の場合はダイス）": "↓1～5で多数決（同数ならダイス）",
    "↓1～3 最もコンマが高いもの": "↓1～3でコンマが最大のレス",
    "↓1～3で低コンマの案を採用": "↓1～3でコンマが最小のレス",
    "↓1～3のコンマの最大値": "↓1～3の最大値 コンマ",
    "↓1～3 コンマ合計": "↓1～3の合計 コンマ",
    "↓1～3からランダム": "↓1～3から抽選",
    "↓1～3から面白そうなものを採用": "↓1～3からGMが選ぶ",
    "↓1 コンマ末尾 0は10": "↓1 コンマ一桁（0は10）",
    "↓2のコンマ下一桁": "↓2 コンマ一桁",
    "反転コンマ↓1": "↓1 コンマ反転",
    "↓1 秒の一の位": "↓1 秒数末尾",
    "22時半まで多数決": "22:30までの回答で多数決",
    "午後10時締切の多数決": "22:00までの回答で多数決",
    "10分間で多数決": "10分後までの回答で多数決",
    "22:00～22:30の平均": "22:00以降、22:30までの回答の平均",
    "5分後から↓1～3の中央値": "5分後以降、↓1～3の中央値",
    "時間安価 22:15:30": "22:15:30に一番近いレス",
    "3票入るまで": "3票先取",
    "どれかに３票はいるまで": "3票先取",
    "いずれかが3票集まるまで待ちます": "3票先取",
    "3票入った時点で締め切り": "3票先取",
    "3票獲得で決定": "3票先取",
    "先に3票入った選択肢で進めます": "3票先取",
    "このレスの5レス下": "↓5",
    "安価はこのレスの5レス下でお願いします": "↓5",
    "このレスから数えて5レス下": "↓5",
    "このレスから3番目のレス": "↓3",
    "↓3つ目": "↓3",
    "安価＋２": "↓2",
    "少し遠いけど↓5": "↓5",
    "時間がないので直下": "↓1",
    "最後の安価です ↓2": "↓2",
    "では次の方どうぞ": "↓1",
    "5レスで多数決": "↓1～5で多数決",
    "↓×3で多数決": "↓1～3で多数決",
    "5分で 多数決": "5分後までの回答で多数決",
    "↓1～3 高コンマ採用": "↓1～3でコンマが最大のレス",
    "↓3 連投可 連取りあり": "↓3（連投可、連取り可）",
}


@pytest.mark.parametrize(("text", "spelling"), SPELLINGS.items())
def test_spellings(text, spelling):
    assert parse_anchor(text, 500).text == spelling


REFUSALS = {
    "not_understood": [
        "↓1以外", "↓1 偶数なら成功", "偶数のみ ↓1", "少数決で ↓1～5",
        "↓1～3の積", "↓1²", "HP ↓3", "好感度が↓2",
        "↓1～3で2番目に大きい数字", "↓1～5で多数決はしない", "明日の22:00まで",
        "↓1 2d6", "↓1 コンマ×2", "↓1.5",
        "↓1～5多数決 同数ならコンマ", "↓2以降", "一番遅い人 ↓1～3", "積を取ります ↓1～3", "早い者負けで、↓1",
    ],
    "no_target": ["", "安価", "よろしく"],
    "two_ways": ["↓1 ↓2", ">>502 ↓1", "↓1～3の合計の平均", "↓1 コンマ 秒数末尾"],
    "two_targets": ["↓3まで ↓5"],
    "one_or_several": ["↓3つ", "↓×3"],
    "values_or_posts": ["↓1-100で"],
    "no_end": ["多数決", "合計"],
    "one_post": ["↓5で多数決", ">>505の合計"],
    "too_few_votes": ["↓1～2で3票先取"],
    "stray_rule": ["↓1 同数ならダイス", "↓1 0は10", ">>505 雑談は数えない",
    "↓1 切り上げ", "22:30まで そのあと↓1"],
    "no_time": ["10分後から5分後まで多数決"],
    "bad_count": ["↓0", "↓99999", "0票先取"],
    "bad_places": ["↓3～1", ">>505,505"],
    "bad_time": ["22:75まで", "40時締切", "2000分後まで"],
    "backward": [">>500", ">>499-503の合計"],
    "past_the_end": ["↓9600"],
    "too_long": ["↓" * 201],
}  # fmt: skip


@pytest.mark.parametrize(("text", "key"), [(text, key) for key, texts in REFUSALS.items() for text in texts])
def test_refusals(text, key):
    assert refusal(text) == key


def test_a_range_up_to_a_post_needs_the_asking_post():
    assert refusal(">>505まで多数決", after=0) == "no_start"


PARTS = [
    ["", "", "22:15以降、", "5分後から"],
    ["", "", "25時まで ", "10時半まで、", "9時0分5秒まで、", "22:30:15まで、", "10分間、", "23:00に一番近い"],
    ["", "↓1", "↓12", "↓1～5", "↓1～5", "↓2,4～6", ">>120", ">>120-124"],
    ["", " 多数決", " 2票先取", " 合計", " 合計の下二桁",
     " 中央値", " 平均 切り上げ", " 平均 四捨五入", " 最大",
     " 最小", " 抽選", " GMが選ぶ", " コンマが最大のレス",
     " コンマが最小のレス", " 多数決 同数なら先に出た方",
     " 多数決 同数なら先に達した方", " 多数決 同数ならダイス", " 2票先取 同数なら決選投票"],
    ["", "", " コンマ反転 ゾロ目は特別", " 秒数末尾 0は10", " !1d6"],
    ["", "", " 10分で届かなければ手前"],
    ["", "", " 雑談は数えない", " 無効なら安価下"],
    ["", " 連投可", " 連投禁止", " 5分あければ連投可"],
    ["", " 連取り禁止", " 連取り可"],
]  # fmt: skip


@settings(max_examples=600)
@given(st.tuples(*map(st.sampled_from, PARTS)), st.sampled_from([None, *get_args(Source)]))
def test_every_anchor_survives_the_record(parts, source):
    try:
        anchor = parse_anchor("".join(parts))
    except UserError as error:
        assert error.message.key != "anchors.not_understood"
        return
    anchor = replace(anchor, source=source or anchor.source)
    assert parse_anchor(anchor.text) == anchor == parse_anchor(fold(anchor.text))
    assert not set(anchor.text) & set(">＞｜|\n")
    assert all(anchor.text in translate(explain(anchor), language) for language in LANGUAGES)


@given(
    st.lists(st.sampled_from([*"↓下>0139十百～-,:、 時分票半までから()", "まで", "先着", "後", "合計", "1d"]))
)
def test_any_text_is_an_anchor_or_a_refusal(pieces):
    try:
        anchor = parse_anchor("".join(pieces))
    except UserError as error:
        assert translate(error.message, "ja")
    else:
        assert parse_anchor(anchor.text) == anchor


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("↓2", "number choice text"),
        ("↓1～5で多数決", "number choice text"),
        ("↓1～3 コンマが最大のレス", "number choice text"),
        ("↓1～3の合計", "number"),
        ("↓1 コンマ", "number"),
        ("↓1～3", ""),
        ("↓1 ゾロ目なら大成功", ""),
    ],
)
@pytest.mark.parametrize("kind", ["number", "choice", "text"])
def test_an_anchor_must_suit_its_question(text, kinds, kind):
    if kind in kinds:
        assert check_anchor(parse_anchor(text), kind) is None
    else:
        with pytest.raises(UserError):
            check_anchor(parse_anchor(text), kind)


@pytest.mark.parametrize(
    ("text", "tie", "needs"),
    [
        ("↓1～3から抽選", "first", True),
        ("↓1～4で多数決", "dice", True),
        ("↓1～4で多数決", "first", False),
        ("↓1～4で多数決 同数なら決選投票", "dice", False),
        ("↓1", "dice", False),
    ],
)
def test_needs_dice(text, tie, needs):
    assert parse_anchor(text).needs_dice(PlayRules(tie=tie)) is needs


@pytest.mark.parametrize("text", ["↓x", "↓ｌ", "↓いくつか", "↓複数"])
def test_an_arrow_with_no_clear_distance_is_declined(text):
    with pytest.raises(UserError, match="not_understood"):
        parse_anchor(text)
