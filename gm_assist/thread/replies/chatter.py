"""What readers post that answers nothing: bumps, thanks, reactions and pictures."""

import re
from collections import Counter

from gm_assist.messages import message
from gm_assist.thread.reading import Reading
from gm_assist.thread.replies.body import LETTER, is_picture, spoken, words

PASS = re.compile("安価(?:なら|は)?[ 、]?(?:[1一]つ)?[下↓]|^[下↓]で?$")
BUMP = "ksk(?:st)?|加速|かそく|カソク|踏み台|ふみだい"

_SHORT = 80  # letters; a longer post that names no option is talk
_FILLER = re.compile(
    f"(?:{BUMP}|st|支援|しえん|④|保守|ほしゅ|ほ|age|sage|あげ|さげ|期待|wktk|test|てす|テスト|あぼん|草|w"
    "|(?:1|いち|イッチ|スレ立て|たて|立て|投下|更新)?(?:乙|おつ)(?:です|でした|かれ(?:さま)?)?|ほい|はい"
    "|お疲れ(?:様|さま)?(?:です|でした)?|そい[や]?|それな|お?まかせ|に?任せ(?:る|た|ます)"
    "|今北(?:産業|三行)?|きたか?|キタ|待ってた|安価なら|っ){1,12}"
)
_REACTION = re.compile(
    "(?:これは|それは|なんという)?"
    "(?:(?:う[わおへほんむ]|お[いうや]|[はひへ]え|ふ[むうん]|ほう|[はわ]あ|([あえおはふへほわん])\\1*+(?![あ-ぢつ-ん]))[ぁぃぅぇぉあおっッ]*+"
    "|ワロ[タス]|わろた|笑|[マま][ジじ][かで]?|なるほど|確かに|たしかに"
    "|ひ[どで][いえぇ]|酷い|すご[いっ]|すげ[えぇ]?|や[ばべ][いえぇっ]?|かわいい|可愛い|いいね|さすが|流石|やった[ぜあ]?"
    "|よし|ですよね|知ってた|ざわ|ゴクリ|ニヤニヤ|ワクワク|わくわく|どうなる|悩む|迷う|難しい|おめ(?:でとう)?|おやすみ"
    "|ナイス|gj|orz|ドンマイ|どんまい|あちゃ|ちょ|なんだと|なん|だと|[神鬼謎何次死泣]|アリ|ダメ|スレ|レス|[草w]){1,4}[なねよぞ]?"
)
# A remark on what has happened, or on the anchor itself.
_REMARK = re.compile(
    "(?:かよ|っけ|のか|[すス過][ぎギ](?:る|だろ)?|[てっ]たな|だった)[あぁなw]*$|^安価[遠近早速]"
)
_CAPTION = re.compile("[ぁ-ん]{3}|[<＜「] ?[^\\W_]|(?:^| )[^\\W_]+で|^[0-9]+$", re.MULTILINE)


def is_filler(line: str) -> bool:
    """Of a line of `words`: nothing that even a free answer could be."""
    letters = _letters(line)
    return not letters or bool(_FILLER.fullmatch(letters))


def is_small_talk(line: str) -> bool:
    return is_filler(line) or bool(_REACTION.fullmatch(_letters(line)))


def is_only_a_picture(body: str, text: str) -> bool:
    """`text` is the body's `words`, which callers have at hand."""
    return not _CAPTION.search(text) and is_picture(spoken(body))


def might_answer(body: str) -> bool:
    """Whether a reply that was read as no answer is worth showing to the GM, if an anchor names it."""
    text, length = words(body), 0
    for line, repeats in Counter(text.split("\n")).items():
        if not (is_small_talk(line) or _REMARK.search(letters := _letters(line))):
            length += len(letters) * repeats
        if length > _SHORT:
            return False
    return length > 0 and not is_only_a_picture(body, text)


def at_named_post(body: str, reading: Reading) -> Reading:
    """The reading of a choice at the very post that an anchor names: when in doubt, the GM is asked."""
    if reading.kind != "none" or reading.reason or not might_answer(body):
        return reading
    return Reading("ambiguous", reason=message("replies.at_named_post"))


def _letters(line: str) -> str:
    return re.sub(f"m9|w{{2,}}|8{{3,}}|[^{LETTER}①-⑳⓪]+", "", PASS.sub("", line))
