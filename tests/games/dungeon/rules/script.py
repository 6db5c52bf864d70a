"""A plain dungeon, and a driver that fails when the rules ask for anything but the next scripted answer."""

from gm_assist.games.dungeon.game import Dungeon
from gm_assist.rules.engine import Choose, Decide, Question
from gm_assist.wording import shipped_words

WORDS = shipped_words()
PASS, FAIL = 2, 99


def table(**effects):
    return [{"roll": "0-9", **effects}]


def fighter(name, each=20, **more):
    return {"name": name, "stats": [each] * 6, **more}


def scenario(**changes):
    """Three fighters of strength 40 in everything, and an ogre that is their equal."""
    return {
        "title": "試験",
        "party": [fighter("アン"), fighter("ベン"), fighter("カイ")],
        "enemies": [fighter("鬼", 40)],
        "areas": [{"name": "門", "length": 5, "monsters": ["鬼"]}, {"name": "塔", "length": 5}],
        "success": table(progress=1),
        "happenings": table(),
    } | changes


def bout(total=None, stat="筋", answer="耐", third=0):
    """One battle's answers. Without a total, it must be settled with no roll."""
    return [("pick", stat), ("answer", answer), ("third", third), *([("battle", total)] if total else [])]


class Play:
    def __init__(self, data=None, revision=None, game=None, **changes):
        self.game = game or Dungeon(data or scenario(**changes), revision)
        self.state = self.game.start()
        self.facts, self.asked, self.question = [], [], None

    def turn(self, *answers):
        return self._begin(self.game.step(self.state), answers)

    def search(self, total=PASS, row=5, *answers):
        return self.turn(("search", total), ("event", row), *answers)

    def battle(self, *answers, enemy="鬼", detail=""):
        return self._begin(self.game.battle(self.state, enemy, detail), answers)

    def then(self, *answers):
        for key, value in answers:
            assert self.question and self.question.key == key
            self.asked.append(self.question)
            if isinstance(self.question, Choose | Decide):
                value = self.game.answer(self.state, self.question, value)
            self._send(value)
        return self

    def amend(self, name, value):
        self.game.amend(self.state, name, value)
        if self.question:
            self._send(None)
        return self

    def last(self, kind):
        return self.all(kind)[-1]

    def all(self, kind):
        return [fact for fact in self.facts if type(fact) is kind]

    @property
    def sanity(self):
        return [member.sanity for member in self.state.party]

    @property
    def conditions(self):
        return [member.condition for member in self.state.party]

    @property
    def menu(self):
        return self.game.menu(self.state, self.question)

    def _begin(self, step, answers):
        assert self.question is None, "the last step is unfinished"
        self._step = step
        self._send(None)
        return self.then(*answers)

    def _send(self, value):
        try:
            while not isinstance(item := self._step.send(value), Question):
                self.facts.append(item)
                self.game.tell(item, WORDS)  # whatever the rules do must have words
                value = None
        except StopIteration:
            item = None
        self.question = item
