"""The words of a line, told from the AA around them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Every character keeps its place, so that a position in the words is one in the GM's text.
NARROW = {code: code - 0xFEE0 for code in range(ord("！"), ord("～") + 1)} | str.maketrans(
    "〜−‐–⇩⬇\t\r\xa0\ufeff\ufe0f", "~---↓↓　    "
)
WIDE = str.maketrans("?!", "？！")
CIRCLED = "⓪①-⑳❶-❿➀-➉Ⅰ-Ⅻ"
CHOSEN = "　←"  # after the row that a die picked
BULLETS = "・●○→▶"
JAPANESE = "ぁ-ゖァ-ヺ一-龥々"
# Letters that AA uses as strokes. A word needs one that is not among them.
_STROKES = (
    "ぃぅくしじつってとのへべんゞァィゥェォイエコソトニノハヘミムメリルレロンヾヽ"
    "一二三七八九十人入个从乂乃之了亅丶丿乙丁丈上下工土士大小川巛彡厂广匕弋斗爪廴辷孑予矛"
    "仁仝心弐弍式気汽芹斧笊示抃苡圦圭圷坏炒仞刈刋灯忙拆夊夂癶宀冖冂凵匚卜卞亠乍乢乞勹叉尢尤尸"
    "州洲戈才寸弌抖托竹笈代佗伐泛沁汐仏以介必癸丕佳隹圧屮山口日曰凸凹彳彷禾爻朷㌢"
)
_LETTER = re.compile(rf"(?![{_STROKES}])[{JAPANESE}]")
_STROKE_WORD = re.compile(
    "リトライ|トイレ|メイン|コイン|ルート|ルール|ソロ|ノート|メロン|エリート|[山川上下大小]$"
)
_LATIN = re.compile(r"(?![IiljJrvVxXYyoOwWmMnfz]+$)[A-Za-z]{2,}[0-9]*")
_SIGN = r"|/\\_￣‾´`¨＾^;'\"─-╿■-◯∧∨⌒⊂⊃∪∩≡｡-ﾟヽヾゝゞ丶彡ωДд∀"
_SIGNS = re.compile(f"[{_SIGN}]")
_EDGE = re.compile(f"[{_SIGN}]*")
# AA that touches the words: `／＼1.森`. It ends at its last unmistakable stroke.
_TOUCHING = re.compile(rf"(?:(?![0-9↓]|>>|{_LETTER.pattern}|[{CIRCLED}]).)*[{_SIGN}](?:・?\))?")
_FIGURES = re.compile(
    rf"[(\[【<「※]?(?:(?:>>|≫|[↓下+~-]|>>[+↓下]|[A-Za-z]{{2,4}}[:+-]?|!?1[dD])?[0-9{CIRCLED}][0-9,~>↓下%+dDー、-]*|↓+(?:×[0-9])?|>>[↓下]"
    "|[A-Ha-h]"
    rf"|[イロハニヘト](?=[.、):・]))[.、):・\]】>」→=!?。]?(?:[0-9A-Za-zー{JAPANESE}]+[!?]?)?|[/→⇒…=+~-]|or"
)
_MARK = re.compile(
    rf"[(\[【]?(?:[0-9{CIRCLED}][0-9,、~-]*|[A-H])[.、):・\]】]?|.*[はがを]|(?:ゾロ目|[偶奇]数|それ以外):?"
)
# What is AA by itself is a label after a mark: `1.ｴｰﾃﾙ`, `3.？？？`.
_PLAIN = re.compile(f"[ー{JAPANESE}]+|[A-Za-z]{{2,}}|[ｦ-ﾟ]{{2,}}|「?[?×○◎△…]+」?|[〃↑]|>[0-9]{{2,4}}")
_RANGE, _GRADE = re.compile("[0-9]{1,3}[~-][0-9]{1,3}:?"), re.compile("[★☆]+|[A-Z][-+]?")
_MARKED = re.compile(
    rf"(?:[0-9]{{1,2}}(?:[.、):]|(?=「))|[{CIRCLED}])(?:{_PLAIN.pattern})|[{BULLETS}](?:{_LETTER.pattern}|[ァ-ヺ]{{2}})\w*"
)
_SAYS = re.compile(rf"[↓【?…{CIRCLED}]|>>\+?[0-9]|\{{\w{{2}}|[0-9][~-][0-9]|^[0-9]{{1,2}}[.、)]\w+$")
# A row's `90↑` and `49↓` are `90~` and `~49`.
_ARROW_END = re.compile(r"(?:^|(?<=^\s)|(?<=\s\s))([0-9]{1,3})([↑↓])(?=(?:[\s:]{1,3}|で|なら)[^\W\d])")
# `⇒1.森`, `案1 森`, `《1》森`, `1 : 森`: each is made plain in as many characters, or it would pass for AA.
_RESPELLINGS = [
    (re.compile(rf"(?<!\S){pattern}"), plain)
    for pattern, plain in {
        rf"(?:[→⇒☆★>・※*](?=[0-9][.、):][^0-9]|[{CIRCLED}])|[・#案◆◇■□](?=[0-9][\s.:]))": " ",
        r"(?:No\.(?=[0-9]{1,2}[\s:])|ルート(?=[A-H][\s.:]))": "   ",
        r"[《〔「〈]([0-9]{1,2}|[A-H])[》〕」〉]": r"(\1)",
        r"[【\[「]([0-9]{1,2}[.:][^0-9【】\[\]「」]{1,40})[】\]」]": r" \1 ",
        rf"([0-9][0-9~-]{{0,6}}|[A-H])(\s{{0,2}})(?:(?<=\s)[.:・)]|[。;])"
        rf"(?=\s{{0,2}}(?:{_LETTER.pattern}|[「ァ-ヺ]))": r"\1.\2",
    }.items()
]
RUN = 6  # weak tokens that are looked past
CLOSE = 2  # spaces; a wider gap parts the picture from the words
_TOKEN = re.compile(r"[^\s|│┃║━]+")  # a frame's sides part words as spaces do


def is_word(text: str) -> bool:
    text = text.translate(NARROW)
    return bool(_LETTER.search(text) or _LATIN.fullmatch(text) or _STROKE_WORD.match(text))


def words_of(line: str) -> str:
    """The line with narrow letters and signs, and with a wide space for each character of AA."""
    line = _ARROW_END.sub(_open_end, line.translate(NARROW).replace(CHOSEN, "　　"))
    if re.fullmatch(r"\s*下[一二三]\s*", line):  # strokes anywhere else
        return line
    for spelling, plain in _RESPELLINGS:
        line = spelling.sub(plain, line)
    tokens = list(_tokens(line))
    pieces, end = [], 0
    for index, token in enumerate(tokens):
        if token.words and not _is_debris(tokens, index):
            gap = line[end : token.start]
            pieces += [gap if gap.isspace() else "　" * len(gap), token.words]
            end = token.start + len(token.words)
    return "".join(pieces)


def _open_end(row: re.Match[str]) -> str:
    return f"{row[1]}~" if row[2] == "↑" else f"~{row[1]}"


class _Token(NamedTuple):
    start: int  # of the words
    words: str  # empty for AA
    is_close: bool  # to the token before it
    is_weak: bool  # figures, signs and strokes, which the picture may hold as well


def _tokens(line: str) -> Iterator[_Token]:
    end, previous = -CLOSE - 1, ""
    for token in _TOKEN.finditer(line):
        is_close = token.start() - end <= CLOSE
        is_label = is_close and (
            (_MARK.fullmatch(previous) and _PLAIN.fullmatch(token[0]))
            or (_RANGE.fullmatch(previous) and _GRADE.fullmatch(token[0]))
        )
        start, stop = (0, len(token[0])) if is_label else _words(token[0])
        words = token[0][start:stop]
        is_weak = bool(words) and not (_SAYS.search(words) or is_word(words))
        end, previous = token.end(), "" if is_weak and words != token[0] else words
        yield _Token(token.start() + start, previous, is_close, is_weak and bool(previous))


def _is_debris(tokens: list[_Token], index: int) -> bool:
    """A run of weak tokens is part of the picture if it touches that, and touches no words."""
    low = high = index
    while low > max(0, index - RUN) and tokens[low].is_close and tokens[low].is_weak:
        low -= 1
    while high < min(len(tokens) - 1, index + RUN) and tokens[high + 1].is_close and tokens[high].is_weak:
        high += 1
    ends = [token for token in (tokens[low], tokens[high]) if not token.is_weak]
    return bool(ends) and not any(token.words for token in ends)


def _words(token: str) -> tuple[int, int]:
    if _FIGURES.fullmatch(token) or _MARKED.fullmatch(token):
        return 0, len(token)
    start = found.end() if (found := _TOUCHING.match(token)) and token[0] != "{" else 0
    edge = _EDGE.match(token[::-1])
    stop = max(start, len(token) - (edge.end() if edge else 0))
    core = token[start:stop]
    letters = len(_LETTER.findall(core))
    if letters:
        is_words = len(_SIGNS.findall(core)) <= letters + sum(map(str.isdigit, core))
    else:
        is_words = (
            (len(core) > 1 and bool(_FIGURES.fullmatch(core)) and (not start or core[0] in "0123456789↓>"))
            or (not start and is_word(core))
            or bool(re.search(r"【[^】]*[0-9]|\{[A-Za-z]{2,}[0-9]*\}|>>[0-9]|↓[0-9]", core))
        )
    return (start, stop) if is_words else (0, 0)
