import pytest
from pydantic import TypeAdapter

from gm_assist.games.dungeon.rules import facts
from gm_assist.games.dungeon.typed import spell_sides
from gm_assist.messages import UserError
from gm_assist.scenarios import build_game, read_scenario
from gm_assist.thread.post import Post
from tests.games.dungeon.rules.script import FAIL, PASS, WORDS, Play, bout

EVEN = "40 40 40 40 40 40"


@pytest.fixture
def play():
    return Play(game=build_game(read_scenario("free"), "free"))


def test_it_waits_for_the_gm_and_posts_nothing_of_its_own(play):
    assert play.game.is_idle(play.state) and not play.game.outcome(play.state)
    assert play.game.introduce(WORDS) == play.game.sheet(play.state, WORDS) == []
    with pytest.raises(UserError):
        play.turn()


@pytest.mark.parametrize(
    ("turn", "limit", "line"),
    [
        ("３", "なし", "第3ターン"),
        ("20", "20", "第20ターン（全20ターン）"),
        ("21", "20", "第21ターン（制限の20ターンを超過）"),
        ("0", "20", "制限は20ターン"),
    ],
)
def test_the_turn_counter(play, turn, limit, line):
    state = play.amend("ターン", turn).amend("制限ターン", limit).state
    assert (play.game.sheet(state, WORDS), play.game.turn(state)) == ([line], int(turn))
    adapter = TypeAdapter(play.game.state_type)
    assert not play.game.outcome(state) and adapter.validate_json(adapter.dump_json(state)) == state


def test_the_gm_ends_the_game(play):
    assert play.game.outcome(play.amend("結末", "クリア").state) == "cleared"


@pytest.mark.parametrize(
    ("name", "value"), [("ターン", "-1"), ("ターン", "三"), ("好感度", "1"), ("結末", "?")]
)
def test_a_bad_override_changes_nothing(play, name, value):
    with pytest.raises(UserError):
        play.amend(name, value)
    assert play.state == play.game.start()


@pytest.mark.parametrize(("total", "won"), [(PASS, True), (FAIL, False)])
def test_a_battle_between_typed_stats(play, total, won):
    play.battle(enemy="山賊の頭", detail=spell_sides("53 43 48 10 10 10", "20 55 48 10 10 10"))
    assert play.game.prompt(play.state, play.question, WORDS) == [
        "敵　　筋20 耐55 器48 知10 運10 魅/恐10",
        "味方　筋53 耐43 器48 知10 運10 魅/恐10",
    ]
    assert play.game.read(play.state, play.question, Post(9, "", None, None, "", "筋力で！")).value == "筋"
    assert play.then(("pick", "筋")).menu.suggestion == "耐"
    play.then(*bout(total)[1:])
    assert (play.last(facts.Fought), play.question) == (("山賊の頭", 71, total, won), None)
    assert play.state == play.game.start()


@pytest.mark.parametrize(
    "typed",
    [
        "1 2 3 4 5 6",
        "１，２，３，４，５，６",
        "1/2/3/4/5/6",
        "勇者 1-2-3-4-5-6",
        "筋1 耐2 器3 知4 運5 魅/恐6",
        "【筋】1【耐】2【器】3【知】4【運】5【魅／恐】6",
        "魅力:6 幸運:5 知力:4 器用:3 耐久:2 筋力:1",
    ],
)
def test_stats_as_a_gm_types_them(typed):
    assert spell_sides(EVEN, typed) == "味方:40,40,40,40,40,40/敵:1,2,3,4,5,6"


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "1 2 3",
        "1 2 3 4 5 6 7",
        "1 2 3 4 5 -6",
        "1.5 2 3 4 5",
        "12345 2 3 4 5 6",
        "筋1 筋2 器3 知4 運5 魅6",
    ],
)
def test_unclear_stats_are_refused(typed):
    with pytest.raises(UserError):
        spell_sides(typed, EVEN)


@pytest.mark.parametrize(
    ("enemy", "detail"), [("鬼", ""), ("鬼", "敵:1,2,3,4,5,6"), ("", spell_sides(EVEN, EVEN))]
)
def test_a_battle_needs_a_name_and_both_sides(play, enemy, detail):
    with pytest.raises(UserError):
        play.battle(enemy=enemy, detail=detail)


def test_a_dungeon_fights_a_typed_enemy_with_its_own_party():
    play = Play().battle(*bout(PASS), enemy="影", detail=spell_sides(None, "39 41 40 0 0 0"))
    assert (play.last(facts.Fought), play.state) == (("影", 50, PASS, True), play.game.start())
