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
_ARCHIVE = re.compile(r"/(?:kako|oyster)/\d+/")


def fetch(web: Web, address: Address, cursor: Cursor) -> tuple[Answer, Update]:
    url = f"{address.root}/{address.board}/dat/{address.key}.dat"
    start = cursor.size - cursor.overlap
    answer = _get_from(web, url, max(start, cursor.size - OVERLAP))
    if cursor.overlap > OVERLAP and answer.status == 206:
        # Two long posts can end alike, so after any change the last is checked from its start.
        if zlib.crc32(answer.body) == cursor.tail_sum and answer.modified == cursor.modified:
            return answer, update(answer, Thread("", []), cursor.last, cursor, _is_archive(answer))
        answer = _get_from(web, url, start)
    if cursor.last and answer.status in (200, 206):
        data = answer.body if answer.status == 206 else answer.body[start:]
        if zlib.crc32(data[: cursor.overlap]) == cursor.overlap_sum:
            return answer, _continue(answer, cursor, data)
    answer = _whole(web, address, url, web.get(url) if answer.status in (206, 416) else answer)
    return answer, _continue(answer, Cursor(), answer.body)


def _get_from(web: Web, url: str, start: int) -> Answer:
    return web.get(url, {"Range": f"bytes={start}-"} if start else None)


def _continue(answer: Answer, cursor: Cursor, data: bytes) -> Update:
    """`data` starts with the cursor's overlap."""
    after, thread, new = cursor.last, Thread("", []), data[cursor.overlap :]
    if not after or new.strip():
        lines = whole_lines(answer, decode(new, _ENCODINGS), is_dat)
        thread = parse_dat(lines, after + 1)
        last_line = len(data) - data.rfind(b"\n", 0, -1) - 1
        overlap = data[-max(OVERLAP, last_line) :]
        cursor = Cursor(
            last=after + len(lines),
            size=cursor.size + len(new),
            overlap=len(overlap),
            overlap_sum=zlib.crc32(overlap),
            tail_sum=zlib.crc32(overlap[-OVERLAP:]),
        )
    return update(answer, thread, after, cursor, _is_archive(answer))


def _whole(web: Web, address: Address, url: str, answer: Answer) -> Answer:
    """The answer, or the archive's if it says that the thread has left the board."""
    gone = answer.status in (203, 404, 410)
    sent_away = answer.url != url and answer.status < 400 and not _holds_posts(answer)
    archived = _find_in_archive(web, address) if gone or sent_away else None
    if gone and not archived:
        raise BoardError("boards.missing", url=address.url)
    return archived or answer


def _is_archive(answer: Answer) -> bool:
    return _ARCHIVE.search(answer.url) is not None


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
