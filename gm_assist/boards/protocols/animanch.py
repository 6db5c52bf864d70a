"""あにまん掲示板: its pages, and text copied from them. Posting meets a browser check."""

import re
from typing import TYPE_CHECKING, Any

from gm_assist.boards.answers import failure, update
from gm_assist.boards.bounds import MOST_POSTS, check_count
from gm_assist.boards.charset import decode
from gm_assist.boards.copied import parse_copied
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Cursor, Limits, Update
from gm_assist.boards.protocol import KEY, Address, Protocol
from gm_assist.thread.post import Post, Thread

if TYPE_CHECKING:
    from bs4 import Tag

    from gm_assist.boards.web import Answer, Web

# So many sites have a `/board/N` that the host must tell. Loopback is the practice board.
_HOSTS = re.compile(r"https?://(?:(?P<own>bbs\.animanch\.com)|(?:127\.0\.0\.1|localhost)(?::\d+)?)")
_POST_START = re.compile(r"""(?=<li\s(?:[^<>]{0,500}\s)?id=["']?res[0-9])""")
_TITLE_START = re.compile(r"""<\w+\s[^<>]{0,200}id=["']?threadTitle""")
_DATE = r"[0-9]{2}/[0-9]{2}/[0-9]{2} ?\(.\) ?[0-9]{2}:[0-9]{2}:[0-9]{2}"
_COPIED_HEADER = re.compile(rf"^[ \t]{{0,16}}([0-9].{{0,60}}?)({_DATE})\s{{0,4}}報告.{{0,12}}$", re.MULTILINE)
_LINK = re.compile(">>([0-9]{1,6})")
_DELETED = "このレスは削除されています"


class Animanch(Protocol):
    name = "animanch"
    url_form = "{root}/board/{key}/"
    encoding = body_encoding = "utf-8"
    line_break = "\n"
    # A name has 15 characters. No other limit is known.
    limits = Limits(None, None, None, None, posts=None, title=None, name=45, size=None, utf8=True)
    can_read = has_dice = True
    has_ids = has_trips = has_comma = False
    poll_interval = 60  # each poll is a whole page
    die = "dice1d{faces}="

    def locate(self, root: str, path: str) -> Address | None:
        host, found = _HOSTS.fullmatch(root), re.match(f"/board/{KEY}", path, re.ASCII)
        if not (host and found):
            return None
        return Address(self, f"https://{host['own']}" if host["own"] else root, "board", found["key"])

    def parse(self, text: str) -> list[Thread]:
        # Copied text can hold markup that a player typed, but does not start with it.
        if text.lstrip().startswith("<") and (thread := _parse_page(text)).posts:
            return [thread]
        return _parse_copied(text) if "報告" in text and _COPIED_HEADER.search(text) else []

    def fetch(self, web: "Web", address: Address, cursor: Cursor) -> tuple["Answer", Update]:
        answer = web.get(address.url)
        text = decode(answer.body)
        title, posts = _parse_page(text) if answer.status == 200 else Thread("", [])
        if not posts:
            if answer.status == 200 and answer.url.rstrip("/") == address.root:  # sent to the top page
                raise BoardError("boards.missing", url=address.url)
            raise failure(answer)
        # A phone gets the first post and the newest, with the others on numbered pages.
        known, page = {post.number: post for post in posts}, 0
        while len(known) < max(known):
            page, before = page + 1, len(known)
            older = _parse_page(decode(web.get(f"{address.url}{page}/").body)).posts
            known |= {post.number: post for post in older}
            check_count(len(known))
            if len(known) == before:
                break
        _, closing, below = _POST_START.split(text)[-1].partition("</li>")
        if len(known) < max(known) or not closing:
            raise BoardError("boards.cut_off", url=address.url, transient=True)
        archived = "過去ログ倉庫" in below and "<textarea" not in text
        thread = Thread(title, [known[number] for number in sorted(known)])
        return answer, update(answer, thread, 0, Cursor(max(known), len(answer.body)), archived)


def _parse_page(text: str) -> Thread:
    from gm_assist.boards.pages import once_each, parse_html

    top, *pieces = _POST_START.split(text, maxsplit=MOST_POSTS + 1)
    check_count(len(pieces))
    posts = [post for piece in pieces if (item := parse_html(piece).li) and (post := _post(item))]
    start = _TITLE_START.search(top)
    heading = parse_html(top[start.start() :]).find(id="threadTitle") if start else None
    # The heading also holds share buttons.
    title = "".join(heading.find_all(string=True, recursive=False)) if heading else ""
    return Thread(title.strip(), once_each(posts))


def _post(item: "Tag") -> Post | None:
    number = re.fullmatch("res([1-9][0-9]{0,8})", str(item.get("id")))
    name, date, body = (item.find(class_=role) for role in ("resname", "resposted", "resbody"))
    if not (number and name and date and body):
        return None
    deleted = "disabled" in body.get_attribute_list("class") or bool(body.find(class_="disabled"))
    return Post(
        int(number[1]), _name(name.get_text()), None, None, date.get_text().strip(), _text(body), deleted
    )


def _name(text: str) -> str:
    """Nothing is known to keep a player from typing a trip here."""
    return text.replace("◆", "◇").strip()


def _text(body: "Tag") -> str:
    """What the author wrote: no images, no list of later replies, and a link card as its URL."""
    from bs4.element import NavigableString, Tag

    pieces: list[str] = []
    stack: list[Any] = [body]  # one walk: editing the tree costs a search of each tag's siblings
    while stack:
        node = stack.pop()
        if not isinstance(node, Tag):
            pieces += [node] if type(node) in (str, NavigableString) else []
        elif node.name == "br":
            pieces.append("\0")
        elif node.name == "blockquote":
            link = node.find("a", href=True)
            pieces.append(f"{link['href']}\0" if link else "")
        else:
            inside = [each for each in node.contents if not (isinstance(each, Tag) and _is_added(each))]
            is_open = node.name == "p" and not (inside and getattr(inside[-1], "name", None) == "br")
            stack += ["\0"] * is_open + inside[::-1]
    # The page's own line ends are only layout.
    return re.sub(r"[\r\n][\r\n\t ]*", "", "".join(pieces)).replace("\0", "\n").rstrip(" \n")


def _is_added(tag: "Tag") -> bool:
    return not {"reply", "thumb"}.isdisjoint(tag.get_attribute_list("class"))


def _parse_copied(text: str) -> list[Thread]:
    """The number runs into the name, which may start with digits: the thread's owner is often called `1`."""
    top, *parts = _COPIED_HEADER.split(text, maxsplit=MOST_POSTS + 1)
    leads, dates, bodies = parts[::3], parts[1::3], parts[2::3]
    number, pieces = 0, [top]
    for index, (lead, date, body) in enumerate(zip(leads, dates, bodies, strict=True)):
        fitting = _numbers(lead)
        following = {each - 1 for after in leads[index + 1 : index + 2] for each in _numbers(after)}
        if index and number + 1 in fitting:
            number += 1
        else:
            number = max(following.intersection(fitting) or fitting)
        name = _name(lead.removeprefix(str(number))) or "-"
        pieces.append(f"{number} ：{name}：{date}{body}")
    return [Thread(title, _as_written(posts)) for title, posts in parse_copied("".join(pieces))]


def _numbers(lead: str) -> list[int]:
    """Those that it may start with, leaving a name."""
    starts = (lead[:size] for size in range(1, min(max(len(lead), 2), 6)))
    return [int(start) for start in starts if start.isascii() and start.isdecimal()]


def _as_written(posts: list[Post]) -> list[Post]:
    """A last line of links to later posts that all link back is the page's list of replies."""
    links = {post.number: set(map(int, _LINK.findall(post.body))) for post in posts}
    written = []
    for post in posts:
        above, _, last = post.body.rpartition("\n")
        listed = [] if _LINK.sub("", last).strip() else [int(number) for number in _LINK.findall(last)]
        if (
            above
            and listed
            and all(each > post.number and post.number in links.get(each, ()) for each in listed)
        ):
            post = post._replace(body=above.rstrip("\n"))
        written.append(post._replace(deleted=post.body == _DELETED))
    return written
