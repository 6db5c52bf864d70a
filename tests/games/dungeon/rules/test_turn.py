import pytest

from gm_assist.games.dungeon.rules import facts
from gm_assist.messages import UserError
from gm_assist.scenarios import read_scenario
from tests.games.dungeon.rules.script import FAIL, PASS, WORDS, Play, bout, fighter, table

NUMBERED = [{"roll": roll, "progress": roll} for roll in range(10)]
LONG = [{"name": "門", "length": 100}]
GUARDED = [
    {"name": "門", "length": 1, "boss": "鬼", "cleared": {"next_roll": 2}},
    {"name": "塔", "length": 5},
]
NO_CRITICALS = {"check_critical": {"text": "！"}, "check_fumble": {"text": "…"}}


@pytest.mark.parametrize(
    ("rate", "total", "passed"),
    [(50, 50, True), (50, 51, False), (0, 1, True), (0, 2, False), (100, 99, True), (100, 100, False)],
)
def test_a_check_passes_at_or_under_its_rate_and_picks_the_table(rate, total, passed):
    play = Play(rules={"check_rate": rate}, criticals=NO_CRITICALS).search(total)
    assert (play.asked[0].rate, play.last(facts.EventRolled).success) == (rate, passed)
    assert (play.question, play.state.progress, play.state.turn) == (None, int(passed), 2)


@pytest.mark.parametrize(("rate", "progress"), [(0, 0), (100, 1)])
def test_a_sure_check_may_go_unrolled(rate, progress):
    play = Play(rules={"check_rate": rate, "roll_sure_checks": False}).turn()
    assert "第1ターン" in "".join(play.game.prompt(play.state, play.question, WORDS))
    assert play.then(("event", 3)).state.progress == progress


def test_the_rate_adds_skills_once_each_with_the_area_and_modifiers():
    play = Play(
        party=[fighter("アン", skills=["勘"]), fighter("ベン", skills=["勘"])],
        skills=[{"name": "勘", "timing": "search", "rate": 15}],
        areas=[{"name": "門", "length": 9, "check_bonus": -5}],
    )
    play.amend("次の判定", "3").amend("判定:雨", "-20").search().turn()
    assert (play.asked[0].rate, play.question.rate) == (43, 40)
    assert play.amend("判定：雨", "0").question.rate == 60


@pytest.mark.parametrize(("total", "change"), [(1, 2), (100, -3)])
def test_criticals_and_fumbles_take_the_scenarios_effects(total, change):
    play = Play(criticals={"check_critical": {"next_roll": 2}, "check_fumble": {"next_roll": -3}}).search(
        total
    )
    assert (play.question, play.state.next_roll) == (None, change)


@pytest.mark.parametrize(("total", "key", "change"), [(1, "critical", 10), (100, "fumble", -10)])
def test_without_effects_the_gm_decides_after_the_table_is_rolled(total, key, change):
    play = Play().search(total)
    assert play.then((key, play.menu.suggestion)).state.next_check == change
    assert play.search(total, 5, (key, "靴ひもが切れた")).last(facts.Met).name == "靴ひもが切れた"


@pytest.mark.parametrize(
    ("overflow", "modifier", "roll", "row"),
    [("clamp", -1, 5, 4), ("clamp", -3, 1, 0), ("clamp", 2, 9, 9), ("wrap", -3, 1, 8), ("wrap", 2, 9, 1)],
)
def test_event_modifiers(overflow, modifier, roll, row):
    play = Play(success=NUMBERED, areas=LONG, rules={"event_overflow": overflow})
    assert play.amend("イベント表:霧", str(modifier)).search(PASS, roll).state.progress == row


def test_a_curse_lasts_for_one_roll_on_either_table():
    play = Play(success=table(next_roll=-1)).search(PASS, 5).search(FAIL, 5).search(FAIL, 5)
    assert [fact.row for fact in play.all(facts.EventRolled)] == [5, 4, 5]


def test_the_gm_can_force_the_next_row_without_changing_the_question():
    play = Play(success=NUMBERED, areas=LONG).turn()
    before = play.question
    assert play.amend("次のイベント", "７").question == before
    play.then(("search", PASS), ("event", 2)).search(PASS, 2)
    assert play.state.progress == 7 + 2


@pytest.mark.parametrize(("rule", "progress"), [("lost", 0), ("carried", 3)])
def test_excess_progress(rule, progress):
    state = Play(success=table(progress=8), rules={"excess_progress": rule}).search().state
    assert (state.area, state.progress) == (1, progress)


def test_progress_never_falls_below_nothing():
    assert Play(success=table(progress=-2)).search().state.progress == 0


def test_area_cleared_still_meets_the_boss_and_then_the_fixed_event():
    play = Play(success=table(clear_area=True), areas=[GUARDED[0] | {"length": 9}, GUARDED[1]]).search()
    assert (play.question.key, play.state.area, play.state.turn) == ("pick", 0, 1)
    state = play.then(*bout(50)).state
    assert (state.area, state.next_roll, state.turn) == (1, 2, 2)


def test_the_fixed_event_may_take_the_next_turn():
    play = Play(areas=GUARDED, rules={"fixed_event": "next_turn"}).search()
    assert (play.question, play.state.area) == (None, 0)
    assert (play.turn(*bout(50)).state.area, play.state.turn) == (1, 3)


def test_turn_20_is_played_in_full_with_its_retries():
    play = Play(areas=GUARDED[:1]).amend("ターン", "20")
    play.search(PASS, 5, *bout(51), ("defeat", "リトライ"), *bout(60))
    assert (play.game.outcome(play.state), play.state.turn) == ("cleared", 20)


def test_time_runs_out_when_turn_20_ends():
    play = Play().amend("ターン", "19").search()
    assert play.state.ending is None
    assert (play.search().state.ending, play.game.outcome(play.state)) == ("out_of_time", "game_over")


GIFTS = [{"name": "鍵", "next_check": 5}, {"name": "鏡"}, {"name": "剣", "areas": ["塔"]}]


def test_any_item_is_picked_written_or_put_to_a_vote():
    play = Play(success=table(item="any"), items=GIFTS).search()
    assert [option.label for option in play.menu.options] == ["鍵", "鏡", "安価で決める"]
    play.then(("any_item", "古い手紙")).search()
    play.then(("any_item", "安価で決める"), ("vote", "鍵"))
    assert (play.state.items, play.state.next_check) == (["古い手紙", "鍵"], 5)


def test_a_list_of_one_or_none_asks_nothing():
    play = Play(success=table(item="any"), items=GIFTS[:1]).search().search()
    assert (play.question, play.state.items, play.last(facts.NothingCame).kind) == (None, ["鍵"], "item")


def test_a_monster_cannot_be_made_up():
    areas = [{"name": "門", "length": 5, "monsters": ["鬼", "蛇"]}]
    play = Play(success=table(battle="any"), areas=areas, enemies=[fighter("鬼"), fighter("蛇")]).search()
    with pytest.raises(UserError):
        play.then(("any_battle", "竜"))


def test_the_suggestion_is_someone_not_yet_met():
    play = Play(success=table(npc="any"), npcs=[{"name": name} for name in "甲乙丙"])
    for _ in range(3):
        play.search().then(("any_npc", play.menu.suggestion))
    assert sorted(fact.name for fact in play.all(facts.Met)) == sorted("甲乙丙")


def test_a_reserve_joins_once_and_fills_the_line_up():
    party = [fighter("アン"), fighter("ベン", reserve=True, sanity=1)]
    play = Play(party=party, success=table(join="ベン")).search().search()
    assert (play.state.lineup, play.sanity) == (("アン", "ベン"), [4, 1])


@pytest.mark.parametrize(
    ("total", "row", "progress", "next_roll", "asks"),
    [
        (PASS, 0, 1, 0, "any_bad"),
        (PASS, 1, 1, 0, "trap"),
        (PASS, 2, 1, -1, None),
        (PASS, 3, 1, 0, None),
        (PASS, 4, 2, 0, None),
        (PASS, 5, 2, 0, "any_npc"),
        (PASS, 6, 3, 0, None),
        (PASS, 7, 3, 0, "any_npc"),
        (PASS, 8, 7, 0, "lineup"),
        (PASS, 9, 7, 0, "any_good"),
        (FAIL, 0, 0, 0, "death_trap"),
        (FAIL, 1, 0, 0, "any_battle"),
        (FAIL, 2, 0, 0, "trap"),
        (FAIL, 3, 0, 0, "trap"),
        (FAIL, 4, 0, -1, None),
        (FAIL, 5, 0, -1, None),
        (FAIL, 6, 0, 1, None),
        (FAIL, 7, 0, 0, "any_npc"),
        (FAIL, 8, 0, 0, "chance"),
        (FAIL, 9, 0, 0, "any_item"),
    ],
)
def test_the_castles_keep_has_the_rulebooks_rows(total, row, progress, next_roll, asks):
    play = Play(read_scenario("castle")).amend("エリア", "城中枢").search(total, row)
    assert (play.state.progress, play.state.next_roll) == (progress, next_roll)
    assert (play.question and play.question.key) == asks


@pytest.mark.parametrize(("total", "progress"), [(PASS, 2), (FAIL, 0)])
def test_the_secret_door(total, progress):
    play = Play(read_scenario("castle")).amend("エリア", "城中枢").search(FAIL, 8, ("chance", total))
    assert play.state.progress == progress
