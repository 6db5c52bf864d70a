"""2ch-compatible boards: a dat read by byte range, and bbs.cgi."""

import re
import zlib

from gm_assist.boards.address import Address
from gm_assist.boards.answers import failure, update, whole_lines
from gm_assist.boards.charset import decode
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Cursor, Submission, Update
from gm_assist.boards.lines import is_dat, parse_dat
from gm_assist.boards.web import Answer, Web
from gm_assist.thread.post import Thread

# Each poll reads this much again. A deletion anywhere above moves these bytes, and so shows.
# If-Modified-Since is never sent: it would hide a post made in the same second as the last.
OVERLAP = 1536
_ENCODINGS = ("cp932", "utf-8")  # おーぷん2ch is said to serve either


def fetch(web: Web, address: Address, cursor: Cursor) -> tuple[Answer, Update]:
    url = f"{address.root}/{address.board}/dat/{address.key}.dat"
    start = max(cursor.size - OVERLAP, 0)
    answer = web.get(url, {"Range": f"bytes={start}-"} if start else None)
    if answer.status in (200, 206):
        data = answer.body if answer.status == 206 else answer.body[start:]
        known = cursor.size - start
        if cursor.last and len(data) >= known and zlib.crc32(data[:known]) == cursor.tail:
            # From a server that ignores ranges, the part before the overlap is not even decoded.
            return answer, _continue(answer, cursor, data, known)
    if start and answer.status in (206, 416):
        answer = web.get(url)
    if answer.status in (203, 404, 410):
        if not (archived := _find_in_archive(web, address)):
            raise BoardError("boards.missing", url=address.url)
        answer = archived
    elif answer.url != url and answer.status < 400 and not _holds_posts(answer):
        answer = _find_in_archive(web, address) or answer
    return answer, _continue(answer, Cursor(), answer.body, 0)


def _continue(answer: Answer, cursor: Cursor, data: bytes, known: int) -> Update:
    """The first `known` bytes of `data` are the last that `cursor` has seen."""
    after, thread = cursor.last, Thread("", [])
    if not known or data[known:].strip():
        text = decode(data[known:], _ENCODINGS)
        lines = whole_lines(answer, text, is_dat)
        thread = parse_dat(lines, after + 1)
        size = cursor.size + len(data) - known
        cursor = Cursor(after + len(lines), size, tail=zlib.crc32(data[-OVERLAP:]))
    archived = bool(re.search(r"/(?:kako|oyster)/\d+/", answer.url))
    return update(answer, thread, after, cursor, archived)


def _holds_posts(answer: Answer) -> bool:
    return answer.status == 200 and answer.body.partition(b"\n")[0].count(b"<>") >= 4


def _find_in_archive(web: Web, address: Address) -> Answer | None:
    key = address.key
    kako = f"kako/{key[:4]}/{key[:5]}" if len(key) > 9 else f"kako/{key[:3]}"
    for path in (f"oyster/{key[:4]}/{key}.dat", f"{kako}/{key}.dat", f"{kako}/{key}.dat.gz"):
        answer = web.get(f"{address.root}/{address.board}/{path}")
        if _holds_posts(answer):
            return answer
        if answer.status == 429 or answer.status >= 500:
            raise failure(answer)
    return None


def settings_url(address: Address) -> str:
    return f"{address.root}/{address.board}/SETTING.TXT"


def form(address: Address, submission: Submission, now: int) -> tuple[str, dict[str, str]]:
    """5ch can refuse a form dated now, as one that no person had time to fill in."""
    fields = {"bbs": address.board, "time": str(now - 30), "FROM": submission.name, "mail": submission.mail}
    if submission.subject is None:
        fields |= {"key": address.key, "submit": "書き込む"}
    else:
        fields |= {"subject": submission.subject, "submit": "新規スレッド作成"}
    return f"{address.root}/test/bbs.cgi", fields | {"MESSAGE": submission.body}
