"""A reply's words, and the parts that every scene reads alike: the verb, names and standing orders."""

from collections import defaultdict
from collections.abc import Sequence

from gm_assist.games.satasupe.lexicon import Token, key
from gm_assist.games.satasupe.parsing import HIGHEST_STANCE, Changes, changed
from gm_assist.games.satasupe.rules.actions import NOTHING
from gm_assist.games.satasupe.rules.auction import MOVES
from gm_assist.games.satasupe.rules.bonds import ANY_TIME, PLANNING_ONLY
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.spelling import SWITCHES

STRIKES = ("射撃", "格闘", "攻撃", "体当たり", "合体攻撃")
ROMANCES = (*ANY_TIME, *PLANNING_ONLY)
VERBS = (
    *STRIKES,
    *ROMANCES,
    *MOVES,
    "準備",
    "使用",
    "手当て",
    "口説く",
    "配置",
    "気合入れ",
    "離脱",
    "待機",
    NOTHING,
    "おまかせ",
    "その他",
)
WALKS = ("move", "approach", "retreat")
COMPASS = str.maketrans("上右下左", "北東南西")


class Words:
    """A reply's tokens by kind. Each is taken as it is used, so that one left unused shows as doubt."""

    def __init__(self, found: Sequence[Token]) -> None:
        self.kinds = [token.kind for token in found]
        self.doubt = False
        self.left: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
        for token in found:
            self.left[token.kind].append(token.values)

    def take(self, kind: str) -> tuple[str, ...] | None:
        return self.left[kind].pop(0) if self.left[kind] else None

    def all(self, kind: str) -> list[tuple[str, ...]]:
        return self.left.pop(kind, [])

    def has(self, *kinds: str) -> bool:
        return bool([said for kind in kinds for said in self.all(kind)])

    @property
    def unused(self) -> bool:
        return self.doubt or any(self.left.values())


def joined_names(said: list[Token]) -> list[Token]:
    """`チンピラ A` and `ママにキス` are one word each."""
    joined: list[Token] = []
    for token in said:
        names = joined[-1].values if joined and joined[-1].kind == "name" else ()
        if token.kind == "name" and (shared := tuple(name for name in token.values if name in names)):
            joined[-1] = token._replace(values=shared)
        elif token.kind == "kiss" and len(names) == 1:
            joined[-1] = Token("kiss_whom", names, token.text)
        else:
            joined.append(token)
    return joined


def read_stance(actor: Character, words: Words) -> Changes:
    """The standing orders that differ from the present ones."""
    given: dict[str, bool | int | str] = {}
    if (said := words.take("stop_at")) is not None:
        given["stop_at"] = min(int(said[0]), HIGHEST_STANCE) if said else 0
    if (said := words.take("jump_from")) is not None:
        given["jump_from"] = min(int(said[0]), HIGHEST_STANCE) if said else 1
    elif words.has("no_jump"):
        given["jump_from"] = 0
    names = {key(word): name for name, word in SWITCHES.items()} | {"反応攻撃": "counters"}
    for word, setting in words.all("switch"):
        given[names[word]] = setting in ("スル", "アリ", "オン")
    if said := words.take("fort"):
        given["fort"] = said[0]
    if said := words.take("dates"):
        given["dates"] = said[0] == "ル"
    if said := words.take("kiss_whom"):
        given["kiss"] = said[0]
    elif words.has("no_kiss"):
        given["kiss"] = ""
    return changed(actor.sheet.stance, given)


def main_verb(words: Words) -> str:
    """The first verb. お願い, 攻撃 and 使って add nothing beside a narrower one."""
    said = list(dict.fromkeys(kind for kind in words.kinds if kind in VERBS))
    for vague, narrower in (("お願い", VERBS), ("攻撃", STRIKES), ("使用", (*STRIKES, "手当て"))):
        if vague in said and any(each != vague and each in narrower for each in said):
            said.remove(vague)
            words.all(vague)
    if said:
        words.all(said[0])
    return said[0] if said else ""


def targets(state: State, actor: Character, words: Words, anyone: bool = False) -> list[str]:
    """Whom the reply names; or, if it names nobody, whoever could be meant."""
    if named := words.all("name"):
        words.doubt |= len(named) > 1
        return [name for names in named for name in names]
    if piece := state.piece(actor) if not anyone else None:
        drivers = [state.driver(each) for each in state.pieces if each.runs != piece.runs]
        return [each.name for each in drivers if each]
    return [each.name for each in (state.cast() if anyone else state.foes(actor)) if each is not actor]


def named_gear(words: Words) -> tuple[str, ...]:
    return tuple(sorted(name for (name,) in words.all("gear")))
