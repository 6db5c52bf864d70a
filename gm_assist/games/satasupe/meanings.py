"""Every action that a reply's words could mean, legal or not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from gm_assist.games.satasupe.bids import bids
from gm_assist.games.satasupe.lexicon import key
from gm_assist.games.satasupe.rules.actions import ALIGHT, NOTHING, Action
from gm_assist.games.satasupe.rules.arms import best_weapon
from gm_assist.games.satasupe.rules.auction import MOVES
from gm_assist.games.satasupe.rules.bonds import FATAL_REQUEST, REQUESTS
from gm_assist.games.satasupe.rules.diorama import Cell
from gm_assist.games.satasupe.rules.initiative import count
from gm_assist.games.satasupe.rules.sheets import FULL_POINTS
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.tactics import allies, nearest
from gm_assist.games.satasupe.rules.turns import support_item, support_items
from gm_assist.games.satasupe.strikes import strikes
from gm_assist.games.satasupe.words import (
    COMPASS,
    ROMANCES,
    STRIKES,
    WALKS,
    Words,
    main_verb,
    named_gear,
    read_stance,
    targets,
)
from gm_assist.messages import UserError

_WITH_A_CHECK = ("攻撃", "合体攻撃", "配置", "デート", "告白", "押し倒す", "別れ", *MOVES)


def meanings(state: State, actor: Character, words: Words, listed: Sequence[Action]) -> list[Action]:
    base = Action(stance=read_stance(actor, words))
    found = bids(state, actor, words, base, listed) if state.bidding else _turns(state, actor, words, base)
    return _with_effort(words, list(found))


def with_asides(actor: Character, words: Words, actions: list[Action]) -> list[Action]:
    """Listed actions, with the reply's standing orders and 気合."""
    stance = read_stance(actor, words)
    return _with_effort(words, [replace(action, stance=stance) for action in actions])


def _with_effort(words: Words, actions: list[Action]) -> list[Action]:
    if any(action.verb in _WITH_A_CHECK for action in actions) and (effort := words.take("effort")):
        return [replace(action, effort=int(effort[0])) for action in actions]
    return actions


def _turns(state: State, actor: Character, words: Words, base: Action) -> Iterator[Action]:
    verb = main_verb(words)
    charging, kill = words.has("charge"), words.has("kill")
    if not verb and (charging or kill or "pair" in words.kinds):
        verb = "攻撃"
    if not verb and any((item.name,) in words.left["gear"] for item in support_items(actor)):
        verb = "使用"  # 鉄心に救急箱
        words.doubt |= "name" not in words.kinds
    base = _movement(state, actor, words, _mounting(state, actor, words, base), verb)
    if verb in STRIKES:
        if charging and base.move:
            words.doubt = True
        base = replace(base, move="突撃", to="") if charging else base
        yield from strikes(state, actor, words, replace(base, kill=kill), verb)
        return
    if charging or kill:
        words.doubt = True
    if base.move and not base.to:
        towards = verb in ("", NOTHING) and "retreat" not in words.kinds
        names = (words.take("name") or ()) if towards else ()
        goals = [nearest(state, actor, [state[name].cell], base.move == "全力移動") for name in names]
        if verb != "離脱":
            yield from (replace(base, to=str(goal)) for goal in goals if goal != actor.cell)
            words.doubt |= not goals
            return
    base = replace(base, verb=verb or NOTHING)
    if verb in ROMANCES:
        if verb == "お願い":
            wishes = [
                wish
                for wish in (*REQUESTS, FATAL_REQUEST)
                for said in words.left["request"]
                if said[0] == key(wish)
            ]
            words.all("request")
            base = replace(base, requests=tuple(wishes), gear=named_gear(words))
        yield from (replace(base, target=name) for name in targets(state, actor, words, anyone=True))
    elif verb == "準備":
        gear = named_gear(words)
        yield replace(base, gear=gear * 2 if words.has("pair") else gear or best_weapon(state, actor))
    elif verb == "口説く":
        words.doubt = True
        for way, name in product(("デート", "告白"), targets(state, actor, words, anyone=True)):
            yield replace(base, verb=way, target=name)
    elif verb in ("使用", "手当て"):
        yield from _uses(state, actor, words, base)
    elif verb == "配置":
        side = (words.take("side") or ("",))[0].translate(COMPASS)
        yield from (replace(base, thing=kind, place=side) for kind in words.take("thing") or ())
    elif verb == "待機":
        yield from _waits(state, actor, words, base)
    elif verb == "その他":
        yield replace(base, text=words.all("text")[0][0])
    elif verb == "離脱":
        doors = [str(state.diorama.cell(place)) for place in state.diorama.places_of("退路")]
        if base.to not in ("", *doors):  # A3に逃げる
            words.doubt = True
            yield replace(base, verb=NOTHING)
        yield replace(base, move="", to="")
    elif verb or base.move or base.mount:
        yield base
    elif base.stance and not words.unused:
        raise UserError("satasupe.no_action")


def _uses(state: State, actor: Character, words: Words, base: Action) -> Iterator[Action]:
    """With nobody named, a remedy may be for any wounded ally, and anything else aimed for anyone."""
    named, gear = words.take("name"), words.take("gear")
    held = [item for item in support_items(actor) if item.heals or base.verb == "使用"]
    if not (items := [support_item(actor, gear[0])] if gear else held):
        raise UserError("satasupe.not_support", name=base.verb)
    for item in items:
        hurt = [each for each in allies(state, actor) if each.body_points < FULL_POINTS]
        likely = (hurt if item.heals else state.cast()) if item.aimed else []
        for name in named or [each.name for each in likely] or [actor.name]:
            words.doubt |= bool(item.effects) and not item.aimed and name != actor.name
            yield replace(base, verb="使用", gear=(item.name,), target="" if name == actor.name else name)


def _waits(state: State, actor: Character, words: Words, base: Action) -> Iterator[Action]:
    now = count(state, actor)
    if lower := words.take("lower"):
        yield replace(base, number=int(lower[0]))
    elif floor := words.take("down_to") or words.take("up_to"):
        yield replace(base, number=now - int(floor[0]))
    else:  # in everyday speech, 待機 is doing nothing
        yield from (replace(base, verb=NOTHING), replace(base, number=now))


def _mounting(state: State, actor: Character, words: Words, base: Action) -> Action:
    kind = "board" if words.has("board") else "alight" if words.has("alight") else ""
    if not kind:
        return base
    rides = [ride.vehicle.name for ride in state.rides]
    named = next((said for said in words.left["gear"] if said[0] in rides), None)
    if named:
        words.left["gear"].remove(named)
    vehicle = ALIGHT if kind == "alight" else named[0] if named else rides[0] if len(rides) == 1 else "?"
    moved_first = any(each in ("to", "cell", "steps") for each in words.kinds[: words.kinds.index(kind)])
    return replace(base, mount=vehicle, mounts_last=moved_first)


def _movement(state: State, actor: Character, words: Words, base: Action, verb: str) -> Action:
    sprint, walk = words.has("sprint"), words.has(*WALKS)
    deed = words.kinds.index(verb) if verb in words.kinds and verb != NOTHING else len(words.kinds)
    afterwards = set(words.kinds[deed:])
    if afterwards & {"to", "steps", "retreat"}:
        raise UserError("satasupe.move_first")
    words.doubt |= bool(afterwards & set(WALKS))
    goals = words.all("to") + words.all("cell")
    if len(goals) > 1 and goals[0][0] == str(actor.cell):
        goals.pop(0)
    if (steps := words.all("steps")) and not goals:
        goals = [(str(_stepped(state, actor.cell, steps)),)]
    elif steps or len(goals) > 1 or not (sprint or walk or verb or "to" in words.kinds or base.mount):
        words.doubt |= bool(goals)
    if not goals:
        return replace(base, move="全力移動" if sprint else "移動" if walk else "")
    goal = state.diorama.cell(goals[0][0].replace("-", ""))
    if goal == actor.cell and not sprint:
        return replace(base, mounts_last=False)
    return replace(base, move="全力移動" if sprint else "移動", to=str(goal))


def _stepped(state: State, cell: Cell, steps: list[tuple[str, ...]]) -> Cell:
    for said in steps:
        number, side = sorted(said, key=str.isdecimal, reverse=True)
        for _ in range(int(number)):
            if (cell := cell.beside(side.translate(COMPASS))) not in state.diorama:
                raise UserError("satasupe.leaves_map")
    return cell
