"""A game in progress takes up a changed scenario."""

from copy import deepcopy

import pytest

from gm_assist.games.satasupe.game import Satasupe
from gm_assist.i18n import LANGUAGES, translate
from gm_assist.messages import UserError
from gm_assist.scenarios import read_scenario, with_settings


def revised(**changes):
    return with_settings(read_scenario("satasupe"), changes)


def test_what_play_changed_is_kept_and_what_the_file_changes_is_taken(game, opened):
    run = opened("裏口から")
    for name, value in [("銀次・攻撃力", "7"), ("銀次・肉体点", "4"), ("美緒・アイテム", "札束")]:
        run.amend(name, value)
    data = revised(**{"characters[0].attack": "6", "characters[0].weapons[0].damage": "9"})
    data["characters"][1]["items"].append({"name": "煙玉"})
    data["characters"].insert(0, {"name": "新顔", "side": "enemy"})
    data["rules"]["cover_stacks"] = True
    before = deepcopy(run.state)
    state = Satasupe(data).carry_over(run.state, game)
    ginji = state["銀次"]
    assert (ginji.sheet.attack, ginji.body_points, str(ginji.cell)) == (8, 4, "B3")
    assert (ginji.sheet.weapons[0].damage, state.rules.cover_stacks, state["新顔"].present) == (
        9,
        True,
        False,
    )
    assert [item.name for item in state["美緒"].sheet.items] == ["札束", "煙玉"]
    assert run.state == before


def test_a_typo_mended_in_a_table_does_not_undo_the_gms_own_table(game, opened):
    run = opened("裏口から")
    run.amend("表・致命傷表", "1D6／1-6：倒れる")
    data = revised()
    for name in ("致命傷表", "登場表"):
        data["tables"][name]["rows"][0]["text"] = "直した"
    tables = Satasupe(data).carry_over(run.state, game).tables
    assert [tables[name].rows[0].text for name in ("致命傷表", "登場表")] == ["倒れる", "直した"]


def test_a_state_moves_up_a_revision_and_is_otherwise_the_same(game, opened):
    state, earlier = opened("裏口から").state, Satasupe(revised(), 1)
    stored = deepcopy(state)
    stored.revision = 1
    assert game.carry_over(stored, earlier) == state


def test_one_who_is_removed_leaves_no_bond_behind(game, opened):
    run = opened("裏口から")
    run.amend("美緒・トリコ", "蓮、銀次")
    data = revised(**{"scenes[1].next": "裏口から"})
    del data["characters"][4], data["scenes"][2]
    state = Satasupe(data).carry_over(run.state, game)
    assert ("蓮" in state.characters, state["美緒"].captives) == (False, ["銀次"])


def without_the_open_scene(data):
    del data["scenes"][3]
    data["scenes"][2]["next"] = "正面から"


@pytest.mark.parametrize(
    ("change", "key", "named"),
    [
        (without_the_open_scene, "carry_scene_removed", "裏口から"),
        (lambda data: data["scenes"][3]["map"].update(width=10), "carry_scene_open", "map"),
        (lambda data: data["characters"].append({"name": "ＢＯＳＳ"}), "carry_same_name", "Boss"),
    ],
)
def test_a_change_that_the_state_cannot_follow_is_refused(game, opened, change, key, named):
    run, data = opened("裏口から"), revised()
    run.amend("キャラクター", "Boss／敵")
    change(data)
    with pytest.raises(UserError, match=key) as caught:
        Satasupe(data).carry_over(run.state, game)
    assert all(named in translate(caught.value.message, language) for language in LANGUAGES)
