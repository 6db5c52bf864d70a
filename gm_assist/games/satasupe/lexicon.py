"""The words of an action. Whatever is neither a known word nor harmless filler is left over, as doubt."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from gm_assist.games.satasupe.picture import DIGITS, marks
from gm_assist.games.satasupe.rules.diorama import STRENGTH
from gm_assist.games.satasupe.rules.state import State
from gm_assist.thread.text import fold

_KATAKANA = str.maketrans({chr(code): chr(code + 0x60) for code in range(ord("ぁ"), ord("ゖ") + 1)})
# Forms that order or intend. Past, passive and negative forms are left out, so that talk is not an action.
_DO = "(?:を?(?:する|しろ|しよう|します|しましょう|しとけ|しちゃえ|して|せよ)|し(?=[ 、A-T]))?"
_TSU = "(?:つ|て|って|とう|ちます|っちゃ(?:え|おう)|っと(?:け|く|こう)|ちまく[るれ]|ち抜[くけ])"
_RU = "(?:る|れ|って|ろう|ります|っちゃ(?:え|おう)|っと(?:け|く|こう)|り(?=[ 、]))"
_ERU, _SU = "(?:る|ろ|て|よう|ます|とけ)", "(?:す|せ|して|そう|します)"
_KU, _MU = "(?:く|け|いて|こう|きます|って)", "(?:む|め|んで|もう|みます)"
_N, _CELL = "([0-9]{1,3})", "([A-Z]-?[0-9]{1,2})(?![0-9])(?:の?マス)?"
_SIDE = "[北東南西上下左右]"
_THINGS = {"爆弾": "爆発物", "電気": "照明", "電灯": "照明", "ライト": "照明", "バリケード": "障害物"}
_WORDS = {
    "stop_at": f"(?:成功度?)?{_N}(?:回?成功)?ま?で(?:止め{_ERU}?|ストップ|やめ{_ERU})|振り切{_RU}",
    "jump_from": f"(?:(?:ダメージ)?{_N}点?以上(?:なら|で|は)?|必ず)?跳(?:ぶ|べ)",
    "no_jump": "跳ばない|跳ぶな(?:し)?",
    "switch": "(セーブ|反撃|反応攻撃|逆転|強制移動|反抗)は?(する|あり|オン|しない|なし|無し|オフ)",
    "fort": "拠点[はで]?(攻撃力|反応力)",
    "dates": "デートに応じ(る|ない)",
    "no_kiss": "キス(?:しない|なし)",
    "kiss": f"に(?:キス{_DO}|抱きつく)|を抱きしめ{_ERU}",
    "effort": f"気合い?を?[+x×]?{_N}点?(?:使って|入れて|込めて)?",
    "lower": f"(?:反応力を?)?(?:{_N}点?(?:下げ|遅らせ)て?|-{_N})",
    "down_to": f"反応力{_N}(?:まで|に)(?:下げて)?",
    "up_to": (
        f"(?:難易度)?{_N}まで(?:なら)?(?:競{_RU}|出{_SU}|上げ{_ERU})?"
        f"|{_N}以下|(?:上限|最大|最高)は?{_N}(?:まで)?で?"
    ),
    "outright": f"(?:難易度)?{_N}で(?:競{_RU})?|難易度{_N}",
    "number": f"{_N}(?:番目?)?の?",
    "steps": f"({_SIDE})[にへ]?{_N}(?:マス|歩)|{_N}(?:マス|歩)({_SIDE})",
    "where": f"{_CELL}(?:の?({_SIDE})側?)?(?:の|にいる|にある|を|[にへ]向けて)",
    "to": f"{_CELL}(?:へ|に|まで|から)",
    "cell": _CELL,
    "side": f"({_SIDE})(?:側|向き)?の?",
    "thing": f"({'|'.join([*STRENGTH, *_THINGS])})",
    "self": "自分(?:自身)?",
    "pair": "二丁拳銃|二丁|2丁|二刀流|両手(?:攻撃)?",
    "kill": f"(?:とどめ|止め)を?刺{_SU}|とどめ",
    "request": "(攻撃中止|秘密|命がけ|異能)",
    "board": f"に?乗(?:{_RU}|り込{_MU}|車{_DO})",
    "alight": f"(?:(乗り?物|車)|競りは?)?(?:から|を)?降り{_ERU}?|[降下](車){_DO}",
    "wheel": f"運転を?(?:[代替変]わ{_RU}|交代{_DO})",
    "move": f"(?:移動|徐行){_DO}|[動行歩]{_KU}|(?<=[にへ])(?:出{_ERU}|入{_RU})",
    "approach": f"近[づ付]{_KU}|近寄{_RU}|接近{_DO}|距離を詰め{_ERU}",
    "retreat": f"(?:下が|戻){_RU}|(?:隠れ|離れ){_ERU}|後退{_DO}|距離を[取と]{_RU}",
    "sprint": f"(?:全力で?移動|ダッシュ){_DO}|全力で走{_RU}",
    "charge": f"(?:突撃(?:攻撃)?|突進){_DO}|突っ?込{_MU}",
    "射撃": f"(?:銃で)?(?:(?:狙い|ぶち)?[撃射う打]{_TSU}|(?:射撃|銃撃|狙撃|発砲){_DO})|銃で攻撃{_DO}",
    "格闘": (
        f"(?:ぶん)?[殴斬切蹴]{_RU}|なぐ{_RU}|刺{_SU}|叩{_KU}|[斬切]りつけ{_ERU}|[殴斬切]りかか{_RU}"
        f"|格闘(?:攻撃)?{_DO}"
    ),
    "攻撃": f"(?:攻撃|破壊){_DO}|[壊倒]{_SU}|(?:戦|狙)(?:う|え|おう)|狙いで",
    "体当たり": f"体当た?り{_DO}|轢{_KU}",
    "合体攻撃": f"合体攻撃{_DO}",
    "準備": f"準備{_DO}|構え{_ERU}|持ち替え{_ERU}",
    "使用": f"使(?:う|え|って|おう|います)|使用{_DO}",
    "手当て": f"(?:回復|治療|手当て?){_DO}|治{_SU}",
    "配置": f"(?:配置|設置){_DO}|置{_KU}|作{_RU}",
    "気合入れ": f"気合い?を?入れ(?:{_ERU}|直{_SU})?",
    "離脱": f"(?:退路から)?(?:(?:離脱|撤退|脱出|逃走){_DO}|逃げ{_ERU})",
    "待機": f"待機{_DO}",
    "何もしない": f"(?:何|なに)もしない|パス{_DO}|様子見{_DO}|手番終了",
    "おまかせ": "おまかせ|お任せ",
    "デート": f"デート(?:に誘(?:う|え|おう|って)|{_DO})",
    "告白": f"告白{_DO}|告{_RU}",
    "口説く": f"口説{_KU}|ナンパ{_DO}",
    "押し倒す": f"(?:無言で)?押し倒{_SU}",
    "お願い": f"お願い{_DO}",
    "別れ": f"別れ{_ERU}",
    "癒し": f"癒や?(?:し合う|し|{_SU})",
    "ススム": f"すす{_MU}|進{_MU}|前進{_DO}",
    "モドス": f"もど{_SU}|戻{_SU}",
    "ケチラス": f"けちら{_SU}|蹴散ら{_SU}",
    "トビウツル": f"とびうつ{_RU}|[飛跳]び移{_RU}",
    "filler": (
        "とりあえず|取り敢えず|じゃあ?|では|ならば|よし|よっしゃ|ここは|まずは?|そのまま|その場で|そして|それから"
        "|今回は|今度は|動かずに?|移動せずに?|その場から"
        "|抜き[撃打]ち|素直に|普通に|無難に|思い?っ?切り|おもいっきり|もう一[発回度]|安価なら|隙あらば|狙って|そこから|てから"
        "|(?<=命がけ)の|(?<=秘密)の|ください|下さい|くれ|ほしい|欲しい|で?お願いします|でお願い|頼む|よろしく|しかない|一択|でいこう|で行こう|でいい"
        "|です(?![すり])|ん?だ|べし|(?<=て)(?:み|あげ)(?:る|て|よう)|ぜ|ぞ|よ|ね|わ|っ|ー|や|\\(笑\\)|W+|[をにへでと・.~…()「」『』→☆♪]|(?<=て)から"
    ),
    "break": "[ 、,。!:]+",
}
_PATTERNS = {kind: re.compile(pattern.translate(_KATAKANA)) for kind, pattern in _WORDS.items()}
_KANJI_COLUMN = re.compile(f"(?<=[A-T])十?[{DIGITS}](?=[ヘニノヲ]|カラ|マデ)")
_SUFFIXED = re.compile(r"(.{2,}?)([A-Z]|[0-9]+)")
_SUBJECT = re.compile("[がは]".translate(_KATAKANA))


class Token(NamedTuple):
    kind: str  # a key of _WORDS; or name, subject, gear; or "?" for a character that is left over
    values: tuple[str, ...]
    text: str


def key(text: str) -> str:
    """One width, one case and one kana. Spaces stay, since they may part two numbers."""
    words = re.sub(r"[①-⑳]", lambda sign: f" {sign[0]} ", text).split()
    return " ".join(fold(unicodedata.normalize("NFKC", word)) for word in words).upper().translate(_KATAKANA)


def tokens(state: State, text: str) -> list[Token]:
    text, found, at = _KANJI_COLUMN.sub(_in_digits, key(text)), [], 0
    proper = _proper_words(state)
    while at < len(text):
        best = Token("?", (), "")
        for word, (kind, values) in proper.items():
            if (
                word[0] == text[at]
                and (match := _spaced(word).match(text, at))
                and len(match[0]) > len(best.text)
            ):
                best = Token(kind, values, match[0])
        for kind, pattern in _PATTERNS.items():
            if (match := pattern.match(text, at)) and len(match[0]) > len(best.text):
                best = Token(kind, tuple(filter(None, match.groups())), match[0])
        if best.kind == "thing":
            best = best._replace(values=(_THINGS.get(best.text, best.text),))
        if best.kind == "name" and (particle := _SUBJECT.match(text, at + len(best.text))):
            best = Token("subject", best.values, best.text + particle[0])
        found.append(best if best.text else Token("?", (), text[at]))
        at += len(found[-1].text)
    return found


def _in_digits(column: re.Match[str]) -> str:
    """The map heads its columns in kanji, so a player may write C四."""
    return str(sum(DIGITS.index(sign) or 10 for sign in column[0]))


@lru_cache(maxsize=1024)
def _spaced(word: str) -> re.Pattern[str]:
    return re.compile(" ?".join(map(re.escape, word)))


def _proper_words(state: State) -> dict[str, tuple[str, tuple[str, ...]]]:
    """チンピラA also answers to チンピラ, to A and to its mark on the map. A full name means only itself."""
    loose: defaultdict[str, list[str]] = defaultdict(list)
    drawn = marks(state) if state.kind == "血戦" else {}
    for each in state.cast():
        parts = _SUFFIXED.fullmatch(key(fold(each.name)))
        short = [part for part in parts.groups() if not part.isdecimal()] if parts else []
        for word in {key(fold(word)) for word in (*each.sheet.aliases, *short, drawn.get(each.name, ""))} - {
            ""
        }:
            loose[word].append(each.name)
    words = {word: ("name", tuple(names)) for word, names in loose.items() if not _is_common(word)}
    gear = ["素手", *(ride.vehicle.name for ride in state.rides)]
    for sheet in (each.sheet for each in state.cast()):
        gear += [each.name for each in (*sheet.weapons, *sheet.vehicles, *sheet.items, *sheet.talents)]
    words |= {key(fold(name)): ("gear", (name,)) for name in gear}
    return words | {key(fold(name)): ("name", (name,)) for name in state.characters}


def _is_common(word: str) -> bool:
    return any(pattern.fullmatch(word) for pattern in _PATTERNS.values())
