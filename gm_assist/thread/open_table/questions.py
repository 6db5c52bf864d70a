"""The GM's question itself: its subject, and the options or stats that it names."""

import re
from collections.abc import Iterable
from itertools import takewhile

from gm_assist.thread.open_table.art import CIRCLED, WIDE
from gm_assist.thread.open_table.layout import NEAR, Block, Layout
from gm_assist.thread.open_table.lists import Listing

LONGEST_SUBJECT = 24

_FILLER = re.compile(
    r">>[0-9]+[はが][^。、]{0,12}(?:ので|ため)|ただし[^。?]*|(?:ksk|加速)(?:推奨|歓迎|可)|(?:踏み逃げ|(?:ID)?被り)は(?:安価)?(?:下|無効)|届かなければ多い(?:方|ほう)|(?:自由|再)?安価(?:先|下|です|で|は|を)?"
    r"|(?:で|を)?(?:どうぞ|お願いします|お願い|おねがい|よろしく(?:お願いします)?)"
    r"|^(?:それでは|では|じゃあ|さて|というわけで)、?|(?<!\w)(?:[でのはをにが下]|まで|から|です|レス|もの|方|さん|(?:この)?中|このレス(?:より|から)|いきます|取ります|と|[でに]?(?:決定|採用)|します)+(?!\w)|[【】※★☆]|\(\s*\)"
    rf"|^(?:[0-9]{{1,2}}[.、)](?![0-9])|[{CIRCLED}])"
)
_EDGES = " 　、,。:・…!()[]→<>=/-~"
_QUOTED = re.compile("[「『]([^「」『』]{1,30})[」』]")
_QUOTED_RUN = re.compile(r"(?:[「『][^「」『』]{1,30}[」』](?:[\s、,/とか]|or|それとも|または){0,6}){2,}")
_NAME = r"[^\s、,。?!「」/()]{1,14}?"
_WHICH = re.compile(
    rf"(?:^|(?<=[\s、,。?!は]))((?:{_NAME}(?:[と、,・]|か、?)){{1,6}}{_NAME})(?:の|なら|では?|、|\s)+(?:うち)?(?:どちら|どっち|どれ|いずれ)"
)
_EITHER = re.compile(
    rf"(?:^|(?<=[\s、,。?!は(]))({_NAME}(?:(?:\s?or\s?|/|[か?、]+\s?それとも、?){_NAME})+)(?=か?[\s?)。]|$)"
)
_IF_OR = re.compile(rf"(?:^|(?<=[\s、,。?!は]))({_NAME})か、?({_NAME})か(?=[\s?。、]|$|を?選)")
_AMONG = re.compile(
    rf"(?:^|(?<=[\s(?]))((?:{_NAME}[、,・/]){{1,9}}{_NAME})(?:の(?:中|なか|うち))?から(?=[\s)。]|$|選)"
)
_OR_NOT = re.compile(r"(?:^|(?<=[\s、。]))(([^\Wぁ-ゖ]{1,6})[ぁ-ゖ]{1,4})\?\s?(\2[ぁ-ゖ]{0,3}ない)\?")
_LABEL = r"[^\s0-9、。,?!:/()「」『』【】]{1,12}"
_SET_OUT = re.compile(rf"\s*(?:[「『【]({_LABEL})[」』】]|[>■□◆◇★☆]?({_LABEL})(?=[\s/]|$))[\s/]*")
_SIGN = re.compile(r"(?<!\S)[「『【>＞■□◆◇★☆]\w")
_SPEECH = re.compile("「(?:[^「」]*[、。!?…])?([^「」、。!?…]*)$")


def question_of(block: Block, layout: Layout, menu: Listing | None = None) -> str:
    """The words that lead to the anchor on its line, or else the nearest ones above the ask."""
    pointer = block.pointer
    first = menu or next(iter(block.listings), None)
    own = "" if menu else _beside(block, layout)
    is_led = first and first.first < pointer.line and "?" not in own and not block.has_neighbours
    if subject_of(own) and not is_led:
        return own
    top = first.first if menu and first else min(pointer.line, first.first if first else pointer.line)
    if first and subject_of(lead := layout.rest[first.first][: first.items[0].start]):
        return lead
    above = [line for line in layout.rest[max(0, top - 3 * NEAR) : top] if _is_words(line)][-NEAR:]
    asking = [line for line in above[0 if set_out(block, layout) else -2 :] if "?" in line]
    below = [line for line in layout.rest[pointer.line + 1 : pointer.line + 3] if subject_of(line)]
    return next(iter(asking[-1:] + [own] * bool(subject_of(own) and not above) + above[-1:] + below), own)


def _is_words(line: str) -> bool:
    """A picture's strokes may hold a few letters, such as a cup of tea: `（　つ旦O`."""
    subject = "" if line.lstrip().startswith("※") else subject_of(line)
    return len(subject) > 3 or (bool(subject) and "?" in line) or (bool(subject) and not line[:1].isspace())


def _beside(block: Block, layout: Layout) -> str:
    """A line with two anchors is shared out: each has the words before it, or each those after."""
    pointer, line = block.pointer, layout.rest[block.pointer.line]
    mates = layout.on_line[pointer.line]
    if len(mates) == 1:
        before = line[: pointer.spans[0][0]] if pointer.spans else ""
        if speech := _SPEECH.search(before):  # 男「よし、>>105に電話しよう」
            rest = re.split("[」、。!?…]", line[pointer.end :])[0].strip()
            return speech[1] if speech[1].strip().endswith("は") else f"{speech[1]}〇〇{rest}"
        return before if subject_of(before) else re.sub(r"(?<=\s)※.*", "", line)
    index = next(index for index, mate in enumerate(mates) if mate is pointer)
    start, end = pointer.spans[0]
    if subject_of(line[: mates[0].spans[0][0]]):
        return line[mates[index - 1].spans[0][1] if index else 0 : start]
    return line[end : mates[index + 1].spans[0][0] if index + 1 < len(mates) else len(line)].lstrip(
        "がはで 　"
    )


def subject_of(question: str) -> str:
    if not question.strip():
        return ""
    cells = [_FILLER.sub(" ", cell.strip()) for cell in re.split("　{2,}", question)]
    sentences = [part.strip(_EDGES) for cell in cells for part in re.split(r"(?<=[。!?])(?![!?」])", cell)]
    worded = [sentence for sentence in sentences if re.search(r"[^\W\dぁ-ゖ]|[ぁ-ゖ]{3}|[ぁ-ゖ]\?", sentence)]
    if not worded:
        return ""
    subject = " ".join(next((s for s in reversed(worded) if "?" in s), worded[-1]).split())
    subject = re.sub(r"^(?:[がでにの]|から)(?=[^ぁ-ゖ])|(?<=[^ぁ-ゖ])[はをの]$", "", subject).translate(WIDE)
    if subject.count("「") != subject.count("」") or subject.count("(") != subject.count(")"):
        subject = " ".join(re.sub("[「」()]", " ", subject).split())
    return subject if len(subject) <= LONGEST_SUBJECT else subject[: LONGEST_SUBJECT - 1] + "…"


def named_options(question: str) -> tuple[str, ...]:
    """紅茶と珈琲のどちら？"""
    names: list[str] = []
    if run := _QUOTED_RUN.search(question):
        names = _QUOTED.findall(run[0])
    elif found := _WHICH.search(question):
        listed = re.sub("^.*[^ぁ-ゖ]は、?|^(?:さて|では|じゃあ|それで)、", "", found[1])
        names = re.split("か?[、,・]|(?<=[^ぁ-ゖ])[とか]|[とか](?=[^ぁ-ゖ])", listed)
        names = names if len(names) > 1 else listed.split("と")
    elif found := _EITHER.search(question):
        names = re.split(r"\s?or\s?|/|[か?、]+\s?それとも、?", re.sub("^.*[^ぁ-ゖ]は", "", found[1]))
    elif found := _IF_OR.search(question):
        names = list(found.groups())
    elif found := _AMONG.search(question):
        names = re.split("[、,・/]", found[1])
    elif found := _OR_NOT.search(question):
        names = [found[1], found[3]]
    return _several(names)


def set_out(block: Block, layout: Layout) -> tuple[str, ...]:
    """Options with no marks, between the question and the anchor: `戦う　逃げる　話す`, or a line each."""
    above = range(block.pointer.line - 1, max(-1, block.pointer.line - 3 * NEAR), -1)
    between = list(takewhile(lambda at: "?" not in layout.rest[at], above))
    if len(between) == len(above) or subject_of(layout.rest[block.pointer.line]):
        return ()
    rows = {at: layout.rest[at] for at in reversed(between) if layout.rest[at].strip()}
    is_speech = len(rows) > 1 and not all(_SIGN.search(layout.lines[at]) for at in rows)
    if is_speech or any(_SET_OUT.sub("", row) for row in rows.values()):
        return ()
    names = [quoted or bare for row in rows.values() for quoted, bare in _SET_OUT.findall(row)]
    return _several(filter(subject_of, names))


def _several(names: Iterable[str]) -> tuple[str, ...]:
    unique = tuple(dict.fromkeys(filter(None, names)))
    return unique if len(unique) > 1 else ()


def stats_in(question: str, count: int) -> list[str]:
    """腕力、知恵、運を, if it names one for each of the anchor's places."""
    for cell in re.split(r"[。!?:]|　{2,}", question):
        listed = re.sub(r"[をはの]?(?:それぞれ|順に|順番に).*|[をは](?:\s.*|決め.*)?$", "", cell.strip())
        names = [name for name in re.split(r"[、,・/\s]+|(?<=[^ぁ-ゖ])と(?=[^ぁ-ゖ])", listed) if name]
        if len(names) == count and all(len(name) <= 12 for name in names):
            return [subject_of(name) or name for name in names]
    return []
