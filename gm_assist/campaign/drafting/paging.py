"""The draft's text becomes posts. A picture, an ask and a move's working are never cut."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gm_assist.boards.charset import without_references
from gm_assist.boards.limits import excess, fits
from gm_assist.campaign.aa_files import is_split
from gm_assist.campaign.drafting.checking import Checked, remark
from gm_assist.campaign.storing.models import Chain, Drafted, Part
from gm_assist.messages import Message, message
from gm_assist.thread import moves
from gm_assist.thread.pictures import pieces
from gm_assist.thread.record.v2.grammar import Checkpoint, Item, Skipped, read_post
from gm_assist.thread.record.v2.signing import EVERY, checkpoint_digest, signed_form, with_post
from gm_assist.thread.record.v2.writing import spell_note, spell_own_ask, wrapped
from gm_assist.thread.text import fold

MOST_PARTS = 20
_LONGEST_SIGNATURE = "x" * 86


class UnpostableError(Exception):
    """Its arguments are the lines, from 0, and what is wrong with them."""


@dataclass(frozen=True, slots=True)
class _Post:
    lines: list[int]
    entries: list[int]
    asks: list[Drafted]
    before: list[Item]  # what the record adds above the text
    carried: list[Drafted]
    is_game: bool


class Pager:
    def __init__(self, checked: Checked) -> None:
        self.checked, self.tx, self.draft = checked, checked.tx, checked.draft
        self.shown = [
            line if at in checked.record else checked.placeholders.filled(line)
            for at, line in enumerate(checked.lines)
        ]
        self.chain = self.tx.progress.chain.model_copy()
        self.keyed = {fold(ask.name) for ask in self.tx.published.open_asks if ask.roll and not ask.seal}
        self.parts: list[Part] = []
        self.limits, self.protocol = self.tx.place.limits, self.tx.address.protocol

    def run(self) -> list[Part]:
        """What cannot be posted becomes a remark."""
        try:
            for section in self._sections():
                self._cut(section)
        except UnpostableError as error:
            self.checked.remarks.append(remark("problem", *error.args))
            return []
        if not self.tx.recorded and self.parts:  # nothing says where a move stands, but an ask is last
            for index, entry in enumerate(self.draft.entries):
                self.parts[-1 if isinstance(entry.move, moves.Ask) else 0].entries.append(index)
        return self.parts

    def _sections(self) -> list[list[int]]:
        """Between the cuts that the GM asked for."""
        sections: list[list[int]] = [[]]
        for at, line in enumerate(self.checked.lines):
            sections.append([]) if is_split(line) else sections[-1].append(at)
        if self.tx.config.gm.split and self.tx.recorded:
            moving = {*self.checked.record, *(at for span, _ in self.checked.asks for at in span)}
            sections = [*([at for at in lines if at not in moving] for lines in sections), sorted(moving)]
        return sections

    def _cut(self, lines: list[int]) -> None:
        costs = None
        while self._text(lines):
            if len(self.parts) == MOST_PARTS:
                raise UnpostableError(
                    range(lines[0], lines[-1] + 1), message("draft.too_many_posts", most=MOST_PARTS)
                )
            stop = len(lines)
            if self._fault(lines):
                costs = costs or self._costs(lines)
                stop = self._best_cut(lines, costs)
            self._add(self._post(lines[:stop]))
            lines = lines[stop:]

    def _costs(self, lines: list[int]) -> dict[int, int]:
        """Of a cut above each line where one may be made: 0 between paragraphs, and 1 inside one."""
        rows = [(at, row) for at in lines for row in self.shown[at].split("\n")]
        costs = dict.fromkeys(lines, 1)
        found = pieces([row for _, row in rows], lambda text: fits(text, self.limits, self.protocol))
        costs |= {rows[piece.start][0]: 0 for piece in found}
        pictures = [range(rows[p.start][0], rows[p.stop - 1][0] + 1) for p in found if p.is_picture]
        whole = [*self.checked.spans.values(), *(span for span, _ in self.checked.asks), *pictures]
        inside = {at for span in whole for at in span[1:]}
        return {at: cost for at, cost in costs.items() if at not in inside}

    def _best_cut(self, lines: list[int], costs: dict[int, int]) -> int:
        """The last cut between paragraphs that fits, or else the last of any kind."""
        best: dict[int, int] = {}
        for stop in range(1, len(lines) + 1):
            if (stop == len(lines) or lines[stop] in costs) and self._text(lines[:stop]):
                if fault := self._fault(lines[:stop]):
                    if best:
                        break
                    first = next(at for at in lines if self.shown[at].strip())
                    raise UnpostableError(
                        range(first, lines[stop - 1] + 1), message("draft.uncut", why=fault)
                    )
                best[costs[lines[stop]]] = stop
        return best[min(best)]

    def _text(self, lines: Sequence[int]) -> str:
        text = "\n".join(self.shown[at] for at in lines)
        return text.strip("\n") if text.strip() else ""

    def _post(self, lines: list[int]) -> _Post:
        checked, entries, moving, here = self.checked, self.draft.entries, self.tx.progress.moving, set(lines)
        indexes = [index for index, span in checked.spans.items() if span.start in here]
        asks = [ask for span, ask in checked.asks if span.start in here]
        if not self.tx.recorded:
            return _Post(lines, [], asks, [], asks, is_game=False)
        goes_on = moving and not self.parts and self.tx.published.start is not None
        before: list[Item] = [moves.Continued(self.tx.place.last)] if goes_on else []
        carried = [*(entries[index] for index in indexes), *asks]
        if (before or carried) and self.chain.skipped:
            before.append(Skipped(self.chain.skipped, self.chain.why))
        told = [index for index, entry in enumerate(entries) if not (entry.move or self.parts)]
        return _Post(lines, [*told, *indexes], asks, before, carried, bool(before or carried))

    def _fault(self, lines: list[int]) -> Message | None:
        post = self._post(lines)
        if len({entry.move.own for entry in post.carried if isinstance(entry.move, moves.Ask)}) > 1:
            return message("draft.asks_together")  # the record could not tell whose they are
        mark = (
            Checkpoint(self.chain.spelling, _LONGEST_SIGNATURE, True, "x" * 20)
            if self._is_signed(post)
            else None
        )
        return excess(self._body(post, mark), self.limits, self.protocol)

    def _body(self, post: _Post, mark: Checkpoint | None = None) -> str:
        asks = [
            spell_own_ask(ask.move) for ask in post.asks if isinstance(ask.move, moves.Ask) and post.is_game
        ]
        below = [*asks, *([spell_note(mark, self.chain.spelling)] if mark else [])]
        above = [piece for item in post.before for piece in wrapped(spell_note(item))]
        return "\n".join(
            [*above, self._text(post.lines), *(piece for line in below for piece in wrapped(line, 128))]
        )

    def _is_final(self, post: _Post) -> bool:
        referee, last = self.tx.referee, max(self.checked.spans, default=None)
        return last in post.entries and bool(referee.game.outcome(referee.run.state))

    def _is_signed(self, post: _Post) -> bool:
        items = [*post.before, *(entry.move for entry in post.carried)]
        is_landmark = any(isinstance(item, moves.Begin | moves.Paused | moves.Continued) for item in items)
        return post.is_game and (is_landmark or self._is_final(post) or self.chain.unsigned + 1 >= EVERY)

    def _add(self, post: _Post) -> None:
        tx, gm, moving = self.tx, self.tx.config.gm, self.tx.progress.moving
        name = without_references(gm.name)
        part = Part(
            name=name + gm.signed_name.removeprefix(gm.name) * tx.address.speaks.has_trips,
            mail=gm.mail,
            body=self._body(post),
            lines=post.lines,
            entries=post.entries,
            asks=post.asks,
            after=0 if moving else tx.place.last,
        )
        if moving and not self.parts:
            part.continues, part.subject = tx.place.last, None if moving.url else moving.title
        if post.is_game:
            part.name = f"{name}#{self._sign(post, part)}"
        self._guard_keys(post)
        self.parts.append(part)

    def _sign(self, post: _Post, part: Part) -> str:
        """Gives the part its place in the chain, and returns its key."""
        keys, chain = self.tx.keys, self.chain
        items = self._read_back(post, part.body)
        self.keyed -= {
            fold(entry.move.ask) for entry in post.carried if isinstance(entry.move, moves.Closing)
        }
        asked = {fold(e.move.name) for e in post.carried if e.keyed and isinstance(e.move, moves.Ask)}
        part.side = bool(asked and self.keyed)
        self.keyed |= asked
        key = keys.key(chain.used + 1, part.side)
        covered, unsigned = with_post(chain.covered, items), chain.unsigned + 1
        if self._is_signed(post):
            final = self._is_final(post)
            covered, unsigned = keys.sign(checkpoint_digest(keys.public, covered, chain.spelling, final)), 0
            part.body = self._body(
                post, Checkpoint(chain.spelling, covered, final, "" if self.keyed else key)
            )
        part.chain = self.chain = Chain(
            used=chain.used + 1, covered=covered, unsigned=unsigned, spelling=chain.spelling
        )
        return key

    def _read_back(self, post: _Post, body: str) -> list[Item]:
        """The post must give the moves that it was meant to, and no other."""
        due = [signed_form(item) for item in post.before]
        due += [
            form for entry in post.carried if entry.move for form in (signed_form(entry.move), *entry.working)
        ]
        rows = [at for at in post.lines for _ in self.shown[at].split("\n")]
        skew = (
            next(n for n, at in enumerate(rows) if self.shown[at])
            - len(self._body(replace(post, lines=[], asks=[])).split("\n"))
            + 1
        )
        found = read_post(body, self.tx.wording().thread)
        for item, first, _ in found:
            line = rows[max(0, min(first + skew, len(rows) - 1))]
            is_pick = isinstance(item, moves.Decided)
            if (
                not isinstance(item, Checkpoint)
                and signed_form(item) in due
                and (line in self.checked.record or not is_pick)
            ):
                due.remove(signed_form(item))
            elif not is_pick or self.checked.is_pick_due(line):
                why = message(
                    "draft.stray_pick" if is_pick else "draft.stray", text=self.checked.lines[line][:60]
                )
                raise UnpostableError(range(line, line + 1), why)
        if due:
            raise UnpostableError(range(post.lines[0], post.lines[-1] + 1), message("draft.unreadable"))
        return [each.item for each in found]

    def _guard_keys(self, post: _Post) -> None:
        """No key goes out early, as it would if the GM kept a copy of a result that was then withdrawn."""
        tx = self.tx
        still_open = [
            ask for ask in tx.published.open_asks if ask.roll and ask in tx.referee.position.open_asks
        ]
        secret = [tx.key_of(ask, tx.asked(ask)) for ask in still_open]
        secret += [tx.keys.key(tx.progress.chain.used + 1, side) for side in (False, True)]
        for at in post.lines:
            if any(key[:8] in self.shown[at].replace(" ", "") for key in secret):
                raise UnpostableError(range(at, at + 1), message("draft.secret_key"))
