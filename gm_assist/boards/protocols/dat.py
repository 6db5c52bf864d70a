"""2ch-compatible boards: a dat read by byte range, and bbs.cgi."""

import re
import zlib
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from gm_assist.boards.answers import failure, update, whole_lines
from gm_assist.boards.charset import decode
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Cursor, Limits, Submission, Update
from gm_assist.boards.fields import is_notice
from gm_assist.boards.indexes import read_settings, read_subjects, stated_limits
from gm_assist.boards.lines import is_dat, is_lines, parse_dat, saved_lines
from gm_assist.boards.protocol import KEY, Address, Listing, Protocol
from gm_assist.thread.post import Thread

if TYPE_CHECKING:
    from gm_assist.boards.web import Answer, Web

# Each poll reads this much again. A deletion anywhere above moves these bytes, and so shows.
# If-Modified-Since is never sent: it would hide a post made in the same second as the last.
OVERLAP = 1536
EDDIST = Limits(9192, 32, None, None, title=256, name=128, size=None, utf8=True)
_EDDIST_SETTINGS = {"TITLE", "TITLE_ORIG", "NONAME_NAME", "LINE_NUMBER"} | {
    f"{field}_COUNT" for field in ("SUBJECT", "NAME", "MAIL", "MESSAGE")
}
_FAMILIES = {
    "5ch.io": "5ch",
    "bbspink.com": "5ch",
    "vip2ch.com": "vip",
    "open2ch.net": "open2ch",
    "2ch.sc": "2ch.sc",
    "eddibb.cc": "eddist",
}
_BOARD = r"(?P<board>[\w-]+)"
_ARCHIVE = re.compile(r"/(?:kako|oyster)/\d+/")
_AWAITING_ARCHIVE = re.compile("<title>html化待ち|過去ログ倉庫に格納されて", re.IGNORECASE)
_COMMAS = re.compile(r"(?!1,)[^,\n]*,[^,\n]*,[0-9]{2,4}/[0-9]{1,2}/[0-9][^,\n]*,[^,\n]*,")
# These are sought after an `<hr>`, where a board answers a command. A typed one is stored escaped.
_EXTEND = re.compile(r"VIPQ2_EXTDAT: [^:]*:(?P<slip>[^:]*):(?P<cap>[^:]*):(?P<size>[^:]*):(?P<taken>[^:]*)")
_MOST_POSTS = re.compile("※最大([0-9]{1,6})レス")
_STOPPED = re.compile(">※(?:スレスト|過去ログ送り)<")
_FULL = re.compile("Over ?([0-9]{1,6}) Thread", re.IGNORECASE)


class Dat(Protocol):
    name = "dat"
    url_form = "{root}/test/read.cgi/{board}/{key}/"
    paths = (
        rf"/test/(?:read\.(?:cgi|php|so|html)|mread\.cgi|r\.(?:cgi|i))/{_BOARD}/{KEY}",
        rf"/{_BOARD}/(?:dat|oyster/\d+|kako(?:/\d+){{1,2}})/{KEY}\.(?:dat|html)",
    )
    other_encodings = ("utf-8",)  # おーぷん2ch is said to use either
    can_read = can_post = True

    def locate(self, root: str, path: str) -> Address | None:
        """The big hosts have moved, and their phone sites serve no dat."""
        host = root.partition("://")[2]
        if found := re.fullmatch(r"([\w-]+)\.(?:[25]ch\.net|5ch\.io|(bbspink\.com))", host):
            server = found[1]
            if server == "itest":
                _, server, path = path.split("/", 2)
                if server == "test" or not re.fullmatch(r"\w{1,63}", server):  # the link names no server
                    raise ValueError(path)
            root, path = f"https://{server}.{found[2] or '5ch.io'}", "/" + path.lstrip("/")
        elif host == "bbs.eddibb.cc" and re.match(r"/\w+/\d+", path):
            path = f"/test/read.cgi{path}"
        return super().locate(root, path)

    def family(self, address: Address) -> str:
        host = f".{urlsplit(address.root).hostname}"
        known = (family for domain, family in _FAMILIES.items() if host.endswith(f".{domain}"))
        return next(known, super().family(address))

    def parse(self, text: str) -> list[Thread]:
        if not is_lines(text) and _COMMAS.match(text[:65536].lstrip()):
            text = _from_commas(text)
        return [parse_dat(saved_lines(text, is_dat))] if is_lines(text) else []

    def fetch(self, web: "Web", address: Address, cursor: Cursor) -> tuple["Answer", Update]:
        url = f"{address.root}/{address.board}/dat/{address.key}.dat"
        start = cursor.size - cursor.overlap
        answer = _get_from(web, url, max(start, cursor.size - OVERLAP) if cursor.overlap else 0)
        if cursor.overlap > OVERLAP and answer.status == 206:
            # Two long posts can end alike, so after any change the last is checked from its start.
            if zlib.crc32(answer.body) == cursor.tail_sum and answer.modified == cursor.modified:
                return answer, update(answer, Thread("", []), cursor.last, cursor, _is_archive(answer))
            answer = _get_from(web, url, start)
        if cursor.overlap and answer.status in (200, 206):
            data = answer.body if answer.status == 206 else answer.body[start:]
            if zlib.crc32(data[: cursor.overlap]) == cursor.overlap_sum:
                return answer, _continue(answer, cursor, data)
        answer = _whole(web, address, url, web.get(url) if answer.status in (206, 416) else answer)
        # The caps outlast the first post, which a moderator may delete.
        return answer, _continue(answer, Cursor(cap=cursor.cap, size_cap=cursor.size_cap), answer.body)

    def read_limits(self, web: "Web", address: Address) -> Limits:
        settings = read_settings(web, f"{address.root}/{address.board}/SETTING.TXT")
        # eddist runs on other hosts too, and is known there by how few settings it states.
        if address.family != "eddist" and not {"TITLE_ORIG"} <= set(settings) <= _EDDIST_SETTINGS:
            return stated_limits(settings, self.limits)
        limits = stated_limits(settings, EDDIST)
        # Some versions state the line limit, and some half of it. Only the default, halved, is doubled.
        return limits if limits.lines == EDDIST.lines else replace(limits, lines=(limits.lines or 0) // 2)

    def threads(self, web: "Web", address: Address) -> list[Listing]:
        return read_subjects(web, address)

    def form(self, address: Address, submission: Submission, now: int) -> tuple[str, dict[str, str]]:
        """5ch can refuse a form dated now, as one that no person had time to fill in."""
        fields = {
            "bbs": address.board,
            "time": str(now - 30),
            "FROM": submission.name,
            "mail": submission.mail,
        }
        if submission.subject is None:
            fields |= {"key": address.key, "submit": "書き込む"}
        else:
            fields |= {"subject": submission.subject, "submit": "新規スレッド作成"}
        return f"{address.root}/test/bbs.cgi", fields | {"MESSAGE": submission.body}


def _from_commas(text: str) -> str:
    """The oldest dat has commas between fields and ＠｀ for a typed one, and leaves references open."""
    return re.sub("&(amp|gt|lt|quot)(?!;)", r"&\1;", text.replace(",", "<>").replace("＠｀", ","))


def _get_from(web: "Web", url: str, start: int) -> "Answer":
    return web.get(url, {"Range": f"bytes={start}-"} if start else None)


def _continue(answer: "Answer", cursor: Cursor, data: bytes) -> Update:
    """`data` starts with the cursor's overlap."""
    after, thread, new = cursor.last, Thread("", []), data[cursor.overlap :]
    if not after or new.strip():
        lines = whole_lines(answer, decode(new, (Dat.encoding, *Dat.other_encodings)), is_dat)
        thread = parse_dat(lines, after + 1)
        last_line = len(data) - data.rfind(b"\n", 0, -1) - 1
        overlap = data[-max(OVERLAP, last_line) :]
        cursor = (cursor if after else _with_caps(cursor, lines[0]))._replace(
            last=after + len(lines),
            size=cursor.size + len(new),
            overlap=len(overlap),
            overlap_sum=zlib.crc32(overlap),
            tail_sum=zlib.crc32(overlap[-OVERLAP:]),
        )
        cursor = _with_ending(cursor, lines[-1])
    return update(answer, thread, after, cursor, _is_archive(answer))


def _with_caps(cursor: Cursor, first_line: str) -> Cursor:
    """`!extend` and `!maxres` count only where the board has answered them."""
    answered = first_line.partition("<hr>")[2][:2000]
    if found := _EXTEND.search(answered):
        # ex0ch repeats a cap that it has declined. It adds a + for the slip, and one for a cap taken.
        declined = "HASH(" in found["taken"] and found["taken"].count("+") <= bool(found["slip"])
        cap, size = (
            int(text) if re.fullmatch("[0-9]{1,6}", text) else 0 for text in found.group("cap", "size")
        )
        cursor = cursor._replace(cap=0 if declined else cap, size_cap=size * 1024)
    if not cursor.cap and (found := _MOST_POSTS.search(answered)):
        cursor = cursor._replace(cap=int(found[1]))
    return cursor


def _with_ending(cursor: Cursor, last_line: str) -> Cursor:
    """Only the last line tells, since a moderator can start a stopped thread again."""
    _, _, date, body, *_ = f"{last_line}<><><>".split("<>")
    if full := _FULL.match(date):
        cursor = cursor._replace(cap=int(full[1]))
    stopped = is_notice(date) or _STOPPED.search(body.partition("<hr>")[2])
    return cursor._replace(closed=bool(stopped) or 0 < cursor.cap <= cursor.last)


def _whole(web: "Web", address: Address, url: str, answer: "Answer") -> "Answer":
    """The answer, or the archive's if it says that the thread has left the board."""
    gone = answer.status in (203, 404, 410)
    sent_away = answer.url != url and answer.status < 400 and not _holds_posts(answer)
    archived = _find_in_archive(web, address) if gone or sent_away else None
    if gone and not archived:
        page = decode(web.get(address.url).body)
        raise BoardError(
            "boards.dropped" if _AWAITING_ARCHIVE.search(page) else "boards.missing", url=address.url
        )
    return archived or answer


def _is_archive(answer: "Answer") -> bool:
    return _ARCHIVE.search(answer.url) is not None


def _holds_posts(answer: "Answer") -> bool:
    return answer.status == 200 and answer.body.partition(b"\n")[0].count(b"<>") >= 4


def _find_in_archive(web: "Web", address: Address) -> "Answer | None":
    key = address.key
    kako = f"kako/{key[:4]}/{key[:5]}" if len(key) > 9 else f"kako/{key[:3]}"
    for path in (f"oyster/{key[:4]}/{key}.dat", f"{kako}/{key}.dat", f"{kako}/{key}.dat.gz"):
        answer = web.get(f"{address.root}/{address.board}/{path}")
        if _holds_posts(answer):
            return answer
        if answer.status == 429 or answer.status >= 500:
            raise failure(answer)
    return None
