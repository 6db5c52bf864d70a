"""Whether a number or an option is being given as the answer, judged by the words on either side.

An answer has a known frame: a lead-in or a pause before it, and a closing or a pause after it. Known
signs of talk (a counter, a topic particle, the past tense) rule it out. Anything else is left to the GM.
"""

import re
from enum import IntEnum

from gm_assist.thread.replies.body import HIRAGANA, KANJI, KATAKANA

REACH = 40  # characters looked at on each side, which keeps reading linear


class Stance(IntEnum):
    TALK = 0  # no answer
    ASIDE = 1  # may be the answer, unless the reply gives a firm one
    RIVAL = 2  # may be the answer, even beside a firm one
    FIRM = 3


_BRACKETS = str.maketrans("", "", '「」『』【】[]《》〈〉〔〕{}"“”')
_LETTER = f"0-9a-z{KANJI}{HIRAGANA}ァ-ヺ"
_PAUSE = rf"(?:$|[^{_LETTER}ー%])"

_LEAD_IN = re.compile(
    rf"(?:^|[^{_LETTER}]|[{HIRAGANA}]ー+|[^a-z]w+|(?:^|[^{_LETTER}])(?:[つっ]|ノ|ksk(?:st)?|[1]?乙|ま|で|あ"
    rf"|え[ーっ]?と)"
    "|じゃあ?|じゃー|では|ほな|なら(?:ば)?|たら|[けれえ]ば|[だいるたす]から|てから|ので|[なるい]んで"
    "|[だいる]し|けど"
    "|(?:ここ|そこ|今回|今度|今日|次|俺|私|僕|自分|ワイ|わし|安価|答え?|数字|選択)(?:は|も|こそ)|安価"
    "|とりあえず|取り敢えず|とりま|ひとまず|まずは?|やっぱり?|やはり|[あ敢]えて|もちろん|当然|絶対|断然"
    "|ずばり|ズバリ"
    "|(?:適当|てきとう|テキトー|無難|素直|堅実|普通|シンプル|安全|強気|慎重|地道|記念|試し)に|なんとなく"
    "|何となく|一応"
    "|(?:勘|カン|直感|気合い?|全力|ノリ|ない)で|(?:信じ|込め|こめ|担い|狙っ|取っ|とっ|切っ|ちなん)[てで]"
    "|迷わず|大人しく|おとなしく"
    "|(?:運命|渾身|必殺|安定|安心|魂|怒り|執念|黄金|奇跡|男|漢|ゾロ目|真ん中|素数)の|ラッキー(?:ナンバー)?"
    "|ほい|はい|そい|そら|そりゃ|それ|えい|せい|よし|よっしゃ|おら|いや|まあ|まぁ|いざ|いけ|行け|くらえ"
    "|食らえ|喰らえ"
    "|[いく行]くぞ|頼む|なく(?:て)?|改め|訂正)$"
)
_VERB = (
    "お?(?:願い|ねがい)(?:します|しま|いたします)?|オナシャス|おなしゃす|よろしく(?:お願いします)?|よろ"
    "|ヨロ|頼(?:む|んだ|みます)|たのむ"
    "|どう(?:ぞ|だ|よ|でしょう|ですか|かな)?|いかが|[い行](?:く|こう?|きます|きましょう?|け|こうか"
    "|ってみ(?:よう|る)|っとく|っとこう)"
    "|(?:勝負|決定|挑戦|対抗|突撃|特攻|ゴリ押し|ごり押し)(?:する|しよう|します)?|決まり|いい(?:や"
    "|んじゃ(?:ない|ね)|と思う)?|ok|ゴー|go"
    "|(?:ゴリ|ごり)?押(?:す|せ|そう|し切[るれ])|攻め(?:る|ろ|よう)|殴(?:る|れ|ろう)|挑(?:む|め|もう)"
    "|戦(?:う|え|おう)|ファイナルアンサー"
)
_CLOSING = re.compile(
    "(?:番目?)?(?:あたり|辺り|くらい|ぐらい)?"
    f"(?P<verb>で(?:{_VERB})?|でも(?:いっとく|入れとく)|に(?:する|します|しよう|しと(?:く|こう|きます)"
    f"|して(?:おく|みる)|決めた|[1一]票|投票|[賭か]ける)"
    "|を?(?:選(?:ぶ|択|びます|ぼう)|希望|推す|お願い(?:します)?|よろしく|頼む|どうぞ)|一択|しかない"
    "|が(?:いい|良い)(?!な|ね|よ[なね])(?:と思う)?"
    "|(?:とか|は|なんて)どう(?:だ|よ|かな|でしょう|ですか)?|で?すかね|を(?=$|\n))?"
    "(?:だ|です|っす|や|じゃ|でしょう?|だろう?|かな|かね|かしら|だって?ばよ)?(?(verb)か?)"
    f"(?:[よねなぞぜわさ]|のだ){{0,2}}[ぁぃぅぇぉあおっッーw~]*{_PAUSE}"
)
_MEASURED = re.compile(
    "(?:残り|のこり|あと|さっきの?|先ほどの|前回の?|前の|今の|[敵相][手]?の|合計|平均|確率|目標値?|補正"
    "|修正|出目|コンマ|ダメージ|レベル|ターン"
    "|[率度値差力第約]|正気|[酉鳥]|トリップ|(?<![a-z])(?:hp|mp|san|lv|no|part|ver)\\.?|その|この"
    "|あの)(?:[はがも]|って)?(?:まだ|もう|たった)?[ :=]*$"
)
_TOPIC = re.compile(
    "(?:番目?)?(?:[はがも]|なら|だと|だったら|って|とか|なんて|より|じゃ(?:ない|なく|ね)|では?な[いく]|でも"
    "|だけ|ばっか|さえ|すら|以外|のせい|のまま|のとき|の時|の場合|の人)"
)
_RECOUNTED = re.compile(
    "[^ 、。,.!?\n]{0,14}?(?:[っしいえけきめれべ出来見]た|んだ(?![ろよ])|だった|かよ|じゃん|すぎ|過ぎ"
    "|っけ|のか|やめ|止め|ダメ|だめ|無理|勘弁|きつ|キツ|やば|ヤバ|惜し|乙|おつ)"
)
_COMPARED = re.compile(
    "以[上下内降]|未満|超|前後|台|代|[でに](?:成功|失敗|クリ|ファンブル|勝[ちて]|負け|足り|届)|差|足り"
    "|しか(?!ない)"
)
_COUNTER = re.compile(
    "[ ]?(?:%|パー|ターン|ダメ|ポイント|ゾロ|レス|スレ|マス|ページ|キロ|メートル|センチ|ゲット|get|レベ"
    "|エリア|フロア|セット|ミス|pt|[つヶケカヵ]|か[月所国]"
    "|[人名回度個本枚匹体頭羽台冊杯件点票分秒時日週月年歳才円万億兆千階層面連倍割位着発撃手戦勝敗周巡行文桁話章部巻号等級段種色組択問次期乙氏様歩泊浪敵目枠]"
    "|さん|ちゃん|おつ|番[手勝]|(?!w+(?![a-z])|ksk|or)[a-z])"
)
_JOINED = re.compile(r"(?:番目?)? ?(?:か|と|や|or|または|もしくは|あるいは|それとも|[+×*÷=→&/])")
_JOINED_BEFORE = re.compile(r"(?:(?<![とんう])か|or|または|もしくは|あるいは|それとも|[+×*÷=→&])[ 、,]?$")
_RESUMED = re.compile(r"[ .、,]+(?=は[^いー]|が[^んっ]|って|とか|なら|だと|以[上下外]|未満|じゃな|で)")


def stance(text: str, start: int, end: int, *, is_number: bool) -> Stance:
    """Of `text[start:end]`."""
    before = text[max(start - REACH, 0) : start].translate(_BRACKETS)
    after = text[end : end + REACH].translate(_BRACKETS)
    if pause := _RESUMED.match(after):
        after = after[pause.end() :]
    closing = _CLOSING.match(after)
    if _MEASURED.search(before) and is_number:
        return Stance.ASIDE if closing and closing["verb"] else Stance.TALK
    if closing:
        if _JOINED_BEFORE.search(before) or (
            not closing["verb"] and _JOINED.match(after) and after[0] not in "かや"
        ):
            return Stance.RIVAL
        return Stance.FIRM if _LEAD_IN.search(before) else Stance.RIVAL if closing["verb"] else Stance.ASIDE
    if (is_number and _COUNTER.match(after)) or _COMPARED.match(after) or _RECOUNTED.match(after):
        return Stance.TALK
    if _TOPIC.match(after):
        return (
            Stance.TALK if is_number and not re.match("でも|[はがも]..?[いり]|とか", after) else Stance.ASIDE
        )
    return (
        Stance.RIVAL if _JOINED.match(after) or after.startswith(("で", "し", "に", "を")) else Stance.ASIDE
    )


def is_glued(left: str, right: str) -> bool:
    """Whether two neighbouring characters belong to one word."""
    return any(re.fullmatch(f"[{script}]{{2}}", left + right) for script in (KANJI, KATAKANA, "a-z", "0-9"))
