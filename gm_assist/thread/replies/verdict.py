"""From everything that a reply mentions to one reading."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeAlias

from gm_assist.messages import Message, message
from gm_assist.thread.reading import Reading, Value
from gm_assist.thread.replies.body import LINK, unmarked
from gm_assist.thread.replies.chatter import PASS
from gm_assist.thread.replies.stance import REACH, Stance

Span: TypeAlias = tuple[int, int]


class Mention(NamedTuple):
    start: int
    end: int
    values: tuple[Value, ...]  # what it may mean; nothing, if that cannot be told
    stance: Stance
    doubt: str = ""  # the message that says why it is no value, where more is known than "unclear"


_MOST_MENTIONS = 12  # more is a table, a picture or a run of signs
LONGEST_LINK = 300  # characters, with a dat's markup
PROXY = re.compile(
    "安価(?:なら|は)?[ 、]?(?:[1一]つ)?[上↑]|^[上↑]で?$|^(?:同上|同じく|同じで)"
    "|(?:^|[上↑前 ]の?人?)[とに](?:同じ|おなじ|一緒|賛成|[1一]票)",
    re.MULTILINE,
)
_BY_LINK = re.compile(
    rf"安価なら\s?{LINK.pattern}で?\W*|(?:安価なら\s?)?{LINK.pattern}\s?(?:の案?|これ)?"
    r"(?:で(?:お願いします|いい)?|がいい|を?採用で?|に?賛成|(?<=これ))\W*"
)
_SPACED_OUT = re.compile("(?<![0-9])[0-9] +[0-9](?![0-9])")  # 7 7 may be 77
_CORRECTION = re.compile("いや|やっぱ|やはり|訂正|間違|まちが|ミス|改め|じゃなく|ではなく")
_WITHDRAWN = re.compile(
    "(?<![なろね])(?<!な[あぁー])やっぱ|やっぱ(?!り?[!。w]*$)|(?<![ない])いや(?![ーあぁ~])|[嘘噓]|うそ|ウソ|冗談|取り?消|撤回|キャンセル|誤爆|と(?:思|言|い"
    "|見せ)(?:[っかわ]|い(?!ます))"
    "|(?:今の|これ|それ)は?(?:なし|無し|ナシ|無効|ノーカン)|(?<![らばで])(?<![らば][ 、])安価(?:なら)?[下↓]"
    r"|の(?:逆|反対|倍|半分)|以外(?!に?は?(?:ない|無い|ね|あ?り|ある))|^で?\W*(?:ではな|じゃな|いいのか?\?)"
)
_REACTION = re.compile(
    r"^(?:[えはっ]{1,2}|お[おぉー]+)[ 、?!.]|!\?|\?!|\?\?|マジ[かで]|まじ[かで]|うわ|あちゃ|かよ|じゃん"
    "|じゃね[ーえぇ]か|惜し|おし[いー]|あぶ[なね]|危な|セーフ|アウト|ナイス|おめ|ドンマイ|どんまい|出た!"
    "|足し[たて]|足すと|計算|つまり|サンキュ|ちまった|しまった|ちゃった"
)
_AMENDS = re.compile("訂正|修正|変更|間違え|ミスった")


def thinned(spans: Callable[[str], Iterator[Span]], text: str) -> tuple[list[Span], bool]:
    """The spans, and whether they were too many. An answer beside so many stands first or last."""
    found = list(islice(spans(text), _MOST_MENTIONS + 1))
    if len(found) <= _MOST_MENTIONS:
        return found, False
    offset = max(len(text) - REACH, found[0][1])
    return [found[0], *[(start + offset, end + offset) for start, end in spans(text[offset:])][-1:]], True


def verdict(text: str, mentions: Sequence[Mention], is_crowded: bool) -> Reading:
    heard = [mention for mention in mentions if mention.stance > Stance.TALK]
    if not heard:
        return ambiguous((), message("replies.proxy")) if is_proxy(text) else nothing(text)
    firm = [mention for mention in heard if mention.stance == Stance.FIRM]
    doubt = "several" if is_crowded else _doubt(text, heard, firm, is_only=len(mentions) == 1)
    if not doubt:
        return Reading("value", firm[-1].values[0])
    candidates = tuple(dict.fromkeys(value for mention in heard for value in mention.values))
    return ambiguous(candidates, message(f"replies.{doubt}"))


def _doubt(text: str, heard: list[Mention], firm: list[Mention], is_only: bool) -> str:
    """Why the last firm mention is not simply the answer."""
    if not firm:
        if len({mention.values for mention in heard}) > 1:
            return "several"
        return heard[0].doubt or ("question" if "?" in text[heard[0].end :] else "unclear")
    answer = firm[-1]
    rivals = [other for other in heard if other.stance >= Stance.RIVAL and other.values != answer.values]
    if len(answer.values) != 1:
        return answer.doubt or "several"
    if (len(heard) > 1 and _SPACED_OUT.search(text)) or (
        rivals and not _is_corrected(text, rivals[-1], answer)
    ):
        return "several"
    after = text[answer.end :]
    if _WITHDRAWN.search(after):
        return "withdrawn"
    if not after.startswith(("で", "に")) and _REACTION.search(text):
        return "reaction"
    return "amends" if is_only and _AMENDS.search(text) else ""


def is_proxy(text: str) -> bool:
    """上に同じ. Most posts are ruled out by a search that costs a tenth as much."""
    return bool(re.search("[上↑同お一賛票]", text) and PROXY.search(text))


def _is_corrected(text: str, earlier: Mention, later: Mention) -> bool:
    """45、いややっぱ46"""
    return later.start - earlier.end < REACH and bool(_CORRECTION.search(text, earlier.end, later.start))


def ambiguous(candidates: tuple[Value, ...], reason: Message) -> Reading:
    return Reading("ambiguous", candidates=candidates, reason=reason)


def nothing(text: str) -> Reading:
    return Reading("none", reason=message("replies.passes") if PASS.search(text) else None)


def by_link(body: str, number: int | None) -> Reading | None:
    """A reply that is only a link may be an answer: `>57`, `>>412` and `35` run together, or `>>95で`."""
    if len(body) > LONGEST_LINK:
        return None
    shown = unmarked(body).strip()
    if link := LINK.fullmatch(shown.rstrip("!！").removesuffix("で")):
        is_single = shown[0] in ">＞" and shown[1].isdecimal()
        if is_single or len(link[1]) > 4 or (number is not None and int(link[1]) >= number):
            return ambiguous((), message("replies.link_or_answer"))
    return ambiguous((), message("replies.proxy")) if _BY_LINK.fullmatch(shown) else None
