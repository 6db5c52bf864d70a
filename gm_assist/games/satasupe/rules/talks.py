"""交渉 and イベントシーン: a choice, a check, and what follows."""

from gm_assist.games.satasupe.rules.actions import ask_first
from gm_assist.games.satasupe.rules.effects import apply
from gm_assist.games.satasupe.rules.facts import Happened, Narrated, Plan
from gm_assist.games.satasupe.rules.notation import parse_effect
from gm_assist.games.satasupe.rules.rolls import chance, perform, plan
from gm_assist.games.satasupe.rules.scene import Choice, Scene
from gm_assist.games.satasupe.rules.staging import close_scene
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.rules.engine import Choose, Decide, Step, ask

WALK_AWAY = Choice(label="交渉しない")
AGREED, BROKE_DOWN = "成立", "決裂"


def first_check(scene: Scene, choice: Choice, actor: Character) -> Plan | None:
    if scene.kind == "交渉":
        return None if choice is WALK_AWAY else plan(actor, "negotiation", "精神", 9)
    checks = [effect for effect in map(parse_effect, choice.effects) if effect.verb == "判定"]
    if checks and not (checks[0].when or checks[0].other):
        return plan(actor, "check", checks[0].name, checks[0].number)
    return None


def doer(state: State, scene: Scene, choice: Choice) -> Character | None:
    """Who would carry the choice out, if anyone can."""
    candidates = [state[choice.who]] if choice.who else [each for each in state.cast() if state.played(each)]
    free = [each for each in candidates if each.active and not _has_tried(state, scene, each)]
    return max(
        free, key=lambda each: chance(p) if (p := first_check(scene, choice, each)) else 0, default=None
    )


def _has_tried(state: State, scene: Scene, character: Character) -> bool:
    ours = character.sheet
    earlier = [state[name].sheet for npc, name in state.negotiations if npc == scene.cast[-1]]
    return scene.kind == "交渉" and any(
        set(ours.groups) & set(theirs.groups) if ours.groups and theirs.groups else ours.side == theirs.side
        for theirs in earlier
    )


def _pick(state: State, scene: Scene, choices: list[Choice]) -> Step[Choice]:
    if len(choices) == 1:
        return choices[0]
    rolls = any(choice.effects for choice in choices) or scene.kind == "交渉"
    choice: Choice = yield from ask_first(Choose("choice", choices, seeds=rolls))
    return choice


def event(state: State, scene: Scene) -> Step[None]:
    if not (choices := [choice for choice in scene.choices if doer(state, scene, choice)]):
        close_scene(state, not scene.choices)
        return
    choice = yield from _pick(state, scene, choices)
    actor = doer(state, scene, choice)
    passed = actor is not None and (yield from apply(state, choice.effects, actor, state[scene.cast[-1]]))
    yield from _conclude(state, choice, passed)


def negotiation(state: State, scene: Scene) -> Step[None]:
    npc = state[scene.cast[-1]]
    offers = scene.choices or [Choice(label=name, who=name) for name in scene.cast[:-1]]
    possible = [offer for offer in offers if npc.able and doer(state, scene, offer)]
    offer = yield from _pick(state, scene, [*possible, WALK_AWAY])
    if not (actor := doer(state, scene, offer)) or not (planned := first_check(scene, offer, actor)):
        yield Happened("walked_away" if possible else "no_talks", npc.name)
        close_scene(state, False)
        return
    state.negotiations.append((npc.name, actor.name))
    agreed = (yield from perform(actor, planned)).success_level > 0
    if agreed:
        advice = AGREED if offer.convincing else BROKE_DOWN
        agreed = (yield from ask(lambda: Decide("offer", (AGREED, BROKE_DOWN), advice, npc.name))) == AGREED
    yield Happened("agreed" if agreed else "broke_down", actor.name, npc.name)
    yield from apply(state, offer.effects, actor, npc, passed=agreed)
    yield from _conclude(state, offer, agreed)


def _conclude(state: State, choice: Choice, passed: bool) -> Step[None]:
    yield Narrated(choice.passed if passed else choice.failed)
    close_scene(state, passed, choice.next if passed else choice.otherwise, choice.label)
