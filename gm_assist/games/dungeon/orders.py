"""Orders in their standard spelling: `筋／メイン:X／サブ:Y、Z／スキル:A、B` and `リトライ／支払い:X`.

In stages, the line-up is `X／サブ:Y、Z`, and a window's skills are `A、B` or `パス`.

Whatever would happen anyway is left out, so that orders that mean the same are spelt the same.
"""

import re
from collections.abc import Iterable, Sequence

from gm_assist.games.dungeon.rules import sides
from gm_assist.games.dungeon.rules.rating import LINEUP
from gm_assist.games.dungeon.rules.sanity import Payment, least_hurt, sane
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.sides import Battle, Order
from gm_assist.games.dungeon.rules.state import State, line_up
from gm_assist.thread.fields import NONE
from gm_assist.thread.reading import Option
from gm_assist.thread.text import fold

PASS = "パス"
RETRY = Option("リトライ", ("再挑戦", "再戦", "コンティニュー", "コンテニュー", "retry"), "すぐ再戦")
FLEE = Option("逃亡", ("逃走", "撤退", "逃げる", "逃げよう", "逃げろ", "にげる", "逃げ"), "次のターンに再戦")
_STAT_WORDS = {
    "筋": ("筋力",),
    "耐": ("耐久", "耐久力"),
    "器": ("器用", "器用さ"),
    "知": ("知力", "知性"),
    "運": ("幸運",),
    "魅": ("魅力",),
    "恐": ("恐怖",),
}
_ORDER = re.compile(r"(.+?)(?:/メイン:(.+?))?(?:/サブ:(.+?))?(?:/スキル:(.+))?")
_LINEUP = re.compile(r"(.+?)(?:/サブ:(.+))?")
_PAYMENT = re.compile(f"({RETRY.label}|{FLEE.label})(?:/支払い:(.+))?")


def stat_words(stats: Sequence[str], stat: int) -> tuple[str, ...]:
    """Either half of a name like 魅/恐 will do, and so will a usual stat's long form."""
    halves = [half for half in re.split("[/／]", stats[stat]) if half]
    words = [*halves, "".join(halves), *(word for half in halves for word in _STAT_WORDS.get(half, ()))]
    return tuple(word for word in dict.fromkeys(words) if word not in stats)


def stat_option(scenario: Scenario, stat: int) -> Option:
    return Option(scenario.stats[stat], stat_words(scenario.stats, stat))


def usable(scenario: Scenario, state: State, battle: Battle, lineup: tuple[str, ...]) -> tuple[str, ...]:
    return sides.limited(sides.party_moves(scenario, state, battle, line_up(state, lineup)))


def by_default(scenario: Scenario, state: State, battle: Battle, lineup: tuple[str, ...]) -> tuple[str, ...]:
    return usable(scenario, state, battle, lineup) if sides.goes_all_out(scenario, state, battle) else ()


def _subs(state: State, lineup: tuple[str, ...]) -> list[str]:
    return [f"サブ:{'、'.join(lineup[1:])}"] if lineup != line_up(state, lineup[:1]) else []


def spell_lineup(state: State, wanted: tuple[str, ...]) -> str:
    lineup = line_up(state, wanted)
    return "／".join([lineup[0], *_subs(state, lineup)])


def spell_skills(names: Sequence[str], none: str = PASS) -> str:
    return "、".join(names) or none


def spell(scenario: Scenario, state: State, battle: Battle, order: Order) -> str:
    parts, lineup = [scenario.stats[order.stat]], line_up(state, order.lineup)
    if lineup[0] != state.lineup[0]:
        parts.append(f"メイン:{lineup[0]}")
    parts += _subs(state, lineup)
    if order.skills is not None:
        skills = tuple(name for name in usable(scenario, state, battle, lineup) if name in order.skills)
        if skills != by_default(scenario, state, battle, lineup):
            parts.append(f"スキル:{'、'.join(skills) or NONE}")
    return "／".join(parts)


def _looked_up(listed: str | None, names: Iterable[str]) -> tuple[str, ...]:
    """Raises KeyError for a stranger."""
    known = {fold(name): name for name in names}
    return tuple(known[name] for name in listed.split("、")) if listed else ()


def parse_order(scenario: Scenario, state: State, battle: Battle, text: str) -> Order | None:
    """None unless it is in the standard spelling, and legal."""
    if not (found := _ORDER.fullmatch(fold(text))):
        return None
    party = [member.name for member in state.party]
    try:
        (stat,) = _looked_up(found[1], scenario.stats)
        (main,) = _looked_up(found[2], party) or state.lineup[:1]
        lineup = (main, *_looked_up(found[3], party))
        skills = () if found[4] == NONE else _looked_up(found[4], usable(scenario, state, battle, lineup))
    except (KeyError, ValueError):
        return None
    return (
        Order(scenario.stats.index(stat), lineup, skills if found[4] else None)
        if is_legal(state, lineup)
        else None
    )


def is_legal(state: State, lineup: tuple[str, ...]) -> bool:
    return len(set(lineup)) == len(lineup) <= LINEUP and all(map(state.member, lineup))


def parse_lineup(state: State, text: str) -> tuple[str, ...] | None:
    if not (found := _LINEUP.fullmatch(fold(text))):
        return None
    party = [member.name for member in state.party]
    try:
        (main,) = _looked_up(found[1], party)
        lineup = (main, *_looked_up(found[2], party))
    except (KeyError, ValueError):
        return None
    return line_up(state, lineup) if is_legal(state, lineup) else None


def parse_skills(ready: Sequence[str], text: str) -> tuple[str, ...] | None:
    """One or more of those that are ready, in any order."""
    known = {fold(name): name for name in ready}
    for separator in ("、", "[、,]"):  # a name may have a comma of its own
        if (named := set(re.split(separator, fold(text)))) <= known.keys():
            return tuple(name for key, name in known.items() if key in named)
    return None


def payers(scenario: Scenario, state: State) -> list[str]:
    return [member.name for member in sane(state)] if scenario.rules.payer == "players" else []


def spell_payment(scenario: Scenario, state: State, payment: Payment) -> str:
    label, usual = (FLEE if payment.flee else RETRY).label, least_hurt(scenario, state)
    named = payment.payer in payers(scenario, state) and usual and payment.payer != usual.name
    return f"{label}／支払い:{payment.payer}" if named else label


def parse_payment(scenario: Scenario, state: State, text: str) -> Payment | None:
    if not (found := _PAYMENT.fullmatch(fold(text))):
        return None
    try:
        (payer,) = _looked_up(found[2], payers(scenario, state)) or (None,)
    except (KeyError, ValueError):
        return None
    return Payment(found[1] == FLEE.label, payer)
