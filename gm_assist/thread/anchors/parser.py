"""From a GM's words to an Anchor. A word that could bear on it is understood, or the whole is declined."""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gm_assist.messages import UserError
from gm_assist.thread.anchors.anchor import VOTES, Anchor
from gm_assist.thread.anchors.phrases import LAST_POST, PHRASES, Meaning, Terms

LONGEST = 200  # characters; an anchor is a line, not a whole post

_SIGNS = str.maketrans("〜-−‐–―—、≫》⇩⬇", "~~~~~~~,>>↓↓")
_UNSUPPORTED = {
    "次スレ": "anchors.next_thread",
    "id(?:に|の|末尾)": "anchors.from_id",
    r"d[0-9]+[:=][0-9]": "anchors.own_dice",
    "踏ん": "anchors.shift",
}
# The question may come before its anchor (`使う能力を ↓2`), if nothing in it could bear on the anchor.
_QUESTION_END = re.compile(r"[?。ぁ-ゖ一-龥ァ-ヺー」】][ !,.:~\n]+|[をは?。]|[ぁ-ゖ](?=[↓>]|直下)")
# Words may follow it too, on the same terms, but not as the rest of a word: ↓3ポイント, 下着.
_SPOKEN_ON = re.compile(r"(?<=[ぁ-ゖ\W])(?!(?<=↓)[a-z]).|[ぁ-ゖ\W]", re.DOTALL)
_ANY_PHRASE = re.compile("|".join(phrase.pattern for phrase, means in PHRASES if means))
_HARMLESS = re.compile(
    "[0-9]*能力|[0-9]+(?:択|ターン目?|日目|階)|自分|名前|次の(?!レス|人)|このレス|最[初後]の(?:行動|部屋"
    "|相手|安価|選択|質問)|少し|時間[がも](?:ない|遅い)"
)
_BEARS_ON_ANCHOR = re.compile(
    "[0-9↓↑>一二三四五六七八九十]|[最票先後前次上下分秒時多少逆倍半偶奇除禁限全各両不無非反早遅積掛割]"
    "|id|レス|コンマ|ゾロ|ダイス|サイコロ|ランダム|連[投取続]|合[計算]|平均|中央|真ん中|抽選|くじ|雑談|締"
    "|〆|明日|足[しす]|いくつか|複数"
    "|以[外内降]|だけ|のみ|まで|ずつ|それぞれ|なら|たら|れば|場合|ない|ません|いちばん|[大小高低]き?さ?い"
    "|例|酉[付つ]|コテ|[×÷*/+]|やめ|中止|取り?消|せず|引[いく]"
    r"|(?:[度値率力]|hp|mp|san)[はが :]*$"
)


class Phrase(NamedTuple):
    start: int
    end: int
    terms: Terms
    fault: UserError | None = None


def phrases_in(words: str) -> Iterator[Phrase]:
    """The phrases that settle something, among any other words. `words` are narrow already."""
    words, position = _spelled(words), 0
    while ahead := _ANY_PHRASE.search(words, position):
        found, means = max(_matches(words, ahead.start()), key=lambda match: match[0].end())
        position = found.end()
        try:
            if terms := _meaning(found, means):
                yield Phrase(*found.span(), terms)
        except UserError as fault:
            yield Phrase(*found.span(), {}, fault)


def bears_on_anchor(words: str) -> bool:
    return bool(_BEARS_ON_ANCHOR.search(_HARMLESS.sub("", words)))


@lru_cache(maxsize=256)
def parse_anchor(text: str, after: int = 0) -> Anchor:
    """`after` is the number of the GM's post, or 0 if that is not yet known."""
    if len(text) > LONGEST:
        raise UserError("anchors.too_long", most=LONGEST)
    if odd := [sign for sign in text if unicodedata.category(sign) == "No"]:
        raise UserError("anchors.not_understood", text=text, part=odd[0])  # NFKC would make ↓1² into ↓12
    words = re.sub(" +", " ", _spelled(re.sub("[\ufe0f\r]", "", unicodedata.normalize("NFKC", text)))).strip()
    for pattern, reason in _UNSUPPORTED.items():
        if re.search(pattern, words):
            raise UserError(reason, text=text)
    anchor = _build(_terms(text, words), text, after)
    _check_sense(anchor, text)
    _check_reach(anchor, after)
    return anchor


def _spelled(words: str) -> str:
    """As the phrases expect, character for character."""
    words = re.sub("[A-Z]+", lambda letters: letters[0].lower(), words).translate(_SIGNS)
    return re.sub(r"[^\S\n]", " ", re.sub("(?<=[0-9])ー(?=[0-9])", "~", words))


def _matches(words: str, position: int) -> list[tuple[re.Match[str], Meaning]]:
    return [(found, means) for phrase, means in PHRASES if (found := phrase.match(words, position))]


def _meaning(found: re.Match[str], means: Meaning) -> Terms:
    return means(*found.groups()) if callable(means) else means


def _terms(text: str, words: str) -> Terms:
    starts = [0, *(end.end() for end in _QUESTION_END.finditer(words))]
    unread = words
    for start in starts:
        if bears_on_anchor(words[:start]):
            break
        terms, unread = _read_phrases(text, words, start)
        is_pointed = bool(terms.keys() - {"arrow"}) or ("arrow" in terms and "↓" in words)
        ends_apart = _SPOKEN_ON.match(words, len(words) - len(unread))
        if not unread or (is_pointed and ends_apart and not bears_on_anchor(unread)):
            return terms
    raise UserError("anchors.not_understood", text=text, part=unread)


def _read_phrases(text: str, words: str, position: int) -> tuple[Terms, str]:
    """What the phrases from `position` on settle, and the rest from the first unknown word."""
    terms: Terms = {}
    while matches := _matches(words, position):
        found, means = max(matches, key=lambda match: match[0].end())
        for name, value in _meaning(found, means).items():
            if terms.setdefault(name, value) != value:
                raise UserError("anchors.two_ways", text=text, part=found[0])
        position = found.end()
    return terms, words[position:]


def _build(terms: Terms, text: str, after: int) -> Anchor:
    """Fill in what a GM leaves unsaid."""
    arrow = terms.pop("arrow", False)
    is_tallied = terms.pop("tallied", False)
    targets = [name for name in ("places", "up_to", "several") if name in terms]
    if len(targets) + arrow > 1 and (len(targets) > 1 or terms.get("absolute")):
        raise UserError("anchors.two_targets", text=text)
    if "several" in terms:  # ↓3つ alone may be the third reply, or three replies
        if "rule" not in terms and not is_tallied:
            raise UserError("anchors.one_or_several", text=text, count=terms["several"])
        terms["up_to"] = terms.pop("several")
    if last := terms.pop("up_to", 0):
        if terms.get("absolute") and not 0 < after < last:
            raise UserError("anchors.no_start", text=text)
        terms["places"] = tuple(range(after + 1 if terms.get("absolute") else 1, last + 1))
    if terms.pop("different_people", False):
        terms.setdefault("repeat_after", math.inf)
    if terms.pop("afterwards", False) and "opens" not in terms:
        raise UserError("anchors.stray_rule", text=text)
    if terms.get("doubles"):
        terms.setdefault("source", "comma")
    if "places" not in terms:
        if "rule" in terms or "closes" in terms:
            terms = {"places": (), "rule": "majority"} | terms
        elif not (arrow or "opens" in terms or "source" in terms):
            raise UserError("anchors.no_target", text=text)
    elif terms["places"] == tuple(range(1, 101)) and "rule" not in terms:
        raise UserError("anchors.values_or_posts", text=text)
    elif len(terms["places"]) > 1:
        terms.setdefault("rule", "majority" if is_tallied else "all")
    anchor = Anchor(**terms)
    if any(getattr(anchor, name) != value for name, value in terms.items()):
        raise UserError("anchors.stray_rule", text=text)
    return anchor


def _check_sense(anchor: Anchor, text: str) -> None:
    if not (anchor.places or anchor.closes or anchor.rule == "race"):
        raise UserError("anchors.no_end", text=text)
    if len(anchor.places) == 1 and anchor.rule not in ("one", "pick"):
        raise UserError("anchors.one_post", text=text)
    if anchor.places and anchor.votes > len(anchor.places):
        raise UserError("anchors.too_few_votes", text=text, votes=anchor.votes)
    if (
        (anchor.tie and anchor.rule not in VOTES)
        or (anchor.rounding != "down" and anchor.rule not in ("mean", "median"))
        or (anchor.rule == "nearest" and (anchor.places or anchor.opens or anchor.timeout))
        or (anchor.absolute and (anchor.chatter == "skip" or anchor.opens))
    ):
        raise UserError("anchors.stray_rule", text=text)
    opens, closes = anchor.opens, anchor.closes
    if opens and closes and (opens == closes or (opens.is_delay and closes.is_delay and closes < opens)):
        raise UserError("anchors.no_time", text=text)


def _check_reach(anchor: Anchor, after: int) -> None:
    if not anchor.places:
        return
    if anchor.absolute and anchor.places[0] <= max(after, 1):
        raise UserError("anchors.backward", post=anchor.places[0])
    if anchor.places[-1] + (0 if anchor.absolute else after) > LAST_POST:
        raise UserError("anchors.past_the_end", anchor=anchor.text, most=LAST_POST)
