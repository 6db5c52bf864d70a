import pytest

from gm_assist.games.dungeon.rules import facts
from tests.games.dungeon.rules.script import FAIL, PASS, Play, bout, fighter, table

ALONE = [fighter("アン", 40)]
BOSS = [{"name": "門", "length": 1, "boss": "鬼"}, {"name": "塔", "length": 5}]
TRAP = table(check={"failure": {"sanity": -1}})


def drained(play, *names):
    for name in names:
        play.amend(f"{name}の正気度", "0")
    return play


def test_a_trap_is_a_new_roll_at_the_same_rate():
    play = Play(happenings=TRAP, rules={"check_rate": 65}).search(FAIL, 2, ("trap", 65))
    assert ([each.rate for each in play.asked[::2]], play.sanity) == ([65, 65], [4, 4, 4])


def test_a_trap_falls_at_random_on_those_with_some_left():
    play = drained(Play(happenings=TRAP), "アン").search(FAIL, 2, ("trap", FAIL), ("victim", (2,)))
    assert (play.asked[-1].sides, play.sanity) == (2, [0, 4, 3])


def test_no_die_is_rolled_for_a_single_victim_or_none():
    play = drained(Play(happenings=table(sanity=-4)), "アン", "カイ").search(FAIL).search(FAIL)
    assert (play.question, play.sanity, play.state.ending) == (None, [0, 0, 0], None)


@pytest.mark.parametrize(("who", "left"), [("main", [4, 3, 4]), ("all", [3, 3, 3])])
def test_a_loss_may_name_its_victims(who, left):
    assert Play(success=table(sanity=-1, who=who)).amend("編成", "ベン").search().sanity == left


@pytest.mark.parametrize(
    ("rules", "rows"),
    [({}, [9, 8, 7, 6, 6]), ({"panic_at": 2, "madness_at": 3, "frenzy_at": 4}, [9, 9, 8, 7, 6])],
)
def test_each_loss_brings_the_next_state(rules, rows):
    play = Play(party=ALONE, happenings=table(sanity=-1), rules=rules)
    for _ in rows:
        play.search(FAIL, 9)
    assert [fact.row for fact in play.all(facts.EventRolled)] == rows


@pytest.mark.parametrize(
    ("rule", "states", "row"),
    [("add", ["恐慌", "恐慌"], 8), ("add", ["恐慌", "狂気", "暴走"], 3), ("worst", ["恐慌", "狂気"], 7)],
)
def test_states_together(rule, states, row):
    play = Play(rules={"states": rule})
    for name, state in zip(("アン", "ベン", "カイ"), states, strict=False):
        play.amend(f"{name}の状態", state)
    assert play.search(PASS, 9).last(facts.EventRolled).row == row


@pytest.mark.parametrize("effects", [{"event": "good"}, {"item": "香"}, {"clear_area": True}])
def test_lifting_states_restores_no_points_and_the_next_loss_counts_them_all(effects):
    entries = {"events": [{"name": "休息", "kind": "good"}], "items": [{"name": "香", "calm": True}]}
    play = Play(party=ALONE, success=table(**effects), happenings=table(sanity=-1), **entries)
    assert (play.search(FAIL).search(PASS).conditions, play.sanity) == ([0], [3])
    assert play.search(FAIL).conditions == [2]


def test_a_gain_goes_to_whoever_has_lost_most_and_stops_at_full():
    play = Play(success=table(sanity=3)).amend("アンの正気度", "3").amend("カイの正気度", "2")
    assert (play.amend("カイの状態", "狂気").search().sanity, play.conditions) == ([3, 4, 4], [1, 0, 0])


def test_retries_cost_a_point_and_stack_on_checks_and_battles_but_not_the_table():
    play = (
        Play().battle(*bout(51), ("payer", "ベン"), *bout(61), ("payer", "カイ"), *bout(70)).search(PASS, 5)
    )
    assert [each.rate for each in play.asked if each.key in ("battle", "search")] == [50, 60, 70, 70]
    assert (play.sanity, play.conditions, play.last(facts.EventRolled).row) == ([4, 3, 3], [0, 1, 1], 4)


@pytest.mark.parametrize(("rule", "rate"), [("campaign", 65), ("area", 50)])
def test_how_long_the_retry_bonus_lasts(rule, rate):
    play = Play(areas=BOSS, rules={"retry_lasts": rule, "retry_bonus": 15})
    assert play.search(PASS, 5, *bout(51), ("defeat", "リトライ"), *bout(65)).turn().question.rate == rate


def test_the_payer_may_be_left_to_the_rules_or_the_dice():
    auto = Play(rules={"payer": "auto"}).battle(*bout(FAIL), *bout(FAIL))
    random = Play(rules={"payer": "random"}).battle(*bout(FAIL), ("victim", (3,)))
    assert (auto.sanity, random.sanity) == ([3, 3, 4], [4, 4, 3])


def test_fleeing_a_boss_costs_a_point_and_it_waits_next_turn():
    play = Play(areas=BOSS).search(PASS, 5, *bout(51), ("defeat", "逃亡／支払い:カイ"))
    state = play.state
    assert (play.sanity, state.turn, state.area, state.progress, state.retries) == ([4, 4, 3], 2, 0, 1, 0)
    assert play.search(FAIL).question.key == "pick"


def test_only_a_boss_can_be_fled_and_nothing_gives_up():
    labels = [option.label for option in Play().battle(*bout(51)).menu.options]
    assert labels == ["アン", "ベン", "カイ"]


def test_the_last_point_may_be_spent_and_the_next_defeat_ends_the_game():
    play = Play(party=ALONE, rules={"sanity": 1}).battle(*bout(FAIL))
    assert (play.sanity, play.state.ending) == ([0], None)
    assert (play.then(*bout(FAIL)).state.ending, play.question) == ("defeated", None)


@pytest.mark.parametrize(("rule", "ending"), [("party", None), ("anyone", "defeated")])
def test_whose_sanity_must_be_gone(rule, ending):
    assert drained(Play(rules={"sanity_gone": rule}), "ベン").battle(*bout(FAIL)).state.ending == ending


def test_a_fatal_battle_stops_the_rest_of_the_turn():
    play = drained(Play(party=ALONE, success=table(battle="鬼", item="鍵"), items=[{"name": "鍵"}]), "アン")
    play.search(PASS, 5, *bout(FAIL))
    assert (play.state.items, play.state.turn, play.facts[-1]) == ([], 1, facts.Ended("defeated", 1))


def test_a_death_trap_is_retried_in_the_same_turn():
    play = Play(happenings=table(death_trap=True))
    play.search(FAIL, 0, ("death_trap", 51), ("payer", "アン"), ("death_trap", 60))
    assert (play.question, play.sanity, play.state.turn) == (None, [3, 4, 4], 2)


@pytest.mark.parametrize(("ruling", "ending"), [("ゲームオーバー", "defeated"), ("生き延びる", None)])
def test_a_death_trap_with_no_sanity_left_goes_to_the_gm(ruling, ending):
    play = drained(Play(party=ALONE, happenings=table(death_trap=True)), "アン").search(
        FAIL, 0, ("death_trap", FAIL)
    )
    assert play.menu.suggestion == "ゲームオーバー"
    assert play.then(("doom", ruling)).state.ending == ending
