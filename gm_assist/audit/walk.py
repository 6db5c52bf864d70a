"""Walk the record line by line: each ask, its reveal, and what was derived from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from gm_assist.audit.answers import Answers, window_between
from gm_assist.audit.arithmetic import Arithmetic
from gm_assist.audit.chain import At, Record
from gm_assist.audit.ending import check_tail
from gm_assist.audit.reading import reader_by_labels
from gm_assist.audit.replaying import Replay
from gm_assist.audit.report import AuditedRoll
from gm_assist.messages import Message, UserError, message
from gm_assist.thread import replies
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.asking import source_of
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Reading
from gm_assist.thread.record import lines as kinds
from gm_assist.thread.record.forms import Line
from gm_assist.thread.record.house import announced
from gm_assist.thread.record.moves import Ask, Begin, Cancel, Group, Move, Settle, moves_in, terms_in
from gm_assist.thread.record.signing import seal
from gm_assist.thread.referee import within_runoff
from gm_assist.thread.rolls import KEY, Seed, hidden_number
from gm_assist.thread.settling import Case, Window, seed_of
from gm_assist.thread.trips import FAMILIES, possible_trips

_GAP = kinds.Unknown("")  # stands for the lines of missing posts


@dataclass(slots=True)
class Open:
    ask: Ask
    at: At
    roll: AuditedRoll | None
    runoff: list[str]
    across_gap: bool = False


class Walk:
    def __init__(self, record: Record, scenario: Mapping[str, Any] | None, family: str | None) -> None:
        self.record, self.scenario, self.family = record, scenario, family
        self.lines: list[Line] = []
        self.owners: list[At] = []
        self.cuts: dict[int, int] = {}
        self._lay_out()
        self.whole = _GAP not in self.lines
        unbroken = len(self.lines) if self.whole else self.lines.index(_GAP)
        self.replay = Replay(record, self.lines[:unbroken], self.owners)
        record.report.replay_stopped = not self.whole
        self.gm_ids = {signed.at.post.id for signed in record.posts} - {None, "???"}
        self.host: kinds.Host | None = None
        self.open: Open | None = None
        self.dice: Arithmetic | None = None
        self.seeds: dict[int, tuple[Seed, AuditedRoll]] = {}
        self.undone = self.after_gap = False
        self.last_winner: str | None = None
        self.runoff: list[str] = []

    def _lay_out(self) -> None:
        for number, (at, claim) in enumerate(self.record.posts):
            missing = number and claim.tag.number > self.record.posts[number - 1].claim.tag.number + 1
            for line in [_GAP] * missing + list(claim.lines):
                if isinstance(line, kinds.Continued):
                    self.cuts[at.thread - 1] = line.last
                else:
                    self.lines.append(line)
                    self.owners.append(at)

    def error(self, what: Message, at: At) -> None:
        self.record.find("error", what, at)

    def run(self) -> None:
        moves = dict(moves_in(self.lines))
        begin = moves[0]
        assert isinstance(begin, Begin)
        try:
            self.play = announced(begin.all(kinds.HouseRules))
        except ValueError:
            self.record.find(
                "error" if self.whole else "warning", message("audit.no_house_rules"), self.owners[0]
            )
            return
        stated = begin.all(kinds.Opening)[0].family
        self.family = self.family or (stated if stated in FAMILIES else FAMILIES[0])
        if self.play.chance == "board_dice":
            self.record.find("warning", message("audit.board_dice"), self.owners[0])
        self.replay.start(begin, self.play, self.scenario)
        index, last_move = 0, max(moves)
        while index < len(self.lines):
            move = moves.get(index)
            length = len(move.lines) if isinstance(move, Group) else 1
            if move:
                self._move(move, self.owners[index], self.owners[index + length - 1], first_move=not index)
                self.replay.step()
            else:
                self._line(index, may_be_unfinished=index > last_move)
            index += length
        self.replay.step()
        if self.open and self.open.roll:
            self.record.find("notice", message("audit.still_open", roll=self.open.roll.number), self.open.at)
        if not any(isinstance(line, kinds.Ended) for line in self.lines[last_move:]):
            check_tail(self.record, self.open.ask if self.open else None)

    def _move(self, move: Move, first: At, last: At, first_move: bool) -> None:
        if self.dice and self.dice.owes_result:
            self.error(message("audit.no_result", roll=self.dice.seed.roll), first)
        self.dice = None
        match move:
            case Ask():
                self._ask(move, last)
            case Settle() | Cancel():
                self._close(move, first)
            case Begin() if not first_move:
                self.error(message("audit.unexpected_line", line=str(move.lines[0])), first)
            case kinds.Host():
                self.host = move
            case kinds.Amended() | kinds.Aside() | kinds.Undone():
                self.undone |= isinstance(move, kinds.Undone)
                self.record.find("notice", message("audit.override", line=str(move)[1:]), first)

    def _line(self, index: int, may_be_unfinished: bool) -> None:
        line, at = self.lines[index], self.owners[index]
        if line is _GAP:
            self.after_gap, self.dice = True, None
            self.open = self.open if self.open and self.open.roll else None
            if self.open:
                self.open.across_gap = True
        elif isinstance(line, kinds.Reused) and self.undone and line.roll in self.seeds:
            self.dice = Arithmetic(self.seeds[line.roll][0], self.play, self.seeds[line.roll][1], None)
        elif isinstance(line, kinds.Sum | kinds.Row | kinds.Faces) and self.dice:
            if fault := self.dice.check(line):
                self.error(fault, at)
        elif not isinstance(line, kinds.GameLine | kinds.Ended) and self.whole:
            derived = isinstance(line, kinds.Sum | kinds.Row | kinds.Faces | kinds.Reused | kinds.Unknown)
            if derived or not may_be_unfinished:
                self.error(message("audit.unexpected_line", line=str(line)), at)

    def _ask(self, ask: Ask, at: At) -> None:
        rolls, sealed, stakes = self.record.report.rolls, ask.one(kinds.Seal), ask.one(kinds.Stakes)
        if self.open and not self.open.across_gap:
            self.error(message("audit.abandoned", number=self.open.at.post.number), at)
        roll = None
        if sealed:
            due = rolls[-1].number + 1 if rolls else 1
            if (
                (sealed.roll != due and not self.after_gap)
                or sealed.roll < due
                or (stakes and stakes.roll != sealed.roll)
            ):
                self.error(message("audit.roll_number", roll=sealed.roll, due=due), at)
            rolls.append(
                roll := AuditedRoll(
                    sealed.roll, at.post.number, "unrevealed", at.thread, ask.subject, at.post.trip
                )
            )
            self.after_gap = False
        self.open, self.runoff = Open(ask, at, roll, self.runoff), []
        try:
            if (parse_anchor(ask.anchor).source != source_of(self.play)) and stakes:
                self.error(message("audit.wrong_source", anchor=ask.anchor), at)
        except UserError as error:
            self.error(message("audit.against_rules", why=error.message), at)
            self.open, self.after_gap = None, True

    def _close(self, move: Settle | Cancel, at: At) -> None:
        opened, self.open, key = self.open, None, move.one(kinds.Key)
        self.runoff = [label for line in move.all(kinds.Runoff) for label in terms_in(line.tied)]
        last_winner = self.last_winner
        if isinstance(move, Settle):
            self.last_winner = move.winner
        if opened is None or (opened.roll and opened.roll.number) != (key and key.roll):
            if not self.after_gap:
                self.error(message("audit.unexpected_line", line=str(move.lines[0])), at)
            if key:
                self.record.report.rolls.append(
                    AuditedRoll(key.roll, None, "missing", at.thread, key=key.key)
                )
            return
        trusted = not (key and opened.roll) or self._reveal(opened, opened.roll, key, at)
        if key and not KEY.fullmatch(key.key):
            return
        window = window_between(self.record, opened.at, at, self.cuts)
        trip = self.host.trip if self.host and self.host.trip != kinds.NO_TRIP else None
        rulings = [line for line in move.all(kinds.Cite) if not isinstance(line, kinds.Taken)]
        read, knows_game = self._reader(opened, move, window)
        case = Case(
            opened.ask,
            self.play,
            window,
            read,
            rulings,
            key.key if key else None,
            trip,
            last_winner,
            at.post.time,
        )
        certain = trusted and self.record.in_order and self.whole and (knows_game or not key)
        same_reader = knows_game and self.host is not None and self.host.reader == replies.REVISION
        answers = Answers(self.record, case, opened.at, at, certain, same_reader)
        if isinstance(move, Settle):
            self._settle(move, opened, answers)
            return
        answers.check_cancelled(move)
        if opened.roll:
            opened.roll.cancelled = True

    def _reveal(self, opened: Open, roll: AuditedRoll, key: kinds.Key, at: At) -> bool:
        """Whether the asking post is beyond doubt the GM's own."""
        repeated = any(other.key == key.key for other in self.record.report.rolls)
        roll.key, roll.revealed_at, roll.revealed_in = key.key, at.post.number, at.thread
        digest = seal(self.record.key, key.roll, opened.ask.terms, key.key)
        if repeated or not KEY.fullmatch(key.key) or digest != opened.ask.all(kinds.Seal)[0].digest:
            roll.grade = "mismatch"
            self.error(message("audit.wrong_key", roll=key.roll, number=opened.at.post.number), at)
            return False
        roll.grade, roll.hidden = "bound", hidden_number(key.key, self.play)
        if roll.trip not in possible_trips(key.key, self.family or ""):
            self.record.find(
                "warning", message("audit.wrong_trip", trip=roll.trip or "-", roll=key.roll), opened.at
            )
            return False
        return True

    def _reader(self, opened: Open, move: Group, window: Window) -> tuple[Callable[[Post], Reading], bool]:
        """The reader, and whether it is the one that the campaign used."""
        if opened.ask.one(kinds.Stakes):
            return lambda post: replies.read_number(post.body, 1, 100, post.number), True
        if self.replay.referee and self.replay.referee.position.ask:
            return self.replay.referee.read, True
        by_labels = reader_by_labels(opened.ask, move, window)
        return lambda post: within_runoff(by_labels(post), opened.runoff), not opened.ask.labels

    def _settle(self, move: Settle, opened: Open, answers: Answers) -> None:
        taken = [answers.at(post) for post in answers.check(move)]
        for at in taken:
            if at.post.id in self.gm_ids:
                self.record.find("notice", message("audit.gm_id", id=at.post.id), at)
        if not (opened.roll and (seed := seed_of(move))):
            return
        roll, stakes = opened.roll, opened.ask.one(kinds.Stakes)
        roll.value = seed.value if seed.number is None or not stakes else seed.number
        roll.reply, roll.replied_in = (taken[-1].post.number, taken[-1].thread) if taken else (None, 0)
        for post in (opened.at.post, *answers.case.window.posts) if taken else ():
            if post.stamp < taken[-1].post.stamp and seed.key[:8] in post.name + post.mail + post.body:
                self.record.find("warning", message("audit.leaked", roll=seed.roll), opened.at)
        self.seeds[seed.roll] = seed, roll
        self.dice = Arithmetic(seed, self.play, roll, stakes.rates if stakes else ())
