"""What is said once for several anchors: a source, a menu, a table or a check over `姉 ↓1` and `妹 ↓2`."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

from gm_assist.thread.open_table.layout import Block, Layout
from gm_assist.thread.open_table.pointers import Pointer

Consent: TypeAlias = Callable[[int], bool]  # whether what this line says is for more than the nearest anchor

_WANTS_WORDS = re.compile(r"名前|台詞|セリフ|内容|理由|相手|誰|自由|行動|\?")


def share(layout: Layout, agreed: Consent) -> None:
    for one, other in pairwise(layout.blocks):  # `誰と話す？ >>104 >>106` asks the same of both
        left, right = one.pointer, other.pointer
        is_last_words = not layout.rest[left.line][left.end :].strip()
        if left.line == right.line and left.source == right.source and is_last_words:
            one.listings = other.listings = one.listings or other.listings
    sources = list(_sources(layout.blocks))
    for run in _runs(layout):
        _share_along(run, layout, agreed)
    for block in layout.blocks if len({each.source for each in sources}) == 1 else ():
        if block.is_chance and block.pointer.source == "body":
            _take_source(block, sources[0], agreed)


def _sources(blocks: Sequence[Block]) -> Iterator[Pointer]:
    return (heading for block in blocks for heading in block.headings if heading.source != "body")


def _runs(layout: Layout) -> Iterator[Sequence[Block]]:
    """Several anchors with no other line between them."""
    blocks = layout.blocks
    gaps = (layout.said[one.pointer.line + 1 : other.pointer.line] for one, other in pairwise(blocks))
    starts = [0, *(at for at, gap in enumerate(gaps, 1) if any(map(str.strip, gap))), len(blocks)]
    return (blocks[start:end] for start, end in pairwise(starts) if end - start > 1)


def _share_along(run: Sequence[Block], layout: Layout, agreed: Consent) -> None:
    source = next(_sources(run), None) or _source_at_an_end(run, layout)
    takers = []
    for block in run:
        block.has_neighbours = True
        wants_words = block.listings or _WANTS_WORDS.search(layout.rest[block.pointer.line])
        if block.pointer.source != "body" or not wants_words:
            takers.append(block)
    for block in takers:
        if source and (block.pointer.source == "body" or source in block.headings):
            _take_source(block, source, agreed)
    _share_lines(run, takers, agreed)


def _share_lines(run: Sequence[Block], takers: Sequence[Block], agreed: Consent) -> None:
    """The menu, table or check that stands above or below the run, and went to the nearest anchor."""
    own = range(run[0].pointer.line, run[-1].pointer.line + 1)
    for giver in run:
        listings = [each for each in giver.listings if each.first not in own]
        clauses = [each for each in giver.clauses if each.line not in own and each.name != "default"]
        if lines := [each.first for each in listings] + [each.line for each in clauses]:
            break
    else:
        return
    for block in takers:
        is_bare = not block.listings and all(clause.name == "modifier" for clause in block.clauses)
        is_alike = block is not giver and block.pointer.source == giver.pointer.source
        if is_bare and is_alike and agreed(min(lines)):
            block.listings, block.clauses = listings, clauses + block.clauses


def _source_at_an_end(run: Sequence[Block], layout: Layout) -> Pointer | None:
    """`コンマで　姉↓1　妹↓2`, where a label stands between the source and the nearest anchor."""
    line = run[0].pointer.line
    for end in (run[0].pointer, run[-1].pointer) if line == run[-1].pointer.line else ():
        is_labelled = layout.rest[line][end.start : end.end].strip()
        if end.source != "body" and is_labelled and not layout.said[line][: end.spans[-1][0]][-1:].isalnum():
            return replace(end, words=end.words[1:])
    return None


def _take_source(block: Block, source: Pointer, agreed: Consent) -> None:
    """One that stands above is a heading. Any other may speak of the nearest anchor alone."""
    if source in block.headings or source.line < block.pointer.line or agreed(source.line):
        block.take(source)
        block.pointer.standing = "sure"
