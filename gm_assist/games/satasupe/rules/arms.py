"""What an attack is made with: a weapon, two at once, bare hands or a vehicle."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from gm_assist.games.satasupe.rules.notation import plain
from gm_assist.games.satasupe.rules.sheets import Weapon
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.messages import UserError
from gm_assist.rules.dice.satasupe import Check, check_odds

FISTS = Weapon(name="素手", aim=7, damage=-1, adds_destroy=True, reach="格闘")
RAM = Weapon(name="体当たり", aim=9, damage=0, reach="格闘")
RAM_MEAN = 7
_EITHER_HAND = ("サタスペ", "両手", "強制")
_FEATURE = re.compile(r"(必殺|爆発)\(?([0-9]{1,2})\)?")


class Arms(NamedTuple):
    names: tuple[str, ...]
    aim: int
    damage: int
    shoots: bool
    blade: bool
    unready: bool
    features: dict[str, int | None]

    @property
    def rams(self) -> bool:
        return self.names == (RAM.name,)


def usable(actor: Character) -> list[Weapon]:
    weapons = [weapon for weapon in actor.sheet.weapons if weapon.carried]
    for name in actor.broken:
        if found := [weapon for weapon in weapons if weapon.name == name]:
            weapons.remove(found[0])
    return weapons


def check_held(actor: Character, names: tuple[str, ...]) -> None:
    if len(names) > 2:
        raise UserError("satasupe.two_weapons")
    held = [weapon.name for weapon in usable(actor)]
    for name in names:
        if name not in held:
            raise UserError("satasupe.not_carried", who=actor.name, name=name)
        if names.count(name) > held.count(name):
            raise UserError("satasupe.only_one", who=actor.name, name=name)


def wield(state: State, actor: Character, names: tuple[str, ...]) -> Arms:
    """Two weapons make one with the worse of each figure."""
    known = {FISTS.name: FISTS} | {weapon.name: weapon for weapon in usable(actor)} | {RAM.name: RAM}
    natural = names in ((FISTS.name,), (RAM.name,))
    if not natural:
        check_held(actor, names or ("武器",))
    elif names == (RAM.name,):
        ride = state.ride(actor)
        if not ride or not (state.rules.passengers_ram or state.driver(ride) is actor):
            raise UserError("satasupe.cannot_ram")
    weapons = [known[name] for name in names]
    return Arms(
        names,
        max(weapon.aim for weapon in weapons),
        min(weapon.damage + weapon.adds_destroy * actor.sheet.destroy for weapon in weapons),
        all(weapon.reach == "射撃" for weapon in weapons),
        all(weapon.blade for weapon in weapons),
        not natural and any(names.count(name) > actor.ready.count(name) for name in names),
        _shared_features(_features(weapons[0]), _features(weapons[-1])),
    )


def _features(weapon: Weapon) -> dict[str, int | None]:
    found = [(text, _FEATURE.fullmatch(plain(text))) for text in weapon.features]
    return {rated[1] if rated else text: int(rated[2]) if rated else None for text, rated in found}


def _shared_features(one: dict[str, int | None], other: dict[str, int | None]) -> dict[str, int | None]:
    shared: dict[str, int | None] = {}
    for name in one | other:
        if (name in one and name in other) or name in _EITHER_HAND:
            figures = [figure for figure in (one.get(name), other.get(name)) if figure is not None]
            shared[name] = (max if name == "必殺" else min)(figures, default=None)
    return shared


def mean_damage(check: Check, arms: Arms) -> Fraction:
    """Before the save."""
    return RAM_MEAN * check_odds(check).at_least(1) if arms.rams else _mean_damage(check, arms.damage)


@lru_cache(maxsize=4096)
def _mean_damage(check: Check, modifier: int) -> Fraction:
    levels = enumerate(check_odds(check).levels)
    return sum((max(level + modifier, 0) * odds for level, odds in levels if level), Fraction(0))


def best_weapon(state: State, actor: Character, shoots: bool | None = None) -> tuple[str, ...]:
    """What is meant when no weapon is named. Empty if there is none of the kind."""
    choices = [wield(state, actor, (weapon.name,)) for weapon in (*usable(actor), FISTS)]
    fitting = [arms for arms in choices if shoots in (None, arms.shoots)]

    def worth(arms: Arms) -> Fraction:
        return mean_damage(Check(max(actor.sheet.attack, 1), arms.aim + arms.unready), arms)

    return max(fitting, key=worth).names if fitting else ()


def charge_weapon(state: State, actor: Character) -> tuple[str, ...]:
    """One who has nothing to strike with charges with a gun, if that beats bare hands."""
    armed = any(weapon.reach == "格闘" for weapon in usable(actor))
    return best_weapon(state, actor, False if armed else None)
