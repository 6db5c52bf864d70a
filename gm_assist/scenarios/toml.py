"""TOML as Japanese users save it, and what to tell them where TOML forbids what they typed."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from gm_assist.messages import Message, UserError, message

LARGEST_FILE = 1_000_000  # bytes; the bundled castle, AA and all, is about a fortieth of it
_PLACE = re.compile(r"\s*\(at (?:line (\d+), column (\d+)|end of document)\)")
_STRINGS_AND_COMMENT = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|#.*""")
# As text copied on a Mac has them. NFC of the whole file would also respell some kanji of names.
_SPLIT_KANA = re.compile("[ぁ-ヿ][\u3099\u309a]")
_KEY = re.compile(r"(?:^|[{,])[ \t]*([^\s=,{}\[\]]+)[ \t]*=|^[ \t]*\[+([^\]]+)\]+[ \t]*$")
_SIGN = re.compile(r"[！-～“”‘’−]|[、「」](?=\s*$)|(?<=[\"\d])、|(?<=[=\s\[])「")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return within_limit(file.read(LARGEST_FILE + 1), str(path))
    except FileNotFoundError:
        raise UserError("scenario.no_file", name=str(path)) from None
    except (OSError, ValueError) as error:
        raise UserError(
            "scenario.unreadable", name=str(path), cause=getattr(error, "strerror", error)
        ) from None


def within_limit(data: bytes, name: str) -> bytes:
    if len(data) > LARGEST_FILE:
        raise UserError("scenario.too_large", name=name, most=LARGEST_FILE)
    return data


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_bytes(path), str(path))


def parse_toml(data: bytes, name: str) -> dict[str, Any]:
    try:
        text = within_limit(data, name).decode("utf-8-sig")
        return tomllib.loads(_SPLIT_KANA.sub(lambda kana: unicodedata.normalize("NFC", kana[0]), text))
    except UnicodeDecodeError as error:
        raise UserError("scenario.not_utf8", name=name, line=data.count(b"\n", 0, error.start) + 1) from None
    except tomllib.TOMLDecodeError as error:
        place, lines = _PLACE.search(str(error)), text.split("\n")
        number = int(place[1]) if place and place[1] else len(text.rstrip().split("\n"))
        line = lines[number - 1].partition("\r")[0][:1000]
        cause = _cause(line, _PLACE.sub("", str(error)))
        raise UserError("scenario.bad_toml", name=name, line=number, text=line[:120], cause=cause) from None
    except (RecursionError, ValueError):  # brackets within brackets, or an integer of thousands of digits
        raise UserError("scenario.too_deep", name=name) from None


def _cause(line: str, complaint: str) -> Message:
    bare = _STRINGS_AND_COMMENT.sub(lambda found: "" if found[0][0] == "#" else '""', line)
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
