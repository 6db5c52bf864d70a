"""Who fights, with what, at this moment. Nothing here is kept across a question."""

from typing import NamedTuple

from gm_assist.games.dungeon.rules.checks import item_skills, labelled
from gm_assist.games.dungeon.rules.odds import Odds, odds
from gm_assist.games.dungeon.rules.rating import Matchup, Move, Part, Stats, armed_strength, lineups
from gm_assist.games.dungeon.rules.sanity import is_last_stand
from gm_assist.games.dungeon.rules.scenario import Group, Scenario
from gm_assist.games.dungeon.rules.state import FRENZY, State, line_up

FRENZY_BONUS = 10


class Battle(NamedTuple):
    enemy: str
    boss: bool = False
    rematch: bool = False
    foe_skills: tuple[str, ...] = ()  # the limited ones that the GM has ordered
    staged: bool = False
    typed: Stats | None = None  # the strength of an enemy that is not in the scenario


class Order(NamedTuple):
    """The players' pick. Unless the battle is in stages, it carries all their other orders."""

    stat: int
    lineup: tuple[str, ...] = ()  # the main first; the last line-up fills what is not named
    skills: tuple[str, ...] | None = None  # the limited ones to use; None leaves it to the house rule


class Standoff(NamedTuple):
    """What the players' line-up or pick is about."""

    battle: Battle
    matchup: Matchup

    @property
    def odds(self) -> Odds:
        return odds(self.matchup)


def battle_with(scenario: Scenario, enemy: str, boss: bool = False, typed: Stats | None = None) -> Battle:
    rule = scenario.rules.stages
    return Battle(enemy, boss, staged=rule == "always" or (boss and rule == "bosses"), typed=typed)


def foes(scenario: Scenario, battle: Battle) -> Group:
    return Group(battle.typed, []) if battle.typed else scenario.groups[battle.enemy]


def party_strength(scenario: Scenario, state: State, lineup: tuple[str, ...]) -> Stats:
    stats, characters = {member.name: member.stats for member in state.party}, scenario.character
    fighters = tuple([(stats[name], characters[name].weapon_bonus) for name in lineup])
    return armed_strength(fighters, scenario.rules.weapons, scenario.rules.rounding)


def _ready(
    moves: dict[str, Move], held: list[tuple[str, ...]], spent: dict[str, int], state: State, battle: Battle
) -> list[Move]:
    """`held` is each fighter's skills, the main's first."""
    ready = {}
    for place, names in enumerate(held):
        for name in names:
            if not (move := moves.get(name)) or (move.uses and spent.get(name, 0) >= move.uses):
                continue
            if (when := move.when) == "always" or not (
                (when == "boss" and not battle.boss)
                or (when == "leading" and place)
                or (when == "shaken" and not any(member.condition for member in state.party))
            ):
                ready[name] = move
    return list(ready.values())


def party_moves(scenario: Scenario, state: State, battle: Battle, lineup: tuple[str, ...]) -> list[Move]:
    held = [scenario.character[name].skills for name in lineup]
    held[0] += tuple(item_skills(scenario, state))
    return _ready(scenario.moves[True], held, state.spent, state, battle)


def foe_moves(scenario: Scenario, state: State, battle: Battle) -> list[Move]:
    held, spent = foes(scenario, battle).skills, state.foe_spent.get(battle.enemy, {})
    return _ready(scenario.moves[False], held, spent, state, battle)


def limited(moves: list[Move]) -> tuple[str, ...]:
    return tuple([move.name for move in moves if move.uses])


def is_dangerous(scenario: Scenario, state: State, battle: Battle) -> bool:
    return battle.boss or battle.rematch or is_last_stand(scenario, state)


def goes_all_out(scenario: Scenario, state: State, battle: Battle) -> bool:
    """Whether a reply that names no skills uses all the limited ones, or none."""
    rule = scenario.rules.auto_skills
    return is_dangerous(scenario, state, battle) if rule == "danger" else rule == "always"


def matchup(
    scenario: Scenario, state: State, battle: Battle, order: Order, rulings: tuple[Part, ...] = ()
) -> Matchup:
    lineup = line_up(state, order.lineup) if order.lineup else state.lineup
    ours, theirs = party_moves(scenario, state, battle, lineup), foe_moves(scenario, state, battle)
    hand = tuple(sorted([move for move in theirs + ours if move.uses])) if battle.staged else ()
    if battle.staged or order.skills is not None or not goes_all_out(scenario, state, battle):
        ours = [move for move in ours if not move.uses or move.name in (order.skills or ())]
    theirs = [move for move in theirs if not move.uses or move.name in battle.foe_skills]
    bonuses = []
    if state.retries and scenario.rules.retry_bonus:
        bonuses.append(Part("retries", state.retries * scenario.rules.retry_bonus))
    if state.next_battle:
        bonuses.append(Part("once", state.next_battle))
    return Matchup(
        party_strength(scenario, state, lineup),
        foes(scenario, battle).strength,
        tuple(sorted(theirs + ours)),
        (*bonuses, *labelled(state.battle_modifiers), *rulings),
        FRENZY_BONUS if FRENZY in [member.condition for member in state.party] else 0,
        scenario.base_rates,
        battle.staged,
        hand,
    )


def best_order(scenario: Scenario, state: State, battle: Battle) -> tuple[Order, float]:
    """The line-up and pick with the best odds, and those odds. A tie keeps the line-up that stands."""
    best = Order(0), -1.0
    for lineup in dict.fromkeys([state.lineup, *lineups([member.name for member in state.party])]):
        found = odds(matchup(scenario, state, battle, Order(0, lineup)))
        if found.chances[found.best] > best[1]:
            best = Order(found.best, lineup), found.chances[found.best]
    return best
