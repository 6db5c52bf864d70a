"""The GM's edits, carried from one wording of the draft to the next."""

from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

_ALIKE = 0.6


class Merged(NamedTuple):
    lines: list[str]
    set_aside: list[str]  # the GM's rewritings of lines that have since changed


def lines_of(text: str) -> list[str]:
    return text.split("\n") if text else []


def is_like(line: str, others: Iterable[str], least: float = _ALIKE) -> bool:
    matchers = (SequenceMatcher(None, line, other, autojunk=False) for other in others)
    return bool(line.strip()) and any(m.real_quick_ratio() > least and m.ratio() > least for m in matchers)


def merge(base: list[str], edited: list[str], new: list[str], keep_last: int = 0) -> Merged:
    """`edited` and `new` both come from `base`. The GM's lines stay above `new`'s last `keep_last`."""
    if edited in (base, new):
        return Merged(new, [])
    kept: set[int] = set()
    added: dict[int, list[str]] = defaultdict(list)  # by the line of `base` that they stand above
    for tag, start, stop, first, last in SequenceMatcher(None, base, edited).get_opcodes():
        if tag == "equal":
            kept.update(range(start, stop))
        else:
            added[start] += edited[first:last]
    changes = SequenceMatcher(None, base, new).get_opcodes()
    remaining = set(new)
    gone = [line for at, line in enumerate(base) if at not in kept and line not in remaining]
    stale = [line for lines in added.values() for line in lines if is_like(line, gone)]
    added = {at: [line for line in lines if line not in stale] for at, lines in added.items()}
    lines: list[str] = []
    for tag, start, stop, first, last in changes:
        if tag == "equal":
            for at in range(start, stop):
                lines += [*added.pop(at, []), *[base[at]] * (at in kept)]
            continue
        # A story that was typed with nothing else in the draft goes below a result, not above it.
        above = added.pop(start, []) if base else []
        within = [line for at in range(start, stop + (not base)) for line in added.pop(at, [])]
        gap = max(first, min(last, len(new) - keep_last))
        lines += [*above, *new[first:gap], *within, *new[gap:last]]
    return Merged(lines + added.pop(len(base), []), [line for line in stale if line not in base])
