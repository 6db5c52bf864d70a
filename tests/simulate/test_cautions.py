import pytest

from gm_assist.games.dungeon.cautions import cautions
from gm_assist.scenarios import build_game, read_scenario
from tests.games.dungeon.rules.script import fighter, scenario, table


def found(data):
    return [
        (each.key.removeprefix("check."), *each.values.values())
        for each in cautions(build_game(data, "a").scenario)
    ]


def plain(**changes):
    return scenario(happenings=table(battle="鬼")) | changes


@pytest.mark.parametrize("name", ["castle", "tutorial", "derelict"])
def test_the_bundled_dungeons_give_no_cause(name):
    assert found(read_scenario(name)) == []


@pytest.mark.parametrize(
    ("changes", "rules", "turns"),
    [
        ({}, {}, 10),
        ({}, {"fixed_event": "next_turn"}, 12),
        ({"success": table(progress=4)}, {}, 4),
        ({"success": table(progress=4)}, {"excess_progress": "carried"}, 3),
        ({"success": table(clear_area=True)}, {"excess_progress": "carried"}, 2),
        ({"enemies": [fighter("鬼", victory={"check": {"success": {"progress": 3}}})]}, {}, 4),
    ],
)
def test_a_dungeon_one_turn_too_long(changes, rules, turns):
    assert found(plain(**changes, rules=rules | {"turn_limit": turns})) == []
    assert found(plain(**changes, rules=rules | {"turn_limit": turns - 1})) == [
        ("too_long", turns, turns - 1)
    ]


def test_an_area_with_no_way_on():
    assert found(plain(success=table())) == [("no_progress", "門")]


@pytest.mark.parametrize(("each", "expected"), [(79, []), (80, [("unbeatable", "鬼", 12)])])
def test_a_boss_beyond_every_retry(each, expected):
    assert (
        found(plain(enemies=[fighter("鬼", each)], areas=[{"name": "門", "length": 1, "boss": "鬼"}]))
        == expected
    )


def test_unused_entries_and_empty_lists():
    data = plain(
        success=table(progress=1, npc="any"),
        party=[fighter("アン"), fighter("ベン", reserve=True)],
        enemies=[fighter("鬼", subs=["子鬼"]), fighter("子鬼"), fighter("竜", victory={"item": "宝"})],
        npcs=[{"name": "門番", "areas": ["門"]}],
        items=[{"name": "宝"}],
        skills=[{"name": "技", "rate": 1}],
    )
    unused = [("enemies", "竜"), ("items", "宝"), ("party", "ベン"), ("skills", "技")]
    assert found(data) == [("empty_pool", "塔", 'npc = "any"'), *(("unused", *each) for each in unused)]
