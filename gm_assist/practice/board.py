"""A board on loopback, for the demo, for rehearsal and for tests."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

from gm_assist.boards.address import parse_address
from gm_assist.boards.limits import DEFAULT_LIMITS, Limits
from gm_assist.boards.protocols.dat import EDDIST
from gm_assist.practice.animanch import AnimanchSite, thread_page
from gm_assist.practice.forum import Forum
from gm_assist.practice.habits import Habits
from gm_assist.practice.server import FAULTS, Server
from gm_assist.practice.site import Site
from gm_assist.practice.storage import StoredThread
from gm_assist.thread.post import Post


class PracticeBoard:
    """Serves HTTP while it is entered. `who` decides a poster's ID, and a post over HTTP is "gm"'s.

    `interval` and `consent` apply to posts over HTTP. Without `settings` it serves no settings file.
    `limits` replace the protocol's. Any other keyword is a field of `Habits`, which stays open as `habits`.
    """

    def __init__(
        self,
        protocol: str,
        *,
        cap: int = 1000,
        interval: float = 0.0,
        consent: bool = False,
        settings: bool = True,
        seed: int = 0,
        clock: Callable[[], float] = time.time,
        limits: Limits | None = None,
        **habits: Any,
    ) -> None:
        self.habits = Habits(**habits)
        limits = limits or (EDDIST if self.habits.eddist else DEFAULT_LIMITS[protocol])
        self._forum = Forum(protocol, replace(limits, posts=cap, interval=interval), seed, clock, self.habits)
        self._site = (AnimanchSite if protocol == "animanch" else Site)(self._forum, consent, settings)

    def __enter__(self) -> Self:
        self._server = Server(self._site)
        self._forum.root = f"http://127.0.0.1:{self._server.server_address[1]}"
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.stop()

    def create_thread(self, title: str, body: str, name: str = "", who: str = "gm") -> str:
        with self._server.lock:
            return self._forum.create(title, body, name, "", who).address.url

    def post(self, url: str, body: str, name: str = "", who: str = "a") -> int | None:
        """The post's number, or None if the thread is closed."""
        with self._server.lock:
            return self._forum.add(self._thread(url), body, name, "", who)

    def posts(self, url: str) -> list[Post]:
        speaks = parse_address(url).speaks
        return [
            post for thread in speaks.parse(self.raw(url).decode(speaks.encoding)) for post in thread.posts
        ]

    def raw(self, url: str) -> bytes:
        with self._server.lock:
            thread = self._thread(url)
            return thread_page(thread).encode() if self._forum.protocol == "animanch" else bytes(thread.data)

    def urls(self) -> list[str]:
        with self._server.lock:
            return [thread.address.url for thread in self._forum.threads.values()]

    def delete(self, url: str, number: int, invisible: bool = False) -> None:
        """An invisible deletion leaves a gap on したらば. In a dat it renumbers, and rewrites later `>>N`."""
        with self._server.lock:
            self._thread(url).delete(number, invisible, self._forum.clock())

    def archive(self, url: str) -> None:
        with self._server.lock:
            self._thread(url).archived = True

    def stop(self, url: str) -> None:
        """As a moderator does. A dat gets a closing line."""
        with self._server.lock:
            self._forum.stop(self._thread(url))

    def drop(self, url: str) -> None:
        """The thread cannot be read until it is archived."""
        with self._server.lock:
            self._thread(url).dropped = True

    def authenticate(self, code: str) -> bool:
        """As entering the code in a browser does."""
        with self._server.lock:
            return self._site.gate.enter(code)

    def break_cookies(self) -> None:
        """Every cookie given for `consent` so far is refused as broken."""
        with self._server.lock:
            self._site.gate.issue += 1

    def fail(self, kind: str, times: int = 1, on: str = "read") -> None:
        """Spoils the next `times` requests that read, or that write, after any faults already waiting.

        | kind                  | what happens                                  | a post is |
        |-----------------------|-----------------------------------------------|-----------|
        | timeout               | no answer, until the client gives up          | lost      |
        | reset                 | the connection is reset                       | lost      |
        | 500, 502, 503, 504    | that status                                   | lost      |
        | 429                   | that status, with `Retry-After: 1`            | lost      |
        | error_page            | a maintenance page, served as 200             | lost      |
        | challenge             | a page that asks for a person, served as 403  | lost      |
        | trickle               | ten bytes a second, and never the last        | taken     |
        | cut                   | half the body, then the connection closes     | taken     |
        | unanswered (write)    | the connection closes with no answer          | taken     |
        | ignore_range (read)   | the whole thread, whatever was asked          |           |
        | stale (read)          | the thread before its last change, with `Age` |           |
        | cut_at_line (read)    | the whole thread, less its last line          |           |
        | redirect_loop (read)  | redirects without end                         |           |
        """
        if kind not in FAULTS[on]:
            raise ValueError(f"a {on} can fail by {', '.join(sorted(FAULTS[on]))}, not {kind!r}")
        with self._server.lock:
            self._server.faults[on].extend([kind] * times)

    def _thread(self, url: str) -> StoredThread:
        return self._forum.threads[parse_address(url).key]
