"""The anchors in a line of story, told from links back, arrows and stats that go down."""

import re
from dataclasses import dataclass, field
from typing import Literal

from gm_assist.messages import UserError
from gm_assist.thread.anchors.anchor import VOTES
from gm_assist.thread.anchors.parser import Phrase, phrases_in
from gm_assist.thread.open_table.art import CIRCLED

CUE = re.compile(
    r"安価|[?]|どうぞ|募集|お願い|選[んべぶび]|決め[てよる]|ください|下さい|判定|コンマ|どうする|どれ|どっち|どちら"
)
_TRIGGER = re.compile(
    r"[↓>≫》下票]|安価|レス|コンマ|多数決|先着|秒|まで|締|〆|以降|連[投取続]|同[数票]|集計|[dD][0-9]|期限|雑談|勝ち"
)
_TARGETS = {"places", "up_to", "several", "arrow"}
_HOUSE = {"source", "timeout", "chatter", "repeat_after", "winner_sits_out", "tie", "zero_is_ten", "tallied"}
_JOINS = re.compile(
    r"(?:[\s、,()]|[でのはをにと]|から|まで|安価|判定|範囲|うち|中|間|回答|数[字値]|レス|コンマ){0,8}"
)
_DEADLINE = re.compile(r"(?:[\s、。!()※]|[はでにと]|です|します|募集|受け?付け?|ます|お願い|今夜|本日)*")
_OWN_DIE = re.compile(r"【[^【】]*[0-9][dD][^【】]*】|dice[0-9]+d[0-9]+=")
_REPORT = re.compile(
    r"[^。!?]{0,20}?(?:結果|に決定|に決ま|で決まり|でした|だった|ました|なので|ということで|により|より、|ありがと|把握|了解|採用です)"
    r"|\s*(?:乙|おつ|さん(?!に|お願)|氏|です、|の(?:言う|通り|続き|訂正))"
)
_ELSEWHERE = re.compile(
    r"(?:[前次本]スレ|テンプレ|ルール|詳細|詳しく|続き|あらすじ|参照|訂正|前回)[^。、?]{0,6}$"
    "|(?:基本|原則)(?:的に|として)?[は、 ]?$"
)
# `被ったら安価下` says what becomes of a bad reply to another anchor.
_IF_BAD = re.compile(
    r"(?:被[りっ]|かぶ[りっ]|無効|無理|無茶|不可能|エロ|グロ|あんまり|踏ん|取れな|ksk|加速)"
    r"[^。?]{0,10}(?:は|なら|[ただ]ら|場合)[、 ]?(?:安価)?$"
)
_ONE_DOWN = re.compile(r"(?:[↓下]1?|直下)(?:[でにへ].{0,8})?\W*")
_STAT = re.compile(r"(?:[度値率力気運]|HP|MP|SAN|テンション|評価|評判|所持金)[はがも :]*$")
_CHANGE = re.compile(r"↑|[0-9] ?→ ?[0-9]")  # HP 30→25（↓5）
_IN_OPTION = re.compile(rf"(?:^|\s)(?:[0-9]{{1,2}}(?:[.、)]|:(?![0-9]))|[{CIRCLED}])\s?[^\s(]*$")
FAR = 100  # posts; an anchor further ahead is more likely talk of the thread's end
_BEFORE_KANJI = re.compile(r"(?:^|[^一-龥ァ-ヺ]|安価|コンマ|判定|行動|選択|自由|名前|内容|多数決|[一二]桁)$")
_ENDS = re.compile(
    r"[\s。!、,)」』】(]|$|で|まで|の(?:レス|コンマ|人|方|秒|合計|平均|中|数)|から|コンマ|安価|自由|多数決|に(?:お|任)|が"
)
_UNRUN = re.compile(
    r"少数決|[iI][dD](?:の|に|末尾)|の積|掛け|番目に|(?:偶数|奇数)(?:レス)?(?:のみ|だけ)|コンマ[×*÷/]|の差|このレスのコンマ"
    r"|秒数(?!の?(?:下?[1一]|末尾))|(?<=[0-9下]の)秒(?![数の1一末])|十の位|上[1一]桁"
    r"|(?:明後?日|翌日?|[月火水木金土日]曜日?)(?=の?[0-9:時半分]{2,6}(?:まで|に?締|〆))"
    r"|(?<=[0-9])以外|(?<=[0-9])以降(?!で?[、 　]?(?:先に|先着|[0-9]+票))|同[数票](?:なら|の場合)コンマ"
)


@dataclass(slots=True)
class Pointer:
    line: int  # from 0
    start: int
    end: int
    words: list[str]  # the phrases that make its anchor
    # A link is to a post that exists; a faint one is an ask only with a menu, a table or a check.
    standing: Literal["sure", "unsure", "faint", "link"] = "sure"
    has_target: bool = True
    is_deadline: bool = False  # and nothing else, which is an anchor only beside a vote or a menu
    is_vote: bool = False
    source: str = "body"
    fault: UserError | None = None
    spans: list[tuple[int, int]] = field(default_factory=list)


def pointers_in(number: int, line: str, after: int, is_counted: bool) -> list[Pointer]:
    """One for each target, or one with no target if the line only says how the replies count.

    If the post's arrows count 1, 2, 3, then `筋力↓1` may be no fall of a stat."""
    if not _TRIGGER.search(line):
        return []
    line = _OWN_DIE.sub(lambda die: " " * len(die[0]), line)
    phrases = [phrase for phrase in phrases_in(line) if "doubles" not in phrase.terms]
    targets = [phrase for phrase in phrases if _is_target(phrase, line)]
    if any("arrow" not in phrase.terms for phrase in targets):
        targets = [phrase for phrase in targets if "arrow" not in phrase.terms]
    pointers = [_pointer(number, line, phrase, after, is_counted) for phrase in targets]
    others = [phrase for phrase in phrases if phrase.terms and not phrase.terms.keys() & _TARGETS]
    if not pointers:  # `1.コンマで決める` is an option's own words
        others = [phrase for phrase in others if not _IN_OPTION.search(line, 0, phrase.start)]
    # With a deadline, 良さそうなのを採用 is no longer a passing word.
    is_timed = any("closes" in phrase.terms for phrase in others)
    firm = [
        phrase for phrase in others if _is_firm(phrase) or (is_timed and phrase.terms.get("rule") == "pick")
    ]
    if not pointers and firm:
        if _REPORT.match(line, firm[0].end) or re.match(
            r"[\s:はが]*[0-9]{1,3}(?![0-9~以未分票時:-])", line[firm[0].end :]
        ):
            return []
        pointers = [Pointer(number, firm[0].start, firm[0].start, [], "faint", has_target=False)]
    if not pointers:
        return [
            Pointer(
                number, *each[:2], [line[each.start : each.end]], "faint", has_target=False, is_deadline=True
            )
            for each in others
            if "closes" in each.terms and _DEADLINE.fullmatch(line[: each.start] + line[each.end :])
        ]
    is_vote = any(
        phrase.terms.get("rule") in (*VOTES, "pick") or "tallied" in phrase.terms for phrase in others
    )
    for phrase in sorted(
        others, key=lambda phrase: _distance(phrase, _nearest(phrase, pointers, line), line)
    ):
        pointer = _nearest(phrase, pointers, line)
        gap = (
            line[pointer.end : phrase.start]
            if phrase.start >= pointer.end
            else line[phrase.end : pointer.start]
        )
        is_prose = (
            bool(re.match("の[^ぁ-ゖレ案人]|[なだ]", line[phrase.end :])) and phrase.start < pointer.start
        )
        ends_vote = "closes" in phrase.terms and is_vote and not pointer.has_target
        if phrase in firm or ends_vote or (_JOINS.fullmatch(gap) and not is_prose):
            pointer.words.append(line[phrase.start : phrase.end])
            pointer.spans.append((phrase.start, phrase.end))
            pointer.start, pointer.end = min(pointer.start, phrase.start), max(pointer.end, phrase.end)
            pointer.source = phrase.terms.get("source", pointer.source)
            pointer.is_vote |= phrase.terms.get("rule") in VOTES
            is_whole = ends_vote or phrase.terms.get("rule") in ("majority", "race", "nearest")
            if is_whole and not pointer.has_target:
                pointer.standing = "unsure"
    if unrun := _UNRUN.search(line):
        pointers[-1].fault = UserError("open_table.cannot_run", part=unrun[0])
    return pointers


def _is_firm(phrase: Phrase) -> bool:
    """It is hardly ever said in a story, as 最大 or 10分間 are."""
    rule = phrase.terms.get("rule", "")
    return bool(phrase.terms.keys() & _HOUSE) or rule not in ("", "max", "min", "sum", "mean", "pick")


def _distance(phrase: Phrase, pointer: Pointer, line: str) -> int:
    """A break counts for more than words do: `行動 ↓1　成否コンマ↓2`."""
    gap = line[min(pointer.end, phrase.end) : max(pointer.start, phrase.start)][:40]
    return len(gap) + 10 * len(re.findall("[　、,。/]", gap))


def _nearest(phrase: Phrase, pointers: list[Pointer], line: str) -> Pointer:
    return min(pointers, key=lambda pointer: _distance(phrase, pointer, line))


def _is_target(phrase: Phrase, line: str) -> bool:
    words, before = line[phrase.start : phrase.end], line[max(0, phrase.start - 12) : phrase.start]
    if phrase.fault:
        return bool(re.match("↓|>>", words))
    if not phrase.terms.keys() & _TARGETS or _ELSEWHERE.search(before):
        return False
    if words.startswith("下"):
        is_anchor = before.endswith(("安価", "安価は", "コンマ", "判定")) or "arrow" not in phrase.terms
        return is_anchor and bool(_BEFORE_KANJI.search(before) and _ENDS.match(line, phrase.end))
    if re.match("[>≫》]", words):
        return not re.match(">[^>]", words) or not before[-1:].strip()
    if words.startswith("↓") and "arrow" not in phrase.terms:
        return not re.match("[%倍点円階]|ポイント", line[phrase.end :])
    return bool(_BEFORE_KANJI.search(before) or "レス" in words or words == "直下") and bool(
        _ENDS.match(line, phrase.end)
    )


def _pointer(number: int, line: str, phrase: Phrase, after: int, is_counted: bool) -> Pointer:
    words, before, rest = line[phrase.start : phrase.end], line[: phrase.start], line[phrase.end :]
    pointer = Pointer(number, phrase.start, phrase.end, [words], fault=phrase.fault, spans=[phrase[:2]])
    is_cued = bool(CUE.search(line))
    is_followed = bool(re.search(r"\w", rest))
    first = phrase.terms.get("up_to") or phrase.terms.get("places", (0,))[0]
    is_ahead = phrase.terms.get("absolute") and 0 < after < first  # so there is nothing to report yet
    is_report = _REPORT.match(rest) and not is_ahead and not re.search(r"\?|安価$", before)
    if is_report or (_ONE_DOWN.fullmatch(words + rest) and _IF_BAD.search(before)):
        pointer.standing = "link"
    elif phrase.terms.get("absolute"):
        is_asking = bool(CUE.search(before) or re.search(r"[はを]\s*$", before)) and not is_followed
        if first <= max(after, 1):
            is_ask = is_asking or (is_cued and not re.search("[ぁ-ゖ]{2}|[は:=→] ?[0-9]", rest))
            if first == 1:  # nearly always the thread's rules, or the GM
                is_ask = is_asking and bool(re.search(r"(?:\?|安価)\s*$", before))
            pointer.standing = "sure" if is_ask else "link" if is_followed else "faint"
        elif (
            not after
            and is_followed
            and not (CUE.search(before) or re.search("安価|コンマ|多数決|どうぞ", rest))
        ):
            is_joined = bool(re.match(r"\s*(?:の?(?:合計|平均|中央|最[大小])|から|で|まで|全)", rest))
            pointer.standing = "sure" if is_joined else "unsure" if before.strip() else "link"
        elif re.match(
            r"\s*(?:を踏|が(?:次スレ|立て)|まで(?:に|は)|なら|あたり|[行い]ったら|になったら)", rest
        ):
            pointer.standing = "link"
        elif after and first > after + FAR:
            pointer.standing = "unsure"
        elif not after and not before.strip() and not is_followed:
            pointer.standing = "faint"
    elif _CHANGE.search(line) and not is_cued:
        pointer.standing = "link"
    elif _STAT.search(before) and not is_cued:
        is_apart = is_counted or before[-1].isspace() or before[-1] == "は"
        pointer.standing = "unsure" if is_apart and "arrow" not in phrase.terms else "link"
    elif not is_cued and ("arrow" in phrase.terms or not re.search("[↓下>]|レス", words) or "つ" in words):
        pointer.standing = "faint"
    return pointer
