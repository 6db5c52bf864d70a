"""Replies that say more than one thing: a line-up, several skills, a stat with both, a retry with its payer.

The clauses are cut out and the rest is read as a plain choice. A line with a clause must leave nothing
else behind but particles, since a word that is not understood (〜にするな, 〜かな) may undo the clause.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from gm_assist.games.dungeon import orders
from gm_assist.games.dungeon.rules.sanity import Payment
from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.games.dungeon.rules.sides import Battle, Order
from gm_assist.games.dungeon.rules.state import State, line_up
from gm_assist.messages import message
from gm_assist.thread.reading import Option, Reading
from gm_assist.thread.replies import read_choice, spoken
from gm_assist.thread.replies.body import normal

_LONGEST_REPLY = 4000  # characters; twice what a board takes
_LINK = r"[\s:=→はをに]{0,4}"
_AND = r"[\s、,・と&+]{1,3}"
_KEEP = "温存|使わない|使わず|使用しない|不使用|なし|無し|とっておく|取っておく|とっとく|パス"
_FILLER = re.compile(
    r"お願い(?:します)?|おねがい(?:します)?|よろしく|オナシャス|[い行](?:こう|きましょう|きます|く|け)|勝負|能力|"
    r"使(?:用|って|おう|う|え)|発動|正気度|消費|支?払(?:って|う|い)|変更|交代|して|します|しよう|する|じゃあ?|なら|ここは|"
    r"です|[でにをはがもとのねよぜぞw]|[\W_]"
)
_PAYS = re.compile(
    r"(?:の正気度)?[がをにで]?(?:支?払(?:う|って|おう|い)|使(?:う|って|おう)|消費|リトライ)[で！!。]{0,3}\r?$",
    re.M,
)


class _Words:
    """Names as players may type them."""

    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        self._names = {normal(word): name for word, name in names}
        words = sorted(self._names, key=len, reverse=True)
        self.one = f"(?:{'|'.join(map(re.escape, words)) or '(?!)'})"
        self.some = f"{self.one}(?:{_AND}{self.one}){{0,9}}"

    def within(self, text: str | None) -> list[str]:
        return [self._names[word] for word in re.findall(self.one, text or "")]


@dataclass(slots=True)
class _Said:
    choice: Reading
    clauses: list[re.Match[str]] = field(default_factory=list)
    unclear: bool = False

    @property
    def kinds(self) -> set[str | None]:
        return {match.lastgroup for match in self.clauses}

    def named(self, words: _Words, *groups: str) -> list[str]:
        found = (name for match in self.clauses for group in groups for name in words.within(match[group]))
        return list(dict.fromkeys(found))


def _people(scenario: Scenario) -> _Words:
    return _Words((word, each.name) for each in scenario.party for word in (*each.aliases, each.name))


def _places(people: _Words) -> str:
    """メイン:X and Xがメイン, and the same for サブ. In `X サブ Y`, the sub is Y."""
    ahead = rf"(?![:=は]|\s?{people.one}(?![\sをが]?メイン))"
    return (
        rf"(?:メイン|main){_LINK}(?P<main>{people.one})|(?P<main_>{people.one})[\sをが]?メイン(?![:=は])"
        rf"|(?:サブ|sub){_LINK}(?P<subs>{people.some})|(?P<subs_>{people.some})[\sをが]?サブ{ahead}"
    )


def _take_apart(body: str, clause: re.Pattern[str], options: Sequence[Option]) -> _Said:
    words = _Words((word, option.label) for option in options for word in (option.label, *option.aliases))
    clauses, rest, unclear = [], [], False
    text = normal(spoken(body)[:_LONGEST_REPLY])
    for line in text.splitlines():
        found = list(clause.finditer(line))
        left = clause.sub(" ", line)
        choices = re.findall(f"{words.one}|[0-9]+", left)
        if found and not _FILLER.sub("", re.sub(f"{words.one}|[0-9]+", " ", left)) and "?" not in left:
            clauses += found
            rest += [" ".join(choices)] if choices else []
        elif any(match.lastgroup != "name" for match in found) or (
            found and read_choice(left, options).kind == "value"
        ):
            clauses, unclear = clauses + found, True
            rest.append(left)
        else:
            rest.append(line)
    return _Said(read_choice("\n".join(rest) if clauses else body, options), clauses, unclear)


def _verdict(said: _Said, meanings: Iterable[str]) -> Reading:
    candidates = tuple(dict.fromkeys(meanings))
    if len(candidates) == 1 and said.choice.kind != "ambiguous" and not said.unclear:
        return Reading("value", candidates[0])
    if not candidates:
        return (
            Reading("none", reason=message("dungeon.no_choice"))
            if said.choice.kind == "none"
            else said.choice
        )
    return Reading("ambiguous", candidates=candidates, reason=message("dungeon.unclear_order"))


def _labels(reading: Reading) -> list[str]:
    return [str(label) for label in (reading.candidates or [reading.value]) if label is not None]


def read_order(scenario: Scenario, state: State, battle: Battle, body: str) -> Reading:
    if order := orders.parse_order(scenario, state, battle, body):
        return Reading("value", orders.spell(scenario, state, battle, order))
    people = _people(scenario)
    skills = _Words((name, name) for name in scenario.party_skills)
    clause = re.compile(
        rf"{_places(people)}"
        rf"|(?:スキル{_LINK})?(?:(?P<kept>{skills.some})[\sはをも]?(?:{_KEEP})|(?P<used>{skills.some}))"
        rf"|(?P<none>スキル{_LINK}(?:{_KEEP})|温存)|(?P<all>スキル{_LINK}(?:全部|すべて|全て|全開)|全スキル)"
        rf"|(?P<name>{people.one})|(?P<stray>メイン|サブ|スキル)"
    )
    said = _take_apart(body, clause, [orders.stat_option(scenario, stat) for stat in range(6)])
    if not said.clauses:
        return said.choice
    kinds, named = said.kinds, said.named
    mains, subs = named(people, "main", "main_"), named(people, "subs", "subs_")
    loose = [name for name in named(people, "name") if name not in (*mains, *subs)]
    lineups = [(main, *subs) for main in (mains or state.lineup[:1])] + [(name, *subs) for name in loose]
    legal = [each for each in lineups if orders.is_legal(state, each)]
    used = [name for name in named(skills, "used") if scenario.skill[name].uses]
    kept = named(skills, "kept")
    said.unclear |= "stray" in kinds or legal != lineups or bool(set(used) & set(kept))
    said.unclear |= "none" in kinds and bool(used or "all" in kinds)

    def order_for(stat: str, lineup: tuple[str, ...]) -> Order:
        usable = orders.usable(scenario, state, battle, lineup)
        said.unclear |= not set(used) <= set(usable)
        default = () if "none" in kinds else orders.by_default(scenario, state, battle, lineup)
        wanted = usable if "all" in kinds else used or default
        return Order(
            scenario.stats.index(stat), line_up(state, lineup), tuple(n for n in wanted if n not in kept)
        )

    stats = _labels(said.choice)
    meant = [order_for(stat, lineup) for stat in stats for lineup in legal]
    plain = stats if said.unclear else []
    return _verdict(said, [*(orders.spell(scenario, state, battle, order) for order in meant), *plain])


def read_stat(scenario: Scenario, state: State, battle: Battle, body: str) -> Reading:
    """In stages, other orders have asks of their own. The GM rules on a stat that comes with them."""
    order = read_order(scenario, state, battle._replace(boss=False, rematch=False), body)
    stats = [
        stat for stat in scenario.stats for label in _labels(order) if f"{label}／".startswith(f"{stat}／")
    ]
    if stats == _labels(order):
        return order
    return Reading("ambiguous", candidates=tuple(dict.fromkeys(stats)), reason=message("dungeon.stat_only"))


def read_lineup(scenario: Scenario, state: State, options: Sequence[Option], body: str) -> Reading:
    """A bare name is the main, and so is the first of a row of names."""
    if lineup := orders.parse_lineup(state, body):
        return Reading("value", orders.spell_lineup(state, lineup))
    people = _people(scenario)
    row = rf"(?P<row>{people.one}{_AND}{people.some})"
    said = _take_apart(body, re.compile(rf"{_places(people)}|{row}|(?P<stray>サブ)"), options)
    if not said.clauses:
        return said.choice
    named = said.named(people, "row")
    mains = [*said.named(people, "main", "main_"), *named[:1], *_labels(said.choice)]
    subs = [*said.named(people, "subs", "subs_"), *named[1:]]
    lineups = [(main, *subs) for main in mains or state.lineup[:1]]
    legal = [each for each in lineups if orders.is_legal(state, each)]
    said.unclear |= "stray" in said.kinds or legal != lineups
    fallback = [name for name in mains or state.lineup[:1] if state.member(name)] or state.lineup[:1]
    return _verdict(said, [orders.spell_lineup(state, each) for each in legal] or fallback)


def read_skills(ready: Sequence[str], options: Sequence[Option], body: str) -> Reading:
    """Keeping one skill back says nothing of the others, unless there is no other."""
    if names := orders.parse_skills(ready, body):
        return Reading("value", orders.spell_skills(names))
    skills = _Words((name, name) for name in ready)
    clause = re.compile(
        rf"(?:スキル{_LINK})?(?P<kept>{skills.some})[\sはをも]?(?:{_KEEP})"
        rf"|(?P<none>(?:スキル|今回|今|ここ|全部|両方){_LINK}(?:{_KEEP}))"
        rf"|(?:スキル{_LINK})?(?P<used>{skills.one}(?:{_AND}{skills.one}(?![\sはをも]?(?:{_KEEP})))+)"
        rf"|スキル{_LINK}(?P<used_>{skills.one})"
    )
    said = _take_apart(body, clause, options)
    if not said.clauses:
        return said.choice
    kept, labels = said.named(skills, "kept"), _labels(said.choice)
    used = {*said.named(skills, "used", "used_"), *(name for label in labels for name in label.split("、"))}
    chosen, rest = [name for name in ready if name in used], [name for name in ready if name not in kept]
    passed = "none" in said.kinds or orders.PASS in labels
    meant = [chosen] if chosen or passed else [rest, []]
    if said.unclear or (chosen and passed) or used & set(kept):
        said.unclear, meant = True, [*meant, []]
    return _verdict(said, map(orders.spell_skills, meant))


def read_payer(body: str, options: Sequence[Option]) -> Reading:
    """〜が払う only repeats the question, but the plain reader would take it for talk."""
    return read_choice(_PAYS.sub("", body[:_LONGEST_REPLY]), options)


def read_payment(scenario: Scenario, state: State, body: str) -> Reading:
    if payment := orders.parse_payment(scenario, state, body):
        return Reading("value", orders.spell_payment(scenario, state, payment))
    options, people, able = (orders.RETRY, orders.FLEE), _people(scenario), orders.payers(scenario, state)
    said = _take_apart(body, re.compile(f"(?P<name>{people.one})"), options)
    if not said.clauses or not able:
        return read_choice(body, options)
    named = [name for match in said.clauses for name in people.within(match[0])]
    said.unclear |= not set(named) <= set(able)
    payers = [*named, *([None] if said.unclear else [])]
    meant = [Payment(label == orders.FLEE.label, payer) for label in _labels(said.choice) for payer in payers]
    return _verdict(said, (orders.spell_payment(scenario, state, payment) for payment in meant))
