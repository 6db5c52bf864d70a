"""Battles in stages. The numbered comments follow the rulebook's 戦闘の手順."""

from fractions import Fraction
from functools import cache
from itertools import combinations
from random import Random

import pytest

from gm_assist.games.dungeon.players import player
from gm_assist.games.dungeon.rules import facts
from gm_assist.games.dungeon.rules.names import STATS
from gm_assist.rules.engine import Choose, Decide
from tests.games.dungeon.rules.script import FAIL, PASS, WORDS, Play, bout, fighter

ALWAYS = {"stages": "always"}
BOSS = [{"name": "門", "length": 1, "boss": "鬼"}, {"name": "塔", "length": 5}]


def duel(ours=(), theirs=(), ogre=(40,) * 6, rules=ALWAYS, **changes):
    """One against one. Each skill has one use, and is 技0, 技1… for the party, or 敵技0… for the ogre."""
    own = [{"name": f"技{n}", "uses": 1, **skill} for n, skill in enumerate(ours)]
    foe = [{"name": f"敵技{n}", "uses": 1, **skill} for n, skill in enumerate(theirs)]
    return Play(
        party=[fighter("アン", 40, skills=[skill["name"] for skill in own])],
        enemies=[{"name": "鬼", "stats": list(ogre), "skills": [skill["name"] for skill in foe]}],
        skills=own + foe,
        rules=rules,
        **changes,
    )


def shown(play):
    return "\n".join(play.game.prompt(play.state, play.question, WORDS))


def asks(play, kind, key):
    return type(play.question) is kind and play.question.key == key


def test_one_battle_line_by_line():
    skills = [
        {"name": "構え", "timing": "setup", "stat": "筋", "boost": 6},
        {"name": "看破", "timing": "main", "stat": "耐", "weaken": 9},
        {"name": "底力", "timing": "cleanup", "rate": 10},
        {"name": "咆哮", "timing": "setup", "weaken": 2},
        {"name": "毒霧", "timing": "main", "stat": "知", "boost": 7},
        {"name": "執念", "timing": "cleanup", "rate": 15},
    ]
    sword = {"name": "剣", "bonus": [5, 0, 0, 0, 0, 0]}
    play = Play(
        party=[
            fighter("アン", 20, skills=["構え"]),
            fighter("ベン", 20, skills=["看破"]),
            fighter("カイ", 10),
            fighter("ダン", 30, skills=["底力"], weapon=sword),
        ],
        enemies=[{"name": "鬼", "stats": [50, 55, 50, 45, 50, 50], "skills": ["咆哮", "毒霧", "執念"]}],
        skills=[skill | {"uses": 1} for skill in skills],
        rules=ALWAYS,
    ).battle()

    # Set-up 1: with both sides' stats in view, the main and the subs are chosen.
    assert asks(play, Choose, "lineup") and "筋50 耐55" in shown(play) and "筋35 耐35" in shown(play)
    play.then(("lineup", "ダン"))
    assert play.last(facts.LinedUp) == (("ダン", "アン", "ベン"), (55, 50, 50, 50, 50, 50))
    # Set-up 2: skills, the GM's side first. The players see what it did.
    assert asks(play, Decide, "foe_setup_skill")
    assert asks(play.then(("foe_setup_skill", "咆哮")), Choose, "setup_skill") and "筋53 耐48" in shown(play)
    # Main 1 and 2: the players pick a stat, and then the GM another.
    assert asks(play.then(("setup_skill", "構え")), Choose, "pick") and "筋59 耐48" in shown(play)
    assert asks(play.then(("pick", "筋")), Decide, "answer")
    assert [option.label for option in play.menu.options] == list(STATS[1:])
    # Main 3: a die picks one of the other four.
    assert play.then(("answer", "耐")).question.rows == 4 and not play.question.rates
    # Main 4: the three are compared, with the weapon.
    assert play.then(("third", 1)).last(facts.Weighed).assessment[:3] == (
        (0, 1, 3),
        (59, 48, 48),
        (50, 55, 45),
    )
    # Main 5: skills, the GM's side first.
    assert asks(play, Decide, "foe_main_skill")
    assert asks(play.then(("foe_main_skill", "毒霧")), Choose, "main_skill") and "勝率28％" in shown(play)
    assert play.then(("main_skill", "看破")).last(facts.Weighed).assessment.foe == (50, 46, 52)
    # Clean-up 1: skills, the GM's side first.
    assert asks(play, Decide, "foe_cleanup_skill")
    assert asks(play.then(("foe_cleanup_skill", "執念")), Choose, "cleanup_skill") and "勝率62％" in shown(
        play
    )
    # Clean-up 2 and 3: two wins and a loss are 70, the lead is 7, and the skills come to -5. Then the roll.
    assert play.then(("cleanup_skill", "底力")).question.rate == 72
    assert play.then(("battle", 72)).last(facts.Fought) == ("鬼", 72, 72, True)
    assert play.state.spent == {"構え": 1, "看破": 1, "底力": 1}


@pytest.mark.parametrize(("order", "rate", "spent"), [("技0", 57, {"技0": 1}), ("パス", 27, {})])
def test_a_clean_up_skill_turns_a_battle_that_is_seen_to_go_badly(order, rate, spent):
    play = duel([{"timing": "cleanup", "rate": 30}], ogre=(35, 44, 44, 30, 30, 30)).battle(*bout())
    assert play.question.key == "cleanup_skill" and "このままなら勝率27％" in shown(play)
    play.then(("cleanup_skill", order), ("battle", 50))
    assert (play.last(facts.Fought), play.state.spent) == (("鬼", rate, 50, order == "技0"), spent)


@pytest.mark.parametrize(
    ("skill", "ogre"),
    [
        ({"stat": "運", "boost": 9}, 40),  # not compared
        ({"timing": "cleanup", "floor": 30}, 40),  # the rate is above it
        ({"timing": "cleanup", "rate": 9}, 10),  # already won
        ({"timing": "cleanup", "when": "behind", "rate": 9}, 40),
        ({"force": "筋"}, 40),  # already picked
    ],
)
def test_a_window_in_which_nothing_could_matter_is_skipped(skill, ogre):
    play = duel([skill], ogre=(ogre,) * 6).battle(*bout(PASS if ogre == 40 else None))
    assert (play.question, play.last(facts.Fought).won, play.state.spent) == (None, True, {})


def test_without_skills_one_reply_still_settles_the_third_stat_and_the_roll():
    assert duel().battle(("pick", "筋"), ("answer", "耐")).question.rates == (50,) * 4


@pytest.mark.parametrize(
    ("rule", "pace", "revision", "staged"),
    [
        ("never", None, 2, [False, False]),
        ("bosses", None, 2, [False, True]),
        ("always", None, 2, [True, True]),
        ("never", "classic", 2, [True, True]),
        ("always", "classic", 1, [False, False]),
    ],
)
def test_which_battles_are_in_stages(rule, pace, revision, staged):
    def fresh():
        skill, play = {"timing": "setup", "boost": 5}, {"pace": pace} if pace else {}
        return duel([skill], rules={"stages": rule}, areas=BOSS, play=play, revision=revision)

    assert [each.question.key == "setup_skill" for each in (fresh().battle(), fresh().search())] == staged


def test_a_skill_taken_away_in_its_window_closes_the_window():
    play = duel([{"timing": "cleanup", "rate": 30}]).battle(*bout()).amend("技0の残り回数", "0")
    assert (play.question.key, play.question.rate) == ("battle", 50)


def test_a_skill_spent_in_a_defeat_is_gone_in_the_rematch():
    play = duel([{"timing": "cleanup", "rate": 30}]).battle(
        *bout(), ("cleanup_skill", "技0"), ("battle", FAIL)
    )
    assert play.then(*bout()).question.rate == 60


@pytest.mark.parametrize(
    ("ogre", "boss", "used"), [(39, False, ()), (41, False, ("技0",)), (39, True, ("技0",))]
)
def test_careful_players_keep_a_skill_for_when_it_is_needed(ogre, boss, used):
    play = duel([{"timing": "cleanup", "rate": 30}], ogre=(39, 41, ogre, 40, 40, 40), areas=BOSS)
    (play.search() if boss else play.battle()).then(*bout())
    assert player(play.game.scenario, "careful")(play.state, play.question, Random(0)) == used


def any_skill(random):
    timing, stat = random.choice(["setup", "main", "cleanup"]), random.choice(STATS)
    effects = {
        "setup": [{"boost": 4}, {"weaken": 9, "stat": stat}, {"rate": 10}],
        "main": [{"boost": 12, "stat": stat}, {"weaken": 3}, {"force": stat}],
        "cleanup": [{"rate": 15}, {"rate": 35, "when": "behind"}, {"floor": 40}, {"reroll": True}],
    }
    return {"timing": timing, **random.choice(effects[timing])}


@pytest.mark.parametrize("seed", range(6))
def test_the_odds_agree_with_playing_out_every_line(seed):
    random = Random(seed)
    ours, theirs = ([any_skill(random) for _ in range(2)] for _ in range(2))
    game = duel(ours, theirs, ogre=[random.randint(34, 46) for _ in STATS]).game

    @cache
    def chance(*line):
        """By the battle itself: each side's best answer, and the mean over the dice."""
        play = Play(game=game).battle(*line)
        if fought := play.all(facts.Fought):
            return Fraction(100 * fought[0].won)
        question = play.question

        def after(answer):
            return chance(*line, (question.key, answer))

        if question.key == "battle":
            return (question.rate * after(1) + (100 - question.rate) * after(100)) / 100
        if question.key == "third":
            return sum(map(after, range(4))) / 4
        if question.key.endswith("_skill"):
            names = question.options[-1]
            subsets = [each for size in range(len(names)) for each in combinations(names, size + 1)]
            answers = ["パス" if isinstance(question, Choose) else "なし", *map("、".join, subsets)]
            found = [after(answer) for answer in answers]
            assert [question.about.chance(each) for each in [(), *subsets]] == pytest.approx(found)
        elif question.key == "pick":
            found = list(map(after, STATS))
            assert list(question.about.odds.chances) == pytest.approx(found)
        else:
            found = [after(STATS[stat]) for stat in question.options]
            assert list(question.about.chances.values()) == pytest.approx(found)
        return max(found) if isinstance(question, Choose) else min(found)

    assert 0 < chance() <= 100
