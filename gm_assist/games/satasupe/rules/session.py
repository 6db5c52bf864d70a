"""A session: the 計画フェイズ between scenes, where the GM opens the next one, and the end."""

import re
from contextlib import suppress

from pydantic import ValidationError

from gm_assist.games.satasupe.rules.actions import Amended, Ruling, ask_first
from gm_assist.games.satasupe.rules.chase import chase
from gm_assist.games.satasupe.rules.courtship import romance_scene
from gm_assist.games.satasupe.rules.effects import apply, with_tables
from gm_assist.games.satasupe.rules.facts import Happened
from gm_assist.games.satasupe.rules.fight import fight
from gm_assist.games.satasupe.rules.notation import plain
from gm_assist.games.satasupe.rules.rolls import change_stat
from gm_assist.games.satasupe.rules.scenario import Scenario
from gm_assist.games.satasupe.rules.scene import CLEARED, GAME_OVER, Scene
from gm_assist.games.satasupe.rules.sheets import Item
from gm_assist.games.satasupe.rules.staging import close_scene, next_turn, open_scene
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.talks import event, negotiation
from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Decide, Step, ask

NEXT_TURN, BACK_TO_PLANNING = "ターンを進める", "計画フェイズ"
KEEP_NONE = "常備化しない"
_IMPROVISED = re.compile(r"(血戦|ケチャップ|ロマンス|交渉):([^/]+)(?:/([^/]+))?")


def step(state: State, scenario: Scenario) -> Step[None]:
    state.table_rolls = 0
    while True:
        with suppress(Amended):
            return (yield from with_tables(state, _play(state, scenario)))


def _play(state: State, scenario: Scenario) -> Step[None]:
    if state.cut:
        cut, state.cut = state.cut, ""
        close_scene(state, None)
        yield from _go(state, scenario, cut)
    elif state.detour:
        names = {plain(name): name for name in (*(each.name for each in scenario.scenes), CLEARED, GAME_OVER)}
        if following := names.get(state.detour):  # a pasted table may name a scene that is not here
            close_scene(state, None)
            state.next_scene = following
        state.detour = ""
    elif not (scene := state.scene):
        yield from _planning(state, scenario)
    elif scene.kind == "血戦":
        yield from fight(state)
    elif scene.kind == "ケチャップ":
        yield from chase(state)
    elif scene.kind == "ロマンス":
        yield from romance_scene(state)
    else:
        yield from (negotiation if scene.kind == "交渉" else event)(state, scene)


def find_scene(state: State, scenario: Scenario, text: str) -> Scene | str:
    """A scene of the scenario, one of the fixed words, or an improvised scene: `血戦:A、B/C`."""
    known: dict[str, Scene | str] = {word: word for word in (CLEARED, GAME_OVER, NEXT_TURN, BACK_TO_PLANNING)}
    known |= {plain(scene.name): scene for scene in scenario.scenes}
    if plain(text) in known:
        return known[plain(text)]
    if not (found := _IMPROVISED.fullmatch(plain(text))):
        raise UserError("satasupe.no_such_scene", text=text)
    first, second = (
        tuple(state.named(name).name for name in re.findall("[^、,]+", side)) for side in found.groups("")[1:]
    )
    sides = {"血戦": {"foes": second}, "ケチャップ": {"runners": first}}.get(found[1], {})
    try:
        return Scene.model_validate({"name": found[1], "kind": found[1], "cast": first + second} | sides)
    except ValidationError:
        raise UserError("satasupe.no_such_scene", text=text) from None


def upcoming(state: State) -> str:
    """The scene to suggest."""
    return state.next_scene if any(each.able for each in state.party) else GAME_OVER


def _planning(state: State, scenario: Scenario) -> Step[None]:
    options = [*(scene.name for scene in scenario.scenes), NEXT_TURN, CLEARED, GAME_OVER]
    answer = yield from ask_first(Decide("scene", options, upcoming(state)))
    if isinstance(answer, Ruling):
        yield from apply(state, answer.effects, state[answer.who])
    else:
        yield from _go(state, scenario, answer)


def _go(state: State, scenario: Scenario, text: str) -> Step[None]:
    if isinstance(destination := find_scene(state, scenario, text), Scene):
        if destination in scenario.scenes and state.revision > 1:  # for a scene that names none to follow
            later = scenario.scenes[scenario.scenes.index(destination) + 1 :]
            state.next_scene = later[0].name if later else CLEARED
        yield from open_scene(state, destination)
    elif destination == NEXT_TURN:
        yield from next_turn(state)
    elif destination != BACK_TO_PLANNING:
        for master in list(state.characters.values()):
            yield from _settle_bonds(state, master)
        state.outcome = "cleared" if destination == CLEARED else "game_over"
        yield Happened(state.outcome)


def _settle_bonds(state: State, master: Character) -> Step[None]:
    """トリコ go at the end of a session, but for those kept at 1 経験点 each (常備化)."""
    while master.sheet.side == "player" and not master.dead and master.sheet.experience:
        fleeting = [name for name in master.captives if name not in master.kept and not state[name].dead]
        question = Choose("keep", (*fleeting, KEEP_NONE), about=master.name)
        if not fleeting or (name := (yield from ask(lambda: question))) == KEEP_NONE:  # noqa: B023
            break
        master.kept.append(name)
        captive = state[name]
        price = Item(name=f"{master.name[:16]}のトリコ", timing="常駐")
        captive.sheet = captive.sheet.but(talents=(*captive.sheet.talents, price))
        yield Happened("kept", master.name, name)
        yield from change_stat(master, "経験点", -1)
    master.captives = [name for name in master.captives if name in master.kept]
