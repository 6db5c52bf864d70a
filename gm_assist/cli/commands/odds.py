import re
import unicodedata
from typing import Any

import click

from gm_assist.cli.output import json_option, print_json, say
from gm_assist.games.dungeon.rules.odds import odds
from gm_assist.games.dungeon.rules.rating import Matchup, Part, Stats, assess, lineups, strength
from gm_assist.messages import UserError, message

MOST_CHARACTERS = 10
SHOWN_LINEUPS = 5


@click.command()
@click.option("--party", multiple=True, metavar="[NAME=]N,N,N", help="Three or six stats; once a character.")
@click.option("--enemy", multiple=True, required=True, metavar="N,N,N", help="The main, then any subs.")
@click.option("--bonus", type=click.IntRange(-1000, 1000), default=0, help="Added to the rate.")
@click.option("--dungeon", metavar="FILE_OR_NAME", help="Use its party, and give --enemy by name.")
@json_option
def command(
    party: tuple[str, ...], enemy: tuple[str, ...], bonus: int, dungeon: str | None, as_json: bool
) -> None:
    """A battle's rate from three compared stats; with six, the odds of each pick and the best line-up."""
    from gm_assist.games.dungeon.rules.names import STATS

    if bool(party) == bool(dungeon):
        raise UserError("odds.party_or_dungeon")
    if dungeon:
        names, matchups = _from_scenario(dungeon, enemy, bonus)
    else:
        names, matchups = STATS, _from_figures(party, enemy, bonus)
    first = next(iter(matchups.values()))
    found = _rate(first) if len(first.party) == 3 else _picks(names, matchups)
    if as_json:
        print_json(found)
    elif "picks" in found:
        _show_picks(found)
    else:
        say("odds.rate", **found)


def _fighter(text: str) -> tuple[str, Stats]:
    name, _, listed = text.replace("＝", "=").rpartition("=")
    figures = re.findall(r"[^\s,、/]+", unicodedata.normalize("NFKC", listed))
    if len(figures) not in (3, 6) or not all(re.fullmatch("[0-9]{1,4}", figure) for figure in figures):
        raise UserError("odds.bad_stats", text=text[:80])
    return name.strip(), tuple(map(int, figures))


def _from_figures(
    party: tuple[str, ...], enemy: tuple[str, ...], bonus: int
) -> dict[tuple[str, ...], Matchup]:
    members = {name or str(number): stats for number, (name, stats) in enumerate(map(_fighter, party), 1)}
    foes = [stats for _, stats in map(_fighter, enemy)]
    sizes = {len(stats) for stats in (*members.values(), *foes)}
    if len(sizes) > 1:
        raise UserError("odds.mixed")
    if len(members) < len(party):
        raise UserError("odds.same_name")
    if len(foes) > 3 or len(members) > (3 if sizes == {3} else MOST_CHARACTERS):
        raise UserError("odds.too_many", most=MOST_CHARACTERS)
    foe, bonuses = strength(foes[0], foes[1:]), (Part("modifier", bonus),)
    return {
        (main, *subs): Matchup(strength(members[main], [members[sub] for sub in subs]), foe, bonuses=bonuses)
        for main, *subs in lineups(list(members))
    }


def _from_scenario(
    source: str, enemy: tuple[str, ...], bonus: int
) -> tuple[tuple[str, ...], dict[tuple[str, ...], Matchup]]:
    """The party as it sets out, and the enemy with all its skills."""
    from gm_assist.games.dungeon.game import Dungeon
    from gm_assist.games.dungeon.rules import sides
    from gm_assist.scenarios import build_game, read_scenario

    game = build_game(read_scenario(source), source)
    if not isinstance(game, Dungeon):
        raise UserError("odds.not_a_dungeon", title=game.title)
    scenario, state = game.in_force, game.start()
    if len(enemy) > 1 or enemy[0] not in scenario.enemy:
        raise UserError("odds.no_such_enemy", names=", ".join(scenario.enemy))
    state.next_battle, boss = bonus, any(area.boss == enemy[0] for area in scenario.areas)
    if not (battle := sides.battle_with(scenario, enemy[0], boss)).staged:
        battle = battle._replace(foe_skills=tuple(scenario.skill))
    every = lineups([member.name for member in state.party])
    return scenario.stats, {
        each: sides.matchup(scenario, state, battle, sides.Order(0, each)) for each in every
    }


def _rate(matchup: Matchup) -> dict[str, Any]:
    found = assess(matchup, (0, 1, 2))
    signs = [(ours > theirs) - (ours < theirs) for ours, theirs in zip(found.party, found.foe, strict=True)]
    base, difference, bonus = (part.amount for part in found.parts)
    counts = {"wins": signs.count(1), "draws": signs.count(0), "losses": signs.count(-1)}
    return {"rate": found.rate, "base": base, "difference": difference, "bonus": bonus, **counts}


def _picks(names: tuple[str, ...], matchups: dict[tuple[str, ...], Matchup]) -> dict[str, Any]:
    ranked = sorted(matchups, key=lambda lineup: -max(odds(matchups[lineup]).chances))
    best = matchups[ranked[0]]
    found = odds(best)
    return {
        "rate": max(found.chances),
        "best": names[found.best],
        "party": best.party,
        "enemy": best.foe,
        "picks": [
            {"stat": name, "rate": chance, "answer": names[answer]}
            for name, chance, answer in zip(names, found.chances, found.answers, strict=True)
        ],
        "lineups": [
            {"main": lineup[0], "subs": lineup[1:], "best": names[each.best], "rate": max(each.chances)}
            for lineup, each in ((lineup, odds(matchups[lineup])) for lineup in ranked)
        ],
    }


def _show_picks(found: dict[str, Any]) -> None:
    if len(found["lineups"]) > 1:
        shown = [each | {"subs": "・".join(each["subs"])} for each in found["lineups"][:SHOWN_LINEUPS]]
        say("odds.lineups", lines=[message("odds.lineup", **each) for each in shown])
    rows = zip(found["picks"], found["party"], found["enemy"], strict=True)
    lines = [message("odds.pick", ours=ours, theirs=theirs, **pick) for pick, ours, theirs in rows]
    say("odds.picks", lines=lines, best=found["best"])
