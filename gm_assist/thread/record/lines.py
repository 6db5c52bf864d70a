"""Every kind of fixed line."""

import re

from gm_assist.thread.record.forms import MARKS, WRAP_MARK, Line
from gm_assist.thread.text import fold

_CITE = "（レス{number:int}・{stamp:stamp}・ID:{id:text}）"
_REASON = "　理由：{reason:prose}"


class Opening(
    Line,
    kind="opening",
    form="▼開幕　記録{version:int}版・ルール {game:word} {rules:int}版・酉 {family:word}",
):
    version: int
    game: str
    rules: int
    family: str


class PublicKey(Line, kind="public-key", form="▼公開鍵　{key:word}"):
    key: str


class Fingerprint(Line, kind="scenario", form="▼シナリオの指紋　{digest:word}"):
    digest: str


class Setting(Line, kind="setting", form="▼シナリオの調整　{name:text}＝{value:text}"):
    name: str
    value: str


class HouseRules(Line, kind="house", form="▼卓ルール　{phrases:text}"):
    phrases: str


class Host(Line, kind="host", form="▼進行　読み取り{reader:int}版・GMの酉 {trip:text}"):
    reader: int
    trip: str  # or NO_TRIP


class Stakes(Line, kind="stakes", form="▼判定{roll:int}【{subject:text}】{odds:prose}"):
    roll: int
    subject: str
    odds: str

    @property
    def rates(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"[0-9]{1,9}", fold(self.odds))))


class Topic(Line, kind="topic", form="▼選択【{subject:text}】"):
    subject: str


class Options(Line, kind="options", form="▼候補　{listing:prose}"):
    listing: str


class Anchored(Line, kind="anchor", form="▼安価【{anchor:text}】{invitation:prose}"):
    anchor: str
    invitation: str


class Seal(Line, kind="seal", form="▼封印（判定{roll:int}）{digest:word}"):
    roll: int
    digest: str


class Key(Line, kind="key", form="▼判定{roll:int}のキー　#{key:word}"):
    roll: int
    key: str


class Cite(Line, kind="cite", form=_CITE):
    """A reply is known by its timestamp and ID. Its number is signed only to show a renumbering."""

    link: str
    number: int
    stamp: str
    id: str


class ReadAs(Cite, kind="read-as", form="▼裁定　{link:link}は「{value:text}」と読みます" + _CITE):
    value: str


class Voided(Cite, kind="voided", form="▼裁定　{link:link}は無効とします" + _CITE):
    pass


class Picked(Cite, kind="picked", form="▼裁定　{link:link}を選びます" + _CITE):
    pass


class Closed(Cite, kind="closed", form="▼裁定　{link:link}までで締め切ります" + _CITE):
    pass


class Taken(Cite, kind="taken", form="▼採用　{link:link}「{value:text}」" + _CITE):
    value: str


class Tally(Line, kind="tally", form="▼集計　「{value:text}」に決定　{detail:prose}"):
    value: str
    detail: str


class Sum(Line, kind="sum", form="▼出目　{working:text} {sign:sign} {rate:int} {verdict:text}"):
    working: str
    sign: str
    rate: int
    verdict: str


class Row(Line, kind="row", form="▼表の出目　{working:text}"):
    working: str


class Faces(Line, kind="faces", form="▼ダイス　D{sides:int}：{faces:text}"):
    sides: int
    faces: str


class Reused(Line, kind="reused", form="▼判定{roll:int}の出目をそのまま使います"):
    roll: int


class Cancelled(Line, kind="cancelled", form="▼この安価は取り消します" + _REASON):
    reason: str


class Runoff(Line, kind="runoff", form="▼同数のため決選投票　{tied:text}"):
    tied: str


class Decided(Line, kind="decided", form="▼GMの決定{number:int}（{subject:prose}）【{answer:text}】"):
    number: int
    subject: str
    answer: str


class Amended(Line, kind="amended", form="▼GMの変更{number:int}【{name:text}】→【{value:text}】" + _REASON):
    number: int
    name: str
    value: str
    reason: str


class Aside(
    Line, kind="aside", form="▼GMの臨時処理{number:int}（{sort:text}）【{subject:text}】{detail:text}"
):
    number: int
    sort: str
    subject: str
    detail: str


class Undone(Line, kind="undone", form="▼訂正　GMの操作{number:int}の前まで戻します" + _REASON):
    number: int
    reason: str


class Paused(Line, kind="paused", form="▼今回はここまで。続きは次回"):
    pass


class Resumed(Line, kind="resumed", form="▼再開します"):
    pass


class Ended(Line, kind="ended", form="▼終幕【{outcome:text}】"):
    outcome: str


class Continued(Line, kind="continued", form="▼前スレのレス{last:int}からの続きです"):
    last: int


class Tag(Line, kind="tag", form="▼署名　{number:int}.{previous:word}.{signature:word}"):
    number: int
    previous: str
    signature: str


class GameLine(Line, kind="game", form="◇{text:prose}"):
    text: str


class Unknown(Line, kind="unknown", form="{text:text}"):
    text: str


NO_TRIP = "なし"
_KINDS = [*Cite.__subclasses__(), *(kind for kind in Line.__subclasses__() if kind not in (Cite, Unknown))]


def fixed_lines(body: str) -> list[Line]:
    """The fixed lines of a post, in order."""
    texts: list[list[str]] = []
    for folded in map(fold, body.split("\n")):
        if folded.startswith(WRAP_MARK) and texts:
            texts[-1].append(folded[1:])
        elif folded.startswith(MARKS):
            texts.append([folded])
    return [_read("".join(pieces)) for pieces in texts]


def _read(folded: str) -> Line:
    return next(filter(None, (kind.read(folded) for kind in _KINDS)), None) or Unknown(folded)
