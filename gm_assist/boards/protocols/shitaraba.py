"""したらば: rawmode.cgi read by post number, and write.cgi."""

import re
from typing import TYPE_CHECKING

from gm_assist.boards.answers import failure, update, whole_lines
from gm_assist.boards.charset import decode
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Cursor, Limits, Submission, Update
from gm_assist.boards.indexes import read_settings, read_subjects, stated_limits
from gm_assist.boards.lines import is_lines, is_rawmode, parse_rawmode, saved_lines
from gm_assist.boards.protocol import KEY, Address, Listing, Protocol
from gm_assist.thread.post import Thread

if TYPE_CHECKING:
    from gm_assist.boards.web import Answer, Web

_BOARD = r"(?P<board>\w+/\d{1,8})"
_OWN_HOSTS = re.compile(r"https?://jbbs\.(?:shitaraba\.(?:net|com)|livedoor\.(?:jp|com))")


class Shitaraba(Protocol):
    name = "shitaraba"
    url_form = "{root}/bbs/read.cgi/{board}/{key}/"
    paths = (
        rf"/bbs/(?:lite/)?(?:read|rawmode|read_archive|write)\.cgi/{_BOARD}/{KEY}",
        rf"/{_BOARD}/storage/{KEY}\.html",
    )
    encoding = "cp51932"
    body_encoding = "euc_jp"  # it is known to keep references, but not Microsoft's additions to EUC-JP
    line_break = "<br>"
    limits = Limits(body=4096, lines=None, line_width=None, anchors=None, title=64, size=None)
    can_read = can_post = has_gaps = True
    has_comma = False

    def locate(self, root: str, path: str) -> Address | None:
        return super().locate("https://jbbs.shitaraba.net" if _OWN_HOSTS.fullmatch(root) else root, path)

    def family(self, address: Address) -> str:
        return "shitaraba"

    def parse(self, text: str) -> list[Thread]:
        first = text[:65536].lstrip().split("\n", 3)[:3]
        return (
            [parse_rawmode(saved_lines(text, is_rawmode))]
            if is_lines(text) and any(map(is_rawmode, first))
            else []
        )

    def fetch(self, web: "Web", address: Address, cursor: Cursor) -> tuple["Answer", Update]:
        after = cursor.last
        wanted = f"{after + 1}-" if after else ""
        answer = web.get(f"{address.root}/bbs/rawmode.cgi/{address.board}/{address.key}/{wanted}")
        error = answer.headers.get("ERROR", "")
        if "STORAGE IN" in error:
            return _fetch_archive(web, address)
        if "NOT FOUND" in error:
            raise BoardError("boards.missing", url=address.url)
        if error:
            raise failure(answer)
        if after and answer.status == 200 and not answer.body.strip():
            return answer, update(answer, Thread("", []), after, cursor)
        lines = whole_lines(answer, answer.body.decode(self.encoding, "replace"), is_rawmode)
        title, posts = parse_rawmode(lines)
        # A server may put post 1 before the range, or ignore the range.
        new = [post for post in posts if post.number > after]
        if new:
            start = (b"\n" + answer.body).find(b"\n%d<>" % new[0].number)
            cursor = Cursor(new[-1].number, cursor.size + len(answer.body) - start)
        return answer, update(answer, Thread(title, new), after, cursor)

    def read_limits(self, web: "Web", address: Address) -> Limits:
        settings = read_settings(web, f"{address.root}/bbs/api/setting.cgi/{address.board}/")
        return stated_limits(settings, self.limits)

    def threads(self, web: "Web", address: Address) -> list[Listing]:
        return read_subjects(web, address)

    def form(self, address: Address, submission: Submission, now: int) -> tuple[str, dict[str, str]]:
        category, board = address.board.split("/")
        fields = {"DIR": category, "BBS": board, "TIME": str(now)}
        fields |= {"NAME": submission.name, "MAIL": submission.mail}
        if submission.subject is None:
            fields |= {"KEY": address.key, "submit": "書き込む"}
        else:
            fields |= {"SUBJECT": submission.subject, "submit": "新規書き込み"}
        url = f"{address.root}/bbs/write.cgi/{address.board}/{fields.get('KEY', 'new')}/"
        return url, fields | {"MESSAGE": submission.body}


def _fetch_archive(web: "Web", address: Address) -> tuple["Answer", Update]:
    from gm_assist.boards.pages import parse_page

    answer = web.get(f"{address.root}/bbs/read_archive.cgi/{address.board}/{address.key}/")
    threads = parse_page(decode(answer.body)) if answer.status == 200 else []
    if not threads:
        raise BoardError(
            "boards.archive_closed", url=address.url, transient=answer.status == 429 or answer.status >= 500
        )
    cursor = Cursor(threads[0].posts[-1].number, len(answer.body))
    return answer, update(answer, threads[0], 0, cursor, archived=True)
