"""Which menus, tables and clauses of a post belong to which of its anchors."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from gm_assist.thread.open_table.art import words_of
from gm_assist.thread.open_table.clauses import Clause, blanked, clauses_in
from gm_assist.thread.open_table.dice_finder import without_dice
from gm_assist.thread.open_table.lists import Item, Listing, find_lists
from gm_assist.thread.open_table.pointers import Pointer, pointers_in

LONGEST_LINE = 500  # characters that are looked at; no board shows such a line whole
NEAR = 4  # spoken lines between an anchor and a rule that is said apart from it
_CHECKS = ("rate", "target")


@dataclass(slots=True)
class Block:
    pointer: Pointer
    listings: list[Listing] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)
    headings: list[Pointer] = field(default_factory=list)  # say, on lines of their own, how its replies count
    has_neighbours: bool = False  # it is one of several anchors in a row, told apart by their labels

    @property
    def lines(self) -> tuple[int, int]:
        ends = [end for listing in self.listings for end in (listing.first, listing.last)]
        every = [
            self.pointer.line,
            *ends,
            *(each.line for each in self.clauses),
            *(each.line for each in self.headings),
        ]
        return min(every), max(every)

    @property
    def is_furnished(self) -> bool:
        # Bullets around a passing word such as コンマ are the thread's rules.
        is_passing = self.pointer.standing == "faint" and not self.pointer.has_target
        return any(
            not (is_passing and listing.items[0].style == "bullet") for listing in self.listings
        ) or any(c.name in (*_CHECKS, "span", "bounds", "special") for c in self.clauses)

    @property
    def has_check(self) -> bool:
        return any(clause.name in (*_CHECKS, "special") for clause in self.clauses)

    @property
    def is_chance(self) -> bool:
        return self.has_check or any(listing.has_ranges for listing in self.listings)

    def take(self, heading: Pointer) -> None:
        self.headings.append(heading)
        self.pointer.words += heading.words
        self.pointer.fault = self.pointer.fault or heading.fault
        self.pointer.is_vote |= heading.is_vote
        if heading.source != "body":
            self.pointer.source = heading.source


class Layout:
    """`rest` is what each line says besides its anchors, clauses and lists."""

    def __init__(self, lines: Sequence[str], after: int) -> None:
        self.lines = [line[:LONGEST_LINE] for line in lines]
        words = list(map(words_of, self.lines))
        self.said = without_dice(lines, words)
        self.rest = list(self.said)
        live, clauses = self._take(after)
        self._depth = list(accumulate(4 if line.strip() else 1 for line in self.said))
        self.listings = listings = self._lists(clauses, live)
        self.listed = {item.line for listing in listings for item in listing.items}
        self.listed.update(number for number, line in enumerate(words) if line != self.said[number])
        self.blocks = self._blocks(live, bool(listings))
        self._lines = [block.pointer.line for block in self.blocks]
        self.on_line: dict[int, list[Pointer]] = {}
        for block in self.blocks:
            self.on_line.setdefault(block.pointer.line, []).append(block.pointer)
        if self.blocks:
            self._share_lists(listings)
            self._share_clauses(clauses)

    def _take(self, after: int) -> tuple[list[Pointer], list[Clause]]:
        """The anchors and the clauses. Links stay in `rest`."""
        pointers, clauses = [], []
        downs = re.findall("↓([0-9]+)", "\n".join(self.said))
        is_counted = len(downs) > 1 and downs == [str(n + 1) for n in range(len(downs))]
        for number, line in enumerate(self.said):
            if not line.strip():
                continue
            for clause in clauses_in(number, line):
                clauses.append(clause)
                line = blanked(line, clause.start, clause.end)
            for pointer in pointers_in(number, line, after, is_counted):
                if pointer.standing != "link":
                    pointers.append(pointer)
                    for span in pointer.spans:
                        line = blanked(line, *span)
            self.rest[number] = line
        return pointers, clauses

    def _lists(self, clauses: list[Clause], pointers: list[Pointer]) -> list[Listing]:
        """A clause that is a table's row, or part of an option, is taken out of `clauses`."""
        lines = list(self.rest)
        rowlike = [c for c in clauses if c.name in (*_CHECKS, "modifier") or c.what[:1].isdigit()]
        for clause in (clause for clause in rowlike if clause.name not in ("span", "bounds", "default")):
            line, said = lines[clause.line], self.said[clause.line]
            lines[clause.line] = line[: clause.start] + said[clause.start : clause.end] + line[clause.end :]
        for clause in clauses:  # the 01-30 of `失敗：01-30`
            if clause.name == "bounds" and re.fullmatch(r"\s*\S{1,12}[\s:]+", lines[clause.line]):
                lines[clause.line] = self.said[clause.line] if self.rest[clause.line] == blanked(
                    self.said[clause.line], clause.start, clause.end
                ) else lines[clause.line]  # fmt: skip
        by_line: dict[int, list[Clause]] = {}
        for clause in clauses:
            by_line.setdefault(clause.line, []).append(clause)

        def inside(item: Item) -> list[Clause]:
            return [c for c in by_line.get(item.line, ()) if c.start < item.end and item.start < c.end]

        listings = []
        anchors = sorted((p.line, p.spans[0][0]) for p in pointers if p.has_target and p.standing != "faint")
        for listing in find_lists(lines, {pointer.line for pointer in pointers}, anchors):
            held = [inside(item) for item in listing.items]
            is_only_clauses = all(
                any(c.start <= item.start + 1 for c in within)
                for item, within in zip(listing.items, held, strict=True)
            )
            if is_only_clauses and (len(held) == 1 or not any(c.name == "bounds" for c in held[0])):
                continue  # 50以上で成功
            listings.append(listing)
            for item, within in zip(listing.items, held, strict=True):
                self.rest[item.line] = blanked(self.rest[item.line], item.start, item.end)
                for clause in within:
                    if clause.name not in _CHECKS or not listing.has_ranges or clause.start > item.start + 1:
                        by_line[item.line].remove(clause)
        clauses[:] = [clause for line in by_line.values() for clause in line]
        return listings

    def _blocks(self, live: list[Pointer], has_lists: bool) -> list[Block]:
        firm = [pointer for pointer in live if pointer.has_target and pointer.standing != "faint"]
        spoken = [number for number, line in enumerate(self.said) if line.strip()]
        if not firm:  # of faint ones, the last is likeliest; one that heads the post answers a reply
            faint = [
                p
                for p in live
                if p.has_target and not (p.line == spoken[0] and ">" in p.words[0] and self._heads(p, spoken))
            ]
            firm = [p for p in faint if not self._is_flow(p, spoken)][-1:]
        blocks = [Block(pointer) for pointer in firm]
        lines = [pointer.line for pointer in firm]
        for pointer in (pointer for pointer in live if not pointer.has_target):
            at = bisect_left(lines, pointer.line)
            near = min(
                blocks[max(0, at - 1) : at + 1],
                key=lambda b: self._apart(b.pointer.line, pointer.line),
                default=None,
            )
            is_vote = pointer.standing == "unsure"
            if near and near.pointer.has_target and pointer.is_deadline and not near.pointer.is_vote:
                continue
            if near and (has_lists or is_vote or self._apart(near.pointer.line, pointer.line) <= 4 * NEAR):
                near.take(pointer)
                if (
                    near.pointer.standing == "faint"
                    and (is_vote or pointer.source != "body")
                    and near.pointer.has_target
                ):
                    near.pointer.standing = "sure"
                elif is_vote and not near.pointer.has_target:
                    near.pointer.standing = "unsure"
            elif not near:
                blocks, lines = [Block(pointer)], [pointer.line]
        return blocks

    def _heads(self, pointer: Pointer, spoken: list[int]) -> bool:
        """Prose follows it, where a menu would follow an anchor."""
        return len(spoken) > 1 and bool(self.rest[spoken[1]].strip())

    def _is_flow(self, pointer: Pointer, spoken: list[int]) -> bool:
        """An arrow from one line to the next."""
        return pointer.words == ["↓"] and pointer.line != spoken[-1] and not self.rest[pointer.line].strip()

    def _apart(self, one: int, other: int) -> int:
        return abs(self._depth[one] - self._depth[other])

    def _around(self, first: int, last: int) -> list[Block]:
        start, end = bisect_left(self._lines, first), bisect_left(self._lines, last + 1)
        return self.blocks[max(0, start - 3) : min(end, start + 9) + 3]

    def _share_lists(self, listings: list[Listing]) -> None:
        if len(listings) == len(self.blocks) > 1 and len(set(self._lines)) > 1:
            for block, listing in zip(self.blocks, listings, strict=True):
                block.listings.append(listing)
            return
        anchors_lead = bool(listings) and self._lines[0] < listings[0].first
        for listing in listings:

            def cost(block: Block, listing: Listing = listing) -> tuple[int, bool, bool]:
                line, is_read = block.pointer.line, block.pointer.source == "body"
                apart = self._apart(line, min(max(line, listing.first), listing.last))
                is_odd = is_read == listing.has_ranges and block.pointer.source != "comma_last_digit"
                is_worded = line > listing.last and bool(self.rest[line].strip())  # it has its own question
                return (
                    apart + 9 * is_odd + 2 * is_worded,
                    bool(block.listings),
                    (line < listing.first) != anchors_lead,
                )

            min(self._around(listing.first, listing.last), key=cost).listings.append(listing)

    def _share_clauses(self, clauses: list[Clause]) -> None:
        spans = {id(block): block.lines for block in self.blocks}
        for clause in clauses:

            def cost(block: Block, clause: Clause = clause) -> tuple[int, int]:
                first, last = spans[id(block)]
                apart = self._apart(clause.line, min(max(clause.line, first), last))
                is_odd = (block.pointer.source == "body") != (clause.name in ("default", "span", "bounds"))
                along = (
                    abs(clause.start - block.pointer.start)
                    if clause.line == block.pointer.line
                    else LONGEST_LINE
                )
                return apart + 3 * is_odd, along

            block = min(self._around(clause.line, clause.line), key=cost)
            if cost(block)[0] <= 4 * NEAR + 3 or (block.pointer.source != "body" and clause.name in _CHECKS):
                block.clauses.append(clause)
