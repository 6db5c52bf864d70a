"""What every protocol makes of the answer to a read."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from gm_assist.boards.bounds import NOTICES, check_count
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Cursor, Update
from gm_assist.thread.post import Thread

if TYPE_CHECKING:
    from gm_assist.boards.web import Answer

# Ordinary pages behind Cloudflare load scripts from `challenge-platform` too, so that is no sign.
_CHALLENGE = re.compile(
    rb"<title>\s*(?:Just a moment|Attention Required)|<div [^<>]{0,200}(?:-(?:re)?captcha|cf-turnstile)", re.I
)


def is_challenge(answer: "Answer") -> bool:
    return answer.headers.get("cf-mitigated") == "challenge" or bool(_CHALLENGE.search(answer.body))


def failure(answer: "Answer") -> BoardError:
    """Why an answer is not the file that was asked for."""
    url, status, wait = answer.url, answer.status, answer.retry_after
    if status in (404, 410):
        return BoardError("boards.missing", url=url)
    if is_challenge(answer):
        return BoardError("boards.challenge", url=url)
    if status == 429:
        return BoardError("boards.busy", url=url, transient=True, retry_after=wait)
    if status >= 500 or status == 408:
        return BoardError("boards.server_error", url=url, status=status, transient=True, retry_after=wait)
    if status >= 400:
        return BoardError("boards.forbidden", url=url, status=status, retry_after=wait)
    return BoardError("boards.error_page", url=url, transient=True, retry_after=wait)


def whole_lines(answer: "Answer", text: str, is_post: Callable[[str], bool]) -> list[str]:
    """Refuses an error page, and a body that stops inside a post: `4` may be the start of `42`."""
    if answer.status not in (200, 206) or "<>" not in text:
        raise failure(answer)
    text, _, rest = text.rpartition("\n")
    if rest.strip():
        raise BoardError("boards.cut_off", url=answer.url, transient=True)
    text = text.rstrip("\r\n")
    check_count(text.count("\n") - NOTICES)
    lines = text.split("\n")
    if sum(map(is_post, lines)) * 2 < len(lines):
        raise failure(answer)
    return lines


def update(answer: "Answer", thread: Thread, after: int, cursor: Cursor, archived: bool = False) -> Update:
    cursor = cursor._replace(modified=answer.modified)
    return Update(
        title=thread.title,
        after=after,
        posts=thread.posts,
        cursor=str(cursor),
        now=answer.time("Date"),
        archived=archived,
        size=cursor.size,
        closed=archived or bool(cursor.closed),
        cap=cursor.cap or None,
        size_cap=cursor.size_cap or None,
    )
