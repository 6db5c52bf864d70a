import pytest

from gm_assist.messages import UserError
from gm_assist.scenarios import read_scenario
from gm_assist.thread.post import Post
from tests.games.dungeon.rules.script import FAIL, PASS, Play, bout


def reading(play, body):
    found = play.game.read(play.state, play.question, Post(9, "", None, None, "", body))
    for text in (found.value,) if found.kind == "value" else found.candidates:
        play.game.answer(play.state, play.question, text)
        assert play.game.read(play.state, play.question, Post(9, "", None, None, "", text)).value == text
    return found.value or found.kind


@pytest.fixture(scope="module")
def monster():
    """アルマ leads ジン and セレネ, and limited skills are kept unless named."""
    return Play(read_scenario("castle")).battle(enemy="鏡の影")


def at_the_boss():
    castle = read_scenario("castle")
    castle["rules"]["stages"] = "never"
    return Play(castle).search(PASS, 8, ("foe_skills", "なし"))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("筋", "筋"),
        ("３", "器"),
        ("魅力で", "魅/恐"),
        ("魅／恐／メイン：セレネ", "魅/恐／メイン:セレネ"),
        ("筋 メイン:アルマ", "筋"),
        ("知　メイン：セレネ", "知／メイン:セレネ"),
        (">>8\nセレネをメインにして知で", "知／メイン:セレネ"),
        ("メインは魔女で4", "知／メイン:セレネ"),
        ("ｾﾚﾈメイン、知でお願いします！", "知／メイン:セレネ"),
        ("耐 メイン:ドルフ サブ:セレネ、ジン", "耐／メイン:ドルフ／サブ:ジン、セレネ"),
        ("ドルフメイン　アルマとジンがサブ　耐", "耐／メイン:ドルフ"),
        ("筋\nサブ ドルフ\n頼むぞー", "筋／サブ:ジン、ドルフ"),
        ("運、いかさま使って", "運／スキル:いかさま"),
        ("運 スキル:いかさま、捨て身", "運／スキル:捨て身、いかさま"),
        ("器 スキル全部", "器／スキル:捨て身、いかさま、看破"),
        ("筋 スキルなし", "筋"),
        ("筋で\nセレネかわいい", "筋"),
        ("アルマで筋", "筋"),
        ("> 知 メイン:セレネ\n筋", "筋"),
        ("セレネかわいい", "none"),
        ("メイン:セレネ", "none"),
        ("知らんけど", "none"),
        ("セレネで知", "ambiguous"),
        ("知　セレネをメインにするな", "ambiguous"),
        ("筋 メイン:セレネ メイン:ジン", "ambiguous"),
        ("筋 メイン:ゴンザレス", "ambiguous"),
        ("筋 メイン:ジン サブ:ジン", "ambiguous"),
        ("筋 サブ:ジン、セレネ、ドルフ", "ambiguous"),
        ("筋 スキル:不屈の祈り", "ambiguous"),
        ("筋 捨て身はやめとこう", "ambiguous"),
        ("筋か器 メイン:ジン", "ambiguous"),
    ],
)
def test_a_reply_to_the_pick(monster, body, expected):
    assert reading(monster, body) == expected


@pytest.mark.parametrize(
    "body", ["④ メイン:ジン", "知 メイン:セレネ？", "筋はない メイン:ジン", "いかさまって運上がるの"]
)
def test_talk_is_never_taken_for_an_order(monster, body):
    assert reading(monster, body) in ("none", "ambiguous")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("運 スキル:捨て身、いかさま、看破", "運"),
        ("運 スキルは温存", "運／スキル:なし"),
        ("運　捨て身は使わない", "運／スキル:いかさま、看破"),
    ],
)
def test_against_a_boss_skills_are_used_unless_held_back(body, expected):
    assert reading(at_the_boss(), body) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("1", "リトライ"),
        ("逃げよう", "逃亡"),
        ("リトライ アルマが払う", "リトライ"),
        ("ドルフの正気度を使ってリトライ", "リトライ／支払い:ドルフ"),
        ("ジンで2", "逃亡／支払い:ジン"),
        ("リトライ　ジン以外で", "ambiguous"),
        ("リトライ ジン ドルフ", "ambiguous"),
        ("ジン", "none"),
    ],
)
def test_a_reply_after_a_defeat(body, expected):
    assert reading(at_the_boss().then(*bout(FAIL)), body) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("ジンが払う", "ジン"),
        ("僧侶の正気度を使おう！", "ドルフ"),
        ("2", "ジン"),
        ("ジンが払うのは反対", "ambiguous"),
    ],
)
def test_a_reply_that_names_the_payer(body, expected):
    assert reading(Play(read_scenario("castle")).battle(*bout(FAIL), enemy="鏡の影"), body) == expected


@pytest.mark.parametrize("text", ["力", "筋／メイン:誰か", "筋／スキル:不屈の祈り", "筋／サブ:アルマ", ""])
def test_an_illegal_order_is_refused(monster, text):
    with pytest.raises(UserError):
        monster.game.answer(monster.state, monster.question, text)


def in_stages():
    return Play(read_scenario("castle")).search(PASS, 8)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("2", "ジン"),
        ("僧侶で", "ドルフ"),
        ("そのまま", "アルマ"),
        ("セレネをメインに", "セレネ"),
        ("ドルフ サブ:セレネ、ジン", "ドルフ／サブ:ジン、セレネ"),
        ("ドルフ、セレネ、ジン", "ドルフ／サブ:ジン、セレネ"),
        ("メイン:ジン サブ:ジン", "ambiguous"),
        ("ジンかセレネ", "ambiguous"),
        ("ボスきた", "none"),
    ],
)
def test_a_reply_to_the_line_up(body, expected):
    assert reading(in_stages(), body) == expected


@pytest.mark.parametrize(("body", "expected"), [("知力で", "知"), ("知 メイン:セレネ", "ambiguous")])
def test_a_pick_in_stages_takes_no_other_orders(body, expected):
    assert reading(in_stages().then(("lineup", "アルマ"), ("setup_skill", "パス")), body) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("捨て身！", "捨て身"),
        ("不屈の祈りと捨て身", "不屈の祈り、捨て身"),
        ("全部", "不屈の祈り、捨て身"),
        ("捨て身使って、不屈の祈りは温存", "捨て身"),
        ("1", "パス"),
        ("温存で", "パス"),
        ("スキルは使わない", "パス"),
        ("捨て身は温存", "ambiguous"),
        ("これはまずい", "none"),
    ],
)
def test_a_reply_in_a_window(body, expected):
    play = in_stages().then(("lineup", "アルマ／サブ:ジン、ドルフ"), ("setup_skill", "パス"))
    assert reading(play.then(*bout(third=3), ("foe_main_skill", "なし")), body) == expected
