"""The parts of record 2 that no template changes."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from gm_assist.thread import moves
from gm_assist.thread.anchors.anchor import spell_places
from gm_assist.thread.moves import Ask, Cite, Ruling, Working
from gm_assist.thread.record.house import announce
from gm_assist.thread.record.v2.grammar import PICK, QUOTED, TERM, WRAP, Checkpoint, Item, Skipped

_WIDTH = 100  # characters, which stays within the 256 bytes a line of the strictest boards
_MOST_LINKED = 3
_WIDE = str.maketrans("+=>", "＋＝＞")
# A line may quote a player. In full width, which folds the same, it holds no command for the board.
_INERT = str.maketrans("!&<>", "！＆＜＞")
_RULED = {
    "read_as": "は{}と読みます",
    "voided": "は無効とします",
    "muted": "と、同じIDの紛らわしいレスは無効とします",
    "picked": "を選びます",
    "closed": "までで締め切ります",
}


def quotable(text: str) -> str:
    """On one line, and with no bracket left open that would close the record's own."""
    text = " ".join(text.replace("\0", "").split())
    for pattern, brackets, others in (
        (QUOTED, "「」", "『』"),
        (PICK, "《》", "〈〉"),
        (TERM, "【】", "〔〕"),
    ):
        if not re.fullmatch(pattern, brackets[0] + text + brackets[1]):
            text = text.translate(str.maketrans(brackets, others))
    return text


def inert(text: str) -> str:
    return text.translate(_INERT)


def quote(text: str) -> str:
    return f"「{inert(text)}」"


def respelt(token: str, spelling: int) -> str:
    """Random text, with spaces in it once a board's word filter has found a word there."""
    size = {0: len(token) or 1, 1: 2}.get(spelling, 1)
    return " ".join(token[at : at + size] for at in range(0, len(token), size))


def wrapped(line: str, width: int = _WIDTH) -> list[str]:
    """Never cut beside a space, which a board may drop."""
    pieces = re.findall(rf".{{1,{width}}}$|.{{1,{_WIDTH - 1}}}\S(?=\S)|.+", line)
    return [WRAP * bool(index) + piece for index, piece in enumerate(pieces)]


def _earlier(threads_back: int) -> str:
    return f"前{'々' * (threads_back - 1)}スレ"


def spell_cite(cite: Cite, thread: int) -> str:
    """A link would lead to this thread's post of that number."""
    return f"{'>>' if cite.thread == thread else _earlier(thread - cite.thread)}{cite.number}"


def spell_working(working: Working) -> str:
    """A sum comes without its verdict."""
    match working:
        case moves.Sum():
            against = "" if working.rate is None else f" {working.sign} {working.rate}"
            return (working.working + against).translate(_WIDE)
        case moves.Row():
            name = "表" if working.rows == 10 else f"{working.rows}択"
            return f"{name} {working.secret}＋{working.value}→{working.row}"
        case moves.Die():
            return spell_dice([working])[0]
        case moves.Reused():
            return f"※{working.roll}回目の出目をそのまま使います"


def spell_in_full(working: Working) -> str:
    """For a message, in which two sums may differ only by their verdicts."""
    return f"{spell_working(working)} {getattr(working, 'verdict', '')}".rstrip()


def spell_dice(dice: Sequence[moves.Die]) -> list[str]:
    runs = ((sides, [str(die.face) for die in run]) for sides, run in groupby(dice, lambda die: die.sides))
    return [
        f"D{sides}[{','.join(faces[at : at + 30])}]"
        for sides, faces in runs
        for at in range(0, len(faces), 30)
    ]


def spell_rulings(rulings: Sequence[Ruling], thread: int) -> Iterator[str]:
    """Rulings that say the same share a line, so that a flood stays short."""
    for (kind, value, there), same in groupby(rulings, lambda r: (r.kind, r.reply.value, r.reply.thread)):
        spans = spell_places(tuple(ruling.reply.number for ruling in same)).split(",")
        if there != thread:
            posts = ",".join(_earlier(thread - there) + span for span in spans)
        else:
            linked = len(rulings) <= _MOST_LINKED and spans[0].isdecimal() and len(spans) == 1
            posts = (">>" if linked else "レス") + ",".join(spans)
        yield f"※{posts}{_RULED[kind].format(quote(value))}"


def spell_own_ask(ask: Ask) -> str:
    if ask.kind == "choice" and ask.options[0].label:
        terms = "　".join(f"{option.mark}【{inert(option.label)}】" for option in ask.options)
    elif ask.kind == "choice":
        terms = "選択 " + "／".join(option.mark for option in ask.options)
    elif ask.kind == "roll" and not ask.dice:
        terms = f"成功率{ask.rates[0]}％" if ask.rates else "酉の数字と足します"
    else:
        number = f"数字{ask.bounds[0]}～{ask.bounds[1]}"
        terms = {"roll": f"ダイス【{inert(ask.dice)}】", "number": number, "text": "自由"}[ask.kind]
    default = f"　無効なら{quote(ask.default)}" if ask.default else ""
    return f"※安価【{inert(ask.subject)}】{ask.anchor}　{terms}{default}"


def spell_begin(move: moves.Begin, spelling: int) -> list[str]:
    named = {
        "※公開鍵": move.public_key,
        "指紋": move.scenario,
        "鍵": move.first_key,
        "前の記録": move.follows,
    }
    house = announce(move.play)
    return [
        f"▼開幕　記録2版・ルール {move.game} {move.edition.rules}版・酉 {move.family}",
        *([f"※卓ルール　{house}"] if house else []),
        *(f"※調整　{inert(name)}＝{inert(value)}" for name, value in move.settings),
        "　".join(f"{name} {respelt(token, spelling)}" for name, token in named.items() if token),
    ]


def spell_note(item: Item, spelling: int = 0) -> str:
    """The one ※ line of an intervention."""
    why = f"（{inert(reason)}）" if (reason := getattr(item, "reason", "")) else ""
    key = f"　#{respelt(shown, spelling)}" if (shown := getattr(item, "key", "")) else ""
    match item:
        case moves.Cancel(tied=()):
            return f"※安価{f'【{inert(item.ask)}】' if item.ask else ''}を取り消します{why}{key}"
        case moves.Cancel():
            name = f"【{inert(item.ask)}】は" if item.ask else ""
            return f"※{name}同数のため{''.join(map(quote, item.tied))}で決選投票します{key}"
        case moves.Amended():
            return f"※【{inert(item.name)}】を【{inert(item.value)}】にします{why}"
        case moves.Interrupted():
            detail = f"（{inert(item.detail)}）" if item.detail else ""
            return f"※臨時の{item.sort}【{inert(item.subject)}】を行います{detail}"
        case moves.Revised():
            return f"※シナリオを改訂します{why}　指紋 {respelt(item.scenario, spelling)}"
        case moves.Upgraded():
            return f"※ルールを{item.rules}版に改めます"
        case moves.Undone():
            return f"※GMの直前の操作を取り消します{why}"
        case moves.Paused():
            return "※今回はここまで。続きは次回"
        case moves.Resumed():
            return "※再開します"
        case moves.Host():
            return f"※GMの酉は{f'◆{item.trip}' if item.trip else 'ありません'}"
        case moves.Continued():
            return f"※前スレのレス{item.last}からの続きです"
        case Skipped():
            return f"※直前の酉を{item.count}つ飛ばします{why}"
        case Checkpoint():
            return f"※{'終幕の' * item.final}署名 {item.counter}.{respelt(item.signature, spelling)}{key}"
    raise TypeError(item)
