"""What a GM's post asks, and what it says came of a roll."""

import re
from contextlib import suppress
from typing import NamedTuple

from gm_assist.audit.by_hand.spellings import KEY_WORD
from gm_assist.messages import UserError
from gm_assist.thread.anchors import Anchor, parse_anchor
from gm_assist.thread.key_numbers import End
from gm_assist.thread.post import Post
from gm_assist.thread.replies.body import LINK, normal

_SENTENCES = re.compile(r"[\n。]|(?=次[はの、]|続いて)")
_LONGEST_SENTENCE = 200  # anything longer is AA
_POINTER = re.compile(
    r"(?:>+ ?)?(?:↓+|直下|(?<![地以低落部廊陛天])下(?=[0-9](?![0-9]*[桁け階ケ])))[0-9]*"
    r"|安価下|次のレス|>+\+[0-9]+|(?:>>+|(?<![0-9>])(?<![0-9] )>|安価先[ :は]?)(?P<post>[0-9]{1,5})(?![0-9~])"
)
_RATE_WORD = "成功率|勝率|成功値|目標値?|確率|基準値"
_RATE = re.compile(
    rf"(?:{_RATE_WORD})[^0-9↓>下]{{0,6}}(?:[^=→↓>]{{1,40}}[=→] ?)?([0-9]{{1,3}})(?![0-9]|以上|割|~)"
    r"|(?<![0-9.+-])([0-9]{1,3}) ?(?:%(?!以上)|以下(?!で?大成功))"
)
_ROLL_WORD = re.compile(rf"{_RATE_WORD}|判定|数字|数値|ダイス|ロール|仕込|{KEY_WORD}|[01] ?[~-] ?(?:9|10)")
_ADJUSTMENT = re.compile(
    "補正|修正|ボーナス|ペナルティ|スキル|令呪|振り直|リロール|反転|ゾロ|半[分減]|倍|効果|おまけ|温情"
)
_LABEL = r"[^0-9+=→*×/÷%、<>≦≧-]{0,8}"
_SUM = re.compile(
    rf"(?<![0-9*×/÷+-])(?<![*×/÷+-] )([0-9]{{1,3}}(?:{_LABEL}\+{_LABEL}[0-9]{{1,3}}){{1,4}})"
    rf"{_LABEL}[=→]{_LABEL}([0-9]{{1,3}})(?![0-9]| ?[+*×%]|以)"
)
_LAST_TWO = re.compile(r"[ 、]*(?:→|(?:→ ?)?下[二2]桁[はが:]?) ?([0-9]{2})(?=$|[ 、)≦<>→]|で|なので)")
_OTHER_SUM = re.compile(rf"(?:{_RATE_WORD}|hp|mp|san|[力度])[^0-9]{{0,3}}$")
_TOTAL = re.compile(r"合計値?(?:の下[二2]桁)?[はが:= ]*([0-9]{1,3})(?![0-9]| ?[+%]|以)")
_VERDICT = re.compile(
    r"(?<!なら)(?<!ならば)(?<!の)(?:(?P<good>成功|勝利|勝ち|クリティカル)|失敗|敗北|負け|ファンブル)"
    r"(?=$|\W|です|でした|だ(?!ったら|と)|しました|とな)"
)
_CONDITION = re.compile(r"(?:以[下上]|未満)(?:で|は|なら)|(?:01|00)(?:で|は|なら)")
_HIGH_IS_GOOD = re.compile("以上[^、]{0,5}(?:成功|勝)|(?:高|大き)ければ(?:成功|勝)")
_ADDS = re.compile("足[しす]|合計|合算|加[算え]|下[二2]桁")
_END = re.compile(r"(?:(?P<first>先頭|最初|冒頭|頭)|末尾|最後)の?(?:[二2](?:桁|ケタ|文字)|数字)")


class Ask(NamedTuple):
    points: bool  # at a later post
    speaks_of_a_roll: bool
    anchor: Anchor | None
    rate: int | None
    is_plain: bool  # nothing unread could bear on the anchor
    is_adjusted: bool  # it speaks of modifiers, which we do not apply


class Sum(NamedTuple):
    terms: tuple[int, ...]
    total: int


class Told(NamedTuple):
    sums: list[Sum]
    success: bool | None
    is_plain: bool  # nothing unread could bear on the verdict


def read_ask(post: Post) -> Ask:
    sentences = _split(post)[1]
    pointing = [(sentence, at) for sentence in sentences if (at := _pointer(sentence, post.number))]
    anchors = {_anchor(sentence, at, post.number) for sentence, at in pointing}
    rates = {int(found[1] or found[2]) for sentence in sentences for found in _RATE.finditer(sentence)}
    anchor, is_whole = anchors.pop() if len(anchors) == 1 else (None, False)
    text = "\n".join(sentences)
    rate = rates.pop() if len(rates) == 1 and not _HIGH_IS_GOOD.search(text) else None
    has_loose_terms = any(re.search(r"[+-] ?[0-9]+%|% ?[+-]", part.rpartition("=")[2]) for part in sentences)
    is_roll = bool(_ROLL_WORD.search(text)) or rate is not None
    return Ask(
        bool(pointing), is_roll, anchor, rate, is_whole, has_loose_terms or bool(_ADJUSTMENT.search(text))
    )


def read_told(post: Post) -> Told:
    sentences = _split(post)[0]
    sums = [each for sentence in sentences for each in _sums(sentence)]
    verdicts = {verdict for sentence in sentences for verdict in _verdicts(sentence)}
    is_plain = not re.search(f"{_ADJUSTMENT.pattern}|回避|防御|抵抗", "".join(sentences))
    return Told(sums, verdicts.pop() if len(verdicts) == 1 else None, is_plain)


class Customs(NamedTuple):
    """What the GM has said so far about how rolls work."""

    end: End | None = None  # of the key, where its number stands
    adds: bool = False
    high_is_good: bool = False

    def after(self, post: Post) -> "Customs":
        end, text = self.end, normal(post.body)
        for sentence in _sentences(post.body):
            if (found := _END.search(sentence)) and re.search(KEY_WORD, sentence):
                end = "first" if found["first"] else "last"
        adds = self.adds or bool(_ADDS.search(text) or read_told(post).sums)
        return Customs(end, adds, self.high_is_good or bool(_HIGH_IS_GOOD.search(text)))


def _sentences(body: str) -> list[str]:
    parts = (" ".join(part.split()) for part in _SENTENCES.split(normal(body).replace("⇒", "→")))
    return [part for part in parts if 0 < len(part) <= _LONGEST_SENTENCE]


def _split(post: Post) -> tuple[list[str], list[str]]:
    """One post often settles a roll and asks the next. These are the sentences of each half."""
    sentences = _sentences(post.body)
    pointers = [at for at, sentence in enumerate(sentences) if _pointer(sentence, post.number)]
    settling = [at for at, sentence in enumerate(sentences) if re.search(r"#\w", sentence) or _sums(sentence)]
    if not pointers:
        return sentences, [] if settling else sentences
    if not settling:
        return sentences[: _ask_start(sentences, 0, pointers[0])], sentences
    if pointers[-1] < settling[0]:
        return sentences[pointers[-1] + 1 :], sentences[: pointers[-1] + 1]
    start = _ask_start(sentences, min(settling[-1] + 1, pointers[-1]), pointers[-1])
    return sentences[:start], sentences[start:]


def _ask_start(sentences: list[str], earliest: int, latest: int) -> int:
    for at in range(earliest, latest):
        if sentences[at].startswith(("次", "続いて")) or (
            _RATE.search(sentences[at]) and not _verdicts(sentences[at])
        ):
            return at
    return latest


def _pointer(sentence: str, after: int) -> re.Match[str] | None:
    return next((at for at in _POINTER.finditer(sentence) if int(at["post"] or after + 1) > after), None)


def _anchor(sentence: str, pointer: re.Match[str], after: int) -> tuple[Anchor | None, bool]:
    """The anchor, and whether the words around it were understood or cannot bear on it."""
    for text in (sentence, _RATE.sub(" ", sentence)):
        with suppress(UserError):
            return parse_anchor(text, after), True
    around = re.sub(
        r"[01] ?[~-] ?(?:100|99|9)(?![0-9])", "", _RATE.sub("", sentence.replace(pointer[0], " ", 1))
    )
    if re.search("コンマ|合計|平均|中央|最[大小高低]|多数|まで|秒", around.replace("までの", "")):
        return None, False
    with suppress(UserError):
        return parse_anchor(pointer[0], after), not re.search("[0-9]", around)
    return None, False


def _sums(sentence: str) -> list[Sum]:
    bare = re.sub(r"\([^()+]*\)", "", LINK.sub("", sentence))
    found = [_sum(each) for each in _SUM.finditer(bare) if not _OTHER_SUM.search(bare[: each.start()])]
    return found or [
        Sum((), int(total)) for total in _TOTAL.findall(bare) if not re.search(_RATE_WORD + "|戦力", bare)
    ]


def _sum(found: re.Match[str]) -> Sum:
    """In `64+90=154→54`, the last figure is the one that decides."""
    terms, total = tuple(map(int, re.findall("[0-9]+", found[1]))), int(found[2])
    last_two = _LAST_TWO.match(found.string, found.end()) if total == sum(terms) >= 100 else None
    return Sum(terms, int(last_two[1]) if last_two else total)


def _verdicts(sentence: str) -> list[bool]:
    """Only in a short sentence or one with figures: the story may speak of success too."""
    if len(sentence) > 16 and not re.search("[0-9]", sentence):
        return []
    if _CONDITION.search(sentence) and not _sums(sentence):
        return []
    return [bool(found["good"]) for found in _VERDICT.finditer(sentence)]
