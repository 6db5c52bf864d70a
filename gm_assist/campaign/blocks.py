"""A draft as the GM edits it: fixed lines, and slots for story and AA between them."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby
from zlib import crc32

from gm_assist.campaign.desk import Desk
from gm_assist.thread.record.forms import as_story, is_fixed
from gm_assist.thread.record.house import announce
from gm_assist.thread.record.lines import Continued
from gm_assist.thread.referee import Referee
from gm_assist.wording import shipped_words


@dataclass(frozen=True, slots=True)
class Block:
    lines: list[str]
    slot: str | None = None  # the name that the GM's text is saved under; None for fixed lines
    asking: bool = False  # part of the ask, which ends a draft

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def safe_lines(self) -> list[str]:
        return list(map(as_story, self.lines)) if self.slot else self.lines


def blocks_of(desk: Desk) -> list[Block]:
    progress = desk.progress
    blocks = _with_free_slots(desk, _journal_blocks(desk))
    blocks = _not_yet_shown(blocks, len(progress.shown))
    if progress.moving:
        # A link would lead to the new thread's post of that number.
        blocks = [
            b if b.slot else replace(b, lines=[re.sub(r">>\d+", "", x) for x in b.lines]) for b in blocks
        ]
        blocks = [
            Block([str(Continued(desk.place.last))]),
            Block(_heading(desk), f"{progress.batch}-head"),
            *blocks,
        ]
    return [
        replace(block, lines=_lines(progress.stories[block.slot]))
        if block.slot in progress.stories
        else block
        for block in blocks
    ]


def _lines(text: str) -> list[str]:
    return text.split("\n") if text else []


def _journal_blocks(desk: Desk) -> list[Block]:
    """A slot is named after its first wording, so that a rewrite outlasts a change elsewhere."""
    blocks: list[Block] = []
    seen: Counter[int] = Counter()
    for entry in desk.drafted:
        for mark, run in groupby(entry.lines, lambda line: line[0] if is_fixed(line) else ""):
            lines, slot = list(run), None
            if not mark and (any(lines) or entry.kind == "story"):
                seen[code := crc32("\n".join(lines).encode())] += 1
                slot = f"{desk.progress.batch}-{code}-{seen[code]}"
            blocks.append(Block(lines, slot, asking=entry.kind == "ask"))
    return blocks


def _with_free_slots(desk: Desk, blocks: list[Block]) -> list[Block]:
    """Room for story at the top and before the ask, wherever there is none already."""
    for name, at in (("middle", sum(not block.asking for block in blocks)), ("top", 0)):
        slot = f"{desk.progress.batch}-{name}"
        if desk.progress.stories.get(slot) or not any(
            block.slot for block in blocks[max(at - 1, 0) : at + 1]
        ):
            blocks.insert(at, Block([], slot))
    return blocks


def _not_yet_shown(blocks: list[Block], shown: int) -> list[Block]:
    rest = []
    for block in blocks:
        if not shown:
            rest.append(block)
        elif any(map(is_fixed, block.lines)) and not block.slot:
            if lines := block.lines[shown:]:
                rest.append(replace(block, lines=lines))
            shown = max(0, shown - len(block.lines))
    return rest


def _heading(desk: Desk) -> list[str]:
    """The rules and the status for a new thread's readers. As story: the record already holds them."""
    published = next(desk.store.entries("published"), None)
    referee = Referee(desk.game, desk.setup.play, published.position if published else None)
    lines = [f"前スレ　{desk.place.url}"]
    if published:
        lines += [
            *desk.game.introduce(shipped_words()),
            *map(str, announce(desk.setup.play)),
            "",
            *desk.game.sheet(referee.run.state, shipped_words()),
        ]
    if referee.position.ask and referee.position.ask == desk.referee.position.ask:
        lines += ["", "前スレの安価は、このスレで引き続き受け付けます", *referee.position.ask.split("\n")]
    return unmarked(lines)


def unmarked(lines: list[str]) -> list[str]:
    """Fixed lines as plain story."""
    return [line[1:] if is_fixed(line) else line for text in lines for line in text.split("\n")]
