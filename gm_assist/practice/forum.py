"""What a board does with a post: its limits, IDs and dice. No HTTP here."""

import base64
import hashlib
import math
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from gm_assist.boards.address import Address
from gm_assist.boards.charset import encode
from gm_assist.boards.limits import Limits
from gm_assist.boards.protocols import PROTOCOLS
from gm_assist.practice.habits import Habits
from gm_assist.practice.storage import Entry, StoredThread, stored_date, stored_name, stored_text
from gm_assist.thread.post import JAPAN

BOARDS = {"dat": "anka", "shitaraba": "otaku/1", "animanch": "board"}
_DICE = {
    "dat": re.compile(r"!([1-9])[dD]([1-9][0-9]{0,3})"),
    "animanch": re.compile(r"dice([1-9])d([1-9][0-9]{0,3})="),
}
_EXTEND = re.compile(r"!extend:(\w*:\w*:([1-9][0-9]{0,4}):[0-9]{1,5})(?=<br>|$)")


@dataclass
class Forum:
    protocol: str
    limits: Limits
    seed: int
    clock: Callable[[], float]
    habits: Habits
    root: str = ""
    threads: dict[str, StoredThread] = field(default_factory=dict)
    _last_posted: dict[str, float] = field(default_factory=dict)
    _posters: list[str] = field(default_factory=list)

    def create(self, title: str, body: str, name: str, mail: str, who: str) -> StoredThread:
        key = str(max([int(self.clock()), *(int(key) + 1 for key in self.threads)]))
        address = Address(PROTOCOLS[self.protocol], self.root, BOARDS[self.protocol], key)
        thread = self.threads[key] = StoredThread(address, stored_text(title, self.protocol), who)
        self.add(thread, body, name, mail, who)
        return thread

    def add(self, thread: StoredThread, body: str, name: str, mail: str, who: str) -> int | None:
        if self.is_closed(thread):
            return None
        now, number = self.clock(), thread.count + 1
        body, poster = stored_text(self._masked(body), self.protocol, "<br>"), self._id(who, now)
        family = thread.address.family
        body = self._rolled(body, thread)
        if self.protocol == "dat":
            poster += "(主)" if who == thread.owner else ""
            family = "0ch10" if self.habits.ten_character_trips else family
            if number == 1 and (extend := _EXTEND.match(body)):
                thread.cap = int(extend[2])
                body += f"<hr>VIPQ2_EXTDAT: {extend[1]}:: EXT was configured"
        name = stored_name(self._masked(name), self.protocol, family)
        mail = stored_text(mail.partition("#")[0], self.protocol)
        thread.append(Entry(number, name, mail, stored_date(now, self.protocol), poster, body), now)
        self._posters.append(who)
        if self.protocol == "dat" and self.is_closed(thread):
            notice = f"このスレッドは{number}を超えました。<br>新しいスレッドを立ててください。"
            thread.append(Entry(number + 1, str(number + 1), "", f"Over {number} Thread", "", notice), now)
        return number

    def stop(self, thread: StoredThread) -> None:
        thread.stopped = True
        if self.protocol == "dat":
            notice = Entry(
                thread.count + 1, "停止しました。。。", "停止", "停止", "", "このスレッドは停止されました。"
            )
            thread.append(notice, self.clock())

    def is_closed(self, thread: StoredThread) -> bool:
        full = thread.count >= (thread.cap or self.limits.posts or math.inf)
        return full or thread.archived or thread.stopped or thread.dropped

    def objection(self, body: str, name: str, title: str | None) -> str | None:
        """Why a form is refused. Posts made in the same process skip this, as a cap holder's would."""
        lines = body.replace("\r\n", "\n").split("\n")
        if not body.strip():
            return "本文がありません！"
        if title is not None and not title.strip():
            return "スレッドのタイトルがありません！"
        for measure, limit, reason in (
            (self._size(body), self.limits.body, "本文が長すぎます！"),
            (
                len(lines),
                self.limits.lines,
                "本文の行数が長すぎます" if self.habits.eddist else "改行が多すぎます！",
            ),
            (max(map(self._size, lines)), self.limits.line_width, "長すぎる行があります！"),
            (len(re.findall(">>[0-9]", body)), self.limits.anchors, "レスアンカーが多すぎます！"),
            (self._size(name), self.limits.name, "名前が長すぎます！"),
            (self._size(title or ""), self.limits.title, "タイトルが長すぎます！"),
        ):
            if limit is not None and measure > limit:
                return reason
        if any(word in text for word in self.habits.refused_words for text in (body, name, title or "")):
            return "NGワードが含まれています！"
        return None

    def flooding(self, who: str, new_thread: bool) -> str | None:
        """Why others must go first."""
        if new_thread and (span := self.habits.thread_quota):
            if who in [thread.owner for thread in self.threads.values()][-span:]:
                return "スレッド立てすぎです。"
        elif not new_thread and self.habits.in_a_row:
            most, span = self.habits.in_a_row
            if self._posters[-span:].count(who) >= most:
                return "連続投稿ですか？？"
        return None

    def take_turn(self, who: str) -> float:
        """Seconds that `who` has yet to wait. With none, the pause starts again from now."""
        now = self.clock()
        left = self._last_posted.get(who, -math.inf) + (self.limits.interval or 0) - now
        if self.limits.interval and left > 0:
            return min(left, self.limits.interval)
        self._last_posted[who] = now
        return 0.0

    def _masked(self, text: str) -> str:
        for word in self.habits.masked_words:
            text = text.replace(word, "*" * len(word))
        return text

    def _size(self, text: str) -> int:
        if self.limits.utf8:
            return len(text.encode())
        return len(encode(stored_text(text, self.protocol, "<br>"), PROTOCOLS[self.protocol].encoding))

    def _id(self, who: str, now: float) -> str:
        day = datetime.fromtimestamp(now, JAPAN).date()
        digest = base64.b64encode(hashlib.sha256(f"{self.seed} {day} {who}".encode()).digest()).decode()[:8]
        return digest if self.protocol == "dat" else f"{digest.replace('+', '.')}0"

    def _rolled(self, body: str, thread: StoredThread) -> str:
        command = _DICE.get(self.protocol)
        if not (self.habits.dice and command and command.search(body)):
            return body
        dice = random.Random(f"{self.seed} {list(self.threads).index(thread.address.key)} {thread.written}")

        def result(found: re.Match[str]) -> str:
            faces = [dice.randint(1, int(found[2])) for _ in range(int(found[1]))]
            if self.protocol == "animanch":
                return f"{found[0]}{' '.join(map(str, faces))} ({sum(faces)})"
            return f"【{found[1]}D{found[2]}:{sum(faces)}】"

        return command.sub(result, body)
