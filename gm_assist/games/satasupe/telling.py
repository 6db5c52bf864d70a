"""Facts, in words."""

from collections.abc import Iterable
from functools import singledispatch

from gm_assist.games.satasupe.phrases import HAPPENINGS, PURPOSES
from gm_assist.games.satasupe.rules import facts
from gm_assist.games.satasupe.rules.facts import Terms, total
from gm_assist.games.satasupe.spelling import standing_order
from gm_assist.thread.text import GAME_MARK

WIDTH = 96  # characters


def fixed(parts: Iterable[str], between: str = "　") -> list[str]:
    """As few fixed lines as hold the parts."""
    lines: list[str] = []
    for part in filter(None, parts):
        if lines and len(lines[-1] + between + part) <= WIDTH:
            lines[-1] += between + part
        else:
            lines.append(GAME_MARK + part)
    return lines


def story(text: str) -> list[str]:
    lines = [line.lstrip(GAME_MARK) for line in text.splitlines()]
    return [line[at : at + WIDTH] for line in lines for at in range(0, len(line), WIDTH)]


def working(parts: Terms) -> str:
    """`8+2(遮蔽)=10`."""
    (label, base), *modifiers = parts
    first = f"{base}({label})" if label[-1:].isdecimal() else f"{label}{base}"
    return first + _signed(tuple(modifiers)) + (f"={total(parts)}" if modifiers else "")


def _heading(who: str, what: str) -> str:
    return f"【{who}の{what}】" if who else f"【{what}】"


def _signed(modifiers: Terms) -> str:
    return "".join(f"{amount:+}({label})" for label, amount in modifiers)


def _faces(faces: tuple[int, ...]) -> str:
    return "+".join(map(str, faces)) + (f"={sum(faces)}" if len(faces) > 1 else "")


@singledispatch
def tell(fact: object) -> list[str]:
    raise TypeError(fact)


@tell.register
def _(fact: facts.Checked) -> list[str]:
    plan, result = fact.plan, fact.result
    clamped = result.effective_difficulty != total(plan.difficulty)
    risky = result.effective_fumble_rate > 1
    count = working(plan.rolls) + "回" + "(最低1回)" * (total(plan.rolls) < 1)
    terms = [
        _heading(plan.who, PURPOSES[plan.purpose]) + count,
        f"難易度{working(plan.difficulty)}" + f"→{result.effective_difficulty}" * clamped,
        f"ファンブル率{result.effective_fumble_rate}" * risky
        + "".join(f"({why})" for why, _ in plan.fumble_rate[1:]),
        f"必要成功度{plan.needs}" * (plan.needs > 1),
    ]
    marks = ["○" if sum(pair) >= result.effective_difficulty else "×" for pair in result.rolls]
    if result.fumble:
        marks[-1] = "★"
        verdict = "【ファンブル】"
    elif result.auto_fail:
        verdict = "振るまでもなく失敗"
    else:
        passed = "成功" if result.success_level >= plan.needs else "失敗"
        verdict = f"成功度{result.success_level}で{passed}" if result.success_level else "失敗"
    rolls = [f"[{a}+{b}]{mark}" for (a, b), mark in zip(result.rolls, marks, strict=True)]
    dice = ["".join(rolls[at : at + 12]) for at in range(0, len(rolls), 12)]
    return fixed([*terms, *dice, f"→{verdict}" + "【必殺】" * result.hissatsu_usable])


@tell.register
def _(fact: facts.Tempered) -> list[str]:
    first, second = fact.result.dice
    rolled = f"{first}+{second}{_signed(fact.modifiers)}={fact.result.total}"
    return fixed(
        [
            f"{_heading(fact.who, PURPOSES[fact.purpose])}性業値{fact.value}に対して{rolled}",
            f"→【{fact.result.result}】",
        ]
    )


@tell.register
def _(fact: facts.Rolled) -> list[str]:
    return fixed([f"{_heading(fact.who, PURPOSES[fact.purpose])}{len(fact.faces)}D6→{_faces(fact.faces)}"])


@tell.register
def _(fact: facts.RowRolled) -> list[str]:
    return [*fixed([f"【{fact.who}・{fact.table}】{_faces(fact.faces)}"]), *story(fact.text)]


@tell.register
def _(fact: facts.Moved) -> list[str]:
    return fixed([f"{_heading(fact.who, fact.how)}【{fact.path[0]}→{fact.path[-1]}】"])


@tell.register
def _(fact: facts.Damage) -> list[str]:
    return fixed([f"【{fact.who}へのダメージ】{working(fact.amount)}点"])


@tell.register
def _(fact: facts.Changed) -> list[str]:
    causes = f"（{working(fact.causes)}点）" if fact.causes else ""
    change = f"{fact.before}→{fact.after}" if fact.before != fact.after else f"{fact.after}のまま"
    return fixed([_heading(fact.who, fact.what) + change + causes])


@tell.register
def _(fact: facts.Listed) -> list[str]:
    if fact.what == "bids":
        return fixed(["【競り】", *(f"【{name}】{bid or 'パス'}" for name, bid in fact.entries)], " ")
    entries = [f"【{name}】{number}" for name, number in fact.entries]
    if fact.what == "stray":
        return fixed(
            [
                "【乱戦への射撃】",
                *entries,
                f"のうち、出目{fact.number}の【{fact.entries[fact.number - 1][0]}】に命中",
            ],
            " ",
        )
    return (
        fixed([{"order": "【行動順】", "tie": "【同じ反応力の振り合い】"}[fact.what], *entries], " ")
        if entries
        else []
    )


@tell.register
def _(fact: facts.NewOrders) -> list[str]:
    return fixed(
        [f"【{fact.who}】の方針", *(f"【{standing_order(*each)}】" for each in fact.action.stance)], ""
    )


@tell.register
def _(fact: facts.Narrated) -> list[str]:
    return story(fact.text)


@tell.register
def _(fact: facts.Happened) -> list[str]:
    named = {name: f"【{getattr(fact, name)}】" for name in ("who", "other", "detail")}
    named |= {"bare_other": fact.other, "bare_detail": fact.detail}
    return fixed([HAPPENINGS[fact.what].format(**named, number=fact.number)])
