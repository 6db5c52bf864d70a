"""The draft's text, read back: where its moves stand, and what the GM asks in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from gm_assist.boards.address import has_comma
from gm_assist.campaign.aa_files import is_split
from gm_assist.campaign.drafting.merging import lines_of
from gm_assist.campaign.drafting.placeholders import Placeholders
from gm_assist.campaign.profiles import may_have_dice
from gm_assist.campaign.storing.models import Draft, Drafted, Own, Remark, note
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import Message, message
from gm_assist.rules.engine import Decide
from gm_assist.thread import moves
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.open_table import OwnAsk, find_asks, pending_dice
from gm_assist.thread.own_asks import as_move, unique_subject
from gm_assist.thread.record.v2.grammar import Found, Item, read_post
from gm_assist.thread.record.v2.signing import signed_form


def remark(kind: str, lines: range, said: Message | None = None, **more: object) -> Remark:
    """`lines` count from 0."""
    known = {"kind": kind, "first": lines.start + 1, "last": lines.stop, "note": note(said) if said else {}}
    return Remark.model_validate(known | more)


def _in_order(forms: Sequence[str]) -> list[str]:
    """A post gathers its dice in one place."""
    return sorted(forms, key=lambda form: form.startswith("die\t"))


def _numbers(item: Item) -> list[int]:
    """Of the replies that it names, which its signed form leaves out."""
    cites = [ruling.reply for ruling in getattr(item, "rulings", ())] + list(getattr(item, "taken", ()))
    return [cite.number for cite in cites]


@dataclass
class Checked:
    """Lines count from 0."""

    tx: Transaction
    draft: Draft
    spans: dict[int, range] = field(default_factory=dict)  # of each entry's move, by its index
    asks: list[tuple[range, Drafted]] = field(default_factory=list)  # the GM's own
    remarks: list[Remark] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.lines = lines_of(self.draft.text)
        self.placeholders = Placeholders(self.tx, self.draft.text)
        if self.tx.recorded:
            self._find_moves()

    def _find_moves(self) -> None:
        found, at = read_post(self.draft.text, self.tx.wording().thread, whole_draft=True), 0
        for index, entry in enumerate(self.draft.entries):
            if entry.move is None:
                continue
            if match := next(self._matches(entry, found, at), None):
                first, at = match
                self.spans[index] = range(found[first].first, found[at - 1].last + 1)
                self.remarks.append(remark("record", self.spans[index]))
            else:
                missing = message("draft.broken", lines="\n".join(record_lines(entry)))
                self.remarks.append(remark("broken", range(-1, 0), missing, entry=index))

    def _matches(self, entry: Drafted, found: list[Found], start: int) -> Iterator[tuple[int, int]]:
        assert entry.move
        for at in range(start, len(found)):
            item = found[at].item
            if type(item) is type(entry.move) and signed_form(item) == signed_form(entry.move):
                rest = enumerate(found[at + 1 :], at + 1)
                below = takewhile(lambda each: isinstance(each[1].item, moves.Working | moves.Decided), rest)
                shown = [(n, signed_form(f.item)) for n, f in below if isinstance(f.item, moves.Working)]
                shown = shown[: len(entry.working)]
                same_working = _in_order([form for _, form in shown]) == _in_order(entry.working)
                if same_working and _numbers(item) == _numbers(entry.move):
                    yield at, (shown[-1][0] if shown else at) + 1

    def is_pick_due(self, line: int) -> bool:
        """Whether a 《》 on this line would be taken for the GM's pick."""
        following = (index for index, span in self.spans.items() if span.stop > line)
        if (index := next(following, None)) is None:
            return isinstance(self.tx.referee.question, Decide)
        entry = self.draft.entries[index]
        return entry.after_pick and (line < self.spans[index].start or isinstance(entry.move, moves.Decided))

    @cached_property
    def record(self) -> set[int]:
        return {line for span in self.spans.values() for line in span}

    @cached_property
    def own_text(self) -> str:
        """With the product's lines blanked, so that no ask or die of the game's is taken for the GM's."""
        written = set(self.draft.written)
        return "\n".join(
            "" if at in self.record or line in written or is_split(line) else line
            for at, line in enumerate(self.lines)
        )

    def find_asks(self) -> None:
        if not self.own_text.strip():
            return
        tx, known = self.tx, self.placeholders
        after = 1 if tx.progress.moving else tx.place.last + 1
        found = find_asks(self.own_text, after, known.values, self.draft.corrections, known.secrets)
        dice = pending_dice(self.own_text, known.values, known.tables)
        taken = [*tx.published.own, *(e.move for e in self.draft.entries if isinstance(e.move, moves.Ask))]
        for own in found.asks:
            taken.append(move := unique_subject(as_move(own, tx.setup.play), taken))
            keyed = move.kind == "roll" or parse_anchor(move.anchor).needs_dice(tx.setup.play)
            self.asks.append((_span(own), Drafted(move=move, lines=[], own=Own(ask=own), keyed=keyed)))
            if lacking := lack(tx, move.anchor):
                self.remarks.append(remark("problem", _span(own), lacking, key=own.key, choices=["story"]))
            choices = [each.id for each in own.alternatives]
            self.remarks.append(remark("ask", _span(own), own.explain(), key=own.key, choices=choices))
        for own in found.dismissed:
            self.remarks.append(remark("dismissed", _span(own), message("draft.story"), key=own.key))
        for doubt in found.doubts:
            choices = [each.id for each in doubt.choices]
            self.remarks.append(
                remark("doubt", _line(doubt.line), doubt.message, key=doubt.key, choices=choices)
            )
        for die in dice.dice:
            self.remarks.append(remark("dice", _line(die.line), message("draft.die", dice=die.expression)))
        for problem in (*found.problems, *dice.problems):
            choices = ["story"] if problem.key else []
            self.remarks.append(
                remark("problem", _line(problem.line), problem.message, key=problem.key, choices=choices)
            )


def lack(tx: Transaction, anchor: str) -> Message | None:
    """What an anchor needs of the board, and would wait for in vain."""
    parsed = parse_anchor(anchor)
    if parsed.needs_comma and not has_comma(tx.address, tx.recent_posts(10)):
        return message("draft.no_comma")
    if parsed.source == "board_dice" and not may_have_dice(tx.campaign.home, tx.address):
        return message("draft.no_dice")
    return None


def _span(own: OwnAsk) -> range:
    return range(own.lines[0] - 1, own.lines[1])


def _line(number: int) -> range:
    return range(number - 1, number)


def record_lines(entry: Drafted) -> list[str]:
    """Those of an entry's lines that a reader of the record needs."""
    found = read_post("\n".join(entry.lines), whole_draft=True)
    needed = (
        each
        for each in found
        if isinstance(entry.move, moves.Decided) or not isinstance(each.item, moves.Decided)
    )
    return [
        entry.lines[at] for at in sorted({at for each in needed for at in range(each.first, each.last + 1)})
    ]
