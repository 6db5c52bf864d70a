"""Record 1's lines as moves, and its tags and seals. Its `◇` lines are signed, and otherwise only wording."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gm_assist.thread import moves
from gm_assist.thread.hashing import digest, encode
from gm_assist.thread.moves import Ask, Cite, Item, Stray
from gm_assist.thread.reading import Option
from gm_assist.thread.record.house import announced
from gm_assist.thread.record.signatures import is_signed
from gm_assist.thread.record.v1.lines import MARKS, Line, fixed_lines

__all__ = ["MARKS", "Line", "Tagged", "fixed_lines", "items_in", "ruling", "seals", "tagged"]

_RULINGS: dict[str, Any] = {"read-as": "read_as", "voided": "voided", "picked": "picked", "closed": "closed"}
_TERM = re.compile(r"【([^【】]*)】")
_ROW = re.compile(r"(\d{1,9})\+(\d{1,9})=(\d{1,10})→(?:下一桁|(\d{1,3})で割った余り)(\d{1,3})", re.ASCII)


class Tagged(NamedTuple):
    """A post that claims a place in the record."""

    lines: list[Line]
    number: int
    previous: str
    signature: str

    def digest(self, key: str) -> bytes:
        return digest("1/post", key, self.number, self.previous, *(line.signed for line in self.lines))

    def link(self, key: str) -> str:
        """What the next post's tag calls this one."""
        return encode(self.digest(key)[:12])

    def is_signed_by(self, key: str) -> bool:
        return is_signed(self.digest(key), self.signature, key)


def tagged(body: str) -> Tagged | None:
    """A board may add a trailer after the tag, but no fixed line."""
    lines = fixed_lines(body) if "▼" in body else []
    if not lines or lines[-1].kind != "tag":
        return None
    tag = lines[-1].fields
    return Tagged(lines[:-1], int(tag["number"]), tag["previous"], tag["signature"])


def seals(ask: Ask, public_key: str, key: str) -> bool:
    sealed, *terms = ask.seal
    return sealed == encode(digest("1/seal", public_key, ask.roll, *terms, key)[:20])


class _Lines:
    """A cursor. Each `take` moves past what it returns."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines, self.at = lines, 0

    def take(self, *kinds: str) -> Line | None:
        if self.at == len(self.lines) or self.lines[self.at].kind not in kinds:
            return None
        self.at += 1
        return self.lines[self.at - 1]

    def take_all(self, *kinds: str) -> list[Line]:
        return list(iter(lambda: self.take(*kinds), None))


def items_in(lines: Sequence[Line]) -> Iterator[tuple[int, int, Item]]:
    """Each item, with the indexes of its first and last line. A move that is cut short gives none."""
    cursor, roll = _Lines(lines), None
    while (first := cursor.at) < len(lines):
        move = _begin(cursor) or _ask(cursor) or _closing(cursor)
        if isinstance(move, Ask):
            roll = move.roll
        elif move and lines[first].kind == "key" and roll not in (None, int(lines[first].fields["roll"])):
            yield first, first, Stray(lines[first].text)
        if cursor.at == first:
            cursor.at += 1
            yield from ((first, first, item) for item in _single(lines[first]))
        elif move or cursor.at < len(lines):
            yield first, cursor.at - 1, move or Stray(lines[first].text)


def _begin(cursor: _Lines) -> moves.Begin | None:
    if not (opening := cursor.take("opening")):
        return None
    rest = cursor.take_all("public-key", "scenario", "setting", "house")

    def every(kind: str) -> list[dict[str, str]]:
        return [line.fields for line in rest if line.kind == kind]

    return moves.Begin(
        moves.Edition(int(opening.fields["version"]), int(opening.fields["rules"])),
        opening.fields["game"],
        opening.fields["family"],
        announced(line["phrases"] for line in every("house")),
        "".join(line["digest"] for line in every("scenario")),
        tuple((line["name"], line["value"]) for line in every("setting")),
        "".join(line["key"] for line in every("public-key")),
    )


def _ask(cursor: _Lines) -> Ask | None:
    if not (head := cursor.take("stakes", "topic")):
        return None
    listed, anchor, seal = cursor.take_all("options"), cursor.take("anchor"), cursor.take("seal")
    is_roll = head.kind == "stakes"
    if not anchor or (is_roll and not (seal and seal.fields["roll"] == head.fields["roll"])):
        return None
    labels = [label for line in listed for label in _TERM.findall(line.text)]
    return Ask(
        head.fields["subject"],
        anchor.fields["anchor"],
        "roll" if is_roll else "choice" if labels else "text",
        tuple(map(int, re.findall(r"[0-9]{1,9}", head.fields.get("odds", "")))),
        tuple(Option(label, mark=str(mark)) for mark, label in enumerate(labels, 1)),
        seal=(seal.fields["digest"], *(line.signed for line in (head, *listed, anchor))) if seal else (),
        roll=int(seal.fields["roll"]) if seal else 0,
    )


def _closing(cursor: _Lines) -> moves.Closing | None:
    revealed = cursor.take("key")
    key, rulings = revealed.fields["key"] if revealed else "", tuple(map(ruling, cursor.take_all(*_RULINGS)))
    if taken := tuple(map(_cite, cursor.take_all("taken"))):
        tally = cursor.take("tally")
        votes = re.findall(r"【([^【】]*)】([0-9]{1,9})", tally.fields["detail"]) if tally else []
        value = tally.fields["value"] if tally else taken[0].value
        return moves.Settle(value, taken, len(taken), tuple((v, int(n)) for v, n in votes), rulings, key)
    if end := cursor.take("cancelled", "runoff"):
        tied = tuple(_TERM.findall(end.fields.get("tied", "")))
        return moves.Cancel(end.fields.get("reason", ""), tied, rulings, key)
    return None


def ruling(line: Line) -> moves.Ruling:
    return moves.Ruling(_RULINGS[line.kind], _cite(line))


def _cite(line: Line) -> Cite:
    fields = line.fields
    stamp, link = f"{fields['stamp'][:10]} {fields['stamp'][10:]}".strip(), fields["link"][2:]
    return Cite(
        int(fields["number"]), 0, fields.get("value", ""), stamp, fields["id"], int(link) if link else None
    )


def _single(line: Line) -> list[Item]:
    fields = line.fields
    match line.kind:
        case "game" | "ended":
            return []
        case "host":
            return [moves.Host(None if fields["trip"] == "なし" else fields["trip"])]
        case "decided":
            return [moves.Decided(fields["answer"])]
        case "amended":
            return [moves.Amended(fields["name"], fields["value"], fields["reason"])]
        case "aside":
            return [moves.Interrupted(fields["sort"], fields["subject"], fields["detail"])]
        case "undone":
            return [moves.Undone(fields["reason"])]
        case "paused" | "resumed":
            return [moves.Paused() if line.kind == "paused" else moves.Resumed()]
        case "continued":
            return [moves.Continued(int(fields["last"]))]
        case "reused":
            return [moves.Reused(int(fields["roll"]))]
        case "sum":
            return [moves.Sum(fields["working"], fields["sign"], int(fields["rate"]), fields["verdict"])]
        case "row" if (row := _ROW.fullmatch(fields["working"])) and int(row[1]) + int(row[2]) == int(row[3]):
            return [moves.Row(int(row[1]), int(row[2]), int(row[4] or 10), int(row[5]))]
        case "faces" if re.fullmatch(r"[0-9]{1,9}(?:,[0-9]{1,9})*", fields["faces"]):
            return [moves.Die(int(fields["sides"]), int(face)) for face in fields["faces"].split(",")]
    return [Stray(line.text)]
