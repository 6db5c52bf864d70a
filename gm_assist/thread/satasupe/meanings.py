"""Every action that a reply's words could mean, legal or not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gm_assist.messages import UserError
from gm_assist.rules.satasupe.actions import ALIGHT, NOTHING, Action
from gm_assist.rules.satasupe.arms import RAM, best_weapon, usable
from gm_assist.rules.satasupe.auction import MOVES
from gm_assist.rules.satasupe.bonds import ANY_TIME, FATAL_REQUEST, PLANNING_ONLY, REQUESTS
from gm_assist.rules.satasupe.diorama import Cell
from gm_assist.rules.satasupe.initiative import count
from gm_assist.rules.satasupe.sheets import Stance
from gm_assist.rules.satasupe.state import Character, State
from gm_assist.thread.satasupe.lexicon import Token, key
from gm_assist.thread.satasupe.spelling import SWITCHES

STRIKES = ("射撃", "格闘", "攻撃", "体当たり", "合体攻撃")
_ROMANCES = (*ANY_TIME, *PLANNING_ONLY)
VERBS = (
    *STRIKES,
    *_ROMANCES,
    *MOVES,
    "準備",
    "使用",
    "配置",
    "気合入れ",
    "離脱",
    "待機",
    NOTHING,
    "おまかせ",
    "その他",
)
_WITH_A_CHECK = ("攻撃", "合体攻撃", "配置", "デート", "告白", "押し倒す", "別れ", *MOVES)
_COMPASS = str.maketrans("上右下左", "北東南西")
_HIGHEST_STANCE = 20


class Words:
    """A reply's tokens by kind. Each is taken as it is used, so that one left unused shows as doubt."""

    def __init__(self, found: Sequence[Token]) -> None:
        self.kinds = [token.kind for token in found]
        self.left: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
        for token in found:
            self.left[token.kind].append(token.values)

    def take(self, kind: str) -> tuple[str, ...] | None:
        return self.left[kind].pop(0) if self.left[kind] else None

    def all(self, kind: str) -> list[tuple[str, ...]]:
        return self.left.pop(kind, [])

    def has(self, kind: str) -> bool:
        return bool(self.all(kind))

    @property
    def unused(self) -> bool:
        return any(self.left.values())


def meanings(state: State, actor: Character, words: Words, listed: Sequence[Action]) -> list[Action]:
    base = Action(stance=read_stance(actor, words))
    if state.kind == "ケチャップ" and not state.interlude:
        found = list(_bids(state, actor, words, base, listed))
    else:
        found = list(_turns(state, actor, words, base))
    if any(action.verb in _WITH_A_CHECK for action in found) and (effort := words.take("effort")):
        found = [replace(action, effort=int(effort[0])) for action in found]
    return found


def joined_names(said: list[Token]) -> list[Token]:
    """`チンピラ A` and `ママにキス` are one word each."""
    joined: list[Token] = []
    for token in said:
        names = joined[-1].values if joined and joined[-1].kind == "name" else ()
        if token.kind == "name" and (shared := tuple(name for name in token.values if name in names)):
            joined[-1] = token._replace(values=shared)
        elif token.kind == "kiss" and len(names) == 1:
            joined[-1] = Token("kiss_whom", names, token.text)
        else:
            joined.append(token)
    return joined


def read_stance(actor: Character, words: Words) -> tuple[tuple[str, bool | int | str], ...]:
    """The standing orders that differ from the present ones."""
    given: dict[str, bool | int | str] = {}
    if (said := words.take("stop_at")) is not None:
        given["stop_at"] = min(int(said[0]), _HIGHEST_STANCE) if said else 0
    if (said := words.take("jump_from")) is not None:
        given["jump_from"] = min(int(said[0]), _HIGHEST_STANCE) if said else 1
    elif words.has("no_jump"):
        given["jump_from"] = 0
    names = {key(word): name for name, word in SWITCHES.items()} | {"反応攻撃": "counters"}
    for word, setting in words.all("switch"):
        given[names[word]] = setting in ("スル", "アリ", "オン")
    if said := words.take("fort"):
        given["fort"] = said[0]
    if said := words.take("dates"):
        given["dates"] = said[0] == "ル"
    if said := words.take("kiss_whom"):
        given["kiss"] = said[0]
    elif words.has("no_kiss"):
        given["kiss"] = ""
    current = actor.sheet.stance
    return tuple(
        (name, given[name])
        for name in Stance.model_fields
        if name in given and given[name] != getattr(current, name)
    )


def _verb(words: Words) -> str:
    """The first verb. 攻撃 beside a narrower one, and 使って beside any other, add nothing."""
    said = list(dict.fromkeys(kind for kind in words.kinds if kind in VERBS))
    for vague, narrower in (("攻撃", STRIKES), ("使用", STRIKES)):
        if vague in said and any(each != vague and each in narrower for each in said):
            said.remove(vague)
            words.all(vague)
    if said:
        words.all(said[0])
    return said[0] if said else ""


def _bids(
    state: State, actor: Character, words: Words, base: Action, listed: Sequence[Action]
) -> Iterator[Action]:
    verb, piece = _verb(words), state.piece(actor)
    if verb == "離脱" and piece and piece.runs:
        verb = "ススム"
    if not verb and words.has("alight"):  # 降りる, from the auction
        verb = NOTHING
    if words.has("wheel"):
        others = [name for name in piece.riders if name != actor.name] if piece else []
        named = words.take("name") or words.take("subject") or others
        base = replace(base, driver=named[0] if len(named) == 1 else "?")
    if words.has("board"):
        base = replace(base, mount=(words.take("gear") or ("乗物",))[0])
    if verb and verb not in MOVES:
        yield replace(base, verb=verb)
        return
    outright = words.take("outright")
    limit = outright or words.take("up_to") or words.take("bid")
    usual = next((each for each in listed if each.verb == verb), listed[0])
    if not verb:
        words.left["doubt"].append(())
    if verb or limit:
        number, at_once = (int(limit[0]), bool(outright)) if limit else (usual.number, usual.outright)
        base = replace(base, verb=verb or usual.verb, number=number, outright=at_once)
        aimed = base.verb in ("ケチラス", "トビウツル")
        yield from (replace(base, target=name) for name in (_targets(state, actor, words) if aimed else [""]))


def _targets(state: State, actor: Character, words: Words, anyone: bool = False) -> list[str]:
    """Whom the reply names; or, if it names nobody, whoever could be meant."""
    if named := words.take("name"):
        return list(named)
    if piece := state.piece(actor) if not anyone else None:
        drivers = [state.driver(each) for each in state.pieces if each.runs != piece.runs]
        return [each.name for each in drivers if each]
    return [each.name for each in (state.cast() if anyone else state.foes(actor)) if each is not actor]


def _turns(state: State, actor: Character, words: Words, base: Action) -> Iterator[Action]:
    verb = _verb(words)
    charging, kill = words.has("charge"), words.has("kill")
    if not verb and (charging or kill or "pair" in words.kinds):
        verb = "攻撃"
    base = _movement(state, actor, words, _mounting(state, actor, words, base), verb)
    if verb in STRIKES:
        if charging and base.move:
            words.left["doubt"].append(())
        base = replace(base, move="突撃", to="") if charging else base
        yield from _strikes(state, actor, words, replace(base, kill=kill), verb)
        return
    if charging or kill:
        words.left["doubt"].append(())
    if base.move and not base.to:
        goals = [str(state[name].cell) for name in words.take("name") or ()] if verb in ("", NOTHING) else []
        if verb != "離脱":
            yield from (replace(base, to=goal) for goal in goals)
            words.left["doubt"] += [] if goals else [()]
            return
    base = replace(base, verb=verb or NOTHING)
    if verb in _ROMANCES:
        if verb == "お願い":
            wishes = [
                wish
                for wish in (*REQUESTS, FATAL_REQUEST)
                for said in words.left["request"]
                if said[0] == key(wish)
            ]
            words.all("request")
            base = replace(base, requests=tuple(wishes), gear=_gear(words))
        yield from (replace(base, target=name) for name in _targets(state, actor, words, anyone=True))
    elif verb == "準備":
        gear = _gear(words)
        yield replace(base, gear=gear * 2 if words.has("pair") else gear or best_weapon(state, actor))
    elif verb == "使用":
        item = words.take("gear") or ("?",)
        for name in words.take("name") or ("",):
            yield replace(base, gear=item, target="" if name == actor.name else name)
    elif verb == "配置":
        side = (words.take("side") or ("",))[0].translate(_COMPASS)
        yield from (replace(base, thing=kind, place=side) for kind in words.take("thing") or ())
    elif verb == "待機":
        yield from _waits(state, actor, words, base)
    elif verb == "その他":
        yield replace(base, text=words.all("text")[0][0])
    elif verb == "離脱":
        yield replace(base, move="", to="")
    elif verb or base.move or base.mount:
        yield base
    elif base.stance and not words.unused:
        raise UserError("satasupe.no_action")


def _gear(words: Words) -> tuple[str, ...]:
    return tuple(sorted(name for (name,) in words.all("gear")))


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
    sprint, walk = words.has("sprint"), words.has("move")
    goals = words.all("to") + words.all("cell")
    if len(goals) > 1 and goals[0][0] == str(actor.cell):
        goals.pop(0)
    if (steps := words.all("steps")) and not goals:
        goals = [(str(_stepped(state, actor.cell, steps)),)]
    elif steps or len(goals) > 1 or not (sprint or walk or verb or "to" in words.kinds or base.mount):
        words.left["doubt"] += [()] * bool(goals)
    if not goals:
        return replace(base, move="全力移動" if sprint else "移動" if walk else "")
    deed = words.kinds.index(verb) if verb in words.kinds and verb != NOTHING else len(words.kinds)
    if any(kind in ("to", "steps") for kind in words.kinds[deed:]):
        raise UserError("satasupe.move_first")
    goal = state.diorama.cell(goals[0][0].replace("-", ""))
    if goal == actor.cell and not sprint:
        return replace(base, mounts_last=False)
    return replace(base, move="全力移動" if sprint else "移動", to=str(goal))


def _stepped(state: State, cell: Cell, steps: list[tuple[str, ...]]) -> Cell:
    for said in steps:
        number, side = sorted(said, key=str.isdecimal, reverse=True)
        for _ in range(int(number)):
            if (cell := cell.beside(side.translate(_COMPASS))) not in state.diorama:
                raise UserError("satasupe.leaves_map")
    return cell


def _strikes(state: State, actor: Character, words: Words, base: Action, verb: str) -> Iterator[Action]:
    gear = (RAM.name,) if verb == "体当たり" else _gear(words)
    shoots = {"射撃": True, "格闘": False}.get(verb, False if base.move == "突撃" else None)
    if words.has("pair") and len(gear) < 2:
        gear = gear * 2 or tuple(sorted(actor.ready)) * (2 // max(len(actor.ready), 1))
    guns = {weapon.name for weapon in usable(actor) if weapon.reach == "射撃"}
    base = replace(base, verb="合体攻撃" if verb == "合体攻撃" else "攻撃")
    for aimed in _aims(state, actor, words, base):
        there = state[aimed.target].cell if aimed.target else state.diorama.cell(aimed.place)
        if aimed.move in ("移動", "全力移動") and not aimed.to:  # 近づいて
            aimed = replace(aimed, to=str(there)) if there != actor.cell else replace(aimed, move="")
        close = str(there) == (aimed.to or str(actor.cell))
        means = gear or best_weapon(state, actor, shoots if shoots is not None or close else True)
        if not means and shoots:
            raise UserError("satasupe.no_gun", who=actor.name)
        aimed = replace(aimed, gear=means or best_weapon(state, actor))
        yield aimed
        if not (aimed.move or close or set(aimed.gear) <= guns):  # a blow implies getting there
            yield replace(aimed, move="移動", to=str(there))
            yield replace(aimed, move="突撃")


def _aims(state: State, actor: Character, words: Words, base: Action) -> list[Action]:
    diorama, where = state.diorama, words.take("where")
    cell = diorama.cell(where[0].replace("-", "")) if where else None
    if thing := words.take("thing"):
        side = "".join((where or ("",))[1:] or words.take("side") or ()).translate(_COMPASS)
        places = diorama.places_of(thing[0])
        if cell or side:
            near = [
                diorama.place(cell or actor.cell, each) for each in ([side] if side else ("", *"北東南西"))
            ]
            places = [place for place in places if place in near]
        if not places:
            raise UserError("satasupe.no_such_object", kind=thing[0], place=str(cell or "-"))
        return [replace(base, thing=thing[0], place=place, kill=False) for place in places]
    named = bool(words.left["name"])
    names = [name for name in _targets(state, actor, words) if cell in (None, state[name].cell)]
    return [replace(base, target=name) for name in names if named or state[name].able != base.kill]
