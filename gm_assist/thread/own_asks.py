"""An ask of the GM's own as the record has it, which is less than the post says."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, count

from gm_assist.rules.play import PlayRules
from gm_assist.thread.anchors import Anchor, parse_anchor
from gm_assist.thread.moves import Ask, Decided
from gm_assist.thread.open_table import OwnAsk, find_asks
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Option
from gm_assist.thread.record.v2.grammar import read_post
from gm_assist.thread.record.v2.writing import quotable
from gm_assist.thread.rolls import source_of
from gm_assist.thread.text import fold, spaced, without_brackets

_LONGEST_SUBJECT = 20
_LONGEST_TELLING = 5  # lines below a result
_PLAIN_SUBJECT = str.maketrans("", "", "「」【】《》#＃")


def as_move(own: OwnAsk, play: PlayRules, spell_labels: bool = False) -> Ask:
    """The labels, rows and modifiers stand in the GM's own text, so the record only points at them."""
    anchor = parse_anchor(own.anchor)
    if own.kind == "roll":
        anchor = replace(anchor, source=source_of(play))  # type: ignore[arg-type]
    marks = [option.mark for option in own.options]
    if spell_labels or not all(marks):
        options = tuple(
            Option(without_brackets(option.label), mark=str(mark))
            for mark, option in enumerate(own.options, 1)
        )
    else:
        options = tuple(Option("", mark=spaced(mark)) for mark in marks)
    is_plain_check = own.kind == "roll" and not (own.modifier or own.specials or own.rows or own.secret)
    return Ask(
        subject_of(own),
        anchor.text,
        own.kind,
        (own.rate,) if is_plain_check and own.rate is not None and 0 <= own.rate <= 100 else (),
        options,
        own=True,
        bounds=own.bounds if own.kind == "number" else (1, 100),
        default=quotable(own.default),
    )


def subject_of(own: OwnAsk) -> str:
    return " ".join(own.subject.translate(_PLAIN_SUBJECT).split())[:_LONGEST_SUBJECT] or "安価"


def unique_subject(ask: Ask, others: Iterable[Ask]) -> Ask:
    """A result names its ask, so no two that are open may share a name."""
    taken = {fold(other.name) for other in others}
    names = (f"{ask.subject}{number}" for number in chain([""], count(2)))
    return replace(ask, subject=next(name for name in names if fold(name) not in taken))


def asked_again(own: OwnAsk, anchor: str | None, tied: Collection[str] = ()) -> OwnAsk:
    """On its own, with its options numbered afresh. A run-off has only those that were `tied`."""
    earlier = parse_anchor(own.anchor)
    again = replace(parse_anchor(anchor), source=earlier.source) if anchor else earlier.repeated()
    labels = [option.label for option in own.options if not tied or option.label in tied]
    return replace(
        own,
        anchor=(again or Anchor(source=earlier.source)).text,
        options=tuple(Option(label, mark=str(mark)) for mark, label in enumerate(labels, 1)),
        default="" if tied else own.default,
        part=None,
    )


def _as_typed(body: str) -> Iterator[str]:
    """What the GM's own text may be. Nothing says where the words that tell a result end."""
    lines = [line for line in body.split("\n") if not line.startswith(("※安価【", "※▽"))]
    moves = (found for found in read_post("\n".join(lines)) if not isinstance(found.item, Ask | Decided))
    spans = [(found.first, found.last) for found in moves]
    for told in range(_LONGEST_TELLING + 1 if spans else 1):
        ours = {at for first, last in spans for at in range(first, last + told + 1)}
        yield "\n".join("" if at in ours else line for at, line in enumerate(lines))


def recovered(ask: Ask, post: Post) -> OwnAsk:
    """For the audit and for a restored backup: the GM's text read again, or else the record's word alone."""
    marks = [fold(option.mark) for option in ask.options]
    for text in _as_typed(post.body):
        alike = [
            own
            for own in find_asks(text, post.number).asks
            if own.kind == ask.kind and [fold(option.mark) for option in own.options] == marks
        ]
        named = [own for own in alike if fold(ask.subject).startswith(fold(subject_of(own)))]
        alike = [own for own in alike if own.anchor == ask.anchor] or alike
        if named or len(alike) == 1:  # the line that gave the subject may be in the post before
            return (named or alike)[0]
    options = tuple(replace(option, label=option.label or option.mark) for option in ask.options)
    rate = next(iter(ask.rates), None)
    return OwnAsk(
        "", (0, 0), ask.subject, ask.anchor, ask.kind, options, ask.bounds, rate, default=ask.default
    )


def with_labels(ask: Ask, own: OwnAsk) -> Ask:
    pairs = zip(ask.options, own.options, strict=True)
    return replace(ask, options=tuple(replace(full, mark=listed.mark) for listed, full in pairs))
