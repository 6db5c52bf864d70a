"""The practice board's threads, kept as the bytes that a real board serves."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field, replace
from datetime import datetime

from gm_assist.boards.address import Address
from gm_assist.boards.charset import encode
from gm_assist.boards.protocols import PROTOCOLS
from gm_assist.thread.post import JAPAN
from gm_assist.thread.trips import trip

NAMELESS = "名無しさん"
DELETE_WORDS = {"dat": "あぼーん", "shitaraba": "＜削除＞", "animanch": "このレスは削除されています"}
_ANCHOR = re.compile(r"&gt;&gt;([0-9]{1,5})")


@dataclass(frozen=True, slots=True)
class Entry:
    """A post as it is stored, in markup."""

    number: int
    name: str
    mail: str
    date: str
    id: str
    body: str
    hidden: bool = False  # deleted on あにまん, which keeps the name and the date

    @property
    def date_and_id(self) -> str:
        return f"{self.date} ID:{self.id}" if self.id else self.date


@dataclass(slots=True)
class StoredThread:
    address: Address
    title: str
    owner: str
    entries: list[Entry] = field(default_factory=list)
    data: bytearray = field(default_factory=bytearray)
    written: int = 0  # posts ever taken: したらば does not reuse a deleted one's number
    modified: float = 0.0
    archived: bool = False
    stopped: bool = False
    dropped: bool = False  # off the board, and not yet in the archive
    cap: int | None = None  # its own, by `!extend`
    _before: tuple[list[Entry], int, float] = field(default_factory=lambda: ([], 0, 0.0))

    @property
    def count(self) -> int:
        return len(self.entries) if self.address.protocol == "dat" else self.written

    def append(self, entry: Entry, now: float) -> None:
        self._change(now)
        self.written += 1
        self.entries.append(entry)
        self.data += self.line(entry)

    def delete(self, number: int, invisible: bool, now: float) -> None:
        index = [entry.number for entry in self.entries].index(number)
        self._change(now)
        word, later = DELETE_WORDS[self.address.protocol], self.entries[index + 1 :]
        left = [] if invisible else [Entry(number, word, word, word, "", word)]
        if self.address.protocol == "animanch":
            left = [replace(self.entries[index], body=word, hidden=True)]
        if invisible and self.address.protocol == "dat":
            later = [_moved_up(entry, number) for entry in later]
        self.entries = self.entries[:index] + left + later
        self.data = bytearray(b"".join(map(self.line, self.entries)))

    def between(self, first: int, last: int) -> list[Entry]:
        start = bisect_left(self.entries, first, key=lambda entry: entry.number)
        return self.entries[start : bisect_right(self.entries, last, key=lambda entry: entry.number)]

    def cached_copy(self) -> "StoredThread":
        """The thread as it was before its last change."""
        entries, count, modified = self._before
        data = bytearray(b"".join(map(self.line, entries[:count])))
        return replace(self, entries=entries[:count], data=data, modified=modified) if count else self

    def line(self, entry: Entry) -> bytes:
        title = self.title if entry.number == 1 else ""
        if self.address.protocol == "shitaraba":
            thread = f"/bbs/read.cgi/{self.address.board}/{self.address.key}"
            body = _ANCHOR.sub(rf'<a href="{thread}/\1" target="_blank">\g<0></a>', entry.body)
            fields = [str(entry.number), entry.name, entry.mail, entry.date, body, title, entry.id]
        elif entry.date == DELETE_WORDS["dat"]:
            fields = [entry.date] * 5
        else:
            fields = [entry.name, entry.mail, entry.date_and_id, entry.body, title]
        return encode("<>".join(fields) + "\n", self.address.speaks.encoding)

    def _change(self, now: float) -> None:
        self._before = self.entries, len(self.entries), self.modified
        self.modified = now


def _moved_up(entry: Entry, removed: int) -> Entry:
    body = _ANCHOR.sub(
        lambda found: f"&gt;&gt;{int(found[1]) - 1}" if int(found[1]) > removed else found[0], entry.body
    )
    return replace(entry, number=entry.number - 1, body=body)


def stored_text(text: str, protocol: str, newline: str = "") -> str:
    """References pass, as on real boards. したらば also escapes quotes and a bare `&`."""
    if protocol == "shitaraba":
        text = re.sub("&(?!#)", "&amp;", text).replace('"', "&quot;")
    text = text.replace("<", "&lt;").replace(">", "&gt;").replace("\r\n", "\n").replace("\n", newline)
    return encode(text, PROTOCOLS[protocol].body_encoding).decode(PROTOCOLS[protocol].encoding)


def stored_name(field: str, protocol: str, family: str) -> str:
    shown, *key = re.split("[#＃]", field, maxsplit=1)
    name = stored_text(shown, protocol).replace("◆", "◇").replace("★", "☆")
    made = trip(key[0], family) if key and PROTOCOLS[protocol].has_trips else ""
    if not made:
        return name or NAMELESS
    return f"{name} </b>◆{made} <b>" if protocol == "dat" else f"{name}</b> ◆{made}<b>"


def stored_date(now: float, protocol: str) -> str:
    moment = datetime.fromtimestamp(now, JAPAN)
    date = f"{moment:%Y/%m/%d}({'月火水木金土日'[moment.weekday()]}) {moment:%H:%M:%S}"
    if protocol == "animanch":
        return date[2:]
    return f"{date}.{moment.microsecond // 10_000:02}" if protocol == "dat" else date
