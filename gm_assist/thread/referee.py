"""Moves in, lines out. The live campaign, the audit's replay and a restored backup share this referee.

A seed lives only within one move: the referee stops at the next decision or at the next roll that the
seed does not cover, so nobody ever chooses with unspent dice in view. The rules get all text
folded, because that is all of it that a replay from the thread will have.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from gm_assist.messages import UserError, message
from gm_assist.rules.allowance import allowance
from gm_assist.rules.engine import Chance, Choose, Decide, Dice, Question
from gm_assist.rules.play import PlayRules
from gm_assist.thread.asking import anchor_for, choice_terms, roll_terms
from gm_assist.thread.game import Game, Menu
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Reading
from gm_assist.thread.record import lines as kinds
from gm_assist.thread.record.forms import Line
from gm_assist.thread.record.moves import Act, Ask, Begin, Cancel, Move, Settle, moves_in, terms_in
from gm_assist.thread.replies import read_number
from gm_assist.thread.rolls import Seed
from gm_assist.thread.run import Input, Run
from gm_assist.thread.settling import seed_of
from gm_assist.thread.telling import Telling
from gm_assist.thread.text import fold
from gm_assist.wording import shipped_words

_ENDINGS = {"cleared": "クリア", "game_over": "ゲームオーバー"}


@dataclass(frozen=True, slots=True)
class Position:
    """All that the referee knows between two moves, as plain data."""

    start: str | None = None
    inputs: tuple[Input, ...] = ()
    ask: str = ""  # the open ask's lines
    rolls: int = 0
    acts: int = 0  # the GM's decisions, overrides and one-offs so far
    undoable: int = 0  # the last of them still in force
    used: tuple[Seed, ...] = ()  # by the move that led here
    kept: tuple[Seed, ...] = ()  # rolled before an undo, to be used again in order
    runoff: tuple[str, ...] = ()
    last_winner: str | None = None
    host: tuple[int, str] | None = None
    paused: bool = False

    @property
    def open_ask(self) -> Ask | None:
        return next(
            (move for _, move in moves_in(kinds.fixed_lines(self.ask)) if isinstance(move, Ask)), None
        )


class Referee:
    """After a UserError it must be built again from its last position."""

    def __init__(self, game: Game[Any], play: PlayRules, position: Position | None = None) -> None:
        self.game, self.play = game, play
        self.position = position or Position()
        self.run = Run(game, self.position.start, self.position.inputs)

    @property
    def question(self) -> Question | None:
        return self.run.question

    @property
    def open_ask(self) -> Ask | None:
        return self.position.open_ask

    def menu(self) -> Menu | None:
        """None for a roll."""
        question = self.question
        return (
            self.run.voice.menu(self.run.state, question) if isinstance(question, Choose | Decide) else None
        )

    def subject(self) -> str:
        return self.run.voice.subject(self.question) if self.question else ""

    def read(self, post: Post) -> Reading:
        if not isinstance(self.question, Choose):
            return read_number(post.body, 1, 100, post.number)
        return within_runoff(self.run.voice.read(self.run.state, self.question, post), self.position.runoff)

    def pose(self, anchor_text: str, sealer: Callable[[int, list[Line]], str], after: int = 0) -> Ask:
        """The ask for the pending question. `sealer` commits to a key for a roll's number and terms."""
        question, menu = self.question, self.menu()
        roll = self.position.rolls + (0 if self.position.ask else 1)
        if question is None or isinstance(question, Decide):
            raise UserError("play.nothing_to_ask")
        anchor = anchor_for(anchor_text, self.play, menu, after)
        if isinstance(question, Choose):
            assert menu is not None
            terms = choice_terms(self.subject(), menu, anchor)
            if not (anchor.needs_dice(self.play) or (question.seeds and not self._kept())):
                return Ask(tuple(terms))
        else:
            terms = roll_terms(roll, self.subject(), question, anchor, self.play)
        return Ask((*terms, kinds.Seal(roll, sealer(roll, terms))))

    def ask_stands(self) -> bool:
        """Whether the open ask is still the one that the rules would put."""
        ask = self.open_ask
        if ask is None or self.question is None or isinstance(self.question, Decide):
            return False
        now = self.pose(ask.anchor, lambda *_: "")
        return now.terms[0].signed == ask.terms[0].signed

    def apply(self, move: Move, history: Iterable[Position] = ()) -> Telling:
        """`history` is the position after each earlier move, newest first. Only an undo reads it."""
        self._out = Telling(self.play)
        self._update(used=())
        was_over = self.question is None and not isinstance(move, Begin | kinds.Undone)
        match move:
            case Begin():
                self._out.say(*move.lines, *self.game.introduce(shipped_words()))
                self._out.tell(self.run.first_facts)
            case Ask():
                self._ask(move)
            case Settle():
                self._settle(move)
            case Cancel():
                self._close(move)
                self._update(runoff=tuple(t for line in move.all(kinds.Runoff) for t in terms_in(line.tied)))
            case kinds.Undone():
                self._undo(move, history)
            case kinds.Host():
                self._out.say(move)
                self._update(host=(move.reader, move.trip))
            case kinds.Paused():
                self._out.say(*self.game.sheet(self.run.state, shipped_words()), move)
                self._update(paused=True)
            case kinds.Resumed():
                self._out.say(move)
                self._update(paused=False)
            case _:
                self._act(move)
        self._use_kept_dice()
        if not was_over and (outcome := self.game.outcome(self.run.state)):
            self._out.say(kinds.Ended(_ENDINGS[outcome]))
        self._update(start=self.run.start, inputs=tuple(self.run.inputs))
        return self._out

    def _update(self, **changes: Any) -> None:
        self.position = replace(self.position, **changes)

    def _expect(self, condition: object) -> None:
        if not condition:
            raise UserError("play.out_of_turn")

    def _ask(self, move: Ask) -> None:
        self._expect(not self.position.ask)
        seal = move.one(kinds.Seal)
        ask = self.pose(move.anchor, lambda *_: seal.digest if seal else "")
        assert self.question is not None
        self._out.say(*self.run.voice.prompt(self.run.state, self.question, shipped_words()), *ask.lines)
        self._update(ask="\n".join(map(str, ask.lines)), rolls=self.position.rolls + len(ask.all(kinds.Seal)))

    def _close(self, move: Settle | Cancel) -> None:
        self._expect(self.position.ask)
        self._out.say(*move.lines)
        self._update(ask="", runoff=())

    def _settle(self, move: Settle) -> None:
        self._expect(self.ask_stands())
        self._close(move)
        self._update(last_winner=move.winner)
        question, seed = self.question, seed_of(move, self.run.in_aside)
        if isinstance(question, Choose):
            self._out.tell(self.run.answer(question.key, fold(move.value)))
            if seed and question.seeds:
                self._roll(seed, question)
        else:
            self._expect(seed and seed.number is not None)
            assert seed and isinstance(question, Chance)
            self._roll(seed, question)

    def _roll(self, seed: Seed, opener: Chance | Choose) -> None:
        self._update(used=(*self.position.used, seed))
        share, stream = allowance(opener, self.play.pace == "classic"), seed.stream()
        while isinstance(question := self.question, Chance) and share.spend(question):
            answer = self._out.roll(seed, stream, question, self.subject())
            self._out.tell(self.run.answer(question.key, answer))

    def _kept(self) -> Seed | None:
        """The kept seed that is next in line for the pending question."""
        any_will_do = isinstance(self.question, Choose | Dice)
        fitting = (seed for seed in self.position.kept if any_will_do or seed.number is not None)
        return next((seed for seed in fitting if seed.aside == self.run.in_aside), None)

    def _use_kept_dice(self) -> None:
        while (
            not self.position.ask and isinstance(question := self.question, Chance) and (seed := self._kept())
        ):
            self._update(kept=tuple(other for other in self.position.kept if other != seed))
            self._out.say(kinds.Reused(seed.roll))
            self._roll(seed, question)

    def _act(self, act: Act) -> None:
        self._expect(self.question and (isinstance(act, kinds.Amended) or not self.position.ask))
        number = self.position.acts + 1
        self._update(acts=number, undoable=number)
        if isinstance(act, kinds.Decided):
            self._expect(isinstance(self.question, Decide))
            assert self.question is not None
            self._out.say(kinds.Decided(number, self.subject(), act.answer))
            told = self.run.answer(self.question.key, fold(act.answer))
        elif isinstance(act, kinds.Amended):
            self._out.say(replace(act, number=number))
            told = self.run.amend(fold(act.name), fold(act.value))
        else:
            self._out.say(replace(act, number=number))
            told = self.run.interrupt(act.sort, act.subject, fold(act.detail))
        self._out.tell(told)

    def _undo(self, move: kinds.Undone, history: Iterable[Position]) -> None:
        self._expect(not self.position.ask and move.number == self.position.undoable > 0)
        seeds = set(self.position.kept)
        for earlier in history:
            if earlier.acts < move.number:
                break
            seeds.update(earlier.used)
        self._update(
            kept=tuple(sorted(seeds, key=lambda seed: seed.roll)), undoable=earlier.undoable, runoff=()
        )
        self.run = Run(self.game, earlier.start, earlier.inputs)
        self._out.say(move)


def within_runoff(reading: Reading, tied: Iterable[str]) -> Reading:
    allowed = set(map(fold, tied))
    if allowed and reading.kind == "value" and fold(str(reading.value)) not in allowed:
        return Reading("none", reason=message("play.not_in_runoff"))
    return reading
