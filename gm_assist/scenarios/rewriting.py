"""New data in an old file, which keeps its comments, its order and all that did not change.

The file is cut at its headings, and tomlkit edits only the pieces that changed. Given a whole file, it
takes the comment above a heading for part of the table before, and gathers entries that were apart.
"""

import json
import tomllib
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable

from gm_assist.scenarios.settings import plain_data
from gm_assist.scenarios.spelling import are_tables, headed, inline, spelled
from gm_assist.scenarios.toml import TOKEN, join_kana


@dataclass(slots=True)
class _Piece:
    key: str | None  # the top-level key that its heading names
    above: str  # blank lines and comments, which keep their place in the file
    note: str  # the comment that touches the heading, and moves with it
    text: str


def rewritten(content: bytes, data: dict[str, Any]) -> bytes:
    """`content` is TOML that `parse_toml` has accepted."""
    text = join_kana(content.decode("utf-8-sig")).replace("\r\n", "\n")
    if _same(_read(text), data):
        return content
    edited = None
    with suppress(TOMLKitError, ValueError, LookupError):
        attempt = _edited(text.removesuffix("\n") + "\n" if text else "", data)
        edited = attempt if _same(_read(attempt), data) else None
    if edited is None:  # a layout that cannot be edited in place still loses no value and no comment
        comments = "".join(f"{token}\n" for token in TOKEN.findall(text) if token.startswith("#"))
        edited = comments + _edited("", data)
    edited = edited.replace("\n", "\r\n") if b"\r\n" in content else edited
    return BOM_UTF8 * content.startswith(BOM_UTF8) + edited.encode()


def _read(text: str) -> Any:
    return plain_data(tomllib.loads(text))


def _spelling(value: object) -> str:
    """To compare by, since `True == 1`."""
    return json.dumps(value, sort_keys=True)


def _same(one: object, other: object) -> bool:
    return _spelling(one) == _spelling(other)


def _cut(text: str) -> list[_Piece]:
    """The top of the file, then each table or entry together with its sub-tables."""
    starts, depth, content_end, line_start, line_used = [(0, 0)], 0, 0, 0, False
    for token in TOKEN.finditer(text):
        if token[0] == "\n":
            content_end = token.end() if line_used else content_end
            line_start, line_used = token.end(), False
        elif not token[0].startswith("#"):
            if token[0] == "[" and not depth and not line_used:
                starts.append((content_end, line_start))
            depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
            line_used = True
    ends = [*(start for start, _ in starts[1:]), len(text)]
    pieces, latest = [_Piece(None, "", "", text[: ends[0]])], dict[str, _Piece]()
    for (start, heading), end in zip(starts[1:], ends[1:], strict=True):
        ((key, inside),) = tomllib.loads(text[heading : text.index("\n", heading)]).items()
        if key in latest and not isinstance(inside, list):
            latest[key].text += text[start:end]
            continue
        note = text[start - 1 if start else 0 : heading].rpartition("\n\n")[2].removeprefix("\n")
        latest[key] = _Piece(key, text[start : heading - len(note)], note, text[heading:end])
        pieces.append(latest[key])
    return pieces


def _edited(text: str, data: dict[str, Any]) -> str:
    top, *pieces = _cut(text)
    on_top = {key for key, value in _read(top.text).items() if value not in ([], {})}
    under_headings = {piece.key for piece in pieces}

    def has_heading(key: str, value: Any) -> bool:
        entries = are_tables(value) and (key in under_headings or "name" in value[0])
        return key not in on_top and (entries or isinstance(value, dict))

    tables = {key: value for key, value in data.items() if has_heading(key, value)}
    top.text = _changed(top.text, {key: value for key, value in data.items() if key not in tables})
    for key in dict.fromkeys([*(piece.key for piece in pieces if piece.key), *tables]):
        slots = [piece for piece in pieces if piece.key == key]
        filling = _filling(key, slots, tables.get(key, []))
        for slot in slots:
            slot.note, slot.text = filling.pop(0) if filling else ("", "")
        after = max((n for n, piece in enumerate(pieces, 1) if piece.key == key), default=len(pieces))
        pieces[after:after] = [_Piece(key, "\n", *each) for each in filling]
    kept = [piece for piece in pieces if piece.text or piece.above.strip()]
    return top.text + "".join(piece.above + piece.note + piece.text for piece in kept)


def _filling(key: str, slots: list[_Piece], value: Any) -> list[tuple[str, str]]:
    """The note and text of each entry. One that has only moved is found by its data."""
    listed = isinstance(value, list)
    entries = value if listed else [value]
    free = {n: _spelling(_read(slot.text)[key]) for n, slot in enumerate(slots)}
    wanted = [_spelling([entry] if listed else entry) for entry in entries]
    source = {n: n for n, spelling in enumerate(wanted) if free.get(n) == spelling and free.pop(n)}
    for exactly in (True, False):
        for n in [n for n in range(len(entries)) if n not in source]:
            found = next((old for old in free if not exactly or free[old] == wanted[n]), None)
            if found is not None:
                source[n] = found
                del free[found]
    for n in free:  # the note above a removed entry is often about the whole list
        slots[n].above += slots[n].note
    return [
        (slots[source[n]].note, _changed(slots[source[n]].text, {key: [entry] if listed else entry}))
        if n in source
        else ("", headed(key, entry, listed))
        for n, entry in enumerate(entries)
    ]


def _changed(text: str, new: dict[str, Any]) -> str:
    if _same(old := _read(text), new):
        return text
    _merge_table(document := tomlkit.parse(text), old, new)
    return document.as_string()


def _merge_table(table: Any, old: dict[str, Any], new: dict[str, Any]) -> None:
    for key in old.keys() - new.keys():
        del table[key]
    for key, value in new.items():
        before = old.get(key)
        if _same(before, value):
            continue
        if value and isinstance(value, dict) and isinstance(before, dict) and not _is_inline(table[key]):
            _merge_table(table[key], before, value)
        elif value and before and isinstance(value, list) and isinstance(before, list):
            _merge_list(table[key], before, value)
        else:
            table[key] = tomlkit.value(spelled(value))


def _is_inline(table: object) -> bool:
    """Such a table holds no comments, so it is simply written again."""
    return isinstance(table, InlineTable)


def _merge_list(items: Any, old: list[Any], new: list[Any]) -> None:
    """What is the same at the end is left alone, so that a removed row takes its own comment with it."""
    while old and new and _same(old[-1], new[-1]):
        old, new = old[:-1], new[:-1]
    for index, value in enumerate(new):
        if index >= len(old):
            items.insert(index, tomlkit.table() if isinstance(items, AoT) else tomlkit.value(inline(value)))
        if isinstance(items, AoT):
            _merge_table(items[index], old[index] if index < len(old) else {}, value)
        elif index < len(old) and not _same(old[index], value):
            items[index] = tomlkit.value(inline(value))
    for _ in old[len(new) :]:
        del items[len(new)]
