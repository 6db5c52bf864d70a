"""Moves in, values out. The live campaign, the audit's replay and a restored backup share this referee.

A seed lives only within one move: the referee stops at the next decision or at the next roll that the
seed does not cover, so nobody ever chooses with unspent dice in view. The rules get all text
folded, because that is all of it that a replay from the thread will have. Nothing here is worded, and
no reply is read.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from gm_assist.messages import UserError
from gm_assist.rules.allowance import allowance
from gm_assist.rules.engine import Chance, Choose, Decide, Dice, Percent, Question
from gm_assist.rules.play import PlayRules
from gm_assist.thread import moves
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.asking import anchor_for, kind_of
from gm_assist.thread.game import Game, Menu
from gm_assist.thread.interruptions import Bare, rolling
from gm_assist.thread.moves import Ask, Die, Edition, Move, Settle, Working
from gm_assist.thread.rolls import KEY, Result, Seed, Stream
from gm_assist.thread.run import Fact, Input, Run, dump_state, load_state
from gm_assist.thread.text import fold, without_brackets

Games: TypeAlias = Callable[[str, int], Game[Any]]  # by a scenario's fingerprint and the rules' revision


@dataclass(frozen=True, slots=True)
class Position:
    """All that the referee knows between two moves, as plain data."""

    edition: Edition
    scenario: str
    start: str | None = None  # None before the opening
    inputs: tuple[Input, ...] = ()
    ask: Ask | None = None  # the game's
    own: tuple[Ask, ...] = ()  # the GM's, open beside it
    asks: int = 0
    rolls: int = 0
    acts: int = 0  # the GM's decisions, overrides, interruptions and revisions so far
    undoable: int = 0  # the last of them still in force
    used: tuple[Seed, ...] = ()  # by the move that led here
    kept: tuple[Seed, ...] = ()  # rolled before an undo, to be used again in order
    runoff: tuple[str, ...] = ()
    cancelled: tuple[str, int, str] | None = None  # a question's key and depth, and the anchor that it had
    gm_trip: str | None = None
    paused: bool = False

    @property
    def open_asks(self) -> list[Ask]:
        """Oldest first."""
        return sorted(filter(None, (self.ask, *self.own)), key=lambda ask: ask.number)

    def open_ask(self, name: str) -> Ask | None:
        return next((ask for ask in self.open_asks if fold(ask.name) == fold(name)), None)


@dataclass(slots=True)
class Outcome:
    """What one move gave rise to."""

    events: list[Working | Fact] = field(default_factory=list)  # in order
    results: list[Result] = field(default_factory=list)
    ask: Ask | None = None  # the one that it opened or closed

    @property
    def totals(self) -> list[int]:
        """Of the dice that a reply rolled for the GM's own ask."""
        rolls = (event.fact for event in self.events if isinstance(event, Fact))
        outcomes = (outcome for roll in rolls for outcome in getattr(roll, "outcomes", ()))
        return [total for outcome in outcomes if (total := getattr(outcome, "total", None)) is not None]

    @property
    def workings(self) -> list[Working]:
        return [event for event in self.events if not isinstance(event, Fact)]


class Referee:
    """After a UserError it must be built again from its last position."""

    def __init__(self, games: Games, play: PlayRules, position: Position) -> None:
        self._games, self.play, self.position = games, play, position
        self.run = self._run_at(position)

    def _run_at(self, position: Position) -> Run:
        return Run(self._games(position.scenario, position.edition.rules), position.start, position.inputs)

    @property
    def game(self) -> Game[Any]:
        return self.run.game

    @property
    def question(self) -> Question | None:
        return self.run.question

    @property
    def turn(self) -> int:
        return self.game.turn(self.run.state)

    def menu(self) -> Menu | None:
        """None for a roll."""
        question = self.question
        return (
            self.run.voice.menu(self.run.state, question) if isinstance(question, Choose | Decide) else None
        )

    def subject(self) -> str:
        return without_brackets(self.run.voice.subject(self.question)) if self.question else ""

    def pose(self, anchor: str, after: int = 0) -> Ask:
        """The ask for the pending question."""
        question, menu = self.question, self.menu()
        if not isinstance(question, Chance | Choose):
            raise UserError("play.nothing_to_ask")
        options = (
            replace(option, label=without_brackets(option.label), mark=option.mark or str(position))
            for position, option in enumerate(menu.options if menu else (), 1)
        )
        text = anchor_for(anchor, self.play, kind_of(question), after).text
        return Ask(self.subject(), text, kind_of(question), self._rates(question), tuple(options))

    def _rates(self, question: Chance | Choose) -> tuple[int, ...]:
        return allowance(question, self.play.pace == "classic").rates

    def stands(self, ask: Ask) -> bool:
        """Whether these are the stakes that the rules would put now."""
        question = self.question
        return (
            isinstance(question, Chance | Choose)
            and (ask.kind, ask.rates) == (kind_of(question), self._rates(question))
            and ask.topic in ("", question.key)
        )

    def apply(self, move: Move, history: Iterable[Position] = ()) -> Outcome:
        """`history` is the position after each earlier move, newest first. Only an undo reads it."""
        self._out = Outcome()
        self._update(used=())
        match move:
            case moves.Begin():
                self._begin(move)
            case Ask():
                self._ask(move)
            case Settle():
                self._settle(move)
            case moves.Cancel():
                self._cancel(move)
            case moves.Undone():
                self._undo(history)
            case moves.Host():
                self._update(gm_trip=move.trip)
            case moves.Paused() | moves.Resumed():
                self._update(paused=isinstance(move, moves.Paused))
            case _:
                self._act(move)
        self._use_kept_dice()
        self._update(start=self.run.start, inputs=tuple(self.run.inputs))
        return self._out

    def _update(self, **changes: Any) -> None:
        self.position = replace(self.position, **changes)

    def _expect(self, condition: object) -> None:
        if not condition:
            raise UserError("play.out_of_turn")

    def _begin(self, move: moves.Begin) -> None:
        if self.position.start is None:
            self._out.events += self.run.first_facts
        else:
            same_game = self._games(move.scenario, move.edition.rules) is self.game
            self._expect(move.follows and same_game)
        self._update(edition=move.edition, scenario=move.scenario)

    def _ask(self, ask: Ask) -> None:
        position, question = self.position, self.question
        self._expect(not position.open_ask(ask.name))
        keyed = ask.kind == "roll" or parse_anchor(ask.anchor).needs_dice(self.play)
        if not ask.own:
            if not (question and self.stands(ask)):
                raise UserError("play.other_stakes", subject=ask.subject)
            keyed |= isinstance(question, Choose) and question.seeds and not self._kept()
            ask = replace(ask, topic=question.key)
        ask = self._out.ask = replace(ask, number=position.asks + 1, roll=(position.rolls + 1) * keyed)
        self._update(asks=ask.number, rolls=position.rolls + keyed)
        self._update(**({"own": (*position.own, ask)} if ask.own else {"ask": ask}))

    def _close(self, move: moves.Closing) -> Ask:
        if (ask := self.position.open_ask(move.ask)) is None:
            raise UserError("play.out_of_turn")
        self._expect(KEY.fullmatch(move.key) if ask.roll else not move.key)
        if ask.own:
            self._update(own=tuple(other for other in self.position.own if other != ask))
        else:
            self._update(ask=None, runoff=())
        self._out.ask = ask
        return ask

    def _cancel(self, move: moves.Cancel) -> None:
        if not (ask := self._close(move)).own:
            topic = ask.topic or (self.question.key if self.question else "")
            self._update(runoff=move.tied, cancelled=(topic, self.run.depth, ask.anchor))

    def _settle(self, move: Settle) -> None:
        ask, question = self._close(move), self.question
        seed = Seed.of(move, ask.roll, aside=self.run.depth > 0)
        self._expect(ask.kind != "roll" or seed.number is not None)
        if ask.own:
            self._roll_own(ask, seed)
            return
        self._expect(self.stands(ask))
        assert isinstance(question, Chance | Choose)
        depth = self.run.depth
        if self.position.cancelled and depth <= self.position.cancelled[1]:
            self._update(cancelled=None)
        if isinstance(question, Choose):
            self._out.events += self.run.answer(question.key, fold(move.value))
        if ask.roll and (not isinstance(question, Choose) or question.seeds):
            self._roll(seed, question, depth)

    def _roll_own(self, ask: Ask, seed: Seed) -> None:
        if ask.dice:
            step, stream = rolling(ask.dice, self.game.name), seed.stream()
            item = next(step)
            while isinstance(item, Chance):
                item = step.send(self._chance(seed, stream, item, ask.subject))
            self._out.events.append(Fact(Bare(ask.subject), item))
        elif ask.kind == "roll":
            self._percent(seed, next(iter(ask.rates), None), ask.subject)

    def _roll(self, seed: Seed, opener: Chance | Choose, depth: int) -> None:
        """In record 1, the dice of an interruption ran on into the question that it had interrupted."""
        self._update(used=(*self.position.used, seed))
        share, stream = allowance(opener, self.play.pace == "classic"), seed.stream()
        while (
            isinstance(question := self.question, Chance)
            and (self.run.depth == depth or self.position.edition.record == 1)
            and share.spend(question)
        ):
            answer = self._chance(seed, stream, question, self.subject())
            self._out.events += self.run.answer(question.key, answer)

    def _chance(self, seed: Seed, stream: Stream, question: Chance, subject: str) -> int | tuple[int, ...]:
        if isinstance(question, Dice):
            return tuple(self._die(stream, question.sides) for _ in range(question.count))
        if isinstance(question, Percent):
            return self._percent(seed, question.rate, subject)
        if 100 % question.rows:
            return self._die(stream, question.rows) - 1
        self._out.events.append(row := seed.row(self.play, question.rows))
        return row.row

    def _percent(self, seed: Seed, rate: int | None, subject: str) -> int:
        result, shown = seed.percent(self.play, rate, subject)
        self._out.results.append(result)
        self._out.events.append(shown)
        return result.total

    def _die(self, stream: Stream, sides: int) -> int:
        self._out.events.append(die := Die(sides, stream.below(sides) + 1))
        return die.face

    def _kept(self) -> Seed | None:
        """The kept seed that is next in line for the pending question."""
        any_will_do = isinstance(self.question, Choose | Dice)
        fitting = (seed for seed in self.position.kept if any_will_do or seed.number is not None)
        return next((seed for seed in fitting if seed.aside == (self.run.depth > 0)), None)

    def _use_kept_dice(self) -> None:
        while (
            not self.position.ask and isinstance(question := self.question, Chance) and (seed := self._kept())
        ):
            self._update(kept=tuple(other for other in self.position.kept if other != seed))
            self._out.events.append(moves.Reused(seed.roll))
            self._roll(seed, question, self.run.depth)

    def _act(self, act: moves.Act) -> None:
        leaves_ask_open = isinstance(act, moves.Amended)
        self._expect(not self.game.outcome(self.run.state) and (leaves_ask_open or not self.position.ask))
        self._update(acts=self.position.acts + 1, undoable=self.position.acts + 1)
        match act:
            case moves.Decided() if isinstance(self.question, Decide):
                self._out.events += self.run.answer(self.question.key, fold(act.answer))
            case moves.Amended():
                self._out.events += self.run.amend(fold(act.name), fold(act.value))
            case moves.Interrupted():
                self._out.events += self.run.interrupt(act.sort, act.subject, fold(act.detail))
            case moves.Revised():
                self._change_game(act.scenario, self.position.edition)
            case moves.Upgraded() if act.rules > self.position.edition.rules:
                self._change_game(self.position.scenario, replace(self.position.edition, rules=act.rules))
            case _:
                raise UserError("play.out_of_turn")

    def _change_game(self, scenario: str, edition: Edition) -> None:
        """The step is played again under the new game. Once it has dice in it, it must come out the same."""
        old, game = self.run, self._games(scenario, edition.rules)
        start = dump_state(game, game.carry_over(load_state(old.game, old.start), old.game))
        try:
            new = Run(game, start, old.inputs)
        except UserError:
            raise UserError("play.not_safe_yet") from None
        if not old.is_fresh and not (
            len(new.inputs) == len(old.inputs)
            and (new.question and new.question.key) == (old.question and old.question.key)
            and new.state == game.carry_over(old.state, old.game)
        ):
            raise UserError("play.not_safe_yet")
        if old.question is None:
            self._out.events += new.first_facts
        self.run = new
        self._update(scenario=scenario, edition=edition)

    def _undo(self, history: Iterable[Position]) -> None:
        number = self.position.undoable
        self._expect(number and not self.position.ask)
        seeds = set(self.position.kept)
        for earlier in history:
            if earlier.acts < number:
                break
            seeds.update(earlier.used)
        self._update(
            edition=replace(self.position.edition, rules=earlier.edition.rules),
            scenario=earlier.scenario,
            kept=tuple(sorted(seeds, key=lambda seed: seed.roll)),
            undoable=earlier.undoable,
            runoff=(),
            cancelled=None,
        )
        self.run = self._run_at(earlier)
