"""What a board does with a post: its limits, IDs and dice. No HTTP here."""

import base64
import hashlib
import math
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from gm_assist.boards.address import Address, Protocol
from gm_assist.boards.charset import ENCODINGS, encode
from gm_assist.boards.limits import Limits
from gm_assist.practice.storage import Entry, StoredThread, stored_date, stored_name, stored_text
from gm_assist.thread.post import JAPAN

BOARDS = {"dat": "anka", "shitaraba": "otaku/1"}
_DICE = re.compile(r"!([1-9])[dD]([1-9][0-9]{0,3})")


@dataclass
class Forum:
    protocol: Protocol
    limits: Limits
    seed: int
    clock: Callable[[], float]
    root: str = ""
    threads: dict[str, StoredThread] = field(default_factory=dict)
    _last_posted: dict[str, float] = field(default_factory=dict)

    def create(self, title: str, body: str, name: str, mail: str, who: str) -> StoredThread:
        key = str(max([int(self.clock()), *(int(key) + 1 for key in self.threads)]))
        address = Address(self.protocol, self.root, BOARDS[self.protocol], key)
        thread = self.threads[key] = StoredThread(address, stored_text(title, self.protocol), who)
        self.add(thread, body, name, mail, who)
        return thread

    def add(self, thread: StoredThread, body: str, name: str, mail: str, who: str) -> int | None:
        if self.is_closed(thread):
            return None
        now, number = self.clock(), thread.count + 1
        body, poster = stored_text(body, self.protocol, "<br>"), self._id(who, now)
        if self.protocol == "dat":
            body = self._rolled(body, thread)
            poster += "(主)" if who == thread.owner else ""
        name, mail = stored_name(name, self.protocol), stored_text(mail.partition("#")[0], self.protocol)
        thread.append(Entry(number, name, mail, stored_date(now, self.protocol), poster, body), now)
        if self.protocol == "dat" and number == self.limits.posts:
            notice = f"このスレッドは{number}を超えました。<br>新しいスレッドを立ててください。"
            thread.append(Entry(number + 1, str(number + 1), "", f"Over {number} Thread", "", notice), now)
        return number

    def is_closed(self, thread: StoredThread) -> bool:
        return thread.archived or thread.count >= (self.limits.posts or math.inf)

    def objection(self, body: str, name: str, title: str | None) -> str | None:
        """Why a form is refused. Posts made in the same process skip this, as a cap holder's would."""
        lines = body.replace("\r\n", "\n").split("\n")
        if not body.strip():
            return "本文がありません！"
        if title is not None and not title.strip():
            return "スレッドのタイトルがありません！"
        for measure, limit, reason in (
            (self._size(body), self.limits.body, "本文が長すぎます！"),
            (len(lines), self.limits.lines, "改行が多すぎます！"),
            (max(map(self._size, lines)), self.limits.line_width, "長すぎる行があります！"),
            (len(re.findall(">>[0-9]", body)), self.limits.anchors, "レスアンカーが多すぎます！"),
            (self._size(name), self.limits.name, "名前が長すぎます！"),
            (self._size(title or ""), self.limits.title, "タイトルが長すぎます！"),
        ):
            if limit is not None and measure > limit:
                return reason
        return None

    def take_turn(self, who: str) -> float:
        """Seconds that `who` has yet to wait. With none, the pause starts again from now."""
        now = self.clock()
        left = self._last_posted.get(who, -math.inf) + (self.limits.interval or 0) - now
        if self.limits.interval and left > 0:
            return min(left, self.limits.interval)
        self._last_posted[who] = now
        return 0.0

    def _size(self, text: str) -> int:
        return len(encode(stored_text(text, self.protocol, "<br>"), ENCODINGS[self.protocol]))

    def _id(self, who: str, now: float) -> str:
        day = datetime.fromtimestamp(now, JAPAN).date()
        digest = base64.b64encode(hashlib.sha256(f"{self.seed} {day} {who}".encode()).digest()).decode()[:8]
        return digest if self.protocol == "dat" else f"{digest.replace('+', '.')}0"

    def _rolled(self, body: str, thread: StoredThread) -> str:
        if not _DICE.search(body):
            return body
        dice = random.Random(f"{self.seed} {list(self.threads).index(thread.address.key)} {thread.written}")

        def result(found: re.Match[str]) -> str:
            total = sum(dice.randint(1, int(found[2])) for _ in range(int(found[1])))
            return f"【{found[1]}D{found[2]}:{total}】"

        return _DICE.sub(result, body)
