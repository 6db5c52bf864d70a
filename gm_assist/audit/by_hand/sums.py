"""A roll's sum, redone from the key, the anchored reply and the rate."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from gm_assist.audit.by_hand.wording import Ask, Customs, Sum, Told
from gm_assist.audit.report import AuditedRoll, Severity
from gm_assist.messages import Message, UserError, message
from gm_assist.rules.engine import CRITICAL, FUMBLE, passes
from gm_assist.rules.play import PlayRules
from gm_assist.thread.anchors import resolve
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Reading
from gm_assist.thread.replies import is_plain, read_number

# A GM may or may not count chatter, and seldom says which.
_HOUSE_RULES = [PlayRules.model_validate({"chatter": chatter}) for chatter in ("skip", "count")]


class Answer(NamedTuple):
    post: Post
    value: int


class Evidence(NamedTuple):
    asked_in: Post
    ask: Ask
    between: Sequence[Post]  # the ask and the reveal
    by_gm: frozenset[int]  # the numbers of the GM's posts among them
    readings: tuple[int, ...]  # of the key's number
    told: Told
    customs: Customs


def redo_sum(roll: AuditedRoll, evidence: Evidence) -> Iterator[tuple[Severity, Message]]:
    """Fill in the roll's figures, and say where the GM's differ or cannot be checked."""
    answers = _answers(evidence)
    stated = _own_sum(evidence, answers)
    terms = {term % 100 for term in stated.terms} if stated else set()
    roll.rate = evidence.ask.rate
    roll.hidden = next((n for n in evidence.readings if n % 100 in terms), roll.hidden)
    answer = next(
        (each for each in answers if _adds_up(stated, roll.hidden, each.value)), next(iter(answers), None)
    )
    if answer:
        roll.reply, roll.value = answer.post.number, answer.value
    if answer and roll.hidden is not None:
        roll.total = (roll.hidden + answer.value) % 100 or 100
        roll.success = None if roll.rate is None else passes(roll.total, roll.rate)
    is_whole = answer is not None and _is_unbroken(evidence, answer.post)
    if answer and not is_whole:
        yield "warning", message("by_hand.gap")
    is_sure = bool(is_whole and answer and is_plain(answer.post.body) and _is_undisturbed(evidence))
    if stated and stated.terms and not _is_total(stated.total, sum(stated.terms), roll.rate):
        written = "＋".join(map(str, stated.terms))
        wrong = message("by_hand.wrong_sum", terms=written, stated=stated.total, total=sum(stated.terms))
        yield "error" if evidence.told.is_plain and not evidence.ask.is_adjusted else "warning", wrong
    elif roll.hidden is None or answer is None:
        yield "warning", message("by_hand.no_number" if roll.hidden is None else "by_hand.no_reply")
    elif stated and not _adds_up(stated, roll.hidden, answer.value, roll.rate):
        yield _other_figures(stated, roll.hidden, answer, evidence, is_sure)
    else:
        is_agreed = stated is not None or (is_sure and len(answers) == 1 and evidence.customs.adds)
        yield from _compare_verdict(roll, evidence, stated is not None, is_agreed)


def _answers(evidence: Evidence) -> list[Answer]:
    if (anchor := evidence.ask.anchor) is None:
        return []
    lowest = 0 if re.search("(?<![0-9０-９])[0０]{1,2} ?[~～〜-]", evidence.asked_in.body) else 1

    def read(post: Post) -> Reading:
        return read_number(post.body, lowest, 100, post.number)

    answers = []
    for rules in _HOUSE_RULES:
        with suppress(UserError):
            found = resolve(
                anchor,
                rules,
                evidence.asked_in,
                evidence.between,
                read,
                is_gm=lambda post: post.number in evidence.by_gm,
            )
            if found.state == "settled" and isinstance(found.value, int):
                answers.append(Answer(found.winner or found.counted[-1][0], found.value))
    return list(dict.fromkeys(answers))


def _own_sum(evidence: Evidence, answers: list[Answer]) -> Sum | None:
    """The post may add up other things too. This roll's sum has its figures in it."""
    figures = {number % 100 for number in (*evidence.readings, *(answer.value for answer in answers))}
    shared = {each: len(figures & {term % 100 for term in each.terms}) for each in evidence.told.sums}
    best = max(shared, key=lambda each: (shared[each], not each.terms), default=None)
    return best if best and (shared[best] or not best.terms) else None


def _is_total(stated: int, total: int, rate: int | None) -> bool:
    """Without a rate it may be a roll on a table, which takes the last digit."""
    return stated % 100 == total % 100 or (rate is None and stated == total % 10)


def _adds_up(stated: Sum | None, hidden: int | None, value: int, rate: int | None = None) -> bool:
    if stated is None or hidden is None:
        return False
    if stated.terms:
        return sorted(term % 100 for term in stated.terms) == sorted((hidden % 100, value % 100))
    return _is_total(stated.total, hidden + value, rate)


def _is_unbroken(evidence: Evidence, reply: Post) -> bool:
    standing = sum(not post.deleted for post in evidence.between if post.number <= reply.number)
    return standing == reply.number - evidence.asked_in.number


def _is_undisturbed(evidence: Evidence) -> bool:
    """A GM who posts figures between the ask and the reveal may have changed the terms."""
    amended = any(
        re.search(r"\d|↓|再安価", post.body) for post in evidence.between if post.number in evidence.by_gm
    )
    return evidence.ask.is_plain and evidence.told.is_plain and not (evidence.ask.is_adjusted or amended)


def _other_figures(
    stated: Sum, hidden: int, answer: Answer, evidence: Evidence, is_sure: bool
) -> tuple[Severity, Message]:
    terms = [term % 100 for term in stated.terms]
    is_sure = is_sure and len(evidence.readings) == len(evidence.told.sums) == 1 and len(terms) in (0, 2)
    if len(terms) == 2 and hidden % 100 not in terms:
        terms.remove(answer.value % 100 if answer.value % 100 in terms else terms[-1])
        return "error" if is_sure else "warning", message(
            "by_hand.wrong_hidden", hidden=hidden, used=terms[0]
        )
    # A figure that stands in any of these posts may come from a house rule that we cannot see.
    used = (stated.total - hidden) % 100
    figures = (re.findall(r"\d{1,3}", f"{post.body} {post.fraction[:2]}") for post in evidence.between)
    is_sure = is_sure and not any(int(figure) % 100 == used for each in figures for figure in each)
    return "error" if is_sure else "warning", message(
        "by_hand.other_total",
        stated=stated.total,
        hidden=hidden,
        reply=answer.post.number,
        value=answer.value,
    )


def _compare_verdict(
    roll: AuditedRoll, evidence: Evidence, has_sum: bool, is_agreed: bool
) -> Iterator[tuple[Severity, Message]]:
    told = evidence.told.success
    if roll.rate is None:
        if told is not None or not has_sum:
            yield "warning", message("by_hand.no_rate")
    elif told is None:
        yield "warning", message("by_hand.no_result")
    elif told != roll.success:
        # Tables differ on an equal roll, on 00 and on 01.
        is_clear = roll.total not in (roll.rate, CRITICAL, FUMBLE) and not evidence.customs.high_is_good
        is_sure = is_agreed and is_clear and _is_undisturbed(evidence)
        verdict = message("by_hand.success" if roll.success else "by_hand.failure")
        wrong = message("by_hand.wrong_result", total=roll.total, rate=roll.rate, verdict=verdict)
        yield "error" if is_sure else "warning", wrong
