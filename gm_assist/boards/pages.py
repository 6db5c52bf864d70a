"""A thread's web page: したらば's and old 2ch's `dt` and `dd`, or the classes of later 5ch and of ex0ch."""

import re

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from gm_assist.boards.bounds import MOST_POSTS, NOTICES, check_count
from gm_assist.boards.copied import split_header
from gm_assist.boards.fields import make_post, plain, unpadded
from gm_assist.boards.restarts import runs
from gm_assist.thread.post import Post, Thread

_MOST_TAGS = 5000  # several times any post's. Without a bound, deep nesting takes quadratic time.
_POST_START = re.compile(
    r"""(?=<dt[\s>]|<(?:div|article)\s[^<>]{0,500}class=["']?(?:[\w-]+ ){0,5}post[ "'>])""", re.I
)
_ROLES = {  # by tag or class
    "dt": "header",
    "dd": "body",
    "number": "number",
    "postid": "number",
    "name": "name",
    "postusername": "name",
    "date": "date",
    "dateid": "date",
    "uid": "id",
    "message": "body",
    "post-content": "body",
}
_INDENT = re.compile(r"\r?\n(?:\t+| *)")
_SITE_NAME = re.compile(r" - (?:\d{9,10} - )?したらば掲示板$")


def parse_html(text: str) -> BeautifulSoup:
    """The opening tag keeps bs4 from warning that the text looks like a URL or XML."""
    return BeautifulSoup("<html>" + "<".join(text.split("<", _MOST_TAGS)[:_MOST_TAGS]), "lxml")


def parse_page(text: str) -> list[Thread]:
    """Boards leave tags unclosed, so each post is parsed apart: none can swallow the next."""
    if "</dd>" not in text:  # the oldest layout ends a body with a gap and a new line
        text = re.sub(r"<br><br>[ \r]{0,9}\n", "</dd>", text)
    # References stay undecoded, so that a page's posts are read exactly as its dat's are.
    top, *pieces = _POST_START.split(text.replace("&", "&amp;"), maxsplit=2 * MOST_POSTS)
    check_count(len(pieces) - NOTICES)
    posts = [post for piece in pieces if (post := _post(_parts(parse_html(piece))))]
    check_count(len(posts))
    title = parse_html(top).title
    heading = _SITE_NAME.sub("", plain(title.get_text()).strip()) if title else ""
    # These are a board's own layouts, so they hold one thread unless a number comes again.
    parts = runs(posts) if len({post.number for post in posts}) < len(posts) else [slice(None)]
    return [Thread(heading, once_each(posts[part])) for part in parts] if posts else []


def once_each(posts: list[Post]) -> list[Post]:
    """In order. A saved page may hold pop-up copies."""
    first = {post.number: post for post in reversed(posts)}
    return [first[number] for number in sorted(first)]


def _parts(piece: Tag) -> dict[str, Tag]:
    parts: dict[str, Tag] = {}
    for tag in piece.find_all():
        for name in (tag.name, *tag.get_attribute_list("class")):
            if name in _ROLES:
                parts.setdefault(_ROLES[name], tag)
        if "body" in parts:
            break
    return parts


def _post(parts: dict[str, Tag]) -> Post | None:
    header = _header(parts)
    if not header or "body" not in parts:
        return None
    number, name, date = header
    link = (parts.get("name") or parts["header"]).find("a", href=re.compile("^mailto:"))
    mail = str(link["href"]).removeprefix("mailto:") if link else ""
    body = _markup(parts["body"]).removesuffix("<br><br>")  # the gap before the next post
    return make_post(number, name, mail, date, unpadded(body))


def _header(parts: dict[str, Tag]) -> tuple[int, str, str] | None:
    if {"number", "name", "date"} <= parts.keys():
        number = re.match(r"\s*([0-9]{1,9})", _markup(parts["number"]))
        date = " ".join(_markup(parts[role]) for role in ("date", "id") if role in parts)
        return (int(number[1]), _markup(parts["name"]), date) if number else None
    return split_header(_markup(parts["header"]).replace("<br>", " ").strip()) if "header" in parts else None


def _markup(element: Tag) -> str:
    """The element as a dat would hold it."""
    pieces = []
    for node in element.descendants:
        if type(node) is NavigableString:
            pieces.append(_INDENT.sub("", node))
        elif not isinstance(node, Tag):
            continue
        elif node.name == "dd":  # an unclosed tag has taken the body into the header
            break
        elif node.name in ("br", "hr"):
            pieces.append("<br>")
        elif node.name == "img" and str(node.get("src")).startswith("//"):
            pieces.append(f"sssp:{node['src']}")
    return "".join(pieces)
