"""What a GM says of an answer besides where it is: a rate, a modifier, special values, a default."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

_OPERAND = r"(?:[0-9]{1,6}(?![0-9])|\{[^{}]{1,40}\})"
AMOUNT = rf"{_OPERAND}(?:%? ?[-+×*] ?{_OPERAND}){{0,9}}"
_THEN = r"\s*(?:なら(?:ば)?|だったら|だと|が出たら|の場合は?|の時は?|[ではが:→⇒=…]+)?[、,]?\s*"
_EFFECT = r"([^\s、,。/()]{1,30})"
_BONUS = r"(?:補正値?|修正値?|ボーナス|ペナルティ)"


class Clause(NamedTuple):
    name: Literal["rate", "target", "modifier", "special", "rest", "default", "bounds", "span"]
    line: int
    start: int
    end: int
    what: str
    effect: str = ""


def _threshold(found: re.Match[str]) -> tuple[str, str, str]:
    amount, side, verdict = found.groups()
    is_low = side in ("以下", "未満")
    is_strict = side not in ("以下", "以上")
    if verdict == "失敗":
        is_low, is_strict = not is_low, not is_strict
    return "rate" if is_low else "target", amount + ("-1" if is_low else "+1") * is_strict, ""


_CLAUSES: list[tuple[re.Pattern[str], Callable[[re.Match[str]], tuple[str, str, str]]]] = [
    (re.compile(pattern), meaning)
    for pattern, meaning in {
        r"(?:無効|範囲外|無理な(?:もの|内容)|該当なし|未回答|デフォルト|デフォ"
        r"|(?:安価|レス|回答|返事|票|指定|希望|候補|[誰何]も|特に|(?<![^\s、。(]))[がも]?[来出]?なければ)"
        r"(?:票|レス|安価)?(?:なら|だったら|の(?:場合|時|とき)は?|時は?|は|:|(?<=ば))[、,]?\s*"
        r"(?!は|再?安価|[下↓]|その下|[1一]つ下|手前|直前|直近|最後|その時点|そこまで|多い|多数決|一番|ノーカン|無視|数え|除|飛ば)"
        r"(?:[^\s、。()「は]{1,10}は)?「?([^\s、。()」]{1,30}?)」?(?:に(?:なります|なる|します|する)|と(?:します|する)"
        r"|で(?:す|いきます|行きます)?|扱い)?(?=[\s、。()!]|$)": lambda m: ("default", m[1], ""),
        rf"(?:(?:成功|命中|回避|勝|確)率|成功値)[はが:=\s]*({AMOUNT})(?![0-9/分.])(?: ?%|(割))?"
        rf"|({AMOUNT})%(?:の確率)?で成功": (lambda m: ("rate", (m[1] or m[3]) + "×10" * bool(m[2]), "")),
        rf"(?:目標値?|難易度|難度)[はが:=\s]*({AMOUNT})(?![0-9]|以下)(?:以上)?": lambda m: (
            "target",
            m[1],
            "",
        ),
        rf"目標値?[はが:=\s]*({AMOUNT})以下": lambda m: ("rate", m[1], ""),
        rf"(?<![0-9~-])({AMOUNT})\)?(以下|以上|未満|より上|超え?|を超え(?:たら|れば))"
        rf"(?:を出せば|が出れば|で判定)?{_THEN}(成功|失敗)": (_threshold),
        rf"(ゾロ目|偶数|奇数|(?<![0-9])[1-9][0-9]?の倍数|末尾が?[0-9](?=[でなは]))"
        rf"(?:{_THEN})(?<![目数]){_EFFECT}": lambda m: (
            "special",
            m[1],
            m[2],
        ),
        r"(?<![0-9~,-])([0-9]{1,3}(?:(?:[と,・]|か)[0-9]{1,3})*)(?:は|なら|で|が出たら)[、,]?"
        r"((?:大|超|自動|確定|絶対|致命的)(?:成功|失敗)|クリティカル|ファンブル)": lambda m: (
            "special",
            m[1],
            m[2],
        ),
        rf"(?:それ以外|その他|他)(?:{_THEN})(?<![外他]){_EFFECT}": lambda m: ("rest", "", m[1]),
        rf"(?:(?<=コンマ)|(?<=判定)|(?<=出目)|(?<=数字)|(?<=[一二]桁)|(?<=直下)|(?<=コンマ値)|(?<=↓[0-9])(?!-)"
        rf"|{_BONUS}[はが:]?)"
        rf"に?\s?\(?([-+]) ?(?:[^\s0-9{{()、。+-]{{1,6}}\(?)?({AMOUNT})\)?|([-+])({AMOUNT})の?{_BONUS}": (
            lambda m: ("modifier", "0" + (m[1] or m[3]) + (m[2] or m[4]), "")
        ),
        rf"(?<=コンマ) ?\([^\s0-9{{()、。+-]{{1,12}}([-+]) ?({AMOUNT})\)": lambda m: (
            "modifier",
            "0" + m[1] + m[2],
            "",
        ),
        r"(?<![0-9↓下>+~,-])([0-9]{1,6}(?:[~-]|から)[0-9]{1,6})(?:まで)?(?=\)?(?:の(?:好きな)?(?:数|整数|間|中|範囲)|で(?:好きな|ひとつ"
        r"|[1一]つ|数|選|どうぞ|お願)|から(?:好きな|ひとつ|[1一]つ|選)|[をで]?\s*(?:$|[↓>]|安価|直下|\))))": (
            lambda m: ("bounds", m[1], "")
        ),
    }.items()
]
_SPAN = re.compile(
    r"([^\s0-9、,。/↓下>+(]{1,12}?)[はを:]?\s?\(?([0-9][~-][0-9]|[A-Za-z][~-][A-Za-z])(?![0-9])\)?"
)


def clauses_in(number: int, line: str) -> Iterator[Clause]:
    """No two overlap."""
    spans = [found for found in _SPAN.finditer(line) if not found[1].endswith(("コンマ", "安価", "レス"))]
    if any(found[2][0].isalpha() for found in spans) or (len(spans) > 1 and re.search("[↓>]|安価", line)):
        for found in spans:
            yield Clause("span", number, *found.span(), found[2], found[1].lstrip("と"))
            line = blanked(line, *found.span())
    for pattern, meaning in _CLAUSES:
        for found in pattern.finditer(line):
            name, what, effect = meaning(found)
            yield Clause(name, number, *found.span(), what, effect)  # type: ignore[arg-type]
            line = blanked(line, *found.span())


def blanked(line: str, start: int, end: int) -> str:
    return line[:start] + "　" * (end - start) + line[end:]
