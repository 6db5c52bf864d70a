"""The GM's question itself: its subject, and the options or stats that it names."""

import re

from gm_assist.thread.open_table.layout import NEAR, Block, Layout
from gm_assist.thread.open_table.lists import Listing

LONGEST_SUBJECT = 24

_FILLER = re.compile(
    r"届かなければ多い(?:方|ほう)|(?:自由|再)?安価(?:先|下|です|で|は|を)?"
    r"|(?:で|を)?(?:どうぞ|お願いします|お願い|おねがい|よろしく(?:お願いします)?)"
    r"|^(?:それでは|では|じゃあ|さて|というわけで)、?|(?<!\w)(?:[でのはをにが]|まで|から|です|もの|方|さん|このレス(?:より|から)|いきます|取ります|と|[でに]?(?:決定|採用)|します)+(?!\w)|[【】※★☆]|\(\s*\)"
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


def question_of(block: Block, layout: Layout, menu: Listing | None = None) -> str:
    """The words that lead to the anchor on its line, or else the nearest ones above the ask."""
    pointer = block.pointer
    first = menu or next(iter(block.listings), None)
    own = "" if menu else _beside(block, layout)
    if subject_of(own) and not (first and first.first < pointer.line and "?" not in own):
        return own
    top = first.first if menu and first else min(pointer.line, first.first if first else pointer.line)
    if first and subject_of(lead := layout.rest[first.first][: first.items[0].start]):
        return lead
    above = [line for line in layout.rest[max(0, top - 3 * NEAR) : top] if _is_words(line)][-NEAR:]
    asking = [line for line in above[-2:] if "?" in line]
    below = [line for line in layout.rest[pointer.line + 1 : pointer.line + 3] if subject_of(line)]
    return next(iter(asking[-1:] + [own] * bool(subject_of(own) and not above) + above[-1:] + below), own)


def _is_words(line: str) -> bool:
    """A picture's strokes may hold a few letters, such as a cup of tea: `（　つ旦O`."""
    subject = subject_of(line)
    return len(subject) > 3 or (bool(subject) and "?" in line) or (bool(subject) and not line[:1].isspace())


def _beside(block: Block, layout: Layout) -> str:
    """A line with two anchors is shared out: each has the words before it, or each those after."""
    pointer, line = block.pointer, layout.rest[block.pointer.line]
    mates = layout.on_line[pointer.line]
    if len(mates) == 1:
        before = line[: pointer.spans[0][0]] if pointer.spans else ""
        return before if subject_of(before) else re.sub(r"(?<=\s)※.*", "", line)
    index = next(index for index, mate in enumerate(mates) if mate is pointer)
    if subject_of(line[: mates[0].start]):
        return line[mates[index - 1].end if index else 0 : pointer.end]
    return line[pointer.end : mates[index + 1].start if index + 1 < len(mates) else len(line)].lstrip(
        "がはで"
    )


def subject_of(question: str) -> str:
    if not question.strip():
        return ""
    cells = [_FILLER.sub(" ", cell.strip()) for cell in re.split("　{2,}", question)]
    sentences = [part.strip(_EDGES) for cell in cells for part in re.split(r"(?<=[。!?])(?![!?」])", cell)]
    worded = [sentence for sentence in sentences if re.search(r"[^\W\d]", sentence)]
    if not worded:
        return ""
    subject = " ".join(next((s for s in reversed(worded) if "?" in s), worded[-1]).split())
    subject = re.sub(r"^[がでの](?=[^ぁ-ゖ])|(?<=[^ぁ-ゖ])[はをの]$", "", subject).translate(
        str.maketrans("?!", "？！")
    )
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
