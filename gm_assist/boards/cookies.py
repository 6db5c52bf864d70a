"""The cookies by which a board remembers that the GM has agreed to its terms."""

import re
import string
from contextlib import suppress
from http.cookiejar import LWPCookieJar
from pathlib import Path
from urllib.parse import quote


def load_cookies(path: Path | None) -> LWPCookieJar:
    jar = LWPCookieJar()
    if path:
        with suppress(OSError, ValueError):  # without them the board merely asks again
            jar.load(str(path), ignore_discard=True)
    return jar


def keep_cookies(jar: LWPCookieJar, path: Path | None) -> None:
    """Never raises: a full disk must not hide the answer to a post."""
    for cookie in jar:
        value = quote(cookie.value or "", safe=string.punctuation + " ")
        if cookie.name.upper() in ("NAME", "FROM"):  # boards remember the name field, key and all
            value = re.sub(r'(?:#|%23)[^"]*', "", value)
        cookie.value = value
    if path:
        with suppress(OSError, ValueError):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f"{path.name}.new")
            draft.touch(0o600)
            jar.save(str(draft), ignore_discard=True)
            draft.replace(path)
