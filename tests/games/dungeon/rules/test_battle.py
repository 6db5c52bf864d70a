from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gm_assist.games.dungeon.rules import facts
from gm_assist.games.dungeon.rules.names import STATS
from gm_assist.games.dungeon.rules.odds import odds
from gm_assist.games.dungeon.rules.rating import Matchup
from tests.games.dungeon.rules.script import FAIL, PASS, Play, bout, fighter

BOSS = [{"name": "門", "length": 1, "boss": "鬼"}, {"name": "塔", "length": 5}]


def duel(ours=(), theirs=(), ogre=40, **changes):
    """One against one, each with the skills given."""
    skills = [{"name": f"技{n}", **skill} for n, skill in enumerate((*ours, *theirs))]
    names = [skill["name"] for skill in skills]
    enemy = fighter("鬼", skills=names[len(ours) :]) | {
        "stats": ogre if isinstance(ogre, list) else [ogre] * 6
    }
    return Play(
        party=[fighter("アン", 40, skills=names[: len(ours)])], enemies=[enemy], skills=skills, **changes
    )


def rate(play):
    return play.last(facts.Compared).assessment.rate


@pytest.mark.parametrize(
    ("leads", "base"),
    [
        ((-1, -1, -1), 0),
        ((0, -1, -1), 20),
        ((1, -1, -1), 30),
        ((0, 0, -1), 40),
        ((0, 0, 0), 50),
        ((1, 0, -1), 50),
        ((1, 0, 0), 60),
        ((1, 1, -1), 70),
        ((1, 1, 0), 80),
        ((1, 1, 1), 100),
    ],
)
def test_all_ten_outcomes(leads, base):
    play = duel(ogre=[40 - 3 * lead for lead in leads] + [0, 99, 0]).battle(*bout())
    assessment = play.all(facts.Compared)[0].assessment
    assert [part.amount for part in assessment.parts] == [base, 3 * sum(leads)]
    assert assessment.rate == max(0, min(100, base + 3 * sum(leads)))


def test_a_sure_battle_is_not_rolled():
    assert duel(ogre=1).battle(*bout()).last(facts.Fought) == ("鬼", 100, None, True)
    assert duel(ogre=99).battle(*bout()).last(facts.Fought) == ("鬼", 0, None, False)


@pytest.mark.parametrize(("ogre", "modifier", "expected"), [(41, 20, 17), (39, -20, 83)])
def test_modifiers_apply_to_0_and_100_and_the_clamp_comes_last(ogre, modifier, expected):
    assert duel(ogre=ogre).amend("戦闘:地形", str(modifier)).battle(*bout()).question.rate == expected


@pytest.mark.parametrize(("total", "won"), [(50, True), (51, False)])
def test_an_equal_roll_wins(total, won):
    assert duel().battle(*bout(total)).last(facts.Fought).won is won


@pytest.mark.parametrize(("total", "change"), [(1, 1), (100, -2)])
def test_a_battles_criticals(total, change):
    play = duel(criticals={"battle_critical": {"next_roll": 1}, "battle_fumble": {"next_roll": -2}})
    assert play.battle(*bout(total)).state.next_roll == change


@pytest.mark.parametrize(
    ("rules", "strength"),
    [({}, 41), ({"rounding": "down"}, 40), ({"weapons": "all"}, 44), ({"weapons": "none"}, 31)],
)
def test_strength_is_the_main_and_half_the_subs(rules, strength):
    def armed(name, each, bonus):
        return fighter(name, each, weapon={"bonus": [bonus, 0, 0, 0, 0, 0]})

    party = [armed("アン", 20, 10), armed("ベン", 11, 6), fighter("カイ", 10), fighter("ダン", 99)]
    enemies = [armed("鬼", 20, 10) | {"subs": ["赤", "青"]}, armed("赤", 11, 6), fighter("青", 10)]
    matchup = Play(party=party, enemies=enemies, rules=rules).battle().question.about.matchup
    assert matchup.party[0] == matchup.foe[0] == strength


def test_the_line_up_stands_until_another_is_named():
    party = [fighter("アン"), fighter("ベン"), fighter("カイ"), fighter("ダン", 60)]
    play = Play(party=party).battle(*bout(stat="筋／メイン:ダン")).battle()
    assert (play.state.lineup, play.question.about.matchup.party) == (("ダン", "アン", "ベン"), (80,) * 6)


def test_the_third_stat_is_one_of_the_other_four_at_its_announced_rate():
    play = duel(ogre=[41, 40, 42, 40, 43, 39]).battle(*bout(stat="耐", answer="知", third=2))
    _, decision, lookup = play.asked
    assert (decision.options, lookup.rates) == ((0, 2, 3, 4, 5), (39, 38, 37, 61))
    assert (play.question.rate, play.question.about.stats) == (37, (1, 3, 4))


def test_frenzy_adds_ten_once_after_everything_else():
    play = duel([{"floor": 30}], ogre=99).amend("アンの状態", "暴走")
    assert play.battle(*bout()).question.rate == 40


@pytest.mark.parametrize(
    ("skill", "ours", "theirs"),
    [
        ({"boost": 5, "stat": "筋"}, 65, 35),
        ({"weaken": 5, "stat": "筋"}, 65, 35),
        ({"boost": 5, "stat": "運"}, 50, 50),
        ({"boost": -1, "timing": "setup"}, 0, 100),
        ({"rate": 15}, 65, 35),
        ({"rate": 15, "stat": "運"}, 50, 50),
        ({"rate": 15, "when": "boss"}, 50, 50),
        ({"rate": 15, "when": "shaken"}, 50, 50),
        ({"rate": 15, "when": "behind", "timing": "cleanup"}, 50, 50),
        ({"floor": 70}, 70, 30),
        ({"floor": 30}, 50, 50),
    ],
)
def test_a_skill_works_alike_for_either_side(skill, ours, theirs):
    assert (rate(duel([skill]).battle(*bout())), rate(duel([], [skill]).battle(*bout()))) == (ours, theirs)


def test_conditions_that_hold():
    skills = [{"rate": 1, "when": "boss"}, {"rate": 2, "when": "shaken"}, {"rate": 4, "when": "leading"}]
    assert rate(duel(skills, areas=BOSS).amend("アンの状態", "恐慌").search(PASS, 5, *bout())) == 57


@pytest.mark.parametrize(("lineup", "expected"), [("アン", 53), ("ベン、アン", 52), ("ベン、カイ、ダン", 50)])
def test_a_skill_needs_its_owner_in_the_line_up(lineup, expected):
    party = [fighter("アン", skills=["号令", "援護"]), fighter("ベン"), fighter("カイ"), fighter("ダン")]
    skills = [{"name": "号令", "rate": 1, "when": "leading"}, {"name": "援護", "rate": 2}]
    assert rate(Play(party=party, skills=skills).amend("編成", lineup).battle(*bout())) == expected


def test_windows_come_in_order_with_the_gms_side_first():
    windows = [{"timing": timing, "rate": 1} for timing in ("cleanup", "main", "setup")]
    moves = duel(windows, windows).battle(*bout()).last(facts.SkillsUsed).moves
    assert [move.name for move in moves] == ["技5", "技2", "技4", "技1", "技3", "技0"]


def test_the_party_answers_what_the_gms_side_has_done():
    comeback = {"timing": "cleanup", "when": "behind", "rate": 20}
    assert rate(duel([comeback], [{"timing": "cleanup", "rate": 5}]).battle(*bout())) == 65
    assert rate(duel([{"floor": 70}], [{"floor": 70}]).battle(*bout())) == 70


@pytest.mark.parametrize(("orders", "expected", "again"), [("技0", 40, "pick"), ("なし", 50, "foe_skills")])
def test_the_gm_orders_limited_skills_and_spent_ones_stay_spent(orders, expected, again):
    play = duel([], [{"rate": 10, "uses": 1}]).battle(("foe_skills", orders), *bout(FAIL))
    assert (rate(play), play.question.key) == (expected, again)


def test_a_new_monster_has_its_skills_afresh():
    play = duel([], [{"rate": 10, "uses": 1}]).battle(("foe_skills", "技0"), *bout(PASS))
    assert play.battle().question.key == "foe_skills"


@pytest.mark.parametrize(
    ("rule", "order", "boss", "used"),
    [
        ("danger", "筋", False, False),
        ("danger", "筋", True, True),
        ("danger", "筋／スキル:技0", False, True),
        ("danger", "筋／スキル:なし", True, False),
        ("always", "筋", False, True),
        ("never", "筋", True, False),
    ],
)
def test_when_a_limited_skill_is_used(rule, order, boss, used):
    play = duel([{"rate": 10, "uses": 1}], areas=BOSS, rules={"auto_skills": rule})
    (play.search() if boss else play.battle()).then(*bout(PASS, order))
    assert (rate(play), play.state.spent) == ((60, {"技0": 1}) if used else (50, {}))


def test_a_rematch_and_a_last_stand_are_dangers_too():
    skill = [{"rate": 5, "uses": 1}]
    rematches = duel(skill).battle(*bout(FAIL), *bout(FAIL), *bout(PASS))
    assert [fact.rate for fact in rematches.all(facts.Fought)] == [50, 65, 70]
    assert rate(duel(skill).amend("アンの正気度", "0").amend("アンの状態", "正常").battle(*bout())) == 55


@pytest.mark.parametrize(
    "skill", [{"floor": 30}, {"reroll": True}, {"rate": 9, "timing": "cleanup"}, {"force": "筋"}]
)
def test_a_skill_that_cannot_help_is_not_spent(skill):
    play = duel([skill | {"uses": 1}], ogre=1).battle(*bout(stat="筋／スキル:技0"))
    assert (play.question, play.state.spent) == (None, {})


@pytest.mark.parametrize(("rule", "spent"), [("never", {"技0": 1}), ("area", {})])
def test_uses_may_come_back(rule, spent):
    play = duel([{"rate": 10, "uses": 1}], areas=BOSS, rules={"skills_return": rule})
    assert play.search(PASS, 5, *bout(PASS)).state.spent == spent


def test_each_side_rerolls_a_loss_once():
    play = duel([{"reroll": True}], [{"reroll": True}]).battle()
    assert play.question.about.odds.chances[0] == 50
    play.then(*bout(100), ("battle", PASS), ("battle", FAIL))
    assert (play.last(facts.Fought).total, play.all(facts.Extreme)) == (FAIL, [])
    assert duel([{"reroll": True}]).battle().question.about.odds.chances[0] == 75


def test_a_forced_stat_is_not_rolled_for():
    play = duel([], [{"force": "運"}], ogre=[40, 40, 40, 40, 50, 40]).battle(("pick", "筋"), ("answer", "耐"))
    assert (play.question.key, play.question.rate) == ("battle", 30)


def test_a_skill_of_text_is_ruled_on_before_the_dice():
    play = duel([{"text": "説得する"}]).battle(("pick", "筋"), ("ruling", "＋２５"), ("answer", "耐"))
    assert play.question.rates == (75,) * 4


def test_a_modifier_for_the_next_battle_is_used_up():
    play = duel().amend("次の戦闘の勝率", "-20").battle(*bout(FAIL), *bout(PASS))
    assert [fact.rate for fact in play.all(facts.Fought)] == [30, 60]


@pytest.mark.parametrize("answered", range(4))
def test_an_override_counts_at_any_question_of_a_battle(answered):
    answers = bout(FAIL, "筋／スキル:技0")
    play = duel([{"rate": 10, "uses": 1}]).battle(*answers[:answered])
    play.amend("アンの能力", "45/40/40/40/40/40").then(*answers[answered:])
    assert (play.last(facts.Fought).rate, play.state.spent) == (75, {"技0": 1})


SIX_STATS = st.tuples(*[st.integers(30, 45)] * 6)


@settings(max_examples=40)
@given(SIX_STATS, SIX_STATS)
def test_pick_odds_agree_with_brute_force(party, foe):
    table = {"LLL": 0, "DLL": 20, "LLW": 30, "DDL": 40, "DDW": 60, "LWW": 70, "DWW": 80, "WWW": 100}

    def winning_totals(stats):
        leads = [party[stat] - foe[stat] for stat in stats]
        outcome = "".join(sorted("W" if lead > 0 else "L" if lead < 0 else "D" for lead in leads))
        return sum(total <= table.get(outcome, 50) + sum(leads) for total in range(1, 101))

    def chance(a, b):
        return Fraction(sum(winning_totals((a, b, c)) for c in range(6) if c not in (a, b)), 4)

    assert odds(Matchup(party, foe)).chances == tuple(
        min(chance(a, b) for b in range(6) if b != a) for a in range(6)
    )


def test_pick_odds_agree_with_the_battles_themselves_when_skills_are_in_play():
    def start():
        ours = [{"boost": 9, "stat": "運"}, {"floor": 25}]
        theirs = [{"force": "知"}, {"timing": "cleanup", "when": "behind", "rate": 10}]
        return duel(ours, theirs, ogre=[35, 44, 38, 52, 45, 40]).battle()

    def chance(pick, answer):
        play = start().then(("pick", pick), ("answer", answer))
        return sum(play.question.rates) / 4 if play.question and play.question.key == "third" else rate(play)

    played = [min(chance(pick, answer) for answer in STATS if answer != pick) for pick in STATS]
    assert list(start().question.about.odds.chances) == played
