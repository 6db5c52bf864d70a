"""`revision_1.json` holds campaigns played at random by release 5f1383a. Never regenerate it."""

import json
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path

import pytest

from gm_assist.games.dungeon.rules.state import CALM, MADNESS, PANIC
from gm_assist.rules.engine import Dice, Lookup, Percent
from gm_assist.scenarios import released
from tests.games.dungeon.rules.script import Play

CAMPAIGNS = json.loads(Path(__file__).with_name("revision_1.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def by_hash():
    return {sha256(json.dumps(each, sort_keys=True).encode()).hexdigest()[:16]: each for each in released()}


def stakes(question):
    match question:
        case Percent():
            return [question.rate]
        case Lookup():
            return [question.rows, *question.rates]
        case Dice():
            return [question.count, question.sides]
    return None


@pytest.mark.parametrize("campaign", CAMPAIGNS)
def test_a_released_campaign_finds_its_scenario_and_replays_exactly(campaign, by_hash):
    data = by_hash[campaign["scenario"]]
    if campaign["pace"]:
        data = data | {"play": data.get("play", {}) | {"pace": campaign["pace"]}}
    play = Play(data, revision=1)
    for key, stake, answer in campaign["moves"]:
        while not play.question:
            play.turn()
        if key == "set":
            play.amend(stake, answer)
        else:
            assert stakes(play.question) == stake
            play.then((key, tuple(answer) if isinstance(answer, list) else answer))
    assert json.loads(json.dumps(asdict(play.state))) == campaign["state"]


@pytest.mark.parametrize(("revision", "states"), [(1, [CALM] * 4), (2, [MADNESS, PANIC, CALM, PANIC])])
def test_overriding_sanity_sets_the_state_from_revision_2(revision, states):
    play = Play(revision=revision)
    assert [play.amend("アンの正気度", points).conditions[0] for points in "2343"] == states


def test_more_sanity_never_brings_back_a_state_that_was_lifted():
    play = Play().amend("アンの正気度", "1").amend("アンの状態", "正常")
    assert play.amend("アンの正気度", "2").conditions[0] == CALM
