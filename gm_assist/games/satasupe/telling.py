"""Facts, in words."""

from functools import singledispatch

from gm_assist.games.satasupe.phrases import HAPPENINGS, PURPOSES
from gm_assist.games.satasupe.rules import facts
from gm_assist.games.satasupe.rules.facts import Terms, total
from gm_assist.games.satasupe.spelling import standing_order
from gm_assist.games.satasupe.voice import Voice

_BY_DEGREE = ("hit", "counter", "save", "duck")  # checks whose 成功度 counts, and not only their success


def _working(parts: Terms) -> str:
    """`8+2(遮蔽)=10`."""
    if not parts:
        return ""
    (label, base), *modifiers = parts
    first = f"{base}({label})" if label[-1:].isdecimal() else f"{label}{base}"
    return first + _signed(tuple(modifiers)) + (f"={total(parts)}" if modifiers else "")


def _signed(modifiers: Terms) -> str:
    return "".join(f"{amount:+}({label})" for label, amount in modifiers)


@singledispatch
def tell(fact: object, say: Voice) -> list[str]:
    raise TypeError(fact)


@tell.register
def _(fact: facts.Checked, say: Voice) -> list[str]:
    plan, result = fact.plan, fact.result
    hardness, risk = result.effective_difficulty, result.effective_fumble_rate
    marks = ["○" if sum(pair) >= hardness else "×" for pair in result.rolls]
    if result.fumble:
        marks[-1] = "★"
    return say(
        "判定",
        名前=plan.who,
        判定=plan.rolls[0][0] + "判定" if plan.purpose == "check" else PURPOSES[plan.purpose],
        回数=plan.check.max_rolls,
        回数の式=_working(plan.rolls) + "→1" * (total(plan.rolls) < 1),
        難易度=hardness,
        難易度の式=_working(plan.difficulty) + f"→{hardness}" * (hardness != total(plan.difficulty)),
        ファンブル率=f"{risk}" * (risk > 1) + "".join(f"({why})" for why, _ in plan.fumble_rate[1:]),
        必要成功度=plan.needs if plan.needs > 1 else "",
        成否="".join(marks),
        出目="".join(f"[{a}+{b}]{mark}" for (a, b), mark in zip(result.rolls, marks, strict=True)),
        結果=_verdict(fact, say),
    )


def _verdict(fact: facts.Checked, say: Voice) -> str:
    result, level = fact.result, fact.result.success_level
    if not level:
        return say.phrase(
            "判定・ファンブル" if result.fumble else "判定・自動失敗" if result.auto_fail else "判定・失敗"
        )
    if level < fact.plan.needs:
        return say.phrase("判定・不足", 成功度=level)
    if result.hissatsu_usable:
        return say.phrase("判定・必殺", 成功度=level)
    return say.phrase("判定・成功度" if fact.plan.purpose in _BY_DEGREE else "判定・成功", 成功度=level)


@tell.register
def _(fact: facts.Tempered, say: Voice) -> list[str]:
    result = fact.result
    return say(
        "性業値判定",
        名前=fact.who,
        判定=PURPOSES[fact.purpose],
        性業値=fact.value,
        合計=result.total,
        式=f"{result.dice[0]}+{result.dice[1]}{_signed(fact.modifiers)}={result.total}",
        結果=result.result,
    )


@tell.register
def _(fact: facts.Rolled, say: Voice) -> list[str]:
    faces = fact.faces
    working = "+".join(map(str, faces)) + f"={sum(faces)}" * (len(faces) > 1)
    return say(
        "ダイス", 名前=fact.who, 用途=PURPOSES[fact.purpose], 個数=len(faces), 合計=sum(faces), 式=working
    )


@tell.register
def _(fact: facts.RowRolled, say: Voice) -> list[str]:
    dice = "・".join(map(str, fact.faces))
    return say(
        "表", 名前=fact.who, 表=fact.table, 出目=fact.total or sum(fact.faces), ダイス=dice, 本文=fact.text
    )


@tell.register
def _(fact: facts.Moved, say: Voice) -> list[str]:
    if fact.how == "強制移動":
        return say("強制移動", 名前=fact.who, 出発=fact.path[0], 到着=fact.path[-1])
    return say("移動", 名前=fact.who, 方法=fact.how, 出発=fact.path[0], 到着=fact.path[-1])


@tell.register
def _(fact: facts.Damage, say: Voice) -> list[str]:
    return say("ダメージ", 名前=fact.who, 点数=max(total(fact.amount), 0), 式=_working(fact.amount))


@tell.register
def _(fact: facts.Changed, say: Voice) -> list[str]:
    if fact.before == fact.after:
        return say("増減なし", 名前=fact.who, 項目=fact.what, 値=fact.after, 式=_working(fact.causes))
    return say("増減", 名前=fact.who, 項目=fact.what, 前=fact.before, 後=fact.after, 式=_working(fact.causes))


@tell.register
def _(fact: facts.Listed, say: Voice) -> list[str]:
    if not (entries := fact.entries):
        return []
    if fact.what == "bids":
        return say("競り", 経過="→".join(f"{name} {bid or 'パス'}" for name, bid in entries))
    numbered = [f"{name} {number}" for name, number in entries]
    if fact.what == "stray":
        return say("流れ弾", 名前=entries[fact.number - 1][0], 候補="、".join(numbered), 出目=fact.number)
    if fact.what == "tie":
        return say("振り合い", 出目="、".join(numbered))
    return say("行動順", 順="→".join(name for name, _ in entries), 反応力つき="→".join(numbered))


@tell.register
def _(fact: facts.NewOrders, say: Voice) -> list[str]:
    return say("方針", 名前=fact.who, 方針="、".join(standing_order(*each) for each in fact.action.stance))


@tell.register
def _(fact: facts.Narrated, say: Voice) -> list[str]:
    return say("語り", 本文=fact.text)


@tell.register
def _(fact: facts.Happened, say: Voice) -> list[str]:
    name, *holes = HAPPENINGS[fact.what].split()
    values = zip(holes, (fact.who, fact.other, fact.detail, fact.number), strict=False)
    return say(name, **{hole: value for hole, value in values if hole != "-"})
