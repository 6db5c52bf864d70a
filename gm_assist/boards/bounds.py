"""The largest thread that is read, from a board or a file."""

import zlib

from gm_assist.boards.errors import BoardError
from gm_assist.messages import Message

MOST_POSTS = 20_000  # twice the longest thread that したらば allows
MOST_BYTES = 128 * 2**20
PAGE_BYTES = 4 * 2**20  # for anything but a thread
NOTICES = 2  # the most lines that a board adds to a full thread
GZIP = b"\x1f\x8b"


def check_count(posts: int) -> None:
    if posts > MOST_POSTS:
        raise BoardError("boards.too_many_posts", limit=MOST_POSTS)


def check_size(size: int, source: str | Message, limit: int = MOST_BYTES) -> None:
    if size > limit:
        raise BoardError("boards.too_large", source=source, limit=limit // 2**20)


def inflate(data: bytes, source: str | Message, limit: int = MOST_BYTES) -> bytes:
    """Stops at the limit, however much is packed inside."""
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    try:
        data = inflater.decompress(data, limit + 1)
    except zlib.error:
        data = b""
    check_size(len(data), source, limit)
    if not inflater.eof:
        raise BoardError("boards.broken_gzip", source=source, transient=True)
    return data
