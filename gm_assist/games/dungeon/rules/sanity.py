"""正気度: losing it, its three states, and paying it to retry or to flee."""

from collections.abc import Sequence
from typing import NamedTuple

from gm_assist.games.dungeon.rules.facts import Calmed, Drawn, Retried, SanityChanged, Swing
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.state import CALM, FRENZY, MADNESS, PANIC, Member, State
from gm_assist.rules.engine import Choose, Dice, Step, ask


class Payment(NamedTuple):
    """The players' answer after a death. Without a payer, the house rule finds one."""

    flee: bool = False
    payer: str | None = None


def condition_at(scenario: Scenario, name: str, sanity: int) -> int:
    rules, lost = scenario.rules, scenario.full_sanity(name) - sanity
    if lost >= rules.frenzy_at:
        return FRENZY
    return MADNESS if lost >= rules.madness_at else PANIC if lost >= rules.panic_at else CALM


def set_sanity(scenario: Scenario, member: Member, sanity: int) -> None:
    """A loss sets the state for the new total. A gain can only ease it."""
    condition = condition_at(scenario, member.name, sanity)
    if sanity != member.sanity:
        member.condition = condition if sanity < member.sanity else min(condition, member.condition)
    member.sanity = sanity


def change(scenario: Scenario, members: Sequence[Member | None], amount: int) -> Step[None]:
    swings = []
    for member in filter(None, members):
        before = member.sanity
        set_sanity(scenario, member, max(0, min(scenario.full_sanity(member.name), before + amount)))
        if member.sanity != before:
            swings.append(Swing(member.name, member.sanity - before, member.sanity, member.condition))
    if swings:
        yield SanityChanged(tuple(swings))


def sane(state: State) -> list[Member]:
    return [member for member in state.party if member.sanity]


def is_last_stand(scenario: Scenario, state: State) -> bool:
    """Whether a defeat now would end the game."""
    left = len(sane(state))
    return left < len(state.party) if scenario.rules.sanity_gone == "anyone" else not left


def draw(state: State) -> Step[Member | None]:
    """One of those with some sanity left, at random."""
    among = sane(state)
    if len(among) < 2:
        return among[0] if among else None

    def question() -> Dice:
        nonlocal among
        among = sane(state) or among
        return Dice("victim", 1, len(among), tuple([member.name for member in among]))

    (face,) = yield from ask(question)
    yield Drawn(tuple([member.name for member in among]), face)
    victim: Member = among[face - 1]
    return victim


def affect(scenario: Scenario, state: State, amount: int, who: str) -> Step[None]:
    members: list[Member | None]
    if who == "all":
        members = [*state.party]
    elif who == "main":
        members = [state.member(state.lineup[0])]
    elif amount < 0:
        members = [(yield from draw(state))]
    else:
        members = [min(state.party, key=lambda member: member.sanity - scenario.full_sanity(member.name))]
    yield from change(scenario, members, amount)


def calm(state: State) -> Step[None]:
    if shaken := [member for member in state.party if member.condition]:
        for member in shaken:
            member.condition = CALM
        yield Calmed(tuple([member.name for member in shaken]))


def least_hurt(scenario: Scenario, state: State) -> Member | None:
    """Whose paying leaves the event rolls best off, short of bringing on a last stand."""

    def harm(payer: Member) -> tuple[bool, int, int]:
        states = {member.condition for member in state.party if member is not payer}
        states.add(condition_at(scenario, payer.name, payer.sanity - 1))
        fatal = scenario.rules.sanity_gone == "anyone" and payer.sanity == 1
        return fatal, sum(states) if scenario.rules.states == "add" else max(states), -payer.sanity

    return min(sane(state), key=harm, default=None)


def pay(scenario: Scenario, state: State, may_flee: bool) -> Step[bool]:
    """After a death, with some sanity left: pay a point. Returns whether it bought a flight."""
    rule, payers = scenario.rules.payer, sane(state)
    payment = Payment()

    def question() -> Choose:
        if may_flee:
            return Choose("defeat", (Payment(), Payment(flee=True)))
        return Choose("payer", [Payment(payer=member.name) for member in sane(state) or payers])

    if may_flee or (rule == "players" and len(payers) > 1):
        payment = yield from ask(question)
    payer = state.member(payment.payer) if payment.payer else None
    if not (payer and payer.sanity):
        payer = (yield from draw(state)) if rule == "random" else least_hurt(scenario, state)
    yield from change(scenario, [payer], -1)
    if not payment.flee:
        state.retries += 1
        yield Retried(state.retries, state.retries * scenario.rules.retry_bonus)
    return payment.flee
