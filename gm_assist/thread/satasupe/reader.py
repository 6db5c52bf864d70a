"""A reply as an action. It is a value only if one legal action uses all its words and nothing casts doubt."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gm_assist.messages import Message, UserError, message
from gm_assist.rules.satasupe.actions import Action
from gm_assist.rules.satasupe.auction import check_order
from gm_assist.rules.satasupe.checks import EASIEST
from gm_assist.rules.satasupe.courtship import check_free_action
from gm_assist.rules.satasupe.state import Character, State
from gm_assist.rules.satasupe.turns import check_turn
from gm_assist.thread.satasupe.lexicon import Token, key, tokens
from gm_assist.thread.satasupe.meanings import meanings
from gm_assist.thread.satasupe.words import VERBS, Words, joined_names
from gm_assist.thread.text import fold

LONGEST_REPLY = 300  # characters; the rest of a longer one is unread, so it goes to the GM
LONGEST_FREE_TEXT = 30
_FREE_TEXT = re.compile(r"その他(?:の行動)?\s*[:：](.+)", re.DOTALL)
_NOISE = ("filler", "break", "?")
_DEEDS = (*VERBS, "move", "sprint", "charge", "kill", "board", "alight", "wheel", "up_to", "to", "steps")
_REFUSAL = re.compile(
    key(r"な(?!ら)|(?:ん|の)?(?:は|も)?(?:しない|しなく|やめ|駄目|だめ|禁止|無し)|した|され")
)
_AIMED = re.compile(key(r"[をにへ].{1,12}(?<!た)(?<!れる)(?<!な)(?<!w)"))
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


class Understanding(NamedTuple):
    actions: list[Action]  # the legal meanings
    sure: bool = False
    fault: Message | None = None  # why the plainest meaning is illegal
    wordless: bool = False  # it has no word of an action, though it may pick from the list


def check_action(state: State, actor: Character, action: Action) -> None:
    if state.kind == "血戦":
        check_turn(state, actor, action)
    elif state.kind == "ケチャップ" and not state.interlude:
        check_order(state, actor, action)
    else:
        check_free_action(state, actor, action)


def understand(state: State, actor: Character, text: str, listed: Sequence[Action]) -> Understanding:
    found = _tokens(state, text[:LONGEST_REPLY])
    said = _said(state, actor, found)
    if not any(token.kind not in ("number", "side") for token in said):
        return Understanding([], wordless=True)
    if _is_talk(found, said):
        return Understanding([], sure=True)
    subjects = [token.values[0] for token in said if token.kind == "subject" and "wheel" not in _kinds(said)]
    if subjects:
        reason = None if "?" in _kinds(found) else message("satasupe.not_their_turn", name=subjects[0])
        return Understanding([], True, reason)
    words = Words(said)
    picks = [int(number[0]) for number in words.all("number")]
    try:
        possible = meanings(state, actor, words, listed)
    except UserError as error:
        return Understanding([], not _has_doubt(found), error.message)
    sure = not (words.unused or _has_doubt(found) or text[LONGEST_REPLY:])
    if not possible:
        named = {name for token in said for name in token.values}
        return Understanding([each for each in listed if each.target in named], sure and not named)
    legal, faults = [], []
    for action in dict.fromkeys(possible):
        try:
            check_action(state, actor, action)
            legal.append(action)
        except UserError as error:
            faults.append(error.message)
    if not legal:
        sure = not (_has_doubt(found) or words.doubt)
    elif any(action.move == "突撃" for action in legal) and "charge" not in _kinds(said):
        sure = False  # it invites a 反応攻撃, so it is not assumed
    if picks:  # `2 チンピラAを撃つ` is sure only where the number and the words agree
        picked = [listed[pick - 1] for pick in picks if 0 < pick <= len(listed)]
        agreed = len(picks) == 1 and any(each in legal for each in picked)
        legal, sure = (picked, sure) if agreed else (list(dict.fromkeys([*legal, *picked])), False)
    return Understanding(legal, sure, faults[0] if faults else None)


def _tokens(state: State, text: str) -> list[Token]:
    if not (free := _FREE_TEXT.search(text)):
        return tokens(state, text)
    wish = re.sub(r"[【】「」<>/]", "", fold(free[1]))[:LONGEST_FREE_TEXT]
    extra = [Token("その他", (), ""), Token("text", (wish,), wish)] if wish else []
    return [*tokens(state, text[: free.start()]), *extra]


def _kinds(found: Sequence[Token]) -> set[str]:
    return {token.kind for token in found}


def _said(state: State, actor: Character, found: list[Token]) -> list[Token]:
    """The words that count. A lone number is a bid in an auction, and elsewhere a number on the list."""
    said = joined_names([token for token in found if token.kind not in _NOISE])
    if (
        said
        and said[0].values == (actor.name,)
        and (said[0].kind == "subject" or _is_address(found, said[0]))
    ):
        said.pop(0)
    if "name" not in _kinds(said):  # 1でお願いします
        said = [token for token in said if token.kind != "お願い"]
    for index, token in enumerate(said):
        if token.kind in ("number", "outright"):
            bids = state.kind == "ケチャップ" and not state.interlude and int(token.values[0]) >= EASIEST
            said[index] = token._replace(kind=token.kind.replace("number", "bid") if bids else "number")
    return said


def _is_address(found: list[Token], name: Token) -> bool:
    """`ジン、撃て`."""
    return name in found[:-1] and found[found.index(name) + 1].kind == "break"


def _is_talk(found: list[Token], said: list[Token]) -> bool:
    """A remark that merely holds a word of the game."""
    strange = sum(token.kind == "?" for token in found)
    deeds = [index for index, token in enumerate(found) if token.kind in _DEEDS]
    text = "".join(token.text for token in found)
    after_names = [
        "".join(each.text for each in found[at + 1 :]) for at, one in enumerate(found) if one.kind == "name"
    ]
    if not deeds:  # 用心棒を蜂の巣にしろ is an action, in words that only the GM knows
        aimed = any(_AIMED.fullmatch(rest) for rest in after_names)
        return strange > 0 and not (aimed and not _HEDGE.search(text))
    if deeds[0] > 1 and found[deeds[0] - 1].text == key("の") and found[deeds[0] - 2].kind == "name":
        return True  # 用心棒の射撃
    refused = all(_REFUSAL.match("".join(token.text for token in found[index + 1 :])) for index in deeds[-1:])
    bare = all(token.kind in _DEEDS and not token.values for token in said)
    return (refused and len(_kinds(said) & set(VERBS)) < 2) or (bare and _strange_nearby(found) > 2)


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
    spoken = [clause for clause in _clauses(found) if _kinds(clause) - set(_NOISE)]
    return sum(token.kind == "?" for clause in spoken for token in clause)


def _has_doubt(found: list[Token]) -> bool:
    """A remark before the action is harmless unless it hedges. One after it may take it back."""
    spoken = False
    for clause in _clauses(found):
        text, kinds = "".join(token.text for token in clause), _kinds(clause)
        is_action = bool(kinds - set(_NOISE))
        if "?" in kinds and (is_action or _HEDGE.search(text) or (spoken and not _CHEER.fullmatch(text))):
            return True
        spoken |= is_action
    return False
