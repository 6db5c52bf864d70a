"""What looks like an ask, or a part of one, but was not read as that. The GM is asked about each."""

import re
from collections.abc import Iterator

from gm_assist.messages import Message, message
from gm_assist.thread.open_table.art import CIRCLED, NARROW
from gm_assist.thread.open_table.layout import Block, Layout

_POINTS = re.compile(
    r"(?:安価|[↓下+>]).{0,3}[0-9].{0,6}|.{0,6}(?:[0-9]{1,2}レス|このレス).{0,12}"
    r"|(?!.*(?:結果|でした|決定|ありがと|把握)).{0,8}(?:安価|投票|多数決|[0-9]番の[方人]).{0,20}"
)
_LIKE_OPTION = re.compile(rf"(?:^|[\s|│┃])((?:[A-Z]?[0-9][.、)](?![0-9])|[{CIRCLED}]) ?[^\s.,])")
_LIKE_MODIFIER = re.compile(
    r"[^\s0-9]{0,12} ?(?:(?<![0-9])[-+] ?[0-9]+\)?|(?<![0-9])[0-9]{1,6} ?\+(?!\S)"
    "|(?:保[証障]|[上下]限)は?[0-9]+)"
)
_LIKE_CHECK = re.compile(r"[0-9]\S{0,10}(?:で|なら)(?:成功|失敗)|成功率\s?\S{0,2}[0-9]\S{0,5}")
_ASKS_ANYWAY = re.compile(r"安価(?:です|で[。!]?$|を?(?:取り|とり|出し)ます|お願い|募集|[。!]?$)")


def unpointed(layout: Layout) -> Iterator[int]:
    """The lines that say 安価, or point from under a menu, but name no reply."""
    under = {listing.last + down for listing in layout.listings for down in (1, 2)}
    for number, line in enumerate(layout.said):
        if _ASKS_ANYWAY.search(line) or (number in under and _POINTS.fullmatch(line.strip())):
            yield number


def is_a_rule(block: Block, layout: Layout) -> bool:
    """One of several bullets that explain the thread: `・判定は直下のコンマで行います`."""
    line = block.pointer.line
    near = [each.lstrip()[:1] in ("・", "※") for each in layout.said[max(0, line - 1) : line + 2]]
    return sum(near) > 1 and bool(re.fullmatch(r"\s*[・※].*[でま]す\W*", layout.said[line]))


def unread(block: Block, layout: Layout, is_numeric: bool) -> list[Message]:
    """The first modifier, check or option that stands by the ask and is no part of it."""
    first, last = block.lines
    for number in range(max(0, first - 2), min(last + 3, len(layout.lines))):
        rest = layout.rest[number]
        if not is_numeric:
            is_numbered_ask = number in layout.on_line and len(layout.on_line) > 1
            marks = _LIKE_OPTION.findall(layout.lines[number].translate(NARROW))
            if number not in layout.listed and len(marks) > is_numbered_ask:
                return [message("open_table.doubt_option", line=number + 1)]
        elif first <= number <= last or number not in layout.on_line:  # else it is another ask's
            if number >= first - 1 and (found := _LIKE_MODIFIER.search(rest)):
                return [message("open_table.doubt_modifier", part=found[0].strip())]
            if number >= first and (found := _LIKE_CHECK.search(rest)):
                return [message("open_table.doubt_check", part=found[0])]
    return []
