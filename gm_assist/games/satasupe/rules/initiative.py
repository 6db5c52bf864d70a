"""Who goes next in a 血戦."""

from itertools import groupby

from gm_assist.games.satasupe.rules.facts import Listed
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.rules.engine import Step, roll


def count(state: State, character: Character) -> int:
    """反応力 as it stands this round."""
    value = character.sheet.initiative + character.footing.fort.get("反応力", 0)
    if state.ride(character):
        value = max(value - 2, 1)
    return value - character.footing.delay


def queue(state: State) -> list[Character]:
    waiting = [each for each in state.cast() if each.active and not each.acted]
    return sorted(waiting, key=lambda each: (count(state, each), each.footing.tiebreak), reverse=True)


def settle_ties(state: State) -> Step[None]:
    """1D6 each, again while they tie. One who joins a count by 待機 makes everyone on it roll afresh."""
    for _, group in groupby(queue(state), lambda each: count(state, each)):
        rivals = list(group)
        if not all(each.footing.tiebreak for each in rivals):
            for each in rivals:
                each.footing.tiebreak = ()
        while len(rivals) > 1 and (tied := _still_tied(rivals)):
            faces = yield from roll("tie", len(tied), 6)
            for each, face in zip(tied, faces, strict=True):
                each.footing.tiebreak += (face,)
            yield Listed("tie", tuple((each.name, face) for each, face in zip(tied, faces, strict=True)))


def _still_tied(rivals: list[Character]) -> list[Character]:
    rolls = [each.footing.tiebreak for each in rivals]
    return [each for each in rivals if rolls.count(each.footing.tiebreak) > 1]
