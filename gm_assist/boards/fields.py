"""A post's fields, as a board marks them up, become a `Post`. Every format ends here."""

import html
import re
from functools import lru_cache
from html.entities import html5

from gm_assist.thread.post import Post

_BREAK = re.compile(r"<[bh]r ?/?>", re.IGNORECASE)
_TAG = re.compile(r"<[A-Za-z/!][^<>]*>")
# A reference needs its semicolon, or `&copy=2` in a URL would change. Old dats have `&gt&gt1`, though.
REFERENCE = re.compile(r"&(?:#[0-9]{1,7};|#[xX][0-9A-Fa-f]{1,6};|[A-Za-z0-9]{2,32};|gt(?=&gt|[0-9]))")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TRIP = re.compile(r"(.*)◆ ?([0-9A-Za-z./+!｡-ﾟ]{8,15}|\?\?\?)(.*)", re.DOTALL)
_ID = re.compile(r"[^\s(（\[]+")
_NOTICE = re.compile(r"Over ?[0-9]+|停止|移転|\[過去ログ\]", re.IGNORECASE)
DELETE_WORDS = ("あぼーん", "あぼ～ん", "うふ～ん", "＜削除＞", "ここ壊れてます")


def make_post(number: int, name: str, mail: str, date: str, body: str) -> Post | None:
    """`date` includes the ID. None is a notice from the board, such as the one that ends a full thread."""
    date, _, poster = plain(date).partition("ID:")
    date = date.partition("BE:")[0].strip()
    name, trip, mail = _sender(name, mail)
    body = plain(body).rstrip(" \n")
    deleted = False
    if ":" not in date:
        if is_notice(date):
            return None
        # The word is the board's choice. A player can type it, but cannot remove the date.
        deleted = body in (name, date, "") or body in DELETE_WORDS or date in DELETE_WORDS
    found = _ID.match(poster)
    return Post(number, name, trip, found[0] if found else None, date, body, deleted, mail)


def is_notice(date: str) -> bool:
    """A line that closes a thread is told by its date field, in which no player can write."""
    return ":" not in date and _NOTICE.match(date.strip()) is not None


def unpadded(body: str) -> str:
    """5ch puts a space on each side of the body and of each break. On other boards such spaces are AA."""
    if " " not in body:
        return body
    if body[0] == " " == body[-1]:
        body = body[1:-1]
    elif body.count(" <br> ") * 2 <= body.count("<br>"):
        return body
    return body.replace(" <br>", "<br>").replace("<br> ", "<br>")


def plain(markup: str) -> str:
    if "<" in markup:
        markup = markup.replace("<br>", "\n")
        if "<" in markup:
            markup = _TAG.sub("", _BREAK.sub("\n", markup))
    if "&" in markup:
        markup = markup.replace("&gt;", ">")
        if "&" in markup:
            markup = REFERENCE.sub(_character, markup)
            if _SURROGATE.search(markup):  # some browsers send an emoji as two references
                markup = markup.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return markup


def _character(found: re.Match[str]) -> str:
    reference = found[0]
    if reference[1] != "#":
        return html5.get(reference[1:], reference)
    code = int(reference[3:-1], 16) if reference[2] in "xX" else int(reference[2:-1])
    return chr(code) if 0xD800 <= code <= 0xDFFF else html.unescape(reference)


@lru_cache(maxsize=64)
def _sender(name: str, mail: str) -> tuple[str, str | None, str]:
    """The ◆ is sought before references are decoded: a board may let a forged `&#9670;` through."""
    name, trip = _TAG.sub("", name), None
    if found := _TRIP.match(name):
        name, trip = f"{found[1].rstrip()} {found[3].lstrip()}", found[2]
    return plain(name).replace("◆", "◇").strip(), trip, plain(mail)
