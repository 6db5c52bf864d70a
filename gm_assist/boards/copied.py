"""A thread as text copied from a browser, a 2ch browser or a summary site: a header, then a body.

Nothing in such text marks where a body ends, and a body can quote a header. A quotation is told by
its number and time; where those cannot tell, the text is refused.
"""

import re
from collections.abc import Iterator
from datetime import timedelta
from html import escape
from itertools import islice, pairwise
from textwrap import dedent
from typing import NamedTuple

from gm_assist.boards.bounds import MOST_POSTS, check_count
from gm_assist.boards.fields import DELETE_WORDS, make_post
from gm_assist.boards.restarts import runs
from gm_assist.messages import UserError
from gm_assist.thread.post import Post, Thread

_LONGEST_HEADER = 400
_MOST_QUOTED = 2  # in one body. More are likelier to be posts out of order.
_CLOCK_SLACK = timedelta(minutes=1)  # a busy board's posts are not quite in order of time
_DATE = (
    r"(?:19|20)?[0-9]{2}[/-][0-9]{1,2}[/-][0-9]{1,2}\s?(?:[(（][^\s()（）]{1,4}[)）])?"
    r"\s{0,3}[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,3})?)?"
)
_NO_DATE = rf"{'|'.join(DELETE_WORDS)}|NG|Over ?[0-9]+(?: Thread)?"
# 5ch pads a number to four digits and leaves no space before the name, which may start with a digit.
_NUMBER = re.compile(r"\s*(0[0-9]{3}|[0-9]{1,6}(?![0-9]))\.?\s*(?:名前(?=[:：]))?[:：]?\s*(?:名前[:：])?")
_DATED = re.compile(rf"(.*)(?<!19|20)({_DATE})(.*)")
_UNDATED = re.compile(r"(.*)[:：]\s*([^:：]*)")
_WITHOUT_DATE = re.compile(rf"(.+?)[:：\s]*({_NO_DATE})(?:[:：\s]*(?:NG|ID:\S*))*\s*")
_DATE_LINE = re.compile(rf"\s*(?:投稿日[:：]\s*)?{_DATE}")
_ID = re.compile(r"(?:ID[:：] ?|\[ )([\w./+?!-]+)", re.ASCII)  # したらば once wrote `[ ID ]`
_MAIL = re.compile(r"(.*)\[([a-z ]*)\]")
_BUTTONS = re.compile(r"垢版\s*\|\s*大砲")
_FOOTER = re.compile(
    r"^[ 　\t]*(?:[0-9]+ ?KB\b|新着レスの表示|■?掲示板に戻る|全部\s.{0,40}最新50|レスを投稿する"
    r"|(?:引用元|転載元|元スレ)\s?[:：])",
    re.MULTILINE,
)


class Header(NamedTuple):
    post: Post | None  # without its body; None is the board's notice
    start: int
    end: int  # the body's first line


def split_header(line: str) -> tuple[int, str, str] | None:
    """The number, the name, and the date with its ID. The last date counts: a name can hold another."""
    if len(line) > _LONGEST_HEADER or not (number := _NUMBER.match(line)):
        return None
    rest = line[number.end() :]
    if found := _DATED.match(rest):
        name, date, after = found.groups()
        if name.endswith(","):  # a row of a spreadsheet, whose body is on this line
            return None
        if poster := _ID.search(after):
            date = f"{date} ID:{poster[1]}"
    elif found := _WITHOUT_DATE.fullmatch(rest) or _UNDATED.match(rest):
        name, date = found.groups()
    else:
        return None
    return int(number[1]), name.strip().rstrip(":：").removesuffix("投稿日").strip(), date


def parse_copied(text: str) -> list[Thread]:
    lines = [line.rstrip(" \t\r") for line in _BUTTONS.sub("", text).split("\n")]
    headers = list(islice(_headers(lines), 2 * MOST_POSTS))
    posted = [(index, header.post) for index, header in enumerate(headers) if header.post]
    if not posted:
        return []
    check_count(len(posted))
    starts = [0, *(posted[run.start][0] for run in runs([post for _, post in posted])[1:])]
    above = [line.strip() for line in lines[: headers[0].start] if line.strip()]
    threads = []
    for first, after in pairwise([*starts, len(headers)]):
        end = headers[after].start if after < len(headers) else len(lines)
        threads.append(Thread(above[0] if len(above) == 1 else "", _posts(lines, headers[first:after], end)))
    return threads


def _posts(lines: list[str], found: list[Header], end: int) -> list[Post]:
    headers = list(_without_quotations(found))
    bodies = [lines[this.end : after.start] for this, after in pairwise(headers)]
    bodies.append([_FOOTER.split("\n".join(lines[headers[-1].end : end]), maxsplit=1)[0]])
    posts = [
        header.post._replace(body=dedent("\n".join(body)).strip("\n").rstrip(" \n"))
        for header, body in zip(headers, bodies, strict=True)
        if header.post
    ]
    return sorted(posts, key=lambda post: post.number)


def _headers(lines: list[str]) -> Iterator[Header]:
    floor = 0
    for index, line in enumerate(lines):
        if index < floor or not line.strip():
            continue
        start = _first_line(lines, floor, index) if _DATE_LINE.match(line) else index
        end = index + 1 + any(_ID.fullmatch(below.strip()) for below in lines[index + 1 : index + 2])
        parts = split_header(" ".join(lines[start:end]))
        if parts and _looks_like_header(*parts[1:]) and not _DATE_LINE.match(lines[start]):
            number, name, date = parts
            name, mail = found.groups() if (found := _MAIL.fullmatch(name)) else (name, "")
            yield Header(make_post(number, escape(name), mail, date, ""), start, end)
            floor = end


def _first_line(lines: list[str], floor: int, dated: int) -> int:
    """Where a header starts whose date has a line of its own. The number and name share a line, or not."""
    above = [index for index in range(dated - 1, max(floor, dated - 5) - 1, -1) if lines[index].strip()][:2]
    if above and (number := _NUMBER.match(lines[above[0]])) and lines[above[0]][number.end() :]:
        return above[0]
    return above[1] if len(above) == 2 and _NUMBER.fullmatch(lines[above[1]]) else dated


def _looks_like_header(name: str, date: str) -> bool:
    """`3 集合は2026/01/01 21:00` is a sentence, and so is `42 それはNG`."""
    if re.match(_DATE, date):
        return "ID:" in date or bool(name and re.search(r"\)\s*[0-9]+:[0-9]+:", date))
    return name in DELETE_WORDS or date.startswith("Over") or (name == date and len(name) > 2)


def _without_quotations(headers: list[Header]) -> Iterator[Header]:
    """Summary sites move replies up, so numbers need not rise. But they rise with time."""
    seen: dict[int, Post] = {}
    previous, quoted = None, 0
    for header in headers:
        if post := header.post:
            if previous and _is_quotation(post, previous, seen):
                if (quoted := quoted + 1) > _MOST_QUOTED:
                    raise UserError("boards.out_of_order", line=header.start + 1)
                continue
            quoted = 0
            if post.number in seen:
                raise UserError("boards.number_twice", number=post.number, line=header.start + 1)
            seen[post.number] = post
            previous = post if post.time else previous
        yield header


def _is_quotation(post: Post, previous: Post, seen: dict[int, Post]) -> bool:
    if seen.get(post.number) == post or post.number < min(next(iter(seen)), previous.number - 1):
        return True
    first = next(iter(seen.values()))
    # One from another thread is older than the first post here, whatever its number.
    return bool(
        post.time and first.time and post.number >= first.number and post.time < first.time - _CLOCK_SLACK
    )
