"""What a checkpoint signs: each item of the game posts since the one before."""

from collections.abc import Iterable

from gm_assist.thread import moves
from gm_assist.thread.hashing import digest, encode
from gm_assist.thread.record.house import announce
from gm_assist.thread.record.v2.grammar import Checkpoint, Item, Skipped
from gm_assist.thread.text import fold

EVERY = 30  # game posts from one checkpoint to the next, at most


def signed_form(item: Item) -> str:
    """No post's number is in it, which a board may rewrite, and no reason, which a word filter may."""
    return "\t".join("" if field is None else fold(str(field)) for field in _fields(item))


def _fields(item: Item) -> tuple[object, ...]:
    match item:
        case moves.Begin():
            named = item.game, item.edition.rules, item.family, announce(item.play), item.scenario
            return "begin", *named, item.first_key, item.follows, *(f"{k}={v}" for k, v in item.settings)
        case moves.Ask():
            terms = item.kind, ",".join(map(str, item.rates)), *item.bounds, item.default, item.dice
            options = (f"{option.mark}={option.label}" for option in item.options)
            return "own" if item.own else "ask", item.subject, item.anchor, *terms, *options
        case moves.Settle():
            result = item.ask, item.value, item.count, item.key, item.mark, item.comma
            tally = (f"{value}={votes}" for value, votes in item.tally)
            return "settle", *result, *(cite.value for cite in item.taken), *tally, *_rulings(item)
        case moves.Cancel():
            return "cancel", item.ask, item.key, *item.tied, *_rulings(item)
        case moves.Decided():
            return "pick", item.answer
        case moves.Amended():
            return "amend", item.name, item.value
        case moves.Interrupted():
            return "interrupt", item.sort, item.subject, item.detail
        case moves.Revised():
            return "revise", item.scenario
        case moves.Upgraded():
            return "upgrade", item.rules
        case moves.Host():
            return "host", item.trip
        case moves.Undone() | moves.Paused() | moves.Resumed():
            return (item.tag,)
        case moves.Sum():
            return "sum", item.working, item.sign, item.rate, item.verdict
        case moves.Row():
            return "row", item.secret, item.value, item.rows, item.row
        case moves.Die():
            return "die", item.sides, item.face
        case moves.Reused():
            return "reused", item.roll
        case moves.Continued():
            return "continued", item.last
        case Skipped():
            return "skip", item.count
    raise TypeError(item)


def _rulings(closing: moves.Closing) -> Iterable[str]:
    return (f"{ruling.kind}={ruling.reply.value}" for ruling in closing.rulings)


def with_post(covered: str, items: Iterable[Item]) -> str:
    """`covered` is the last checkpoint's signature, or what this gave for the game post before."""
    forms = (signed_form(item) for item in items if not isinstance(item, Checkpoint))
    return encode(digest("2/post", covered, *forms))


def checkpoint_digest(public_key: str, covered: str, counter: int, final: bool) -> bytes:
    return digest("2/checkpoint", public_key, covered, counter, int(final))
