"""HTTP with bounds: every exchange ends by a deadline, and no body grows past the limit."""

import re
import socket
import ssl
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from gm_assist import __version__
from gm_assist.boards.bounds import GZIP, MOST_BYTES, PAGE_BYTES, check_size, inflate
from gm_assist.boards.cookies import keep_cookies, load_cookies
from gm_assist.boards.errors import BoardError

_MOST_REDIRECTS = 5
_LONGEST_WAIT = 86_400.0
# A range counts the bytes of the plain file, so nothing may be compressed on the way.
_HEADERS = {
    "User-Agent": f"Monazilla/1.00 (gm-assist/{__version__})",
    "Accept-Encoding": "identity",
    "Cache-Control": "no-cache",
}
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.UnsupportedProtocol)


class UnreachedError(BoardError):
    """The request certainly never left this machine."""


class Answer(NamedTuple):
    url: str
    status: int
    headers: httpx.Headers
    body: bytes

    def time(self, header: str) -> datetime | None:
        try:
            moment = parsedate_to_datetime(self.headers.get(header, ""))
        except (ValueError, OverflowError):
            return None
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)

    @property
    def modified(self) -> int:
        """In seconds, or 0 where the board does not say."""
        moment = self.time("Last-Modified")
        return max(int(moment.timestamp()), 0) if moment else 0

    @property
    def retry_after(self) -> float | None:
        stated = self.headers.get("Retry-After", "")
        if stated.isdecimal():
            return min(float(stated), _LONGEST_WAIT)
        if until := self.time("Retry-After"):
            seconds = (until - (self.time("Date") or datetime.now(UTC))).total_seconds()
            return min(max(seconds, 0.0), _LONGEST_WAIT)
        return None


class Web:
    def __init__(self, cookies: Path | None, deadline: float) -> None:
        self._cookies = cookies
        self._jar = load_cookies(cookies)
        self._deadline = deadline
        self._clients: dict[tuple[bool, bool], httpx.Client] = {}

    def close(self) -> None:
        while self._clients:
            self._clients.popitem()[1].close()

    def get(self, url: str, headers: dict[str, str] | None = None, limit: int = MOST_BYTES) -> Answer:
        target = url
        for _ in range(_MOST_REDIRECTS + 1):
            answer = self._exchange("GET", target, headers or {}, None, limit)
            if answer.status not in (301, 302, 303, 307, 308) or "Location" not in answer.headers:
                return answer
            target = str(httpx.URL(target).join(answer.headers["Location"]))
        raise BoardError("boards.redirect_loop", url=url, transient=True)

    def post(self, url: str, form: bytes, referer: str) -> Answer:
        """Follows no redirect, which could send the form twice."""
        headers = {"Referer": referer, "Content-Type": "application/x-www-form-urlencoded"}
        return self._exchange("POST", url, headers, form, PAGE_BYTES)

    def forget(self, url: str, name: str) -> None:
        """Drops the cookie of that name that the URL's host is sent."""
        host = httpx.URL(url).host
        hosts = (f".{host}", f".{host}.local")  # the jar's name for a host without a dot
        for cookie in list(self._jar):
            if cookie.name == name and any(each.endswith(f".{cookie.domain.lstrip('.')}") for each in hosts):
                self._jar.clear(cookie.domain, cookie.path, name)
        keep_cookies(self._jar, self._cookies)

    def _exchange(
        self, method: str, url: str, headers: dict[str, str], form: bytes | None, limit: int
    ) -> Answer:
        try:
            with (
                _deadline(self._deadline) as trace,
                self._client(httpx.URL(url)).stream(
                    method, url, headers=headers, content=form, extensions={"trace": trace}
                ) as response,
            ):
                if "Set-Cookie" in response.headers:
                    keep_cookies(self._jar, self._cookies)
                return Answer(url, response.status_code, response.headers, _read(response, limit))
        except _NEVER_SENT as error:
            raise UnreachedError("boards.unreachable", url=url, reason=str(error), transient=True) from None
        except (httpx.TimeoutException, TimeoutError):
            raise BoardError("boards.timeout", url=url, seconds=self._deadline, transient=True) from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
            raise BoardError("boards.cut_off", url=url, transient=True) from None

    def _client(self, url: httpx.URL) -> httpx.Client:
        """Loading certificates is slow, so plain HTTP goes without. Loopback bypasses the system's proxy."""
        kind = secure, local = url.scheme == "https", url.host in ("127.0.0.1", "localhost", "::1")
        if kind not in self._clients:
            verify = secure or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            # On a reused connection, a post that never left looks like one that was never answered.
            limits = httpx.Limits(max_keepalive_connections=0)
            try:
                self._clients[kind] = httpx.Client(
                    headers=_HEADERS,
                    cookies=self._jar,
                    timeout=self._deadline,
                    verify=verify,
                    limits=limits,
                    transport=httpx.HTTPTransport(verify, limits=limits) if local else None,
                )
            except (ImportError, ValueError, OSError) as error:  # the system's proxy or certificate settings
                raise httpx.ProxyError(str(error)) from None
        return self._clients[kind]


@contextmanager
def _deadline(seconds: float) -> Iterator[Callable[[str, dict[str, Any]], None]]:
    """httpx times each read, which a trickle outlasts. This hook hangs up once the time is spent."""
    expired = threading.Event()
    connections: list[socket.socket] = []

    def hang_up() -> None:
        expired.set()
        for connection in connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def trace(event: str, details: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            connections.append(stack.enter_context(details["return_value"].get_extra_info("socket").dup()))
            if expired.is_set():
                hang_up()

    timer = threading.Timer(seconds, hang_up)
    timer.daemon = True
    timer.start()
    with ExitStack() as stack:
        stack.callback(timer.cancel)
        try:
            yield trace
        except (httpx.RemoteProtocolError, httpx.ReadError, httpx.WriteError):
            if not expired.is_set():
                raise
    if expired.is_set():
        raise TimeoutError


def _read(response: httpx.Response, limit: int) -> bytes:
    """Inflates the body here, since httpx would do so without bound and pass a truncated one."""
    url, chunks, size = str(response.url), [], 0
    check_size(int(response.headers.get("Content-Length", "0")), url, limit)
    for chunk in response.iter_raw():
        chunks.append(chunk)
        check_size(size := size + len(chunk), url, limit)
    body = b"".join(chunks)
    span = re.match(r"bytes ([0-9]{1,12})-([0-9]{1,12})/", response.headers.get("Content-Range", ""))
    if span and 0 < size < int(span[2]) - int(span[1]) + 1 and "Content-Encoding" not in response.headers:
        raise BoardError("boards.cut_off", url=url, transient=True)
    # Archives are gzip files, and some servers compress whatever they are asked.
    packed = body.startswith(GZIP) or (body and response.headers.get("Content-Encoding") == "deflate")
    return inflate(body, url, limit) if packed else body
