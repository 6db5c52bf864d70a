"""A character's named faces, which a draft or a template calls up as `{やる夫:怒り}`."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from gm_assist.messages import UserError
from gm_assist.thread.pictures import is_picture_line
from gm_assist.thread.text import fold

_LONGEST_NAME = 30
_LONGEST_TEXT = 2_000_000  # characters; far more than any draft can post
_NAME = rf"[^{{}}｛｝:：\n]{{1,{_LONGEST_NAME}}}"
_CALL = re.compile(rf"[{{｛]({_NAME})[:：]({_NAME})[}}｝]")


class WithFaces(NamedTuple):
    text: str
    unknown: list[tuple[int, str]]  # the line of the given text, from 1, and the face that it calls for


def face_key(character: str, look: str) -> str:
    parts = [" ".join(part.split()) for part in (character, look)]
    if not all(re.fullmatch(_NAME, part) and any(map(str.isalnum, part)) for part in parts):
        raise UserError("shelf.bad_face_name", most=_LONGEST_NAME)
    return ":".join(parts)


def insert_faces(text: str, faces: Mapping[str, str]) -> WithFaces:
    """A tall picture gets lines of its own, at the call's indent. An unknown call stays as typed."""
    known = {fold(key): art for key, art in faces.items()}
    lines, unknown, size = [], [], len(text)
    for number, line in enumerate(text.split("\n"), 1):
        calls = list(_CALL.finditer(line))
        in_a_picture = bool(calls) and is_picture_line(_CALL.sub("かお", line))  # AA is full of { and :
        indent, current, taken, broken = line[: len(line) - len(line.lstrip())], "", 0, False
        for call in calls:
            key = f"{call[1].strip()}:{call[2].strip()}"
            if (art := known.get(fold(key))) is None:
                if not in_a_picture and any(map(str.isalpha, call[1])) and any(map(str.isalnum, call[2])):
                    unknown.append((number, key))
                continue
            if (size := size + len(art) + len(indent) * art.count("\n")) > _LONGEST_TEXT:
                raise UserError("shelf.too_many_faces", line=number)
            current, taken = current + line[taken : call.start()], call.end()
            if "\n" in art:
                lines += [current] * bool(current.strip()) + [indent + row for row in art.split("\n")]
                current, broken = "", True
            else:
                current += art
        current += line[taken:]
        if current.strip() or not broken:
            lines.append(current)
    return WithFaces("\n".join(lines), unknown)
