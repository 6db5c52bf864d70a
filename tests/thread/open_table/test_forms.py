"""Each form of ask, from the GM's words through the replies to what they come to."""

import pytest

from gm_assist.i18n import LANGUAGES, translate
from gm_assist.rules.play import PlayRules
from gm_assist.thread.anchors import parse_anchor, resolve
from gm_assist.thread.open_table import find_asks
from gm_assist.thread.post import Post

AFTER = 100
COUNTERS = {"好感度": 12, "称号": "勇者"}
MENU = "1.森 2.港 3.塔"
FISHING = "直下コンマ＋10\n01-30 ボウズ\n31-60 小物\n61以上 大物"
SPECIAL = "直下コンマ\n01-50 失敗\n51-00 成功\nゾロ目は大成功、13は大失敗"
LADDER = "直下コンマ 50以下で成功、5以下で大成功、96以上で大失敗"
ARROWS = "直下コンマ\n90↑　大成功\n50↑　成功\n49↓　失敗"
DIGIT = "直下コンマ一桁＋1\n1～3　ミス\n4～8　ヒット\n9、0　会心\nゾロ目は追撃、1は大失敗"
PICTURE = ["　　 ／￣ ＼ 1 ﾊ", "　　| ィ斧ミ 7 イ: |", "　　＼ 三二 ／ ｒ'", "　　 |:::下ﾐ＞ ､"]


def found(text, **more):
    return find_asks(text, AFTER, COUNTERS, **more)


def post(number, reply):
    """A reply is its body, or a number for the hundredths of its stamp. They come a minute apart."""
    body, hundredths = (reply, 0) if isinstance(reply, str) else ("ほい", reply)
    date = f"2026/01/05(月) 22:{number - AFTER:02}:00.{hundredths:02}"
    return Post(number, "名無し", None, f"user{number}", date, body)


def settle(ask, replies):
    posts = [post(number, reply) for number, reply in enumerate(replies, AFTER + 1)]
    anchor = parse_anchor(ask.anchor, AFTER)
    return resolve(anchor, PlayRules(), post(AFTER, ""), posts, ask.read, bounds=ask.bounds)


def below(text):
    return "\n".join([*PICTURE, "", text])


def beside(text):
    return "\n".join(f"{PICTURE[at % 4]}　　　　{line}" for at, line in enumerate(text.split("\n")))


placed = pytest.mark.parametrize("place", [str, below, beside])


@placed
@pytest.mark.parametrize(
    ("text", "replies", "outcomes"),
    [
        (f"{MENU} >>104", ["1", "1", "1", "港で"], [(2, "港")]),
        (f"{MENU} >>101", ["加速、当たったら2"], [(2, "港")]),
        (f"{MENU}\n↓3", ["1", "2", "3"], [(3, "塔")]),
        (f"{MENU}\nこのレスから下３番目", ["1", "2", "3"], [(3, "塔")]),
        (f"{MENU}\n今から３レス内で多かった方", ["1", "2", "2"], [(2, "港")]),
        ("１　：　北へ\n２　：　南へ\n↓1", ["2"], [(2, "南へ")]),
        ("直下コンマ\n01-50 ： 小物\n51-00 ： 大物", [70], [(70, "大物")]),
        ("1「任せろ」\n2「逃げよう」\n3「……」\n↓1", ["3"], [(3, "……")]),
        (f"{MENU}\n3レス下", ["1", "2", "3"], [(3, "塔")]),
        (f"{MENU}\nこのレス+3", ["1", "2", "3"], [(3, "塔")]),
        ("船の名前は >>105", ["a", "b", "c", "d", "黒潮丸"], [("黒潮丸",)]),
        (f"{MENU}\n5分で多数決", ["1", "2", "2", "3", "ksk", "1", "1"], [(2, "港")]),
        (f"{MENU}\nここから5レスで集計", ["1", "3", "3", "2", "3", "1"], [(3, "塔")]),
        (f"{MENU}\n先に3票、届かなければ多い方", ["1", "2", "1", "2", "2", "1"], [(2, "港")]),
        ("紅茶と珈琲のどちら？ >>101", ["珈琲"], [(2, "珈琲")]),
        ("武器1～3、防具A～C >>101", ["2B"], [(2, "2"), (2, "B")]),
        ("行動 ↓1　成否 ↓2コンマ", ["斬りかかる", 73], [("斬りかかる",), (73,)]),
        (FISHING, [20], [(30, "ボウズ")]),
        (FISHING, [21], [(31, "小物")]),
        (FISHING, [0], [(110, "大物")]),
        ("直下コンマ－10\n01-50 小物\n51-00 大物", [3], [(-7, "小物")]),
        ("直下コンマ＋10\n01-50 小物\n51-00 大物", [95], [(105, "大物")]),
        ("直下コンマ\n00-49 小物\n50-99 大物", [0], [(0, "小物")]),
        ("直下コンマ＋1\n01-50 小物\n51-98 大物\n99,00 ヌシ", [0], [(101, "ヌシ")]),
        ("直下コンマ一桁\n123 晴れ\n456 曇り\n7890 雨", [35], [(5, "曇り")]),
        ("直下コンマ一桁\n12345 晴れ\n67890 雨", [30], [(0, "雨")]),
        (SPECIAL, [22], [(22, "大成功", True)]),
        (SPECIAL, [13], [(13, "大失敗", False)]),
        (SPECIAL, [14], [(14, "失敗", False)]),
        ("腕力、知恵、運をコンマ↓1,2,3", [10, 20, 30], [(10,), (20,), (30,)]),
        ("目標60、直下コンマ", [72], [(72, None, True, 12)]),
        ("目標60、直下コンマ", [59], [(59, None, False, -1)]),
        ("目標60、直下コンマ＋{好感度}", [48], [(60, None, True, 0)]),
        ("成功率{好感度}×5％ ↓1", ["61"], [(61, None, False, -1)]),
        ("↓1のコンマが50以上なら発見", [50], [(50, "発見")]),
        (LADDER, [5], [(5, "大成功", True)]),
        (LADDER, [70], [(70, None, False)]),
        (LADDER, [96], [(96, "大失敗", False)]),
        (f"{MENU}\n↓1-3で最も多いもの", ["1", "2", "2"], [(2, "港")]),
        (f"{MENU}\n先着2票", ["1", "3", "2", "2"], [(2, "港")]),
        (f"{MENU}\n↓1～　先に2票入った方", ["1", "3", "2", "2"], [(2, "港")]),
        (f"{MENU}\n>>102 >>103 >>104 の多数決", ["1", "1", "2", "2"], [(2, "港")]),
        (f"では投票です。今から3分間、一人一票で\n{MENU}", ["2", "2", "1", "1", "1"], [(2, "港")]),
        (f"{MENU}\n安価は22:02ちょうどに一番近いレス", ["1", "2", "3"], [(2, "港")]),
        ("直下コンマ\n～20 大失敗\n～90 成功\n～00 大成功", [95], [(95, "大成功")]),
        ("直下コンマ\n～20 大失敗\n～90 成功\n～00 大成功", [0], [(100, "大成功")]),
        ("直下コンマ一桁\n～3 失敗\n～8 成功\n～0 大成功", [40], [(10, "大成功")]),
        ("直下コンマ－20\n41～ 快走\n1～40 無事\n～0 転落", [20], [(0, "転落")]),
        (ARROWS, [49], [(49, "失敗")]),
        (ARROWS, [89], [(89, "成功")]),
        (ARROWS, [90], [(90, "大成功")]),
        ("直下コンマ\n01～98　平和\n99、00　？？？", [0], [(100, "？？？")]),
        ("直下コンマ\n01～49　失敗\n50～00　成功\nゾロ目　？？？", [33], [(33, "？？？")]),
        (f"{MENU}\n>>103から2票先取", ["1", "1", "2", "3", "2"], [(2, "港")]),
        (f"{MENU}\n↓3から先着2票", ["1", "1", "2", "3", "2"], [(2, "港")]),
        (f"{MENU}\n>>103-　から多数決、22:04まで", ["1", "1", "2", "2", "1", "1"], [(2, "港")]),
        (f"{MENU}\n３つ↓の方", ["1", "3", "2"], [(2, "港")]),
        (f"{MENU}\n安価は　＞１０２", ["1", "2"], [(2, "港")]),
        (f"{MENU}\n１０２－１０４で多数決", ["1", "1", "2", "2"], [(2, "港")]),
        (f"{MENU}\n投票は22：02：30まで有効", ["2", "2", "1", "1", "1"], [(2, "港")]),
        (f"{MENU}\n２票先行", ["1", "2", "2"], [(2, "港")]),
        (f"{MENU}\n>>101（無効の場合は１つ下）", ["ksk", "2"], [(2, "港")]),
        (f"{MENU}\n>>下", ["2"], [(2, "港")]),
        (f"{MENU}\nどこへ？　>>101　>>103", ["2", "1", "3"], [(2, "港"), (3, "塔")]),
        ("↓1コンマ　成功率５割", [50], [(50, None, True, 0)]),
        ("↓1コンマ　偶数で成功", [31], [(31, "失敗", False)]),
        ("↓1コンマ　5の倍数で成功", [35], [(35, "成功", True)]),
        ("↓1コンマ　末尾7で当たり", [37], [(37, "当たり")]),
        ("↓1コンマ\n01-10　★★★\n11-00　★", [10], [(10, "★★★")]),
        ("↓1コンマ\n01-10　SSR\n11-50　SR\n51-00　R", [51], [(51, "R")]),
        (DIGIT, [33], [(4, "追撃")]),
        (DIGIT, [23], [(4, "ヒット")]),
        (DIGIT, [20], [(11, "会心")]),
        (DIGIT, [0], [(11, "追撃")]),
        (DIGIT, [21], [(2, "大失敗")]),
    ],
)
def test_a_form_comes_to_its_value(place, text, replies, outcomes):
    findings = found(place(text))
    assert not findings.problems
    assert bool(findings.doubts) == ("どちら" in text)  # the GM confirms options that are only named
    for ask, outcome in zip(findings.asks, outcomes, strict=True):
        assert ask.outcome(settle(ask, replies).value)[: len(outcome)] == outcome
        assert all(translate(ask.explain(), language) for language in LANGUAGES)


@placed
def test_every_answer(place):
    [ask] = found(place("持っていく物は？ ↓1～3 全部採用")).asks
    assert [value for _, value in settle(ask, ["縄", "松明", "地図", "鍋"]).counted] == ["縄", "松明", "地図"]


@placed
def test_a_default(place):
    [ask] = found(place("犬の名前 >>104 無効なら名前はポチ")).asks
    assert (ask.kind, ask.default) == ("text", "ポチ")


def test_stats_keep_their_names():
    assert [ask.subject for ask in found("腕力、知恵、運をコンマ↓1,2,3").asks] == ["腕力", "知恵", "運"]


@placed
@pytest.mark.parametrize("between", ["\n", "　"])
@pytest.mark.parametrize(
    "marks",
    ["1. 2.", "１、 ２、", "１） ２）", "１・ ２・", "① ②", "A. B.", "Ａ： Ｂ：", "い、 ろ、",
     "イ． ロ．", "一、 二、", "(1) (2)", "【1】 【2】", "0. 1.", "2. 5.", "ア． イ．", "あ. い.",
     "１／ ２／", "1- 2-", "1番： 2番：", "その1： その2：", "選択肢1： 選択肢2："],
)  # fmt: skip
def test_marks(place, between, marks):
    menu = between.join(mark + label for mark, label in zip(marks.split(), ["森", "港"], strict=True))
    findings = found(place(f"{menu}\n↓2"))
    assert [[option.label for option in ask.options] for ask in findings.asks] == [["森", "港"]]
    assert not findings.doubts


@pytest.mark.parametrize(
    "label", ["ｴｰﾃﾙ", "？？？", "……", "下", "100G払う", "コンマで決める", "攻撃/防御", "NO"]
)
def test_odd_labels(label):
    [ask] = found(f"1.話す\n2.{label}\n↓1").asks
    assert [option.label for option in ask.options] == ["話す", label]


@placed
@pytest.mark.parametrize("labels", [["火", "水", "土"], ["心", "技", "体"], ["一人", "二人", "三人"]])
@pytest.mark.parametrize("sign", [".", "　"])
def test_labels_that_aa_uses_as_strokes(place, labels, sign):
    menu = "\n".join(f"{mark}{sign}{label}" for mark, label in enumerate(labels, 1))
    [ask] = found(place(f"{menu}\n下2")).asks
    assert [option.label for option in ask.options] == labels


@pytest.mark.parametrize("frame", ["|{}|", "｜　{}　｜", "┃{}┃", "━━ {} ━━"])
def test_a_frame_hides_nothing(frame):
    [ask] = found("\n".join(map(frame.format, ["コンマ", "01-50 小", "51-99 大", "00 ◎", "下2"]))).asks
    assert (ask.anchor, [row.label for row in ask.rows]) == ("↓2 コンマ", ["小", "大", "◎"])


def test_a_menu_with_gaps_is_answered_by_its_own_marks():
    [ask] = found("0.戻る\n2.本棚\n5.暖炉\n↓1").asks
    assert [settle(ask, [mark]).value for mark in "025"] == ["戻る", "本棚", "暖炉"]


def test_a_list_of_things_carried_is_not_a_second_menu():
    [ask] = found("所持品\n1.薬草\n2.縄\n\nどうする？\n1.戦う\n2.逃げる\n↓1").asks
    assert (ask.subject, [option.label for option in ask.options]) == ("どうする？", ["戦う", "逃げる"])


@placed
@pytest.mark.parametrize(
    "text",
    [
        f"問題です。宝はどこでしょう？\n{MENU}",
        ">>99のコンマは45",
        "登場人物は>>1",
        ">>1000なら全員生還",
        "次スレは>>980が立ててください",
        "HP 30→25（↓5）",
        "気温が3度下がった。下2桁は不明だ",
        "「多数決で決めようぜ」と彼は言った",
        "「直下型地震だ！」",
        "↓こちらが地図です",
        "このスレはコンマで判定します",
        "22時まで休憩します",
        ">>101-103あたりで休憩します",
        ">>150まで行ったら再開します",
        "安価は基本↓1です",
        "多数決の結果\n1：3票\n2：5票\nよって2に決定",
    ],
)
def test_story(place, text):
    findings = found(place(text))
    assert (findings.asks, findings.problems, findings.doubts) == ([], [], [])


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("直下コンマ\n01-50 失敗\n50-00 成功", 3, "Two rows have 50"),
        ("直下コンマ\n01-40 失敗\n50-00 成功", 3, "No row has 41～49"),
        ("直下コンマ\n01-40 失敗\n99-41 成功", 3, "runs backwards"),
        (f"{MENU}\n>>90", 2, "90"),
        (f"{MENU} >>1", 1, ">>1"),
        ("船の名前は？\n安価 >>1", 2, ">>1"),
        ("判定です\n目標60、直下コンマ＋{筋力}", 2, "no counter “筋力”"),
        ("目標60、直下コンマ＋{称号}", 1, "does not hold a number"),
        ("物語\n残りは{所持金}だ", 2, "no counter “所持金”"),
        ("好感度判定 ↓1コンマ×2", 1, "cannot be run"),
        ("成功率は40%　↓1の秒数で判定", 1, "cannot be run"),
        ("↓1の秒が30以上で成功", 1, "cannot be run"),
        ("↓1のコンマ十の位で職業、一の位で性格", 1, "cannot be run"),
        (f"{MENU}\n明日の21時までで多数決", 2, "cannot be run"),
        ("1-1.剣を買う\n1-2.盾を買う\n2.店を出る\n↓1", 1, "Number them 1, 2, 3"),
    ],
)
def test_a_problem_names_its_line(text, line, words):
    [problem] = found(text).problems
    assert problem.line == line
    assert words in translate(problem.message, "en")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("・森\n・港\n↓2", "Are these the options: 森、港"),
        ("●森\n●港\n↓2", "Are these the options: 森、港"),
        ("性別は？（男or女）>>103", "Are these the options: 男、女"),
        ("どうする？\n戦う　逃げる　話す\n↓1", "options: 戦う、逃げる、話す?"),
        ("どの能力？\n筋／耐／器\n↓1", "options: 筋、耐、器?"),
        ("どうする？\n「戦う」\n「逃げる」\n\n↓1", "options: 戦う、逃げる?"),
        ("どうする？\n■戦う\n■逃げる\n↓1", "options: 戦う、逃げる?"),
        ("どうする？\n【戦う】【逃げる】\n↓1", "options: 戦う、逃げる?"),
        ("誰にする？（春香、千早、美希から）\n↓2", "options: 春香、千早、美希?"),
        ("行く？行かない？　↓1", "options: 行く、行かない?"),
        ("↓1コンマ\nやる夫：50以上で成功\nやらない夫：70以上で成功", "several rates or targets"),
        ("↓1コンマ　成功率1/2", "“成功率1/2” is not worked out"),
        ("↓1～3　コンマ50以上が2つで成功", "is not worked out"),
        ("攻撃力80＋↓1コンマ", "“攻撃力80+” is not added"),
        ("好感度　↓1コンマ（最低保証30）", "is not added"),
        ("1.森\n2.港\n3.＠＠\n↓1", "Line 3 looks like an option"),
        ("直下コンマ\n01-50 失敗\n51-00 成功\n疲労：-5", "is not added"),
        ("直下コンマ\n1～5 失敗\n6～0 成功", "last digit"),
        ("直下コンマ\n01-50 失敗\n51-90 成功", "No row has 91～100"),
        ("好きな数字を >>103", "No range is given"),
        ("好感度 ↓1", "or only story"),
        ("A1.受ける\nA2.断る\n↓1", "Line 1 looks like an option"),
        (f"{MENU}\nこのレスの少し後の方", "names no reply"),
        (f"{MENU}\n>>103-107", "For a vote, add 多数決"),
        (f"{MENU}\n+2", "names no reply"),
        (f"{MENU}\n104番の方お願いします", "names no reply"),
        ("ルール\n・判定は直下のコンマで行います\n・連取りはご遠慮ください", "or only story"),
        ("名前は安価で", "names no reply"),
        ("長い話。" * 130 + "どうする？↓1", "break the line"),
    ],
    ids=lambda value: value[:20],
)
def test_a_doubt_is_put_to_the_gm_until_answered(text, words):
    [doubt] = found(text).doubts
    assert words in translate(doubt.message, "en")
    for choice in doubt.choices:
        assert not found(text, corrections={doubt.key: choice.id}).doubts


@pytest.mark.parametrize(
    ("correction", "kind", "anchor"),
    [
        ("text", "text", "↓2"),
        ("number", "number", "↓2"),
        ("roll", "roll", "↓2"),
        ("comma", "number", "↓2 コンマ"),
    ],
)
def test_a_correction_outlasts_edits_around_the_ask(correction, kind, anchor):
    text = f"どこへ行く？\n{MENU}\n↓2"
    [first] = found(text).asks
    [ask] = found(below(text), corrections={first.key: correction}).asks
    assert (ask.kind, ask.anchor) == (kind, anchor)


def test_a_menu_that_is_only_story_leaves_the_reply_to_the_other():
    text = "武器\n1.剣 2.槍\n防具\nA.鎧 B.盾\n>>101"
    weapon, _ = found(text).asks
    findings = found(text, corrections={weapon.key: "story"})
    [armour] = findings.asks
    assert [ask.subject for ask in findings.dismissed] == ["武器"]
    assert settle(armour, ["B"]).value == "盾"


@pytest.mark.parametrize(("reply", "kind"), [("2", "ambiguous"), ("乙", "none"), ("Bと2", "value")])
def test_a_shared_reply_counts_for_all_its_questions_or_none(reply, kind):
    assert [ask.read(post(101, reply)).kind for ask in found("武器1～3、防具A～C >>101").asks] == [kind] * 2


def test_a_secret_counts_but_is_not_shown():
    [ask] = found("直下コンマ＋{好感度}\n01-50 {好感度}のまま\n51-00 上がる", secret_names=["好感度"]).asks
    assert (ask.secret, ask.outcome(1)[:2]) == (True, (13, "？？？のまま"))


@pytest.mark.parametrize(
    ("said", "default"),
    [
        ("火を点けなければ船が帰れない。", ""),
        ("助けが来なければ全滅です", ""),
        ("レスが来なければポチ", "ポチ"),
        ("なければポチで", "ポチ"),
        ("特になければポチにします", "ポチ"),
    ],
)
def test_only_a_lack_of_replies_gives_a_default(said, default):
    found = find_asks(f"犬の名前は ↓1\n{said}")
    assert ([ask.default for ask in found.asks], found.doubts) == ([default], [])


@pytest.mark.parametrize("cursor", "→⇒☆★＞・※")
@pytest.mark.parametrize("marks", [("1.", "2.", "3."), "①②③"])
@pytest.mark.parametrize("at", range(3))
def test_a_cursor_hides_no_option(cursor, marks, at):
    lines = [f"{cursor if n == at else '　'}{marks[n]}{label}" for n, label in enumerate("森港塔")]
    [ask] = found("\n".join([*lines, "↓2"])).asks
    assert [option.label for option in ask.options] == ["森", "港", "塔"]


def test_a_check_after_an_option_is_its_note():
    [ask] = found("1.攻撃　50以上で成功\n2.魔法　70以上で成功\n↓1").asks
    assert [(each.label, each.note) for each in ask.options] == [
        ("攻撃", "50以上で成功"),
        ("魔法", "70以上で成功"),
    ]


def test_the_highest_comma_may_choose_a_reply():
    [asked] = found("プレゼントは？\n↓1～3からコンマ最大").asks
    text = "プレゼント ↓1～3からコンマ最大"
    [doubt] = found(text).doubts
    [corrected] = found(text, corrections={doubt.key: "text"}).asks
    for ask in (asked, corrected):
        assert (ask.kind, parse_anchor(ask.anchor).rule) == ("text", "highest_comma")


@placed
@pytest.mark.parametrize(
    "spelling",
    [
        "《{}》{}",
        "〔{}〕{}",
        "「{}」{}",
        "【{}：{}】",
        "[{}.{}]",
        "「{}.{}」",
        "No.{} {}",
        "#{} {}",
        "案{}　{}",
        "◆{}　{}",
        "{}。{}",
    ],
)
def test_other_spellings_of_a_mark(place, spelling):
    lines = [spelling.format(*option) for option in enumerate(["北へ進む", "南へ戻る"], 1)]
    [ask] = found(place("\n".join([*lines, "↓2"]))).asks
    assert [(each.mark, each.label) for each in ask.options] == [("1", "北へ進む"), ("2", "南へ戻る")]


def test_a_gasp_is_not_an_option():
    [ask] = found("あ、そうだ\nえ、なんだお\n名前は？ ↓1").asks
    assert ask.kind == "text"


@placed
@pytest.mark.parametrize(
    ("words", "anchor"),
    [
        (">>104\n※連取りは安価下", "レス104（連取り禁止）"),
        (">>104\n連投は安価下", "レス104（連投禁止）"),
        (">>104\n無効な場合は安価下", "レス104（無効なら安価下）"),
        (">>104\n被ったら安価下", "レス104"),
        (">>104\n（スレ主が踏んだら↓1）", "レス104"),
        ("↓2\n無理なものは安価下で", "↓2"),
        ("↓5までで多いほう", "↓1～5で多数決"),
    ],
)
def test_words_on_how_replies_count_belong_to_the_one_ask(place, words, anchor):
    assert [ask.anchor for ask in found(place(f"{MENU}\n{words}")).asks] == [anchor]


def test_lines_of_speech_under_a_question_are_not_its_options():
    findings = found("どうするお？\n困ったお\n誰か助けてほしいお\n>>105")
    assert ([ask.kind for ask in findings.asks], findings.doubts) == (["text"], [])


def test_each_ask_is_doubted_for_its_own_modifier():
    first, second = found("↓1コンマ　やる夫（+20）\n↓2コンマ　敵（+10）").doubts
    assert "+20" in translate(first.message, "en") and "敵(+10)" in translate(second.message, "en")


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("提督「>>103しよう」", "〇〇しよう"),
        ("男「よし、>>105に電話しよう」", "〇〇に電話しよう"),
        ("女「今日の晩御飯は↓2よ」", "今日の晩御飯"),
        ("安価↓1　連投可、ただしエロは安価下\n何を作る？", "何を作る？"),
        ("技名募集　23時まで　良さそうなのを採用", "技名募集"),
        ("自由行動です。\n※できること：買い物、会話\n↓2", "自由行動です"),
        (f"{MENU}\n下から3票先取で", "安価"),
    ],
)
def test_a_subject_says_what_is_asked(text, subject):
    assert [ask.subject for ask in found(text).asks] == [subject]
