"""Effects, as tables, items and the GM's rulings write them: `判定:肉体9`, `失敗:ダメージ1D6+2`."""

import re
import unicodedata
from functools import lru_cache
from typing import Annotated, NamedTuple, TypeAlias

from pydantic import AfterValidator, Field

from gm_assist.games.satasupe.rules.model import fault

STATS = {
    "犯罪": "crime",
    "生活": "life",
    "恋愛": "love",
    "教養": "culture",
    "戦闘": "combat",
    "肉体": "body",
    "精神": "mind",
    "反応力": "initiative",
    "攻撃力": "attack",
    "破壊力": "destroy",
    "性業値": "temper",
}
_AMOUNT = r"(?:(?P<dice>[1-9])D6(?P<plus>[+-][0-9]{1,2})?|(?P<number>[0-9]{1,2}))"
_FORMS = [
    re.compile(rf"(?:(?P<when>成功|失敗|激|迷|律):)?(?P<other>相手:)?{form}")
    for form in (
        rf"(?P<verb>肉体点|精神点|経験点|トラウマ|ムーブ難易度|{'|'.join(STATS)})(?P<sign>[+-]){_AMOUNT}",
        rf"(?P<verb>ダメージ){_AMOUNT}",
        rf"(?P<verb>判定):(?P<name>{'|'.join(STATS)})(?P<number>[0-9]{{1,2}})",
        r"(?P<verb>配置):(?P<name>障害物|拠点|ダメージ源|爆発物|水場)",
        r"(?P<verb>入手|表|乱入|場面):(?P<name>[^【】「」<>:/、,]{1,20})",
        r"(?P<verb>なし|性業値判定|死亡|瀕死|気絶|無傷|武器故障|転倒|喪失|登場|前進|後退|脱落|トリコ解消|逆トリコ|血戦)",
    )
]
_NAMING = re.compile("((?:(?:成功|失敗|激|迷|律):)?)([^:]+):(.+)")


class Effect(NamedTuple):
    verb: str
    when: str = ""  # only after this result of the last 判定 or 性業値判定
    other: bool = False  # falls on the other party: the target, the partner
    name: str = ""
    sign: int = 1
    dice: int = 0
    number: int = 0
    whom: str = ""  # the other party, where a ruling names it


def plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).replace("−", "-").split())


@lru_cache(1024)  # every sheet and table is validated again whenever a state is loaded
def parse_effect(text: str) -> Effect:
    for form in _FORMS if plain(text).isprintable() else ():
        if found := form.fullmatch(re.sub(r"(?<=[0-9])d6", "D6", plain(text))):
            parts = found.groupdict("")
            return Effect(
                parts["verb"],
                parts["when"],
                bool(parts["other"]),
                parts.get("name", ""),
                -1 if parts.get("sign") == "-" else 1,
                int(parts.get("dice") or 0),
                int(parts.get("number") or parts.get("plus") or 0),
            )
    raise fault("satasupe.bad_effect", text=text)


def parse_ruled(text: str) -> Effect:
    """A GM's ruling may also put a character's name where 相手 goes: `失敗:用心棒:精神点-1`."""
    try:
        return parse_effect(text)
    except ValueError:
        if not (found := _NAMING.fullmatch(plain(text))):
            raise
        return parse_effect(f"{found[1]}相手:{found[3]}")._replace(whom=found[2])


def _checked(text: str) -> str:
    parse_effect(text)
    return text


Effects: TypeAlias = Annotated[tuple[Annotated[str, AfterValidator(_checked)], ...], Field(max_length=12)]
