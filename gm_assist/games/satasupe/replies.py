"""What people type, in the standard spelling: a player's reply, and the GM's decision."""

from contextlib import suppress
from dataclasses import replace

from gm_assist.games.satasupe.menus import ACTION_KEYS, label
from gm_assist.games.satasupe.parsing import parse_action
from gm_assist.games.satasupe.reader import understand
from gm_assist.games.satasupe.rules.actions import Action
from gm_assist.games.satasupe.rules.auction import MOVES
from gm_assist.games.satasupe.rules.scene import Choice
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.rules.talks import doer
from gm_assist.games.satasupe.rules.turns import ATTACKS, support_item
from gm_assist.games.satasupe.spelling import spell
from gm_assist.messages import UserError, message
from gm_assist.rules.engine import Choose, Decide
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Option, Reading
from gm_assist.thread.replies import read_choice, spoken

MOST_CANDIDATES = 6
_PRIVATE_USE = 0xE000


def read(state: State, question: Choose, post: Post) -> Reading:
    if question.key in ACTION_KEYS:
        reading = _read_action(state, question, post.body)
    else:
        reading = read_choice(post.body, [Option(label(state, question, each)) for each in question.options])
    owner = _owner(state, question, reading)
    if reading.kind != "none" and owner and owner.sheet.trip not in ("", post.trip):
        return Reading("none", reason=message("satasupe.not_yours", who=owner.name, trip=owner.sheet.trip))
    return reading


def typed_action(question: Decide, state: State, actor: Character, text: str) -> Action:
    """An action in the GM's own words. Raises UserError unless it is one clear, legal action."""
    with suppress(UserError):
        return parse_action(state, actor, text)
    listed = [dict(question.suggestion.actions)[actor.name]] if question.key == "orders" else question.options
    meant = understand(state, actor, text, listed)
    if meant.sure and len(meant.actions) == 1:
        return meant.actions[0]
    if meant.fault and not meant.actions:
        raise UserError(meant.fault.key, **meant.fault.values)
    examples = [spell(state, actor, each) for each in meant.actions or listed]
    raise UserError("satasupe.unclear_action", text=text, examples=" / ".join(examples[:4]))


def _read_action(state: State, question: Choose, body: str) -> Reading:
    actor = state[question.about]
    meant = understand(state, actor, spoken(body), question.options)
    if meant.wordless:
        return _read_number(body, [label(state, question, each) for each in question.options])
    actions = [each for each in meant.actions[:MOST_CANDIDATES] if _reads_back(state, actor, each)]
    lines = tuple(dict.fromkeys(spell(state, actor, each) for each in actions))
    if meant.sure and len(actions) == len(meant.actions) == 1:
        if _helps_the_enemy(state, actor, actions[0]) and actions[0] not in question.options:
            return Reading("ambiguous", candidates=lines, reason=message("satasupe.wrong_side"))
        return Reading("value", lines[0])
    if meant.sure and not meant.actions:
        return Reading("none", reason=meant.fault)
    return Reading("ambiguous", candidates=lines, reason=message("satasupe.unclear"))


def _reads_back(state: State, actor: Character, action: Action) -> bool:
    """An odd name could make the standard spelling read as something else."""
    try:
        return parse_action(state, actor, spell(state, actor, action)) == action
    except UserError:
        return False


def _helps_the_enemy(state: State, actor: Character, action: Action) -> bool:
    """Legal, but likelier a joke or a slip than meant."""
    if not action.target:
        return False
    target = state[action.target]
    if action.verb == "使用":
        return state.hostile(actor, target) and support_item(actor, action.gear[0]).heals
    if action.verb in MOVES:
        return len({piece.runs for each in (actor, target) if (piece := state.piece(each))}) < 2
    return action.verb in ATTACKS and not state.hostile(actor, target)


def _read_number(body: str, labels: list[str]) -> Reading:
    """Labels are left out, since their cells and bids would be taken for numbers on the list."""
    blanks = {chr(_PRIVATE_USE + index): label for index, label in enumerate(labels)}
    reading = read_choice(body, [Option(blank) for blank in blanks])
    candidates = tuple(blanks[str(each)] for each in reading.candidates)
    return replace(reading, value=blanks.get(str(reading.value)), candidates=candidates)


def _owner(state: State, question: Choose, reading: Reading) -> Character | None:
    """Whose player alone may give this answer."""
    if question.about:
        return state.controller(state[question.about])
    for option in question.options:
        if isinstance(option, Choice) and option.label == reading.value and option.who and state.scene:
            return doer(state, state.scene, option)
    return None
