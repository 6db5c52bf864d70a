"""Reading a game post of record 2. Whatever has none of these forms is story."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

from gm_assist.thread import moves
from gm_assist.thread.anchors.anchor import SPELLING
from gm_assist.thread.moves import Ask, Cite, Ruling, Settle
from gm_assist.thread.reading import Option
from gm_assist.thread.record.house import announced
from gm_assist.thread.text import fold, spaced

WRAP = "※▽"  # carries on the line above it
_LONGEST = 4000  # characters in a line; keeps matching cheap


@dataclass(frozen=True, slots=True)
class Skipped:
    """The keys just before this post's do not count, nor does any post under them."""

    count: int
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Checkpoint:
    counter: int
    signature: str
    final: bool = False
    key: str = ""  # the post's own, where no roll is open


Item: TypeAlias = moves.Item | Skipped | Checkpoint


class Found(NamedTuple):
    item: Item
    first: int  # lines, from 0
    last: int


def _nested(opens: str, closes: str) -> str:
    return f"{opens}((?:[^{opens}{closes}]|{opens}[^{opens}{closes}]*{closes})*){closes}"


QUOTED, PICK, TERM = _nested("「", "」"), _nested("《", "》"), _nested("【", "】")
_N = "[0-9]{1,9}"
_KEY = "[0-9]{2}[A-Za-z]{16}[0-9]{2}"
_BASE64 = "[A-Za-z0-9+/]+"
_WHY = r"(?:\((.*)\))?"
_POSTS = r"(?:>>|レス|前々*スレ)[0-9]{1,5}(?:[~,](?:前々*スレ)?[0-9]{1,5})*"

_CITE = re.compile(r"(>>|レス|前々*スレ)([0-9]{1,5})(?:\0)?")
_MARK = re.compile(
    r"# ?((?:[0-9] ?){2}(?:[A-Za-z] ?){16}(?:[0-9] ?){2})?([A-Za-z](?: ?[A-Za-z]){3})(?![A-Za-z0-9])"
)
_OPTION = re.compile(r"(?<![0-9A-Za-z])([0-9]{1,3}|[A-Z])【([^【】]*)】")
_WORKING = re.compile(
    rf"(?:表|(?<![0-9])(?P<rows>{_N})択) ?(?P<secret>{_N})\+(?P<added>{_N})→(?P<row>{_N})"
    r"|(?<![0-9A-Za-z])D(?P<sides>[0-9]{1,9})\[(?P<faces>[0-9]{1,9}(?:,[0-9]{1,9})*)\]"
    rf"|(?P<sum>(?:(?<![0-9]){_N}\+(?P<v>{_N})(?:\+コンマ{_N})?={_N}|秒(?P<s>{_N})×10\+酉の末尾[0-9]={_N}"
    rf"|(?<!\+)(?:コンマ反転|コンマ|ダイス)(?P<c>{_N})(?:ゾロ目)?)(?:→{_N})?)"
    rf"(?: ?(?P<sign>[≦>]) ?(?P<rate>{_N})(?:.{{0,20}}?(?P<verdict>大?成功|大?失敗))?)?"
)
_RULINGS: dict[str, Any] = {
    f"は{QUOTED}と読みます": "read_as",
    "は無効とします": "voided",
    "と、同じIDの紛らわしいレスは無効とします": "muted",
    "を選びます": "picked",
    "までで締め切ります": "closed",
}
# The ※ lines that stand alone. Each is matched against the whole folded line.
_NOTES: dict[str, Callable[..., Item]] = {
    f"※安価(?:{TERM})?を取り消します{_WHY}(?:#({_KEY}))?": lambda ask, why, key: moves.Cancel(
        why, (), (), key, ask
    ),
    f"※(?:{TERM}は)?同数のため((?:「.*」)+)で決選投票します(?:#({_KEY}))?": lambda ask, tied, key: (
        moves.Cancel("", tuple(re.findall(QUOTED, tied)), (), key, ask)
    ),
    f"※{TERM}を{TERM}にします{_WHY}": moves.Amended,
    f"※臨時の([^【】]+){TERM}を行います{_WHY}": moves.Interrupted,
    f"※シナリオを改訂します{_WHY}指紋({_BASE64})": lambda why, scenario: moves.Revised(scenario, why),
    f"※ルールを({_N})版に改めます": lambda rules: moves.Upgraded(int(rules)),
    f"※GMの直前の操作を取り消します{_WHY}": moves.Undone,
    "※今回はここまで。続きは次回": moves.Paused,
    "※再開します": moves.Resumed,
    "※GMの酉は(?:◆(.+)|ありません)": lambda trip: moves.Host(trip or None),
    f"※({_N})回目の出目をそのまま使います": lambda roll: moves.Reused(int(roll)),
    f"※前スレのレス({_N})からの続きです": lambda last: moves.Continued(int(last)),
    f"※直前の酉を([0-9]{{1,2}})つ飛ばします{_WHY}": lambda count, why: Skipped(int(count), why),
    rf"※(終幕の)?署名({_N})\.({_BASE64})(?:#({_KEY}))?": lambda final, counter, signature, key: Checkpoint(
        int(counter), signature, bool(final), key
    ),
}
_OPENING = re.compile(f"▼開幕記録2版・ルール([a-z_]+)({_N})版・酉([!-~]+)")
_OPENING_KEYS = re.compile(f"※公開鍵({_BASE64})指紋({_BASE64})鍵({_KEY})(?:前の記録({_BASE64}))?")


class _Line(NamedTuple):
    text: str
    first: int
    last: int


def _lines(body: str) -> list[_Line]:
    lines: list[_Line] = []
    for number, text in enumerate(map(spaced, body.split("\n"))):
        if text.startswith(WRAP) and lines and len(lines[-1].text) < _LONGEST:
            lines[-1] = _Line(lines[-1].text + text.removeprefix(WRAP), lines[-1].first, number)
        else:
            lines.append(_Line(text[:_LONGEST], number, number))
    return lines


def read_post(body: str, thread: int = 0, whole_draft: bool = False) -> list[Found]:
    """`thread` is the post's own, which its cites count back from.

    A post with an ask of the GM's own has none of the game's, but a `whole_draft` may have both.
    """
    lines = _lines(body)
    has_own = not whole_draft and any(line.text.startswith("※") and _own_ask(line.text) for line in lines)
    found: list[Found] = []
    rulings: list[tuple[Ruling, int]] = []
    rolled = False  # working counts only below a result
    at = 0
    while at < len(lines):
        text, first, _ = lines[at]
        items: list[Item] = []
        if opening := _OPENING.fullmatch(fold(text)):
            items, at = _begin(opening, lines, at)
        elif text.startswith("※"):
            rulings += [(ruling, first) for ruling in _rulings(fold(text), thread)]
            items = list(filter(None, [_own_ask(text) or _note(fold(text))]))
        elif result := _result(text, thread):
            items = result
        elif not has_own and (ask := _game_ask(text)):
            while (
                at + 1 < len(lines)
                and not ask.rates
                and (more := _options(lines[at + 1].text, len(ask.options)))
            ):
                ask, at = replace(ask, options=(*ask.options, *more)), at + 1
            items = [replace(ask, kind="choice") if ask.options else ask]
        else:
            items = [*(_workings(text) if rolled else ()), *map(moves.Decided, re.findall(PICK, text))]
        for item in items:
            if isinstance(item, moves.Closing) and rulings:
                item, first, rulings = replace(item, rulings=tuple(r for r, _ in rulings)), rulings[0][1], []
            rolled = isinstance(item, Settle | moves.Reused) or (rolled and not isinstance(item, Ask))
            found.append(Found(item, first, lines[at].last))
        at += 1
    return found


def _begin(opening: re.Match[str], lines: list[_Line], at: int) -> tuple[list[Item], int]:
    house: list[str] = []
    settings: list[tuple[str, str]] = []
    for end in range(at + 1, len(lines)):
        text = fold(lines[end].text)
        if keys := _OPENING_KEYS.fullmatch(text):
            public_key, scenario, first_key, follows = keys.groups("")
            edition, play = moves.Edition(2, int(opening[2])), announced(house)
            named = scenario, tuple(settings), public_key, first_key, follows
            return [moves.Begin(edition, opening[1], opening[3], play, *named)], end
        if text.startswith("※卓ルール"):
            house.append(text.removeprefix("※卓ルール"))
        elif setting := re.fullmatch("※調整(.+?)=(.*)", text):
            settings.append((setting[1], setting[2]))
        else:
            break
    return [], at


def _note(folded: str) -> Item | None:
    for pattern, build in _NOTES.items():
        if found := re.fullmatch(pattern, folded):
            return build(*found.groups(""))
    return None


def _threads_back(cite: str) -> int:
    """前スレ is one, and 前々スレ two."""
    return cite.count("前") + cite.count("々")


def _rulings(folded: str, thread: int) -> Iterator[Ruling]:
    for pattern, kind in _RULINGS.items():
        if found := re.fullmatch(f"※({_POSTS}){pattern}", folded):
            value = found[2] if kind == "read_as" else ""
            for span in found[1].split(","):
                ends = [int(number) for number in re.findall("[0-9]+", span)]
                for number in range(ends[0], min(ends[-1], ends[0] + 1000) + 1):
                    yield Ruling(kind, Cite(number, thread - _threads_back(span), value))


def _result(text: str, thread: int) -> list[Item] | None:
    """`>>4 17+20=37 ≦ 65 成功 表 57+20→7 #KEY MARK`, or with the value in 「」."""
    if "#" not in text:
        return None
    quotes = iter(re.findall(QUOTED, text))
    bare = re.sub(QUOTED, "\0", text.replace("\0", ""))  # what players wrote cannot pass for the record
    if not ((mark := _MARK.search(bare)) and _CITE.search(bare)):
        return None
    name = re.match(f"[^\0]*?{TERM}(?= ?(?:>>|レス|前々*スレ)[0-9])", bare)
    rest = bare[name.end() if name else 0 : mark.start()] + bare[mark.end() :]
    taken, tally, value = [], [], None
    for token in re.finditer(f"{_CITE.pattern}|\0(?: ?({_N})票)?", rest):
        quote = next(quotes, "") if "\0" in token[0] else ""
        if token[1]:
            taken.append(Cite(int(token[2]), thread - _threads_back(token[1]), quote))
        elif token[3]:
            tally.append((quote, int(token[3])))
        elif value is None:
            value = quote
    if not taken:
        return None
    count = re.search(f"計({_N})件", rest)
    counted = int(count[1]) if count else sum(votes for _, votes in tally) or len(taken)
    if value is None:
        value = value_in_working(rest) or "、".join(cite.value for cite in taken)
    if counted == 1 and not tally:
        taken = [replace(cite, value=cite.value or value) for cite in taken]
    comma = re.search(r"\+コンマ([0-9]{1,2})", rest)
    key, added = fold(mark[1] or ""), int(comma[1]) if comma else None
    settle = Settle(
        value, tuple(taken), counted, tuple(tally), (), key, fold(mark[2]), added, name[1] if name else ""
    )
    return [settle, *_workings(_CITE.sub(" ", rest), on_result=True)]


def value_in_working(text: str) -> str:
    values = (found["v"] or found["s"] or found["c"] or found["added"] for found in _WORKING.finditer(text))
    value = next(filter(None, values), "")
    return "100" if value == "00" else value


def _workings(text: str, on_result: bool = False) -> Iterator[moves.Working]:
    for found in _WORKING.finditer(text):
        if found["row"]:
            yield moves.Row(
                int(found["secret"]), int(found["added"]), int(found["rows"] or 10), int(found["row"])
            )
        elif found["faces"]:
            yield from (moves.Die(int(found["sides"]), int(face)) for face in found["faces"].split(","))
        elif found["rate"]:
            yield moves.Sum(found["sum"], found["sign"], int(found["rate"]), found["verdict"] or "")
        elif on_result:
            yield moves.Sum(found["sum"])


def _game_ask(text: str) -> Ask | None:
    subject = re.search("【([^【】]+)】", text)
    if not (subject and (anchor := SPELLING.search(text, subject.end()))):
        return None
    terms = text[subject.end() : anchor.start()] + " " + text[anchor.end() :]
    options = _options(terms, 0)
    return Ask(subject[1], anchor[0], "roll", () if options else _rates(terms), options)


def _rates(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall("(?<![0-9])([0-9]{1,3}) ?%", text)))


def _options(text: str, before: int) -> tuple[Option, ...]:
    """They count on from 1, so that a number that chances to stand before a 【term】 is not one."""
    options = tuple(Option(label, mark=mark) for mark, label in _OPTION.findall(text))
    return options if options and options[0].mark in (str(before + 1), chr(ord("A") + before)) else ()


def _own_ask(text: str) -> Ask | None:
    """`※安価【subject】ANCHOR`, then what is asked for."""
    head = re.match(f"※ ?安価 ?【([^【】]+)】 ?({SPELLING.pattern}) ?", text)
    if not head:
        return None
    terms = text[head.end() :]
    default = re.search(f"無効なら{QUOTED}", terms)
    ask = Ask(head[1], head[2], "text", own=True, default=default[1] if default else "")
    if terms.startswith("自由"):
        return ask
    if dice := re.match(f"ダイス ?{TERM}", terms):
        return replace(ask, kind="roll", dice=dice[1])
    if terms.startswith(("成功率", "酉の数字と足します")):
        return replace(ask, kind="roll", rates=_rates(terms)[:1])
    if bounds := re.match(f"数字 ?({_N})~({_N})", terms):
        return replace(ask, kind="number", bounds=(int(bounds[1]), int(bounds[2])))
    if marks := re.match("選択 ?([^ ]+)", terms):
        return replace(ask, kind="choice", options=tuple(Option("", mark=m) for m in marks[1].split("/")))
    return replace(ask, kind="choice", options=options) if (options := _options(terms, 0)) else None
