"""One client for every board. It reads as often as it is asked, and never sends a post twice."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self
from urllib.parse import urlencode

from gm_assist.boards.charset import encode
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Cursor, Limits, Sent, Submission, Update
from gm_assist.boards.protocol import Address, Listing
from gm_assist.boards.web import Answer, UnreachedError, Web

__all__ = ["Client", "Listing", "Sent", "Submission", "Update"]

_WRITTEN = ("FROM", "NAME", "MAIL", "SUBJECT", "MESSAGE")
_CACHE_LIFE = 300  # seconds after a change, past which an older copy is believed


class Client:
    """`encoding_of` says what a board wants posts in, where that is not its protocol's usual encoding."""

    def __init__(
        self,
        cookies: Path | None = None,
        deadline: float = 20,
        encoding_of: Callable[[Address], str | None] = lambda address: None,
    ) -> None:
        self._cookies = cookies
        self._deadline = deadline
        self._encoding_of = encoding_of
        self._newest: dict[Address, Cursor] = {}

    @cached_property
    def _web(self) -> Web:
        return Web(self._cookies, self._deadline)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if "_web" in vars(self):
            self._web.close()

    def fetch(self, address: Address, cursor: str | None = None, latest: str | None = None) -> Update:
        """Everything since `cursor`, however old it is. With an old one, or none, give the `latest` too.

        A dat that changed above the cursor is read whole. したらば gives no sign of such a change, and
        nor does an edit that keeps a dat's length: only an older cursor, or none, shows those.
        """
        since = Cursor.parse(cursor)
        newest = Cursor.parse(latest) if latest else self._newest.get(address, since)
        try:
            answer, update = address.speaks.fetch(self._web, address, since)
        except BoardError as error:
            if newest.last and error.message.key == "boards.missing":
                raise BoardError("boards.dropped", url=address.url) from None
            raise
        reached = Cursor.parse(update.cursor)
        # Neither a cache's old copy nor a cut one must pass for a moderator's deletion of the latest posts.
        if reached.last < newest.last and not update.archived:
            if _is_stale(answer, reached, newest):
                raise BoardError("boards.stale", url=address.url, transient=True)
            if self._is_cut(address, since, answer, reached, newest):
                raise BoardError("boards.cut_off", url=address.url, transient=True)
        self._newest[address] = reached
        return update

    def _is_cut(
        self, address: Address, since: Cursor, answer: Answer, reached: Cursor, newest: Cursor
    ) -> bool:
        """A deletion reads the same twice, and the board's list of threads agrees with it, or soon will."""
        _, again = address.speaks.fetch(self._web, address, since)
        if Cursor.parse(again.cursor).last != reached.last:
            return True
        if address.speaks.has_gaps or (reached.modified > newest.modified and _is_old(answer, reached)):
            return False
        with suppress(BoardError):
            return any(
                each.address == address and each.count > reached.last for each in self.threads(address)
            )
        return False

    def limits(self, address: Address) -> Limits:
        return address.speaks.read_limits(self._web, address)

    def threads(self, address: Address) -> list[Listing]:
        return address.speaks.threads(self._web, address)

    def send(
        self, address: Address, submission: Submission, consent: bool = False, encoding: str | None = None
    ) -> Sent:
        """One POST. With the GM's `consent`, a consent page's own form follows it, once."""
        from gm_assist.boards.results import consent_form

        if not address.speaks.can_post:
            return Sent("human")
        encoding = encoding or self._encoding_of(address)
        referer = address.url if submission.subject is None else f"{address.root}/{address.board}/"

        def post(url: str, fields: dict[str, str]) -> tuple[Answer, Sent]:
            answer = self._web.post(url, _form_bytes(fields, address, encoding), referer)
            sent = address.speaks.judge(answer, submission)
            if sent.kind == "cookie":
                self._web.forget(url, sent.about)
            return answer, sent

        url, fields = address.speaks.form(address, submission, int(time.time()))
        try:
            answer, sent = post(url, fields)
            if not (consent and sent.kind == "consent"):
                return sent
            url, theirs = consent_form(answer)
            # The page's copy of what the GM wrote may be escaped or cut.
            written = {name: fields[name] for name in fields if name.upper() in _WRITTEN}
            _, sent = post(url, fields | theirs | written)
        except UnreachedError:
            return Sent("unreached")
        except BoardError:
            return Sent("unknown")
        return replace(sent, kind="human") if sent.kind == "consent" else sent


def _form_bytes(fields: dict[str, str], address: Address, encoding: str | None) -> bytes:
    """The name goes as a browser would send it, so that a key gives the trip that the GM knows."""
    usual, own = address.speaks.body_encoding, address.speaks.encoding
    if encoding not in (None, own):
        usual = own = str(encoding)
    encoded = {name: encode(value, own if name == "NAME" else usual) for name, value in fields.items()}
    return urlencode(encoded).encode()


def _is_stale(answer: Answer, reached: Cursor, newest: Cursor) -> bool:
    if reached.modified > newest.modified or _is_old(answer, newest):
        return False
    return reached.modified < newest.modified or answer.headers.get("Age", "0") != "0"


def _is_old(answer: Answer, cursor: Cursor) -> bool:
    """Whether every cache has had time to learn of the cursor's last change."""
    now = answer.time("Date")
    return bool(cursor.modified and now and abs(now.timestamp() - cursor.modified) > _CACHE_LIFE)
