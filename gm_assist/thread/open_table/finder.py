"""The asks in a post."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import sha256
from types import MappingProxyType

from gm_assist.messages import Message, UserError, message
from gm_assist.thread.anchors import Anchor, parse_anchor
from gm_assist.thread.anchors.anchor import ARITHMETIC, Rule
from gm_assist.thread.open_table.art import WIDE
from gm_assist.thread.open_table.ask import OwnAsk, alternatives
from gm_assist.thread.open_table.counters import fill_counters, unknown_counters
from gm_assist.thread.open_table.distances import counting_in_turn
from gm_assist.thread.open_table.findings import Doubt, Findings, Problem
from gm_assist.thread.open_table.layout import LONGEST_LINE, Block, Layout
from gm_assist.thread.open_table.lists import Item, Listing
from gm_assist.thread.open_table.neighbours import share
from gm_assist.thread.open_table.parts import Part
from gm_assist.thread.open_table.pointers import CUE
from gm_assist.thread.open_table.questions import named_options, question_of, set_out, stats_in, subject_of
from gm_assist.thread.open_table.scale import Scale
from gm_assist.thread.open_table.unread import is_a_rule, unpointed, unread
from gm_assist.thread.reading import Option
from gm_assist.thread.replies import read_choice

_NUMERIC = re.compile(r"数字|数値|好きな数|いくつ|いくら|何[人個回歳点円枚本匹体日年階]")
_BY_COMMA: dict[str, Rule] = {"max": "highest_comma", "min": "lowest_comma"}
_HOLDINGS = re.compile(
    r"(?:所持品|持ち物|所持\w+|ステータス|一覧|ルール|あらすじ|仲間|メンバー|状況)\W*$(?<![?])"
)
_SAME_REPLY = re.compile(r"(?:自由|行動)安価.*コンマ|(?:同|同時に?|同レスの?|そのレスの)コンマ")
_TOGETHER = "それぞれ|組み合わせ|両方|ずつ|まとめて|例"


@dataclass(slots=True)
class _Draft:
    """One question, before it is known what kind of answer it takes."""

    subject: str
    anchor: Anchor
    menu: Sequence[Item] = ()
    table: Sequence[Item] = ()
    options: tuple[Option, ...] = ()
    is_numeric: bool = False
    part: Part | None = None
    doubts: list[Message] = field(default_factory=list)


def find_asks(
    text: str,
    after: int = 0,
    counters: Mapping[str, object] = MappingProxyType({}),
    corrections: Mapping[str, str] = MappingProxyType({}),
    secret_names: Collection[str] = (),
) -> Findings:
    """`after` is this post's own number, or 0 if that is not known. `text` still has its placeholders."""
    return _Finder(text, after, counters, corrections, secret_names).run()


class _Finder:
    def __init__(
        self,
        text: str,
        after: int,
        counters: Mapping[str, object],
        corrections: Mapping[str, str],
        secret_names: Collection[str],
    ) -> None:
        self.lines = text.split("\n")
        self.layout = Layout(self.lines, after)
        self.after, self.counters, self.corrections, self.secret_names = (
            after,
            counters,
            corrections,
            secret_names,
        )
        self.found = Findings(problems=unknown_counters(text, counters))
        self.seen: Counter[str] = Counter()

    def run(self) -> Findings:
        share(self.layout, cache(self._is_shared))
        for block in self.layout.blocks:
            self._block(block)
        self.found.asks[:] = counting_in_turn(self.found.asks)
        for number in () if self.seen else unpointed(self.layout):
            self._query(number + 1, self.layout.said[number], message("open_table.doubt_where"))
        for number, line in enumerate(self.lines, 1):
            if re.search("安価|[↓票]|[>＞]{2}", line[LONGEST_LINE - 4 :]) and len(line) > LONGEST_LINE:
                self._query(number, line, message("open_table.doubt_long", most=LONGEST_LINE))
        # An unknown counter in an ask is told once, as that ask's.
        problems = {(problem.line, repr(problem.message)): problem for problem in self.found.problems}
        self.found.problems[:] = sorted(problems.values(), key=lambda problem: problem.line)
        return self.found

    def _is_shared(self, line: int) -> bool:
        if (key := self._key("shared" + self.layout.said[line])) not in self.corrections:
            doubt = message("open_table.doubt_neighbours", line=line + 1)
            self.found.doubts.append(Doubt(line + 1, doubt, key, alternatives("keep", "nearest")))
        return self.corrections.get(key) != "nearest"

    def _query(self, number: int, line: str, doubt: Message) -> None:
        """A doubt with no ask behind it: the GM rewords the line, or says that it is story."""
        if (key := self._key(line)) not in self.corrections:
            self.found.doubts.append(Doubt(number, doubt, key, alternatives("story")))

    def _block(self, block: Block) -> None:
        pointer = block.pointer
        if len(lists := block.listings) > 1:  # what the hero carries may be numbered too
            asked = [each for each in lists if not _HOLDINGS.search(question_of(block, self.layout, each))]
            block.listings = asked or lists
        question = question_of(block, self.layout)
        is_last = (
            not any(map(str.strip, self.layout.said[pointer.line + 1 :]))
            if pointer.standing == "faint"
            else False
        )
        is_asked = block.is_furnished or (
            pointer.has_target and (CUE.search(question) or (is_last and ">" in pointer.words[0]))
        )
        names_replies = pointer.has_target or pointer.is_deadline or pointer.source != "body"
        if pointer.standing == "faint" and not (is_asked and names_replies):
            return
        try:
            if pointer.fault:
                raise pointer.fault
            anchor = parse_anchor(" ".join(dict.fromkeys(pointer.words)), self.after)
        except UserError as error:
            key = self._key(self.layout.said[pointer.line])
            is_story = not is_asked and (not pointer.has_target or pointer.standing != "sure")
            if pointer.standing == "faint" and not block.is_furnished:
                is_story = True
            if self.corrections.get(key) != "story" and not is_story:
                self.found.problems.append(Problem(pointer.line + 1, error.message, key))
            return
        wants_words = "?" in question and not (block.is_furnished or _NUMERIC.search(question))
        if wants_words or any(map(_is_menu, block.listings)):
            anchor = _by_comma(anchor)
        earlier = len(self.found.asks)
        for draft in self._drafts(block, anchor, question):
            draft.doubts += unread(block, self.layout, draft.is_numeric)
            if not pointer.has_target and not (anchor.closes or anchor.votes or anchor.opens):
                draft.doubts.append(message("open_table.doubt_next"))
            elif pointer.has_target and (
                is_a_rule(block, self.layout) or (pointer.standing != "sure" and not is_asked)
            ):
                draft.doubts.append(message("open_table.doubt_story"))
            self._finish(block, draft)
        self.found.asks[earlier:] = _sharing(self.found.asks[earlier:])

    def _drafts(self, block: Block, anchor: Anchor, question: str) -> Iterator[_Draft]:
        subject = subject_of(question)
        is_read = anchor.source == "body" and anchor.rule not in ARITHMETIC
        has_check = block.has_check
        tables = [listing for listing in block.listings if _is_table(listing, anchor, has_check)]
        menus = [listing for listing in block.listings if all(listing is not table for table in tables)]
        if (
            len(menus) > 1 or tables or has_check or is_a_rule(block, self.layout)
        ):  # bullets beside anything else are notes
            menus = [menu for menu in menus if menu.items[0].style != "bullet"]
        spans = [clause for clause in block.clauses if clause.name == "span"]
        choosing = replace(anchor, source="body")
        drafts = []
        for menu in menus if anchor.rule not in ARITHMETIC else ():
            heading = subject_of(question_of(block, self.layout, menu)) if len(menus) > 1 else subject
            drafts.append(_Draft(heading or subject, choosing, menu.items, options=self._options(menu.items)))
        if len(spans) == len(drafts):
            for draft, span in zip(drafts, spans, strict=True):
                draft.subject = span.effect
        elif not drafts:
            for span in spans:
                marks = map(chr, range(ord(span.what[0]), ord(span.what[-1]) + 1))
                drafts.append(_Draft(span.effect, choosing, options=tuple(Option(m, mark=m) for m in marks)))
            drafts = [draft for draft in drafts if len(draft.options) > 1]
        if len(drafts) > 1 and anchor.rule == "all" and len(anchor.places) == len(drafts):
            for draft, place in zip(drafts, anchor.places, strict=True):
                draft.anchor = replace(choosing, places=(place,), rule="one")
                draft.doubts.append(message("open_table.doubt_each"))
        elif len(drafts) > 1:
            shared = tuple(draft.options for draft in drafts), tuple(draft.subject for draft in drafts)
            for index, draft in enumerate(drafts):
                draft.part = Part(index, *shared)
                if not spans and not re.search(_TOGETHER, self._said(block)):
                    draft.doubts.append(message("open_table.doubt_shared"))
        elif drafts and anchor.rule == "all" and len(anchor.places) > 2 and "採用" not in self._said(block):
            drafts[0].doubts.append(message("open_table.doubt_vote"))
        words = "".join(self.layout.said[each.line] for each in (block.pointer, *block.headings))
        if not (drafts or is_read) and anchor.rule == "one" and _SAME_REPLY.search(words):
            drafts.append(_Draft("行動", choosing))
            subject = "判定"
        yield from drafts
        if drafts and is_read and not tables:
            return
        table = tables[0].items if tables else ()
        doubts = [message("open_table.doubt_tables", line=tables[0].first + 1)] if len(tables) > 1 else []
        is_numeric = not is_read or bool(table) or has_check or any(c.name == "bounds" for c in block.clauses)
        stats = stats_in(question, len(anchor.places)) if anchor.rule == "all" else []
        for stat, place in zip(stats, anchor.places, strict=False):
            one = replace(anchor, places=(place,), rule="one")
            yield _Draft(stat, one, table=table, is_numeric=is_numeric, doubts=list(doubts))
        if stats:
            return
        if drafts and is_read:
            doubts.append(message("open_table.doubt_shared"))
        if _by_comma(anchor) != anchor and not (block.is_furnished or "値" in words):
            doubts.append(message("open_table.doubt_highest"))
        named = () if is_numeric else named_options(question) or set_out(block, self.layout)
        if named:
            doubts.append(message("open_table.doubt_named", options="、".join(named)))
        elif not is_numeric and _NUMERIC.search(question):
            is_numeric = True
            doubts.append(message("open_table.doubt_bounds"))
        options = tuple(Option(self._shown(label)) for label in named)
        yield _Draft(subject, anchor, table=table, options=options, is_numeric=is_numeric, doubts=doubts)

    def _finish(self, block: Block, draft: _Draft) -> None:
        first, last = block.lines
        labels = "".join(item.text for item in (*draft.menu, *draft.table))
        line = "".join(self.layout.said[block.pointer.line].split())
        key = self._key(line + (labels or draft.subject))
        likeliest = "choice" if draft.options else "number" if draft.is_numeric else "text"
        readings = ["text", "number", "roll", "comma", *["choice"] * bool(draft.options)]
        correction = self.corrections.get(key)
        correction = correction if correction in (*readings, "story", "keep") else None
        reading = correction if correction in readings else likeliest
        ask = OwnAsk(key, (first + 1, last + 1), self._subject(draft.subject), draft.anchor.text, "text")
        scale = Scale(self.counters, self.secret_names)
        anchor = draft.anchor if correction not in readings else replace(draft.anchor, source="body")
        if reading in ("choice", "text"):
            anchor = replace(anchor, rule=_by_comma(draft.anchor).rule)
            anchor = replace(anchor, rule="all") if anchor.rule in ARITHMETIC and anchor.places else anchor
            ask = replace(ask, anchor=anchor.text)
            if reading == "choice":
                ask = replace(ask, kind="choice", options=draft.options, part=draft.part)
                if draft.menu and draft.menu[0].style == "bullet":
                    draft.doubts.append(
                        message("open_table.doubt_named", options="、".join(o.label for o in ask.options))
                    )
        else:
            anchor = replace(anchor, source="comma") if reading == "comma" else anchor
            clauses = [c for c in block.clauses if not (reading == "roll" and c.name == "bounds")]
            ask = replace(ask, kind="roll") if reading == "roll" else ask
            ask = scale.measure(ask, anchor, draft.table, clauses)
            rows = tuple(replace(row, label=self._shown(row.label).translate(WIDE)) for row in ask.rows)
            specials = tuple(replace(each, label=each.label.translate(WIDE)) for each in ask.specials)
            ask = replace(
                ask, rows=rows, specials=specials, kind="number" if correction == "number" else ask.kind
            )
        ask = self._with_default(ask, block, scale)
        current = "comma" if ask.kind == "number" and anchor.source == "comma" else ask.kind
        is_sourced = anchor.source not in ("body", "comma")
        ask = replace(
            ask, other_readings=tuple(other for other in readings if other != current or is_sourced)
        )
        if correction == "story":
            self.found.dismissed.append(ask)
            return
        self.found.asks.append(ask)
        self.found.problems.extend(Problem(at + 1, fault, key) for at, fault in scale.problems)
        if (doubts := draft.doubts + scale.doubts) and not correction:
            choices = alternatives("keep", *ask.other_readings, "story")
            self.found.doubts.append(
                Doubt(block.pointer.line + 1, message("open_table.doubts", all=doubts), key, choices)
            )

    def _with_default(self, ask: OwnAsk, block: Block, scale: Scale) -> OwnAsk:
        for clause in (clause for clause in block.clauses if clause.name == "default"):
            default = self._shown(clause.what)
            if ask.kind == "choice":
                default = str(read_choice(default, ask.options).value or "")
            elif ask.kind != "text" and not re.fullmatch("[0-9]{1,6}", default):
                default = ""
            if default:
                return replace(ask, default=default)
            scale.doubts.append(message("open_table.doubt_default", default=self._shown(clause.what)))
        return ask

    def _options(self, items: Sequence[Item]) -> tuple[Option, ...]:
        if items[0].style != "kana":  # a menu in two columns is read across
            items = sorted(items, key=lambda item: (item.spans, item.line))
        parts = [[self._shown(self._typed(item, part)) for part in item.label_and_note()] for item in items]
        counts = Counter(label for label, _ in parts)
        options = []
        for item, (label, note) in zip(items, parts, strict=True):
            mark = str(item.spans[0][0]) if item.style in ("circled", "number", "kanji") else item.mark
            if counts[label] > 1:
                label, note = f"{label}（{note.strip('()（）') or mark}）", ""
            quoted = re.fullmatch("[「『]([^「」『』]+)[」』]", label)
            options.append(Option(quoted[1] if quoted else label, note=note, mark=mark))
        return tuple(options)

    def _typed(self, item: Item, part: str) -> str:
        """In the widths that the GM typed."""
        start = self.layout.said[item.line].find(part, item.start)
        return self.lines[item.line][start : start + len(part)] if start >= 0 else part

    def _said(self, block: Block) -> str:
        first, last = block.lines
        return "".join(self.layout.said[max(0, first - 2) : last + 2])

    def _shown(self, text: str) -> str:
        return " ".join(fill_counters(text, self.counters, self.secret_names).split())

    def _subject(self, subject: str) -> str:
        subject = self._shown(subject) or "安価"
        while (count := self.seen[subject] + 1) > 1 and self.seen[f"{subject}（{count}）"]:
            self.seen[subject] += 1
        self.seen[subject] += 1
        if count > 1:
            subject = f"{subject}（{count}）"
            self.seen[subject] += 1
        return subject

    def _key(self, words: str) -> str:
        digest = sha256("".join(words.split()).encode(errors="replace")).hexdigest()[:10]
        self.seen[digest] += 1
        return f"{digest}-{self.seen[digest]}"


def _sharing(asks: list[OwnAsk]) -> list[OwnAsk]:
    """A menu that was corrected to something else no longer waits for its part of the reply."""
    parts = [ask for ask in asks if ask.part]
    if all(ask.part and len(ask.part.menus) == len(parts) for ask in parts):
        return asks
    shared = tuple(ask.options for ask in parts), tuple(ask.subject for ask in parts)
    return [
        replace(ask, part=Part(parts.index(ask), *shared) if len(parts) > 1 else None) if ask.part else ask
        for ask in asks
    ]


def _by_comma(anchor: Anchor) -> Anchor:
    """Not the highest コンマ, but the reply that has it."""
    if anchor.source == "comma" and anchor.rule in _BY_COMMA:
        return replace(anchor, source="body", rule=_BY_COMMA[anchor.rule])
    return anchor


def _is_menu(listing: Listing) -> bool:
    return not listing.has_ranges


def _is_table(listing: Listing, anchor: Anchor, has_check: bool) -> bool:
    """Single numbers are rows too, if the board picks among them."""
    if listing.has_ranges:
        return True
    is_picked = anchor.source != "body" and listing.is_numbered and not has_check
    return is_picked and (anchor.source not in ("comma", "comma_reversed") or len(listing.items) == 10)
