"""Whether a number or an option is being given as the answer, judged by the words on either side.

An answer has a known frame: a lead-in or a pause before it, and a closing or a pause after it. Known
signs of talk (a counter, a topic particle, the past tense) rule it out. Anything else is left to the GM.
"""

import re
from enum import IntEnum

from gm_assist.thread.replies import frames
from gm_assist.thread.replies.body import HIRAGANA, KANJI, KATAKANA, LETTER

REACH = 40  # characters looked at on each side, which keeps reading linear
_NEAR = 14  # the longest lead-in

_MARK = re.compile("[0-9]{1,2}|[a-z①-⑳⓪]")
_BRACKETS = str.maketrans("", "", '「」『』【】[]《》〈〉〔〕{}"“”')
_ALSO_DESCRIBE = ("器用", "幸運", "恐怖", "敏捷")
_ALSO_PRAISED = ("運", "筋", "勘", "腕", "頭", "器")
_WORD = re.compile(f"[{LETTER}]")
_SCRIPTS = re.compile("|".join(f"[{script}]{{2}}" for script in (KANJI, KATAKANA, "a-z", "0-9")))


class Stance(IntEnum):
    TALK = 0  # no answer
    ASIDE = 1  # may be the answer, unless the reply gives a firm one
    RIVAL = 2  # may be the answer, even beside a firm one
    FIRM = 3


def stance(text: str, start: int, end: int, *, is_number: bool, in_menu: bool) -> Stance:
    """Of `text[start:end]`. Under a menu, a small number is far likelier to be an answer than a remark."""
    before = text[max(start - REACH, 0) : start].translate(_BRACKETS)
    after = text[end : end + REACH].translate(_BRACKETS)
    if pause := frames.RESUMED.match(after):
        after = after[pause.end() :]
    if before.endswith("(") and after.startswith(")"):
        if _is_aside(before[:-1]) and not (is_number and in_menu):
            return Stance.TALK
        before, after = f"{before[:-1]}\n", after[1:]
    closing = frames.CLOSING.match(after)
    mention = text[start:end]
    is_mark = in_menu and bool(_MARK.fullmatch(mention))
    if frames.MEASURED.search(before[-_NEAR:]) and (is_number or closing):
        return Stance.ASIDE if closing and (closing["verb"] or not is_number) else Stance.TALK
    if not closing:
        if is_mark and start == 0 and frames.MANNER.match(after) and not frames.AGAINST.match(after):
            return Stance.FIRM
        heard = _in_sentence(after, is_number)
        is_offered = (
            is_mark and start == 0 and not (frames.COUNTER.match(after) or frames.COMPARED.match(after))
        )
        return max(heard, Stance.ASIDE) if is_offered else heard
    if frames.JOINED_BEFORE.search(before) or frames.JOINED.match(after):
        return Stance.RIVAL
    is_led = (
        is_mark
        and not closing[0].startswith("番")
        and frames.CLAUSE_BEFORE.search(before)
        and not frames.SURPRISE.search(before)
    )
    is_action = in_menu and re.search(f"[{KANJI}].*[うくぐすつぬぶむる]$", mention)
    is_led = is_led or bool(is_action and not closing[0] and frames.ADVERB.match(before))
    if not (is_led or _opens(before, is_chosen=bool(closing["verb"]))):
        return Stance.RIVAL if closing["verb"] else Stance.ASIDE
    rest = after[closing.end() :].partition("\n")[0]
    if "?" in before and rest.startswith("?"):
        return Stance.RIVAL  # 何ターン目？ 8？ guesses at its own question
    if in_menu and start == 0 and _is_comment(mention, closing[0], rest):
        return Stance.FIRM
    return Stance.FIRM if _closes(mention, closing, rest) else Stance.RIVAL


def is_led_in(before: str) -> bool:
    return bool(frames.LEAD_IN.search(before, max(len(before) - _NEAR, 0)))


def _is_aside(before: str) -> bool:
    """Whether brackets here would follow other words: 田中(34), そんな……(恐怖)."""
    said = before.rpartition("\n")[2].rstrip(" 、")
    return bool(_WORD.search(said)) and not is_led_in(said)


def _is_comment(mention: str, closing: str, rest: str) -> bool:
    """2 海が見たい: an answer that opens the reply, a gap, and whatever the player has to say."""
    gap = re.match(rf"(?: |[、。…!.]+ |[、。]|\.\.+)(?=[{LETTER}])", rest)
    if not gap or closing.startswith(("な", "ね")) or frames.SPACED_COUNTER.match(rest, gap.end()):
        return False
    comment = rest[gap.end() :]
    if comment[0].isdecimal() or frames.PREDICATE.match(comment):
        return False
    if _MARK.fullmatch(mention):
        return not (mention == "1" and frames.ADDRESS.match(comment))
    # A name is as often its sentence's subject, or a call to the character.
    return " " in gap[0] and "?" not in comment and bool(frames.REASON.match(comment))


def _opens(before: str, is_chosen: bool) -> bool:
    if is_led_in(before.rstrip(" :、,")):
        return True
    if frames.PAUSE_BEFORE.search(before):
        return is_chosen or not frames.CAPTION.search(before)
    return is_chosen and bool(frames.MODIFIER.search(before))


def _closes(mention: str, closing: re.Match[str], rest: str) -> bool:
    """`rest` is what is left of the line."""
    if re.search(f"[{HIRAGANA}]$", mention) and closing[0].startswith(("な", "ね")):
        return False  # 逃げるな forbids, and 戻れねー denies
    if closing["verb"] and frames.FORBIDS.match(closing[0], closing.end("verb") - 1):
        return False
    if mention in _ALSO_DESCRIBE and closing["copula"] and not closing["verb"]:
        return False  # 器用だな may be praise
    if mention in _ALSO_PRAISED and re.match("が(?:いい|良い)な(?![あぁー~])", closing[0]):
        return False  # and so may 運がいいな
    if rest.startswith("?") and not re.search("どう|いかが|かな|じゃ", closing[0]):
        return mention.isdecimal() and not closing[0] and not _WORD.search(rest)  # 29？ only hesitates
    if not (word := _WORD.search(rest)):
        return True
    gap, rest = rest[: word.start()], rest[word.start() :]
    if re.match("(?:大?成功|大?失敗|ファンブル|クリティカル)(?:[かだね]|$)", rest):
        return False  # an outcome, so the number is the roll's
    if closing["verb"] or closing["copula"]:
        return True
    if mention == "1" and "安価" not in rest:
        return False  # the thread's owner, or the first item of a list
    if frames.RIDER.search(rest):
        return True
    return bool(re.search("[!。(]", gap)) and not frames.RECOUNTED.match(rest)


def _in_sentence(after: str, is_number: bool) -> Stance:
    if (is_number and frames.COUNTER.match(after)) or frames.COMPARED.match(after):
        return Stance.TALK
    if frames.JOINED.match(after) or frames.SEQUENCE.match(after):
        return Stance.RIVAL
    if frames.HOPEFUL.match(after) and not re.match(".{0,12}よかった", after):
        return Stance.RIVAL if after.startswith("で") else Stance.ASIDE
    if frames.RECOUNTED.match(after):
        return Stance.TALK
    if not frames.TOPIC.match(after):
        return Stance.RIVAL if after.startswith(("で", "し", "に", "を")) else Stance.ASIDE
    # Talk about an option may be a vote for it or for the other one; talk about a number seldom is.
    is_offered = re.match("でも|だけど|とか(?![^!?。])", after) and not frames.AGAINST.match(after)
    return Stance.TALK if is_number and not is_offered else Stance.ASIDE


def is_glued(left: str, right: str) -> bool:
    """Whether two neighbouring characters belong to one word."""
    return bool(_SCRIPTS.fullmatch(left + right))
