"""Scripted play. Every stat is 1 unless given, so a check is one roll of 2D6, and nobody saves unasked."""

from gm_assist.games.satasupe.game import Satasupe
from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.attacks import hit_plan
from gm_assist.games.satasupe.rules.effects import with_tables
from gm_assist.games.satasupe.rules.facts import Checked, Happened, total
from gm_assist.games.satasupe.rules.initiative import queue
from gm_assist.games.satasupe.rules.tables import MORTAL_WOUNDS, STANDARD_TABLES
from gm_assist.games.satasupe.rules.turns import after_moving, take_turn
from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Decide, Dice
from gm_assist.wording import shipped_words

QUIET, FULL = shipped_words(), shipped_words("full")
GUN = {"name": "拳銃", "aim": 7, "damage": 2, "reach": "射撃"}
KNIFE = {"name": "ナイフ", "aim": 7, "damage": 1, "reach": "格闘", "blade": True}
TRUCK = {"name": "軽トラ", "speed": 1, "frame": 2}
PASSIVE = {"saves": False, "jump_from": 0, "counters": False}


def hero(name="葵", at=None, stance=None, **sheet):
    basics = {"name": name, "age": 30, "sex": "女", "weapons": [GUN, KNIFE]}
    return basics | {"stance": PASSIVE | (stance or {}), "at": at} | sheet


def foe(name="賊", at=None, **sheet):
    return hero(name, at, **{"side": "enemy", "sex": "男"} | sheet)


def always(*effects):
    return {"rows": [{"on": list(range(2, 13)), "text": "…", "effects": list(effects)}]}


class Table:
    """Characters are listed fastest first, unless they state their 反応力."""

    def __init__(
        self, kind, *characters, rules=None, tables=None, absent=(), dice="", revision=None, **scene
    ):
        sheets = [{"initiative": 9 - index} | each for index, each in enumerate(characters)]
        at = {each["name"]: place for each in sheets if (place := each.pop("at"))}
        cast = [each["name"] for each in sheets if each["name"] not in absent]
        usual = {name: always("気絶" if name == MORTAL_WOUNDS else "なし") for name in STANDARD_TABLES}
        self.game = Satasupe(
            {
                "game": "satasupe",
                "title": "試し",
                "rules": rules or {},
                "characters": sheets,
                "tables": usual | (tables or {}),
                "scenes": [{"name": "場", "kind": kind, "cast": cast, "at": at} | scene],
            },
            revision,
        )
        self.state = self.game.start()
        self.step()
        if self.state.kind in ("血戦", "ケチャップ"):
            self.step(dice=dice)

    def __getitem__(self, name):
        return self.state[name]

    def run(self, step, answers=(), dice=""):
        """Fails unless exactly these answers and dice are asked for. None takes the suggestion."""
        step = with_tables(self.state, step)
        answers, faces = list(answers), [int(face) for face in dice.replace(" ", "")]
        self.facts, self.asked, self.lines, reply = [], [], [], None
        while True:
            try:
                item = step.send(reply)
            except StopIteration:
                break
            reply = None
            if isinstance(item, Dice):
                assert len(faces) >= item.count, f"more dice are needed for {item.key}"
                reply, faces = tuple(faces[: item.count]), faces[item.count :]
                assert max(reply) <= item.sides
            elif isinstance(item, Choose | Decide):
                assert answers, f"an answer is needed for {item.key}"
                menu = self.game.menu(self.state, item)
                assert len(menu.options) > 1
                self.asked.append(item)
                reply = self._typed(item, answers.pop(0) or menu.suggestion)
            else:
                self.facts.append(item)
                self.lines += self.game.tell(item, FULL)
        assert (answers, faces) == ([], [])
        return self

    def step(self, *answers, dice=""):
        return self.run(self.game.step(self.state), answers, dice)

    def question(self):
        return next(item for item in self.game.step(self.state) if isinstance(item, Choose | Decide | Dice))

    def action(self, text, by="葵"):
        return self._typed(Decide("turn", [self._idle], self._idle, by), text)

    def _typed(self, question, text):
        """As in play: what is typed is put into the standard spelling, and the rules get only that."""
        if isinstance(question, Choose):
            question = Decide(question.key, question.options, question.options[0], question.about)
        return self.game.answer(self.state, question, self.game.spell(self.state, question, text))

    def act(self, text, dice="", by="葵", answers=()):
        """One turn in a fight, whoever is next."""
        return self.run(take_turn(self.state, self[by], self.action(text, by)), answers, dice)

    def refusal(self, text, by="葵"):
        try:
            self.action(text, by)
        except UserError as error:
            return error.message.key.removeprefix("satasupe.")
        return None

    def aim(self, text, by="葵"):
        action = self.action(text, by)
        return hit_plan(*after_moving(self.state, self[by], action), action)

    def difficulty(self, text, by="葵"):
        return total(self.aim(text, by).difficulty)

    def amend(self, **values):
        """`葵_肉体点=5` sets 葵・肉体点."""
        for name, value in values.items():
            self.game.amend(self.state, name.replace("_", "・"), str(value))
        return self

    def next_round(self, dice=""):
        for each in self.state.cast():
            each.acted = True
        return self.step(dice=dice)

    def cell(self, name="葵"):
        return str(self[name].cell)

    def things(self, place):
        return [str(thing) for thing in self.state.diorama.things.get(place, [])]

    def told(self, kind):
        return [fact for fact in self.facts if isinstance(fact, kind)]

    @property
    def order(self):
        return [each.name for each in queue(self.state)]

    @property
    def checks(self):
        return [fact.plan.check for fact in self.told(Checked)]

    @property
    def events(self):
        return [fact.what for fact in self.told(Happened)]

    @property
    def _idle(self):
        return Action("ススム", number=7) if self.state.pieces and not self.state.interlude else Action()


def fight(*characters, objects=None, layout=None, **others):
    return Table("血戦", *characters, map={"objects": objects or {}} | (layout or {}), **others)


def duel(here="C2", there="C6", ours=None, theirs=None, **others):
    """葵 against 賊."""
    return fight(hero(at=here, **ours or {}), foe(at=there, **theirs or {}), **others)
