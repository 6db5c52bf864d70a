"""A reply as an action. It is a value only if one legal action uses all its words and nothing casts doubt."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gm_assist.games.satasupe.lexicon import Token, key, tokens
from gm_assist.games.satasupe.meanings import meanings, with_asides
from gm_assist.games.satasupe.parsing import LONGEST_FREE_TEXT
from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.legality import check_action
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.tone import BLOWS, NOISE, has_doubt, is_plain_order, is_talk, kinds_of
from gm_assist.games.satasupe.words import VERBS, WALKS, Words, joined_names
from gm_assist.messages import Message, UserError, message
from gm_assist.rules.dice.satasupe import EASIEST
from gm_assist.thread.text import fold

LONGEST_REPLY = 300  # characters; the rest of a longer one is unread, so it goes to the GM
_FREE_TEXT = re.compile(r"その他(?:の行動)?\s*[:：](.+)", re.DOTALL)
_ASIDES = {"effort", "stop_at", "jump_from", "no_jump", "switch", "fort", "dates", "kiss_whom", "no_kiss"}


class Understanding(NamedTuple):
    actions: list[Action]  # the legal meanings
    sure: bool = False
    fault: Message | None = None  # why the plainest meaning is illegal
    wordless: bool = False  # it has no word of an action, though it may pick from the list


def understand(state: State, actor: Character, text: str, listed: Sequence[Action]) -> Understanding:
    found = _tokens(state, text[:LONGEST_REPLY])  # every word, and every character that is none
    said = _said(state, actor, found)  # the words that count
    if kinds_of(said) <= {"number", "side"}:
        return Understanding([], wordless=True)
    if is_talk(found, said):
        return Understanding([], sure=True)
    if other := _other_subject(said):
        fault = None if "?" in kinds_of(found) else message("satasupe.not_their_turn", name=other)
        return Understanding([], True, fault)
    try:
        meant = _meant(state, actor, said, listed)
    except UserError as error:
        return Understanding([], not has_doubt(found), error.message)
    if meant.fault and not meant.actions:  # an illegal order is skipped, whoever shouts it
        return meant._replace(sure=meant.sure and not has_doubt(found))
    return meant._replace(sure=meant.sure and is_plain_order(found, said) and len(text) <= LONGEST_REPLY)


def _other_subject(said: list[Token]) -> str:
    """`美緒が撃つ`, on another's turn. In `美緒が運転を代わる` she may be the subject."""
    subjects = [token.values[0] for token in said if token.kind == "subject"]
    return subjects[0] if subjects and "wheel" not in kinds_of(said) else ""


def _meant(state: State, actor: Character, said: list[Token], listed: Sequence[Action]) -> Understanding:
    """What the words say, in whatever tone."""
    words = Words(said)
    numbers = [int(number) for (number,) in words.all("number")]
    picked = [listed[number - 1] for number in numbers if 0 < number <= len(listed)]
    if by_number := bool(numbers) and kinds_of(said) <= {"number", *_ASIDES}:  # 1で、跳ばない
        possible, numbers = with_asides(actor, words, picked), []
    else:
        possible = meanings(state, actor, words, listed)
    legal, fault = _legal(state, actor, possible)

    if not legal:
        named = {name for token in said for name in token.values}
        if possible and not any(words.left[verb] for verb in VERBS):
            return (
                Understanding(picked, False, fault) if numbers else Understanding([], not words.doubt, fault)
            )
        # No verb that we know, or one too many (気合入れて撃つ): the GM is offered what aims at those named.
        likely = [each for each in listed if each.target in named]
        return Understanding(likely, not (possible or named or words.unused), fault)

    # A charge invites a 反応攻撃, so it is never assumed.
    assumed = not (by_number or "charge" in kinds_of(said)) and any(each.move == "突撃" for each in legal)
    sure = not (words.unused or assumed)
    if not numbers:
        return Understanding(legal, sure, fault)
    agreeing = [each for each in legal if replace(each, effort=0, stance=()) in picked]
    if len(numbers) == 1 and agreeing:  # 2 チンピラAを撃つ
        return Understanding(agreeing, sure, fault)
    return Understanding(list(dict.fromkeys([*legal, *picked])), False, fault)


def _legal(state: State, actor: Character, possible: list[Action]) -> tuple[list[Action], Message | None]:
    """Those that are legal, and why the first that is not is not."""
    legal, fault = [], None
    for action in dict.fromkeys(possible):
        try:
            check_action(state, actor, action)
            legal.append(action)
        except UserError as error:
            fault = fault or error.message
    return legal, fault


def _tokens(state: State, text: str) -> list[Token]:
    if not (free := _FREE_TEXT.search(text)):
        return tokens(state, text)
    wish = re.sub(r"[【】「」<>/]", "", fold(free[1]))[:LONGEST_FREE_TEXT]
    extra = [Token("その他", (), ""), Token("text", (wish,), wish)] if wish else []
    return [*tokens(state, text[: free.start()]), *extra]


def _said(state: State, actor: Character, found: list[Token]) -> list[Token]:
    """The words that count. A lone number is a bid in an auction, and elsewhere a number on the list."""
    said = joined_names([token for token in found if token.kind not in NOISE])
    if (
        said
        and said[0].values == (actor.name,)
        and (said[0].kind == "subject" or _is_address(found, said[0]))
    ):
        said.pop(0)
    unnamed = "name" not in kinds_of(said)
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
            bids = state.bidding and int(token.values[0]) >= EASIEST
            said[index] = token._replace(kind=token.kind.replace("number", "bid") if bids else "number")
    return said


def _is_address(found: list[Token], name: Token) -> bool:
    """`ジン、撃て`."""
    return name in found[:-1] and found[found.index(name) + 1].kind == "break"


def _is_no_goal(found: list[Token], cell: Token, unnamed: bool) -> bool:
    """`C6から撃つ` and `C6に下がる` say where to go; `C6に撃つ` and `C6から下がる` do not."""
    following = kinds_of(found[found.index(cell) + 1 :][:1])
    if cell.text.endswith(key("から")):
        return bool(following & {*WALKS, "sprint"})
    return unnamed and bool(following & set(BLOWS))
