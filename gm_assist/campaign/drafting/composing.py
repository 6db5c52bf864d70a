"""What the product has to post: it follows from the published position, the replies and the GM's intents."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain

from gm_assist.campaign.drafting.closing import Live, closings, verdict_of
from gm_assist.campaign.storing.models import Draft, Drafted, Held, Intent, Own, note
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import UserError
from gm_assist.rules.engine import Chance, Choose, Decide
from gm_assist.thread import moves
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.asking import default_anchor
from gm_assist.thread.hashing import rules_fingerprint
from gm_assist.thread.moves import Closing, Move, Settle
from gm_assist.thread.own_asks import as_move, asked_again, unique_subject
from gm_assist.thread.record.editions import LATEST
from gm_assist.thread.record.v2.signing import signed_form
from gm_assist.thread.referee import Outcome, Position, Referee
from gm_assist.thread.text import fold

_WAITS = ("play.not_safe_yet", "draft.result_gone")
_WHY_CANCELLED = {
    "battle": "臨時の戦闘を挟むため",
    "undo": "訂正のため",
    "pause": "中断のため",
    "revision": "改訂のため",
}


def question_of(referee: Referee) -> str:
    """Names the pending question, so that what the GM meant for it never goes to another."""
    run = referee.run
    return f"{run.question.key} {run.depth} {referee.turn} {run.answers}" if run.question else "-"


class Composer:
    def __init__(self, tx: Transaction, asks: list[Live]) -> None:
        self.tx, self.asks, self.wording = tx, asks, tx.wording()
        self.referee = tx.referee_at(tx.published)
        self.history: list[Position] = []
        self.draft = Draft()
        self.settled: set[int] = set()

    def compose(self, has_text: bool) -> Draft:
        """`has_text` is whether the GM has something of their own to post."""
        tx, draft = self.tx, self.draft
        closed = closings(tx, self.asks)
        draft.closings = [move for _, move in closed]
        if tx.progress.moving:
            self._tell(self._heading())
        self._keep_house()
        kept = 0 if tx.published.start is None or tx.progress.moving else len(draft.entries)
        result = next((move for live, move in closed if not live.ask.own and isinstance(move, Settle)), None)
        early = [intent for intent in tx.intents if intent.before_result and result]
        for intent in early:
            self._ahead_of(result, intent)
        for live, move in closed:
            self._close(live, move)
        for intent in (intent for intent in tx.intents if intent not in early):
            self._follow(intent)
        for intent in tx.intents:  # the turn that held a revision back may have ended since
            if intent.kind == "revision" and intent.id in draft.held:
                del draft.held[intent.id]
                self._follow(intent)
        self._go_on()
        if len(draft.entries) == kept and not has_text:  # nothing is posted only to keep house
            draft.entries = []
        if draft.entries:
            draft.position = tx.campaign.keep_to_look_at(self.referee).position
        return draft

    def _play(self, move: Move, intent: int = 0, own: Own | None = None) -> Outcome:
        referee = self.referee
        after_pick, subject = isinstance(referee.question, Decide), referee.subject()
        outcome = referee.apply(move, chain(reversed(self.history), self.tx.positions()))
        self.history.append(referee.position)
        entry = Drafted(
            move=move,
            lines=self.wording.move(move, outcome, referee, subject),
            working=[signed_form(working) for working in outcome.workings],
            intent=intent,
            own=own,
            keyed=isinstance(move, moves.Ask) and bool(outcome.ask and outcome.ask.roll),
            after_pick=after_pick,
            results=outcome.results,
        )
        self.draft.entries.append(entry)
        return outcome

    def _tell(self, lines: list[str], intent: int = 0) -> None:
        self.draft.entries.append(Drafted(lines=lines, intent=intent))

    @contextmanager
    def _whole_or_held(self, intent: Intent | None) -> Iterator[None]:
        position, entries, history = self.referee.position, len(self.draft.entries), len(self.history)
        try:
            yield
        except UserError as error:
            self.referee = self.tx.referee_at(position)
            del self.draft.entries[entries:], self.history[history:]
            if intent:
                self.tx.refusals[intent.id] = error
                self.draft.held[intent.id] = Held(why=note(error.message), waits=error.message.key in _WAITS)

    def _heading(self) -> list[str]:
        """For a new thread's readers. It is story: the record already holds all of it."""
        words, game = self.wording.words, self.referee.game
        lines = words.lines("共通/前スレ", URL=self.tx.place.url)
        if self.tx.published.start is not None:
            lines += [*game.introduce(words), *game.sheet(self.referee.run.state, words)]
        return [*(line.translate(str.maketrans("《》", "〈〉")) for line in lines), ""]

    def _keep_house(self) -> None:
        tx, position, earlier = self.tx, self.tx.published, self.tx.progress.earlier
        if position.start is None or earlier:
            setup = tx.setup
            begin = moves.Begin(
                moves.Edition(LATEST if tx.recorded else None, position.edition.rules),
                setup.game,
                setup.family,
                setup.play,
                rules_fingerprint(tx.campaign.library.data(position.scenario)),
                # The rules of play are announced in words, and the anchors by each ask.
                tuple(setting for setting in setup.settings.items() if not setting[0].startswith("play.")),
                tx.keys.public,
                tx.keys.key(0),
                earlier.link if earlier and earlier.posted else "",
            )
            self._play(begin)
        if position.gm_trip != tx.gm_trip and tx.recorded:
            self._play(moves.Host(tx.gm_trip))

    def _ahead_of(self, result: Settle | None, intent: Intent) -> None:
        """An override that the drafted result is worked out again under."""
        with self._whole_or_held(intent):
            for move in intent.moves:
                self._play(move, intent.id)
            if result and not self._takes(result):
                raise UserError("campaign.would_reroll")

    def _takes(self, result: Settle) -> bool:
        try:
            self.tx.referee_at(self.referee.position).apply(result)
        except UserError:
            return False
        return True

    def _close(self, live: Live, move: Closing, intent: int = 0) -> None:
        before = self.referee.position
        with self._whole_or_held(None):
            outcome = self._play(move, intent)
            entry, own = self.draft.entries[-1], live.asked.own
            entry.verdict = verdict_of(live, move, outcome)
            if isinstance(move, Settle):
                self.settled.add(live.ask.number)
                if not own:
                    self.draft.before_result = before
                elif own.ask.kind in ("roll", "number") and not (live.ask.rates or live.ask.dice):
                    rolled = [result.total for result in outcome.results] or move.value.split("、")
                    entry.lines += [
                        line for n in rolled for line in self.wording.own_outcome(own.ask, int(n))
                    ]
            elif own and not intent:
                self._ask_again(live, move.tied)
        if self.referee.position is before:  # the rules no longer take an option that was on the menu
            self._play(live.cancelled("条件が変わったため"))

    def _ask_again(self, live: Live, tied: tuple[str, ...] = (), intent: Intent | None = None) -> None:
        own = live.asked.own
        assert own
        anchor = parse_anchor(intent.text, self.tx.place.last).text if intent and intent.text else None
        labels = own.labels or [option.label for option in own.ask.options]
        again = own.model_copy(update={"ask": asked_again(own.ask, anchor, tied), "labels": labels})
        self._ask_own(again, live.ask.dice, intent.id if intent else 0)

    def _ask_own(self, own: Own, dice: str, intent: int) -> None:
        move = replace(as_move(own.ask, self.tx.setup.play, spell_labels=True), dice=dice)
        self._play(unique_subject(move, self.referee.position.own), intent, own)

    def _open(self, number: int) -> Live | None:
        still_open = [ask.number for ask in self.referee.position.open_asks]
        return next((live for live in self.asks if live.ask.number == number and number in still_open), None)

    def _cancel(self, live: Live | None, reason: str, intent: Intent) -> None:
        """Its key goes public, so the other rolls that share the key are cancelled too, and asked again."""
        if live is None:
            return
        siblings = [other for other in self.asks if other is not live and other.key == live.key != ""]
        for each in (live, *siblings):
            self._close(each, each.cancelled(reason), intent.id)
        for sibling in siblings:
            self._ask_again(sibling)

    def _cancel_games(self, reason: str, intent: Intent) -> None:
        ask = self.referee.position.ask
        self._cancel(self._open(ask.number) if ask else None, reason, intent)

    def _follow(self, intent: Intent) -> None:
        with self._whole_or_held(intent):
            if self._open(intent.after):
                raise UserError("draft.result_gone")
            if intent.ask and (live := self._open(intent.ask)):
                self._about_ask(intent, live)
            elif intent.ask and not (
                intent.kind == "ruling" and any(a.ask.number == intent.ask for a in self.asks)
            ):
                raise UserError("draft.answered" if intent.ask in self.settled else "draft.ask_closed")
            elif intent.own:
                self._ask_own(intent.own, intent.text, intent.id)
            elif intent.kind == "recap":
                words, game = self.wording.words, self.referee.game
                before = self.tx.campaign.looking_at(self.tx.published).run.state
                lines = [*words.lines("共通/あらすじ", 題名=game.title), *game.recap(before, words), ""]
                self.draft.entries.insert(0, Drafted(lines=lines, intent=intent.id))
            elif intent.moves:
                self._act(intent)

    def _about_ask(self, intent: Intent, live: Live) -> None:
        if intent.kind == "nudge":
            link = (
                f">>{live.case.window.ask.number}"
                if live.case and live.asked.thread == self.wording.thread
                else "前スレ"
            )
            self._tell(self.wording.words.lines("共通/催促", レス=link, 題目=live.ask.subject), intent.id)
        elif intent.kind in ("anchor", "cancel"):
            self._cancel(live, intent.reason, intent)
            if intent.kind == "anchor" and live.ask.own:
                self._ask_again(live, intent=intent)

    def _act(self, intent: Intent) -> None:
        if intent.kind == "decision" and intent.question not in ("", question_of(self.referee)):
            raise UserError("draft.other_question")
        if intent.kind in ("pause", "resume") and self.referee.position.paused == (intent.kind == "pause"):
            raise UserError("play.out_of_turn")
        if intent.kind in _WHY_CANCELLED:
            self._cancel_games(_WHY_CANCELLED[intent.kind], intent)
        listed = self._listed()
        for move in intent.moves:
            self._play(move, intent.id)
        if (ask := self.referee.position.ask) and not (self.referee.stands(ask) and listed == self._listed()):
            self._cancel_games("条件が変わったため", intent)

    def _listed(self) -> list[str]:
        menu = self.referee.menu() if self.referee.position.ask else None
        return [fold(option.label) for option in menu.options] if menu else []

    def _go_on(self) -> None:
        """Put the next question to the players, if it is theirs."""
        referee, words, entries = self.referee, self.wording.words, self.draft.entries
        position, question = referee.position, referee.question
        outcome, was = referee.game.outcome(referee.run.state), self.tx.campaign.looking_at(self.tx.published)
        if outcome and not was.game.outcome(was.run.state):
            self._tell(self.wording.ending(outcome))
        for live in self.asks if self.tx.progress.moving else ():
            if self._open(live.ask.number):
                self._tell(words.lines("共通/安価の持ち越し", 題目=live.ask.subject))
        owns = [
            *(live.asked.own for live in self.asks if self._open(live.ask.number)),
            *(e.own for e in entries),
        ]
        is_held = position.ask or position.paused or any(own and own.holds_game for own in owns)
        chosen = self._chosen_anchor()
        if is_held or not isinstance(question, Chance | Choose):
            return
        for intent in filter(None, [chosen]):
            with self._whole_or_held(intent):
                anchor = intent.text or self._anchor_as_before(question)
                self._play(
                    referee.pose(anchor, self.tx.place.last * (not self.tx.progress.moving)), intent.id
                )
        if not self.referee.position.ask:
            self._play(self.referee.pose(self._anchor_as_before(question)))
        if any(entry.lines for entry in entries[:-1]) and entries[-1].lines[0]:
            entries[-1].lines.insert(0, "")
        self.draft.asking = len(entries[-1].lines)

    def _chosen_anchor(self) -> Intent | None:
        """The GM's last word on the pending question's anchor. One for another question waits for that."""
        chosen = None
        for intent in self.tx.intents:
            is_games = not any(live.ask.number == intent.ask and live.ask.own for live in self.asks)
            if intent.kind != "anchor" or not is_games or intent.id in self.draft.held:
                continue
            if intent.question in ("", question_of(self.referee)):
                chosen = intent
            elif not intent.ask:
                why = note(UserError("draft.other_question").message)
                self.draft.held[intent.id] = Held(why=why, waits=self.referee.run.depth > 0)
        return chosen

    def _anchor_as_before(self, question: Chance | Choose) -> str:
        """A question that is put again, after a tie, a pause or a cancellation, keeps its anchor."""
        key, depth, anchor = self.referee.position.cancelled or ("", 0, "")
        again = (
            parse_anchor(anchor).repeated()
            if (key, depth) == (question.key, self.referee.run.depth)
            else None
        )
        return (
            again.text
            if again
            else default_anchor(self.tx.setup.play, question.key, isinstance(question, Chance))
        )
