"""One battle by the dungeon's table, between stats typed on the spot. The GM says what a defeat means."""

from gm_assist.games.dungeon.answers import written_name
from gm_assist.games.dungeon.game import Dungeon
from gm_assist.games.dungeon.rules.battle import fight
from gm_assist.games.dungeon.rules.facts import Encountered
from gm_assist.games.dungeon.rules.rating import Stats
from gm_assist.games.dungeon.rules.sides import Battle, Standoff
from gm_assist.games.dungeon.rules.state import Member, State
from gm_assist.games.dungeon.typed import OURS, THEIRS, parse_sides
from gm_assist.rules.engine import Question, Step

_NOBODY = (0,) * 6
_ARENA = {
    "title": "-",
    "party": [{"name": OURS, "stats": _NOBODY}],
    "areas": [{"name": "-", "unwritten": True}],
}
_REVISION = 2  # of the dungeon's rules. Another would be a new revision of this game too.


class Duels:
    """A dungeon with nothing in it, whose party is one fighter with the typed stats."""

    def __init__(self) -> None:
        self.table = Dungeon(_ARENA, _REVISION)

    def fight(self, opponent: str, detail: str) -> Step[None]:
        ours, theirs = parse_sides(detail, OURS, THEIRS)
        return self._bout(_alone(ours), Battle(written_name(opponent), typed=theirs))

    def _bout(self, state: State, battle: Battle) -> Step[None]:
        yield Encountered(battle.enemy, boss=False)
        yield from fight(self.table.scenario, state, battle)

    def state(self, question: Question) -> State:
        """The dungeon's state at one of a battle's questions. Only the pick looks at the party."""
        return _alone(question.about.matchup.party if isinstance(question.about, Standoff) else _NOBODY)


def _alone(stats: Stats) -> State:
    return State([Member(OURS, stats, sanity=1)], (OURS,))
