"""TOML as Japanese users save it, and what to tell them where TOML forbids what they typed."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from gm_assist.messages import Message, UserError, message

LARGEST_FILE = 1_000_000  # bytes; the bundled castle, AA and all, is about a fortieth of it
DEEPEST = 32  # tables and lists within one another; tomllib's cost is the square of a key's length
# A string, a comment, a word or a sign. An unclosed string matches too, so that nothing is scanned twice.
TOKEN = re.compile(
    r'''"""(?:[^"\\]+|\\.|"(?!""))*"{0,5}|"(?:[^"\\\n]+|\\.)*"?'''
    r"""|'''(?:[^']+|'(?!''))*'{0,5}|'[^'\n]*'?|#[^\n]*|[\w-]+|[^ \t\r]""",
    re.DOTALL,
)
_PLACE = re.compile(r"\s*\(at (?:line (\d+), column (\d+)|end of document)\)")
_STRINGS_AND_COMMENT = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|#.*""")
# As text copied on a Mac has them. NFC of the whole file would also respell some kanji of names.
_SPLIT_KANA = re.compile("[ぁ-ヿ][\u3099\u309a]")
_KEY = re.compile(r"(?:^|[{,])[ \t]*([^\s=,{}\[\]]+)[ \t]*=|^[ \t]*\[+([^\]]+)\]+[ \t]*$")
_SIGN = re.compile(r"[！-～“”‘’−]|[、「」](?=\s*$)|(?<=[\"\d])、|(?<=[=\s\[])「")


def read_start(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except FileNotFoundError:
        raise UserError("scenario.no_file", name=str(path)) from None
    except (OSError, ValueError) as error:
        raise UserError(
            "scenario.unreadable", name=str(path), cause=getattr(error, "strerror", error)
        ) from None


def read_bytes(path: Path) -> bytes:
    return within_limit(read_start(path, LARGEST_FILE + 1), str(path))


def within_limit(data: bytes, name: str, most: int = LARGEST_FILE) -> bytes:
    if len(data) > most:
        raise UserError("scenario.too_large", name=name, most=most)
    return data


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_bytes(path), str(path))


def join_kana(text: str) -> str:
    return _SPLIT_KANA.sub(lambda kana: unicodedata.normalize("NFC", kana[0]), text)


def parse_toml(data: bytes, name: str, largest: int = LARGEST_FILE, deepest: int = DEEPEST) -> dict[str, Any]:
    try:
        text = join_kana(within_limit(data, name, largest).decode("utf-8-sig"))
        _refuse_deep_lines(text, name, deepest)
        parsed = tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise UserError("scenario.not_utf8", name=name, line=data.count(b"\n", 0, error.start) + 1) from None
    except tomllib.TOMLDecodeError as error:
        place, lines = _PLACE.search(str(error)), text.split("\n")
        number = int(place[1]) if place and place[1] else len(text.rstrip().split("\n"))
        line = lines[number - 1].partition("\r")[0][:1000]
        cause = _cause(line, _PLACE.sub("", str(error)))
        raise UserError("scenario.bad_toml", name=name, line=number, text=line[:120], cause=cause) from None
    except ValueError:
        raise UserError("scenario.long_number", name=name) from None
    if _depth(parsed) > deepest + 1:  # a heading and a key may each be within the limit
        raise UserError("scenario.too_deep", name=name, most=deepest)
    return parsed


def _refuse_deep_lines(text: str, name: str, deepest: int) -> None:
    """Ahead of the parser. Each dot of a key, and each open bracket, is a level."""
    depth, opened = 0, [0]
    for token in TOKEN.finditer(text):
        sign = token[0]
        if sign in (".", "[", "{"):
            depth += 1
            opened += [depth] * (sign != ".")
        elif sign in ("]", "}") and len(opened) > 1:
            depth = opened.pop() - 1
        elif sign in (",", "\n"):
            depth = opened[-1]
        if depth > deepest + 1:  # a decimal point is a dot too
            line = text.count("\n", 0, token.start()) + 1
            raise UserError("scenario.too_deep_at", name=name, line=line, most=deepest)


def _depth(value: object) -> int:
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return 0 if inside is None else 1 + max(map(_depth, inside), default=0)


def _cause(line: str, complaint: str) -> Message:
    bare = _STRINGS_AND_COMMENT.sub(lambda found: "" if found[0][0] == "#" else '""', line)
    if line.startswith("```"):
        return message("scenario.code_fence")
    if "\\" in line and re.search("Unescaped|Invalid hex|Escaped character", complaint):
        return message("scenario.backslash")
    if re.search("Cannot (overwrite|declare|mutate|redefine)|Duplicate", complaint):
        return message("scenario.repeated_key")
    if "Unterminated string" in complaint or "Illegal character '\\n'" in complaint:
        return message("scenario.open_string")
    if "　" in bare or "\xa0" in bare:
        return message("scenario.wide_space")
    for found in _KEY.finditer(bare):
        if not (key := found[1] or found[2]).isascii():
            return message("scenario.bare_key", key=key)
    if sign := _SIGN.search(bare):
        return message("scenario.wide_sign", sign=sign[0])
    if "Invalid value" in complaint:
        return message("scenario.bare_value")
    return message("scenario.syntax", complaint=complaint)
