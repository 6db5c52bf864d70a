"""A reply to "write anything": a name, a line, an action."""

import re

from gm_assist.messages import message
from gm_assist.thread.reading import Reading
from gm_assist.thread.replies.body import spoken, words
from gm_assist.thread.replies.verdict import PASS, PROXY, ambiguous, nothing

LONGEST = 60  # characters; it has to fit a line of the GM's post

_FILLER = re.compile(
    r"(?:ksk(?:st)?|加速|踏み台|支援|しえん|④|保守|ほしゅ|ほ|age|sage|あげ|さげ|期待|wktk|test|てす|テスト"
    r"|あぼん|草|w"
    r"|(?:1|いち|イッチ|スレ立て|たて|立て|投下|更新)?(?:乙|おつ)(?:です|でした|かれ(?:さま)?)?|ほい|はい"
    r"|そい[や]?|それな|お?まかせ|に?任せ(?:る|た|ます)"
    r"|今北(?:産業|三行)?|きたか?|キタ|待ってた|安価なら|っ){1,12}"
)
_OFFER = re.compile(r"^(?:ksk(?:st)?\s*)?安価なら[\s、,]*")


def read_text(body: str) -> Reading:
    said = spoken(body)
    lines = [line for line in said.split("\n") if not _is_filler(words(line))]
    if not lines:
        return nothing(words(body))
    answers = tuple(" ".join(_OFFER.sub("", line).split()) for line in lines)
    fitting = tuple(answer for answer in answers if len(answer) <= LONGEST)
    if PROXY.search(words(body)):
        return ambiguous((), message("replies.proxy"))
    if len(answers) > 1 or not fitting:
        return ambiguous(fitting, message("replies.one_line", most=LONGEST))
    if answers[0].endswith(("?", "？")):  # a line for a character, or a question for the GM
        return ambiguous(answers, message("replies.unclear"))
    return Reading("value", answers[0])


def _is_filler(line: str) -> bool:
    letters = re.sub(r"[\W_ー]|w{2,}|8{3,}", "", PASS.sub("", line))
    return not letters or bool(_FILLER.fullmatch(letters))
