"""One client for every board. It reads as often as it is asked, and never sends a post twice."""

import re
import time
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self
from urllib.parse import urlencode

from gm_assist.boards import dat, shitaraba
from gm_assist.boards.address import Address
from gm_assist.boards.answers import failure
from gm_assist.boards.charset import BODY_ENCODINGS, ENCODINGS, decode, encode
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Cursor, Listing, Sent, Submission, Update
from gm_assist.boards.fields import plain
from gm_assist.boards.limits import Limits, parse_settings
from gm_assist.boards.web import PAGE_BYTES, Answer, UnreachedError, Web

__all__ = ["Client", "Listing", "Sent", "Submission", "Update"]

_PROTOCOLS = {"dat": dat, "shitaraba": shitaraba}
_LISTING = re.compile(r"^([0-9]{1,20})\.(?:dat<>|cgi,)(.*)\(([0-9]{1,9})\)[ \r]*$", re.MULTILINE)
_WRITTEN = ("FROM", "NAME", "MAIL", "SUBJECT", "MESSAGE")
_CACHE_LIFE = 300  # seconds after a change, past which an older copy is believed


class Client:
    def __init__(self, cookies: Path | None = None, deadline: float = 20) -> None:
        self._cookies = cookies
        self._deadline = deadline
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

    def fetch(self, address: Address, cursor: str | None = None) -> Update:
        """Everything since `cursor`, however old it is.

        A dat that changed above the cursor is read whole. したらば gives no sign of such a change, and
        nor does an edit that keeps a dat's length: only an older cursor, or none, shows those.
        """
        since = Cursor.parse(cursor)
        fetch = dat.fetch if address.protocol == "dat" else shitaraba.fetch
        answer, update = fetch(self._web, address, since)
        reached = Cursor.parse(update.cursor)
        if not update.archived and _is_stale(answer, reached, self._newest.get(address, since)):
            raise BoardError("boards.stale", url=address.url, transient=True)
        self._newest[address] = reached
        return update

    def limits(self, address: Address) -> Limits:
        """A board that answers with anything but its settings gets the protocol's defaults."""
        answer = self._web.get(_PROTOCOLS[address.protocol].settings_url(address), limit=PAGE_BYTES)
        return parse_settings(answer.body.decode("ascii", "replace"), address.protocol)

    def threads(self, address: Address) -> list[Listing]:
        answer = self._web.get(f"{address.root}/{address.board}/subject.txt", limit=PAGE_BYTES)
        listings = {
            key: Listing(replace(address, key=key), plain(title).strip(), int(count))
            for key, title, count in _LISTING.findall(decode(answer.body))
        }
        if answer.status != 200 or (answer.body.strip() and not listings):
            raise failure(answer)
        return list(listings.values())

    def send(self, address: Address, submission: Submission, consent: bool = False) -> Sent:
        """One POST. With the GM's `consent`, a consent page's own form follows it, once."""
        from gm_assist.boards.results import consent_form, judge

        url, fields = _PROTOCOLS[address.protocol].form(address, submission, int(time.time()))
        referer = address.url if submission.subject is None else f"{address.root}/{address.board}/"
        try:
            answer = self._web.post(url, _form_bytes(fields, address), referer)
            sent = judge(answer, submission)
            if not (consent and sent.kind == "consent"):
                return sent
            url, theirs = consent_form(answer)
            # The page's copy of what the GM wrote may be escaped or cut.
            written = {name: fields[name] for name in fields if name.upper() in _WRITTEN}
            sent = judge(
                self._web.post(url, _form_bytes(fields | theirs | written, address), referer), submission
            )
        except UnreachedError:
            return Sent("unreached")
        except BoardError:
            return Sent("unknown")
        return replace(sent, kind="human") if sent.kind == "consent" else sent


def _form_bytes(fields: dict[str, str], address: Address) -> bytes:
    """The name goes as a browser would send it, so that a key gives the trip that the GM knows."""
    usual, own = BODY_ENCODINGS[address.protocol], ENCODINGS[address.protocol]
    encoded = {name: encode(value, own if name == "NAME" else usual) for name, value in fields.items()}
    return urlencode(encoded).encode()


def _is_stale(answer: Answer, reached: Cursor, newest: Cursor) -> bool:
    """A cache's old copy must not pass for a moderator's deletion of the latest posts."""
    if reached.last >= newest.last or reached.modified > newest.modified:
        return False
    if (
        newest.modified
        and (now := answer.time("Date"))
        and abs(now.timestamp() - newest.modified) > _CACHE_LIFE
    ):
        return False
    return reached.modified < newest.modified or answer.headers.get("Age", "0") != "0"
