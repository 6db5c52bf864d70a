"""A reply as an action. It is a value only if one legal action uses all its words and nothing casts doubt."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gm_assist.games.satasupe.lexicon import Token, key, tokens
from gm_assist.games.satasupe.meanings import meanings
from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.auction import MOVES, check_order
from gm_assist.games.satasupe.rules.courtship import check_free_action
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.turns import ATTACKS, check_turn, support_item
from gm_assist.games.satasupe.words import ROMANCES, STRIKES, VERBS, WALKS, Words, joined_names
from gm_assist.messages import Message, UserError, message
from gm_assist.rules.dice.satasupe import EASIEST
from gm_assist.thread.text import fold

LONGEST_REPLY = 300  # characters; the rest of a longer one is unread, so it goes to the GM
LONGEST_FREE_TEXT = 30
_FREE_TEXT = re.compile(r"その他(?:の行動)?\s*[:：](.+)", re.DOTALL)
_NOISE = ("filler", "break", "?")
_DEEDS = (*VERBS, *WALKS, "sprint", "charge", "kill", "board", "alight", "wheel", "up_to", "to", "steps")
_BLOWS = (*STRIKES, "charge")
_RARE_IN_TALK = (*_BLOWS, *ROMANCES, *MOVES, "口説く")  # unlike 離脱, 待機 or 行く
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


def helps_the_enemy(state: State, actor: Character, action: Action) -> bool:
    """Legal, but likelier a joke or a slip than meant."""
    if not action.target:
        return False
    target = state[action.target]
    if action.verb == "使用":
        return state.hostile(actor, target) and support_item(actor, action.gear[0]).heals
    if action.verb in MOVES:
        return len({piece.runs for each in (actor, target) if (piece := state.piece(each))}) < 2
    return action.verb in ATTACKS and not state.hostile(actor, target)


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
    doubtful = _has_doubt(found) or _is_cheer(found, said) or _names_a_helper(found)
    sure = not (words.unused or doubtful or text[LONGEST_REPLY:])
    named = {name for token in said for name in token.values}
    likely = [each for each in listed if each.target in named]
    if not possible:
        return Understanding(likely, sure and not named)
    legal, faults = [], []
    for action in dict.fromkeys(possible):
        try:
            check_action(state, actor, action)
            legal.append(action)
        except UserError as error:
            faults.append(error.message)
    if not legal and any(words.left[verb] for verb in VERBS):  # 気合入れて撃つ
        return Understanding(likely, fault=faults[0])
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
    unnamed = "name" not in _kinds(said)
    if unnamed:  # 1でお願いします
        said = [token for token in said if token.kind != "お願い"]
    for index, token in enumerate(said):
        if token.kind == "self":
            said[index] = token._replace(kind="name", values=(actor.name,))
        elif token.kind == "ススム" and state.kind == "血戦":
            said[index] = token._replace(kind="move")
        elif token.kind == "to" and _is_no_goal(found, token, unnamed):
            said[index] = token._replace(kind="where")
        elif token.kind in ("number", "outright"):
            bids = state.kind == "ケチャップ" and not state.interlude and int(token.values[0]) >= EASIEST
            said[index] = token._replace(kind=token.kind.replace("number", "bid") if bids else "number")
    return said


def _is_address(found: list[Token], name: Token) -> bool:
    """`ジン、撃て`."""
    return name in found[:-1] and found[found.index(name) + 1].kind == "break"


def _is_no_goal(found: list[Token], cell: Token, unnamed: bool) -> bool:
    """`C6から撃つ` and `C6に下がる` say where to go; `C6に撃つ` and `C6から下がる` do not."""
    following = _kinds(found[found.index(cell) + 1 :][:1])
    if cell.text.endswith(key("から")):
        return bool(following & {*WALKS, "sprint"})
    return unnamed and bool(following & set(_BLOWS))


def _names_a_helper(found: list[Token]) -> bool:
    """`用心棒で撃つ` and `用心棒と撃つ` name no target."""
    return any(
        name.kind == "name"
        and deed.kind in {key("で"): _BLOWS, key("と"): ("射撃", "charge")}.get(link.text, ())
        for name, link, deed in zip(found, found[1:], found[2:], strict=False)
    )


def _is_cheer(found: list[Token], said: list[Token]) -> bool:
    """`逃げてー` and `進め進め` come from the gallery as often as from a player."""
    drawn_out = any(token.text in ("ー", "~") for token in found)
    return not any(token.values for token in said) and (drawn_out or len(_kinds(said)) < len(said))


def _is_talk(found: list[Token], said: list[Token]) -> bool:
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
    ordered = found[deeds[-1]].kind in _RARE_IN_TALK and "?" not in _kinds(found[deeds[-1] :])
    return (refused and len(_kinds(said) & set(VERBS)) < 2) or (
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
