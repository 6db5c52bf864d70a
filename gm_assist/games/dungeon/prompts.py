"""The lines above an ask: what the players need to see in order to answer it."""

from gm_assist.games.dungeon import orders, sheets
from gm_assist.games.dungeon.phrases import Phrases, joined, story
from gm_assist.games.dungeon.rules import sides
from gm_assist.games.dungeon.rules.rating import LINEUP, SETUP, Assessment, Move, boosted
from gm_assist.games.dungeon.rules.sides import Battle, Standoff
from gm_assist.games.dungeon.rules.stages import Window
from gm_assist.games.dungeon.rules.state import State
from gm_assist.games.dungeon.terms import percent
from gm_assist.rules.engine import Question


def prompt(say: Phrases, state: State, question: Question) -> list[str]:
    about = question.about
    match question.key:
        case "search":
            return _turn_heading(say, state)
        case "event" if about.search.total is None:
            return _turn_heading(say, state)
        case "lineup":
            return _lineup(say, state, about)
        case "pick" if about.battle.staged:
            return _staged_pick(say, state, about)
        case "pick":
            return _standoff(say, state, about)
        case "setup_skill" | "main_skill" | "cleanup_skill":
            return _window(say, state, about)
        case "third":
            return _thirds(say, about)
        case "payer":
            return say.lines("支払い", 仲間=sheets.party(say, state))
        case "defeat":
            payers = orders.payers(say.scenario, state)
            return say.lines("敗北後", 仲間=sheets.party(say, state), 例=payers[-1] if payers[1:] else "")
    return []


def _turn_heading(say: Phrases, state: State) -> list[str]:
    arrival = story(say.scenario.areas[state.area]) if state.just_arrived else []
    return ["", *arrival, *sheets.status(say, state)]


def _thirds(say: Phrases, rows: tuple[Assessment, ...]) -> list[str]:
    stats = say.scenario.stats
    entries = (say("三つ目の候補", 番号=row, 能力=stats[each.stats[2]]) for row, each in enumerate(rows))
    pick, answer = (stats[stat] for stat in rows[0].stats[:2])
    return say.lines("三つ目", 味方の選択=pick, 敵の選択=answer, 候補=joined(entries, " "))


def _strengths(say: Phrases, state: State, standoff: Standoff, setup: list[Move] | None = None) -> list[str]:
    """With the `setup` skills so far, the line-up is settled and has been told."""
    battle, matchup = standoff
    party, foe = boosted(matchup.party, matchup.foe, tuple(setup or ()))
    return say.lines(
        "戦力",
        敵=battle.enemy,
        敵の能力=say.stats(foe),
        味方の能力=say.stats(party),
        編成=say.lineup(state.lineup) if setup is None and len(state.party) > 1 else "",
        補正=say.parts(matchup.bonuses),
    )


def _listed(say: Phrases, state: State, battle: Battle, template: str, moves: list[Move]) -> list[str]:
    spent = {True: state.spent, False: state.foe_spent.get(battle.enemy, {})}
    entries = joined(
        say.skill(move.name, spent[move.ours].get(move.name, 0), ours=move.ours) for move in moves
    )
    return say.lines(template, スキル=entries) if moves else []


def _foe_skills(say: Phrases, state: State, standoff: Standoff) -> list[str]:
    battle, matchup = standoff
    theirs = [move for move in (*matchup.moves, *matchup.hand) if not move.ours]
    return _listed(say, state, battle, "敵のスキル", theirs)


def _lineup(say: Phrases, state: State, standoff: Standoff) -> list[str]:
    party = [member.name for member in state.party]
    lines = _strengths(say, state, standoff) + _foe_skills(say, state, standoff)
    if len(party) > LINEUP and not standoff.battle.rematch:
        lines += say.lines("編成の案内", メイン=party[-1], サブ=say.names(party[: LINEUP - 1]))
    return lines + _advice(say, state, standoff.battle)


def _advice(say: Phrases, state: State, battle: Battle) -> list[str]:
    if not say.words.odds or len(state.party) < 2:
        return []
    order, chance = sides.best_order(say.scenario, state, battle)
    stat = say.scenario.stats[order.stat]
    return say.lines("最善の編成", 編成=say.lineup(order.lineup), 能力=stat, 勝率=percent(chance))


def _staged_pick(say: Phrases, state: State, standoff: Standoff) -> list[str]:
    return _strengths(say, state, standoff, [m for m in standoff.matchup.moves if m.window == SETUP])


def _window(say: Phrases, state: State, window: Window) -> list[str]:
    if window.stats:
        lines = say.lines("現在の勝率", 勝率=window.assessment.rate, 内訳=say.parts(window.assessment.parts))
    else:
        theirs = [move for move in window.matchup.moves if move.window == SETUP and not move.ours]
        lines = _strengths(say, state, Standoff(window.battle, window.matchup), theirs)
    return lines + _listed(say, state, window.battle, "使えるスキル", list(window.moves))


def _standoff(say: Phrases, state: State, standoff: Standoff) -> list[str]:
    """One reply gives every order, so it shows all that they turn on, and how to write them."""
    scenario, battle = say.scenario, standoff.battle
    ours = sides.party_moves(scenario, state, battle, state.lineup)
    limited = [move for move in ours if move.uses]
    default = "指定なしで使用" if sides.goes_all_out(scenario, state, battle) else "指定なしで温存"
    lines = _strengths(say, state, standoff) + _foe_skills(say, state, standoff)
    lines += _listed(say, state, battle, "味方のスキル", [move for move in ours if not move.uses])
    lines += _listed(say, state, battle, default, limited)
    other = next((member.name for member in state.party if member.name != state.lineup[0]), "")
    if (other or limited) and not battle.rematch:
        skill = limited[0].name if limited else ""
        lines += say.lines("指示の案内", 能力=scenario.stats[0], メイン=other, スキル=skill)
    return lines + _advice(say, state, battle)
