"""What a game's state comes to, in terms that every release shares."""

from hashlib import sha256


def digest(state):
    people = [
        (
            name,
            str(each.cell),
            each.present,
            each.body_points,
            each.mind_points,
            each.dead,
            each.acted,
            each.ready,
            each.captives,
            each.sheet.model_dump_json(),
        )
        for name, each in state.characters.items()
    ]
    things = {place: list(map(str, some)) for place, some in state.diorama.things.items()}
    track = [(piece.riders, piece.position, piece.fate) for piece in state.pieces]
    whole = people, things, track, state.kind, state.round, state.turn, state.outcome
    return sha256(repr(whole).encode()).hexdigest()[:4]
