"""A thread's web page: したらば's and old 2ch's `dt` and `dd`, or the classes of later 5ch and of ex0ch."""

import re
import warnings
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import NavigableString

from gm_assist.boards.bounds import check_count
from gm_assist.boards.copied import split_header
from gm_assist.boards.fields import make_post, plain, unpadded
from gm_assist.thread.post import Post, Thread

_ROLES = {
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


def parse_page(text: str) -> Thread:
    check_count(max(map(text.count, ("<dd", 'class="message', 'class="post-content'))))
    if "</dd>" not in text:  # the oldest layout ends a body with a gap and a new line
        text = re.sub(r"<br><br>\r?\n", "</dd>", text)
    # References stay undecoded, so that a page's posts are read exactly as its dat's are.
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        page = BeautifulSoup(text.replace("&", "&amp;"), "lxml")
    posts: dict[int, Post] = {}
    for parts in _parts_of_posts(page):
        if post := _post(parts):
            posts.setdefault(post.number, post)  # a saved page may hold pop-up copies
    check_count(len(posts))
    title = plain(page.title.get_text() if page.title else "").strip()
    return Thread(_SITE_NAME.sub("", title), [posts[number] for number in sorted(posts)])


def _parts_of_posts(page: Tag) -> Iterator[dict[str, Tag]]:
    """Goes by document order, since the tags nest badly: a header's parts, then its body."""
    parts: dict[str, Tag] = {}
    for tag in page.find_all():
        if _starts_post(tag):
            parts = {"header": tag}
        elif tag.name == "dd":
            yield parts | {"body": tag}
            parts = {}
        for role in {_ROLES[name] for name in tag.get_attribute_list("class") if name in _ROLES}:
            parts.setdefault(role, tag)
        if "body" in parts:
            yield parts
            parts = {}


def _starts_post(tag: Tag) -> bool:
    return tag.name == "dt" or "post" in tag.get_attribute_list("class")


def _post(parts: dict[str, Tag]) -> Post | None:
    if "header" not in parts:
        return None
    if {"number", "name", "date"} <= parts.keys():
        number = re.match(r"\s*([0-9]{1,9})", _markup(parts["number"]))
        date = " ".join(_markup(parts[role]) for role in ("date", "id") if role in parts)
        header = (int(number[1]), _markup(parts["name"]), date) if number else None
    else:
        header = split_header(_markup(parts["header"]).replace("<br>", " ").strip())
    if not header:
        return None
    link = parts.get("name", parts["header"]).find("a", href=re.compile("^mailto:"))
    mail = str(link["href"]).removeprefix("mailto:") if link else ""
    body = _markup(parts["body"]).removesuffix("<br><br>")  # the gap before the next post
    return make_post(header[0], header[1], mail, header[2], unpadded(body))


def _markup(element: Tag) -> str:
    """The element as a dat would hold it. An unclosed one ends where the next post starts."""
    pieces = []
    for node in element.descendants:
        if type(node) is NavigableString:
            pieces.append(_INDENT.sub("", node))
        elif not isinstance(node, Tag):
            continue
        elif _starts_post(node):
            break
        elif node.name in ("br", "hr"):
            pieces.append("<br>")
        elif node.name == "img" and str(node.get("src")).startswith("//"):
            pieces.append(f"sssp:{node['src']}")
    return "".join(pieces)
