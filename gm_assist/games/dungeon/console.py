"""The dungeon game's panels: the tracker, the battle and the event tables."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint

from gm_assist.campaign.doing.one_offs import one_off
from gm_assist.campaign.view import View
from gm_assist.console.web import Answer, beside, home, t, typed, whole
from gm_assist.games.dungeon.game import Dungeon
from gm_assist.games.dungeon.rules import checks, sides
from gm_assist.games.dungeon.rules.effects import Row
from gm_assist.games.dungeon.rules.facts import EventRolled
from gm_assist.games.dungeon.rules.names import STATS
from gm_assist.games.dungeon.rules.rating import (
    Assessment,
    Move,
    Part,
    Stats,
    assess,
    boosted,
    compared,
    remaining,
)
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.stages import Window
from gm_assist.games.dungeon.rules.state import State
from gm_assist.games.dungeon.typed import THEIRS, spell_sides
from gm_assist.rules.engine import Question
from gm_assist.thread.interruptions import BATTLE

pages = Blueprint("dungeon", __name__, url_prefix="/c/<name>", template_folder="templates")


@dataclass(frozen=True, slots=True)
class Fight:
    """As much as is known at this question. Once both stats are picked, only the assessments are."""

    standoff: sides.Standoff | None
    chances: dict[int, float]  # the party's, by the stat that may be picked next
    suggested: int | None
    assessments: list[Assessment]
    hand: tuple[Move, ...] = ()

    @property
    def strengths(self) -> tuple[Stats, Stats]:
        """The party's and the enemy's, with the skills that are in play."""
        assert self.standoff
        return boosted(*self.standoff.matchup[:3])


def panels(seen: View) -> dict[str, Any]:
    assert isinstance(seen.game, Dungeon)
    scenario, state = seen.game.scenario, seen.state
    check = checks.check_parts(scenario, state)
    skills = [scenario.skill[name] for name in checks.party_skills(scenario, state)]
    return {
        "tools": [] if seen.game.is_idle(state) else [("event", t("tools.event"))],
        "laid_out": (),
        "one_off": "dungeon/battle.html",
        "stat_names": scenario.stats,
        "check": check,
        "check_rate": checks.rate_of(check),
        "roll": checks.roll_parts(scenario, state),
        "battle": [Part("once", state.next_battle)] * bool(state.next_battle)
        + checks.labelled(state.battle_modifiers),
        "uses": [(s.name, max(0, s.uses - state.spent.get(s.name, 0)), s.uses) for s in skills if s.uses],
        "describe": _describe,
        **battle_panel(scenario, state, seen.question),
        **_events(scenario, seen),
    }


@pages.post("/battle")
def battle(name: str) -> Answer:
    """Against one of the scenario's enemies, or between stats typed on the spot."""
    campaign, detail = home().open(name), ""
    if not typed("listed"):
        game = campaign.game
        names = game.scenario.stats if isinstance(game, Dungeon) else STATS
        ours = None if isinstance(game, Dungeon) else typed("ours")
        with beside("ours"):  # alone first, so that its fault shows beside its own field
            if ours is not None:
                spell_sides(ours, ours, names)
        with beside("theirs"):
            detail = spell_sides(ours, typed("theirs"), names)
    with beside("listed" if typed("listed") else "subject"):
        one_off(campaign, whole("serial"), BATTLE, typed("listed") or typed("subject") or THEIRS, detail)
    return {}


def battle_panel(scenario: Scenario, state: State, question: Question | None) -> dict[str, Any]:
    """All that `scene.html` needs."""
    fight = question and _fight(scenario, state, question)
    return {"scenario": scenario, "fight": fight, "part_name": _part_name}


def _part_name(part: Part) -> str:
    if part.source == "condition":
        return t(f"tracker.condition_{-part.amount}")
    return part.name or t(f"tracker.part_{part.source}")


def _fight(scenario: Scenario, state: State, question: Question) -> Fight | None:
    about = question.about
    if isinstance(about, Window):
        if about.stats:
            return Fight(None, {}, None, [about.assessment], about.matchup.hand)
        return _before_the_pick(sides.Standoff(about.battle, about.matchup))
    match question.key:
        case "lineup":
            return _before_the_pick(about)
        case "foe_skills":
            return Fight(
                sides.Standoff(about, sides.matchup(scenario, state, about, sides.Order(0))), {}, None, []
            )
        case "pick":
            best, answers = about.odds.best, about.odds.answers
            chances = dict(enumerate(about.odds.chances))
            return Fight(about, chances, best, _thirds(about, best, answers[best]), about.matchup.hand)
        case "answer":
            standoff, answer = about.standoff, about.standoff.odds.answers[about.pick]
            thirds = _thirds(standoff, about.pick, answer)
            return Fight(standoff, about.chances, answer, thirds, standoff.matchup.hand)
        case "third" | "battle":
            return Fight(None, {}, None, list(about) if question.key == "third" else [about])
    return None


def _before_the_pick(standoff: sides.Standoff) -> Fight:
    odds = standoff.odds
    return Fight(standoff, dict(enumerate(odds.chances)), odds.best, [], standoff.matchup.hand)


def _thirds(standoff: sides.Standoff, pick: int, answer: int) -> list[Assessment]:
    threes = (compared(standoff.matchup, (pick, answer, third)) for third in remaining(pick, answer))
    return [assess(standoff.matchup, three) for three in dict.fromkeys(threes)]


def _events(scenario: Scenario, seen: View) -> dict[str, Any]:
    """The event that the draft has rolled, which another may replace, or else the tables of the next."""
    rolled = next((fact for fact in seen.result_facts if isinstance(fact, EventRolled)), None)
    area = (seen.state_before_result if rolled else seen.state).area
    return {"rolled": rolled, "tables": scenario.tables[area]}


def _describe(row: Row) -> str:
    def effect(key: str, value: object) -> str:
        name = t(f"tracker.effect_{key}")
        if isinstance(value, str):
            return f"{name}: {t(f'tracker.any_{value}') if value in ('any', 'good', 'bad') else value}"
        return f"{name} {value:+}" if type(value) is int else name

    return " / ".join(effect(*step) for step in row.steps) or t("tracker.effect_none")
