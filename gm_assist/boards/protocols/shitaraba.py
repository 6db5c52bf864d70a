"""したらば: rawmode.cgi read by post number, and write.cgi."""

from gm_assist.boards.address import Address
from gm_assist.boards.answers import failure, update, whole_lines
from gm_assist.boards.charset import decode
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Cursor, Submission, Update
from gm_assist.boards.lines import is_rawmode, parse_rawmode
from gm_assist.boards.web import Answer, Web
from gm_assist.thread.post import Thread


def fetch(web: Web, address: Address, cursor: Cursor) -> tuple[Answer, Update]:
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
    title, posts = parse_rawmode(whole_lines(answer, answer.body.decode("cp51932", "replace"), is_rawmode))
    # A server may put post 1 before the range, or ignore the range.
    new = [post for post in posts if post.number > after]
    if new:
        start = (b"\n" + answer.body).find(b"\n%d<>" % new[0].number)
        cursor = Cursor(new[-1].number, cursor.size + len(answer.body) - start)
    return answer, update(answer, Thread(title, new), after, cursor)


def _fetch_archive(web: Web, address: Address) -> tuple[Answer, Update]:
    from gm_assist.boards.pages import parse_page

    answer = web.get(f"{address.root}/bbs/read_archive.cgi/{address.board}/{address.key}/")
    thread = parse_page(decode(answer.body)) if answer.status == 200 else Thread("", [])
    if not thread.posts:
        raise BoardError(
            "boards.archive_closed", url=address.url, transient=answer.status == 429 or answer.status >= 500
        )
    return answer, update(answer, thread, 0, Cursor(thread.posts[-1].number, len(answer.body)), archived=True)


def settings_url(address: Address) -> str:
    return f"{address.root}/bbs/api/setting.cgi/{address.board}/"


def form(address: Address, submission: Submission, now: int) -> tuple[str, dict[str, str]]:
    category, board = address.board.split("/")
    fields = {
        "DIR": category,
        "BBS": board,
        "TIME": str(now),
        "NAME": submission.name,
        "MAIL": submission.mail,
    }
    if submission.subject is None:
        fields |= {"KEY": address.key, "submit": "書き込む"}
    else:
        fields |= {"SUBJECT": submission.subject, "submit": "新規書き込み"}
    url = f"{address.root}/bbs/write.cgi/{address.board}/{fields.get('KEY', 'new')}/"
    return url, fields | {"MESSAGE": submission.body}
