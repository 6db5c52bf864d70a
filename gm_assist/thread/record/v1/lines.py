"""Record 1's fixed lines, read from folded text and reduced to their signed values."""

import re
from string import Formatter
from typing import NamedTuple

from gm_assist.thread.text import fold, unlinked

MARKS = ("▼", "▽", "◇")  # ▽ carries on the fixed line above it
_LONGEST = 2000  # keeps matching cheap; no board's post holds a longer line
_VALUE = re.compile(r"【[^【】]*】|[+-]?[0-9]+|大?成功|大?失敗|勝利|敗北")
_FIELDS = {
    "int": r"[0-9]{1,9}",
    "word": r"[!-~]*?",
    "stamp": r"[0-9/:.-]+",
    "sign": r"[≦>]",
    "text": r".*?",
    "prose": r".*?",  # only its numbers, 【terms】 and verdicts are signed
    "link": r"(?:>>[0-9]{1,9})?",  # not signed: some boards rewrite it
}
_CITE = "（レス{number:int}・{stamp:stamp}・ID:{id:text}）"
_REASON = "　理由：{reason:prose}"
_FORMS = {  # in the order in which they are tried
    "read-as": "▼裁定　{link:link}は「{value:text}」と読みます" + _CITE,
    "voided": "▼裁定　{link:link}は無効とします" + _CITE,
    "picked": "▼裁定　{link:link}を選びます" + _CITE,
    "closed": "▼裁定　{link:link}までで締め切ります" + _CITE,
    "taken": "▼採用　{link:link}「{value:text}」" + _CITE,
    "opening": "▼開幕　記録{version:int}版・ルール {game:word} {rules:int}版・酉 {family:word}",
    "public-key": "▼公開鍵　{key:word}",
    "scenario": "▼シナリオの指紋　{digest:word}",
    "setting": "▼シナリオの調整　{name:text}＝{value:text}",
    "house": "▼卓ルール　{phrases:text}",
    "host": "▼進行　読み取り{reader:int}版・GMの酉 {trip:text}",
    "stakes": "▼判定{roll:int}【{subject:text}】{odds:prose}",
    "topic": "▼選択【{subject:text}】",
    "options": "▼候補　{listing:prose}",
    "anchor": "▼安価【{anchor:text}】{invitation:prose}",
    "seal": "▼封印（判定{roll:int}）{digest:word}",
    "key": "▼判定{roll:int}のキー　#{key:word}",
    "tally": "▼集計　「{value:text}」に決定　{detail:prose}",
    "sum": "▼出目　{working:text} {sign:sign} {rate:int} {verdict:text}",
    "row": "▼表の出目　{working:text}",
    "faces": "▼ダイス　D{sides:int}：{faces:text}",
    "reused": "▼判定{roll:int}の出目をそのまま使います",
    "cancelled": "▼この安価は取り消します" + _REASON,
    "runoff": "▼同数のため決選投票　{tied:text}",
    "decided": "▼GMの決定{number:int}（{subject:prose}）【{answer:text}】",
    "amended": "▼GMの変更{number:int}【{name:text}】→【{value:text}】" + _REASON,
    "aside": "▼GMの臨時処理{number:int}（{sort:text}）【{subject:text}】{detail:text}",
    "undone": "▼訂正　GMの操作{number:int}の前まで戻します" + _REASON,
    "paused": "▼今回はここまで。続きは次回",
    "resumed": "▼再開します",
    "ended": "▼終幕【{outcome:text}】",
    "continued": "▼前スレのレス{last:int}からの続きです",
    "tag": "▼署名　{number:int}.{previous:word}.{signature:word}",
    "game": "◇{text:prose}",
}
_PIECES = {kind: list(Formatter().parse(form)) for kind, form in _FORMS.items()}
_STARTS = {kind: fold(pieces[0][0]) for kind, pieces in _PIECES.items()}  # quicker to try than a pattern
_PATTERNS = {
    kind: "".join(
        re.escape(fold(text)) + (f"(?P<{name}>{_FIELDS[spec]})" if spec else "")
        for text, name, spec, _ in pieces
    )
    for kind, pieces in _PIECES.items()
}


class Line(NamedTuple):
    kind: str
    fields: dict[str, str]
    text: str

    @property
    def signed(self) -> str:
        if self.kind == "unknown":
            return f"unknown\t{self.text}"
        named = (
            (self.fields[name], spec) for _, name, spec, _ in _PIECES[self.kind] if name and spec != "link"
        )
        return "\t".join([self.kind, *(_signed(value, spec) for value, spec in named)])


def _signed(value: str, spec: str | None) -> str:
    if spec == "prose":
        return " ".join(_VALUE.findall(unlinked(value)))
    return str(int(value)) if spec == "int" else value


def fixed_lines(body: str) -> list[Line]:
    texts: list[list[str]] = []
    for folded in map(fold, body.split("\n")):
        if folded.startswith("▽") and texts:
            texts[-1].append(folded[1:])
        elif folded.startswith(MARKS):
            texts.append([folded])
    return [_read("".join(pieces)) for pieces in texts]


def _read(text: str) -> Line:
    for kind, pattern in _PATTERNS.items() if len(text) <= _LONGEST else ():
        if text.startswith(_STARTS[kind]) and (found := re.fullmatch(pattern, text)):
            return Line(kind, found.groupdict(), text)
    return Line("unknown", {}, text)
