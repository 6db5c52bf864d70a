"""What a reply in a ケチャップ could mean."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gm_assist.games.satasupe.rules.actions import NOTHING, Action
from gm_assist.games.satasupe.rules.auction import MOVES
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.words import Words, main_verb, targets


def bids(
    state: State, actor: Character, words: Words, base: Action, listed: Sequence[Action]
) -> Iterator[Action]:
    verb, piece = main_verb(words), state.piece(actor)
    if verb == "離脱" and piece and piece.runs:
        verb = "ススム"
    if not verb and (vehicle := words.take("alight")) is not None:  # 降りる, from the auction
        verb, words.doubt = NOTHING, bool(vehicle)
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
        words.doubt = True
    if verb or limit:
        number, at_once = (int(limit[0]), bool(outright)) if limit else (usual.number, usual.outright)
        base = replace(base, verb=verb or usual.verb, number=number, outright=at_once)
        aimed = base.verb in ("ケチラス", "トビウツル")
        yield from (replace(base, target=name) for name in (targets(state, actor, words) if aimed else [""]))
