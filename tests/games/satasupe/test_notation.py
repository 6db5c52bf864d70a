"""What a replay rests on: the strict spelling, and the first revision as it was released."""

import gzip
import json
from pathlib import Path

import pytest

from gm_assist.games.satasupe import replies
from gm_assist.games.satasupe.game import Satasupe
from gm_assist.games.satasupe.rules import fight
from gm_assist.messages import UserError
from gm_assist.rules.engine import Dice
from gm_assist.scenarios import read_scenario
from gm_assist.thread.run import Run
from tests.games.satasupe.trail import digest

# Random games that release 5f1383a played, with loosely typed orders, rulings and overrides: each input,
# and the digest of the state that it gave there. Never to be made again.
RELEASED = gzip.decompress((Path(__file__).parent / "revision-1.jsonl.gz").read_bytes()).splitlines()
FIRST_SCENARIO = Path(__file__).parents[3] / "dungeons/retired/satasupe-1.toml"


@pytest.mark.parametrize("number", range(len(RELEASED)))
def test_revision_1_plays_as_it_was_released(number):
    run = Run(Satasupe(read_scenario(str(FIRST_SCENARIO)), 1))
    for method, *arguments, expected in json.loads(RELEASED[number]):
        {"answer": run.answer, "amend": run.amend}[method](*arguments)
        assert digest(run.state) == expected, arguments


@pytest.mark.parametrize(
    "text", ["3", "用心棒を撃て", "近づいて用心棒を撃つ", "用心棒を撃つｗ", "用心棒を撃つ（がんばる）", ""]
)
def test_an_answer_is_taken_only_in_the_standard_spelling(game, opened, text):
    run = opened("裏口から")
    with pytest.raises(UserError, match="not_standard"):
        game.answer(run.state, run.question, text)


def test_the_gms_own_words_are_spelled_before_they_are_published(game):
    run = Run(game)
    run.amend("場面", "裏口から")
    with pytest.raises(UserError, match="not_standard"):
        game.answer(run.state, run.question, "b7から鉄心を撃て")
    assert game.spell(run.state, run.question, "b7から鉄心を撃て") == "用心棒：B7へ移動して鉄心を撃つ"
    with pytest.raises(UserError, match="unclear_action"):
        game.spell(run.state, run.question, "うまくやる")


def test_a_replay_neither_reads_loosely_nor_scores_a_move(game, monkeypatch):
    played, inputs = Run(game), []
    played.amend("場面", "裏口から")
    while played.state.round < 3 and played.state.kind == "血戦":
        asked = played.question
        value = [4] * asked.count if isinstance(asked, Dice) else game.menu(played.state, asked).suggestion
        if asked.key == "tie":
            value = [len(inputs) % 6 + 1] * asked.count
        inputs.append(("answer", asked.key, value))
        played.answer(asked.key, value)
    assert {"orders", "turn"} <= {key for _, key, _ in inputs}
    monkeypatch.setattr(replies, "understand", None)
    monkeypatch.setattr(fight, "_offered", None)
    assert Run(game, inputs=[("amend", "場面", "裏口から"), *inputs]).state == played.state
