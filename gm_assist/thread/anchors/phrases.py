"""The phrases of a hand-written anchor, and what each one settles.

Patterns see NFKC text in lower case, with every dash and tilde as `~` and every link mark as `>`.
At each position the longest phrase wins.
"""

import math
import re
from collections.abc import Callable
from typing import Any, TypeAlias

from gm_assist.messages import UserError
from gm_assist.thread.anchors.anchor import Moment
from gm_assist.thread.replies.numerals import numeral

Terms: TypeAlias = dict[str, Any]  # fields of Anchor, and a few notes for the parser
Meaning: TypeAlias = Terms | Callable[..., Terms]

LAST_POST = 10_000  # no board's threads are longer
MOST_RUNS = 10  # in a list; keeps the anchor's spelling to one line
LAST_HOUR = 29  # 29時 is five the next morning
MOST_MINUTES = 1440
_ONWARD = 200  # posts that `>>102から3票先取` looks at

N = r"(?:[0-9]{1,6}|[一二三四五六七八九十]{1,3})(?![0-9一二三四五六七八九十])"
_PLACE = rf"{N}(?![:時分票桁階d]|秒(?![数の])|番[大小高低多近]|ケタ|けた)"
_BELOW = r"(?:(?:>+ ?)?(?:↓|直?下)|>+\+)"
_POST = r"(?:>+|レス番?|安価先?[ :は]?)"
_TIME = (
    r"(?:(?:午前|午後)?[0-9]{1,2}(?::[0-9]{2}(?::[0-9]{2})?|時(?!間)(?:半|[0-9]{1,2}分(?:[0-9]{1,2}秒)?)?))"
)
_SPAN = rf"(?:{N}(?:分|時間))"
_WHEN = rf"({_TIME}|{_SPAN}後)"
_MOST = "(?:一番|いちばん|1番|最も|もっとも)"
_LIMIT = "(?!値?[はで]?(?:保[証障]|[0-9]))"  # 最大3つ and 最低保証30 combine no replies
_HIGH = rf"(?:最[大高]{_LIMIT}値?|{_MOST}(?:大き|高)い|(?:大き|高)い(?:方|ほう))"
_LOW = rf"(?:最[小低]{_LIMIT}値?|{_MOST}(?:小さ|低)い|(?:小さ|低)い(?:方|ほう))"
_ENTRY = "(?:レス|案|もの|人|やつ|選択肢)"
_GM = "(?:>+1|gm|イッチ|スレ主|作者|主|こちら|こっち)"
_BANNED = "[はも]?(?:禁止|不可|なし|無し|ナシ|無効|ng|ダメ|だめ)"
_ALLOWED = "[はも]?(?:可能?|あり|有り|アリ|ok|有効|自由)"
_IF = "(?:なら|だったら|[のな](?:場合|時|とき)は?|時は?|は),? ?"
_MOVES_DOWN = f"{_IF}(?:安価下|安価↓|[1一]つ下|その下|下|↓)"
_TIE = f"(?:同数|同票|同点|同率|タイ){_IF}"
_CHATTER = "(?:雑談|無効(?:レス|票)?|範囲外)"
_COMMA = "コンマ(?:以下)?"
_DIGIT = "(?:の?(?:下?[1一](?:桁|ケタ|けた)|末尾(?:[1一]桁)?|[1一]の位))"
_HERE = "(?:このレス|ここ|これ)"
_FROM_HERE = f"{_HERE}(?:の|から|より)(?:数えて)?,? ?"
_NEXT = "(?:直下1?(?![0-9])|(?:次|直後|すぐ下|真下)のレス|すぐ下)"
_ANY_OPTION = "(?:(?:どれか|いずれか|どちらか|同じ(?:選択肢|もの|番号))[がにで])?"
_TAKEN = f"(?:の?{_ENTRY}|を?採用)"
_OPEN_ENDED = rf"で?,? ?(?:先に|(?:先着)?{N}票|(?:多数決[, ]*)?{_TIME}まで)"
_PERCENTILE = "[01]~(?:99|100)(?![0-9])"
_DIE = r"!?(?:dice)?1d([0-9]{1,4})(?![0-9])"


def _count(text: str) -> int:
    if not (value := numeral(text)) or value > LAST_POST:
        raise UserError("anchors.bad_count", count=text, most=LAST_POST)
    return value


def _places(text: str) -> tuple[int, ...]:
    """`1~3,7` is (1, 2, 3, 7)."""
    runs = [[_count(end) for end in re.findall(N, run)] for run in re.split("[,と]", text)]
    ends = [end for run in runs for end in run]
    if ends != sorted(set(ends)) or len(runs) > MOST_RUNS:
        raise UserError("anchors.bad_places", places=text, most=MOST_RUNS)
    return tuple(place for run in runs for place in range(run[0], run[-1] + 1))


def _list_of(mark: str) -> str:
    run = rf"{_PLACE}(?: ?(?:~|から) ?(?:{mark})?{_PLACE}(?![つ個人名件]|レス))?"
    return rf"({run}(?:(?:,|(?:, ?|と){mark}){run})*)"


def _target(text: str, until: str | None, absolute: bool) -> Terms:
    places = _places(text)
    if until and len(places) == 1:
        return {"up_to": places[0], "absolute": absolute}
    return {"places": places, "absolute": absolute}


def _run(first: str, length: str, absolute: bool) -> Terms:
    return {"places": tuple(range(_count(first), _count(first) + _count(length))), "absolute": absolute}


def _onward(first: str, absolute: bool) -> Terms:
    """A count or a deadline ends it, long before its last post."""
    return _run(first, str(_ONWARD), absolute)


def _below(distance: str) -> Terms:
    return {"places": (_count(distance),), "absolute": False}


def _race(votes: str) -> Terms:
    return {"rule": "race", "votes": _count(votes)}


def _minutes(text: str) -> int:
    minutes = _count(re.findall(N, text)[0]) * (60 if "時間" in text else 1)
    if minutes > MOST_MINUTES:
        raise UserError("anchors.bad_time", time=text)
    return minutes


def _moment(text: str) -> Moment:
    if not re.fullmatch(_TIME, text):
        return Moment(_minutes(text) * 60, is_delay=True)
    hour, minute, second, *_ = [*map(int, re.findall("[0-9]+", text.replace("半", "30"))), 0, 0]
    if hour > (11 if text.startswith("午") else LAST_HOUR) or minute > 59 or second > 59:
        raise UserError("anchors.bad_time", time=text)
    seconds = (hour + 12 * text.startswith("午後")) * 3600 + minute * 60 + second
    return Moment(seconds, twelve_hour=bool(re.match("(?:[1-9]|1[0-2])時", text)))


def _people(count: str) -> Terms:
    people = _count(count)
    return {"up_to": people, "absolute": False} | ({"different_people": True} if people > 1 else {})


_PHRASES: dict[str, Meaning] = {
    # Which posts
    rf"{_BELOW}(?: (?!{_PERCENTILE}))?{_list_of(_BELOW)}(まで)?": (
        lambda text, until: _target(text, until, absolute=False)
    ),
    rf"{_POST} ?{_list_of(_POST)}(まで)?": lambda text, until: _target(text, until, absolute=True),
    rf"{_BELOW}({N})から({N})(?:つ|個|レス|件|人|名)分?": lambda first, n: _run(first, n, absolute=False),
    rf"{_POST}({N})から({N})(?:つ|個|レス|件|人|名)分?": lambda first, n: _run(first, n, absolute=True),
    rf"(?:{_BELOW}|(?:直下|↓)から)({N})(?:つ|個|レス|件)(?!目)分?": lambda n: {"several": _count(n)},
    rf"↓ ?× ?({N})": lambda n: {"several": _count(n)},
    rf"({N})レス分?(?=[での間 ]?(?:多数決|投票|集計))": lambda n: {"several": _count(n)},
    rf"(?:(?:合計|全部で)({N})票で締め?切り?|({N})票(?:集ま|入)ったら(?=,?(?:多数決|集計)))": (
        lambda total, first: _people(total or first) | {"tallied": True}
    ),
    "(ふた|みっ)つ下": lambda word: _below("2" if word == "ふた" else "3"),
    rf"\+({N})レス": _below,
    rf"(?:{_FROM_HERE})?({N})(?:つ|個|レス)(?:下|後|先|↓(?![0-9↓]))": _below,
    rf"(?:{_FROM_HERE}下?|↓)({N})(?:つ|個|レス|番)目": _below,
    rf"(?:このレス(?:番号?)?(?:の|から)?|安価は?) ?\+ ?({N})": _below,
    rf"(?:{_HERE}(?:から|以降の?|の下)|今から|以下|次の|最初の),? ?({N})(?:レス|票(?![先入集]))"
    "(?![下後先目])(?:分|まで|以?内)?": (lambda n: {"up_to": _count(n), "absolute": False}),
    "(↓{2,9})": lambda arrows: {"places": (len(arrows),), "absolute": False},
    f"(?:{_HERE}の)?{_NEXT}|このレスの[下次]|下のレス|次の(?:方|人)(?=,?どうぞ)": {
        "places": (1,),
        "absolute": False,
    },
    "(?:>+ ?)?(?:↓|下)": {"arrow": True},
    rf"(?:{_BELOW}1|直下)(?:から|~|以降)(?={_OPEN_ENDED})": {"arrow": True},
    rf"{_POST}({N})(?:~ ?から|から|~|以降)(?={_OPEN_ENDED})": lambda first: _onward(first, absolute=True),
    rf"{_BELOW}(?!1(?![0-9]))({N})(?:から|~|以降)(?={_OPEN_ENDED})": lambda first: _onward(
        first, absolute=False
    ),
    "(?<![0-9])([0-9]{2,5}~[0-9]{2,5})(?=[での ]?多数決)": lambda text: _target(text, None, absolute=True),
    rf"{_POST}({N}(?: >+{N})+)(?= ?[ので]?(?:多数決|合計|平均))": (
        lambda text: _target(re.sub(" >+", ",", text), None, absolute=True)
    ),
    rf"先着 ?({N})(?:名様?|人|票(?=(?:まで)?[のでを ]*(?:多数決|[集合]計|多[いか])))(?:まで)?": _people,
    rf"先着 ?({N})(?:つ|個|件|レス)(?:まで)?": lambda n: {"up_to": _count(n), "absolute": False},
    "先着順?|早い(?:者|もの)勝ち|最初の(?:有効な?)?(?:レス|回答)|(?:一番|いちばん)早い(?:レス|回答)": {
        "places": (1,),
        "absolute": False,
    },
    # When
    rf"{_WHEN} ?(?:まで|迄|[にで]?(?:締め?切り?|〆切?))": lambda t: {"closes": _moment(t)},
    "日付が?変わるまで|日付変更まで": {"closes": Moment(0)},
    rf"(?:締め?切り?|〆切?|期限)[は:]? ?{_WHEN}": lambda t: {"closes": _moment(t)},
    rf"(?:今から)?({_SPAN})(?:間|以内|(?=募集)|で締め?切り?|[での]? ?(?=多数決|投票|集計))": lambda t: {
        "closes": _moment(t)
    },
    rf"{_WHEN}(?:以降|以後|から|より|を?過ぎて)": lambda t: {"opens": _moment(t)},
    rf"({_TIME}) ?~ ?({_TIME})(?:まで|の間)?": lambda a, b: {"opens": _moment(a), "closes": _moment(b)},
    rf"相談(?:時間|タイム)?は? ?({_SPAN})間?(?:,? ?そ?の(?:あと|後))?": lambda t: {"opens": _moment(t)},
    rf"({_SPAN})間?の?相談(?:して|した|の)?(?:あと|後|から)?": lambda t: {"opens": _moment(t)},
    "その(?:あと|後)": {"afterwards": True},
    rf"{_WHEN}(?:ちょうど|丁度|ジャスト|ぴったり)?に{_MOST}?近い": lambda t: {
        "closes": _moment(t),
        "rule": "nearest",
    },
    rf"時間安価[ :]*({_TIME})(?![0-9:]|に|まで)": lambda t: {"closes": _moment(t), "rule": "nearest"},
    rf"({_SPAN})(?:で|以内に|経っても|待っても?)(?:届か|来|こ|埋まら|集まら)(?:なければ|なかったら"
    rf"|ない場合は)"
    ",?(?:手前|直前|直近|最後|安価上|その時点|そこまで)": lambda t: {"timeout": _minutes(t)},
    # How they combine
    f"多数決|最多得?票|(?:{_MOST}(?:票[がの])?|票[がの])多(?:い|かった)": {"rule": "majority"},
    "(?:(?<=[0-9][での ])|(?<=まで[で ])|(?<=まで)|(?<=[内ス][で ]))多(?:い|かった)(?:方|ほう|もの)": {
        "rule": "majority"
    },
    "投票|集計": {"tallied": True},
    "全(?:部|て|レス|員分?)?を?採用|すべて採用|それぞれ採用": {"rule": "all"},
    rf"(?:先に|最初に|先着)({N})票(?:先取|[がに]?(?:集ま|入)った|を?(?:集め|取っ|獲得し)た|に(?:達し"
    rf"|なっ)た)": _race,
    rf"(?:先に|最初に|先着 ?)({N})票": _race,
    rf"{_ANY_OPTION}({N})票(?:先取|先着|先行|早取り|[がにを]?(?:入|はい|集ま|たま|溜ま|達す|取|集め|な)るまで"
    "|[がに]?(?:先に)?(?:入っ|集まっ|たまっ|達し)た(?:ら|時点)?(?:で?(?:締め?切り?|〆切?))?"
    "|(?:獲得)?で(?:決定|確定))": _race,
    # A race that is closed short of its count goes to the leader anyway.
    "(?:届か|集まら|決まら)(?:なければ|なかったら|ない場合は),?"
    "(?:その時点で)?(?:一番)?(?:多い(?:方|ほう|もの)|多数決)": {},
    "合計値?|合算|総和|足し(?:算|た)": {"rule": "sum"},
    "(?:合計値?|合算)(?:して|し)?の? ?\\(?下[2二](?:桁|ケタ|けた)": {"rule": "sum_last_two"},
    "中央値|真ん中の(?:値|数字?)": {"rule": "median"},
    "平均値?": {"rule": "mean"},
    _HIGH: {"rule": "max"},
    _LOW: {"rule": "min"},
    f"(?:{_COMMA}[がの]?{_HIGH}|{_MOST}コンマ[がの]?(?:大き|高)い|(?:最大|最高|高)コンマ){_TAKEN}": {
        "rule": "highest_comma"
    },
    f"(?:{_COMMA}[がの]?{_LOW}|{_MOST}コンマ[がの]?(?:小さ|低)い|(?:最小|最低|低)コンマ){_TAKEN}": {
        "rule": "lowest_comma"
    },
    f"{_GM}[がで](?:選(?:ぶ|びます|択)|決め(?:る|ます))|(?:中|なか)から(?:選(?:ぶ|びます)|決め(?:る|ます))"
    "|(?:面白|おもしろ|良さ|よさ)そうな(?:もの|の|案|やつ)|可能なら(?:反映|採用)": {"rule": "pick"},
    "(?:ダイスで|ランダムで)?(?:抽選|くじ引き)|(?:ダイス|ランダム)で(?:選(?:ぶ|びます|択)|決(?:める|めます"
    "|定))"
    "|からランダム": {"rule": "lottery"},
    "(?:端数|小数点以下)?は?切り?捨て": {"rounding": "down"},
    "(?:端数|小数点以下)?は?切り?上げ": {"rounding": "up"},
    "(?:端数|小数点以下)?は?四捨五入": {"rounding": "half_up"},
    # What is read
    f"{_COMMA}(?:の?下?[2二](?:桁|ケタ|けた))?": {"source": "comma"},
    f"{_COMMA}(?:[2二]桁)?[ をの(]?反転|反転コンマ": {"source": "comma_reversed"},
    f"{_COMMA}{_DIGIT}": {"source": "comma_last_digit"},
    f"秒数?{_DIGIT}": {"source": "seconds"},
    f"(?:板のダイス)?{_DIE}": lambda faces: {"source": "board_dice", "die": _count(faces)},
    "板のダイス": {"source": "board_dice"},
    "00[は=を]100(?:扱い|と(?:する|します|して扱う))?": {},
    "0[は=を]10(?![0-9])(?:扱い|と(?:する|します|して扱う))?": {"zero_is_ten": True},
    "ゾロ目(?:なら|は|で)(?:大成功|クリティカル|特別|特殊|ボーナス)": {"doubles": True},
    # House rules
    f"{_CHATTER}[はを]?(?:数え(?:ない|ません|ず)|除[くき外]|除いて|飛ば(?:す|して|します)|ノーカン|無視"
    "|カウントし(?:ない|ません))|有効(?:レス|票|回答)(?:のみ|だけ)": {"chatter": "skip"},
    f"{_CHATTER}{_MOVES_DOWN}|雑談(?:も数え(?:る|ます)|込み|も?含む)": {"chatter": "count"},
    f"連(?:続安価|取り?)(?:{_BANNED}|{_MOVES_DOWN})": {"winner_sits_out": True},
    f"連(?:続安価|取り?){_ALLOWED}": {"winner_sits_out": False},
    f"(?:連投|同一id)(?:{_BANNED}|{_MOVES_DOWN})|[1一](?:人|id)[1一](?:票|回|レス)(?:まで)?": {
        "repeat_after": math.inf
    },
    f"(?:連投|同一id){_ALLOWED}": {"repeat_after": 0},
    rf"({_SPAN})(?:(?:あ|空|開)け(?:れば|たら)|経(?:てば|ったら|過で)|後は?)連投{_ALLOWED}": (
        lambda t: {"repeat_after": _minutes(t)}
    ),
    f"{_TIE}先に(?:その票数に)?(?:達|到達)した(?:方|ほう|もの)": {"tie": "first"},
    f"{_TIE}(?:(?:先|最初)に(?:出|書かれ)た(?:方|ほう|もの)|先着順?|早い(?:方|ほう))(?:優先)?": {
        "tie": "earliest"
    },
    f"{_TIE}(?:決[選戦]投票|再投票)": {"tie": "runoff"},
    f"{_TIE}(?:ダイス|抽選|ランダム)(?:で決(?:める|めます|定))?": {"tie": "dice"},
    # Words that settle nothing. The range of values belongs to the question, not to its anchor.
    r"[0-9]+(?:~|から)[0-9]+(?:まで)?(?:の(?:好きな)?(?:数字|数値|数|整数)|の?間で|を|で(?=ひとつ"
    r"|[1一]つ))": {},
    rf"\([01]~(?:9|10|99|100)\)|(?<![^ ]){_PERCENTILE}": {},
    "再?安価(?:ミス)?|時間安価|判定|募集(?:して)?|受付|採用|決定|数字|数値|本文|値|内容|回答|願い|行動|名前"
    "|能力|選択肢?": {},
    f"{_ENTRY}|方|中|うち|範囲|ひとつ|[1一]つ|その|どうぞ|よろしく|お願い|おねがい|書いて|振って": {},
    "ください|下さい|します|する|です|取ります|とります": {},
    f"では|じゃあ|それでは|から|{_HERE}(?:より)?|自由|[はをのでにと]": {},
    r"[ \n,.。!?:・()\[\]【】「」『』]": {},
}
PHRASES = [(re.compile(pattern), meaning) for pattern, meaning in _PHRASES.items()]
