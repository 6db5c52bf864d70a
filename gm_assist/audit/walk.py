"""Walk the record item by item: each ask, its reveal, and what was derived from it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from gm_assist.audit import signs
from gm_assist.audit.answers import Answers
from gm_assist.audit.arithmetic import Arithmetic
from gm_assist.audit.finding import Campaign
from gm_assist.audit.reach import Reach
from gm_assist.audit.replaying import Replaying
from gm_assist.audit.report import AuditedRoll
from gm_assist.messages import UserError, message
from gm_assist.thread import moves
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.answering import Reader, game_reader, general_reader, own_reader, within
from gm_assist.thread.moves import Ask, Closing, Item, Settle
from gm_assist.thread.own_asks import recovered, with_labels
from gm_assist.thread.post import Post
from gm_assist.thread.record.editions import record_1
from gm_assist.thread.record.ledger import At, GamePost, Severity
from gm_assist.thread.record.v2.writing import spell_note, spell_working
from gm_assist.thread.rolls import KEY, Seed, hidden_number, source_of
from gm_assist.thread.settling import Case, identity
from gm_assist.thread.text import fold
from gm_assist.thread.trips import FAMILIES, possible_trips


@dataclass(slots=True)
class Open:
    ask: Ask
    post: GamePost
    roll: AuditedRoll | None
    read: Reader
    last_winner: str | None
    beside: bool = False  # asked while another roll was open, and so under a side key
    across_gap: bool = False
    claimed: set[tuple[str, str]] = field(default_factory=set)  # by later asks
    contested: set[tuple[str, str]] = field(default_factory=set)  # that a later ask could have taken


class Walk:
    def __init__(
        self, campaign: Campaign, scenarios: Sequence[Mapping[str, Any]], family: str | None
    ) -> None:
        self.campaign, self.posts, self.rolls = campaign, campaign.ledger.posts, campaign.report.rolls
        begin = next(item for item in self.posts[0].items if isinstance(item, moves.Begin))
        self.play = begin.play
        self.family = family or (begin.family if begin.family in FAMILIES else FAMILIES[0])
        self.replay = Replaying(campaign, begin, scenarios)
        self.whole = not any(post.after_gap for post in self.posts)
        self.ours = {(post.at.post.stamp, post.at.post.trip, post.at.post.body) for post in self.posts}
        self.gm_ids = {post.at.post.id for post in self.posts} - {None, "???"}
        self.gm_trips = {
            item.trip for post in self.posts for item in post.items if isinstance(item, moves.Host)
        }
        self.reach = Reach(campaign.ledger)
        self.host: moves.Host | None = None
        self.open: dict[str, Open] = {}
        self.dice: tuple[Arithmetic, GamePost] | None = None
        self.seeds: dict[int, tuple[Seed, AuditedRoll]] = {}
        self.settled: list[tuple[Answers, Settle]] = []
        self.undone = self.after_gap = False
        self.last_winner: str | None = None
        self.runoff: tuple[str, ...] = ()

    def run(self) -> None:
        if self.play.chance == "board_dice":
            self.campaign.find("warning", message("audit.board_dice"), self.posts[0].at)
        for post in self.posts:
            if post.after_gap:
                self._cross_gap()
            for item in post.items:
                self._take(item, post)
            if not post.may_stop_short:
                self._end_of_working()
            self.replay.end_of(post)
        self.replay.note_state(final=True)
        for opened in self.open.values():
            if opened.roll:
                self.campaign.find(
                    "notice", message("audit.still_open", roll=opened.roll.number), opened.post.at
                )
        self._report_withdrawn()
        signs.report_renumbering(self.campaign, self.settled)
        signs.report_own_dice(self.campaign, self._is_gm)

    def _cross_gap(self) -> None:
        self.replay.stop()
        self.after_gap, self.dice = True, None
        self.open = {
            name: replace(opened, across_gap=True) for name, opened in self.open.items() if opened.roll
        }

    def _take(self, item: Item, post: GamePost) -> None:
        if isinstance(item, moves.Begin):
            self.dice = None
            if post is not self.posts[0] and not item.follows:
                self.campaign.blame(message("audit.unexpected_line", line="▼開幕"), post)
        elif isinstance(item, moves.Move) and (post.may_stop_short or not isinstance(item, moves.Decided)):
            self._end_of_working()
        match item:
            case Ask():
                self._ask(item, post)
                return
            case Settle() | moves.Cancel():
                self._close(item, post)
            case moves.Amended() if "" in self.open and self.replay.referee:
                self._report_step(item, post)
                self._amend_while_open(item, self.open[""], post)
                return
            case moves.Amended() | moves.Interrupted() | moves.Undone() | moves.Revised() | moves.Upgraded():
                self.undone |= isinstance(item, moves.Undone)
                self._report_step(item, post)
            case moves.Host():
                if self.host not in (None, item):  # replies under a GM's trip never count
                    self._report_step(item, post)
                self.host = item
            case moves.Reused() if self.undone and item.roll in self.seeds:
                seed, roll = self.seeds[item.roll]
                self.dice = Arithmetic(seed, self.play, roll, None), post
            case moves.Sum() | moves.Row() | moves.Die() if self.dice:
                if fault := self.dice[0].check(item):
                    self.campaign.blame(fault, post)
            case moves.Stray() | moves.Sum() | moves.Row() | moves.Die() | moves.Reused() if self.whole:
                line = item.text if isinstance(item, moves.Stray) else spell_working(item)
                self.campaign.blame(message("audit.unexpected_line", line=line), post)
        self.replay.take(item, post)

    def _report_step(self, step: Item, post: GamePost) -> None:
        self.campaign.find("notice", message("audit.override", line=spell_note(step)[1:]), post.at)

    def _amend_while_open(self, change: moves.Amended, opened: Open, post: GamePost) -> None:
        """A new wall can rule out a reply that was legal on the map that its writer saw."""
        replies = self.reach.window(opened.post.at, post.at).origins.values()
        before = {At(*reply): opened.read(reply[1]).value for reply in replies if not self._is_gm(reply[1])}
        self.replay.take(change, post)
        for at, value in before.items():
            if value not in (None, opened.read(at.post).value):
                what = message("audit.changed_under", value=value, number=post.at.post.number)
                self.campaign.find("notice", what, at)

    def _end_of_working(self) -> None:
        if self.dice and self.dice[0].owes_result:
            self.campaign.blame(message("audit.no_result", roll=self.dice[0].seed.roll), self.dice[1])
        self.dice = None

    def _ask(self, ask: Ask, post: GamePost) -> None:
        if (earlier := self.open.pop(fold(ask.name), None)) and not earlier.across_gap:
            self.campaign.blame(message("audit.abandoned", number=earlier.post.at.post.number), post)
        try:
            anchor = parse_anchor(ask.anchor)
        except UserError as error:
            self.campaign.blame(message("audit.against_rules", why=error.message), post)
            self._cross_gap()
            return
        if ask.kind == "roll" and anchor.source != source_of(self.play):
            self.campaign.blame(message("audit.wrong_source", anchor=ask.anchor), post)
        due = self.rolls[-1].number + 1 if self.rolls else 1
        if ask.seal and (ask.roll < due or (ask.roll > due and not self.after_gap)):
            self.campaign.blame(message("audit.roll_number", roll=ask.roll, due=due), post)
        outcome = self.replay.take(ask, post)
        seeds = outcome and outcome.ask and outcome.ask.roll
        keyed = ask.kind == "roll" or ask.seal or anchor.needs_dice(self.play) or seeds
        roll = self._new_roll(ask, post.at) if keyed else None
        self.after_gap &= ask.own or not keyed
        ask, read = self._with_reader(ask, post)
        beside = any(other.roll or self._may_have_key(other.ask) for other in self.open.values())
        self.open[fold(ask.name)] = Open(ask, post, roll, read, self.last_winner, beside)

    def _may_have_key(self, ask: Ask) -> bool:
        """Only the rules say whether a choice of the game's seeds dice."""
        return not (self.replay.referee or ask.own)

    def _with_reader(self, ask: Ask, post: GamePost) -> tuple[Ask, Reader]:
        if ask.own:
            own = recovered(ask, post.at.post)
            return with_labels(ask, own), own_reader(with_labels(ask, own), own)
        if self.replay.referee:
            return ask, game_reader(self.replay.referee, ask)
        read, tied = general_reader(ask), self.runoff
        return ask, lambda reply: within(tied, read(reply))

    def _new_roll(self, ask: Ask, at: At) -> AuditedRoll:
        number = ask.roll or (self.rolls[-1].number + 1 if self.rolls else 1)
        self.rolls.append(
            AuditedRoll(number, at.post.number, "unrevealed", at.thread, ask.subject, at.post.trip)
        )
        return self.rolls[-1]

    def _close(self, move: Closing, post: GamePost) -> None:
        opened = self.open.pop(fold(move.ask), None)
        if not move.ask:
            self.runoff = move.tied if isinstance(move, moves.Cancel) else ()
        if opened and opened.across_gap and not self._binds(opened, move.key):
            opened = None
        if opened is None:
            if self.whole if move.ask else not self.after_gap:  # the GM's own asks may stay open for long
                self.campaign.blame(message("audit.nothing_open"), post)
            if move.key:
                number = self.rolls[-1].number + 1 if self.rolls else 1
                self.rolls.append(AuditedRoll(number, None, "missing", post.at.thread, key=move.key))
            return
        if move.key and not opened.roll:
            opened.roll = self._new_roll(opened.ask, opened.post.at)
        trusted = not opened.roll or self._reveal(opened, opened.roll, move.key, post)
        if opened.roll and not KEY.fullmatch(move.key):
            return
        answers = self._answers(opened, move, post, trusted)
        if isinstance(move, Settle):
            self._settle(move, opened, answers)
            signs.report_left_behind(answers, self.reach)
        else:
            answers.check_cancelled(move)
            if opened.roll:
                opened.roll.cancelled = True
        self._hand_down(opened, answers.case)

    def _binds(self, opened: Open, key: str) -> bool:
        if opened.ask.seal:
            return record_1.seals(opened.ask, self.campaign.ledger.public_key, key)
        if opened.post.keys is None:  # a side key, which only a later reveal ties to the chain
            is_beside = opened.beside or not self.whole
            return is_beside and opened.post.at.post.trip in possible_trips(key, self.family)
        return key in opened.post.keys

    def _reveal(self, opened: Open, roll: AuditedRoll, key: str, post: GamePost) -> bool:
        """Whether the asking post is beyond doubt the GM's own."""
        asked = opened.post.at
        repeated = any(
            other.key == key and (other.thread, other.asked_at) != asked.place for other in self.rolls
        )
        roll.key, roll.revealed_at, roll.revealed_in = key, post.at.post.number, post.at.thread
        if repeated or not KEY.fullmatch(key) or not self._binds(opened, key):
            roll.grade = "mismatch"
            self.campaign.blame(message("audit.wrong_key", roll=roll.number, number=asked.post.number), post)
            return False
        roll.grade, roll.hidden = "bound", hidden_number(key, self.play)
        if not opened.ask.seal and opened.post.keys is None:
            roll.grade = "trip_only"
            severity: Severity = "warning" if self.campaign.ledger.ended else "notice"
            self.campaign.find(severity, message("audit.not_yet_chained", roll=roll.number), post.at)
        if opened.ask.seal and roll.trip not in possible_trips(key, self.family):
            self.campaign.find(
                "warning", message("audit.wrong_trip", trip=roll.trip or "-", roll=roll.number), asked
            )
            return False
        return True

    def _is_gm(self, post: Post) -> bool:
        """By trip or signature, never by ID: a household, or a whole mobile network, can share one."""
        by_trip = post.trip is not None and post.trip in self.gm_trips
        return by_trip or (post.stamp, post.trip, post.body) in self.ours

    def _case(self, opened: Open, end: At) -> Case:
        asked, window = opened.post.at, self.reach.window(opened.post.at, end)
        rivals = {other.post.at.post.number for other in self.open.values()} - {asked.post.number}
        known = self.play, window, opened.read, self._is_gm
        return Case(
            opened.ask,
            *known,
            last_winner=opened.last_winner,
            now=end.post.time,
            claimed=opened.claimed,
            rivals=rivals,
        )

    def _hand_down(self, opened: Open, case: Case, to: Sequence[Open] = ()) -> None:
        """A reply that a later ask takes is not an earlier one's."""
        for earlier in to or self.open.values():
            if earlier.post.at.place < opened.post.at.place:
                earlier.claimed |= case.claims()
                readable = (
                    p
                    for p in case.window.posts
                    if case.anchor.source != "body" or case.read(p).kind != "none"
                )
                earlier.contested |= set(map(identity, readable))

    def _answers(self, opened: Open, move: Closing, post: GamePost, trusted: bool) -> Answers:
        for later in reversed(self.open.values()):
            if later.post.at.place > opened.post.at.place:
                self._hand_down(later, self._case(later, post.at), [opened])
        case, referee = (
            replace(self._case(opened, post.at), rulings=move.rulings, key=move.key),
            self.replay.referee,
        )
        excused = {
            reply
            for reply in case.window.posts
            if identity(reply) in opened.contested or (reply.id in self.gm_ids and not reply.trip)
        }
        in_game = opened.ask.kind == "choice" and not opened.ask.own
        menu = referee.menu() if referee and in_game else None
        named = menu.options if menu else None if in_game else opened.ask.options
        certain = (
            trusted and self.campaign.ledger.in_order and self.whole and not (named is None and move.key)
        )
        return Answers(self.campaign, case, opened.post.at, post, certain, excused, named)

    def _settle(self, move: Settle, opened: Open, answers: Answers) -> None:
        found = answers.check(move)
        self.settled.append((answers, move))
        winner = answers.case.resolution.winner if len(found) != 1 or move.tally else found[0]
        self.last_winner = winner.id if winner else None
        taken = [answers.at(post) for post in found]
        for at in taken:
            if self.reach.is_early(at):
                self.campaign.find("warning", message("audit.before_arrival"), at)
            if at.post.id in self.gm_ids:
                self.campaign.find("notice", message("audit.gm_id", id=at.post.id), at)
        if not (roll := opened.roll):
            return
        seed, is_roll = Seed.of(move, roll.number), opened.ask.kind == "roll"
        roll.value = seed.number if is_roll and seed.number is not None else seed.value
        roll.reply, roll.replied_in = (taken[-1].post.number, taken[-1].thread) if taken else (None, 0)
        if taken and signs.is_leaked(seed.key, opened.post, answers.case.window.posts, taken[-1]):
            self.campaign.find("warning", message("audit.leaked", roll=seed.roll), opened.post.at)
        self.seeds[seed.roll] = seed, roll
        self.dice = Arithmetic(seed, self.play, roll, opened.ask.rates), answers.closed

    def _report_withdrawn(self) -> None:
        """Skipping an ask's key is one more way of cancelling it."""
        self.open = {}
        for gone in self.campaign.ledger.withdrawn:
            end = next((post for post in self.posts if post.at.place > gone.at.place), self.posts[-1])
            for ask in (item for item in gone.items if isinstance(item, Ask)):
                with suppress(UserError):  # its anchor may be the very thing that was spoiled
                    case = self._case(Open(ask, gone, None, general_reader(ask), None), end.at)
                    case = replace(case, key=gone.keys[0] if gone.keys and ask.kind == "roll" else "")
                    others = Answers(self.campaign, case, gone.at, end, False, (), None).passed_over()
                    what = message("audit.withdrawn", number=gone.at.post.number, others=others)
                    self.campaign.find("notice", what, end.at)
