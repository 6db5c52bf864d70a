"""Split a draft into posts that a board accepts, keeping together what belongs together."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from gm_assist.messages import UserError
from gm_assist.thread.record.forms import WRAP_MARK, is_fixed

Block: TypeAlias = "str | Sequence[Block]"  # a line, or a group that is split only if no post could hold it
_WRAP_AT = 120  # characters, which stays within the 256 bytes a line of the strictest boards


def paginate(whole: Block, fits: Callable[[str], bool], most: int) -> list[str]:
    pages: list[list[str]] = [[]]

    def place(block: Block) -> None:
        lines = list(_lines(block))
        if fits(_body(pages[-1] + lines)):
            pages[-1] += lines
        elif fits(_body(lines)):
            pages.append(lines)
        elif isinstance(block, str):
            raise UserError("play.line_too_long", line=block[:30])
        else:
            for part in block:
                place(part)
        if len(pages) > most:
            raise UserError("play.too_many_parts", most=most)

    place(whole)
    return [body for page in pages if (body := _body(page))]


def _lines(block: Block) -> Iterator[str]:
    if not isinstance(block, str):
        for part in block:
            yield from _lines(part)
    elif is_fixed(block):
        yield from (WRAP_MARK * bool(at) + block[at : at + _WRAP_AT] for at in range(0, len(block), _WRAP_AT))
    else:
        yield block


def _body(lines: list[str]) -> str:
    return "\n".join(lines).strip("\n")
