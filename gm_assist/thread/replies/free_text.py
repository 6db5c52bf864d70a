"""A reply to "write anything": a name, a line, an action."""

import re
from itertools import islice

from gm_assist.messages import message
from gm_assist.thread.reading import Reading
from gm_assist.thread.replies.body import LINK, spoken, unmarked, words
from gm_assist.thread.replies.chatter import BUMP, is_filler, is_only_a_picture, is_small_talk
from gm_assist.thread.replies.frames import OFFER
from gm_assist.thread.replies.verdict import LONGEST_LINK, ambiguous, by_link, is_proxy, nothing

LONGEST = 60  # characters; it has to fit a line of the GM's post
_MOST_LINES = 10  # to offer the GM, who sees the whole reply too

# 当たったら may begin an answer of its own, unless it follows a bump.
_OFFER = re.compile(rf"^(?:(?:{BUMP}|ｋｓｋ)(?:\W*{OFFER.pattern}|[\s、]+)|(?=安価){OFFER.pattern})")
# Without its link, `>>95の妹` would be `の妹`.
_NEEDS_LINK = re.compile(rf"\A\s*(?:{LINK.pattern}[\s+＋]*)+\Z|{LINK.pattern}[のをにがでとへ]")
_PLEASE = "で(?:お願い(?:します)?|おねがい(?:します)?|オナシャス|よろしく)|に[1１一]票"
_WRAPPED = re.compile(rf"「([^「」]+)」(?:{_PLEASE}|で)?[!！。]*|(.+)(?:{_PLEASE})[!！。]*")
_OR_PASS = re.compile(
    r"[(（]?(?:無理|ダメ|だめ|駄目|連取り?|連投|連続|アウト|被り)(?:なら|だったら)(?:安価)?[下↓]で?[)）]?$"
)
# It may be a character's line, so it is not skipped.
_THREAD_TALK = re.compile(
    "安価|連[取投]|誤爆|ksk|^(?:加速|かそく)(?:した|つい)|このスレ"
    r"|^(?:これは)?(?:期待(?:してる|してます)?|待ってました|[始は]じ?まっ?た|おかえり|再開\w{0,3}|初見(?:です)?|はよ|わくてか|面白そう)\W*$"
)


def read_text(body: str) -> Reading:
    text = words(body)
    if by_link(body, None) or (len(body) < LONGEST_LINK and _NEEDS_LINK.search(unmarked(body))):
        return ambiguous((), message("replies.proxy"))
    said = [] if is_only_a_picture(body, text) else spoken(body).split("\n")
    worded = (line for line in dict.fromkeys(said) if not is_filler(words(_OR_PASS.sub("", line))))
    lines = list(islice(worded, _MOST_LINES))
    if is_proxy(text):
        return ambiguous((), message("replies.proxy"))
    if not lines:
        return nothing(text)
    answers = tuple(_bare(" ".join(_OR_PASS.sub("", _OFFER.sub("", line)).split())) for line in lines)
    fitting = tuple(answer for answer in answers if len(answer) <= LONGEST)
    if len(answers) > 1 or said.count(lines[0]) > 1 or not fitting:
        return ambiguous(fitting, message("replies.one_line", most=LONGEST))
    if answers[0].endswith(("?", "？")):  # a line for a character, or a question for the GM
        return ambiguous(answers, message("replies.question"))
    answer = words(answers[0])
    if _THREAD_TALK.search(answer) or (is_small_talk(answer) and "ああああ" not in answer):  # a hero's name
        return ambiguous(answers, message("replies.talk"))
    return Reading("value", answers[0])


def _bare(answer: str) -> str:
    """Without the brackets or the request around it. A bare で stays, since 素手で is an answer."""
    wrapped = _WRAPPED.fullmatch(answer)
    return (wrapped[1] or wrapped[2]) if wrapped else answer
