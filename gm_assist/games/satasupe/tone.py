"""Whether words are an order, or only talk, a cheer or a hedge."""

import re
from collections.abc import Sequence

from gm_assist.games.satasupe.lexicon import Token, key
from gm_assist.games.satasupe.rules.auction import MOVES
from gm_assist.games.satasupe.words import ROMANCES, STRIKES, VERBS, WALKS

NOISE = ("filler", "break", "?")
_DEEDS = (*VERBS, *WALKS, "sprint", "charge", "kill", "board", "alight", "wheel", "up_to", "to", "steps")
BLOWS = (*STRIKES, "charge")
_RARE_IN_TALK = (*BLOWS, *ROMANCES, *MOVES, "口説く")  # unlike 離脱, 待機 or 行く
_REFUSAL = re.compile(
    key(r"な(?!ら)|(?:ん|の)?(?:は|も)?(?:しない|しなく|やめ|駄目|だめ|禁止|無し)|した|され")
)
_AIMED = re.compile(key(r"[をにへ].{1,12}(?<!た)(?<!れる)(?<!な)(?<!w)"))
_VIOLENT = re.compile(
    key(r".{0,6}?[撃殴狙斬刺蹴殺](?!たれ|られ|われ|され|った|した|っ?て[たる]|力).{0,10}(?<!た)")
)
_CHEER = re.compile(
    key(
        r"(?:がんば|頑張|いけ|行け|いっけ|当たれ|あたれ|当てろ|決めろ|やっちまえ|やれ|くらえ|食らえ|頼|たの|乙|おつ|草).{0,6}"
    )
)
_HEDGE = re.compile(
    key(
        r"\?|たら|なら|れば|ない|なく|ません|やめ|止め|嘘|うそ|冗談|次|後で|あとで|駄目|だめ|なし|無し|予想|思|安価下|やっぱ|訂正|取り?消|禁止|以外|けど|前回|さっき|言|間違|みす|いや"
        r"|悪|罠|もし|例え|場合|仮に|[はがか]$"
    )
)


def kinds_of(found: Sequence[Token]) -> set[str]:
    return {token.kind for token in found}


def is_plain_order(found: list[Token], said: list[Token]) -> bool:
    return not (has_doubt(found) or _is_cheer(found, said) or _names_a_helper(found))


def _names_a_helper(found: list[Token]) -> bool:
    """`用心棒で撃つ` and `用心棒と撃つ` name no target."""
    return any(
        name.kind == "name"
        and deed.kind in {key("で"): BLOWS, key("と"): ("射撃", "charge")}.get(link.text, ())
        for name, link, deed in zip(found, found[1:], found[2:], strict=False)
    )


def _is_cheer(found: list[Token], said: list[Token]) -> bool:
    """`逃げてー` and `進め進め` come from the gallery as often as from a player."""
    drawn_out = any(token.text in ("ー", "~") for token in found)
    return not any(token.values for token in said) and (drawn_out or len(kinds_of(said)) < len(said))


def is_talk(found: list[Token], said: list[Token]) -> bool:
    """A remark that merely holds a word of the game."""
    strange = sum(token.kind == "?" for token in found)
    deeds = [index for index, token in enumerate(found) if token.kind in _DEEDS]
    text = "".join(token.text for token in found)
    after_names = [
        "".join(each.text for each in found[at + 1 :])
        for at, one in enumerate(found)
        if one.kind in ("name", "thing")
    ]
    if not deeds:  # 用心棒を蜂の巣にしろ is an action, in words that only the GM knows
        aimed = any(_AIMED.fullmatch(rest) or _VIOLENT.fullmatch(rest) for rest in after_names)
        return strange > 0 and not (aimed and not _HEDGE.search(text))
    if deeds[0] > 1 and found[deeds[0] - 1].text == key("の") and found[deeds[0] - 2].kind == "name":
        return True  # 用心棒の射撃
    refused = all(_REFUSAL.match("".join(token.text for token in found[index + 1 :])) for index in deeds[-1:])
    bare = all(token.kind in _DEEDS and not token.values for token in said)
    ordered = found[deeds[-1]].kind in _RARE_IN_TALK and "?" not in kinds_of(found[deeds[-1] :])
    return (refused and len(kinds_of(said) & set(VERBS)) < 2) or (
        bare and not ordered and _strange_nearby(found) > 2
    )


def _clauses(found: list[Token]) -> list[list[Token]]:
    clauses: list[list[Token]] = [[]]
    for token in found:
        if token.kind == "break":
            clauses.append([])
        else:
            clauses[-1].append(token)
    return clauses


def _strange_nearby(found: list[Token]) -> int:
    """Unknown characters in the clauses that hold the action."""
    spoken = [clause for clause in _clauses(found) if kinds_of(clause) - set(NOISE)]
    return sum(token.kind == "?" for clause in spoken for token in clause)


def has_doubt(found: list[Token]) -> bool:
    """A remark before the action is harmless unless it hedges. One after it may take it back."""
    spoken = False
    for clause in _clauses(found):
        text, kinds = "".join(token.text for token in clause), kinds_of(clause)
        is_action = bool(kinds - set(NOISE))
        if "?" in kinds and (is_action or _HEDGE.search(text) or (spoken and not _CHEER.fullmatch(text))):
            return True
        spoken |= is_action
    return False
