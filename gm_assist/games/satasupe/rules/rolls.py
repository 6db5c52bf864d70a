"""A character's checks: 重傷, 気合 and 逆転."""

from fractions import Fraction

from gm_assist.games.satasupe.rules.facts import (
    Changed,
    Checked,
    Happened,
    Plan,
    Rolled,
    Tempered,
    Terms,
    terms,
    total,
)
from gm_assist.games.satasupe.rules.notation import STATS
from gm_assist.games.satasupe.rules.state import Character
from gm_assist.messages import UserError
from gm_assist.rules.dice.satasupe import CheckResult, TemperResult, action_check, check_odds, temper_check
from gm_assist.rules.engine import Step, roll

HIGHEST_STAT = 20


def plan(
    actor: Character,
    purpose: str,
    stat: str,
    difficulty: int,
    *modifiers: tuple[str, int],
    needs: int = 1,
    effort: int = 0,
    risk: tuple[str, int] = ("", 0),
) -> Plan:
    """The check stops rolling at the 成功度 that it needs."""
    rolls = terms(
        (stat, getattr(actor.sheet, STATS[stat])),
        ("拠点", actor.footing.fort.get(stat, 0)),
        ("重傷", -actor.wounds),
        ("気合", effort),
    )
    hardness = terms(("", difficulty), *modifiers, *actor.modifiers.items())
    return Plan(actor.name, purpose, rolls, hardness, terms(("", 1), risk), needs, needs, effort=effort)


def chance(planned: Plan) -> Fraction:
    return check_odds(planned.check).at_least(planned.needs)


def check_effort(actor: Character, effort: int) -> None:
    if effort and effort >= actor.mind_points:
        raise UserError("satasupe.too_much_effort", points=actor.mind_points)


def perform(actor: Character, planned: Plan) -> Step[CheckResult]:
    if planned.effort:
        yield from _pay(actor, "気合", planned.effort)
    result = yield from action_check(planned.check, planned.purpose)
    yield Checked(planned, result)
    if result.fumble and actor.sheet.stance.reverses:
        price = yield from dice("reverse", 1, actor.name)
        if price > actor.mind_points:
            yield Happened("cannot_reverse", actor.name)
        else:
            result = result._replace(fumble=False, success_level=result.raw_successes)
            yield Happened("reversed", actor.name, number=result.success_level)
            yield from _pay(actor, "逆転", price)
    return result


def _pay(actor: Character, purpose: str, points: int) -> Step[None]:
    before, actor.mind_points = actor.mind_points, max(actor.mind_points - points, 0)
    yield Changed(actor.name, "精神点", before, actor.mind_points, ((purpose, points),))
    if not actor.mind_points:
        yield Happened("incapacitated", actor.name)


def roll_temper(actor: Character, purpose: str, modifiers: Terms = ()) -> Step[TemperResult]:
    value = actor.sheet.temper
    result = yield from temper_check(value, total(modifiers), purpose)
    yield Tempered(actor.name, purpose, value, modifiers, result)
    if result.value_change:
        yield from change_stat(actor, "性業値", result.value_change)
    return result


def change_stat(actor: Character, stat: str, amount: int) -> Step[None]:
    field, most = {"経験点": ("experience", 999), "トラウマ": ("trauma", 10)}.get(stat) or (
        STATS[stat],
        HIGHEST_STAT,
    )
    before = getattr(actor.sheet, field)
    after = min(max(before + amount, 0), most)
    actor.sheet = actor.sheet.but(**{field: after})
    yield Changed(actor.name, stat, before, after)


def dice(purpose: str, count: int, who: str = "") -> Step[int]:
    faces = yield from roll(purpose, count, 6)
    yield Rolled(purpose, faces, who)
    return sum(faces)
