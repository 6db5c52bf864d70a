"""The two formats with a post to a line. Lines end at LF alone, since a body may hold a bare CR."""

import re
from collections.abc import Callable, Sequence

from gm_assist.boards.bounds import NOTICES, check_count
from gm_assist.boards.fields import make_post, plain, unpadded
from gm_assist.messages import UserError
from gm_assist.thread.post import Post, Thread

_RAWMODE = re.compile(r"[0-9]{1,9}<>")
_DATE_FIELD = re.compile(r"<>[0-9]{2,4}/[0-9]{1,2}/[0-9]")


def is_lines(text: str) -> bool:
    return bool(_DATE_FIELD.search(text, 0, 65536)) or is_dat(text[:65536].partition("\n")[0])


def saved_lines(text: str, is_post: Callable[[str], bool]) -> list[str]:
    """A blank line is an editor's. Any other at the top or the end would misnumber or lose a post."""
    check_count(text.count("<>") // 7)
    numbered = [
        (number, line) for number, line in enumerate(text.split("\n"), 1) if line and not line.isspace()
    ]
    for number, line in (numbered[0], numbered[-1]):
        if not is_post(line):
            raise UserError("boards.not_a_post", line=number)
    return [line for _, line in numbered]


def is_dat(line: str) -> bool:
    return line.count("<>") >= 4 and not is_rawmode(line)


def is_rawmode(line: str) -> bool:
    return line.count("<>") >= 6 and _RAWMODE.match(line) is not None


def parse_dat(lines: Sequence[str], first: int = 1) -> Thread:
    """A post's number is its line's, so a broken line stays, as a deleted post."""
    check_count(first - 1 + len(lines) - NOTICES)
    title, posts = "", []
    for number, line in enumerate(lines, first):
        fields = line.split("<>", 5)
        if len(fields) < 5:
            posts.append(Post(number, "", None, None, "", "", deleted=True))
        elif post := make_post(number, fields[0], fields[1], fields[2], unpadded(fields[3])):
            posts.append(post)
            if number == 1:
                title = plain(fields[4]).strip()
    check_count(posts[-1].number if posts else 0)
    return Thread(title, posts)


def parse_rawmode(lines: Sequence[str]) -> Thread:
    """Each line carries its number, and an invisible deletion leaves a gap."""
    check_count(len(lines) - NOTICES)
    title, posts = "", {}
    for line in filter(is_rawmode, lines):
        number, name, mail, date, body, heading, poster = line.split("<>", 7)[:7]
        if post := make_post(int(number), name, mail, f"{date} ID:{poster.removeprefix('ID:')}", body):
            posts[post.number] = post
            title = title or plain(heading).strip()
    check_count(len(posts))
    return Thread(title, [posts[number] for number in sorted(posts)])
